"""One row a subject, or one column a group, to one row a measurement."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import product
from math import prod

import numpy as np
import pandas as pd

from ..aliases import Array, Label
from ..errors import AnovakitError, listing
from ..formula.terms import Formula
from ..io.carried import carried_notes, carry
from ..io.columns import as_numbers, label, locate, pick, tidy
from ..message import message
from .bind import Roles, source_columns

_ROW = "row"  # the name of the subject column, where the table has none


def lengthen(formula: Formula, frame: pd.DataFrame, roles: Roles) -> tuple[pd.DataFrame, Roles]:
    """The long table that holds the same values, and the roles that describe it."""
    measure = _measure(formula)
    levels = _within_levels(formula, frame.columns, roles)
    _require_a_cell_for_each_column(levels, roles.wide)
    if len({locate(name, frame.columns) for name in roles.wide}) < len(roles.wide):
        raise AnovakitError("`wide=` names one column twice. Give one column for each cell.")

    cells = list(product(*levels.values()))
    wide_row = np.arange(len(frame)).repeat(len(cells))  # that each long row comes from
    kept = [*source_columns(formula.variables.values()), *roles.covariates, *roles.subject]
    columns = {name: pick(frame, name).array.take(wide_row) for name in kept if name not in levels}
    measurements = np.column_stack([as_numbers(pick(frame, name), name) for name in roles.wide])
    if not (roles.within or roles.subject) and _are_ragged(measurements):
        name = next(iter(levels))
        raise AnovakitError(
            "The columns in `wide=` end at different rows, so they may be independent groups. If they are, pass "
            f'`between="{name}"`; if each row is one subject, pass `within="{name}"`.'
        )
    columns[measure] = measurements.ravel()
    for position, (name, factor_levels) in enumerate(levels.items()):
        one_subject = [cell[position] for cell in cells]
        columns[name] = pd.Categorical(one_subject * len(frame), categories=factor_levels)
    subject = roles.subject
    if not subject:
        id_column = _unused_name(columns)
        columns[id_column] = _row_ids(frame.index)[wide_row]
        subject = (id_column,)

    table = pd.DataFrame(columns).set_axis(frame.index[wide_row])
    table.attrs.update(frame.attrs)
    meanings = tuple((name, tuple(map(label, cell))) for name, cell in zip(roles.wide, cells, strict=True))
    carry(table, [*carried_notes(frame), message("wide", within=tuple(levels), cells=meanings)])
    return table, replace(roles, subject=subject, within=tuple(levels))


def _measure(formula: Formula) -> str:
    if formula.outcome is None or len(formula.outcome.columns) != 1:
        raise AnovakitError('With `wide=`, name the measure before the `~`, as in "score ~ time".')
    return formula.outcome.columns[0]


def _are_ragged(measurements: Array) -> bool:
    """Whether values are missing, and only at the ends of the columns."""
    is_missing = np.isnan(measurements)
    return bool(np.ptp(is_missing.sum(0)) > 0 and (is_missing[1:] >= is_missing[:-1]).all())


def stack_groups(formula: Formula, frame: pd.DataFrame, roles: Roles) -> tuple[pd.DataFrame, Roles]:
    """One column a group to one row a value. Empty cells only make a column shorter, and so are no lost rows."""
    measure = _measure(formula)
    factor = next((name for name in formula.variables if name.casefold() == roles.between.casefold()), None)
    if factor is None:
        raise AnovakitError(f'`between="{roles.between}"` is not in the formula. Write "{measure} ~ {roles.between}".')
    values = np.array([as_numbers(pick(frame, name), name) for name in roles.wide])
    group, row = np.nonzero(~np.isnan(values))
    kept = [name for name in (*source_columns(formula.variables.values()), *roles.covariates) if name != factor]
    columns = {name: pick(frame, name).array.take(row) for name in kept}
    columns |= {measure: values[group, row], factor: pd.Categorical.from_codes(group, list(roles.wide))}
    labels = [f"{number} of {roles.wide[code]}" for number, code in zip(frame.index[row], group, strict=True)]
    table = pd.DataFrame(columns, index=labels)
    table.attrs.update(frame.attrs)
    return table, replace(roles, wide=(), between="")


def _within_levels(formula: Formula, columns: pd.Index, roles: Roles) -> dict[str, list[Label]]:
    """The within factors of a wide table with their levels, the last factor varying fastest."""
    present = {tidy(name).casefold() for name in columns}
    # A name in the formula that is no column can only be what the wide columns stand for.
    bare_names = [name for name, variable in formula.variables.items() if variable.is_column]
    absent = tuple(name for name in bare_names if name.casefold() not in present)
    within = roles.within or absent
    if roles.within_levels:
        given = zip(within, roles.within_levels.values(), strict=True)
        return {name: [_never_missing(level) for level in levels] for name, levels in given}
    if len(within) == 1:
        return {within[0]: list(roles.wide)}
    problem = (
        'Say what the columns in `wide=` stand for: within="time" for one factor, or '
        'within={"drink": ["beer", "wine"], "mood": ["good", "bad"]} for several, the last varying fastest.'
    )
    if len(absent) > 1:
        problem = f"The table has no column for {listing(absent, quote='`')}. {problem}"
    raise AnovakitError(problem)


def _never_missing(level: Label) -> Label:
    """A level given as None or NaN is called that, since a Categorical cannot hold it."""
    return str(level) if pd.isna(level) else level


def _require_a_cell_for_each_column(levels: dict[str, list[Label]], wide: tuple[str, ...]) -> None:
    cell_count = prod(len(given) for given in levels.values())
    repeats_a_level = any(len(set(map(tidy, given))) < len(given) for given in levels.values())
    if cell_count != len(wide) or repeats_a_level:
        shape = " × ".join(f"{name} ({listing(given)})" for name, given in levels.items())
        raise AnovakitError(
            f"`wide=` names {len(wide)} different columns, but {shape} makes {cell_count} cells. "
            "Give each level once, and one column for each cell."
        )


def _unused_name(taken: Iterable[str]) -> str:
    """A name for the subject column: "row", with an underscore for each name that starts like it."""
    alike = [name for name in taken if name.casefold().startswith(_ROW)]
    return _ROW + "_" * len(alike)


def _row_ids(index: pd.Index) -> pd.Index:
    """An id for each row: its label if labels are distinct integers, or else its number and label, "3 (Kim)"."""
    if index.nlevels > 1 or index.dtype.kind != "i":
        index = index.map(str)
    elif index.is_unique:
        return index
    return pd.Index([f"{number} ({row_label})" for number, row_label in enumerate(index, start=1)])
