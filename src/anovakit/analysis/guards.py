"""Refuse a model that cannot be tested, and note one that can be tested only in part."""

import numpy as np

from ..aliases import Array
from ..design.coding import AVERAGED
from ..engines.model import Model
from ..errors import AnovakitError, listing
from ..formula.terms import Term, spell
from ..io.columns import label
from ..message import Cell, Message, message
from ..methods.method import Method
from ..numerics import inf_where_too_large

_INVOLVED = 1e-7  # a column with more weight than this in a linear dependence is part of it
_MOST_NAMED = 4  # cells, in an error
# Sums of squares are squared again on the way to some df, and must then stay inside float64.
_LARGEST_SS = 1e120
_SMALLEST_SS = 1e-120


def check_design(model: Model) -> list[Message]:
    """Raise for a design with nothing to test; return notes on what it can test only in part."""
    has_known_variance = model.plan.trials or model.plan.family == "poisson"
    if model.pooled.df < 1 and not has_known_variance:
        raise AnovakitError(_no_error_df(model))
    if not model.design.is_aliased:
        return []
    empty = _empty_cells(model)
    if empty and model.options.ss_type == 3:
        cells = (", ".join(f"{name} = {label(value)}" for name, value in cell) for cell in empty[:_MOST_NAMED])
        raise AnovakitError(
            f"Type III tests need every cell, but there is no row with {'; or with '.join(cells)}. "
            "Pass `ss_type=2`, or remove the interaction from the formula."
        )
    untestable = [term for term, hypothesis in model.hypotheses.items() if not hypothesis.df]
    for term in untestable:
        if len(term) == 1:
            raise AnovakitError(_aliased(model, term))

    if empty:
        notes = [message("empty_cells", cells=empty)]
    else:
        aliased = [spell(term) for term, involved in _dependences(model).items() if involved.any()]
        notes = [message("aliased", terms=aliased)]
    if untestable:
        notes.append(message("untestable", terms=[*map(spell, untestable)]))
    return notes


def _no_error_df(model: Model) -> str:
    plan = model.plan
    units = "subjects" if plan.repeated else "rows"
    text = (
        f"No degrees of freedom are left for error: the model has {model.design.rank:,} parameters for "
        f"{model.study.n:,} {units}."
    )
    for note in model.study.notes:
        if note.key == "rows_dropped":
            text += f" Another {note.facts['count']:,} rows lack a value in {listing(note.facts['by'], quote='`')}."
    if any(len(term) > 1 for term in plan.coded_terms):
        additive = " + ".join(dict.fromkeys(name for term in plan.coded_terms for name in term))
        return f'{text} With one row a cell, leave the interactions out: "{plan.outcome} ~ {additive}".'
    return f"{text} Use fewer predictors; a factor needs levels that repeat, and a measurement goes in `covariates=`."


def _dependences(model: Model) -> dict[Term, Array]:
    """For each term, which of the design's linear dependences it is part of."""
    design = model.design
    is_involved = np.abs(design.null) > _INVOLVED  # (columns, dependences)
    dependences = {
        term: np.asarray(is_involved[design.coding.columns_of(term)].any(0)) for term in model.plan.coded_terms
    }
    if design.absorbed:  # its margins are not told apart
        effects = design.along_groups @ design.null
        constant = design.constant[: len(effects)] / np.sqrt(model.study.n)
        is_varying = np.linalg.norm(effects - np.outer(constant, constant @ effects), axis=0) > _INVOLVED
        dependences |= {term: is_varying for term in dependences if design.coding.absorbs(term)}
    return dependences


def _partners(model: Model, term: Term) -> list[Term]:
    """The other terms in a linear dependence with this one."""
    dependences = _dependences(model)
    return [other for other, involved in dependences.items() if other != term and (involved & dependences[term]).any()]


def _aliased(model: Model, term: Term) -> str:
    name = spell(term)
    partners = [spell(other) for other in _partners(model, term)]
    if not partners:
        return f"`{name}` is constant in the rows that can be used, so it explains nothing. Remove it."
    text = (
        f"`{name}` is aliased with {listing(partners, quote='`')}: its values follow exactly from theirs, so "
        "their effects cannot be told apart. Remove one of them."
    )
    if name in model.plan.factors and partners[0] in model.plan.factors:
        text += f" If one's levels lie inside the other's, write `{name} / {partners[0]}` or (1|{partners[0]})."
    return text


def _empty_cells(model: Model) -> list[Cell]:
    """Level combinations that an interaction needs and the data lack."""
    study = model.study
    coded = model.plan.coded
    crossings = dict.fromkeys(tuple(name for name in term if name in coded) for term in model.design.terms)
    empty = []
    for factors in crossings:
        if len(factors) < 2 or any(set(factors) < set(other) for other in crossings):
            continue
        positions = [coded.index(name) for name in factors]
        combinations = study.unobserved(factors)
        codes = np.full((len(combinations), len(coded)), AVERAGED)
        codes[:, positions] = combinations
        empty += [study.cell(factors, cell) for cell in combinations[model.design.coding.exists(codes)].tolist()]
    return empty


@inf_where_too_large
def outcome_faults(model: Model, requested: Method | None) -> dict[int, str]:
    """By position, why an outcome cannot be analysed, as the end of a sentence that starts with its name."""
    cells = model.study.cells
    plan = model.plan
    noise = model.pooled.noise
    total = cells.total
    moves_within = np.abs(cells.mean[..., 1:]).max(axis=(1, 2), initial=0) ** 2 > noise[:, 0]
    is_constant = (total <= noise).all(1) & ~moves_within
    is_tiny = (total.max(1) < _SMALLEST_SS) & ~is_constant & ~moves_within
    is_out_of_range = ~(total.max(1) < _LARGEST_SS) | is_tiny
    # A line through every point still has coefficients to report, and ranks need no error to test against.
    is_regression = bool(plan.covariates) and not plan.within and not plan.is_mixed_model
    needs_error = not is_regression and (requested is None or requested.compares == "means")

    faults: dict[int, str] = {}
    for i in np.flatnonzero(model.pooled.exact & needs_error).tolist():
        faults[i] = (
            "follows exactly from the predictors, so there is no error to test against. Check that the rows "
            "are single measurements and not group means."
        )
    for i in np.flatnonzero(is_constant).tolist():
        faults[i] = f"is constant ({cells.shift[i]:g} in every row), so there is nothing to explain. Check the column."
    for i in np.flatnonzero(is_out_of_range).tolist():
        faults[i] = "is too large or too small to compute with. Multiply it by a constant."

    if requested and len(faults) < model.outcomes and (obstacle := requested.obstacle(model)):
        fix = f'so `method="{requested.name}"` cannot be computed. Leave `method` at "auto", or remove those rows.'
        for i in np.flatnonzero(obstacle.blocks).tolist():
            faults.setdefault(i, f"{obstacle.complaint(i)}, {fix}")
    return faults
