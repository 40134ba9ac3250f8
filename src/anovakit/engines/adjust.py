"""p-values and critical values for a family of t statistics."""

from typing import Literal, TypeAlias

import numpy as np
from statsmodels.stats.multitest import multipletests

from ..aliases import Array
from ..numerics import nan_where_undefined
from .distributions import t_critical

# These need nothing but the p-values.
Adjustment: TypeAlias = Literal["none", "bonferroni", "sidak", "holm", "fdr_bh"]


@nan_where_undefined  # Šidák's formula takes log(1 - p), and p may be 1
def adjust_p(p: Array, adjustment: str) -> Array:
    """Adjust among the p-values that exist; NaN stays NaN and does not count."""
    known = ~np.isnan(p)
    adjusted = p.copy()
    if adjustment == "holm":
        adjusted[known] = _holm(p[known])
    elif adjustment != "none" and known.sum() > 1:
        adjusted[known] = multipletests(p[known], method=adjustment)[1]
    return adjusted


def _holm(p: Array) -> Array:
    """statsmodels' version runs the garbage collector on each call, which takes longer than a whole report."""
    order = p.argsort()
    stepped = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(stepped, 1)[order.argsort()]


def critical_value(adjustment: str, count: int, alpha: float, df: Array) -> Array:
    """The multiple of the SE that makes the intervals of `count` estimates hold together."""
    if adjustment == "none" or count < 2:
        return t_critical(alpha, df)
    if adjustment == "sidak":
        return t_critical(-np.expm1(np.log1p(-alpha) / count), df)  # 1 - (1 - alpha)^(1 / count)
    # Holm's and Benjamini and Hochberg's methods have no intervals, so they borrow Bonferroni's.
    return t_critical(alpha / count, df)
