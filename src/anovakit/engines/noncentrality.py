"""Confidence limits of a noncentral F's lambda, for any number of statistics at once."""

import numpy as np
from scipy import interpolate, special

from ..aliases import Array
from ..numerics import nan_where_undefined

_LARGEST_EXACT = 1e6  # past this noncentrality scipy's series is slow, and Patnaik's central F is good to six digits
_TOLERANCE = 1e-11
_MOST_STEPS = 100
_NODES = 256  # of a spline, which is then good to eight digits


def noncentrality(statistic: Array, df1: Array, df2: Array, quantile: float) -> Array:
    """The lambda that puts each statistic at the quantile; 0 if it lies below that even then, and NaN for no number."""
    limits = np.where(np.isfinite(statistic + df2) & (df2 > 0), 0.0, np.nan)
    share_df = len(statistic) > 2 * _NODES and np.ptp(df1) == np.ptp(df2) == 0
    critical = special.fdtri(df1[0], df2[0], quantile) if share_df else special.fdtri(df1, df2, quantile)
    solved = np.flatnonzero((limits == 0) & (statistic > critical))
    if share_df and len(solved) > 2 * _NODES and np.ptp(statistic[solved]) > 0:
        # With the same df throughout, lambda is one smooth function of F.
        places = np.log(statistic[solved])
        nodes = np.linspace(places.min(), places.max(), _NODES)
        at_nodes = _solve(np.exp(nodes), df1[:_NODES], df2[:_NODES], quantile)
        spline = interpolate.make_interp_spline(nodes, at_nodes, k=7)
        limits[solved] = interpolate.PPoly.from_spline(spline)(places).clip(0)  # which is evaluated faster
    elif len(solved):
        limits[solved] = _solve(statistic[solved], df1[solved], df2[solved], quantile)
    return limits


@nan_where_undefined
def _solve(statistic: Array, df1: Array, df2: Array, quantile: float) -> Array:
    """By secants, which bisection keeps inside a bracket. In u = sqrt(lambda + df1) the probit is nearly a line."""
    z = special.ndtri(quantile)

    def excess(u: Array) -> Array:
        return special.ndtri(_cdf(statistic, df1, df2, (u * u - df1).clip(0))) - z

    low = previous = np.sqrt(df1)
    previous_excess = excess(low)
    high = np.full(len(low), np.inf)
    squares = statistic * df1
    u = np.maximum(np.sqrt(squares + 1) - z * np.sqrt(1 + squares / (2 * df2)), 1.05 * low)
    is_done = np.zeros(len(u), dtype=bool)
    for _ in range(_MOST_STEPS):
        own_excess = excess(u)
        low = np.where(own_excess > 0, u, low)
        high = np.where(own_excess > 0, high, u)
        secant = u - own_excess * (u - previous) / (own_excess - previous_excess)
        is_usable = np.isfinite(previous_excess) & (secant >= low) & (secant <= high)
        following = np.where(is_usable, secant, np.minimum((low + high) / 2, 2 * low))
        previous, previous_excess = u, own_excess
        u = np.where(is_done, u, following)
        is_done |= np.abs(u - previous) <= _TOLERANCE * u
        if is_done.all():
            break
    return (u * u - df1).clip(0)


def _cdf(statistic: Array, df1: Array, df2: Array, lambdas: Array) -> Array:
    chance = special.ncfdtr(df1, df2, np.where(lambdas < _LARGEST_EXACT, lambdas, np.nan), statistic)
    if (is_unknown := np.isnan(chance)).any():
        # Patnaik (1949): a central F with the same first two moments.
        matched_df = (df1 + lambdas) ** 2 / (df1 + 2 * lambdas)
        chance = np.where(is_unknown, special.fdtr(matched_df, df2, statistic * df1 / (df1 + lambdas)), chance)
    return np.asarray(chance)
