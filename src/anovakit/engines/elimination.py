"""One large block of linked random effects, inverted by eliminating the term that has the most.

With Z1 that term and Z2 the others, V = A + Z2 G2 Z2', where A = sigma^2 I + Z1 G1 Z1' is inverted group by group.
By Woodbury, V^-1 = A^-1 - A^-1 Z2 H Z2' A^-1, with S = Z2' A^-1 Z2, R = (I + G2 S)^-1 and H = R G2. Only I + G2 S
is factored, and no G is inverted, so a variance may be 0. The piece of a parameter of G is Z E Z', for a 0/1 matrix E.
Shapes name their axes: n rows, g groups and s effects of one term, m columns of Z2, K parameters.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np
from scipy import linalg, sparse

from ..aliases import Array
from .reml import inner_products, matrices_of, unit_matrices

_DENSE_ENTRIES = 4_000_000  # of Z1' V^-1 Z2 that are held at a time


class LinkedStack:
    """All the (n, p + 1) rows [X y] as one block. `shapes` has each term's (g, s), in the order of Z's columns."""

    def __init__(self, shapes: Sequence[tuple[int, int]], z: sparse.csr_array, rows: Array) -> None:
        self.shapes = shapes
        self.z = z
        self.rows = rows[None]
        widths = [groups * size for groups, size in shapes]
        self.largest = int(np.argmax(widths))
        self.others = [i for i in range(len(shapes)) if i != self.largest]
        self.patterns = [unit_matrices(size) for _, size in shapes]  # a group's part of E, for each term's parameters
        self.parameters = _spans([len(patterns) for patterns in self.patterns])
        self.columns = _spans(widths)
        self.other_columns = dict(zip(self.others, _spans([widths[i] for i in self.others]), strict=True))

        self.z1 = z[:, self.columns[self.largest]]
        self.z2 = sparse.hstack([z[:, self.columns[i]] for i in self.others], format="csr")
        size = shapes[self.largest][1]
        self.z1_z1 = (self.z1.T @ self.z1 @ np.tile(np.eye(size), (shapes[self.largest][0], 1))).reshape(-1, size, size)
        self.z1_z2 = (self.z1.T @ self.z2).tocsr()
        self.z2_z2 = (self.z2.T @ self.z2).tocsr()

    def inverse(self, theta: Array) -> "Eliminated":
        return Eliminated(self, theta)

    @cached_property
    def _selectors(self) -> list[sparse.csr_array]:
        """E for each parameter but the residual variance."""
        sizes = [size for _, size in self.shapes]
        terms = range(len(sizes))
        return [self.repeated(terms, matrices_of(unit, sizes)) for unit in np.eye(self.parameters[-1].stop)]

    def repeated(self, terms: Sequence[int], matrices: Sequence[Array]) -> sparse.csr_array:
        """The block diagonal that has each of these terms' matrices once for each of its groups."""
        blocks = [_block_diagonal(np.tile(matrices[i], (self.shapes[i][0], 1, 1))) for i in terms]
        joined = sparse.block_diag(blocks, format="csr")
        joined.eliminate_zeros()
        return joined

    def times_pieces(self, values: Array) -> Array:
        sums = self.z.T @ values[0]
        return np.stack([*(self.z @ (selector @ sums) for selector in self._selectors), values[0]])[:, None]

    def gram(self) -> Array:
        cross = (self.z.T @ self.z).tocsr()
        selected = [selector @ cross for selector in self._selectors]
        random = np.array([[left.multiply(right.T).sum() for right in selected] for left in selected])
        return _bordered(random, np.array([part.trace() for part in selected]), self.z.shape[0])


class Eliminated:
    """V^-1 at one theta."""

    def __init__(self, stack: LinkedStack, theta: Array) -> None:
        self.stack = stack
        self.theta = theta
        self.variance = theta[-1]
        if not (self.variance > 0 and np.isfinite(theta).all()):
            raise np.linalg.LinAlgError("The covariance is not positive definite.")
        matrices = matrices_of(theta[:-1], [size for _, size in stack.shapes])
        g1 = matrices[stack.largest]
        self.g2 = stack.repeated(stack.others, matrices)

        own = np.eye(len(g1)) + stack.z1_z1 @ g1 / self.variance
        self.damping = np.linalg.inv(own) / self.variance  # (g, s, s) Z1' A^-1 = damping Z1'
        self.shrinkage = _block_diagonal(g1 @ self.damping)  # sigma^2 A^-1 = I - Z1 shrinkage Z1'
        explained = stack.z1_z2.T.tocsr() @ (self.shrinkage @ stack.z1_z2)
        self.schur = (stack.z2_z2.toarray() - explained.toarray()) / self.variance  # S
        system = self.g2 @ self.schur
        system[np.diag_indices_from(system)] += 1
        self.factors, self.pivots, _ = linalg.lapack.dgetrf(system)
        log_det_a = stack.z.shape[0] * np.log(self.variance) + np.linalg.slogdet(own).logabsdet.sum()
        self.log_det = float(log_det_a + np.log(np.abs(self.factors.diagonal())).sum())
        if not np.isfinite(self.log_det):
            raise np.linalg.LinAlgError("The covariance is singular.")

    def _solve_largest(self, values: Array) -> Array:
        """A^-1 values."""
        return (values - self.stack.z1 @ (self.shrinkage @ (self.stack.z1.T @ values))) / self.variance

    def solve(self, values: Array) -> Array:
        if values.ndim > 2:
            return np.stack([self.solve(part) for part in values])
        z2 = self.stack.z2
        weighted = self._solve_largest(values)
        effects = linalg.lu_solve((self.factors, self.pivots), self.g2 @ (z2.T @ weighted), check_finite=False)
        return weighted - self._solve_largest(z2 @ effects)

    def _r(self) -> Array:
        workspace, _ = linalg.lapack.dgetri_lwork(len(self.schur))
        return np.ascontiguousarray(linalg.lapack.dgetri(self.factors, self.pivots, lwork=int(workspace))[0])

    def conditional_variances(self, combinations: sparse.csr_array) -> Array:
        """Of sparse combinations of the random effects, given the data and beta.

        The others have the covariance H. Given those too, the largest term's have sigma^2 shrinkage.
        """
        stack = self.stack
        on_largest = combinations[:, stack.columns[stack.largest]]
        shrunk = on_largest @ self.shrinkage
        on_others = sparse.hstack([combinations[:, stack.columns[i]] for i in stack.others]) - shrunk @ stack.z1_z2
        h = self.g2 @ self._r().T
        step = max(_DENSE_ENTRIES // len(h), 1)
        parts = (on_others.tocsr()[start : start + step] for start in range(0, on_others.shape[0], step))
        through_others = np.concatenate([np.vecdot(part @ h, part.toarray()) for part in parts])
        return np.asarray(self.variance * shrunk.multiply(on_largest).sum(1) + through_others)

    def traces(self) -> tuple[Array, Array]:
        """With T = Z' V^-1 Z they are tr(E_k T) and tr(E_k T E_l T), taken over T's blocks term by term."""
        stack = self.stack
        r = self._r()
        single, double = self._traces_with_largest(r)
        t22 = self.schur @ r
        for i, rows in stack.other_columns.items():
            groups, size = stack.shapes[i]
            own = np.einsum("gigj->ij", t22[rows, rows].reshape(groups, size, groups, size))
            single[stack.parameters[i]] = np.tensordot(stack.patterns[i], own)
            double[stack.parameters[i]] += self._traces_with_others(i, t22[rows])

        # The pieces, weighted by theta, add up to V. That gives the residual variance's traces from the rest.
        weights = self.theta[:-1]
        last = (stack.z.shape[0] - weights @ single) / self.variance
        edge = (single - double @ weights) / self.variance
        return np.append(single, last), _bordered(double, edge, (last - weights @ edge) / self.variance)

    def _traces_with_largest(self, r: Array) -> tuple[Array, Array]:
        """With J = Z1' A^-1 Z2 and M = Z1' A^-1 Z1, T12 is J R, and T11 is M - J H J', which is too large to form."""
        stack = self.stack
        patterns = stack.patterns[stack.largest]
        own = stack.parameters[stack.largest]
        groups, size = stack.shapes[stack.largest]
        count = len(self.theta) - 1
        m = len(r)
        j = _block_diagonal(self.damping) @ stack.z1_z2
        h = self.g2 @ r.T  # H is symmetric

        with_others = np.zeros((len(patterns), count))
        taken = np.empty((groups, size, size))  # the diagonal blocks of J H J'
        folded = np.zeros((len(patterns), m, m))  # J' E J H
        step = max(_DENSE_ENTRIES // (m * size), 1)
        for start in range(0, groups, step):
            part = j[start * size : (start + step) * size]
            with_others += self._traces_with_others(stack.largest, part @ r)
            part_h = (part @ h).reshape(-1, size, m)
            taken[start : start + step] = part_h @ part.toarray().reshape(part_h.shape).mT
            for total, pattern in zip(folded, patterns, strict=True):
                selector = _block_diagonal(np.tile(pattern, (len(part_h), 1, 1)))
                total += (selector @ part).T.tocsr() @ part_h.reshape(-1, m)

        blocks = patterns[:, None] @ (self.damping @ stack.z1_z1)  # E M
        taken = patterns[:, None] @ taken
        single = np.zeros(count)
        single[own] = np.einsum("kgii->k", blocks - taken)
        double = np.zeros((count, count))
        double[own] = with_others
        double[:, own] = with_others.T
        double[own, own] = inner_products(blocks, (blocks - 2 * taken).mT) + inner_products(folded, folded.mT)
        return single, double

    def _traces_with_others(self, term: int, t: Array) -> Array:
        """(the term's parameters, K - 1) tr(E_k t E_l t'), for t some of its groups' rows of Z' V^-1 Z2."""
        stack = self.stack
        patterns = stack.patterns[term]
        traces = np.zeros((len(patterns), len(self.theta) - 1))
        for other, columns in stack.other_columns.items():
            block = t[:, columns].reshape(-1, patterns.shape[1], *stack.shapes[other])
            products = np.tensordot(block, block, ((0, 2), (0, 2)))
            halfway = np.einsum("kij,iajb->kab", patterns, products)
            traces[:, stack.parameters[other]] = inner_products(halfway, stack.patterns[other])
        return traces


def _spans(lengths: Sequence[int]) -> list[slice]:
    return [slice(start, stop) for start, stop in pairwise(accumulate(lengths, initial=0))]


def _block_diagonal(blocks: Array) -> sparse.csr_array:
    """From (g, s, s) blocks."""
    return sparse.bsr_array((blocks, np.arange(len(blocks)), np.arange(len(blocks) + 1))).tocsr()


def _bordered(matrix: Array, edge: Array, corner: float) -> Array:
    """A symmetric matrix with one more row and column."""
    return np.block([[matrix, edge[:, None]], [edge, corner]])
