"""The means or medians that stand beside a finding."""

from typing import Literal, cast

import numpy as np

from ..aliases import Array
from ..design.absorbed import to_absorb
from ..design.coding import Coding
from ..design.margins import margins
from ..design.matrix import Design
from ..design.reduce import cell_medians
from ..engines.fit import Hypothesis
from ..engines.hypotheses import between_part
from ..engines.model import Model
from ..followups.means import back_transformed, columns_of, estimated, means_as_tested
from ..followups.records import Records, keyed
from ..formula.terms import Term
from ..methods.method import Method
from .conclusions import means_of
from .descriptions import descriptives
from .finding import Centres, Difference, Side


def centres(
    model: Model,
    method: Method,
    factors: Term,
    difference: Difference | None = None,
    hypothesis: Hypothesis | None = None,
) -> Centres | None:
    """Given the `difference` that was tested, only centres that differ by just that."""
    plan = model.plan
    if method.compares == "ranks":
        return _of_ranks(model, method, factors)
    wanted = margins(model.design, factors)
    columns = estimated(model, method, wanted)
    if difference and hypothesis and model.link:  # from the fit that was tested
        columns = columns_of(model, method.fit_for(model, hypothesis), wanted.functions)
    elif difference and not _differ_by(model, columns["mean"], difference):
        columns = columns_of(model, method.for_estimates.fit(model), _without_interactions(model, factors))
        if not _differ_by(model, columns["mean"], difference):
            return None
    if np.isnan(columns["mean"]).any() and len(factors) == 1:
        return None
    point = means_of(model, plan.covariates)
    if way_back := model.way_back:
        table = keyed(model.study, factors, wanted.codes, back_transformed(way_back, columns))
        return Centres(
            cast(Literal["binomial", "poisson"], plan.family) if model.link else "back_transformed",
            _sides(table, "mean", "se"),
            way_back.original,
            point,
        )
    if plan.is_factorial and set(factors) == set(plan.factors):
        return Centres("mean", _sides(descriptives(model.study, model.options.alpha), "mean", "sd"), plan.outcome, {})
    sides = _sides(keyed(model.study, factors, wanted.codes, columns), "mean", "se")
    return Centres("adjusted_mean" if plan.covariates else "marginal_mean", sides, plan.outcome, point)


def _sides(table: Records, centre: str, spread: str) -> list[Side]:
    rows = (row for row in table.rows() if not np.isnan(row[centre]))
    return [Side(row["cell"], row[centre], row[spread], row["ci_low"], row["ci_high"]) for row in rows]


def _differ_by(model: Model, means: Array, difference: Difference) -> bool:
    assert difference.amount is not None
    higher = model.study.levels[difference.higher.factor].index(difference.higher.value)
    gap = means[higher] - means[1 - higher]
    return bool(abs(gap - difference.amount.value) <= 1e-6 * difference.amount.se)


def _without_interactions(model: Model, factors: Term) -> Array:
    """The marginal means of the model in which Type II tests the factor, as functions of the whole model."""
    design = model.design
    own = set(between_part(model.plan, factors))
    terms = tuple(term for term in design.terms if not own < set(term))
    smaller = Design(model.study, Coding(model.study, model.plan.coded, terms, absorbed=to_absorb(model.study, terms)))
    return design.basis.project(smaller.basis @ margins(smaller, factors).functions)


def _of_ranks(model: Model, method: Method, factors: Term) -> Centres:
    """Medians, unless two of them stand against the ranks."""
    study = model.study
    medians = cell_medians(study.bound.rows.y, study.cells.n).ravel()
    mean_ranks = means_as_tested(model, method, factors)
    is_contrary = len(medians) == 2 and np.diff(medians)[0] * np.diff(mean_ranks)[0] <= 0
    cells = (study.cell(factors, codes) for codes in study.combinations(factors))
    values = mean_ranks if is_contrary else medians
    sides = [Side(cell, value, np.nan) for cell, value in zip(cells, values, strict=True)]
    return Centres("mean_rank" if is_contrary else "median", sides, model.plan.outcome, {})
