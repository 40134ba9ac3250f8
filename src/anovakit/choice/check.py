"""The record of one assumption check, for any number of outcomes at once."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from ..aliases import Array
from ..engines.model import Model
from ..formula.terms import Term, spell
from .rules import LEVEL

Skipped: TypeAlias = Literal[
    "needs_rows", "exact_fit", "too_few", "too_many", "small_cells", "few_subjects", "no_variation", "saturated",
    "untestable", "too_large", "single_trials",
]  # fmt: skip
Part: TypeAlias = Literal["residuals", "subject means", "fitted values", "design"]


@dataclass(frozen=True)
class Check:
    """The arrays are (m,). Where `p` is NaN, `skipped` says why."""

    name: str
    of: Term | Part
    statistic: Array
    p: Array
    df1: float = np.nan
    df2: float = np.nan
    skipped: Skipped = "no_variation"
    # What only some checks measure:
    skewness: Array | None = None
    kurtosis: Array | None = None  # beyond the normal's 3
    sd_ratio: Array | None = None  # the largest cell's SD over the smallest
    epsilon: Array | None = None
    about_means: bool = False  # Levene's original version
    among: int = 1  # the checks that its p is adjusted for
    explained: Array | None = None  # autocorrelation that is only a curve which the model lacks
    missing_terms: tuple[Term, ...] = ()  # what the formula would need, were the check to fail

    @property
    def term(self) -> str:
        return self.of if isinstance(self.of, str) else spell(self.of)

    @property
    def ran(self) -> bool:
        """For the first outcome, like `failed`."""
        return not np.isnan(self.p[0])

    @property
    def failed(self) -> bool:
        return bool(self.p[0] < LEVEL)

    @property
    def verdict(self) -> Literal["ok", "violated", "not run"]:
        if not self.ran:
            return "not run"
        return "violated" if self.failed else "ok"


def not_run(name: str, of: Term | Part, outcomes: int, why: Skipped) -> Check:
    return Check(name, of, np.full(outcomes, np.nan), np.full(outcomes, np.nan), skipped=why)


def why_no_residuals(model: Model) -> Skipped | None:
    if not model.study.has_rows:
        return "needs_rows"
    return "exact_fit" if model.pooled.exact.all() else None
