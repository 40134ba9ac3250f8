"""What only a manuscript says."""

SENTENCES: dict[str, str] = {}
