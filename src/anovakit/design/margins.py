"""Marginal means as linear functions of the coefficients: equal weights, covariates at their means."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import prod

import numpy as np

from .. import limits
from ..aliases import Array
from .coding import AVERAGED
from .matrix import Design
from .reduce import combine
from .study import Study

_WEIGHTS_AT_A_TIME = 1 << 17
_ROUNDING = 1e-14  # a weight this small is a zero that the rotation of the within cells blurred


@dataclass(frozen=True)
class Margins:
    """Means of level combinations. They stay in the coded columns, since a difference of two means may be
    estimable where neither mean is.
    """

    design: Design
    factors: tuple[str, ...]
    codes: Array  # (k, factors)
    products: Array  # (k, q) of the covariates; for slopes, their derivatives
    point: Mapping[str, float] = field(default_factory=dict)  # the covariates that are not at their means
    are_slopes: bool = False

    def __len__(self) -> int:
        return len(self.codes)

    @cached_property
    def between(self) -> Array:
        """(k, columns)"""
        design = self.design
        check_size(design, len(self))
        rows = design.rows(self.codes_on(design.study.plan.coded), self.products)
        if self.are_slopes:  # a column without a covariate has none
            rows *= np.pad(design.coding.source > 0, (design.width - design.coding.width, 0))
        return rows

    @cached_property
    def within(self) -> Array:
        """(k, w)"""
        study = self.design.study
        repeated = study.plan.repeated
        weights = cell_weights(study, repeated, self.codes_on(repeated)) @ study.cells.basis
        return np.where(np.abs(weights) < _ROUNDING, 0, weights)

    @property
    def rows(self) -> Array:
        """(k, columns, w) each mean's weights on the coefficients."""
        return self.between[:, :, None] * self.within[:, None, :]

    @property
    def functions(self) -> Array:
        """(k, rank, w) the same in the design's basis."""
        return self.design.coordinates(self.rows)

    def take(self, index: Array) -> "Margins":
        return replace(self, codes=self.codes[index], products=self.products[index])

    def in_parts(self) -> Iterator["Margins"]:
        """So few at a time that their weights take little memory, however many levels there are."""
        step = max(1, _WEIGHTS_AT_A_TIME // (self.design.width * len(self.design.study.cells.basis)))
        if len(self) <= step:
            yield self
        else:
            yield from map(self.take, np.split(np.arange(len(self)), range(step, len(self), step)))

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


def margins(
    design: Design, factors: tuple[str, ...], slope: str | None = None, point: Mapping[str, float] | None = None
) -> Margins:
    """Every combination of the factors' levels, the last varying fastest; nested levels only where they exist.

    Given a covariate as `slope`, these are its marginal slopes instead of means.
    """
    study = design.study
    count = prod(study.sizes(factors))
    limits.at_most(count, limits.LEVELS, "combinations of levels", "Ask for fewer factors at a time.")
    codes = study.combinations(factors)
    codes = codes[design.coding.exists(_codes_on(study.plan.coded, factors, codes))]
    point = point or {}
    covariates = study.covariates
    products = covariates.at_means(**point) if slope is None else covariates.derivatives(slope, point, 1)
    return Margins(design, factors, codes, np.tile(products, (len(codes), 1)), point, are_slopes=slope is not None)


def check_size(design: Design, functions: int) -> None:
    size = functions * design.width * len(design.study.cells.basis)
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
