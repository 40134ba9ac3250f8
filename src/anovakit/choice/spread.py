"""Whether the variances are equal, and between groups of subjects the covariances."""

from dataclasses import replace

import numpy as np
from scipy import special

from ..aliases import Array
from ..design.grouped import Grouped, of_length_one
from ..design.reduce import Cells, by_code, cell_medians, summarise
from ..engines.distributions import f_tail
from ..engines.model import Model
from ..formula.terms import Term
from ..methods.mixed import Mixed
from ..numerics import nan_where_undefined
from .check import Check, not_run, why_no_residuals

_FEWEST_CLUSTERS = 6  # in a group
_FEWEST_IN_CELL = 3  # two values lie equally far from their median, so their cell shows no error
_FEWEST_IN_LEVEL = 5  # residuals, where the model's terms are checked one at a time
_NOTICED = 0.4  # a bias of this many SDs about doubles a check's false alarms
_ROUNDING = 1e-20  # a sum of squares under this share of the total is no variation


def spread(model: Model) -> list[Check]:
    plan = model.plan
    checks = _levenes(model) if plan.coded else []
    if plan.repeated and plan.coded:
        checks.append(_box_m(model))
    if plan.covariates and not plan.repeated:
        checks.append(_breusch_pagan(model))
    return checks


def _judges_cells(model: Model) -> bool:
    """Whether the cells of all factors are compared, rather than the groups of each term by themselves."""
    n = model.study.cells.n
    if len(model.plan.crossings) > 1:
        return bool(n.min() >= _FEWEST_IN_LEVEL)
    return bool(n[n >= _FEWEST_IN_CELL].sum() >= n.sum() / 2)


def _levenes(model: Model) -> list[Check]:
    study = model.study
    cells = study.cells
    factors = model.plan.coded
    about_means = model.options.like == "spss"
    if not about_means and _judges_cells(model):
        if model.row_sums:
            return [_levene_of_summaries(factors, model.row_sums.distances, model.row_sums.residuals)]
        if study.spread is not None:
            return [_levene_of_summaries(factors, study.spread, cells)]
    if why := why_no_residuals(model):
        skipped = not_run("levene", factors, model.outcomes, why)
        return [skipped if study.has_rows else replace(skipped, sd_ratio=_sd_ratio(cells))]
    if _judges_cells(model):
        return [levene(factors, model.pooled.errors[..., :1], cells.n, about_means)]
    by_term = [] if model.plan.is_factorial else _levene_by_term(model, about_means)
    return by_term or [not_run("levene", factors, model.outcomes, "small_cells")]


def _levene_by_term(model: Model, about_means: bool) -> list[Check]:
    """With Bonferroni's adjustment, so that many factors do not make one rejection certain."""
    checks = []
    for factors, sizes in zip(model.plan.crossings, model.study.group_sizes, strict=True):
        if np.median(sizes) >= _FEWEST_IN_LEVEL:
            by_group = by_code(model.study.units(factors))
            checks.append(levene(factors, model.pooled.errors[:, by_group, :1], sizes, about_means))
    return _adjusted(checks)


def _adjusted(checks: list[Check]) -> list[Check]:
    return [replace(check, p=np.minimum(check.p * len(checks), 1), among=len(checks)) for check in checks]


def levene(factors: Term, values: Array, n: Array, about_means: bool = False) -> Check:
    """On (m, rows, 1) values sorted by group. About the medians, it is Brown and Forsythe's (1974) version."""
    no_codes = np.empty(0)
    summary = summarise(values, no_codes, n, np.eye(1))
    centres = summary.raw_mean if about_means else cell_medians(values, n)
    distances = summarise(np.abs(values - centres.repeat(n, axis=1)), no_codes, n, np.eye(1))
    return replace(_levene_of_summaries(factors, distances, summary), about_means=about_means)


@nan_where_undefined
def _levene_of_summaries(factors: Term, distances: Cells, values: Cells) -> Check:
    """A one-way F test of the distances, among the cells that are large enough to show their error."""
    used = values.n >= _FEWEST_IN_CELL
    if used.sum() < 2:
        return not_run("levene", factors, len(values.shift), "small_cells")
    n = values.n[used]
    df1 = len(n) - 1
    df2 = n.sum() - len(n)
    means = distances.mean[:, used, 0]
    between = np.square(means - np.average(means, axis=1, weights=n, keepdims=True)) @ n
    within = distances.rest[:, used, 0, 0].sum(1)
    statistic = np.where(within > _ROUNDING * values.total[:, 0], between / df1 / (within / df2), np.nan)
    return Check("levene", factors, statistic, f_tail(statistic, df1, df2), df1, df2, sd_ratio=_sd_ratio(values))


@nan_where_undefined
def _sd_ratio(cells: Cells) -> Array:
    sd = np.sqrt(cells.scatter[..., 0, 0] / (cells.n - 1))
    return np.fmax.reduce(sd, axis=1) / np.fmin.reduce(sd, axis=1)


def bartlett_p(model: Model) -> Array:
    """Bartlett's test of the cells' variances, for a model of factors alone. It is Box's M for one response."""
    cells = model.study.cells
    if model.plan.covariates or model.plan.is_mixed_model or len(cells.n) < 2 or cells.n.min() < 2:
        return np.full(model.outcomes, np.nan)
    return special.chdtrc(*_equal_covariances(cells.rest[..., :1, :1], cells.n - 1.0))


@nan_where_undefined
def _equal_covariances(scatter: Array, df: Array) -> tuple[float, Array]:
    """The df and the chi-squared of Box's (1949) M = sum of df (log det pooled - log det own)."""
    _, groups, w, _ = scatter.shape
    sign, own = np.linalg.slogdet(scatter / df[:, None, None])
    pooled = np.linalg.slogdet(scatter.sum(1) / df.sum()).logabsdet
    box_m = df.sum() * pooled - own @ df
    shrink = _box_shrinkage(df, w)
    statistic = np.where((sign > 0).all(1) & (shrink < 1), box_m.clip(0) * (1 - shrink), np.nan)
    return (groups - 1) * w * (w + 1) / 2, statistic


def _box_shrinkage(df: Array, w: int) -> float:
    return float(((1 / df).sum() - 1 / df.sum()) * (2 * w**2 + 3 * w - 1) / (6 * (w + 1) * (len(df) - 1)))


def _expected_box_m(df: Array, w: int) -> float:
    """The statistic's exact mean where the covariances are equal, from that of a Wishart matrix's log determinant."""
    every = np.append(df, df.sum())
    log_dets = special.digamma((every[:, None] - np.arange(w)) / 2).sum(1) - w * np.log(every / 2)
    return float((df.sum() * log_dets[-1] - df @ log_dets[:-1]) * (1 - _box_shrinkage(df, w)))


def _box_m(model: Model) -> Check:
    cells = model.study.cells
    df = cells.n - 1.0 - cells.z_mean.shape[1]
    if df.min() < len(cells.basis) + 1:  # at the edge of singularity, the approximation rejects too often
        return not_run("box_m", model.plan.coded, model.outcomes, "few_subjects")
    chi2_df, statistic = _equal_covariances(cells.rest, df)
    if _expected_box_m(df, len(cells.basis)) > chi2_df + _NOTICED * np.sqrt(2 * chi2_df):  # as with many small groups
        return not_run("box_m", model.plan.coded, model.outcomes, "few_subjects")
    return Check("box_m", model.plan.coded, statistic, special.chdtrc(chi2_df, statistic), chi2_df)


@nan_where_undefined
def _breusch_pagan(model: Model) -> Check:
    """Koenker's (1981) version: n times the R-squared of the squared residuals on the predictors."""
    design = model.design
    n = model.study.n
    if not model.row_sums and (why := why_no_residuals(model)):
        return not_run("breusch_pagan", "residuals", model.outcomes, why)
    if model.has_small_blocks:
        return not_run("breusch_pagan", "residuals", model.outcomes, "small_cells")
    variance = model.pooled.sigma[:, 0]
    mean = model.pooled.df / n  # of the squares, in units of the variance
    left_out = 0
    if model.row_sums:
        fitted = model.row_sums.squares / variance - mean * design.constant
        total = model.row_sums.fourth_powers / variance[0] ** 2 - n * mean**2
    else:
        squares = model.pooled.errors[..., 0] ** 2 / variance - mean
        if groups := _many_small_groups(model):
            squares = groups.without_groups(squares.T).T
            left_out = groups.groups - 1
        fitted = design.project(squares)
        total = np.vecdot(squares, squares)
    explained = np.square(fitted).sum(1)
    if not design.has_constant:  # the test's own regression always has one
        explained += (fitted @ design.constant) ** 2 / (n - design.constant @ design.constant)
    statistic = np.where(total > 1e-12 * n, (n - left_out) * explained / total, np.nan)
    df = design.rank - design.has_constant - left_out
    return Check("breusch_pagan", "residuals", statistic, special.chdtrc(df, statistic), df)


def _many_small_groups(model: Model) -> Grouped | None:
    """A group's k residuals share its mean, so the sum of their squares varies 1 / (k - 1) more than chance.

    Over many groups that sets off the test, which then looks only within them. Levene's test compares them.
    """
    study = model.study
    terms = [term for term in model.plan.coded_terms if set(term) <= set(model.plan.coded)]
    if not terms or not model.design.has_constant:
        return None
    group = max(map(study.margin_of_cell, terms), key=np.max)
    count = group.max() + 1
    excess = np.sqrt(count / 2) / (study.n / count - 1)  # in SDs of the statistic
    return of_length_one(group[study.cell_of_row], count, np.ones(study.n)) if excess > _NOTICED else None


def spread_of_clusters(model: Model, factors: Term) -> list[Check]:
    """In a mixed model: whether the groups' clusters differ in how far they lie apart, or in their spread inside.

    Each cluster gives one value to each test, so neither depends on how a cluster's rows are correlated.
    """
    clusters = model.study.clusters
    if not factors or clusters is None:
        return []
    residuals = Mixed().mixed_fit(model).marginal
    counts = np.bincount(clusters)
    means = np.bincount(clusters, residuals) / counts
    _, first_rows = np.unique(clusters, return_index=True)
    group = model.study.units(factors)[first_rows]
    order = by_code(group)
    # Clusters of few rows have noisier means, which is no difference between the groups.
    between = levene(factors, means[order][None, :, None], np.bincount(group))

    has_spread = counts[order] > 1
    sd = np.sqrt(np.bincount(clusters, (residuals - means[clusters]) ** 2) / np.maximum(counts - 1, 1))
    sizes = np.bincount(group[order][has_spread])
    # The residuals of a few clusters mirror each other, so that their SDs are alike by construction.
    if not has_spread.any() or sizes[sizes > 0].min() < _FEWEST_CLUSTERS:
        return [between]
    summary = summarise(sd[order][has_spread][None, :, None], np.empty(0), sizes[sizes > 0], np.eye(1))
    within = replace(_levene_of_summaries(factors, summary, summary), name="spread_within", sd_ratio=None)
    return [between, within]
