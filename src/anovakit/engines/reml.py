"""Restricted maximum likelihood for a covariance that is linear in its parameters.

The data are independent blocks with covariance V = sum of theta[k] * pieces[k]. Random effects and an
unstructured covariance differ only in their pieces. theta holds the entries of one or more covariance
matrices, which the optimiser sees as Cholesky factors, so that a variance of zero is an ordinary optimum.
The gradient and the Hessian are exact.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import optimize

from ..aliases import Array
from ..design.reduce import r_factor


@dataclass(frozen=True)
class Stack:
    """Blocks of one size s, with the design in the first columns of `rows` and the outcome in the last."""

    pieces: Array  # (K, blocks, s, s), or (K, 1, s, s) where the blocks share their covariance
    rows: Array  # (blocks, s, p + 1)
    count: float = 1  # how many blocks each covariance stands for


def shared(pieces: Array, rows: Array, count: float | None = None) -> Stack:
    """Blocks with one covariance. Only their cross-products matter, so many are replaced by a few."""
    blocks, *shape = rows.shape
    if blocks > rows[0].size:
        rows = r_factor(rows.reshape(blocks, -1)).reshape(-1, *shape)
    return Stack(pieces[:, None], rows, blocks if count is None else count)


def _flat(values: Array) -> Array:
    return values.reshape(*values.shape[:-3], -1, values.shape[-1])


class Criterion:
    """-2 times the restricted log-likelihood at one theta, less its constant, and its derivatives."""

    def __init__(self, stacks: Sequence[Stack], theta: Array) -> None:
        self.stacks, self.theta = stacks, theta
        matrices = [np.tensordot(theta, stack.pieces, 1) for stack in stacks]
        roots = [np.linalg.cholesky(v).diagonal(axis1=1, axis2=2) for v in matrices]
        self.inverses = [np.linalg.inv(v) for v in matrices]
        self.weighted = [inverse @ stack.rows for inverse, stack in zip(self.inverses, stacks, strict=True)]
        cross = np.sum([_flat(s.rows).T @ _flat(w) for s, w in zip(stacks, self.weighted, strict=True)], axis=0)
        root = np.linalg.cholesky(cross).diagonal()
        self.covariance = np.linalg.inv(cross[:-1, :-1])
        self.beta = self.covariance @ cross[:-1, -1]
        log_v = sum(2 * stack.count * np.log(r).sum() for stack, r in zip(stacks, roots, strict=True))
        self.value = float(log_v + 2 * np.log(root[:-1]).sum() + root[-1] ** 2)

    @cached_property
    def _moved(self) -> list[tuple[Array, Array]]:
        """For each stack, G V^-1 [X y] and V^-1 G V^-1 [X y], for every piece G."""
        left = [stack.pieces @ w for stack, w in zip(self.stacks, self.weighted, strict=True)]
        return [(_flat(g), _flat(inverse @ g)) for g, inverse in zip(left, self.inverses, strict=True)]

    @cached_property
    def first(self) -> Array:
        """(K, p + 1, p + 1) [X y]' V^-1 G V^-1 [X y]."""
        return np.sum([_flat(w).T @ g for w, (g, _) in zip(self.weighted, self._moved, strict=True)], axis=0)

    @cached_property
    def derivatives(self) -> tuple[Array, Array]:
        """The gradient and the Hessian in theta."""
        size, residual = len(self.theta), np.append(-self.beta, 1)
        both = np.pad(self.covariance, (0, 1)) + np.outer(residual, residual)
        gradient = -(self.first * both).sum((1, 2))
        spread, pull = self.covariance @ self.first[:, :-1, :-1], (self.first @ residual)[:, :-1]
        hessian = -spread.reshape(size, -1) @ spread.mT.reshape(size, -1).T - 2 * pull @ self.covariance @ pull.T
        for stack, inverse, (left, right) in zip(self.stacks, self.inverses, self._moved, strict=True):
            relative = inverse @ stack.pieces
            gradient += stack.count * np.trace(relative, axis1=2, axis2=3).sum(1)
            hessian -= stack.count * relative.reshape(size, -1) @ relative.mT.reshape(size, -1).T
            hessian += 2 * (left @ both).reshape(size, -1) @ right.reshape(size, -1).T
        return gradient, (hessian + hessian.T) / 2

    def inflated(self, uncertainty: Array) -> Array:
        """Kenward and Roger's covariance of beta, given the (K, K) covariance of theta."""
        first = self.first[:, :-1, :-1]
        bias = -(first @ self.covariance @ np.tensordot(uncertainty, first, 1)).sum(0)
        for left, right in self._moved:
            bias += (left.mT @ np.tensordot(uncertainty, right, 1)).sum(0)[:-1, :-1]
        return self.covariance + 2 * self.covariance @ bias @ self.covariance


@dataclass(frozen=True)
class Optimum:
    criterion: Criterion
    matrices: list[Array]  # the estimated covariance matrices
    uncertainty: Array  # (K, K) covariance of theta
    identified: bool  # whether the data tell all the parameters apart


def entries(sizes: Sequence[int]) -> list[tuple[int, int, int]]:
    """(matrix, row, column) of each parameter: the lower triangles, row by row."""
    return [(t, i, j) for t, size in enumerate(sizes) for i in range(size) for j in range(i + 1)]


def optimise(stacks: Sequence[Stack], starts: Sequence[Sequence[Array]]) -> Optimum | None:
    """The best verified optimum from the starts, each a list of Cholesky factors; None if there is none."""
    sizes = [len(factor) for factor in starts[0]]
    index = {entry: k for k, entry in enumerate(entries(sizes))}
    # theta[k] = phi @ curvature[k] @ phi / 2, where phi holds the Cholesky factors in units of the first start.
    unit = np.array([np.linalg.norm(starts[0][t][i]) for t, i, _ in index])
    curvature = np.zeros((len(index),) * 3)
    for (t, i, j), k in index.items():
        for column in range(j + 1):
            curvature[k, index[t, i, column], index[t, j, column]] = 1
    curvature = (curvature + curvature.mT) * np.outer(unit, unit)
    latest: dict[bytes, Criterion | None] = {}

    def at(phi: Array) -> Criterion | None:
        if phi.tobytes() not in latest:
            latest.clear()
            try:
                latest[phi.tobytes()] = Criterion(stacks, curvature @ phi @ phi / 2)
            except np.linalg.LinAlgError:
                latest[phi.tobytes()] = None
        return latest[phi.tobytes()]

    def derivatives(phi: Array) -> tuple[Array, Array]:
        if (criterion := at(phi)) is None:
            return np.zeros(len(phi)), np.eye(len(phi))
        (gradient, hessian), jacobian = criterion.derivatives, curvature @ phi
        return gradient @ jacobian, jacobian.T @ hessian @ jacobian + np.tensordot(gradient, curvature, 1)

    def converged(intermediate_result: optimize.OptimizeResult) -> None:
        if _remaining(*derivatives(intermediate_result.x))[0] < 1e-11:
            raise StopIteration

    best: Optimum | None = None
    for start in starts:
        phi = optimize.minimize(
            lambda phi: np.inf if (criterion := at(phi)) is None else criterion.value,
            np.array([start[t][i, j] for t, i, j in index]) / unit,
            jac=lambda phi: derivatives(phi)[0],
            hess=lambda phi: derivatives(phi)[1],
            method="trust-exact",
            callback=converged,
            options={"gtol": 1e-9, "maxiter": 200, "initial_trust_radius": 0.5},
        ).x
        criterion, (gain, inverse) = at(phi), _remaining(*derivatives(phi))
        if criterion is not None and gain < 1e-5 and (best is None or criterion.value < best.criterion.value - 1e-7):
            matrices = [np.zeros((size, size)) for size in sizes]
            for (t, i, j), k in index.items():
                matrices[t][i, j] = matrices[t][j, i] = criterion.theta[k]
            jacobian = curvature @ phi
            best = Optimum(criterion, matrices, 2 * jacobian @ inverse @ jacobian.T, _identified(stacks))
    return best


def _remaining(gradient: Array, hessian: Array) -> tuple[float, Array]:
    """What a Newton step would still gain, infinite at a saddle, and the inverse of the curved directions."""
    scale = np.sqrt(np.abs(hessian.diagonal()).clip(1e-6))
    values, vectors = np.linalg.eigh(hessian / np.outer(scale, scale))
    vectors = vectors / scale[:, None]
    gain = float(((gradient @ vectors) ** 2 / values.clip(1e-7)).sum() / 2) if values[0] > -1e-5 else np.inf
    curved = values > 1e-7
    return gain, vectors[:, curved] / values[curved] @ vectors[:, curved].T


def _identified(stacks: Sequence[Stack]) -> bool:
    flat = [stack.pieces.reshape(len(stack.pieces), -1) for stack in stacks]
    gram = np.sum([stack.count * f @ f.T for stack, f in zip(stacks, flat, strict=True)], axis=0)
    scale = np.sqrt(gram.diagonal().clip(1e-300))
    return bool(np.linalg.eigvalsh(gram / np.outer(scale, scale))[0] > 1e-10)
