"""Syntax tree to model terms, by the algebra of patsy's operators."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

from .. import limits
from ..errors import AnovakitError
from .syntax import Node, complaint, split
from .variables import Variable, variable

Term = tuple[str, ...]


@dataclass(frozen=True)
class RandomTerm:
    """`(1 + slopes | group)`. A group of several columns is their combination."""

    group: Term
    intercept: bool
    slopes: tuple[str, ...]


@dataclass(frozen=True)
class Formula:
    text: str
    outcome: Variable | None
    terms: tuple[Term, ...]
    intercept: bool
    variables: dict[str, Variable]  # of the fixed terms and random slopes, in the order typed
    random: tuple[RandomTerm, ...]


@dataclass
class _Sum:
    terms: list[frozenset[str]] = field(default_factory=list)
    intercept: bool | None = None  # None where the text says nothing
    random: list[RandomTerm] = field(default_factory=list)


def spell(term: Term) -> str:
    return ":".join(term) or "Intercept"


def parse(text: str) -> Formula:
    """Read a formula.

    >>> parse("y ~ a * b - 1").terms
    (('a',), ('b',), ('a', 'b'))
    """
    return _expand(*split(text))


@lru_cache(maxsize=64)
def _expand(text: str, left: Node | None, right: Node) -> Formula:
    algebra = _Algebra(text)
    total = algebra.sum(right)
    if not total.terms and not total.random:
        raise AnovakitError(f'The formula "{text}" has no predictor. Name one after the `~`.')
    terms = tuple(algebra.ordered(term) for term in _margins_first(total.terms))
    used = {name for term in terms for name in term} | {s for term in total.random for s in term.slopes}
    variables = {name: found for name, found in algebra.variables.items() if name in used}
    outcome = None if left is None else _outcome(text, left)
    if outcome is not None and outcome.name in variables:
        raise AnovakitError(f"`{outcome.name}` stands on both sides of the `~`. Remove it from the right.")
    random = tuple(dict.fromkeys(total.random))
    return Formula(text, outcome, terms, total.intercept is not False, variables, random)


def _outcome(text: str, node: Node) -> Variable:
    while node.kind == "(":
        node = node.args[0]
    if node.kind not in ("name", "call"):
        fix = "Put arithmetic in I(...), an unusual name in backticks, and many outcomes in `anova_many`."
        raise complaint(text, node, f"One outcome stands before the `~`. {fix}")
    found = variable(text, node)
    if found.is_factor or found.degree:
        raise complaint(text, node, "The outcome is one column of numbers, so it cannot be C() or poly().")
    return found


def _margins_first(terms: list[frozenset[str]]) -> list[frozenset[str]]:
    """The typed order, except that an interaction waits for the terms that it contains."""
    last = [max(i for i, other in enumerate(terms) if other <= term) for term in terms]
    return [terms[i] for i in sorted(range(len(terms)), key=lambda i: (last[i], len(terms[i])))]


def _unique(terms: Iterable[frozenset[str]]) -> list[frozenset[str]]:
    found: dict[frozenset[str], None] = {}
    for term in terms:
        found[term] = None
        limits.at_most(len(term), limits.INTERACTION_ORDER, "variables in one interaction", "Cross fewer.")
        if len(found) > limits.TERMS:
            fix = "Cross fewer factors, or keep the low-order interactions: (a + b + c) ** 2."
            raise AnovakitError(f"The formula expands to over {limits.TERMS:,} terms, the limit. {fix}")
    return list(found)


class _Algebra:
    def __init__(self, text: str) -> None:
        self.text = text
        self.variables: dict[str, Variable] = {}

    def ordered(self, term: frozenset[str]) -> Term:
        return tuple(name for name in self.variables if name in term)

    def sum(self, node: Node) -> _Sum:
        if node.kind in ("name", "call"):
            found = variable(self.text, node)
            if found.is_factor or found.name not in self.variables:
                self.variables[found.name] = found
            return _Sum([frozenset([found.name])])
        if node.kind == "number" and node.value in ("0", "1"):
            return _Sum(intercept=node.value == "1")
        if node.kind == "(" and node.args[0].kind == "chain" and node.args[0].value == "|":
            return _Sum(random=self.random(*node.args[0].args))
        if node.kind in ("(", "+"):
            return self.sum(node.args[0])
        if node.kind == "-" and node.args[0].kind == "number":
            return self.combine(_Sum(), "-", node.args[0], node)
        if node.kind == "chain":
            total = self.sum(node.args[0])
            for symbol, operand in node.links():
                total = self.combine(total, symbol, operand, node)
            return total
        fix = "Put arithmetic in I(...), and an unusual column name in backticks."
        raise complaint(self.text, node, f"This is not a model term. {fix}")

    def combine(self, left: _Sum, symbol: str, operand: Node, whole: Node) -> _Sum:
        if symbol in ("|", "="):
            fix = "A random term is written in parentheses: (1|block)."
            raise complaint(self.text, whole, f"`{symbol}` cannot stand here. {fix}")
        right = left if symbol == "**" else self.sum(operand)
        if symbol == "+":
            intercept = left.intercept if right.intercept is None else right.intercept
            return _Sum(_unique(left.terms + right.terms), intercept, left.random + right.random)
        if symbol == "-" and not right.random:
            intercept = left.intercept if right.intercept is None else not right.intercept
            return _Sum([term for term in left.terms if term not in right.terms], intercept, left.random)
        if any(side.random or side.intercept is not None or not side.terms for side in (left, right)):
            fix = "Join random terms, 0 and 1 with `+`, and put arithmetic in I(...)."
            raise complaint(self.text, whole, f"`{symbol}` needs predictors on both sides. {fix}")
        if symbol == "**":
            return _Sum(self.power(left.terms, operand, whole))
        if symbol == "/":
            parents = frozenset().union(*left.terms)
            return _Sum(_unique(left.terms + [parents | term for term in right.terms]))
        products = _unique(a | b for a in left.terms for b in right.terms)
        if symbol == ":":
            return _Sum(products)
        return _Sum(sorted(_unique(left.terms + right.terms + products), key=len))

    def power(self, terms: list[frozenset[str]], exponent: Node, whole: Node) -> list[frozenset[str]]:
        if len(terms) == 1 or exponent.kind != "number" or not exponent.value.lstrip("0").isdigit():
            fix = "For a square write I(x**2) or poly(x, 2); for all two-way interactions, (a + b + c)**2."
            raise complaint(self.text, whole, f"Outside I(...), a power crosses the terms of a sum. {fix}")
        result = terms
        for _ in range(int(min(float(exponent.value), len(terms))) - 1):
            grown = _unique(result + _unique(a | b for a in result for b in terms))
            if len(grown) == len(result):
                break
            result = grown
        return sorted(result, key=len)

    def random(self, effects: Node, groups: Node) -> list[RandomTerm]:
        inside, grouping = self.sum(effects), _Algebra(self.text)
        outside = grouping.sum(groups)
        if inside.random or any(len(t) > 1 for t in inside.terms) or not (inside.terms or inside.intercept):
            raise complaint(self.text, effects, "Random effects are 1 or a sum of predictors: (time|id).")
        if outside.random or not outside.terms or not all(v.is_column for v in grouping.variables.values()):
            raise complaint(self.text, groups, "Grouping columns follow the bar: (1|block) or (1|block/plot).")
        slopes = tuple(name for term in inside.terms for name in term)
        return [RandomTerm(grouping.ordered(g), inside.intercept is not False, slopes) for g in outside.terms]
