"""LaTeX with booktabs tables."""

import re

from ..document.blocks import Bullets, Captions, Document, Heading, Paragraph, Picture, Table, Text, printable

_GREEK = (  # from α on, in the order of Unicode. TeX has no command for omicron
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi o pi rho varsigma sigma tau "
    "upsilon phi chi psi omega"
)
_TEXT_COMMANDS = {
    "\\": "backslash", "~": "asciitilde", "^": "asciicircum", "<": "less", ">": "greater", "|": "bar",
    '"': "quotedbl", "`": "asciigrave",
}  # fmt: skip
_MATH_COMMANDS = {
    "×": "times", "→": "to", "√": "surd", "∞": "infty", "±": "pm", "·": "cdot", "≤": "leq", "≥": "geq", "Δ": "Delta",
    "Γ": "Gamma", "Θ": "Theta", "Λ": "Lambda", "Ξ": "Xi", "Π": "Pi", "Σ": "Sigma", "Φ": "Phi", "Ψ": "Psi", "Ω": "Omega",
    "≈": "approx", "≠": "neq", "←": "leftarrow", "↑": "uparrow", "↓": "downarrow", "∆": "Delta", "∙": "cdot",
}  # fmt: skip
_ESCAPES = {
    **{mark: f"\\{mark}" for mark in "&%$#_{}"},
    **{mark: f"{{{mark}}}" for mark in "[]*"},  # which \item and \\ would take as their argument
    **{chr(ord("α") + i): "o" if name == "o" else f"$\\{name}$" for i, name in enumerate(_GREEK.split())},
    **{mark: f"\\text{name}{{}}" for mark, name in _TEXT_COMMANDS.items()},
    **{mark: f"$\\{name}$" for mark, name in _MATH_COMMANDS.items()},
    **{mark: f"$^{{{plain}}}$" for mark, plain in zip("⁰¹³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ", "013456789+-n", strict=True)},
    **{mark: f"$_{{{plain}}}$" for mark, plain in zip("₀₁₂₃₄₅₆₇₈₉₊₋", "0123456789+-", strict=True)},
    "²": "$^2$",
    "′": "$'$",
    "″": "$''$",
    "♀": r"$\stackrel{\circ}{\scriptstyle+}$",
    "♂": r"$\circ\!\!^\nearrow$",
    "−": "$-$",
    "--": "-{}-",
    "\ufffd": "?",
}
_SPECIAL = re.compile("|".join(map(re.escape, sorted(_ESCAPES, key=len, reverse=True))))
_MINUS = re.compile(r"(?<![\w.])-")  # in a column of numbers, a hyphen that is no exponent's sign
_HANGUL = re.compile("[가-힣]")
_STYLES = {"plain": "{}", "italic": "\\textit{{{}}}", "subscript": "\\textsubscript{{{}}}"}
_UNBROKEN = 40  # rows of a table that stays on one page
_TEXT_INCHES = 6.5
_LINE = 104  # characters of a small table's line
_NARROWEST = 10  # characters of a wrapped column
_PAGE = r"""% For labels outside Western European letters, compile with XeLaTeX and choose a font with \setmainfont.
\documentclass[11pt]{{article}}
\usepackage[margin=2cm]{{geometry}}
\usepackage{{iftex,booktabs,longtable,array,graphicx}}
\ifPDFTeX\usepackage[T1]{{fontenc}}\usepackage{{lmodern}}\else\usepackage{{fontspec}}\fi{hangul}
\setlength{{\parindent}}{{0pt}}\setlength{{\parskip}}{{0.6em}}\setlength{{\emergencystretch}}{{3em}}
\begin{{document}}

{body}
\end{{document}}
"""


def _plain(text: str) -> str:
    escaped = _SPECIAL.sub(lambda match: _ESCAPES[match[0]], printable(text))
    return escaped.replace("$$", "${}$")  # two symbols in a row must not open display math


def _prose(text: Text) -> str:
    return "".join(_STYLES[run.style].format(_plain(run.text)) for run in text.printable_runs())


def _column_types(table: Table) -> str:
    """Text columns wrap when the table would be wider than the page."""
    columns = list(zip((max(map(len, cells)) for cells in zip(*table.lines, strict=True)), table.numeric, strict=True))
    limit = max(width for width, _ in columns)
    while limit > _NARROWEST:
        if sum(2 + (width if numeric else min(width, limit)) for width, numeric in columns) <= _LINE:
            break
        limit -= 1
    types = ""
    for width, numeric in columns:
        if numeric:
            types += "r"
        elif width > limit:
            types += f">{{\\raggedright\\arraybackslash}}p{{{limit / _LINE:.2f}\\linewidth}}"
        else:
            types += "l"
    return types


def _row(cells: tuple[str, ...], numeric: tuple[bool, ...]) -> str:
    signed = (_MINUS.sub("−", cell) if is_number else cell for cell, is_number in zip(cells, numeric, strict=True))
    return " & ".join(map(_plain, signed)) + r" \\"


def _table(table: Table, captions: Captions) -> str:
    is_long = len(table.rows) > _UNBROKEN
    environment = "longtable" if is_long else "tabular"
    head = f"\\toprule {' & '.join(map(_prose, table.header))} \\\\ \\midrule"
    lines = [
        r"\small\setlength{\tabcolsep}{5pt}",
        f"\\textbf{{{_plain(table.title)}}}\\par\\nopagebreak\\smallskip",
        f"\\begin{{{environment}}}{'[l]' if is_long else ''}{{{_column_types(table)}}}",
        f"{head} \\endhead" if is_long else head,
        *(_row(cells, table.numeric) for cells in table.rows),
        f"\\bottomrule\n\\end{{{environment}}}\\par\\smallskip",
    ]
    if table.note:
        lines.append(f"\\textit{{{_plain(captions.note)}}} {_prose(table.note)}\\par")
    body = "\n".join(lines)
    if is_long:
        return f"\\begingroup{body}\n\\endgroup"
    return f"\\medskip\\noindent\\begin{{minipage}}{{\\linewidth}}{body}\n\\end{{minipage}}\\medskip"


def fragment(document: Document) -> str:
    parts = [f"\\section*{{{_plain(document.title)}}}"] if document.title else []
    for block in document.blocks:
        match block:
            case Heading():
                parts.append(f"\\subsection*{{{_plain(block.text)}}}")
            case Paragraph(caution=True):
                parts.append(f"\\textbf{{{_plain(document.captions.caution)}}} {_prose(block.text)}")
            case Paragraph():
                parts.append(_prose(block.text))
            case Bullets():
                items = (f"\\item {_prose(item)}" for item in block.items)
                parts.append("\n".join([r"\begin{itemize}", *items, r"\end{itemize}"]))
            case Table():
                parts.append(_table(block, document.captions))
            case Picture():
                image = f"\\includegraphics[width={min(block.inches, _TEXT_INCHES):.1f}in]{{{block.file}}}"
                parts.append(f"\\begin{{minipage}}{{\\linewidth}}{image}\\par {_plain(block.caption)}\\end{{minipage}}")
    return "\n\n".join(parts) + "\n"


def render(document: Document) -> str:
    body = fragment(document)
    return _PAGE.format(body=body, hangul="\n\\usepackage{kotex}" if _HANGUL.search(body) else "")
