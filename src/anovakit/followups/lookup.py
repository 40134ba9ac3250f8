"""Look up the factors, covariates and levels that a follow-up names."""

import re
from collections.abc import Hashable, Iterable

from ..aliases import Label, Names
from ..design.bind import names_of
from ..design.study import Plan, Study
from ..errors import AnovakitError, listing, unknown
from ..formula.terms import Term, spell
from ..io.columns import label, tidy

_DECIMAL = re.compile(r"-?\d+\.\d*")


def resolve(kind: str, name: str, valid: tuple[str, ...]) -> str:
    """The valid name that is meant: itself, without C(), or the one that differs only in case."""
    bare = name[2:-1] if name.startswith("C(") and name.endswith(")") else name
    matches = [other for other in valid if other in (name, bare)]
    matches = matches or [other for other in valid if other.casefold() == bare.casefold()]
    if len(matches) != 1:
        raise unknown(kind, name, valid)
    return matches[0]


def factors_named(study: Study, names: Names) -> tuple[str, ...]:
    """Factors given as a name, a list of names or "a:b"."""
    valid = study.plan.factors
    parts = []
    for name in names_of(names):
        parts += [name] if name in valid else name.split(":")
    return tuple(dict.fromkeys(resolve("factor", part.strip(), valid) for part in parts))


def term_named(plan: Plan, name: str) -> Term:
    """A term, with its variables in any order."""
    wanted = {part.strip() for part in tidy(name).split(":")}
    for term in plan.terms:
        if spell(term) == tidy(name) or set(term) == wanted:
            return term
    raise unknown("term", name, map(spell, plan.terms))


def level_codes(study: Study, factor: str, given: Iterable[Label]) -> list[int]:
    """Of levels that are given as their values or as they are printed."""
    levels = study.levels[factor]
    by_value = {known: code for code, known in enumerate(levels) if not isinstance(known, str)}
    by_text = {label(known): code for code, known in enumerate(levels)}

    def code_of(level: Label) -> int:
        if isinstance(level, Hashable) and level in by_value:
            return by_value[level]
        if isinstance(level, str) and level not in by_text and _DECIMAL.fullmatch(level):
            level = float(level)  # 1.0, as a file or the command line spells the level 1
        if tidy(label(level)) not in by_text:
            raise unknown(f"level of `{factor}` called", label(level), by_text)
        return by_text[tidy(label(level))]

    return [*map(code_of, given)]


def level_code(study: Study, factor: str, level: Label) -> int:
    return level_codes(study, factor, [level])[0]


def cell_codes(study: Study, factors: tuple[str, ...], cell: Label) -> tuple[int, ...]:
    """A level of one factor, or a tuple with a level of each of several."""
    levels = cell if len(factors) > 1 and isinstance(cell, tuple) else (cell,)
    if len(levels) != len(factors):
        example = tuple(study.levels[name][0] for name in factors)
        raise AnovakitError(f"A cell of {listing(factors, quote='`')} is a tuple of levels, such as {example!r}.")
    return tuple(level_code(study, name, level) for name, level in zip(factors, levels, strict=True))
