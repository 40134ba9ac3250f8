"""What every figure shares: its style, colours, fonts and handling of labels."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from textwrap import fill
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib import figure, font_manager
from matplotlib.axes import Axes

from ..aliases import Array
from ..document.blocks import printable
from ..errors import AnovakitError, quietly
from ..io.columns import label

INK, GREY = "#222222", "#8a8a8a"
MOST_POINTS = 3_000
_OKABE_ITO = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#222222")
_MARKERS = "os^DvPX<>"
_HANGUL_FONTS = ("Noto Sans CJK KR", "Noto Sans CJK JP", "Noto Sans KR", "NanumGothic", "Malgun Gothic", "AppleGothic")


class Figure(figure.Figure):
    """A matplotlib Figure that pyplot does not track, and that a notebook shows when it ends a cell."""

    def png(self) -> bytes:
        buffer = io.BytesIO()
        self.savefig(buffer, format="png", dpi=150, pil_kwargs={"compress_level": 3})
        return buffer.getvalue()

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return self.png(), {"width": int(self.get_figwidth() * 100)}

    def savefig(self, *args: Any, **kwargs: Any) -> None:
        with quietly():
            super().savefig(*args, **kwargs)


@cache
def _fonts() -> list[str]:
    installed = {font.name for font in font_manager.fontManager.ttflist}
    return [name for name in _HANGUL_FONTS if name in installed]


@contextmanager
def canvas(
    ax: Any, size: tuple[float, float], panels: int = 1, columns: int = 3, share: bool = True
) -> Iterator[list[Any]]:
    """The axes to draw on, in a style that lasts only while they are drawn."""
    style: Any = {
        "font.family": [*mpl.rcParams["font.family"], *_fonts()],
        "text.parse_math": False,
        "text.usetex": False,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.formatter.use_mathtext": False,
        "axes.titlesize": "medium",
        "legend.frameon": False,
    }
    with mpl.rc_context(style):
        if ax is not None:
            if not isinstance(ax, Axes):
                raise AnovakitError(f"`ax` is one matplotlib Axes, not a {type(ax).__name__}.")
            if panels > 1:
                raise AnovakitError(f"This figure has {panels} panels, so it cannot go in one `ax`. Leave `ax=` out.")
            yield [ax]
            return
        columns = min(columns, panels)
        rows = -(-panels // columns)
        page = Figure(figsize=(size[0], size[1] * (1 + 0.75 * (rows - 1))), layout="constrained")
        axes = list(page.subplots(rows, columns, squeeze=False, sharey=share).ravel())
        for spare in axes[panels:]:
            spare.remove()
        yield axes[:panels]


def wrapped(value: Any, width: int = 24) -> str:
    return fill(printable(label(value)), width, max_lines=3, placeholder="…", break_on_hyphens=False)


def name_ticks(axis: Any, levels: Sequence[Any], inches: float) -> None:
    """Level names along an x axis: wrapped where they fit side by side, else slanted."""
    step = -(-len(levels) // 60)
    shown, room = levels[::step], int(inches * 10 * step / len(levels))
    longest = max(len(word) * (1 if word.isascii() else 2) for level in shown for word in label(level).split())
    fits = longest <= room and max(len(label(level)) for level in shown) <= 2.4 * room
    slant: dict[str, Any] = {} if fits else {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
    texts = [wrapped(level, room if fits else 28 if len(shown) < 12 else 60) for level in shown]
    axis.set_ticks(
        range(0, len(levels), step), texts, parse_math=False, fontfamily=mpl.rcParams["font.family"], **slant
    )


def look(i: int, count: int) -> dict[str, Any]:
    """A colour that people with any colour vision can tell from the others, and a marker to go with it."""
    colour = _OKABE_ITO[i] if count <= len(_OKABE_ITO) else mpl.colormaps["viridis"](0.9 * i / (count - 1))
    return {"color": colour, "marker": _MARKERS[i % len(_MARKERS)]}


def legend(ax: Any, handles: list[Any], levels: Sequence[Any], title: str, own: bool) -> None:
    options = {"title": wrapped(title), "ncols": -(-len(levels) // 15), "alignment": "left"}
    target, place = (ax.figure, "outside right upper") if own else (ax, "best")
    texts = target.legend(handles, [f" {wrapped(level)}" for level in levels], loc=place, **options).get_texts()
    for text in texts:  # the space kept a name that starts with an underscore from being hidden
        text.set_text(text.get_text()[1:])


def sample(count: int, most: int = MOST_POINTS) -> Array:
    """Which of many points are drawn: all, or a fixed random sample."""
    return np.arange(count) if count <= most else np.sort(np.random.default_rng(0).choice(count, most, replace=False))


def dots(count: int) -> dict[str, Any]:
    return {"s": 20 if count < 300 else 7, "alpha": 0.5 if count < 300 else 0.2, "linewidths": 0}
