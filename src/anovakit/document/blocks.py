"""What a report is made of. Blocks know no format, and all their text is plain."""

import re
from dataclasses import dataclass

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_SYMBOL = re.compile(r"(?<![\w'’])(F|t|H|p|W|M|Mdn|SD|SE|b|d|r|z|n|N|R)(?=²? [=<>] |\(\d)")
SYMBOL_HEADS = frozenset(("F", "t", "H", "p", "W", "z", "d", "r", "n", "df", "SD", "SE", "SS", "MS", "f", "b"))


def printable(text: str) -> str:
    """Control characters would act on a terminal and are illegal in Word and Excel files."""
    return _CONTROL.sub("\ufffd", text)


def emphasis(text: str) -> list[tuple[str, bool]]:
    """Text in runs, with the statistical symbols that APA style sets in italics marked."""
    return [(part, i % 2 == 1) for i, part in enumerate(_SYMBOL.split(printable(text))) if part]


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str
    caution: bool = False


@dataclass(frozen=True)
class Bullets:
    items: tuple[str, ...]


@dataclass(frozen=True)
class Table:
    title: str
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    numeric: tuple[bool, ...]  # for each column: aligned right
    note: str = ""


@dataclass(frozen=True)
class Figure:
    caption: str
    png: bytes


Block = Heading | Paragraph | Bullets | Table | Figure


@dataclass(frozen=True)
class Document:
    title: str
    blocks: tuple[Block, ...]
