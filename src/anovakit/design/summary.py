"""A `Study` from published cell means, standard deviations and counts."""

from dataclasses import replace

import numpy as np
import pandas as pd

from .. import limits
from ..aliases import Array
from ..errors import AnovakitError
from ..formula.terms import Formula
from ..io.columns import EXACT_INTEGERS, as_numbers, pick
from ..message import message
from ..numerics import inf_where_too_large
from .assemble import without_unused_levels
from .bind import Roles, bind
from .covariates import Covariates
from .reduce import combine, from_moments
from .study import Study


def from_summary(formula: Formula, frame: pd.DataFrame, n_column: str, sd_column: str, roles: Roles) -> Study:
    """`frame` has one row a cell, and the formula's outcome is its column of means."""
    formula = _with_factors_only(formula)
    n, squares = _counts_and_squares(frame, n_column, sd_column)
    bound = bind(formula, frame, roles)
    if len(bound.rows) < len(frame):
        raise AnovakitError("A row of the summary lacks its mean or a label. Fill it in, or delete the row.")
    bound = without_unused_levels(bound, bound.plan.factors)
    codes = np.column_stack([bound.rows.codes[name] for name in bound.plan.factors])
    order = _cell_order(codes, frame.index)
    means = bound.rows.y[0, :, 0]
    cells = from_moments(codes[order], n[order], means[order], squares[order])
    return Study(bound.plan, bound.levels, cells, Covariates(), (*bound.notes, message("summary")))


def _with_factors_only(formula: Formula) -> Formula:
    """The formula with every predictor declared a factor, since in a summary no code need repeat."""
    transforms_outcome = formula.outcome is not None and not formula.outcome.is_column
    transforms_predictor = not all(variable.is_column for variable in formula.variables.values())
    if formula.random or transforms_outcome or transforms_predictor:
        raise AnovakitError("A summary supports factors only: no transforms, covariates or random terms.")
    factors = {name: replace(variable, is_factor=True) for name, variable in formula.variables.items()}
    return replace(formula, variables=factors)


@inf_where_too_large
def _counts_and_squares(frame: pd.DataFrame, n_column: str, sd_column: str) -> tuple[Array, Array]:
    """Each row's count, and its sum of squares about its mean, (n - 1) sd^2."""
    n = as_numbers(pick(frame, n_column), n_column)
    sd = as_numbers(pick(frame, sd_column), sd_column)
    sd[(n == 1) & np.isnan(sd)] = 0  # one value has no SD to report
    _require((n >= 1) & (n == np.round(n)), n_column, "a whole number of at least 1", frame.index)
    _require(sd >= 0, sd_column, "a standard deviation of 0 or more", frame.index)
    limits.at_most(int(n.max(initial=0)), EXACT_INTEGERS, "observations in one cell", f"Check `{n_column}`.")
    return n.astype(int), (n - 1) * sd**2


def _require(is_valid: Array, name: str, rule: str, labels: pd.Index) -> None:
    if not is_valid.all():
        raise AnovakitError(f"`{name}` must be {rule}, but is not in row {labels[is_valid.argmin()]}.")


def _cell_order(codes: Array, labels: pd.Index) -> Array:
    """The order that sorts the rows by cell. No two may be of one cell."""
    cell, cell_count = combine(list(codes.T), len(codes))
    if cell_count < len(codes):
        repeat = labels[pd.Series(cell).duplicated().argmax()]
        raise AnovakitError(
            f"Row {repeat} repeats the levels of an earlier row. A summary has one row a cell: add the factor that "
            "tells them apart to the formula."
        )
    return cell.argsort()
