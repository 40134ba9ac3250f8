"""A workbook's sheet to its layout and its columns of cells."""

from collections import Counter
from collections.abc import Collection
from pathlib import Path

import numpy as np
from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from ..aliases import Array
from ..errors import unknown
from ..message import message
from .cells import Cells, cells_of
from .layout import HEAD_ROWS, layout_of, wanted_names_by_row
from .sheet import Sheet
from .unseen import refuse_swollen, unseen

_LAYOUT_ROWS = 1_000  # that show where the table lies
# The least that tells a table from a page of remarks: a header and two rows, of two cells each.
_FEWEST_TABLE_ROWS = 3
_FEWEST_TABLE_COLUMNS = 2


def read_sheet(path: Path, sheet: str | int | None, skipped: list[int], wanted: Collection[str]) -> Sheet:
    """`sheet`, or else the one that most likely holds the data."""
    refuse_swollen(path)
    has_merges = path.suffix.lower() != ".ods"
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        worksheets = [entry for entry in book.sheets_metadata if entry.typ == SheetTypeEnum.WorkSheet]  # no charts
        titles = [entry.name for entry in worksheets]
        if sheet is not None:
            titles = [_title_of(sheet, titles)]
        pages = {title: book.get_sheet_by_name(title, load_merged_cells=has_merges) for title in titles}
    visible = {entry.name for entry in worksheets if entry.visible == SheetVisibleEnum.Visible}
    best, others = _choose(pages, visible, wanted)
    grid = _grid(pages[best])
    if has_merges:
        grid = _unmerged(grid, pages[best])
    notes = [message("sheet", sheet=best, others=others)] if others else []
    layout = layout_of(grid[:_LAYOUT_ROWS], path.name, skipped, wanted)
    layout = layout._replace(notes=[*notes, *unseen(path, best), *layout.notes])
    body = grid[layout.first_row :]
    return Sheet(path.name, layout, {i: _cells(body[:, i]) for i in layout.names}, body[:HEAD_ROWS], None)


def _cells(column: Array) -> Cells:
    is_error = np.array([type(cell) is CellError for cell in column], dtype=bool)
    column[is_error] = [error.value for error in column[is_error]]  # as it is shown, such as #N/A
    return cells_of(column)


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
    heads = {title: _grid(page, HEAD_ROWS) for title, page in pages.items()}
    tables = [title for title, head in heads.items() if _holds_a_table(head)] or list(pages)

    def merit(title: str) -> tuple[int, bool]:
        return max(wanted_names_by_row(heads[title], wanted)), title in visible

    best = max(tables, key=merit)
    return best, [title for title in tables if title != best]


def _holds_a_table(head: Array) -> bool:
    widths = (head != "").sum(axis=1)
    return bool((widths >= _FEWEST_TABLE_COLUMNS).sum() >= _FEWEST_TABLE_ROWS)


def _grid(page: CalamineSheet, most_rows: int | None = None) -> Array:
    """The values from A1 on, so that positions are those of the sheet. An empty cell is ""."""
    rows = page.to_python(skip_empty_area=False, nrows=most_rows, preserve_errors=True)
    return np.array(rows, dtype=object) if rows else np.empty((0, 0), dtype=object)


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
