"""Whether the least-squares model has the right form: spherical errors, equal slopes and no curvature."""

import numpy as np

from ..aliases import Array
from ..engines.distributions import f_tail
from ..engines.model import Model
from ..formula.terms import Term
from ..numerics import nan_where_undefined
from .check import Check, Skipped, not_run, why_no_residuals

_LARGEST_REFIT = 300  # model columns; the check of slopes adds as many
_VALUES_AT_A_TIME = 1 << 22
_CLEAR = 0.01
_NEW = 1e-9  # the share of an added column that must lie outside the model


def structure(model: Model, are_independent: bool) -> list[Check]:
    """Each series drifts by itself, so that with autocorrelation equal slopes would pass for unequal ones."""
    return [*_mauchly(model), *(_equal_slopes(model) if are_independent else ()), *_curvature(model), *_bend(model)]


def _mauchly(model: Model) -> list[Check]:
    checks = []
    for term, hypothesis in model.hypotheses.items():
        d = len(hypothesis.within)
        if d > 1:
            sphericity = model.sphericity(hypothesis)
            why: Skipped = "few_subjects" if model.pooled.df < d else "no_variation"
            df = d * (d + 1) / 2 - 1
            checks.append(Check("mauchly", term, sphericity.W, sphericity.p, df, skipped=why, epsilon=sphericity.gg))
    return checks


def _equal_slopes(model: Model) -> list[Check]:
    """For each covariate that has one slope for all groups, the gain from giving each its own."""
    plan = model.plan
    groups = [term for term in plan.coded_terms if set(term) <= set(plan.coded)]
    common = [name for name in plan.covariates if [term for term in plan.coded_terms if name in term] == [(name,)]]
    if not (groups and common):
        return []
    design = model.design
    if model.study.n < 3 * design.rank // 2 + 2:  # the wider model would leave next to no error df
        return [not_run("slopes", (name,), model.outcomes, "small_cells") for name in common]
    if design.rank > _LARGEST_REFIT:
        return [not_run("slopes", (name,), model.outcomes, "too_large") for name in common]
    indicators = design.factor_part.compress(design.coding.columns_of(*groups), axis=1)
    if design.absorbed:
        indicators = np.hstack([np.eye(design.basis.groups)[design.absorbed.of_cell], indicators])
    indicators = indicators[design.stands_for[0]]
    return [_slope_check(model, name, groups, indicators) for name in common]


@nan_where_undefined
def _slope_check(model: Model, covariate: str, groups: list[Term], indicators: Array) -> Check:
    added = tuple((*term, covariate) for term in groups)
    narrow = model.pooled
    gain, df = _gain_of_slopes(model, covariate, indicators)
    error_df = narrow.df - df
    error = (narrow.sigma[:, 0, 0] * narrow.df - gain).clip(0) / error_df
    statistic = np.where(narrow.exact | (df == 0), np.nan, gain / df / error)
    p = f_tail(statistic, df, error_df)
    return Check("slopes", (covariate,), statistic, p, df, error_df, "small_cells", missing_terms=added)


def _gain_of_slopes(model: Model, covariate: str, indicators: Array) -> tuple[Array, float]:
    """(m,) the sum of squares that the covariate's products with the groups' columns add, and its df."""
    design = model.design
    misfit = model.pooled.misfit
    assert misfit is not None
    products = design.roots[:, design.coding.source[design.coding.columns_of((covariate,))]]
    # The groups' own columns are in the model, so centring changes nothing but the rounding.
    products = products - np.outer(design.ones, design.ones @ products) / model.study.n
    added = (products[:, :, None] * indicators[:, None]).reshape(len(products), -1)
    squares = added.T @ added
    lengths = np.sqrt(np.where(squares.diagonal() > 0, squares.diagonal(), 1))
    inside = design.basis.project(added)
    outside, directions = np.linalg.eigh((squares - inside.T @ inside) / np.outer(lengths, lengths))
    is_new = outside > _NEW
    along = (misfit[..., 0] @ added / lengths) @ directions[:, is_new]
    return np.square(along) @ (1 / outside[is_new]), float(is_new.sum())


@nan_where_undefined
def _curvature(model: Model) -> list[Check]:
    """Tukey's (1949) one-df test, which is also Ramsey's RESET: do the squared fitted values add anything?"""
    if model.plan.is_factorial or model.plan.within or not model.design.has_constant:
        return []
    df = model.pooled.df - 1
    if why := why_no_residuals(model):
        return [not_run("curvature", "fitted values", model.outcomes, why)]
    if df < 1:
        return [not_run("curvature", "fitted values", model.outcomes, "too_few")]
    errors = model.pooled.errors[..., 0]
    fitted = model.study.bound.rows.y[..., 0] - model.study.cells.shift[:, None] - errors
    statistic = _gain_of_squares(model, fitted, errors)
    return [Check("curvature", "fitted values", statistic, f_tail(statistic, 1, df), 1, df, "saturated")]


def _gain_of_squares(model: Model, values: Array, errors: Array) -> Array:
    """(m,) the F of adding the squares of (m, n) values to the model."""
    squares = values - values.mean(1, keepdims=True)
    squares *= np.sqrt(model.study.n / np.vecdot(squares, squares))[:, None]  # so that fourth powers stay in range
    squares *= squares
    total = np.vecdot(squares, squares)
    outside_model = total - np.square(model.design.project(squares)).sum(1)
    gain = np.where(outside_model > _NEW * total, np.vecdot(errors, squares) ** 2 / outside_model, np.nan)
    return np.asarray(gain / ((np.vecdot(errors, errors) - gain).clip(0) / (model.pooled.df - 1)))


@nan_where_undefined
def _bend(model: Model) -> list[Check]:
    """A U along one of several predictors leaves no trace in the fitted values, so each gets its own square.

    It is a second look at curvature, and is shown only where it is clear, so as not to double the false alarms.
    """
    plan = model.plan
    curved = {name for term in plan.curves for name in term}
    straight = [name for name in plan.covariates if plan.formula.variables[name].is_column and name not in curved]
    if len(plan.terms) < 2 or not straight or plan.within or why_no_residuals(model) or model.pooled.df < 2:
        return []
    if model.outcomes > 1 or not model.design.has_constant:
        return []
    numbers = model.study.bound.rows.numbers
    errors = model.pooled.errors[..., 0]
    step = max(1, _VALUES_AT_A_TIME // model.study.n)
    batches = ([numbers[name] for name in straight[start : start + step]] for start in range(0, len(straight), step))
    statistics = np.concatenate([_gain_of_squares(model, np.array(batch), errors) for batch in batches])
    p = f_tail(statistics, 1, model.pooled.df - 1) * len(straight)
    worst = int(np.nan_to_num(p, nan=1).argmin())
    if not p[worst] < _CLEAR:
        return []
    return [Check("bend", (straight[worst],), statistics[[worst]], p[[worst]], 1, model.pooled.df - 1, among=len(p))]
