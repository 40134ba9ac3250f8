"""Four looks at the residuals."""

from typing import Any

import numpy as np
from scipy import special

from ..aliases import Array
from ..analysis.findings import Findings
from ..analysis.influence import Diagnostics
from ..io.columns import label
from .canvas import GREY, INK, canvas, dots, look, name_ticks, sample, wrapped

CAPTION = "Residual diagnostics. The band holds each of the ordered residuals with chance 95% if errors are normal."


def plot(found: Findings, seen: Diagnostics) -> Any:
    fitted, residual, leverage, standardized = (values.ravel() for values in seen[:4])
    unusual = np.flatnonzero((seen.outlier | seen.influential).ravel())
    unusual = unusual[np.argsort(-np.abs(standardized[unusual]))]
    shown = np.union1d(sample(len(fitted)), unusual[:200])
    style = {"color": look(0, 1)["color"], **dots(len(shown)), "alpha": 0.7 if len(shown) < 300 else 0.3}
    with canvas(None, (8.0, 3.6), 4, columns=2, share=False) as (quantiles, against, spread, influence):
        _quantiles(quantiles, np.sort(standardized[~np.isnan(standardized)]), style)
        against.scatter(fitted[shown], residual[shown], **style)
        against.set(title="Residuals against fitted values", xlabel="Fitted value", ylabel="Residual")
        if (
            found.plan.factors
            and len(found.study.cells.n) * seen.residual.shape[1] <= 40
            and found.study.cells.n.min() > 1
        ):
            _by_group(spread, found, seen.residual)
        else:
            spread.scatter(fitted[shown], np.sqrt(np.abs(standardized[shown])), **style)
            spread.set(title="Spread", xlabel="Fitted value", ylabel="√|Standardized residual|")
        if found.plan.is_mixed_model or np.ptp(leverage) < 1e-9:  # no leverage tells the rows apart
            order = (
                np.arange(len(fitted))
                if found.study.order is None
                else found.study.order.repeat(seen.residual.shape[1])
            )
            along, names = order + 1, {"title": "Residuals in row order", "xlabel": "Position in the data"}
        else:
            along, names = leverage, {"title": "Leverage", "xlabel": "Leverage"}
        influence.scatter(along[shown], standardized[shown], **style)
        influence.set(ylabel="Standardized residual", **names)
        influence.locator_params(axis="x", nbins=5)
        for i in unusual[:4]:
            name = wrapped(found.study.bound.rows.labels[i // seen.residual.shape[1]])
            influence.annotate(
                name, (along[i], standardized[i]), xytext=(4, 0), textcoords="offset points", fontsize="small"
            )
        for axis in (against, influence):
            axis.axhline(0, color=GREY, linewidth=0.8)
    return quantiles.figure


def _quantiles(axis: Any, ordered: Array, style: dict[str, Any]) -> None:
    n = len(ordered)
    ranks = np.arange(1, n + 1)
    if n > 1000:  # evenly spaced on the normal scale, which keeps the tails
        ranks = np.unique((special.ndtr(np.linspace(-6, 6, 1000)) * n).round().clip(1, n).astype(int))
    low, middle, high = (special.ndtri(special.betaincinv(ranks, n + 1 - ranks, q)) for q in (0.025, 0.5, 0.975))
    axis.fill_between(middle, low, high, color=GREY, alpha=0.2, linewidth=0)
    axis.plot(middle, middle, color=GREY, linewidth=0.8)
    axis.scatter(middle, ordered[ranks - 1], **style)
    axis.set(title="Normal Q-Q", xlabel="Normal quantile", ylabel="Standardized residual")


def _by_group(axis: Any, found: Findings, residual: Array) -> None:
    study, plan = found.study, found.plan
    groups = [column for part in np.split(residual, study.cells.n.cumsum()[:-1]) for column in part.T]
    cells = (np.concatenate([b, w]).astype(int) for b in study.cells.codes for w in study.combinations(plan.repeated))
    names = [", ".join(map(label, study.values(plan.coded + plan.repeated, codes))) for codes in cells]
    axis.boxplot(
        [group[sample(len(group), 20_000)] for group in groups],
        positions=range(len(groups)),
        widths=0.55,
        medianprops={"color": INK},
        flierprops={"markersize": 3, "markeredgecolor": GREY},
        manage_ticks=False,
    )
    name_ticks(axis.xaxis, names, 3.2)
    axis.tick_params(axis="x", labelsize="small" if len(names) <= 12 else "xx-small")
    axis.set(title="Spread by group", ylabel="Residual")
