"""What a formula may compute from columns: arithmetic and a fixed list of functions."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from .. import limits
from .syntax import Node, complaint

FUNCTIONS = ("I", "log", "log2", "log10", "log1p", "sqrt", "exp", "abs", "center", "standardize", "scale")
_SYNONYMS = {"factor": "C", "as.factor": "C", "as_factor": "C", "ordered": "C"}
# What R's other spellings are here.
_EQUIVALENTS = {
    "Error": 'For repeated measures pass `subject="id"` and `within=`; for a split plot write + (1|block/plot).',
    "cbind": "For several outcomes use `anova_many`, and for repeated ones `wide=`.",
    "relevel": "For another reference level use `report.coefficients_as(...)`, or make the column a Categorical.",
    "interaction": "Write a:b.",
    "offset": "Subtract it from the outcome: I(y - x) ~ ...",
    "as.numeric": "Name the column in `covariates=`, or use `regress`.",
    "us": 'For an unstructured covariance pass `subject="id"` and `missing="model"`.',
    **dict.fromkeys(("ns", "bs", "s", "rcs"), "For a curve write poly(x, 3)."),
}
_OPERATORS: dict[str, Callable] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "**": operator.pow,
}
# What the arguments after x in poly(x, ...) mean by position. "extra" catches one too many.
_POLY_ARGUMENTS = ("degree", "raw", "extra")

Operand = TypeVar("Operand")  # anything with arithmetic: an array, or an engine's expression


@dataclass(frozen=True)
class Variable:
    """A column, or an expression over columns, under the name that the report gives it."""

    name: str
    node: Node  # without any C() or poly() around it
    columns: tuple[str, ...]
    is_factor: bool = False  # written C(x)
    degree: int = 0  # written poly(x, degree)
    raw_powers: bool = False  # written poly(x, degree, raw=True)

    @property
    def is_column(self) -> bool:
        return self.node.kind == "name" and not self.degree

    @property
    def is_orthogonal_polynomial(self) -> bool:
        return self.degree > 0 and not self.raw_powers

    @property
    def width(self) -> int:
        """How many columns of numbers it gives as a covariate."""
        return self.degree or 1


def column(name: str) -> Variable:
    """The variable that is just the column `name`."""
    return Variable(name, Node("name", name, 0, 0), (name,))


def function_name(node: Node) -> str:
    """The function that a node calls, without the `np.` that patsy's users write; "" if it is no call."""
    if node.kind != "call":
        return ""
    return _SYNONYMS.get(node.value) or node.value.removeprefix("np.").removeprefix("numpy.")


def variable(text: str, node: Node) -> Variable:
    """The variable of a name or call in the formula `text`, checked against the allowed functions."""
    if node.kind == "name" and (node.value == "." or "%in%" in node.value):
        raise complaint(text, node, "Name each predictor, and for b %in% a write a / b.")
    if node.kind == "name":
        return column(node.value)
    if function_name(node) == "C":
        return _factor(text, node)
    name = text[node.start : node.end]
    if function_name(node) == "poly":
        degree, raw_powers = _polynomial_options(text, node)
        base = node.args[0]
        return Variable(name, base, _required_columns(text, base, node), degree=degree, raw_powers=raw_powers)
    return Variable(name, node, _required_columns(text, node, node))


def _factor(text: str, call: Node) -> Variable:
    if [arg.kind for arg in call.args] != ["name"]:
        fix = "For another reference level or coding use `report.coefficients_as(...)`."
        raise complaint(text, call, f"`C()` takes one column name. {fix}")
    name = call.args[0].value
    return Variable(name, call.args[0], (name,), is_factor=True)


def _polynomial_options(text: str, call: Node) -> tuple[int, bool]:
    """The degree of a call of poly(), and whether it asks for raw powers."""
    options = {}
    for meaning, arg in zip(_POLY_ARGUMENTS, call.args[1:], strict=False):
        if arg.is_binary("="):
            keyword, value = arg.args
            options[keyword.value] = value.value
        else:
            options[meaning] = arg.value
    degree = options.pop("degree", "")
    raw = options.pop("raw", "false").lower()  # Python's True, or R's TRUE
    valid_degrees = [str(valid) for valid in range(1, limits.POLYNOMIAL_DEGREE + 1)]
    if options or degree not in valid_degrees or raw not in ("true", "false"):
        usage = f"Write poly(x, 2) or poly(x, 2, raw=True), with a degree from 1 to {limits.POLYNOMIAL_DEGREE}."
        raise complaint(text, call, usage)
    return int(degree), raw == "true"


def _required_columns(text: str, expression: Node, call: Node) -> tuple[str, ...]:
    """Each column of an expression once. Without any, `call` is a constant and is refused."""
    columns = tuple(dict.fromkeys(_checked_columns(text, expression)))
    if not columns:
        raise complaint(text, call, "This expression uses no column. Remove it.")
    return columns


def _checked_columns(text: str, node: Node) -> list[str]:
    """The columns of an expression, each of whose parts must be something that `evaluate` knows."""
    if node.kind == "name":
        return [node.value]
    if function_name(node) in _EQUIVALENTS:
        raise complaint(text, node, f"`{node.value}()` is R's. {_EQUIVALENTS[node.value]}")
    if node.kind == "call" and function_name(node) not in FUNCTIONS:
        allowed = ", ".join((*FUNCTIONS, "poly", "C", "Q"))
        fix = "If this is a column name, put it in backticks."
        raise complaint(text, node, f"`{node.value}` cannot be called here. Formulas know {allowed}. {fix}")
    if node.kind == "call" and len(node.args) != 1:
        raise complaint(text, node, f"`{node.value}` takes one argument.")
    has_model_operator = node.kind == "chain" and any(symbol not in _OPERATORS for symbol, _ in node.links())
    if node.kind == "text" or has_model_operator:
        raise complaint(text, node, "Only columns, numbers and + - * / ** can stand inside a function.")
    return [name for arg in node.args for name in _checked_columns(text, arg)]


def evaluate(
    node: Node,
    columns: Mapping[str, Operand],
    call: Callable[[Node, Operand], Operand],
    constant: Callable[[float], Operand],
) -> Operand:
    """Compute a checked expression over arrays or over an engine's expressions.

    `call(node, argument)` applies the function of a call node, and `constant` makes an operand of a number.
    """
    if node.kind == "name":
        return columns[node.value]
    if node.kind == "number":
        return constant(float(node.value))
    result = evaluate(node.args[0], columns, call, constant)
    if node.kind == "chain":
        for symbol, operand in node.links():
            result = _OPERATORS[symbol](result, evaluate(operand, columns, call, constant))
        return result
    if node.kind == "-":
        return _OPERATORS["*"](result, -1)  # not every engine's expression has a unary minus
    if node.kind == "call" and function_name(node) != "I":
        return call(node, result)
    return result  # parentheses, a plus sign and I() change nothing
