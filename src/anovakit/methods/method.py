"""What a method must say about itself. No other layer asks which method it has; it asks the method.

A method holds settings and no data, so that one instance serves any model. Its sentences are the entries of the
catalogue that start with `method.<name>`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Literal, NamedTuple, cast

import numpy as np

from ..aliases import Array
from ..design.study import Study
from ..engines import effect_sizes
from ..engines.distributions import f_critical, f_tail
from ..engines.fit import Estimates, Fit, FRatio, Hypothesis
from ..engines.model import Model
from ..formula.terms import Term
from ..message import Message
from .rscript import RFollowUp, RScript

if TYPE_CHECKING:
    from statsmodels.base.wrapper import ResultsWrapper

FIRST = slice(1)  # of the outcomes
_SMALLEST_P = 1e-15  # that has a critical value


class Tests(NamedTuple):
    """One hypothesis under one method. The fields are columns of `Report.table`, with an entry for each outcome."""

    statistic: Array
    df1: Array
    df2: Array
    p: Array
    correction: Array
    effect_size: Array


class Obstacle(NamedTuple):
    """What keeps a method from some outcomes of a design that it suits."""

    blocks: Array  # (m,)
    cause: Message  # for a report, about the first outcome
    complaint: Callable[[int], str]  # for an error about the outcome at that position, after its name


class Comparisons(NamedTuple):
    """Differences between pairs of levels, each (pairs,), before any adjustment."""

    estimates: Estimates
    statistic: Array
    p: Array
    effect_size: Array


def no_correction(model: Model) -> Array:
    return np.full(model.outcomes, "none")


@dataclass(frozen=True)
class Method(ABC):
    name: ClassVar[str]  # in `method=` and in the column `test`
    needs: ClassVar[str]  # completes "`method=...` needs", for a design that it does not suit
    compares: ClassVar[Literal["means", "ranks", "ratios"]] = "means"
    statistic: ClassVar[str] = "F"  # picks the catalogue's `symbol.<statistic>`
    effect_size: ClassVar[str] = "eta2_partial"
    pair_style: ClassVar[str] = "t"  # picks the catalogue's `pairs.<pair_style>`
    pair_scale: ClassVar[str] = ""  # of a pair's estimate, where that is not the formula's outcome
    assumes_normality: ClassVar[bool] = True
    pools_errors: ClassVar[bool] = False  # as ordinary least squares does, which a table need not remark on
    allows_autocorrelation: ClassVar[bool] = False
    has_sums_of_squares: ClassVar[bool] = True
    is_costly: ClassVar[bool] = False  # each test takes thousands of fits, so a report runs no more than it must

    @abstractmethod
    def suits(self, study: Study) -> bool:
        """Whether the design is one that this method is defined for."""

    @abstractmethod
    def _fit(self, model: Model) -> Fit:
        """Fit every outcome."""

    @abstractmethod
    def _test(self, model: Model, hypothesis: Hypothesis) -> Tests:
        """Test a hypothesis of at least one df."""

    @abstractmethod
    def r_code(self, script: RScript, follow_ups: Sequence[RFollowUp]) -> Iterator[str]:
        """Lines of R that print the tests and the follow-ups, given the data frame `d`."""

    def obstacle(self, model: Model) -> Obstacle | None:
        """Why these data, as opposed to their design, cannot have this method."""
        return None

    def fit(self, model: Model) -> Fit:
        if self not in model.fits:
            model.fits[self] = self._fit(model)
        return model.fits[self]

    def fit_for(self, model: Model, hypothesis: Hypothesis) -> Fit:
        """The fit whose estimate of the hypothesis is the one that is tested."""
        return self.fit(model)

    def test(self, model: Model, hypothesis: Hypothesis) -> Tests:
        if hypothesis.df:
            return self._test(model, hypothesis)
        unknown = np.full(model.outcomes, np.nan)
        return Tests(unknown, np.zeros(model.outcomes), unknown, unknown, no_correction(model), unknown)

    def test_terms(self, model: Model) -> dict[Term, Tests]:
        if self not in model.tests:
            model.tests[self] = {term: self.test(model, hypothesis) for term, hypothesis in model.hypotheses.items()}
        return cast(dict[Term, Tests], model.tests[self])

    @property
    def for_estimates(self) -> "Method":
        """The method behind estimates in the outcome's units, which a test of ranks does not have."""
        return self

    @property
    def for_named_pairs(self) -> "Method":
        """The method whose errors Tukey's, Dunnett's and Scheffé's tests use when they are asked for by name."""
        return self.for_estimates

    def variants(self, model: Model) -> dict[str, dict[Term, Tests]]:
        """The terms under this method's other settings, by their name in `Report.sensitivity`."""
        return {}

    def test_kind(self, model: Model) -> str:
        """Picks the catalogue's `test.<kind>`."""
        return self.statistic

    def title(self, model: Model) -> str:
        """The key of its name in the catalogue."""
        return f"method.{self.name}"

    def family_title(self, model: Model) -> str:
        """The same, where it is only spoken of and has not been run."""
        return self.title(model)

    def remarks(self, model: Model, tests: dict[Term, Tests]) -> list[Message]:
        """What it did to particular terms of the first outcome, and why."""
        return []

    def usual_pairs(self, with_control: bool) -> str:
        """The procedure for pairs that follows this test."""
        return "dunnett" if with_control else "tukey"

    def own_pairs(self, model: Model, first: Array, second: Array) -> Comparisons | None:
        """The levels at the positions `first` less those at `second`, where those are no functions of its fit."""
        return None

    def pair_size(self, model: Model, statistic: Array) -> Array | None:
        """From a pair's statistic, where Cohen's d does not suit."""
        return None

    def error_df(self, model: Model, hypothesis: Hypothesis) -> float:
        """Those of the ordinary test, which turn an F into a share of variance."""
        return model.pooled.df * len(hypothesis.within)

    def _as_f(self, model: Model, hypothesis: Hypothesis, tests: Tests) -> FRatio:
        """The F that stands behind the effect size."""
        return FRatio(tests.statistic, tests.df1, tests.df2)

    def size_interval(
        self, model: Model, hypothesis: Hypothesis, tests: Tests, outcomes: Array | slice = FIRST
    ) -> tuple[Array, Array]:
        """Of the effect size, at the level 1 - 2 alpha, so that it leaves out 0 exactly when p < alpha."""
        if outcomes is not FIRST:
            return self._size_interval(model, hypothesis, tests, outcomes)
        if (self, hypothesis) not in model.intervals:  # which a sentence and two tables all show
            model.intervals[self, hypothesis] = self._size_interval(model, hypothesis, tests, FIRST)
        return model.intervals[self, hypothesis]

    def _size_interval(
        self, model: Model, hypothesis: Hypothesis, tests: Tests, outcomes: Array | slice
    ) -> tuple[Array, Array]:
        alpha = model.options.alpha
        tests = Tests(*(values[outcomes] for values in tests))
        p = tests.p
        if not hypothesis.df or alpha >= 0.5:
            return np.full(len(p), np.nan), np.full(len(p), np.nan)
        ratio = self._as_f(model, hypothesis, tests)
        scale = hypothesis.df, self.error_df(model, hypothesis)
        along = None
        if (is_corrected := tests.df1 < hypothesis.df).any():
            noise = hypothesis.noise_along(self.fit_for(model, hypothesis))
            along = np.where(is_corrected, noise[outcomes], 1 / tests.df1)
        is_perfect = np.isinf(ratio.value)
        high = np.where(is_perfect, 1.0, effect_sizes.eta_limit(ratio, *scale, alpha, along))
        if self.statistic != "F":  # the p of ranks or shuffles is not that F's, and has the last word
            disagrees = is_perfect | ((f_tail(*ratio) < alpha) != (p < alpha))
            of_same_p = f_critical(p.clip(_SMALLEST_P), ratio.df1, ratio.df2)
            ratio = ratio._replace(value=np.where(disagrees, of_same_p, ratio.value))
        return effect_sizes.eta_limit(ratio, *scale, 1 - alpha, along), high

    def table_interval(
        self, model: Model, hypothesis: Hypothesis, tests: Tests, outcomes: Array | slice = FIRST
    ) -> tuple[Array, Array]:
        """The same, reaching at least to the estimate where a very small F would put all of it at 0."""
        low, high = self.size_interval(model, hypothesis, tests, outcomes)
        return low, np.where(tests.p[outcomes] > 0.5, np.maximum(high, tests.effect_size[outcomes]), high)

    def native(self, model: Model) -> "ResultsWrapper":
        """statsmodels' results for the same model."""
        from ..engines.native import least_squares_results

        return least_squares_results(model.study, "cluster" if model.plan.within else "nonrobust")
