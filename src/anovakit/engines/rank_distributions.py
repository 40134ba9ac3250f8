"""The null distributions of Kruskal-Wallis's and Friedman's statistics, for samples too small for chi-squared.

Both statistics grow with the sum of R^2 / n over the groups, where R is a group's sum of n ranks. Ranks are doubled,
so that the mid-ranks of ties are whole numbers.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import permutations
from math import factorial, prod
from typing import NamedTuple

import numpy as np

from ..aliases import Array

SHUFFLES = 19_999  # where there are too many arrangements to count; p is then good to .003 near .05
_MOST_ARRANGEMENTS = 1_000_000
_MOST_LEVELS_COUNTED = 4  # within subjects; each subject has their factorial in orders
_TIED = 1 - 1e-12

Ranks = tuple[int, ...]


class Distribution(NamedTuple):
    values: Array  # ascending
    tail: Array  # the chance of each value or a larger one, and last that of one beyond them all

    def p(self, observed: float) -> float:
        return float(self.tail[np.searchsorted(self.values, observed * _TIED)])


def squares(sums: Array, sizes: Sequence[int] | int) -> Array:
    return np.asarray((np.square(sums) / np.asarray(sizes)).sum(-1))


def is_counted_between(sizes: Sequence[int]) -> bool:
    return factorial(sum(sizes)) // prod(map(factorial, sizes)) <= _MOST_ARRANGEMENTS


def is_counted_within(levels: int) -> bool:
    return levels <= _MOST_LEVELS_COUNTED


def _counted(values: Array, weights: Array) -> Distribution:
    order = values.argsort()
    return Distribution(values[order], np.r_[weights[order][::-1].cumsum()[::-1] / weights.sum(), 0])


def _sampled(values: Array) -> Distribution:
    """The observed arrangement counts as one more, so p is never 0."""
    return Distribution(np.sort(values), np.arange(SHUFFLES + 1, 0, -1) / (SHUFFLES + 1))


def _extended(states: Array, weights: Array, steps: Array) -> tuple[Array, Array]:
    """Every state plus every step, with equal results merged."""
    reached = (states[:, None] + steps).reshape(-1, states.shape[1])
    order = np.lexsort(reached.T)
    reached = reached[order]
    starts = np.flatnonzero(np.r_[True, (reached[1:] != reached[:-1]).any(1)])
    return reached[starts], np.add.reduceat(weights.repeat(len(steps))[order], starts)


@lru_cache(maxsize=64)
def between(ranks: Ranks, sizes: Ranks) -> Distribution:
    """Over the ways to deal the ranks to groups of these sizes."""
    k = len(sizes)
    if not is_counted_between(sizes):
        dealt = np.random.default_rng(0).permuted(np.broadcast_to(ranks, (SHUFFLES, len(ranks))), axis=1)
        return _sampled(squares(np.add.reduceat(dealt, np.cumsum(sizes) - sizes, axis=1), sizes))
    states = np.zeros((1, 2 * k), dtype=int)  # each group's count so far, then its sum
    weights = np.ones(1)
    for rank in ranks:
        states, weights = _extended(states, weights, np.hstack([np.eye(k, dtype=int), rank * np.eye(k, dtype=int)]))
        has_room = (states[:, :k] <= sizes).all(1)
        states, weights = states[has_room], weights[has_room]
    return _counted(squares(states[:, k:], sizes), weights)


@lru_cache(maxsize=64)
def within(subjects: tuple[Ranks, ...]) -> Distribution:
    """Over the orders of each subject's ranks."""
    k = len(subjects[0])
    if not is_counted_within(k):
        shuffled = np.random.default_rng(0).permuted(np.broadcast_to(subjects, (SHUFFLES, len(subjects), k)), axis=2)
        return _sampled(squares(shuffled.sum(1), len(subjects)))
    states = np.zeros((1, k), dtype=int)
    weights = np.ones(1)
    for ranks in subjects:
        states, weights = _extended(states, weights, np.array(list(permutations(ranks))))
    return _counted(squares(states, len(subjects)), weights)
