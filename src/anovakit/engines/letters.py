"""Compact letter displays, by Piepho's insert-and-absorb algorithm."""

from collections.abc import Iterable
from string import ascii_letters

from ..errors import AnovakitError


def letters(order: list[int], different: Iterable[tuple[int, int]]) -> dict[int, str]:
    """Levels share a letter exactly when they do not differ. The first in `order` gets "a"."""
    groups = {frozenset(order)}
    for pair in different:
        broken = {group for group in groups if group.issuperset(pair)}
        groups -= broken
        halves = {group - {level} for group in broken for level in pair}
        groups |= {half for half in halves if not any(half < other for other in groups | halves)}
        if len(groups) > 20 * len(ascii_letters):
            break
    if len(groups) > len(ascii_letters):
        raise AnovakitError("These comparisons need over 52 letters, too many to read. Use `posthoc` instead.")
    ranked = sorted(groups, key=lambda group: sorted(map(order.index, group)))
    named = list(zip(ascii_letters, ranked, strict=False))
    return {level: "".join(letter for letter, group in named if level in group) for level in order}
