"""Whether the rows and the columns of a table of counts are independent."""

import numpy as np
from scipy import special, stats

from ..aliases import Array
from .finding import Test

_LEAST_EXPECTED = 5  # in any cell, for the chi-squared approximation
_MOST_TABLES = 1_000_000  # past this a fixed sample of them stands in, whose p has an error of .002 at most
_SAMPLES, _SAMPLE_SIZE = 20, 5_000
_TIED = 1e-7


def independence(counts: Array) -> Test:
    """Pearson's test without continuity correction, or Fisher's. No row or column may be empty."""
    rows, columns = counts.sum(1), counts.sum(0)
    expected = np.outer(rows, columns) / counts.sum()
    if expected.min() >= _LEAST_EXPECTED:
        chi2 = float((np.square(counts - expected) / expected).sum())
        df = float((len(rows) - 1) * (len(columns) - 1))
        return Test("chi2", chi2, df, np.nan, float(special.chdtrc(df, chi2)), "none")
    own = -special.gammaln(counts + 1).sum() + _TIED
    # Sorted, so that the order of levels is moot.
    rows, columns = np.sort(rows), np.sort(columns)
    weights = _every_log_weight(rows, columns)
    if weights is not None:
        p = min(float(special.softmax(weights)[weights <= own].sum()), 1.0)
        return Test("fisher", np.nan, np.nan, np.nan, p, "none")
    tables = stats.random_table(rows, columns, seed=np.random.default_rng(0))
    rarer = sum(np.sum(-special.gammaln(tables.rvs(_SAMPLE_SIZE) + 1).sum((1, 2)) <= own) for _ in range(_SAMPLES))
    return Test("fisher.sampled", np.nan, np.nan, np.nan, float((1 + rarer) / (1 + _SAMPLES * _SAMPLE_SIZE)), "none")


def _every_log_weight(rows: Array, columns: Array) -> Array | None:
    """Of each table with these margins, filled in cell by cell; None if they are too many."""
    unplaced = rows[None].copy()  # (tables, rows)
    weights = np.zeros(1)
    for total in columns[:-1]:
        left = np.full(len(weights), total)
        for row in range(len(rows)):
            least = (left - unplaced[:, row + 1 :].sum(1)).clip(0)
            choices = np.minimum(left, unplaced[:, row]) - least + 1
            if choices.sum() > _MOST_TABLES:
                return None
            parent = np.repeat(np.arange(len(weights)), choices)
            cell = least[parent] + np.arange(len(parent)) - (choices.cumsum() - choices)[parent]
            unplaced, left, weights = unplaced[parent], left[parent] - cell, weights[parent] - special.gammaln(cell + 1)
            unplaced[:, row] -= cell
    return np.asarray(weights - special.gammaln(unplaced + 1).sum(1))
