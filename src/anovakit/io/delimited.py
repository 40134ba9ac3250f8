"""A delimited text file to its layout and its columns of cells."""

import csv
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from typing import IO

import numpy as np
import pandas as pd

from ..aliases import Array
from ..errors import AnovakitError
from .cells import Cells, Distinct, cells_of, is_empty, plain_numbers
from .dialect import Dialect, dialect_of
from .layout import HEAD_ROWS, Layout, layout_of
from .sheet import Sheet
from .spelling import MISSING_NUMBERS

# A longer file goes through pandas' parser. The same rules then type its cells, so its meaning is the same.
SHORT_ROWS = 1_000
_BLOCK = 1 << 18  # characters
_LONG_TEXT = 40  # characters, which no id or date has
# A column is one of ids where its first rows hold many values, and nearly twice as many as half of those rows do.
_FEW_VALUES = 50
_NEARLY_TWICE = 1.8
_UNIT_SEPARATOR = "\x1f"  # stands in for a separator beyond ASCII, which pandas' C parser does not take
_WORD = "\ue002"  # which no file holds
_STUB = 3  # leading columns, in which a summary row has its label


def read_sheet(text: IO[str], name: str, sep: str | None, skipped: list[int], wanted: Collection[str]) -> Sheet:
    dialect = dialect_of(list(islice(text, HEAD_ROWS)), sep)
    try:
        records = list(islice(_records(text, dialect), SHORT_ROWS + 1))
        grid = _padded(records)
        layout = layout_of(grid, name, skipped, wanted)
        layout = _matched_to_fields(layout, grid, records, dialect, name)
        if len(records) > SHORT_ROWS:
            columns = _long_columns(text, dialect, grid, layout, wanted)
        else:
            columns = {i: cells_of(cells) for i, cells in enumerate(grid[layout.first_row :].T)}
    except (pd.errors.ParserError, csv.Error) as error:
        cause = str(error).split("error: ")[-1].strip()
        raise AnovakitError(
            f"{name} is not a regular table ({cause}). Check it for a stray {dialect.sep!r} or quotation mark."
        ) from None
    _refuse_swallowed_rows(columns, layout, len(records[layout.header_row]), dialect, name)
    _refuse_extra_fields(columns, layout, max(len(records[layout.header_row]), max(layout.names) + 1), dialect, name)
    return Sheet(name, layout, columns, grid[layout.first_row :][:HEAD_ROWS], dialect.sep)


def _blocks(text: IO[str], dialect: Dialect) -> Iterator[str]:
    """The file from its start, in whole lines."""
    text.seek(0)
    if dialect.has_hint:
        text.readline()
        yield "\n"  # so that rows keep their numbers
    while block := text.read(_BLOCK):
        yield dialect.prepared(block + text.readline())


def _records(text: IO[str], dialect: Dialect) -> Iterator[list[str]]:
    lines = (f"{line}\n" for block in _blocks(text, dialect) for line in block.removesuffix("\n").split("\n"))
    # The reader closes an open quotation mark at the end without a word; this last line shows whether it had to.
    reader = csv.reader(
        (line for part in (lines, ["\ue001"]) for line in part), delimiter=dialect.sep, skipinitialspace=True
    )
    for record in reader:
        if record == ["\ue001"]:
            return
        if record and record[-1].endswith("\ue001"):
            raise csv.Error("it ends inside a quoted value")
        yield record


def _padded(records: list[list[str]]) -> Array:
    grid = np.full((len(records), max(map(len, records), default=0)), "", dtype=object)
    for row, record in zip(grid, records, strict=True):
        row[: len(record)] = record
    return grid


class _Stream:
    """What pandas reads from: two lines of ours, and then the file's."""

    def __init__(self, blocks: Iterable[str], own_lines: str) -> None:
        self._blocks = iter(blocks)
        self._pending = own_lines
        self.lines = 0

    def read(self, size: int = -1) -> str:
        block = next(self._blocks, "")
        as_bytes = np.frombuffer(block.encode(errors="replace"), np.uint8)  # several times faster than `str.count`
        self.lines += int(np.count_nonzero(as_bytes == ord("\n")))
        self.lines += block[-1:] not in ("", "\n")
        block, self._pending = self._pending + block, ""
        return block

    def __iter__(self) -> Iterator[str]:
        return (line for block in iter(self.read, "") for line in block.splitlines(keepends=True))


def _long_columns(
    text: IO[str], dialect: Dialect, grid: Array, layout: Layout, wanted: Collection[str]
) -> dict[int, Cells]:
    """Columns that start as plain measurements are parsed as floats, and the others by their distinct cells."""
    head = grid[layout.first_row :]
    needed = layout.positions_of(wanted)
    kinds: dict[int, str] = {}
    for position, cells in enumerate(head.T):
        if kind := _kind(cells, position, is_spare=needed is not None and position not in needed):
            kinds[position] = kind
    kinds[grid.shape[1]] = "category"  # one to spare, so that a row with a field too many is seen
    try:
        columns, is_line_by_line = _parsed(text, dialect, kinds, layout.first_row)
    except ValueError:  # a later cell is no plain number
        as_text = {position: "object" if kind == "float64" else kind for position, kind in kinds.items()}
        columns, is_line_by_line = _parsed(text, dialect, as_text, layout.first_row)
    if not is_line_by_line and len(kinds) <= grid.shape[1]:  # a column that was left out may have swallowed rows
        columns, _ = _parsed(text, dialect, dict.fromkeys(range(grid.shape[1] + 1), "object"), layout.first_row)
    return columns


def _kind(head: Array, position: int, is_spare: bool) -> str | None:
    """The dtype for a column that starts with these cells; None if it need not be parsed at all."""
    text = "".join(head)
    distinct = len(set(head))
    if is_spare and len(text) > _LONG_TEXT * len(head):
        return None
    if distinct > len(head) / 2 and plain_numbers(head) is not None:
        if "." in text:
            return None if is_spare and position >= _STUB else "float64"
        if is_spare:  # a later cell may be an id such as 007, which matters only in a column that is used
            return "float64"
    # pandas codes a category without making a string for each row, but it sorts the distinct ones.
    keeps_growing = distinct > max(_FEW_VALUES, _NEARLY_TWICE * len(set(head[: len(head) // 2])))
    return "object" if keeps_growing else "category"


def _parsed(text: IO[str], dialect: Dialect, kinds: dict[int, str], first_row: int) -> tuple[dict[int, Cells], bool]:
    """The columns from `first_row` on, and whether each line was a row."""
    width = max(kinds) + 1
    sep = dialect.sep if dialect.sep.isascii() else _UNIT_SEPARATOR
    blocks = (block.replace(dialect.sep, sep) for block in _blocks(text, dialect))
    # The names make pandas expect that many fields in every row. The words keep a category's cells as they are
    # written, which from pandas 3.1 on would become numbers or booleans, so that 007 is 7.
    names = sep.join(map(str, range(width)))
    words = sep.join(_WORD if kinds.get(position) == "category" else "" for position in range(width))
    stream = _Stream(blocks, f"{names}\n{words}\n")

    def as_written(cells: Array) -> Array:
        return cells if sep == dialect.sep else np.array([cell.replace(sep, dialect.sep) for cell in cells], object)

    table = pd.read_csv(
        stream,  # type: ignore[call-overload, unused-ignore]
        sep=sep,
        skiprows=range(2, first_row + 2),
        usecols=list(kinds),
        index_col=False,
        dtype={str(position): kind for position, kind in kinds.items()},
        keep_default_na=False,
        na_values={str(position): MISSING_NUMBERS for position, kind in kinds.items() if kind == "float64"},
        skip_blank_lines=False,
        skipinitialspace=True,
    ).iloc[1:]
    columns: dict[int, Cells] = {}
    for position, kind in kinds.items():
        column = table[str(position)]
        if kind == "float64":
            columns[position] = column.to_numpy()
        elif kind == "category":  # a code of -1, for a field that is not there, picks the empty cell
            values = np.append(column.cat.categories.to_numpy(object), "")
            columns[position] = Distinct.of(
                as_written(np.where(values == _WORD, "", values)), column.cat.codes.to_numpy()
            )
        else:
            columns[position] = cells_of(as_written(column.to_numpy(na_value="")))
    return columns, stream.lines == first_row + len(table)


def _refuse_swallowed_rows(columns: dict[int, Cells], layout: Layout, width: int, dialect: Dialect, name: str) -> None:
    """Two stray quotation marks, as for inches or ditto, make one value of all the rows between them."""
    for position, cells in columns.items():
        if not isinstance(cells, Distinct) or "\n" not in "".join(cells.values.tolist()):
            continue
        for code, cell in enumerate(cells.values):
            if dialect.sep in cell and _holds_rows(cell, position, width, dialect.sep):
                row = layout.first_row + 1 + np.argmax(cells.codes == code)
                raise AnovakitError(
                    f"A quotation mark in row {row} of {name} opens a value that runs over the next rows, which "
                    'would be lost. Remove it, or write it twice ("") inside a quoted value.'
                )


def _holds_rows(cell: str, position: int, width: int, sep: str) -> bool:
    """Whether its lines finish one row, hold whole ones, and run in the last up to the cell's own column."""
    first, *others = [line.count(sep) for line in cell.split("\n")]
    expected = [*[width - 1] * (len(others) - 1), position]
    return first == width - 1 - position and others == expected and any(map(str.isdigit, cell))


def _matched_to_fields(layout: Layout, grid: Array, records: list[list[str]], dialect: Dialect, name: str) -> Layout:
    """Once it is sure that the header has no more names than the rows have fields."""
    header = [cell.strip() for cell in records[layout.header_row]]
    field_counts = {len(record) for record in records[layout.first_row :] if record}
    name_count = max(position for position, cell in enumerate(header) if cell) + 1
    if field_counts and max(field_counts) < name_count:
        raise AnovakitError(
            f"The header of {name} has {name_count} names, but the rows have {max(field_counts)} fields, so names "
            f"cannot be matched to columns. Put a name that contains {dialect.sep!r} in double quotes, or remove the "
            "extra names."
        )
    # R's write.table gives its row numbers no name. With commas, the extra field may be half of a decimal.
    first_cells = grid[layout.first_row :, 0].tolist()
    counts_rows = first_cells == [str(number) for number in range(1, len(first_cells) + 1)]
    if dialect.sep != "," and field_counts == {len(header) + 1} and counts_rows:
        return layout._replace(names=dict(enumerate(["", *header])))
    return layout._replace(names={position: text for position, text in layout.names.items() if position < len(header)})


def _refuse_extra_fields(columns: dict[int, Cells], layout: Layout, width: int, dialect: Dialect, name: str) -> None:
    for position, cells in columns.items():
        if position >= width and position not in layout.aside:
            rows = layout.first_row + 1 + np.flatnonzero(~is_empty(cells))
            if len(rows := np.setdiff1d(rows, layout.skipped)):
                raise AnovakitError(
                    f"Row {rows[0]} of {name} has more fields than the header, on row {layout.header_row + 1}, has "
                    f"names ({width}). Put values that contain {dialect.sep!r} in double quotes, or name every column."
                )
