"""Weighted sums of means, on the scale that a question asks for."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from ..aliases import Array
from ..design.margins import Margins
from ..engines.fit import Estimates, Fit
from ..engines.model import Model
from ..errors import AnovakitError

Combine: TypeAlias = Callable[[Array], Array]  # sums along the first axis, which is that of the means


def scale_of(model: Model, ratio: bool = False) -> str:
    """What a difference of means is measured in."""
    if ratio:
        return "ratio"
    return "transformed" if model.way_back and not model.link else "outcome"


def combined(model: Model, fit: Fit, means: Margins, combine: Combine, ratio: bool) -> tuple[Estimates, Array]:
    """The estimates and their linear functions. For a ratio they are sums of the means' logarithms."""
    way_back = model.way_back
    if model.link and not ratio and not means.are_slopes:  # differences of probabilities or rates
        each = means.functions
        on_link = fit.estimate(each)[0]
        return _linearised(fit, each, model.link.back(on_link), model.link.back_slope(on_link), combine)
    if not ratio or (way_back and way_back.log_of_base):
        unit = way_back.log_of_base if ratio and way_back and way_back.log_of_base else 1.0
        functions = unit * model.design.coordinates(combine(means.rows))
        return fit.estimates(functions), functions

    each = means.functions
    values = fit.estimate(each)[0]
    slopes = np.ones(len(values))
    if way_back:
        values, slopes = way_back.back(values), way_back.back_slope(values)
    if (values <= 0).any():
        raise AnovakitError(f"A ratio needs positive means, but one is {np.nanmin(values):.3g}. Leave `ratio=` out.")
    return _linearised(fit, each, np.log(values), slopes / values, combine)


def _linearised(fit: Fit, each: Array, values: Array, slopes: Array, combine: Combine) -> tuple[Estimates, Array]:
    """By the delta method, for functions of the means that have these values and slopes."""
    is_known = ~np.isnan(values)
    functions = combine(np.nan_to_num(each * slopes[:, None, None]))
    value = combine(np.nan_to_num(values))
    is_touched = np.abs(combine(np.eye(len(values))[:, ~is_known])).sum(1) > 0
    functions[is_touched] = value[is_touched] = np.nan
    linear = fit.estimates(functions)
    return Estimates(value, linear.se, linear.df), functions
