"""Residuals, leverage and the rows that stand out. Rows are named, never removed."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ..aliases import Array
from ..design.study import Study
from ..engines.distributions import t_critical
from ..engines.model import Model
from ..methods.method import Method
from .records import keyed

_OUTLIER_LEVEL = 0.05  # for the most extreme of all residuals, by Bonferroni's bound
_INFLUENTIAL = 1  # Cook's distance at which leaving a row out moves the fit to the edge of its 50% region
_FEWEST_DF = 3  # with so few, the other values are nearly equal by chance too often to call one an outlier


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

    @property
    def unusual(self) -> Array:
        return self.outlier | self.influential


def diagnose(model: Model, method: Method) -> Diagnostics:
    y = model.study.require_rows("Looking at residuals").y[0]
    residuals = method.for_estimates.fit(model).residuals()
    distinct_df, positions = np.unique(residuals.df, return_inverse=True)
    cutoff = t_critical(_OUTLIER_LEVEL / y.size, distinct_df - 1)[positions]
    outlier = (np.abs(residuals.studentized) > cutoff) & (residuals.df > _FEWEST_DF)
    return Diagnostics(
        fitted=y - residuals.values,
        residual=residuals.values,
        leverage=residuals.leverage,
        standardized=residuals.standardized,
        studentized=residuals.studentized,
        cooks_d=residuals.cooks_d,
        outlier=outlier,
        influential=residuals.cooks_d > _INFLUENTIAL,
    )


def influence(model: Model, method: Method) -> pd.DataFrame:
    study = model.study
    columns = {name: values.ravel() for name, values in diagnose(model, method)._asdict().items()}
    within = study.plan.repeated
    codes = np.tile(study.combinations(within), (study.n, 1))
    return in_given_order(study, keyed(study, within, codes, columns).frame())


def in_given_order(study: Study, table: pd.DataFrame) -> pd.DataFrame:
    """A table with a line for each unit and within cell, in the order and under the labels of the user's rows."""
    w = len(study.cells.basis)
    table = table.set_axis(study.bound.rows.labels.repeat(w))
    return table if study.order is None else table.iloc[study.order.repeat(w).argsort(kind="stable")]
