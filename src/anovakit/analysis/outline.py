"""The design as plain facts, for the paragraph that reads it back."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..design.reduce import combine
from ..design.study import Plan
from ..engines.model import Model
from ..formula.terms import Term
from ..io.columns import Levels
from ..methods.classical import Classical
from ..methods.method import Method
from .descriptions import counted_by


class Clusters(NamedTuple):
    """One grouping of a mixed model's rows."""

    group: Term
    number: int
    fewest_rows: int
    most_rows: int
    incomplete: int  # that have fewer rows than the most, where most have that many


@dataclass(frozen=True)
class Outline:
    plan: Plan
    levels: dict[str, Levels]
    alpha: float
    ss_type: int
    units: int  # rows; subjects in a repeated-measures ANOVA; values in a mixed model
    subjects: int | None  # where `subject=` names them
    smallest_group: int  # of those that the terms tell apart
    largest_group: int
    nested: frozenset[str]  # the factors that lie inside others
    absorbed: Term  # whose cells are too many to list a coefficient for each
    has_constant: bool
    total_ss: float  # what the terms' sums of squares are parts of
    clusters: list[Clusters]
    counted_by: Term  # the grouping whose means the descriptives count, if any
    covariate_means: dict[str, float]
    untransformed: str | None  # what the outcome is a transform of
    has_own_sizes: bool  # whether the classical table's effect sizes are those of the reported test
    packages: tuple[str, ...]  # that did the work


def outline(model: Model, method: Method) -> Outline:
    study = model.study
    subjects = None
    if model.plan.subject:
        _, subjects = combine([study.bound.rows.codes[name] for name in model.plan.subject], study.n)
    transform = model.way_back
    uses_pingouin = method.has_sums_of_squares and model.pingouin_table
    fitters = ("statsmodels", "pingouin") if uses_pingouin else ("statsmodels",)
    return Outline(
        plan=model.plan,
        levels=study.levels,
        alpha=model.options.alpha,
        ss_type=model.options.ss_type,
        units=study.n,
        subjects=subjects,
        smallest_group=int(min(sizes.min() for sizes in study.group_sizes or [study.cells.n])),
        largest_group=int(max(sizes.max() for sizes in study.group_sizes or [study.cells.n])),
        nested=frozenset(model.design.coding.parents),
        absorbed=model.design.coding.absorbed,
        has_constant=model.design.has_constant,
        total_ss=model.ss_about(model.plan.formula.intercept),
        clusters=_clusters(model),
        counted_by=counted_by(study),
        covariate_means=study.covariates.means,
        untransformed=transform.original if transform else None,
        has_own_sizes=isinstance(method, Classical) or not method.has_sums_of_squares,
        packages=(*fitters, "scipy", "pandas"),
    )


def _clusters(model: Model) -> list[Clusters]:
    groupings = []
    typed = () if model.plan.subject else model.plan.formula.random
    for group in dict.fromkeys(term.group for term in typed if set(term.group).isdisjoint(model.plan.factors)):
        sizes = np.bincount(model.study.units(group))
        short = int(np.count_nonzero(sizes < sizes.max()))
        incomplete = short if short < len(sizes) / 2 else 0
        groupings.append(Clusters(group, len(sizes), int(sizes.min()), int(sizes.max()), incomplete))
    return groupings
