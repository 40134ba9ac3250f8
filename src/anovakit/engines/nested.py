"""Hypotheses on an absorbed term, which may have thousands of df, as the difference between two nested models.

With U and N orthonormal columns for the larger and the smaller model, such a hypothesis has the projector
P = U U' - N N'. Sums of squares and Box's approximation need only P, and cost no more than U and N do.
"""

from functools import cached_property

import numpy as np

from .. import limits
from ..aliases import Array
from ..design.grouped import Grouped
from ..design.orthogonal import complement
from ..design.reduce import combine
from ..numerics import quotient
from .bordered import Bordered
from .fit import Fit, Hypothesis, trace


class Nested(Hypothesis):
    """`model` is the one in which it is tested, where that is not the whole."""

    def __init__(self, larger: Grouped, smaller: Grouped, within: Array, model: Grouped | None = None) -> None:
        self.within = within
        self._model = model
        self._larger = larger
        self._smaller = smaller
        if larger.groups == smaller.groups and np.array_equal(larger.group, smaller.group):  # which cancel
            self._larger = Grouped(larger.dense)
            self._smaller = Grouped(smaller.dense)

    @property
    def between_df(self) -> int:
        return self._larger.width - self._smaller.width

    @cached_property
    def between(self) -> Array:
        """Written out for the tests that invert a covariance, whose time grows with the cube of the df."""
        fix = 'The default method and `method="classical"` have no such limit.'
        limits.at_most(self._larger.width, limits.INVERTED_DF, "contrasts in one Wald test", fix)
        larger = self._larger.written_out()
        return complement(self._larger.project(self._smaller.written_out())) @ larger.T

    @cached_property
    def given(self) -> Array | None:
        if self._model is None or self._model.width == len(self._model):
            return None
        return complement(self._model.written_out())

    def shares(self, rows: Grouped) -> Array:
        return (rows.times(self._larger).row_squares() - rows.times(self._smaller).row_squares()).clip(0)

    def _effect(self, fit: Fit) -> Array:
        """(m, rank, d) P b. No term asks about the grand mean, so the outcome's shift does not enter."""
        values = fit.coefficients.values @ self.within.T
        return self._larger @ self._larger.project(values) - self._smaller @ self._smaller.project(values)

    def squares(self, fit: Fit) -> Array:
        return np.asarray(np.square(self._effect(fit)).sum((1, 2)))

    def traces(self, fit: Fit) -> tuple[Array, Array]:
        covariance = fit.bordered()
        if covariance is None:
            return super().traces(fit)
        larger = _Side(self._larger, covariance, self.within)
        smaller = _Side(self._smaller, covariance, self.within)
        squares = larger.squares_with(larger) - 2 * larger.squares_with(smaller) + smaller.squares_with(smaller)
        return larger.trace() - smaller.trace(), squares

    def noise_along(self, fit: Fit) -> Array:
        covariance = fit.bordered()
        if covariance is None:
            return super().noise_along(fit)
        effect = (self._effect(fit) @ self.within)[:, None]
        along = (covariance.weighted(effect) * effect).sum((1, 2, 3))
        return quotient(along, self.squares(fit) * self.traces(fit)[0])


class _Side:
    """One of the two models, U, with the covariance V of the coefficients' within contrasts."""

    def __init__(self, span: Grouped, covariance: Bordered, within: Array) -> None:
        self.span = span
        self.diagonal = within @ covariance.diagonal @ within.T  # (m, absorbed groups, d, d)
        m, _, d, _ = self.diagonal.shape
        rank, p = span.dense.shape
        functions = Hypothesis(span.dense.T, within).functions
        self.weighted = (covariance.weighted(functions) @ within.T).reshape(m, p, d, rank, d)  # V times U's dense part

    def trace(self) -> Array:
        """(m,) of U' V U."""
        total = np.einsum("mpara,rp->m", self.weighted, self.span.dense)
        if self.span.groups:
            total = total + trace(self.diagonal) @ self.span.value[: self.diagonal.shape[1]] ** 2
        return np.asarray(total)

    def squares_with(self, other: "_Side") -> Array:
        """(m,) the sum of the squared entries of U' V N, a quarter of the matrix at a time."""
        total = np.square(self.span.project(other.weighted)).sum((1, 2, 3, 4))
        if not other.span.groups:
            return np.asarray(total)
        total += np.square(other.span.along_groups(self.weighted)).sum((1, 2, 3, 4))
        if self.span.groups:
            m, absorbed, d, _ = self.diagonal.shape
            pair, count = combine([self.span.group[:absorbed], other.span.group[:absorbed]], absorbed)
            pairs = Grouped(np.empty((absorbed, 0)), count, pair, (self.span.value * other.span.value)[:absorbed])
            total += np.square(pairs.along_groups(self.diagonal.reshape(m, absorbed, d * d))).sum((1, 2))
        return np.asarray(total)
