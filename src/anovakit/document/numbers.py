"""Numbers as they are printed, in APA style."""

from math import floor, isfinite, isnan, log10

_MOST_PLACES = 7  # past this, and from 1e13 on, an exponent is easier to read
_LARGEST_PLAIN = 1e13
_GROUPED = 10_000
_ROUNDING = 1e-6  # of the largest scale in a table: what is smaller may as well print as 0
_SMALLEST_P = 0.001


def fixed(value: float, places: int = 2) -> str:
    if isnan(value):
        return ""
    if not isfinite(value):
        return "∞" if value > 0 else "-∞"
    if value and (places > _MOST_PLACES or abs(value) >= _LARGEST_PLAIN):
        return f"{value:.3e}"
    return f"{value:z.{min(places, _MOST_PLACES)}f}"


def amount(value: float, places: int = 2) -> str:
    """A quantity in the data's units, with separators from five digits on, so that a year has none."""
    text = fixed(value, places)
    return f"{value:,.{places}f}" if _GROUPED <= abs(value) < _LARGEST_PLAIN and "e" not in text else text


def places_for(*scales: float) -> int:
    """Decimal places that show the smallest of these to two or three digits."""
    sizes = [abs(scale) for scale in scales if isfinite(scale) and scale] or [1.0]
    rounding = _ROUNDING * max(sizes)
    smallest = min(size for size in sizes if size >= rounding)
    return 0 if smallest >= 100 else max(2, 1 - floor(log10(smallest)))


def share(value: float, places: int = 2) -> str:
    """A number that cannot exceed 1, without its leading zero."""
    text = fixed(value, places)
    return text.replace("0.", ".", 1) if abs(value) < 1 else text


def share_places(low: float, high: float) -> int:
    """Places at which two shares of variance print apart, and neither prints as a 0 or a 1 that it is not."""
    for places in range(2, _MOST_PLACES):
        shown = round(low, places), round(high, places)
        is_true = all(value in (0, 1) or 0 < rounded < 1 for value, rounded in zip((low, high), shown, strict=True))
        if is_true and (low == high or shown[0] < shown[1]):
            return places
    return 2 if low == high else _MOST_PLACES


def degrees(value: float) -> str:
    """Whole where two decimals would show nothing more."""
    is_whole = isfinite(value) and abs(value - round(value)) < 0.005
    return fixed(value, 0 if is_whole else 2)


def p_value(p: float, alpha: float = 0.05) -> str:
    """Three decimals, or as many more as keep it on its own side of alpha."""
    if isnan(p):
        return ""
    if p < min(_SMALLEST_P, alpha):
        return "< .001" if alpha >= _SMALLEST_P else f"< {alpha:g}"
    if p > 1 - _SMALLEST_P:
        return "> .999"
    for places in range(3, _MOST_PLACES):
        rounded = round(p, places)
        if rounded and (rounded < alpha) == (p < alpha):
            return share(p, places)
    return share(p, _MOST_PLACES)


def p_relation(p: float, alpha: float = 0.05) -> str:
    """What follows the letter p: "= .031" or "< .001"."""
    text = p_value(p, alpha)
    return text if text.startswith(("<", ">")) else f"= {text}"


def percent(fraction: float) -> str:
    return f"{100 * fraction:.10g}%"


def interval(low: float, high: float, places: int = 2) -> str:
    return "" if isnan(low) else f"[{amount(low, places)}, {amount(high, places)}]"
