"""The contract between a fitted model and every question asked of it.

A fit is coefficients, their covariance, and a rule for degrees of freedom. Coefficients are (m, rank, w):
outcomes, coordinates of the design, rotated within cells. A batch of linear functions is (k, rank, w).
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..aliases import Array


@dataclass(frozen=True)
class Hypothesis:
    """`between @ coefficients @ within.T = 0`. Both matrices have orthonormal rows."""

    between: Array
    within: Array
    given: Array | None = None  # for Type II, the higher-order terms that are assumed absent
    spelling: Array | None = None  # `spelling @ between` are the contrasts that Satterthwaite's df start from

    @property
    def df(self) -> int:
        return len(self.between) * len(self.within)

    @property
    def functions(self) -> Array:
        product = self.between[:, None, :, None] * self.within[None, :, None, :]
        return product.reshape(self.df, *product.shape[2:])


class Test(NamedTuple):
    """An F statistic and its degrees of freedom, each (m,)."""

    F: Array
    df1: Array
    df2: Array


@dataclass(frozen=True)
class Coefficients:
    """Estimates for the shifted outcome, and what puts the shift back."""

    values: Array  # (m, rank, w)
    shift: Array  # (m,)
    origin: Array  # (rank, w) the coefficients of an outcome that is 1 everywhere


@dataclass(frozen=True)
class Fit(ABC):
    coefficients: Coefficients

    def estimate(self, functions: Array) -> Array:
        """(m, k) values of linear functions."""
        found, flat = self.coefficients, functions.reshape(len(functions), -1)
        weight = flat @ found.origin.ravel()
        # A contrast's weights sum to exactly 0; their rounding error must not be multiplied by the shift.
        noise = 1e-12 * np.abs(flat).sum(1) * np.abs(found.origin).max()
        weight = np.where(np.abs(weight - weight.round()) <= noise, weight.round(), weight)
        return found.values.reshape(len(found.values), -1) @ flat.T + found.shift[:, None] * weight

    @abstractmethod
    def covariance(self, functions: Array) -> Array:
        """(m, k, k) covariance of the estimates."""

    @abstractmethod
    def precision(self, functions: Array) -> tuple[Array, Array]:
        """(m, k) variance and degrees of freedom of each estimate."""

    @abstractmethod
    def test(self, hypothesis: Hypothesis) -> Test:
        """The joint test."""

    def wald(self, functions: Array) -> Array:
        """(m,) the quadratic form of the estimates in their inverse covariance."""
        estimate = self.estimate(functions)[..., None]
        return (estimate.mT @ invert(self.covariance(functions)) @ estimate)[:, 0, 0]


def invert(matrices: Array) -> Array:
    """Invert a stack of covariance matrices. One that is singular gives NaN and spoils no other."""
    values = np.linalg.eigvalsh(np.nan_to_num(matrices))
    usable = values[..., 0] > 1e-14 * values[..., -1]
    inverse = np.linalg.inv(np.where(usable[..., None, None], matrices, np.eye(matrices.shape[-1])))
    return np.where(usable[..., None, None], inverse, np.nan)
