"""A transformed outcome's way back to its own units."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..aliases import Array
from ..numerics import inf_where_too_large, nan_where_undefined
from .syntax import Node
from .terms import Formula
from .variables import evaluate, function_name

_INVERSES: dict[str, Callable[[Array], Array]] = {
    "log": np.exp,
    "log2": lambda values: 2**values,
    "log10": lambda values: 10**values,
    "log1p": lambda values: np.exp(values) - 1,
    "sqrt": lambda values: _not_negative(values) ** 2,
    "exp": np.log,
    "I": lambda values: values,
}
_LOG_OF_BASE = {"log": 1.0, "log1p": 1.0, "log2": np.log(2), "log10": np.log(10)}
_IMAGINARY_STEP = 1e-30  # the imaginary part of f(x + ih) / h is the derivative, with no digits lost to a difference


class Transform(NamedTuple):
    node: Node
    original: str  # what it is a transform of, as typed

    @property
    def log_of_base(self) -> float | None:
        """Where it is a logarithm, whose differences are ratios."""
        return _LOG_OF_BASE.get(function_name(self.node))

    @property
    def is_logarithm(self) -> bool:
        """Of the original itself, with nothing added to it."""
        return function_name(self.node) in ("log", "log2", "log10") and _operand(self.node.args[0]) is None

    @nan_where_undefined
    @inf_where_too_large
    def back(self, values: Array) -> Array:
        return _undone(self.node, values)

    @nan_where_undefined
    def forth(self, value: float) -> float:
        return float(_applied(self.node, np.float64(value)))

    def back_slope(self, values: Array) -> Array:
        return self.back(values + _IMAGINARY_STEP * 1j).imag / _IMAGINARY_STEP


def transform_of(formula: Formula) -> Transform | None:
    """None for an outcome that is a column, a rescaled one, or a score made of several, such as I(post - pre)."""
    if formula.outcome is None or not _bends(formula.outcome.node):
        return None
    inner = _innermost(formula.outcome.node)
    original = inner.value if inner.kind == "name" else formula.text[inner.start : inner.end]
    return Transform(formula.outcome.node, original)


def _has_column(node: Node) -> bool:
    return node.kind == "name" or any(map(_has_column, node.args))


def _operand(node: Node) -> Node | None:
    """The one part of a step that holds columns, if the step can be undone."""
    parts = [part for part in node.args if _has_column(part)]
    is_known = node.kind != "call" or function_name(node) in _INVERSES
    return parts[0] if is_known and len(parts) == 1 else None


def _innermost(node: Node) -> Node:
    operand = _operand(node)
    return node if operand is None else _innermost(operand)


def _bends(node: Node) -> bool:
    """Whether any step that can be undone is more than a change of unit."""
    operand = _operand(node)
    if operand is None:
        return False
    if node.kind == "call" and function_name(node) != "I":
        return True
    if node.kind == "chain" and any(
        symbol == "**" or (symbol, part) == ("/", operand) for symbol, part in node.links()
    ):
        return True
    return _bends(operand)


def _not_negative(values: Array) -> Array:
    """An interval's end may lie where the transform has no values."""
    return np.where(values.real < 0, 0, values)


def _constant(node: Node) -> Array:
    return evaluate(node, {}, lambda call, value: getattr(np, function_name(call))(value), np.asarray)


def _applied(node: Node, value: np.float64) -> Array:
    """The transform of a value of its innermost part."""
    operand = _operand(node)
    if operand is None:
        return np.asarray(value)
    stand_in = Node("number", repr(float(_applied(operand, value))), operand.start, operand.end)
    return _constant(replace(node, args=tuple(stand_in if part == operand else part for part in node.args)))


def _undone(node: Node, values: Array) -> Array:
    operand = _operand(node)
    if operand is None:
        return values
    if node.kind == "call":
        values = _INVERSES[function_name(node)](values)
    elif node.kind == "-":
        values = -values
    elif node.kind == "chain":
        values = _undone_chain(node, operand, values)
    return _undone(operand, values)


def _undone_chain(chain: Node, operand: Node, values: Array) -> Array:
    """A chain is worked from the left, and so is undone from the right."""
    position = chain.args.index(operand)
    links = list(chain.links())
    for symbol, right in reversed(links[position:]):
        values = _left_of(symbol, _constant(right), values)
    if position == 0:
        return values
    symbols = " ".join(symbol for symbol, _ in links[: position - 1])
    left = _constant(Node("chain", symbols, chain.start, chain.end, chain.args[:position]))
    return _right_of(links[position - 1][0], left, values)


def _left_of(symbol: str, right: Array, result: Array) -> Array:
    """x, where `x symbol right` gives the result."""
    match symbol:
        case "+":
            return result - right
        case "-":
            return result + right
        case "*":
            return result / right
        case "/":
            return result * right
    return _not_negative(result) ** (1 / right)


def _right_of(symbol: str, left: Array, result: Array) -> Array:
    """x, where `left symbol x` gives the result."""
    match symbol:
        case "+" | "*":
            return _left_of(symbol, left, result)
        case "-":
            return left - result
        case "/":
            return left / result
    return np.log(result) / np.log(left)
