"""Many outcome columns of a table as one matrix."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..aliases import Array, Label
from ..errors import AnovakitError
from ..formula.terms import Formula
from ..io.columns import REAL_KINDS, as_numbers, locate, tidy


class Outcomes(NamedTuple):
    values: Array  # (m, n)
    reasons: dict[int, str]  # by position, why an outcome cannot be used
    positions: list[int]  # in the table


def outcome_matrix(frame: pd.DataFrame, names: Sequence[Label], formula: Formula) -> Outcomes:
    positions = _positions(frame.columns, names)
    # Columns of numbers are converted in one call. Only the others are looked at one by one.
    kinds = frame.dtypes.to_numpy()[positions]
    is_numeric = np.array([dtype.kind in REAL_KINDS for dtype in kinds])
    numeric = frame.iloc[:, np.compress(is_numeric, positions)].to_numpy(dtype=float, na_value=np.nan).T
    y = np.ascontiguousarray(numeric)  # perhaps a view of the caller's data, so it is copied before any change
    if not is_numeric.all() or np.isinf(y).any():
        y = np.zeros((len(names), len(frame)))
        y[is_numeric] = numeric
    reasons: dict[int, str] = {}
    for i in np.flatnonzero(~is_numeric | np.isinf(y).any(axis=1)).tolist():
        try:
            y[i] = as_numbers(frame.iloc[:, positions[i]], str(names[i]))
        except AnovakitError as error:
            y[i] = np.nan
            reasons[i] = str(error)
    for i in np.flatnonzero(np.isnan(y).all(axis=1)).tolist():
        reasons.setdefault(i, f"`{names[i]}` has no values.")
    for i, name in enumerate(map(str, names)):
        if name in formula.variables:
            reasons[i] = f"`{name}` is a predictor, so it cannot be an outcome too."
    return Outcomes(y, reasons, positions)


def _positions(columns: pd.Index, names: Sequence[Label]) -> list[int]:
    """Where each name stands. Exact names are looked up at once, since `locate` reads every column name."""
    exact = dict(zip(columns.tolist(), range(len(columns)), strict=True))
    if len(exact) < len(columns):  # only `locate` says which are there twice
        exact = {name: exact[name] for name in columns.drop_duplicates(keep=False)}
    return [exact[name] if name in exact else locate(name, columns) for name in names]


def without_outcomes(frame: pd.DataFrame, outcomes: Outcomes, needed: Collection[str]) -> pd.DataFrame:
    """The other columns, so that later searches are short; all, where an outcome is among the needed ones."""
    others = frame.iloc[:, np.delete(np.arange(frame.shape[1]), outcomes.positions)]
    names = {tidy(name).casefold() for name in others.columns}
    return others if all(tidy(name).casefold() in names for name in needed) else frame
