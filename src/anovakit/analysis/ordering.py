"""Significant pairs in the shorthand "a < b, c"."""

from itertools import combinations, product
from string import ascii_lowercase
from typing import TypeAlias

LETTERS = ascii_lowercase

Chain: TypeAlias = tuple[tuple[int, ...], ...]  # tiers of levels: each level is below all those of later tiers


def chains_of(pairs: set[tuple[int, int]]) -> tuple[Chain, ...]:
    """Chains that state these (lower, higher) pairs, all of them and no other."""
    levels = sorted({level for pair in pairs for level in pair})
    above = {level: tuple(other for other in levels if (level, other) in pairs) for level in levels}
    uppers = sorted(dict.fromkeys(above.values()), key=len, reverse=True)
    tiers = tuple(tuple(level for level in levels if above[level] == upper) for upper in uppers)
    stated = {pair for lower, higher in combinations(tiers, 2) for pair in product(lower, higher)}
    if pairs and stated == pairs:
        return (tiers,)
    return tuple((tier, upper) for tier, upper in zip(tiers, uppers, strict=True) if upper)


def in_letters(chains: tuple[Chain, ...]) -> str:
    return "; ".join(" < ".join(", ".join(LETTERS[level] for level in tier) for tier in chain) for chain in chains)
