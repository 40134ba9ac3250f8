"""An Excel workbook: a sheet for each table, with unrounded numbers, and one for the report's sentences."""

import io
from collections.abc import Mapping, Sequence
from typing import Any

from ..document.blocks import Bullets, Document, Heading, Paragraph, printable


def _fill(page: Any, rows: Sequence[Sequence[Any]]) -> None:
    from openpyxl.styles import Font

    for i, row in enumerate(rows, 1):
        for j, value in enumerate(row, 1):
            cell = page.cell(i, j, printable(value) if isinstance(value, str) else value)
            if isinstance(value, str):
                cell.data_type = "s"  # a label such as =1+1 is not a formula, now or after an edit
                cell.quotePrefix = value[:1] in tuple("=+-@")
    for cells in page.iter_cols(max_row=min(len(rows), 100)):
        cells[0].font = Font(bold=True)
        width = max(len(cell.value) if isinstance(cell.value, str) else 0 for cell in cells)
        page.column_dimensions[cells[0].column_letter].width = min(max(width + 2, 13), 110)
    page.freeze_panes = "A2"


def render(document: Document, tables: Mapping[str, list[dict[str, Any]]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment

    book = Workbook()
    book.remove(book.active)
    for name, records in tables.items():
        if records:
            title = "".join("_" if c in "[]:*?/\\'" else c for c in printable(name))[:28]
            _fill(book.create_sheet(title), [list(records[0]), *(list(record.values()) for record in records)])
    lines = [document.title]
    for block in document.blocks:
        if isinstance(block, Heading | Paragraph | Bullets):
            lines += block.items if isinstance(block, Bullets) else [block.text]
    _fill(page := book.create_sheet("report"), [[line] for line in lines])
    for (cell,) in page.iter_rows():
        cell.alignment = Alignment(wrap_text=True, vertical="top")
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()
