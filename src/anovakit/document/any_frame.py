"""A DataFrame of unknown origin as a table of text."""

import re

import pandas as pd

from ..io.columns import label
from .blocks import Table, Text
from .numbers import amount, degrees, p_value, places_for

_P_VALUES = re.compile(r"p([-_. ].*)?|p.?val(ue)?s?|pr\(>.*", re.IGNORECASE)


def flattened(frame: pd.DataFrame) -> pd.DataFrame:
    """With one row of heads, and as columns an index that says something."""
    flat = pd.DataFrame(frame).set_axis([_head(name) for name in frame.columns], axis=1)
    if frame.index.names == [None] and pd.api.types.is_integer_dtype(frame.index):
        return flat
    index = frame.index.to_frame(index=False).set_axis([_head(name or "") for name in frame.index.names], axis=1)
    return pd.concat([index, flat.reset_index(drop=True)], axis=1)


def _head(name: object) -> str:
    return " ".join(map(label, name)).strip() if isinstance(name, tuple) else label(name)


def typeset_frame(frame: pd.DataFrame) -> Table:
    flat = flattened(frame)
    columns = [values for _, values in flat.items()]
    numeric = tuple(values.dtype.kind in "iuf" for values in columns)
    cells = [_numbers(own) if is_number else _labels(own) for own, is_number in zip(columns, numeric, strict=True)]
    return Table("", tuple(map(Text.plain, flat.columns)), tuple(zip(*cells, strict=True)), numeric, Text())


def _labels(values: pd.Series) -> list[str]:
    return ["" if is_missing else label(value) for value, is_missing in zip(values, values.isna(), strict=True)]


def _numbers(column: pd.Series) -> list[str]:
    if column.dtype.kind in "iu":
        return _labels(column)
    values = column.astype(float)
    known = values.dropna()
    if _P_VALUES.fullmatch(str(column.name)) and known.between(0, 1).all():
        return [*map(p_value, values)]
    if (known == known.round()).all():
        return [*map(degrees, values)]
    places = places_for(known.abs().median())
    return [f"{value:.2g}" if value and not round(value, places) else amount(value, places) for value in values]
