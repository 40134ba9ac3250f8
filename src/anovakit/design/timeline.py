"""Whether the rows are a series in time, so that neighbours may share their errors."""

from typing import NamedTuple

import numpy as np

from ..aliases import Array
from .reduce import by_code
from .study import Study

_FEWEST_ROWS = 20  # a shorter series can neither show autocorrelation nor have it estimated
_FEWEST_IN_A_SERIES = 10
_TOLERANCE = 0.12  # of a step: months run from 28 to 31 days
_REGULAR_SHARE = 0.75  # of the steps; the others are weekends and gaps
_LARGE = 10_000  # rows, past which a sample is looked at before all are sorted


class Timeline(NamedTuple):
    name: str
    order: Array  # (n,) the rows in the order of time, one series after another
    follows: Array  # (n - 1,) whether each of those after the first continues the series before it


def timeline(study: Study) -> Timeline | None:
    """By an evenly spaced covariate, or else by a date or time column that the formula does not use."""
    plan = study.plan
    if not study.has_rows or not plan.covariates or plan.subject or plan.is_mixed_model or study.n < _FEWEST_ROWS:
        return None
    rows = study.bound.rows
    candidates = rows.numbers | {name: rows.clues[name] for name in plan.clocks}
    groupings = [np.zeros(study.n, dtype=int)]  # one series; or one for each cell, as with several regions
    if plan.coded and study.cells.n.min() >= _FEWEST_IN_A_SERIES:
        groupings.append(study.cell_of_row)
    for name, times in candidates.items():
        if study.n > _LARGE and not _starts_evenly(times):
            continue
        by_time = times.argsort()
        for series in groupings:
            order = by_time[by_code(series[by_time])]
            follows = np.diff(series[order]) == 0
            steps = np.diff(times[order])[follows]
            if steps.min() > 0 and _are_even(steps):
                return Timeline(name, order, follows)
    return None


def _are_even(steps: Array) -> bool:
    usual = np.median(steps)
    return bool(np.mean(np.abs(steps - usual) <= _TOLERANCE * usual) >= _REGULAR_SHARE)


def _starts_evenly(times: Array) -> bool:
    earliest = times.min()
    start = np.unique(times[times <= earliest + (times.max() - earliest) / 50])
    return len(start) > 2 and _are_even(np.diff(start))
