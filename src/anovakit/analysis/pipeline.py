"""From bound rows to a decided analysis: handle incomplete subjects, fit, check, choose."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from .. import limits
from ..aliases import Array
from ..design import subjects
from ..design.assemble import assemble
from ..design.reduce import combine
from ..design.study import Bound, Study
from ..errors import AnovakitError
from ..formula.terms import RandomTerm, Term
from ..message import Message, message
from . import checks, guards, policy
from .checks import Check
from .model import Model, Result
from .options import ROBUST, Options


@dataclass(frozen=True)
class Analysis:
    """A model with its checks and the method chosen for each outcome."""

    model: Model
    shape: list[Check]
    spread: list[Check]
    rules: list[policy.Rule]
    chosen: Array  # (m,) positions in `rules`
    faults: list[str | None]
    notes: tuple[Message, ...]
    obstacle: Message | None = None  # why the first outcome has no Welch or HC3 test
    complete: Bound | None = None  # the subject-by-cell matrix behind a model that keeps incomplete subjects

    @property
    def methods(self) -> Array:
        return np.array([rule.method for rule in self.rules])[self.chosen]

    def result(self, term: Term) -> Result:
        """The term's test under each outcome's own method."""
        methods, merged = self.methods, None
        for method in np.unique(methods):
            found = self.model.test_term(term, str(method))
            pairs = zip(found, merged or found, strict=True)
            merged = Result(*(np.where(methods == method, new, old) for new, old in pairs))
        assert merged is not None
        return merged


def evidence(model: Model, shape: list[Check], spread: list[Check]) -> policy.Evidence:
    nan = np.full(model.outcomes, np.nan)
    skewness, kurtosis = (shape[0].facts.get(name, nan) for name in ("skewness", "kurtosis"))
    shape_p = shape[0].p
    if shape[0].skipped == "too_many":
        shape_p = np.where((np.abs(skewness) > 1) | (np.abs(kurtosis) > 2), 0.0, 1.0)
    return policy.Evidence(
        sizes=model.study.cells.n,
        spread_p=np.fmin.reduce([nan, *(check.p for check in spread)]),
        sd_ratio=np.fmax.reduce([nan, *(check.facts.get("ratio", nan) for check in spread)]),
        shape_p=shape_p,
        skewness=skewness,
        exchangeable_p=np.fmin.reduce([nan, *(check.p for check in shape if check.name.startswith("rank_"))]),
        has_rows=model.study.rows is not None,
        unconfirmed=partial(_unconfirmed, model),
    )


def _unconfirmed(model: Model, asked: Array) -> Array:
    method, alpha = str(policy.robust_method(model.plan)), model.options.alpha
    found = np.zeros(model.outcomes, dtype=bool)
    if method == "hc3" and guards.has_small_blocks(model):  # where HC3 confirms little of what is true
        return found
    for term in model.plan.terms if asked.any() else ():
        p = model.test_term(term, "classical").p
        # On large data the robust test costs a pass over the rows, and cannot overturn so small a p.
        at_stake = asked & (p < alpha) & ((p > 1e-4 * alpha) | (model.study.n <= checks.SHAPIRO_MOST))
        if at_stake.any() and (at_stake := at_stake & guards.robust_obstacle(model, method)[0]).any():
            found |= at_stake & (model.test_term(term, method).p >= alpha)
    return found


def decide(study: Study, options: Options, check: bool = True) -> Analysis:
    """`check=False` skips the assumption checks where the method was given and no report is wanted."""
    model = Model(study, options)
    notes = (*study.notes, *guards.check_design(model))
    guards.check_method(model)
    faults, first = guards.outcome_faults(model), np.zeros(model.outcomes, dtype=int)
    if all(faults):
        return Analysis(model, [], [], [], first, faults, notes)
    auto, possible, obstacle = options.method == "auto", np.ones(model.outcomes, dtype=bool), None
    shape, spread = (checks.shape(model), checks.spread(model)) if check or auto else ([], [])
    rules = (
        policy.rules(study.plan, evidence(model, shape, spread))
        if auto
        else [policy.Rule("requested", options.method, possible)]
    )
    # Leverages cost a pass over the rows, so they wait until a rule calls for HC3.
    if robust := next((rule.method for rule in rules if rule.method in ROBUST and rule.applies.any()), None):
        possible, obstacle = guards.robust_obstacle(model, robust)
    for i in np.flatnonzero(~possible & (not auto)):
        faults[i] = faults[i] or guards.no_robust_test(options.method, obstacle if i == 0 else None)
    return Analysis(model, shape, spread, rules, policy.choose(rules, possible), faults, notes, obstacle)


def analyse_study(study: Study, options: Options) -> Analysis:
    """One outcome, whose fault is an error."""
    analysis = decide(study, options)
    if analysis.faults[0]:
        raise AnovakitError(f"`{study.plan.outcome}` {analysis.faults[0]}")
    return analysis


def analyse(bound: Bound, options: Options, trials: Array | None = None) -> Analysis:
    """One outcome, from clean rows."""
    if not bound.plan.subject:
        return analyse_study(assemble(bound), options)
    return analyse_subjects(subjects.by_subject(bound, trials), options)


def keeps_incomplete(options: Options, gaps: Array) -> bool:
    """A test or a correction that was asked for by name is one of the complete subjects."""
    named = (options.method, options.correction) != ("auto", "auto")
    return policy.wants_model(options.missing, gaps) and not (named and options.missing == "auto")


def analyse_subjects(matrix: Bound, options: Options) -> Analysis:
    gaps = subjects.incomplete(matrix)
    if not (matrix.plan.within and keeps_incomplete(options, gaps)):
        return analyse_study(assemble(subjects.complete_cases(matrix)), options)
    if options.method != "auto":
        raise AnovakitError(
            f'`missing="model"` fits a mixed model, which `method="{options.method}"` is not. Drop one.'
        )
    long, why = subjects.every_value(matrix), _unstructured_obstacle(matrix, gaps)
    if why is None:
        try:
            return replace(analyse_study(assemble(long), options), complete=matrix)
        except AnovakitError:
            if options.missing == "model":
                raise
            why = "no_fit"
    if options.missing == "auto":
        matrix = replace(matrix, notes=(*matrix.notes, message("no_unstructured", why=why, instead="complete")))
        return analyse_study(assemble(subjects.complete_cases(matrix)), options)
    return replace(analyse_study(assemble(_with_random_subjects(long, why)), options), complete=matrix)


def _unstructured_obstacle(matrix: Bound, gaps: Array) -> str | None:
    """Why a free covariance cannot be estimated. Its likelihood is unbounded when few subjects are complete."""
    plan, rows = matrix.plan, matrix.rows
    cells = rows.y.shape[2]
    if cells > limits.UNSTRUCTURED_CELLS:
        return "many_cells"
    groups = combine([rows.codes[name] for name in plan.coded], len(rows))[1]
    seen = 1.0 * ~np.isnan(rows.y[0])
    enough = groups + len(plan.covariates) + cells + 1
    return None if (seen.T @ seen).min() >= enough and not 0 < (~gaps).sum() < enough - 1 else "few_subjects"


def _with_random_subjects(long: Bound, why: str) -> Bound:
    """A random intercept for subjects and, with several within factors, for each subject's levels of each."""
    plan = long.plan
    groups = [plan.subject] + [(*plan.subject, name) for name in plan.within if len(plan.within) > 1]
    formula = replace(plan.formula, random=tuple(RandomTerm(group, True, ()) for group in groups))
    notes = (*long.notes, message("no_unstructured", why=why, instead="intercept"))
    return replace(long, plan=replace(plan, formula=formula, unstructured=False, within=()), notes=notes)
