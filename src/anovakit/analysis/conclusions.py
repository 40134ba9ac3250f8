"""Make each term's `Finding` from its test: what was asked, how large the effect is, and which way it points."""

from collections.abc import Callable
from itertools import combinations

import numpy as np

from ..design.margins import margins
from ..design.reduce import cell_medians
from ..engines.hypotheses import contains
from ..engines.model import Model
from ..followups.means import estimated
from ..followups.records import Records
from ..formula.terms import Term
from ..message import Level
from ..methods.method import Method, Tests
from .finding import Claim, Difference, Side, Slope, Test


def first_test(model: Model, method: Method, tests: Tests) -> Test:
    """The first outcome's."""
    statistic, df1, df2, p, correction, _ = (values[0].item() for values in tests)
    return Test(method.test_kind(model), statistic, df1, df2, p, correction)


def parents_of(model: Model, term: Term) -> tuple[str, ...]:
    """The factors that the term's last one is nested in, if the term is just that nesting."""
    parents = model.design.coding.parents.get(term[-1], ())
    return parents if set(parents) == set(term[:-1]) else ()


def claim_of(model: Model, method: Method, term: Term) -> Claim:
    plan = model.plan
    if method.compares == "ranks":
        return "ranks"
    if parents_of(model, term):
        return "nested"
    if not plan.formula.intercept and _stands_for_intercept(model, term):
        return "zero"
    if len(term) > 1:
        has_margins = all(margin in plan.terms for margin in combinations(term, len(term) - 1))
        return "interaction" if has_margins else "combined"
    return "association" if term[0] in plan.covariates else "effect"


def _stands_for_intercept(model: Model, term: Term) -> bool:
    """Whether the term has a column for every cell of its factors."""
    own_blocks = [block for block in model.design.coding.blocks if block.term == term]
    return any(not block.product and all(block.full.values()) for block in own_blocks)


def held_at_zero(model: Model, term: Term) -> tuple[str, ...]:
    """The covariates that interact with the term, where its test is adjusted for that interaction."""
    plan = model.plan
    ss_type = model.options.ss_type
    if plan.repeated or ss_type == 1:
        return ()
    larger = [other for other in plan.terms if set(term) < set(other)]
    adjusted_for = {name for other in larger if ss_type == 3 or not contains(plan, other, term) for name in other}
    return tuple(name for name in plan.covariates if name in adjusted_for and name not in term)


def direction(
    model: Model, method: Method, term: Term, significant: bool, coefficients: Callable[[], Records]
) -> Slope | Difference | None:
    """A covariate's one slope, or the significant difference between a factor's two levels."""
    name = term[0]
    if len(term) > 1:
        return None
    if name in model.plan.covariates:
        interacts = any(name in other and len(other) > 1 for other in model.plan.terms)
        return None if interacts else _slope(coefficients(), name)
    if len(model.study.levels[name]) != 2 or not significant:
        return None
    return _difference(model, method, name)


def _slope(coefficients: Records, name: str) -> Slope | None:
    for row in coefficients.take(coefficients["term"] == name).rows():
        if not np.isnan(row["estimate"]):
            return Slope(row["estimate"], row["se"], row["ci_low"], row["ci_high"])
    return None


def _difference(model: Model, method: Method, factor: str) -> Difference | None:
    study = model.study
    both = margins(model.design, (factor,))
    tested = method.fit(model).estimate(model.design.coordinates(both.rows))[0]  # means, or mean ranks
    if np.isnan(tested).any():
        return None
    shown = estimated(model, method, both)
    centres = shown["mean"] if method.compares == "means" else cell_medians(study.bound.rows.y, study.cells.n).ravel()
    lower, higher = (
        Side(Level(factor, study.levels[factor][code]), centres[code], shown["se"][code]) for code in tested.argsort()
    )
    if method.compares == "ranks":
        return Difference("median", higher, lower)
    if model.plan.covariates:
        return Difference("adjusted_mean", higher, lower)
    return Difference("mean" if model.plan.is_one_way else "marginal_mean", higher, lower)
