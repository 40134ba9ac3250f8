"""An Excel sheet to a grid of cells, numbered by row."""

from collections import Counter
from collections.abc import Collection
from datetime import date, datetime, time
from pathlib import Path

import numpy as np
import pandas as pd
from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from ..aliases import Array
from ..errors import unknown
from ..message import Message, message
from .columns import EXACT_INTEGERS
from .layout import HEAD_ROWS, wanted_names_by_row

# The least that tells a table from a page of remarks: a header and two rows, of two cells each.
_FEWEST_TABLE_ROWS = 3
_FEWEST_TABLE_COLUMNS = 2


def read_grid(path: Path, sheet: str | int | None, wanted: Collection[str]) -> tuple[pd.DataFrame, list[Message]]:
    """The cells of `sheet`, or else of the sheet that most likely holds the data, and a note on that choice."""
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        worksheets = [entry for entry in book.sheets_metadata if entry.typ == SheetTypeEnum.WorkSheet]  # no charts
        titles = [entry.name for entry in worksheets]
        if sheet is not None:
            titles = [_title_of(sheet, titles)]
        pages = {title: book.get_sheet_by_name(title, load_merged_cells=True) for title in titles}
    visible = {entry.name for entry in worksheets if entry.visible == SheetVisibleEnum.Visible}
    best, others = _choose(pages, visible, wanted)
    notes = []
    if others:
        notes.append(message("sheet", sheet=best, others=others))
    page = pages[best]
    return _numbered(_unmerged(_cells(page), page)), notes


def _title_of(sheet: str | int, titles: list[str]) -> str:
    """The sheet with that title or, failing that, at that position, which a command line gives as text."""
    if sheet in titles:
        return str(sheet)
    if str(sheet).isdecimal() and int(sheet) < len(titles):
        return titles[int(sheet)]
    raise unknown("sheet", sheet, titles)


def _choose(pages: dict[str, CalamineSheet], visible: set[str], wanted: Collection[str]) -> tuple[str, list[str]]:
    """The title of the table with most of the wanted names, and those of the other tables.

    Among equals a visible sheet goes before a hidden one, and then the first.
    """
    heads = {title: _numbered(_cells(page, HEAD_ROWS)) for title, page in pages.items()}
    tables = [title for title, head in heads.items() if _holds_a_table(head)] or list(pages)

    def merit(title: str) -> tuple[int, bool]:
        return max(wanted_names_by_row(heads[title], wanted)), title in visible

    best = max(tables, key=merit)
    return best, [title for title in tables if title != best]


def _holds_a_table(head: pd.DataFrame) -> bool:
    widths = (head != "").sum(axis=1)
    return bool((widths >= _FEWEST_TABLE_COLUMNS).sum() >= _FEWEST_TABLE_ROWS)


def _numbered(cells: Array) -> pd.DataFrame:
    return pd.DataFrame(cells, index=pd.RangeIndex(1, len(cells) + 1), dtype=object)


def _cells(page: CalamineSheet, most_rows: int | None = None) -> Array:
    """The values from A1 on, so that positions are those of the sheet. An empty cell is ""."""
    rows = page.to_python(skip_empty_area=False, nrows=most_rows, preserve_errors=True)
    if not rows:
        return np.empty((0, 0), dtype=object)
    return np.array([[_as_shown(cell) for cell in row] for row in rows], dtype=object)


def _as_shown(cell: object) -> object:
    """A cell's value in the type that the user sees in it."""
    if isinstance(cell, float):  # Excel stores every number so, but a label 1 must not become 1.0
        is_whole = cell.is_integer() and abs(cell) <= EXACT_INTEGERS
        return int(cell) if is_whole else cell
    if isinstance(cell, CellError):  # as text, #N/A is missing, and #DIV/0! is refused rather than lost
        return cell.value
    if type(cell) is date:  # midnight comes without its time, and would not compare with the other times
        return datetime.combine(cell, time())
    return cell


def _unmerged(cells: Array, page: CalamineSheet) -> Array:
    """The cells with each label that is merged down a column repeated in all its rows."""
    height, width = cells.shape
    # A merged range holds its value in its top left cell, so one that starts past the last value is empty.
    ranges = [(first, last) for first, last in page.merged_cell_ranges if first[0] < height and first[1] < width]
    rows_needed = max((bottom + 1 for _, (bottom, _) in ranges), default=0)
    if rows_needed > height:
        cells = np.vstack([cells, np.full((rows_needed - height, width), "", dtype=object)])

    for (top, left), (bottom, right) in ranges:  # LibreOffice keeps values under a merge, which no one sees
        shown = cells[top, left]
        cells[top : bottom + 1, left : right + 1] = ""
        cells[top, left] = shown

    merges_in_column = Counter(left for (top, left), (bottom, _) in page.merged_cell_ranges if bottom > top)
    for (top, column), (bottom, _) in ranges:
        # A number merged once is a single measurement. Numbers merged again and again are codes of groups.
        is_label = isinstance(cells[top, column], str) or merges_in_column[column] > 1
        is_under_header = any(above != "" for above in cells[:top, column])
        if is_label and is_under_header:
            cells[top : bottom + 1, column] = cells[top, column]
    return cells
