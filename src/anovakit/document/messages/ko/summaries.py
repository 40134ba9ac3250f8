"""The tables that set groups or models side by side."""

SENTENCES: dict[str, str] = {}
