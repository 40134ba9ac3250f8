"""An Excel workbook: a sheet for each table, with unrounded numbers, and one for the report's sentences."""

import io
import re
from collections.abc import Mapping, Sequence

from openpyxl import Workbook
from openpyxl.drawing.image import Image
from openpyxl.styles import Alignment, Font
from openpyxl.worksheet.worksheet import Worksheet

from ..document.blocks import Bullets, Document, Heading, Paragraph, Picture, printable

_NOT_IN_TITLES = re.compile(r"[\[\]:*?/\\']")
_LONGEST_TITLE = 28  # Excel's 31, less room for the number that tells two alike titles apart
_PIXELS_AN_INCH = 96
_MEASURED_ROWS = 100
_NARROWEST, _WIDEST = 13, 110  # characters


def _fill(page: Worksheet, rows: Sequence[Sequence[object]]) -> None:
    for i, row in enumerate(rows, 1):
        for j, value in enumerate(row, 1):
            cell = page.cell(i, j, printable(value) if isinstance(value, str) else value)
            if isinstance(value, str):
                cell.data_type = "s"  # a label such as =1+1 is not a formula, now or after an edit
                cell.quotePrefix = value.startswith(("=", "+", "-", "@"))
    for cells in page.iter_cols(max_row=min(len(rows), _MEASURED_ROWS)):
        cells[0].font = Font(bold=True)
        longest = max(len(cell.value) if isinstance(cell.value, str) else 0 for cell in cells)
        page.column_dimensions[cells[0].column_letter].width = min(max(longest + 2, _NARROWEST), _WIDEST)
    page.freeze_panes = "A2"


def render(document: Document, tables: Mapping[str, Sequence[Mapping[str, object]]]) -> bytes:
    book = Workbook()
    book.remove(book.active)
    for name, rows in tables.items():
        if rows:
            page = book.create_sheet(_NOT_IN_TITLES.sub("_", printable(name))[:_LONGEST_TITLE])
            _fill(page, [list(rows[0]), *(list(row.values()) for row in rows)])

    lines = [document.title] if document.title else []
    for block in document.blocks:
        if isinstance(block, Bullets):
            lines += map(str, block.items)
        elif isinstance(block, Heading | Paragraph):
            lines.append(str(block.text))
    page = book.create_sheet("report")
    _fill(page, [[line] for line in lines or [""]])
    for (cell,) in page.iter_rows():
        cell.alignment = Alignment(wrap_text=True, vertical="top")
    for number, picture in enumerate((block for block in document.blocks if isinstance(block, Picture)), 1):
        page = book.create_sheet(f"{document.captions.figure} {number}")
        _fill(page, [[picture.caption]])
        image = Image(io.BytesIO(picture.png))
        scale = _PIXELS_AN_INCH * picture.inches / image.width
        image.width, image.height = scale * image.width, scale * image.height
        page.add_image(image, "A2")
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()
