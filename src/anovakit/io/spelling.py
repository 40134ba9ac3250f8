"""Text to numbers, as people write them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from ..aliases import Array

MISSING_NUMBERS = ("", "NA", "N/A", ".", "#N/A", "NaN", "nan", "na", "n/a")
_SPACES = " \u00a0\u202f\u2009'’"


def _pattern(decimal: str, thousands: str) -> str:
    whole = f"(?:[1-9][0-9]{{0,2}}(?:[{thousands}{_SPACES}][0-9]{{3}})+|[0-9]+)"
    point = re.escape(decimal)
    return f"[-+−]?(?:(?:{whole}(?:{point}[0-9]*)?|{point}[0-9]+)(?:[eE][-+]?[0-9]+)?|[Ii]nf(?:inity)?)"


_NUMBER = {".": _pattern(".", ","), ",": _pattern(",", ".")}


@dataclass(frozen=True)
class Spelling:
    """Which entries of some text are missing, and which are numbers under each decimal mark."""

    text: pd.Series
    missing: Array
    fits: dict[str, Array]
    values: Callable[[str], Array]  # the numbers under one mark; NaN for all else

    def part(self, span: slice) -> "Spelling":
        fits = {mark: fits[span] for mark, fits in self.fits.items()}
        return Spelling(self.text.iloc[span], self.missing[span], fits, lambda mark: self.values(mark)[span])

    @property
    def marks(self) -> list[str]:
        """The decimal marks under which every entry is a number or missing."""
        return [mark for mark, fits in self.fits.items() if (fits | self.missing).all()]

    @property
    def likeliest(self) -> str:
        return max(self.fits, key=lambda mark: self.fits[mark].sum())

    @property
    def doubtful(self) -> str | None:
        """An entry such as 1,234, when no other says which mark is the decimal one."""
        differs = len(self.marks) == 2 and (self.values(".") != self.values(",")) & ~self.missing
        return str(self.text.iloc[np.argmax(differs)]) if np.any(differs) else None


def spelling(column: pd.Series) -> Spelling:
    text = column.astype("string").fillna("").str.strip()
    if (wide := text.str.contains("[０-９]").to_numpy(bool)).any():  # as East Asian keyboards type them
        text = text.mask(wide, text.str.normalize("NFKC").array)
    fits = {mark: text.str.fullmatch(pattern).to_numpy(bool) for mark, pattern in _NUMBER.items()}

    @cache
    def values(mark: str) -> Array:
        numbers, found = text[fits[mark]], np.full(len(text), np.nan)
        if mark == "," or numbers.str.contains(f"[,+−{_SPACES}]").any():
            numbers = numbers.str.replace(f"[{'.' if mark == ',' else ','}+{_SPACES}]", "", regex=True)
            numbers = numbers.str.replace(",", ".").str.replace("−", "-")
        found[fits[mark]] = numbers.astype("float64[pyarrow]" if numbers.dtype.storage == "pyarrow" else float)
        return found

    return Spelling(text, text.isin(MISSING_NUMBERS).to_numpy(bool), fits, values)


def embedded_numbers(labels: list[str]) -> list[float] | None:
    """The numbers in labels that differ in nothing else, such as "0.5 mg" or "week 4"."""
    parts = [re.fullmatch(r"(\D*?)((?<!\w)-?\d+\.?\d*(?:e-?\d+)?|\d+\.?\d*)(\D*)", text) for text in labels]
    found = [part for part in parts if part]
    numbers = [float(part[2]) for part in found]
    return numbers if len(set(numbers)) == len(labels) and len({(part[1], part[3]) for part in found}) == 1 else None
