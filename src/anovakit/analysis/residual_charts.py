"""The numbers of the four diagnostic panels."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import special

from ..aliases import Array, Label
from ..design.study import Study
from ..followups.influence import Diagnostics
from ..message import Cell
from .charts import sample

_MOST_QUANTILES = 1_000
_MOST_UNUSUAL = 200  # that are drawn beside the sample
_MOST_NAMED = 4
_MOST_BOXES = 40
_MOST_IN_A_BOX = 20_000
_EQUAL_LEVERAGE = 1e-9


class Quantiles(NamedTuple):
    """Ordered residuals against where normal ones would lie, with a 95% band for each."""

    observed: Array
    expected: Array
    low: Array
    high: Array


@dataclass(frozen=True)
class ResidualChart:
    """The arrays hold the points that are drawn."""

    quantiles: Quantiles
    fitted: Array
    residual: Array
    standardized: Array
    along: Array  # the leverage; where that tells no rows apart, the position in the data
    along_leverage: bool
    named: list[tuple[Label, float, float]]  # the most unusual rows, with `along` and `standardized`
    groups: dict[Cell, Array]  # each cell's residuals, where the cells are few enough for boxes


def residual_chart(study: Study, diagnostics: Diagnostics) -> ResidualChart:
    w = diagnostics.residual.shape[1]
    standardized = diagnostics.standardized.ravel()
    unusual = np.flatnonzero(diagnostics.unusual.ravel())
    unusual = unusual[np.argsort(-np.abs(standardized[unusual]))]
    shown = np.union1d(sample(len(standardized)), unusual[:_MOST_UNUSUAL])

    along = diagnostics.leverage.ravel()
    along_leverage = bool(np.ptp(along) >= _EQUAL_LEVERAGE)  # and not NaN, as in a mixed model
    if not along_leverage:
        along = 1 + (np.arange(len(along)) if study.order is None else study.order.repeat(w))
    labels = study.bound.rows.labels
    return ResidualChart(
        quantiles=_quantiles(np.sort(standardized[~np.isnan(standardized)])),
        fitted=diagnostics.fitted.ravel()[shown],
        residual=diagnostics.residual.ravel()[shown],
        standardized=standardized[shown],
        along=along[shown],
        along_leverage=along_leverage,
        named=[(labels[i // w], along[i], standardized[i]) for i in unusual[:_MOST_NAMED]],
        groups=_by_cell(study, diagnostics.residual),
    )


def _quantiles(ordered: Array) -> Quantiles:
    n = len(ordered)
    ranks = np.arange(1, n + 1)
    if n > _MOST_QUANTILES:  # evenly spaced on the normal scale, which keeps the tails
        spaced = special.ndtr(np.linspace(-6, 6, _MOST_QUANTILES)) * n
        ranks = np.unique(spaced.round().clip(1, n).astype(int))
    # The k-th of n uniform values is Beta(k, n + 1 - k).
    low, expected, high = (special.ndtri(special.betaincinv(ranks, n + 1 - ranks, q)) for q in (0.025, 0.5, 0.975))
    return Quantiles(ordered[ranks - 1], expected, low, high)


def _by_cell(study: Study, residuals: Array) -> dict[Cell, Array]:
    plan = study.plan
    cells = study.cells
    if not plan.factors or len(cells.n) * residuals.shape[1] > _MOST_BOXES or cells.n.min() < 2:
        return {}
    groups = {}
    for between, own in zip(cells.codes, np.split(residuals, cells.n.cumsum()[:-1]), strict=True):
        for within, values in zip(study.combinations(plan.repeated), own.T, strict=True):
            cell = study.cell(plan.coded, between) + study.cell(plan.repeated, within)
            groups[cell] = values[sample(len(values), _MOST_IN_A_BOX)]
    return groups
