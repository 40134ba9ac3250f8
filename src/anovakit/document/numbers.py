"""Numbers as they are printed, in APA style."""

from collections.abc import Iterable
from math import floor, isfinite, isnan, log10
from typing import Any

from ..errors import listing


def fixed(value: float, places: int = 2) -> str:
    if isnan(value):
        return ""
    if not isfinite(value):
        return "∞" if value > 0 else "-∞"
    if value and (places > 7 or abs(value) >= 1e13):
        return f"{value:.3e}"
    return f"{value:z.{min(places, 7)}f}"


def places_for(*scales: float) -> int:
    """Decimal places that show the smallest of these to two or three digits."""
    smallest = min((abs(scale) for scale in scales if isfinite(scale) and scale), default=1.0)
    return 0 if smallest >= 1000 else max(2, 1 - floor(log10(smallest)))


def share(value: float, places: int = 2) -> str:
    """A number that cannot exceed 1, without its leading zero."""
    return fixed(value, places).replace("0.", ".", 1) if abs(value) < 1 else fixed(value, places)


def degrees(value: float) -> str:
    return "" if isnan(value) else fixed(value, 0 if isfinite(value) and abs(value - round(value)) < 0.005 else 2)


def p_value(p: float, alpha: float = 0.05) -> str:
    """Three decimals, or as many more as keep it on its own side of alpha."""
    if isnan(p):
        return ""
    if p < min(0.001, alpha):
        return "< .001" if alpha >= 0.001 else f"< {alpha:g}"
    places = next((n for n in range(3, 8) if (round(p, n) < alpha) == (p < alpha) and round(p, n)), 7)
    return "> .999" if p > 0.999 else share(p, places)


def p_is(p: float, alpha: float = 0.05) -> str:
    text = p_value(p, alpha)
    return f"p {text}" if text[:1] in "<>" else f"p = {text}"


def level(alpha: float) -> str:
    return f"{100 * (1 - alpha):.10g}% CI"


def interval(low: float, high: float, places: int = 2) -> str:
    return "" if isnan(low) else f"[{fixed(low, places)}, {fixed(high, places)}]"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def span(least: int, most: int) -> str:
    return f"{least:,}" if least == most else f"{least:,} to {most:,}"


def joined(items: Iterable[Any], most: int = 8) -> str:
    words = [str(item) for item in items]
    if len(words) < 2 or len(words) > most:
        return listing(words, most)
    return f"{', '.join(words[:-1])} and {words[-1]}"
