"""What every figure shares: its axes, colours, fonts and handling of labels.

Styles are set on the artists themselves. matplotlib's rcParams are shared by all threads, and are only read,
except for the two that make text editable, while an SVG or PDF file is being written.
"""

import io
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from math import ceil
from textwrap import fill
from threading import RLock
from typing import Any, TypeAlias, cast
from unicodedata import east_asian_width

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

GREY = "#8a8a8a"
PANELS_IN_A_ROW = 3
_OKABE_ITO = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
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
_NOTE_CHARACTERS_AN_INCH = 15
_FONT_FILES = ("notosanscjk-regular", "notosanscjkkr-regular", "notosanskr", "nanumgothic.")
_EDITABLE_TEXT: dict[Any, Any] = {"svg.fonttype": "none", "pdf.fonttype": 42}
_SAVING = RLock()


class NotebookFigure(Figure):
    """A matplotlib Figure that pyplot does not track, and that a notebook shows when it ends a cell."""

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return png(self), {"width": int(self.get_figwidth() * 100)}

    def savefig(self, fname: Any, **options: Any) -> None:
        """As matplotlib's, but the text of an SVG or PDF file stays editable."""
        is_path = isinstance(fname, str | os.PathLike)
        suffix = os.path.splitext(fname)[1][1:] if is_path else ""
        kind = str(options.get("format") or suffix or mpl.rcParams["savefig.format"]).lower()
        # PdfPages is no file: it writes its fonts when it closes, and so has to keep its own setting.
        if kind not in ("svg", "svgz", "pdf") or not (is_path or hasattr(fname, "write")):
            super().savefig(fname, **options)
            return
        with _SAVING:  # rc_context would also undo what other threads set meanwhile
            before = {key: mpl.rcParams[key] for key in _EDITABLE_TEXT}
            mpl.rcParams.update(_EDITABLE_TEXT)
            try:
                super().savefig(fname, **options)
            finally:
                mpl.rcParams.update(before)


def png(figure: Figure, dpi: int = 150) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=dpi, pil_kwargs={"compress_level": 3})
    return buffer.getvalue()


def figure_of(axes: Axes) -> Figure:
    return cast(Figure, axes.figure.figure)  # a subfigure's figure is the page


def remember_caption(figure: Figure, caption: str) -> None:
    """After those of the plots that the figure already holds."""
    vars(figure)["caption"] = f"{caption_of(figure)} {caption}".strip()


def caption_of(figure: Figure) -> str:
    return str(getattr(figure, "caption", ""))


def add_note(figure: Figure, note: str) -> None:
    """Under the figure, which grows by its height."""
    room = _NOTE_CHARACTERS_AN_INCH * figure.get_figwidth()
    # A bound such as "p < .05" is held together by spaces that fill() does not break at.
    text = fill(printable(note), int(room * len(note) / columns_taken(note)), break_on_hyphens=False)
    figure.set_figheight(figure.get_figheight() + 0.14 * (text.count("\n") + 1))
    vars(figure)["note"] = figure.supxlabel(literal(text), x=0.015, ha="left", fontsize=8, **as_typed())


@contextmanager
def without_note(figure: Figure) -> Iterator[None]:
    note = getattr(figure, "note", None)
    if note is None:
        yield
        return
    text = note.get_text()
    note.set_text("")
    try:
        yield
    finally:
        note.set_text(text)


def columns_taken(text: str) -> int:
    return sum(2 if east_asian_width(letter) in "WF" else 1 for letter in text)


def ink() -> ColorType:
    """The style's colour for text, which shows on its background."""
    return cast(ColorType, mpl.rcParams["text.color"])


def paper() -> ColorType:
    return cast(ColorType, mpl.rcParams["axes.facecolor"])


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
    if not any(font.name in _FALLBACK_FONTS[:-1] for font in font_manager.fontManager.ttflist):
        # matplotlib's list is a cache, which misses fonts that were installed after its first run.
        for path in font_manager.findSystemFonts():
            if os.path.basename(path).lower().startswith(_FONT_FILES):
                with suppress(OSError, RuntimeError):
                    font_manager.fontManager.addfont(path)
    installed = {font.name for font in font_manager.fontManager.ttflist}
    return [name for name in _FALLBACK_FONTS if name in installed]


def as_typed() -> Properties:
    """For a `literal` text that may hold a user's names: no TeX, and fonts for other scripts."""
    return {"parse_math": True, "usetex": False, "fontfamily": [*mpl.rcParams["font.family"], *_installed_fallbacks()]}


def literal(text: str) -> str:
    """Escaped, since turning mathtext off would also hold for whatever the user writes there later."""
    return text.replace("$", r"\$")


def name_axes(axes: Axes, title: str = "", x: str = "", y: str = "") -> None:
    if title:
        axes.set_title(literal(title), fontsize="medium", **as_typed())
    if x:
        axes.set_xlabel(literal(x), **as_typed())
    if y:
        axes.set_ylabel(literal(y), **as_typed())


def wrapped(value: object, width: int = 24) -> str:
    return fill(printable(label(value)), width, max_lines=3, placeholder="…", break_on_hyphens=False)


def name_ticks(axes: Axes, levels: Sequence[object], inches: float) -> None:
    """Level names along the x axis: wrapped where they fit side by side, else slanted."""
    step = ceil(len(levels) / _MOST_TICKS)
    names = [label(level) for level in levels[::step]]
    room = int(inches * _CHARACTERS_AN_INCH * step / len(levels))
    longest_word = max(columns_taken(word) for name in names for word in name.split())
    properties = as_typed()
    if longest_word > room or max(map(len, names)) > 2.4 * room:  # three lines are seldom filled to their ends
        properties |= {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
        room = 28 if len(names) < 12 else 60  # many slanted names have no room for a second line
    axes.set_xticks(range(0, len(levels), step), [literal(wrapped(name, room)) for name in names], **properties)


def colour(position: int = 0, count: int = 1) -> ColorType:
    """One that people with any colour vision can tell from the others."""
    if count <= len(_OKABE_ITO) + 1:
        return (*_OKABE_ITO, ink())[position]
    return mpl.colormaps["viridis"](0.9 * position / (count - 1))  # its last tenth is too pale on white


def look(position: int, count: int) -> Properties:
    return {"color": colour(position, count), "marker": _MARKERS[position % len(_MARKERS)]}


def dots(count: int) -> Properties:
    """Points get smaller and fainter in a crowd."""
    if count < _CROWD / 5:
        return {"s": 20, "alpha": 0.7, "linewidths": 0}
    if count < _CROWD:
        return {"s": 12, "alpha": 0.4, "linewidths": 0}
    return {"s": 7, "alpha": 0.2, "linewidths": 0}


def legend(axes: Axes, handles: Sequence[Artist], levels: Sequence[object], title: str, outside: bool) -> None:
    properties: Properties = {"ncols": ceil(len(levels) / _LEGEND_ROWS), "alignment": "left", "frameon": False}
    stand_ins = ["level"] * len(levels)  # matplotlib would hide a name that starts with an underscore
    if outside:
        box = axes.figure.legend(
            handles, stand_ins, title=literal(wrapped(title)), loc="outside right upper", **properties
        )
    else:
        box = axes.legend(handles, stand_ins, title=literal(wrapped(title)), **properties)
    box.get_title().set(**as_typed())
    for text, level in zip(box.get_texts(), levels, strict=True):
        text.set(text=literal(wrapped(level)), **as_typed())
