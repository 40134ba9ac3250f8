"""An Excel sheet to a grid of cells, numbered by row."""

from collections import Counter
from collections.abc import Collection
from pathlib import Path
from typing import Any

import pandas as pd

from ..errors import unknown
from ..message import Message, message
from .layout import HEAD, names_found


def read_grid(path: Path, sheet: str | int | None, wanted: Collection[str]) -> tuple[pd.DataFrame, list[Message]]:
    """The named sheet; else the first visible one with the most of the wanted names, or with a table."""
    import openpyxl

    with path.open("rb") as file:
        sheets = {page.title: page for page in openpyxl.load_workbook(file, data_only=True).worksheets}
    if sheet is None:
        heads = {title: _cells(page, min(page.max_row, HEAD)) for title, page in sheets.items()}
        tables = [title for title, head in heads.items() if ((head != "").sum(axis=1) > 1).sum() > 2] or list(sheets)
        best = max(tables, key=lambda t: (max(names_found(heads[t], wanted)), sheets[t].sheet_state == "visible"))
        others = [title for title in tables if title != best]
        return _grid(sheets[best]), [message("sheet", sheet=best, others=others)] * bool(others)
    if sheet not in sheets and str(sheet).isdecimal() and int(sheet) < len(sheets):
        sheet = list(sheets)[int(sheet)]
    if sheet not in sheets:
        raise unknown("sheet", sheet, sheets)
    return _grid(sheets[sheet]), []


def _cells(page: Any, rows: int) -> pd.DataFrame:
    grid = pd.DataFrame(list(page.iter_rows(max_row=rows, values_only=True)), dtype=object)
    return grid.where(grid.notna(), "").set_axis(grid.index + 1)


def _grid(page: Any) -> pd.DataFrame:
    grid = _cells(page, page.max_row)
    tall = [merged for merged in page.merged_cells.ranges if merged.max_row > merged.min_row]
    in_column = Counter(merged.min_col for merged in tall)
    for merged in tall:
        top, column = merged.min_row - 1, merged.min_col - 1
        # A label merged down a column holds for each of its rows. A header or a single measurement does not.
        is_label = isinstance(grid.iat[top, column], str) or in_column[merged.min_col] > 1
        if is_label and (grid.iloc[:top, column] != "").any():
            grid.iloc[top : merged.max_row, column] = grid.iat[top, column]
    return grid
