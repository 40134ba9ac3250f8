"""Plain text in 100 columns, aligned by the width that each character takes on a terminal."""

import sys
from typing import NamedTuple

from wcwidth import wcswidth

from ..document.blocks import GLUE, Bullets, Document, Heading, Paragraph, Table, printable

WIDTH = 100
_GAP = "  "
_NARROWEST = 13  # a column of text is not squeezed below this


class _Cell(NamedTuple):
    text: str
    width: int
    numeric: bool


def _width(text: str) -> int:
    return len(text) if text.isascii() else max(wcswidth(text), 0)


def _wrap(text: str, width: int) -> list[str]:
    """Lines broken at spaces, and inside a word only where it is longer than a line."""
    if _width(text) <= width:
        return [text.replace(GLUE, " ")]
    lines: list[str] = []
    for glued in text.split(" "):
        word = glued.replace(GLUE, " ")
        if lines and _width(lines[-1]) + 1 + _width(word) <= width:
            lines[-1] += f" {word}"
        elif _width(word) <= width:
            lines.append(word)
        else:
            lines.append("")
            for character in word:
                if _width(lines[-1] + character) > width:
                    lines.append("")
                lines[-1] += character
    return lines


def _hanging(text: str, marker: str = "") -> str:
    """A paragraph that is indented by its marker."""
    return marker + f"\n{' ' * len(marker)}".join(_wrap(printable(text), WIDTH - len(marker)))


def _span(widths: list[int]) -> int:
    return sum(widths) + len(_GAP) * (len(widths) - 1)


def _column_widths(lines: list[list[str]], numeric: tuple[bool, ...]) -> list[int]:
    """Squeeze the widest columns until the table fits. A number is never broken, though its head may be."""
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
    floors = [_NARROWEST] * len(widths)
    for position in (i for i, is_number in enumerate(numeric) if is_number):
        floors[position] = max(_NARROWEST, *(_width(line[position]) for line in lines[1:]))
    while _span(widths) > WIDTH:
        squeezable = [position for position, width in enumerate(widths) if width > floors[position]]
        if not squeezable:
            break
        widths[max(squeezable, key=widths.__getitem__)] -= 1
    return widths


def _parts(widths: list[int]) -> list[list[int]]:
    """The columns of each part. What does not fit continues below, beside the first column."""
    parts = [[0]]
    for position in range(1, len(widths)):
        if _span([widths[other] for other in (*parts[-1], position)]) > WIDTH:
            parts.append([0])
        parts[-1].append(position)
    return parts


def _row(cells: list[_Cell]) -> str:
    wrapped = [_wrap(cell.text, cell.width) for cell in cells]
    lines = []
    for line in range(max(map(len, wrapped))):
        padded = []
        for pieces, cell in zip(wrapped, cells, strict=True):
            text = pieces[line] if line < len(pieces) else ""
            padding = " " * (cell.width - _width(text))
            padded.append(padding + text if cell.numeric else text + padding)
        lines.append(_GAP.join(padded).rstrip())
    return "\n".join(lines)


def _table(table: Table) -> str:
    lines = [[printable(cell) for cell in line] for line in table.lines]
    widths = _column_widths(lines, table.numeric)
    output = [_hanging(table.title)]
    for columns in _parts(widths):
        rule = "─" * _span([widths[i] for i in columns])
        head, *body = (_row([_Cell(line[i], widths[i], table.numeric[i]) for i in columns]) for line in lines)
        output += [rule, head, rule, *body, rule]
    if table.note:
        output.append(_hanging(table.note.glued))
    return "\n".join(output)


def render(document: Document) -> str:
    title = _hanging(document.title)
    parts = [f"{title}\n{'═' * max(map(_width, title.splitlines()))}"] if title else []
    for block in document.blocks:
        match block:
            case Heading():
                parts.append(f"\n{printable(block.text)}\n{'─' * _width(block.text)}")
            case Paragraph():
                parts.append(_hanging(block.text.glued, "! " if block.caution else ""))
            case Bullets():
                parts.append("\n".join(_hanging(item.glued, "- ") for item in block.items))
            case Table():
                parts.append(_table(block))
    return "\n\n".join(parts).lstrip("\n")


_PLAIN = {"─": "-", "═": "=", "η": "eta", "ω": "omega", "ε": "eps", "χ": "chi", "α": "alpha", "β": "beta", "²": "2"}
_PLAIN |= {"×": "x", "√": "sqrt ", "→": "->", "−": "-", "“": '"', "”": '"', "∞": "inf", "Š": "S", "á": "a", "é": "e"}


def for_terminal(text: str) -> str:
    """As standard output can take it. Redirected on Windows, that has a code page without Greek letters."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    lost = {character for character in set(text) if not character.encode(encoding, "ignore")}
    return text.translate({ord(character): _PLAIN.get(character, "?") for character in lost})
