"""Marginal means and predictions."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ..aliases import Array, Names
from ..design.covariates import refuse_undefined, transform
from ..design.margins import Margins, check_size, margins, means_at
from ..design.study import Plan, Study
from ..engines.distributions import t_critical
from ..engines.model import Model
from ..errors import AnovakitError
from ..formula.variables import function_name
from ..io.columns import as_numbers, pick
from ..methods.method import Method
from .lookup import compared, factors_named, level_code
from .records import Records, keyed

_LOG_OF_BASE = {"log": 1.0, "log2": np.log(2), "log10": np.log(10)}


class Logarithm(NamedTuple):
    """An outcome log(y + offset) / log_of_base."""

    log_of_base: float
    offset: float

    def inverse(self, values: Array) -> Array:
        return np.exp(self.log_of_base * values) - self.offset


def logarithm(plan: Plan) -> Logarithm | None:
    outcome = plan.formula.outcome
    if outcome is None or function_name(outcome.node) not in _LOG_OF_BASE:
        return None
    inner = outcome.node.args[0]
    is_shifted = inner.kind == "chain" and inner.value == "+" and [arg.kind for arg in inner.args] == ["name", "number"]
    return Logarithm(_LOG_OF_BASE[function_name(outcome.node)], float(inner.args[1].value) if is_shifted else 0.0)


def estimated(model: Model, method: Method, wanted: Margins) -> dict[str, Array]:
    """Means in the units of the formula's outcome, with ordinary intervals."""
    estimates = method.for_estimates.fit(model).estimates(model.design.coordinates(wanted.rows))
    margin = estimates.margin(model.options.alpha)
    return {
        "mean": estimates.value,
        "se": estimates.se,
        "df": estimates.df,
        "ci_low": estimates.value - margin,
        "ci_high": estimates.value + margin,
    }


def means(model: Model, method: Method, factors: Names, by: Names = None, back_transform: bool = True) -> Records:
    if factors is None:
        factors = [name for name in model.plan.factors if name not in factors_named(model.study, by)]
    varied, fixed = compared(model.design, factors, by)
    wanted = margins(model.design, fixed + varied)
    columns = estimated(model, method, wanted)
    scale = logarithm(model.plan)
    if back_transform and scale:
        derivative = scale.log_of_base * np.exp(scale.log_of_base * columns["mean"])
        columns["se"] = columns["se"] * derivative  # the delta method
        for name in ("mean", "ci_low", "ci_high"):
            columns[name] = scale.inverse(columns[name])
    return keyed(model.study, wanted.factors, wanted.codes, columns)


def _codes_of(study: Study, frame: pd.DataFrame) -> tuple[Array, Array]:
    """The (rows, factors) level codes of new rows, and which rows have every level."""
    codes = np.zeros((len(frame), len(study.plan.factors)), dtype=int)
    is_complete = np.ones(len(frame), dtype=bool)
    for position, name in enumerate(study.plan.factors):
        given, levels = pd.factorize(pick(frame, name))
        own_codes = [level_code(study, name, level) for level in levels]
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
    check_size(model.design, len(frame))
    wanted = means_at(model.design, model.plan.factors, codes, covariates.multiply(numbers, len(frame)).T)

    columns = estimated(model, method, wanted)
    mean = columns.pop("mean")
    # A new value varies by the error of the mean and by its own.
    spread = np.sqrt(columns["se"] ** 2 + method.for_estimates.fit(model).measurement_variance(wanted))
    margin = t_critical(model.options.alpha, columns.pop("df")) * spread
    table = pd.DataFrame({"predicted": mean, **columns, "pi_low": mean - margin, "pi_high": mean + margin})
    table[~is_complete] = np.nan
    return table.set_axis(frame.index)
