"""Refuse a model that cannot be tested, and say why a method does not fit a design."""

import numpy as np

from ..aliases import Array
from ..errors import AnovakitError, listing
from ..formula.terms import Term, spell
from ..message import Message, message
from . import policy
from .model import Model


def check_design(model: Model) -> list[Message]:
    """Raise for a design with nothing to test; return notes on what it can test only in part."""
    design, notes = model.design, []
    if model.pooled.df < 1:
        raise AnovakitError(_no_error_df(model))
    if not design.null.size:
        return []
    empty = _empty_cells(model)
    for term, hypothesis in model.hypotheses.items():
        if not hypothesis.df and len(term) == 1 and not (model.options.ss_type == 3 and empty):
            raise AnovakitError(_aliased(model, term))
    if empty and model.options.ss_type == 3:
        raise AnovakitError(
            f"Type III tests need every cell, but there is no row with {'; or with '.join(empty[:4])}. "
            "Pass `ss_type=2`, or remove the interaction from the formula."
        )
    if empty:
        notes.append(message("empty_cells", cells=tuple(empty)))
    else:
        lost = [term for term in design.terms if (np.abs(design.null[_columns(model, term)]) > 1e-7).any()]
        notes.append(message("aliased", terms=tuple(spell(term) for term in lost if term)))
    if untested := [spell(term) for term, hypothesis in model.hypotheses.items() if not hypothesis.df]:
        notes.append(message("untestable", terms=tuple(untested)))
    return notes


def _no_error_df(model: Model) -> str:
    plan, units = model.plan, "subjects" if model.plan.repeated else "rows"
    message = (
        f"No degrees of freedom are left for error: the model has {model.design.rank:,} parameters for "
        f"{model.study.n:,} {units}."
    )
    for item in model.study.notes:
        if item.key == "rows_dropped":
            message += f" Another {item.facts['count']:,} rows lack a value in {listing(item.facts['by'], quote='`')}."
    if any(len(term) > 1 for term in plan.coded_terms):
        additive = " + ".join(dict.fromkeys(name for term in plan.coded_terms for name in term))
        return f'{message} With one row a cell, leave the interactions out: "{plan.outcome} ~ {additive}".'
    return (
        f"{message} Use fewer predictors; a factor needs levels that repeat, and a measurement goes in `covariates=`."
    )


def _columns(model: Model, term: Term) -> Array:
    return np.array([other == term for other in model.design.coding.terms])


def _partners(model: Model, term: Term) -> list[Term]:
    """The other terms in a linear dependence with this one."""
    involved = np.abs(model.design.null) > 1e-7
    shared = involved[:, involved[_columns(model, term)].any(0)].any(1)
    return [other for other in model.design.terms if other != term and shared[_columns(model, other)].any()]


def _aliased(model: Model, term: Term) -> str:
    name, partners = spell(term), [spell(other) for other in _partners(model, term) if other]
    if not partners:
        return f"`{name}` is constant in the rows that can be used, so it explains nothing. Remove it."
    nested = term[0] in model.plan.factors and partners[0] in model.plan.factors
    fix = f" If one's levels lie inside the other's, write `{name} / {partners[0]}` or (1|{partners[0]})." * nested
    return (
        f"`{name}` is aliased with {listing(partners, quote='`')}: its values follow exactly from theirs, so "
        f"their effects cannot be told apart. Remove one of them.{fix}"
    )


def _empty_cells(model: Model) -> list[str]:
    """Level combinations that an interaction needs and the data lack."""
    study, coding, found = model.study, model.design.coding, []
    crossed = [tuple(name for name in term if name in study.plan.coded) for term in model.design.terms]
    for names in dict.fromkeys(crossed):
        if len(names) < 2 or any(set(names) < set(other) for other in crossed):
            continue
        positions = [study.plan.coded.index(name) for name in names]
        seen = set(map(tuple, study.cells.codes[:, positions].tolist()))
        combinations = study.combinations(names)
        codes = np.full((len(combinations), len(study.plan.coded)), -1)
        codes[:, positions] = combinations
        expected = combinations[coding.exists(codes)]
        found += [study.describe(names, cell) for cell in expected if tuple(cell) not in seen]
    return found


def outcome_faults(model: Model) -> list[str | None]:
    """For each outcome, why it cannot be analysed, or None."""
    cells, plan = model.study.cells, model.plan
    within_moves = np.abs(cells.mean[..., 1:]).max(axis=(1, 2), initial=0) ** 2 > model.noise[:, 0]
    constant = (cells.total <= model.noise).all(1) & ~within_moves
    tolerated = (plan.covariates and not plan.within and not plan.is_mixed_model) or model.options.method in (
        "kruskal",
        "friedman",
    )
    overflow = ~(cells.total.max(1) < 1e120) | ((cells.total.max(1) < 1e-120) & ~constant & ~within_moves)
    faults: list[str | None] = [None] * model.outcomes
    for i in np.flatnonzero(constant | overflow | (model.exact & (not tolerated))):
        if overflow[i]:
            faults[i] = "is too large or too small to compute with. Multiply it by a constant."
        elif constant[i]:
            faults[i] = (
                f"is constant ({cells.shift[i]:g} in every row), so there is nothing to explain. Check the column."
            )
        else:
            faults[i] = (
                "follows exactly from the predictors, so there is no error to test against. Check that the rows "
                "are single measurements and not group means."
            )
    return faults


def flat_cells(model: Model) -> Array:
    """(m, c) the cells whose own variance cannot be estimated: one row, or constant."""
    cells = model.study.cells
    return (np.diagonal(cells.rest, axis1=2, axis2=3) - model.noise[:, None]).max(2) <= 0


def has_small_blocks(model: Model) -> bool:
    """Residuals inside a small block mirror each other, so their squares say little about the variance."""
    return bool(model.plan.coded) and model.study.n < 4 * model.design.rank


def robust_obstacle(model: Model, method: str) -> tuple[Array, Message | None]:
    """For each outcome, whether Welch or HC3 can be computed, and for the first, what prevents it."""
    study, possible = model.study, np.ones(model.outcomes, dtype=bool)
    if method == "welch":
        flat = flat_cells(model)
        names = tuple(study.describe(study.plan.coded, codes) for codes in study.cells.codes[flat[0]])
        return flat.sum(1) == 0, message("flat_cells", cells=names) if names else None
    if study.plan.covariates and study.rows is None:
        return ~possible, message("needs_rows")
    if model.options.method != method and has_small_blocks(model) and np.ptp(study.cells.n) == 0:
        return ~possible, message("small_blocks")
    if model.design.point_leverage.max() > 1 - 1e-8:
        at = model.design.point_leverage.argmax()
        where = study.describe(study.plan.coded, study.cells.codes[at]) if not study.plan.covariates else None
        return ~possible, message("leverage_one", where=where or f"row {study.bound.rows.labels[at]}")
    return possible, None


def no_robust_test(method: str, obstacle: Message | None) -> str:
    facts = obstacle.facts if obstacle else {}
    if method == "welch":
        cause = f"does not vary in {'; '.join(facts.get('cells', ['a group'])[:4])} (one row, or all equal)"
    else:
        cause = f"is fitted exactly in {facts.get('where', 'a row')}, which has leverage 1"
    return f'{cause}, so `method="{method}"` cannot be computed. Leave `method` at "auto", or remove those rows.'


def check_method(model: Model) -> None:
    """Refuse a method that was asked for by name and does not fit the design."""
    plan, method = model.plan, model.options.method
    valid = ["classical", policy.robust_method(plan), policy.rank_method(plan), "permutation"]
    valid += ["hc3"] * (not plan.repeated)
    if model.study.rows is None:
        valid = [m for m in valid if m in ("classical", "welch") or (m == "hc3" and not plan.covariates)]
    valid = [] if plan.is_mixed_model else [name for name in dict.fromkeys(valid) if name]
    if method not in ("auto", *valid):
        needs = {
            "welch": "between-subject factors with all their interactions, and no covariate",
            "kruskal": "the rows of a design with one between-subject factor",
            "friedman": "one within-subject factor and nothing else (pass `subject=`)",
            "hc3": "independent rows",
        }.get(method, "the rows of a model without random terms")
        choices = listing(["auto", *valid], quote='"')
        raise AnovakitError(f'`method="{method}"` needs {needs}. For this design choose from {choices}.')
