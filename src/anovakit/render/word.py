"""A Word document with APA tables: numbered, titled, and ruled only at the top, under the head and at the foot."""

import io
import re
from typing import Any

from ..document.blocks import SYMBOL_HEADS, Bullets, Document, Figure, Heading, Paragraph, Table, emphasis, printable
from ..errors import optional

_TEXT_WIDTH = 6.5  # inches


def _prose(paragraph: Any, text: str) -> None:
    for part, italic in emphasis(text):
        for i, piece in enumerate(re.split(r"(?<=²)([pG])\b", part)):
            run = paragraph.add_run(piece)
            run.italic, run.font.subscript = italic or None, i % 2 == 1 or None


def _caption(file: Any, number: str, title: str) -> None:
    from docx.shared import Pt

    paragraph = file.add_paragraph()
    paragraph.paragraph_format.keep_with_next, paragraph.paragraph_format.space_before = True, Pt(12)
    paragraph.add_run(f"{number}\n").bold = True
    paragraph.add_run(printable(title)).italic = True


def _rule(cell: Any, *edges: str) -> None:
    from docx.oxml import parse_xml
    from docx.oxml.ns import nsdecls

    lines = "".join(f'<w:{edge} w:val="single" w:sz="6" w:color="000000"/>' for edge in edges)
    cell._tc.get_or_add_tcPr().append(parse_xml(f"<w:tcBorders {nsdecls('w')}>{lines}</w:tcBorders>"))


def _table(file: Any, table: Table) -> None:
    from docx.enum.text import WD_ALIGN_PARAGRAPH
    from docx.oxml import OxmlElement
    from docx.shared import Inches

    lines = (table.header, *table.rows)
    sizes = [4 + min(max(map(len, column)), 20) for column in zip(*lines, strict=True)]
    grid = file.add_table(rows=0, cols=len(sizes))
    grid.autofit = False
    for column, size in zip(grid.columns, sizes, strict=True):
        column.width = Inches(_TEXT_WIDTH * size / max(sum(sizes), 60))
    style = file.styles["Table Text"].style_id
    for i, line in enumerate(lines):
        row = grid.add_row()
        row._tr.get_or_add_trPr().append(OxmlElement("w:cantSplit" if i else "w:tblHeader"))
        for cell, text, numeric in zip(row.cells, line, table.numeric, strict=True):
            paragraph = cell.paragraphs[0]
            paragraph._p.style = style  # by id: a lookup by name for each cell is most of the time taken
            if numeric:
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
            if len(lines) <= 15 and (i < len(lines) - 1 or table.note):
                paragraph.paragraph_format.keep_with_next = True
            if i == 0 and numeric and text not in SYMBOL_HEADS:
                _prose(paragraph, text)
            else:
                paragraph.add_run(printable(text)).italic = (i == 0 and numeric) or None
            if i in (0, len(lines) - 1):
                _rule(cell, *["top"] * (i == 0), "bottom")
    note = file.add_paragraph(style="Table Text")
    if table.note:
        note.add_run("Note. ").italic = True
        _prose(note, table.note)


def _blank() -> Any:
    docx = optional("docx", "python-docx", "Saving a Word file")
    from docx.enum.style import WD_STYLE_TYPE
    from docx.shared import Inches, Pt, RGBColor

    file = docx.Document()
    file.core_properties.author = file.core_properties.comments = ""
    file.sections[0].left_margin = file.sections[0].right_margin = Inches(1)
    cells = file.styles.add_style("Table Text", WD_STYLE_TYPE.PARAGRAPH)
    cells.paragraph_format.space_before = cells.paragraph_format.space_after = Pt(2)
    cells.paragraph_format.line_spacing = 1
    for name, size in (("Normal", 11), ("Heading 1", 14), ("Heading 2", 12), ("Table Text", 9)):
        font = file.styles[name].font
        font.element.get_or_add_rPr()._remove_rFonts()  # the theme's fonts would win over a named one
        font.name, font.size, font.color.rgb = "Times New Roman", Pt(size), RGBColor(0, 0, 0)
    return file


def render(document: Document) -> bytes:
    file, tables, figures = _blank(), 0, 0
    file.add_heading(printable(document.title), 1)
    for block in document.blocks:
        if isinstance(block, Heading):
            file.add_heading(block.text, 2)
        elif isinstance(block, Paragraph):
            paragraph = file.add_paragraph()
            if block.caution:
                paragraph.add_run("Caution. ").bold = True
            _prose(paragraph, block.text)
        elif isinstance(block, Bullets):
            for item in block.items:
                _prose(file.add_paragraph(style="List Bullet"), item)
        elif isinstance(block, Table):
            _caption(file, f"Table {(tables := tables + 1)}", block.title)
            _table(file, block)
        elif isinstance(block, Figure):
            _caption(file, f"Figure {(figures := figures + 1)}", block.caption)
            picture = file.add_picture(io.BytesIO(block.png))
            shrink = min(1, _TEXT_WIDTH / picture.width.inches, 8 / picture.height.inches)
            picture.width, picture.height = int(picture.width * shrink), int(picture.height * shrink)
    buffer = io.BytesIO()
    file.save(buffer)
    return buffer.getvalue()
