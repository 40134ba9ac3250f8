"""One column of any dtype to float64 numbers or to level codes. All input passes through here."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import datetime
from typing import TypeAlias

import numpy as np
import pandas as pd
from pandas.api import types

from .. import limits
from ..aliases import Array, Label
from ..errors import AnovakitError, listing, unknown
from .carried import FROM_FILE
from .label_order import in_reading_order, natural_key
from .spelling import Spelling, embedded_numbers, spelling

Levels: TypeAlias = tuple[Label, ...]

MISSING_CODE = -1  # of a missing label, as in pandas
REAL_KINDS = "iufb"  # numpy's kinds of dtype for signed and unsigned integers, floats and booleans
EXACT_INTEGERS = 2**53  # up to here a float64 holds every whole number

_DATE_OR_COMPLEX_KINDS = "Mmc"
_LEVEL_DIGITS = 12  # significant digits, so that 0.1 + 0.2 and 0.3 are one level
# Pairs of one letter, in lower case: aa, a/a, aabb, "aa bb". In AA and Aa the case carries the meaning.
_GENOTYPE = re.compile(r"(?:([a-z])[ /]?\1[ /;]?)+")


class CodedLabel(str):
    """A value label of an SPSS or Stata file. As a category it takes its number through any merge or filter."""

    code: float | str


def tidy(name: object) -> str:
    """A name or label without outer spaces, with single inner ones, in composed Unicode."""
    text = str(name)
    if text.isascii() and text.isidentifier():  # as most names are
        return text
    composed = unicodedata.normalize("NFC", text)
    visible = composed.replace("\u200b", "").replace("\ufeff", "")  # the zero-width space and the byte order mark
    return " ".join(visible.split())


def label(level: object) -> str:
    """A level as it is printed."""
    if isinstance(level, datetime):
        return level.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(level, float) and level.is_integer():
        return str(int(level))
    return str(level)


def locate(name: Label, columns: Iterable[Label]) -> int:
    """The position of the one column called `name`, in another letter case if no other fits."""
    wanted = tidy(name)
    names = [tidy(column) for column in (columns.tolist() if isinstance(columns, pd.Index) else columns)]
    positions = [i for i, other in enumerate(names) if other == wanted]
    if not positions:
        positions = [i for i, other in enumerate(names) if other.casefold() == wanted.casefold()]
    if not positions:
        raise unknown("column", wanted, names)
    if len(positions) > 1:
        clash = listing(f"`{names[i]}` (column {i + 1})" for i in positions)
        raise AnovakitError(f"`{wanted}` fits duplicate column names: {clash}. Rename all but one.")
    return positions[0]


def pick(frame: pd.DataFrame, name: Label) -> pd.Series:
    """The column that `locate` finds."""
    try:
        position = locate(name, frame.columns)
    except AnovakitError as error:
        if FROM_FILE not in frame.attrs:
            raise
        hint = "If the file was misread, pass `sheet=`, `skip_rows=`, `sep=` or `encoding=` to `ak.read`."
        raise AnovakitError(f"{error} {hint}") from None
    column = frame.iloc[:, position]
    # An Arrow type that pandas cannot compute on.
    if isinstance(column.dtype, pd.ArrowDtype) and "string_view" in str(column.dtype):
        return column.astype(object)
    return column


def holds_numbers(column: pd.Series) -> bool:
    """Whether the values themselves are numbers, rather than text, categories, booleans or dates."""
    if types.is_object_dtype(column.dtype):
        return types.infer_dtype(column) in ("integer", "floating", "mixed-integer-float", "decimal")
    return types.is_numeric_dtype(column.dtype) and not types.is_bool_dtype(column.dtype)


def as_numbers(column: pd.Series, name: str) -> Array:
    """A private float64 copy, with NaN for what is missing."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = _without_value_labels(column)
    if column.dtype.kind in _DATE_OR_COMPLEX_KINDS:
        raise AnovakitError(f"`{name}` holds {column.dtype} values, not real numbers. Convert it first.")
    if column.dtype.kind in REAL_KINDS:
        values = column.to_numpy(dtype=float, na_value=np.nan, copy=True)
    else:
        values = _parse_numbers(column.astype(object), name)
    if np.isinf(values).any():
        row = column.index[np.isinf(values).argmax()]
        raise AnovakitError(f"`{name}` is infinite in row {row}. Correct the value, or leave it blank.")
    return values


def _without_value_labels(column: pd.Series) -> pd.Series:
    """The numbers behind the labels of an SPSS or Stata column; any other Categorical as it is."""
    categories = column.cat.categories
    if all(isinstance(level, CodedLabel) for level in categories):
        return column.astype(object).map({level: level.code for level in categories})
    return column


def _parse_numbers(column: pd.Series, name: str) -> Array:
    """Read a column of Python objects as numbers, by way of their text."""
    # Booleans count as 0 and 1 only if the column holds nothing else: a TRUE among numbers is a slip.
    convert = int if types.infer_dtype(column) == "boolean" else _unambiguous_text
    spelt = spelling(column.map(convert, na_action="ignore"))
    if not spelt.marks:
        raise _not_numbers(spelt, name)
    if spelt.doubtful_comma:
        raise AnovakitError(
            f"`{name}` holds text such as {spelt.doubtful!r}, where the comma may mark decimals or thousands. "
            'Convert the column to numbers, or read the file with `ak.read(path, decimal=",")` or `decimal="."`.'
        )
    return spelt.values(spelt.marks[0])


def _unambiguous_text(value: object) -> str:
    # The exponent keeps a true number from being read as 1.234 with a thousands separator.
    return f"{value:.17e}" if isinstance(value, float | np.floating) else str(value)


def _not_numbers(spelt: Spelling, name: str) -> AnovakitError:
    position = spelt.misfits(spelt.likeliest).argmax()
    value = spelt.text.iloc[position]
    if spelt.fits[spelt.likeliest].any():
        fix = "Correct or delete it; a missing value is blank, NA, N/A, #N/A or a dot."
    elif embedded_numbers([value]):
        fix = "Remove the unit or sign beside each number."
    else:
        fix = "The outcome, which stands before the `~`, and covariates must be numeric columns."
    return AnovakitError(f"`{name}` must hold numbers, but row {spelt.text.index[position]} has {value!r}. {fix}")


def as_codes(column: pd.Series, name: str, exact: bool = False, identifier: bool = False) -> tuple[Array, Levels]:
    """Level codes, with -1 for a missing label, and the levels in order.

    `exact` vouches for labels that differ only in case, as a Categorical does. An `identifier` of subjects
    or clusters may have any number of levels, and they stay in order of appearance.
    """
    # Only the distinct values are cleaned, so each row is touched twice: here and in the last line.
    raw_codes, distinct = _factorize(column, name)
    if not identifier and len(distinct) > limits.LEVELS:
        fix = f"If it is an id, pass it as `subject=` or write `(1|{name})`; if it is a measurement, as a covariate."
        limits.at_most(column.nunique(), limits.LEVELS, f"levels of `{name}`", fix)
    cleaned = _cleaned(distinct)
    levels = _unique(cleaned)
    if any(isinstance(level, float) and np.isinf(level) for level in levels):
        raise AnovakitError(f"`{name}` holds an infinite value. Correct it, or leave it blank.")

    if not isinstance(column.dtype, pd.CategoricalDtype):  # which declares its levels and their order
        if any(isinstance(level, str) for level in levels):
            cleaned = [None if value is None else label(value) for value in cleaned]  # 1 and "1" are one level
            levels = _unique(cleaned)
        if not identifier:
            levels = _sorted_levels(levels, name)
        if not exact:
            _refuse_near_duplicates(levels, name)

    code_of = {level: code for code, level in enumerate(levels)}
    new_codes = [code_of.get(value, MISSING_CODE) for value in cleaned]
    new_codes.append(MISSING_CODE)  # where a raw code of -1 lands
    return np.array(new_codes, dtype=np.int32)[raw_codes], tuple(levels)


def _factorize(column: pd.Series, name: str) -> tuple[Array, pd.Index]:
    """Each row's position among the distinct values, and those values."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return np.asarray(column.cat.codes), column.cat.categories
    try:
        return pd.factorize(column)
    except (TypeError, NotImplementedError):
        raise AnovakitError(f"`{name}` holds lists or other values that cannot be labels.") from None


def _cleaned(distinct: pd.Index) -> list[Label]:
    """The level that each distinct value stands for; None if it is missing."""
    is_float32 = distinct.dtype.kind == "f" and distinct.dtype.itemsize == np.dtype(np.float32).itemsize
    if is_float32:
        distinct = distinct.astype(str).astype(float)  # 0.1 stays 0.1, and is not 0.100000001
    return [_level(value) for value in distinct.tolist()]


def _level(value: Label) -> Label:
    if isinstance(value, str):
        return tidy(value) or None
    if not isinstance(value, float):
        return value
    if np.isnan(value):
        return None
    if value.is_integer():  # a long id keeps all its digits
        return int(value)
    return float(f"{value:.{_LEVEL_DIGITS}g}")


def _unique(values: list[Label]) -> list[Label]:
    return list(dict.fromkeys(value for value in values if value is not None))


def _sorted_levels(levels: list[Label], name: str) -> list[Label]:
    texts = [level for level in levels if isinstance(level, str)]
    if len(texts) == len(levels):
        return list(in_reading_order(texts, name))
    try:
        return sorted(levels)  # type: ignore[type-var]
    except TypeError:  # such as dates beside numbers
        return sorted(levels, key=lambda level: natural_key(label(level)))


def _refuse_near_duplicates(levels: list[Label], name: str) -> None:
    """Control and control are more likely a slip than two groups, but only the user knows."""
    first_spelling: dict[str, str] = {}
    for level in levels:
        if not isinstance(level, str):  # then none is
            return
        folded = unicodedata.normalize("NFKC", level).casefold().rstrip(".,;")
        first = first_spelling.setdefault(folded, level)
        if first != level and not _GENOTYPE.fullmatch(level.casefold()):
            raise AnovakitError(
                f"`{name}` has the labels {first!r} and {level!r}, which differ only in case, width or a final stop. "
                f"If they are one level, spell them alike; if they are two, write `C({name})` or make the column a "
                "Categorical."
            )
