"""Notes on the file, the data and the model."""

SENTENCES = {
    # Notes on the file
    "na_label": "{label} in {name} was read as missing ({count:count} {count:?row/rows}).",
    "na_label.advice": "If it is a level, put it in quotation marks.",
    "error_label": "{label} in {name} was read as missing ({count:count} {count:?row/rows}).",
    "aside": (
        "{columns:?Column/Columns} {columns:|and} of the file {columns:?stands/stand} beside the table, and "
        "{columns:?was/were} not read."
    ),
    "survey_rows": "The survey export's two extra header rows were skipped.",
    "hidden_rows": (
        "{rows:?Row/Rows} {rows:|and} of the sheet {rows:?is/are} hidden, and {rows:?was/were} analysed like the "
        "others."
    ),
    "hidden_rows.advice": "To leave rows out, list them in skip_rows= of ak.read.",
    "unsaved_formulas": (
        "The {cells:?formula/formulas} in {cells:|and} {cells:?has/have} no saved value, and "
        "{cells:?counts/count} as missing."
    ),
    "unsaved_formulas.advice": "Open the workbook and save it, so that they are calculated.",
    "title_rows": "The header was found on row {row} of the file; the rows above it were skipped.",
    "sheet": "The sheet {sheet} was read. The workbook also has {others:|and}; name one with sheet= to read it.",
    "some_labels": "{name} was taken as numbers, though the file labels some of them ({labels:|and}).",
    "some_labels.advice": "If one stands for a missing value, declare it so.",
    "encoding": "The file was read as {encoding}.",
    "encoding.advice": "If its letters look wrong, pass encoding=.",
    #
    # Notes on the data
    "rows_dropped": (
        "{count:count} of {total:count} rows {count:?was/were} left out for a missing value "
        "({by:as.rows_dropped.by|and})."
    ),
    "rows_dropped.by": "{value:count} in {name}",
    "event": "The event, coded 1, was {outcome}~=~{event}.",
    "levels_dropped": "No usable rows have {name} = {levels:|and}, so that was left out.",
    "suspect_code": (
        "{name} is {value} in {rows:?row/rows} {rows:|and}, far from the rest. It was analysed as a number; if it is "
        "a code for a missing value, replace it with a blank."
    ),
    "suspect_level": "{levels:|and} in {name} was analysed as a level.",
    "suspect_level.advice": "If it means a missing value, replace it with a blank.",
    "repeating_id": (
        "{name} looks like an id, and repeats ({ids:count} ids; {example} has {times:count} rows). The rows were "
        "taken as independent."
    ),
    "repeating_id.advice": (
        'If they are the same individuals, add (1|{name}) to the formula, or give anova subject="{name}".'
    ),
    "nested": (
        "The levels of {inner} were nested in {parents:|and} and taken as fixed, so the tests hold for these "
        "levels only."
    ),
    "nested.advice": (
        "If they are a sample, such as classes or plots, replace {inner} in the formula by the random term (1|{group})."
    ),
    "wide": "Columns became cells of {within:|and}: {cells:as.wide.column|semicolon 48}.",
    "wide.column": "{name} → {value:levels}",
    "trials_averaged": "Each subject's rows in a cell were averaged: {rows:count} rows in all, {each} a cell.",
    "subjects_dropped": (
        "{ids:count} of {total:count} subjects lacked a value in some cell and {ids:?was/were} dropped: {ids:|and 30}."
    ),
    "subjects_dropped.advice": 'To keep them, pass missing="model".',
    "attrition": (
        "{ids:count} of {total:count} subjects lack a value in some cell ({ids:|and 30}). All observed values were "
        "kept, on the assumption that values are missing at random: whether one is missing may depend on what was "
        "observed, but not on the missing value itself."
    ),
    "no_unstructured.complete": "{why}, so only the complete subjects were analysed.",
    "no_unstructured.intercept": ("{why}, so subjects got a random intercept instead, which keeps every value."),
    "no_unstructured.few_subjects": "There are too few subjects to estimate an unstructured covariance",
    "no_unstructured.few_complete": "Too few subjects are complete to estimate an unstructured covariance",
    "no_unstructured.many_cells": "There are too many within-subject cells for an unstructured covariance",
    "no_unstructured.no_fit": "The mixed model with an unstructured covariance could not be fitted",
    "summary": "The analysis is from cell means, SDs and counts, and is as exact as their rounding.",
    "engine": "The data were reduced to cells inside their own engine, so checks that need single rows were not run.",
    "outliers.rows": (
        "Outlying {labels:?row/rows}, kept in the analysis: {labels:|and 12} (studentized residual, Bonferroni "
        "*p*~<~.05)."
    ),
    "outliers.subjects": (
        "Outlying {labels:?subject/subjects}, kept in the analysis: {labels:|and 12} (studentized residual, "
        "Bonferroni *p*~<~.05)."
    ),
    "influential.rows": (
        "Influential {labels:?row/rows}, kept in the analysis: {labels:|and 12} (Cook's distance over 1)."
    ),
    "influential.subjects": (
        "Influential {labels:?subject/subjects}, kept in the analysis: {labels:|and 12} (Cook's distance over 1)."
    ),
    #
    # Notes on the model
    "terms_added": (
        "A repeated-measures model crosses the within factors with every other term, so {terms:|and} was added."
    ),
    "covariates_centred": "{names:|and} was centred, so within-subject effects are tested at its mean.",
    "empty_cells": (
        "There is no row with {cells:cell|or_with 6}. Interactions have fewer df for it, and means that average over "
        "an empty cell are not estimable."
    ),
    "aliased": "{terms:|and} are partly aliased: some of their effects cannot be told apart; the df count the rest.",
    "untestable": "{terms:|and} has no df of its own in these data, so it was not tested.",
    "collinear": "{terms:|and} are collinear (VIF up to {most:1}), so their separate effects are imprecise.",
    "boundary": (
        "The fit is on the boundary (singular): for {groups:|and}, a variance is estimated as 0 or a correlation as ±1."
    ),
    "boundary.advice": "A simpler random term may be all that these data support.",
    "constant_cells": "There is no variance in {cells:cell|semicolon 6}: all its values are equal.",
    "constant_cells.several": (
        "There is no variance in {cells:cell|semicolon 6}: the values of each are equal, so no test that does "
        "without pooling can compare two of them."
    ),
    "no_intercept": "The model has no intercept, so its tests compare means and slopes with zero.",
    "tested_at_zero": "Terms that interact with {names:|and} are tested where it is 0.",
    "tested_at_zero.advice": "To test them at its mean, write center(...).",
    "exact": "The model fits exactly, so there is no error to test against and no F test is given.",
    "no_error": "All subjects show exactly the same pattern for {terms:|and}, so it has no F test.",
}
