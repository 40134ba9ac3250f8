"""Rows to cell summaries: the one path for every size of data.

Shapes name their axes: m outcomes, c between cells, w within cells, q products of covariates.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce

import numpy as np
import pandas as pd

from ..aliases import Array
from ..numerics import inf_where_too_large

_CHUNK_ROWS = 1_024  # of one QR, sized for the processor's cache
_CHUNK_ROWS_PER_COLUMN = 8  # a chunk shrinks to a square, so it must be much taller than wide
_FEW_ROWS = 100
_MOST_CODES_PER_ROW = 4  # past this, renumbering by hashing is cheaper than a table of all combinations
# What rounding leaves of a constant cell: this share of all within cells' squares, or this share of its value.
_ROTATION_NOISE = 1e-14
_STORING_NOISE = 2e-16
_REMEMBERED_BASES = 64  # one for each number of levels in use


@dataclass(frozen=True)
class Cells:
    """Sufficient statistics of a linear model, for each observed combination of between factors.

    Responses are shifted by `shift` and rotated by `basis`, whose first column is constant and whose others
    are within-subject contrasts. Neither a large offset nor large differences between subjects cost digits.
    The R factor of a cell's centred [covariates, responses] is [[root, cross], [0, T]], and `rest` is T'T.
    """

    codes: Array  # (c, factors)
    n: Array  # (c,)
    shift: Array  # (m,)
    basis: Array  # (w, w)
    mean: Array  # (m, c, w)
    rest: Array  # (m, c, w, w) cross-products left after the cell's own mean and slopes
    z_mean: Array  # (c, q)
    root: Array  # (c, q, q), less the rows that no cell is large enough to fill
    cross: Array  # (m, c, q, w)

    @cached_property
    @inf_where_too_large
    def scatter(self) -> Array:
        """(m, c, w, w) cross-products about the cell means: Y'Y = T'T + cross' cross."""
        if not self.root.size:
            return self.rest
        return self.rest + self.cross.mT @ self.cross

    @cached_property
    @inf_where_too_large
    def raw_mean(self) -> Array:
        """(m, c, w) means of the within cells, in the outcome's units."""
        return self.mean @ self.basis.T + self.shift[:, None, None]

    @cached_property
    @inf_where_too_large
    def raw_variance(self) -> Array:
        """(m, c, w) variances of the within cells, diag(B S B') / (n - 1); NaN for a cell of one."""
        squares = ((self.basis @ self.scatter) * self.basis).sum(axis=-1)
        df = np.where(self.n > 1, self.n - 1, np.nan)
        noise = _ROTATION_NOISE * squares.sum(axis=-1, keepdims=True)
        noise = noise + self.n[:, None] * (_STORING_NOISE * self.raw_mean) ** 2
        return np.where(squares <= noise, 0, squares) / df[:, None]

    @cached_property
    @inf_where_too_large
    def total(self) -> Array:
        """(m, w) sums of squares of each rotated response about its grand mean: between cells plus within."""
        grand_mean = np.average(self.mean, axis=1, weights=self.n)[:, None]
        between = ((self.mean - grand_mean) ** 2 * self.n[:, None]).sum(axis=1)
        within = np.diagonal(self.scatter, axis1=2, axis2=3).sum(axis=1)
        return between + within


@inf_where_too_large
def from_moments(codes: Array, n: Array, mean: Array, squares: Array) -> Cells:
    """Cells of one outcome from counts, means and centred sums of squares."""
    cell_count = len(n)
    shift = mean[:1]
    return Cells(
        codes=codes,
        n=n,
        shift=shift,
        basis=np.eye(1),
        mean=(mean - shift)[None, :, None],
        rest=squares[None, :, None, None],
        z_mean=np.empty((cell_count, 0)),
        root=np.empty((cell_count, 0, 0)),
        cross=np.empty((1, cell_count, 0, 1)),
    )


@lru_cache(maxsize=_REMEMBERED_BASES)
def helmert(size: int) -> Array:
    """An orthonormal basis whose first column is constant. Column k sets level k against those before it."""
    basis = np.triu(-np.ones((size, size)), 1) + np.diag(np.arange(size, dtype=float))
    basis[:, 0] = 1
    return basis / np.linalg.norm(basis, axis=0)


def within_basis(sizes: Sequence[int]) -> Array:
    """The basis for crossed within factors with these numbers of levels, the last varying fastest."""
    return reduce(np.kron, map(helmert, sizes), np.eye(1))


@inf_where_too_large
def rotate(y: Array, shift: Array, basis: Array) -> Array:
    """(m, n, w) values in the coordinates of `Cells`."""
    shifted = y - shift[:, None, None]
    if len(basis) == 1:
        return shifted
    level = shifted @ basis[:, :1]
    # A contrast ignores a subject's own level, so taking that off first changes nothing but the rounding.
    contrasts = (y - y[..., :1]) @ basis[:, 1:]
    return np.concatenate([level, contrasts], axis=-1)


def combine(codes: Sequence[Array], n: int) -> tuple[Array, int]:
    """One code for each observed combination of codes, in lexicographic order, and how many there are."""
    joint: Array = np.zeros(n, dtype=np.int64)
    possible = 1
    for factor_codes in codes:
        level_count = int(factor_codes.max(initial=0)) + 1
        if possible > 1:
            joint *= level_count
        joint += factor_codes  # one more digit of a mixed-radix number
        possible *= level_count
        if possible > _MOST_CODES_PER_ROW * n:  # this also keeps the number within 64 bits
            joint, observed = pd.factorize(joint, sort=True)
            possible = len(observed)
    is_observed = np.bincount(joint, minlength=possible) > 0
    if is_observed.all():
        return joint, possible
    return renumber(joint, is_observed), int(is_observed.sum())


def renumber(codes: Array, is_used: Array) -> Array:
    """The codes counted over the used ones alone, so that they leave no gaps."""
    return (is_used.cumsum() - 1)[codes]


def first_of_each(codes: Array, size: int) -> Array:
    """The position at which each code first stands."""
    first = np.empty(size, dtype=np.int64)
    first[codes[::-1]] = np.arange(len(codes))[::-1]  # the last write wins, so write backwards
    return first


def is_constant_within(values: Array, groups: Array) -> bool:
    """Whether the rows of each group all have one value."""
    return bool((values[first_of_each(groups, groups.max() + 1)][groups] == values).all())


def by_code(codes: Array) -> Array:
    """The order that sorts the codes, and keeps that of equal ones. In the smallest type it is a radix sort."""
    return codes.astype(np.min_scalar_type(codes.max(initial=0))).argsort(kind="stable")


def cell_starts(n: Array) -> Array:
    """Where each cell begins among rows sorted by cell."""
    return n.cumsum() - n


def equal_cells(n: Array) -> Iterator[tuple[Array, slice | Array, tuple[int, int]]]:
    """Cells of equal size: their numbers, their rows among rows sorted by cell, and (cells, size).

    Stacking them keeps every loop short, however many cells there are.
    """
    starts = cell_starts(n)
    for size in sorted(set(n.tolist())):
        cells = np.flatnonzero(n == size)
        shape = (len(cells), size)
        are_adjacent = cells[-1] - cells[0] + 1 == len(cells)
        if are_adjacent:  # a slice copies nothing
            yield cells, slice(starts[cells[0]], starts[cells[-1]] + size), shape
        else:
            yield cells, (starts[cells, None] + np.arange(size)).ravel(), shape


def products_by_code(codes: Array, left: Array, right: Array) -> Array:
    """(codes, p, k) left' right over the rows of each code, from (n, p) and (n, k) values."""
    order = by_code(codes)
    sizes = np.bincount(codes)
    sums = np.empty((len(sizes), left.shape[1], right.shape[1]))
    for which, rows, shape in equal_cells(sizes):
        own = order[rows].reshape(shape)
        sums[which] = left[own].mT @ right[own]
    return sums


@inf_where_too_large
def cell_medians(y: Array, n: Array) -> Array:
    """(m, c, w) medians of (m, rows, w) values."""
    m, _, w = y.shape
    medians = np.empty((m, len(n), w))
    for cells, rows, (count, size) in equal_cells(n):
        ordered = np.sort(y[:, rows].reshape(m, count, size, w), axis=2)
        lower_middle = ordered[:, :, (size - 1) // 2]
        upper_middle = ordered[:, :, size // 2]
        medians[:, cells] = (lower_middle + upper_middle) / 2
    return medians


@inf_where_too_large
def centre_in_cells(z: Array, n: Array) -> Array:
    """Subtract the cell means from (q, rows) values in place, and return them as (c, q)."""
    means = np.empty((len(n), len(z)))
    starts = cell_starts(n)
    for j, values in enumerate(z):
        means[:, j] = np.add.reduceat(values, starts) / n
        if len(n) == 1:  # a plain regression needs no array of repeated means
            values -= means[0, j]
        else:
            values -= means[:, j].repeat(n)
    return means


@inf_where_too_large
def summarise(y: Array, codes: Array, n: Array, basis: Array, z: tuple[Array, Array] | None = None) -> Cells:
    """Reduce (m, rows, w) outcomes, sorted by cell. `z` holds centred covariate products and their means."""
    m, _, w = y.shape
    c = len(n)
    centred_z, z_mean = z or (np.empty(0), np.empty((c, 0)))
    q = len(centred_z)
    shift = y[:, 0, 0].copy()  # any one value takes away a large offset
    rotated = rotate(y, shift, basis)

    mean = np.empty((m, c, w))
    rest = np.empty((m, c, w, w))
    tallest = min(q, n.max())
    root = np.zeros((c, tallest, q))
    cross = np.zeros((m, c, tallest, w))
    for cells, rows, shape in equal_cells(n):
        mean[:, cells], residuals = _centre(rotated[:, rows].reshape(m, *shape, w))
        if q and shape[1] > 1:
            cell_root, cell_cross, residuals = _sweep_covariates(centred_z[:, rows].reshape(q, *shape), residuals)
            height = cell_root.shape[1]  # under q in cells with fewer rows than that
            root[cells, :height] = cell_root
            cross[:, cells, :height] = cell_cross
        rest[:, cells] = _cross_products(residuals)
    return Cells(codes, n, shift, basis, mean, rest, z_mean, root, cross)


def _sums(block: Array) -> Array:
    """(m, cells, 1, w) over each cell's rows. `sum` is slow along a short axis, but more exact on a long one."""
    if block.shape[2] < _FEW_ROWS:
        return np.asarray(np.einsum("mcnw->mcw", block)[:, :, None])
    return block.sum(axis=2, keepdims=True)


def _centre(block: Array) -> tuple[Array, Array]:
    """Means and deviations of (m, cells, size, w) values."""
    first = block[:, :, :1]
    deviations = block - first  # exactly 0 in a constant cell, which deviations from a rounded mean are not
    offset = _sums(deviations) / block.shape[2]
    deviations -= offset
    return (first + offset)[:, :, 0], deviations


def _sweep_covariates(z: Array, y: Array) -> tuple[Array, Array, Array]:
    """The blocks root, cross and T of `Cells`, from centred (q, cells, size) z and (m, cells, size, w) y."""
    q = len(z)
    m, cell_count, size, w = y.shape
    y_columns = y.transpose(0, 3, 1, 2).reshape(m * w, cell_count, size)  # one QR serves every outcome
    triangle = _joint_r_factor(z, y_columns)  # (cells, rows, q + m w)
    responses = triangle[:, :, q:].reshape(cell_count, -1, m, w).transpose(2, 0, 1, 3)  # (m, cells, rows, w)
    return triangle[:, :q, :q], responses[:, :, :q], responses[:, :, q:]


def _cross_products(block: Array) -> Array:
    """X'X of each (rows, w) matrix in the last two axes."""
    if block.shape[-1] == 1:  # numpy sums squares faster than it multiplies a stack of thin matrices
        return _sums(np.square(block))
    return block.mT @ block


def r_factor(matrices: Array) -> Array:
    """The triangular matrix with the same cross-products: X = QR, so X'X = R'R."""
    return np.asarray(np.linalg.qr(matrices, mode="r"))


def _joint_r_factor(z: Array, y: Array) -> Array:
    """Each cell's R factor of [z, y], from (columns, cells, size) blocks.

    This is tall-skinny QR: the R factor of the chunks' stacked R factors is that of the whole.
    """
    chunk_rows = max(_CHUNK_ROWS, _CHUNK_ROWS_PER_COLUMN * (len(z) + len(y)))
    triangles = []
    for start in range(0, z.shape[2], chunk_rows):
        rows = slice(start, start + chunk_rows)
        chunk = np.concatenate([z[..., rows], y[..., rows]])
        triangles.append(r_factor(chunk.transpose(1, 2, 0)))
    if len(triangles) == 1:
        return triangles[0]
    return r_factor(np.concatenate(triangles, axis=1))
