"""Logistic and Poisson regression behind the common `Fit`, with likelihood-ratio and score tests."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy import special

from ..aliases import Array
from ..design.margins import Margins
from ..design.matrix import Design
from ..design.orthogonal import complement
from ..numerics import nan_where_undefined
from .fit import Coefficients, Fit, FRatio, Hypothesis, Residuals
from .likelihood import NO_WEIGHT, Observed, Solved, firth, observed, solve
from .links import Link

_RUNAWAY = 30  # an SE of a linear predictor this large means that its estimate is on its way to infinity


@dataclass(frozen=True)
class GeneralisedFit(Fit):
    link: Link
    data: Observed
    spread: Array  # (rank, rank) covariance of the coefficients, for a dispersion of 1
    maximum: Solved  # of the likelihood, which the tests use
    separated: Array  # the points whose estimates would be infinite
    dispersion: float = 1.0
    df: float = np.inf
    smaller: dict[bytes, Solved] = field(default_factory=dict)  # the refits so far, which several tests share

    def _without(self, functions: Array) -> Solved:
        key = functions.tobytes()
        if key not in self.smaller:
            self.smaller[key] = solve(self.link, self.data, functions) if len(functions) else self.maximum
        return self.smaller[key]

    def as_quasi(self) -> "GeneralisedFit":
        return replace(self, dispersion=self.pearson / self.residual_df, df=self.residual_df)

    @property
    def residual_df(self) -> int:
        return self.design.study.n - self.design.rank

    @cached_property
    def rows(self) -> tuple[Array, Array, Array]:
        """Each row's proportion or rate, its size, and its linear predictor."""
        rows = self.design.study.bound.rows
        predictor = self.design.times(self.coefficients.values).ravel()
        return rows.y.ravel(), np.ones(len(rows)) if rows.sizes is None else rows.sizes, predictor

    @cached_property
    def pearson(self) -> float:
        y, sizes, _ = self.rows
        predictor = self.design.times(self.maximum.coefficients[None, :, None]).ravel()
        variance = self.link.back_slope(predictor).clip(NO_WEIGHT)
        return float(np.sum(sizes * (y - self.link.back(predictor)) ** 2 / variance))

    @property
    def log_likelihood(self) -> float:
        study = self.design.study
        _, y, sizes = self.data
        mean = self.link.back(self.maximum.predictor)
        others = special.xlogy(sizes * (1 - y), 1 - mean) if self.link.is_logit else -sizes * mean
        kernel = float(np.sum(special.xlogy(sizes * y, mean) + others))
        if self.link.is_logit and not study.plan.trials:
            return kernel
        y, sizes, _ = self.rows
        counts = y * sizes
        ways = (
            special.gammaln(sizes + 1) - special.gammaln(sizes - counts + 1)
            if self.link.is_logit
            else counts * np.log(sizes)
        )
        return kernel + float(np.sum(ways - special.gammaln(counts + 1)))

    def covariance(self, functions: Array) -> Array:
        rows = functions[..., 0]
        return (self.dispersion * rows @ self.spread @ rows.T)[None]

    def precision(self, functions: Array) -> tuple[Array, Array]:
        rows = functions[..., 0]
        variance = self.dispersion * np.vecdot(rows @ self.spread, rows)[None]
        return variance, np.full(variance.shape, self.df)

    def test(self, hypothesis: Hypothesis) -> FRatio:
        """The deviance that it explains, for each df and unit of dispersion."""
        given = hypothesis.between[:0] if hypothesis.given is None else hypothesis.given
        larger = self._without(given)
        smaller = self._without(np.vstack([given, hypothesis.between]))
        ratio = max(smaller.deviance - larger.deviance, 0) / hypothesis.df / self.dispersion
        return FRatio(np.array([ratio]), np.array([float(hypothesis.df)]), np.array([float(self.df)]))

    def score(self, hypothesis: Hypothesis) -> float:
        """Rao's statistic: what a step from the smaller model's fit towards the larger explains of its residuals."""
        given = hypothesis.between[:0] if hypothesis.given is None else hypothesis.given
        x, y, sizes = self.data
        predictor = self._without(np.vstack([given, hypothesis.between])).predictor
        roots = np.sqrt(sizes * self.link.back_slope(predictor).clip(NO_WEIGHT))
        weighted = roots[:, None] * (x @ complement(given.T).T if len(given) else x)
        step = np.linalg.lstsq(weighted, sizes * (y - self.link.back(predictor)) / roots)[0]
        return float(np.sum((weighted @ step) ** 2))

    @nan_where_undefined
    def residuals(self) -> Residuals:
        """Pearson's, as in R's `rstandard(type = "pearson")` and `cooks.distance`."""
        y, sizes, predictor = self.rows
        weights = sizes * self.link.back_slope(predictor)
        at_points = np.vecdot(self.data.x @ self.spread, self.data.x)
        study = self.design.study
        leverage = weights * (at_points if study.plan.covariates else at_points.repeat(study.cells.n))
        values = y - self.link.back(predictor)
        free = np.where(leverage < 1 - 1e-8, 1 - leverage, np.nan)
        standardized = values * sizes / np.sqrt(self.dispersion * weights * free)
        cooks_d = standardized**2 * leverage / (free * self.design.rank)
        unknown = np.full(len(y), np.nan)  # a rare event is no outlier, and a count's residual is not t
        columns = (values, leverage, standardized, unknown, cooks_d)
        return Residuals._make([*(column[:, None] for column in columns), np.array(self.df)])

    def measurement_variance(self, means: Margins) -> Array:
        return np.full(len(means), np.nan)  # an event or a count has no normal scatter about its mean


def generalised_fit(design: Design, link: Link, without: Array | None = None) -> GeneralisedFit:
    data = observed(design)
    maximum = solve(link, data, without)
    separated = np.flatnonzero(maximum.variances > _RUNAWAY**2)
    finite = firth(link, data, without) if len(separated) else maximum
    coefficients = Coefficients(finite.coefficients[None, :, None], np.zeros(1), design.constant[:, None])
    return GeneralisedFit(design, coefficients, link, data, finite.covariance, maximum, separated)
