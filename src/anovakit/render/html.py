"""HTML that loads nothing from outside, and takes its colours from the page around it."""

from base64 import b64encode
from html import escape

from ..document.blocks import SYMBOL_HEADS, Block, Bullets, Document, Heading, Paragraph, Table, emphasis, printable

_STYLE = """
.anovakit{font:15px/1.5 system-ui,-apple-system,"Segoe UI",Roboto,sans-serif;max-width:56rem;overflow-wrap:break-word}
.anovakit h1{font-size:1.45em;line-height:1.25;margin:.4em 0}
.anovakit h2{font-size:1.15em;margin:1.7em 0 .5em;padding-bottom:.15em;border-bottom:1px solid #8885}
.anovakit p,.anovakit li{margin:.5em 0}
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
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
<link rel="icon" href="data:,"><title>{title}</title>
<style>:root{{color-scheme:light dark}}body{{margin:0 auto;padding:1.5rem 1rem;max-width:56rem}}</style></head>
<body>
{body}
</body></html>
"""


def _plain(text: str) -> str:
    # A notebook's MathJax would typeset $x$, but not across elements.
    return escape(printable(text), quote=False).replace("$", "<span>$</span>")


def _prose(text: str) -> str:
    runs = "".join(f"<i>{part}</i>" if italic else _plain(part) for part, italic in emphasis(text))
    return _subscripts(runs)


def _subscripts(text: str) -> str:
    return text.replace("²p", "²<sub>p</sub>").replace("²G", "²<sub>G</sub>")


def _table(table: Table) -> str:
    kinds = [' class="n"' if numeric else "" for numeric in table.numeric]
    heads = (
        f"<i>{text}</i>" if text in SYMBOL_HEADS and kind else _subscripts(_plain(text))
        for text, kind in zip(table.header, kinds, strict=True)
    )
    head = "".join(f'<th scope="col"{kind}>{text}</th>' for text, kind in zip(heads, kinds, strict=True))
    body = "\n".join(
        f"<tr>{''.join(f'<td{kind}>{_plain(cell)}</td>' for cell, kind in zip(row, kinds, strict=True))}</tr>"
        for row in table.rows
    )
    note = f'<p class="note">{_prose(table.note)}</p>' if table.note else ""
    return (
        f'<div class="scroll"><table><caption>{_plain(table.title)}</caption>\n'
        f"<thead><tr>{head}</tr></thead><tbody>\n{body}\n</tbody></table></div>{note}"
    )


def _block(block: Block) -> str:
    if isinstance(block, Heading):
        return f"<h2>{_plain(block.text)}</h2>"
    if isinstance(block, Paragraph):
        kind = ' class="caution"' if block.caution else ""
        return f"<p{kind}>{_prose(block.text)}</p>"
    if isinstance(block, Bullets):
        return f"<ul>{''.join(f'<li>{_prose(item)}</li>' for item in block.items)}</ul>"
    if isinstance(block, Table):
        return _table(block)
    width = int.from_bytes(block.png[16:20]) * 2 // 3  # drawn at 150 dots an inch, shown at 100
    source = f"data:image/png;base64,{b64encode(block.png).decode()}"
    image = f'<img alt="{escape(printable(block.caption))}" width="{width}" src="{source}">'
    return f"<figure>{image}<figcaption>{_plain(block.caption)}</figcaption></figure>"


def fragment(document: Document) -> str:
    blocks = "\n".join(map(_block, document.blocks))
    return (
        f'<div class="anovakit tex2jax_ignore mathjax_ignore"><style>{_STYLE}</style>\n'
        f"<h1>{_plain(document.title)}</h1>\n{blocks}\n</div>"
    )


def render(document: Document) -> str:
    return _PAGE.format(title=escape(printable(document.title)), body=fragment(document))
