"""Join a formula to a table: give each variable a role, clean its column and leave out unusable rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from ..aliases import Array
from ..errors import AnovakitError, listing
from ..formula.terms import Formula
from ..formula.variables import Variable, column
from ..io.carried import carried_notes
from ..io.columns import Levels, as_codes, as_numbers, holds_numbers, locate, pick, tidy
from ..message import statement
from .covariates import refuse_undefined, transform
from .reduce import combine, first_of_each
from .roles import is_factor
from .study import Bound, Plan, Rows
from .suspects import repeating_ids, suspect_codes, suspect_levels


@dataclass(frozen=True)
class Roles:
    """What the caller said about the columns, beside the formula."""

    subject: tuple[str, ...] = ()
    within: tuple[str, ...] = ()
    covariates: tuple[str, ...] = ()
    wide: tuple[str, ...] = ()
    within_levels: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    regression: bool = False


def names_of(value: Any) -> tuple[str, ...]:
    """An argument that is nothing, a name, or a collection of names."""
    if value is None:
        return ()
    return tuple(dict.fromkeys(map(tidy, value))) if pd.api.types.is_list_like(value) else (tidy(value),)


def respell(roles: Roles, formula: Formula) -> Roles:
    """The roles with each name in the letter case that the formula uses for it."""
    known = {name.casefold(): name for name in formula.variables}

    def spelt(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(name if name in formula.variables else known.get(name.casefold(), name) for name in names)

    return replace(roles, subject=spelt(roles.subject), within=spelt(roles.within), covariates=spelt(roles.covariates))


def columns_of(formula: Formula, roles: Roles) -> set[str]:
    """Every column that an analysis may read."""
    variables = [*formula.variables.values(), *filter(None, [formula.outcome])]
    named = [*(v.columns for v in variables), *(term.group for term in formula.random)]
    return {name for names in (*named, roles.subject, roles.within, roles.covariates, roles.wide) for name in names}


def with_named_columns(formula: Formula, roles: Roles) -> Formula:
    """The formula with the within factors and covariates that were named only in arguments."""
    if formula.random and (roles.subject or roles.within or roles.wide):
        raise AnovakitError(
            "Random terms such as (1|id) replace `subject=`, `within=` and `wide=`. Use one or the other."
        )
    if both := set(roles.covariates) & {*roles.within, *(n for n, v in formula.variables.items() if v.is_factor)}:
        raise AnovakitError(f"{listing(both, quote='`')} cannot be both a covariate and a factor. Choose one.")
    used = {*formula.variables, *(name for v in formula.variables.values() for name in v.columns)}
    extra = [name for name in roles.covariates if name not in used]
    within = [name for name in roles.within if name not in formula.variables]
    if formula.outcome and formula.outcome.name in (*extra, *within, *roles.subject):
        raise AnovakitError(f"`{formula.outcome.name}` is the outcome, so it cannot have another role too.")
    variables = formula.variables | {name: column(name) for name in extra + within}
    added = tuple((name,) for name in extra + within)
    return replace(formula, variables=variables, terms=formula.terms + added)


def assign(formula: Formula, frame: pd.DataFrame, roles: Roles, units: Sequence[Array] = ()) -> Plan:
    """Give each variable its role. `units` holds the codes of subjects or clusters."""
    slopes = {name for term in formula.random for name in term.slopes}

    def factor(variable: Variable) -> bool:
        name = variable.name
        if variable.is_factor or name in roles.within:
            return True
        if not variable.is_column or name in roles.covariates:
            return False
        values = pick(frame, name)
        if units and holds_numbers(values) and not (roles.regression or name in slopes):
            numbers = as_numbers(values, name)
            for codes in units:
                first = first_of_each(codes, codes.max() + 1)
                if np.array_equal(numbers[first][codes], numbers, equal_nan=True):
                    values = values.iloc[first]  # an age is not a code because each subject repeats it
                    break
            else:
                if roles.subject and values.value_counts().mean() >= (units[0].max() + 1) / 2:
                    return True  # most subjects have each value: a within factor
        return is_factor(values, name, roles.regression or name in slopes)

    factors = tuple(name for name, variable in formula.variables.items() if factor(variable))
    covariates = tuple(name for name in formula.variables if name not in factors)
    if stray := set(roles.within) & {name for name, v in formula.variables.items() if not v.is_column}:
        raise AnovakitError(f"`within=` takes column names, not {listing(stray, quote='`')}.")
    return Plan(formula, formula.terms, factors, covariates, roles.within, roles.subject, False, roles.regression)


def bind(formula: Formula, frame: pd.DataFrame, roles: Roles, y: Array | None = None) -> Bound:
    """Clean rows, one a measurement. `y` holds many outcomes, which keep their missing values."""
    if not len(frame):
        raise AnovakitError("The table has no rows. Check the file or the filter that made it.")
    formula = with_named_columns(formula, roles)
    groups = [roles.subject] if roles.subject else [term.group for term in formula.random]
    if formula.outcome:
        _refuse_outcome_as_predictor(formula, frame)
    outcome = outcome_values(formula, frame)[None] if y is None else y
    codes: dict[str, Array] = {}
    levels: dict[str, Levels] = {}
    notes = carried_notes(frame, columns_of(formula, roles))

    def encode(name: str) -> None:
        variable = formula.variables.get(name)
        exact = variable is not None and variable.is_factor
        codes[name], levels[name] = as_codes(pick(frame, name), name, exact, variable is None)

    for name in dict.fromkeys(name for group in groups for name in group):
        encode(name)
    undecided = any(v.is_column and holds_numbers(pick(frame, n)) for n, v in formula.variables.items())
    units = [combine([codes[name] + 1 for name in group], len(frame))[0] for group in groups if undecided]
    plan = assign(formula, frame, roles, units)
    for name in plan.factors:
        if name not in codes:
            encode(name)
    sources = dict.fromkeys(source for name in plan.covariates for source in formula.variables[name].columns)
    numbers = {name: as_numbers(pick(frame, name), name) for name in sources}
    gaps = {name: values < 0 for name, values in codes.items()} | {k: np.isnan(v) for k, v in numbers.items()}
    if y is None:
        gaps = {plan.outcome: np.isnan(outcome[0])} | gaps
        notes += suspect_codes({plan.outcome: outcome[0]}, frame.index)
    notes += suspect_codes(numbers, frame.index) + suspect_levels({name: levels[name] for name in plan.factors})
    notes += [] if groups else repeating_ids(frame, plan, codes | numbers)
    bound = Bound(plan, levels, Rows(outcome[..., None], codes, numbers, frame.index), tuple(notes))
    counts = {name: int(gap.sum()) for name, gap in gaps.items() if gap.any()}
    if not counts:
        return bound
    keep = ~np.logical_or.reduce([gaps[name] for name in counts])
    if not keep.any():
        missing = listing(f"`{name}` in {count:,}" for name, count in counts.items())
        raise AnovakitError(f"No row of {len(frame):,} is complete. Missing: {missing}. Check those columns.")
    return bound.select(keep, statement("rows_dropped", count=int((~keep).sum()), total=len(frame), by=counts))


def outcome_values(formula: Formula, frame: pd.DataFrame) -> Array:
    if formula.outcome is None:
        raise AnovakitError(f'The formula "{formula.text}" names no outcome. Put one before the `~`.')
    sources = {name: as_numbers(pick(frame, name), name) for name in formula.outcome.columns}
    values = transform(formula.outcome, sources, {})
    if not formula.outcome.is_column:
        refuse_undefined(formula.outcome, values, sources, frame.index)
    return np.asarray(values)


def outcome_matrix(frame: pd.DataFrame, names: list[Any], formula: Formula) -> tuple[Array, dict[int, str]]:
    """(m, n) values of many outcome columns, and why any of them cannot be used."""
    exact = (
        frame.columns.get_indexer(pd.Index(names, tupleize_cols=False))
        if frame.columns.is_unique
        else [-1] * len(names)
    )
    block = frame.iloc[
        :, [at if at >= 0 else locate(name, frame.columns) for at, name in zip(exact, names, strict=True)]
    ]
    plain = np.array([dtype.kind in "iufb" for dtype in block.dtypes])
    y = np.full((len(names), len(frame)), np.nan)
    y[plain] = block.loc[:, plain].to_numpy(dtype=float, na_value=np.nan).T
    reasons: dict[Any, str] = {}
    for i in np.flatnonzero(~plain | np.isinf(y).any(1)):
        try:
            y[i] = as_numbers(block.iloc[:, i], str(names[i]))
        except AnovakitError as error:
            y[i], reasons[i] = np.nan, str(error)
    for i in np.flatnonzero(np.isnan(y).all(1)):
        reasons.setdefault(i, f"`{names[i]}` has no values.")
    for i in np.flatnonzero(pd.Index(map(str, names)).isin(list(formula.variables))):
        reasons[i] = f"`{names[i]}` is a predictor, so it cannot be an outcome too."
    return y, reasons


def _refuse_outcome_as_predictor(formula: Formula, frame: pd.DataFrame) -> None:
    if formula.outcome and formula.outcome.is_column:
        for name, variable in formula.variables.items():
            alike = name.casefold() == formula.outcome.name.casefold()
            if alike and variable.is_column and pick(frame, name).name == pick(frame, formula.outcome.name).name:
                raise AnovakitError(f"`{name}` stands on both sides of the `~`. Remove it from the right.")
