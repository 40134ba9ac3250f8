"""Rows that hold sums, means or SDs, and would pass for one more subject or group."""

import re
from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from ..aliases import Array
from ..errors import AnovakitError
from .cells import Cells, Distinct, is_empty
from .spelling import looks_like_number

# A word for a summary in English, German or Korean, then perhaps a bracket and a colon: "Total (n=12):".
_SUMMARY_LABEL = re.compile(
    r"(?i)((grand |sub)?totals?|sum|summe|gesamt|overall|all|means?|average|avg|median|min|max|count"
    r"|sd|std|stdev|se|sem|n|m|합계|총계|전체|계|평균|표준편차)( ?\(.*\))?:?"
)
_FEWEST_ROWS = 4  # in a shorter table every label is rare
_FOOT_ROWS = 60  # in which summaries are looked for by their label
_CLOSING_ROWS = 6  # in which a row needs no odd label to be looked at
_STUB = 3  # leading columns, in which a summary has its label
_MOST_COLUMNS = 12  # whose arithmetic is tried
_MOST_SUSPECTS = 40
_FEWEST_IDS = 4  # labels that each occur once, to show that the column holds ids
_FEWEST_SUMMED = 3


def refuse_summaries(cells: Mapping[int, Cells], typed: Mapping[int, object], rows: pd.Index, file_name: str) -> None:
    if len(rows) < _FEWEST_ROWS or len(cells) == 1:
        return
    numbers = {i: values for i, values in typed.items() if isinstance(values, np.ndarray)}
    found = dict(_by_arithmetic(cells, numbers)) | dict(_by_label(list(cells.values()), rows))
    if found:
        first = min(found)
        raise AnovakitError(
            f"Row {rows[first]} of {file_name} {found[first]}, so it looks like a summary and not an observation. "
            f"Delete such rows, or pass `skip_rows={rows[sorted(found)].tolist()}`."
        )


def _by_label(columns: list[Cells], rows: pd.Index) -> Iterator[tuple[int, str]]:
    first, *others = columns
    foot = np.arange(max(0, len(rows) - _FOOT_ROWS), len(rows))
    # A lone cell is a footnote, which drops out as incomplete.
    foot = foot[~np.logical_and.reduce([is_empty(cells.take(foot)) for cells in others[:_MOST_COLUMNS]])]
    if isinstance(first, Distinct) and any(map(_names_a_summary, first.values[first.codes[foot]])):
        suspects = _summary_labels(pd.Series(first.counts, first.values).loc[lambda counts: counts > 0])
        labels = zip(foot, first.values[first.codes[foot]], strict=True)
        yield from ((row, f"is labelled {text!r}") for row, text in labels if text in suspects)
    last = len(rows) - 1
    stands_apart = rows[-1] - rows[-2] > 1 and rows[-2] - rows[0] == last - 1  # below the only empty row
    if stands_apart and last in foot and np.flatnonzero(is_empty(first)).tolist() == [last]:
        yield last, "stands apart without a label"


def _by_arithmetic(cells: Mapping[int, Cells], numbers: Mapping[int, Array]) -> Iterator[tuple[int, str]]:
    """Rows with an odd label whose values sum up the rows above: all of them, or those since the last such row."""
    for position in list(cells)[:_STUB]:
        columns = [values for i, values in numbers.items() if i != position][:_MOST_COLUMNS]
        suspects, fewest_matches = _odd_rows(cells[position])
        if not columns or len(suspects) > _MOST_SUSPECTS:
            continue
        found: list[int] = []
        start = 0
        for row in suspects.tolist():
            end = row
            while end - 1 in found:
                end -= 1
            start = start if end < row else max((other + 1 for other in found), default=0)
            spans = [np.arange(start, end)]
            if start:
                spans.append(np.delete(np.arange(end), [other for other in found if other < end]))
            if name := next(filter(None, (_statistic(columns, span, row, fewest_matches) for span in spans)), None):
                found.append(row)
                yield row, f"holds {name} of the rows above it"


def _odd_rows(cells: Cells) -> tuple[Array, int]:
    """The rows whose label is unlike the others, and how many of their values must match to rule out chance."""
    count = len(cells.codes if isinstance(cells, Distinct) else cells)
    closing = np.arange(max(count - _CLOSING_ROWS, 0), count)
    if not isinstance(cells, Distinct):
        is_blank = np.isnan(cells[closing])
        counts_rows = is_blank.any() and bool((np.diff(cells[~np.isnan(cells)]) > 0).all())
        return closing[is_blank & counts_rows], 1
    counts = cells.counts
    is_word = np.array([not looks_like_number(value) for value in cells.values[:1_000]], dtype=bool)
    if counts[: len(is_word)][is_word].sum() < counts[: len(is_word)].sum() / 2:  # words among numbered ids
        is_odd = np.array([not looks_like_number(value) for value in cells.values]) & (cells.values != "")
        return np.flatnonzero(is_odd[cells.codes]), 1
    if np.median(counts[counts > 0]) > 1 or counts.max() >= count / 4:  # a lone label after groups
        return closing[(counts[cells.codes[closing]] == 1) | is_empty(cells.take(closing))], 1
    return closing, 2  # every row has a name of its own


def _statistic(columns: list[Array], span: Array, row: int, fewest_matches: int) -> str | None:
    """What the row's values are of those in the span, to the digits that they show."""
    matches: dict[str, int] = {}
    filled = [values for values in columns if np.isfinite(values[row])]
    for values in filled:
        above = values[span].astype(float)
        above = above[np.isfinite(above)]
        if len(above) < _FEWEST_SUMMED or np.ptp(above) == 0:
            continue
        value = float(values[row])
        places = next((places for places in range(1, 9) if round(value, places) == value), 9)
        statistics = {"the mean": above.mean(), "the sum": above.sum(), "the SD": above.std(ddof=1)}
        if fewest_matches == 1 and not value.is_integer() and np.array_equal(above, above.round()):
            statistics["fractions, unlike the whole numbers"] = value  # a summary that was typed in may be out of date
        for name, statistic in statistics.items():
            if abs(statistic - value) <= min(0.51 * 10**-places, 0.05 * above.std()) + 1e-9 * abs(value):
                matches[name] = matches.get(name, 0) + 1
    enough = max(fewest_matches, (len(filled) + 1) // 2)
    return next((name for name, count in matches.items() if count >= enough), None)


def _names_a_summary(cell: object) -> bool:
    return isinstance(cell, str) and _SUMMARY_LABEL.fullmatch(cell) is not None


def _summary_labels(counts: pd.Series) -> list[str]:
    """Given how often each label occurs, those that name a summary and are not used like the others."""
    words = [text for text in counts.index if _names_a_summary(text)]
    if not words or len(words) == len(counts):
        return []
    others = counts.drop(words)
    others_are_ids = others.max() == 1 and len(others) >= _FEWEST_IDS
    if not others_are_ids:  # a level called Average repeats as the other levels do
        words = [word for word in words if counts[word] == 1]
    if any(_is_letter(other) for other in others.index):  # M and N may be among the ids A to Z
        words = [word for word in words if not _is_letter(word)]
    return words


def _is_letter(cell: object) -> bool:
    text = str(cell)
    return len(text) == 1 and text.isalpha()
