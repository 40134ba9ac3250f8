"""One document from reports, tables, figures and text."""

import re
from dataclasses import replace
from pathlib import Path
from typing import get_args

import pandas as pd

from ..aliases import FilePath
from ..document.any_frame import flattened, typeset_frame
from ..document.blocks import Block, Document, Heading, Paragraph, Picture, Text
from ..document.manuscript import manuscript
from ..document.wording import Wording
from ..errors import AnovakitError, listing, one_of, optional
from ..io.read import source_of
from ..render import html, latex, markdown, text
from . import saving
from .export import JsonRows, json_rows
from .outputs import Outputs, Style
from .table import Table

SUFFIXES = (".docx", ".html", ".htm", ".tex", ".md", ".xlsx", ".txt")


def write(path: FilePath, *parts: object, style: Style = "manuscript") -> Path:
    """Write one document, whole or not at all. Tables and figures are numbered through it.

    Args:
        path: its suffix picks the format: .docx, .html, .tex, .md, .xlsx or .txt.
        parts: reports, tables, any DataFrame, matplotlib figures and text, in order. A line that starts with
            "# " is a heading; other text is set as it is, with a blank line between paragraphs.
        style: how a report is set: "manuscript", whose checks go to an appendix at the end, or "report".

    Returns:
        The path. A LaTeX file's figures are PNG files beside it.

    >>> import anovakit as ak
    >>> report = ak.anova("y ~ group", ak.example("toxin"))
    >>> ak.write("paper.html", report, "# Against the control", report.posthoc(control="Ctrl")).name
    'paper.html'
    """
    one_of("style", style, get_args(Style))
    target = saving.destination(path, *map(_source, parts))
    suffix = target.suffix.lower()
    if suffix not in SUFFIXES:
        raise AnovakitError(f"A document cannot be a {suffix} file. Use one of {listing(SUFFIXES)}.")
    if not parts:
        raise AnovakitError("There is nothing to write. After the path, pass reports, tables, figures or text.")
    wording = next(filter(None, map(_wording, parts)), Wording())
    blocks: list[Block] = []
    appendix: list[Block] = []
    for part in parts:
        if isinstance(part, Outputs) and style == "manuscript":
            picture = None if suffix == ".txt" else part._export.main_picture(for_paper=True)
            written = manuscript(part._result, part._wording, picture, blocks)
            blocks += written.body
            appendix += written.appendix
        else:
            blocks += _blocks(part)
    if appendix:
        blocks += [Heading(wording.line("heading.appendix")), *appendix]
    _store(Document("", tuple(blocks), wording.captions), parts, target)
    return target


def _source(part: object) -> str | None:
    if isinstance(part, Outputs):
        return part._source
    if isinstance(part, Table) and part._telling:
        return part._telling.source
    return source_of(part) if isinstance(part, pd.DataFrame) else None


def _wording(part: object) -> Wording | None:
    if isinstance(part, Table):
        return part._telling.wording if part._telling else None
    return part._wording if isinstance(part, Outputs) else None


def _blocks(part: object) -> list[Block]:
    if isinstance(part, str):
        return _prose(part)
    if isinstance(part, Outputs):
        document = part._export.illustrated()
        return [Heading(document.title), *document.blocks]
    if isinstance(part, Table) and part.is_as_made:
        return list(part._told.blocks())
    if isinstance(part, pd.DataFrame | pd.Series):
        if part.empty:
            raise AnovakitError("One of the tables is empty. Leave it out.")
        return [typeset_frame(pd.DataFrame(part))]
    figure = getattr(part, "figure", None)  # of a matplotlib Figure or Axes, or of a seaborn grid
    if figure is None or not hasattr(figure, "savefig"):
        raise AnovakitError(f"A document takes reports, tables, figures and text, not `{type(part).__name__}`.")
    from .pictures import picture_of

    return [picture_of(figure)]


def _prose(given: str) -> list[Block]:
    blocks: list[Block] = []
    for piece in re.split(r"\n\s*\n|^(#{1,3} .*)$", given, flags=re.MULTILINE):
        if piece and re.match("#{1,3} ", piece):
            blocks.append(Heading(piece.lstrip("#").strip()))
        elif piece and piece.strip():
            blocks.append(Paragraph(Text.plain(" ".join(piece.split("\n")).strip())))
    return blocks


def _sheets(parts: tuple[object, ...], word_for_table: str) -> dict[str, JsonRows]:
    """Every table with its unrounded numbers."""
    sheets: dict[str, JsonRows] = {}
    for number, part in enumerate((part for part in parts if isinstance(part, Outputs | pd.DataFrame | pd.Series)), 1):
        if isinstance(part, Outputs):
            sheets |= {f"{number} {name}": rows for name, rows in part._export.sheets().items()}
        else:
            sheets[f"{word_for_table} {number}"] = json_rows(flattened(pd.DataFrame(part)))
    return sheets


def _store(document: Document, parts: tuple[object, ...], target: Path) -> None:
    content: str | bytes
    files: dict[Path, bytes] = {}
    match target.suffix.lower():
        case ".docx":
            optional("docx", "python-docx", "Saving a Word file")
            from ..render import word

            content = word.render(document)
        case ".xlsx":
            from ..render import excel

            content = excel.render(document, _sheets(parts, document.captions.table))
        case ".tex":
            blocks = list(document.numbered().blocks)
            stem = re.sub(r"[^\w-]", "-", target.stem)
            for position, block in enumerate(blocks):
                if isinstance(block, Picture):
                    name = f"{stem}-figure-{len(files) + 1}.png"
                    files[target.with_name(name)] = block.png
                    blocks[position] = replace(block, file=name)
            content = latex.render(replace(document, blocks=tuple(blocks)))
        case ".md":
            content = markdown.render(document.numbered())
        case ".txt":
            content = text.render(document.numbered()) + "\n"
        case _:
            content = html.render(document.numbered())
    for file, own in {**files, target: content}.items():
        saving.write_atomically(file, own)
