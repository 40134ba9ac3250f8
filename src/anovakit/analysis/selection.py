"""Look up the factors, covariates and levels that a follow-up names."""

import re
from typing import Any

import numpy as np

from ..aliases import Array
from ..design.bind import names_of
from ..design.matrix import Design
from ..design.study import Plan, Study
from ..engines.grid import Margins, margins
from ..errors import AnovakitError, listing, unknown
from ..formula.terms import Term, spell
from ..io.columns import label, tidy


def resolve(kind: str, name: str, valid: tuple[str, ...]) -> str:
    """The valid name that is meant: itself, without C(), or the one that differs only in case."""
    bare = name[2:-1] if name.startswith("C(") and name.endswith(")") else name
    found = [v for v in valid if v in (name, bare)] or [v for v in valid if v.casefold() == bare.casefold()]
    if len(found) != 1:
        raise unknown(kind, name, valid)
    return found[0]


def factors_named(study: Study, value: Any) -> tuple[str, ...]:
    """Factors given as a name, a list of names or "a:b"."""
    valid = study.plan.factors
    parts = [part for name in names_of(value) for part in ([name] if name in valid else name.split(":"))]
    return tuple(dict.fromkeys(resolve("factor", part.strip(), valid) for part in parts))


def term_named(plan: Plan, name: Any) -> Term:
    """A term, with its variables in any order."""
    wanted = {part.strip() for part in tidy(name).split(":")}
    for term in plan.terms:
        if spell(term) == tidy(name) or set(term) == wanted:
            return term
    raise unknown("term", name, map(spell, plan.terms))


def compared(design: Design, factor: Any, by: Any) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The factors to compare and those to hold fixed, which include the parents of a nested factor."""
    study = design.study
    names, fixed = factors_named(study, factor), factors_named(study, by)
    if factor is None:
        names = tuple(name for name in study.plan.factors if name not in fixed)
        if len(names) > 1:
            raise AnovakitError(f"Name the factor to compare: one of {listing(names, quote='`')}.")
    if not names:
        raise AnovakitError("There is no factor to compare. Write a column of group codes as C(x) in the formula.")
    if both := set(names) & set(fixed):
        raise AnovakitError(f"{listing(both, quote='`')} cannot be both compared and in `by=`. Name another factor.")
    parents = [p for name in names + fixed for p in design.coding.parents.get(name, ()) if p not in names]
    return names, tuple(dict.fromkeys([*parents, *fixed]))


def families(design: Design, names: tuple[str, ...], by: tuple[str, ...], slope: Array | None = None) -> list[Margins]:
    """The marginal means of `names`, a set for each combination of `by`, whose codes come first."""
    means = margins(design, by + names, slope)
    starts = np.flatnonzero(np.diff(means.codes[:, : len(by)], axis=0).any(1)) + 1
    return [means.take(part) for part in np.split(np.arange(len(means.codes)), starts)]


def level_code(study: Study, name: str, level: Any) -> int:
    """A level given as its value or as it is printed."""
    levels = study.levels[name]
    if not isinstance(level, str) and np.ndim(level) == 0:
        for code, known in enumerate(levels):
            if not isinstance(known, str) and known == level:
                return code
    printed = [label(known) for known in levels]
    if isinstance(level, str) and level not in printed and re.fullmatch(r"-?\d+\.\d*", level):
        level = float(level)  # 1.0, as a file or the command line spells the level 1
    if tidy(label(level)) not in printed:
        raise unknown(f"level of `{name}` called", label(level), printed)
    return printed.index(tidy(label(level)))


def cell_codes(study: Study, names: tuple[str, ...], cell: Any) -> tuple[int, ...]:
    """A level of one factor, or a tuple with a level of each of several."""
    parts = cell if len(names) > 1 and isinstance(cell, tuple) else (cell,)
    if len(parts) != len(names):
        example = tuple(study.levels[name][0] for name in names)
        raise AnovakitError(f"A cell of {listing(names, quote='`')} is a tuple of levels, such as {example!r}.")
    return tuple(level_code(study, name, part) for name, part in zip(names, parts, strict=True))
