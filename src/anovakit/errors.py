"""The one error about a user's input, and the helpers that keep its messages alike."""

import difflib
from collections.abc import Iterable
from importlib import import_module
from types import ModuleType


class AnovakitError(ValueError):
    """Something is wrong with the input. The message names it, shows the evidence and gives the fix."""


def listing(items: Iterable[object], most: int = 8, quote: str = "") -> str:
    """Items joined by commas, cut short after `most`."""
    words = [f"{quote}{item}{quote}" for item in items]
    rest = f" and {len(words) - most:,} more" if len(words) > most else ""
    return ", ".join(words[:most]) + rest


def unknown(kind: str, name: object, valid: Iterable[object]) -> AnovakitError:
    """The error for a name that is not among `valid`, with the nearest one suggested."""
    words = [str(item) for item in valid]
    near = difflib.get_close_matches(str(name)[:100], words, n=1)
    hint = f" Did you mean `{near[0]}`?" if near else ""
    choices = f"Choose from {listing(words, 30, '`')}." if words else "There is none to choose from."
    return AnovakitError(f"There is no {kind} `{name}`.{hint} {choices}")


def one_of(kind: str, value: object, valid: Iterable[object]) -> None:
    """Refuse an option that has none of the valid values."""
    choices = list(valid)
    if isinstance(value, bool) or not isinstance(value, str | int) or value not in choices:
        raise unknown(kind, value, choices)


def optional(module: str, package: str, purpose: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return import_module(module)
    except ImportError:
        raise AnovakitError(f"{purpose} needs {package}. Install it with: pip install {package}") from None
