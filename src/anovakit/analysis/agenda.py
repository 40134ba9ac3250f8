"""The follow-ups that a report shows unasked, given which terms are significant."""

from collections.abc import Collection
from math import prod

from ..engines.model import Model
from ..followups.pairs import posthoc
from ..followups.simple_effects import simple_effects
from ..followups.slopes import slopes
from ..formula.terms import Term
from ..methods.method import Method
from .finding import AtEachLevel, FollowUp, PairsFollowUp

# Past these, follow-ups would bury the result, and wait until they are asked for.
_MOST_LEVELS = 50
_MOST_CELLS = 200
_MOST_INTERACTIONS = 4


def leading_interactions(significant: Collection[Term]) -> list[Term]:
    """The significant interactions that no larger significant one contains."""
    interactions = [term for term in significant if len(term) > 1]
    return [term for term in interactions if not any(set(term) < set(other) for other in interactions)]


def follow_ups(model: Model, method: Method, term: Term, significant: Collection[Term]) -> tuple[FollowUp, ...]:
    plan = model.plan
    if term in leading_interactions(significant)[:_MOST_INTERACTIONS]:
        return _of_interaction(model, method, term)
    name = term[0]
    is_main_effect = len(term) == 1 and name in plan.factors
    if is_main_effect and term in significant and 3 <= len(model.study.levels[name]) <= _MOST_LEVELS:
        partners = {other for crossing in plan.terms if name in crossing for other in crossing}
        held = tuple(covariate for covariate in plan.covariates if covariate in partners)
        return (PairsFollowUp(posthoc(model, method, name), held),)
    return ()


def _of_interaction(model: Model, method: Method, term: Term) -> tuple[FollowUp, ...]:
    plan = model.plan
    factors = tuple(name for name in term if name in plan.factors)
    covariates = [name for name in term if name in plan.covariates]
    if not factors or len(covariates) > 1 or prod(model.study.sizes(factors)) > _MOST_CELLS:
        return ()
    if covariates:
        source = plan.formula.variables[covariates[0]].columns[0]
        return (AtEachLevel("slopes", source, slopes(model, method, source, factors)),)
    factor = _factor_to_vary(model, term)
    others = tuple(name for name in term if name != factor)
    return (AtEachLevel("simple_effects", factor, simple_effects(model, method, factor, others)),)


def _factor_to_vary(model: Model, term: Term) -> str:
    """The innermost nested factor; else the first between factor, since groups are compared at each time."""
    nested = [name for name in term if name in model.design.coding.parents]
    if nested:
        return nested[-1]
    return next((name for name in term if name not in model.plan.within), term[0])
