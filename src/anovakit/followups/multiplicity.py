"""Tests and intervals for a family of estimates, adjusted together."""

import numpy as np

from ..aliases import Array
from ..engines import maxima
from ..engines.adjust import adjust_p, level_of_each
from ..engines.distributions import f_critical, f_tail, t_critical
from ..engines.fit import Estimates, Fit


def adjusted(
    fit: Fit, functions: Array, estimates: Estimates, adjustment: str, alpha: float, levels: int
) -> tuple[Array, Array]:
    """The p-values, and the multiples of the SE for intervals, of linear functions of `levels` means."""
    t = estimates.t
    df = estimates.df
    known = ~np.isnan(t)
    if adjustment == "scheffe":
        dimension = max(1, levels - 1)
        return f_tail(t**2 / dimension, dimension, df), np.sqrt(dimension * f_critical(alpha, dimension, df))
    if known.sum() < 2:
        return estimates.p, t_critical(alpha, df)
    if adjustment == "tukey":
        largest = maxima.all_pairs(levels)
    elif adjustment == "dunnett":
        se = estimates.se[known]
        largest = maxima.family(fit.covariance(functions[known])[0] / np.outer(se, se))
    else:
        p = adjust_p(estimates.p, adjustment)
        return p, t_critical(level_of_each(adjustment, estimates.p, p, alpha), df)
    return largest.tail(t, df), largest.critical(alpha, df)


def finite(df: Array) -> Array:
    """A z test has no df to show."""
    return np.where(np.isinf(df), np.nan, df)


def tested(fit: Fit, functions: Array, alpha: float, adjustment: str = "none", levels: int = 0) -> dict[str, Array]:
    """The columns that every table of contrasts, slopes or coefficients has."""
    estimates = fit.estimates(functions)
    p, critical = adjusted(fit, functions, estimates, adjustment, alpha, levels)
    return {
        "estimate": estimates.value,
        "se": estimates.se,
        "statistic": estimates.t,
        "df": finite(estimates.df),
        "p": p,
        "ci_low": estimates.value - critical * estimates.se,
        "ci_high": estimates.value + critical * estimates.se,
    }
