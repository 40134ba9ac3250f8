"""A file's column before it has a type."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
import pandas as pd

from ..aliases import Array

QUOTED_NA = "\ue000"  # stands for a quoted "NA", which R writes for a label and never for a missing value

_PLAIN_NUMBERS = re.compile(r"(?:(?:-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+(?:[eE][-+]?[0-9]+)?)?|NA|)\n)*+")
_PROVEN_POINT = re.compile(r"\.(?:[0-9]{1,2}|[0-9]{4,})[\ne]|(?<![0-9])0\.")  # unlike that of 1.024
_SPACES = " \t\r\xa0\u3000"
_CARRIAGE_RETURN = "_x000D_"  # as Excel writes it


@dataclass(frozen=True)
class Distinct:
    """A column by its distinct cells, so that each is looked at once."""

    values: Array  # text without outer spaces, or a workbook's own values. An empty cell is ""
    codes: Array

    @classmethod
    def of(cls, values: Array, codes: Array) -> "Distinct":
        tidied = [
            cell.replace(_CARRIAGE_RETURN, "").strip(_SPACES) if isinstance(cell, str) else cell
            for cell in values.tolist()
        ]
        merged, distinct = pd.factorize(np.array(tidied, dtype=object))
        return cls(distinct, merged.astype(np.int32).take(codes))

    @cached_property
    def counts(self) -> Array:
        return np.bincount(self.codes, minlength=len(self.values))

    def take(self, kept: Array) -> "Distinct":
        codes, used = pd.factorize(self.codes[kept])
        return Distinct(self.values[used], codes)


Cells: TypeAlias = Distinct | Array  # the latter: floats that left no doubt, with NaN for what is missing


def plain_numbers(cells: Array) -> Array | None:
    """The cells as floats, if they are measurements that no rule about ids, items or decimal marks could touch."""
    entries = cells.tolist()
    try:
        text = "\n".join(entries) + "\n"
    except TypeError:  # a workbook's own values
        is_empty = cells == ""
        if set(map(type, cells[~is_empty])) - {float, int}:
            return None
        return np.where(is_empty, np.nan, cells).astype(float)
    is_plain = _PLAIN_NUMBERS.fullmatch(text) and ("." not in text or _PROVEN_POINT.search(text))
    if not is_plain or text.count("\n") != len(entries) or not text.strip("NA\n"):
        return None
    if "." in text and "0\n" in text and len(set(entries)) <= len(entries) / 2:  # 1.1 and 1.10 may be two labels
        return None
    if "\n\n" in f"\n{text}" or "NA" in text:
        entries = [entry if entry not in ("", "NA") else "nan" for entry in entries]
    return np.array(entries, dtype=float)


def cells_of(cells: Array) -> Cells:
    numbers = plain_numbers(cells)
    if numbers is not None:
        return numbers
    codes, values = pd.factorize(cells)
    return Distinct(values, codes) if _are_tidy(values) else Distinct.of(values, codes)


def _are_tidy(values: Array) -> bool:
    """Ids seldom hold a space, and there may be too many of them to go through one by one."""
    if pd.api.types.infer_dtype(values) != "string":
        return False
    text = "".join(values.tolist())
    return not any(mark in text for mark in (*_SPACES, _CARRIAGE_RETURN))


def is_empty(cells: Cells) -> Array:
    if not isinstance(cells, Distinct):
        return np.isnan(cells)
    empty_codes = np.flatnonzero(cells.values == "").tolist()  # one at most
    return cells.codes == (empty_codes[0] if empty_codes else -1)
