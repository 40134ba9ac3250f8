"""Least-squares estimates, with errors that allow for first-order autocorrelation along a timeline.

Their correlation rho is estimated by REML, and its uncertainty enters Satterthwaite's df, without which a trend is
found far too often.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..aliases import Array
from ..design.margins import Margins
from ..design.study import Study
from ..design.timeline import Timeline, timeline
from ..engines.bordered import Bordered
from ..engines.distributions import f_tail
from ..engines.effect_sizes import eta_squared
from ..engines.fit import Fit, FRatio, Hypothesis, Residuals, invert, trace
from ..engines.least_squares import PooledFit
from ..engines.model import Model
from ..engines.serial import Serial, rows_in_time
from ..formula.terms import Term
from ..message import Message, statement
from ..numerics import nan_where_undefined
from .method import Method, Tests
from .rscript import RFollowUp, RScript, vector

_STEP = 1e-4  # of rho, for derivatives
_FEWEST_DF = 1.0
_MOST_INVERTED = 100  # df. A term with more, such as the units of a panel, gets Box's approximation


@dataclass(frozen=True)
class AutoregressiveFit(Fit):
    pooled: PooledFit
    rho: Array  # (m,)
    spread: Bordered  # covariance of the coefficients
    slope: Bordered  # its derivative in rho

    def covariance(self, functions: Array) -> Array:
        return self.spread.covariance(functions)

    def bordered(self) -> Bordered | None:
        return self.spread if self.spread.diagonal.size else None

    def _df(self, relative_slope: Array) -> Array:
        """2 / Var(log v), where the innovations' variance gives 2 / df and rho has the variance (1 - rho^2) / df."""
        rho = self.rho.reshape(-1, *[1] * (relative_slope.ndim - 1))
        return np.maximum(2 * self.pooled.df / (2 + relative_slope**2 * (1 - rho**2)), _FEWEST_DF)

    @nan_where_undefined
    def precision(self, functions: Array) -> tuple[Array, Array]:
        variance = self.spread.variances(functions)
        return variance, self._df(self.slope.variances(functions) / variance)

    def test(self, hypothesis: Hypothesis) -> FRatio:
        if hypothesis.df > _MOST_INVERTED:
            total, of_square = hypothesis.traces(self)
            slope, _ = hypothesis.traces(replace(self, spread=self.slope))
            return FRatio(hypothesis.squares(self) / total, total**2 / of_square, self._df(slope / total))
        relative = invert(self.covariance(hypothesis.functions)) @ self.slope.covariance(hypothesis.functions)
        df2 = self._df(np.sqrt(trace(relative @ relative) / hypothesis.df))
        return FRatio(self.wald(hypothesis.functions) / hypothesis.df, np.full(len(df2), float(hypothesis.df)), df2)

    def residuals(self) -> Residuals:
        return self.pooled.residuals()

    def measurement_variance(self, means: Margins) -> Array:
        return self.pooled.measurement_variance(means)


def _timeline(model: Model) -> Timeline:
    assert model.timeline is not None
    return model.timeline


@dataclass(frozen=True)
class Autoregressive(Method):
    name = "ar1"
    needs = "a regression on 20 rows or more, ordered by a date or an evenly spaced predictor, overall or in each unit"
    allows_autocorrelation = True

    def suits(self, study: Study) -> bool:
        return timeline(study) is not None

    @nan_where_undefined
    def _fit(self, model: Model) -> AutoregressiveFit:
        along = _timeline(model)
        serial = Serial(rows_in_time(model.design, along), model.pooled.errors[:, along.order, 0], along.follows)
        rho = serial.best_rho()
        sides = zip(serial.covariance(rho + _STEP), serial.covariance(rho - _STEP), strict=True)
        slope = Bordered(*((above - below) / (2 * _STEP) for above, below in sides))
        return AutoregressiveFit(
            model.design, model.pooled.coefficients, model.pooled, rho, serial.covariance(rho), slope
        )

    def _test(self, model: Model, hypothesis: Hypothesis) -> Tests:
        statistic, df1, df2 = self.fit(model).test(hypothesis)
        statistic = np.where(model.pooled.exact, np.nan, statistic)
        size = eta_squared(statistic, hypothesis.df, model.pooled.df)
        correction = np.full(model.outcomes, "box" if hypothesis.df > _MOST_INVERTED else "none")
        return Tests(statistic, df1, df2, f_tail(statistic, df1, df2), correction, size)

    def _rho(self, model: Model) -> float:
        fit = self.fit(model)
        assert isinstance(fit, AutoregressiveFit)
        return float(fit.rho[0])

    def remarks(self, model: Model, tests: dict[Term, Tests]) -> list[Message]:
        return [statement("autocorrelation", name=_timeline(model).name, rho=self._rho(model))]

    def r_code(self, script: RScript, follow_ups: Sequence[RFollowUp]) -> Iterator[str]:
        model = script.model
        _, order, follows, _ = _timeline(model)
        position = order.argsort()
        yield from script.classical_table()
        yield f"d$step <- {vector((position + 1).tolist())}"
        yield f"d$series <- {vector(np.r_[1, 1 + (~follows).cumsum()][position].tolist())}"
        yield "serial <- nlme::gls(formula(fit), d, nlme::corAR1(form = ~ step | series))"
        yield "rho <- coef(serial$modelStruct$corStruct, unconstrained = FALSE)"
        yield 'R <- rho^abs(outer(d$step, d$step, "-")) * outer(d$series, d$series, "==")'
        yield "A <- qr.coef(qr(model.matrix(fit)), diag(nrow(d)))"
        yield "V <- serial$sigma^2 * A %*% R %*% t(A)  # of the least-squares coefficients"
        yield "# R has no Satterthwaite df for this covariance, so its F is the report's, and its df2 and p are not."
        yield f"print(car::Anova(fit, type = {max(model.options.ss_type, 2)}, vcov. = V))"
        yield from script.left_out(follow_ups, "they have those df too")
