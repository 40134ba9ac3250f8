"""Messages to text, through one language's catalogue.

A template is a whole sentence with gaps. Outside the gaps, `*F*` is italic, `<sub>p</sub>` a subscript, and `~` a
space at which no line may break. Facts are never searched for such marks, so a user's text stays text.

| gap | gives |
| --- | --- |
| `{fact}` | another message, a name or a level as it is |
| `{fact:style}` | the fact in one of the styles of `Wording._styled` |
| `{fact!c}` | the same with a capital, for a phrase that opens the sentence |
| `{facts:style|and 8}` | a list, joined by the catalogue's `join.and` and cut short after 8 |
| `{fact:?was/were}` | the first form for one thing or for True, else the second; a language may know more forms |
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sized
from functools import cache
from importlib import import_module
from itertools import chain
from string import Formatter
from types import ModuleType
from typing import Any, NamedTuple

from ..design.scores import names_a_scale
from ..io.quantities import looks_like_quantity
from ..message import Level, Message, message
from .blocks import GLUE, Captions, Run, Text
from .naming import Naming, shown
from .numbers import amount, degrees, fixed, p_relation, percent, share

_MARKED = re.compile(r"\*(.+?)\*|<sub>(.+?)</sub>")
_NUMBER = re.compile(r"-?\d+\.?\d*")
_MOMENT = re.compile(r"(pre|post|baseline|follow.?up|day|week|month|year|visit)(\b|\d|test)", re.IGNORECASE)
_TIME = re.compile(r"time|visit|phase|session|wave|occasion", re.IGNORECASE)
_ADVERBS = ("before", "after")
_ANSWERS = ("yes", "no", "y", "n", "true", "false")  # which say nothing without their question
_MOST_LISTED = 8
_CHECK_LEVEL = 0.05  # assumption checks are judged at this, whatever the report's alpha is


class _Gap(NamedTuple):
    fact: str
    style: str
    capital: bool


@cache
def parse(template: str) -> tuple[Run | _Gap, ...]:
    pieces: list[Run | _Gap] = []
    for literal, fact, style, conversion in Formatter().parse(template):
        parts = _MARKED.split(literal.replace("~", GLUE))  # plain, italic, subscript, plain, ...
        for position, part in enumerate(parts):
            if part:
                pieces.append(Run(part, ("plain", "italic", "subscript")[position % 3]))
        if fact:
            pieces.append(_Gap(fact, style or "", conversion == "c"))
    return tuple(pieces)


@cache
def _catalogue(language: str) -> ModuleType:
    return import_module(f".messages.{language}", __package__)


@cache
def _sentences(language: str, is_for_paper: bool) -> Mapping[str, str]:
    entries: dict[str, str] = _catalogue(language).SENTENCES
    if not is_for_paper:
        return entries
    return {key: entries.get(f"{key}.paper", template) for key, template in entries.items()}


class Wording:
    """Words the messages of one report."""

    def __init__(self, alpha: float = 0.05, naming: Naming | None = None, is_for_paper: bool = False) -> None:
        self.alpha = alpha
        self.naming = naming or Naming()
        self.language = self.naming.language
        self.is_for_paper = is_for_paper
        self._sentences = _sentences(self.language, is_for_paper)

    @property
    def for_paper(self) -> "Wording":
        """The same without advice to the analyst, and with the entries `<key>.paper`."""
        return Wording(self.alpha, self.naming, True)

    def __reduce__(self) -> tuple[type, tuple[float, Naming, bool]]:
        """A pickle need not hold the catalogue."""
        return Wording, (self.alpha, self.naming, self.is_for_paper)

    def knows(self, key: str) -> bool:
        return key in self._sentences

    def text(self, *messages: Message) -> Text:
        """The sentences in a row, each followed by its advice to the analyst unless the text is for a paper."""
        runs: list[Run] = []
        for sentence in messages if self.is_for_paper else chain.from_iterable(map(self._for_analyst, messages)):
            if runs:
                runs.append(Run(" "))
            runs += self._runs(sentence)
        return Text.of(run._replace(style="plain") if run.style == "name" else run for run in runs)

    def _for_analyst(self, sentence: Message) -> list[Message]:
        if sentence.advice:
            return [sentence, sentence.advice]
        advice = f"{sentence.key}.advice"
        return [sentence, Message(advice, sentence.facts)] if self.knows(advice) else [sentence]

    def line(self, key: str, /, **facts: object) -> str:
        """A heading, a title or a label, as plain text."""
        return str(self.text(Message(key, facts)))

    @property
    def captions(self) -> Captions:
        return Captions(self.language, *(self.line(f"caption.{name}") for name in Captions._fields[1:]))

    def _runs(self, sentence: Message) -> list[Run]:
        runs: list[Run] = []
        for piece in parse(self._sentences[sentence.key]):
            if isinstance(piece, Run):
                runs.append(piece)
                continue
            if piece.style.startswith("?"):
                before = "".join(run.text for run in runs)
                agree = _catalogue(self.language).agree
                runs.append(Run(agree(sentence.facts[piece.fact], piece.style[1:].split("/"), before)))
                continue
            filled = self._filled(piece, sentence.facts)
            if not filled and runs and runs[-1].text.endswith(" "):  # such as the place of an overall mean
                runs[-1] = runs[-1]._replace(text=runs[-1].text[:-1])
            if piece.capital and filled:
                first, style = filled[0]
                filled[0] = Run(self.naming.opening(first) if style == "name" else first[:1].upper() + first[1:], style)
            runs += filled
        return runs

    def _filled(self, gap: _Gap, facts: Mapping[str, Any]) -> list[Run]:
        if gap.fact in ("confidence", "size_confidence"):
            return [Run(percent(1 - self.alpha * (1 if gap.fact == "confidence" else 2)))]
        value = facts[gap.fact]
        style, _, joining = gap.style.partition("|")
        if not joining:
            return self._styled(value, style, facts)
        joiner, _, most = joining.partition(" ")
        items = list(value.items() if isinstance(value, Mapping) else value)
        return list(self._joined(items, style, joiner, int(most or _MOST_LISTED), facts))

    def _joined(
        self, items: list[object], style: str, joiner: str, most: int, facts: Mapping[str, Any]
    ) -> Iterator[Run]:
        is_cut = len(items) > most
        between = self._sentences[f"join.{joiner}"]
        before_last = between if is_cut else self._sentences.get(f"join.{joiner}.last", between)
        for position, item in enumerate(items[:most]):
            if position:
                yield Run(before_last if position == len(items) - 1 else between)
            yield from self._styled(item, style, facts)
        if is_cut:
            yield from self._runs(message("join.more", count=len(items) - most))

    def _styled(self, value: Any, style: str, facts: Mapping[str, Any]) -> list[Run]:
        if isinstance(value, Message):
            return self._runs(value)
        if style.startswith("as."):  # a name with a value, worded by another entry
            return self._runs(message(style.removeprefix("as."), name=value[0], value=value[1]))
        if style == "spelt":  # a term as `a:b`
            return self._styled(value.split(":"), "term", facts)
        if style == "term":
            return list(self._joined(list(value), "", "times", len(value), facts))
        if style == "cell":
            return list(self._joined(_named_levels(value), "", "comma", len(value), facts))
        if style == "where":
            return list(self._joined([self._where(level) for level in value], "", "and", len(value), facts))
        if style == "named":
            return list(self._joined([self._named(level) for level in value], "", "comma", len(value), facts))
        if style == "levels":
            return list(self._joined(list(value), "", "comma", len(value), facts))
        return [Run(self._number(value, style, facts)) if style else Run(self._shown(value), "name")]

    def _number(self, value: Any, style: str, facts: Mapping[str, Any]) -> str:
        match style:
            case "count":
                return f"{len(value) if isinstance(value, Sized) else value:,}"
            case "amount":  # in the outcome's units, to the message's `places`
                return amount(value, facts["places"])
            case "share_amount":
                return share(value, facts["places"])
            case "df":
                return degrees(value)
            case "p":
                return p_relation(value, self.alpha).replace(" ", GLUE)
            case "check_p":
                return p_relation(value, _CHECK_LEVEL).replace(" ", GLUE)
            case "alpha":
                return f"{value:g}".removeprefix("0")
            case "share" | "share3":
                return share(value, int(style[5:] or 2))
            case "1" | "2" | "3":
                return fixed(value, int(style))
        return format(value, style)

    def _shown(self, value: object) -> str:
        if isinstance(value, Level):
            return self.naming.level(*value)
        return self.naming.name(value) if isinstance(value, str) else shown(value)

    def _named(self, level: Level) -> Level | Message:
        """With its factor, where it would say nothing alone."""
        key = {"where.named": "named_level", "where.number": "named.number", "where.code": "named.number"}
        key["where.value"] = "named_level"
        place = self._where(level)
        return message(key[place.key], **place.facts) if place.key in key else level

    def _where(self, level: Level) -> Message:
        """A level as a place in a sentence: "for placebo", "at dose 2", "at week 4" or "before"."""
        text = self._shown(level)
        if text.casefold() in _ANSWERS:
            key = "where.named"
        elif _NUMBER.fullmatch(text):
            key = "where.number" if names_a_scale(level.factor) else "where.code" if text.isdigit() else "where.value"
        elif text.casefold() in _ADVERBS:
            key = f"where.{text.casefold()}"
        else:
            key = (
                "where.time"
                if looks_like_quantity(text) or _MOMENT.match(text) or _TIME.match(level.factor)
                else "where"
            )
        return message(key, factor=level.factor, level=level)


def _named_levels(cell: Iterable[Level]) -> list[object]:
    return [message("named_level", factor=level.factor, level=level) for level in cell]
