"""What is chosen when. Pure functions of the evidence, for any number of outcomes at once.

docs/choice.md explains the rules; benchmarks/calibration.py measures their error rates.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..aliases import Array
from ..design.study import Plan
from .options import ROBUST

LEVEL = 0.05  # of the assumption checks, whatever the alpha of the analysis: the rules are calibrated at it
CLEARLY = 0.01
SIZE_RATIO = 1.5
SD_RATIO = 2.5
FEW_SUBJECTS = 30
INCOMPLETE_SHARE = 0.05


@dataclass(frozen=True)
class Evidence:
    """What the rules see. Arrays have one entry an outcome; a check that was not run has p = NaN."""

    sizes: Array  # of the between cells
    spread_p: Array  # the smallest p of the checks of equal variances and covariances
    sd_ratio: Array  # the largest cell's SD over the smallest
    shape_p: Array  # Shapiro-Wilk; past its reach, 0 or 1 from skewness and kurtosis
    skewness: Array
    exchangeable_p: Array  # the smallest p of the checks that Friedman's test needs
    has_rows: bool
    # Which of the given outcomes have a term that the classical test finds and the robust test does not.
    unconfirmed: Callable[[Array], Array]


@dataclass(frozen=True)
class Rule:
    name: str
    method: str
    applies: Array


def robust_method(plan: Plan) -> str | None:
    """The test of means that does without equal variances, if the design has one."""
    if plan.is_mixed_model or not plan.coded_terms:
        return None
    return "welch" if plan.is_factorial else None if plan.repeated else "hc3"


def rank_method(plan: Plan) -> str | None:
    return None if not plan.is_one_way else "friedman" if plan.repeated else "kruskal"


def rules(plan: Plan, seen: Evidence) -> list[Rule]:
    """The rules for a design. The first that applies, and whose test can be computed, decides."""
    always = np.ones(len(seen.spread_p), dtype=bool)
    if plan.is_mixed_model:
        return [Rule("mixed", "mixed", always)]
    found, robust = [], robust_method(plan)
    ranks = rank_method(plan) if seen.has_rows and not plan.regression else None
    smallest = seen.sizes.min()
    if robust:
        found.append(Rule("unequal_spread", robust, seen.spread_p < LEVEL))
    if ranks == "kruskal":
        small = (smallest <= 100) | (smallest < 25 * seen.skewness**2)
        found.append(Rule("not_normal", ranks, (seen.shape_p < LEVEL) & small))
    if ranks == "friedman":
        found.append(Rule("not_normal", ranks, (seen.shape_p < CLEARLY) & (seen.exchangeable_p >= LEVEL)))
    if robust and plan.coded:
        found.append(Rule("unequal_sizes", robust, always & (seen.sizes.max() > SIZE_RATIO * smallest)))
    if robust:
        undecided = ~np.any([rule.applies for rule in found], axis=0)
        doubtful = (seen.sd_ratio > SD_RATIO) | bool(plan.covariates)
        found.append(Rule("unconfirmed", robust, seen.unconfirmed(undecided & doubtful)))
    return [*found, Rule("default", "classical", always)]


def choose(candidates: list[Rule], robust_possible: Array) -> Array:
    """For each outcome, the position of the deciding rule."""
    return np.argmax([rule.applies & (robust_possible | (rule.method not in ROBUST)) for rule in candidates], axis=0)


def wants_box(method: str, unsteadiness: float, between: int, within: int) -> bool:
    """Whether a robust test of `between` by `within` df has too few values to invert its covariance safely.

    The bounds are where the Wald tests' false-positive rate passes about .07 under normal errors.
    """
    if method == "hc3":
        return unsteadiness * between > 0.6
    return unsteadiness * within * between**0.5 > (0.55 if within == 1 else 0.18)


def uncalibrated(seen: Evidence) -> Array:
    """Skewed groups that differ in spread: small-sample tests of means are liberal, and ranks ask another question."""
    skewed = (seen.shape_p < LEVEL) & (np.abs(seen.skewness) > 0.75)
    few = seen.sizes.min() < np.maximum(30, 25 * seen.skewness**2)
    return skewed & few & (np.fmin(seen.spread_p, seen.exchangeable_p) < 0.2)


def correction(mauchly_p: Array, epsilon: Array, option: str) -> Array:
    """ "gg", "hf" or "none" for each outcome. A Mauchly's test that could not be computed vouches for nothing."""
    if option != "auto":
        return np.full(len(epsilon), option)
    return np.where(epsilon < 0.75, "gg", np.where(mauchly_p >= LEVEL, "none", "hf"))


def wants_model(option: str, incomplete: Array) -> bool:
    """Whether incomplete subjects are kept in a mixed model rather than dropped."""
    return option == "model" or (option == "auto" and incomplete.mean() > INCOMPLETE_SHARE)


def wants_kenward_roger(option: str, subjects_df: int, cells: int) -> bool:
    """Satterthwaite's F is too liberal for an unstructured covariance estimated from few subjects."""
    return option == "kenward-roger" or (option == "auto" and cells > 2 and subjects_df < max(28, 10 * (cells - 1)))
