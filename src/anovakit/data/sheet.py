"""A grid of cells, as people lay them out, to a typed table: find the header, then type each column."""

import re
from datetime import date

import numpy as np
import pandas as pd

from ..errors import AnovakitError
from .columns import label, tidy
from .delimited import QUOTED_NA
from .notes import Note, note
from .numbers import Spelling, spelling

_MISSING_LABELS = ("NA", "#N/A")
_TOTAL = re.compile(r"(?i)((grand |sub)?totals?|sum|summe|mean|average|avg|sd|std|stdev|합계|총계|평균):?")


def trimmed(grid: pd.DataFrame) -> pd.DataFrame:
    """Without outer spaces, empty rows and empty columns."""
    grid = grid.apply(lambda cells: cells.map(_strip) if cells.dtype == object else cells.str.strip())
    filled = (grid != "").to_numpy(bool)
    return grid.loc[filled.any(1), filled.any(0)]


def _strip(value: object) -> object:
    return value.strip() if isinstance(value, str) else value


def header_position(grid: pd.DataFrame) -> int:
    """The header is the fullest row above the data; titles and comments above it fill fewer cells."""
    head = grid.iloc[:60]
    filled = (head != "").sum(axis=1).to_numpy() * ~head.iloc[:, 0].astype(str).str.match("#.").to_numpy(bool)
    found = spelling(pd.Series(head.to_numpy().ravel()))
    numbers = (found.fits["."] | found.fits[","]).reshape(head.shape).sum(1)
    width = np.median(filled[len(filled) // 2 :])
    full = np.flatnonzero((filled > width / 2) & (filled >= min(2, width)))
    if not len(full):
        return 0
    above = full[: max(1, int(np.append(numbers[full] > 0, True).argmax()))] if numbers[full].any() else full[:1]
    best = int(above[filled[above].argmax()])
    later = full[full > best]
    # A header of numbers, as in id, 0, 7, 14, follows a shorter line of text.
    corner_is_blank = (head.iloc[best] == "").to_numpy()[: max(0, int(width - filled[best]))].all()
    if len(later) and filled[best] < width and not corner_is_blank and numbers[best]:
        return int(later[filled[later] >= width][0])
    return best


def typed(
    grid: pd.DataFrame, position: int, name: str, decimal: str | None, sep: str | None
) -> tuple[pd.DataFrame, list[Note]]:
    """The rows under the header at `position`, with numbers as numbers and labels as text."""
    header, body = grid.iloc[position], grid.iloc[position + 1 :]
    if body.empty:
        raise AnovakitError(f"{name} has no rows of data under a header. Check the file.")
    notes = [note("title_rows", row=int(grid.index[position]))] if position else []
    used = ((header != "") | (body != "").any()).to_numpy(bool)
    header, body = header[used], body.loc[:, used]
    names = [tidy(label(cell)).replace(QUOTED_NA, "NA") or f"column {i + 1}" for i, cell in header.items()]
    _refuse_totals(body, name)
    columns = [cells for _, cells in body.items()]
    spelt = [_spelling(cells) for cells in columns]
    proven = {s.marks[0] for s in spelt if s and len(s.marks) == 1}
    table = {}
    for i, (cells, found) in enumerate(zip(columns, spelt, strict=True)):
        if found is None or not found.marks:
            table[i] = _labels(cells, names[i], notes)
            continue
        values = found.values(_mark(found, names[i], decimal, proven, sep))
        if cells.dtype == object:  # a workbook's own numbers need no parsing
            own = cells.map(_is_number).to_numpy(bool)
            values[own] = cells[own]
        whole = np.array_equal(values, values.round()) and np.abs(values).max() < 2**53
        table[i] = values.astype(np.int64) if whole else values
    return pd.DataFrame(table, index=body.index).set_axis(names, axis=1), notes


def numbers_if_all(cells: pd.Series) -> pd.Series:
    """A text column as numbers, if that is plainly what it holds."""
    found = _spelling(cells.fillna(""))
    if found is None or not found.marks or "," in (found.doubtful or "") or found.missing.all():
        return cells
    return pd.Series(found.values(found.marks[0]), index=cells.index)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _spelling(cells: pd.Series) -> Spelling | None:
    """How a column's text reads as numbers; None where it is plainly labels."""
    if cells.dtype == object:
        cells = cells.map(lambda value: "1" if _is_number(value) else str(value))
    cells = cells.where(cells != QUOTED_NA, "")
    head = cells.iloc[:200]
    # A leading zero or more digits than a float holds marks an identifier, which stays as it is written.
    if head.str.fullmatch(r"0[0-9]+|[0-9]{16,}").any() or (len(cells) > len(head) and not spelling(head).marks):
        return None
    return spelling(cells)


def _mark(found: Spelling, name: str, decimal: str | None, proven: set[str], sep: str | None) -> str:
    """The decimal mark of a column: as told, as its own values show, or as the other columns show."""
    if decimal is not None:
        if decimal not in found.marks:
            at = (~(found.fits[decimal] | found.missing)).argmax()
            raise AnovakitError(
                f"`{name}` has {found.text.iloc[at]!r} in row {found.text.index[at]}, which is no number with "
                f'`decimal="{decimal}"`. Correct it, or leave `decimal=` out.'
            )
        return decimal
    example = found.doubtful
    if example is None:
        return found.marks[0]
    if len(proven) == 1:
        return next(iter(proven))
    if sep != ";" and ("." in example or (sep == "," and found.text.str.fullmatch("-?[0-9]{3}").any())):
        return "."
    raise AnovakitError(
        f"`{name}` has {example!r} in row {found.text.index[(found.text == example).argmax()]}, and nothing in the "
        'file shows whether that mark separates decimals or thousands. Say which: `decimal=","` or `decimal="."`.'
    )


def _labels(cells: pd.Series, name: str, notes: list[Note]) -> pd.Series:
    written = cells.isin(_MISSING_LABELS)
    if written.any():
        notes.append(note("na_label", name=name, label=str(cells[written].iloc[0]), count=int(written.sum())))
    cells = cells.mask(written | (cells == ""))
    if cells.dtype == object and cells.dropna().map(lambda value: isinstance(value, date)).all():
        return pd.to_datetime(cells)
    return cells.mask(cells == QUOTED_NA, "NA").infer_objects()


def _refuse_totals(body: pd.DataFrame, name: str) -> None:
    """A closing row of sums or means would pass for one more subject."""
    for row, cells in body.iloc[-3:].iterrows():
        for column, cell in cells.items():
            is_word = isinstance(cell, str) and _TOTAL.fullmatch(cell) and (body[column] == cell).sum() == 1
            if is_word and len(body) > 3 and (cells != "").sum() > 1:
                raise AnovakitError(
                    f"Row {row} of {name} is labelled {cell!r}, so it looks like a summary of the others and not "
                    f"an observation. Delete it, or leave it out with `skip_rows=[{row}]`."
                )
