"""Look up the factors, covariates and levels that a follow-up names."""

import re

import numpy as np

from ..aliases import Array, Label, Names
from ..design.bind import names_of
from ..design.margins import Margins, margins
from ..design.matrix import Design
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


def compared(design: Design, factor: Names, by: Names) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The factors to compare and those to hold fixed, which include the parents of a nested factor."""
    study = design.study
    varied = factors_named(study, factor)
    fixed = factors_named(study, by)
    if factor is None:
        varied = tuple(name for name in study.plan.factors if name not in fixed)
        if len(varied) > 1:
            raise AnovakitError(f"Name the factor to compare: one of {listing(varied, quote='`')}.")
    if not varied:
        raise AnovakitError("There is no factor to compare. Write a column of group codes as C(x) in the formula.")
    if both := set(varied) & set(fixed):
        raise AnovakitError(f"{listing(both, quote='`')} cannot be both compared and in `by=`. Name another factor.")
    parents = [parent for name in varied + fixed for parent in design.coding.parents.get(name, ())]
    return varied, tuple(name for name in dict.fromkeys([*parents, *fixed]) if name not in varied)


def families(
    design: Design, varied: tuple[str, ...], fixed: tuple[str, ...], slope: Array | None = None
) -> list[Margins]:
    """The marginal means of `varied`, a set for each combination of `fixed`, whose codes come first."""
    means = margins(design, fixed + varied, slope)
    changes = np.diff(means.codes[:, : len(fixed)], axis=0).any(1)
    return [means.take(part) for part in np.split(np.arange(len(means)), np.flatnonzero(changes) + 1)]


def level_code(study: Study, factor: str, level: Label) -> int:
    """A level given as its value or as it is printed."""
    levels = study.levels[factor]
    if not isinstance(level, str) and np.ndim(level) == 0:  # type: ignore[arg-type]
        for code, known in enumerate(levels):
            if not isinstance(known, str) and known == level:
                return code
    printed = [label(known) for known in levels]
    if isinstance(level, str) and level not in printed and _DECIMAL.fullmatch(level):
        level = float(level)  # 1.0, as a file or the command line spells the level 1
    if tidy(label(level)) not in printed:
        raise unknown(f"level of `{factor}` called", label(level), printed)
    return printed.index(tidy(label(level)))


def cell_codes(study: Study, factors: tuple[str, ...], cell: Label) -> tuple[int, ...]:
    """A level of one factor, or a tuple with a level of each of several."""
    levels = cell if len(factors) > 1 and isinstance(cell, tuple) else (cell,)
    if len(levels) != len(factors):
        example = tuple(study.levels[name][0] for name in factors)
        raise AnovakitError(f"A cell of {listing(factors, quote='`')} is a tuple of levels, such as {example!r}.")
    return tuple(level_code(study, name, level) for name, level in zip(factors, levels, strict=True))
