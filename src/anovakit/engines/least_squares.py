"""Ordinary least squares, by statsmodels, with one response for each within cell."""

from dataclasses import dataclass

import numpy as np
from statsmodels.regression.linear_model import OLS

from ..aliases import Array
from ..design.matrix import Design
from ..design.reduce import Cells, rotate
from .fit import Coefficients, Fit, Hypothesis, Test

_ILL_CONDITIONED = 300


@dataclass(frozen=True)
class PooledFit(Fit):
    """One error covariance for all cells. Within-subject functions use their own part of it."""

    sigma: Array  # (m, w, w)
    df: float

    def covariance(self, functions: Array) -> Array:
        weighted = (functions @ self.sigma[:, None]).reshape(len(self.sigma), len(functions), -1)
        return weighted @ functions.reshape(len(functions), -1).T

    def precision(self, functions: Array) -> tuple[Array, Array]:
        variance = ((functions @ self.sigma[:, None]) * functions).sum((2, 3))
        return variance, np.full(variance.shape, self.df)

    def error(self, hypothesis: Hypothesis) -> Array:
        """(m, d, d) error covariance of the hypothesis's within contrasts."""
        return hypothesis.within @ self.sigma @ hypothesis.within.T

    def sums_of_squares(self, hypothesis: Hypothesis) -> tuple[Array, Array]:
        """(m,) sums of squares of the hypothesis and of its error."""
        error = np.trace(self.error(hypothesis), axis1=1, axis2=2) * self.df
        return np.square(self.estimate(hypothesis.functions)).sum(1), error

    def test(self, hypothesis: Hypothesis) -> Test:
        d = len(hypothesis.within)
        ms_error = np.trace(self.error(hypothesis), axis1=1, axis2=2) / d
        ms = np.square(self.estimate(hypothesis.functions)).sum(1) / hypothesis.df
        return Test(ms / ms_error, np.full(len(ms), float(hypothesis.df)), np.full(len(ms), d * self.df))


def least_squares(design: Design, cells: Cells) -> PooledFit:
    m, _, w = cells.mean.shape
    y = np.concatenate([(cells.mean * design.weight[:, None])[:, :, None], cells.cross], axis=2).reshape(m, -1, w)
    unit = cells.basis.sum(0) * (np.arange(w) == 0)
    shift = cells.shift
    if not design.has_constant:
        y, shift = y + shift[:, None, None] * np.outer(design.ones, unit), np.zeros(m)
    responses = y.transpose(1, 0, 2).reshape(-1, m * w)
    params = OLS(responses, design.basis, hasconst=False).fit(method="qr").params
    values = params.reshape(design.rank, m, w).transpose(1, 0, 2)
    if m == w == 1 and cells.root.size and np.abs(design.inverse).max() > _ILL_CONDITIONED:
        values = values + _refinement(design, values[0, :, 0], shift[0])[:, None]
    misfit = y - design.basis @ values
    df = float(cells.n.sum() - design.rank)
    sigma = (cells.rest.sum(1) + misfit.mT @ misfit) / (df or np.nan)
    return PooledFit(Coefficients(values, shift, np.outer(design.constant, unit)), sigma, df)


def _refinement(design: Design, values: Array, shift: float) -> Array:
    """One step of iterative refinement in extended precision, where the processor has it.

    With nearly collinear columns and large residuals, rounding in any QR costs twice the condition number's
    digits. The exact gradient X'r at the solution wins half of them back.
    """
    study, source = design.study, design.coding.source
    if study.rows is None or np.finfo(np.longdouble).eps > 1e-18:
        return np.zeros(design.rank)
    z = np.vstack([np.ones(study.n), study.covariates.multiply(study.rows.numbers, study.n)]).astype(np.longdouble)
    terms = design.factor_part * (design.inverse @ values / design.scale)
    left, n = study.rows.y[0, :, 0].astype(np.longdouble) - shift, study.cells.n
    for j, product in enumerate(z):
        left -= product * terms[:, source == j].sum(1).repeat(n)
    gradient = (np.add.reduceat(z * left, n.cumsum() - n, axis=1)[source].T * design.factor_part).sum(0)
    return (gradient / design.scale).astype(float) @ design.inverse


def residuals(design: Design, fit: Fit) -> Array:
    """(m, n, w) residuals of the rows, in rotated within coordinates."""
    study, found = design.study, fit.coefficients
    assert study.rows is not None
    return rotate(study.rows.y, found.shift, study.cells.basis) - design.times(found.values)
