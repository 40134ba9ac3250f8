"""The follow-ups that a report shows unasked, given which terms are significant.

A term is spelt here with the columns behind its covariates, so that a curve is one variable.
"""

from collections.abc import Collection, Iterator
from math import prod

import numpy as np

from ..design.scores import is_scale
from ..engines.model import Model
from ..followups.contrasts import trend
from ..followups.grid import grid
from ..followups.johnson_neyman import johnson_neyman
from ..followups.multiplicity import Question
from ..followups.pairs import posthoc
from ..followups.simple_effects import simple_effects
from ..followups.slopes import slopes
from ..formula.terms import Term, spell
from ..methods.method import Method
from .centres import centres
from .conclusions import means_of, speaks_in_ratios
from .finding import AtEachLevel, FollowUp, PairsFollowUp, Regions

# Past these, follow-ups would bury the result, and wait until they are asked for.
_MOST_LEVELS = 50
_MOST_STEPS = 6  # of a factor with a trend, which is told better by that
_MOST_CELLS = 200
_MOST_MEANS = 1_000
_MOST_PAIRS = 1_225
_MOST_INTERACTIONS = 4


def leading_interactions(significant: Collection[Term]) -> list[Term]:
    """The significant interactions that no larger significant one contains."""
    return [term for term in significant if len(term) > 1 and not is_qualified(term, significant)]


def is_qualified(term: Term, significant: Collection[Term]) -> bool:
    return any(set(term) < set(other) for other in significant)


def follow_ups(model: Model, method: Method, term: Term, significant: Collection[Term]) -> tuple[FollowUp, ...]:
    if term in leading_interactions(significant)[:_MOST_INTERACTIONS]:
        return tuple(_of_interaction(model, method, term))
    if len(term) == 1 and term in significant and stands_alone(model, term[0], significant):
        return tuple(_of_main_effect(model, method, term[0]))
    return ()


def stands_alone(model: Model, name: str, significant: Collection[Term]) -> bool:
    """Whether it is a factor of interest, whose means are no average over another that it interacts with."""
    plan = model.plan
    partners = {other for term in significant if name in term for other in term if other != name}
    crossed = (partners & set(plan.factors)) - set(model.design.coding.parents)
    return name in plan.foreground and not crossed


def has_few_means(model: Model, name: str) -> bool:
    return len(model.study.levels[name]) <= _MOST_MEANS


def _has_trend(model: Model, name: str) -> bool:
    return 3 <= len(model.study.levels[name]) <= _MOST_LEVELS and is_scale(model.study, name)


def _trend(model: Model, method: Method, name: str, by: Term) -> AtEachLevel:
    table = trend(model, method, grid(model.design, name, by))
    return AtEachLevel("trend", name, table.take([degree in ("linear", "quadratic") for degree in table["contrast"]]))


def _pairs(model: Model, method: Method, name: str, by: Term) -> PairsFollowUp:
    plan = model.plan
    partners = {other for crossing in plan.terms if name in crossing for other in crossing}
    point = means_of(model, tuple(covariate for covariate in plan.covariates if covariate in partners))
    point = {column: value for column, value in point.items() if column not in by}
    are_two = len(model.study.levels[name]) == 2 and set(by) <= set(plan.factors)
    sides = centres(model, method, (*by, name)) if are_two else None
    question = Question(ratio=speaks_in_ratios(model, method))
    where = grid(model.design, name, by)
    differences = posthoc(model, method, where, "none").records if model.link else None
    return PairsFollowUp(posthoc(model, method, where, question=question), point, sides, differences)


def _of_main_effect(model: Model, method: Method, name: str) -> Iterator[FollowUp]:
    # A trend is a test of means, which would tell another story than a test of ranks.
    has_trend = _has_trend(model, name) and method.compares != "ranks"
    if has_trend:
        yield _trend(model, method, name, ())
    if 3 <= len(model.study.levels[name]) <= (_MOST_STEPS if has_trend else _MOST_LEVELS):
        averaged = _pairs(model, method, name, ())
        yield averaged
        partners = (other for term in model.plan.terms if name in term for other in term)
        crossed = tuple(other for other in dict.fromkeys(partners) if other in model.plan.factors and other != name)
        # An empty cell leaves a level without an average, but it can still be compared where it has data.
        if np.isnan(averaged.pairs.records["estimate"]).any() and crossed and _is_small(model, name, crossed):
            yield _pairs(model, method, name, crossed)


def _is_small(model: Model, name: str, by: Term) -> bool:
    size = len(model.study.levels[name])
    return prod(model.study.sizes(by)) * size * (size - 1) / 2 <= _MOST_PAIRS


def _of_interaction(model: Model, method: Method, term: Term) -> Iterator[FollowUp]:
    study = model.study
    factors = tuple(name for name in term if name in model.plan.factors)
    covariates = [name for name in term if name not in factors]
    if prod(study.sizes(factors)) > _MOST_CELLS:
        return
    if covariates:
        yield from _of_moderation(model, method, factors, covariates)
        return
    factor = _factor_to_vary(model, term)
    others = tuple(name for name in term if name != factor)
    is_crossed = model.design.coding.parents.keys().isdisjoint(term)
    if len(term) > 2 and is_crossed:
        inner = tuple(name for name in term if name != others[-1])
        table = simple_effects(model, method, grid(model.design, inner, others[-1:]))
        yield AtEachLevel("simple_interactions", spell(inner), table)
    elif len(study.levels[factor]) > 2:
        yield AtEachLevel("simple_effects", factor, simple_effects(model, method, grid(model.design, factor, others)))
    if _is_small(model, factor, others):
        yield _pairs(model, method, factor, others)
    if is_crossed and (scale := next((name for name in term if _has_trend(model, name)), None)):
        yield _trend(model, method, scale, tuple(name for name in term if name != scale))


def _of_moderation(model: Model, method: Method, factors: Term, covariates: list[str]) -> Iterator[FollowUp]:
    """The first covariate's slope at each level and usual value of the rest, and where an effect is significant."""
    study = model.study
    focal, *moderators = covariates
    if (
        len(set(covariates)) < len(covariates)
        or len(moderators) > 2
        or not set(covariates) <= set(study.covariates.means)
    ):
        return
    yield AtEachLevel("slopes", focal, slopes(model, method, focal, (*moderators, *factors)))
    if len(factors) + len(covariates) > 2:
        return
    effect, moderator = (*factors, *covariates)
    if factors and len(study.levels[effect]) <= _MOST_STEPS:
        yield _pairs(model, method, effect, (moderator,))
    if study.has_rows and (not factors or len(study.levels[effect]) == 2):
        yield Regions(effect, moderator, johnson_neyman(model, method, effect, moderator))


def _factor_to_vary(model: Model, term: Term) -> str:
    """The innermost nested factor. Else groups are compared at each time or dose."""
    nested = [name for name in term if name in model.design.coding.parents]
    if nested:
        return nested[-1]
    return min(term, key=lambda name: (name in model.plan.within, _has_trend(model, name)))
