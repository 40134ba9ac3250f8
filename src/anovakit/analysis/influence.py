"""Residuals, leverage and the rows that stand out. Rows are named, never removed."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..aliases import Array
from ..engines.distributions import t_critical
from .coefficients import in_given_order, require_rows
from .findings import Findings, keyed
from .policy import LEVEL


class Diagnostics(NamedTuple):
    """Each (n, w), for the units sorted by cell."""

    fitted: Array
    residual: Array
    leverage: Array
    standardized: Array
    studentized: Array
    cooks_d: Array
    outlier: Array
    influential: Array


def diagnose(found: Findings) -> Diagnostics:
    require_rows(found, "Looking at residuals")
    model, cells, y = found.model, found.study.cells, found.study.bound.rows.y[0]
    df: Any = model.pooled.df
    if found.plan.is_mixed_model:
        fit: Any = found.fit
        residual, leverage = fit.residuals[:, None], np.full(y.shape, np.nan)
        standardized = studentized = residual / fit.residual_sd[:, None]
        cooks_d = leverage
    else:
        residual = model.residuals[0] @ cells.basis.T
        leverage = np.broadcast_to(model.design.leverage[:, None], y.shape)
        variance = ((cells.basis @ model.pooled.sigma[0]) * cells.basis).sum(1)
        free = np.where((leverage < 1 - 1e-8) & ~model.exact[0], 1 - leverage, np.nan)
        cooks_d = residual**2 * leverage / (variance * free**2 * model.design.rank)
        if found.method == "welch":  # a value is odd or not beside its own group
            variance, df = (cells.raw_variance[0].repeat(cells.n, axis=0), cells.n.repeat(cells.n)[:, None] - 1.0)
        standardized = residual / np.sqrt(variance * free)
        studentized = standardized * np.sqrt((df - 1) / (df - standardized**2).clip(0))
    values, back = np.unique(df, return_inverse=True)
    cutoff = t_critical(LEVEL / y.size, values - 1)[back]  # Bonferroni
    outlier = np.isfinite(studentized) & (np.abs(studentized) > cutoff) | (np.isinf(studentized) & (df > 3))
    return Diagnostics(y - residual, residual, leverage, standardized, studentized, cooks_d, outlier, cooks_d > 1)


def influence(found: Findings) -> pd.DataFrame:
    columns = {name: values.ravel() for name, values in diagnose(found)._asdict().items()}
    within = found.plan.repeated
    codes = np.tile(found.study.combinations(within), (found.study.n, 1))
    return in_given_order(found, keyed(found.study, within, codes, columns))
