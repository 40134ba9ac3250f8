"""Where the table lies in a grid of cells: its header, and rows under it that are not observations."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from ..errors import AnovakitError
from .columns import label, tidy
from .spelling import spelling

HEAD = 60  # rows in which the header is looked for
_SUMMARY = re.compile(
    r"(?i)((grand |sub)?totals?|sum|summe|gesamt|overall|all|means?|average|avg|median|min|max|count"
    r"|sd|std|stdev|se|sem|n|m|합계|총계|전체|계|평균|표준편차)( ?\(.*\))?:?"
)


def trimmed(grid: pd.DataFrame) -> pd.DataFrame:
    """Without outer spaces, empty rows and empty columns."""
    if grid.shape[1] > len(grid) or (grid.dtypes == "object").any():
        strip = np.frompyfunc(lambda value: value.strip() if isinstance(value, str) else value, 1, 1)
        grid = pd.DataFrame(strip(grid.to_numpy(object)), grid.index, grid.columns, dtype=object)
    else:
        grid = grid.apply(lambda cells: cells.str.strip())
    filled = (grid != "").to_numpy(bool)
    return grid.loc[filled.any(1), filled.any(0)]


def names_found(grid: pd.DataFrame, wanted: Collection[str]) -> list[int]:
    """For each of the first rows, how many of the wanted column names it holds."""
    folded = {tidy(name).casefold() for name in wanted}
    rows = grid.iloc[:HEAD].to_numpy(object) if folded else ()
    return [len(folded & {tidy(label(cell)).casefold() for cell in row}) for row in rows] or [0]


def header_position(grid: pd.DataFrame, wanted: Collection[str]) -> int:
    """The row with the names that the analysis wants; failing that, the row of names just above the data."""
    hits = names_found(grid, wanted)
    if max(hits) > 1:
        return hits.index(max(hits))
    head = grid.iloc[:HEAD].to_numpy(object)
    found, filled = spelling(pd.Series(head.ravel())), head != ""
    number, missing = (found.fits["."] | found.fits[","]).reshape(head.shape), found.missing.reshape(head.shape)
    lower = slice(len(head) // 2, None)
    numeric, width = 2 * number[lower].sum(0) > (~missing)[lower].sum(0), np.median(filled[lower].sum(1))
    full = (filled.sum(1) > width / 2) & (filled.sum(1) >= min(2, width))
    is_data = full & (number | missing)[:, numeric].all(1) & filled[:, numeric].any(1)
    start = int(is_data.argmax() if is_data.any() else full.argmax())
    above = [i for i in np.flatnonzero(full[:start]) if filled[i, numeric][1:].all()]
    if not above:  # a header one name short, or names that are numbers, as in arm, 0, 7, 14
        return start - int(start > 0 and full[start - 1] and filled[start - 1].sum() == width - 1)
    block = [i for i in above if grid.index[above[-1]] - grid.index[i] == above[-1] - i]  # no empty row between
    block = [i for i in block if filled[i].sum() == filled[block].sum(1).max()]
    # Under a header come units or type codes; above it, a title of several words.
    while len(block) > 1 and re.search(r"^#| \d|:$", str(head[block[0], 0])) and len({*head[block[1]]}) >= width:
        block.pop(0)
    return int(block[0])


def refuse_summaries(body: pd.DataFrame, name: str) -> None:
    """A row of sums or means would pass for one more subject or group."""
    if len(body) < 4 or body.shape[1] < 2:
        return
    first = body.iloc[:, 0]
    filled = (body.iloc[-HEAD:] != "").sum(axis=1) > 1
    counts = first.value_counts() if len(first) <= 50_000 else first.iloc[-50_000:].value_counts()
    words = [text for text in counts.index if isinstance(text, str) and _SUMMARY.fullmatch(text)]
    others = counts.drop(words)
    for row, text in first.iloc[-HEAD:][filled].items():
        # A level called Average is as common as the others, and M may be one of the ids A to Z.
        rare = text in words and len(others) and (counts[text] == 1 or (others.max() == 1 and len(others) > 3))
        lettered = len(str(text)) == 1 and any(len(str(other)) == 1 and str(other).isalpha() for other in others.index)
        apart = text == "" and counts[""] <= 3 and row == body.index[-1] and row - 1 not in body.index
        if (rare and not lettered) or (apart and body.index[-2] - body.index[0] == len(body) - 2):
            raise AnovakitError(
                f"Row {row} of {name} {f'is labelled {text!r}' if text else 'stands apart without a label'}, so it "
                f"looks like a summary and not an observation. Delete such rows, or pass `skip_rows=[{row}]`."
            )
