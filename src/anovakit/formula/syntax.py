"""Formula text to a syntax tree."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal, TypeAlias

from .. import limits
from ..errors import AnovakitError

NodeKind: TypeAlias = Literal["name", "number", "text", "call", "chain", "(", "+", "-"]

# A run of characters that are neither space nor syntax.
_WORD = r"""[^\s~+\-*/:^|(),=`"']+"""
_TOKEN = re.compile(
    rf"""\s*(?:
      # 2, 0.5 or 1e-3, unless a word follows, as in the names 2nd and 5 mg
      (?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?(?![ ]*{_WORD}))
      # a bare name, which may hold spaces: Hair Color
    | (?P<name>{_WORD}(?:[ ]+{_WORD})*)
      # any name in backticks
    | `(?P<quoted>[^`]*)`
      # text in double or single quotes, where a backslash escapes
    | "(?P<double>(?:[^"\\]|\\.)*)"
    | '(?P<single>(?:[^'\\]|\\.)*)'
    | (?P<symbol>\*\*|\|\||[~+\-*/:^|(),=])
    )""",
    re.VERBOSE,
)
_ESCAPED = re.compile(r"""\\(["'\\])""")  # a backslash before a quotation mark or another backslash

# How tightly each operator holds its operands. As in R, a sign binds less than a power: -x**2 is -(x**2).
_BINDING = {"=": 1, "|": 2, "||": 2, "+": 3, "-": 3, "*": 4, "/": 4, ":": 5, "**": 7}
_SIGN_BINDING = 6
_NO_BINDING = 0

# Characters of a long formula that an error shows, before the fault and from its start.
_SHOWN_BEFORE = 60
_SHOWN_AFTER = 70


@dataclass(frozen=True)
class Token:
    """A `name`, `quoted` name, `number`, `text` or the `end`. The kind of a symbol is the symbol itself."""

    kind: str
    value: str
    start: int
    end: int


@dataclass(frozen=True)
class Node:
    """A part of the formula, and where it stands in the text. The kinds `+` and `-` are signs.

    A chain is a run of operators of equal binding, kept flat so that a sum of a thousand terms is not
    a tree a thousand deep. Its `value` holds the operators, separated by spaces.
    """

    kind: NodeKind
    value: str
    start: int
    end: int
    args: tuple["Node", ...] = ()

    def links(self) -> list[tuple[str, "Node"]]:
        """For a chain: each operator with the operand on its right."""
        return list(zip(self.value.split(), self.args[1:], strict=True))

    def is_binary(self, symbol: str) -> bool:
        """Whether this is two operands joined by `symbol`."""
        return self.kind == "chain" and self.value == symbol


def complaint(text: str, at: Node | Token, message: str) -> AnovakitError:
    """An error that underlines the offending part of the formula."""
    first = max(0, at.start - _SHOWN_BEFORE)
    excerpt = text[first : at.start + _SHOWN_AFTER]
    line = re.sub(r"\s", " ", excerpt)  # a tab or line break would move the marks
    indent = " " * (at.start - first)
    marks = "^" * min(_SHOWN_AFTER, max(1, at.end - at.start))
    return AnovakitError(f"{message}\n    {line}\n    {indent}{marks}")


def split(text: str) -> tuple[str, Node | None, Node]:
    """The normalised text, and the trees to the left and right of its `~`."""
    if not isinstance(text, str):
        raise AnovakitError('The formula comes first and is text: anova("score ~ group", data).')
    limits.at_most(len(text), limits.FORMULA_CHARACTERS, "characters of formula", "Use fewer terms.")
    parser = _Parser(unicodedata.normalize("NFC", text).strip())
    if not any(token.kind == "~" for token in parser.unread):
        raise AnovakitError(f'The formula "{text}" has no `~`. Write the outcome first: "score ~ group".')
    left = None if parser.next_kind == "~" else parser.expression()
    parser.expect("~")
    right = parser.expression()
    parser.expect("end")
    return parser.text, left, right


def _tokenise(text: str) -> list[Token]:
    tokens = []
    position = 0
    while position < len(text):
        match = _TOKEN.match(text, position)
        if match is None:  # every character but a lone quotation mark starts some token
            rest = Token("text", "", position, len(text))
            raise complaint(text, rest, "This quotation mark is never closed.")
        tokens.append(_token(match))
        position = match.end()
    tokens.append(Token("end", "", len(text), len(text)))
    return tokens


def _token(match: re.Match[str]) -> Token:
    kind = str(match.lastgroup)
    value = match[kind]
    end = match.end()
    start = end - len(match[0].lstrip())
    if kind == "symbol":
        symbol = "**" if value == "^" else value  # R's power and Python's are one
        return Token(symbol, symbol, start, end)
    if kind in ("double", "single"):
        return Token("text", _ESCAPED.sub(r"\1", value), start, end)
    return Token(kind, value, start, end)


class _Parser:
    """Precedence climbing over a stack of tokens."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.unread = _tokenise(text)[::-1]  # the next token is on top
        self.depth = 0

    @property
    def next_kind(self) -> str:
        return self.unread[-1].kind

    @property
    def next_binding(self) -> int:
        return _BINDING.get(self.next_kind, _NO_BINDING)

    def expect(self, kind: str) -> Token:
        token = self.unread.pop()
        if token.kind != kind:
            wanted = {"end": "an operator such as `+`", "~": "an operator or `~`"}.get(kind, f"`{kind}`")
            fix = "Put a name that holds punctuation in backticks: `weight (kg)`."
            raise complaint(self.text, token, f"The formula needs {wanted} here. {fix}")
        return token

    def expression(self, floor: int = _NO_BINDING) -> Node:
        """Read on for as long as the operators bind more tightly than `floor`."""
        self.depth += 1
        limits.at_most(self.depth, limits.FORMULA_NESTING, "levels of nesting", "Use fewer parentheses.")
        tree = self.operand()
        while self.next_binding > floor:
            tree = self.chain(tree)
        self.depth -= 1
        return tree

    def chain(self, first: Node) -> Node:
        """Join to `first` the run of equally binding operators that comes next."""
        binding = self.next_binding
        symbols = []
        operands = [first]
        while self.next_binding == binding:
            symbol = self.unread.pop().kind
            # Powers group from the right, so an exponent takes in any further power.
            floor = binding - 1 if symbol == "**" else binding
            symbols.append(symbol)
            operands.append(self.expression(floor))
        return Node("chain", " ".join(symbols), first.start, operands[-1].end, tuple(operands))

    def operand(self) -> Node:
        token = self.unread.pop()
        match token.kind:
            case "+" | "-":
                signed = self.expression(_SIGN_BINDING)
                sign: NodeKind = "+" if token.kind == "+" else "-"
                return Node(sign, "", token.start, signed.end, (signed,))
            case "(":
                inner = self.expression()
                closing = self.expect(")")
                return Node("(", "", token.start, closing.end, (inner,))
            case "name" if self.next_kind == "(":
                return self.call(token)
            case "name" | "quoted":
                return Node("name", token.value.strip(), token.start, token.end)
            case "number":
                return Node("number", token.value, token.start, token.end)
            case "text":
                return Node("text", token.value, token.start, token.end)
        raise complaint(self.text, token, "The formula needs a column name here.")

    def call(self, function: Token) -> Node:
        self.expect("(")
        args = [self.expression()]
        while self.next_kind == ",":
            self.expect(",")
            args.append(self.expression())
        closing = self.expect(")")
        # patsy's Q("odd name") is one more way to write a name.
        if function.value == "Q" and [arg.kind for arg in args] == ["text"]:
            return Node("name", args[0].value.strip(), function.start, closing.end)
        return Node("call", function.value, function.start, closing.end, tuple(args))
