"""Whether a column is a factor or a covariate."""

import re

import numpy as np
import pandas as pd

from ..errors import AnovakitError, listing
from .columns import as_numbers, holds_numbers, label
from .numbers import spelling

_FEW_CODES = 6
_SOME_CODES = 12
SAMPLE = 6_000  # rows that are enough to tell a measurement, without counting a long column


def is_factor(column: pd.Series, name: str, slopes: bool) -> bool:
    """Decide the role of a bare column. With `slopes`, as in `regress`, every number is a slope."""
    if holds_numbers(column):
        if slopes:
            return False
        values = pd.Series(as_numbers(column, name))
        return values[:SAMPLE].nunique() <= SAMPLE // 2 and are_codes(values.value_counts(), name)
    if column.dtype.kind not in "OU" or isinstance(column.dtype, pd.CategoricalDtype):
        return True
    sample = column.iloc[:SAMPLE].dropna().astype(str)
    if not any(re.match(r"\s*[-+−.,]?\d", text) for text in sample.unique()):
        return True
    found = spelling(sample)
    numeric = found.fits[found.likeliest]
    words = set(found.text[~numeric & ~found.missing])
    if found.text[numeric].nunique() > max(_FEW_CODES, len(words)) and _mostly_distinct(found.text[numeric]):
        as_numbers(column, name)  # measurements stored as text; a stray word among them is an error
        return False
    if words and (~numeric & ~found.missing).sum() == 1 and numeric.sum() >= 9:
        at = (~numeric & ~found.missing).argmax()
        raise AnovakitError(
            f"`{name}` holds numbers, but row {sample.index[at]} has {found.text.iloc[at]!r}. Correct it, or "
            f"write `C({name})` if it is a level of its own."
        )
    return True


def _mostly_distinct(text: pd.Series) -> bool:
    counts = text.value_counts()
    return bool(counts.min() == 1 and len(counts) > _FEW_CODES)


def are_codes(counts: pd.Series, name: str) -> bool:
    """From how often each number occurs: plainly codes, plainly a measurement, or an error."""
    distinct, rows = len(counts), counts.sum()
    whole = bool((counts.index == np.round(counts.index)).all())
    if distinct <= 2:
        return True
    repeated = counts.min() >= 2
    near_equal = counts.max() <= 1.25 * counts.min() + 1
    blocks = counts.max() - counts.min() <= whole
    if repeated and (distinct <= _FEW_CODES or (near_equal and distinct <= _SOME_CODES) or blocks):
        return True
    if distinct > _SOME_CODES + 3 * whole or (counts == 1).sum() > max(rows / 4, distinct / 2):
        return False
    shown = listing(label(value) for value in sorted(counts.index))
    raise AnovakitError(
        f"`{name}` has {distinct} distinct numbers in {rows:,} rows ({shown}), which could be group codes or a "
        f'measurement. Write `C({name})` for groups, or pass `covariates=["{name}"]` for a slope.'
    )
