"""Something to tell the reader, on its way to the catalogue that words it in their language."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeAlias

from .aliases import Label


class Level(NamedTuple):
    """One level of a factor, as a fact of a message."""

    factor: str
    value: Label


Cell: TypeAlias = tuple[Level, ...]


@dataclass(frozen=True)
class Message:
    """`key` names a sentence of the catalogue, and `facts` fill its gaps. A fact may be another message."""

    key: str
    facts: Mapping[str, Any] = field(default_factory=dict)
    for_paper: bool = False  # it belongs in a manuscript; otherwise it is advice to the analyst
    urgent: bool = False  # it must be read before the result
    advice: "Message | None" = None  # what the analyst can do about it, where the catalogue's `<key>.advice` cannot say

    def with_advice(self, advice: "Message") -> "Message":
        return replace(self, advice=advice)


def message(key: str, /, **facts: object) -> Message:
    """A note to the analyst, or a part of another message."""
    return Message(key, facts)


def statement(key: str, /, **facts: object) -> Message:
    """A fact about the analysis that a paper must report."""
    return Message(key, facts, for_paper=True)


def alert(key: str, /, **facts: object) -> Message:
    """Advice to the analyst that stands before the result."""
    return Message(key, facts, urgent=True)


def caution(key: str, /, **facts: object) -> Message:
    """A limit of the result that stands before it, in a paper too."""
    return Message(key, facts, for_paper=True, urgent=True)


def span(least: int, most: int) -> Message:
    """A range of counts, which may be one count."""
    return message("span.one" if least == most else "span.range", least=least, most=most)
