"""The sentences and tables of a report."""

SENTENCES: dict[str, str] = {}
