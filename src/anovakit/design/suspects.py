"""What may be wrong with data that can be analysed: codes for "missing", and rows that are not independent."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..aliases import Array
from ..io.columns import Levels, holds_numbers, label, tidy
from ..io.spelling import MISSING_NUMBERS
from ..message import Message, alert
from ..numerics import inf_where_too_large
from .study import Plan
from .unit_names import names_a_clock

_ID_NAME = re.compile(
    r"""
    # a word for who was measured, anywhere in the name, in English or Korean
    (?i:subj|particip|patient|person|animal|mouse|child|student|donor|피험자|참가자|대상자)
    # a short word on its own: rat_no, but not ratio
    | (?<![A-Za-z])(?i:id|pid|sid|rat|sub)(?![A-Za-z])
    # the end of a name in camel case: userID
    | [a-z](?:ID|Id)$
    """,
    re.VERBOSE,
)
# What surveys and SPSS files commonly write for "missing", "refused" and "don't know".
_MISSING_CODES = (-9999, -999, -99, -98, -88, -77, -9, 98, 99, 777, 888, 997, 998, 999, 9998, 9999, 99999)
_FEWEST_OTHER_VALUES = 3  # to show a range that a code lies outside
_SMALL_LEVEL = 20  # beside group codes under this, a 99 is out of place

# A column with an ordinary name is tried as an id only in a table so small that this costs little.
_SEARCHED_ROWS = 20_000
_SEARCHED_COLUMNS = 20
_FEWEST_NAMED_IDS = 3  # two values under a name such as "patient" are a yes and a no
_FEWEST_UNNAMED_IDS = 6  # fewer would fit the pattern of subjects by chance
_FEWEST_ROWS_PER_ID = 1.9  # two visits each, allowing for a few dropouts
_NEAR_EQUAL = 0.6  # the mean over the largest count. A study measures its subjects about equally often
_MOST_SUSPECTS = 2  # each costs a mixed model

_ISO_DATE = re.compile(r"\d{4}-\d\d(-\d\d)?\b")


def suspect_codes(columns: dict[str, Array], labels: pd.Index) -> list[Message]:
    """Values such as -99 that lie far outside the others, and may stand for "missing"."""
    notes = []
    for name, values in columns.items():
        extremes = {np.fmin.reduce(values), np.fmax.reduce(values)}  # these two pass over NaN
        for code in extremes & set(_MISSING_CODES):
            if _lies_far_out(code, values):
                rows = tuple(labels[values == code])
                notes.append(alert("suspect_code", name=name, value=int(code), rows=rows))
    return notes


@inf_where_too_large
def _lies_far_out(code: float, values: Array) -> bool:
    """Whether the code is further from the ordinary values than they are from one another."""
    ordinary = values[~np.isin(values, _MISSING_CODES) & ~np.isnan(values)]
    if len(ordinary) < _FEWEST_OTHER_VALUES:
        return False
    distance = max(ordinary.min() - code, code - ordinary.max())
    return bool(0 < np.ptp(ordinary) < distance)


def suspect_levels(factors: dict[str, Levels]) -> list[Message]:
    """Levels such as N/A, or 99 beside 1, 2 and 3."""
    notes = []
    for name, levels in factors.items():
        ordinary = [level for level in levels if isinstance(level, int | float) and level not in _MISSING_CODES]
        are_small_codes = len(ordinary) > 1 and min(ordinary) >= 0 and max(ordinary) < _SMALL_LEVEL
        signs_of_missing = MISSING_NUMBERS + _MISSING_CODES if are_small_codes else MISSING_NUMBERS
        suspects = tuple(label(level) for level in levels if level in signs_of_missing)
        if suspects:
            notes.append(alert("suspect_level", name=name, levels=suspects))
    return notes


class SuspectId(NamedTuple):
    name: str
    codes: Array  # -1 for a missing value
    note: Message | None  # where its name or its pattern alone is reason enough to speak up


def _unused_columns(frame: pd.DataFrame, plan: Plan, used: Iterable[str]) -> Iterator[tuple[int, str]]:
    outcome_columns = plan.formula.outcome.columns if plan.formula.outcome else ()
    taken = {name.casefold() for name in (*plan.formula.variables, *used, *outcome_columns)}
    for position, name in enumerate(map(tidy, frame.columns)):
        if name.casefold() not in taken:
            yield position, name


def repeating_ids(frame: pd.DataFrame, plan: Plan, predictors: dict[str, Array]) -> list[SuspectId]:
    """The unused columns whose values repeat, and which are named like a subject id or behave like one."""
    can_search = len(frame) <= _SEARCHED_ROWS
    suspects = []
    for position, name in _unused_columns(frame, plan, predictors):
        is_named_like_id = _ID_NAME.search(name) is not None
        if not (is_named_like_id or (can_search and position < _SEARCHED_COLUMNS)):
            continue
        try:
            ids, distinct = pd.factorize(frame.iloc[:, position])
        except (TypeError, NotImplementedError):  # lists and the like are no ids
            continue
        counts = np.bincount(ids[ids >= 0], minlength=1)
        if len(counts) < _FEWEST_NAMED_IDS or counts.max() == 1:
            continue
        is_measurement = distinct.dtype.kind == "f" and (distinct != np.round(distinct)).any()
        signs = 0 if is_measurement or is_named_like_id else _signs_of_subjects(ids, counts, predictors)
        if signs == 1 and _has_unused_visits(frame, ids, counts):
            signs = _signs_of_subjects(ids, counts, {**predictors, "": _turns(ids)})
        if is_named_like_id or (signs == 2 and not names_a_clock(name)):
            example = label(distinct[counts.argmax()])
            note = alert("repeating_id", name=name, ids=len(counts), example=example, times=int(counts.max()))
            return [SuspectId(name, ids, note)]
        if signs and counts.mean() >= _NEAR_EQUAL * counts.max():
            suspects.append(SuspectId(name, ids, None))
    return suspects[:_MOST_SUSPECTS]


def _turns(ids: Array) -> Array:
    return pd.Series(ids).groupby(ids).cumcount().to_numpy()


def _has_unused_visits(frame: pd.DataFrame, ids: Array, counts: Array) -> bool:
    """Whether each id takes the values of a numeric column once, as it would the doses that the formula leaves out."""
    numbers = frame.iloc[:, :_SEARCHED_COLUMNS].select_dtypes("number")
    is_narrow = numbers.nunique().to_numpy() == counts.max()
    return bool((numbers.loc[:, is_narrow].groupby(ids).nunique().sum() == len(ids)).any())


def _signs_of_subjects(ids: Array, counts: Array, predictors: dict[str, Array]) -> int:
    """Up to two: a predictor is fixed for each id, like a group; each id takes the values of one once, like visits."""
    if len(counts) < _FEWEST_UNNAMED_IDS or counts.mean() < _FEWEST_ROWS_PER_ID:
        return 0
    has_group = False
    has_visits = False
    for values in predictors.values():
        codes = pd.factorize(values)[0] + 1  # from 1, with 0 for a missing value
        level_count = codes.max()
        if level_count > max(len(counts), counts.max()):
            continue
        pair_count = len(pd.unique(ids * (level_count + 1) + codes))  # distinct pairs of id and value
        if pair_count == len(counts) > level_count:
            has_group = True
        if pair_count == len(ids) and level_count <= counts.max():
            has_visits = True
    return has_group + has_visits


def clocks(frame: pd.DataFrame, plan: Plan, predictors: Iterable[str]) -> dict[str, Array]:
    """The index and the unused columns that hold dates, or numbers under a name such as "year", as numbers."""
    columns = {tidy(frame.index.name or "date"): frame.index.to_series()} if frame.index.dtype.kind == "M" else {}
    for position, name in islice(_unused_columns(frame, plan, predictors), _SEARCHED_COLUMNS):
        columns[name] = frame.iloc[:, position]
    times = {}
    for name, values in columns.items():
        first = values.iloc[0]
        if isinstance(first, date) or (isinstance(first, str) and _ISO_DATE.match(first)):
            moments = pd.to_datetime(values, errors="coerce", format="ISO8601", utc=True)
            times[name] = (moments - moments.min()).dt.total_seconds().to_numpy(float)
        elif names_a_clock(name) and holds_numbers(values):
            times[name] = values.to_numpy(float, na_value=np.nan)
    return {name: values for name, values in times.items() if np.isfinite(values).all()}
