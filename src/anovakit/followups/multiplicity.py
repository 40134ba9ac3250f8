"""Tests and intervals for a family of estimates, adjusted together."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias, get_args

import numpy as np
from scipy import special

from ..aliases import Array
from ..engines import maxima
from ..engines.adjust import Adjustment, adjust_p, level_of_each
from ..engines.distributions import f_critical, f_tail, t_critical
from ..engines.fit import Estimates, Fit
from ..errors import AnovakitError, one_of

Alternative: TypeAlias = Literal["two-sided", "greater", "less"]
AdjustOver: TypeAlias = Literal["by", "all"]

_SIDES = {"two-sided": 0, "greater": 1, "less": -1}
_ON_RANGES = ("tukey", "scheffe", "duncan", "modulus")  # which have no one-sided form


@dataclass(frozen=True)
class Question:
    """How the user wants differences to be expressed and tested."""

    ratio: bool = False
    alternative: Alternative = "two-sided"
    margin: float | None = None
    adjust_over: AdjustOver = "by"

    def __post_init__(self) -> None:
        one_of("alternative", self.alternative, _SIDES)
        one_of("value of `adjust_over`", self.adjust_over, get_args(AdjustOver))
        least = 1 if self.ratio else 0
        if self.margin is not None and not (np.isreal(self.margin) and least < self.margin < np.inf):
            example = "a ratio over 1, such as 1.25" if self.ratio else "a positive number in the outcome's units"
            raise AnovakitError(f"`margin=` is the largest difference that does not matter: {example}.")

    @property
    def side(self) -> int:
        return _SIDES[self.alternative]

    def adjustment(self, usual: str) -> str:
        """As in emmeans, Šidák's stands in where a family is not the one that a procedure is made for."""
        is_unfit = self.side or (self.adjust_over == "all" and usual in ("tukey", "duncan"))
        return "sidak" if is_unfit and usual in _ON_RANGES else usual


USUAL = Question()


class Family(NamedTuple):
    estimates: Estimates
    functions: Array
    levels: int = 0  # the means among which they are contrasts
    spans: Array | None = None  # for each pair, the means from one to the other in the order of size


def adjusted(fit: Fit, family: Family, adjustment: str, alpha: float, side: int = 0) -> tuple[Array, Array]:
    """The p-values, and the multiples of the SE for intervals."""
    t = family.estimates.t
    df = family.estimates.df
    known = ~np.isnan(t)
    p = special.stdtr(df, -side * t) if side else family.estimates.p
    tails = 2 if side else 1  # a one-sided level is a two-sided one of twice the size
    if adjustment == "scheffe":
        dimension = max(1, family.levels - 1)
        return f_tail(t**2 / dimension, dimension, df), np.sqrt(dimension * f_critical(alpha, dimension, df))
    if known.sum() < 2:
        return p, t_critical(tails * alpha, df)
    if adjustment in get_args(Adjustment):
        adjusted_p = adjust_p(p, adjustment)
        return adjusted_p, t_critical(tails * level_of_each(adjustment, p, adjusted_p, alpha), df)
    if adjustment == "duncan":
        return _duncan(family, alpha)
    if adjustment == "tukey":
        largest = maxima.all_pairs(family.levels)
    elif adjustment == "modulus":  # PMCMRplus rounds the df
        largest = maxima.family(np.eye(known.sum()))
        df = df.round()
    else:
        se = family.estimates.se[known]
        correlation = fit.covariance(family.functions[known])[0] / np.outer(se, se)
        if side:
            return maxima.one_sided(correlation, side * t, df, alpha)
        largest = maxima.family(correlation)
    return largest.tail(t, df), largest.critical(alpha, df)


def _duncan(family: Family, alpha: float) -> tuple[Array, Array]:
    """A pair that spans r means is tested by their range, at the level 1 - (1 - alpha)^(r - 1)."""
    assert family.spans is not None
    se = family.estimates.se
    common_se = np.sqrt(np.nanmean(se**2))  # that of the harmonic mean of the sizes
    t = family.estimates.value / common_se
    p, critical = np.full((2, len(t)), np.nan)
    for span in np.unique(family.spans[~np.isnan(t)]).tolist():
        own = (family.spans == span) & ~np.isnan(t)
        df = family.estimates.df[own]
        largest = maxima.all_pairs(span)
        p[own] = 1 - (1 - largest.tail(t[own], df)) ** (1 / (span - 1))
        critical[own] = largest.critical(1 - (1 - alpha) ** (span - 1), df)
    return p, critical * common_se / se


def joined(families: list[Family]) -> Family:
    parts = ([getattr(family.estimates, name) for family in families] for name in ("value", "se", "df"))
    functions = np.concatenate([family.functions for family in families])
    return Family(Estimates(*map(np.concatenate, parts)), functions, 1 + sum(family.levels - 1 for family in families))


def finite(df: Array) -> Array:
    """A z test has no df to show."""
    return np.where(np.isinf(df), np.nan, df)


def inferred(fit: Fit, family: Family, adjustment: str, alpha: float, question: Question) -> dict[str, Array]:
    """The columns that every table of pairs, contrasts, slopes or coefficients has. Ratios come in as logarithms."""
    estimates = family.estimates
    side = question.side
    p, critical = adjusted(fit, family, adjustment, alpha, side)
    margin = np.where(np.isnan(p), np.nan, critical * estimates.se)
    columns = {
        "estimate": estimates.value,
        "se": estimates.se,
        "statistic": estimates.t,
        "df": finite(estimates.df),
        "p": p,
        "ci_low": estimates.value - (np.inf if side < 0 else margin),
        "ci_high": estimates.value + (np.inf if side > 0 else margin),
    }
    if question.margin is not None:
        columns["p_equivalence"] = _equivalence_p(estimates, adjustment, question)
    if question.ratio:
        with np.errstate(over="ignore"):
            columns |= {name: np.exp(columns[name]) for name in ("estimate", "ci_low", "ci_high")}
        columns["se"] = columns["estimate"] * estimates.se
    return columns


def inferred_over(
    fit: Fit, families: list[Family], adjustment: str, alpha: float, question: Question
) -> list[dict[str, Array]]:
    """Each family's columns, adjusted within it or across all."""
    if question.adjust_over == "by":
        return [inferred(fit, family, adjustment, alpha, question) for family in families]
    columns = inferred(fit, joined(families), adjustment, alpha, question)
    ends = np.cumsum([len(family.functions) for family in families])[:-1]
    pieces = zip(*(np.split(values, ends) for values in columns.values()), strict=True)
    return [dict(zip(columns, piece, strict=True)) for piece in pieces]


def _equivalence_p(estimates: Estimates, adjustment: str, question: Question) -> Array:
    """The larger p of Schuirmann's two one-sided tests; with a side, that of non-inferiority."""
    assert question.margin is not None
    margin = np.log(question.margin) if question.ratio else question.margin
    worse = -question.side * estimates.value if question.side else np.abs(estimates.value)
    t = Estimates(worse - margin, estimates.se, estimates.df).t
    return adjust_p(special.stdtr(estimates.df, t), adjustment if adjustment in get_args(Adjustment) else "sidak")


def tested(fit: Fit, functions: Array, alpha: float) -> dict[str, Array]:
    """Each function by itself."""
    return inferred(fit, Family(fit.estimates(functions), functions), "none", alpha, USUAL)
