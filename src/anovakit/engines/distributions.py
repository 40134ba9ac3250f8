"""scipy's F and t distributions, without the overhead of `scipy.stats` and with infinite df allowed."""

import numpy as np
from scipy import special

from ..aliases import Array

Numbers = Array | float


def f_tail(statistic: Numbers, df1: Numbers, df2: Numbers) -> Array:
    """P(F > statistic). With infinite df2, df1 F is chi-squared."""
    tail = np.asarray(special.fdtrc(df1, df2, statistic))
    is_infinite = np.isinf(df2)
    return np.where(is_infinite, special.chdtrc(df1, statistic * df1), tail) if is_infinite.any() else tail


def f_critical(alpha: Numbers, df1: Numbers, df2: Numbers) -> Array:
    return np.where(np.isinf(df2), special.chdtri(df1, alpha) / df1, special.fdtri(df1, df2, 1 - alpha))


def t_tails(statistic: Numbers, df: Numbers) -> Array:
    """The two-sided p-value."""
    return np.asarray(2 * special.stdtr(df, -np.abs(statistic)))


def t_critical(alpha: Numbers, df: Numbers) -> Array:
    """The two-sided critical value."""
    return np.asarray(-special.stdtrit(df, alpha / 2))
