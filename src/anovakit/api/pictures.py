"""The figure that a document gets unasked."""

from ..analysis import charts
from ..analysis.result import Result
from ..document.blocks import Picture
from ..document.wording import Wording
from ..plot import canvas, effects


def main_picture(result: Result, wording: Wording, for_paper: bool = False) -> Picture | None:
    model = result.model
    if not (model.plan.factors or (model.plan.covariates and model.study.has_rows)):
        return None
    chart = charts.chart(model, result.method, charts.assign_roles(model, None, None, None))
    return Picture(effects.caption(chart, wording), canvas.png(effects.draw(chart, wording)))
