"""Ordinary least squares, by statsmodels, with one response for each within cell."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from statsmodels.regression.linear_model import OLS

from ..aliases import Array
from ..design.grouped import Grouped
from ..design.margins import Margins
from ..design.matrix import Design
from ..design.orthogonal import LARGE_DECOMPOSITION
from ..design.reduce import Cells, rotate
from ..numerics import inf_where_too_large, nan_where_undefined, quotient
from .bordered import Bordered
from .fit import Coefficients, Fit, FRatio, Hypothesis, Residuals, trace

FULL_LEVERAGE = 1 - 1e-8  # a row above this is fitted exactly, whatever its value
_NOTHING_LEFT = 1e-12
_ILL_CONDITIONED = 300  # past this amplification of rounding, refinement wins digits that NIST's sets ask for
_EXTENDED_EPSILON = 1e-18  # a long double coarser than this is just a double
# Squared relative errors: of accumulating a sum of squares, and of storing each value beside its offset.
_SUMMING_NOISE = 1e-27
_STORING_NOISE = 2e-31


@dataclass(frozen=True)
class PooledFit(Fit):
    """One error covariance for all cells. Within-subject functions use their own part of it."""

    sigma: Array  # (m, w, w)
    df: float
    misfit: Array | None = None  # (m, r, w) the residuals of the reduced rows

    def covariance(self, functions: Array) -> Array:
        # The basis is orthonormal, so X'X = I and only the covariance of the responses is left.
        weighted = _times(functions, self.sigma).reshape(len(self.sigma), len(functions), -1)
        return weighted @ functions.reshape(len(functions), -1).T

    def precision(self, functions: Array) -> tuple[Array, Array]:
        variance = (_times(functions, self.sigma) * functions).sum((2, 3))
        return variance, np.full(variance.shape, self.df)

    def bordered(self) -> Bordered:
        rank, groups = self.design.rank, self.design.basis.groups
        diagonal = self.sigma[:, None].repeat(groups, axis=1)
        return Bordered(diagonal, np.kron(np.eye(rank, rank - groups, -groups), self.sigma))

    def error_covariance(self, hypothesis: Hypothesis) -> Array:
        """(m, d, d) error covariance of the hypothesis's within contrasts."""
        return hypothesis.within @ self.sigma @ hypothesis.within.T

    def sum_of_squares(self, hypothesis: Hypothesis) -> Array:
        """(m,) what the hypothesis explains."""
        return hypothesis.squares(self)

    def test(self, hypothesis: Hypothesis) -> FRatio:
        contrasts = len(hypothesis.within)
        ms = self.sum_of_squares(hypothesis) / hypothesis.df
        ms_error = trace(self.error_covariance(hypothesis)) / contrasts
        ones = np.ones(len(ms))
        return FRatio(quotient(ms, ms_error), ones * hypothesis.df, ones * contrasts * self.df)

    @cached_property
    @inf_where_too_large
    def noise(self) -> Array:
        """(m, w) the sum of squares that rounding alone could leave in each rotated response."""
        study = self.design.study
        cells = study.cells
        grand_mean = np.average(cells.mean, axis=1, weights=cells.n)
        about_zero = cells.total + study.n * grand_mean**2
        with_offset = study.n * cells.shift[:, None] ** 2 + about_zero[:, :1]
        return _SUMMING_NOISE * about_zero + _STORING_NOISE * with_offset

    @property
    def deviance(self) -> float:
        """-2 log restricted likelihood of the first outcome, as a mixed model without random terms would have it."""
        return float(self.df * (np.log(2 * np.pi * self.sigma[0, 0, 0]) + 1))

    @cached_property
    def exact(self) -> Array:
        """(m,) whether the model leaves no error at all."""
        error_ss = np.diagonal(self.sigma, axis1=1, axis2=2) * self.df
        return (error_ss <= self.noise).all(1)

    @cached_property
    def errors(self) -> Array:
        """(m, n, w) residuals of the rows, in rotated within coordinates."""
        study = self.design.study
        observed = rotate(study.bound.rows.y, self.coefficients.shift, study.cells.basis)
        return observed - self.design.times(self.coefficients.values)

    @cached_property
    def cell_variances(self) -> Array:
        """(w,) the first outcome's error variance in each within cell."""
        basis = self.design.study.cells.basis
        return ((basis @ self.sigma[0]) * basis).sum(1)

    def measurement_variance(self, means: Margins) -> Array:
        weights = means.within @ self.design.study.cells.basis.T
        return (weights @ self.cell_variances).clip(0)

    def residuals(self) -> Residuals:
        return self.residuals_against(self.cell_variances, np.array(self.df))

    @nan_where_undefined
    def residuals_against(self, variance: Array, df: Array) -> Residuals:
        """The residuals, standardised by a variance on `df` degrees of freedom (Cook and Weisberg, 1982)."""
        design = self.design
        values = self.errors[0] @ design.study.cells.basis.T
        leverage = np.broadcast_to(design.leverage[:, None], values.shape)
        can_move = (leverage < FULL_LEVERAGE) & ~self.exact[0]
        free = np.where(can_move, 1 - leverage, np.nan)
        standardized = values / np.sqrt(variance * free)
        # The same, against the variance that the other rows give: t = r sqrt((df - 1) / (df - r^2)).
        # Where those rows are all fitted exactly, as tied ratings are, there is nothing to measure by.
        others = df - standardized**2
        studentized = standardized * np.sqrt((df - 1) / np.where(others > _NOTHING_LEFT * df, others, np.nan))
        cooks_d = values**2 * leverage / (self.cell_variances * free**2 * design.rank)
        return Residuals(values, leverage, standardized, studentized, cooks_d, df)


def _times(functions: Array, sigma: Array) -> Array:
    """(m, k, rank, w) as one product an outcome, and not one for each function."""
    if sigma.shape[1] == 1:  # where a matrix product is many times slower
        return functions * sigma[..., None]
    return (functions.reshape(-1, sigma.shape[1]) @ sigma).reshape(len(sigma), *functions.shape)


@inf_where_too_large
def least_squares(design: Design, cells: Cells) -> PooledFit:
    m, _, w = cells.mean.shape
    # Each cell stands for its rows by its weighted mean and its cross-products with the covariates.
    y = design.reduced_rows(cells.mean * design.weight[:, None], cells.cross)
    rotated_one = np.zeros(w)  # a 1 in every within cell, which has no contrasts
    rotated_one[0] = cells.basis[:, 0].sum()
    shift = cells.shift
    if not design.has_constant:  # no coefficient could take up the shift, so it goes back in
        y = y + shift[:, None, None] * np.outer(design.ones, rotated_one)
        shift = np.zeros(m)

    responses = y.transpose(1, 0, 2).reshape(-1, m * w)
    params = _coordinates(design.basis, responses)
    values = params.reshape(design.rank, m, w).transpose(1, 0, 2)
    if m == w == 1 and cells.root.size and np.abs(design.inverse).max() > _ILL_CONDITIONED:
        values = values + _refinement(design, values[0, :, 0], shift[0])[:, None]

    misfit = y - design.basis @ values
    df = float(cells.n.sum() - design.rank)
    sigma = (cells.rest.sum(1) + misfit.mT @ misfit) / (df or np.nan)
    coefficients = Coefficients(values, shift, np.outer(design.constant, rotated_one))
    return PooledFit(design, coefficients, sigma, df, misfit)


def _coordinates(basis: Grouped, responses: Array) -> Array:
    """The other columns are orthogonal to the absorbed groups, so they can be fitted by themselves."""
    columns = basis.dense
    if not 0 < columns.size * columns.shape[1] <= LARGE_DECOMPOSITION:
        return basis.project(responses)  # statsmodels would decompose the basis four more times, to arrive at this
    params = OLS(responses, columns, hasconst=False).fit(method="qr").params.reshape(columns.shape[1], -1)
    return np.vstack([basis.along_groups(responses), params]) if basis.groups else np.asarray(params)


def _refinement(design: Design, values: Array, shift: float) -> Array:
    """One step of iterative refinement in extended precision, where the processor has it.

    With nearly collinear columns and large residuals, rounding in any QR costs twice the condition number's
    digits. The exact gradient X'r at the solution wins half of them back.
    """
    study = design.study
    if design.absorbed or not study.has_rows or np.finfo(np.longdouble).eps > _EXTENDED_EPSILON:
        return np.zeros(design.rank)
    rows = study.bound.rows
    n = study.cells.n
    source = design.coding.source
    products = np.vstack([np.ones(study.n), study.covariates.multiply(rows.numbers, study.n)]).astype(np.longdouble)
    contributions = design.factor_part * (design.inverse @ values / design.scale)
    residual = rows.y[0, :, 0].astype(np.longdouble) - shift
    for j, product in enumerate(products):
        slope_in_cell = contributions[:, source == j].sum(1)
        residual -= product * slope_in_cell.repeat(n)
    cell_sums = np.add.reduceat(products * residual, n.cumsum() - n, axis=1)
    gradient = (cell_sums[source].T * design.factor_part).sum(0)
    return (gradient / design.scale).astype(float) @ design.inverse
