"""Text to numbers, as people write them."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd

from ..aliases import Array

DecimalMark: TypeAlias = Literal[".", ","]

MISSING_NUMBERS = ("", "NA", "N/A", ".", "#N/A", "NaN", "nan", "na", "n/a")
# What groups thousands under either decimal mark: plain, no-break, narrow and thin spaces, and Swiss apostrophes.
_GROUPERS = " \u00a0\u202f\u2009'’"
_UNIT = re.compile("[%$€£¥₩₹]")
_FULL_WIDTH_DIGIT = "[０-９]"  # as East Asian keyboards type them
_NUMBER_IN_LABEL = re.compile(
    r"""(?P<before>\D*?)
    (?P<number>
        (?<!\w)-?\d+\.?\d*(?:e-?\d+)?  # on its own it may have a sign and an exponent: -10 C
      | \d+\.?\d*                      # after a letter a hyphen is no minus: day-3
    )
    (?P<after>\D*)""",
    re.VERBOSE,
)


def _number_pattern(decimal: str, thousands: str) -> str:
    """Matches, with a decimal point: 12, -1,234.5, 1 234, .5, 1e-3 and Inf."""
    point = re.escape(decimal)
    grouped = f"[1-9][0-9]{{0,2}}(?:[{thousands}{_GROUPERS}][0-9]{{3}})+"
    whole = f"(?:{grouped}|[0-9]+)"
    digits = f"(?:{whole}(?:{point}[0-9]*)?|{point}[0-9]+)"
    exponent = "(?:[eE][-+]?[0-9]+)?"
    return f"[-+−]?(?:{digits}{exponent}|[Ii]nf(?:inity)?)"


_NUMBER: dict[DecimalMark, str] = {
    ".": _number_pattern(decimal=".", thousands=","),
    ",": _number_pattern(decimal=",", thousands="."),
}
_ANY_NUMBER = re.compile("|".join(_NUMBER.values()).replace("[0-9]", r"\d"))


@dataclass(frozen=True)
class Spelling:
    """Which entries of some text are missing, and which are numbers under each decimal mark."""

    text: pd.Series
    missing: Array
    fits: dict[DecimalMark, Array]
    values: Callable[[DecimalMark], Array]  # the numbers under one mark; NaN for all else
    has_unit: bool  # a percent or currency sign, which `text` is without

    def first(self, among: Array) -> int:
        """The position of the entry with the lowest row number."""
        return int(np.flatnonzero(among)[self.text.index[among].argmin()])

    def misfits(self, mark: DecimalMark) -> Array:
        """Which entries are neither missing nor a number under `mark`."""
        return ~(self.fits[mark] | self.missing)

    @property
    def marks(self) -> list[DecimalMark]:
        """The decimal marks under which every entry is a number or missing, the point first."""
        return [mark for mark in self.fits if not self.misfits(mark).any()]

    @property
    def likeliest(self) -> DecimalMark:
        """The mark under which most entries are numbers."""
        return max(self.fits, key=lambda mark: self.fits[mark].sum())

    @property
    def doubtful(self) -> str | None:
        """An entry such as 1,234, when no other says which mark is the decimal one."""
        if len(self.marks) < len(self.fits):
            return None
        differs = (self.values(".") != self.values(",")) & ~self.missing
        if not differs.any():
            return None
        return str(min(self.text[differs]))

    @property
    def doubtful_comma(self) -> str | None:
        """The doubtful entry, if it has a comma. With nothing else to go by, a point is taken as decimal."""
        example = self.doubtful
        return example if example is not None and "," in example else None


def spelling(column: pd.Series) -> Spelling:
    """How each entry of a column reads as a number."""
    text = column.astype("string").fillna("").str.strip()
    is_full_width = text.str.contains(_FULL_WIDTH_DIGIT).to_numpy(bool)
    if is_full_width.any():
        text = text.mask(is_full_width, text.str.normalize("NFKC").array)
    missing = text.isin(MISSING_NUMBERS).to_numpy(bool)
    unit = _shared_unit(text[~missing])
    if unit:
        text = text.str.replace(unit, "").str.strip()
    fits = {mark: text.str.fullmatch(pattern).to_numpy(bool) for mark, pattern in _NUMBER.items()}

    @cache  # converting is the costly step, and most columns need it under one mark only
    def values(mark: DecimalMark) -> Array:
        numbers = np.full(len(text), np.nan)
        numbers[fits[mark]] = _to_floats(text[fits[mark]], mark)
        return numbers

    return Spelling(text, missing, fits, values, bool(unit))


def _shared_unit(entries: pd.Series) -> str:
    """The percent or currency sign that every entry has, unless it is a bare 0. 5% beside 0.05 could mean either."""
    entries = entries[entries != "0"]
    found = _UNIT.search(entries.iloc[0]) if len(entries) else None
    return found[0] if found and entries.str.contains(found[0], regex=False).all() else ""


def looks_like_number(cell: object) -> bool:
    return _ANY_NUMBER.fullmatch(_UNIT.sub("", str(cell)).strip()) is not None


def is_word(text: str) -> bool:
    """Whether it is neither missing nor a number under any mark, which rules out a column of numbers."""
    plain = unicodedata.normalize("NFKC", text).strip()
    return plain not in MISSING_NUMBERS and not looks_like_number(plain)


def _to_floats(numbers: pd.Series, mark: DecimalMark) -> pd.Series:
    """Convert text whose every entry is a number under `mark`."""
    is_plain = mark == "." and not numbers.str.contains(f"[,+−{_GROUPERS}]").any()
    if not is_plain:
        thousands = "." if mark == "," else ","
        numbers = numbers.str.replace(f"[{thousands}+{_GROUPERS}]", "", regex=True)
        numbers = numbers.str.replace(",", ".").str.replace("−", "-")
    if numbers.dtype.storage == "pyarrow":  # Arrow converts without making a Python string of each entry
        return numbers.astype("float64[pyarrow]")
    return numbers.astype(float)


def embedded_numbers(labels: list[str]) -> list[float] | None:
    """The numbers in labels that differ in nothing else, such as "0.5 mg" or "week 4"."""
    numbers = []
    surroundings = set()
    for text in labels:
        match = _NUMBER_IN_LABEL.fullmatch(text)
        if match is None:
            return None
        numbers.append(float(match["number"]))
        surroundings.add((match["before"], match["after"]))
    if len(surroundings) != 1 or len(set(numbers)) < len(labels):
        return None
    return numbers
