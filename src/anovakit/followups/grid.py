"""Where a follow-up looks: the factors that it compares, and the levels and covariate values that it holds fixed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import TypeAlias

import numpy as np
import pandas as pd

from ..aliases import Array, Label, Names
from ..design.bind import names_of
from ..design.margins import Margins, margins
from ..design.matrix import Design
from ..design.study import Study
from ..errors import AnovakitError, listing
from ..io.columns import tidy
from .lookup import factors_named, resolve
from .records import Records, stacked

At: TypeAlias = Mapping[str, float | Sequence[float]] | None


@dataclass(frozen=True)
class Grid:
    design: Design
    varied: tuple[str, ...]
    fixed: tuple[str, ...]
    points: list[dict[str, float]]
    slope: str | None = None  # the covariate whose slopes stand in place of means

    def families(self) -> list[Margins]:
        """The marginal means of `varied`, a set for each point and combination of `fixed`, whose codes come first."""
        found = []
        for point in self.points:
            means = margins(self.design, self.fixed + self.varied, self.slope, point)
            changes = np.flatnonzero(np.diff(means.codes[:, : len(self.fixed)], axis=0).any(1)) + 1
            found += [means.take(part) for part in np.split(np.arange(len(means)), changes)]
        return found

    def records(self, families: Sequence[Margins], parts: Sequence[Mapping[str, Array]]) -> Records:
        """Each family's rows, under its covariate values and levels."""
        keys: dict[str, list[Label]] = {name: [] for name in (*self.points[0], *self.fixed)}
        for family, part in zip(families, parts, strict=True):
            levels = self.design.study.values(self.fixed, family.codes[0, : len(self.fixed)])
            for key, value in zip(keys.values(), (*family.point.values(), *levels), strict=True):
                key += [value] * len(next(iter(part.values())))
        return Records(stacked(parts), keys)

    def of_each_level(self, families: Sequence[Margins], parts: Sequence[Mapping[str, Array]]) -> Records:
        """The same, where a row is a level of `varied`."""
        table = self.records(families, parts)
        codes = np.vstack([family.codes[:, len(self.fixed) :] for family in families]).T
        levels = self.design.study.levels
        own = {name: [levels[name][code] for code in column] for name, column in zip(self.varied, codes, strict=True)}
        return replace(table, keys={**table.keys, **own})


def grid(design: Design, factor: Names, by: Names = None, at: At = None, every: bool = False) -> Grid:
    """With `every`, no `factor` stands for all that are not in `by`, however many."""
    study = design.study
    covariates = {name.casefold() for name in study.covariates.means}
    moderators = [name for name in names_of(by) if name.casefold() in covariates]
    varied = factors_named(study, factor)
    fixed = factors_named(study, [name for name in names_of(by) if name not in moderators])
    if factor is None:
        varied = tuple(name for name in study.plan.factors if name not in fixed)
        if len(varied) > 1 and not every:
            raise AnovakitError(f"Name the factor to compare: one of {listing(varied, quote='`')}.")
    if not varied and not every:
        raise AnovakitError("There is no factor to compare. Write a column of group codes as C(x) in the formula.")
    if both := set(varied) & set(fixed):
        raise AnovakitError(f"{listing(both, quote='`')} cannot be both compared and in `by=`. Name another factor.")
    parents = [parent for name in varied + fixed for parent in design.coding.parents.get(name, ())]
    fixed = tuple(name for name in dict.fromkeys([*parents, *fixed]) if name not in varied)
    return Grid(design, varied, fixed, points(study, at, moderators))


def covariate_named(study: Study, name: str) -> str:
    if not study.covariates.means:
        raise AnovakitError(f"`{name}` is no covariate, and the model has none. A factor goes in `by=`.")
    return resolve("covariate", tidy(name), tuple(study.covariates.means))


def usual_values(study: Study, name: str) -> list[float]:
    """The mean, and one SD to either side."""
    sd = study.covariates.sds[name] * np.sqrt(study.n / (study.n - 1))
    return [float(study.covariates.means[name] + step * sd) for step in (-1, 0, 1)]


def points(study: Study, at: At, moderators: Sequence[str] = ()) -> list[dict[str, float]]:
    """Every combination of the values in `at`, and of the usual ones of the other moderators."""
    if at is not None and not isinstance(at, Mapping):
        raise AnovakitError('`at=` gives values by covariate, such as {"age": [30, 50]}.')
    values = {name: usual_values(study, name) for name in (covariate_named(study, given) for given in moderators)}
    for given, numbers in (at or {}).items():
        name = covariate_named(study, given)
        own = np.asarray(pd.to_numeric(np.ravel(numbers), errors="coerce"), dtype=float)
        if not len(own) or not np.isfinite(study.covariates.along(name, own)).all():
            raise AnovakitError(f"`at=` needs numbers for `{name}` at which its terms are defined, not {numbers!r}.")
        values[name] = own.tolist()
    return [dict(zip(values, point, strict=True)) for point in product(*values.values())]
