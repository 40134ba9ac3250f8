"""What may be wrong with data that can be analysed: codes for "missing", and rows that are not independent."""

import re

import numpy as np
import pandas as pd

from ..aliases import Array
from ..io.columns import Levels, label, tidy
from ..io.spelling import MISSING_NUMBERS
from ..message import Message, alert
from .study import Plan

_ID_NAME = re.compile(
    r"(?i:subj|particip|patient|person|animal|mouse|child|student|donor|피험자|참가자|대상자)"
    r"|(?<![A-Za-z])(?i:id|pid|sid|rat|sub)(?![A-Za-z])|[a-z](?:ID|Id)$"
)
_MISSING_CODES = (-9999, -999, -99, -98, -88, -77, -9, 98, 99, 777, 888, 997, 998, 999, 9998, 9999, 99999)
_SEARCHED = 20_000  # rows, and a thousandth as many columns, in which an id is looked for by its pattern


def suspect_codes(columns: dict[str, Array], labels: pd.Index) -> list[Message]:
    """Values such as -99 that lie far outside the others, and may stand for "missing"."""
    notes = []
    for name, values in columns.items():
        for extreme in {np.fmin.reduce(values), np.fmax.reduce(values)} & set(_MISSING_CODES):
            others = values[~np.isin(values, _MISSING_CODES) & ~np.isnan(values)]
            if len(others) > 2 and max(others.min() - extreme, extreme - others.max()) > np.ptp(others) > 0:
                rows = tuple(labels[values == extreme])
                notes.append(alert("suspect_code", name=name, value=int(extreme), rows=rows))
    return notes


def suspect_levels(factors: dict[str, Levels]) -> list[Message]:
    """Levels such as N/A, or 99 beside 1, 2 and 3."""
    notes = []
    for name, levels in factors.items():
        numbers = [level for level in levels if isinstance(level, int | float) and level not in _MISSING_CODES]
        small = len(numbers) > 1 and 0 <= min(numbers) <= max(numbers) < 20
        odd = [label(v) for v in levels if v in MISSING_NUMBERS or (small and v in _MISSING_CODES)]
        notes += [alert("suspect_level", name=name, levels=tuple(odd))] * bool(odd)
    return notes


def repeating_ids(frame: pd.DataFrame, plan: Plan, predictors: dict[str, Array]) -> list[Message]:
    """An unused column whose values repeat, and which is named like a subject id or behaves like one."""
    used = {name.casefold() for name in (*plan.formula.variables, *predictors, plan.outcome)}
    for position, name in enumerate(map(tidy, frame.columns)):
        named = _ID_NAME.search(name)
        searched = len(predictors) > 1 and len(frame) <= _SEARCHED and position < _SEARCHED // 1000
        if name.casefold() in used or not (named or searched):
            continue
        try:
            ids, values = pd.factorize(frame.iloc[:, position])
        except (TypeError, NotImplementedError):
            continue
        counts = np.bincount(ids[ids >= 0], minlength=1)
        if len(counts) > 2 and counts.max() > 1 and (named or _marks_subjects(ids, counts, predictors)):
            facts = {"ids": len(counts), "example": label(values[counts.argmax()]), "times": int(counts.max())}
            return [alert("repeating_id", name=name, **facts)]
    return []


def _marks_subjects(ids: Array, counts: Array, predictors: dict[str, Array]) -> bool:
    """Whether one predictor is fixed for each id, while each id takes the few values of another once."""
    if len(counts) < 6 or counts.mean() < 1.9:
        return False
    coded = [pd.factorize(values)[0] + 1 for values in predictors.values()]
    pairs = [len(np.unique(ids * (codes.max() + 1) + codes)) for codes in coded]
    visits = [count == len(ids) and codes.max() <= counts.max() for count, codes in zip(pairs, coded, strict=True)]
    return len(counts) in pairs and any(visits)
