"""A study with its design, its fits under each method, and the tests of its terms."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..aliases import Array
from ..design.matrix import Design
from ..design.study import Study
from ..engines import repeated, robust
from ..engines.distributions import f_tail
from ..engines.fit import Fit, Hypothesis, Test
from ..engines.hypotheses import term_hypotheses
from ..engines.least_squares import least_squares, residuals
from ..engines.permutation import permutation_p
from ..engines.ranks import rank_fit
from ..formula.terms import Term
from . import policy
from .options import RANKED, ROBUST, Options


class Sums(NamedTuple):
    """A line of the classical table."""

    ss: Array
    df: int
    ss_error: Array
    df_error: float

    @property
    def statistic(self) -> Array:
        return np.where(self.ss_error > 0, self.ss / self.df / (self.ss_error / self.df_error), np.nan)


class Result(NamedTuple):
    """One test. The fields are columns of `Report.table`, with an entry for each outcome."""

    statistic: Array
    df1: Array
    df2: Array
    p: Array
    correction: Array
    effect_size: Array


class Model:
    def __init__(self, study: Study, options: Options) -> None:
        self.study, self.plan, self.options = study, study.plan, options
        self.design = Design(study)
        self.pooled = least_squares(self.design, study.cells)
        self.outcomes = len(study.cells.shift)
        self._fits: dict[str, Fit] = {"classical": self.pooled, "permutation": self.pooled}
        self._sphericity: dict[bytes, repeated.Sphericity] = {}

    @cached_property
    def hypotheses(self) -> dict[Term, Hypothesis]:
        return term_hypotheses(self.design, self.options.ss_type)

    @cached_property
    def residuals(self) -> Array:
        """(m, n, w) least-squares residuals in rotated within coordinates."""
        return residuals(self.design, self.pooled)

    @cached_property
    def noise(self) -> Array:
        """(m, w) the sum of squares that rounding alone could leave in each rotated response."""
        cells = self.study.cells
        size = cells.total + self.study.n * np.average(cells.mean, axis=1, weights=cells.n) ** 2
        offset = self.study.n * (cells.shift[:, None] ** 2 + size[:, :1] / self.study.n)
        return 1e-27 * size + 2e-31 * offset

    @cached_property
    def exact(self) -> Array:
        """(m,) whether the model leaves no error at all."""
        return (np.diagonal(self.pooled.sigma, axis1=1, axis2=2) * self.pooled.df <= self.noise).all(1)

    def fit(self, method: str) -> Fit:
        if method not in self._fits:
            self._fits[method] = self._refit(method)
        return self._fits[method]

    def _refit(self, method: str) -> Fit:
        if method == "welch":
            return robust.welch(self.design, self.pooled)
        if method == "hc3":
            return robust.hc3(self.design, self.pooled, self.residuals[..., 0] if self.plan.covariates else None)
        if method in RANKED:
            return rank_fit(self.design)
        from ..engines.clusters import subject_cells
        from ..engines.mixed_effects import mixed

        subjects, cells = subject_cells(self.study).shape if self.plan.unstructured else (0, 0)
        spare = subjects - self.design.rank // max(cells, 1)
        return mixed(self.design, self.pooled, policy.wants_kenward_roger(self.options.df_method, spare, cells))

    def sums_of(self, hypothesis: Hypothesis) -> Sums:
        ss, error = self.pooled.sums_of_squares(hypothesis) if hypothesis.df else (np.full(self.outcomes, np.nan),) * 2
        noise = self.noise @ np.square(hypothesis.within).sum(0)
        df_error = self.pooled.df * len(hypothesis.within)
        return Sums(np.where(ss <= noise, 0, ss), hypothesis.df, np.where(error <= noise, 0, error), df_error)

    @cached_property
    def sums(self) -> dict[Term, Sums]:
        """The classical table, from pingouin for the repeated designs that it handles."""
        table = {term: self.sums_of(hypothesis) for term, hypothesis in self.hypotheses.items()}
        if self.uses_pingouin:
            found = repeated.pingouin_sums(self.study)
            scale = sum(line.ss + line.ss_error for term, line in table.items() if set(term) & {*self.plan.repeated})
            for term, line in table.items():
                # A sum of squares found by subtraction has no digits left when it is a sliver of the total.
                if line.ss > 1e-5 * (scale if set(term) & {*self.plan.repeated} else line.ss_error):
                    table[term] = line._replace(ss=np.array([found[frozenset(term)]]))
        return table

    @cached_property
    def uses_pingouin(self) -> bool:
        """It divides by zero where next to no error is left after its subtractions."""
        if not repeated.pingouin_handles(self.study, self.options.ss_type):
            return False
        return all(line.ss_error[0] > 1e-10 * line.ss[0] for line in map(self.sums_of, self.hypotheses.values()))

    def sphericity(self, hypothesis: Hypothesis) -> repeated.Sphericity:
        key = hypothesis.within.tobytes()
        if key not in self._sphericity:
            cells = hypothesis.within.shape[1]
            self._sphericity[key] = repeated.sphericity(self.pooled.error(hypothesis), self.pooled.df, cells)
        return self._sphericity[key]

    def tests_the_constant(self, term: Term) -> bool:
        """Without an intercept, the first factor's test asks whether its means are zero."""
        return any(
            block.term == term and not block.product and all(block.full.values()) for block in self.design.coding.blocks
        )

    def is_unsteady(self, hypothesis: Hypothesis, method: str) -> bool:
        fit, sizes = self.fit(method), (len(hypothesis.between), len(hypothesis.within))
        if not isinstance(fit, robust.RobustFit) or hypothesis.df < 2:
            return False
        return policy.wants_box(method, fit.unsteadiness(hypothesis), *sizes)

    def test_term(self, term: Term, method: str, correction: str | None = None) -> Result:
        sums = None if method == "mixed" else self.sums[term]
        return self.test(self.hypotheses[term], method, correction, sums)

    def test(
        self, hypothesis: Hypothesis, method: str, correction: str | None = None, sums: Sums | None = None
    ) -> Result:
        nan, applied = np.full(self.outcomes, np.nan), np.full(self.outcomes, "none")
        if not hypothesis.df:
            return Result(nan, np.zeros(self.outcomes), nan, nan, applied, nan)
        if method in RANKED:
            ratio, df, _ = self.fit(method).test(hypothesis)
            most = self.study.n * df if method == "friedman" else self.study.n - 1  # for Kendall's W, epsilon squared
            return Result(ratio * df, df, nan, f_tail(ratio, df, np.inf), applied, ratio * df / most)
        if method == "mixed":
            statistic, df1, df2 = self.fit(method).test(hypothesis)
            size = statistic * df1 / (statistic * df1 + df2)
            return Result(statistic, df1, df2, f_tail(statistic, df1, df2), applied, size)
        sums = sums or self.sums_of(hypothesis)
        if method in ROBUST:
            (statistic, df1, df2), applied = self._robust_test(hypothesis, method)
        else:
            option = "none" if method == "permutation" else correction or self.options.correction
            epsilon, applied = self._epsilon(hypothesis, option)
            statistic, df1, df2 = sums.statistic, sums.df * epsilon, sums.df_error * epsilon
        if method == "permutation":
            p = permutation_p(self.design, self.pooled, hypothesis, self.options.seed)
        else:
            p = f_tail(statistic, df1, df2)
        statistic, p, size = np.where(sums.ss_error > 0, [statistic, p, sums.ss / (sums.ss + sums.ss_error)], np.nan)
        return Result(statistic, df1, df2, p, applied, size)

    def _epsilon(self, hypothesis: Hypothesis, option: str) -> tuple[Array, Array]:
        """The factor on both df, and the name of the correction."""
        if len(hypothesis.within) == 1:
            return np.ones(self.outcomes), np.full(self.outcomes, "none")
        seen = self.sphericity(hypothesis)
        applied = policy.correction(seen.p, seen.gg, option)
        return np.select([applied == "gg", applied == "hf"], [seen.gg, seen.hf], 1.0), applied

    def _robust_test(self, hypothesis: Hypothesis, method: str) -> tuple[Test, Array]:
        """A method that was asked for by name is given as it is defined, wherever it can be computed."""
        fit = self.fit(method)
        assert isinstance(fit, robust.RobustFit)
        if self.options.method != method:
            # car's Type II weights the cells by their variances, and so finds main effects in a pure crossover.
            hypothesis = replace(hypothesis, given=None)
        found = fit.test(hypothesis)
        unsteady = self.options.method != method and self.is_unsteady(hypothesis, method)
        boxed = (np.isnan(found.F) | unsteady) & (hypothesis.df > 1)
        if boxed.any():
            found = Test(*np.where(boxed, fit.box(hypothesis), found))
        return found, np.where(boxed, "box", "none")


def effect_size_name(method: str) -> str:
    return {"kruskal": "epsilon2", "friedman": "kendall_w"}.get(method, "eta2_partial")
