"""One outcome by one factor: each level's summary, the test, and the order of the levels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..aliases import Array
from ..design.bind import Roles, in_order
from ..errors import AnovakitError
from ..followups.grid import grid
from ..followups.pairs import posthoc
from ..formula.terms import parse
from ..io.columns import Levels, as_codes, as_numbers, holds_numbers, label, pick
from ..options import Options
from .conclusions import first_test
from .crosstabs import independence
from .finding import Test
from .intake import run
from .ordering import LETTERS, Chain, chains_of, in_letters

_COLUMNS = (
    "outcome", "factor", "level", "category", "n", "mean", "sd", "median", "percent", "test", "statistic", "df1",
    "df2", "p", "order",
)  # fmt: skip
_MOST_CATEGORIES = 50
_UNTESTED = Test("", np.nan, np.nan, np.nan, np.nan, "none")


class Observed(NamedTuple):
    """A column as codes of its `levels`, -1 where missing; or without levels, as numbers."""

    name: str
    values: Array
    levels: Levels = ()

    @property
    def present(self) -> Array:
        return self.values >= 0 if self.levels else ~np.isnan(self.values)


class Group(NamedTuple):
    """The outcome in one level of the factor."""

    n: int
    share: float  # of all the levels' rows, in percent
    mean: float = np.nan
    sd: float = np.nan
    quartiles: tuple[float, ...] = (np.nan,) * 3
    counts: tuple[int, ...] = ()  # of each category
    percents: tuple[float, ...] = ()


@dataclass(frozen=True)
class Breakdown:
    outcome: str
    factor: str
    levels: Levels
    categories: Levels  # none for a numeric outcome
    groups: tuple[Group, ...]
    test: Test = _UNTESTED  # where only one level or one value is left
    method: str = ""
    title: str = ""  # the key of the test's name in the catalogue
    of_ranks: bool = False
    procedure: str = ""  # where pairs were compared
    chains: tuple[Chain, ...] = ()

    @property
    def n(self) -> int:
        return sum(group.n for group in self.groups)

    @property
    def order(self) -> str:
        return in_letters(self.chains)


def _coded(frame: pd.DataFrame, name: str, roles: Roles) -> Observed:
    codes, levels = in_order(*as_codes(pick(frame, name), name), name, roles)
    used = np.unique(codes[codes >= 0])
    if not len(used):
        raise AnovakitError(f"`{name}` has no values. Leave it out of the table.")
    return Observed(name, np.where(codes < 0, -1, used.searchsorted(codes)), tuple(levels[code] for code in used))


def as_factor(frame: pd.DataFrame, name: str, roles: Roles) -> Observed:
    factor = _coded(frame, name, roles)
    if len(factor.levels) > len(LETTERS):
        raise AnovakitError(
            f"`{name}` has {len(factor.levels):,} levels, and a factor of this table can have {len(LETTERS)}. If it "
            "is a measurement, list it in `outcomes`, which come first, or cut it into bands with `pd.cut`."
        )
    return factor


def as_outcome(frame: pd.DataFrame, name: str, roles: Roles) -> Observed:
    """Numbers, unless they are only 0 and 1 or the caller listed their levels."""
    column = pick(frame, name)
    is_listed = name.casefold() in map(str.casefold, roles.orders)
    if not is_listed and not isinstance(column.dtype, pd.CategoricalDtype):
        try:
            numbers = Observed(name, as_numbers(column, name))
        except AnovakitError:
            # A measurement with a slip in it must not turn into a long list of categories.
            if (
                holds_numbers(column)
                or pd.to_numeric(column.dropna().astype(str), errors="coerce").notna().mean() > 0.9
            ):
                raise
        else:
            if not np.isin(numbers.values[numbers.present], (0, 1)).all():
                return numbers
    outcome = _coded(frame, name, roles)
    if len(outcome.levels) > _MOST_CATEGORIES:
        raise AnovakitError(
            f"`{name}` has {len(outcome.levels):,} categories, and an outcome of this table can have "
            f"{_MOST_CATEGORIES}. Merge some; or if it is a measurement, convert it to numbers."
        )
    return outcome


def break_down(outcome: Observed, factor: Observed, options: Options, procedure: str) -> Breakdown:
    """On the rows that have both."""
    complete = outcome.present & factor.present
    if not complete.any():
        raise AnovakitError(f"No row has both `{outcome.name}` and `{factor.name}`. Leave one out of the table.")
    y, codes = outcome.values[complete], factor.values[complete]
    groups = tuple(_group(y[codes == code], len(y), len(outcome.levels)) for code in range(len(factor.levels)))
    described = Breakdown(outcome.name, factor.name, factor.levels, outcome.levels, groups)
    if not (np.ptp(y) and np.ptp(codes)):
        return described
    if outcome.levels:
        counts = np.array([group.counts for group in groups if group.n])
        test = independence(counts[:, counts.any(0)])
        return replace(described, test=test, method=test.kind.partition(".")[0], title=f"groups.method.{test.kind}")
    try:
        return _with_test(described, y, codes, options, procedure)
    except AnovakitError as error:
        raise AnovakitError(f"`{outcome.name}` by `{factor.name}` cannot be tested. {error}") from None


def _group(y: Array, total: int, categories: int) -> Group:
    group = Group(len(y), 100 * len(y) / total)
    if categories:
        counts = np.bincount(y, minlength=categories)
        percents = 100 * counts / (len(y) or np.nan)
        return group._replace(counts=tuple(counts.tolist()), percents=tuple(percents.tolist()))
    if not len(y):
        return group
    sd = y.std(ddof=1) if len(y) > 1 else np.nan
    return group._replace(mean=y.mean(), sd=sd, quartiles=tuple(np.percentile(y, [25, 50, 75]).tolist()))


def _with_test(described: Breakdown, y: Array, codes: Array, options: Options, procedure: str) -> Breakdown:
    outcome, factor = (name.replace("`", "'") for name in (described.outcome, described.factor))
    printed = [label(level) for level in described.levels]
    rows = pd.DataFrame({outcome: y, factor: pd.Categorical.from_codes(codes, pd.Index(printed))})
    result = run(parse(f"`{outcome}` ~ `{factor}`"), rows, Roles(), options)
    model, method = result.model, result.method
    test = first_test(model, method, *result.tests.values())
    means = [group.mean for group in described.groups if group.n]
    if len(means) == 2 and test.kind == "F":
        test = test._replace(kind="t", statistic=np.copysign(np.sqrt(test.statistic), means[0] - means[1]), df1=np.nan)
    of_ranks = method.compares == "ranks"
    tested = replace(described, test=test, method=method.name, title=method.title(model), of_ranks=of_ranks)
    if len(means) == 2 or not test.p < options.alpha:
        return tested
    pairs = posthoc(model, method, grid(model.design, None), procedure)
    apart = set()
    for row in pairs.records.rows():
        if row["p"] < options.alpha:
            a, b = (printed.index(label(row[side][0].value)) for side in "ab")
            apart.add((a, b) if row["estimate"] < 0 else (b, a))
    return replace(tested, procedure=pairs.procedure, chains=chains_of(apart))


def breakdown_frame(breakdowns: Sequence[Breakdown]) -> pd.DataFrame:
    return pd.DataFrame([row for breakdown in breakdowns for row in _rows(breakdown)], columns=list(_COLUMNS))


def _rows(breakdown: Breakdown) -> Iterator[tuple[object, ...]]:
    test = breakdown.test
    verdict = (breakdown.method or np.nan, test.statistic, test.df1, test.df2, test.p, breakdown.order or np.nan)
    for level, group in zip(breakdown.levels, breakdown.groups, strict=True):
        about = (breakdown.outcome, breakdown.factor, level)
        if not breakdown.categories:
            yield (*about, np.nan, group.n, group.mean, group.sd, group.quartiles[1], np.nan, *verdict)
        for category, count, percent in zip(breakdown.categories, group.counts, group.percents, strict=True):
            yield (*about, category, count, np.nan, np.nan, np.nan, percent, *verdict)
