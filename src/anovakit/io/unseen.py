"""What an .xlsx sheet holds that its values do not show: hidden rows, and formulas that were never calculated."""

import re
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

from .. import limits
from ..message import Message, alert

_HIDDEN_ROW = re.compile(rb'<row r="(\d+)"[^>]* hidden="(?:1|true)"')
_UNSAVED_FORMULA = re.compile(rb'<c r="([A-Z]+\d+)"(?![^>]* t="str")[^>]*><f[^<]*(?:</f>)?(?:<v ?/>|<v></v>)?</c>')


def unseen(path: Path, title: str) -> list[Message]:
    if path.suffix.lower() not in (".xlsx", ".xlsm"):
        return []
    with ZipFile(path) as archive:
        sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        own = next(sheet for sheet in sheets if sheet.get("name") == title)
        link = next(value for name, value in own.items() if name.endswith("}id"))
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        target = next(entry.attrib["Target"] for entry in links if entry.get("Id") == link)
        content = archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
    notes = []
    if b' hidden="' in content and (rows := _HIDDEN_ROW.findall(content)):
        notes.append(alert("hidden_rows", rows=[*map(int, rows)]))
    if b"<f" in content and (cells := _UNSAVED_FORMULA.findall(content)):
        notes.append(alert("unsaved_formulas", cells=[cell.decode() for cell in cells]))
    return notes


def refuse_swollen(path: Path) -> None:
    """Most workbooks are zip archives, and a small one may unpack to gigabytes."""
    if path.suffix.lower() != ".xls":
        with ZipFile(path) as archive:
            size = sum(entry.file_size for entry in archive.infolist())
        limits.at_most(size, limits.UNPACKED_BYTES, "unpacked bytes", "Save the sheet as CSV.")
