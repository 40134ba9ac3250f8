"""English."""

from collections.abc import Sequence, Sized

from . import figures, notes, paper, planning, reasons, results, summaries, tables

_PARTS = (results, reasons, notes, tables, figures, paper, summaries, planning)
SENTENCES = {key: template for part in _PARTS for key, template in part.SENTENCES.items()}


def agree(fact: object, forms: Sequence[str], before: str) -> str:
    """The first form for one thing or for True, else the second. The text `before` it does not matter in English."""
    count = len(fact) if isinstance(fact, Sized) else fact
    return forms[0] if count == 1 else forms[1]
