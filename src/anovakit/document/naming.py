"""How a report shows variables and levels, and in which language."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from ..io.columns import label
from .numbers import fixed, places_for

Language: TypeAlias = Literal["en", "ko"]

_LONG_NUMBER = 9  # characters
_PLAIN_WORD = re.compile(r"[a-z]{3,}\b")
_WORD = re.compile(r"[^\W\d][\w.]*(?![\w.(])")  # in an expression, a name that is no function's


@dataclass(frozen=True)
class Naming:
    labels: Mapping[str, str] = field(default_factory=dict)  # by the name in the formula
    levels: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # by factor, and by the level as printed
    language: Language = "en"

    def name(self, variable: str) -> str:
        """Its label; in an expression such as log(len), those of its columns."""
        if variable in self.labels or not self.labels or "(" not in variable:
            return self.labels.get(variable, variable)
        return _WORD.sub(lambda word: self.labels.get(word[0], word[0]), variable)

    def opening(self, text: str, is_prose: bool = False) -> str:
        """A label that opens a sentence gets a capital, unless it is spelt like pH. A column keeps its case."""
        is_prose = is_prose or text in self.labels.values()
        return text[0].upper() + text[1:] if is_prose and _PLAIN_WORD.match(text) else text

    def level(self, factor: str, value: object) -> str:
        return self.levels.get(factor, {}).get(label(value)) or shown(value)


def shown(value: object) -> str:
    """A covariate's value, such as its mean, is rounded."""
    text = label(value)
    return fixed(value, places_for(value / 10)) if isinstance(value, float) and len(text) > _LONG_NUMBER else text
