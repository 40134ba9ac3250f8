"""Run the checks, and boil them down to what the rules look at."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

import numpy as np

from ..aliases import Array
from ..engines.model import Model
from . import rules
from .candidates import Candidates
from .check import Check, not_run, why_no_residuals
from .normality import SHAPIRO_MOST, normality, shapiro
from .rules import Evidence
from .spread import spread
from .structure import structure

_BEYOND_DOUBT = 1e-4  # of alpha. On large data the robust test costs a pass over the rows, and cannot overturn this


class Checks(NamedTuple):
    """The checks that the choice rests on. Shapiro-Wilk on the residuals comes first."""

    shape: list[Check]
    spread: list[Check]


def deciding_checks(model: Model, options: Candidates) -> Checks:
    if options.ordinary.has_sums_of_squares:
        return Checks(normality(model), spread(model))
    if why := why_no_residuals(model):
        return Checks([not_run("shapiro", "residuals", model.outcomes, why)], [])
    return Checks([shapiro("residuals", options.ordinary.fit(model).residuals().standardized.T)], [])


def further_checks(model: Model, options: Candidates) -> list[Check]:
    """Those that a report shows and the choice of method does not need."""
    of_form = structure(model) if options.ordinary.has_sums_of_squares else []
    return [*of_form, not_run("independence", "design", model.outcomes, "untestable")]


def gather(model: Model, options: Candidates, checks: Checks) -> Evidence:
    unknown = np.full(model.outcomes, np.nan)

    def smallest_p(some: Iterable[Check]) -> Array:
        return np.asarray(np.fmin.reduce([unknown, *(check.p for check in some)]))

    residuals = checks.shape[0]
    skewness = unknown if residuals.skewness is None else residuals.skewness
    shape_p = residuals.p
    if residuals.skipped == "too_many" and residuals.kurtosis is not None:
        shape_p = rules.shape_p_of_large_sample(skewness, residuals.kurtosis)
    sd_ratio = np.fmax.reduce([unknown, *(check.sd_ratio for check in checks.spread if check.sd_ratio is not None)])
    spread_p = smallest_p(checks.spread)
    in_doubt = rules.doubts_equal_variances(sd_ratio, bool(model.plan.covariates)) & ~(spread_p < rules.LEVEL)
    ranks: Literal["between", "within"] | None = None
    if options.ranks and not model.plan.regression:
        ranks = "within" if model.plan.repeated else "between"
    return Evidence(
        has_robust=options.robust is not None,
        ranks=ranks,
        subjects=model.study.n,
        sizes=model.study.cells.n,
        spread_p=spread_p,
        shape_p=shape_p,
        skewness=skewness,
        exchangeable_p=smallest_p(check for check in checks.shape if check.name != "shapiro"),
        unconfirmed=_unconfirmed(model, options, in_doubt),
    )


def _unconfirmed(model: Model, options: Candidates, in_doubt: Array) -> Array:
    """Which of the outcomes in doubt have a term that the classical test finds and the robust test does not."""
    alpha = model.options.alpha
    unconfirmed = np.zeros(model.outcomes, dtype=bool)
    # Among small blocks, HC3 confirms little of what is true.
    if not options.robust or not in_doubt.any() or (model.has_small_blocks and not model.plan.is_factorial):
        return unconfirmed
    for hypothesis in model.hypotheses.values():
        p = options.ordinary.test(model, hypothesis).p
        at_stake = in_doubt & (p < alpha) & ((p > _BEYOND_DOUBT * alpha) | (model.study.n <= SHAPIRO_MOST))
        if at_stake.any() and (obstacle := options.robust.obstacle(model)):
            at_stake &= ~obstacle.blocks
        if at_stake.any():
            unconfirmed |= at_stake & (options.robust.test(model, hypothesis).p >= alpha)
    return unconfirmed
