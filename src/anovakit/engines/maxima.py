"""The distribution of the largest of several t statistics: Tukey's for all pairs, Dunnett's for any family.

With S(w) the chance that the largest normal statistic exceeds w, and s the estimated over the true SD,
p = E[S(|t| s)]. S is tabulated once for a family, so each p-value costs one short sum. Both integrals use
the trapezoid rule, which converges geometrically for these smooth, fast-decaying integrands.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from scipy import optimize, special, stats
from scipy.interpolate import CubicSpline
from scipy.sparse.linalg import eigsh

from ..aliases import Array
from .distributions import t_critical

_FAR_TAIL = 7  # beyond this w, S is below 1e-11 and near Bonferroni's bound, so it needs few knots
_LAST_KNOT = 37  # S is about 1e-300 here, the end of floating point
_KNOTS = np.concatenate([np.arange(0, _FAR_TAIL, 0.02), np.geomspace(_FAR_TAIL, _LAST_KNOT, 60)])
_SIGNED_KNOTS = np.concatenate([-_KNOTS[_KNOTS < _FAR_TAIL][:0:-1], _KNOTS])  # below them S is 1
_STEPS = np.arange(-5, 4.001, 0.05)  # log s is taken at their sinh, in SDs; its left tail is the longer
_NORMAL_DF = 1e12  # stands for infinite df, at which s would have no spread to integrate over
_ALMOST_1 = np.nextafter(1, 0)  # keeps log(1 - p) finite

# Critical values.
_DF_DECIMALS = 9  # df that differ only by rounding share one search
_SECANT_OFFSET = 1e-4  # from the first guess at log t to the second
_ROOT_TOLERANCE = 1e-9  # in log t, and so relative in t
_MOST_SECANT_STEPS = 50  # about five are needed

# Integrals over a standard normal z.
_NORMAL_STEP = 0.25  # of the trapezoid rule, for an integrand about as wide as a normal density
_NORMAL_REACH = 8  # SDs either side of the peak, beyond which the density is below 1e-14
_FEW_MEANS = 12  # the largest of more has a narrower density, which needs half the step
_FACTOR_REACH = 40  # the common factor can be as large as the last knot

# The nearest one-factor correlation.
_MOST_LOADING = 0.995  # leaves each statistic some variance of its own, which sets the step
_LOADING_TOLERANCE = 1e-11  # far below _ONE_FACTOR, so that an exact structure is recognised
_MOST_LOADING_STEPS = 500  # the sample corrects for whatever is left
_LARGE_FAMILY = 60
_LOADING_DECIMALS = 10  # loadings that differ only by rounding share one integrand
_ONE_FACTOR = 1e-8  # a correlation this near that structure needs no sample

# The sample of directions.
_POINTS = 20_000  # of scipy's integral, for a one-sided family
_SMALL_FAMILY = 12  # up to this size the larger sample is affordable
_LARGE_SAMPLE_LOG2 = 19
_SMALL_SAMPLE_LOG2 = 15
_OFF_ZERO = 2.0**-32  # a Sobol coordinate can be exactly 0, whose normal quantile is infinite
_REACH_BINS = 1000  # directions are binned, so each knot costs this many chi-square tails
_LAST_BIN = 1 - 1e-12  # keeps a bin above every reach, to share it with
_SAMPLED_KNOTS = np.linspace(0, 10, 101)  # the sampled ratio is smooth, and has faded by 10
_FADE_RATE = 4  # the ratio fades over about one unit of w either side of _FAR_TAIL


@dataclass(frozen=True)
class Maximum:
    """The largest among `size` correlated t statistics: in absolute value, or with one side as they are."""

    size: int
    log_ratio: Callable[[Array], Array]  # log of S(w) over the tail of one statistic
    sides: int = 2

    def tail(self, t: Array, df: Array) -> Array:
        """The chance that the largest statistic exceeds t."""
        t, df = np.broadcast_arrays(np.abs(t) if self.sides == 2 else t, df)
        # A ratio times one t's own tail keeps its relative accuracy however small p is.
        ratio = self._mean_ratio(t, df).clip(1, self.size)  # between one test and Bonferroni's bound
        ratio = np.where(np.isinf(t), 1, ratio)
        return np.minimum(self.sides * special.stdtr(df, -t) * ratio, 1)

    # Far nodes overflow to a weight of 0 when df are tiny. An infinite t, or no df, gives NaN.
    @np.errstate(divide="ignore", over="ignore", invalid="ignore")
    def _mean_ratio(self, t: Array, df: Array) -> Array:
        """The ratio of tails, averaged over log s under the weight whose integral is one t's own tail."""
        t = t[..., None]
        df = np.minimum(df, _NORMAL_DF)[..., None]
        # The weight peaks near s^2 = 1 / (1 + t^2 / df), and log s has an SD of about 1 / sqrt(2 df).
        log_s = np.sinh(_STEPS) / np.sqrt(2 * df) - np.log1p(t.clip(0) ** 2 / df) / 2
        w = t * np.exp(log_s)
        # df s^2 is chi-square, so log s has a density proportional to exp(df (log s - s^2 / 2)).
        log_weight = df * (log_s - np.expm1(2 * log_s) / 2) + special.log_ndtr(-w)
        weight = np.exp(log_weight - log_weight.max(-1, keepdims=True)) * np.cosh(_STEPS)
        ratio = np.exp(self.log_ratio(w.clip(_SIGNED_KNOTS[0], _LAST_KNOT)))
        return (weight * ratio).sum(-1) / weight.sum(-1)

    def critical(self, alpha: float, df: Array) -> Array:
        """The value that the largest statistic exceeds with chance alpha; NaN where df are."""
        undefined = np.isnan(df)
        distinct, position = np.unique(np.where(undefined, np.inf, df).round(_DF_DECIMALS), return_inverse=True)

        def log_excess(log_t: Array) -> Array:
            return np.log(self.tail(np.exp(log_t), distinct) / alpha)

        bonferroni = t_critical(2 / self.sides * alpha / self.size, distinct)
        log_critical = _secant(log_excess, np.log(bonferroni))
        return np.where(undefined, np.nan, np.exp(log_critical)[position])


# At df near 0 the critical value is beyond floating point, and the search ends in NaN.
@np.errstate(divide="ignore", over="ignore", invalid="ignore")
def _secant(function: Callable[[Array], Array], start: Array) -> Array:
    """A root near each start, or NaN. scipy's `newton` can only warn of an entry that stalls or fails."""
    previous = start + _SECANT_OFFSET
    previous_value = function(previous)
    root = start
    searching = np.ones(len(start), dtype=bool)
    for _ in range(_MOST_SECANT_STEPS):
        value = function(root)
        step = np.where(searching, value * (root - previous) / (value - previous_value), 0)
        previous = root
        previous_value = value
        root = root - step
        searching = np.abs(step) > _ROOT_TOLERANCE
        if not searching.any():
            break
    return np.where(searching | np.isinf(root), np.nan, root)


def _knots(sides: int) -> Array:
    return _KNOTS if sides == 2 else _SIGNED_KNOTS


def _tabulated(size: int, tail: Array, sides: int = 2) -> Maximum:
    """The distribution whose S takes the given values at the knots."""
    ratio = np.clip(tail / (sides * special.ndtr(-_knots(sides))), 1, size)
    return Maximum(size, CubicSpline(_knots(sides), np.log(ratio)), sides)


@lru_cache(maxsize=128)
def all_pairs(means: int) -> Maximum:
    """Every difference among independent means: the studentized range over the square root of 2.

    With the largest of k means at z, of density k phi(z) Phi(z)^(k - 1), the range exceeds a width with chance
    1 - (1 - Phi(z - width) / Phi(z))^(k - 1).
    """
    width = _KNOTS[:, None] * np.sqrt(2)
    step = _NORMAL_STEP if means <= _FEW_MEANS else _NORMAL_STEP / 2
    z = width / 2 + np.arange(-_NORMAL_REACH, _NORMAL_REACH, step)  # (knots, nodes); a wide range straddles 0
    below_top = special.ndtr(z)
    one_outside = np.minimum(special.ndtr(z - width) / below_top, _ALMOST_1)
    any_outside = -np.expm1((means - 1) * np.log1p(-one_outside))
    density = means * np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi) * below_top ** (means - 1)
    pairs = means * (means - 1) // 2
    return _tabulated(pairs, (density * any_outside).sum(1) * step)


def family(correlation: Array) -> Maximum:
    """Any correlated family. It is exact for one common factor, as in comparisons with a shared control.

    What that leaves out is added from a fixed Sobol sample of directions, so results never vary.
    """
    loadings = _loadings(correlation)
    tail = _one_factor_tail(np.abs(loadings), sides=2)
    nearest = _one_factor_correlation(loadings)
    if np.abs(nearest - correlation).max() > _ONE_FACTOR:
        tail *= _sampled_ratio(correlation, nearest)
    return _tabulated(len(correlation), tail)


def one_sided(correlation: Array, t: Array, df: Array, alpha: float) -> tuple[Array, Array]:
    """For each t, the chance that the family's largest signed statistic exceeds it, and the critical value.

    Without one common factor it takes scipy's integral, which costs some 20 ms a value.
    """
    loadings = _loadings(correlation)
    if alpha < 0.5 and np.abs(_one_factor_correlation(loadings) - correlation).max() <= _ONE_FACTOR:
        largest = _tabulated(len(loadings), _one_factor_tail(loadings, sides=1), sides=1)
        return largest.tail(t, df), largest.critical(alpha, df)

    def tail(value: float, own_df: float) -> float:
        bounds = np.full(len(correlation), value)
        own_df = min(own_df, _NORMAL_DF)
        inside = stats.multivariate_t.cdf(
            bounds, shape=correlation, df=own_df, allow_singular=True, maxpts=_POINTS, random_state=0
        )
        single = special.stdtr(own_df, -value)
        return float(np.clip(1 - inside, single, single * len(bounds)))

    @cache
    def critical(own_df: float) -> float:
        ends = t_critical(2 * alpha / np.array([0.9, 1.1 * len(correlation)]), own_df)
        return float(optimize.brentq(lambda value: tail(value, own_df) - alpha, *ends, xtol=1e-5))

    lines = [
        (np.nan, np.nan) if np.isnan(value) else (tail(value, own), critical(own))
        for value, own in zip(t, df.round(_DF_DECIMALS), strict=True)
    ]
    p, multiples = np.transpose(lines)
    return p, multiples


def _loadings(correlation: Array) -> Array:
    """(size,) loadings whose products come nearest to the correlations, by iterated principal axes."""
    loadings = np.sqrt(np.abs(correlation - np.eye(len(correlation))).max(1))
    for _ in range(_MOST_LOADING_STEPS):
        previous = loadings
        reduced = correlation - np.diag(1 - previous**2)
        if len(correlation) > _LARGE_FAMILY and previous.any():  # only the first axis is needed
            values, vectors = eigsh(reduced, 1, which="LA", v0=previous)
        else:
            values, vectors = np.linalg.eigh(reduced)
        loadings = (vectors[:, -1] * np.sqrt(values[-1].clip(0))).clip(-_MOST_LOADING, _MOST_LOADING)
        if np.abs(loadings**2 - previous**2).max() < _LOADING_TOLERANCE:
            break
    return loadings


def _one_factor_correlation(loadings: Array) -> Array:
    return np.outer(loadings, loadings) + np.diag(1 - loadings**2)


def _one_factor_tail(loadings: Array, sides: int) -> Array:
    """S at the knots for statistics loading * z + own_sd * noise, which are independent given z (Dunnett, 1955)."""
    step = min(_NORMAL_STEP, np.sqrt(1 - loadings**2).min() / 2)
    z = np.arange(step / 2, _FACTOR_REACH, step)  # with two sides the integrand is even, so this half counts twice
    if sides == 1:
        z = np.concatenate([-z, z])
    w = _knots(sides)[:, None]
    log_all_inside = np.zeros((len(w), len(z)))
    distinct, counts = np.unique(loadings.round(_LOADING_DECIMALS), return_counts=True)
    for loading, count in zip(distinct, counts, strict=True):
        own_sd = np.sqrt(1 - loading**2)
        outside = special.ndtr((loading * z - w) / own_sd)
        if sides == 2:
            outside += special.ndtr((-loading * z - w) / own_sd)
        log_all_inside += count * np.log1p(-np.minimum(outside, _ALMOST_1))
    return -np.expm1(log_all_inside) @ np.exp(-(z**2) / 2) * step * sides / np.sqrt(2 * np.pi)


def _sampled_ratio(correlation: Array, nearest: Array) -> Array:
    """S under one correlation over S under another, at the knots. One sample serves both, so its error cancels.

    A normal vector is a direction times a chi radius. If the largest statistic is `reach` at radius 1, it exceeds
    w with chance P(chi-square > (w / reach)^2).
    """
    size = len(correlation)
    directions = _directions(size)
    reaches = np.linspace(0, 1, _REACH_BINS + 1)[1:]
    beyond = special.chdtrc(size, (_SAMPLED_KNOTS[:, None] / reaches) ** 2)  # (sampled knots, bins)
    tail = beyond @ _reach_counts(directions, correlation)
    nearest_tail = beyond @ _reach_counts(directions, nearest)
    ratio = CubicSpline(_SAMPLED_KNOTS, tail / nearest_tail)(np.minimum(_KNOTS, _SAMPLED_KNOTS[-1]))
    # Far in the tail few directions count and both families approach Bonferroni's bound, so the ratio fades.
    return 1 + (ratio - 1) * special.expit((_FAR_TAIL - _KNOTS) * _FADE_RATE)


def _directions(size: int) -> Array:
    """(sample, size) unit vectors, spread evenly and the same in every run."""
    sample_log2 = _LARGE_SAMPLE_LOG2 if size <= _SMALL_FAMILY else _SMALL_SAMPLE_LOG2
    uniform = stats.qmc.Sobol(size, rng=0).random_base2(sample_log2)
    normal = special.ndtri(uniform + _OFF_ZERO)
    return normal / np.linalg.norm(normal, axis=1, keepdims=True)


def _reach_counts(directions: Array, correlation: Array) -> Array:
    """(bins,) how many directions have each reach. Each is shared linearly between the two nearest bins."""
    values, vectors = np.linalg.eigh(correlation)
    root = vectors * np.sqrt(values.clip(0)) @ vectors.T
    reach = np.abs(directions @ root).max(1).clip(1 / _REACH_BINS, _LAST_BIN)
    whole, upper_share = np.divmod(reach * _REACH_BINS - 1, 1)
    lower = whole.astype(int)
    return np.bincount(lower, 1 - upper_share, _REACH_BINS) + np.bincount(lower + 1, upper_share, _REACH_BINS)
