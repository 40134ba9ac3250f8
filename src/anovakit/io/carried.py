"""Messages that travel with a table, from reading its file to its report."""

import pandas as pd

from ..message import Message

_KEY = "anovakit_notes"


def carry(frame: pd.DataFrame, notes: list[Message]) -> pd.DataFrame:
    """Attach notes as plain values, since pandas writes `attrs` into Parquet files as JSON."""
    if notes:
        frame.attrs[_KEY] = [[note.key, dict(note.facts)] for note in notes]
    return frame


def carried_notes(frame: pd.DataFrame, columns: set[str] | None = None) -> list[Message]:
    """The notes that came with a table, less those about columns that are not used."""
    notes = [Message(key, facts) for key, facts in frame.attrs.get(_KEY, ())]
    if columns is None:
        return notes
    used = {name.casefold() for name in columns}
    return [note for note in notes if "name" not in note.facts or note.facts["name"].casefold() in used]
