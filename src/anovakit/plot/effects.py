"""The main figure: the data with the model's means or fitted lines."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from ..aliases import Array
from ..analysis.chart_marks import Spot
from ..analysis.chart_summaries import Estimate
from ..analysis.charts import Chart, Panel, Series
from ..document.wording import Wording
from . import canvas, legends, marks
from .canvas import PANELS_IN_A_ROW, Properties, wrapped

_GROUP_WIDTH = 0.7  # of the unit between two levels, shared by the colours
_FEW = 8  # points at a level, which stand side by side
_MANY = 150  # points in a panel, from which the means need help to stand out


def draw(chart: Chart, wording: Wording, ax: Axes | None = None, with_note: bool = True) -> Figure:
    naming = wording.naming
    roles = chart.roles
    x_names = [naming.level(roles.x, level) for level in chart.x_levels]
    inches, (width, height) = _size(chart, x_names)

    def place(spot: Spot) -> float:
        return spot.x + _offset(chart, spot.hue, len(chart.panels[0].series))

    stacks = []
    if chart.marks:
        unit = inches / (len(x_names) + 0.2)
        stacks = [marks.stacked(chart.marks, position, place, unit) for position in range(len(chart.panels))]
        height += 0.25 * max(0, max(map(len, stacks)) - 3)
    every = canvas.panels(ax, (width, height), len(chart.panels))
    for position, (axes, panel) in enumerate(zip(every, chart.panels, strict=True)):
        handles = _draw_panel(axes, chart, panel)
        canvas.name_axes(
            axes,
            title=wrapped(wording.line("figure.panel", cell=panel.cell), 30),
            x=wrapped(naming.name(roles.x), 50),
            y=wrapped(naming.name(chart.outcome), 40) if position % PANELS_IN_A_ROW == 0 else "",
        )
        if x_names:
            canvas.name_ticks(axes, x_names, inches)
            axes.set_xlim(-0.6, len(x_names) - 0.4)
    if chart.marks and chart.marks.style == "letters":
        marks.draw_letters(every, chart.marks, place)
    elif chart.marks:
        marks.draw_brackets(every, stacks, chart.marks.style == "stars", wording)
    if chart.hue_levels:
        hue = roles.moderator or roles.hue[0]
        names = [naming.level(hue, level) for level in chart.hue_levels]
        canvas.legend(every[0], handles, names, naming.name(hue), outside=ax is None)
    figure = canvas.figure_of(every[0])
    canvas.remember_caption(figure, legends.caption(chart, wording))
    if with_note and ax is None:  # the layout of a caller's page is the caller's
        canvas.add_note(figure, legends.note(chart, wording).glued)
    return figure


def _size(chart: Chart, x_names: list[str]) -> tuple[float, tuple[float, float]]:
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
    longest = max(map(len, x_names), default=0)
    if longest * slots > 20 * inches:  # the names will be slanted
        height += 0.05 * min(longest, 60)
    return inches, (width, height)


def _offset(chart: Chart, position: int, count: int) -> float:
    """How far a colour stands from its level. Joined points stand closer, so that their lines stay comparable."""
    offset = (position - (count - 1) / 2) * _GROUP_WIDTH / count
    return 0.6 * offset if chart.x_is_within and chart.kind == "points" else offset


def _draw_panel(axes: Axes, chart: Chart, panel: Panel) -> list[Artist]:
    """Returns an artist for each colour, for the legend."""
    handles = []
    count = len(panel.series)
    drawn = sum(len(series.y) for series in panel.series)
    for position, series in enumerate(panel.series):
        look = canvas.look(position, count)
        if not chart.x_levels:
            axes.scatter(series.x, series.y, **look, **canvas.dots(drawn))
            handles.append(_line(axes, series.estimate, look))
            continue
        offset = _offset(chart, position, count)
        width = _GROUP_WIDTH / count
        is_plain = chart.kind == "points"
        if is_plain:
            joined = count > 1 or chart.x_is_within
            aside = 0.4 * width if drawn >= _MANY and not joined else 0  # a crowd stands beside its mean
            _points(axes, series, offset - aside, chart.x_is_within, width, look, drawn)
            centres = look if joined else look | {"color": canvas.ink()}
            handles.append(_centres(axes, series.estimate, offset, joined, centres, drawn >= _MANY))
            continue
        body: Properties = {"facecolor": to_rgba(look["color"], 0.25), "edgecolor": look["color"], "linewidth": 1.1}
        _bodies(axes, chart, series, offset, 0.9 * width, body)
        _points(axes, series, offset, False, width, look, drawn)
        marker = "none" if chart.kind == "bar" else "o"
        _centres(axes, series.estimate, offset, False, {"color": canvas.ink(), "marker": marker}, False)
        handles.append(Patch(**body))
    return handles


def _bodies(axes: Axes, chart: Chart, series: Series, offset: float, width: float, body: Properties) -> None:
    """The bars, boxes or violins."""
    if chart.kind == "bar":
        axes.bar(series.estimate.x + offset, series.estimate.centre, width, **body)
    for violin in series.violins:
        half = violin.width * width / 2
        axes.fill_betweenx(violin.y, violin.x + offset - half, violin.x + offset + half, **body)
    if series.boxes:
        names = ("whislo", "q1", "med", "q3", "whishi", "fliers")
        stroke = {"color": body["edgecolor"], "linewidth": body["linewidth"]}
        axes.bxp(
            [dict(zip(names, box[1:], strict=True)) for box in series.boxes],
            [box.x + offset for box in series.boxes],
            widths=0.9 * width,
            patch_artist=True,
            manage_ticks=False,
            showfliers=chart.is_sampled or not len(series.y),  # otherwise they are among the points
            boxprops=body,
            whiskerprops=stroke,
            capprops=stroke,
            medianprops={"color": canvas.ink(), "linewidth": 1.8},
            flierprops={"markersize": 3, "markeredgecolor": body["edgecolor"]},
        )


def _scatter_about(codes: Array) -> Array:
    """Between -1 and 1: side by side and clear of the error bar for a few points at a level, and at random for more."""
    shifts = np.random.default_rng(0).uniform(-1, 1, len(codes))
    levels, counts = np.unique(codes, return_counts=True)
    for level, count in zip(levels[counts <= _FEW], counts[counts <= _FEW], strict=True):
        shifts[codes == level] = np.linspace(-1, 1, count + count % 2)[:count] if count > 1 else 0
    return shifts


def _points(
    axes: Axes, series: Series, offset: float, joined: bool, width: float, look: Properties, in_panel: int
) -> None:
    x = series.x + offset
    if joined and len(x):
        order = np.lexsort([x, series.units])
        paths = np.split(np.column_stack([x, series.y])[order], np.flatnonzero(np.diff(series.units[order])) + 1)
        faintness = float(np.clip(20 / in_panel, 0.025, 0.2))
        axes.add_collection(LineCollection(paths, colors=look["color"], alpha=faintness, linewidths=0.7))
    if not joined or in_panel >= _MANY:
        x = x + 0.25 * width * _scatter_about(series.x)
    axes.scatter(x, series.y, zorder=2.5, **look, **canvas.dots(in_panel))


def _centres(axes: Axes, estimate: Estimate, offset: float, joined: bool, look: Properties, crowded: bool) -> Artist:
    if not len(estimate.x):
        return axes.plot([], [], **look)[0]
    bar_colour = canvas.ink() if crowded else look["color"]  # a crowd of its own colour would swallow it
    bars = axes.errorbar(
        estimate.x + offset,
        estimate.centre,
        [estimate.centre - estimate.low, estimate.high - estimate.centre],
        linestyle="-" if joined else "none",
        ecolor=bar_colour,
        capsize=6 if crowded else 4,
        linewidth=2.2 if crowded and joined else 1.6,
        elinewidth=1.6,
        markersize=6.5,
        markeredgecolor=canvas.paper(),
        markeredgewidth=0.8,
        zorder=3,
        **look,
    )
    markers, caps, _ = bars.lines
    for cap in caps:
        cap.set(markeredgecolor=bar_colour, markeredgewidth=1.4)
    return markers


def _line(axes: Axes, estimate: Estimate, look: Properties) -> Artist:
    axes.fill_between(estimate.x, estimate.low, estimate.high, color=look["color"], alpha=0.18, linewidth=0)
    return axes.plot(estimate.x, estimate.centre, linewidth=2, markevery=[], **look)[0]
