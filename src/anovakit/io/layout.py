"""Where the table lies in a grid of cells, and which row is its header."""

import re
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from ..aliases import Array
from ..errors import AnovakitError, listing
from ..message import Message, message
from .columns import label, tidy
from .spelling import MISSING_NUMBERS, looks_like_number

HEAD_ROWS = 60  # in which the header is looked for
_HEAD_COLUMNS = 100  # that show what a row of data is like
_FEWEST_NAMES = 2  # a row with just one of the wanted names, or just one cell, may be a title
_TITLE = re.compile(r"^#| \d|:$")  # "# comment", "Trial 7" or "Author:"
_SURVEY_ID = '{"ImportId"'  # Qualtrics writes a row of questions under the header, and then a row of these


class Layout(NamedTuple):
    """Rows and columns are positions in the file, from 0."""

    header_row: int
    first_row: int  # of the data
    names: dict[int, object]  # the header's cell for each column of the table
    aside: frozenset[int]  # the columns of a legend or a summary beside it
    skipped: list[int]  # rows, by their numbers from 1
    notes: list[Message]

    def positions_of(self, wanted: Collection[str]) -> set[int] | None:
        """None where no columns are named."""
        keys = _keys(wanted)
        return {i for i, name in self.names.items() if _key(name) in keys} if keys else None


def _key(cell: object) -> str:
    return tidy(label(cell)).casefold()


def _keys(cells: Collection[object] | Array) -> set[str]:
    return set(map(_key, cells)) - {""}


def wanted_names_by_row(rows: Array, wanted: Collection[str]) -> list[int]:
    """For each of the first rows, how many of the wanted names it holds. The list is never empty."""
    names = _keys(wanted)
    counts = [0]
    for row in rows[:HEAD_ROWS] if names else ():
        counts.append(len(names & _keys(row)))
        if counts[-1] >= min(len(names), _HEAD_COLUMNS):
            break
    return counts[1:] or counts


def layout_of(grid: Array, file_name: str, skipped: list[int], wanted: Collection[str]) -> Layout:
    is_filled = grid != ""
    is_filled[:HEAD_ROWS, :_HEAD_COLUMNS] &= _stripped(grid[:HEAD_ROWS, :_HEAD_COLUMNS]) != ""
    is_filled[[row - 1 for row in skipped if 0 < row <= len(grid)]] = False
    if not is_filled.any():
        raise AnovakitError(f"{file_name} is empty. Check that it was saved, and that this is the right sheet.")
    used = np.flatnonzero(is_filled.any(0))
    blocks = np.split(used, np.flatnonzero(np.diff(used) > 1) + 1)  # parted by empty columns
    main = max(blocks, key=lambda block: is_filled[:, block].sum())
    rows = np.flatnonzero(is_filled.any(1))[:HEAD_ROWS]

    counts = wanted_names_by_row(grid[rows], wanted)
    if max(counts) >= _FEWEST_NAMES:
        header_row = rows[counts.index(max(counts))]
    else:
        alike = np.concatenate([block for block in blocks if _is_as_tall(is_filled, block, main)])
        own_rows = rows[is_filled[rows][:, alike].any(1)]
        header_row = own_rows[_Head(grid[own_rows][:, alike[:_HEAD_COLUMNS]], own_rows, file_name).header_position()]
    header = _stripped(grid[header_row])
    beside = [block for block in blocks if _is_aside(is_filled[header_row:], header, block, main, wanted)]
    aside = frozenset(int(position) for block in beside for position in block)

    notes = []
    if header_row > rows[0]:
        notes.append(message("title_rows", row=int(header_row) + 1))
    if aside:
        notes.append(message("aside", columns=[position + 1 for position in sorted(aside)]))
    first_row = int(header_row) + 1
    if first_row + 1 < len(grid) and str(grid[first_row + 1, main[0]]).startswith(_SURVEY_ID):
        first_row += 2
        notes.append(message("survey_rows"))
    while first_row + 1 in skipped:  # such as a row of units, which would make every column one of labels
        first_row += 1
    names = {position: cell for position, cell in enumerate(header) if position not in aside}
    return Layout(int(header_row), first_row, names, aside, skipped, notes)


def _stripped(cells: Array) -> Array:
    return np.asarray(np.frompyfunc(lambda cell: cell.strip() if isinstance(cell, str) else cell, 1, 1)(cells))


def _is_as_tall(is_filled: Array, block: Array, main: Array) -> bool:
    own, usual = (is_filled[:, columns].any(1).sum() for columns in (block, main))
    return bool(own >= 0.8 * usual)


def _is_aside(is_filled: Array, header: Array, block: Array, main: Array, wanted: Collection[str]) -> bool:
    """Whether columns beyond an empty one are a table of their own. `is_filled` starts at the header."""
    names = _keys(header[block])
    if block is main or (names - _keys(header[main])) & _keys(wanted):
        return False
    if _is_as_tall(is_filled, block, main):
        return not names and len(block) > 1
    return not names or len(block) > 1 or not names.isdisjoint(_keys(header[main]))


class _Head:
    """The first rows of a grid. Their lower half is taken to be data, and shows what a row of data is like."""

    def __init__(self, rows: Array, row_numbers: Array, file_name: str) -> None:
        self.row_numbers = row_numbers
        self.file_name = file_name
        self.cells = _stripped(rows)
        self.is_filled = self.cells != ""
        self.widths = self.is_filled.sum(axis=1)
        self.is_number = np.vectorize(looks_like_number, [bool])(self.cells)
        self.is_missing = np.vectorize(MISSING_NUMBERS.__contains__, [bool])(self.cells)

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
        spanning = self.cells[above, self.is_filled[above] & self.numeric_columns]
        if above >= 0 and len(spanning) >= _FEWEST_NAMES:
            raise AnovakitError(
                f"The header of {self.file_name}, on row {self.row_numbers[above] + 1}, has names that each span "
                f"several columns ({listing(spanning)}). Give every column a name of its own, such as "
                f"{spanning[0]}_1, or keep one row a value, with a column for each factor."
            )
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
