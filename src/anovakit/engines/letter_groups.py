"""Compact letter displays, by Piepho's (2004) insert-and-absorb algorithm."""

from collections.abc import Iterable
from string import ascii_letters

from ..errors import AnovakitError

# The groups can double with every pair. Later pairs absorb some, but not from this many down to 52.
_MOST_GROUPS = 20 * len(ascii_letters)


def letters(order: list[int], different: Iterable[tuple[int, int]]) -> dict[int, str]:
    """Levels share a letter exactly when they do not differ. The first in `order` gets "a"."""
    groups = {frozenset(order)}
    for pair in different:
        groups = _separate(groups, pair)
        if len(groups) > _MOST_GROUPS:
            break
    if len(groups) > len(ascii_letters):
        raise AnovakitError("These comparisons need over 52 letters, too many to read. Use `posthoc` instead.")
    ranked = sorted(groups, key=lambda group: sorted(map(order.index, group)))
    lettered = list(zip(ascii_letters, ranked, strict=False))
    return {level: "".join(letter for letter, group in lettered if level in group) for level in order}


def _separate(groups: set[frozenset[int]], pair: tuple[int, int]) -> set[frozenset[int]]:
    """The groups of levels that share a letter, once the two levels of a pair may share none."""
    broken = {group for group in groups if group.issuperset(pair)}
    intact = groups - broken
    # Insert: a group that holds both levels gives way to two, each without one of them.
    halves = {group - {level} for group in broken for level in pair}
    # Absorb: a group inside another says nothing new.
    candidates = intact | halves
    return intact | {half for half in halves if not any(half < other for other in candidates)}
