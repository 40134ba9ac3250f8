"""SPSS and Stata files, whose numbers may carry value labels."""

from collections.abc import Mapping
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from ..message import message
from .carried import VALUE_CODES, carry
from .columns import label, tidy
from .sheet import numbers_if_all

_Code: TypeAlias = float | str


def read_table(file: Path, encoding: str | None) -> pd.DataFrame:
    """Rows numbered from 1. User-missing codes become NaN, and a fully labelled column a Categorical."""
    import pyreadstat

    reader = pyreadstat.read_dta if file.suffix.lower() == ".dta" else pyreadstat.read_sav
    frame: pd.DataFrame
    frame, metadata = reader(str(file), encoding=encoding)
    frame.index += 1
    codings = []
    notes = []
    for name in frame.columns:
        value_labels = metadata.variable_value_labels.get(name, {})
        codes = sorted(set(frame[name].dropna()) - {""})
        labels = {code: tidy(value_labels[code]) for code in codes if code in value_labels}
        if labels and len(labels) == len(codes):
            labels = _told_apart(labels)
            frame[name] = pd.Categorical(frame[name].map(labels), categories=list(labels.values()))
            codings.append({text: code for code, text in labels.items()})
        elif labels:  # a scale with only its ends labelled, or a code for "refused": the numbers stay
            meanings = [f"{label(code)} = {text}" for code, text in labels.items()]
            notes.append(message("some_labels", name=name, labels=meanings))
        elif pd.api.types.infer_dtype(frame[name]) == "string":
            frame[name] = numbers_if_all(frame[name])
    if codings:
        frame.attrs[VALUE_CODES] = codings
    return carry(frame, notes)


def _told_apart(labels: Mapping[_Code, str]) -> dict[_Code, str]:
    """The labels, with the code added to any that is empty or shared, so that no two levels merge."""
    texts = list(labels.values())
    distinct = {}
    for code, text in labels.items():
        is_own = text and texts.count(text) == 1
        distinct[code] = text if is_own else f"{text} ({label(code)})"
    return distinct
