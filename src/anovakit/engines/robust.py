"""The least-squares estimates under covariances that do not assume equal variances."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from ..aliases import Array
from ..design.matrix import Design
from .fit import Fit, Hypothesis, Test, invert


class RobustFit(Fit):
    """A Wald test inverts the covariance, which goes wrong when that rests on few values for its size.

    Box's approximation needs only its trace, and serves there.
    """

    @abstractmethod
    def unsteadiness(self, hypothesis: Hypothesis) -> float:
        """About one over the df behind each variance that the hypothesis draws on."""

    @abstractmethod
    def _trace_df(self, hypothesis: Hypothesis, trace: Array) -> Array:
        """The df of the trace of the hypothesis's covariance."""

    def box(self, hypothesis: Hypothesis) -> Test:
        """The sum of squares over its expectation, with both df matched to two moments."""
        functions = hypothesis.functions
        covariance = self.covariance(functions)
        trace = np.trace(covariance, axis1=1, axis2=2)
        df1 = trace**2 / np.square(covariance).sum((1, 2))
        return Test(np.square(self.estimate(functions)).sum(1) / trace, df1, self._trace_df(hypothesis, trace))


@dataclass(frozen=True)
class WelchFit(RobustFit):
    """Each cell keeps its own covariance: Welch's test and its generalisation, Welch-James."""

    cells: Array  # (c, rank) how each cell's standardised mean enters the coefficients
    spread: Array  # (m, c, w, w)
    df: Array  # (c,)

    def covariance(self, functions: Array) -> Array:
        loadings = self.cells @ functions
        weighted = (loadings.transpose(1, 0, 2) @ self.spread).transpose(0, 2, 1, 3)
        return weighted.reshape(len(weighted), len(functions), -1) @ loadings.reshape(len(functions), -1).T

    def precision(self, functions: Array) -> tuple[Array, Array]:
        loadings = (self.cells @ functions).transpose(1, 0, 2)
        parts = ((loadings @ self.spread) * loadings).sum(3)
        parts = np.where(np.abs(loadings).max(2) < 1e-12 * np.abs(loadings).max((0, 2)), 0, parts)
        variance = parts.sum(1)
        return variance, variance**2 / (parts**2 / self.df[:, None]).sum(1)  # Satterthwaite

    def _shares(self, hypothesis: Hypothesis) -> Array:
        return np.square(self.cells @ hypothesis.between.T).sum(1)

    def unsteadiness(self, hypothesis: Hypothesis) -> float:
        return float(np.sum(self._shares(hypothesis) ** 2 / self.df) / len(hypothesis.between))

    def _trace_df(self, hypothesis: Hypothesis, trace: Array) -> Array:
        squares = np.square(hypothesis.within @ self.spread @ hypothesis.within.T).sum((2, 3))
        return trace**2 / (squares @ (self._shares(hypothesis) ** 2 / self.df))

    def test(self, hypothesis: Hypothesis) -> Test:
        # Johansen (1980): A = sum over cells of [tr(B^2) + tr(B)^2] / 2 df, B the cell's share of the covariance.
        (h, _), (d, _), q = hypothesis.between.shape, hypothesis.within.shape, hypothesis.df
        loadings = self.cells @ hypothesis.between.T
        spread = hypothesis.within @ self.spread @ hypothesis.within.T
        functions = hypothesis.functions
        inverse, estimate = invert(self.covariance(functions)), self.estimate(functions)[..., None]
        half = (loadings @ inverse.reshape(-1, h, d * q)).reshape(-1, len(loadings), d, h, d)
        share = np.einsum("mcihj,ch->mcij", half, loadings) @ spread
        traces = (share * share.mT).sum((2, 3)) + np.trace(share, axis1=2, axis2=3) ** 2
        a = (traces / self.df).sum(1) / 2
        statistic = (estimate.mT @ inverse @ estimate)[:, 0, 0] / (q + 2 * a - 6 * a / (q + 2))
        return Test(statistic, np.full(len(a), float(q)), q * (q + 2) / (3 * a))


@dataclass(frozen=True)
class SandwichFit(RobustFit):
    """MacKinnon and White's HC3 covariance, with the residual degrees of freedom."""

    sandwich: Array  # (m, rank, rank)
    df: float
    design: Design

    def unsteadiness(self, hypothesis: Hypothesis) -> float:
        design = self.design
        weights = (1 if design.study.covariates.products else design.study.cells.n) / (1 - design.point_leverage)
        parts = (np.square(rows @ hypothesis.between.T).sum(1) ** 2 @ weights[at] for at, rows in design.points())
        return float(sum(parts) / hypothesis.df)

    def _trace_df(self, hypothesis: Hypothesis, trace: Array) -> Array:
        return np.full(len(trace), self.df)

    def covariance(self, functions: Array) -> Array:
        return functions[..., 0] @ self.sandwich @ functions[..., 0].T

    def precision(self, functions: Array) -> tuple[Array, Array]:
        variance = ((functions[..., 0] @ self.sandwich) * functions[..., 0]).sum(2)
        return variance, np.full(variance.shape, self.df)

    def test(self, hypothesis: Hypothesis) -> Test:
        given = hypothesis.given
        if given is None or not len(given):
            wald = self.wald(hypothesis.functions)
        else:  # as car: what the term adds to the test of its higher-order relatives
            wald = self.wald(np.vstack([given, hypothesis.between])[..., None]) - self.wald(given[..., None])
        return Test(wald.clip(0) / hypothesis.df, np.full(len(wald), float(hypothesis.df)), np.full(len(wald), self.df))


def welch(design: Design, fit: Fit) -> WelchFit:
    cells = design.study.cells
    df = cells.n - 1.0
    return WelchFit(fit.coefficients, design.basis, cells.rest / df[:, None, None], np.maximum(df, 1))


def hc3(design: Design, fit: Fit, residuals: Array | None) -> SandwichFit:
    """Only a model with covariates needs the (m, n) residuals of the rows."""
    cells, found = design.study.cells, fit.coefficients
    if residuals is None:
        misfit = cells.mean + (cells.shift - found.shift)[:, None, None] - design.cell_rows @ found.values
        squares = cells.rest[..., 0, 0] + cells.n * misfit[..., 0] ** 2
    else:
        squares = residuals**2
    weights = squares / (1 - design.point_leverage) ** 2
    sandwich = np.zeros((len(weights), design.rank, design.rank))
    for at, rows in design.points():
        sandwich += (rows.T * weights[:, None, at]) @ rows
    return SandwichFit(found, sandwich, float(cells.n.sum() - design.rank), design)
