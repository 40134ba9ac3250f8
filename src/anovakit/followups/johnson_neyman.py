"""The stretches of a moderator over which an effect is significant (Johnson and Neyman, 1936)."""

from itertools import pairwise

import numpy as np
from scipy import optimize

from ..aliases import Array
from ..design.margins import Margins
from ..engines.fit import Estimates
from ..engines.model import Model
from ..errors import AnovakitError
from ..io.columns import tidy
from ..methods.method import Method
from .grid import covariate_named
from .lookup import resolve
from .records import Records

_STEPS = 200  # between which a boundary is then sought exactly


def johnson_neyman(model: Model, method: Method, effect: str, by: str) -> Records:
    study = model.study
    plan = model.plan
    moderator = covariate_named(study, by)
    name = resolve("factor or covariate", tidy(effect), (*plan.factors, *study.covariates.means))
    if name in plan.factors and len(study.levels[name]) != 2:
        raise AnovakitError(
            f"`{name}` has over two levels. Compare them at values of `{moderator}` with `posthoc(at=)`."
        )
    if name == moderator or not any({name, moderator} <= set(plan.sources(term)) for term in plan.terms):
        raise AnovakitError(f"In this model `{moderator}` does not moderate `{name}`. Write {name} * {moderator}.")
    seen = study.require_rows("The moderator's range").numbers[moderator]

    def excess(values: Array) -> Array:
        estimates = _effect(model, method, name, moderator, values)
        return np.nan_to_num(np.abs(estimates.value) - estimates.margin(model.options.alpha), nan=-1)

    along = np.linspace(seen.min(), seen.max(), _STEPS + 1)
    changes = np.flatnonzero(np.diff(excess(along) > 0))
    tolerance = 1e-12 * np.ptp(seen)
    inner = [optimize.brentq(lambda x: excess(np.array([x]))[0], *along[i : i + 2], xtol=tolerance) for i in changes]
    low, high = np.array(list(pairwise([along[0], *inner, along[-1]]))).T
    is_significant = excess((low + high) / 2) > 0
    sign = np.where(is_significant, np.sign(_effect(model, method, name, moderator, (low + high) / 2).value), 0)
    return Records({"low": low, "high": high, "significant": is_significant, "sign": sign.astype(int)})


def _effect(model: Model, method: Method, name: str, moderator: str, values: Array) -> Estimates:
    """A covariate's slope, or a factor's first level less its second, at each value."""
    design = model.design
    covariates = model.study.covariates
    if name in model.plan.factors:
        products = covariates.along(moderator, values)
        first, second = (Margins(design, (name,), np.full((len(values), 1), code), products).rows for code in (0, 1))
        rows = first - second
    else:
        products = covariates.derivatives(name, {moderator: values}, len(values))
        rows = Margins(design, (), np.empty((len(values), 0), dtype=int), products, are_slopes=True).rows
    return method.for_estimates.fit(model).estimates(design.coordinates(rows))
