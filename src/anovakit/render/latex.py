"""LaTeX with booktabs tables."""

import re

from ..document.blocks import SYMBOL_HEADS, Bullets, Document, Heading, Paragraph, Table, emphasis, printable

_GREEK = "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi o pi rho varsigma sigma tau"
_GREEK += " upsilon phi chi psi omega"
_ESCAPES = {
    **{c: f"\\{c}" for c in "&%$#_{}"},
    **{c: f"{{{c}}}" for c in "[]*"},  # which \item and \\ would take as their argument
    **{chr(0x3B1 + i): "o" if name == "o" else f"$\\{name}$" for i, name in enumerate(_GREEK.split())},
    **{
        c: f"\\text{name}{{}}"
        for c, name in zip(
            '\\~^<>|"`',
            ("backslash", "asciitilde", "asciicircum", "less", "greater", "bar", "quotedbl", "asciigrave"),
            strict=True,
        )
    },
    **{
        c: f"$\\{name}$"
        for c, name in zip(
            "×→√∞±·≤≥Δ", ("times", "to", "surd", "infty", "pm", "cdot", "leq", "geq", "Delta"), strict=True
        )
    },
    "²": "$^2$",
    "²p": "$^2_p$",
    "²G": "$^2_G$",
    "−": "$-$",
    "--": "-{}-",
    "\ufffd": "?",
}
_SPECIAL = re.compile("|".join(map(re.escape, sorted(_ESCAPES, key=len, reverse=True))))
_UNBROKEN = 40  # rows of a table that stays on one page
_LINE = 104  # characters of a small table's line
_PAGE = r"""% For labels outside Western European letters, compile with XeLaTeX and choose a font with \setmainfont.
\documentclass[11pt]{{article}}
\usepackage[margin=2cm]{{geometry}}
\usepackage{{iftex,booktabs,longtable,array}}
\ifPDFTeX\usepackage[T1]{{fontenc}}\usepackage{{lmodern}}\else\usepackage{{fontspec}}\fi{hangul}
\setlength{{\parindent}}{{0pt}}\setlength{{\parskip}}{{0.6em}}\setlength{{\emergencystretch}}{{3em}}
\begin{{document}}

{body}
\end{{document}}
"""


def _plain(text: str) -> str:
    return _SPECIAL.sub(lambda found: _ESCAPES[found[0]], printable(text)).replace("$$", "${}$")


def _prose(text: str) -> str:
    return "".join(f"\\textit{{{part}}}" if italic else _plain(part) for part, italic in emphasis(text))


def _columns(table: Table) -> str:
    """Text columns wrap when the table would be wider than the page."""
    widths = [max(map(len, column)) for column in zip(table.header, *table.rows, strict=True)]
    limit = max(widths)
    while (
        limit > 10 and sum(2 + (w if n else min(w, limit)) for w, n in zip(widths, table.numeric, strict=True)) > _LINE
    ):
        limit -= 1
    wrapped = f">{{\\raggedright\\arraybackslash}}p{{{limit / _LINE:.2f}\\linewidth}}"
    return "".join(
        "r" if numeric else wrapped if width > limit else "l"
        for width, numeric in zip(widths, table.numeric, strict=True)
    )


def _table(table: Table) -> str:
    def line(cells: tuple[str, ...]) -> str:
        signed = (
            re.sub(r"(?<![\w.])-", "−", cell) if numeric else cell
            for cell, numeric in zip(cells, table.numeric, strict=True)
        )
        return " & ".join(map(_plain, signed)) + r" \\"

    head = " & ".join(f"\\textit{{{text}}}" if text in SYMBOL_HEADS else _plain(text) for text in table.header)
    kind = "tabular" if len(table.rows) <= _UNBROKEN else "longtable"
    title = f"\\textbf{{{_plain(table.title)}}}\\par\\nopagebreak\\smallskip"
    lines = [
        f"{title}\n\\begin{{{kind}}}{'[l]' * (kind == 'longtable')}{{{_columns(table)}}}",
        f"\\toprule {head} \\\\ \\midrule" + r" \endhead" * (kind == "longtable"),
        *map(line, table.rows),
        f"\\bottomrule\n\\end{{{kind}}}\\par\\smallskip",
        *[f"\\textit{{Note.}} {_prose(table.note)}\\par"] * bool(table.note),
    ]
    body = "\n".join([r"\small\setlength{\tabcolsep}{5pt}", *lines])
    if kind == "longtable":
        return f"\\begingroup{body}\n\\endgroup"
    return f"\\medskip\\noindent\\begin{{minipage}}{{\\linewidth}}{body}\n\\end{{minipage}}\\medskip"


def fragment(document: Document) -> str:
    parts = [f"\\section*{{{_plain(document.title)}}}"]
    for block in document.blocks:
        if isinstance(block, Heading):
            parts.append(f"\\subsection*{{{_plain(block.text)}}}")
        elif isinstance(block, Paragraph):
            parts.append("\\textbf{Caution.} " * block.caution + _prose(block.text))
        elif isinstance(block, Bullets):
            parts.append(
                "\n".join([r"\begin{itemize}", *(f"\\item {_prose(item)}" for item in block.items), r"\end{itemize}"])
            )
        elif isinstance(block, Table):
            parts.append(_table(block))
    return "\n\n".join(parts) + "\n"


def render(document: Document) -> str:
    body = fragment(document)
    return _PAGE.format(body=body, hangul="\n\\usepackage{kotex}" * bool(re.search("[가-힣]", body)))
