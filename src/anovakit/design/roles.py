"""Whether a column is a factor or a covariate."""

import re

import numpy as np
import pandas as pd

from ..errors import AnovakitError, listing
from ..io.columns import as_numbers, holds_numbers, label
from ..io.spelling import embedded_numbers, spelling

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
    words, counts = ~numeric & ~found.missing, pd.Series(found.values(found.likeliest)).value_counts()
    labels = found.text[words].unique().tolist()
    with_unit = len(labels) > max(_SOME_CODES, words.sum() / 3) and labels[0][0].isdigit() and embedded_numbers(labels)
    # Beside many numbers any word is a slip; beside a few codes, only one that is rarer than they are.
    stray = words.any() and (len(counts) > max(_SOME_CODES, len(labels)) or 9 * words.sum() <= numeric.sum())
    if with_unit or (stray and (len(counts) > _SOME_CODES or counts.min() < 2 or 2 * words.sum() < counts.mean())):
        raise AnovakitError(
            f"`{name}` holds numbers, but row {sample.index[words.argmax()]} has {labels[0]!r}. Correct it, or "
            f"write `C({name})` if its values are levels."
        )
    if words.any() or len(counts) <= _FEW_CODES or found.text.str.match("0[0-9]").any():
        return True
    return not slopes and _role(counts) != "covariate"  # numbers stored as text


def _role(counts: pd.Series) -> str:
    """From how often each number occurs: plainly codes, plainly a measurement, or neither."""
    distinct, whole = len(counts), bool((counts.index == np.round(counts.index)).all())
    near_equal = counts.max() <= 1.25 * counts.min() + 1
    blocks = whole and counts.max() - counts.min() <= 1
    few = distinct <= (_SOME_CODES if near_equal else _FEW_CODES)
    if distinct <= 2 or (counts.min() >= 2 and (few or blocks)):
        return "factor"
    if distinct > _SOME_CODES + 3 * whole or (counts == 1).sum() > max(counts.sum() / 4, distinct / 2):
        return "covariate"
    return "unclear"


def are_codes(counts: pd.Series, name: str) -> bool:
    role = _role(counts)
    if role == "unclear":
        shown = listing(label(value) for value in sorted(counts.index))
        raise AnovakitError(
            f"`{name}` has {len(counts)} distinct numbers in {counts.sum():,} rows ({shown}), which could be group "
            f'codes or a measurement. Write `C({name})` for groups, or pass `covariates=["{name}"]` for a slope.'
        )
    return role == "factor"
