"""One column of any dtype to float64 numbers or to level codes. All input passes through here."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd
from natsort import natsort_keygen, ns
from pandas.api import types

from .. import limits
from ..aliases import Array
from ..errors import AnovakitError, listing, unknown
from .spelling import embedded_numbers, spelling

Levels = tuple[Any, ...]

FROM_FILE = "anovakit_file"  # in `DataFrame.attrs`: marks a table that was read from a file
VALUE_CODES = "anovakit_codes"  # in `DataFrame.attrs`: the numbers behind the value labels of a file
_GENOTYPE = re.compile(r"(?:([a-z])[ /]?\1[ /;]?)+")
_DATE_FORMATS = (
    *(order.replace("-", mark) for mark in "-/." for order in ("%Y-%m-%d", "%d-%m-%Y", "%m-%d-%Y")),
    *("%d/%m/%y", "%m/%d/%y", "%d.%m.%y", "%d-%b-%Y", "%d-%b-%y", "%d %b %Y", "%d %B %Y"),
    *("%b %d, %Y", "%B %d, %Y", "%b %Y", "%B %Y", "%m/%Y", "%b-%y", "%b", "%B"),
)
_natural = natsort_keygen(alg=ns.IGNORECASE)


def tidy(name: Any) -> str:
    """A name or label without outer spaces, with single inner ones, in composed Unicode."""
    return " ".join(unicodedata.normalize("NFC", str(name)).replace("\u200b", "").replace("\ufeff", "").split())


def label(level: Any) -> str:
    """A level as it is printed."""
    if isinstance(level, datetime):
        return level.isoformat(" ").removesuffix(" 00:00:00")
    return str(int(level)) if isinstance(level, float) and level.is_integer() else str(level)


def locate(name: Any, columns: Iterable[Any]) -> int:
    """The position of the one column called `name`, in another letter case if no other fits."""
    wanted, names = tidy(name), [tidy(column) for column in columns]
    found = [i for i, other in enumerate(names) if other == wanted]
    found = found or [i for i, other in enumerate(names) if other.casefold() == wanted.casefold()]
    if not found:
        raise unknown("column", wanted, names)
    if len(found) > 1:
        clash = listing(f"`{names[i]}` (column {i + 1})" for i in found)
        raise AnovakitError(f"`{wanted}` fits duplicate column names: {clash}. Rename all but one.")
    return found[0]


def pick(frame: pd.DataFrame, name: Any) -> pd.Series:
    try:
        column = frame.iloc[:, locate(name, frame.columns)]
    except AnovakitError as error:
        hint = " If the file was misread, pass `sheet=`, `skip_rows=`, `sep=` or `encoding=` to `ak.read`."
        raise AnovakitError(f"{error}{hint * (FROM_FILE in frame.attrs)}") from None
    return column.astype(object) if "string_view" in str(column.dtype) else column  # which pandas cannot compute on


def holds_numbers(column: pd.Series) -> bool:
    """Whether the values themselves are numbers, rather than text, categories, booleans or dates."""
    if types.is_object_dtype(column.dtype):
        return types.infer_dtype(column) in ("integer", "floating", "mixed-integer-float", "decimal")
    return types.is_numeric_dtype(column.dtype) and not types.is_bool_dtype(column.dtype)


def as_numbers(column: pd.Series, name: str) -> Array:
    """A private float64 copy, with NaN for what is missing."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        known = [codes for codes in column.attrs.get(VALUE_CODES, ()) if [*codes] == [*column.cat.categories]]
        column = column.astype(object).map(known[0]) if known and known.count(known[0]) == len(known) else column
    kind = column.dtype.kind
    if kind in "Mmc":
        raise AnovakitError(f"`{name}` holds {column.dtype} values, not real numbers. Convert it first.")
    if kind in "iufb":
        values = column.to_numpy(dtype=float, na_value=np.nan, copy=True)
    else:
        column = column.astype(object)
        is_boolean = types.infer_dtype(column) == "boolean"  # a TRUE among numbers is no 1
        values = _parse(column.map(int if is_boolean else _plain, na_action="ignore"), name)
    if np.isinf(values).any():
        row = column.index[np.isinf(values).argmax()]
        raise AnovakitError(f"`{name}` is infinite in row {row}. Correct the value, or leave it blank.")
    return values


def _plain(value: Any) -> str:
    # The exponent keeps a true number from being read as 1.234 with a thousands separator.
    return f"{value:.17e}" if isinstance(value, float | np.floating) else str(value)


def _parse(column: pd.Series, name: str) -> Array:
    found = spelling(column)
    if not found.marks:
        at = (~(found.fits[found.likeliest] | found.missing)).argmax()
        fix = "Correct or delete it; a missing value is blank, NA, N/A, #N/A or a dot."
        value = found.text.iloc[at]
        if not found.fits[found.likeliest].any():
            outcome = "The outcome, which stands before the `~`, and covariates must be numeric columns."
            fix = "Remove the unit or sign beside each number." if embedded_numbers([value]) else outcome
        raise AnovakitError(f"`{name}` must hold numbers, but row {column.index[at]} has {value!r}. {fix}")
    if "," in (found.doubtful or ""):
        raise AnovakitError(
            f"`{name}` holds text such as {found.doubtful!r}, where the comma may mark decimals or thousands. "
            'Convert the column to numbers, or read the file with `ak.read(path, decimal=",")` or `decimal="."`.'
        )
    return found.values(found.marks[0])


def as_codes(column: pd.Series, name: str, exact: bool = False, identifier: bool = False) -> tuple[Array, Levels]:
    """Level codes, with -1 for a missing label, and the levels in order.

    `exact` vouches for labels that differ only in case, as a Categorical does. An `identifier` of subjects
    or clusters may have any number of levels, and they stay in order of appearance.
    """
    declared = isinstance(column.dtype, pd.CategoricalDtype)
    try:
        codes, found = (column.cat.codes, column.cat.categories) if declared else pd.factorize(column)
    except (TypeError, NotImplementedError):
        raise AnovakitError(f"`{name}` holds lists or other values that cannot be labels.") from None
    if not identifier and len(found) > limits.MODEL_COLUMNS:
        fix = f"If it is an id, pass it as `subject=` or write `(1|{name})`; if it is a measurement, as a covariate."
        limits.at_most(column.nunique(), limits.MODEL_COLUMNS, f"model columns for the levels of `{name}`", fix)
    if found.dtype.kind == "f" and found.dtype.itemsize == 4:
        found = found.astype(str).astype(float)  # 0.1 stays 0.1
    values = [_level(value) for value in found.tolist()]
    levels = list(dict.fromkeys(value for value in values if value is not None))
    if any(isinstance(level, float) and np.isinf(level) for level in levels):
        raise AnovakitError(f"`{name}` holds an infinite value. Correct it, or leave it blank.")
    if not declared:
        if len({type(level) for level in levels} - {int, float}) and any(isinstance(v, str) for v in levels):
            values = [None if value is None else label(value) for value in values]  # 1 and "1" are one level
            levels = list(dict.fromkeys(value for value in values if value is not None))
        levels = levels if identifier else _ordered(levels, name)
        if not exact:
            _refuse_slips(levels, name)
    position = {level: i for i, level in enumerate(levels)}
    recode = np.array([*(position.get(value, -1) for value in values), -1], dtype=np.int32)
    return recode[np.asarray(codes)], tuple(levels)


def _level(value: Any) -> Any:
    if isinstance(value, str):
        return tidy(value) or None
    if isinstance(value, float):
        # Twelve digits make 0.1 + 0.2 and 0.3 one level, and leave long whole numbers alone.
        return None if np.isnan(value) else int(value) if value.is_integer() else float(f"{value:.12g}")
    return value


def _ordered(levels: list[Any], name: str) -> list[Any]:
    if not all(isinstance(level, str) for level in levels):
        try:
            return sorted(levels)
        except TypeError:
            return sorted(levels, key=lambda level: _natural(label(level)))
    if numbers := embedded_numbers(levels):
        return [text for _, text in sorted(zip(numbers, levels, strict=True))]
    return _by_date(levels, name) or sorted(levels, key=lambda text: (_natural(text), text))


def _by_date(levels: Sequence[str], name: str) -> list[str]:
    """The labels in date order, or nothing if they are not dates."""
    if not levels or not re.match(r"(?i)\d+[-/. ]|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", levels[0]):
        return []
    orders = set()
    for layout in (day + time for day in _DATE_FORMATS for time in ("", " %H:%M", " %H:%M:%S")):
        try:
            orders.add(tuple(text for _, text in sorted((datetime.strptime(text, layout), text) for text in levels)))
        except ValueError:
            continue
    if len(orders) > 1:
        raise AnovakitError(
            f"The dates in `{name}` ({listing(levels, 3)}) fall in one order if the day comes first and in "
            "another if the month does. Write them as 2024-01-31, or convert them with `pandas.to_datetime`."
        )
    return list(orders.pop()) if orders else []


def _refuse_slips(levels: list[Any], name: str) -> None:
    seen: dict[str, str] = {}
    for level in levels:
        if not isinstance(level, str):
            return
        first = seen.setdefault(unicodedata.normalize("NFKC", level).casefold().rstrip(".,;"), level)
        if first != level and not _GENOTYPE.fullmatch(level.casefold()):
            raise AnovakitError(
                f"`{name}` has the labels {first!r} and {level!r}, which differ only in case, width or a final "
                "stop. If they are one "
                f"level, spell them alike; if they are two, write `C({name})` or make the column a Categorical."
            )
