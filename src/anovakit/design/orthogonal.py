"""An orthonormal basis for the columns of a design, leaving out those that earlier ones reproduce."""

import numpy as np
from scipy import linalg, sparse

from ..aliases import Array

LARGE_DECOMPOSITION = 2_000_000  # rows times squared columns, which take about a millisecond
_SPARSE = 0.02  # the share of nonzero entries below which sparse products are faster
_WELL_APART = 1e-3  # what each column of length 1 must add to the earlier ones
_ORTHONORMAL = 1e-10
_ALIASED = 1e12  # a column is dropped when forming its own direction amplifies rounding this much


def orthogonalise(x: Array) -> tuple[Array, Array, Array]:
    """For columns of length 1 or 0: Q, the columns independent of earlier ones, and their inverse R.

    So x[:, kept] @ inverse = Q.
    """
    rows, columns = x.shape
    if not columns:
        return x, np.arange(0), np.eye(0)
    if rows >= columns and rows * columns**2 > LARGE_DECOMPOSITION and (quick := _by_cholesky(x)):
        return quick
    if rows >= columns:
        q, r = np.linalg.qr(x)
        if np.abs(r.diagonal()).min(initial=1) * _ALIASED > 1:
            inverse = linalg.solve_triangular(r, np.eye(columns), check_finite=False)
            amplification = np.abs(inverse).sum(0).max(initial=0)
            if amplification < _ALIASED:
                return q, np.arange(columns), inverse
    # Householder QR cannot skip a column, so a deficient matrix takes the slower way.
    return _gram_schmidt(x)


def complement(columns: Array) -> Array:
    """Orthonormal rows that are orthogonal to independent columns."""
    return np.asarray(np.linalg.qr(columns, mode="complete").Q[:, columns.shape[1] :].T)


def _by_cholesky(x: Array) -> tuple[Array, Array, Array] | None:
    """`orthogonalise` from X'X, which is many times faster; None where squaring the columns has cost digits."""
    columns = x.shape[1]
    packed = sparse.csr_array(x) if np.count_nonzero(x) < _SPARSE * x.size else x  # indicators of many levels
    gram = packed.T @ packed
    root, failed = linalg.lapack.dpotrf(gram if isinstance(gram, np.ndarray) else gram.toarray())
    if failed or root.diagonal().min() < _WELL_APART:
        return None
    inverse = np.ascontiguousarray(linalg.lapack.dtrtri(root)[0])
    basis = packed @ inverse
    probe = np.cos(np.arange(columns))
    is_orthonormal = np.abs(basis @ probe @ basis - probe).max() < _ORTHONORMAL
    return (basis, np.arange(columns), inverse) if is_orthonormal else None


def _gram_schmidt(x: Array) -> tuple[Array, Array, Array]:
    """`orthogonalise`, a column at a time."""
    most = min(x.shape)
    basis = np.zeros((most, len(x)))  # in rows, so that each is contiguous
    inverse = np.zeros((most, most))
    kept: list[int] = []
    for j, column in enumerate(x.T.copy()):
        rank = len(kept)
        along, rest = _split(column, basis[:rank])
        length = np.linalg.norm(rest)
        # The new direction is (column - kept columns @ weights) / length.
        weights = inverse[:rank, :rank] @ along
        if rank < most and 1 + np.abs(weights).sum() < _ALIASED * length:
            basis[rank] = rest / length
            inverse[:rank, rank] = -weights / length
            inverse[rank, rank] = 1 / length
            kept.append(j)
    rank = len(kept)
    return basis[:rank].T, np.array(kept, dtype=int), inverse[:rank, :rank]


def _split(column: Array, basis: Array) -> tuple[Array, Array]:
    """A column's coordinates along orthonormal rows, and the rest of it."""
    along = np.zeros(len(basis))
    rest = column
    for _ in range(2):  # the second pass removes what rounding left of the first
        step = basis @ rest
        rest = rest - step @ basis
        along = along + step
    return along, rest
