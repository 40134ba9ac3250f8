"""Columns of numbers to a table of text."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from math import isnan
from typing import TYPE_CHECKING, NamedTuple

from ..followups.records import Records
from ..io.columns import label
from ..message import Level, Message, message
from .blocks import Table, Text
from .numbers import amount, fixed, interval, p_value
from .wording import Wording

if TYPE_CHECKING:
    from ..analysis.result import Result

_BETWEEN_VARIABLES = re.compile(r":(?![^\[]*\])")  # a colon, but none inside a level's brackets

ROWS_IN_FILES = 2_000  # of one table

Places = int | Sequence[int]  # for the whole column, or for each row


class Column(NamedTuple):
    head: Text
    cells: list[str]
    numeric: bool


@dataclass(frozen=True)
class Typesetter:
    """A column's `head` is a key of the catalogue."""

    wording: Wording
    most_rows: int

    def _head(self, key: str) -> Text:
        return self.wording.text(message(key))

    def _name(self, variable: str) -> str:
        """In a paper, a column whose name is a plain word counts as labelled by it."""
        naming = self.wording.naming
        return naming.opening(naming.name(variable), self.wording.is_for_paper)

    def labels(self, head: str, values: Iterable[object]) -> Column:
        return Column(self._head(head), [self._label(value) for value in values], False)

    def _label(self, value: object) -> str:
        if isinstance(value, Message):
            return str(self.wording.text(value))
        if isinstance(value, tuple):  # a cell
            return ", ".join(self.wording.naming.level(*level) for level in value)
        return label(value)

    def keys(self, records: Records) -> list[Column]:
        """A column for each factor that the rows are about."""
        naming = self.wording.naming
        return [
            Column(Text.plain(self._name(name)), [naming.level(name, level) for level in levels], False)
            for name, levels in records.keys.items()
        ]

    def terms(self, values: Iterable[object]) -> Column:
        """The model's terms, spelt `a:b`, under their labels."""
        return self.labels("head.term", [self.term(value) if isinstance(value, str) else value for value in values])

    def term(self, spelt: str) -> str:
        naming = self.wording.naming
        parts = [spelt] if spelt in naming.labels else _BETWEEN_VARIABLES.split(spelt)
        return " × ".join(map(self._name, parts))

    def coefficient_names(self, result: "Result", terms: Iterable[str] | None = None) -> list[str]:
        """`arm[b]:age` as "arm = b × age", under their labels."""
        known = {"Intercept": message("cell.intercept")}
        for name in result.plan.factors:
            for value in result.outline.levels[name]:
                known[f"{name}[{label(value)}]"] = message("named_level", factor=name, level=Level(name, value))
        names = []
        for term in result.coefficients["term"] if terms is None else terms:
            parts = [term] if term in known else _BETWEEN_VARIABLES.split(term)
            names.append(" × ".join(self._label(known[part]) if part in known else self._name(part) for part in parts))
        return names

    def figures(self, head: str, cells: Iterable[str]) -> Column:
        """Numbers that are formatted already."""
        return Column(self._head(head), list(cells), True)

    def numbers(self, head: str, values: Iterable[float], style: Callable[[float], str] = fixed) -> Column:
        return self.figures(head, map(style, values))

    def amounts(self, head: str, values: Iterable[float], places: Places) -> Column:
        values = list(values)
        return self.figures(head, map(amount, values, _each(places, len(values))))

    def estimates(self, head: str, values: Iterable[float], places: Places) -> Column:
        """Amounts that say so where they cannot be estimated."""
        column = self.amounts(head, values, places)
        return column._replace(cells=[cell or self.wording.line("cell.inestimable") for cell in column.cells])

    def p_values(self, values: Iterable[float], head: str = "head.p") -> Column:
        return self.figures(head, (p_value(p, self.wording.alpha) for p in values))

    def intervals(self, records: Records, places: Places) -> Column:
        cells = map(interval, records["ci_low"], records["ci_high"], _each(places, len(records)))
        return self.figures("head.interval", cells)

    def table(self, title: Message, columns: Iterable[Column], *notes: Message) -> Table:
        """A column with nothing in it is left out."""
        heads, cells, numeric = zip(*(column for column in columns if any(column.cells)), strict=True)
        rows = tuple(zip(*cells, strict=True))
        said = [note for note in notes if self.wording.line(note.key, **note.facts)]  # a paper leaves some out
        return Table(str(self.wording.text(title)), heads, rows, numeric, self.wording.text(*said))

    def cut(self, records: Records, source: str) -> tuple[Records, list[Message]]:
        """The rows that are shown, and a note on where the others are."""
        if len(records) <= self.most_rows:
            return records, []
        note = message("table.cut", shown=self.most_rows, total=len(records), source=source)
        return records.head(self.most_rows), [note]


def _each(places: Places, count: int) -> Sequence[int]:
    return [places] * count if isinstance(places, int) else places


def or_else(values: Iterable[float], fallbacks: Iterable[float]) -> list[float]:
    """Each value, or its fallback where it is NaN or 0."""
    return [fallback if isnan(value) or not value else value for value, fallback in zip(values, fallbacks, strict=True)]
