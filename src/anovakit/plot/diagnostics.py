"""Four looks at the residuals."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..analysis.residual_charts import ResidualChart
from ..document.wording import Wording
from . import canvas
from .canvas import GREY, Properties


def draw(chart: ResidualChart, wording: Wording) -> Figure:
    def name(axes: Axes, title: str, x: str, y: str) -> None:
        canvas.name_axes(
            axes, wording.line(f"figure.{title}"), x and wording.line(f"axis.{x}"), wording.line(f"axis.{y}")
        )

    quantiles, against_fitted, spread, influence = canvas.panels(None, (8.0, 3.6), 4, columns=2, share=False)
    dots: Properties = canvas.dots(len(chart.fitted))
    dots |= {"color": canvas.colour(), "alpha": 1.4 * dots["alpha"]}  # no means have to stand out here

    band = chart.quantiles
    quantiles.fill_between(band.expected, band.low, band.high, color=GREY, alpha=0.2, linewidth=0)
    quantiles.plot(band.expected, band.expected, color=GREY, linewidth=0.8)
    quantiles.scatter(band.expected, band.observed, **dots)
    name(quantiles, "quantiles", "quantile", "standardized")

    against_fitted.scatter(chart.fitted, chart.residual, **dots)
    against_fitted.axhline(0, color=GREY, linewidth=0.8)
    name(against_fitted, "against_fitted", "fitted", "residual")

    if chart.groups:
        _boxes(spread, chart, wording)
        name(spread, "spread_by_group", "", "residual")
    else:
        spread.scatter(chart.fitted, np.sqrt(np.abs(chart.standardized)), **dots)
        name(spread, "spread", "fitted", "root_standardized")

    influence.scatter(chart.along, chart.standardized, **dots)
    influence.axhline(0, color=GREY, linewidth=0.8)
    influence.locator_params(axis="x", nbins=5)
    for row, x, y in chart.named:
        beside: Properties = {"xytext": (4, 0), "textcoords": "offset points", "fontsize": "small"}
        influence.annotate(canvas.literal(canvas.wrapped(row)), (x, y), **beside, **canvas.as_typed())
    if chart.along_leverage:
        name(influence, "leverage", "leverage", "standardized")
    else:
        name(influence, "in_order", "position", "standardized")
    figure = canvas.figure_of(quantiles)
    canvas.remember_caption(figure, wording.line("figure.diagnostics"))
    return figure


def _boxes(axes: Axes, chart: ResidualChart, wording: Wording) -> None:
    names = [", ".join(wording.naming.level(*level) for level in cell) for cell in chart.groups]
    axes.boxplot(
        list(chart.groups.values()),
        positions=range(len(names)),
        widths=0.55,
        medianprops={"color": canvas.ink()},
        flierprops={"markersize": 3, "markeredgecolor": GREY},
        manage_ticks=False,
    )
    canvas.name_ticks(axes, names, 3.2)
    axes.tick_params(axis="x", labelsize="small" if len(names) <= 12 else "xx-small")
