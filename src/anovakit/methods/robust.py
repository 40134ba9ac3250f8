"""What the robust tests share: the estimates of an ordinary fit, with a covariance that assumes less."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..aliases import Array
from ..design.margins import Margins
from ..engines.distributions import f_tail
from ..engines.effect_sizes import eta_squared
from ..engines.fit import Component, Fit, FRatio, Hypothesis, Residuals
from ..engines.model import Model
from ..formula.terms import Term
from ..message import Message, statement
from ..numerics import nan_where_undefined, quotient
from .method import Method, Tests


@dataclass(frozen=True)
class RobustFit(Fit):
    """A Wald test inverts the covariance, which goes wrong when that rests on few values for its size.

    Box's approximation needs only its trace, and serves there.
    """

    ordinary: Fit

    @abstractmethod
    def unsteadiness(self, hypothesis: Hypothesis) -> float:
        """About one over the df behind each variance that the hypothesis draws on."""

    @abstractmethod
    def _trace_df(self, hypothesis: Hypothesis, total: Array) -> Array:
        """The df of `total`, the trace of the hypothesis's covariance."""

    def _balanced(self, hypothesis: Hypothesis) -> Hypothesis:
        """The same hypothesis in contrasts that the ordinary fit takes to be independent and equally precise."""
        return hypothesis

    @nan_where_undefined
    def box(self, hypothesis: Hypothesis) -> FRatio:
        """Box (1954): the sum of squares over its expectation tr(V), on tr(V)^2 / tr(V^2) df."""
        hypothesis = self._balanced(hypothesis)
        total, of_square = hypothesis.traces(self)
        return FRatio(hypothesis.squares(self) / total, total**2 / of_square, self._trace_df(hypothesis, total))

    def inflation(self, hypothesis: Hypothesis) -> Array:
        """(m,) how many times larger the hypothesis's variance is here than the ordinary fit takes it to be."""
        hypothesis = self._balanced(hypothesis)
        return quotient(hypothesis.traces(self)[0], hypothesis.traces(self.ordinary)[0])

    def inflation_df(self, hypothesis: Hypothesis) -> float:
        """About the df of the variance here, were the errors alike."""
        unsteadiness = self.unsteadiness(hypothesis)
        return hypothesis.between_df / unsteadiness if unsteadiness > 0 else np.inf

    def residuals(self) -> Residuals:
        return self.ordinary.residuals()

    def measurement_variance(self, means: Margins) -> Array:
        return self.ordinary.measurement_variance(means)

    def compared_variance(self, means: Margins) -> Array:
        return self.ordinary.compared_variance(means)

    def variance_components(self) -> tuple[Component, ...]:
        return self.ordinary.variance_components()


def hotelling(wald: Array, df: int, covariance_df: float) -> FRatio:
    """Wald's statistic as Hotelling's T^2, for a covariance on `covariance_df` (Tipton and Pustejovsky, 2015)."""
    ones = np.ones(len(wald))
    df2 = covariance_df - df + 1
    scale = df2 / (covariance_df * df) if df2 > 0 else np.nan
    return FRatio(wald.clip(0) * scale, ones * df, ones * df2)


@dataclass(frozen=True)
class Robust(Method):
    # Given the unsteadiness and the between and within df: whether the Wald test rests on too few values.
    too_few: Callable[[float, int, int], bool] | None = None
    # Asked for by name, a method is given as it is defined wherever it can be computed.
    by_name: bool = True
    always_box: bool = False

    def robust_fit(self, model: Model) -> RobustFit:
        fit = self.fit(model)
        assert isinstance(fit, RobustFit)
        return fit

    def _is_unsteady(self, model: Model, hypothesis: Hypothesis) -> bool:
        if hypothesis.df < 2 or self.too_few is None:
            return False
        unsteadiness = self.robust_fit(model).unsteadiness(hypothesis)
        return self.too_few(unsteadiness, hypothesis.between_df, len(hypothesis.within))

    def _wald(self, fit: RobustFit, hypothesis: Hypothesis) -> FRatio:
        return fit.test(hypothesis)

    def _ratio(self, model: Model, hypothesis: Hypothesis) -> tuple[FRatio, Array]:
        """The test, and for which outcomes it is Box's approximation. On one df the two are the same."""
        fit = self.robust_fit(model)
        if hypothesis.df > 1 and (self.always_box or (not self.by_name and self._is_unsteady(model, hypothesis))):
            return fit.box(hypothesis), np.ones(model.outcomes, dtype=bool)
        ratio = self._wald(fit, hypothesis)
        is_singular = np.isnan(ratio.value) & (hypothesis.df > 1)
        if is_singular.any():
            ratio = FRatio(*np.where(is_singular, fit.box(hypothesis), ratio))
        return ratio, is_singular

    def _test(self, model: Model, hypothesis: Hypothesis) -> Tests:
        (statistic, df1, df2), boxed = self._ratio(model, hypothesis)
        has_no_error = np.isinf(statistic) | (self.has_sums_of_squares and np.isnan(model.sums_of(hypothesis).F))
        statistic = np.where(has_no_error, np.nan, statistic)
        size = eta_squared(statistic, hypothesis.df, self.error_df(model, hypothesis))
        return Tests(statistic, df1, df2, f_tail(statistic, df1, df2), np.where(boxed, "box", "none"), size)

    def remarks(self, model: Model, tests: dict[Term, Tests]) -> list[Message]:
        boxed = [term for term, test in tests.items() if test.correction[0] == "box"]
        risky = [term for term in tests if term not in boxed and self._is_unsteady(model, model.hypotheses[term])]
        remarks = []
        if boxed:
            remarks.append(statement("box.always" if self.always_box else "box.few_values", terms=boxed))
        if risky:
            remarks.append(statement("few_values.liberal", terms=risky))
        return remarks
