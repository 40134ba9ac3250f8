"""HTML that loads nothing from outside, and takes its colours from the page around it."""

from base64 import b64encode
from html import escape
from itertools import pairwise

from ..document.blocks import Block, Bullets, Document, Heading, Paragraph, Picture, Table, Text, printable

_STYLE = """
.anovakit{font:15px/1.5 system-ui,-apple-system,"Segoe UI",Roboto,sans-serif;max-width:56rem;overflow-wrap:break-word}
.anovakit h1{font-size:1.45em;line-height:1.25;margin:.4em 0}
.anovakit h2{font-size:1.15em;margin:1.7em 0 .5em;padding-bottom:.15em;border-bottom:1px solid #8885}
.anovakit p,.anovakit li{margin:.5em 0}
.anovakit summary{cursor:pointer;display:list-item;margin:.6em 0}
.anovakit summary h2{display:inline;border:0}
.anovakit ul{padding-left:1.3em}
.anovakit .caution{border-left:4px solid #e69f00;background:#e69f0022;padding:.5em .8em}
.anovakit .scroll{overflow-x:auto;margin-top:1.2em}
.anovakit table{border-collapse:collapse;margin:0;color:inherit;font-size:.93em;font-variant-numeric:tabular-nums;
table-layout:auto;border-top:1.5px solid;border-bottom:1.5px solid}
.anovakit caption{caption-side:top;text-align:left;font-weight:600;color:inherit;padding:0 0 .3em}
.anovakit table tr,.anovakit table tbody tr:nth-child(odd){background:none}
.anovakit table th{border-bottom:1px solid;font-weight:600}
.anovakit table th,.anovakit table td{padding:.25em .7em;text-align:left;vertical-align:top}
.anovakit table .n{text-align:right;white-space:nowrap}
.anovakit .note,.anovakit figcaption{font-size:.85em;opacity:.8;margin:.35em 0}
.anovakit figure{margin:1.3em 0}
.anovakit img{max-width:100%;height:auto;border-radius:4px}
"""
_PAGE = """<!DOCTYPE html>
<html lang="{language}"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
<link rel="icon" href="data:,"><title>{title}</title>
<style>:root{{color-scheme:light dark}}body{{margin:0 auto;padding:1.5rem 1rem;max-width:56rem}}</style></head>
<body>
{body}
</body></html>
"""
_TAGS = {"plain": "{}", "italic": "<i>{}</i>", "subscript": "<sub>{}</sub>"}


def _plain(text: str) -> str:
    # A notebook's MathJax would typeset $x$, but not across elements.
    return escape(printable(text), quote=False).replace("$", "<span>$</span>")


def _prose(text: Text) -> str:
    return "".join(_TAGS[run.style].format(_plain(run.text)) for run in text.printable_runs())


def _table(table: Table) -> str:
    classes = [' class="n"' if numeric else "" for numeric in table.numeric]
    head = "".join(
        f'<th scope="col"{kind}>{_prose(text)}</th>' for text, kind in zip(table.header, classes, strict=True)
    )
    rows = []
    for row in table.rows:
        cells = "".join(f"<td{kind}>{_plain(cell)}</td>" for cell, kind in zip(row, classes, strict=True))
        rows.append(f"<tr>{cells}</tr>\n")
    note = f'<p class="note">{_prose(table.note)}</p>' if table.note else ""
    return (
        f'<div class="scroll"><table><caption>{_plain(table.title)}</caption>\n'
        f"<thead><tr>{head}</tr></thead><tbody>\n{''.join(rows)}</tbody></table></div>{note}"
    )


def _picture(picture: Picture) -> str:
    width = round(100 * picture.inches)
    source = f"data:image/png;base64,{b64encode(picture.png).decode()}"
    image = f'<img alt="{escape(printable(picture.caption))}" width="{width}" src="{source}">'
    return f"<figure>{image}<figcaption>{_plain(picture.caption)}</figcaption></figure>"


def _block(block: Block) -> str:
    match block:
        case Heading():
            return f"<h2>{_plain(block.text)}</h2>"
        case Paragraph(caution=True):
            return f'<p class="caution">{_prose(block.text)}</p>'
        case Paragraph():
            return f"<p>{_prose(block.text)}</p>"
        case Bullets():
            return f"<ul>{''.join(f'<li>{_prose(item)}</li>' for item in block.items)}</ul>"
        case Table():
            return _table(block)
        case Picture():
            return _picture(block)


def _folded(blocks: tuple[Block, ...]) -> str:
    """Each section after the first opens on a click."""
    starts = [position for position, block in enumerate(blocks) if isinstance(block, Heading)][1:]
    parts = [*map(_block, blocks[: starts[0] if starts else None])]
    for start, end in pairwise([*starts, len(blocks)]):
        heading, *content = map(_block, blocks[start:end])
        parts += [f"<details><summary>{heading}</summary>", *content, "</details>"]
    return "\n".join(parts)


def fragment(document: Document, folds: bool = False) -> str:
    blocks = _folded(document.blocks) if folds else "\n".join(map(_block, document.blocks))
    title = f"<h1>{_plain(document.title)}</h1>\n" if document.title else ""
    return f'<div class="anovakit tex2jax_ignore mathjax_ignore"><style>{_STYLE}</style>\n{title}{blocks}\n</div>'


def render(document: Document) -> str:
    headings = (block.text for block in document.blocks if isinstance(block, Heading))
    title = escape(printable(document.title or next(headings, document.captions.table)))
    return _PAGE.format(language=document.captions.language, title=title, body=fragment(document))
