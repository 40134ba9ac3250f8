"""Effect sizes from sums of squares, and their intervals from the noncentral F."""

from collections.abc import Sequence

import numpy as np
from scipy import optimize, special

from ..aliases import Array
from ..numerics import nan_where_undefined
from .fit import trace
from .model import Model

SHARES = ("eta2", "eta2_partial", "eta2_generalized", "omega2", "omega2_partial", "cohens_f")
# Cohen (1988): where a small, a medium and a large share of variance begin.
_BENCHMARKS = (0.01, 0.06, 0.14)
_MAGNITUDES = ("negligible", "small", "medium", "large")
_LARGEST_EXACT = 1e6  # past this noncentrality scipy's series is slow, and Patnaik's central F is good to six digits


def magnitudes(shares: Sequence[float] | Array) -> list[str | float]:
    """Cohen's word for each share of variance; NaN stays NaN."""
    positions = np.searchsorted(_BENCHMARKS, shares, "right")
    return [np.nan if np.isnan(share) else _MAGNITUDES[at] for share, at in zip(shares, positions, strict=True)]


def eta_interval(statistic: float, df1: float, df2: float, alpha: float) -> tuple[float, float]:
    """Two-sided limits of partial eta squared: lambda / (lambda + df1 + df2 + 1), by Smithson (2001)."""
    if not np.isfinite(statistic + df2):
        return np.nan, np.nan
    low = _noncentrality(statistic, df1, df2, 1 - alpha / 2)
    high = _noncentrality(statistic, df1, df2, alpha / 2)
    return low / (low + df1 + df2 + 1), high / (high + df1 + df2 + 1)


def _noncentrality(statistic: float, df1: float, df2: float, quantile: float) -> float:
    """The lambda that puts the statistic at the given quantile, or 0 if it lies below that even then."""

    def excess(noncentrality: float) -> float:
        return _noncentral_cdf(statistic, df1, df2, noncentrality) - quantile

    if excess(0) <= 0:
        return 0.0
    upper = 2 * statistic * df1 + 20  # nearly always past the root, as lambda is about F df1
    while excess(upper) > 0:
        upper *= 4
    return float(optimize.brentq(excess, 0, upper, rtol=1e-11))


def _noncentral_cdf(statistic: float, df1: float, df2: float, noncentrality: float) -> float:
    if noncentrality < _LARGEST_EXACT:
        exact = float(special.ncfdtr(df1, df2, noncentrality, statistic))
        if not np.isnan(exact):
            return exact
    # Patnaik (1949): a central F with the same first two moments.
    matched_df = (df1 + noncentrality) ** 2 / (df1 + 2 * noncentrality)
    return float(special.fdtr(matched_df, df2, statistic * df1 / (df1 + noncentrality)))


@nan_where_undefined
def shares(model: Model) -> dict[str, Array]:
    """Each term's shares of the first outcome's variance (Olejnik and Algina, 2003)."""
    lines = model.sums.values()
    ss = np.array([line.ss[0] for line in lines])
    df = np.array([line.df for line in lines])
    ss_error = np.array([line.ss_error[0] or np.nan for line in lines])
    ms_error = ss_error / np.array([line.df_error for line in lines])
    every_error = float(trace(model.pooled.sigma[0])) * model.pooled.df
    total = np.nansum(ss) + every_error
    beyond_chance = (ss - df * ms_error).clip(0)

    if model.plan.repeated:
        ms_subjects = model.pooled.sigma[0, 0, 0]
        ss_subjects = ms_subjects * model.pooled.df
        is_within = [not set(term).isdisjoint(model.plan.repeated) for term in model.sums]
        omega2 = beyond_chance / (total + ms_subjects)
        omega2_partial = beyond_chance / (ss + np.where(is_within, ss_error, 0) + ss_subjects + ms_subjects)
    else:
        omega2 = beyond_chance / (total + ms_error)
        omega2_partial = beyond_chance / (ss + (model.study.n - df) * ms_error)
    return {
        "eta2": ss / total,
        "eta2_partial": ss / (ss + ss_error),
        "eta2_generalized": ss / (ss + every_error),
        "omega2": omega2,
        "omega2_partial": omega2_partial,
        "cohens_f": np.sqrt(ss / ss_error),
    }
