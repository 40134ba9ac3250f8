"""Figures as they go into documents."""

from matplotlib.figure import Figure

from ..analysis import charts
from ..analysis.chart_roles import assign_roles
from ..analysis.result import Result
from ..document.blocks import Picture
from ..document.wording import Wording
from ..plot import canvas, effects, legends

_PRINT_DPI = 300


def main_picture(result: Result, wording: Wording, for_paper: bool = False) -> Picture | None:
    """The figure that a document gets unasked."""
    model = result.model
    if not (model.plan.factors or (model.plan.covariates and model.study.has_rows)):
        return None
    chart = charts.chart(model, result.method, assign_roles(model, None, None, None))
    figure = effects.draw(chart, wording, with_note=False)
    return picture_of(figure) if for_paper else Picture(legends.caption(chart, wording), canvas.png(figure))


def picture_of(figure: Figure) -> Picture:
    """Any matplotlib figure at print resolution. Ours bring a caption, which takes the place of their note."""
    with canvas.without_note(figure):
        return Picture(canvas.caption_of(figure), canvas.png(figure, _PRINT_DPI))
