"""The reduced design matrix in orthonormal coordinates.

Each cell stands for its rows by 1 + q weighted rows that have the same cross-products. Their columns are
scaled and orthogonalised, so every engine works on a perfectly conditioned basis, whatever the units.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from scipy import linalg

from .. import limits
from ..aliases import Array
from ..errors import AnovakitError
from .coding import Coding
from .reduce import equal_cells
from .study import Study

_ALIASED = 1e12  # a column is dropped when forming its own direction amplifies rounding this much
_BLOCK = 1 << 17  # entries of the design matrix held at a time


def orthogonalise(x: Array) -> tuple[Array, Array, Array]:
    """For columns of length 1 or 0: Q, the columns independent of earlier ones, and their inverse R."""
    rows, columns = x.shape
    if rows >= columns:
        q, r = np.linalg.qr(x)
        if np.abs(r.diagonal()).min(initial=1) * _ALIASED > 1:
            inverse = linalg.solve_triangular(r, np.eye(columns), check_finite=False)
            if np.abs(inverse).sum(0).max(initial=0) < _ALIASED:
                return q, np.arange(columns), inverse
    # Householder QR cannot skip a column, so a deficient matrix gets Gram-Schmidt, applied twice.
    size = min(rows, columns)
    basis, inverse = np.zeros((size, rows)), np.zeros((size, size))
    kept: list[int] = []
    for j, rest in enumerate(x.T.copy()):
        k, along = len(kept), np.zeros(len(kept))
        for _ in range(2):
            step = basis[:k] @ rest
            rest, along = rest - step @ basis[:k], along + step
        length, weights = np.linalg.norm(rest), inverse[:k, :k] @ along
        if k < size and 1 + np.abs(weights).sum() < _ALIASED * length:
            basis[k], inverse[:k, k], inverse[k, k] = rest / length, -weights / length, 1 / length
            kept.append(j)
    return basis[: len(kept)].T, np.array(kept, dtype=int), inverse[: len(kept), : len(kept)]


class Design:
    """A coding of the between terms, reduced and orthogonalised. Coefficients are coordinates in `basis`."""

    def __init__(self, study: Study, coding: Coding | None = None) -> None:
        plan, cells = study.plan, study.cells
        self.study = study
        self.terms = ((),) * plan.formula.intercept + plan.coded_terms
        self.coding = coding or Coding(study, plan.coded, self.terms)
        c, q = cells.z_mean.shape
        fix = "Use fewer factor levels; give an id as a random term, (1|id)."
        limits.at_most(c * (1 + q) * self.coding.width, limits.DESIGN_ENTRIES, "entries of design matrix", fix)
        self.weight = np.sqrt(cells.n)
        z = np.zeros((c, 1 + q, 1 + q))
        z[:, 0, 0], z[:, 0, 1:], z[:, 1:, 1:] = self.weight, self.weight[:, None] * cells.z_mean, cells.root
        self.factor_part = self.coding.factor_part(cells.codes)
        x = (self.factor_part[:, None] * z[:, :, self.coding.source]).reshape(c * (1 + q), -1)
        self.scale = np.linalg.norm(x, axis=0)
        if not np.isfinite(self.scale).all():
            raise AnovakitError("A predictor is too large to compute with. Divide it by a constant.")
        self.scale[self.scale == 0] = 1
        self.matrix = x / self.scale
        self.basis, self.kept, inverse = orthogonalise(self.matrix)
        self.rank = len(self.kept)
        self.inverse = np.zeros((self.coding.width, self.rank))  # coordinates to scaled coefficients
        self.inverse[self.kept] = inverse
        aliased = np.setdiff1d(np.arange(self.coding.width), self.kept)
        self.null = self.inverse @ (self.basis.T @ self.matrix[:, aliased])
        self.null[aliased, np.arange(len(aliased))] = -1
        self.ones = z[:, :, 0].ravel()
        self.constant = self.ones @ self.basis
        self.constant[np.abs(self.constant) < 1e-13 * study.n**0.5] = 0
        self.has_constant = bool(np.linalg.norm(self.ones - self.basis @ self.constant) < 1e-10 * study.n**0.5)

    def coordinates(self, rows: Array) -> Array:
        """(k, columns, w) linear functions of the coded columns, in the basis; NaN where not estimable."""
        scaled = rows.mT / self.scale
        found = scaled @ self.inverse
        if self.null.size:
            size = np.abs(scaled).max(axis=(1, 2))
            found[np.abs(scaled @ self.null).max(axis=(1, 2)) > 1e-7 * size] = np.nan
        return found.mT

    def functions_of(self, columns: Array) -> Array:
        """An orthonormal basis, in rows, of what is estimable from the chosen columns' coefficients alone."""
        rows = self.inverse[columns]
        if self.null.size and len(rows):
            left, values, _ = np.linalg.svd(self.null[columns])
            rows = left[:, (values > 1e-7).sum() :].T @ rows
        return np.linalg.qr(rows.T).Q.T * rows.any(0)  # an exact 0 on the constant keeps the outcome's offset out

    @cached_property
    def cell_rows(self) -> Array:
        """(c, rank) the design row at each cell's mean."""
        return self.basis.reshape(len(self.weight), -1, self.rank)[:, 0] / self.weight[:, None]

    @cached_property
    def _slopes(self) -> Array:
        """(c, q, rank) how each cell's design row moves with each covariate product."""
        of_product = self.coding.source == np.arange(1, self.study.cells.z_mean.shape[1] + 1)[:, None]
        return (self.factor_part[:, None] * of_product / self.scale) @ self.inverse

    def _stacks(self) -> Iterator[tuple[Array, slice | Array, Array]]:
        """Cells of equal size, their rows, and their (cells, size, q) centred covariate products."""
        z = self.study.z
        for which, rows, shape in equal_cells(self.study.cells.n):
            yield which, rows, z[:, rows].reshape(len(z), *shape).transpose(1, 2, 0)

    def points(self) -> Iterator[tuple[Array, Array]]:
        """Distinct design rows, a block at a time, with their positions: cells, or with covariates rows."""
        if not self.study.covariates.products:
            yield np.arange(len(self.weight)), self.cell_rows
            return
        every = np.arange(self.study.n)
        for which, rows, z in self._stacks():
            at, step = every[rows].reshape(z.shape[:2]), max(1, _BLOCK // (len(which) * self.rank))
            for start in range(0, z.shape[1], step):
                part = z[:, start : start + step] @ self._slopes[which] + self.cell_rows[which, None]
                yield at[:, start : start + step].ravel(), part.reshape(-1, self.rank)

    def times(self, coefficients: Array) -> Array:
        """(m, n, w) the rows' design matrix times (m, rank, w) coordinates."""
        m, _, w = coefficients.shape
        values = (self.cell_rows @ coefficients).repeat(self.study.cells.n, axis=1)
        for which, rows, z in self._stacks() if self.study.covariates.products else ():
            values[:, rows] += (z @ (self._slopes[which] @ coefficients[:, None])).reshape(m, -1, w)
        return values

    def project(self, values: Array) -> Array:
        """(m, rank) coordinates of the least-squares fit to (m, n) values of the rows."""
        n = self.study.cells.n
        found = np.add.reduceat(values, n.cumsum() - n, axis=1) @ self.cell_rows
        for which, rows, z in self._stacks() if self.study.covariates.products else ():
            found += (values[:, rows].reshape(len(values), len(which), 1, -1) @ z @ self._slopes[which]).sum((1, 2))
        return found

    def dense(self) -> Array:
        """(n, rank) the rows' design matrix, whose columns are orthonormal."""
        limits.at_most(
            self.study.n * self.rank, 3 * limits.DESIGN_ENTRIES, "entries of design matrix", "Use fewer terms."
        )
        return self.times(np.eye(self.rank)[None])[0]

    @cached_property
    def point_leverage(self) -> Array:
        values = np.empty(self.study.n if self.study.covariates.products else len(self.weight))
        for at, rows in self.points():
            values[at] = np.einsum("ij,ij->i", rows, rows)
        return values

    @property
    def leverage(self) -> Array:
        return self.point_leverage if self.study.covariates.products else self.point_leverage.repeat(self.study.cells.n)
