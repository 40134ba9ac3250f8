"""GitHub-flavoured Markdown."""

import re

from ..document.blocks import Bullets, Document, Heading, Paragraph, Table, emphasis, printable

_MARKUP = re.compile(r"[\\`*_\[\]|$~#]|^[-+](?= )|(?<=^\d)[.)](?= )")


def _plain(text: str) -> str:
    text = re.sub(r"<(?! )", "&lt;", printable(text).replace("&", "&amp;"))
    return re.sub(r"^>(?! \.)", "&gt;", _MARKUP.sub(r"\\\g<0>", text))


def _prose(text: str) -> str:
    return "".join(f"*{part}*" if italic else _plain(part) for part, italic in emphasis(text))


def _table(table: Table) -> str:
    head, *body = (f"| {' | '.join(map(_plain, row))} |" for row in (table.header, *table.rows))
    rule = f"| {' | '.join('--:' if numeric else ':--' for numeric in table.numeric)} |"
    note = f"\n\n{_prose(table.note)}" if table.note else ""
    return "\n".join([f"**{_plain(table.title)}**", "", head, rule, *body]) + note


def render(document: Document) -> str:
    parts = [f"# {_plain(document.title)}"]
    for block in document.blocks:
        if isinstance(block, Heading):
            parts.append(f"## {_plain(block.text)}")
        elif isinstance(block, Paragraph):
            parts.append("> " * block.caution + _prose(block.text))
        elif isinstance(block, Bullets):
            parts.append("\n".join(f"- {_prose(item)}" for item in block.items))
        elif isinstance(block, Table):
            parts.append(_table(block))
    return "\n\n".join(parts) + "\n"
