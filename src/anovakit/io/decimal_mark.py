"""Whether a column of a file has a decimal point or a decimal comma."""

from collections.abc import Callable

import numpy as np

from ..errors import AnovakitError
from .spelling import DecimalMark, Spelling

_HUNDREDS = r"-?[0-9]{3}"  # a whole number just too small for a thousands separator
_SINGLE_DIGIT = 10  # 1.020 beside 950 may well be 1020; 812.020 beside it is no 812020


def decimal_mark(
    spelt: Spelling,
    name: str,
    decimal: DecimalMark | None,
    proven_marks: Callable[[], set[DecimalMark]],
    sep: str | None,
) -> DecimalMark:
    """The decimal mark of a column: as told, as its own values show, or as the rest of the file shows."""
    if decimal is not None and decimal in spelt.marks:
        return decimal
    if decimal is not None and sep is not None:  # a workbook's own numbers have a point, whatever the user said
        position = spelt.first(spelt.misfits(decimal))
        raise AnovakitError(
            f"`{name}` has {spelt.text.iloc[position]!r} in row {spelt.text.index[position]}, which is no number with "
            f'`decimal="{decimal}"`. Correct it, or leave `decimal=` out.'
        )
    example = spelt.doubtful
    if example is None:
        return spelt.marks[0]
    proven = proven_marks()
    # Points in other columns prove little where fields end in semicolons: they may be item numbers.
    is_weak_proof = sep == ";" and "," in example and proven == {"."}
    if len(proven) == 1 and not is_weak_proof:
        return next(iter(proven))
    if _point_is_likely(spelt, example, sep):
        return "."
    row = spelt.text.index[spelt.text == example].min()
    raise AnovakitError(
        f"`{name}` has {example!r} in row {row}, and nothing in the file shows whether that mark separates decimals "
        'or thousands. Say which: `decimal=","` or `decimal="."`.'
    )


def _point_is_likely(spelt: Spelling, example: str, sep: str | None) -> bool:
    """Whether a column with entries like `example`, 1,020 or 1.020, can safely be read with a decimal point."""
    has_hundreds = bool(spelt.text.str.fullmatch(_HUNDREDS).any())  # 950 beside it speaks for thousands
    if "," in example:
        return sep == "," and has_hundreds
    if sep == ";":  # the separator of countries that write a decimal comma
        return False
    may_be_thousands = has_hundreds and np.nanmin(np.abs(spelt.values("."))) < _SINGLE_DIGIT
    return not may_be_thousands
