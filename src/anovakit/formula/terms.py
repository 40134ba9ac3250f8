"""Syntax tree to model terms, by the algebra of patsy's operators."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TypeAlias

from .. import limits
from ..errors import AnovakitError
from .syntax import Node, complaint, split
from .variables import Variable, variable

Term: TypeAlias = tuple[str, ...]
_NameSet: TypeAlias = frozenset[str]  # a term while it is built, since a:b and b:a are the same

_REMEMBERED_FORMULAS = 64  # a simulation expands the same few formulas thousands of times


@dataclass(frozen=True)
class RandomTerm:
    """`(1 + slopes | group)`. A group of several columns is their combination."""

    group: Term
    intercept: bool
    slopes: tuple[str, ...]


@dataclass(frozen=True)
class Formula:
    """What a formula says, before any data are seen."""

    text: str
    outcome: Variable | None
    terms: tuple[Term, ...]
    intercept: bool
    variables: dict[str, Variable]  # of the fixed terms and random slopes, in the order typed
    random: tuple[RandomTerm, ...]


@dataclass
class _Sum:
    """What a part of the right-hand side expands to."""

    terms: list[_NameSet] = field(default_factory=list)
    intercept: bool | None = None  # None where the text says nothing
    random: list[RandomTerm] = field(default_factory=list)

    @property
    def is_predictors_only(self) -> bool:
        return bool(self.terms) and self.intercept is None and not self.random

    def plus(self, other: "_Sum") -> "_Sum":
        intercept = self.intercept if other.intercept is None else other.intercept
        return _Sum(_unique(self.terms + other.terms), intercept, self.random + other.random)

    def minus(self, other: "_Sum") -> "_Sum":
        intercept = self.intercept if other.intercept is None else not other.intercept
        kept = [term for term in self.terms if term not in other.terms]
        return _Sum(kept, intercept, self.random)


def spell(term: Term) -> str:
    """A term as it is printed."""
    return ":".join(term) or "Intercept"


def parse(text: str) -> Formula:
    """Read a formula.

    >>> parse("y ~ a * b - 1").terms
    (('a',), ('b',), ('a', 'b'))
    """
    return _expand(*split(text))


@lru_cache(maxsize=_REMEMBERED_FORMULAS)
def _expand(text: str, left: Node | None, right: Node) -> Formula:
    algebra = _Algebra(text)
    model = algebra.expand(right)
    if not model.terms and not model.random and not model.intercept:
        raise AnovakitError(f'The formula "{text}" has no predictor. Name one after the `~`.')
    terms = tuple(algebra.in_typed_order(term) for term in _margins_first(model.terms))
    random = tuple(dict.fromkeys(model.random))

    # A variable that was subtracted, or typed only to be subtracted, is no part of the model.
    used = {name for term in terms for name in term}
    used |= {slope for term in random for slope in term.slopes}
    variables = {name: predictor for name, predictor in algebra.variables.items() if name in used}

    outcome = None if left is None else _outcome(text, left)
    if outcome is not None and outcome.name in variables:
        raise AnovakitError(f"`{outcome.name}` stands on both sides of the `~`. Remove it from the right.")
    return Formula(text, outcome, terms, model.intercept is not False, variables, random)


def _outcome(text: str, node: Node) -> Variable:
    while node.kind == "(":
        node = node.args[0]
    if node.kind not in ("name", "call"):
        fix = "Put arithmetic in I(...), an unusual name in backticks, and many outcomes in `anova_many`."
        raise complaint(text, node, f"One outcome stands before the `~`. {fix}")
    outcome = variable(text, node)
    if outcome.is_factor or outcome.degree:
        raise complaint(text, node, "The outcome is one column of numbers, so it cannot be C() or poly().")
    return outcome


def _margins_first(terms: list[_NameSet]) -> list[_NameSet]:
    """The typed order, except that an interaction waits for the terms that it contains."""

    def turn(term: _NameSet) -> tuple[int, int]:
        last_margin = max(position for position, other in enumerate(terms) if other <= term)
        return last_margin, len(term)

    return sorted(terms, key=turn)


def _unique(terms: Iterable[_NameSet]) -> list[_NameSet]:
    """Each term once. Limits are checked on the way, so that a huge expansion stops early."""
    seen: dict[_NameSet, None] = {}
    for term in terms:
        seen[term] = None
        limits.at_most(len(term), limits.INTERACTION_ORDER, "variables in one interaction", "Cross fewer.")
        if len(seen) > limits.TERMS:
            fix = "Cross fewer factors, or keep the low-order interactions: (a + b + c) ** 2."
            raise AnovakitError(f"The formula expands to over {limits.TERMS:,} terms, the limit. {fix}")
    return list(seen)


def _interactions(left: list[_NameSet], right: list[_NameSet]) -> list[_NameSet]:
    """(a + b):c = a:c + b:c"""
    return _unique(first | second for first in left for second in right)


def _crossed(left: list[_NameSet], right: list[_NameSet]) -> list[_NameSet]:
    """a * b = a + b + a:b"""
    return sorted(_unique(left + right + _interactions(left, right)), key=len)


def _nested(outer: list[_NameSet], inner: list[_NameSet]) -> list[_NameSet]:
    """(a + b) / c = a + b + a:b:c"""
    parents = frozenset().union(*outer)
    return _unique(outer + [parents | term for term in inner])


def _crossed_up_to(terms: list[_NameSet], order: int) -> list[_NameSet]:
    """(a + b + c) ** 2 = a + b + c + a:b + a:c + b:c"""
    result = terms
    for _ in range(order - 1):
        grown = _unique(result + _interactions(result, terms))
        if len(grown) == len(result):
            break
        result = grown
    return sorted(result, key=len)


def _uncorrelated(term: RandomTerm) -> list[RandomTerm]:
    """(x||id) = (1|id) + (0 + x|id)"""
    intercepts = [RandomTerm(term.group, True, ())] if term.intercept else []
    return intercepts + [RandomTerm(term.group, False, (slope,)) for slope in term.slopes]


class _Algebra:
    """Expands trees to terms, and keeps the variables that it meets in the order typed."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.variables: dict[str, Variable] = {}

    def in_typed_order(self, term: _NameSet) -> Term:
        return tuple(name for name in self.variables if name in term)

    def expand(self, node: Node) -> _Sum:
        if node.kind in ("name", "call"):
            return self.main_effect(node)
        if node.kind == "number" and node.value in ("0", "1"):
            return _Sum(intercept=node.value == "1")
        if node.kind == "(" and node.args[0].is_binary("|"):
            effects, groups = node.args[0].args
            return _Sum(random=self.random_terms(effects, groups))
        if node.kind == "(" and node.args[0].is_binary("||"):
            return _Sum(random=[part for term in self.random_terms(*node.args[0].args) for part in _uncorrelated(term)])
        if node.kind in ("(", "+"):
            return self.expand(node.args[0])
        if node.kind == "-" and node.args[0].kind == "number":  # a leading -1
            return _Sum().minus(self.expand(node.args[0]))
        if node.kind == "chain":
            total = self.expand(node.args[0])
            for symbol, operand in node.links():
                total = self.apply(total, symbol, operand, node)
            return total
        fix = "Put arithmetic in I(...), and an unusual column name in backticks."
        raise complaint(self.text, node, f"This is not a model term. {fix}")

    def main_effect(self, node: Node) -> _Sum:
        predictor = variable(self.text, node)
        # C(x) in one place makes x a factor in every place.
        if predictor.is_factor or predictor.name not in self.variables:
            self.variables[predictor.name] = predictor
        return _Sum([frozenset([predictor.name])])

    def apply(self, left: _Sum, symbol: str, operand: Node, chain: Node) -> _Sum:
        """One operator of `chain`, between what came before it and its right operand."""
        if symbol in ("|", "||", "="):
            fix = "A random term is written in parentheses: (1|block)."
            raise complaint(self.text, chain, f"`{symbol}` cannot stand here. {fix}")
        if symbol == "**":
            self.require_predictors(symbol, chain, left)
            return _Sum(_crossed_up_to(left.terms, self.highest_order(left, operand, chain)))
        right = self.expand(operand)
        if symbol == "+":
            return left.plus(right)
        if symbol == "-" and not right.random:
            return left.minus(right)
        self.require_predictors(symbol, chain, left, right)
        if symbol == "/":
            return _Sum(_nested(left.terms, right.terms))
        if symbol == ":":
            return _Sum(_interactions(left.terms, right.terms))
        return _Sum(_crossed(left.terms, right.terms))

    def require_predictors(self, symbol: str, chain: Node, *sides: _Sum) -> None:
        if not all(side.is_predictors_only for side in sides):
            fix = "Join random terms, 0 and 1 with `+`, and put arithmetic in I(...)."
            raise complaint(self.text, chain, f"`{symbol}` needs predictors on both sides. {fix}")

    def highest_order(self, base: _Sum, exponent: Node, chain: Node) -> int:
        """How many terms of `base` a power crosses at a time."""
        is_positive_integer = exponent.kind == "number" and exponent.value.lstrip("0").isdigit()
        # By the algebra x**2 is just x, which is never what its writer meant.
        if len(base.terms) == 1 or not is_positive_integer:
            fix = "For a square write I(x**2) or poly(x, 2); for all two-way interactions, (a + b + c)**2."
            raise complaint(self.text, chain, f"Outside I(...), a power crosses the terms of a sum. {fix}")
        return int(min(float(exponent.value), len(base.terms)))  # int() refuses thousands of digits

    def random_terms(self, effects: Node, groups: Node) -> list[RandomTerm]:
        """`(effects | groups)`: one term for each group, of which block/plot has two."""
        varying = self.expand(effects)
        group_algebra = _Algebra(self.text)  # apart, since grouping columns are no predictors
        grouping = group_algebra.expand(groups)

        has_interaction = any(len(term) > 1 for term in varying.terms)
        if varying.random or has_interaction or not (varying.terms or varying.intercept):
            raise complaint(self.text, effects, "Random effects are 1 or a sum of predictors: (time|id).")
        are_columns = all(group.is_column for group in group_algebra.variables.values())
        if grouping.random or not grouping.terms or not are_columns:
            raise complaint(self.text, groups, "Grouping columns follow the bar: (1|block) or (1|block/plot).")

        slopes = tuple(name for term in varying.terms for name in term)
        has_intercept = varying.intercept is not False
        return [RandomTerm(group_algebra.in_typed_order(group), has_intercept, slopes) for group in grouping.terms]
