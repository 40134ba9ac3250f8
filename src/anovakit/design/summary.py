"""A `Study` from published cell means, standard deviations and counts."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..errors import AnovakitError
from ..formula.terms import Formula
from ..io.columns import as_numbers, pick
from ..message import message
from .assemble import without_unused_levels
from .bind import Roles, bind
from .covariates import Covariates
from .reduce import combine, from_moments
from .study import Study


def from_summary(formula: Formula, frame: pd.DataFrame, n_column: str, sd_column: str) -> Study:
    if formula.random or not all(v.is_column for v in (*formula.variables.values(), formula.outcome) if v):
        raise AnovakitError("A summary supports factors only: no transforms, covariates or random terms.")
    factors = {name: replace(variable, is_factor=True) for name, variable in formula.variables.items()}
    n, sd = (as_numbers(pick(frame, name), name) for name in (n_column, sd_column))
    sd[(n == 1) & np.isnan(sd)] = 0
    for name, bad, rule in (
        (n_column, ~((n >= 1) & (n == np.round(n))), "a whole number of at least 1"),
        (sd_column, ~(sd >= 0), "a standard deviation of 0 or more"),
    ):
        if bad.any():
            raise AnovakitError(f"`{name}` must be {rule}, but is not in row {frame.index[bad.argmax()]}.")
    bound = bind(replace(formula, variables=factors), frame, Roles())
    if len(bound.rows) < len(frame):
        raise AnovakitError("A row of the summary lacks its mean or a label. Fill it in, or delete the row.")
    bound = without_unused_levels(bound, bound.plan.factors)
    codes = np.column_stack([bound.rows.codes[name] for name in bound.plan.factors])
    cell, count = combine(list(codes.T), len(codes))
    if count < len(codes):
        raise AnovakitError(
            f"Row {frame.index[pd.Series(cell).duplicated().argmax()]} repeats the levels of an earlier row. A "
            "summary has one row a cell: add the factor that tells them apart to the formula."
        )
    order = cell.argsort()
    squares = (n - 1) * sd**2
    cells = from_moments(codes[order], n[order].astype(int), bound.rows.y[0, order, 0], squares[order])
    return Study(bound.plan, bound.levels, cells, Covariates(), (*bound.notes, message("summary")))
