"""Labels that are amounts, such as "100 nM", "1 µM" and "vehicle", or "30 min" and "2 h"."""

import re

_QUANTITY = re.compile(r"(?P<number>-?\d*[.,]?\d+(?:e-?\d+)?) ?(?P<unit>[^\d/ ]*)(?P<per> ?/.*| \D*)?")
_NOTHING = re.compile(r"0|control|ctrl|vehicle|placebo|none|untreated|baseline|dmso", re.IGNORECASE)
_PREFIXES = {"k": 1e3, "": 1, "d": 0.1, "c": 0.01, "m": 1e-3, "n": 1e-9, "p": 1e-12}
_PREFIXES |= dict.fromkeys(("µ", "μ", "u", "mc"), 1e-6)
_DAY = 86_400
_SECONDS = {
    "ms": 1e-3,
    "s sec second": 1,
    "min minute": 60,
    "h hr hour": 3_600,
    "d day": _DAY,
    "w wk week": 7 * _DAY,
    "mo month": 365.25 / 12 * _DAY,
    "y yr year": 365.25 * _DAY,
}
# Each unit's dimension, and its size in that dimension's own unit.
_UNITS = {
    prefix + base: (base.replace("l", "L"), size)
    for base in ("M", "g", "l", "L", "m", "mol", "Hz", "V", "Gy")
    for prefix, size in _PREFIXES.items()
} | {name: ("time", size) for names, size in _SECONDS.items() for name in names.split()}


def _unit(name: str) -> tuple[str, float]:
    return _UNITS.get(name) or _UNITS.get(name.lower().removesuffix("s"), (name.removesuffix("s"), 1))


def looks_like_quantity(label: str) -> bool:
    return _QUANTITY.fullmatch(label) is not None


def quantities(labels: list[str]) -> list[float] | None:
    """The amounts in the largest of their units; None unless all are distinct amounts of one kind. A control is 0."""
    matches = {label: _QUANTITY.fullmatch(label) for label in labels if not _NOTHING.fullmatch(label)}
    amounts = {}
    kinds = set()
    largest_unit = 0.0
    for label, match in matches.items():
        if match is None:
            return None
        dimension, size = _unit(match["unit"])
        kinds.add((dimension, match["per"]))
        largest_unit = max(largest_unit, size)
        amounts[label] = float(match["number"].replace(",", ".")) * size
    if len(amounts) < 2 or len(kinds) > 1:
        return None
    values = [float(f"{amounts.get(label, 0) / largest_unit:.12g}") for label in labels]
    return values if len(set(values)) == len(values) else None
