"""What a report is made of. Blocks know no format."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from io import BytesIO
from itertools import count
from typing import Literal, NamedTuple, TypeAlias

GLUE = "\u00a0"  # a space at which no line may break, as in "p = .03"
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")

Style: TypeAlias = Literal["plain", "italic", "subscript", "name"]  # a name keeps its case, and is set plain


def printable(text: str) -> str:
    """Control characters would act on a terminal and are illegal in Word and Excel files."""
    return _CONTROL.sub("\ufffd", text)


class Run(NamedTuple):
    text: str
    style: Style = "plain"


@dataclass(frozen=True)
class Text:
    """Prose in runs of one style. Only the catalogue sets a style, so a user's names are always plain."""

    runs: tuple[Run, ...] = ()

    @classmethod
    def of(cls, runs: Iterable[Run]) -> "Text":
        """With neighbours of one style merged."""
        merged: list[Run] = []
        for run in runs:
            if merged and merged[-1].style == run.style:
                merged[-1] = Run(merged[-1].text + run.text, run.style)
            elif run.text:
                merged.append(run)
        return cls(tuple(merged))

    @classmethod
    def plain(cls, text: str) -> "Text":
        return cls.of([Run(text)])

    @property
    def glued(self) -> str:
        return "".join(run.text for run in self.runs)

    def __str__(self) -> str:
        return self.glued.replace(GLUE, " ")

    def __bool__(self) -> bool:
        return bool(self.runs)

    def printable_runs(self) -> list[Run]:
        """For a format that breaks its own lines."""
        return [Run(printable(run.text).replace(GLUE, " "), run.style) for run in self.runs]


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: Text
    caution: bool = False


@dataclass(frozen=True)
class Bullets:
    items: tuple[Text, ...]


@dataclass(frozen=True)
class Table:
    title: str
    header: tuple[Text, ...]
    rows: tuple[tuple[str, ...], ...]
    numeric: tuple[bool, ...]  # for each column: aligned right
    note: Text

    @property
    def lines(self) -> tuple[tuple[str, ...], ...]:
        """The header and the rows, as plain text."""
        return (tuple(map(str, self.header)), *self.rows)


@dataclass(frozen=True)
class Picture:
    caption: str
    png: bytes
    file: str = ""  # where it is stored, for a format that cannot hold it

    @property
    def inches(self) -> float:
        """Its width."""
        from PIL import Image  # which matplotlib, that drew it, depends on

        with Image.open(BytesIO(self.png)) as image:
            return float(image.width / image.info["dpi"][0])


Block: TypeAlias = Heading | Paragraph | Bullets | Table | Picture


class Captions(NamedTuple):
    """The few words that a format adds itself, in the document's language."""

    language: str
    note: str
    caution: str
    table: str
    figure: str


@dataclass(frozen=True)
class Document:
    title: str
    blocks: tuple[Block, ...]
    captions: Captions

    def numbered(self) -> "Document":
        """With "Table 1." and "Figure 1." in the titles, for a format that does not number them itself."""
        tables, figures = count(1), count(1)
        blocks = []
        for block in self.blocks:
            if isinstance(block, Table):
                block = replace(block, title=f"{self.captions.table} {next(tables)}. {block.title}".strip())
            elif isinstance(block, Picture):
                block = replace(block, caption=f"{self.captions.figure} {next(figures)}. {block.caption}".strip())
            blocks.append(block)
        return replace(self, blocks=tuple(blocks))
