"""GitHub-flavoured Markdown."""

import re
from base64 import b64encode

from ..document.blocks import Bullets, Document, Heading, Paragraph, Picture, Table, Text, printable

# Marks that mean something anywhere, and those that would start a list.
_MARKUP = re.compile(r"[\\`*_\[\]|$~#]|^[-+](?= )|(?<=^\d)[.)](?= )")
_OPENS_TAG = re.compile(r"<(?! )")  # "p < .001" opens none
_OPENS_QUOTE = re.compile(r"^>(?! \.)")  # nor does "> .999" in a cell


def _plain(text: str) -> str:
    text = _OPENS_TAG.sub("&lt;", printable(text).replace("&", "&amp;"))
    return _OPENS_QUOTE.sub("&gt;", _MARKUP.sub(r"\\\g<0>", text))


def _prose(text: Text) -> str:
    runs = text.printable_runs()
    return "".join(f"*{_plain(run.text)}*" if run.style == "italic" else _plain(run.text) for run in runs)


def _table(table: Table) -> str:
    head, *body = (f"| {' | '.join(map(_plain, line))} |" for line in table.lines)
    rule = f"| {' | '.join('--:' if numeric else ':--' for numeric in table.numeric)} |"
    note = f"\n\n{_prose(table.note)}" if table.note else ""
    return "\n".join([f"**{_plain(table.title)}**", "", head, rule, *body]) + note


def render(document: Document) -> str:
    parts = [f"# {_plain(document.title)}"] if document.title else []
    for block in document.blocks:
        match block:
            case Heading():
                parts.append(f"## {_plain(block.text)}")
            case Paragraph(caution=True):
                parts.append(f"> {_prose(block.text)}")
            case Paragraph():
                parts.append(_prose(block.text))
            case Bullets():
                parts.append("\n".join(f"- {_prose(item)}" for item in block.items))
            case Table():
                parts.append(_table(block))
            case Picture():
                image = f"data:image/png;base64,{b64encode(block.png).decode()}"
                parts += [f"![{_plain(block.caption)}]({image})", _plain(block.caption)]
    return "\n\n".join(parts) + "\n"
