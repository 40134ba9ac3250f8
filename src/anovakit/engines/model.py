"""A study with its design matrix, its hypotheses and its least-squares fit: what every method starts from."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..aliases import Array
from ..design.coding import Coding
from ..design.matrix import Design
from ..design.study import Study
from ..design.timeline import Timeline, timeline
from ..formula.inverse import transform_of
from ..formula.terms import RandomTerm, Term
from ..numerics import quotient
from ..options import Options
from . import repeated
from .fit import Fit, Hypothesis, trace
from .hypotheses import joint_hypotheses, term_hypotheses
from .least_squares import least_squares
from .links import Link
from .row_sums import RowSums
from .sphericity import Sphericity, sphericity

_ROWS_A_PARAMETER = 4  # with fewer, blocks count as small


class Sums(NamedTuple):
    """A line of the classical table. The arrays are (m,), and F is NaN where no error is left."""

    ss: Array
    df: int
    ss_error: Array
    df_error: float
    F: Array

    @property
    def eta2_partial(self) -> Array:
        return np.where(self.ss_error > 0, quotient(self.ss, self.ss + self.ss_error), np.nan)


class Model:
    def __init__(self, study: Study, options: Options) -> None:
        self.study = study
        self.plan = study.plan
        self.options = options
        self.outcomes = len(study.cells.shift)
        self.link = Link(self.plan.family == "binomial", self.plan.outcome) if self.plan.is_generalised else None
        self.way_back = self.link or transform_of(self.plan.formula)
        self.design = Design(study)
        self.pooled = least_squares(self.design, study.cells)
        self.fits: dict[object, Fit] = {}  # each method keeps its fit here
        self.tests: dict[object, object] = {}  # and its tests of the terms
        self.intervals: dict[object, tuple[Array, Array]] = {}  # and the first outcome's limits of effect sizes
        self.row_sums: RowSums | None = None  # from a second pass, where the rows stay in their engine
        self._sphericity: dict[bytes, Sphericity] = {}

    @cached_property
    def hypotheses(self) -> dict[Term, Hypothesis]:
        return term_hypotheses(self.design, self.options.ss_type)

    @cached_property
    def treatment_design(self) -> Design:
        """The between terms in treatment coding, which coefficients, collinearity and R's likelihoods refer to."""
        if self.design.coding.scheme == "treatment":
            return self.design
        absorbed = self.design.coding.absorbed
        return Design(
            self.study, Coding(self.study, self.plan.coded, self.design.terms, "treatment", absorbed=absorbed)
        )

    @cached_property
    def curve_hypotheses(self) -> dict[Term, Hypothesis]:
        return joint_hypotheses(self.design, self.options.ss_type, self.plan.curves) if self.plan.curves else {}

    @cached_property
    def timeline(self) -> Timeline | None:
        return timeline(self.study)

    def with_random_terms(self, random: Iterable[RandomTerm]) -> "Model":
        """The model with these in place of its own."""
        formula = replace(self.plan.formula, random=tuple(random))
        return Model(replace(self.study, plan=replace(self.plan, formula=formula)), self.options)

    def with_terms(self, added: Iterable[Term]) -> "Model":
        """The model with further terms, which must need no new product of covariates."""
        typed = list(self.plan.formula.variables)
        spelt = [tuple(sorted(term, key=typed.index)) for term in added]
        plan = replace(self.plan, terms=tuple(dict.fromkeys([*self.plan.terms, *spelt])))
        return Model(replace(self.study, plan=plan), self.options)

    def sums_of(self, hypothesis: Hypothesis) -> Sums:
        """The classical line of any hypothesis. A term's own is pingouin's where it has one."""
        df_error = self.pooled.df * len(hypothesis.within)
        if not hypothesis.df:
            unknown = np.full(self.outcomes, np.nan)
            return Sums(unknown, 0, unknown, df_error, unknown)
        noise = self.pooled.noise @ np.square(hypothesis.within).sum(0)
        ss_error = trace(self.pooled.error_covariance(hypothesis)) * self.pooled.df
        ss_error = np.where(ss_error <= noise, 0, ss_error)
        if line := self._pingouin_line(hypothesis):
            return Sums(np.array([line.ss]), line.df, ss_error, df_error, np.array([line.F]))
        ss = self.pooled.sum_of_squares(hypothesis)
        ss = np.where(ss <= noise, 0, ss)
        ratio = np.where(ss_error > 0, quotient(ss / hypothesis.df, ss_error / df_error), np.nan)
        return Sums(ss, hypothesis.df, ss_error, df_error, ratio)

    @cached_property
    def sums(self) -> dict[Term, Sums]:
        """The classical table."""
        return {term: self.sums_of(hypothesis) for term, hypothesis in self.hypotheses.items()}

    @cached_property
    def pingouin_table(self) -> dict[frozenset[str], repeated.PingouinLine]:
        """Empty where pingouin does not handle the design."""
        if not repeated.pingouin_handles(self.pooled, self.options.ss_type):
            return {}
        return repeated.pingouin_table(self.study)

    def _pingouin_line(self, hypothesis: Hypothesis) -> repeated.PingouinLine | None:
        if not self.pingouin_table:
            return None
        for term, own in self.hypotheses.items():
            if own is hypothesis:
                return self.pingouin_table[frozenset(term)]
        return None

    def sphericity(self, hypothesis: Hypothesis) -> Sphericity:
        """Of the hypothesis's within contrasts, which the terms of one stratum share."""
        stratum = hypothesis.within.tobytes()
        if stratum not in self._sphericity:
            covariance = self.pooled.error_covariance(hypothesis)
            # SPSS keeps Huynh and Feldt's own formula, which counts the subjects.
            subjects = self.study.n if self.options.like == "spss" else None
            self._sphericity[stratum] = sphericity(covariance, self.pooled.df, hypothesis.within.shape[1], subjects)
        return self._sphericity[stratum]

    @cached_property
    def flat_cells(self) -> Array:
        """(m, c) the cells whose own variance cannot be estimated: one row, or constant."""
        squares = np.diagonal(self.study.cells.rest, axis1=2, axis2=3)
        return (squares - self.pooled.noise[:, None]).max(2) <= 0

    @property
    def has_small_blocks(self) -> bool:
        """Residuals inside a small block mirror each other, so their squares say little about the variance."""
        return bool(self.plan.coded) and self.study.n < _ROWS_A_PARAMETER * self.design.rank

    @property
    def total_ss(self) -> float:
        """The first outcome's, about the grand mean; about zero for a model without a constant."""
        return self.ss_about(self.design.has_constant)

    def ss_about(self, the_mean: bool) -> float:
        cells = self.study.cells
        grand_mean = np.average(cells.mean[0], axis=0, weights=cells.n)
        total = cells.total.sum() + self.study.n * np.square(grand_mean[1:]).sum()
        if not the_mean:
            total += self.study.n * (grand_mean[0] + cells.shift[0]) ** 2
        return float(total)
