"""Whether the rows are a series in time, or one for each unit, so that neighbours may share their errors."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ..aliases import Array
from ..formula.terms import Term
from .reduce import by_code
from .study import Study
from .unit_names import names_a_clock

_FEWEST_ROWS = 20  # a shorter series can neither show autocorrelation nor have it estimated
_FEWEST_IN_A_SERIES = 10
_FEWEST_IN_A_PANEL = 3  # rows of each unit, on average
_TOLERANCE = 0.12  # of a step: months run from 28 to 31 days
_REGULAR_SHARE = 0.75  # of the steps; the others are weekends and gaps
_LARGE = 10_000  # rows, past which a sample is looked at before all are sorted


class Timeline(NamedTuple):
    name: str
    order: Array  # (n,) the rows in the order of time, one series after another
    follows: Array  # (n - 1,) whether each of those after the first continues the series before it
    unit: str | None  # the factor whose levels the series are, where it only gives each its own mean


def timeline(study: Study) -> Timeline | None:
    """By an evenly spaced covariate, or else by a date or time column: an unused one, or a factor such as the year."""
    plan = study.plan
    if not study.has_rows or not plan.covariates or plan.subject or plan.is_mixed_model or study.n < _FEWEST_ROWS:
        return None
    rows = study.bound.rows
    candidates = rows.numbers | {name: rows.clues[name] for name in plan.clocks} | _factors_of_time(study)
    for name, times in candidates.items():
        groupings = _panels(study, name, times) if name in plan.clocks or names_a_clock(name) else []
        if study.n <= _LARGE or _starts_evenly(times):
            groupings = [*_whole_series(study), *groupings]
        by_time = times.argsort() if groupings else np.empty(0, dtype=int)
        for factors in groupings:
            series = study.units(factors)
            order = by_time[by_code(series[by_time])]
            follows = np.diff(series[order]) == 0
            steps = np.diff(times[order])[follows]
            if steps.min() > 0 and _are_even(steps):
                return Timeline(name, order, follows, _unit(study, factors))
    return None


def _factors_of_time(study: Study) -> dict[str, Array]:
    times = {}
    for name in filter(names_a_clock, study.plan.factors):
        if all(isinstance(level, int | float) for level in study.levels[name]):
            times[name] = np.array(study.levels[name], dtype=float)[study.bound.rows.codes[name]]
    return times


def _unit(study: Study, factors: Term) -> str | None:
    plan = study.plan
    is_alone = len(factors) == 1 and [term for term in plan.terms if factors[0] in term] == [factors]
    return factors[0] if is_alone and len(plan.terms) > 1 else None


def _whole_series(study: Study) -> list[Term]:
    """One series; or one for each cell, as with several regions."""
    return [(), study.plan.coded] if study.plan.coded and study.cells.n.min() >= _FEWEST_IN_A_SERIES else [()]


def _panels(study: Study, name: str, times: Array) -> list[Term]:
    """Each factor whose levels could each be followed over these times, as firms are over years."""
    others = [factor for factor in study.plan.coded if factor != name]
    moments = len(pd.unique(times)) if others else 0
    lengths = {factor: study.n / len(study.levels[factor]) for factor in others}
    return [(factor,) for factor in others if _FEWEST_IN_A_PANEL <= lengths[factor] <= moments]


def _are_even(steps: Array) -> bool:
    usual = np.median(steps)
    return bool(np.mean(np.abs(steps - usual) <= _TOLERANCE * usual) >= _REGULAR_SHARE)


def _starts_evenly(times: Array) -> bool:
    earliest = times.min()
    start = np.unique(times[times <= earliest + (times.max() - earliest) / 50])
    return len(start) > 2 and _are_even(np.diff(start))
