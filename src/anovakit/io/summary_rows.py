"""Rows at the foot of a table that hold sums or means, and would pass for one more subject or group."""

import re

import pandas as pd

from ..errors import AnovakitError

# A word for a summary in English, German or Korean, then perhaps a bracket and a colon: "Total (n=12):".
_SUMMARY_LABEL = re.compile(
    r"(?i)((grand |sub)?totals?|sum|summe|gesamt|overall|all|means?|average|avg|median|min|max|count"
    r"|sd|std|stdev|se|sem|n|m|합계|총계|전체|계|평균|표준편차)( ?\(.*\))?:?"
)
_FEWEST_ROWS = 4  # in a shorter table every label is rare
_FOOT_ROWS = 60  # in which summaries are looked for
_COUNTED_ROWS = 50_000  # enough to tell a rare label from a common one
_FEWEST_IDS = 4  # labels that each occur once, to show that the column holds ids
_MOST_UNLABELLED = 3  # with more, an empty first cell is usual in this table


def refuse_summaries(body: pd.DataFrame, file_name: str) -> None:
    """Stop at a closing row that looks like a summary, by its first cell or by standing apart."""
    if len(body) < _FEWEST_ROWS or body.shape[1] == 1:
        return
    counts = body.iloc[-_COUNTED_ROWS:, 0].value_counts()
    suspect_labels = _summary_labels(counts)
    foot = body.iloc[-_FOOT_ROWS:]
    has_values = (foot != "").sum(axis=1) > 1  # a lone cell is a footnote, which drops out as incomplete
    for row, first_cell in foot.iloc[:, 0][has_values].items():
        if first_cell in suspect_labels:
            evidence = f"is labelled {first_cell!r}"
        elif first_cell == "" and counts[""] <= _MOST_UNLABELLED and _stands_apart(row, body.index):
            evidence = "stands apart without a label"
        else:
            continue
        raise AnovakitError(
            f"Row {row} of {file_name} {evidence}, so it looks like a summary and not an observation. "
            f"Delete such rows, or pass `skip_rows=[{row}]`."
        )


def _summary_labels(counts: pd.Series) -> list[str]:
    """Given how often each label occurs, those that name a summary and are not used like the others."""
    words = [text for text in counts.index if isinstance(text, str) and _SUMMARY_LABEL.fullmatch(text)]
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


def _stands_apart(row: int, row_numbers: pd.Index) -> bool:
    """Whether this is the last row, and the only one with an empty row above it."""
    if row != row_numbers[-1] or row - 1 in row_numbers:
        return False
    earlier = row_numbers[:-1]
    return bool(earlier[-1] - earlier[0] + 1 == len(earlier))
