"""Effect sizes from sums of squares, and their intervals from the noncentral F."""

import numpy as np
from scipy import optimize, special

from ..aliases import Array


def magnitude(share: float) -> str | float:
    """Cohen's words for a share of variance."""
    if np.isnan(share):
        return np.nan
    return ("negligible", "small", "medium", "large")[int(np.searchsorted([0.01, 0.06, 0.14], share, "right"))]


def eta_interval(statistic: float, df1: float, df2: float, alpha: float) -> tuple[float, float]:
    """Two-sided limits of partial eta squared."""
    if not np.isfinite(statistic + df2):
        return np.nan, np.nan
    low, high = (_noncentrality(statistic, df1, df2, level) for level in (1 - alpha / 2, alpha / 2))
    return low / (low + df1 + df2 + 1), high / (high + df1 + df2 + 1)


def _noncentrality(statistic: float, df1: float, df2: float, level: float) -> float:
    """The lambda that puts the statistic at the given quantile."""

    def gap(value: float) -> float:
        # Past a million, scipy's series is slow and Patnaik's central F is as good to six digits.
        found = special.ncfdtr(df1, df2, value, statistic) if value < 1e6 else np.nan
        if np.isnan(found):
            found = special.fdtr((df1 + value) ** 2 / (df1 + 2 * value), df2, statistic * df1 / (df1 + value))
        return float(found - level)

    if gap(0) <= 0:
        return 0.0
    top = 2 * statistic * df1 + 20
    while gap(top) > 0:
        top *= 4
    return float(optimize.brentq(gap, 0, top, rtol=1e-11))


def shares(
    ss: Array,
    df: Array,
    ss_error: Array,
    df_error: Array,
    is_within: Array,
    errors: float,
    subjects: tuple[float, float] | None,
    n: int,
) -> dict[str, Array]:
    """Shares of variance for each term.

    `errors` is the sum of every stratum's error SS. `subjects` is the SS and df between subjects, where
    measures are repeated.
    """
    total, ms_error = np.nansum(ss) + errors, ss_error / df_error
    excess = (ss - df * ms_error).clip(0)
    if subjects is None:
        omega, omega_partial = excess / (total + ms_error), excess / (ss + (n - df) * ms_error)
    else:
        ms_subjects = subjects[0] / subjects[1]
        omega = excess / (total + ms_subjects)
        omega_partial = excess / (ss + is_within * ss_error + subjects[0] + ms_subjects)
    return {
        "eta2": ss / total,
        "eta2_partial": ss / (ss + ss_error),
        "eta2_generalized": ss / (ss + errors),
        "omega2": omega,
        "omega2_partial": omega_partial,
        "cohens_f": np.sqrt(ss / ss_error),
    }
