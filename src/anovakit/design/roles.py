"""Whether a column is a factor or a covariate."""

import re
from typing import Literal

import numpy as np
import pandas as pd

from ..errors import AnovakitError, listing
from ..io.columns import as_numbers, holds_numbers, label
from ..io.spelling import embedded_numbers, spelling
from .unit_names import names_units

SAMPLE_ROWS = 6_000  # enough to tell a measurement, without counting a long column
MOST_CODES_IN_SAMPLE = SAMPLE_ROWS // 2  # with more distinct numbers, not all of them repeat

_BINARY = 2  # two values give the same fit in either role
_FEW_CODES = 6  # are groups whenever each repeats
_SOME_CODES = 12  # are groups if they are also about equally common
_MOST_WHOLE_CODES = 15  # whole numbers from 0 or 1 stay in doubt a little longer than others
_NEAR_EQUAL_RATIO = 1.25  # of the largest group to the smallest, in a planned design that lost some rows
# Numbers that occur just once mark a measurement when they exceed both these shares.
_LONE_SHARE_OF_ROWS = 1 / 4
_LONE_SHARE_OF_VALUES = 1 / 2
_NUMBERS_PER_STRAY_WORD = 9  # words in up to a tenth of the rows may be slips
_MOST_ROWS_PER_MEASUREMENT = 3  # "12 kg" repeats less than this on average; a dose of "5 mg" more

_STARTS_LIKE_A_NUMBER = re.compile(r"\s*[-+−.,$€£¥₩₹]{0,2} ?\d")  # a digit, perhaps after a sign or a decimal mark
_ZERO_PADDED = "0[0-9]"  # 007 or 01


def is_factor(column: pd.Series, name: str, slopes: bool) -> bool:
    """Decide the role of a bare column. With `slopes`, as in `regress`, every number is a slope."""
    if holds_numbers(column):
        if slopes:
            return False
        values = pd.Series(as_numbers(column, name))
        distinct = values.iloc[:SAMPLE_ROWS].nunique()
        if distinct > MOST_CODES_IN_SAMPLE and not names_units(name, distinct):
            return False
        return are_codes(values.value_counts(), name)
    is_text = column.dtype.kind in "OU" and not isinstance(column.dtype, pd.CategoricalDtype)
    if not is_text:  # categories, booleans and dates
        return True
    return _text_is_factor(column.iloc[:SAMPLE_ROWS].dropna().astype(str), name, slopes)


def are_codes(counts: pd.Series, name: str) -> bool:
    """Whether numbers that occur this often stand for groups. Where that is unclear, the user is asked."""
    role = _role_of_numbers(counts, name)
    if role == "unclear":
        shown = listing(label(value) for value in sorted(counts.index))
        raise AnovakitError(
            f"`{name}` has {len(counts)} distinct numbers in {counts.sum():,} rows ({shown}), which could be group "
            f'codes or a measurement. Write `C({name})` for groups, or pass `covariates=["{name}"]` for a slope.'
        )
    return role == "factor"


def _role_of_numbers(counts: pd.Series, name: str) -> Literal["factor", "covariate", "unclear"]:
    """From how often each number occurs: plainly codes, plainly a measurement, or neither."""
    distinct = len(counts)
    if distinct <= _BINARY:
        return "factor"
    rarest = counts.min()
    commonest = counts.max()
    are_whole = bool((counts.index == np.round(counts.index)).all())

    are_near_equal = commonest <= _NEAR_EQUAL_RATIO * rarest + 1
    most_groups = _SOME_CODES if are_near_equal else _FEW_CODES
    are_blocks = are_whole and commonest - rarest <= 1  # numbered blocks of one size, however many
    if rarest > 1 and (distinct <= most_groups or are_blocks):
        return "factor"

    most_codes = _MOST_WHOLE_CODES if are_whole and counts.index.min() in (0, 1) else _SOME_CODES
    lone_values = (counts == 1).sum()
    are_mostly_lone = lone_values > max(_LONE_SHARE_OF_ROWS * counts.sum(), _LONE_SHARE_OF_VALUES * distinct)
    if are_whole and names_units(name, distinct) and not are_mostly_lone:
        return "factor"
    if distinct > most_codes or are_mostly_lone:
        return "covariate"
    return "unclear"


def _text_is_factor(sample: pd.Series, name: str, slopes: bool) -> bool:
    """Text is labels, unless it is a measurement stored as text. One with a typo in it is refused."""
    if not any(_STARTS_LIKE_A_NUMBER.match(text) for text in sample.unique()):
        return True
    spelt = spelling(sample)
    number_counts = pd.Series(spelt.values(spelt.likeliest)).value_counts()
    is_word = spelt.misfits(spelt.likeliest)
    if is_word.any():
        words = spelt.text[is_word]
        if _are_measurements_with_units(words) or _are_slips(words, number_counts):
            raise AnovakitError(
                f"`{name}` holds numbers, but row {sample.index[is_word.argmax()]} has {words.iloc[0]!r}. Correct it, "
                f"or write `C({name})` if its values are levels."
            )
        return True
    if len(number_counts) <= _FEW_CODES or spelt.text.str.match(_ZERO_PADDED).any():
        return True
    return not slopes and _role_of_numbers(number_counts, name) != "covariate"


def _are_measurements_with_units(words: pd.Series) -> bool:
    """Many entries such as "61 kg" and "74 kg", which seldom repeat."""
    distinct = words.unique().tolist()
    if len(distinct) <= max(_SOME_CODES, len(words) / _MOST_ROWS_PER_MEASUREMENT):
        return False
    return distinct[0][0].isdigit() and embedded_numbers(distinct) is not None


def _are_slips(words: pd.Series, number_counts: pd.Series) -> bool:
    """Whether the words in a column are slips among its numbers, rather than levels such as "control"."""
    has_many_numbers = len(number_counts) > _SOME_CODES
    words_are_rare = _NUMBERS_PER_STRAY_WORD * len(words) <= number_counts.sum()
    if has_many_numbers:
        return words_are_rare or len(number_counts) > words.nunique()
    # Beside a few codes that each repeat, a word is a slip only if it is under half as common as they are.
    return words_are_rare and (number_counts.min() == 1 or len(words) < number_counts.mean() / 2)
