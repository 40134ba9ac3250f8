"""Where the table lies in a grid of cells, and which row is its header."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from ..aliases import Array
from .columns import label, tidy
from .spelling import spelling

HEAD_ROWS = 60  # in which the header is looked for
_FEWEST_NAMES = 2  # a row with just one of the wanted names, or just one cell, may be a title
_TITLE = re.compile(r"^#| \d|:$")  # "# comment", "Trial 7" or "Author:"


def trimmed(grid: pd.DataFrame) -> pd.DataFrame:
    """Without outer spaces, empty rows and empty columns. Rows and columns keep their numbers."""
    is_wide = grid.shape[1] > len(grid)
    if is_wide or (grid.dtypes == "object").any():
        # Cell by cell: a workbook's cells are not all text, and a call of pandas for each short column is slow.
        stripped = np.frompyfunc(_stripped, 1, 1)(grid.to_numpy(object))
        grid = pd.DataFrame(stripped, grid.index, grid.columns, dtype=object)
    else:
        grid = grid.apply(lambda cells: cells.str.strip())
    filled = (grid != "").to_numpy(bool)
    return grid.loc[filled.any(axis=1), filled.any(axis=0)]


def _stripped(cell: object) -> object:
    return cell.strip() if isinstance(cell, str) else cell


def wanted_names_by_row(grid: pd.DataFrame, wanted: Collection[str]) -> list[int]:
    """For each of the first rows, how many of the wanted column names it holds. The list is never empty."""
    if not wanted or not len(grid):
        return [0]
    names = {tidy(name).casefold() for name in wanted}
    counts = []
    for row in grid.iloc[:HEAD_ROWS].to_numpy(object):
        cells = {tidy(label(cell)).casefold() for cell in row}
        counts.append(len(names & cells))
    return counts


def header_position(grid: pd.DataFrame, wanted: Collection[str]) -> int:
    """The row with the names that the analysis wants; failing that, the row of names just above the data."""
    counts = wanted_names_by_row(grid, wanted)
    if max(counts) >= _FEWEST_NAMES:
        return counts.index(max(counts))
    return _Head(grid.iloc[:HEAD_ROWS]).header_position()


class _Head:
    """The first rows of a grid. Their lower half is taken to be data, and shows what a row of data is like."""

    def __init__(self, rows: pd.DataFrame) -> None:
        self.row_numbers = rows.index
        self.cells = rows.to_numpy(object)
        self.is_filled = self.cells != ""
        self.widths = self.is_filled.sum(axis=1)

        spelt = spelling(pd.Series(self.cells.ravel()))
        self.is_number = (spelt.fits["."] | spelt.fits[","]).reshape(self.cells.shape)
        self.is_missing = spelt.missing.reshape(self.cells.shape)

        lower_half = slice(len(rows) // 2, None)
        values_by_column = (~self.is_missing[lower_half]).sum(axis=0)
        self.numeric_columns = self.is_number[lower_half].sum(axis=0) > values_by_column / 2
        self.usual_width = np.median(self.widths[lower_half])
        # Which rows are wide enough to belong to the table.
        self.is_full = (self.widths > self.usual_width / 2) & (self.widths >= min(_FEWEST_NAMES, self.usual_width))

    def header_position(self) -> int:
        data_start = self._first_row_of_data()
        candidates = [row for row in range(data_start) if self.is_full[row] and self._names_numeric_columns(row)]
        if candidates:
            return self._best_of(candidates)
        above = data_start - 1
        if above >= 0 and self.is_full[above] and self.widths[above] == self.usual_width - 1:
            return above  # a header that is one name short
        return data_start  # names that are numbers, as in arm, 0, 7, 14

    def _first_row_of_data(self) -> int:
        """The first full row with numbers where they belong; in a table without numbers, the first full row."""
        has_no_words = (self.is_number | self.is_missing)[:, self.numeric_columns].all(axis=1)
        has_an_entry = self.is_filled[:, self.numeric_columns].any(axis=1)
        is_data: Array = self.is_full & has_no_words & has_an_entry
        if is_data.any():
            return int(is_data.argmax())
        return int(self.is_full.argmax())

    def _names_numeric_columns(self, row: int) -> bool:
        # The first may lack a name, as the row numbers that pandas writes do.
        return bool(self.is_filled[row, self.numeric_columns][1:].all())

    def _best_of(self, candidates: list[int]) -> int:
        """Of the rows of words above the data, the first that is no title. Units or type codes may follow it."""
        last = candidates[-1]
        # An empty row parts metadata from the table. It was trimmed away, and left a gap in the row numbers.
        adjoining = [row for row in candidates if self.row_numbers[last] - self.row_numbers[row] == last - row]
        widest = self.widths[adjoining].max()
        rows = [row for row in adjoining if self.widths[row] == widest]
        while len(rows) > 1 and self._is_title_above(rows[0], rows[1]):
            rows.pop(0)
        return rows[0]

    def _is_title_above(self, row: int, next_row: int) -> bool:
        next_has_distinct_names = len(set(self.cells[next_row])) >= self.usual_width  # units repeat, names do not
        return bool(_TITLE.search(str(self.cells[row, 0])) and next_has_distinct_names)
