"""The design as plain facts, for the paragraph that reads it back."""

from dataclasses import dataclass

from ..design.reduce import combine
from ..design.study import Plan
from ..engines.model import Model
from ..io.columns import Levels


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
    has_constant: bool
    total_ss: float
    packages: tuple[str, ...]  # that did the work


def outline(model: Model, uses_pingouin: bool) -> Outline:
    study = model.study
    subjects = None
    if model.plan.subject:
        _, subjects = combine([study.bound.rows.codes[name] for name in model.plan.subject], study.n)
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
        has_constant=model.design.has_constant,
        total_ss=model.total_ss,
        packages=(*fitters, "scipy", "pandas"),
    )
