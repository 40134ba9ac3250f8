"""Plain text in 100 columns, aligned by the width that each character takes on a terminal."""

import re

from wcwidth import wcswidth

from ..document.blocks import Bullets, Document, Heading, Paragraph, Table, printable

WIDTH = 100
_GAP = 2
_WORDS = re.compile(r"\S+ [=<>] \S+|\S*\d, \S*\d[\])]\S*(?: = \S+)?|\S+")  # "p = .03" and "F(1, 9)" stay on one line


def _width(text: str) -> int:
    return len(text) if text.isascii() else max(wcswidth(text), 0)


def wrap(text: str, width: int) -> list[str]:
    if _width(text) <= width:
        return [text]
    lines = [""]
    for word in _WORDS.findall(text):
        if lines[-1] and _width(lines[-1]) + 1 + _width(word) <= width:
            lines[-1] += f" {word}"
            continue
        lines += [""] * bool(lines[-1])
        for piece in [word] if _width(word) <= width else word:
            lines += [""] * (_width(lines[-1] + piece) > width)
            lines[-1] += piece
    return lines


def _hanging(text: str, first: str) -> str:
    return first + f"\n{' ' * len(first)}".join(wrap(printable(text), WIDTH - len(first)))


def _table(table: Table) -> str:
    rows = [[printable(cell) for cell in row] for row in (table.header, *table.rows)]
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    floors = [max(_width(row[i]) for row in rows[1:]) if numeric else 0 for i, numeric in enumerate(table.numeric)]
    while sum(widths) + _GAP * (len(widths) - 1) > WIDTH:
        slack = [i for i, width in enumerate(widths) if width > max(floors[i], 12)]
        if not slack:
            break
        widths[max(slack, key=widths.__getitem__)] -= 1
    parts, chosen = [], [0]
    for i in range(1, len(widths)):  # what still does not fit continues below, beside the first column
        if sum(widths[j] + _GAP for j in chosen) + widths[i] > WIDTH:
            parts.append(chosen)
            chosen = [0]
        chosen.append(i)
    lines = [_hanging(table.title, "")]
    for columns in (*parts, chosen):
        rule = "─" * (sum(widths[i] + _GAP for i in columns) - _GAP)
        head, *body = (_row([(row[i], widths[i], table.numeric[i]) for i in columns]) for row in rows)
        lines += [rule, head, rule, *body, rule]
    return "\n".join([*lines, *[_hanging(table.note, "")] * bool(table.note)])


def _row(cells: list[tuple[str, int, bool]]) -> str:
    wrapped = [wrap(text, width) for text, width, _ in cells]
    lines = []
    for i in range(max(map(len, wrapped))):
        line = []
        for pieces, (_, width, numeric) in zip(wrapped, cells, strict=True):
            text = pieces[i] if i < len(pieces) else ""
            padding = " " * (width - _width(text))
            line.append(padding + text if numeric else text + padding)
        lines.append((" " * _GAP).join(line).rstrip())
    return "\n".join(lines)


def render(document: Document) -> str:
    title = _hanging(document.title, "")
    parts = [f"{title}\n{'═' * max(map(_width, title.splitlines()))}"]
    for block in document.blocks:
        if isinstance(block, Heading):
            parts.append(f"\n{block.text}\n{'─' * len(block.text)}")
        elif isinstance(block, Paragraph):
            parts.append(_hanging(block.text, "! " if block.caution else ""))
        elif isinstance(block, Bullets):
            parts.append("\n".join(_hanging(item, "- ") for item in block.items))
        elif isinstance(block, Table):
            parts.append(_table(block))
    return "\n\n".join(parts)
