"""Restricted maximum likelihood for a covariance that is linear in its parameters.

The data are independent blocks with covariance V = sum of theta[k] * pieces[k]. Random effects and an
unstructured covariance differ only in their pieces. theta holds the entries of one or more covariance
matrices, which the optimiser sees as Cholesky factors, so that a variance of zero is an ordinary optimum.
The gradient and the Hessian are exact.

In the formulas G_k is a piece, C = (X' V^-1 X)^-1, P = V^-1 - V^-1 X C X' V^-1, and r = y - X beta.
Shapes name their axes: K parameters, p fixed columns, s rows of a block.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
from scipy import optimize

from ..aliases import Array
from ..design.reduce import r_factor
from ..progress import progress

# The first three are in units of the criterion, where a difference of 1 is about one standard error.
_STOP_GAIN = 1e-11  # the search stops when a Newton step would gain less
_ACCEPTED_GAIN = 1e-5  # rounding can stall it sooner; an end this near the optimum still counts
_BETTER_OPTIMUM = 1e-7  # a later start must win by more than rounding, so that ties go to the first
_TRUST_REGION = {
    "gtol": 1e-9,  # tight, so that _STOP_GAIN normally decides
    "maxiter": 200,  # Newton's method needs tens at most
    "initial_trust_radius": 0.5,  # half the starting SDs, so the first step cannot leap across zero
}
_LEAST_DIAGONAL = 1e-6  # keeps the scaling of a Hessian finite where a parameter has no effect
# Eigenvalues of a matrix scaled to a unit diagonal.
_SADDLE = -1e-5  # a Hessian's below this is more than rounding
_FLAT = 1e-7  # a Hessian's below this is a direction that the likelihood does not depend on
_DEPENDENT_PIECES = 1e-10  # the pieces' Gram matrix has one below this if a piece is a sum of others
_TINY = 1e-300  # in place of 0 as a divisor


class Inverse(Protocol):
    """V^-1 of some blocks, at one theta."""

    log_det: float  # of V

    def solve(self, values: Array) -> Array:
        """V^-1 times (..., blocks, s, columns) values."""

    def traces(self) -> tuple[Array, Array]:
        """(K,) tr(V^-1 G_k) and (K, K) tr(V^-1 G_k V^-1 G_l)."""


class Blocks(Protocol):
    """What the criterion asks of independent blocks, however they hold their pieces."""

    @property
    def rows(self) -> Array:
        """(blocks, s, p + 1) [X y]."""

    def inverse(self, theta: Array) -> Inverse:
        """It raises LinAlgError where V is not positive definite."""

    def times_pieces(self, values: Array) -> Array:
        """(K, blocks, s, columns) each piece times the values."""

    def gram(self) -> Array:
        """(K, K) tr(G_k G_l)."""


@dataclass(frozen=True)
class Stack:
    """Blocks of one size s, with the design in the first columns of `rows` and the outcome in the last."""

    pieces: Array  # (K, blocks, s, s), or (K, 1, s, s) where the blocks share their covariance
    rows: Array  # (blocks, s, p + 1)
    count: float = 1  # how many blocks each covariance stands for

    def inverse(self, theta: Array) -> Inverse:
        return _DenseInverse(self, theta)

    def times_pieces(self, values: Array) -> Array:
        return self.pieces @ values

    def gram(self) -> Array:
        return self.count * inner_products(self.pieces, self.pieces)


class _DenseInverse:
    def __init__(self, stack: Stack, theta: Array) -> None:
        self.stack = stack
        v = np.tensordot(theta, stack.pieces, 1)
        self.log_det = float(2 * stack.count * np.log(np.linalg.cholesky(v).diagonal(axis1=1, axis2=2)).sum())
        self.matrix = np.linalg.inv(v)

    def solve(self, values: Array) -> Array:
        return self.matrix @ values

    def traces(self) -> tuple[Array, Array]:
        relative = self.matrix @ self.stack.pieces  # V^-1 G
        count = self.stack.count
        return count * np.trace(relative, axis1=2, axis2=3).sum(1), count * inner_products(relative, relative.mT)


def shared(pieces: Array, rows: Array, count: float | None = None) -> Stack:
    """Blocks with one covariance. Only their cross-products matter, so many are replaced by a few."""
    blocks, *shape = rows.shape
    if blocks > rows[0].size:
        rows = r_factor(rows.reshape(blocks, -1)).reshape(-1, *shape)
    return Stack(pieces[:, None], rows, blocks if count is None else count)


def _joined(values: Array) -> Array:
    """(..., blocks, s, columns) to (..., blocks * s, columns), so that one product sums over the blocks."""
    return values.reshape(*values.shape[:-3], -1, values.shape[-1])


def inner_products(left: Array, right: Array) -> Array:
    """(K, K) tr(left[k]' right[l]), summed over any blocks."""
    return left.reshape(len(left), -1) @ right.reshape(len(right), -1).T


class Criterion:
    """-2 times the restricted log-likelihood at one theta, less its constant, and its derivatives.

    It raises LinAlgError where V is not positive definite.

    Attributes:
        value: log|V| + log|X' V^-1 X| + r' V^-1 r.
        beta: (p,) the generalised least-squares coefficients.
        covariance: (p, p) their covariance C.
    """

    def __init__(self, stacks: Sequence[Blocks], theta: Array) -> None:
        self.stacks = stacks
        self.theta = theta
        self.inverses = []  # V^-1 of each stack
        self.weighted = []  # V^-1 [X y] of each stack
        log_det_v = 0.0
        crosses = []
        for stack in stacks:
            inverse = stack.inverse(theta)
            log_det_v += inverse.log_det
            weighted = inverse.solve(stack.rows)
            self.inverses.append(inverse)
            self.weighted.append(weighted)
            crosses.append(_joined(stack.rows).T @ _joined(weighted))
        cross = np.sum(crosses, axis=0)  # [X y]' V^-1 [X y]
        # Of its Cholesky diagonal, the first p entries give |X' V^-1 X| and the last is sqrt(r' V^-1 r).
        root = np.linalg.cholesky(cross).diagonal()
        self.covariance = np.linalg.inv(cross[:-1, :-1])
        self.beta = self.covariance @ cross[:-1, -1]
        self.value = float(log_det_v + 2 * np.log(root[:-1]).sum() + root[-1] ** 2)

    @cached_property
    def _moved(self) -> list[tuple[Array, Array]]:
        """For each stack, G V^-1 [X y] and V^-1 G V^-1 [X y] for every piece G, each (K, rows, p + 1)."""
        moved = []
        for stack, inverse, weighted in zip(self.stacks, self.inverses, self.weighted, strict=True):
            left = stack.times_pieces(weighted)
            moved.append((_joined(left), _joined(inverse.solve(left))))
        return moved

    @cached_property
    def first(self) -> Array:
        """(K, p + 1, p + 1) [X y]' V^-1 G V^-1 [X y]."""
        parts = [_joined(weighted).T @ left for weighted, (left, _) in zip(self.weighted, self._moved, strict=True)]
        return np.sum(parts, axis=0)

    @cached_property
    def derivatives(self) -> tuple[Array, Array]:
        """The (K,) gradient and the (K, K) Hessian in theta.

        They are tr(P G_k) - y' P G_k P y and 2 y' P G_k P G_l P y - tr(P G_k P G_l), with P multiplied out so
        that no matrix is larger than a block.
        """
        to_residual = np.append(-self.beta, 1)  # r = [X y] @ to_residual
        # [X y] @ middle @ [X y]' = X C X' + r r', which serves the trace and the quadratic form at once.
        middle = np.pad(self.covariance, (0, 1)) + np.outer(to_residual, to_residual)
        gradient = -(self.first * middle).sum((1, 2))
        design_part = self.covariance @ self.first[:, :-1, :-1]  # C X' V^-1 G V^-1 X
        residual_part = (self.first @ to_residual)[:, :-1]  # X' V^-1 G V^-1 r
        hessian = -inner_products(design_part, design_part.mT)
        hessian -= 2 * residual_part @ self.covariance @ residual_part.T
        for inverse, (left, right) in zip(self.inverses, self._moved, strict=True):
            single, double = inverse.traces()
            gradient += single
            hessian += 2 * inner_products(left @ middle, right) - double
        return gradient, (hessian + hessian.T) / 2

    def inflated(self, uncertainty: Array) -> Array:
        """Kenward and Roger's (1997) covariance of beta, given the (K, K) covariance W of theta.

        It is C + 2 C (sum of W_kl (Q_kl - F_k C F_l)) C, with F_k = X' V^-1 G_k V^-1 X and
        Q_kl = X' V^-1 G_k V^-1 G_l V^-1 X. Their term in the second derivatives of V is 0, as V is linear.
        """
        first = self.first[:, :-1, :-1]
        bias = -(first @ self.covariance @ np.tensordot(uncertainty, first, 1)).sum(0)
        for left, right in self._moved:
            bias += (left.mT @ np.tensordot(uncertainty, right, 1)).sum(0)[:-1, :-1]
        return self.covariance + 2 * self.covariance @ bias @ self.covariance


@dataclass(frozen=True)
class Optimum:
    """A verified minimum of the criterion."""

    criterion: Criterion
    matrices: list[Array]  # the estimated covariance matrices
    uncertainty: Array  # (K, K) covariance of theta
    identified: bool  # whether the data tell all the parameters apart


def entries(sizes: Sequence[int]) -> list[tuple[int, int, int]]:
    """(matrix, row, column) of each parameter: the lower triangles, row by row."""
    return [(matrix, i, j) for matrix, size in enumerate(sizes) for i in range(size) for j in range(i + 1)]


def unit_matrices(size: int) -> Array:
    """(parameters, size, size) the derivative of one covariance matrix in each of its entries."""
    return np.array([matrices_of(unit, [size])[0] for unit in np.eye(len(entries([size])))])


class _Search:
    """The criterion as a function of phi, the entries of the Cholesky factors in units of a typical start."""

    def __init__(self, stacks: Sequence[Blocks], typical: Sequence[Array], stepped: Callable[[], object]) -> None:
        self.stacks = stacks
        self.stepped = stepped
        self.sizes = [len(factor) for factor in typical]
        self.entries = entries(self.sizes)
        self.units = np.array([np.linalg.norm(typical[matrix][i]) for matrix, i, _ in self.entries])
        self.curvature = self._curvature()
        # scipy asks for the value, the gradient and the Hessian of one point in separate calls.
        self._latest_point = b""
        self._latest: Criterion | None = None

    def _curvature(self) -> Array:
        """(K, K, K) such that theta[k] = phi @ curvature[k] @ phi / 2, from (L L')[i, j] = sum of L[i, c] L[j, c]."""
        index = {entry: k for k, entry in enumerate(self.entries)}
        products = np.zeros((len(index), len(index), len(index)))
        for (matrix, i, j), k in index.items():
            for column in range(j + 1):
                products[k, index[matrix, i, column], index[matrix, j, column]] = 1
        return (products + products.mT) * np.outer(self.units, self.units)

    def criterion(self, phi: Array) -> Criterion | None:
        """None where the covariance is not positive definite."""
        if phi.tobytes() != self._latest_point:
            self._latest_point = phi.tobytes()
            self._latest = None  # frees the last point's matrices before the next are made
            with suppress(np.linalg.LinAlgError):
                self._latest = Criterion(self.stacks, self.curvature @ phi @ phi / 2)
        return self._latest

    def value(self, phi: Array) -> float:
        criterion = self.criterion(phi)
        return np.inf if criterion is None else criterion.value

    def derivatives(self, phi: Array) -> tuple[Array, Array]:
        """The gradient and the Hessian in phi, by the chain rule."""
        criterion = self.criterion(phi)
        if criterion is None:  # the step is rejected for its value, but scipy needs finite derivatives
            return np.zeros(len(phi)), np.eye(len(phi))
        gradient, hessian = criterion.derivatives
        jacobian = self.curvature @ phi
        return gradient @ jacobian, jacobian.T @ hessian @ jacobian + np.tensordot(gradient, self.curvature, 1)

    def _stop_if_converged(self, intermediate_result: optimize.OptimizeResult) -> None:
        """scipy knows this kind of callback by the name of its parameter."""
        self.stepped()
        gain, _ = _remaining(*self.derivatives(intermediate_result.x))
        if gain < _STOP_GAIN:
            raise StopIteration

    # A trial step towards a singular fit may overflow or divide by 0. It is then rejected, and the end is verified.
    @np.errstate(divide="ignore", over="ignore", invalid="ignore")
    def descend(self, start: Sequence[Array]) -> Optimum | None:
        """The minimum that a start leads to, or None if the search ends anywhere else."""
        phi = optimize.minimize(
            self.value,
            np.array([start[matrix][i, j] for matrix, i, j in self.entries]) / self.units,
            jac=lambda phi: self.derivatives(phi)[0],
            hess=lambda phi: self.derivatives(phi)[1],
            method="trust-exact",
            callback=self._stop_if_converged,
            options=dict(_TRUST_REGION),
        ).x
        criterion = self.criterion(phi)
        gain, inverse_hessian = _remaining(*self.derivatives(phi))
        is_minimum = gain < _ACCEPTED_GAIN
        if criterion is None or not is_minimum:
            return None
        # The information is half the Hessian of -2 log L. The delta method carries its inverse from phi to theta.
        jacobian = self.curvature @ phi
        uncertainty = 2 * jacobian @ inverse_hessian @ jacobian.T
        return Optimum(criterion, matrices_of(criterion.theta, self.sizes), uncertainty, self._identified)

    @cached_property
    def _identified(self) -> bool:
        """Whether the pieces are linearly independent, so that no two values of theta give the same V."""
        gram = np.sum([stack.gram() for stack in self.stacks], axis=0)
        scale = np.sqrt(gram.diagonal().clip(_TINY))
        return bool(np.linalg.eigvalsh(gram / np.outer(scale, scale))[0] > _DEPENDENT_PIECES)


def matrices_of(theta: Array, sizes: Sequence[int]) -> list[Array]:
    """The symmetric matrices whose `entries` are theta."""
    matrices = [np.zeros((size, size)) for size in sizes]
    for (matrix, i, j), value in zip(entries(sizes), theta, strict=True):
        matrices[matrix][i, j] = value
        matrices[matrix][j, i] = value
    return matrices


def optimise(stacks: Sequence[Blocks], starts: Sequence[Sequence[Array]]) -> Optimum | None:
    """The best verified optimum from the starts, each a list of Cholesky factors; None if there is none."""
    with progress("steps of the mixed model") as bar:
        search = _Search(stacks, starts[0], bar.update)
        optima = [search.descend(start) for start in starts]
    best: Optimum | None = None
    for optimum in filter(None, optima):
        if best is None or optimum.criterion.value < best.criterion.value - _BETTER_OPTIMUM:
            best = optimum
    return best


def _remaining(gradient: Array, hessian: Array) -> tuple[float, Array]:
    """What a Newton step would still gain, infinite at a saddle, and the inverse of the curved directions."""
    scale = np.sqrt(np.abs(hessian.diagonal()).clip(_LEAST_DIAGONAL))
    values, vectors = np.linalg.eigh(hessian / np.outer(scale, scale))
    vectors = vectors / scale[:, None]
    gain = np.inf
    if values[0] > _SADDLE:
        gain = float(((gradient @ vectors) ** 2 / values.clip(_FLAT)).sum() / 2)  # g' H^-1 g / 2
    curved = values > _FLAT
    return gain, vectors[:, curved] / values[curved] @ vectors[:, curved].T
