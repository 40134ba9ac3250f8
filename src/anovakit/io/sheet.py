"""A grid of cells under its header to a typed table: numbers as numbers, and labels as they are written."""

from collections.abc import Iterator
from datetime import date

import numpy as np
import pandas as pd

from ..aliases import Array
from ..errors import AnovakitError
from ..message import Message, message
from .columns import EXACT_INTEGERS, label, tidy
from .delimited import QUOTED_NA
from .spelling import DecimalMark, Spelling, spelling
from .summary_rows import refuse_summaries

_MISSING_LABELS = ("NA", "#N/A")
_BLOCK_CELLS = 100_000  # read at a time, so that a table of many short columns is not read column by column
_GLANCE_ROWS = 200  # a word among these settles that a long column holds labels
_SAMPLE_ROWS = 100_000  # in which signs of ids and item numbers are looked for
_IDENTIFIER = r"0[0-9]+|[0-9]{16,}"  # a leading zero, or more digits than a float holds
_HUNDREDS = r"-?[0-9]{3}"  # a whole number just too small for a thousands separator
_SINGLE_DIGIT = 10  # 1.020 beside 950 may well be 1020; 812.020 beside it is no 812020


def typed_table(
    grid: pd.DataFrame, header_at: int, file_name: str, decimal: DecimalMark | None, sep: str | None
) -> tuple[pd.DataFrame, list[Message]]:
    """The rows under the header at position `header_at`, and notes. `sep` is None for a workbook."""
    header = grid.iloc[header_at]
    body = grid.iloc[header_at + 1 :]
    if body.empty:
        raise AnovakitError(f"{file_name} has no rows of data under a header. Check the file.")
    notes = []
    if header_at > 0:
        notes.append(message("title_rows", row=int(grid.index[header_at])))

    is_used = ((header != "") | (body != "").any()).to_numpy(bool)  # a title may be wider than the table
    body = body.loc[:, is_used]
    names = [_column_name(cell, position) for position, cell in header[is_used].items()]
    refuse_summaries(body, file_name)

    spellings = list(_spellings(body))
    proven_marks = {spelt.marks[0] for spelt in spellings if spelt is not None and len(spelt.marks) == 1}
    columns: dict[int, Array | pd.Series] = {}  # by position, since names may repeat
    for position, (name, spelt) in enumerate(zip(names, spellings, strict=True)):
        if spelt is None:
            columns[position], label_notes = _labels(body.iloc[:, position], name)
            notes += label_notes
        else:
            mark = _decimal_mark(spelt, name, decimal, proven_marks, sep)
            columns[position] = _integers_if_whole(spelt.values(mark))
    return pd.DataFrame(columns, index=body.index).set_axis(names, axis=1), notes


def numbers_if_all(cells: pd.Series) -> pd.Series:
    """A text column as numbers, if that is plainly what it holds."""
    (spelt,) = _spellings(cells.fillna("").to_frame())
    if spelt is None or spelt.doubtful_comma or spelt.missing.all():
        return cells
    return pd.Series(spelt.values(spelt.marks[0]), index=cells.index)


def _column_name(cell: object, position: int) -> str:
    name = tidy(label(cell)).replace(QUOTED_NA, "NA")
    return name or f"column {position + 1}"


def _integers_if_whole(values: Array) -> Array:
    is_whole = np.array_equal(values, values.round())  # never so with a NaN
    if is_whole and np.abs(values).max() < EXACT_INTEGERS:
        return values.astype(np.int64)
    return values


def _spellings(body: pd.DataFrame) -> Iterator[Spelling | None]:
    """For each column, how its cells read as numbers; None for a column of labels."""
    row_count, column_count = body.shape
    block_width = max(1, _BLOCK_CELLS // row_count)
    for start in range(0, column_count, block_width):
        block = body.iloc[:, start : start + block_width]
        text = _stacked_text(block)
        if block_width == 1 and not spelling(text.iloc[:_GLANCE_ROWS]).marks:
            yield None
            continue
        block_spelling = spelling(text)
        is_identifier = block_spelling.text.iloc[:_SAMPLE_ROWS].str.fullmatch(_IDENTIFIER).to_numpy(bool)
        for first in range(0, len(text), row_count):
            span = slice(first, first + row_count)
            spelt = block_spelling.part(span)
            is_numeric = spelt.marks and not is_identifier[span].any() and not _are_item_numbers(spelt)
            yield spelt if is_numeric else None


def _stacked_text(block: pd.DataFrame) -> pd.Series:
    """The columns end to end as text, with each cell labelled by its row."""
    width = block.shape[1]
    cells = block.iloc[:, 0]
    if width > 1:
        cells = pd.Series(block.to_numpy(object).ravel("F"), dtype=object)
    if cells.dtype == object:
        cells = cells.map(_as_text)
    cells = cells.where(cells != QUOTED_NA, "")  # among numbers it is missing, quoted or not
    return cells.set_axis(np.tile(block.index, width))


def _as_text(cell: object) -> str:
    """A workbook's own number is written so that it reads back exactly, and with no doubt about its mark."""
    if not isinstance(cell, float):
        return str(cell)
    return f"{cell:.0f}" if cell.is_integer() else f"{cell:.17e}"


def _are_item_numbers(spelt: Spelling) -> bool:
    """Labels such as 1.1 and 1.10, which each repeat and as numbers would be one."""
    numbers = spelt.values(spelt.marks[0])[:_SAMPLE_ROWS]
    if len(pd.unique(numbers)) > len(numbers) / 2:  # then not all repeat, and counting text is spared
        return False
    counts = spelt.text.iloc[:_SAMPLE_ROWS].value_counts()
    if counts.min() == 1:
        return False
    return any("." in text and not text.endswith("0") and f"{text}0" in counts for text in counts.index)


def _decimal_mark(
    spelt: Spelling, name: str, decimal: DecimalMark | None, proven_marks: set[DecimalMark], sep: str | None
) -> DecimalMark:
    """The decimal mark of a column: as told, as its own values show, or as the rest of the file shows."""
    if decimal is not None and decimal in spelt.marks:
        return decimal
    if decimal is not None and sep is not None:  # a workbook's own numbers have a point, whatever the user said
        position = spelt.misfits(decimal).argmax()
        raise AnovakitError(
            f"`{name}` has {spelt.text.iloc[position]!r} in row {spelt.text.index[position]}, which is no number with "
            f'`decimal="{decimal}"`. Correct it, or leave `decimal=` out.'
        )
    example = spelt.doubtful
    if example is None:
        return spelt.marks[0]
    # Points in other columns prove little where fields end in semicolons: they may be item numbers.
    is_weak_proof = sep == ";" and "," in example and proven_marks == {"."}
    if len(proven_marks) == 1 and not is_weak_proof:
        return next(iter(proven_marks))
    if _point_is_likely(spelt, example, sep):
        return "."
    row = spelt.text.index[(spelt.text == example).argmax()]
    raise AnovakitError(
        f"`{name}` has {example!r} in row {row}, and nothing in the file shows whether that mark separates decimals "
        'or thousands. Say which: `decimal=","` or `decimal="."`.'
    )


def _point_is_likely(spelt: Spelling, example: str, sep: str | None) -> bool:
    """Whether a column with entries like `example`, 1,020 or 1.020, can safely be read with a decimal point."""
    has_hundreds = bool(spelt.text.str.fullmatch(_HUNDREDS).any())  # 950 beside it speaks for thousands
    if "," in example:
        return sep == "," and has_hundreds
    if sep == ";":  # the separator of countries that write a decimal comma
        return False
    may_be_thousands = has_hundreds and np.nanmin(np.abs(spelt.values("."))) < _SINGLE_DIGIT
    return not may_be_thousands


def _labels(cells: pd.Series, name: str) -> tuple[pd.Series, list[Message]]:
    """A column of labels or dates with NaN for what is missing, and a note if NA was taken for missing."""
    notes = []
    says_missing = cells.isin(_MISSING_LABELS)
    if says_missing.any():  # NA may have meant North America
        example = str(cells[says_missing].iloc[0])
        notes.append(message("na_label", name=name, label=example, count=int(says_missing.sum())))
    cells = _replaced(cells, says_missing | (cells == ""), np.nan)
    if cells.dtype == object and all(isinstance(cell, date) for cell in cells.dropna()):
        return pd.to_datetime(cells), notes
    return _replaced(cells, cells == QUOTED_NA, "NA").infer_objects(), notes


def _replaced(cells: pd.Series, which: pd.Series, value: object) -> pd.Series:
    """As `Series.mask`, which in pandas 2 may change the dtype of objects, and warns of it."""
    cells = cells.copy()
    cells[which.to_numpy(bool)] = value
    return cells
