"""Marginal means, simple effects and predictions."""

from typing import Any

import numpy as np
import pandas as pd

from ..aliases import Array
from ..design.covariates import refuse_undefined, transform
from ..engines import grid
from ..engines.distributions import t_critical
from ..errors import AnovakitError, listing
from ..formula.variables import function_name
from ..io.columns import as_numbers, pick
from .findings import TABLE, Findings, keyed, result_row
from .selection import compared, factors_named, families, level_code


def estimates(found: Findings, rows: Array) -> dict[str, Array]:
    """Linear functions of the coded columns, in the outcome's units, with ordinary intervals."""
    functions, fit = found.model.design.coordinates(rows), found.means_fit
    value, (variance, df) = fit.estimate(functions)[0], (values[0] for values in fit.precision(functions))
    se, df = np.sqrt(variance), np.where(np.isnan(value), np.nan, df)
    margin = np.where(se == 0, 0, t_critical(found.options.alpha, df) * se)
    return {"mean": value, "se": se, "df": df, "ci_low": value - margin, "ci_high": value + margin}


def level_rows(found: Findings, name: str) -> Array:
    return grid.margins(found.model.design, (name,)).rows


def unit_variance(found: Findings, method: str, at: grid.Margins) -> Array:
    """The variance of one measurement at each mean: the yardstick of Cohen's d and of prediction intervals."""
    model, cells = found.model, found.study.cells
    if method == "mixed":
        fit: Any = model.fit("mixed")
        return np.full(len(at.codes), sum(component.contribution for component in fit.components))
    within = at.within @ cells.basis.T  # each mean's weights on the within cells
    if method != "welch":
        return within @ ((cells.basis @ model.pooled.sigma[0]) * cells.basis).sum(1)
    between = model.design.coordinates(at.between[..., None])[..., 0] @ (model.design.cell_rows.T * cells.n)
    variance = np.where(np.abs(between)[..., None] > 1e-9, cells.raw_variance[0], 0)
    return np.einsum("kc,kcw,kw->k", between, variance, within)


def inverse_transform(found: Findings) -> tuple[float, float] | None:
    """For an outcome log(y + c) in any base: the base's logarithm and c."""
    outcome = found.plan.formula.outcome
    rate = {"log": 1.0, "log2": np.log(2), "log10": np.log(10)}.get(function_name(outcome.node) if outcome else "")
    if outcome is None or rate is None:
        return None
    inner = outcome.node.args[0]
    if inner.kind == "chain" and inner.value == "+" and [arg.kind for arg in inner.args] == ["name", "number"]:
        return rate, float(inner.args[1].value)
    return rate, 0.0


def means(found: Findings, factors: Any = None, by: Any = None, back_transform: bool = True) -> pd.DataFrame:
    design = found.model.design
    if factors is None:
        factors = [name for name in found.plan.factors if name not in factors_named(found.study, by)]
    names, fixed = compared(design, factors, by)
    at = grid.margins(design, fixed + names)
    columns = estimates(found, at.rows)
    if back_transform and (inverse := inverse_transform(found)):
        rate, offset = inverse
        columns["se"] = columns["se"] * rate * np.exp(rate * columns["mean"])  # the delta method
        columns |= {name: np.exp(rate * columns[name]) - offset for name in ("mean", "ci_low", "ci_high")}
    return keyed(found.study, fixed + names, at.codes, columns)


def simple_effects(found: Findings, factor: Any, by: Any) -> pd.DataFrame:
    design = found.model.design
    names, fixed = compared(design, factor, by)
    if len(names) > 1 or not fixed:
        valid = listing(found.plan.factors, quote="`")
        raise AnovakitError(
            f"A simple effect is one factor at each level of others, in `by=`. The factors are {valid}."
        )
    groups = families(design, names, fixed)
    rows = [
        result_row(names[0], found.method, found.model.test(hypothesis, found.method))
        for hypothesis in (grid.equality(design, group, names[0] in found.plan.repeated) for group in groups)
    ]
    columns = dict(zip(TABLE, map(list, zip(*rows, strict=True)), strict=True))
    return keyed(found.study, fixed, np.array([group.codes[0, : len(fixed)] for group in groups]), columns)


def predict(found: Findings, frame: pd.DataFrame) -> pd.DataFrame:
    study, plan = found.study, found.plan
    codes, known = np.zeros((len(frame), len(plan.factors)), dtype=int), np.ones(len(frame), dtype=bool)
    for i, name in enumerate(plan.factors):
        given, levels = pd.factorize(pick(frame, name))
        codes[:, i] = np.array([*(level_code(study, name, level) for level in levels), 0])[given]
        known &= given >= 0
    numbers = {name: as_numbers(pick(frame, name), name) for name in study.covariates.means}
    for variable in study.covariates.variables.values():
        refuse_undefined(variable, transform(variable, numbers, study.covariates.learned), numbers, frame.index)
    z = study.covariates.multiply(numbers, len(frame)).T
    if not len(frame):
        raise AnovakitError("There are no rows to predict for. Give at least one value of each predictor.")
    grid.check_size(found.model.design, len(frame))
    at = grid.at(found.model.design, plan.factors, codes, z)
    columns = estimates(found, at.rows)
    mean, df = columns.pop("mean"), columns.pop("df")
    spread = np.sqrt(columns["se"] ** 2 + unit_variance(found, found.means_method, at))
    margin = t_critical(found.options.alpha, df) * spread
    table = pd.DataFrame({"predicted": mean, **columns, "pi_low": mean - margin, "pi_high": mean + margin})
    table[~known] = np.nan
    return table.set_axis(frame.index)
