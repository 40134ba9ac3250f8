"""Repeated measures: rows to a subject-by-cell matrix, and what to do with its gaps."""

from dataclasses import dataclass, replace
from itertools import combinations, product
from math import prod

import numpy as np
import pandas as pd
from scipy import sparse

from .. import limits
from ..aliases import Array
from ..errors import AnovakitError, listing
from ..formula.terms import Term, spell
from ..io.columns import Levels, label
from ..message import Message, message, span, statement
from ..numerics import inf_where_too_large, quotient
from .assemble import without_unused_levels
from .reduce import combine, first_of_each
from .study import Bound, Plan, Rows

_FEWEST_COMPLETE_SUBJECTS = 2  # one has no variance
_MOST_CROSSED_TERMS = 2 * limits.TERMS  # so that the largest formula still takes one within factor


@dataclass(frozen=True)
class _Subjects:
    """Who each row belongs to."""

    of_row: Array  # (rows,) codes
    first_rows: Array  # (subjects,)
    ids: pd.Index  # (subjects,) as messages name them

    def departs(self, values: Array) -> Array:
        """Which rows differ from their subject's first row."""
        return values != values[self.first_rows][self.of_row]


def by_subject(bound: Bound, trials: Array | None = None, keep_varying: bool = False) -> Bound:
    """One unit a subject, with a value for each within cell: the mean of its trials, or NaN.

    `trials` says how many measurements stand behind each row, where an engine has averaged them already. With
    `keep_varying`, a covariate that varies within subjects gets a value for each cell too.
    """
    bound = without_unused_levels(bound, bound.plan.factors)
    rows = bound.rows
    subjects = _identify_subjects(bound, trials)
    if not keep_varying:
        _refuse_varying_covariates(bound, subjects)
    within = _within_factors(bound, subjects)

    subject_count = len(subjects.ids)
    cell_count = prod(len(bound.levels[name]) for name in within)
    fix = "Treat a many-valued factor as a slope with a random term, as in (time|id)."
    limits.at_most(cell_count, limits.WITHIN_CELLS, "within-subject cells", fix)
    limits.at_most(subject_count * cell_count, limits.DESIGN_ENTRIES, "subject-by-cell entries", fix)

    slot = subjects.of_row  # becomes each row's place in the flattened subject-by-cell matrix
    for name in within:
        slot = slot * len(bound.levels[name]) + rows.codes[name]
    means, counts = _average(rows.y[..., 0], slot, subject_count * cell_count)
    if trials is not None:
        counts = np.bincount(slot, weights=trials)
    notes = bound.notes
    if counts.max() > 1:
        notes += (_trials_averaged(counts),)

    def of_subjects(values: Array) -> Array:
        if not subjects.departs(values).any():
            return values[subjects.first_rows]
        return _average(values[None], slot, subject_count * cell_count)[0].reshape(subject_count, cell_count)

    units = Rows(
        y=means.reshape(len(means), subject_count, cell_count),
        codes={name: codes[subjects.first_rows] for name, codes in rows.codes.items() if name not in within},
        numbers={name: of_subjects(values) for name, values in rows.numbers.items()},
        labels=subjects.ids,
    )
    return Bound(replace(bound.plan, within=within), bound.levels, units, notes)


def _identify_subjects(bound: Bound, trials: Array | None) -> _Subjects:
    columns = bound.plan.subject
    rows = bound.rows
    of_row, count = combine([rows.codes[name] for name in columns], len(rows))
    if count == len(rows) and (trials is None or trials.max() == 1):
        raise AnovakitError(
            f"No subject is measured twice: each of the {count:,} values of {listing(columns, quote='`')} "
            "has one row. Pass the column that identifies who was measured; for one row a subject with several "
            "measurement columns pass `wide=`; for independent rows leave `subject=` out."
        )
    first_rows = first_of_each(of_row, count)
    id_parts = []
    for name in columns:
        labels = np.array([label(level) for level in bound.levels[name]], dtype=object)
        id_parts.append(labels[rows.codes[name][first_rows]])
    ids = id_parts[0]
    for part in id_parts[1:]:  # ids that restart in each group read "drug/3"
        ids = ids + "/" + part
    return _Subjects(of_row, first_rows, pd.Index(ids, dtype=object))


def _refuse_varying_covariates(bound: Bound, subjects: _Subjects) -> None:
    for name, values in bound.rows.numbers.items():
        departs = subjects.departs(values)
        if departs.any():
            subject = subjects.of_row[departs.argmax()]
            raise AnovakitError(
                f"`{name}` is a covariate that varies within subject {subjects.ids[subject]}. If it is a "
                f'within factor, pass `within="{name}"`; for a slope, pass `missing="model"`, or replace '
                f"`subject=` by a random term in the formula: + (1|{bound.plan.subject[-1]})."
            )


def _within_factors(bound: Bound, subjects: _Subjects) -> tuple[str, ...]:
    """The factors that vary within subjects, which must be those that the user named, if any."""
    plan = bound.plan
    varying = [name for name in plan.factors if subjects.departs(bound.rows.codes[name]).any()]
    for name in plan.within:
        if name not in varying:
            raise AnovakitError(
                f"`{name}` is a within factor, but no subject has more than one level of it. Remove it from "
                f"`within=`, or check that {listing(plan.subject, quote='`')} identifies who was measured."
            )
    # One varying factor goes without saying. A second may be a group in which the ids start again.
    undeclared = [name for name in varying if name not in plan.within]
    if undeclared and len(varying) > 1:
        likeliest_group = min(undeclared, key=lambda name: len(bound.levels[name]))
        raise _undeclared_within(bound, subjects, likeliest_group, varying)
    return tuple(varying)


def _undeclared_within(bound: Bound, subjects: _Subjects, name: str, varying: list[str]) -> AnovakitError:
    codes = bound.rows.codes[name]
    subject = subjects.of_row[subjects.departs(codes).argmax()]
    own_codes = np.unique(codes[subjects.of_row == subject])
    own_levels = listing(label(bound.levels[name][code]) for code in own_codes)
    problem = f"`{name}` varies within subject {subjects.ids[subject]} ({own_levels})."
    if not bound.plan.within:
        problem = f"{listing(varying, quote='`')} all vary within subjects; for instance {problem}"
    return AnovakitError(
        f"{problem} If ids restart in each group, pass `subject={_as_code([name, *bound.plan.subject])}`; "
        f"if everyone was measured at every level, pass `within={_as_code(varying)}`."
    )


def _as_code(names: list[str]) -> str:
    return str(names).replace("'", '"')


@inf_where_too_large
def _average(y: Array, slot: Array, slot_count: int) -> tuple[Array, Array]:
    """Each of the (m, rows) outcomes' mean in each slot, NaN in an empty one, and the most values behind it."""
    row_count = len(slot)
    # Column i has a single 1, in row slot[i], so one product sums every outcome by slot.
    indicator = sparse.csc_array((np.ones(row_count), slot, np.arange(row_count + 1)), shape=(slot_count, row_count))

    def sums(values: Array) -> Array:
        return (indicator @ values.T).T

    is_missing = np.isnan(y)
    if is_missing.any():
        y = np.where(is_missing, 0, y)
        counts = sums(~is_missing)
    else:
        counts = np.bincount(slot, minlength=slot_count)[None]
    means = quotient(sums(y), counts)
    if counts.max() > 1:  # the mean deviation from a first mean recovers the digits that long sums lose
        deviations = np.where(is_missing, 0, y - means.take(slot, axis=1))
        means += quotient(sums(deviations), counts)
    return means, counts.max(axis=0)


def _trials_averaged(counts: Array) -> Message:
    observed = counts[counts > 0]
    return statement("trials_averaged", rows=int(observed.sum()), each=span(int(observed.min()), int(observed.max())))


def crossed(plan: Plan) -> tuple[Term, ...]:
    """Every between term by every within term, as the multivariate model has them. The typed terms come first."""
    between_parts = dict.fromkeys(tuple(name for name in term if name not in plan.within) for term in plan.terms)
    within_parts = [names for size in range(len(plan.within) + 1) for names in combinations(plan.within, size)]
    limits.at_most(len(between_parts) * len(within_parts), _MOST_CROSSED_TERMS, "terms", "Cross fewer factors.")

    typed_order = list(plan.formula.variables)
    with_intercept = dict.fromkeys([(), *between_parts])
    implied = []
    for within_part, between_part in product(within_parts, with_intercept):
        term = tuple(sorted(between_part + within_part, key=typed_order.index))
        if term and term not in plan.terms:
            implied.append(term)
    return plan.terms + tuple(sorted(implied, key=len))


def incomplete(bound: Bound) -> Array:
    """Which subjects lack a value in some cell."""
    return np.isnan(bound.rows.y).sum(axis=(0, 2)) > 0


def complete_cases(bound: Bound) -> Bound:
    """The subjects that have every cell, under the fully crossed model."""
    plan = bound.plan
    if any(values.ndim > 1 for values in bound.rows.numbers.values()):
        raise AnovakitError("A covariate that varies within subjects needs a within factor, or a random term: (1|id).")
    if not plan.formula.intercept and plan.within:
        raise AnovakitError("A repeated-measures model keeps its intercept. Remove the `0` or `- 1`.")
    is_incomplete = incomplete(bound)
    complete_count = int((~is_incomplete).sum())
    if complete_count < _FEWEST_COMPLETE_SUBJECTS:
        raise _too_few_complete(bound, complete_count)

    terms = crossed(plan)
    notes = list(bound.notes)
    added = tuple(spell(term) for term in terms if term not in plan.terms)
    if added:
        notes.append(message("terms_added", terms=added))
    if plan.covariates and plan.within:
        notes.append(message("covariates_centred", names=plan.covariates))
    bound = replace(bound, plan=replace(plan, terms=terms), notes=tuple(notes))
    if not is_incomplete.any():
        return bound
    dropped = statement("subjects_dropped", ids=tuple(bound.rows.labels[is_incomplete]), total=len(bound.rows))
    return bound.select(~is_incomplete, dropped)


def _too_few_complete(bound: Bound, complete_count: int) -> AnovakitError:
    plan = bound.plan
    subjects_by_cell = (~np.isnan(bound.rows.y[0])).sum(axis=0)
    emptiest = _within_cells(bound)[subjects_by_cell.argmin()]
    where = ", ".join(f"{name} = {label(level)}" for name, level in zip(plan.within, emptiest, strict=True))
    return AnovakitError(
        f"Only {complete_count} of {len(bound.rows):,} subjects have a value in every within cell; "
        f"{subjects_by_cell.min()} have one for {where}. Check `subject=` and `within=`, or replace them by a random "
        f"term in the formula: + (1|{plan.subject[-1]})."
    )


def _within_cells(bound: Bound) -> list[Levels]:
    """The levels of each column of the subject-by-cell matrix."""
    return list(product(*(bound.levels[name] for name in bound.plan.within)))


def every_value(bound: Bound) -> Bound:
    """One unit for each observed subject and cell, for a model that keeps incomplete subjects."""
    plan = bound.plan
    subject, cell = np.nonzero(~np.isnan(bound.rows.y[0]))
    within_codes = np.unravel_index(cell, [len(bound.levels[name]) for name in plan.within])
    repeated_rows = bound.rows.take(subject)
    codes = repeated_rows.codes | dict(zip(plan.within, within_codes, strict=True))
    numbers = {
        name: values[subject] if values.ndim == 1 else values[subject, cell]
        for name, values in bound.rows.numbers.items()
    }
    long_rows = replace(repeated_rows, y=bound.rows.y[:, subject, cell][..., None], codes=codes, numbers=numbers)
    notes = (*bound.notes, _attrition(bound)) if incomplete(bound).any() else bound.notes
    return Bound(replace(plan, unstructured=True), bound.levels, long_rows, notes)


def _attrition(bound: Bound) -> Message:
    """For each group: its name, its subjects, the complete ones, and how many have each within cell."""
    rows = bound.rows
    between = [name for name in bound.plan.factors if name not in bound.plan.within]
    group_of_subject, group_count = combine([rows.codes[name] for name in between], len(rows))
    is_observed = ~np.isnan(rows.y[0])
    is_complete = is_observed.all(axis=1)

    counts = np.column_stack([np.ones(len(rows), dtype=bool), is_complete, is_observed])
    by_group = np.column_stack([np.bincount(group_of_subject, column).astype(int) for column in counts.T])
    groups = []
    for first_member, own in zip(first_of_each(group_of_subject, group_count), by_group.tolist(), strict=True):
        levels = [label(bound.levels[name][rows.codes[name][first_member]]) for name in between]
        groups.append((", ".join(levels) or "All", *own))
    cells = tuple(", ".join(map(label, cell)) for cell in _within_cells(bound))
    incomplete_ids = tuple(rows.labels[~is_complete])
    return statement("attrition", groups=tuple(groups), cells=cells, ids=incomplete_ids, total=len(rows))
