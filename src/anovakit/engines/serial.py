"""Errors along one or many series in time, whose correlation is rho^k for rows k steps apart.

With R that correlation, (1 - rho^2) R^-1 is tridiagonal: I - rho N + rho^2 (L - I), where N marks the neighbours and
the diagonal L counts them. So whitened cross-products are quadratics in rho, and R itself is a banded solve.
"""

import numpy as np
from scipy import linalg

from ..aliases import Array
from ..design.grouped import Grouped
from ..design.matrix import Design
from ..design.timeline import Timeline
from .bordered import Bordered

# The likelihood is searched on this grid of atanh(rho), and refined by a parabola. It ends at rho = ±.995.
_GRID = np.linspace(-3, 3, 601)
_STRIDE = 10  # of the first pass over it


def rows_in_time(design: Design, timeline: Timeline) -> Grouped:
    """The design's rows in the order of time. Absorbed groups stay so if no series leaves its group."""
    rows = design.of_rows().take(timeline.order)
    if rows.groups and np.diff(rows.group)[timeline.follows].any():
        return Grouped(design.dense()[timeline.order])
    return rows


def neighbours(follows: Array) -> Array:
    """(n,) 2 inside a series, 1 at its ends."""
    return np.r_[0, follows].astype(int) + np.r_[follows, 0]


class Serial:
    """The restricted likelihood of (m, n) least-squares residuals, and the covariance of the coefficients."""

    def __init__(self, x: Grouped, errors: Array, follows: Array) -> None:
        self._x = x
        self._follows = follows
        self._df = len(x) - x.width
        self._own = x.value[:, None] if x.groups else np.empty((len(x), 0))  # one column stands for all the groups'
        self._groups = x.along_groups(self._by_power(self._own))[..., 0] if x.groups else np.empty((3, 0))
        self._border = x.project(self._by_power(x.dense))  # (3, rank, p)
        moved = self._by_power(errors.T)
        self._with_errors = x.project(moved)  # (3, rank, m)
        self._squares = (moved * errors.T).sum(1)  # (3, m)

    def _by_power(self, values: Array) -> Array:
        """(3, n, k) the coefficients of 1, rho and rho^2 in (1 - rho^2) R^-1 values."""
        beside = np.zeros_like(values)
        beside[1:] += values[:-1] * self._follows[:, None]
        beside[:-1] += values[1:] * self._follows[:, None]
        return np.array([values, -beside, values * (neighbours(self._follows) - 1)[:, None]])

    def _whitened_fit(self, rho: float, outcomes: slice) -> tuple[Array, float]:
        """The sums of squares that generalised least squares leaves, and log det of its cross-products."""
        powers = rho ** np.arange(3)
        diagonal = powers @ self._groups
        groups = [len(diagonal)]
        with_groups, others = np.split(np.tensordot(powers, self._border, 1), groups)
        of_groups, of_others = np.split(np.tensordot(powers, self._with_errors[..., outcomes], 1), groups)
        others = others - with_groups.T / diagonal @ with_groups
        of_others = of_others - with_groups.T / diagonal @ of_groups
        explained = (1 / diagonal) @ of_groups**2 + (of_others * np.linalg.solve(others, of_others)).sum(0)
        log_det = np.log(diagonal).sum() + np.linalg.slogdet(others).logabsdet
        return powers @ self._squares[:, outcomes] - explained, log_det

    def _deviance(self, rho: float) -> Array:
        """(m,) -2 log L = df log(variance) + log det X' R^-1 X - series log(1 - rho^2)."""
        left, log_det = self._whitened_fit(rho, slice(None))
        series = 1 + np.count_nonzero(~self._follows)
        return np.asarray(self._df * np.log(left) + log_det - series * np.log1p(-(rho**2)))

    def best_rho(self) -> Array:
        coarse = _STRIDE * np.argmin([self._deviance(rho) for rho in np.tanh(_GRID[::_STRIDE])], axis=0)
        near = np.unique((coarse[:, None] + np.arange(-_STRIDE, _STRIDE + 1)).clip(0, len(_GRID) - 1))
        table = np.full((len(_GRID), len(coarse)), np.inf)
        table[near] = [self._deviance(rho) for rho in np.tanh(_GRID[near])]
        best = table.argmin(0).clip(1, len(_GRID) - 2)
        before, at, after = (table[best + offset, np.arange(len(best))] for offset in (-1, 0, 1))
        shift = np.nan_to_num((before - after) / (2 * np.abs(before - 2 * at + after))).clip(-1, 1)
        return np.tanh(_GRID[best] + shift * (_GRID[1] - _GRID[0]))

    def covariance(self, rho: Array) -> Bordered:
        """X' R X times the errors' variance, at each outcome's own rho."""
        x = self._x
        diagonals = []
        borders = []
        for outcome, own in enumerate(rho):
            variance = self._whitened_fit(own, slice(outcome, outcome + 1))[0] / self._df  # of the innovations
            bands = [np.r_[0, -own * self._follows], 1 + own**2 * (neighbours(self._follows) - 1)]
            correlated = variance * linalg.solveh_banded(bands, np.hstack([x.dense, self._own]))
            with_dense, with_groups = np.hsplit(x.project(correlated), [x.dense.shape[1]])
            diagonals.append(with_groups[: x.groups].reshape(x.groups, 1, 1))
            borders.append(with_dense)
        return Bordered(np.array(diagonals), np.array(borders))
