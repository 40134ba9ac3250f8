"""SPSS, Stata and SAS files, whose numbers may carry value labels."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from ..message import message
from .carried import LABELS, carry
from .columns import CodedLabel, label, tidy
from .sheet import numbers_if_all
from .spelling import looks_like_number

READERS = {".sav": "sav", ".zsav": "sav", ".por": "por", ".dta": "dta", ".sas7bdat": "sas7bdat", ".xpt": "xport"}

_LONGEST_LABEL = 40  # a longer one is a survey's question, and no name for a sentence

_Code: TypeAlias = float | str


def read_table(file: Path, encoding: str | None) -> pd.DataFrame:
    """Rows numbered from 1. User-missing codes become NaN, and a fully labelled column a Categorical."""
    import pyreadstat

    reader = getattr(pyreadstat, f"read_{READERS[file.suffix.lower()]}")
    frame: pd.DataFrame
    frame, metadata = reader(str(file), **({"encoding": encoding} if encoding else {}))
    frame.index += 1
    notes = []
    for name in frame.columns:
        value_labels = metadata.variable_value_labels.get(name, {})
        codes = sorted(set(frame[name].dropna()) - {""})
        labels = {code: tidy(value_labels[code]) for code in codes if code in value_labels}
        if labels and len(labels) == len(codes):
            positions = pd.Index(codes).get_indexer(frame[name])
            frame[name] = pd.Categorical.from_codes(positions, pd.Index(_categories(_told_apart(labels)), dtype=object))
        elif labels:  # a scale with only its ends labelled, or a code for "refused": the numbers stay
            meanings = [f"{label(code)} = {text}" for code, text in labels.items()]
            notes.append(message("some_labels", name=name, labels=meanings))
        elif pd.api.types.infer_dtype(frame[name]) == "string":
            frame[name] = numbers_if_all(frame[name])
    described = {tidy(name): tidy(text) for name, text in metadata.column_names_to_labels.items() if text}
    texts = Counter(described.values())
    if short := {name: text for name, text in described.items() if len(text) <= _LONGEST_LABEL and texts[text] == 1}:
        frame.attrs[LABELS] = short
    return carry(frame, notes)


def _categories(labels: Mapping[_Code, str]) -> list[str]:
    """Labels that are numbers themselves mean those numbers, wherever the table goes."""
    if all(map(looks_like_number, labels.values())):
        return list(labels.values())
    categories = [CodedLabel(text) for text in labels.values()]
    for category, code in zip(categories, labels, strict=True):
        category.code = code
    return [*categories]


def _told_apart(labels: Mapping[_Code, str]) -> dict[_Code, str]:
    """The labels, with the code added to any that is empty or shared, so that no two levels merge."""
    texts = list(labels.values())
    distinct = {}
    for code, text in labels.items():
        is_own = text and texts.count(text) == 1
        distinct[code] = text if is_own else f"{text} ({label(code)})"
    return distinct
