"""Effect sizes from sums of squares, and their intervals from the noncentral F."""

from collections.abc import Sequence

import numpy as np

from ..aliases import Array
from ..numerics import nan_where_undefined, quotient
from .fit import FRatio, trace
from .model import Model
from .noncentrality import noncentrality

SHARES = ("eta2", "eta2_partial", "eta2_generalized", "omega2", "omega2_partial", "cohens_f")
# Cohen (1988): where a small, a medium and a large share of variance begin.
_BENCHMARKS = (0.01, 0.06, 0.14)
_MAGNITUDES = ("negligible", "small", "medium", "large")
_REFINEMENTS = 2


def magnitudes(shares: Sequence[float] | Array) -> list[str | float]:
    """Cohen's word for each share of variance; NaN stays NaN."""
    positions = np.searchsorted(_BENCHMARKS, shares, "right")
    return [np.nan if np.isnan(share) else _MAGNITUDES[at] for share, at in zip(shares, positions, strict=True)]


def eta_squared(statistic: Array, df: int, df_error: float | Array) -> Array:
    """The partial eta squared that an F has in an ordinary table with these df."""
    return quotient(statistic * df, statistic * df + df_error)


def less_biased(eta2: float, df: int, df_error: float) -> float:
    """Kelley's (1935) partial epsilon squared: eta squared less what chance alone would give."""
    return max(eta2 - (1 - eta2) * df / df_error, 0.0)


@nan_where_undefined
def eta_limit(ratio: FRatio, df: int, df_error: float, quantile: float, along: Array | None = None) -> Array:
    """A limit of partial eta squared: lambda / (lambda + df + df_error + 1), by Smithson (2001).

    lambda comes from the test as it is reported. A corrected first df is that of noise alone. With an effect, it
    also depends on the share of the noise that lies `along` the effect (Muller, Edwards, Simpson and Taylor, 2007).
    """
    statistic, df1, df2 = ratio
    signal = noncentrality(*ratio, quantile) / df1  # over the noise, in the sum of squares
    for _ in range(_REFINEMENTS):
        if along is None:
            break
        matched_df = (1 + 2 * signal) / (1 / df1 + 2 * signal * along)
        refined = noncentrality(statistic, matched_df, df2, quantile) / matched_df
        signal = np.where(refined > 0, refined, signal)
    return signal * df / (signal * df + df + df_error + 1)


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
