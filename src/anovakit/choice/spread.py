"""Whether the variances are equal, and between groups of subjects the covariances."""

from dataclasses import replace

import numpy as np
from scipy import special

from ..aliases import Array
from ..design.reduce import Cells, cell_medians, summarise
from ..engines.distributions import f_tail
from ..engines.model import Model
from ..formula.terms import Term
from ..numerics import nan_where_undefined
from .check import Check, not_run, why_no_residuals

_FEWEST_IN_CELL = 3  # two values lie equally far from their median, so their cell shows no error
_FEWEST_IN_LEVEL = 5  # residuals, where a blocked design is checked one factor at a time
_ROUNDING = 1e-20  # a sum of squares under this share of the total is no variation


def spread(model: Model) -> list[Check]:
    plan = model.plan
    checks = _levenes(model) if plan.coded else []
    if plan.repeated and plan.coded:
        checks.append(_box_m(model))
    if plan.covariates and not plan.repeated:
        checks.append(_breusch_pagan(model))
    return checks


def _levenes(model: Model) -> list[Check]:
    """Levene's test of the cells, or of each factor where most cells are too small."""
    study = model.study
    cells = study.cells
    factors = model.plan.coded
    is_replicated = cells.n[cells.n >= _FEWEST_IN_CELL].sum() >= study.n / 2
    if study.spread is not None and is_replicated:
        return [_levene_of_summaries(factors, study.spread, cells)]
    if why := why_no_residuals(model):
        skipped = not_run("levene", factors, model.outcomes, why)
        return [skipped if study.has_rows else replace(skipped, sd_ratio=_sd_ratio(cells))]
    if is_replicated:
        return [_levene(factors, model.pooled.errors[..., :1], cells.n)]
    by_factor = [] if model.plan.is_factorial else _levene_by_factor(model)
    return by_factor or [not_run("levene", factors, model.outcomes, "small_cells")]


def _levene_by_factor(model: Model) -> list[Check]:
    checks = []
    for name in model.plan.coded:
        codes = model.study.bound.rows.codes[name]
        counts = np.bincount(codes)
        if counts.min() >= _FEWEST_IN_LEVEL:
            checks.append(_levene((name,), model.pooled.errors[:, codes.argsort(kind="stable"), :1], counts))
    return checks


def _levene(factors: Term, values: Array, n: Array) -> Check:
    """Brown and Forsythe's (1974) version, about the medians, on (m, rows, 1) values sorted by group."""
    distances = np.abs(values - cell_medians(values, n).repeat(n, axis=1))
    no_codes = np.empty(0)
    return _levene_of_summaries(
        factors, summarise(distances, no_codes, n, np.eye(1)), summarise(values, no_codes, n, np.eye(1))
    )


@nan_where_undefined
def _levene_of_summaries(factors: Term, distances: Cells, values: Cells) -> Check:
    """A one-way F test of the distances."""
    df1 = len(values.n) - 1
    df2 = values.n.sum() - len(values.n)
    within = distances.rest[..., 0, 0].sum(1)
    between = (distances.total[:, 0] - within).clip(0)
    statistic = np.where(within > _ROUNDING * values.total[:, 0], between / df1 / (within / df2), np.nan)
    return Check("levene", factors, statistic, f_tail(statistic, df1, df2), df1, df2, sd_ratio=_sd_ratio(values))


@nan_where_undefined
def _sd_ratio(cells: Cells) -> Array:
    sd = np.sqrt(cells.scatter[..., 0, 0] / (cells.n - 1))
    return np.fmax.reduce(sd, axis=1) / np.fmin.reduce(sd, axis=1)


@nan_where_undefined
def _breusch_pagan(model: Model) -> Check:
    """Koenker's (1981) version: n times the R-squared of the squared residuals on the predictors."""
    design = model.design
    n = model.study.n
    if why := why_no_residuals(model):
        return not_run("breusch_pagan", "residuals", model.outcomes, why)
    if model.has_small_blocks:
        return not_run("breusch_pagan", "residuals", model.outcomes, "small_cells")
    squares = model.pooled.errors[..., 0] ** 2 / model.pooled.sigma[:, 0]
    squares -= squares.mean(1, keepdims=True)
    fitted = design.project(squares)
    explained = np.square(fitted).sum(1)
    if not design.has_constant:  # the test's own regression always has one
        explained += (fitted @ design.constant) ** 2 / (n - design.constant @ design.constant)
    total = np.vecdot(squares, squares)
    statistic = np.where(total > 1e-16 * n, n * explained / total, np.nan)
    df = design.rank - design.has_constant
    return Check("breusch_pagan", "residuals", statistic, special.chdtrc(df, statistic), df)


@nan_where_undefined
def _box_m(model: Model) -> Check:
    """Box's (1949) M = sum of df (log det pooled - log det own), by its chi-squared approximation."""
    cells = model.study.cells
    factors = model.plan.coded
    w = len(cells.basis)
    groups = len(cells.n)
    df = cells.n - 1.0 - cells.z_mean.shape[1]
    if df.min() < w:
        return not_run("box_m", factors, model.outcomes, "few_subjects")
    sign, own = np.linalg.slogdet(cells.rest / df[:, None, None])
    pooled = np.linalg.slogdet(cells.rest.sum(1) / df.sum()).logabsdet
    box_m = df.sum() * pooled - own @ df
    shrink = ((1 / df).sum() - 1 / df.sum()) * (2 * w**2 + 3 * w - 1) / (6 * (w + 1) * (groups - 1))
    statistic = np.where((sign > 0).all(1) & (shrink < 1), box_m.clip(0) * (1 - shrink), np.nan)
    chi2_df = (groups - 1) * w * (w + 1) / 2
    return Check("box_m", factors, statistic, special.chdtrc(chi2_df, statistic), chi2_df)
