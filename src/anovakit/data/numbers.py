"""Text to numbers, as people write them."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Array = NDArray[Any]

MISSING_NUMBERS = ("", "NA", "N/A", ".", "#N/A", "NaN", "nan", "na", "n/a")
_SPACES = " \u00a0\u202f\u2009'’"


def _pattern(decimal: str, thousands: str) -> str:
    whole = f"(?:[1-9][0-9]{{0,2}}(?:[{thousands}{_SPACES}][0-9]{{3}})+|[0-9]+)"
    point = re.escape(decimal)
    return f"[-+−]?(?:(?:{whole}(?:{point}[0-9]*)?|{point}[0-9]+)(?:[eE][-+]?[0-9]+)?|[Ii]nf(?:inity)?)"


_NUMBER = {".": _pattern(".", ","), ",": _pattern(",", ".")}


@dataclass(frozen=True)
class Spelling:
    """Which entries of a text column are missing, and which are numbers under each decimal mark."""

    text: pd.Series
    missing: Array
    fits: dict[str, Array]

    @property
    def marks(self) -> list[str]:
        """The decimal marks under which the whole column is numeric."""
        return [mark for mark, fits in self.fits.items() if (fits | self.missing).all()]

    @property
    def likeliest(self) -> str:
        return max(self.fits, key=lambda mark: self.fits[mark].sum())

    @property
    def doubtful(self) -> str | None:
        """An entry such as 1,234, when nothing in the column says which mark is the decimal one."""
        if len(self.marks) < 2:
            return None
        punctuated = self.text[~self.missing & self.text.str.contains("[.,]").to_numpy(bool)]
        return str(punctuated.iloc[0]) if len(punctuated) else None

    def values(self, mark: str) -> Array:
        """The numbers under one decimal mark; NaN for all else."""
        text = self.text[self.fits[mark]]
        if mark == "," or text.str.contains(f"[,+−{_SPACES}]").any():
            text = text.str.replace(f"[{'.' if mark == ',' else ','}+{_SPACES}]", "", regex=True)
            text = text.str.replace(",", ".").str.replace("−", "-")
        values = np.full(len(self.text), np.nan)
        values[self.fits[mark]] = text.astype("float64[pyarrow]" if text.dtype.storage == "pyarrow" else float)
        return values


def spelling(column: pd.Series) -> Spelling:
    text = column.astype("string").fillna("").str.strip()
    fits = {mark: text.str.fullmatch(pattern).to_numpy(bool) for mark, pattern in _NUMBER.items()}
    return Spelling(text, text.isin(MISSING_NUMBERS).to_numpy(bool), fits)
