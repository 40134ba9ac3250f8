"""The contract between a fitted model and every question asked of it.

A fit is coefficients, their covariance, and a rule for degrees of freedom. Coefficients are (m, rank, w):
outcomes, coordinates of the design, rotated within cells. A batch of linear functions is (k, rank, w).
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..aliases import Array
from ..design.grouped import Grouped
from ..design.margins import Margins
from ..design.matrix import Design
from ..numerics import quotient
from .bordered import Bordered
from .distributions import t_critical, t_tails

_ROUNDING = 1e-12  # relative error that summing a function's weights can leave
_SINGULAR = 1e-14  # smallest over largest eigenvalue, below which an inverse has no correct digit


class Hypothesis:
    """`between @ coefficients @ within.T = 0`. Both matrices have orthonormal rows."""

    spelling: Array | None = None  # `spelling @ between` are the contrasts that Satterthwaite's df start from

    def __init__(
        self, between: Array, within: Array, given: Array | None = None, spelling: Array | None = None
    ) -> None:
        self._between = between
        self.within = within
        self._given = given
        self.spelling = spelling

    @property
    def between(self) -> Array:
        return self._between

    @property
    def given(self) -> Array | None:
        """For Type II, the higher-order terms that are assumed absent."""
        return self._given

    @property
    def between_df(self) -> int:
        return len(self.between)

    @property
    def df(self) -> int:
        return self.between_df * len(self.within)

    @property
    def functions(self) -> Array:
        """(df, rank, w) each between contrast by each within contrast."""
        product = self.between[:, None, :, None] * self.within[None, :, None, :]
        return product.reshape(self.df, *product.shape[2:])

    def shares(self, rows: Grouped) -> Array:
        """(k,) the part of each design row's leverage that is the between contrasts'."""
        return np.asarray(np.square(rows @ self.between.T).sum(1))

    def squares(self, fit: "Fit") -> Array:
        """(m,) the sum of squares that it explains."""
        return np.asarray(np.square(fit.estimate(self.functions)).sum(1))

    def traces(self, fit: "Fit") -> tuple[Array, Array]:
        """(m,) tr(V) and tr(V^2), for the covariance V of its estimates."""
        covariance = fit.covariance(self.functions)
        return trace(covariance), np.square(covariance).sum((1, 2))

    def noise_along(self, fit: "Fit") -> Array:
        """(m,) the share of the estimates' variance that lies in their own direction."""
        estimate = fit.estimate(self.functions)
        covariance = fit.covariance(self.functions)
        along = np.vecdot(estimate, (covariance @ estimate[..., None])[..., 0])
        return quotient(along, np.vecdot(estimate, estimate) * trace(covariance))


class FRatio(NamedTuple):
    """An F statistic and its degrees of freedom, each (m,)."""

    value: Array
    df1: Array
    df2: Array


@dataclass(frozen=True)
class Estimates:
    """Linear functions of one outcome's coefficients, each (k,). All are NaN for one that is not estimable."""

    value: Array
    se: Array
    df: Array

    @property
    def t(self) -> Array:
        return np.where(self.se > 0, quotient(self.value, self.se), np.nan)

    @property
    def p(self) -> Array:
        return t_tails(self.t, self.df)

    def margin(self, alpha: float) -> Array:
        """Half the width of each ordinary interval. A constant group has no error, and so no df."""
        return np.where(self.se == 0, 0, t_critical(alpha, self.df) * self.se)


class Residuals(NamedTuple):
    """What one outcome's fit leaves over, each (n, w) for the units sorted by cell."""

    values: Array
    leverage: Array
    standardized: Array
    studentized: Array
    cooks_d: Array
    df: Array  # behind the SD that each residual is measured against; may be one number for all


@dataclass(frozen=True)
class Component:
    """One estimated covariance matrix of a mixed model, in the outcome's units."""

    group: str
    labels: tuple[str, ...]
    matrix: Array
    counts: tuple[int, ...]  # of the groups or subjects behind each variance
    contribution: float  # to the variance of an average row
    singular: bool = False


@dataclass(frozen=True)
class Coefficients:
    """Estimates for the shifted outcome, and what puts the shift back."""

    values: Array  # (m, rank, w)
    shift: Array  # (m,)
    origin: Array  # (rank, w) the coefficients of an outcome that is 1 everywhere


@dataclass(frozen=True)
class Fit(ABC):
    design: Design
    coefficients: Coefficients

    @abstractmethod
    def covariance(self, functions: Array) -> Array:
        """(m, k, k) covariance of the estimates."""

    @abstractmethod
    def precision(self, functions: Array) -> tuple[Array, Array]:
        """(m, k) variance and degrees of freedom of each estimate."""

    @abstractmethod
    def test(self, hypothesis: Hypothesis) -> FRatio:
        """The joint test."""

    @abstractmethod
    def residuals(self) -> Residuals:
        """The first outcome's residuals, scaled as this fit sees their variance."""

    @abstractmethod
    def measurement_variance(self, means: Margins) -> Array:
        """(k,) the variance of one measurement at each mean, as the model has it."""

    def compared_variance(self, means: Margins) -> Array:
        """(k,) the same as the yardstick of d, for which a fit that does not pool looks at the cells themselves."""
        return self.measurement_variance(means)

    def bordered(self) -> Bordered | None:
        """The coefficients' covariance, where it has that form."""
        return None

    def variance_components(self) -> tuple[Component, ...]:
        """The parts of the error, where the model has more than one. The residual's is last."""
        return ()

    def estimate(self, functions: Array) -> Array:
        """(m, k) values of linear functions."""
        coefficients = self.coefficients
        flat = functions.reshape(len(functions), -1)
        share_of_shift = flat @ coefficients.origin.ravel()
        # A contrast's weights sum to exactly 0; their rounding error must not be multiplied by the shift.
        noise = _ROUNDING * np.abs(flat).sum(1) * np.abs(coefficients.origin).max()
        is_whole = np.abs(share_of_shift - share_of_shift.round()) <= noise
        share_of_shift = np.where(is_whole, share_of_shift.round(), share_of_shift)
        shifted = coefficients.values.reshape(len(coefficients.values), -1) @ flat.T
        return shifted + coefficients.shift[:, None] * share_of_shift

    def estimates(self, functions: Array) -> Estimates:
        """The first outcome's values of linear functions, with their errors."""
        value = self.estimate(functions)[0]
        variance, df = self.precision(functions)
        return Estimates(value, np.sqrt(variance[0].clip(0)), np.where(np.isnan(value), np.nan, df[0]))

    def wald(self, functions: Array) -> Array:
        """(m,) Wald's statistic b' V^-1 b of the estimates b with covariance V."""
        estimate = self.estimate(functions)[..., None]
        return (estimate.mT @ invert(self.covariance(functions)) @ estimate)[:, 0, 0]


def invert(matrices: Array) -> Array:
    """Invert a stack of covariance matrices. One that is singular gives NaN and spoils no other."""
    eigenvalues = np.linalg.eigvalsh(np.nan_to_num(matrices))
    usable = (eigenvalues[..., 0] > _SINGULAR * eigenvalues[..., -1])[..., None, None]
    inverse = np.linalg.inv(np.where(usable, matrices, np.eye(matrices.shape[-1])))
    return np.where(usable, inverse, np.nan)


def trace(matrices: Array) -> Array:
    return np.asarray(np.trace(matrices, axis1=-2, axis2=-1))
