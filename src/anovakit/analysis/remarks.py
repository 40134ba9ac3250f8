"""What a report notices about its model and its rows: notes, and cautions that stand before the result."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..aliases import Array, Label
from ..choice import rules
from ..choice.check import Check
from ..choice.decision import Decision
from ..choice.dependence import SharedId
from ..choice.for_events import cautions_for_events
from ..design.study import Study
from ..engines.model import Model
from ..followups.coefficients import vif
from ..followups.influence import Diagnostics
from ..formula.terms import Term, spell
from ..message import Message, alert, caution, message, statement
from ..methods.method import Method, Tests
from ..methods.mixed import Mixed
from .conclusions import held

_CLEAR = 0.001  # two p-values under this print alike
_COLLINEAR = 10  # the customary bound on a variance inflation factor
# Tests were liberal in simulation where one row's leverage passed both of these, and p was within this of alpha.
_HIGH_LEVERAGE = 0.15
_TIMES_MEAN_LEVERAGE = 3
_NEAR_ALPHA = 1 / 50


def about_rows(study: Study, diagnostics: Diagnostics) -> Iterator[Message]:
    unit = "subjects" if study.plan.subject else "rows"
    if diagnostics.outlier.any() and not study.plan.is_linear_in_probability:
        yield statement(f"outliers.{unit}", labels=_labels(study, diagnostics.outlier))
    if diagnostics.influential.any():
        yield message(f"influential.{unit}", labels=_labels(study, diagnostics.influential))


def _labels(study: Study, marks: Array) -> list[Label]:
    """Of the units with a mark in any within cell, in the order of the user's rows."""
    positions = np.flatnonzero(marks.any(1))
    if study.order is not None:
        positions = positions[study.order[positions].argsort()]
    return list(dict.fromkeys(study.bound.rows.labels[positions]))


def about_model(model: Model, method: Method) -> Iterator[Message]:
    plan = model.plan
    is_additive = all(len(term) == 1 for term in plan.coded_terms)  # products are collinear with their parts anyway
    if len(plan.covariates) > 1 and plan.formula.intercept and is_additive:
        inflation = vif(model, in_brief=True)
        collinear = inflation.take(inflation["vif_per_df"] > _COLLINEAR)
        if len(collinear) > 1:
            absorbed = [spell(model.design.coding.absorbed)] if model.design.absorbed else []  # which the VIFs count
            yield message("collinear", terms=[*collinear["term"], *absorbed], most=collinear["vif_per_df"].max())
    if singular := [part.group for part in method.fit(model).variance_components() if part.singular]:
        yield alert("boundary", groups=singular)
    for name, parents in model.design.coding.parents.items():
        if len(plan.terms) > 1 and not plan.is_mixed_model:  # its rows then count as the replicates of its parents
            yield statement("nested", inner=name, parents=parents, group=spell((*parents, name)))
    if not plan.formula.intercept:
        yield message("no_intercept")
    points = [point for term in plan.terms if (point := held(model, term))]
    if at_zero := dict.fromkeys(name for at, point in points if at == "zero" for name in point):
        yield message("tested_at_zero", names=list(at_zero))
    if plan.is_generalised:
        return
    study = model.study
    is_constant = model.flat_cells[0] & (study.cells.n > 1)
    if plan.is_factorial and plan.coded and is_constant.any():
        cells = [study.cell(plan.coded, codes) for codes in study.cells.codes[is_constant]]
        yield statement("constant_cells" if len(cells) == 1 else "constant_cells.several", cells=cells)
    if model.pooled.exact[0]:
        yield message("exact")
    elif method.has_sums_of_squares:
        without_error = [spell(term) for term, line in model.sums.items() if line.ss_error[0] == 0]
        if without_error:
            yield message("no_error", terms=without_error)


def cautions(model: Model, decision: Decision, checks: Sequence[Check], tests: dict[Term, Tests]) -> Iterator[Message]:
    if model.plan.is_linear_in_probability and model.plan.formula.random:
        yield caution("linear_probability")
    if model.plan.is_generalised:
        yield from cautions_for_events(model, decision)
    for check in checks:
        if check.missing_terms and check.failed:
            added = " + ".join(":".join(map(_typed, term)) for term in check.missing_terms)
            formula = f"{model.plan.formula.text} + {added}"
            yield caution("unequal_slopes", covariate=check.term, p=check.p[0], formula=formula)
    is_chosen = decision.rule.calls_for != "requested"
    for check in checks:
        if check.name == "random_slope" and check.failed and not is_chosen:
            yield caution("slope_missing", term=check.term, p=check.p[0])
        if check.name == "durbin_watson" and check.failed:
            if decision.method.allows_autocorrelation:
                yield alert("autocorrelation_allowed", name=check.term, p=check.p[0])
            elif not is_chosen:
                yield caution("autocorrelation_ignored", name=check.term, p=check.p[0])
    if bent := [check for check in checks if check.name in ("curvature", "bend") and check.failed]:
        yield _about_curvature(model, bent[-1])
    if decision.method == decision.candidates.ordinary and _leans_on_few_rows(model, tests):
        yield caution("great_leverage")
    if decision.evidence and rules.uncalibrated(decision.evidence)[0]:
        skewed = caution("uncalibrated")
        can_be_logged = model.study.has_rows and model.study.bound.rows.y.min() > 0
        yield skewed.with_advice(message("advice.logarithm")) if can_be_logged else skewed


def _about_curvature(model: Model, check: Check) -> Message:
    plan = model.plan
    if check.name == "curvature" and (len(plan.terms) > 1 or not plan.covariates):
        return caution("curvature" if plan.covariates else "not_additive", p=check.p[0])
    name = plan.covariates[0] if check.name == "curvature" else check.term
    return caution("bend", name=name, outcome=plan.outcome, p=check.p[0], typed=_typed(name))


def about_shared_id(shared: SharedId, own: dict[Term, Tests]) -> Message:
    """That the rows are not independent, with each term's test where that is allowed for."""
    mixed = Mixed()
    parts = [
        message(
            "shared_id.same" if max(test.p[0], own[term].p[0]) < _CLEAR else "shared_id.part",
            term=term,
            p=test.p[0],
            own_p=own[term].p[0],
        )
        for term, test in mixed.test_terms(shared.model).items()
        if not np.isnan(test.p[0] + own[term].p[0])
    ]
    count = shared.model.study.units((shared.name,)).max() + 1
    return caution("shared_id", name=shared.name, count=count, p=shared.check.p[0], parts=parts)


def _typed(name: str) -> str:
    """A variable as a formula must spell it."""
    return name if name.replace(".", "_").isidentifier() or name.endswith(")") else f"`{name}`"


def _leans_on_few_rows(model: Model, tests: dict[Term, Tests]) -> bool:
    """The classical test is liberal when the variance is largest at a few rows of high leverage."""
    alpha = model.options.alpha
    slopes = [test for term, test in tests.items() if not set(term).isdisjoint(model.plan.covariates)]
    if (
        not model.study.has_rows
        or model.plan.is_mixed_model
        or model.plan.is_generalised
        or not any(_NEAR_ALPHA * alpha < test.p[0] < alpha for test in slopes)
    ):
        return False
    mean_leverage = model.design.rank / model.study.n
    return bool(model.design.point_leverage.max() > max(_HIGH_LEVERAGE, _TIMES_MEAN_LEVERAGE * mean_leverage))
