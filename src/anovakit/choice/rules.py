"""What is chosen when. Pure functions of the evidence, for any number of outcomes at once.

docs/choice.md explains the rules; benchmarks/calibration.py and benchmarks/one_way.py measure them. A threshold
without a source is where those simulations best balanced false positives against power.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from ..aliases import Array
from ..engines.sphericity import Sphericity

LEVEL = 0.05  # of the assumption checks, whatever the alpha of the analysis: the rules are calibrated at it
HINT = 0.2  # a check's p under this does not change the test, but a finding then needs confirming

# Unequal spread
_UNEVEN = 1.5  # the largest group over the smallest. Nearer to balance, the F test bears unequal variances
_SOME_INFLATION = 1.1  # the unpooled over the pooled variance of an effect
_GREAT_INFLATION = 1.5
_INFLATION_LEVELS = 0.1, 0.5  # the p that it must be under: the first with up to 6 df, the second from 30
_DF_A_LEVEL = 60
_NARROW = 0.02  # of alpha: a finding with a larger p could be made by a few far rows alone
_LOPSIDED = 4  # the residual df over those of a slope's robust variance
_SKEWED = 0.5  # past this, Welch's weights follow the means and make it liberal
_SPARE_VALUES = 3  # Welch's test needs this many more values in each group than there are groups

# Ranks
_FEWEST_TO_RANK = 5  # in a group, or subjects: with fewer, ranks cannot show even a huge effect
_MOST_TO_RANK = 50  # in an average group: with more, means are near normal, and ranks find mere differences of shape
_MOST_SUBJECTS_TO_RANK = 30
_CLEARLY = 0.01  # Friedman's test loses much power, so it needs stronger evidence of non-normality
_MOST_AT_AN_END = 0.25  # the share of values tied at the minimum or maximum, as with ratings, zeros or a ceiling
_LEAST_AGREEMENT = 0.7  # the correlation of the groups' means and mean ranks
_NO_SIGN = 0.5  # a p over this says that the means differ less than chance alone would make them

_COCHRAN = 25  # his rule: a mean is near normal from 25 times the squared skewness in values
_GREENHOUSE_GEISSER_BELOW = 0.75  # Girden (1992): above this epsilon it is too conservative
_INCOMPLETE_SHARE = 0.05
_FEWEST_UNITS = 8

Role: TypeAlias = Literal["ordinary", "robust", "boxed", "ranks", "serial", "requested"]


@dataclass(frozen=True)
class Shape:
    """Of the residuals. Like all evidence, it has an entry for each outcome, and NaN for what was not run."""

    p: Array  # Shapiro-Wilk; past its reach, 0 or 1 from skewness and kurtosis
    skewness: Array


@dataclass(frozen=True)
class Spread:
    p: Array  # the smallest of the checks of equal variances and covariances
    bartlett_p: Array  # sharper than Levene's in small groups, but only for normal data
    has_constant_group: Array


@dataclass(frozen=True)
class Rival:
    """How another test came out, with a row for each term."""

    p: Array


@dataclass(frozen=True)
class RobustRival(Rival):
    inflation: Array  # its variance of the effect over the ordinary test's
    inflation_p: Array  # the chance of so much, were the errors alike
    df: Array  # (terms, 1) of its variance
    rests_on_far_rows: Array  # (terms, 1) a slope along a skewed predictor, or one with an outlying value


@dataclass(frozen=True)
class RankEvidence:
    is_within: bool
    p: Array
    agreement: Array  # the correlation of the groups' means and mean ranks
    at_an_end: Array
    exchangeable_p: Array  # the smallest p of the checks that Friedman's test needs


@dataclass(frozen=True)
class Evidence:
    """What the rules see. A part is None where the design has no such test."""

    alpha: float
    sizes: list[Array]  # of the groups that the model's terms tell apart
    has_covariates: bool
    is_mixed_model: bool
    assumes_equal_correlations: bool  # only because a free covariance could not be estimated
    shape: Shape
    spread: Spread
    ordinary_p: Array  # (terms, m)
    has_boxed: bool = False  # whether the robust test is Welch's, for which Box's approximation can stand in
    robust: RobustRival | None = None
    ranks: RankEvidence | None = None
    serial: Rival | None = None
    autocorrelation_p: Array | None = None


class Rule(NamedTuple):
    name: str
    calls_for: Role
    applies: Array


def rules(evidence: Evidence) -> list[Rule]:
    """The rules for a design. The first that applies, and whose test can be computed, decides."""
    ordered = []
    if evidence.serial and evidence.autocorrelation_p is not None:
        unconfirmed = _unconfirmed(evidence, evidence.serial, evidence.autocorrelation_p < HINT)
        ordered.append(Rule("autocorrelated", "serial", evidence.autocorrelation_p < LEVEL))
        ordered.append(Rule("unconfirmed_serial", "serial", unconfirmed))
    if evidence.robust:
        always = np.ones(len(evidence.shape.p), dtype=bool)
        ordered += _robust(evidence, "simplified", always & evidence.assumes_equal_correlations)
        ordered += _robust(evidence, "constant_group", evidence.spread.has_constant_group)
        is_unequal = evidence.spread.p < LEVEL
        if evidence.is_mixed_model and not is_uneven(evidence.sizes):  # such groups bear it; the model is the user's
            is_unequal = _unconfirmed(evidence, evidence.robust, is_unequal)
        ordered += _robust(evidence, "unequal_spread", is_unequal)
    if evidence.ranks:
        is_barred = np.any(list(barriers_to_ranks(evidence).values()), axis=0)
        ordered.append(
            Rule("not_normal", "ranks", calls_for_ranks(evidence.shape, evidence.ranks.is_within) & ~is_barred)
        )
    if evidence.robust:
        is_inflated = (_is_inflated(evidence.robust) & (evidence.robust.inflation > _GREAT_INFLATION)).any(0)
        is_exposed = evidence.has_boxed and is_uneven(evidence.sizes)
        ordered += _robust(evidence, "small_groups_vary", np.asarray(is_inflated & is_exposed))
        ordered += _robust(evidence, "unconfirmed", _unconfirmed(evidence, evidence.robust, _in_doubt(evidence)))
    return [*ordered, Rule("default", "ordinary", np.ones(len(evidence.shape.p), dtype=bool))]


def _robust(evidence: Evidence, name: str, applies: Array) -> list[Rule]:
    if not evidence.has_boxed:
        return [Rule(name, "robust", applies)]
    boxed = prefers_box(evidence.shape, evidence.spread)
    return [Rule(name, "boxed", applies & boxed), Rule(name, "robust", applies & ~boxed)]


def prefers_box(shape: Shape, spread: Spread) -> Array:
    """Where Welch's test is liberal or undefined, and Brown and Forsythe's is not."""
    is_skewed = (shape.p < LEVEL) & (np.abs(shape.skewness) > _SKEWED)
    return is_skewed | spread.has_constant_group


def is_uneven(sizes: list[Array]) -> bool:
    return any(own.max() > _UNEVEN * own.min() for own in sizes)


def _in_doubt(evidence: Evidence) -> Array:
    """(terms, m) where there is a sign of unequal variances, although no check rejected."""
    assert evidence.robust is not None
    looks_normal = ~(evidence.shape.p < LEVEL)
    is_exposed = is_uneven(evidence.sizes) or evidence.has_covariates
    is_narrow = evidence.ordinary_p > _NARROW * evidence.alpha
    return (
        (is_exposed & _is_inflated(evidence.robust))
        | (evidence.robust.rests_on_far_rows & is_narrow)
        | (looks_normal & (evidence.spread.bartlett_p < HINT))
    )


def _is_inflated(robust: RobustRival) -> Array:
    """The fewer df the robust test has, the more power it costs, and the more evidence it takes to call for it."""
    level = np.clip(robust.df / _DF_A_LEVEL, *_INFLATION_LEVELS)
    return (robust.inflation > _SOME_INFLATION) & (robust.inflation_p < level)


def _unconfirmed(evidence: Evidence, rival: Rival, in_doubt: Array) -> Array:
    """This looks at the result, but only to withdraw a finding that rests on an assumption in doubt."""
    return np.asarray((in_doubt & (evidence.ordinary_p < evidence.alpha) & (rival.p >= evidence.alpha)).any(0))


def calls_for_ranks(shape: Shape, is_within: bool) -> Array:
    return shape.p < (_CLEARLY if is_within else LEVEL)


def size_bars_ranks(sizes: Array, is_within: bool) -> Literal["too_few", "too_many"] | None:
    if sizes.min() < _FEWEST_TO_RANK + is_within:
        return "too_few"
    return "too_many" if sizes.mean() > (_MOST_SUBJECTS_TO_RANK if is_within else _MOST_TO_RANK) else None


def barriers_to_ranks(evidence: Evidence) -> dict[str, Array]:
    """Ranks stand in for means only where both tell the same story."""
    ranks = evidence.ranks
    assert ranks is not None
    means_p = evidence.ordinary_p[0]
    ranks_alone = (ranks.p < evidence.alpha) & (means_p >= evidence.alpha)
    return {
        "tied": ranks.at_an_end >= _MOST_AT_AN_END,
        "unlike": ranks.exchangeable_p < LEVEL,
        "another_story": ranks_alone & ((ranks.agreement < _LEAST_AGREEMENT) | (means_p > _NO_SIGN)),
    }


def shape_p_of_large_sample(skewness: Array, kurtosis: Array) -> Array:
    """What stands in for Shapiro-Wilk's p past its reach: 0 for a clearly non-normal shape, else 1."""
    return np.where((np.abs(skewness) > 1) | (np.abs(kurtosis) > 2), 0.0, 1.0)


# Past the bounds below, a Wald test's false-positive rate passes about .07 under normal errors, or it has next to
# no df left. `unsteadiness` is about one over the df behind each variance.


def too_few_for_welch(unsteadiness: float, between_df: int, within_df: int) -> bool:
    bound = 0.55 if within_df == 1 else 0.18
    return bool(unsteadiness * within_df * between_df**0.5 > bound)


def too_small_for_welch(sizes: Array) -> bool:
    """For one factor."""
    return bool(sizes.min() < len(sizes) + _SPARE_VALUES)


def too_few_for_sandwich(unsteadiness: float, between_df: int, within_df: int) -> bool:
    return unsteadiness * between_df * within_df > 0.6


def can_cluster(units: int) -> bool:
    """Clustered errors allow for more than AR(1) errors do, but with fewer units they have too few df."""
    return units >= _FEWEST_UNITS


def uncalibrated(evidence: Evidence) -> Array:
    """Skewed groups that differ in spread: small-sample tests of means are liberal, and ranks ask another question."""
    shape = evidence.shape
    is_skewed = (shape.p < LEVEL) & (np.abs(shape.skewness) > 0.75)
    smallest = min((own.min() for own in evidence.sizes), default=np.inf)
    is_small = smallest < np.maximum(_MOST_SUBJECTS_TO_RANK, _COCHRAN * shape.skewness**2)
    spread_p = np.fmin(evidence.spread.p, evidence.ranks.exchangeable_p) if evidence.ranks else evidence.spread.p
    return is_skewed & is_small & (spread_p < HINT)


def correction(sphericity: Sphericity) -> Array:
    """For each outcome "gg", "hf" or "none". A Mauchly's test that could not be computed vouches for nothing."""
    mild = np.where(sphericity.p >= LEVEL, "none", "hf")
    return np.where(sphericity.gg < _GREENHOUSE_GEISSER_BELOW, "gg", mild)


def adds_random_slope(p: float, ordinary_p: Array, wider_p: Array, alpha: float) -> bool:
    """`p` is the slope's own test. The others are the terms' without and with it."""
    is_unconfirmed = bool(((ordinary_p < alpha) & (wider_p >= alpha)).any())
    return p < LEVEL or (p < HINT and is_unconfirmed)


def keeps_incomplete(incomplete: Array) -> bool:
    """Whether so many subjects lack a cell that a mixed model should keep them."""
    return bool(incomplete.mean() > _INCOMPLETE_SHARE)


def wants_kenward_roger(subjects_df: int, cells: int) -> bool:
    """Satterthwaite's F is too liberal for an unstructured covariance estimated from few subjects."""
    return cells > 2 and subjects_df < max(28, 10 * (cells - 1))


def is_lopsided(robust_df: Array, pooled_df: float) -> Array:
    """A normal predictor leaves a slope's robust variance a third of the df, and a skewed one far fewer."""
    return robust_df < pooled_df / _LOPSIDED
