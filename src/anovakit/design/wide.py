"""One row a subject to one row a measurement."""

from dataclasses import replace
from itertools import product
from math import prod

import numpy as np
import pandas as pd

from ..errors import AnovakitError, listing
from ..formula.terms import Formula
from ..io.carried import carried_notes, carry
from ..io.columns import as_numbers, label, locate, pick, tidy
from ..message import message
from .bind import Roles

ROW = "row"


def wide_levels(formula: Formula, columns: list[str], roles: Roles) -> dict[str, list[object]]:
    """The within factors of a wide table with their levels, the last factor varying fastest."""
    present = {name.casefold() for name in columns}
    absent = tuple(n for n, v in formula.variables.items() if v.is_column and n.casefold() not in present)
    within = roles.within or absent
    if roles.within_levels:
        levels = dict(zip(within, map(list, roles.within_levels.values()), strict=True))
    elif len(within) == 1:
        levels = {within[0]: list(roles.wide)}
    else:
        raise AnovakitError(
            f"The table has no column for {listing(absent, quote='`')}. "
            * (len(absent) > 1)
            + 'Say what the columns in `wide=` stand for: within="time" for one factor, or '
            'within={"drink": ["beer", "wine"], "mood": ["good", "bad"]} for several, the last varying fastest.'
        )
    levels = {name: [str(level) if pd.isna(level) else level for level in given] for name, given in levels.items()}
    cells = prod(map(len, levels.values()))
    if cells != len(roles.wide) or any(len(set(map(tidy, given))) != len(given) for given in levels.values()):
        shape = " × ".join(f"{name} ({listing(given)})" for name, given in levels.items())
        raise AnovakitError(
            f"`wide=` names {len(roles.wide)} different columns, but {shape} makes {cells} cells. "
            "Give each level once, and one column for each cell."
        )
    return levels


def lengthen(formula: Formula, frame: pd.DataFrame, roles: Roles) -> tuple[pd.DataFrame, Roles]:
    """The long table that holds the same values, and the roles that describe it."""
    if formula.outcome is None or len(formula.outcome.columns) != 1:
        raise AnovakitError('With `wide=`, name the measure before the `~`, as in "score ~ time".')
    levels = wide_levels(formula, [tidy(name) for name in frame.columns], roles)
    if len({locate(name, frame.columns) for name in roles.wide}) < len(roles.wide):
        raise AnovakitError("`wide=` names one column twice. Give one column for each cell.")
    cells = list(product(*levels.values()))
    source = np.arange(len(frame)).repeat(len(cells))
    kept = [name for v in formula.variables.values() for name in v.columns] + [*roles.covariates, *roles.subject]
    long = {name: pick(frame, name).array.take(source) for name in kept if name not in levels}
    values = np.column_stack([as_numbers(pick(frame, name), name) for name in roles.wide])
    long[formula.outcome.columns[0]] = values.ravel()
    for i, (name, given) in enumerate(levels.items()):
        long[name] = pd.Categorical([cell[i] for cell in cells] * len(frame), categories=given)
    subject = roles.subject
    if not subject:
        subject = (ROW + "_" * sum(name.casefold().startswith(ROW) for name in long),)
        ids = frame.index.map(str) if frame.index.nlevels > 1 or frame.index.dtype.kind != "i" else frame.index
        usable = ids.is_unique and ids.dtype.kind == "i"
        long[subject[0]] = (ids if usable else pd.Index([f"{i + 1} ({v})" for i, v in enumerate(ids)]))[source]
    table = pd.DataFrame(long).set_axis(frame.index[source])
    mapping = tuple((column, tuple(map(label, cell))) for column, cell in zip(roles.wide, cells, strict=True))
    table.attrs.update(frame.attrs)
    carry(table, [*carried_notes(frame), message("wide", within=tuple(levels), cells=mapping)])
    return table, replace(roles, subject=subject, within=tuple(levels))
