"""Clean rows to a `Study`: drop unused levels, compute covariates, sort by cell and reduce."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from .. import limits
from ..errors import AnovakitError
from ..io.columns import Levels, label
from ..message import message
from .covariates import Covariates, needed_products, refuse_undefined, transform
from .reduce import centre_in_cells, combine, summarise, within_basis
from .study import Bound, Plan, Study


def require_two_levels(name: str, levels: Levels) -> None:
    if len(levels) < 2:
        raise AnovakitError(
            f"`{name}` has only one level ({label(levels[0])}) in the rows that can be used, so there is "
            "nothing to compare. Remove it from the formula, or check the filter and the missing values."
        )


def without_unused_levels(bound: Bound, names: Iterable[str]) -> Bound:
    levels, codes, notes = dict(bound.levels), dict(bound.rows.codes), bound.notes
    for name in names:
        used = np.zeros(len(levels[name]), dtype=bool)
        used[codes[name]] = True
        if not used.all():
            lost = tuple(label(level) for level, seen in zip(levels[name], used, strict=True) if not seen)
            notes += (message("levels_dropped", name=name, levels=lost),)
            levels[name] = tuple(level for level, seen in zip(levels[name], used, strict=True) if seen)
            codes[name] = (used.cumsum() - 1)[codes[name]]
        require_two_levels(name, levels[name])
    return Bound(bound.plan, levels, replace(bound.rows, codes=codes), notes)


def covariates_of(plan: Plan, means: dict[str, float]) -> Covariates:
    variables = {name: plan.formula.variables[name] for name in plan.covariates}
    width = sum(np.prod([variables[v].width for v in term if v in variables], dtype=float) for term in plan.terms)
    limits.at_most(int(width), limits.MODEL_COLUMNS, "model columns", "Use fewer terms or lower degrees.")
    return Covariates(variables, needed_products(plan.coded_terms, variables), means, bool(plan.repeated))


def assemble(bound: Bound) -> Study:
    if not len(bound.rows):
        raise AnovakitError("No row has both the outcome and every predictor. Check the missing values.")
    bound = without_unused_levels(bound, bound.plan.coded)
    plan, rows = bound.plan, bound.rows
    cell, count = combine([rows.codes[name] for name in plan.coded], len(rows))
    n, order = np.bincount(cell, minlength=count), None
    if (cell[1:] < cell[:-1]).any():
        order = np.argsort(cell.astype(np.min_scalar_type(count)), kind="stable")  # a radix sort
        rows = rows.take(order)
    covariates = covariates_of(plan, {name: float(values.mean()) for name, values in rows.numbers.items()})
    for variable in covariates.variables.values():
        if variable.node.kind != "name":
            refuse_undefined(variable, transform(variable, rows.numbers, {}), rows.numbers, rows.labels)
    fix = "Use fewer factor levels or covariates."
    limits.at_most(count * len(covariates.products) ** 2, limits.DESIGN_ENTRIES, "entries of reduced data", fix)
    z = covariates.multiply(rows.numbers, len(rows))
    starts = n.cumsum() - n
    codes = np.array([rows.codes[name][starts] for name in plan.coded], dtype=int).reshape(-1, count).T
    basis = within_basis([len(bound.levels[name]) for name in plan.repeated])
    limits.at_most(count * basis.size, limits.DESIGN_ENTRIES, "entries of reduced data", fix)
    cells = summarise(rows.y, codes, n, basis, (z, centre_in_cells(z, n)))
    return Study(plan, bound.levels, cells, covariates, bound.notes, rows, z, order)
