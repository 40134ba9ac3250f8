"""scipy's F and t distributions, without the overhead of `scipy.stats` and with infinite df allowed."""

from typing import Any

import numpy as np
from scipy import special

from ..aliases import Array


def f_tail(statistic: Any, df1: Any, df2: Any) -> Array:
    return np.where(np.isinf(df2), special.chdtrc(df1, statistic * df1), special.fdtrc(df1, df2, statistic))


def f_critical(alpha: float, df1: Any, df2: Any) -> Array:
    return np.where(np.isinf(df2), special.chdtri(df1, alpha) / df1, special.fdtri(df1, df2, 1 - alpha))


def t_tails(statistic: Any, df: Any) -> Array:
    """The two-sided p-value."""
    return np.asarray(2 * special.stdtr(df, -np.abs(statistic)))


def t_critical(alpha: Any, df: Any) -> Array:
    return np.asarray(-special.stdtrit(df, alpha / 2))
