"""What was found about one term. These records are all that a sentence about it is made from."""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import nan
from typing import Literal, NamedTuple, TypeAlias

from ..followups.pairs import Pairs
from ..followups.records import Records
from ..formula.terms import Term
from ..message import Cell, Level, Message

MOST_CENTRES = 8  # levels whose means a sentence lists

# What a term's hypothesis is about.
Claim: TypeAlias = Literal[
    "effect",  # a factor's means are equal
    "association",  # a covariate's slope is 0
    "curve",  # a covariate's powers, or other functions of it, are all 0
    "interaction",
    "combined",  # an interaction without its margins, which stands for them too
    "nested",  # a factor's means are equal inside each level of its parents
    "zero",  # without an intercept, the first factor's means are 0
    "ranks",  # a factor's mean ranks are equal
]


class Test(NamedTuple):
    kind: str  # the method's `test_kind`
    statistic: float
    df1: float
    df2: float
    p: float
    correction: str


class Size(NamedTuple):
    """The limits are NaN where no interval with any width would hold the value."""

    name: str
    value: float
    low: float
    high: float
    is_approximate: bool  # whether the interval is borrowed from another size


Point: TypeAlias = dict[str, float]  # where covariates are held, by their columns


class Held(NamedTuple):
    """Where a term is tested, if its test depends on that."""

    at: Literal["mean", "zero"]
    point: Point


class Slope(NamedTuple):
    """The limits are NaN where they would not agree with the test, as may happen after a permutation test."""

    value: float
    se: float
    low: float
    high: float


class Ratio(NamedTuple):
    """A slope in a generalised model, as the ratio for one unit more."""

    times: Slope


class Curve(NamedTuple):
    point: Point  # the covariate's mean
    slope: Slope  # there
    bend: Test | None  # that the curve is a straight line
    turns: list[tuple[Literal["peak", "trough"], float]]  # inside the observed range


class Side(NamedTuple):
    cell: Cell
    centre: float
    spread: float  # the SD beside an observed mean, else the SE
    low: float = nan
    high: float = nan


class Centres(NamedTuple):
    """What stands for each level in a sentence."""

    measure: Literal[
        "mean", "marginal_mean", "adjusted_mean", "median", "mean_rank", "back_transformed", "binomial", "poisson"
    ]
    sides: list[Side]
    outcome: str
    point: Point


class Difference(NamedTuple):
    """Between the two levels of a factor, as its hypothesis has it."""

    higher: Level
    lower: Level
    amount: Slope | None  # none after a test of ranks
    ratio: Slope | None = None  # where the outcome is a logarithm


@dataclass(frozen=True)
class PairsFollowUp:
    pairs: Pairs
    point: Point = field(default_factory=dict)  # where that matters to the differences
    centres: Centres | None = None
    differences: Records | None = None  # of probabilities or rates, beside their ratios


@dataclass(frozen=True)
class AtEachLevel:
    """A factor's simple effect or trend, or a covariate's slope, at each level of the records' keys."""

    kind: Literal["simple_effects", "simple_interactions", "slopes", "trend"]
    variable: str
    records: Records
    is_adjusted: bool = False  # across the rows, by Holm's method


@dataclass(frozen=True)
class Regions:
    """The stretches of a moderator over which a slope, or the difference between two levels, is significant."""

    variable: str
    moderator: str
    records: Records
    kind: str = "johnson_neyman"


FollowUp: TypeAlias = PairsFollowUp | AtEachLevel | Regions


class Alternative(NamedTuple):
    """The term under another defensible analysis."""

    name: str  # in `Report.sensitivity`; the catalogue's `rival.<name>` says how it differs
    title: Message | None  # of its method, where that is what differs
    test: Test
    agrees: bool


class OtherPairs(NamedTuple):
    """How the pairs that a report shows come out under another analysis."""

    name: str
    own: int  # that differ significantly in the report
    other: int
    agrees: bool


@dataclass(frozen=True)
class Finding:
    term: Term  # a curve's is spelt with its column
    terms: tuple[Term, ...]  # of the model: one, or those that make a curve
    claim: Claim
    parents: tuple[str, ...]  # of a nested factor
    held: Held | None
    test: Test
    significant: bool
    is_qualified: bool  # by a significant interaction that contains it
    size: Size
    estimate: Slope | Ratio | Curve | Difference | None  # where one number tells the direction
    centres: Centres | None
    follow_ups: tuple[FollowUp, ...]
    alternatives: Callable[[], list[Alternative]]  # computed on first use, since they refit the model
