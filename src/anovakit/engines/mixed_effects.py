"""Linear mixed models behind the common `Fit`, with Satterthwaite or Kenward-Roger degrees of freedom."""

from dataclasses import dataclass, replace

import numpy as np

from ..aliases import Array
from ..design.margins import Margins, average_at
from ..numerics import nan_where_undefined
from .covariances import random_terms, unstructured
from .fit import Component, Fit, FRatio, Hypothesis, Residuals, trace
from .least_squares import PooledFit
from .reml import Criterion

_SAME_DF = 1e-6  # df that differ by less are equal, as in a balanced design


@dataclass(frozen=True)
class MixedFit(Fit):
    spread: Array  # (rank, rank) covariance of the coefficients
    slopes: Array  # (K, rank, rank) its derivatives in the variance parameters
    uncertainty: Array  # (K, K) covariance of those parameters
    criterion: Criterion  # at the optimum, for the outcome divided by `unit`
    unit: float
    components: tuple[Component, ...]  # the residual's is last
    deviance: float  # -2 log restricted likelihood, for the orthonormal design
    errors: Array  # (n,) residuals less the random effects
    error_sd: Array  # (n,)
    error_df: float  # of the least-squares fit
    marginal: Array  # (n,) residuals from the fixed part alone
    row_variance: Array  # (n,) of each measurement, random effects included
    inflated: Array | None = None  # Kenward and Roger's covariance, where their method is used

    def with_kenward_roger(self) -> "MixedFit":
        return replace(self, inflated=self.criterion.inflated(self.uncertainty) * self.unit**2)

    @property
    def _reported(self) -> Array:
        return self.spread if self.inflated is None else self.inflated

    def covariance(self, functions: Array) -> Array:
        rows = functions[..., 0]
        return (rows @ self._reported @ rows.T)[None]

    @nan_where_undefined
    def precision(self, functions: Array) -> tuple[Array, Array]:
        rows = functions[..., 0]
        # Satterthwaite: df = 2 v^2 / Var(v), with Var(v) by the delta method.
        gradient = np.array([_quadratic_forms(rows, slope) for slope in self.slopes])
        df = 2 * _quadratic_forms(rows, self.spread) ** 2 / _quadratic_forms(gradient.T, self.uncertainty)
        return _quadratic_forms(rows, self._reported)[None], df[None]

    def test(self, hypothesis: Hypothesis) -> FRatio:
        statistic = self.wald(hypothesis.functions) / hypothesis.df
        if self.inflated is not None and hypothesis.df > 1:
            scale, df = self._kenward_roger(hypothesis.between)
            statistic = statistic * scale
        else:
            df = self._fai_cornelius(hypothesis)
        return FRatio(statistic, np.array([float(hypothesis.df)]), np.array([df]))

    def _fai_cornelius(self, hypothesis: Hypothesis) -> float:
        """Fai and Cornelius (1996): the df of independent single contrasts, pooled by matching the mean of F."""
        rows = hypothesis.between
        if hypothesis.spelling is not None:
            rows = hypothesis.spelling @ rows
        independent = np.linalg.eigh(rows @ self.spread @ rows.T).eigenvectors.T @ rows
        each = self.precision(independent[..., None])[1][0]
        if np.ptp(each) < _SAME_DF:
            return float(each.mean())
        if each.min() <= 2:  # F has no mean there
            return 2.0
        expected = (each / (each - 2)).sum()
        return float(2 * expected / (expected - hypothesis.df))

    @nan_where_undefined
    def _kenward_roger(self, rows: Array) -> tuple[float, float]:
        """The factor on F and the denominator df. The symbols are those of Kenward and Roger (1997), section 4."""
        q = len(rows)
        parts = np.linalg.solve(rows @ self.spread @ rows.T, rows @ self.slopes @ rows.T)
        a1 = trace(parts) @ self.uncertainty @ trace(parts)
        a2 = (self.uncertainty * np.einsum("kij,lji->kl", parts, parts)).sum()
        b = (a1 + 6 * a2) / (2 * q)
        g = ((q + 1) * a1 - (q + 4) * a2) / ((q + 2) * a2)
        c1, c2, c3 = np.array([g, q - g, q + 2 - g]) / (3 * q + 2 * (1 - g))
        mean = 1 / (1 - a2 / q)
        variance = 2 / q * (1 + c1 * b) / ((1 - c2 * b) ** 2 * (1 - c3 * b))
        df = 4 + (q + 2) / (q * variance / (2 * mean**2) - 1)
        scale = df / (mean * (df - 2))
        return (scale, df) if df > 0 and scale > 0 else (np.nan, np.nan)

    def residuals(self) -> Residuals:
        unknown = np.full((len(self.errors), 1), np.nan)  # a row of a mixed model has no one leverage
        standardized = (self.errors / self.error_sd)[:, None]
        return Residuals(self.errors[:, None], unknown, standardized, standardized, unknown, np.array(self.error_df))

    def measurement_variance(self, means: Margins) -> Array:
        study = self.design.study
        sloped = [name for term in study.plan.formula.random for name in term.slopes]
        return average_at(study, means, (*study.plan.within, *sloped), self.row_variance[:, None])[:, 0]

    def compared_variance(self, means: Margins) -> Array:
        study = self.design.study
        if not study.plan.simplified:
            return self.measurement_variance(means)
        # The model gives every within cell one variance only because it could not be fitted otherwise.
        squares = self.marginal[:, None] ** 2 * study.n / self.error_df
        return average_at(study, means, study.plan.within, squares)[:, 0]

    def variance_components(self) -> tuple[Component, ...]:
        return self.components


def _quadratic_forms(rows: Array, matrix: Array) -> Array:
    """r' A r for each row r."""
    return ((rows @ matrix) * rows).sum(1)


def mixed_fit(start: PooledFit) -> MixedFit:
    """Refit the least-squares residuals by REML, so that neither an offset nor the units matter."""
    design = start.design
    unit = float(np.sqrt(start.sigma[0, 0, 0]))
    rows = np.column_stack([design.dense(), start.errors[0, :, 0] / unit])
    estimate = unstructured if design.study.plan.unstructured else random_terms
    solution = estimate(design.study, rows)
    criterion = solution.optimum.criterion
    uncertainty = solution.optimum.uncertainty
    spread = criterion.covariance
    values = start.coefficients.values + unit * criterion.beta[:, None]
    components = [
        replace(component, matrix=component.matrix * unit**2, contribution=component.contribution * unit**2)
        for component in solution.components
    ]
    return MixedFit(
        design=design,
        coefficients=replace(start.coefficients, values=values),
        spread=spread * unit**2,
        slopes=spread @ criterion.first[:, :-1, :-1] @ spread * unit**2,
        uncertainty=uncertainty,
        criterion=criterion,
        unit=unit,
        components=tuple(components),
        deviance=criterion.value + start.df * np.log(2 * np.pi * unit**2),
        errors=solution.errors * unit,
        error_sd=solution.error_sd * unit,
        error_df=start.df,
        row_variance=solution.row_variance * unit**2,
        marginal=rows @ np.append(-criterion.beta, 1) * unit,
    )
