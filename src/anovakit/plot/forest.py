"""Pairwise differences with their intervals."""

from typing import Any

import numpy as np
import pandas as pd

from ..document.numbers import level
from ..errors import AnovakitError
from ..io.columns import label
from .canvas import GREY, canvas, look, wrapped

_MOST = 300


def plot(table: pd.DataFrame, outcome: str, alpha: float, ax: Any) -> Any:
    if len(table) > _MOST:
        raise AnovakitError(f"{len(table):,} pairs are too many to draw. Compare with one level: `control=`.")
    fixed = table.columns.get_loc("a")
    names = [
        wrapped(
            f"{', '.join(map(label, row[:fixed]))}{': ' * bool(fixed)}{label(row[fixed])} − {label(row[fixed + 1])}", 90
        )
        for row in table.itertuples(index=False)
    ]
    y, significant = np.arange(len(table)), (table["p"] < alpha).to_numpy()
    with canvas(ax, (5 + 0.075 * min(90, max(map(len, names))), 1.5 + 0.24 * len(table))) as (axis,):
        for chosen, colour, face in ((significant, look(0, 1)["color"], None), (~significant, GREY, "white")):
            axis.hlines(y[chosen], table["ci_low"][chosen], table["ci_high"][chosen], color=colour, linewidth=1.6)
            axis.plot(table["estimate"][chosen], y[chosen], "o", color=colour, markerfacecolor=face or colour)
        axis.axvline(0, color=GREY, linewidth=0.8, linestyle="--")
        axis.set_yticks(y, names, parse_math=False, fontfamily=axis.xaxis.label.get_fontfamily())
        axis.set_ylim(len(table) - 0.4, -0.6)
        what = f"{wrapped(outcome, 40)}, with {level(alpha)}"
        if table["ci_low"].isna().all():
            what = "the median" if table["se"].isna().all() else "mean rank"
        axis.set_xlabel(f"Difference in {what}\n(filled: p < {alpha:g}, {table['method'].iloc[0]})")
    return axis.figure
