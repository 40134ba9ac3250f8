"""p-values and critical values for a family of t statistics."""

import numpy as np
from scipy import stats

from ..aliases import Array
from .distributions import f_critical, f_tail, t_critical, t_tails
from .maxima import Maximum

SIMPLE = ("none", "bonferroni", "sidak", "holm", "fdr_bh")


def adjust_p(p: Array, method: str) -> Array:
    """Adjust among the p-values that exist; NaN stays NaN and does not count."""
    known = ~np.isnan(p)
    values, count = p[known], int(known.sum())
    if method == "bonferroni":
        values = values * count
    elif method == "sidak":
        values = -np.expm1(count * np.log1p(-values))
    elif method == "holm":
        order = values.argsort()
        values[order] = np.maximum.accumulate(values[order] * np.arange(count, 0, -1))
    elif method == "fdr_bh" and count:
        values = stats.false_discovery_control(values)
    adjusted = p.copy()
    adjusted[known] = np.minimum(values, 1)
    return adjusted


def simple(t: Array, df: Array, method: str, alpha: float) -> tuple[Array, Array]:
    """Holm's and Benjamini and Hochberg's methods have no intervals, so they borrow Bonferroni's."""
    count = max(1, int((~np.isnan(t)).sum()))
    each = {"none": alpha, "sidak": -np.expm1(np.log1p(-alpha) / count)}.get(method, alpha / count)
    return adjust_p(t_tails(t, df), method), t_critical(each, df)


def scheffe(t: Array, df: Array, dimension: int, alpha: float) -> tuple[Array, Array]:
    return f_tail(t**2 / dimension, dimension, df), np.sqrt(dimension * f_critical(alpha, dimension, df))


def by_maximum(t: Array, df: Array, maximum: Maximum, alpha: float) -> tuple[Array, Array]:
    return maximum.tail(t, df), maximum.critical(alpha, df)
