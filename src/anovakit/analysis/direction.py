"""Which way an effect points. A difference or a slope is the estimate of the very hypothesis that was tested."""

from math import nan
from typing import Literal

import numpy as np

from ..aliases import Array
from ..design.margins import Margins, margins
from ..engines.fit import Hypothesis
from ..engines.hypotheses import Groups, joint_hypotheses
from ..engines.model import Model
from ..followups.combinations import combined
from ..followups.slopes import slopes
from ..formula.terms import Term
from ..message import Level
from ..methods.method import Method
from ..numerics import inf_where_too_large
from .conclusions import first_test, speaks_in_ratios
from .finding import Curve, Difference, Ratio, Slope, Test

_POINTS_ON_A_CURVE = 501
_MOST_TURNS = 2


def direction(
    model: Model, method: Method, term: Term, hypothesis: Hypothesis, significant: bool
) -> Slope | Ratio | Difference | None:
    """Of a main effect with one df."""
    if len(term) > 1 or hypothesis.df != 1:
        return None
    (name,) = term
    if name in model.plan.factors and len(model.study.levels[name]) != 2:
        return None
    function = hypothesis.functions / np.vdot(hypothesis.functions, _unit_effect(model, name))
    estimates = method.fit_for(model, hypothesis).estimates(function)
    value = float(estimates.value[0])
    margin = float(estimates.margin(model.options.alpha)[0])
    if (abs(value) > margin) != significant or (method.has_sums_of_squares and model.pooled.exact[0]):
        margin = nan
    se = float(estimates.se[0])
    if name in model.plan.covariates:
        slope = Slope(value, se, value - margin, value + margin)
        return Ratio(_as_ratio(model, slope)) if model.link else slope
    lower, higher = (Level(name, level) for level in model.study.levels[name][:: -1 if value > 0 else 1])
    amount = Slope(abs(value), se, abs(value) - margin, abs(value) + margin)
    ratio = _as_ratio(model, amount) if speaks_in_ratios(model, method) else None
    if model.link:
        return Difference(higher, lower, _on_response_scale(model, method, hypothesis, name, significant), ratio)
    return Difference(higher, lower, amount if method.compares != "ranks" else None, ratio)


@inf_where_too_large
def _as_ratio(model: Model, logarithm: Slope) -> Slope:
    assert model.way_back is not None
    unit = model.way_back.log_of_base or 1
    times, low, high = np.exp(unit * np.array([logarithm.value, logarithm.low, logarithm.high]))
    return Slope(times, min(times * unit * logarithm.se, times / 10), low, high)  # its error sets the digits shown


def _on_response_scale(
    model: Model, method: Method, hypothesis: Hypothesis, name: str, significant: bool
) -> Slope | None:
    """The difference of two probabilities or rates."""
    fit = method.fit_for(model, hypothesis)
    estimates, _ = combined(model, fit, margins(model.design, (name,)), lambda values: values[:1] - values[1:], False)
    value = abs(float(estimates.value[0]))
    margin = float(estimates.margin(model.options.alpha)[0])
    if (value > margin) != significant:
        margin = nan
    return None if np.isnan(value) else Slope(value, float(estimates.se[0]), value - margin, value + margin)


def _unit_effect(model: Model, name: str) -> Array:
    """(rank, w) the coefficients of an outcome whose slope is 1, or whose first level lies 1 above its second."""
    design = model.design
    study = model.study
    if name in model.plan.repeated:
        codes = study.combinations(model.plan.repeated)[:, model.plan.repeated.index(name)]
        return np.outer(design.constant, (0.5 - codes) @ study.cells.basis)
    if name in model.plan.factors:
        outcome = design.ones * (0.5 - study.cells.codes[design.stands_for[0], model.plan.coded.index(name)])
        between = design.basis.project(outcome[:, None])
    else:
        column = design.coding.columns_of((name,)).argmax()
        between = design.columns[:, column] * design.scale[column]
    return np.outer(between, study.cells.basis.sum(0))


def curve(model: Model, method: Method, column: str, terms: tuple[Term, ...]) -> Curve | None:
    (row,) = slopes(model, method, column, by=()).rows()
    if np.isnan(row["slope"]):
        return None
    slope = Slope(row["slope"], row["se"], row["ci_low"], row["ci_high"])
    point = {column: model.study.covariates.means[column]}
    return Curve(point, slope, _bend(model, method, column, terms), _turns(model, method, column))


def _bend(model: Model, method: Method, column: str, terms: tuple[Term, ...]) -> Test | None:
    if (column,) not in terms:
        return None
    beyond_the_line: Groups = {(): tuple(term for term in terms if term != (column,))}
    (hypothesis,) = joint_hypotheses(model.design, model.options.ss_type, beyond_the_line).values()
    return first_test(model, method, method.test(model, hypothesis))


def _turns(model: Model, method: Method, column: str) -> list[tuple[Literal["peak", "trough"], float]]:
    study = model.study
    if not study.has_rows:
        return []
    seen = study.bound.rows.numbers[column]
    along = np.linspace(seen.min(), seen.max(), _POINTS_ON_A_CURVE)
    wanted = Margins(model.design, (), np.empty((len(along), 0), dtype=int), study.covariates.along(column, along))
    steps = np.sign(np.diff(method.for_estimates.fit(model).estimate(wanted.functions)[0]))
    turns = np.flatnonzero(steps[:-1] * steps[1:] < 0)
    if len(turns) > _MOST_TURNS:
        return []
    return [("peak" if steps[i] > 0 else "trough", float(along[i + 1])) for i in turns]
