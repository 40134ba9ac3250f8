"""Cohen's d and its kin, with intervals from the noncentral t."""

from typing import Literal, TypeAlias, get_args

import numpy as np
from scipy import special

from ..aliases import Array
from ..design.margins import Margins
from ..engines.fit import Estimates, Fit
from ..engines.model import Model
from ..errors import AnovakitError, one_of
from ..numerics import nan_where_undefined

PairEffect: TypeAlias = Literal["d", "g", "dz"]


def check_effect(model: Model, varied: tuple[str, ...], effect: str) -> None:
    one_of("effect", effect, get_args(PairEffect))
    if model.link and effect != "d":
        raise AnovakitError("Events and counts have no SD to measure a difference by. For its size, pass `ratio=True`.")
    if effect == "dz" and not set(varied) <= set(model.plan.repeated):
        raise AnovakitError(
            '"dz" needs each subject\'s own difference, so a within factor of complete subjects. Use "d".'
        )


@nan_where_undefined
def standardised(
    model: Model, fit: Fit, means: Margins, pairs: tuple[Array, Array], differences: Estimates, effect: str
) -> Array:
    first, second = pairs
    if effect == "dz":
        contrasts = means.within[first] - means.within[second]
        variance = np.vecdot(contrasts @ model.pooled.sigma[0], contrasts)
    else:
        each = fit.compared_variance(means)
        variance = (each[first] + each[second]) / 2
    size = np.where(differences.se > 0, differences.value / np.sqrt(variance), np.nan)
    if effect != "g":
        return size
    half = differences.df / 2  # Hedges' (1981) exact correction
    return size * np.exp(special.gammaln(half) - special.gammaln(half - 0.5)) / np.sqrt(half)


@nan_where_undefined
def size_limits(differences: Estimates, alpha: float, unit: Array) -> tuple[Array, Array]:
    """Of each size by itself. `unit` is the size at which t would be 1."""
    t = differences.t
    limits = []
    for quantile in (1 - alpha / 2, alpha / 2):
        near = t - special.ndtri(quantile) * np.sqrt(1 + t**2 / (2 * differences.df))  # for a t too large for scipy
        exact = special.nctdtrinc(differences.df, quantile, t)
        limits.append(np.where(np.abs(exact - near) < 3 + np.abs(t), exact, near) * unit)
    return limits[0], limits[1]
