"""The reduced design matrix in orthonormal coordinates.

Each cell stands for its rows by at most 1 + q weighted rows that have the same cross-products. Their columns are
scaled and orthogonalised, so every engine works on a perfectly conditioned basis, whatever the units. The
groups of an absorbed term are the first coordinates, and the other columns are taken within those groups.

Shapes name their axes: m outcomes, n rows, w within cells, c between cells, q products of covariates,
r reduced rows.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from .. import limits
from ..aliases import Array
from ..errors import AnovakitError
from ..formula.terms import Term
from ..numerics import inf_where_too_large
from .absorbed import Absorbed, to_absorb
from .coding import Coding, Scheme
from .grouped import Grouped, of_length_one
from .orthogonal import orthogonalise
from .reduce import equal_cells
from .study import Study

DENSE_ENTRIES = 3 * limits.DESIGN_ENTRIES  # a full design is held once, the reduced one in about three forms
_ENTRIES_AT_A_TIME = 1 << 17  # a megabyte of design matrix, which stays in the processor's cache
_NULL_TOLERANCE = 1e-7  # a smaller share of a function along an aliased direction is rounding
# Both are relative to sqrt(n), the length of a column of ones.
_ZERO_COORDINATE = 1e-13  # a smaller coordinate of that column is rounding
_INSIDE_SPAN = 1e-10  # that column lies in the model if no more than this is left of it


class Design:
    """A coding of the between terms, reduced and orthogonalised. Coefficients are coordinates in `basis`.

    Attributes:
        absorbed: the groups of the term that has no columns, if there is one.
        weight: (c,) the square root of each cell's size.
        stands_for: (r,) the cell of each reduced row, and (r,) its row of that cell's R factor.
        factor_part: (c, columns) each cell's design row with every covariate at 1.
        matrix: (r, columns) the reduced design, each column divided by its length.
        scale: (columns,) those lengths.
        basis: (r, rank) orthonormal columns with the span of those groups and `matrix`.
        kept: the columns that are independent of the groups and of earlier columns.
        inverse: (columns, rank) turns coordinates into the coefficients of `matrix`.
        null: (columns, aliased) the combinations of columns that the groups leave nothing of.
        ones: (r,) the reduced form of a column of ones.
        constant: (rank,) its coordinates.
        unfitted_ones: the length of what they leave of it.
        has_constant: whether the model can fit a constant, with or without an intercept.
    """

    def __init__(self, study: Study, coding: Coding | None = None) -> None:
        plan = study.plan
        self.study = study
        self.terms: tuple[Term, ...] = ((), *plan.coded_terms) if plan.formula.intercept else plan.coded_terms
        # Only interactions make a test depend on the coding. Without them, that of the coefficients serves for both.
        scheme: Scheme = "treatment" if plan.is_additive and not plan.repeated else "sum"
        self.coding = coding or Coding(study, plan.coded, self.terms, scheme, absorbed=to_absorb(study, self.terms))
        self.absorbed = Absorbed(study, self.coding.absorbed, self.coding.parents) if self.coding.absorbed else None
        q = study.cells.z_mean.shape[1]
        n = study.cells.n
        heights = np.where(n > 1, np.minimum(n, q), 0)  # of each cell's root, below which it is 0
        self.stands_for = np.nonzero(np.arange(1 + q) <= heights[:, None])
        entries = len(self.stands_for[0]) * self.coding.width
        fix = "Use fewer factor levels; give an id as a random term, (1|id)."
        limits.at_most(entries, limits.DESIGN_ENTRIES, "entries of design matrix", fix)

        self.weight = np.sqrt(study.cells.n)
        self.factor_part = self.coding.factor_part(study.cells.codes)
        self.matrix, self.scale, self.ones = self._reduced()

        groups = Grouped(self.matrix[:, :0])
        if self.absorbed:
            groups = of_length_one(self.absorbed.of_cell[self.stands_for[0]], len(self.absorbed.sizes), self.ones)
        within_groups, self.kept, inverse = orthogonalise(groups.without_groups(self.matrix))
        self.basis = replace(groups, dense=within_groups)
        self.rank = self.basis.width
        self.inverse = np.zeros((self.coding.width, self.rank))
        self.inverse[self.kept, groups.groups :] = inverse

        # For each aliased column: the kept columns that reproduce it, less the column itself.
        aliased = np.setdiff1d(np.arange(self.coding.width), self.kept)
        self.null = self.inverse @ self.basis.project(self.matrix[:, aliased])
        self.null[aliased, np.arange(len(aliased))] = -1

        length = study.n**0.5
        self.constant = self.basis.project(self.ones[:, None])[:, 0]
        self.constant[np.abs(self.constant) < _ZERO_COORDINATE * length] = 0
        self.unfitted_ones = float(np.linalg.norm(self.ones[:, None] - self.basis @ self.constant[:, None]))
        self.has_constant = self.unfitted_ones < _INSIDE_SPAN * length

    @inf_where_too_large
    def _reduced(self) -> tuple[Array, Array, Array]:
        """`matrix`, `scale` and `ones`."""
        x = self.factor_part[self.stands_for[0]]
        x *= self.roots.take(self.coding.source, axis=1) if self._has_covariates else self.roots
        scale = np.sqrt(np.einsum("ij,ij->j", x, x))
        if not np.isfinite(scale).all():
            raise AnovakitError("A predictor is too large to compute with. Divide it by a constant.")
        scale[scale == 0] = 1  # the column of an empty cell stays 0
        x /= scale
        return x, scale, self.roots[:, 0]

    @cached_property
    def roots(self) -> Array:
        """(r, 1 + q) the cells' R factors of [1, z]: [[sqrt(n), sqrt(n) mean(z)], [0, R of the centred z]]."""
        cells = self.study.cells
        is_first = self.stands_for[1] == 0
        centred = self.reduced_rows(self.weight[:, None] * cells.z_mean, cells.root)
        return np.column_stack([is_first * self.weight[self.stands_for[0]], centred])

    def reduced_rows(self, first: Array, others: Array) -> Array:
        """(..., r, k) from each cell's (..., c, k) first row and its (..., c, q, k) others."""
        cell, row = self.stands_for
        if not self._has_covariates:
            return first
        values = first[..., cell, :]
        values[..., row > 0, :] = others[..., cell[row > 0], row[row > 0] - 1, :]
        return values

    @property
    def width(self) -> int:
        """Of `rows`."""
        return self.coding.width + (self.absorbed.width if self.absorbed else 0)

    @property
    def is_aliased(self) -> bool:
        """Whether some coefficients cannot be estimated, as with an empty cell."""
        return self.width > self.rank

    def rows(self, codes: Array, products: Array) -> Array:
        """(k, width) weights on the absorbed term's cells, and then the coded columns."""
        coded = self.coding.rows(codes, products)
        return np.hstack([self.absorbed.weights(codes), coded]) if self.absorbed else coded

    @cached_property
    def columns(self) -> Array:
        """(rank, columns) the coordinates of `matrix`."""
        return self.basis.project(self.matrix)

    @cached_property
    def along_groups(self) -> Array:
        """(groups, columns) the coordinates of `matrix` that are the absorbed groups'."""
        return self.basis.along_groups(self.matrix)

    def _parts(self, rows: Array) -> tuple[Array, Array, Array]:
        """Of (..., width) functions: their coordinates on the groups, and their weights on empty cells and `matrix`."""
        groups = self.basis.groups
        on_groups, on_empty, on_columns = np.split(rows, [groups, self.width - self.coding.width], axis=-1)
        scaled = on_columns / self.scale
        if self.absorbed:  # a group's own effect is its mean less what the other columns predict for it
            on_groups = on_groups / np.sqrt(self.absorbed.sizes)
            scaled = scaled - on_groups @ self.along_groups
        return on_groups, on_empty, scaled

    def leaks(self, rows: Array) -> Array:
        """(k, w, aliased) what (k, width, w) functions lean on that cannot be estimated; 0 where that is rounding."""
        on_groups, on_empty, scaled = self._parts(rows.mT)
        leaks = np.concatenate([on_empty, scaled @ self.null], axis=-1)
        size = np.abs(np.concatenate([on_groups, on_empty, scaled], axis=-1)).max(axis=(1, 2), keepdims=True)
        return np.where(np.abs(leaks) > _NULL_TOLERANCE * size, leaks, 0)

    def coordinates(self, rows: Array) -> Array:
        """(k, width, w) linear functions of the coefficients, in the basis; NaN where not estimable."""
        on_groups, _, scaled = self._parts(rows.mT)
        coordinates = np.concatenate([on_groups, scaled @ self.inverse[:, self.basis.groups :]], axis=-1)
        if self.is_aliased:
            coordinates[self.leaks(rows).any(axis=(1, 2))] = np.nan
        return coordinates.mT

    def axes(self, coordinates: Array) -> Array:
        """(k, rank) the functions that are just these coordinates."""
        return (np.arange(self.rank) == coordinates[:, None]).astype(float)

    def functions_of(self, columns: Array) -> Array:
        """An orthonormal basis, in rows, of what is estimable from the chosen columns' coefficients alone."""
        rows = self.inverse[columns]
        if self.null.size and len(rows):
            directions, singular_values, _ = np.linalg.svd(self.null[columns])
            lost = np.count_nonzero(singular_values > _NULL_TOLERANCE)
            rows = directions[:, lost:].T @ rows
        is_used = rows.any(0)
        if is_used.sum() == len(rows):  # the last columns, whose functions are coordinates of their own
            return self.axes(np.flatnonzero(is_used))
        # QR leaves rounding in unused coordinates. An exact 0 on the constant keeps the outcome's offset out.
        return np.where(is_used, np.linalg.qr(rows.T).Q.T, 0.0)

    @cached_property
    def cell_rows(self) -> Grouped:
        """(c, rank) the design row at each cell's mean."""
        return self.basis.take(self.stands_for[1] == 0).scaled(1 / self.weight)

    @cached_property
    def _groups_of_cells(self) -> Grouped:
        return replace(self.cell_rows, dense=self.cell_rows.dense[:, :0])

    @cached_property
    def cell_slopes(self) -> Array:
        """(c, q, rank) how each cell's design row moves with each covariate product.

        So a row of the design is cell_rows[cell] + (z - the cell's mean of z) @ cell_slopes[cell].
        """
        return (self.factor_part[:, None] * self._uses_product) @ self.inverse

    @cached_property
    def _uses_product(self) -> Array:
        """(q, columns) one over a column's scale where it is a multiple of that covariate product, else 0."""
        q = self.study.cells.z_mean.shape[1]
        return (self.coding.source == np.arange(1, q + 1)[:, None]) / self.scale

    @property
    def _has_covariates(self) -> bool:
        return bool(self.study.covariates.products)

    def _stacks(self) -> Iterator[tuple[Array, slice | Array, Array]]:
        """Cells of equal size, their rows, and their (cells, size, q) centred covariate products."""
        z = self.study.z
        for cells, rows, shape in equal_cells(self.study.cells.n):
            if shape[1] > 1:  # a row that is alone in its cell is that cell's mean
                yield cells, rows, z[:, rows].reshape(len(z), *shape).transpose(1, 2, 0)

    def points(self) -> Iterator[tuple[slice, Grouped]]:
        """Distinct design rows, a block at a time, with their positions: cells, or with covariates rows."""
        if not self._has_covariates:
            yield slice(None), self.cell_rows
            return
        moving = np.flatnonzero(self.coding.source)
        to_basis = self.inverse[moving, self.basis.groups :] / self.scale[moving, None]
        factor_part = self.factor_part[:, moving]
        at_means = self.cell_rows.dense
        step = max(1, _ENTRIES_AT_A_TIME // max(1, len(self.kept)))
        for start in range(0, self.study.n, step):
            part = slice(start, start + step)
            cells = self.study.cell_of_row[part]
            centred = self.study.z[self.coding.source[moving] - 1, part].T
            if cells[0] == cells[-1]:
                block = centred @ (factor_part[cells[0], :, None] * to_basis) + at_means[cells[0]]
            else:
                block = (centred * factor_part[cells]) @ to_basis + at_means[cells]
            yield part, replace(self._groups_of_cells.take(cells), dense=block)

    def times(self, coefficients: Array) -> Array:
        """(m, n, w) the rows' design matrix times (m, rank, w) coordinates."""
        m, _, w = coefficients.shape
        values = (self.cell_rows @ coefficients).repeat(self.study.cells.n, axis=1)
        if self._has_covariates:
            by_product = self._uses_product[:, :, None] * (self.inverse @ coefficients)[:, None]  # (m, q, columns, w)
            for cells, rows, z in self._stacks():
                slopes = (self.factor_part[cells] @ by_product).transpose(0, 2, 1, 3)  # (m, cells, q, w)
                values[:, rows] += (z @ slopes).reshape(m, -1, w)
        return values

    def project(self, values: Array) -> Array:
        """(m, rank) coordinates of the least-squares fit to (m, n) values of the rows: X'y, as X'X = I."""
        sizes = self.study.cells.n
        cell_sums = np.add.reduceat(values, sizes.cumsum() - sizes, axis=1)
        coordinates = self.cell_rows.project(cell_sums.T).T
        if self._has_covariates:
            for cells, rows, z in self._stacks():
                with_products = values[:, rows].reshape(len(values), len(cells), -1).swapaxes(0, 1) @ z  # (cells, m, q)
                by_column = with_products.transpose(1, 2, 0) @ self.factor_part[cells]  # (m, q, columns)
                coordinates += (by_column * self._uses_product).sum(1) @ self.inverse
        return coordinates

    def of_rows(self) -> Grouped:
        """(n, rank) the rows' design matrix, whose columns are orthonormal."""
        self._check_entries(len(self.kept))
        if not self._has_covariates:
            return self.cell_rows.repeat(self.study.cells.n)
        groups = self._groups_of_cells.repeat(self.study.cells.n)
        return replace(groups, dense=np.vstack([rows.dense for _, rows in self.points()]))

    def dense(self) -> Array:
        """The same, with a column for each absorbed group."""
        self._check_entries(self.rank)
        return self.of_rows().written_out()

    def _check_entries(self, columns: int) -> None:
        limits.at_most(self.study.n * columns, DENSE_ENTRIES, "entries of design matrix", "Use fewer terms.")

    @cached_property
    def point_leverage(self) -> Array:
        """The leverage of each of `points`: x'x, as X'X = I."""
        leverage = np.empty(self.study.n if self._has_covariates else len(self.weight))
        for positions, rows in self.points():
            leverage[positions] = rows.row_squares()
        return leverage

    @property
    def leverage(self) -> Array:
        """(n,) the leverage of each row."""
        if self._has_covariates:
            return self.point_leverage
        return self.point_leverage.repeat(self.study.cells.n)
