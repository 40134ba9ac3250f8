"""Exact tests of counts: the chance of a table that is no likelier than the observed one, given its totals."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import special, stats

from ..aliases import Array

_MOST_COUNTS = 20_000_000  # in all the tables together
_SAMPLED = 100_000  # tables that stand in for more, with an error in p of .002 at most
_COUNTS_AT_A_TIME = 1_000_000
_TIED = 1e-7


class ExactP(NamedTuple):
    p: float
    is_counted: bool  # or else sampled


def fisher(counts: Array) -> ExactP:
    """That the rows and the columns are independent."""

    def log_weights(tables: Array) -> Array:
        return np.asarray(-special.gammaln(tables + 1).sum((-2, -1)))

    # Sorted, so that the order of levels is moot.
    rows, columns = np.sort(counts.sum(1)), np.sort(counts.sum(0))
    own = float(log_weights(counts))
    every = _every_table(rows, columns)
    if every is not None:
        return _counted(every, own)
    tables = stats.random_table(rows, columns, seed=np.random.default_rng(0))
    return _sampled(lambda size: log_weights(tables.rvs(size)), counts.size, own)


def multinomial(counts: Array, exposures: Array) -> ExactP:
    """That the groups share one rate."""
    order = exposures.argsort()
    shares = exposures[order] / exposures.sum()
    total = int(counts.sum())

    def log_weights(tables: Array) -> Array:
        return np.asarray((tables * np.log(shares) - special.gammaln(tables + 1)).sum(-1))

    own = float(log_weights(counts[order]))
    every = _every_split(total, shares)
    if every is not None:
        return _counted(every, own)
    rng = np.random.default_rng(0)
    return _sampled(lambda size: log_weights(rng.multinomial(total, shares, size)), len(counts), own)


def _counted(log_weights: Array, own: float) -> ExactP:
    return ExactP(min(float(special.softmax(log_weights)[log_weights <= own + _TIED].sum()), 1.0), True)


def _sampled(draw: Callable[[int], Array], cells: int, own: float) -> ExactP:
    """The observed table counts as one more, so p is never 0."""
    step = max(1, _COUNTS_AT_A_TIME // cells)
    sizes = (min(step, _SAMPLED - start) for start in range(0, _SAMPLED, step))
    rarer = sum(int(np.count_nonzero(draw(size) <= own + _TIED)) for size in sizes)
    return ExactP((1 + rarer) / (1 + _SAMPLED), False)


def _branches(least: Array, most: Array, cells: int) -> tuple[Array, Array] | None:
    """Each partial table with each count that its next cell can hold: its position, and that count."""
    choices = most - least + 1
    if choices.sum() * cells > _MOST_COUNTS:
        return None
    parent = np.repeat(np.arange(len(choices)), choices)
    return parent, least[parent] + np.arange(len(parent)) - (choices.cumsum() - choices)[parent]


def _every_table(rows: Array, columns: Array) -> Array | None:
    """The log weight of each table with these margins, filled in cell by cell; None if they are too many."""
    if len(rows) > len(columns):  # each partial table keeps a count for each row
        rows, columns = columns, rows
    unplaced = rows[None].copy()  # (tables, rows)
    weights = np.zeros(1)
    for total in columns[:-1]:
        left = np.full(len(weights), total)
        for row in range(len(rows)):
            least = (left - unplaced[:, row + 1 :].sum(1)).clip(0)
            branches = _branches(least, np.minimum(left, unplaced[:, row]), len(rows) * len(columns))
            if branches is None:
                return None
            parent, cell = branches
            unplaced = unplaced[parent]
            unplaced[:, row] -= cell
            left = left[parent] - cell
            weights = weights[parent] - special.gammaln(cell + 1)
    return np.asarray(weights - special.gammaln(unplaced + 1).sum(1))


def _every_split(total: int, shares: Array) -> Array | None:
    """The same for each way to deal the total to the groups."""
    left = np.array([total])
    weights = np.zeros(1)
    for share in shares[:-1]:
        branches = _branches(np.zeros_like(left), left, len(shares))
        if branches is None:
            return None
        parent, count = branches
        left = left[parent] - count
        weights = weights[parent] + count * np.log(share) - special.gammaln(count + 1)
    return np.asarray(weights + left * np.log(shares[-1]) - special.gammaln(left + 1))
