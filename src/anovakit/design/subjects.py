"""Repeated measures: rows to a subject-by-cell matrix, and what to do with its gaps."""

from dataclasses import replace
from itertools import combinations, product
from math import prod

import numpy as np
import pandas as pd
from scipy import sparse

from .. import limits
from ..aliases import Array
from ..errors import AnovakitError, listing
from ..formula.terms import Term, spell
from ..io.columns import label
from ..message import Message, message, statement
from .assemble import without_unused_levels
from .reduce import combine, first_of_each
from .study import Bound, Plan, Rows


def by_subject(bound: Bound, trials: Array | None = None) -> Bound:
    """One unit a subject, with a value for each within cell: the mean of its trials, or NaN.

    `trials` says how many measurements stand behind each row, where an engine has averaged them already.
    """
    bound = without_unused_levels(bound, bound.plan.factors)
    plan, rows = bound.plan, bound.rows
    subject, count = combine([rows.codes[name] for name in plan.subject], len(rows))
    if count == len(rows) and (trials is None or trials.max() == 1):
        raise AnovakitError(
            f"No subject is measured twice: each of the {count:,} values of {listing(plan.subject, quote='`')} "
            "has one row. Pass the column that identifies who was measured; for one row a subject with several "
            "measurement columns pass `wide=`; for independent rows leave `subject=` out."
        )
    first = first_of_each(subject, count)
    parts = [np.array([*map(label, bound.levels[n])], dtype=object)[rows.codes[n][first]] for n in plan.subject]
    ids = pd.Index(parts[0] if len(parts) == 1 else ["/".join(p) for p in zip(*parts, strict=True)], dtype=object)
    within = _within_factors(bound, subject, first, ids)
    sizes = [len(bound.levels[name]) for name in within]
    width = prod(sizes)
    fix = "Treat a many-valued factor as a slope with a random term, as in (time|id)."
    limits.at_most(width, limits.WITHIN_CELLS, "within-subject cells", fix)
    limits.at_most(count * width, limits.DESIGN_ENTRIES, "subject-by-cell entries", fix)
    slot = subject
    for name, size in zip(within, sizes, strict=True):
        slot = slot * size + rows.codes[name]
    y, counts = _average(rows.y[..., 0], slot, count * width)
    counts = counts if trials is None else np.bincount(slot, trials)
    notes = bound.notes
    if counts.max() > 1:
        seen = counts[counts > 0]
        notes += (statement("trials_averaged", rows=int(seen.sum()), least=int(seen.min()), most=int(seen.max())),)
    units = Rows(
        y.reshape(len(y), count, width),
        {name: codes[first] for name, codes in rows.codes.items() if name not in within},
        {name: values[first] for name, values in rows.numbers.items()},
        ids,
    )
    return Bound(replace(plan, within=within), bound.levels, units, notes)


def _average(y: Array, slot: Array, size: int) -> tuple[Array, Array]:
    """Each outcome's mean in each slot, and the most values behind it."""
    adder = sparse.csc_array((np.ones(len(slot)), slot, np.arange(len(slot) + 1)), shape=(size, len(slot)))
    gaps = np.isnan(y)
    if gaps.any():
        y, counts = np.where(gaps, 0, y), (adder @ (~gaps).T).T
    else:
        counts = np.bincount(slot, minlength=size)[None]
    means = (adder @ y.T).T / counts
    if counts.max() > 1:  # a second pass recovers the digits that long sums lose
        means += (adder @ np.where(gaps, 0, y - means.take(slot, axis=1)).T).T / counts
    return means, counts.max(0)


def _within_factors(bound: Bound, subject: Array, first: Array, ids: pd.Index) -> tuple[str, ...]:
    plan, rows = bound.plan, bound.rows
    for name, values in rows.numbers.items():
        if (moved := values != values[first][subject]).any():
            raise AnovakitError(
                f"`{name}` is a covariate that varies within subject {ids[subject[moved.argmax()]]}. If it is a "
                f'within factor, pass `within="{name}"`; for a slope, replace `subject=` by a random term in '
                f"the formula: + (1|{plan.subject[-1]})."
            )
    moves = {name: rows.codes[name] != rows.codes[name][first][subject] for name in plan.factors}
    varying = [name for name in plan.factors if moves[name].any()]
    for name in plan.within:
        if name not in varying:
            raise AnovakitError(
                f"`{name}` is a within factor, but no subject has more than one level of it. Remove it from "
                f"`within=`, or check that {listing(plan.subject, quote='`')} identifies who was measured."
            )
    strays = [name for name in varying if name not in plan.within]
    if strays and (plan.within or len(strays) > 1):
        name = min(strays, key=lambda name: len(bound.levels[name]))
        who = subject[moves[name].argmax()]
        seen = listing(label(bound.levels[name][code]) for code in np.unique(rows.codes[name][subject == who]))
        also = "" if plan.within else f"{listing(varying, quote='`')} all vary within subjects; for instance "
        ids_fix, within_fix = (str(list(names)).replace("'", '"') for names in ([name, *plan.subject], varying))
        raise AnovakitError(
            f"{also}`{name}` varies within subject {ids[who]} ({seen}). If ids restart in each group, pass "
            f"`subject={ids_fix}`; if everyone was measured at every level, pass `within={within_fix}`."
        )
    return tuple(varying)


def crossed(plan: Plan) -> tuple[Term, ...]:
    """Every between term by every within term, as the multivariate model has them."""
    order = list(plan.formula.variables)
    between = dict.fromkeys(tuple(name for name in term if name not in plan.within) for term in plan.terms)
    within = [names for size in range(len(plan.within) + 1) for names in combinations(plan.within, size)]
    limits.at_most(len(between) * len(within), 2 * limits.TERMS, "terms", "Cross fewer factors.")
    every = [tuple(sorted(b + w, key=order.index)) for w in within for b in {(): None} | between if b + w]
    return plan.terms + tuple(sorted((term for term in every if term not in plan.terms), key=len))


def incomplete(bound: Bound) -> Array:
    """Which subjects lack a value in some cell."""
    return np.isnan(bound.rows.y).sum(axis=(0, 2)) > 0


def complete_cases(bound: Bound) -> Bound:
    """The subjects that have every cell, under the fully crossed model."""
    plan, gaps = bound.plan, incomplete(bound)
    if not plan.formula.intercept and plan.within:
        raise AnovakitError("A repeated-measures model keeps its intercept. Remove the `0` or `- 1`.")
    if (~gaps).sum() < 2:
        seen = (~np.isnan(bound.rows.y[0])).sum(0)
        cell = list(product(*(bound.levels[name] for name in plan.within)))[seen.argmin()]
        where = ", ".join(f"{name} = {label(level)}" for name, level in zip(plan.within, cell, strict=True))
        raise AnovakitError(
            f"Only {(~gaps).sum()} of {len(gaps):,} subjects have a value in every within cell; {seen.min()} "
            f"have one for {where}. Check `subject=` and `within=`, or replace them by a random term in the "
            f"formula: + (1|{plan.subject[-1]})."
        )
    terms = crossed(plan)
    if added := [spell(term) for term in terms if term not in plan.terms]:
        bound = replace(bound, notes=(*bound.notes, message("terms_added", terms=tuple(added))))
    if plan.covariates and plan.within:
        bound = replace(bound, notes=(*bound.notes, message("covariates_centred", names=plan.covariates)))
    bound = replace(bound, plan=replace(plan, terms=terms))
    if not gaps.any():
        return bound
    dropped = statement("subjects_dropped", ids=tuple(bound.rows.labels[gaps]), total=len(gaps))
    return bound.select(~gaps, dropped)


def every_value(bound: Bound) -> Bound:
    """One unit for each observed subject and cell, for a model that keeps incomplete subjects."""
    plan, rows = bound.plan, bound.rows
    subject, cell = np.nonzero(~np.isnan(rows.y[0]))
    long = rows.take(subject)
    cells = np.unravel_index(cell, [len(bound.levels[name]) for name in plan.within])
    codes = long.codes | dict(zip(plan.within, cells, strict=True))
    long = replace(long, y=rows.y[:, subject, cell][..., None], codes=codes)
    return Bound(replace(plan, unstructured=True), bound.levels, long, (*bound.notes, _attrition(bound)))


def _attrition(bound: Bound) -> Message:
    plan, rows = bound.plan, bound.rows
    between = [name for name in plan.factors if name not in plan.within]
    group, count = combine([rows.codes[name] for name in between], len(rows))
    seen = ~np.isnan(rows.y[0])
    groups = tuple(
        (
            ", ".join(label(bound.levels[name][rows.codes[name][first]]) for name in between) or "All",
            int((group == g).sum()),
            int(seen[group == g].all(1).sum()),
            *seen[group == g].sum(0).tolist(),
        )
        for g, first in enumerate(first_of_each(group, count))
    )
    cells = tuple(", ".join(map(label, cell)) for cell in product(*(bound.levels[n] for n in plan.within)))
    return statement("attrition", groups=groups, cells=cells, ids=tuple(rows.labels[~seen.all(1)]), total=len(rows))
