"""Summaries of the values at each level of the x axis: error bars, boxes and violins."""

from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from ..aliases import Array
from ..engines.distributions import t_critical

ErrorBars: TypeAlias = Literal["ci", "se", "sd", "within"]

_POINTS_ON_AN_OUTLINE = 100
_BINS = 512


class Estimate(NamedTuple):
    """Centres with their limits, at the codes of x's levels or at values of a covariate."""

    x: Array
    centre: Array
    low: Array
    high: Array


class Box(NamedTuple):
    """Tukey's: the whiskers end at the last values within 1.5 interquartile ranges of the box."""

    x: int
    low: float
    first_quartile: float
    median: float
    third_quartile: float
    high: float
    beyond: Array


class Violin(NamedTuple):
    x: int
    y: Array
    width: Array  # the density, as a share of its peak


def observed_means(x: Array, y: Array, varying: Array, error: ErrorBars, alpha: float) -> Estimate:
    """The bars come from the spread of `varying`. A level with one value gets none."""
    levels, position, n = np.unique(x, return_inverse=True, return_counts=True)
    centre = np.bincount(position, y) / n
    deviations = varying - (np.bincount(position, varying) / n)[position]
    df = np.maximum(n - 1, 1)
    margin = np.sqrt(np.bincount(position, deviations**2) / df)
    if error != "sd":
        margin = margin / np.sqrt(n)
    if error == "within":
        margin = margin * t_critical(alpha, df.astype(float))
    return Estimate(levels, centre, centre - margin, centre + margin)


def within_subjects(y: Array, units: Array, conditions: int) -> Array:
    """Each value less its subject's mean (Cousineau), scaled to undo the loss of variance (Morey)."""
    means = np.bincount(units, y)[units] / np.bincount(units)[units]
    return np.asarray((y - means) * np.sqrt(conditions / (conditions - 1)))


def box(x: int, values: Array) -> Box:
    first, median, third = np.quantile(values, [0.25, 0.5, 0.75])
    reach = 1.5 * (third - first)
    is_near = (values >= first - reach) & (values <= third + reach)
    near = values[is_near]
    return Box(x, min(near.min(), first), first, median, third, max(near.max(), third), np.unique(values[~is_near]))


def violin(x: int, values: Array) -> Violin:
    """A Gaussian kernel with Scott's bandwidth, cut at the extremes. Binning keeps it fast for any n."""
    y = np.linspace(values.min(), values.max(), _POINTS_ON_AN_OUTLINE)
    if np.ptp(values) <= 1e-9 * np.abs(values).max():
        return Violin(x, y, np.ones(len(y)))
    counts, edges = np.histogram(values, _BINS)
    bandwidth = values.std(ddof=1) * len(values) ** -0.2
    density = np.exp(-0.5 * ((y[:, None] - (edges[1:] + edges[:-1]) / 2) / bandwidth) ** 2) @ counts
    return Violin(x, y, density / density.max())
