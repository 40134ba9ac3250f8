"""Columns of cells to a typed table: numbers as numbers, and labels as they are written."""

from collections.abc import Collection
from datetime import date
from functools import cache, partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..aliases import Array
from ..errors import AnovakitError
from ..message import Message, message
from .cells import QUOTED_NA, Cells, Distinct, cells_of, is_empty
from .columns import EXACT_INTEGERS, label, tidy
from .decimal_mark import decimal_mark
from .layout import Layout
from .spelling import DecimalMark, Spelling, is_word, spelling
from .summary_rows import refuse_summaries

_MISSING_LABELS = ("NA", "#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!")
_IDENTIFIER = r"0[0-9]+|[0-9]{16,}"  # a leading zero, or more digits than a float holds
_GLANCE = 50  # distinct cells, among which a word settles that a column holds labels
_MOST_ITEMS = 400
_FEW_LEVELS = 6  # such as 5%, 10% and 20%


class Sheet(NamedTuple):
    name: str
    layout: Layout
    columns: dict[int, Cells]  # by position, from the layout's first row on
    head: Array  # the first of those rows, with every column
    sep: str | None  # None for a workbook


def typed_table(
    sheet: Sheet, decimal: DecimalMark | None, wanted: Collection[str]
) -> tuple[pd.DataFrame, list[Message]]:
    """With each row labelled by its number in the file. Only a wanted column is refused for being ambiguous."""
    layout = sheet.layout
    rows, columns = _filled_part(sheet)
    names = {position: _column_name(layout.names[position], position) for position in columns}
    needed = layout.positions_of(wanted)
    proven_marks = cache(partial(_proven_marks, sheet.head))
    notes = list(layout.notes)
    typed: dict[int, Array | pd.api.extensions.ExtensionArray] = {}
    for position, cells in columns.items():
        if not isinstance(cells, Distinct):
            typed[position] = _integers_if_whole(cells)
            continue
        spelt = _as_numbers(cells, rows)
        try:
            mark = spelt and decimal_mark(spelt, names[position], decimal, proven_marks, sheet.sep)
        except AnovakitError:
            if needed is None or position in needed:
                raise
            mark = None
        if spelt and mark:
            typed[position] = _integers_if_whole(spelt.values(mark)[cells.codes])
        else:
            typed[position], label_notes = _labels(cells, names[position])
            notes += label_notes
    refuse_summaries(columns, typed, rows, sheet.name)
    return pd.DataFrame(typed, index=rows).set_axis(list(names.values()), axis=1), notes


def _filled_part(sheet: Sheet) -> tuple[pd.Index, dict[int, Cells]]:
    """The numbers of the rows that hold anything and are not skipped, and the table's columns in those rows."""
    layout = sheet.layout
    columns = {position: sheet.columns[position] for position in layout.names if position in sheet.columns}
    empty = {position: is_empty(cells) for position, cells in columns.items()}
    is_kept = ~np.logical_and.reduce(list(empty.values()))
    rows: pd.Index = pd.RangeIndex(layout.first_row + 1, layout.first_row + 1 + len(is_kept))
    if layout.skipped:
        is_kept &= ~rows.isin(layout.skipped)
    if not is_kept.any():
        raise AnovakitError(f"{sheet.name} has no rows of data under a header. Check the file.")
    columns = {i: cells for i, cells in columns.items() if layout.names[i] != "" or not empty[i][is_kept].all()}
    if is_kept.all():
        return rows, columns
    kept = np.flatnonzero(is_kept)
    return rows[kept], {position: cells.take(kept) for position, cells in columns.items()}


def numbers_if_all(column: pd.Series) -> pd.Series:
    """A text column as numbers, if that is plainly what it holds."""
    cells = cells_of(column.fillna("").to_numpy(object))
    if not isinstance(cells, Distinct):
        return pd.Series(cells, index=column.index)
    spelt = _as_numbers(cells, column.index)
    if spelt is None or spelt.doubtful_comma or spelt.missing.all():
        return column
    return pd.Series(spelt.values(spelt.marks[0])[cells.codes], index=column.index)


def _column_name(cell: object, position: int) -> str:
    name = tidy(label(cell)).replace(QUOTED_NA, "NA")
    return name or f"column {position + 1}"


def _integers_if_whole(values: Array) -> Array:
    is_whole = not len(values) or (values[0] == values[0].round() and np.array_equal(values, values.round()))
    if is_whole and np.abs(values).max(initial=0) < EXACT_INTEGERS:  # never so with a NaN
        return values.astype(np.int64)
    return values


def _as_text(cell: object) -> str:
    """A workbook's own number is written so that it reads back exactly, and with no doubt about its mark."""
    if not isinstance(cell, float):
        return "" if cell == QUOTED_NA else str(cell)  # among numbers NA is missing, quoted or not
    return f"{cell:.0f}" if cell.is_integer() else f"{cell:.17e}"


def _as_numbers(cells: Distinct, rows: pd.Index) -> Spelling | None:
    """How the distinct cells read as numbers, each under the first row that has it; None for labels."""
    if any(is_word(_as_text(cell)) for cell in cells.values[:_GLANCE]):
        return None
    first_rows = np.zeros(len(cells.values), dtype=int)
    first_rows[cells.codes[::-1]] = np.asarray(rows)[::-1]
    spelt = spelling(pd.Series([*map(_as_text, cells.values)], index=first_rows))
    if not spelt.marks or _are_ids(spelt.text):
        return None
    all_repeat = cells.counts[~spelt.missing].min(initial=2) > 1
    are_levels = spelt.has_unit and np.count_nonzero(~spelt.missing) <= _FEW_LEVELS
    return None if all_repeat and (are_levels or _are_item_numbers(set(spelt.text))) else spelt


def _are_ids(text: pd.Series) -> bool:
    return bool(text.str.fullmatch(_IDENTIFIER).any()) and not text.str.contains(r"\d[.,]\d").any()


def _are_item_numbers(texts: set[str]) -> bool:
    """Labels such as 1.1 and 1.10, which as numbers would be one."""
    return len(texts) <= _MOST_ITEMS and any(
        "." in text and not text.endswith("0") and f"{text}0" in texts for text in texts
    )


def _proven_marks(head: Array) -> set[DecimalMark]:
    """The decimal marks that some column of the first rows can only be read with."""
    spellings = (spelling(pd.Series([*map(_as_text, cells)])) for cells in head.T[:_GLANCE])
    return {spelt.marks[0] for spelt in spellings if len(spelt.marks) == 1}


def _labels(cells: Distinct, name: str) -> tuple[pd.api.extensions.ExtensionArray, list[Message]]:
    """A column of labels or dates with NaN for what is missing, and a note if NA or an error was taken for missing."""
    distinct = pd.Series(cells.values, dtype=object, copy=True)
    missing: tuple[str, ...] = _MISSING_LABELS
    is_text = pd.api.types.infer_dtype(distinct) == "string"
    if not is_text:
        is_number = [isinstance(cell, float) for cell in distinct]
        whole = [int(cell) if cell.is_integer() else cell for cell in distinct[is_number]]
        distinct[is_number] = np.array(whole, dtype=object)
        if sum(is_number) > len(distinct) / 2:  # among measurements an error is refused later, rather than lost
            missing = _MISSING_LABELS[:2]
    notes = []
    for code in np.flatnonzero(distinct.isin([*missing, "", QUOTED_NA])):
        cell = distinct[code]
        if cell in missing and cells.counts[code]:  # NA may have meant North America
            key = "na_label" if cell == "NA" else "error_label"
            notes.append(message(key, name=name, label=cell, count=int(cells.counts[code])))
        distinct[code] = "NA" if cell == QUOTED_NA else np.nan
    if not is_text and distinct.notna().any() and all(isinstance(cell, date) for cell in distinct.dropna()):
        distinct = pd.to_datetime(distinct)
    return distinct.infer_objects().array.take(cells.codes), notes
