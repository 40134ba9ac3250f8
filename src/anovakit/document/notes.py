"""What was dropped, averaged or noticed, in words."""

from collections.abc import Callable

from ..message import Message
from .numbers import counted, fixed, joined, span

_NO_UNSTRUCTURED = {
    "few_subjects": "There are too few subjects to estimate an unstructured covariance",
    "many_cells": "There are too many within-subject cells for an unstructured covariance",
    "no_fit": "The mixed model with an unstructured covariance could not be fitted",
}
_INSTEAD = {
    "complete": "so only the complete subjects were analysed",
    "intercept": "so subjects got a random intercept instead. That keeps every value, but assumes equal correlations",
}
_WORDS: dict[str, Callable[..., str]] = {
    "rows_dropped": lambda count, total, by: (
        f"{count:,} of {total:,} rows {'was' if count == 1 else 'were'} left out for a missing value "
        f"({joined(f'{n:,} in {name}' for name, n in by.items())})."
    ),
    "na_label": lambda name, label, count: (
        f"{label} in {name} was read as missing ({counted(count, 'row')}). If it is a level, put it in quotation marks."
    ),
    "title_rows": lambda row: f"The header was found on row {row} of the file; the rows above it were skipped.",
    "sheet": lambda sheet, others: (
        f"The sheet {sheet} was read. The workbook also has {joined(others)}; name one with sheet= to read it."
    ),
    "levels_dropped": lambda name, levels: f"No usable rows have {name} = {joined(levels)}, so that was left out.",
    "suspect_code": lambda name, value, rows: (
        f"{name} is {value} in {'row' if len(rows) == 1 else 'rows'} {joined(rows)}, far from the rest. It was "
        "analysed as a number; if it is a code for a missing value, replace it with a blank."
    ),
    "suspect_level": lambda name, levels: (
        f"{joined(levels)} in {name} was analysed as a level. If it means a missing value, replace it with a blank."
    ),
    "some_labels": lambda name, labels: (
        f"{name} was taken as numbers, though the file labels some of them ({joined(labels)}). If one stands for a "
        "missing value, declare it so."
    ),
    "encoding": lambda encoding: f"The file was read as {encoding}. If its letters look wrong, pass encoding=.",
    "repeating_id": lambda name, ids, example, times: (
        f"{name} looks like an id, and repeats ({ids:,} ids; {example} has {times:,} rows). The rows were taken "
        f'as independent. If they are the same individuals, pass subject="{name}" or add (1|{name}) to the formula.'
    ),
    "wide": lambda within, cells: (
        f"Columns became cells of {joined(within)}: "
        + "; ".join(f"{column} → {', '.join(cell)}" for column, cell in cells[:48])
        + ("." if len(cells) <= 48 else f"; and so on for {len(cells):,}.")
    ),
    "trials_averaged": lambda rows, least, most: (
        f"Each subject's rows in a cell were averaged: {rows:,} rows in all, {span(least, most)} a cell."
    ),
    "subjects_dropped": lambda ids, total: (
        f"{len(ids):,} of {total:,} subjects lacked a value in some cell and {'was' if len(ids) == 1 else 'were'} "
        f'dropped: {joined(ids, 30)}. To keep them, pass missing="model".'
    ),
    "attrition": lambda groups, cells, ids, total: (
        f"{len(ids):,} of {total:,} subjects lack a value in some cell{f' ({joined(ids, 30)})' if ids else ''}. All "
        "observed values were kept, on the assumption that values are missing at random: whether one is missing "
        "may depend on what was observed, but not on the missing value itself."
    ),
    "no_unstructured": lambda why, instead: f"{_NO_UNSTRUCTURED[why]}, {_INSTEAD[instead]}.",
    "terms_added": lambda terms: (
        f"A repeated-measures model crosses the within factors with every other term, so {joined(terms)} was added."
    ),
    "covariates_centred": lambda names: (
        f"{joined(names)} was centred, so within-subject effects are tested at its mean."
    ),
    "empty_cells": lambda cells: (
        f"There is no row with {'; or with '.join(cells[:6])}{' (and more)' * (len(cells) > 6)}. Interactions have "
        "fewer df for it, and means that average over an empty cell are not estimable."
    ),
    "aliased": lambda terms: (
        f"{joined(terms)} are partly aliased: some of their effects cannot be told apart; the df count the rest."
    ),
    "untestable": lambda terms: f"{joined(terms)} has no df of its own in these data, so it was not tested.",
    "summary": lambda: "The analysis is from cell means, SDs and counts, and is as exact as their rounding.",
    "engine": lambda: "The data were reduced to cells inside their own engine, so checks that need rows were not run.",
    "outliers": lambda unit, rows: (
        f"Outlying {unit}{'s' * (len(rows) > 1)}, kept in the analysis: {joined(rows, 12)} (studentized residual, "
        "Bonferroni p < .05)."
    ),
    "influential": lambda unit, rows: (
        f"Influential {unit}{'s' * (len(rows) > 1)}, kept in the analysis: {joined(rows, 12)} (Cook's distance over 1)."
    ),
    "collinear": lambda terms, most: (
        f"{joined(terms)} are collinear (VIF up to {fixed(most, 1)}), so their separate effects are imprecise."
    ),
    "boundary": lambda groups: (
        f"The fit is on the boundary (singular): for {joined(groups)}, a variance is estimated as 0 or a "
        "correlation as ±1. A simpler random term may be all that these data support."
    ),
    "no_intercept": lambda: "The model has no intercept, so its tests compare means and slopes with zero.",
    "tested_at_zero": lambda names: (
        f"Terms that interact with {joined(names)} are tested where it is 0. "
        "To test them at its mean, write center(...)."
    ),
    "exact": lambda: "The model fits exactly, so there is no error to test against and no F test is given.",
    "no_error": lambda terms: f"All subjects show exactly the same pattern for {joined(terms)}, so it has no F test.",
    "flat_cells": lambda cells: (
        f"There is no variance in {'; '.join(cells[:6])}{' and more' * (len(cells) > 6)} (one row, or all equal)"
    ),
    "leverage_one": lambda where: f"The model fits {where} exactly (leverage 1)",
    "small_blocks": lambda: "There are too few rows a parameter, and a balanced design bears unequal variances well",
    "needs_rows": lambda: "Only cell summaries are at hand",
}


def words(found: Message) -> str:
    return _WORDS[found.key](**found.facts)
