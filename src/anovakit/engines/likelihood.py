"""The maximum of a logistic or Poisson likelihood: on the cells where there are only factors, else on the rows."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from statsmodels.genmod import families
from statsmodels.genmod.generalized_linear_model import GLM

from ..aliases import Array
from ..design.matrix import Design
from ..design.orthogonal import LARGE_DECOMPOSITION, complement
from ..numerics import inf_where_too_large, nan_where_undefined
from .links import Link

NO_WEIGHT = 1e-13
_MOST_ITERATIONS = 60
# The change in deviance at which a search ends: absolute, and relative.
_TOLERANCE = 1e-9
_RELATIVE_TOLERANCE = 1e-12
_MOST_STEPS = 25  # of Firth's correction
_SETTLED = 1e-4


class Observed(NamedTuple):
    """Distinct design rows, with their proportion or rate and its trials or exposure."""

    x: Array
    y: Array
    sizes: Array


def observed(design: Design) -> Observed:
    study = design.study
    sizes = study.rows.sizes if study.rows is not None else None
    if study.plan.covariates:
        return Observed(design.dense(), study.bound.rows.y.ravel(), np.ones(study.n) if sizes is None else sizes)
    if sizes is None:
        counts = (study.cells.raw_mean[0, :, 0] * study.cells.n).round()
        return Observed(design.cell_rows.dense, counts / study.cells.n, study.cells.n.astype(float))
    totals = np.bincount(study.cell_of_row, sizes)
    counts = np.bincount(study.cell_of_row, study.bound.rows.y.ravel() * sizes).round()
    return Observed(design.cell_rows.dense, counts / totals, totals)


@dataclass(frozen=True)
class Solved:
    link: Link
    data: Observed
    basis: Array  # (rank, free) the directions in which the coefficients were free
    coefficients: Array

    @cached_property
    def predictor(self) -> Array:
        return self.data.x @ self.coefficients

    @cached_property
    @nan_where_undefined
    def deviance(self) -> float:
        return float(_family(self.link).deviance(self.data.y, self.link.back(self.predictor), self.data.sizes))

    @cached_property
    def covariance(self) -> Array:
        weights = self.data.sizes * self.link.back_slope(self.predictor).clip(NO_WEIGHT)
        weighted = self.data.x @ self.basis * np.sqrt(weights)[:, None]
        root = self.basis @ np.linalg.inv(np.linalg.qr(weighted, "r")) if self.basis.size else self.basis
        return root @ root.T

    @property
    def variances(self) -> Array:
        """Of the linear predictor at each point."""
        return np.vecdot(self.data.x @ self.covariance, self.data.x)


def _family(link: Link) -> families.Family:
    return families.Binomial() if link.is_logit else families.Poisson()


@nan_where_undefined
@inf_where_too_large
def solve(link: Link, data: Observed, without: Array | None = None) -> Solved:
    """`without` holds orthonormal functions that are taken to be 0."""
    rank = data.x.shape[1]
    basis = np.eye(rank) if without is None else complement(without.T).T
    if not basis.size:
        return Solved(link, data, basis, np.zeros(rank))
    free = data._replace(x=data.x @ basis)
    is_large = free.x.size * free.x.shape[1] > LARGE_DECOMPOSITION
    return Solved(link, data, basis, basis @ (_by_cross_products if is_large else _by_statsmodels)(link, free))


def _by_statsmodels(link: Link, data: Observed) -> Array:
    # A row of no weight, which no model fits: statsmodels takes a perfect fit of the cells for separation.
    x = np.vstack([data.x, data.x[:1]])
    y = np.append(data.y, 0.25 if data.y[0] > 0.5 else 0.75)
    model = GLM(y, x, _family(link), var_weights=np.append(data.sizes, NO_WEIGHT * data.sizes.min()), hasconst=False)
    return np.asarray(model.fit(tol=_TOLERANCE, rtol=_RELATIVE_TOLERANCE, maxiter=_MOST_ITERATIONS).params)


def _by_cross_products(link: Link, data: Observed) -> Array:
    """The same reweighted least squares without statsmodels' SVD at each step, needless on orthonormal columns."""
    x, y, sizes = data
    family = _family(link)
    predictor = family.predict(family.starting_mu(y))
    coefficients = np.zeros(x.shape[1])
    for _ in range(_MOST_ITERATIONS):
        weights = sizes * link.back_slope(predictor).clip(NO_WEIGHT)
        # Only the start lies outside the model, so from the second step on this is the likelihood's gradient.
        gradient = (weights * (predictor - x @ coefficients) + sizes * (y - link.back(predictor))) @ x
        weighted = x * np.sqrt(weights)[:, None]
        step = np.linalg.solve(weighted.T @ weighted, gradient)
        coefficients = coefficients + step
        predictor = x @ coefficients
        if step @ gradient < _TOLERANCE:  # the deviance that the step was to gain
            break
    return coefficients


def firth(link: Link, data: Observed, without: Array | None) -> Solved:
    """Firth's (1993) finite estimates: each point gains half its leverage in events, and in non-events."""
    leverage = np.full(len(data.y), data.x.shape[1] / len(data.y))
    for _ in range(_MOST_STEPS):
        sizes = data.sizes + link.is_logit * leverage
        padded = Observed(data.x, (data.y * data.sizes + leverage / 2) / sizes, sizes)
        solved = solve(link, padded, without)
        previous = leverage
        leverage = sizes * link.back_slope(solved.predictor) * solved.variances
        if np.abs(leverage - previous).max() < _SETTLED:
            break
    return solved
