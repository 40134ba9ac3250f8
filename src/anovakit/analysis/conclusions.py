"""The parts of a `Finding` that come from its test: what was asked, where, and how large the effect is."""

from itertools import combinations
from math import nan

from ..engines.effect_sizes import less_biased
from ..engines.fit import Hypothesis
from ..engines.hypotheses import contains, is_tested_at_means
from ..engines.model import Model
from ..followups.grid import grid
from ..followups.pairs import posthoc
from ..formula.terms import Term
from ..methods.method import Method, Tests
from .finding import Claim, Held, Point, Size, Test


def first_test(model: Model, method: Method, tests: Tests) -> Test:
    """The first outcome's."""
    statistic, df1, df2, p, correction, _ = (values[0].item() for values in tests)
    return Test(method.test_kind(model), statistic, df1, df2, p, correction)


def size_of(model: Model, method: Method, hypothesis: Hypothesis, tests: Tests) -> Size:
    name = method.effect_size
    value = float(tests.effect_size[0])
    low, high = (float(limit[0]) for limit in method.size_interval(model, hypothesis, tests))
    if value > high > 0 and method.compares == "means":  # with many df, eta squared is mostly bias
        name = "epsilon2_partial"
        value = less_biased(value, hypothesis.df, method.error_df(model, hypothesis))
    if not (low <= value <= high and low < high):
        low = high = nan
    return Size(name, value, low, high, method.compares == "ranks")


def as_two_groups(model: Model, method: Method, test: Test) -> tuple[Test, Size]:
    """t and d, for the higher group less the lower."""
    effect = "dz" if model.plan.repeated else "d"
    (pair,) = posthoc(model, method, grid(model.design, None), effect=effect).records.rows()
    sign = 1 if pair["estimate"] >= 0 else -1
    low, high = sorted((sign * pair["effect_low"], sign * pair["effect_high"]))
    t = test._replace(kind="t", statistic=abs(pair["statistic"]))
    return t, Size(effect, abs(pair["effect_size"]), low, high, False)


def parents_of(model: Model, term: Term) -> tuple[str, ...]:
    """The factors that the term's last one is nested in, if the term is just that nesting."""
    parents = model.design.coding.parents.get(term[-1], ())
    return parents if set(parents) == set(term[:-1]) else ()


def claim_of(model: Model, method: Method, terms: tuple[Term, ...]) -> Claim:
    plan = model.plan
    term = terms[0]
    if method.compares == "ranks":
        return "ranks"
    if parents_of(model, term):
        return "nested"
    if not plan.formula.intercept and _stands_for_intercept(model, term):
        return "zero"
    if len(term) > 1:
        has_margins = all(margin in plan.terms for margin in combinations(term, len(term) - 1))
        return "interaction" if has_margins else "combined"
    if term[0] in plan.factors:
        return "effect"
    variable = plan.formula.variables[term[0]]
    return "curve" if len(terms) > 1 or (variable.width > 1 and len(variable.columns) == 1) else "association"


def _stands_for_intercept(model: Model, term: Term) -> bool:
    """Whether the term has a column for every cell of its factors."""
    own_blocks = [block for block in model.design.coding.blocks if block.term == term]
    return any(not block.product and all(block.full.values()) for block in own_blocks)


def means_of(model: Model, covariates: tuple[str, ...]) -> Point:
    """The means of the columns behind the covariates."""
    variables = model.plan.formula.variables
    means = model.study.covariates.means
    return {column: means[column] for name in covariates for column in variables[name].columns}


def held(model: Model, term: Term) -> Held | None:
    """The covariates that interact with the term, where its test is adjusted for that interaction."""
    plan = model.plan
    ss_type = model.options.ss_type
    if ss_type == 1:
        return None
    larger = [other for other in plan.terms if set(term) < set(other)]
    adjusted_for = {name for other in larger if ss_type == 3 or not contains(plan, other, term) for name in other}
    covariates = tuple(name for name in plan.covariates if name in adjusted_for and name not in term)
    if not covariates:
        return None
    if is_tested_at_means(model.design, ss_type):
        return Held("mean", means_of(model, covariates))
    return Held("zero", dict.fromkeys(covariates, 0.0))


def speaks_in_ratios(model: Model, method: Method) -> bool:
    """Differences of a plain logarithm are ratios of geometric means."""
    return method.compares != "ranks" and model.way_back is not None and model.way_back.is_logarithm
