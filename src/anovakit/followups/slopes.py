"""A covariate's slope in each group, and the differences between those slopes."""

from ..aliases import Array, Names
from ..design.covariates import Covariates
from ..design.margins import margins
from ..engines.model import Model
from ..errors import AnovakitError, listing
from ..formula.terms import Term
from ..io.columns import tidy
from ..methods.method import Method
from .lookup import factors_named, resolve
from .multiplicity import tested
from .pairs import posthoc
from .records import Records, keyed

_STEP = 1e-4  # in SDs of the covariate: small enough for any curve, and large enough to keep 11 digits


def slopes(model: Model, method: Method, covariate: str | None, by: Names, pairs: bool = False) -> Records:
    plan = model.plan
    name = _covariate_named(model.study.covariates, covariate)
    own_terms = [term for term in plan.terms if name in _numeric_columns(model, term)]
    modelled = tuple(factor for factor in plan.factors if any(factor in term for term in own_terms))
    factors = (modelled or plan.factors) if by is None else factors_named(model.study, by)
    if not set(factors) <= set(modelled):
        model = _with_separate_slopes(model, own_terms, factors)
        if obstacle := method.obstacle(model):
            raise AnovakitError(
                f"With a slope in each group, `{plan.outcome}` {obstacle.complaint(0)}, so the report's robust errors "
                'cannot be computed. Put the interaction into the formula, or pass `method="classical"`.'
            )
    derivative = _derivative(model.study.covariates, name)

    if pairs:
        differences = posthoc(model, method, factors, slope=derivative).records
        columns = {key: values for key, values in differences.columns.items() if key != "effect_size"}
        return Records(columns, differences.keys)
    wanted = margins(model.design, factors, derivative)
    columns = tested(method.for_estimates.fit(model), model.design.coordinates(wanted.rows), model.options.alpha)
    return keyed(model.study, factors, wanted.codes, {"slope": columns.pop("estimate"), **columns})


def _covariate_named(covariates: Covariates, name: str | None) -> str:
    valid = tuple(covariates.means)
    if name is not None:
        return resolve("covariate", tidy(name), valid)
    if len(valid) != 1:
        choices = listing(valid, quote="`") or "none"
        raise AnovakitError(f"Name the covariate whose slopes you want. The model has {choices}.")
    return valid[0]


def _numeric_columns(model: Model, term: Term) -> set[str]:
    variables = model.study.covariates.variables
    return {source for name in term if name in variables for source in variables[name].columns}


def _derivative(covariates: Covariates, name: str) -> Array:
    """Of the covariate products, at the means, by a central difference, which is exact up to squares."""
    step = _STEP * (covariates.sds[name] or 1)
    low = covariates.means[name] - step
    high = covariates.means[name] + step
    return (covariates.at_means(**{name: high}) - covariates.at_means(**{name: low})) / (high - low)


def _with_separate_slopes(model: Model, own_terms: list[Term], factors: tuple[str, ...]) -> Model:
    """The same model with the interactions that let the slopes differ."""
    groups = [term for term in model.plan.terms if set(term) <= set(factors)]
    common = [term for term in own_terms if set(term).isdisjoint(model.plan.factors)]
    wider = model.with_terms(group + term for group in groups for term in common)
    if wider.pooled.df < 1:
        raise AnovakitError("There are too few rows for a slope in each group. Name fewer factors in `by=`.")
    return wider
