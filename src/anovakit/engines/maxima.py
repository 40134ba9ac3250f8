"""The distribution of the largest of several t statistics: Tukey's for all pairs, Dunnett's for any family.

With S(w) the chance that the largest normal statistic exceeds w, and s the estimated over the true SD,
p = E[S(|t| s)]. S is tabulated once for a family, so each p-value costs one short sum. Both integrals use
the trapezoid rule, which converges geometrically for these smooth, fast-decaying integrands.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import optimize, special, stats
from scipy.interpolate import CubicSpline

from ..aliases import Array
from .distributions import t_critical, t_tails

_KNOTS = np.concatenate([np.arange(0, 7, 0.02), np.geomspace(7, 37, 60)])  # S(37) is about 1e-300
_ALMOST_1 = np.nextafter(1, 0)
_STEPS = np.arange(-5, 4.001, 0.05)


@dataclass(frozen=True)
class Maximum:
    """The largest absolute value among `size` correlated t statistics."""

    size: int
    log_ratio: Callable[[Array], Array]  # log of S(w) over the tail of one statistic

    def tail(self, t: Array, df: Array) -> Array:
        t, df = np.broadcast_arrays(np.abs(t), df)
        # The ratio is averaged over log s under the weight that gives one t's own tail, and multiplies that
        # tail, so that relative accuracy holds however small p is. The nodes sit on that weight's peak.
        v = np.minimum(df, 1e12)[..., None]
        log_s = np.sinh(_STEPS) / np.sqrt(2 * v) - np.log1p(t[..., None] ** 2 / v) / 2
        w = t[..., None] * np.exp(log_s)
        log_weight = v * (log_s - np.expm1(2 * log_s) / 2) + special.log_ndtr(-w)
        weight = np.exp(log_weight - log_weight.max(-1, keepdims=True)) * np.cosh(_STEPS)
        ratio = (weight * np.exp(self.log_ratio(np.minimum(w, _KNOTS[-1])))).sum(-1) / weight.sum(-1)
        return np.minimum(t_tails(t, df) * np.where(np.isinf(t), 1, ratio.clip(1, self.size)), 1)

    def critical(self, alpha: float, df: Array) -> Array:
        """The value that the largest statistic exceeds with chance alpha."""
        values, back = np.unique(np.where(np.isnan(df), np.inf, df).round(9), return_inverse=True)
        bonferroni = np.log(t_critical(alpha / self.size, values))
        root = optimize.newton(lambda x: np.log(self.tail(np.exp(x), values) / alpha), bonferroni, tol=1e-9, disp=False)
        return np.where(np.isnan(df), np.nan, np.exp(np.atleast_1d(root))[back])


def _tabulated(size: int, tail: Array) -> Maximum:
    ratio = np.clip(tail / (2 * special.ndtr(-_KNOTS)), 1, size)
    return Maximum(size, CubicSpline(_KNOTS, np.log(ratio)))


@lru_cache(maxsize=128)
def all_pairs(means: int) -> Maximum:
    """Every difference among independent means: the studentized range over the square root of 2."""
    width = _KNOTS[:, None] * np.sqrt(2)
    step = 0.25 if means <= 12 else 0.125
    z = width / 2 + np.arange(-8, 8, step)  # where the largest mean lies
    top = special.ndtr(z)
    outside = -np.expm1((means - 1) * np.log1p(-np.minimum(special.ndtr(z - width) / top, _ALMOST_1)))
    density = means * np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi) * top ** (means - 1)
    return _tabulated(means * (means - 1) // 2, (density * outside).sum(1) * step)


def family(correlation: Array) -> Maximum:
    """Any correlated family. It is exact for one common factor, as in comparisons with a shared control.

    What that leaves out is added from a fixed Sobol sample of directions, so results never vary.
    """
    size = len(correlation)
    loadings = _loadings(correlation)
    tail = _one_factor_tail(loadings)
    nearest = np.outer(loadings, loadings) + np.diag(1 - loadings**2)
    if np.abs(nearest - correlation).max() > 1e-8:
        tail *= _sampled_ratio(correlation, nearest)
    return _tabulated(size, tail)


def _loadings(correlation: Array) -> Array:
    loadings = np.sqrt(np.abs(correlation - np.eye(len(correlation))).max(1))
    for _ in range(500):
        values, vectors = np.linalg.eigh(correlation - np.diag(1 - loadings**2))
        before, loadings = loadings, (vectors[:, -1] * np.sqrt(values[-1].clip(0))).clip(-0.995, 0.995)
        if np.abs(loadings**2 - before**2).max() < 1e-11:
            break
    return loadings


def _one_factor_tail(loadings: Array) -> Array:
    step = min(0.25, np.sqrt(1 - loadings**2).min() / 2)
    z, w = np.arange(step / 2, 40, step), _KNOTS[:, None]
    log_inside = np.zeros((len(w), len(z)))
    for loading, count in zip(*np.unique(np.abs(loadings).round(10), return_counts=True), strict=True):
        own = np.sqrt(1 - loading**2)
        outside = special.ndtr((loading * z - w) / own) + special.ndtr((-loading * z - w) / own)
        log_inside += count * np.log1p(-np.minimum(outside, _ALMOST_1))
    return -np.expm1(log_inside) @ np.exp(-(z**2) / 2) * step * np.sqrt(2 / np.pi)


def _sampled_ratio(correlation: Array, nearest: Array) -> Array:
    """S under one correlation over S under another. Given a direction, the radius is a chi variable."""
    size = len(correlation)
    normal = special.ndtri(stats.qmc.Sobol(size, rng=0).random_base2(19 if size <= 12 else 15) + 2.0**-32)
    directions = normal / np.linalg.norm(normal, axis=1, keepdims=True)
    grid, knots = np.linspace(0, 1, 1001)[1:], np.linspace(0, 10, 101)
    beyond = special.chdtrc(size, (knots[:, None] / grid) ** 2)
    tails = []
    for matrix in (correlation, nearest):
        values, vectors = np.linalg.eigh(matrix)
        reach = np.abs(directions @ (vectors * np.sqrt(values.clip(0)) @ vectors.T)).max(1).clip(1e-3, 1 - 1e-12)
        below, part = np.divmod(reach * 1000 - 1, 1)
        share = np.bincount(below.astype(int), 1 - part, 1000) + np.bincount(below.astype(int) + 1, part, 1000)
        tails.append(beyond @ share)
    # Far in the tail few directions count and both families approach Bonferroni's bound, so the ratio fades.
    ratio = CubicSpline(knots, tails[0] / tails[1])(np.minimum(_KNOTS, 10))
    return 1 + (ratio - 1) * special.expit((7 - _KNOTS) * 4)
