"""A table of results as plain columns. It becomes a DataFrame only for a user who asks for it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ..aliases import Array, Label
from ..design.study import Study
from ..io.columns import label
from ..message import Cell, Level

Row: TypeAlias = dict[str, Any]

# So that an empty table has the types of a full one.
_NOT_NUMBERS = dict.fromkeys(("term", "test", "group", "effect", "with_effect"), str) | {"agrees": bool}


@dataclass(frozen=True)
class Records:
    """`keys` say which levels each row is about, and `columns` hold its results."""

    columns: Mapping[str, Array]
    keys: Mapping[str, Sequence[Label]] = field(default_factory=dict)

    @classmethod
    def of(cls, names: Sequence[str], rows: Iterable[Sequence[object]]) -> "Records":
        columns = list(zip(*rows, strict=True))
        if not columns:
            return cls({name: np.empty(0, dtype=_NOT_NUMBERS.get(name, float)) for name in names})
        return cls({name: column(values) for name, values in zip(names, columns, strict=True)})

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def __getitem__(self, name: str) -> Array:
        return self.columns[name]

    def take(self, index: Array | list[bool]) -> "Records":
        positions = np.arange(len(self))[index]
        keys = {name: [levels[i] for i in positions] for name, levels in self.keys.items()}
        return Records({name: values[positions] for name, values in self.columns.items()}, keys)

    def head(self, count: int) -> "Records":
        return self if len(self) <= count else self.take(np.arange(count))

    def cell(self, position: int) -> Cell:
        return tuple(Level(name, levels[position]) for name, levels in self.keys.items())

    @property
    def families(self) -> int:
        """How many combinations of the keys there are. p is adjusted within each."""
        return len(set(zip(*self.keys.values(), strict=True))) or 1

    def rows(self) -> list[Row]:
        """Each row's results, with its levels under "cell"."""
        lines = zip(*(values.tolist() for values in self.columns.values()), strict=True)
        return [dict(zip(self.columns, line, strict=True), cell=self.cell(i)) for i, line in enumerate(lines)]

    def frame(self) -> pd.DataFrame:
        """A factor that is named like a result column gets the suffix `_level`."""
        columns: dict[str, object] = {}
        for name, levels in self.keys.items():
            while name in self.columns or name in columns:
                name += "_level"
            columns[name] = list(levels)
        for name, values in self.columns.items():
            columns[name] = [_plain(value) for value in values] if values.dtype == object else values
        return pd.DataFrame(columns)


def column(values: Sequence[object]) -> Array:
    """Numbers as a numeric array; anything else as objects, so that numpy neither unpacks nor truncates it."""
    if all(isinstance(value, int | float | np.number | np.bool_) for value in values):
        return np.array(values)
    return np.fromiter(values, dtype=object, count=len(values))


def _plain(value: object) -> object:
    """A cell as its one level, or as its levels in a line."""
    if not isinstance(value, tuple):
        return value
    return value[0].value if len(value) == 1 else ", ".join(label(level.value) for level in value)


def keyed(study: Study, factors: tuple[str, ...], codes: Array, columns: Mapping[str, Array]) -> Records:
    """Results for the levels that the (k, factors) codes stand for."""
    keys = {name: [study.levels[name][code] for code in own] for name, own in zip(factors, codes.T, strict=True)}
    return Records(columns, keys)


def stacked(parts: Sequence[Mapping[str, Array]]) -> dict[str, Array]:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
