"""A matrix whose first columns stand for groups of its rows, and are never written out."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from ..aliases import Array


@dataclass(frozen=True)
class Grouped:
    """`groups` columns in which each row has one entry, and then ordinary columns. Often there are no groups.

    Every operation takes time in proportion to the rows, however many groups there are.
    """

    dense: Array  # (rows, p)
    groups: int = 0
    group: Array = field(default_factory=lambda: np.empty(0, dtype=int))  # (rows,) the column of each row's entry
    value: Array = field(default_factory=lambda: np.empty(0))  # (rows,) that entry

    def __len__(self) -> int:
        return len(self.dense)

    @property
    def width(self) -> int:
        return self.groups + self.dense.shape[1]

    def __matmul__(self, coefficients: Array) -> Array:
        """(..., rows, k) from (..., width, k)."""
        values = self.dense @ coefficients[..., self.groups :, :]
        if self.groups:
            values += self.value[:, None] * coefficients.take(self.group, axis=-2)
        return values

    def project(self, values: Array) -> Array:
        """(..., width, k) the transpose times (..., rows, k) values."""
        along_dense = self.dense.T @ values
        if not self.groups:
            return along_dense
        return np.concatenate([self.along_groups(values), along_dense], axis=-2)

    @cached_property
    def _group_rows(self) -> sparse.csc_array:
        return sparse.csc_array((self.value, self.group, np.arange(len(self) + 1)), shape=(self.groups, len(self)))

    def along_groups(self, values: Array) -> Array:
        """(..., groups, k) the part of `project` that is the groups'."""
        rows_first = np.moveaxis(values, -2, 0)
        sums = self._group_rows @ rows_first.reshape(len(self), -1)
        return np.moveaxis(sums.reshape(self.groups, *rows_first.shape[1:]), 0, -2)

    def without_groups(self, values: Array) -> Array:
        """What the groups' columns, which must have length 1, leave of (rows, k) values."""
        if not self.groups:
            return values
        for _ in range(2):  # the second pass removes what rounding left of the first
            values = values - self.value[:, None] * self.along_groups(values).take(self.group, axis=0)
        return values

    def _of_rows(self, change: Callable[[Array], Array]) -> "Grouped":
        if not self.groups:
            return Grouped(change(self.dense))
        return Grouped(change(self.dense), self.groups, change(self.group), change(self.value))

    def take(self, rows: Array) -> "Grouped":
        return self._of_rows(lambda values: values[rows])

    def repeat(self, counts: Array) -> "Grouped":
        return self._of_rows(lambda values: values.repeat(counts, axis=0))

    def scaled(self, factors: Array) -> "Grouped":
        """Each row times its factor."""
        return replace(
            self, dense=self.dense * factors[:, None], value=self.value * factors if self.groups else self.value
        )

    def times(self, other: "Grouped") -> "Grouped":
        """The product with a matrix whose groups merge these groups, and take in no other column."""
        if not (self.groups and other.groups):
            return Grouped(self @ other.written_out())
        value = self.value * other.value[self.group]
        return Grouped(self @ other.dense, other.groups, other.group[self.group], value)

    def row_squares(self) -> Array:
        """(rows,) each row's product with itself."""
        squares = np.einsum("ij,ij->i", self.dense, self.dense)
        return np.asarray(squares + self.value**2 if self.groups else squares)

    def row_products(self) -> Array:
        """(rows, rows) each row's product with each other."""
        products = self.dense @ self.dense.T
        if self.groups:
            first, second = np.nonzero(self.group[:, None] == self.group)
            products[first, second] += self.value[first] * self.value[second]
        return products

    def written_out(self) -> Array:
        if not self.groups:
            return self.dense
        whole = np.zeros((len(self), self.width))
        whole[np.arange(len(self)), self.group] = self.value
        whole[:, self.groups :] = self.dense
        return whole


def of_length_one(group: Array, groups: int, value: Array) -> Grouped:
    """A column for each group, in proportion to the rows' values, and no other columns."""
    lengths = np.sqrt(np.bincount(group, value**2, groups))
    return Grouped(np.empty((len(group), 0)), groups, group, value / lengths[group])
