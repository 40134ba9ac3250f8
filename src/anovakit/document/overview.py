"""The design's name, and the paragraph that reads it back."""

from ..analysis.outline import Clusters, Outline
from ..design.study import Plan
from ..formula.terms import RandomTerm, spell
from ..message import Level, Message, message, span

_MOST_NAMED_WAYS = 4


def design_name(plan: Plan) -> Message:
    if plan.is_mixed_model:
        return message("design.mixed_model.repeated" if plan.subject else "design.mixed_model")
    if plan.is_generalised:
        return message(f"design.{plan.family}")
    if not plan.terms:
        return message("design.one_sample")
    if plan.reads_as_regression:
        return message("design.regression")
    count = len(plan.foreground) or len(plan.factors)
    ways = message(f"ways.{count}" if count <= _MOST_NAMED_WAYS else "ways.many", count=count)
    analysis = message("design.ancova" if plan.covariates else "design.anova")
    if not plan.within and plan.background and plan.foreground:
        return message("design.blocked", ways=ways, analysis=analysis, blocks=plan.background)
    if not plan.within:
        return message("design.between", ways=ways, analysis=analysis)
    return message("design.mixed" if plan.coded else "design.within", ways=ways, analysis=analysis)


def read_back(outline: Outline) -> Message:
    """Which column became what, and how many rows there are."""
    plan = outline.plan
    roles = [_factor(outline, name) for name in plan.factors]
    if plan.covariates:
        roles.append(message("role.predictors" if plan.regression else "role.covariates", names=plan.covariates))
    roles += map(_random_term, plan.formula.random)
    return message("outline" if roles else "outline.bare", outcome=plan.outcome, roles=roles, size=_size(outline))


def _factor(outline: Outline, name: str) -> Message:
    levels = [Level(name, value) for value in outline.levels[name]]
    if not outline.plan.within:
        return message("role.factor", name=name, levels=levels)
    return message("role.within" if name in outline.plan.within else "role.between", name=name, levels=levels)


def _random_term(term: RandomTerm) -> Message:
    effects = [message("role.random.slope", name=name) for name in term.slopes]
    if term.intercept:
        effects.insert(0, message("role.random.intercept"))
    return message("role.random", group=spell(term.group), effects=effects)


def _size(outline: Outline) -> Message:
    plan = outline.plan
    if plan.subject and plan.is_mixed_model:
        return message("count.values", count=outline.units, subjects=outline.subjects)
    if outline.clusters:
        return message("count.clustered", count=outline.units, groups=[*map(_clusters, outline.clusters)])
    total = message("count.subjects" if plan.subject else "count.rows", count=outline.units)
    if not plan.coded:
        return total
    key = "count.in_groups" if len(plan.coded) == 1 else "count.in_cells"
    if len(plan.crossings) > 1:
        key = "count.in_levels"
    return message(key, total=total, sizes=span(outline.smallest_group, outline.largest_group))


def _clusters(clusters: Clusters) -> Message:
    key = "count.clusters.incomplete" if clusters.incomplete else "count.clusters"
    sizes = span(clusters.fewest_rows, clusters.most_rows)
    return message(key, **{**clusters._asdict(), "group": spell(clusters.group)}, sizes=sizes)
