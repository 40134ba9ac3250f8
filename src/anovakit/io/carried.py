"""What travels with a table in `DataFrame.attrs`, from reading its file to its report."""

import pandas as pd

from ..message import Message

FROM_FILE = "anovakit_file"  # marks a table whose header and types were worked out from a file's cells
SOURCE = "anovakit_source"  # the fingerprint of its file
LABELS = "anovakit_labels"  # what the file calls its columns
_NOTES = "anovakit_notes"


def carry(frame: pd.DataFrame, notes: list[Message]) -> pd.DataFrame:
    """Attach notes as plain values, since pandas writes `attrs` into Parquet files as JSON."""
    if notes:
        frame.attrs[_NOTES] = [[note.key, dict(note.facts), note.urgent] for note in notes]
    return frame


def carried_notes(frame: pd.DataFrame, columns: set[str] | None = None) -> list[Message]:
    """The notes that came with a table, less those about columns that are not among `columns`."""
    # A table that was stored in Parquet may have notes without the last entry.
    notes = [Message(key, facts, urgent=any(urgent)) for key, facts, *urgent in frame.attrs.get(_NOTES, ())]
    if columns is None:
        return notes
    used = {name.casefold() for name in columns}
    return [note for note in notes if "name" not in note.facts or note.facts["name"].casefold() in used]
