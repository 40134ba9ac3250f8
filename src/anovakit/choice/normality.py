"""Whether the residuals are normal, and whether ranks could stand in for them."""

from dataclasses import replace

import numpy as np
from scipy import special, stats

from ..aliases import Array
from ..design.reduce import summarise
from ..engines.model import Model
from ..engines.sphericity import sphericity
from ..numerics import nan_where_undefined
from .check import Check, Part, not_run, why_no_residuals

SHAPIRO_MOST = 5_000  # Royston's approximation of its p-value holds up to here
_FEWEST_DF = 4  # with covariates. Residuals on fewer take their shape from the design
_FEWEST_TO_STANDARDISE = 8
_CONSTANT = 1e-9  # relative to the largest SD
_TIE_DIGITS = 10


def normality(model: Model) -> list[Check]:
    """Of the least-squares residuals; with repeated measures, within and then between subjects."""
    plan = model.plan
    if why := why_no_residuals(model):
        return [not_run("shapiro", "residuals", model.outcomes, why)]
    if model.plan.covariates and model.pooled.df < _FEWEST_DF:
        return [not_run("shapiro", "residuals", model.outcomes, "too_few")]
    if not plan.repeated:
        return [shapiro("residuals", _between_residuals(model))]
    within = shapiro("residuals", _within_residuals(model))
    if plan.coded_terms:
        return [within, shapiro("subject means", _between_residuals(model))]
    return [within]


@nan_where_undefined
def _between_residuals(model: Model) -> Array:
    """(m, n) in SDs of their own cell where that is safe, so that unequal spread is not taken for heavy tails."""
    cells = model.study.cells
    residuals = model.pooled.errors[..., 0]
    # A cell's own SD bounds its residuals (three values lie on a circle), which Shapiro-Wilk takes for light tails.
    # They lose a kurtosis of 6 / (n + 1), which must stay within the standard error of 4.9 / sqrt(N).
    flattening = 6 / (cells.n.mean() + 1)
    is_unnoticed = flattening <= 4.9 / np.sqrt(model.study.n)
    if not (model.plan.is_factorial and cells.n.min() >= _FEWEST_TO_STANDARDISE and is_unnoticed):
        return residuals
    sd = np.sqrt(cells.rest[..., 0, 0] / (cells.n - 1))
    return residuals / np.where(model.flat_cells, np.nan, sd).repeat(cells.n, axis=1)


def _within_residuals(model: Model) -> Array:
    """(m, values) less each subject's mean. With two cells those mirror each other, so the difference stands alone."""
    residuals = model.pooled.errors[..., 1:]
    if residuals.shape[2] > 1:
        residuals = residuals @ model.study.cells.basis[:, 1:].T
    if model.study.n >= _FEWEST_TO_STANDARDISE:
        sd = residuals.std(1, keepdims=True)
        residuals = residuals / np.where(sd > _CONSTANT * sd.max(2, keepdims=True), sd, np.nan)
    return residuals.reshape(model.outcomes, -1)


@nan_where_undefined
def shapiro(of: Part, values: Array) -> Check:
    """Shapiro-Wilk's test of each row of (m, n) values, with their skewness and kurtosis. NaN is left out."""
    known = ~np.isnan(values)
    count = known.sum(1)
    filled = values if known.all() else np.where(known, values, 0)
    z = filled - (filled.sum(1) / count)[:, None] * known
    z /= np.sqrt(np.vecdot(z, z) / count)[:, None]
    squares = z * z
    skewness = np.vecdot(squares, z) / count
    kurtosis = np.vecdot(squares, squares) / count - 3

    check = replace(not_run("shapiro", of, len(values), "no_variation"), skewness=skewness, kurtosis=kurtosis)
    if values.shape[1] < 3:
        return replace(check, skipped="too_few")
    if values.shape[1] > SHAPIRO_MOST:
        return replace(check, skipped="too_many")
    varies = np.isfinite(kurtosis)
    for size in np.unique(count[varies & (count >= 3)]):  # one call for all outcomes with as many values
        alike = varies & (count == size)
        check.statistic[alike], check.p[alike] = stats.shapiro(z[alike][known[alike]].reshape(-1, size), axis=1)
    return check


@nan_where_undefined
def exchangeability(model: Model) -> list[Check]:
    """What Friedman's test assumes, checked on ranks, since Mauchly's test itself fails without normality."""
    cells = model.study.cells
    y = model.study.bound.rows.y
    m, n, w = y.shape
    factor = model.plan.repeated
    aligned = y - np.median(y, axis=1, keepdims=True)
    aligned = (aligned / np.abs(aligned).max((1, 2), keepdims=True)).round(_TIE_DIGITS)  # ties survive rounding error

    # Friedman's own statistic, on how far each value lies from its cell's median.
    ranks = stats.rankdata(np.abs(aligned), axis=2)
    chi2 = np.nan_to_num(n * np.square(ranks.mean(1) - (w + 1) / 2).sum(1) / ranks.var(2, ddof=1).mean(1))
    checks = [Check("rank_spread", factor, chi2, special.chdtrc(w - 1, chi2), w - 1)]
    if w > 2:
        ranks = stats.rankdata(aligned.reshape(m, -1), axis=1).reshape(y.shape)
        mauchly = sphericity(summarise(ranks, cells.codes, cells.n, cells.basis).rest[:, 0, 1:, 1:], n - 1, w)
        df = w * (w - 1) / 2 - 1
        checks.append(Check("rank_sphericity", factor, mauchly.W, mauchly.p, df, skipped="few_subjects"))
    return checks
