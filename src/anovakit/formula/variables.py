"""What a formula may compute from columns: arithmetic and a fixed list of functions."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from .. import limits
from .syntax import Node, complaint

FUNCTIONS = ("I", "log", "log2", "log10", "sqrt", "exp", "abs", "center", "standardize")
_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "**": operator.pow,
}


@dataclass(frozen=True)
class Variable:
    """A column, or an expression over columns, under the name that the report gives it."""

    name: str
    node: Node
    columns: tuple[str, ...]
    is_factor: bool = False  # written C(x)
    degree: int = 0  # written poly(x, degree)
    raw_powers: bool = False

    @property
    def is_column(self) -> bool:
        return self.node.kind == "name" and not self.degree

    @property
    def width(self) -> int:
        return self.degree or 1


def column(name: str) -> Variable:
    return Variable(name, Node("name", name, 0, 0), (name,))


def function_name(node: Node) -> str:
    return node.value.removeprefix("np.").removeprefix("numpy.") if node.kind == "call" else ""


def variable(text: str, node: Node) -> Variable:
    """Check a name or call against the allow-list."""
    if node.kind == "name":
        return column(node.value)
    if function_name(node) == "C":
        if [arg.kind for arg in node.args] != ["name"]:
            fix = "For another reference level or coding use `report.coefficients_as(...)`."
            raise complaint(text, node, f"`C()` takes one column name. {fix}")
        name = node.args[0].value
        return Variable(name, node.args[0], (name,), is_factor=True)
    name = text[node.start : node.end]
    inner, degree, raw = _polynomial(text, node) if function_name(node) == "poly" else (node, 0, False)
    columns = tuple(dict.fromkeys(_columns(text, inner)))
    if not columns:
        raise complaint(text, node, "This expression uses no column. Remove it.")
    return Variable(name, inner, columns, degree=degree, raw_powers=raw)


def _polynomial(text: str, node: Node) -> tuple[Node, int, bool]:
    given = {}
    for position, arg in zip(("degree", "raw", "extra"), node.args[1:], strict=False):
        named = arg.kind == "chain" and arg.value == "="
        given[arg.args[0].value if named else position] = arg.args[1].value if named else arg.value
    degree, raw = given.pop("degree", ""), given.pop("raw", "false").lower()
    if given or degree not in map(str, range(1, limits.POLYNOMIAL_DEGREE + 1)) or raw not in ("true", "false"):
        usage = f"Write poly(x, 2) or poly(x, 2, raw=True), with a degree from 1 to {limits.POLYNOMIAL_DEGREE}."
        raise complaint(text, node, usage)
    return node.args[0], int(degree), raw == "true"


def _columns(text: str, node: Node) -> list[str]:
    if node.kind == "call" and function_name(node) not in FUNCTIONS:
        allowed = ", ".join((*FUNCTIONS, "poly", "C", "Q"))
        fix = "If this is a column name, put it in backticks."
        raise complaint(text, node, f"`{node.value}` cannot be called here. Formulas know {allowed}. {fix}")
    if node.kind == "call" and len(node.args) != 1:
        raise complaint(text, node, f"`{node.value}` takes one argument.")
    if node.kind == "text" or (node.kind == "chain" and not set(node.value.split()) <= set(_OPERATORS)):
        raise complaint(text, node, "Only columns, numbers and + - * / ** can stand inside a function.")
    return [node.value] if node.kind == "name" else [c for arg in node.args for c in _columns(text, arg)]


def evaluate(node: Node, columns: Mapping[str, Any], call: Callable[[Node, Any], Any]) -> Any:
    """Compute a checked expression over anything with arithmetic: arrays, engine expressions, R code.

    `call(node, argument)` applies a function, and turns the text of a number node into a number.
    """
    if node.kind == "name":
        return columns[node.value]
    if node.kind == "number":
        return call(node, node.value)
    result = evaluate(node.args[0], columns, call)
    if node.kind == "chain":
        for symbol, operand in node.links():
            result = _OPERATORS[symbol](result, evaluate(operand, columns, call))
    elif node.kind == "-":
        result = result * -1
    elif function_name(node) not in ("", "I"):
        result = call(node, result)
    return result
