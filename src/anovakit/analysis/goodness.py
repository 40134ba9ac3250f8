"""The model as a whole: R-squared, the overall test, information criteria and variance components."""

from itertools import combinations
from typing import cast

import numpy as np
from statsmodels.stats.stattools import durbin_watson

from ..engines.fit import Fit, trace
from ..engines.hypotheses import overall
from ..engines.mixed_effects import MixedFit
from ..engines.model import Model
from ..followups.records import Records
from ..methods.generalised import Generalised
from ..methods.method import Method
from ..methods.mixed import Mixed
from ..numerics import nan_where_undefined, quotient
from .finding import Test

_MEASURES = ("n", "r2", "r2_adjusted", "sigma", "F", "df1", "df2", "p", "aic", "bic", "cv", "durbin_watson")


def goodness(model: Model, method: Method, whole: Test | None) -> dict[str, float]:
    measures = dict.fromkeys(_MEASURES, np.nan) | {"n": model.study.n}
    if method.has_sums_of_squares:
        measures |= _of_least_squares(model)
    elif model.plan.is_generalised:
        measures |= _of_generalised_model(model, cast(Generalised, method))
    else:
        measures |= _of_mixed_model(model, Mixed().mixed_fit(model))
    study = model.study
    grand_mean = np.average(study.cells.raw_mean[0].mean(1), weights=study.cells.n)
    if grand_mean > 0:
        measures["cv"] = 100 * measures["sigma"] / grand_mean
    if study.has_rows and not model.plan.within and measures["sigma"] > 0:
        residuals = model.pooled.errors[0, :, 0] if method.has_sums_of_squares else Mixed().mixed_fit(model).errors
        measures["durbin_watson"] = durbin_watson(
            residuals if study.order is None else residuals[study.order.argsort()]
        )
    if whole:
        measures |= {"F": whole.statistic, "df1": whole.df1, "df2": whole.df2, "p": whole.p}
    return measures


def _criteria(deviance: float, parameters: int, n: int) -> dict[str, float]:
    return {"aic": deviance + 2 * parameters, "bic": deviance + np.log(n) * parameters}


@nan_where_undefined  # an exact fit has an infinite likelihood
def _of_least_squares(model: Model) -> dict[str, float]:
    n = model.study.n
    w = len(model.study.cells.basis)
    error_ss = 0.0 if model.pooled.exact[0] else float(trace(model.pooled.sigma[0])) * model.pooled.df
    error_df = model.pooled.df * w
    total_df = n * w - model.design.has_constant
    unexplained = error_ss / model.total_ss
    measures = {
        "r2": 1 - unexplained,
        "r2_adjusted": 1 - unexplained * total_df / error_df,
        "sigma": np.sqrt(error_ss / error_df),
    }
    if model.plan.repeated:
        return measures
    groups = model.design.basis.groups
    if 0 < groups < model.design.rank:
        explained = np.square(model.pooled.coefficients.values[0, groups:]).sum()
        measures["r2_within"] = explained / (explained + error_ss)
    deviance = n * (np.log(2 * np.pi * error_ss / n) + 1)
    return measures | _criteria(deviance, model.design.rank + 1, n)  # as in R, the error variance counts


def _of_generalised_model(model: Model, method: Generalised) -> dict[str, float]:
    """R-squared is McFadden's (1974)."""
    fit = method.generalised_fit(model)
    nothing = overall(model.design)
    explained = fit.test(nothing).value[0] * nothing.df * fit.dispersion if nothing.df else 0.0
    deviance = -2 * fit.log_likelihood
    measures = {"r2": explained / (explained + deviance), "loglik": -deviance / 2, "dispersion": fit.dispersion}
    return measures | (_criteria(deviance, model.design.rank, model.study.n) if np.isinf(fit.df) else {})


def _of_mixed_model(model: Model, fit: MixedFit) -> dict[str, float]:
    """Nakagawa and Schielzeth's (2013) R-squared, with Johnson's (2014) extension to slopes."""
    *random, residual = (component.contribution for component in fit.components)
    fixed = model.design.times(fit.coefficients.values).var(ddof=1)
    total = fixed + sum(random) + residual
    # The restricted likelihood holds log det X'X, and so depends on the coding. R reports the treatment-coded one.
    coded = model.treatment_design
    lengths = coded.scale[coded.kept] / np.abs(coded.inverse[coded.kept].diagonal())
    deviance = fit.deviance + 2 * np.log(lengths).sum()
    return {
        "r2": fixed / total,
        "sigma": np.sqrt(residual),
        **_criteria(deviance, len(fit.uncertainty) + model.design.rank, model.study.n),
        "loglik": -deviance / 2,
        "r2_marginal": fixed / total,
        "r2_conditional": 1 - residual / total if random else np.nan,
        "icc": sum(random) / (sum(random) + residual) if random else np.nan,
    }


def variance_components(fit: Fit) -> Records:
    """A line for each variance, and one for each correlation, which names its second effect in `with_effect`."""
    rows: list[tuple[object, ...]] = []
    for component in fit.variance_components():
        labels = component.labels
        sd = np.sqrt(component.matrix.diagonal())
        for i, name in enumerate(labels):
            rows.append((component.group, name, "", component.counts[i], sd[i] ** 2, sd[i], np.nan))
        for i, j in combinations(range(len(sd)), 2):
            correlation = float(quotient(component.matrix[i, j], sd[i] * sd[j]))
            rows.append((component.group, labels[i], labels[j], np.nan, np.nan, np.nan, correlation))
    return Records.of(("group", "effect", "with_effect", "n", "variance", "sd", "correlation"), rows)
