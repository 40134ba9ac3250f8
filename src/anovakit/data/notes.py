"""A fact about the analysis, on its way to the document layer that words it."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

_KEY = "anovakit_notes"


@dataclass(frozen=True)
class Note:
    kind: str
    facts: dict[str, Any]


def note(kind: str, **facts: Any) -> Note:
    return Note(kind, facts)


def carry(frame: pd.DataFrame, notes: list[Note]) -> pd.DataFrame:
    """Let notes travel with a table, as plain values that pandas can store."""
    if notes:
        frame.attrs[_KEY] = [[found.kind, found.facts] for found in notes]
    return frame


def carried_notes(frame: pd.DataFrame, columns: set[str] | None = None) -> list[Note]:
    """The notes that came with a table, less those about columns that are not used."""
    notes = [Note(kind, facts) for kind, facts in frame.attrs.get(_KEY, ())]
    if columns is None:
        return notes
    used = {name.casefold() for name in columns}
    return [found for found in notes if "name" not in found.facts or found.facts["name"].casefold() in used]
