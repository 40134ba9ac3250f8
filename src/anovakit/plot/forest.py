"""Pairwise differences with their intervals."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..document.wording import Wording
from ..errors import AnovakitError
from ..followups.pairs import Pairs
from ..followups.records import Row
from ..message import Cell, message
from . import canvas
from .canvas import GREY, wrapped

_MOST_PAIRS = 300
_LONGEST_NAME = 90


def _levels(cell: Cell, wording: Wording) -> str:
    return ", ".join(wording.naming.level(*level) for level in cell)


def _name(row: Row, wording: Wording) -> str:
    difference = f"{_levels(row['a'], wording)} − {_levels(row['b'], wording)}"
    return wrapped(f"{_levels(row['cell'], wording)}: {difference}" if row["cell"] else difference, _LONGEST_NAME)


def draw(pairs: Pairs, outcome: str, wording: Wording, ax: Axes | None) -> Figure:
    records = pairs.records
    if len(records) > _MOST_PAIRS:
        raise AnovakitError(f"{len(records):,} pairs are too many to draw. Compare with one level: `control=`.")
    names = [_name(row, wording) for row in records.rows()]
    width = 5 + 0.075 * min(_LONGEST_NAME, max(map(len, names)))
    (axes,) = canvas.panels(ax, (width, 1.5 + 0.24 * len(records)))

    y = np.arange(len(records))
    differs = records["p"] < wording.alpha
    for chosen, colour, face in ((differs, canvas.colour(), canvas.colour()), (~differs, GREY, canvas.paper())):
        axes.hlines(y[chosen], records["ci_low"][chosen], records["ci_high"][chosen], color=colour, linewidth=1.6)
        axes.plot(records["estimate"][chosen], y[chosen], "o", color=colour, markerfacecolor=face)
    axes.axvline(0, color=GREY, linewidth=0.8, linestyle="--")
    axes.set_yticks(y, [canvas.literal(name) for name in names], **canvas.as_typed())
    axes.set_ylim(len(records) - 0.4, -0.6)
    measure = wording.line(f"axis.difference.{pairs.errors.pair_style}", outcome=outcome)
    key = wording.line("axis.filled", alpha=wording.alpha, procedure=message(f"procedure.{pairs.procedure}"))
    canvas.name_axes(axes, x=f"{wrapped(measure, 60)}\n{wrapped(key, 60)}")
    canvas.remember_caption(canvas.figure_of(axes), f"{measure} {key}.")
    return canvas.figure_of(axes)
