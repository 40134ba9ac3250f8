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
from ..design.margins import Margins, check_size
from ..design.study import Study
from ..engines import effect_sizes
from ..engines.fit import Estimates, Fit, Hypothesis
from ..engines.model import Model
from ..formula.terms import Term
from ..message import Message, message
from ..numerics import quotient
from .rscript import RPairs, RScript

if TYPE_CHECKING:
    from statsmodels.base.wrapper import ResultsWrapper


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
    functions: Array | None = None  # the linear functions behind them, where they are such


def no_correction(model: Model) -> Array:
    return np.full(model.outcomes, "none")


@dataclass(frozen=True)
class Method(ABC):
    name: ClassVar[str]  # in `method=` and in the column `test`
    needs: ClassVar[str]  # completes "`method=...` needs", for a design that it does not suit
    compares: ClassVar[Literal["means", "ranks"]] = "means"
    statistic: ClassVar[str] = "F"  # picks the catalogue's `symbol.<statistic>`
    effect_size: ClassVar[str] = "eta2_partial"
    pair_style: ClassVar[str] = "t"  # picks the catalogue's `pairs.<pair_style>`
    assumes_normality: ClassVar[bool] = True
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
    def r_code(self, script: RScript, pairs: Sequence[RPairs]) -> Iterator[str]:
        """Lines of R that print the tests and the pairs, given the data frame `d`."""

    def obstacle(self, model: Model) -> Obstacle | None:
        """Why these data, as opposed to their design, cannot have this method."""
        return None

    def fit(self, model: Model) -> Fit:
        if self not in model.fits:
            model.fits[self] = self._fit(model)
        return model.fits[self]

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
    def for_tukey(self) -> "Method":
        """The method whose errors Tukey's test uses when it is asked for by name."""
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

    def usual_pairs(self, within: bool, with_control: bool) -> str:
        """The procedure for pairs that follows this test."""
        if with_control:
            return "dunnett"
        return "holm" if within else "tukey"

    def compare(self, model: Model, means: Margins, first: Array, second: Array) -> Comparisons:
        """The means at the positions `first` less those at `second`, with Cohen's d."""
        check_size(model.design, len(first))
        rows = means.rows
        functions = model.design.coordinates(rows[first] - rows[second])
        fit = self.fit(model)
        estimates = fit.estimates(functions)
        variance = fit.measurement_variance(means)
        d = quotient(estimates.value, np.sqrt((variance[first] + variance[second]) / 2))
        return Comparisons(estimates, estimates.t, estimates.p, d, functions)

    def size_interval(self, model: Model, hypothesis: Hypothesis, tests: Tests) -> tuple[float, float]:
        """The limits of the first outcome's effect size."""
        sums = model.sums_of(hypothesis)
        return effect_sizes.eta_interval(sums.F[0], sums.df, sums.df_error, model.options.alpha)

    def size_name(self) -> Message:
        """What a sentence calls its effect size."""
        return message(f"size.{self.effect_size}")

    def native(self, model: Model) -> "ResultsWrapper":
        """statsmodels' results for the same model."""
        from ..engines.native import least_squares_results

        return least_squares_results(model.study, "cluster" if model.plan.within else "nonrobust")
