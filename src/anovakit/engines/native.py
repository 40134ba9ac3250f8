"""The same model as a statsmodels results object, for what statsmodels can do and anovakit does not.

The results behave as if they came from a formula: `anova_lm`, `predict` and the like work under the user's names.
"""

from typing import Literal

import numpy as np
import pandas as pd
from scipy import linalg
from statsmodels.base.wrapper import ResultsWrapper
from statsmodels.regression.linear_model import OLS, OLSResults, RegressionResultsWrapper
from statsmodels.regression.mixed_linear_model import MixedLMResultsWrapper

from ..aliases import Array
from ..design.reduce import combine
from ..design.study import Rows, Study
from ..formula.terms import Term
from ..numerics import nan_where_undefined
from .long_form import LongForm
from .mixed_effects import MixedFit
from .mixedlm import RandomPart
from .patsy_terms import Description, attach

_PURPOSE = "The statsmodels result"


@nan_where_undefined  # HC2 and HC3 divide by 1 - leverage, which is 0 for a row that the model fits exactly
def least_squares_results(
    study: Study, covariance: Literal["nonrobust", "HC2", "HC3", "cluster"], units: Term = ()
) -> RegressionResultsWrapper:
    """OLS on a row for each measurement, treatment-coded. "cluster" is by `units`, or else by subject."""
    rows = study.require_rows(_PURPOSE)
    order = _given_order(study, rows)
    description = Description(LongForm(study))
    model = OLS(*_outcome_and_design(description, rows, order))
    attach(model, description)
    options = None
    if covariance == "cluster":
        subject, _ = combine([rows.codes[name] for name in units or study.plan.subject], len(rows))
        options = {"groups": subject.repeat(rows.y.shape[2])[order]}
    coefficients = _solve(model)
    results = OLSResults(
        model, coefficients, model.normalized_cov_params, cov_type=covariance, cov_kwds=options, use_t=True
    )
    return RegressionResultsWrapper(results)


def mixed_results(study: Study, fit: MixedFit) -> MixedLMResultsWrapper:
    """MixedLM for the formula's random terms, treatment-coded, at the variances that `fit` has verified."""
    rows = study.require_rows(_PURPOSE)
    order = _given_order(study, rows)
    random = RandomPart(study, order)
    description = Description(LongForm(study))
    model = random.model(*_outcome_and_design(description, rows, order))
    attach(model, description)
    return random.results(model, fit.components)


def _solve(model: OLS) -> Array:
    """(columns,) the coefficients R^-1 Q' y for the independent columns X = Q R. Sets what `OLS.fit` sets.

    That method's pseudoinverse drops directions by their size, so a timestamp or a tiny unit gives wrong estimates.
    """
    q, r = np.linalg.qr(model.wexog)
    inverse = linalg.solve_triangular(r, np.eye(len(r)))
    model.pinv_wexog = inverse @ q.T
    model.normalized_cov_params = inverse @ inverse.T
    model.wexog_singular_values = linalg.svdvals(r)
    model.rank = len(r)
    return inverse @ (q.T @ model.wendog)


def _given_order(study: Study, rows: Rows) -> Array:
    """(n w,) the study's measurements in the order of the user's rows, a subject's within cells together."""
    _, n, w = rows.y.shape
    if study.order is None:
        return np.arange(n * w)
    return np.argsort(study.order.repeat(w), kind="stable")


def _outcome_and_design(description: Description, rows: Rows, order: Array) -> tuple[pd.Series, pd.DataFrame]:
    form = description.form
    labels = rows.labels.repeat(rows.y.shape[2])[order]
    x = pd.DataFrame(form.matrix(rows)[order], index=labels, columns=description.column_names)
    y = pd.Series(rows.y[0].ravel()[order], index=labels, name=form.study.plan.outcome)
    return y, x


def generalised_results(study: Study, dispersion: float) -> ResultsWrapper:
    """GLM on the rows' proportions or rates, weighted by their trials or exposure."""
    from statsmodels.genmod import families
    from statsmodels.genmod.generalized_linear_model import GLM

    rows = study.require_rows(_PURPOSE)
    order = _given_order(study, rows)
    description = Description(LongForm(study))
    family = families.Binomial() if study.plan.family == "binomial" else families.Poisson()
    sizes = None if rows.sizes is None else rows.sizes[order]
    model = GLM(*_outcome_and_design(description, rows, order), family, var_weights=sizes)
    attach(model, description)
    return model.fit(scale=dispersion, tol=1e-10)
