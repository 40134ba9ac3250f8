"""Least-squares estimates, with errors that allow for first-order autocorrelation along a timeline.

The errors' correlation is rho^k for rows k steps apart. rho is estimated by REML, and its uncertainty enters
Satterthwaite's df, without which a trend is found far too often.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..aliases import Array
from ..design.margins import Margins
from ..design.study import Study
from ..design.timeline import Timeline, timeline
from ..engines.distributions import f_tail
from ..engines.effect_sizes import eta_squared
from ..engines.fit import Fit, FRatio, Hypothesis, Residuals, invert, trace
from ..engines.least_squares import PooledFit
from ..engines.model import Model
from ..formula.terms import Term
from ..message import Message, statement
from ..numerics import nan_where_undefined
from .method import Method, Tests, no_correction
from .rscript import RFollowUp, RScript, vector

# The likelihood is searched on this grid of atanh(rho), and refined by a parabola. It ends at rho = ±.995.
_GRID = np.linspace(-3, 3, 601)
_STEP = 1e-4  # of rho, for derivatives
_FEWEST_DF = 1.0


@dataclass(frozen=True)
class AutoregressiveFit(Fit):
    pooled: PooledFit
    rho: Array  # (m,)
    spread: Array  # (m, rank, rank) covariance of the coefficients
    slope: Array  # (m, rank, rank) its derivative in rho

    def covariance(self, functions: Array) -> Array:
        rows = functions[..., 0]
        return rows @ self.spread @ rows.T

    def _df(self, relative_slope: Array) -> Array:
        """2 / Var(log v), where the innovations' variance gives 2 / df and rho has the variance (1 - rho^2) / df."""
        rho = self.rho.reshape(-1, *[1] * (relative_slope.ndim - 1))
        return np.maximum(2 * self.pooled.df / (2 + relative_slope**2 * (1 - rho**2)), _FEWEST_DF)

    @nan_where_undefined
    def precision(self, functions: Array) -> tuple[Array, Array]:
        rows = functions[..., 0]
        variance = ((rows @ self.spread) * rows).sum(2)
        return variance, self._df(((rows @ self.slope) * rows).sum(2) / variance)

    def test(self, hypothesis: Hypothesis) -> FRatio:
        rows = hypothesis.between
        relative = invert(self.covariance(hypothesis.functions)) @ rows @ self.slope @ rows.T
        df2 = self._df(np.sqrt(trace(relative @ relative) / hypothesis.df))
        return FRatio(self.wald(hypothesis.functions) / hypothesis.df, np.full(len(df2), float(hypothesis.df)), df2)

    def residuals(self) -> Residuals:
        return self.pooled.residuals()

    def measurement_variance(self, means: Margins) -> Array:
        return self.pooled.measurement_variance(means)


class _Likelihood:
    """The inverse of the correlation is tridiagonal, so the whitened cross-products are a quadratic in rho."""

    def __init__(self, x: Array, errors: Array, follows: Array) -> None:
        self.df = len(x) - x.shape[1]
        self.series = 1 + np.count_nonzero(~follows)
        self.xx = _quadratic(x, x, follows)  # (3, rank, rank)
        self.xe = _quadratic(x, errors.T, follows)  # (3, rank, m)
        self.ee = np.array([_quadratic(e[:, None], e[:, None], follows)[:, 0, 0] for e in errors]).T  # (3, m)

    def innovation_variance(self, rho: Array) -> Array:
        """(m,) at each outcome's own rho."""
        powers = rho ** np.arange(3)[:, None]
        xe = np.einsum("km,krm->mr", powers, self.xe)[..., None]
        explained = (xe.mT @ np.linalg.solve(np.tensordot(powers.T, self.xx, 1), xe))[:, 0, 0]
        return ((powers * self.ee).sum(0) - explained) / self.df

    def best_rho(self) -> Array:
        """Minimises -2 log L = df log(variance) + log det X' R^-1 X - series log(1 - rho^2)."""
        deviances = []
        for rho in np.tanh(_GRID):
            powers = rho ** np.arange(3)
            xx = np.tensordot(powers, self.xx, 1)
            xe = np.tensordot(powers, self.xe, 1)
            left = powers @ self.ee - (xe * np.linalg.solve(xx, xe)).sum(0)
            deviances.append(self.df * np.log(left) + np.linalg.slogdet(xx)[1] - self.series * np.log1p(-(rho**2)))
        table = np.array(deviances)
        best = table.argmin(0).clip(1, len(_GRID) - 2)
        before, at, after = (table[best + offset, np.arange(len(best))] for offset in (-1, 0, 1))
        shift = np.nan_to_num((before - after) / (2 * np.abs(before - 2 * at + after))).clip(-1, 1)
        return np.tanh(_GRID[best] + shift * (_GRID[1] - _GRID[0]))


def _quadratic(left: Array, right: Array, follows: Array) -> Array:
    """The coefficients of 1, rho and rho^2 in left' R^-1 right (1 - rho^2), for rows in the order of time."""
    neighbours = (left[1:].T * follows) @ right[:-1] + (left[:-1].T * follows) @ right[1:]
    links = np.r_[0, follows].astype(int) + np.r_[follows, 0]  # 2 inside a series, 1 at its ends
    return np.array([left.T @ right, -neighbours, (left.T * (links - 1)) @ right])


def _covariance(series: list[Array], rho: float, innovation_variance: float) -> Array:
    """X' R X times the errors' variance. R = L + L' - I, where L sums each row's past with the weights rho^k."""
    from scipy import signal  # slow to import, and needed by time series alone

    past = np.sum([x.T @ signal.lfilter([1], [1, -rho], x, axis=0) for x in series], axis=0)
    return np.asarray((past + past.T - np.eye(len(past))) * innovation_variance / (1 - rho**2))


def _timeline(model: Model) -> Timeline:
    assert model.timeline is not None
    return model.timeline


@dataclass(frozen=True)
class Autoregressive(Method):
    name = "ar1"
    needs = "a regression on 20 rows or more, ordered by a date or an evenly spaced predictor"

    def suits(self, study: Study) -> bool:
        return timeline(study) is not None

    @nan_where_undefined
    def _fit(self, model: Model) -> AutoregressiveFit:
        _, order, follows = _timeline(model)
        x = model.design.dense()[order]
        likelihood = _Likelihood(x, model.pooled.errors[:, order, 0], follows)
        series = np.split(x, np.flatnonzero(~follows) + 1)

        def covariances(rho: Array) -> Array:
            variances = likelihood.innovation_variance(rho)
            return np.array([_covariance(series, *own) for own in zip(rho, variances, strict=True)])

        rho = likelihood.best_rho()
        slope = (covariances(rho + _STEP) - covariances(rho - _STEP)) / (2 * _STEP)
        return AutoregressiveFit(model.design, model.pooled.coefficients, model.pooled, rho, covariances(rho), slope)

    def _test(self, model: Model, hypothesis: Hypothesis) -> Tests:
        statistic, df1, df2 = self.fit(model).test(hypothesis)
        statistic = np.where(model.pooled.exact, np.nan, statistic)
        size = eta_squared(statistic, hypothesis.df, model.pooled.df)
        return Tests(statistic, df1, df2, f_tail(statistic, df1, df2), no_correction(model), size)

    def _rho(self, model: Model) -> float:
        fit = self.fit(model)
        assert isinstance(fit, AutoregressiveFit)
        return float(fit.rho[0])

    def remarks(self, model: Model, tests: dict[Term, Tests]) -> list[Message]:
        return [statement("autocorrelation", name=_timeline(model).name, rho=self._rho(model))]

    def r_code(self, script: RScript, follow_ups: Sequence[RFollowUp]) -> Iterator[str]:
        model = script.model
        _, order, follows = _timeline(model)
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
