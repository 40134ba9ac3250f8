"""Formula text to a syntax tree."""

import re
import unicodedata
from dataclasses import dataclass

from .. import limits
from ..errors import AnovakitError

# A bare name is any run of characters that are not syntax, and may hold spaces: `Hair Color`.
_WORD = r"""[^\s~+\-*/:^|(),=`"']+"""
_TOKEN = re.compile(
    rf"""\s*(?:(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?(?![ ]*{_WORD}))
    |(?P<name>{_WORD}(?:[ ]+{_WORD})*)
    |`(?P<quoted>[^`]*)`
    |"(?P<double>(?:[^"\\]|\\.)*)"|'(?P<single>(?:[^'\\]|\\.)*)'
    |(?P<symbol>\*\*|[~+\-*/:^|(),=]))""",
    re.VERBOSE,
)
_BINDING = {"=": 1, "|": 2, "+": 3, "-": 3, "*": 4, "/": 4, ":": 5, "**": 7}
_UNARY = 6


@dataclass(frozen=True)
class Node:
    """An operator, `call`, `chain`, `name`, `number` or `text`, and where it stands in the formula.

    A chain is a run of operators of equal binding, kept flat so that a sum of a thousand terms is not
    a tree a thousand deep. Its `value` holds the operators, separated by spaces.
    """

    kind: str
    value: str
    start: int
    end: int
    args: tuple["Node", ...] = ()

    def links(self) -> list[tuple[str, "Node"]]:
        """For a chain: each operator with the operand on its right."""
        return list(zip(self.value.split(), self.args[1:], strict=True))


def complaint(text: str, at: Node, message: str) -> AnovakitError:
    """An error that underlines the offending part of the formula."""
    first = max(0, at.start - 60)
    line = re.sub(r"\s", " ", text[first : at.start + 70])
    marks = "^" * min(70, max(1, at.end - at.start))
    return AnovakitError(f"{message}\n    {line}\n    {' ' * (at.start - first)}{marks}")


def split(text: str) -> tuple[str, Node | None, Node]:
    """The normalised text, and the trees to the left and right of its `~`."""
    if not isinstance(text, str):
        raise AnovakitError('The formula comes first and is text: anova("score ~ group", data).')
    limits.at_most(len(text), limits.FORMULA_CHARACTERS, "characters of formula", "Use fewer terms.")
    parser = _Parser(unicodedata.normalize("NFC", text).strip())
    if not any(token.kind == "~" for token in parser.tokens):
        raise AnovakitError(f'The formula "{text}" has no `~`. Write the outcome first: "score ~ group".')
    left = None if parser.tokens[-1].kind == "~" else parser.expression(0)
    parser.expect("~")
    right = parser.expression(0)
    parser.expect("end")
    return parser.text, left, right


def _tokens(text: str) -> list[Node]:
    tokens, at = [], 0
    while at < len(text):
        match = _TOKEN.match(text, at)
        if match is None:
            raise complaint(text, Node("", "", at, len(text)), "This quotation mark is never closed.")
        kind = str(match.lastgroup)
        value, start, at = match[kind], match.end() - len(match[0].lstrip()), match.end()
        if kind == "symbol":
            kind = value = "**" if value == "^" else value
        elif kind in ("double", "single"):
            kind, value = "text", re.sub(r"""\\(["'\\])""", r"\1", value)
        tokens.append(Node(kind, value, start, at))
    return [*tokens, Node("end", "", len(text), len(text))]


class _Parser:
    """Precedence climbing over a stack of tokens."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = _tokens(text)[::-1]
        self.depth = 0

    def expect(self, kind: str) -> Node:
        token = self.tokens.pop()
        if token.kind != kind:
            wanted = {"end": "an operator such as `+`", "~": "an operator or `~`"}.get(kind, f"`{kind}`")
            fix = "Put a name that holds punctuation in backticks: `weight (kg)`."
            raise complaint(self.text, token, f"The formula needs {wanted} here. {fix}")
        return token

    def expression(self, floor: int) -> Node:
        self.depth += 1
        limits.at_most(self.depth, limits.FORMULA_NESTING, "levels of nesting", "Use fewer parentheses.")
        left = self.operand()
        while (binding := _BINDING.get(self.tokens[-1].kind, 0)) > floor:
            operators, operands = [], [left]
            while _BINDING.get(self.tokens[-1].kind) == binding:
                operators.append(self.tokens.pop().kind)
                operands.append(self.expression(binding - (operators[-1] == "**")))
            left = Node("chain", " ".join(operators), left.start, operands[-1].end, tuple(operands))
        self.depth -= 1
        return left

    def operand(self) -> Node:
        token = self.tokens.pop()
        if token.kind in ("+", "-"):
            inner = self.expression(_UNARY)
            return Node(token.kind, "", token.start, inner.end, (inner,))
        if token.kind == "(":
            inner = self.expression(0)
            return Node("(", "", token.start, self.expect(")").end, (inner,))
        if token.kind == "name" and self.tokens[-1].kind == "(":
            return self.call(token)
        if token.kind == "quoted":
            return Node("name", token.value.strip(), token.start, token.end)
        if token.kind in ("name", "number", "text"):
            return token
        fix = " For uncorrelated random effects write (1|id) + (0 + x|id)." * (token.kind == "|")
        raise complaint(self.text, token, f"The formula needs a column name here.{fix}")

    def call(self, name: Node) -> Node:
        self.tokens.pop()
        args = [self.expression(0)]
        while self.tokens[-1].kind == ",":
            self.tokens.pop()
            args.append(self.expression(0))
        end = self.expect(")").end
        if name.value == "Q" and [arg.kind for arg in args] == ["text"]:
            return Node("name", args[0].value.strip(), name.start, end)
        return Node("call", name.value, name.start, end, tuple(args))
