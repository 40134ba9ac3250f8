"""Clean rows to a `Study`: drop unused levels, compute covariates, sort by cell and reduce."""

import math
from collections.abc import Iterable
from dataclasses import replace
from itertools import compress

import numpy as np
from scipy import linalg

from .. import limits
from ..aliases import Array
from ..errors import AnovakitError
from ..io.columns import Levels, label
from ..message import message
from ..numerics import inf_where_too_large
from .covariates import Covariates, needed_products, refuse_undefined, transform
from .reduce import by_code, cell_starts, centre_in_cells, combine, renumber, summarise, within_basis
from .study import Bound, Plan, Rows, Study

_BLOCK_ROWS = 32_768  # whose deviations fit the processor's cache, so that no whole column is copied


def assemble(bound: Bound, centred: bool = False) -> Study:
    """Reduce clean rows to what the engines need. A repeated design has its covariates `centred` in any case."""
    if not len(bound.rows):
        raise AnovakitError("No row has both the outcome and every predictor. Check the missing values.")
    bound = without_unused_levels(bound, bound.plan.coded)
    plan = bound.plan
    rows, n, order = _sorted_by_cell(bound.rows, plan.coded)
    cell_count = len(n)

    covariates = _checked_covariates(plan, rows)
    if centred:
        covariates = replace(covariates, centred=True)
    _limit_reduced_size(cell_count * len(covariates.products) ** 2)
    z = covariates.multiply(rows.numbers, len(rows))
    z_mean = centre_in_cells(z, n)

    basis = within_basis([len(bound.levels[name]) for name in plan.repeated])
    _limit_reduced_size(cell_count * basis.size)

    starts = cell_starts(n)
    codes = np.array([rows.codes[name][starts] for name in plan.coded], dtype=int).reshape(-1, cell_count).T
    cells = summarise(rows.y, codes, n, basis, (z, z_mean))
    return Study(plan, bound.levels, cells, covariates, bound.notes, rows, z, order)


def without_unused_levels(bound: Bound, names: Iterable[str]) -> Bound:
    """Drop the levels of the named factors that no row has, with a note. Each must keep two."""
    levels = dict(bound.levels)
    codes = dict(bound.rows.codes)
    notes = list(bound.notes)
    for name in names:
        is_used = np.zeros(len(levels[name]), dtype=bool)
        is_used[codes[name]] = True
        if not is_used.all():
            dropped = tuple(label(level) for level in compress(levels[name], ~is_used))
            notes.append(message("levels_dropped", name=name, levels=dropped))
            levels[name] = tuple(compress(levels[name], is_used))
            codes[name] = renumber(codes[name], is_used)
        require_two_levels(name, levels[name])
    return Bound(bound.plan, levels, replace(bound.rows, codes=codes), tuple(notes))


def require_two_levels(name: str, levels: Levels) -> None:
    if len(levels) < 2:
        raise AnovakitError(
            f"`{name}` has only one level ({label(levels[0])}) in the rows that can be used, so there is "
            "nothing to compare. Remove it from the formula, or check the filter and the missing values."
        )


def covariates_of(plan: Plan) -> Covariates:
    """The covariates of a plan and their products, before anything is learnt from the data."""
    variables = {name: plan.formula.variables[name] for name in plan.covariates}
    # Counted before the products are listed, since polynomials that interact multiply their degrees.
    width = sum(math.prod(variables[name].width for name in term if name in variables) for term in plan.terms)
    limits.at_most(width, limits.MODEL_COLUMNS, "model columns", "Use fewer terms or lower degrees.")
    return Covariates(variables, needed_products(plan.coded_terms, variables), centred=bool(plan.repeated))


def _sorted_by_cell(rows: Rows, factors: tuple[str, ...]) -> tuple[Rows, Array, Array | None]:
    """The rows by cell, the size of each cell, and where each row stood before if any had to move."""
    cell, cell_count = combine([rows.codes[name] for name in factors], len(rows))
    n = np.bincount(cell, minlength=cell_count)
    if (cell[1:] >= cell[:-1]).all():
        return rows, n, None
    order = by_code(cell)
    # The factors' sorted codes are those of each cell repeated, which is much faster than fetching each row's.
    firsts = order[cell_starts(n)]
    in_runs = {name: rows.codes[name][firsts].repeat(n) for name in factors}
    others = replace(rows, codes={name: codes for name, codes in rows.codes.items() if name not in factors}).take(order)
    return replace(others, codes=in_runs | others.codes), n, order


@inf_where_too_large
def _checked_covariates(plan: Plan, rows: Rows) -> Covariates:
    """The covariates with their columns' means and SDs, once every transform is known to be defined."""
    covariates = covariates_of(plan)
    for variable in covariates.variables.values():
        if variable.node.kind != "name":
            refuse_undefined(variable, transform(variable, rows.numbers, {}), rows.numbers, rows.labels)
    means = {name: float(values.mean()) for name, values in rows.numbers.items()}
    sds = {name: _sd(values, means[name]) for name, values in rows.numbers.items()}
    return replace(covariates, means=means, sds=sds)


def _sd(values: Array, mean: float) -> float:
    """sqrt(sum((x - mean)^2) / n), by way of norms, which unlike squares do not overflow."""
    blocks = (values[start : start + _BLOCK_ROWS] for start in range(0, len(values), _BLOCK_ROWS))
    norms = [linalg.norm(block - mean, check_finite=False) for block in blocks]
    return math.hypot(*norms) / math.sqrt(len(values))


def _limit_reduced_size(entries: int) -> None:
    limits.at_most(entries, limits.DESIGN_ENTRIES, "entries of reduced data", "Use fewer factor levels or covariates.")
