"""p-values and critical values for a family of t statistics."""

from typing import Literal, TypeAlias

import numpy as np
from statsmodels.stats.multitest import multipletests

from ..aliases import Array
from ..numerics import nan_where_undefined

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


def level_of_each(adjustment: str, p: Array, adjusted: Array, alpha: float) -> float:
    """The level for intervals that leave out 0 exactly where the adjusted p is under alpha."""
    count = int(np.count_nonzero(~np.isnan(p)))
    rejected = int(np.count_nonzero(adjusted < alpha))
    if adjustment == "none":
        return alpha
    if adjustment == "sidak":
        return float(-np.expm1(np.log1p(-alpha) / count))  # 1 - (1 - alpha)^(1 / count)
    if rejected == np.count_nonzero(p < alpha / count):  # Bonferroni's intervals hold together, and here they agree
        return alpha / count
    # A stepwise method that rejects more than that gets the level of the step at which it stops.
    return alpha / max(count - rejected, 1) if adjustment == "holm" else alpha * rejected / count
