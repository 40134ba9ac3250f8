"""Where a factor's levels lie along a scale."""

import re
from datetime import date, timedelta

import numpy as np
import pandas as pd

from ..aliases import Array
from ..errors import AnovakitError, listing
from ..io.columns import Levels, label
from ..io.quantities import looks_like_quantity, quantities
from ..io.spelling import embedded_numbers
from .study import Study

_SCALES = re.compile(
    r"(?<![a-z])(dos(e|age)|conc|time|day|week|month|year|hour|minute|age|temp|rate|density|depth|speed|load|"
    r"amount|nitro|duration|distance|size|용량|농도|시간)",
    re.IGNORECASE,
)


def _values(levels: Levels) -> Array | None:
    """Their numbers or days, or the amounts in their labels."""
    if all(isinstance(level, date | timedelta) for level in levels):
        times = pd.Index(levels) if isinstance(levels[0], timedelta) else pd.to_datetime(list(levels))
        return np.asarray((times - times[0]) / timedelta(days=1))
    labels = [label(level) for level in levels]
    values = quantities(labels) or embedded_numbers(labels)
    return None if values is None else np.array(values)


def level_scores(name: str, levels: Levels) -> Array:
    """The levels' values; even steps for labels that have none."""
    values = _values(levels)
    if values is not None:
        return values
    labels = [label(level) for level in levels]
    if sum(map(looks_like_quantity, labels)) > 1:
        raise AnovakitError(
            f"The levels of `{name}` ({listing(labels)}) are not amounts of one kind, so their order and spacing are "
            "unknown. Give each a number in `scores=`."
        )
    return np.arange(len(levels), dtype=float)


def names_a_scale(text: str) -> bool:
    return _SCALES.search(text) is not None


def is_scale(study: Study, name: str) -> bool:
    """Whether the levels are amounts, rather than names or codes such as 1, 2, 3 and T1, T2, T3."""
    levels = study.levels[name]
    values = _values(levels)
    if values is None:
        return False
    example = label(levels[-1])
    if names_a_scale(name) or names_a_scale(example):
        return True
    if not (looks_like_quantity(example) or isinstance(levels[0], date | timedelta)):
        return False
    are_codes = example.isdigit() and np.ptp(values) == len(values) - 1
    return name in study.plan.within or not are_codes
