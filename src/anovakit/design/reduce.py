"""Rows to cell summaries: the one path for every size of data."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce

import numpy as np
import pandas as pd

from ..aliases import Array

_CHUNK = 1_024  # rows of one QR, sized for the processor's cache


@dataclass(frozen=True)
class Cells:
    """Sufficient statistics of a linear model, for each observed combination of between factors.

    Responses are shifted by `shift` and rotated by `basis`, whose first column is constant and whose others
    are within-subject contrasts. Neither a large offset nor large differences between subjects cost digits.
    `root`, `cross` and `rest` are the blocks of the R factor of a cell's centred [covariates, responses].
    """

    codes: Array  # (c, factors)
    n: Array  # (c,)
    shift: Array  # (m,)
    basis: Array  # (w, w)
    mean: Array  # (m, c, w)
    rest: Array  # (m, c, w, w) cross-products left after the cell's own mean and slopes
    z_mean: Array  # (c, q)
    root: Array  # (c, q, q)
    cross: Array  # (m, c, q, w)

    @property
    def scatter(self) -> Array:
        """(m, c, w, w) cross-products about the cell means."""
        return self.rest + self.cross.mT @ self.cross if self.root.size else self.rest

    @property
    def raw_mean(self) -> Array:
        """(m, c, w) means of the within cells, in the outcome's units."""
        return self.mean @ self.basis.T + self.shift[:, None, None]

    @property
    def raw_variance(self) -> Array:
        squares = ((self.basis @ self.scatter) * self.basis).sum(-1).clip(0)
        return squares / np.where(self.n > 1, self.n - 1, np.nan)[:, None]

    @property
    def total(self) -> Array:
        """(m, w) sums of squares of each rotated response about its grand mean."""
        grand = np.average(self.mean, axis=1, weights=self.n)[:, None]
        between = ((self.mean - grand) ** 2 * self.n[:, None]).sum(1)
        return between + np.diagonal(self.scatter, axis1=2, axis2=3).sum(1)


def from_moments(codes: Array, n: Array, mean: Array, squares: Array) -> Cells:
    """Cells of one outcome from counts, means and centred sums of squares."""
    c, shift = len(n), mean[:1]
    none = np.empty((c, 0)), np.empty((c, 0, 0)), np.empty((1, c, 0, 1))
    return Cells(codes, n, shift, np.eye(1), (mean - shift)[None, :, None], squares[None, :, None, None], *none)


@lru_cache(maxsize=64)
def helmert(size: int) -> Array:
    """An orthonormal basis whose first column is constant."""
    basis = np.triu(-np.ones((size, size)), 1) + np.diag(np.arange(size, dtype=float))
    basis[:, 0] = 1
    return basis / np.linalg.norm(basis, axis=0)


def within_basis(sizes: Sequence[int]) -> Array:
    return reduce(np.kron, map(helmert, sizes), np.eye(1))


def rotate(y: Array, shift: Array, basis: Array) -> Array:
    """(m, n, w) values in the coordinates of `Cells`. Contrasts are taken of each subject's own deviations."""
    shifted = y - shift[:, None, None]
    if len(basis) == 1:
        return shifted
    return np.concatenate([shifted @ basis[:, :1], (y - y[..., :1]) @ basis[:, 1:]], axis=-1)


def combine(codes: Sequence[Array], n: int) -> tuple[Array, int]:
    """One code for each observed combination of codes, in lexicographic order, and how many there are."""
    joint, size = np.zeros(n, dtype=np.int64), 1
    for part in codes:
        width = int(part.max(initial=0)) + 1
        joint = joint * width + part
        size *= width
        if size > 4 * n:
            joint, seen = pd.factorize(joint, sort=True)
            size = len(seen)
    used = np.bincount(joint, minlength=size) > 0
    return (joint, size) if used.all() else ((used.cumsum() - 1)[joint], int(used.sum()))


def first_of_each(codes: Array, size: int) -> Array:
    """The position at which each code first stands."""
    first = np.empty(size, dtype=np.int64)
    first[codes[::-1]] = np.arange(len(codes))[::-1]
    return first


def equal_cells(n: Array) -> Iterator[tuple[Array, slice | Array, tuple[int, int]]]:
    """Cells of equal size: their numbers, their rows among rows sorted by cell, and (cells, size).

    Stacking them keeps every loop short, however many cells there are.
    """
    starts = n.cumsum() - n
    for size in np.unique(n):
        which = np.flatnonzero(n == size)
        if which[-1] - which[0] + 1 == len(which):
            yield which, slice(starts[which[0]], starts[which[-1]] + size), (len(which), size)
        else:
            yield which, (starts[which, None] + np.arange(size)).ravel(), (len(which), size)


def cell_medians(y: Array, n: Array) -> Array:
    """(m, c, w) medians of (m, rows, w) values."""
    m, _, w = y.shape
    medians = np.empty((m, len(n), w))
    for which, rows, (cells, size) in equal_cells(n):
        ordered = np.sort(y[:, rows].reshape(m, cells, size, w), axis=2)
        medians[:, which] = (ordered[:, :, (size - 1) // 2] + ordered[:, :, size // 2]) / 2
    return medians


def centre_in_cells(z: Array, n: Array) -> Array:
    """Subtract the cell means from (q, rows) values in place, and return them as (c, q)."""
    means = np.empty((len(n), len(z)))
    starts = n.cumsum() - n
    for j, values in enumerate(z):
        means[:, j] = np.add.reduceat(values, starts) / n
        values -= means[:, j].repeat(n) if len(n) > 1 else means[0, j]
    return means


def summarise(y: Array, codes: Array, n: Array, basis: Array, z: tuple[Array, Array] | None = None) -> Cells:
    """Reduce (m, rows, w) outcomes, sorted by cell. `z` holds centred covariate products and their means."""
    (m, _, w), c = y.shape, len(n)
    centred, z_mean = z or (np.empty(0), np.empty((c, 0)))
    q, shift = len(centred), y[:, 0, 0].copy()
    mean, rest = np.empty((m, c, w)), np.empty((m, c, w, w))
    root, cross = np.zeros((c, q, q)), np.zeros((m, c, q, w))
    rotated = rotate(y, shift, basis)
    for which, rows, shape in equal_cells(n):
        mean[:, which], block = _centre(rotated[:, rows].reshape(m, *shape, w))
        if q:
            r = _triangle(centred[:, rows].reshape(q, *shape), block.transpose(0, 3, 1, 2).reshape(m * w, *shape))
            top = min(q, r.shape[1])
            responses = r[:, :, q:].reshape(len(which), -1, m, w).transpose(2, 0, 1, 3)
            root[which, :top], cross[:, which, :top] = r[:, :top, :q], responses[:, :, :top]
            block = responses[:, :, top:]
        rest[:, which] = block.mT @ block if w > 1 else np.square(block).sum(2)[..., None]
    return Cells(codes, n, shift, basis, mean, rest, z_mean, root, cross)


def _centre(block: Array) -> tuple[Array, Array]:
    """Means and deviations, exact for a constant cell."""
    deviations = block - block[:, :, :1]
    offset = deviations.mean(2, keepdims=True)
    deviations -= offset
    return (block[:, :, :1] + offset)[:, :, 0], deviations


def r_factor(matrices: Array) -> Array:
    """The triangular matrix with the same cross-products."""
    return np.asarray(np.linalg.qr(matrices, mode="r"))


def _triangle(z: Array, y: Array) -> Array:
    """Each cell's R factor of [z, y], from (columns, cells, size) blocks, a chunk of rows at a time."""
    chunk = max(_CHUNK, 8 * (len(z) + len(y)))
    parts = []
    for start in range(0, z.shape[2], chunk):
        piece = np.concatenate([z[..., start : start + chunk], y[..., start : start + chunk]])
        parts.append(r_factor(piece.transpose(1, 2, 0)))
    return parts[0] if len(parts) == 1 else r_factor(np.concatenate(parts, axis=1))
