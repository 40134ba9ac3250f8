"""A grid of cells under its header to a typed table: numbers as numbers, and labels as they are written."""

from collections.abc import Iterator
from datetime import date

import numpy as np
import pandas as pd

from ..aliases import Array
from ..errors import AnovakitError
from ..message import Message, message
from .columns import label, tidy
from .delimited import QUOTED_NA
from .layout import refuse_summaries
from .spelling import Spelling, spelling

_MISSING_LABELS = ("NA", "#N/A")
_CELLS = 100_000  # read at a time, so that a table of many short columns is not read column by column


def typed(
    grid: pd.DataFrame, position: int, name: str, decimal: str | None, sep: str | None
) -> tuple[pd.DataFrame, list[Message]]:
    """The rows under the header at `position`. `sep` is None for a workbook."""
    header, body = grid.iloc[position], grid.iloc[position + 1 :]
    if body.empty:
        raise AnovakitError(f"{name} has no rows of data under a header. Check the file.")
    notes = [message("title_rows", row=int(grid.index[position]))] if position else []
    used = ((header != "") | (body != "").any()).to_numpy(bool)
    header, body = header[used], body.loc[:, used]
    names = [tidy(label(cell)).replace(QUOTED_NA, "NA") or f"column {i + 1}" for i, cell in header.items()]
    refuse_summaries(body, name)
    spelt = list(_spellings(body))
    proven = {found.marks[0] for found in spelt if found and len(found.marks) == 1}
    table: dict[int, Array | pd.Series] = {}
    for i, found in enumerate(spelt):
        if found is None:
            table[i] = _labels(body.iloc[:, i], names[i], notes)
            continue
        values = found.values(_mark(found, names[i], decimal, proven, sep))
        whole = np.array_equal(values, values.round()) and np.abs(values).max() < 2**53
        table[i] = values.astype(np.int64) if whole else values
    return pd.DataFrame(table, index=body.index).set_axis(names, axis=1), notes


def numbers_if_all(cells: pd.Series) -> pd.Series:
    """A text column as numbers, if that is plainly what it holds."""
    (found,) = _spellings(cells.fillna("").to_frame())
    if found is None or "," in (found.doubtful or "") or found.missing.all():
        return cells
    return pd.Series(found.values(found.marks[0]), index=cells.index)


def _as_text(value: object) -> str:
    """A workbook's own number is written so that it reads back exactly, and with no doubt about its mark."""
    if isinstance(value, float):
        return f"{value:.17e}" if not value.is_integer() else f"{value:.0f}"
    return str(value)


def _spellings(body: pd.DataFrame) -> Iterator[Spelling | None]:
    """For each column, how its cells read as numbers; None for a column of labels."""
    n, step = len(body), max(1, _CELLS // len(body))
    for start in range(0, body.shape[1], step):
        block = body.iloc[:, start : start + step]
        cells = block.iloc[:, 0] if step == 1 else pd.Series(block.to_numpy(object).ravel("F"), dtype=object)
        cells = cells.map(_as_text) if cells.dtype == object else cells
        cells = cells.where(cells != QUOTED_NA, "").set_axis(np.tile(body.index, block.shape[1]))
        if step == 1 and not spelling(cells.iloc[:200]).marks:
            yield None
            continue
        every = spelling(cells)
        # A leading zero or more digits than a float holds marks an identifier, which stays as it is written.
        padded = every.text.iloc[: max(_CELLS, 200)].str.fullmatch(r"0[0-9]+|[0-9]{16,}").to_numpy(bool)
        for span in (slice(i * n, (i + 1) * n) for i in range(block.shape[1])):
            found = every.part(span)
            yield found if found.marks and not padded[span].any() and not _are_item_numbers(found) else None


def _are_item_numbers(found: Spelling) -> bool:
    """Labels such as 1.1 and 1.10, which each repeat and as numbers would be one."""
    head = found.values(found.marks[0])[:_CELLS]
    if 2 * len(pd.unique(head)) > len(head):
        return False
    counts = found.text.iloc[:_CELLS].value_counts()
    return counts.min() > 1 and any(
        "." in text and not text.endswith("0") and f"{text}0" in counts for text in counts.index
    )


def _mark(found: Spelling, name: str, decimal: str | None, proven: set[str], sep: str | None) -> str:
    """The decimal mark of a column: as told, as its own values show, or as the rest of the file shows."""
    if decimal is not None and (decimal in found.marks or sep is not None):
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
    # Points in other columns prove little where fields end in semicolons: they may be item numbers.
    if len(proven) == 1 and not (sep == ";" and "," in example and proven == {"."}):
        return next(iter(proven))
    hundreds = found.text.str.fullmatch("-?[0-9]{3}").any()  # 950 beside 1.020 speaks for thousands
    if "," in example and sep == "," and hundreds:
        return "."
    if "." in example and sep != ";" and not (hundreds and np.nanmin(np.abs(found.values("."))) < 10):
        return "."
    raise AnovakitError(
        f"`{name}` has {example!r} in row {found.text.index[(found.text == example).argmax()]}, and nothing in the "
        'file shows whether that mark separates decimals or thousands. Say which: `decimal=","` or `decimal="."`.'
    )


def _labels(cells: pd.Series, name: str, notes: list[Message]) -> pd.Series:
    written = cells.isin(_MISSING_LABELS)
    if written.any():
        notes.append(message("na_label", name=name, label=str(cells[written].iloc[0]), count=int(written.sum())))
    cells = cells.mask(written | (cells == ""))
    if cells.dtype == object and cells.dropna().map(lambda value: isinstance(value, date)).all():
        return pd.to_datetime(cells)
    return cells.mask(cells == QUOTED_NA, "NA").infer_objects()
