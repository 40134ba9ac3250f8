"""A Word document with APA tables: numbered, titled, and ruled only at the top, under the head and at the foot.

python-docx is optional, so this module is imported only once it is known to be there.
"""

import io
import re
from datetime import UTC, datetime
from itertools import count

import docx
from docx.document import Document as WordFile
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Emu, Inches, Pt, RGBColor
from docx.table import _Cell
from docx.text.paragraph import Paragraph as WordParagraph
from wcwidth import wcswidth

from ..document.blocks import GLUE, Bullets, Captions, Document, Heading, Paragraph, Picture, Table, Text, printable

_TEXT_WIDTH = 6.5  # inches
_TALLEST_PICTURE = 8  # inches
_TABLE_STYLE = "Table Text"
_FONT_SIZES = {"Normal": 11, "Heading 1": 14, "Heading 2": 12, _TABLE_STYLE: 9}
_UNBROKEN = 15  # lines of a table that stays on one page
# In inches, at the size of a table's text:
_CHARACTER = 0.083  # wide enough for the font that stands in where Times is missing
_PADDING = 0.17
_ROOMY = 1.5  # how far a narrow table's columns are stretched
_MINUS = re.compile(r"(?<![\w.)\]])-(?=\.?\d|∞)")  # Word breaks a line after a hyphen, but not after a minus


def _prose(paragraph: WordParagraph, text: Text) -> None:
    for run in text.runs:
        font = paragraph.add_run(_MINUS.sub("−", printable(run.text))).font
        if run.style == "italic":
            font.italic = True
        elif run.style == "subscript":
            font.subscript = True


def _caption(file: WordFile, number: str, title: str) -> None:
    paragraph = file.add_paragraph()
    paragraph.paragraph_format.keep_with_next = True
    paragraph.paragraph_format.space_before = Pt(12)
    paragraph.add_run(f"{number}\n" if title else number).bold = True
    paragraph.add_run(printable(title)).italic = True


def _rule(cell: _Cell, *edges: str) -> None:
    lines = "".join(f'<w:{edge} w:val="single" w:sz="6" w:color="000000"/>' for edge in edges)
    cell._tc.get_or_add_tcPr().append(parse_xml(f"<w:tcBorders {nsdecls('w')}>{lines}</w:tcBorders>"))


def _inches(text: str) -> float:
    return _PADDING + _CHARACTER * max(wcswidth(text), len(text))


def _widths(table: Table) -> list[float]:
    """A number gets its whole width. Text and heads share what is left, and wrap."""
    least, most = [], []
    for (head, *cells), numeric in zip(zip(*table.lines, strict=True), table.numeric, strict=True):
        unbroken = [*head.split(), *(cells if numeric else " ".join(cells).split())]
        least.append(max(map(_inches, unbroken), default=_PADDING))
        most.append(max(map(_inches, (head, *cells))))
    if sum(most) <= _TEXT_WIDTH:
        return [width * min(_ROOMY, _TEXT_WIDTH / sum(most)) for width in most]
    share = max(0, _TEXT_WIDTH - sum(least)) / max(sum(most) - sum(least), _CHARACTER)
    return [low + share * (high - low) for low, high in zip(least, most, strict=True)]


def _table(file: WordFile, table: Table, captions: Captions) -> None:
    widths = _widths(table)
    shrink = min(1, _TEXT_WIDTH / sum(widths))
    grid = file.add_table(rows=0, cols=len(widths))
    grid.autofit = False
    for column, width in zip(grid.columns, widths, strict=True):
        column.width = Inches(width * shrink)

    style = file.styles[_TABLE_STYLE].style_id
    lines = [table.header]
    for cells in table.rows:
        glued = (
            cell.replace(" ", GLUE) if numeric else cell for cell, numeric in zip(cells, table.numeric, strict=True)
        )
        lines.append(tuple(map(Text.plain, glued)))
    for position, line in enumerate(lines):
        is_head = position == 0
        is_last = position == len(lines) - 1
        row = grid.add_row()
        row._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader" if is_head else "w:cantSplit"))
        for cell, text, numeric in zip(row.cells, line, table.numeric, strict=True):
            paragraph = cell.paragraphs[0]
            paragraph._p.style = style  # by id: a lookup by name for each cell is most of the time taken
            if numeric:
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
            if len(lines) <= _UNBROKEN and (table.note or not is_last):
                paragraph.paragraph_format.keep_with_next = True
            _prose(paragraph, text)
            if shrink < 1:
                for run in paragraph.runs:
                    run.font.size = Pt(int(2 * _FONT_SIZES[_TABLE_STYLE] * shrink**1.5) / 2)  # margins stay
            if is_head:
                _rule(cell, "top", "bottom")
            elif is_last:
                _rule(cell, "bottom")

    note = file.add_paragraph(style=_TABLE_STYLE)
    if table.note:
        note.add_run(f"{captions.note} ").italic = True
        _prose(note, table.note)


def _picture(file: WordFile, picture: Picture) -> None:
    shape = file.add_picture(io.BytesIO(picture.png))
    shrink = min(1, _TEXT_WIDTH / shape.width.inches, _TALLEST_PICTURE / shape.height.inches)
    shape.width = Emu(int(shape.width * shrink))
    shape.height = Emu(int(shape.height * shrink))
    shape._inline.docPr.set("descr", printable(picture.caption))  # the alt text


def _blank() -> WordFile:
    file = docx.Document()
    file.core_properties.author = file.core_properties.comments = ""
    file.core_properties.created = file.core_properties.modified = datetime.now(UTC)
    for setting in file.settings.element.xpath("//w:compatSetting[@w:name='compatibilityMode']"):
        setting.set(qn("w:val"), "15")  # Word 2013 and later; with less it opens in compatibility mode
    file.sections[0].left_margin = file.sections[0].right_margin = Inches(1)
    cells = file.styles.add_style(_TABLE_STYLE, WD_STYLE_TYPE.PARAGRAPH)
    cells.paragraph_format.space_before = cells.paragraph_format.space_after = Pt(2)
    cells.paragraph_format.line_spacing = 1
    for name, size in _FONT_SIZES.items():
        font = file.styles[name].font
        font.element.get_or_add_rPr()._remove_rFonts()  # the theme's fonts would win over a named one
        font.name = "Times New Roman"
        font.element.rPr.rFonts.set(qn("w:eastAsia"), "Batang")
        font.size = Pt(size)
        font.color.rgb = RGBColor(0, 0, 0)
    return file


def render(document: Document) -> bytes:
    file = _blank()
    captions = document.captions
    table_numbers = count(1)
    figure_numbers = count(1)
    if document.title:
        file.add_heading(printable(document.title), 1)
    for block in document.blocks:
        match block:
            case Heading():
                file.add_heading(printable(block.text), 2 if document.title else 1)
            case Paragraph():
                paragraph = file.add_paragraph()
                if block.caution:
                    paragraph.add_run(f"{captions.caution} ").bold = True
                _prose(paragraph, block.text)
            case Bullets():
                for item in block.items:
                    _prose(file.add_paragraph(style="List Bullet"), item)
            case Table():
                _caption(file, f"{captions.table} {next(table_numbers)}", block.title)
                _table(file, block, captions)
            case Picture():
                _caption(file, f"{captions.figure} {next(figure_numbers)}", block.caption)
                _picture(file, block)
    buffer = io.BytesIO()
    file.save(buffer)
    return buffer.getvalue()
