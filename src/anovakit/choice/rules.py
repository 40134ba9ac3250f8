"""What is chosen when. Pure functions of the evidence, for any number of outcomes at once.

docs/choice.md explains the rules; benchmarks/calibration.py measures their error rates.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from ..aliases import Array
from ..engines.sphericity import Sphericity

LEVEL = 0.05  # of the assumption checks, whatever the alpha of the analysis: the rules are calibrated at it
_CLEARLY = 0.01  # Friedman's test loses much power, so it needs stronger evidence
_SIZE_RATIO = 1.5  # past this, a difference in variance that Levene would miss moves the F test's level
_SD_RATIO = 2.5  # past this, a classical finding needs the robust test's confirmation
_FEW_SUBJECTS = 30  # with more, the F test is safe without normality
_FEW_ROWS = 100  # likewise, in a group
_COCHRAN = 25  # his rule: a mean is near normal from 25 times the squared skewness in values
_GREENHOUSE_GEISSER_BELOW = 0.75  # Girden (1992): above this epsilon it is too conservative
_INCOMPLETE_SHARE = 0.05


@dataclass(frozen=True)
class Evidence:
    """What the rules see. Arrays have one entry an outcome; a check that was not run has p = NaN."""

    has_robust: bool  # whether the design has a test of means that does without equal variances
    ranks: Literal["between", "within"] | None  # which rank test it has
    subjects: int  # or rows, where they are independent
    sizes: Array  # of the between cells
    spread_p: Array  # the smallest p of the checks of equal variances and covariances
    shape_p: Array  # Shapiro-Wilk; past its reach, 0 or 1 from skewness and kurtosis
    skewness: Array
    exchangeable_p: Array  # the smallest p of the checks that Friedman's test needs
    unconfirmed: Array  # equal variances are in doubt, and the robust test misses what the classical one finds


class Rule(NamedTuple):
    name: str
    calls_for: Literal["ordinary", "robust", "ranks", "requested"]
    applies: Array


def rules(evidence: Evidence) -> list[Rule]:
    """The rules for a design. The first that applies, and whose test can be computed, decides."""
    always = np.ones(len(evidence.spread_p), dtype=bool)
    smallest = evidence.sizes.min()
    ordered = []
    if evidence.has_robust:
        ordered.append(Rule("unequal_spread", "robust", evidence.spread_p < LEVEL))
    if evidence.ranks == "between":
        is_small = (smallest <= _FEW_ROWS) | (smallest < _COCHRAN * evidence.skewness**2)
        ordered.append(Rule("not_normal", "ranks", (evidence.shape_p < LEVEL) & is_small))
    if evidence.ranks == "within":
        is_called_for = considers_friedman(evidence.subjects, evidence.shape_p)
        ordered.append(Rule("not_normal", "ranks", is_called_for & (evidence.exchangeable_p >= LEVEL)))
    if evidence.has_robust:
        ordered.append(Rule("unequal_sizes", "robust", always & (evidence.sizes.max() > _SIZE_RATIO * smallest)))
        ordered.append(Rule("unconfirmed", "robust", evidence.unconfirmed))
    return [*ordered, Rule("default", "ordinary", always)]


def considers_friedman(subjects: int, shape_p: Array) -> Array:
    return (shape_p < _CLEARLY) & (subjects <= _FEW_SUBJECTS)


def doubts_equal_variances(sd_ratio: Array, has_covariates: bool) -> Array:
    """Whether a classical finding needs confirming, although no check rejected."""
    return (sd_ratio > _SD_RATIO) | has_covariates


def shape_p_of_large_sample(skewness: Array, kurtosis: Array) -> Array:
    """What stands in for Shapiro-Wilk's p past its reach: 0 for a clearly non-normal shape, else 1."""
    return np.where((np.abs(skewness) > 1) | (np.abs(kurtosis) > 2), 0.0, 1.0)


# The bounds below are where the Wald tests' false-positive rate passes about .07 under normal errors.


def too_few_for_welch(unsteadiness: float, between_df: int, within_df: int) -> bool:
    bound = 0.55 if within_df == 1 else 0.18
    return bool(unsteadiness * within_df * between_df**0.5 > bound)


def too_few_for_sandwich(unsteadiness: float, between_df: int, within_df: int) -> bool:
    return unsteadiness * between_df > 0.6


def uncalibrated(evidence: Evidence) -> Array:
    """Skewed groups that differ in spread: small-sample tests of means are liberal, and ranks ask another question."""
    is_skewed = (evidence.shape_p < LEVEL) & (np.abs(evidence.skewness) > 0.75)
    is_small = evidence.sizes.min() < np.maximum(_FEW_SUBJECTS, _COCHRAN * evidence.skewness**2)
    may_differ = np.fmin(evidence.spread_p, evidence.exchangeable_p) < 0.2  # a hint is enough for a caution
    return is_skewed & is_small & may_differ


def correction(sphericity: Sphericity) -> Array:
    """For each outcome "gg", "hf" or "none". A Mauchly's test that could not be computed vouches for nothing."""
    mild = np.where(sphericity.p >= LEVEL, "none", "hf")
    return np.where(sphericity.gg < _GREENHOUSE_GEISSER_BELOW, "gg", mild)


def keeps_incomplete(incomplete: Array) -> bool:
    """Whether so many subjects lack a cell that a mixed model should keep them."""
    return bool(incomplete.mean() > _INCOMPLETE_SHARE)


def wants_kenward_roger(subjects_df: int, cells: int) -> bool:
    """Satterthwaite's F is too liberal for an unstructured covariance estimated from few subjects."""
    return cells > 2 and subjects_df < max(28, 10 * (cells - 1))
