"""Run the checks and the rival tests, and boil them down to what the rules look at."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import special

from ..aliases import Array
from ..engines.model import Model
from ..methods.method import Method
from ..methods.robust import Robust
from ..numerics import nan_where_undefined
from . import rules
from .candidates import Candidates, groups_of_clusters
from .check import Check, not_run, why_no_residuals
from .dependence import autocorrelation
from .normality import SHAPIRO_MOST, exchangeability, normality, shapiro
from .rules import Evidence, RankEvidence, Rival, RobustRival, Shape, Spread
from .spread import bartlett_p, spread, spread_of_clusters

_BEYOND_DOUBT = 1e-4  # of alpha. On large data the robust test costs a pass over the rows, and cannot overturn this


class Checks(NamedTuple):
    """The checks that the choice rests on. Shapiro-Wilk on the residuals comes first."""

    shape: list[Check]
    spread: list[Check]
    serial: list[Check]


def deciding_checks(model: Model, options: Candidates) -> Checks:
    if options.ordinary.has_sums_of_squares:
        shape = normality(model)
        if model.plan.repeated and _may_rank(model, options, _shape(model, shape[0])):
            shape += exchangeability(model)
        return Checks(shape, spread(model), autocorrelation(model))
    if why := why_no_residuals(model):
        return Checks([not_run("shapiro", "residuals", model.outcomes, why)], [], [])
    standardized = options.ordinary.fit(model).residuals().standardized
    return Checks([shapiro("residuals", standardized.T)], spread_of_clusters(model, groups_of_clusters(model)), [])


def _smallest_p(model: Model, checks: Iterable[Check]) -> Array:
    return np.asarray(np.fmin.reduce([np.full(model.outcomes, np.nan), *(check.p for check in checks)]))


def _shape(model: Model, residuals: Check) -> Shape:
    if residuals.skewness is None or residuals.kurtosis is None:
        return Shape(residuals.p, np.full(model.outcomes, np.nan))
    if residuals.skipped == "too_many":
        return Shape(rules.shape_p_of_large_sample(residuals.skewness, residuals.kurtosis), residuals.skewness)
    return Shape(residuals.p, residuals.skewness)


def _may_rank(model: Model, options: Candidates, shape: Shape) -> bool:
    """Whether any outcome could be sent to ranks; if not, they need not be computed."""
    is_within = bool(model.plan.repeated)
    if not options.ranks or model.plan.regression or rules.size_bars_ranks(model.study.cells.n, is_within):
        return False
    return bool(rules.calls_for_ranks(shape, is_within).any())


def _p_values(model: Model, method: Method) -> Array:
    return np.array([test.p for test in method.test_terms(model).values()]).reshape(-1, model.outcomes)


def gather(model: Model, options: Candidates, checks: Checks, with_rivals: bool) -> Evidence:
    """Without rivals where a method was named, since only the cautions need the evidence then."""
    sizes = group_sizes(model)
    shape = _shape(model, checks.shape[0])
    has_constant_group = (model.flat_cells & (model.study.cells.n > 1)).any(1) & (options.boxed is not None)
    of_spread = Spread(_smallest_p(model, checks.spread), bartlett_p(model), np.asarray(has_constant_group))
    ordinary_p = _p_values(model, options.ordinary)

    robust = None
    if options.robust and with_rivals:
        robust = _robust_rival(model, options.robust, ordinary_p)
        if options.boxed and (boxed := rules.prefers_box(shape, of_spread)).any():
            robust = replace(robust, p=np.where(boxed, _p_values(model, options.boxed), robust.p))
    serial = None
    autocorrelation_p = np.full(model.outcomes, np.nan)
    if checks.serial and checks.serial[0].explained is not None:
        autocorrelation_p = np.where(checks.serial[0].explained, np.nan, checks.serial[0].p)
    if options.serial and with_rivals and (autocorrelation_p < rules.HINT).any():
        serial = Rival(_p_values(model, options.serial))
    return Evidence(
        alpha=model.options.alpha,
        sizes=sizes,
        has_covariates=bool(model.plan.covariates) and options.ordinary.has_sums_of_squares,
        is_mixed_model=model.plan.is_mixed_model,
        assumes_equal_correlations=model.plan.simplified,
        shape=shape,
        spread=of_spread,
        ordinary_p=ordinary_p,
        has_boxed=options.boxed is not None,
        robust=robust,
        ranks=_rank_evidence(model, options, checks) if _may_rank(model, options, shape) else None,
        serial=serial,
        autocorrelation_p=autocorrelation_p,
    )


def group_sizes(model: Model) -> list[Array]:
    """Rows or subjects in the groups that the terms tell apart; in a mixed model, whole clusters."""
    study = model.study
    if not model.plan.is_mixed_model:
        return study.group_sizes
    factors = groups_of_clusters(model)
    if not factors or study.clusters is None:
        return []
    _, first_rows = np.unique(study.clusters, return_index=True)
    return [np.bincount(study.units(factors)[first_rows])]


def _robust_rival(model: Model, method: Robust, ordinary_p: Array) -> RobustRival:
    alpha = model.options.alpha
    unknown = np.full(ordinary_p.shape, np.nan)
    at_stake = (ordinary_p < alpha) & ((ordinary_p > _BEYOND_DOUBT * alpha) | (model.study.n <= SHAPIRO_MOST))
    if not (at_stake.any() or model.plan.is_factorial) or method.obstacle(model):
        return RobustRival(unknown, unknown, unknown, unknown[:, :1], np.zeros((len(unknown), 1), dtype=bool))
    fit = method.robust_fit(model)
    hypotheses = model.hypotheses.values()
    inflation = np.reshape([fit.inflation(asked) if asked.df else unknown[0] for asked in hypotheses], unknown.shape)
    df = np.reshape([fit.inflation_df(asked) if asked.df else np.nan for asked in hypotheses], (-1, 1))
    pooled_df = model.pooled.df if method.has_sums_of_squares else np.inf
    is_slope = np.reshape([set(term) <= set(model.plan.covariates) for term in model.hypotheses], (-1, 1))
    inflation_p = _inflation_p(inflation, df, pooled_df)
    return RobustRival(
        _p_values(model, method), inflation, inflation_p, df, is_slope & rules.is_lopsided(df, pooled_df)
    )


@nan_where_undefined
def _inflation_p(inflation: Array, df: Array, pooled_df: float) -> Array:
    """Were the errors alike, the unpooled variance would be about `df` of the pooled one's squares: a beta variable."""
    if np.isinf(pooled_df):
        p = special.chdtrc(df, df * inflation)
    else:
        p = special.betaincc(df / 2, (pooled_df - df) / 2, (inflation * df / pooled_df).clip(0, 1))
    return np.where(np.isinf(df), 0, p)


@nan_where_undefined
def _rank_evidence(model: Model, options: Candidates, checks: Checks) -> RankEvidence:
    assert options.ranks is not None
    study = model.study
    is_within = bool(model.plan.repeated)
    weights = np.ones(len(study.cells.basis)) if is_within else study.cells.n

    def apart(method: Method) -> Array:
        fitted = model.design.cell_rows @ method.fit(model).coefficients.values
        centres = (fitted @ study.cells.basis.T).reshape(model.outcomes, -1)
        return centres - np.average(centres, axis=1, weights=weights, keepdims=True)

    means = apart(options.ordinary)
    mean_ranks = apart(options.ranks)
    agreement = (means * mean_ranks) @ weights / np.sqrt((means**2 @ weights) * (mean_ranks**2 @ weights))
    y = study.bound.rows.y.reshape(model.outcomes, -1)
    tied = np.maximum((y == y.min(1, keepdims=True)).sum(1), (y == y.max(1, keepdims=True)).sum(1))
    exchangeable_p = _smallest_p(model, [check for check in checks.shape if check.name != "shapiro"])
    return RankEvidence(is_within, _p_values(model, options.ranks)[0], agreement, tied / y.shape[1], exchangeable_p)
