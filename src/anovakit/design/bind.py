"""Join a formula to a table: give each variable a role, clean its column and leave out unusable rows."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from ..aliases import Array, Label
from ..errors import AnovakitError, listing, unknown
from ..formula.terms import Formula, Term
from ..formula.variables import Variable, column
from ..io.carried import LABELS, carried_notes
from ..io.columns import Levels, as_codes, as_numbers, holds_numbers, label, pick, tidy
from ..message import statement
from .covariates import refuse_undefined, transform
from .events import labelled_event
from .reduce import combine, first_of_each
from .roles import is_factor
from .study import Bound, Plan, Rows
from .suspects import clocks, repeating_ids, suspect_codes, suspect_levels

_SHARE_WITH_EACH_LEVEL = 0.5  # a number that this share of the subjects has, on average, is a within level


@dataclass(frozen=True)
class Roles:
    """What the caller said about the columns, beside the formula."""

    subject: tuple[str, ...] = ()
    within: tuple[str, ...] = ()
    covariates: tuple[str, ...] = ()
    wide: tuple[str, ...] = ()
    within_levels: Mapping[str, Sequence[Label]] = field(default_factory=dict)  # what the `wide` columns stand for
    regression: bool = False  # every column of numbers is a slope
    between: str = ""  # the factor whose independent groups the `wide` columns are
    trials: str = ""
    exposure: str = ""
    orders: Mapping[str, Sequence[str]] = field(default_factory=dict)  # of factors' levels, as they are printed


def names_of(value: object) -> tuple[str, ...]:
    """An argument that is nothing, a name, or a collection of names, as distinct tidy names."""
    if value is None:
        return ()
    if isinstance(value, Iterable) and pd.api.types.is_list_like(value):
        return tuple(dict.fromkeys(tidy(name) for name in value))
    return (tidy(value),)


def respell(roles: Roles, formula: Formula) -> Roles:
    """The roles with each name in the letter case that the formula uses for it."""
    in_formula = {name.casefold(): name for name in formula.variables}

    def respelt(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(name if name in formula.variables else in_formula.get(name.casefold(), name) for name in names)

    return replace(
        roles, subject=respelt(roles.subject), within=respelt(roles.within), covariates=respelt(roles.covariates)
    )


def with_ordered_as_factors(formula: Formula, roles: Roles) -> Formula:
    """A column of numbers whose levels the caller lists is a factor."""
    listed = {name.casefold() for name in roles.orders} - {name.casefold() for name in roles.covariates}
    variables = {
        name: replace(variable, is_factor=True) if variable.is_column and name.casefold() in listed else variable
        for name, variable in formula.variables.items()
    }
    return replace(formula, variables=variables)


def in_order(codes: Array, levels: Levels, name: str, roles: Roles) -> tuple[Array, Levels]:
    """The levels that the caller listed come first. A list may also name levels that these data lack."""
    wanted = next((order for factor, order in roles.orders.items() if factor.casefold() == name.casefold()), None)
    if wanted is None:
        return codes, levels
    printed = [label(level) for level in levels]
    unlisted = [position for position, text in enumerate(printed) if text not in wanted]
    absent = [text for text in wanted if text not in printed]
    if unlisted and absent:
        raise unknown(f"level of `{name}` called", absent[0], printed)
    order = [printed.index(text) for text in dict.fromkeys(wanted) if text in printed] + unlisted
    return np.append(np.argsort(order), -1).astype(codes.dtype)[codes], tuple(levels[code] for code in order)


def columns_of(formula: Formula, roles: Roles) -> set[str]:
    """Every column that an analysis may read."""
    names = {*roles.subject, *roles.within, *roles.covariates, *roles.wide, roles.trials, roles.exposure} - {""}
    names.update(source_columns(formula.variables.values()))
    if formula.outcome:
        names.update(formula.outcome.columns)
    for term in formula.random:
        names.update(term.group)
    return names


def source_columns(variables: Iterable[Variable]) -> list[str]:
    """The columns that the variables are computed from, each once and in order."""
    return list(dict.fromkeys(name for variable in variables for name in variable.columns))


def with_named_columns(formula: Formula, roles: Roles) -> Formula:
    """The formula with the within factors and covariates that were named only in arguments."""
    if formula.random and (roles.subject or roles.within or roles.wide):
        raise AnovakitError(
            "Random terms such as (1|id) replace `subject=`, `within=` and `wide=`. Use one or the other."
        )
    declared_factors = {name for name, variable in formula.variables.items() if variable.is_factor}
    contested = set(roles.covariates) & {*roles.within, *declared_factors}
    if contested:
        raise AnovakitError(f"{listing(contested, quote='`')} cannot be both a covariate and a factor. Choose one.")

    used = {*formula.variables, *source_columns(formula.variables.values())}  # with log(x), x is not added again
    added = [name for name in roles.covariates if name not in used]
    added += [name for name in roles.within if name not in formula.variables]
    if formula.outcome and formula.outcome.name in (*added, *roles.subject):
        raise AnovakitError(f"`{formula.outcome.name}` is the outcome, so it cannot have another role too.")
    variables = formula.variables | {name: column(name) for name in added}
    terms = formula.terms + tuple((name,) for name in added)
    return replace(formula, variables=variables, terms=terms)


def bind(formula: Formula, frame: pd.DataFrame, roles: Roles, y: Array | None = None) -> Bound:
    """Clean rows, one a measurement. `y` holds many outcomes, which keep their missing values."""
    if not len(frame):
        raise AnovakitError("The table has no rows. Check the file or the filter that made it.")
    formula = with_named_columns(formula, roles)
    _refuse_outcome_as_predictor(formula, frame)
    outcomes, event = outcome_values(formula, frame) if y is None else (y, None)

    # Subjects and clusters are coded first, since the role of a number depends on how it varies within them.
    groupings = [roles.subject] if roles.subject else [term.group for term in formula.random]
    coded = _encode(formula, frame, [name for grouping in groupings for name in grouping])
    plan = assign(formula, frame, roles, _unit_codes(formula, frame, groupings, coded))
    coded |= _encode(formula, frame, [name for name in plan.factors if name not in coded])
    coded = {name: in_order(*own, name, roles) for name, own in coded.items()}
    codes = {name: column_codes for name, (column_codes, _) in coded.items()}
    levels = {name: column_levels for name, (_, column_levels) in coded.items()}
    numbers = _numbers(frame, source_columns(formula.variables[name] for name in plan.covariates))
    single_outcome = {plan.outcome: outcomes[0]} if y is None else {}

    notes = carried_notes(frame, columns_of(formula, roles))
    notes += suspect_codes(single_outcome, frame.index)
    notes += suspect_codes(numbers, frame.index)
    notes += suspect_levels({name: levels[name] for name in plan.factors})
    ids = [] if groupings else repeating_ids(frame, plan, codes | numbers)
    notes += [suspect.note for suspect in ids if suspect.note]
    times = clocks(frame, plan, numbers) if plan.covariates and not groupings else {}
    times = {name: own for name, own in times.items() if not any(one.note and one.name == name for one in ids)}
    plan = replace(plan, event=event, trials=roles.trials, exposure=roles.exposure)
    plan = replace(plan, file_labels=tuple(frame.attrs.get(LABELS, {}).items()))
    sizes = _numbers(frame, filter(None, (roles.trials, roles.exposure)))
    plan = replace(plan, clocks=tuple(times), suspect_ids=tuple(suspect.name for suspect in ids))
    clues = {suspect.name: suspect.codes for suspect in ids} | times

    gaps = {name: np.isnan(values) for name, values in single_outcome.items()}
    gaps |= {name: values < 0 for name, values in codes.items()}
    gaps |= {name: np.isnan(values) for name, values in (numbers | sizes).items()}
    rows = Rows(outcomes[..., None], codes, numbers, frame.index, clues, next(iter(sizes.values()), None))
    return _complete_rows(Bound(plan, levels, rows, tuple(notes)), gaps)


def _refuse_outcome_as_predictor(formula: Formula, frame: pd.DataFrame) -> None:
    """`Score ~ score` passes the parser, yet both names may lead to one column."""
    outcome = formula.outcome
    if outcome is None or not outcome.is_column:
        return
    for name, variable in formula.variables.items():
        is_alike = variable.is_column and name.casefold() == outcome.name.casefold()
        if is_alike and pick(frame, name).name == pick(frame, outcome.name).name:
            raise AnovakitError(f"`{name}` stands on both sides of the `~`. Remove it from the right.")


def _numbers(frame: pd.DataFrame, names: Iterable[str]) -> dict[str, Array]:
    return {name: as_numbers(pick(frame, name), name) for name in names}


def _encode(formula: Formula, frame: pd.DataFrame, names: list[str]) -> dict[str, tuple[Array, Levels]]:
    """The codes and levels of each column. One that is no variable of the formula holds ids."""
    coded = {}
    for name in dict.fromkeys(names):
        variable = formula.variables.get(name)
        is_declared = variable is not None and variable.is_factor
        coded[name] = as_codes(pick(frame, name), name, exact=is_declared, identifier=variable is None)
    return coded


def _unit_codes(
    formula: Formula, frame: pd.DataFrame, groupings: list[Term], coded: dict[str, tuple[Array, Levels]]
) -> list[Array]:
    """Each row's subject or cluster under each grouping; nothing if no role can depend on that."""
    columns = (pick(frame, name) for name, variable in formula.variables.items() if variable.is_column)
    if not groupings or not any(holds_numbers(values) for values in columns):
        return []
    units = []
    for grouping in groupings:
        from_zero = [coded[name][0] + 1 for name in grouping]  # a missing id is -1
        codes, _ = combine(from_zero, len(frame))
        units.append(codes)
    return units


def _complete_rows(bound: Bound, gaps: dict[str, Array]) -> Bound:
    """Leave out the rows that have a gap in any column, and say how many each column cost."""
    counts = {name: int(is_gap.sum()) for name, is_gap in gaps.items() if is_gap.any()}
    if not counts:
        return bound
    total = len(bound.rows)
    is_incomplete = np.logical_or.reduce([gaps[name] for name in counts])
    if is_incomplete.all():
        missing = listing(f"`{name}` in {count:,}" for name, count in counts.items())
        is_uncalculated = any(note.key == "unsaved_formulas" for note in bound.notes)
        advice = (
            "Formulas have no saved value: open the workbook and save it."
            if is_uncalculated
            else "Check those columns."
        )
        raise AnovakitError(f"No row of {total:,} is complete. Missing: {missing}. {advice}")
    dropped = statement("rows_dropped", count=int(is_incomplete.sum()), total=total, by=counts)
    return bound.select(~is_incomplete, dropped)


def assign(formula: Formula, frame: pd.DataFrame, roles: Roles, units: Sequence[Array] = ()) -> Plan:
    """Give each variable its role. `units` holds the codes of subjects or clusters."""
    random_slopes = {name for term in formula.random for name in term.slopes}
    factors = []
    for name, variable in formula.variables.items():
        if variable.is_factor or name in roles.within:
            factors.append(name)
        elif variable.is_column and name not in roles.covariates:
            numbers_are_slopes = roles.regression or name in random_slopes
            if _acts_as_factor(pick(frame, name), name, numbers_are_slopes, units, bool(roles.subject)):
                factors.append(name)
    covariates = tuple(name for name in formula.variables if name not in factors)

    expressions = {name for name, variable in formula.variables.items() if not variable.is_column}
    computed_within = set(roles.within) & expressions
    if computed_within:
        raise AnovakitError(f"`within=` takes column names, not {listing(computed_within, quote='`')}.")
    return Plan(
        formula, formula.terms, tuple(factors), covariates, roles.within, roles.subject, regression=roles.regression
    )


def _acts_as_factor(
    values: pd.Series, name: str, numbers_are_slopes: bool, units: Sequence[Array], units_are_subjects: bool
) -> bool:
    """The role of a column that the user said nothing about."""
    if numbers_are_slopes or not units or not holds_numbers(values):
        return is_factor(values, name, numbers_are_slopes)
    numbers = as_numbers(values, name)
    for codes in units:
        first_rows = first_of_each(codes, codes.max() + 1)
        is_fixed_in_unit = np.array_equal(numbers[first_rows][codes], numbers, equal_nan=True)
        if is_fixed_in_unit:  # an age is not a code just because each subject's rows repeat it
            return is_factor(values.iloc[first_rows], name, slopes=False)
    if units_are_subjects:
        subject_count = units[0].max() + 1
        if values.value_counts().mean() >= _SHARE_WITH_EACH_LEVEL * subject_count:
            return True
    return is_factor(values, name, slopes=False)


def outcome_values(formula: Formula, frame: pd.DataFrame) -> tuple[Array, Label | None]:
    """(1, n) the formula's one outcome, transformed as it says; and of two labels, the one that counts as 1."""
    outcome = formula.outcome
    if outcome is None:
        raise AnovakitError(f'The formula "{formula.text}" names no outcome. Put one before the `~`.')
    if outcome.is_column and (labelled := labelled_event(pick(frame, outcome.name), outcome.name)):
        return labelled[0][None], labelled[1]
    sources = _numbers(frame, outcome.columns)
    values = transform(outcome, sources, {})
    if not outcome.is_column:
        refuse_undefined(outcome, values, sources, frame.index)
    return values[None], None
