"""An Excel sheet to a grid of cells, numbered by row."""

from pathlib import Path
from typing import Any

import pandas as pd

from ..errors import AnovakitError, unknown
from .notes import Note, note


def read_grid(path: Path, sheet: str | int | None) -> tuple[pd.DataFrame, list[Note]]:
    import openpyxl

    with path.open("rb") as file:
        sheets = {page.title: page for page in openpyxl.load_workbook(file, data_only=True).worksheets}
    if sheet is None:
        tables = [title for title, page in sheets.items() if _holds_table(page)]
        visible = [title for title in tables if sheets[title].sheet_state == "visible"] or tables or list(sheets)
        others = [note("sheet", sheet=visible[0], others=visible[1:])] if len(tables) > 1 and visible[1:] else []
        return _grid(sheets[visible[0]]), others
    if isinstance(sheet, int) and 0 <= sheet < len(sheets):
        sheet = list(sheets)[sheet]
    if sheet not in sheets:
        raise unknown("sheet", sheet, sheets)
    return _grid(sheets[sheet]), []


def _holds_table(page: Any) -> bool:
    rows = page.iter_rows(max_row=min(page.max_row, 200), values_only=True)
    return sum(sum(value is not None for value in row) > 1 for row in rows) > 2


def _grid(page: Any) -> pd.DataFrame:
    grid = pd.DataFrame(list(page.iter_rows(values_only=True)), dtype=object)
    if grid.empty:
        raise AnovakitError(f"The sheet `{page.title}` is empty. Name another with `sheet=`.")
    for merged in page.merged_cells.ranges:  # a label merged down a column holds for each of its rows
        top, column = merged.min_row - 1, merged.min_col - 1
        if isinstance(grid.iat[top, column], str) or merged.min_col == merged.max_col:
            grid.iloc[top : merged.max_row, column] = grid.iat[top, column]
    return grid.where(grid.notna(), "").set_axis(grid.index + 1)
