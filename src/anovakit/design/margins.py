"""Marginal means as linear functions of the coefficients: equal weights, covariates at their means."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from math import prod

import numpy as np

from .. import limits
from ..aliases import Array
from .coding import AVERAGED
from .matrix import Design
from .reduce import combine
from .study import Study

_MOST_COMBINATIONS = 20 * limits.PAIRS
_ROUNDING = 1e-14  # a weight this small is a zero that the rotation of the within cells blurred


@dataclass(frozen=True)
class Margins:
    """Means of level combinations. They stay in the coded columns, since a difference of two means may be
    estimable where neither mean is.
    """

    factors: tuple[str, ...]
    codes: Array  # (k, factors)
    between: Array  # (k, columns)
    within: Array  # (k, w)
    point: Mapping[str, float] = field(default_factory=dict)  # the covariates that are not at their means
    are_slopes: bool = False

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def rows(self) -> Array:
        """(k, columns, w) each mean's weights on the coefficients."""
        return self.between[:, :, None] * self.within[:, None, :]

    def take(self, index: Array) -> "Margins":
        return replace(self, codes=self.codes[index], between=self.between[index], within=self.within[index])

    def of_slopes(self, design: Design) -> "Margins":
        """From means at the derivatives of the covariate products. A column without a covariate has none."""
        return replace(self, between=self.between * (design.coding.source > 0), are_slopes=True)

    def codes_on(self, factors: tuple[str, ...]) -> Array:
        """(k, factors) codes, which are `AVERAGED` for a factor that these means do not fix."""
        return _codes_on(factors, self.factors, self.codes)


def _codes_on(wanted: tuple[str, ...], given: tuple[str, ...], codes: Array) -> Array:
    spread = np.full((len(codes), len(wanted)), AVERAGED)
    for position, name in enumerate(wanted):
        if name in given:
            spread[:, position] = codes[:, given.index(name)]
    return spread


def cell_weights(study: Study, factors: tuple[str, ...], codes: Array) -> Array:
    """(k, cells) the weight that each row of codes gives to each combination of the factors' levels."""
    weights = np.ones((len(codes), 1))
    for level, size in zip(codes.T, study.sizes(factors), strict=True):
        # The last row is the one that `AVERAGED`, being -1, picks.
        shares = np.vstack([np.eye(size), np.full(size, 1 / size)])[level]
        weights = (weights[:, :, None] * shares[:, None, :]).reshape(len(codes), -1)
    return weights


def means_at(design: Design, factors: tuple[str, ...], codes: Array, products: Array) -> Margins:
    """The means at (k, factors) codes and (k, q) products of covariates."""
    study = design.study
    between = design.coding.rows(_codes_on(study.plan.coded, factors, codes), products)
    within_codes = _codes_on(study.plan.repeated, factors, codes)
    within = cell_weights(study, study.plan.repeated, within_codes) @ study.cells.basis
    within[np.abs(within) < _ROUNDING] = 0
    return Margins(factors, codes, between, within)


def margins(
    design: Design, factors: tuple[str, ...], slope: str | None = None, point: Mapping[str, float] | None = None
) -> Margins:
    """Every combination of the factors' levels, the last varying fastest; nested levels only where they exist.

    Given a covariate as `slope`, these are its marginal slopes instead of means.
    """
    study = design.study
    count = prod(study.sizes(factors))
    limits.at_most(count, _MOST_COMBINATIONS, "combinations of levels", "Ask for fewer factors at a time.")
    codes = study.combinations(factors)
    codes = codes[design.coding.exists(_codes_on(study.plan.coded, factors, codes))]
    check_size(design, len(codes))
    point = point or {}
    covariates = study.covariates
    products = covariates.at_means(**point) if slope is None else covariates.derivatives(slope, point, 1)
    means = replace(means_at(design, factors, codes, np.tile(products, (len(codes), 1))), point=point)
    return means if slope is None else means.of_slopes(design)


def check_size(design: Design, functions: int) -> None:
    size = functions * design.coding.width * len(design.study.cells.basis)
    limits.at_most(size, limits.DESIGN_ENTRIES, "entries of contrast matrix", "Compare fewer levels at a time.")


def average_at(study: Study, means: Margins, factors: Iterable[str], values: Array) -> Array:
    """(k, w) the average of the rows' (n, w) values at each mean's levels of `factors`, or else of all rows."""
    fixed = tuple(name for name in factors if name in means.factors)
    group, count = combine(
        [np.r_[study.bound.rows.codes[name], means.codes_on((name,))[:, 0]] for name in fixed], study.n + len(means)
    )
    of_row, of_mean = group[: study.n], group[study.n :]
    sums = np.column_stack([np.bincount(of_row, column, count) for column in values.T])[of_mean]
    sizes = np.bincount(of_row, minlength=count)[of_mean, None]
    return np.where(sizes > 0, sums / sizes.clip(1), values.mean(0))
