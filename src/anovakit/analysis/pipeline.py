"""From clean rows to a `Result`: handle incomplete subjects, fit, check, choose."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from .. import limits
from ..aliases import Array
from ..choice import rules
from ..choice.candidates import requested
from ..choice.decision import decide
from ..choice.for_events import decide_for_events
from ..choice.random_slopes import widen
from ..design import subjects
from ..design.assemble import assemble
from ..design.events import with_family
from ..design.reduce import combine
from ..design.study import Bound, Study
from ..engines.least_squares import PooledFit
from ..engines.model import Model
from ..engines.row_sums import RowSums
from ..errors import AnovakitError
from ..formula.terms import RandomTerm
from ..message import Message, message
from ..options import Options
from . import guards
from .result import Result


def analyse(bound: Bound, options: Options, trials: Array | None = None) -> Result:
    """One outcome, from clean rows. `trials` counts what stands behind each, where an engine has averaged."""
    if trials is None:
        bound = with_family(bound, options)
    if not bound.plan.subject:
        return analyse_study(assemble(bound), options)
    matrix = subjects.by_subject(bound, trials, keep_varying=options.missing == "model")
    if matrix.plan.within and keeps_incomplete(options, subjects.incomplete(matrix)):
        return _with_incomplete_subjects(matrix, options)
    return _complete_subjects(matrix, options)


def analyse_study(
    study: Study,
    options: Options,
    complete: Bound | None = None,
    second_pass: Callable[[PooledFit], RowSums | None] | None = None,
) -> Result:
    """One outcome, whose fault is an error.

    `complete` holds the subjects behind a model that keeps them all. `second_pass` goes through the rows of a lazy
    frame again.
    """
    model = Model(study, options)
    notes = (*study.notes, *guards.check_design(model))
    if study.plan.is_generalised:
        return Result(model, decide_for_events(model), notes)
    if second_pass:
        model.row_sums = second_pass(model.pooled)
    method = requested(model, options.method) if options.method else None
    if faults := guards.outcome_faults(model, method):
        raise AnovakitError(f"`{study.plan.outcome}` {faults[0]}")

    widening = None
    if method is None and study.plan.formula.random and not study.plan.simplified:
        widening = widen(model, add=True)
        model = widening.model
    rival = None if complete is None else partial(_complete_subjects, complete, options)
    return Result(model, decide(model, method), notes, widening, rival)


def keeps_incomplete(options: Options, incomplete: Array) -> bool:
    if options.missing != "auto":
        return options.missing == "model"
    # A test or a correction that was asked for by name is one of the complete subjects.
    return options.method is None and options.correction == "auto" and rules.keeps_incomplete(incomplete)


def _complete_subjects(matrix: Bound, options: Options) -> Result:
    return analyse_study(assemble(subjects.complete_cases(matrix)), options)


def _with_incomplete_subjects(matrix: Bound, options: Options) -> Result:
    """A free covariance; failing that, equal correlations; failing that, unless a model was asked for, none."""
    long = subjects.every_value(matrix)
    why = _unstructured_obstacle(matrix)
    if why is None:
        try:
            return analyse_study(assemble(long), options, matrix)
        except AnovakitError:
            if options.missing == "model":
                raise
            why = "no_fit"
    try:
        intercepts = _with_random_subjects(_noting(long, "no_unstructured.intercept", why))
        return analyse_study(assemble(intercepts), options, matrix)
    except AnovakitError:
        if options.missing == "model":
            raise
    return _complete_subjects(_noting(matrix, "no_unstructured.complete", why), options)


def _noting(bound: Bound, key: str, why: str) -> Bound:
    note = Message(key, {"why": message(f"no_unstructured.{why}")}, for_paper=True, urgent=True)
    return replace(bound, notes=(*bound.notes, note))


def _unstructured_obstacle(matrix: Bound) -> str | None:
    """Why a free covariance cannot be estimated."""
    plan = matrix.plan
    rows = matrix.rows
    cells = rows.y.shape[2]
    if cells > limits.UNSTRUCTURED_CELLS:
        return "many_cells"
    _, groups = combine([rows.codes[name] for name in plan.coded], len(rows))
    enough = groups + len(plan.covariates) + cells + 1  # the means' parameters, a full rank, and one to spare
    seen = ~np.isnan(rows.y[0])
    if (seen.T.astype(float) @ seen).min() < enough:  # for each pair of cells
        return "few_subjects"
    # The likelihood is unbounded when some subjects are complete, but too few to span the cells.
    return "few_complete" if 0 < seen.all(1).sum() < enough - 1 else None


def _with_random_subjects(long: Bound) -> Bound:
    """A random intercept for subjects and, with several within factors, for each subject's levels of each."""
    plan = long.plan
    groups = [plan.subject]
    if len(plan.within) > 1:
        groups += [(*plan.subject, name) for name in plan.within]
    formula = replace(plan.formula, random=tuple(RandomTerm(group, True, ()) for group in groups))
    return replace(long, plan=replace(plan, formula=formula, unstructured=False, simplified=True))
