"""What every figure shares: its axes, colours, fonts and handling of labels.

Styles are set on the artists themselves. matplotlib's rcParams are shared by all threads, and are only read.
"""

import io
from collections.abc import Sequence
from functools import cache
from math import ceil
from textwrap import fill
from typing import Any, TypeAlias, cast

import matplotlib as mpl
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.typing import ColorType

from ..document.blocks import printable
from ..errors import AnovakitError
from ..io.columns import label

Properties: TypeAlias = dict[str, Any]  # keyword arguments for a matplotlib artist

INK = "#222222"
GREY = "#8a8a8a"
PANELS_IN_A_ROW = 3
_OKABE_ITO = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#222222")
_MARKERS = "os^DvPX<>"
# The last one ships with matplotlib, and draws a box for a letter that no other font has.
_FALLBACK_FONTS = (
    "Noto Sans CJK KR", "Noto Sans CJK JP", "Noto Sans KR", "NanumGothic", "Malgun Gothic", "AppleGothic",
    "Last Resort High-Efficiency",
)  # fmt: skip
_MOST_TICKS = 60
_CHARACTERS_AN_INCH = 10
_LEGEND_ROWS = 15
_CROWD = 300  # points


class NotebookFigure(Figure):
    """A matplotlib Figure that pyplot does not track, and that a notebook shows when it ends a cell."""

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return png(self), {"width": int(self.get_figwidth() * 100)}


def png(figure: Figure) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=150, pil_kwargs={"compress_level": 3})
    return buffer.getvalue()


def figure_of(axes: Axes) -> Figure:
    return cast(Figure, axes.figure.figure)  # a subfigure's figure is the page


def panels(
    ax: Axes | None, size: tuple[float, float], count: int = 1, columns: int = PANELS_IN_A_ROW, share: bool = True
) -> list[Axes]:
    """The axes to draw on: the caller's, or those of a new figure. `size` is that of one row of them."""
    if ax is not None:
        if not isinstance(ax, Axes):
            raise AnovakitError(f"`ax` is one matplotlib Axes, not a {type(ax).__name__}.")
        if count > 1:
            raise AnovakitError(f"This figure has {count} panels, so it cannot go in one `ax`. Leave `ax=` out.")
        return [ax]
    columns = min(columns, count)
    rows = ceil(count / columns)
    width, height = size
    page = NotebookFigure(figsize=(width, height * (1 + 0.75 * (rows - 1))), layout="constrained")
    every = list(page.subplots(rows, columns, squeeze=False, sharey=share).ravel())
    for spare in every[count:]:
        spare.remove()
    for axes in every[:count]:
        axes.spines[["top", "right"]].set_visible(False)
    return every[:count]


@cache
def _installed_fallbacks() -> list[str]:
    installed = {font.name for font in font_manager.fontManager.ttflist}
    return [name for name in _FALLBACK_FONTS if name in installed]


def as_typed() -> Properties:
    """For a text that may hold a user's names: no $math$, and fonts for other scripts."""
    return {"parse_math": False, "usetex": False, "fontfamily": [*mpl.rcParams["font.family"], *_installed_fallbacks()]}


def name_axes(axes: Axes, title: str = "", x: str = "", y: str = "") -> None:
    if title:
        axes.set_title(title, fontsize="medium", **as_typed())
    if x:
        axes.set_xlabel(x, **as_typed())
    if y:
        axes.set_ylabel(y, **as_typed())


def wrapped(value: object, width: int = 24) -> str:
    return fill(printable(label(value)), width, max_lines=3, placeholder="…", break_on_hyphens=False)


def name_ticks(axes: Axes, levels: Sequence[object], inches: float) -> None:
    """Level names along the x axis: wrapped where they fit side by side, else slanted."""
    step = ceil(len(levels) / _MOST_TICKS)
    names = [label(level) for level in levels[::step]]
    room = int(inches * _CHARACTERS_AN_INCH * step / len(levels))
    longest_word = max(len(word) if word.isascii() else 2 * len(word) for name in names for word in name.split())
    properties = as_typed()
    if longest_word > room or max(map(len, names)) > 2.4 * room:  # three lines are seldom filled to their ends
        properties |= {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
        room = 28 if len(names) < 12 else 60  # many slanted names have no room for a second line
    axes.set_xticks(range(0, len(levels), step), [wrapped(name, room) for name in names], **properties)


def colour(position: int = 0, count: int = 1) -> ColorType:
    """One that people with any colour vision can tell from the others."""
    if count <= len(_OKABE_ITO):
        return _OKABE_ITO[position]
    return mpl.colormaps["viridis"](0.9 * position / (count - 1))  # its last tenth is too pale on white


def look(position: int, count: int) -> Properties:
    return {"color": colour(position, count), "marker": _MARKERS[position % len(_MARKERS)]}


def dots(count: int) -> Properties:
    """Points get smaller and fainter in a crowd."""
    if count < _CROWD:
        return {"s": 20, "alpha": 0.5, "linewidths": 0}
    return {"s": 7, "alpha": 0.2, "linewidths": 0}


def legend(axes: Axes, handles: Sequence[Artist], levels: Sequence[object], title: str, outside: bool) -> None:
    properties: Properties = {"ncols": ceil(len(levels) / _LEGEND_ROWS), "alignment": "left", "frameon": False}
    stand_ins = ["level"] * len(levels)  # matplotlib would hide a name that starts with an underscore
    if outside:
        box = axes.figure.legend(handles, stand_ins, title=wrapped(title), loc="outside right upper", **properties)
    else:
        box = axes.legend(handles, stand_ins, title=wrapped(title), **properties)
    box.get_title().set(**as_typed())
    for text, level in zip(box.get_texts(), levels, strict=True):
        text.set(text=wrapped(level), **as_typed())
