"""A covariate's slope in each group, and the differences between those slopes."""

from dataclasses import replace

from ..aliases import Names
from ..design.bind import names_of
from ..engines.model import Model
from ..errors import AnovakitError, listing
from ..formula.terms import Term
from ..methods.method import Method
from .grid import At, covariate_named, grid
from .multiplicity import tested
from .pairs import posthoc
from .records import Records


def slopes(
    model: Model, method: Method, covariate: str | None, by: Names, pairs: bool = False, at: At = None
) -> Records:
    plan = model.plan
    name = covariate_or_only(model, covariate)
    own_terms = [term for term in plan.terms if name in _numeric_columns(model, term)]
    modelled = tuple(factor for factor in plan.factors if any(factor in term for term in own_terms))
    if by is None:
        by = modelled if at else modelled or plan.factors
    where = grid(model.design, (), names_of(by), at, every=True)
    for moderator in where.points[0]:
        if not any(moderator in _numeric_columns(model, term) for term in own_terms):
            raise AnovakitError(f"In this model `{moderator}` does not moderate `{name}`. Write {name} * {moderator}.")
    if not set(where.fixed) <= set(modelled):
        model = _with_separate_slopes(model, own_terms, where.fixed)
        if obstacle := method.obstacle(model):
            raise AnovakitError(
                f"With a slope in each group, `{plan.outcome}` {obstacle.complaint(0)}, so the report's robust errors "
                'cannot be computed. Put the interaction into the formula, or pass `method="classical"`.'
            )
    where = replace(where, design=model.design, varied=where.fixed, fixed=(), slope=name)
    if pairs:
        if not where.varied:
            raise AnovakitError("Slopes are compared between the levels of a factor. Name one in `by=`.")
        differences = posthoc(model, method, where).records
        return Records(
            {key: values for key, values in differences.columns.items() if "effect" not in key}, differences.keys
        )
    fit = method.for_estimates.fit(model)
    families = where.families()
    parts = [tested(fit, group.functions, model.options.alpha) for group in families]
    return where.of_each_level(families, [{"slope": part.pop("estimate"), **part} for part in parts])


def covariate_or_only(model: Model, name: str | None) -> str:
    valid = tuple(model.study.covariates.means)
    if name is not None:
        return covariate_named(model.study, name)
    if len(valid) != 1:
        choices = listing(valid, quote="`") or "none"
        raise AnovakitError(f"Name the covariate whose slopes you want. The model has {choices}.")
    return valid[0]


def _numeric_columns(model: Model, term: Term) -> set[str]:
    variables = model.study.covariates.variables
    return {source for name in term if name in variables for source in variables[name].columns}


def _with_separate_slopes(model: Model, own_terms: list[Term], factors: tuple[str, ...]) -> Model:
    """The same model with the interactions that let the slopes differ."""
    groups = [term for term in model.plan.terms if set(term) <= set(factors)]
    common = [term for term in own_terms if set(term).isdisjoint(model.plan.factors)]
    wider = model.with_terms(group + term for group in groups for term in common)
    if wider.pooled.df < 1:
        raise AnovakitError("There are too few rows for a slope in each group. Name fewer factors in `by=`.")
    return wider
