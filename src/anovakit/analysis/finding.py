"""What was found about one term. These records are all that a sentence about it is made from."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from ..followups.pairs import Pairs
from ..followups.records import Records
from ..formula.terms import Term
from ..message import Level, Message

# What a term's hypothesis is about.
Claim: TypeAlias = Literal[
    "effect",  # a factor's means are equal
    "association",  # a covariate's slope is 0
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
    name: Message
    value: float
    low: float
    high: float
    is_approximate: bool  # whether the interval is borrowed from another size


class Slope(NamedTuple):
    value: float
    se: float
    low: float
    high: float


class Side(NamedTuple):
    level: Level
    centre: float
    se: float


class Difference(NamedTuple):
    """Between the two levels of a factor."""

    measure: Literal["mean", "marginal_mean", "adjusted_mean", "median"]
    higher: Side
    lower: Side


@dataclass(frozen=True)
class PairsFollowUp:
    pairs: Pairs
    held: tuple[str, ...]  # the covariates at whose means the levels are compared, where that matters


@dataclass(frozen=True)
class AtEachLevel:
    """A factor's simple effect, or a covariate's slope, at each level of the factors that are the records' keys."""

    kind: Literal["simple_effects", "slopes"]
    variable: str
    records: Records


FollowUp: TypeAlias = PairsFollowUp | AtEachLevel


class Alternative(NamedTuple):
    """The term under another defensible analysis."""

    name: str  # in `Report.sensitivity`; the catalogue's `rival.<name>` says how it differs
    title: Message | None  # of its method, where that is what differs
    test: Test
    agrees: bool


@dataclass(frozen=True)
class Finding:
    term: Term
    claim: Claim
    parents: tuple[str, ...]  # of a nested factor
    held_at_zero: tuple[str, ...]  # the covariates whose value 0 is where the term is tested
    test: Test
    significant: bool
    size: Size
    estimate: Slope | Difference | None  # where one number tells the direction
    follow_ups: tuple[FollowUp, ...]
    alternatives: Callable[[], list[Alternative]]  # computed on first use, since they refit the model
