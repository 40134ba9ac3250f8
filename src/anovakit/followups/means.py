"""Marginal means and predictions."""

from collections.abc import Mapping
from dataclasses import replace
from numbers import Real

import numpy as np
import pandas as pd

from ..aliases import Array
from ..design.covariates import refuse_undefined, transform
from ..design.margins import Margins, margins
from ..design.study import Study
from ..engines.distributions import t_critical
from ..engines.fit import Fit
from ..engines.links import Link
from ..engines.model import Model
from ..errors import AnovakitError
from ..formula.inverse import Transform
from ..io.columns import as_numbers, pick
from ..methods.method import Method
from .grid import Grid
from .lookup import level_codes
from .multiplicity import USUAL, Family, Question, finite, inferred
from .records import Records, stacked


def estimated(model: Model, method: Method, wanted: Margins) -> dict[str, Array]:
    """Means in the units of the formula's outcome, with ordinary intervals."""
    fit = method.for_estimates.fit(model)
    return stacked([columns_of(model, fit, part.functions) for part in wanted.in_parts()])


def columns_of(model: Model, fit: Fit, functions: Array) -> dict[str, Array]:
    estimates = fit.estimates(functions)
    margin = estimates.margin(model.options.alpha)
    bounds = (0, 1) if model.plan.is_linear_in_probability else (-np.inf, np.inf)
    return {
        "mean": estimates.value.clip(*bounds),
        "se": estimates.se,
        "df": finite(estimates.df),
        "ci_low": (estimates.value - margin).clip(*bounds),
        "ci_high": (estimates.value + margin).clip(*bounds),
    }


def means_as_tested(model: Model, method: Method, factors: tuple[str, ...]) -> Array:
    """Means on the method's own scale, such as mean ranks."""
    return np.asarray(method.fit(model).estimate(margins(model.design, factors).functions)[0])


def back_transformed(way_back: Transform | Link, columns: Mapping[str, Array]) -> dict[str, Array]:
    mean = way_back.back(columns["mean"])
    slope = way_back.back_slope(columns["mean"])
    ends = way_back.back(columns["ci_low"]), way_back.back(columns["ci_high"])
    low, high = np.where(slope < 0, ends[::-1], ends)
    # The interval of 1 / y may span 0, and then has no end on one side.
    low, high = np.where(low > mean, -np.inf, low), np.where(high < mean, np.inf, high)
    return {**columns, "mean": mean, "se": columns["se"] * np.abs(slope), "ci_low": low, "ci_high": high}


def means(
    model: Model,
    method: Method,
    where: Grid,
    back_transform: bool = True,
    null: float | None = None,
    question: Question = USUAL,
) -> Records:
    """`null` is on the scale of the means that are shown. Without it, a model of no terms has the null 0."""
    way_back = model.way_back if back_transform else None
    families = where.families()
    parts = []
    for group in families:
        columns = estimated(model, method, group)
        if null is not None or question.side or not model.plan.terms:
            columns |= _against(model, method, group, _on_model_scale(model, null, bool(way_back)), question)
        parts.append(back_transformed(way_back, columns) if way_back else columns)
    return where.of_each_level(families, parts)


def _on_model_scale(model: Model, null: float | None, is_original: bool) -> float:
    if null is None:
        return 0.0
    value = float(null) if isinstance(null, Real) else np.nan
    if is_original and model.way_back:
        value = model.way_back.forth(value)
    if not np.isfinite(value):
        raise AnovakitError(f"`null=` is one number that the outcome's mean could be, not {null!r}.")
    return value


def _against(model: Model, method: Method, group: Margins, null: float, question: Question) -> dict[str, Array]:
    fit = method.for_estimates.fit(model)
    functions = group.functions
    estimates = fit.estimates(functions)
    family = Family(replace(estimates, value=estimates.value - null), functions)
    tests = inferred(fit, family, "none", model.options.alpha, question)
    return {
        "ci_low": tests["ci_low"] + null,
        "ci_high": tests["ci_high"] + null,
        "statistic": tests["statistic"],
        "p": tests["p"],
    }


def _codes_of(study: Study, frame: pd.DataFrame) -> tuple[Array, Array]:
    """The (rows, factors) level codes of new rows, and which rows have every level."""
    codes = np.zeros((len(frame), len(study.plan.factors)), dtype=int)
    is_complete = np.ones(len(frame), dtype=bool)
    for position, name in enumerate(study.plan.factors):
        given, levels = pd.factorize(pick(frame, name))
        own_codes = level_codes(study, name, levels)
        codes[:, position] = np.array([*own_codes, 0])[given]  # a missing level is -1, and picks the stand-in 0
        is_complete &= given >= 0
    return codes, is_complete


def predict(model: Model, method: Method, frame: pd.DataFrame) -> pd.DataFrame:
    covariates = model.study.covariates
    codes, is_complete = _codes_of(model.study, frame)
    numbers = {name: as_numbers(pick(frame, name), name) for name in covariates.means}
    for variable in covariates.variables.values():
        refuse_undefined(variable, transform(variable, numbers, covariates.learned), numbers, frame.index)
    if not len(frame):
        raise AnovakitError("There are no rows to predict for. Give at least one value of each predictor.")
    wanted = Margins(model.design, model.plan.factors, codes, covariates.multiply(numbers, len(frame)).T)

    columns = estimated(model, method, wanted)
    if model.link:
        columns = back_transformed(model.link, columns)
    mean = columns.pop("mean")
    # A new value varies by the error of the mean and by its own.
    spread = np.sqrt(columns["se"] ** 2 + method.for_estimates.fit(model).measurement_variance(wanted))
    margin = t_critical(model.options.alpha, columns.pop("df")) * spread
    table = pd.DataFrame({"predicted": mean, **columns, "pi_low": mean - margin, "pi_high": mean + margin})
    if model.plan.is_linear_in_probability:
        table[["pi_low", "pi_high"]] = np.nan  # a new value is 0 or 1
    table[~is_complete] = np.nan
    return table.set_axis(frame.index)
