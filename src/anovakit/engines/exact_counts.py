"""Exact tests that groups share one probability or rate, given the total of their events."""

from math import prod

import numpy as np
from scipy import special

from ..aliases import Array

_MOST_TABLES = 2_000_000  # past this a fixed sample of them stands in, whose p is good to .002
_SAMPLED = 100_000
_TIED = 1e-7


def is_counted(counts: Array, sizes: Array, is_binomial: bool) -> bool:
    return prod(map(len, _possible(_rarer(counts, sizes, is_binomial), sizes, is_binomial)[:-1])) <= _MOST_TABLES


def _rarer(counts: Array, sizes: Array, is_binomial: bool) -> Array:
    return sizes - counts if is_binomial and 2 * counts.sum() > sizes.sum() else counts


def _possible(counts: Array, sizes: Array, is_binomial: bool) -> list[range]:
    total = int(counts.sum())
    return [range(1 + (min(total, int(size)) if is_binomial else total)) for size in sizes]


def _log_weights(counts: Array, sizes: Array | float, is_binomial: bool) -> Array:
    own = -special.gammaln(sizes - counts + 1) if is_binomial else counts * np.log(sizes)
    return np.asarray(own - special.gammaln(counts + 1))


def exact_p(counts: Array, sizes: Array, is_binomial: bool) -> float:
    """The chance of a table no likelier than this one: Fisher's test, or for rates the multinomial test."""
    counts = _rarer(counts, sizes, is_binomial)
    total = int(counts.sum())
    own = _log_weights(counts, sizes, is_binomial).sum() + _TIED
    if not is_counted(counts, sizes, is_binomial):
        rng = np.random.default_rng(0)
        ordered = np.sort(sizes)  # so that the order of the groups is moot
        if is_binomial:
            tables = rng.multivariate_hypergeometric(ordered.astype(int), total, _SAMPLED)
        else:
            tables = rng.multinomial(total, ordered / sizes.sum(), _SAMPLED)
        return float((1 + np.sum(_log_weights(tables, ordered, is_binomial).sum(1) <= own)) / (1 + _SAMPLED))
    used, weights = np.zeros((2, 1))
    for values, size in zip(_possible(counts, sizes, is_binomial)[:-1], sizes, strict=False):
        used = np.add.outer(used, values).ravel()
        weights = np.add.outer(weights, _log_weights(np.array(values), size, is_binomial)).ravel()
        used, weights = used[used <= total], weights[used <= total]
    weights = weights + _log_weights(total - used, sizes[-1], is_binomial)  # -inf where the last group is overfull
    return float(special.softmax(weights)[weights <= own].sum().clip(max=1))
