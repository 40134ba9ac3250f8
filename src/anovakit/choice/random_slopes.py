"""Whether an effect differs from cluster to cluster where the formula gives all clusters the same one.

If it does, the rows of a cluster pass for replicates of the effect, and its test is far too liberal.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..design.reduce import is_constant_within
from ..engines.model import Model
from ..errors import AnovakitError
from ..formula.terms import RandomTerm, Term
from ..methods.mixed import Mixed
from . import rules
from .check import Check, not_run
from .dependence import boundary_p

_MOST_CANDIDATES = 6  # each costs a fit
_MOST_CROSSED_GROUPS = 300  # crossed groups are fitted as one block, at the cube of their number
_FEWEST_GROUPS = 4
_FEWEST_REPLICATES = 1.5  # rows in each combination of a group and a level, on average


class Slope(NamedTuple):
    """The effect of `variables` in each level of `group`."""

    variables: Term
    group: Term


class Widening(NamedTuple):
    model: Model  # with the slopes that were called for
    added: list[tuple[Slope, Check]]
    checks: list[Check]


def widen(model: Model, add: bool) -> Widening:
    """Test each missing random slope by its likelihood ratio, and with `add` fit those that the rule calls for."""
    missing = list(dict.fromkeys(_missing_slopes(model)))
    study = model.study
    groups = sum(study.units(term.group).max() + 1 for term in model.plan.formula.random)
    if len(missing) > _MOST_CANDIDATES or (missing and study.clusters is None and groups > _MOST_CROSSED_GROUPS):
        return Widening(model, [], [not_run("random_slope", "design", 1, "too_large")])
    checks = []
    wanted = []
    for slope in missing:
        try:
            wider = _with_slopes(model, [slope])
            gain = Mixed().mixed_fit(model).deviance - Mixed().mixed_fit(wider).deviance
        except AnovakitError:
            continue  # these data cannot give that variance
        added = len(Mixed().mixed_fit(wider).uncertainty) - len(Mixed().mixed_fit(model).uncertainty)
        chi2 = max(gain, 0.0)
        p = boundary_p(chi2, added)
        checks.append(Check("random_slope", slope.group + slope.variables, np.array([chi2]), np.array([p]), added))
        if add and p < rules.HINT:
            before, after = (np.array([test.p for test in Mixed().test_terms(one).values()]) for one in (model, wider))
            if rules.adds_random_slope(p, before, after, model.options.alpha):
                wanted.append((slope, checks[-1], wider))
    wanted.sort(key=lambda item: item[1].p[0])
    while len(wanted) > 1:
        try:
            together = _with_slopes(model, [slope for slope, _, _ in wanted])
            Mixed().fit(together)
            return Widening(together, [(slope, check) for slope, check, _ in wanted], checks)
        except AnovakitError:
            wanted.pop()  # the least clear one gives way
    if wanted:
        ((slope, check, wider),) = wanted
        return Widening(wider, [(slope, check)], checks)
    return Widening(model, [], checks)


def _missing_slopes(model: Model) -> Iterator[Slope]:
    study = model.study
    plan = model.plan
    rows = study.bound.rows
    present = {frozenset(term.group) for term in plan.formula.random}
    for group in dict.fromkeys(term.group for term in plan.formula.random):
        units = study.units(group)
        count = units.max() + 1
        if count < _FEWEST_GROUPS:
            continue
        sloped = {name for term in plan.formula.random if term.group == group for name in term.slopes}
        for term in plan.terms:
            varying = tuple(name for name in term if not _is_fixed_within(model, name, units))
            if not varying or (len(varying) == 1 and varying[0] in sloped):
                continue
            if set(varying) <= set(plan.factors):
                cells = study.units(group + varying).max() + 1
                if frozenset(group + varying) not in present and len(rows) >= _FEWEST_REPLICATES * cells:
                    yield Slope(varying, group)
            elif len(varying) == 1 and len(rows) > (2 + len(sloped)) * count:  # a line through two points has no error
                yield Slope(varying, group)


def _is_fixed_within(model: Model, name: str, units: np.ndarray) -> bool:
    rows = model.study.bound.rows
    if name in model.plan.factors:
        return is_constant_within(rows.codes[name], units)
    return all(is_constant_within(rows.numbers[source], units) for source in model.plan.formula.variables[name].columns)


def _with_slopes(model: Model, slopes: list[Slope]) -> Model:
    """An effect of one df joins its group's term, as (x|id); one of more gets a term of its own, as (1|id:a)."""
    terms = list(model.plan.formula.random)
    for variables, group in slopes:
        name = variables[0]
        has_one_df = len(variables) == 1 and (name in model.plan.covariates or len(model.study.levels[name]) == 2)
        if has_one_df:
            position = next(i for i, term in enumerate(terms) if term.group == group)
            terms[position] = replace(terms[position], slopes=(*terms[position].slopes, name))
        else:
            terms.append(RandomTerm(group + variables, True, ()))
    return model.with_random_terms(terms)
