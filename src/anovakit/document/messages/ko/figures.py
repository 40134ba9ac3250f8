"""The words in and under figures."""

SENTENCES: dict[str, str] = {}
