"""Letters and brackets. Their heights are shares of the axes, so they hold on any scale that is set later."""

from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any, NamedTuple, cast

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from ..analysis.chart_marks import Marks, Spot
from ..document.wording import Wording
from . import canvas

_TIER = 0.08  # the height of a row of letters or brackets, as a share of the axes
_MOST_ROOM = 0.55
_MARGIN = 0.05  # beside the data, as a share of their range
_STARS = ((0.001, "***"), (0.01, "**"), (0.05, "*"))
_HALF_A_P = 0.3  # inches


class Span(NamedTuple):
    left: float
    right: float
    p: float


class _Floor(Artist):
    """matplotlib's margins are symmetric. This stops the lower one just under the data, on the current scale.

    Autoscaling reads the private attribute. Were that renamed, the lower margin would merely be wider.
    """

    @property
    def _sticky_edges(self) -> Any:
        axes = cast(Axes, self.axes)
        limits = [other.dataLim for other in axes.get_shared_y_axes().get_siblings(axes)]
        is_log = axes.get_yscale() == "log"
        lowest = min(box.minposy if is_log else box.y0 for box in limits)
        scale = axes.yaxis.get_transform()
        low, high = scale.transform([lowest, max(box.y1 for box in limits)])
        return SimpleNamespace(x=[], y=list(scale.inverted().transform([low - _MARGIN * (high - low)])))

    @_sticky_edges.setter
    def _sticky_edges(self, _: object) -> None:
        """Artist's constructor assigns it."""


def stacked(marks: Marks, panel: int, place: Callable[[Spot], float], unit: float) -> list[list[Span]]:
    """The shortest first, each in the lowest tier where it and its text meet no other. `unit` is in inches."""
    own = [pair for pair in marks.brackets if pair.first.panel == panel]
    ends = [(place(pair.first), place(pair.second), pair.p) for pair in own]
    spans = [Span(min(first, second), max(first, second), p) for first, second, p in ends]
    half_text = _HALF_A_P / unit * (0.45 if marks.style == "stars" else 1)

    def apart(one: Span, other: Span) -> bool:
        needed = sum(max((span.right - span.left) / 2, half_text) for span in (one, other))
        return abs(one.left + one.right - other.left - other.right) / 2 >= needed - 1e-9

    tiers: list[list[Span]] = []
    for span in sorted(spans, key=lambda one: round(one.right - one.left, 6)):
        for tier in tiers:
            if all(apart(span, other) for other in tier):
                tier.append(span)
                break
        else:
            tiers.append([span])
    return tiers


def draw_letters(every: Sequence[Axes], marks: Marks, place: Callable[[Spot], float]) -> None:
    longest = max(map(len, marks.letters.values()), default=0)
    base = _make_room(every, min(0.025 * longest, _MOST_ROOM) if longest > 4 else _TIER)
    for spot, letters in marks.letters.items():
        axes = every[spot.panel]
        rotation = 90 if len(letters) > 4 else 0
        axes.text(place(spot), base, letters, ha="center", rotation=rotation, transform=axes.get_xaxis_transform())


def draw_brackets(every: Sequence[Axes], stacks: list[list[list[Span]]], as_stars: bool, wording: Wording) -> None:
    count = max(map(len, stacks))
    if not count:
        return
    step = min(_TIER, _MOST_ROOM / count)
    base = _make_room(every, count * step)
    for axes, tiers in zip(every, stacks, strict=True):
        transform = axes.get_xaxis_transform()
        for tier, spans in enumerate(tiers):
            y = base + (tier + 0.2) * step
            for left, right, p in spans:
                gap = min(0.03, 0.06 * (right - left))  # so that neighbours do not touch
                x = [left + gap, left + gap, right - gap, right - gap]
                heights = [y - 0.2 * step, y, y, y - 0.2 * step]
                axes.add_artist(Line2D(x, heights, color=canvas.ink(), linewidth=0.9, transform=transform))
                if as_stars:  # they float above their baseline
                    text = next((stars for bound, stars in _STARS if p < bound), "†")
                    axes.text((left + right) / 2, y, text, ha="center", va="baseline", transform=transform)
                else:
                    text = wording.line("figure.p", p=p)
                    axes.text((left + right) / 2, y, text, ha="center", va="bottom", size="small", transform=transform)


def _make_room(every: Sequence[Axes], share: float) -> float:
    """Keeps the data out of the top of the axes, and returns the height at which that room starts."""
    clear = share + 0.04
    for axes in every:
        floor = _Floor()
        floor.set_in_layout(False)
        axes.add_artist(floor)
        axes.set_ymargin((1 + _MARGIN) * clear / (1 - clear))
    return 1 - share
