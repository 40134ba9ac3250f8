"""The main figure: the data with the model's means or fitted lines."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from ..analysis.charts import Bracket, Chart, Estimate, Panel, Series
from ..document.wording import Wording
from ..io.columns import label
from ..message import message
from . import canvas
from .canvas import GREY, INK, PANELS_IN_A_ROW, Properties, wrapped

_GROUP_WIDTH = 0.7  # of the unit between two levels, shared by the colours
_TIER = 3 / 32  # the height of a row of letters or brackets, as a share of the y axis


def caption(chart: Chart, wording: Wording) -> str:
    key = "figure.caption"
    if any(len(series.y) for panel in chart.panels for series in panel.series):
        key += ".sample" if chart.is_sampled else ".data"
    return wording.line(key, outcome=chart.outcome, x=chart.roles.x, summary=message(f"figure.{chart.summary}"))


def draw(chart: Chart, wording: Wording, ax: Axes | None = None) -> Figure:
    inches, size = _size(chart)
    every = canvas.panels(ax, size, len(chart.panels))
    for position, (axes, panel) in enumerate(zip(every, chart.panels, strict=True)):
        handles = _draw_panel(axes, chart, panel)
        canvas.name_axes(
            axes,
            title=wrapped(wording.line("cell.levels", cell=panel.cell), 30),
            x=wrapped(chart.roles.x, 50),
            y=wrapped(chart.outcome, 40) if position % PANELS_IN_A_ROW == 0 else "",
        )
        if chart.x_levels:
            canvas.name_ticks(axes, chart.x_levels, inches)
            axes.set_xlim(-0.6, len(chart.x_levels) - 0.4)
    if chart.annotation:
        _annotate(every, chart, wording)
    if chart.hue_levels:
        canvas.legend(
            every[0], handles, chart.hue_levels, chart.roles.moderator or chart.roles.hue[0], outside=ax is None
        )
    return canvas.figure_of(every[0])


def _size(chart: Chart) -> tuple[float, tuple[float, float]]:
    """In inches: the width of a panel, and the size of a row of panels."""
    columns = min(len(chart.panels), PANELS_IN_A_ROW)
    colours = len(chart.panels[0].series)
    slots = len(chart.x_levels) * (1 + 0.4 * (colours - 1)) or 8
    narrowest = 4.4 if columns == 1 else 2.7
    inches = float(np.clip(0.45 * slots + 1.6, narrowest, 11 / columns))
    width = 0.8 + inches * columns
    if chart.hue_levels:
        width += 1.3  # for the legend
    height = 4.0
    longest = max((len(label(level)) for level in chart.x_levels), default=0)
    if longest * slots > 20 * inches:  # the names will be slanted
        height += 0.05 * min(longest, 60)
    return inches, (width, height)


def _offset(chart: Chart, position: int, count: int) -> float:
    """How far a colour stands from its level. Joined points stand closer, so that their lines stay comparable."""
    offset = (position - (count - 1) / 2) * _GROUP_WIDTH / count
    return 0.6 * offset if chart.x_is_within else offset


def _draw_panel(axes: Axes, chart: Chart, panel: Panel) -> list[Artist]:
    """Returns an artist for each colour, for the legend."""
    handles = []
    count = len(panel.series)
    for position, series in enumerate(panel.series):
        look = canvas.look(position, count)
        if not chart.x_levels:
            drawn = sum(len(other.y) for other in panel.series)
            axes.scatter(series.x, series.y, **look, **canvas.dots(drawn))
            handles.append(_line(axes, series.estimate, look))
            continue
        offset = _offset(chart, position, count)
        _points(axes, series, offset, chart.x_is_within, _GROUP_WIDTH / count, look)
        handles.append(_centres(axes, series.estimate, offset, count > 1 or chart.x_is_within, look))
    return handles


def _points(axes: Axes, series: Series, offset: float, joined: bool, width: float, look: Properties) -> None:
    x = series.x + offset
    if joined and len(x):
        order = np.lexsort([x, series.units])
        paths = np.split(np.column_stack([x, series.y])[order], np.flatnonzero(np.diff(series.units[order])) + 1)
        faintness = 0.2 if len(paths) < 60 else 0.06
        axes.add_collection(LineCollection(paths, colors=look["color"], alpha=faintness, linewidths=0.7))
    else:
        x = x + np.random.default_rng(0).uniform(-0.25, 0.25, len(x)) * width
    axes.scatter(x, series.y, **look, **canvas.dots(len(x)))


def _centres(axes: Axes, estimate: Estimate, offset: float, joined: bool, look: Properties) -> Artist:
    if not len(estimate.x):
        return axes.plot([], [], **look)[0]
    look = look if joined else look | {"color": INK}
    bars = axes.errorbar(
        estimate.x + offset,
        estimate.centre,
        [estimate.centre - estimate.low, estimate.high - estimate.centre],
        linestyle="-" if joined else "none",
        capsize=3,
        linewidth=1.6,
        markersize=6.5,
        markeredgecolor="white",
        markeredgewidth=0.8,
        zorder=3,
        **look,
    )
    markers, caps, _ = bars.lines
    for cap in caps:
        cap.set(markeredgecolor=look["color"], markeredgewidth=1.4)
    return markers


def _line(axes: Axes, estimate: Estimate, look: Properties) -> Artist:
    axes.fill_between(estimate.x, estimate.low, estimate.high, color=look["color"], alpha=0.18, linewidth=0)
    return axes.plot(estimate.x, estimate.centre, linewidth=2, markevery=[], **look)[0]


def _annotate(every: list[Axes], chart: Chart, wording: Wording) -> None:
    """Letters or brackets above the data, whose y axis the panels share."""
    bottom, top = every[0].get_ylim()
    step = _TIER * (top - bottom)
    tiers = 1
    for axes, panel in zip(every, chart.panels, strict=True):
        count = len(panel.series)
        for position, series in enumerate(panel.series):
            colour = canvas.colour(position, count) if count > 1 else INK
            for x, letters in series.letters.items():
                rotation = 90 if len(letters) > 4 else 0
                axes.text(
                    x + _offset(chart, position, count), top, letters, ha="center", color=colour, rotation=rotation
                )
        for tier, brackets in enumerate(_stacked(panel.brackets)):
            tiers = max(tiers, tier + 1)
            for bracket in brackets:
                _bracket(axes, bracket, top + tier * step, 0.16 * step, wording)
    every[0].set_ylim(bottom, top + tiers * step)


def _stacked(brackets: list[Bracket]) -> list[list[Bracket]]:
    """The shortest first, each in the lowest tier where it overlaps no other."""
    tiers: list[list[Bracket]] = []
    for bracket in sorted(brackets, key=lambda one: one.second - one.first):
        for tier in tiers:
            if all(bracket.second <= other.first or bracket.first >= other.second for other in tier):
                tier.append(bracket)
                break
        else:
            tiers.append([bracket])
    return tiers


def _bracket(axes: Axes, bracket: Bracket, y: float, drop: float, wording: Wording) -> None:
    left = bracket.first + 0.04  # so that neighbours do not touch
    right = bracket.second - 0.04
    axes.plot([left, left, right, right], [y - drop, y, y, y - drop], color=GREY, linewidth=1)
    axes.text((left + right) / 2, y, wording.line("figure.p", p=bracket.p), ha="center", va="bottom", fontsize="small")
