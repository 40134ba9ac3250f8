"""What Welch's and the sandwich's tests share: least-squares estimates, with variances that are not pooled."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..aliases import Array
from ..design.margins import Margins
from ..engines.distributions import f_tail
from ..engines.fit import Fit, FRatio, Hypothesis, Residuals, trace
from ..engines.least_squares import PooledFit
from ..engines.model import Model
from ..formula.terms import Term
from ..message import Message, message, statement
from ..numerics import nan_where_undefined
from .method import Method, Tests


@dataclass(frozen=True)
class RobustFit(Fit):
    """A Wald test inverts the covariance, which goes wrong when that rests on few values for its size.

    Box's approximation needs only its trace, and serves there.
    """

    pooled: PooledFit

    @abstractmethod
    def unsteadiness(self, hypothesis: Hypothesis) -> float:
        """About one over the df behind each variance that the hypothesis draws on."""

    @abstractmethod
    def _trace_df(self, hypothesis: Hypothesis, total: Array) -> Array:
        """The df of `total`, the trace of the hypothesis's covariance."""

    @nan_where_undefined
    def box(self, hypothesis: Hypothesis) -> FRatio:
        """Box (1954): the sum of squares over its expectation tr(V), on tr(V)^2 / tr(V^2) df."""
        covariance = self.covariance(hypothesis.functions)
        total = trace(covariance)
        df1 = total**2 / np.square(covariance).sum((1, 2))
        return FRatio(self.pooled.sum_of_squares(hypothesis) / total, df1, self._trace_df(hypothesis, total))

    def residuals(self) -> Residuals:
        return self.pooled.residuals()

    def measurement_variance(self, means: Margins) -> Array:
        return self.pooled.measurement_variance(means)


@dataclass(frozen=True)
class Robust(Method):
    # Given the unsteadiness and the between and within df: whether the Wald test would be too liberal.
    too_few: Callable[[float, int, int], bool] | None = None
    # Asked for by name, a method is given as it is defined wherever it can be computed.
    by_name: bool = True

    def _robust_fit(self, model: Model) -> RobustFit:
        fit = self.fit(model)
        assert isinstance(fit, RobustFit)
        return fit

    def _is_unsteady(self, model: Model, hypothesis: Hypothesis) -> bool:
        if hypothesis.df < 2 or self.too_few is None:
            return False
        unsteadiness = self._robust_fit(model).unsteadiness(hypothesis)
        return self.too_few(unsteadiness, len(hypothesis.between), len(hypothesis.within))

    def _wald(self, fit: RobustFit, hypothesis: Hypothesis) -> FRatio:
        return fit.test(hypothesis)

    def _test(self, model: Model, hypothesis: Hypothesis) -> Tests:
        fit = self._robust_fit(model)
        ratio = self._wald(fit, hypothesis)
        unsteady = not self.by_name and self._is_unsteady(model, hypothesis)
        boxed = (np.isnan(ratio.value) | unsteady) & (hypothesis.df > 1)
        if boxed.any():
            ratio = FRatio(*np.where(boxed, fit.box(hypothesis), ratio))
        sums = model.sums_of(hypothesis)
        statistic = np.where(sums.ss_error > 0, ratio.value, np.nan)
        p = f_tail(statistic, ratio.df1, ratio.df2)
        return Tests(statistic, ratio.df1, ratio.df2, p, np.where(boxed, "box", "none"), sums.eta2_partial)

    def remarks(self, model: Model, tests: dict[Term, Tests]) -> list[Message]:
        boxed = [term for term, test in tests.items() if test.correction[0] == "box"]
        risky = [term for term in tests if term not in boxed and self._is_unsteady(model, model.hypotheses[term])]
        remarks = []
        if boxed:
            remarks.append(statement("few_values.boxed", terms=boxed))
        if risky:
            remarks.append(statement("few_values.liberal", terms=risky))
        return remarks

    def size_name(self) -> Message:
        return message("size.classical_eta2_partial")
