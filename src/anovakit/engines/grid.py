"""Marginal means as linear functions of the coefficients: equal weights, covariates at their means."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import linalg

from .. import limits
from ..aliases import Array
from ..design.coding import AVERAGED
from ..design.matrix import Design
from ..design.study import Study
from .fit import Hypothesis
from .hypotheses import orthonormal


@dataclass(frozen=True)
class Margins:
    """Means of level combinations, in the coded columns, where contrasts are taken before estimability."""

    codes: Array  # (k, factors)
    between: Array  # (k, columns)
    within: Array  # (k, w)

    @property
    def rows(self) -> Array:
        return self.between[:, :, None] * self.within[:, None, :]

    def take(self, index: Array) -> "Margins":
        return Margins(self.codes[index], self.between[index], self.within[index])


def _spread(names: tuple[str, ...], codes: Array, over: tuple[str, ...]) -> Array:
    """Codes for the factors `over`, averaged where `names` does not fix them."""
    full = np.full((len(codes), len(over)), AVERAGED)
    for i, name in enumerate(over):
        if name in names:
            full[:, i] = codes[:, names.index(name)]
    return full


def _within_rows(study: Study, codes: Array) -> Array:
    weights = np.ones((len(codes), 1))
    for level, size in zip(codes.T, study.sizes(study.plan.repeated), strict=True):
        share = np.vstack([np.eye(size), np.full(size, 1 / size)])[level]
        weights = (weights[:, :, None] * share[:, None, :]).reshape(len(codes), -1)
    rows = weights @ study.cells.basis
    return np.where(np.abs(rows) < 1e-14, 0, rows)


def at(design: Design, names: tuple[str, ...], codes: Array, z: Array) -> Margins:
    """The means at given (k, names) codes and (k, q) covariate products."""
    study = design.study
    between = design.coding.rows(_spread(names, codes, study.plan.coded), z)
    return Margins(codes, between, _within_rows(study, _spread(names, codes, study.plan.repeated)))


def margins(design: Design, names: tuple[str, ...], slope: Array | None = None) -> Margins:
    """Every combination of the factors' levels, the last varying fastest; nested levels only where they exist.

    Given `slope`, the derivative of the covariate products, these are marginal slopes instead of means.
    """
    study = design.study
    count = int(np.prod(study.sizes(names), dtype=float))
    limits.at_most(count, limits.PAIRS * 20, "combinations of levels", "Ask for fewer factors at a time.")
    codes = study.combinations(names)
    codes = codes[design.coding.exists(_spread(names, codes, study.plan.coded))]
    check_size(design, len(codes))
    z = study.covariates.at_means() if slope is None else slope
    found = at(design, names, codes, np.tile(z, (len(codes), 1)))
    return found if slope is None else replace(found, between=found.between * (design.coding.source > 0))


def check_size(design: Design, functions: int) -> None:
    size = functions * design.coding.width * len(design.study.cells.basis)
    limits.at_most(size, limits.DESIGN_ENTRIES, "entries of contrast matrix", "Compare fewer levels at a time.")


def equality(design: Design, means: Margins, of_within: bool) -> Hypothesis:
    """That the means are equal, as far as that is estimable. They differ in one between or within factor."""
    between = means.between[:1] if of_within else means.between[1:] - means.between[0]
    within = means.within[1:] - means.within[0] if of_within else means.within[:1]
    if design.null.size and len(between):
        scaled = between / design.scale
        leak = scaled @ design.null / np.abs(scaled).max()
        between = linalg.null_space(np.where(np.abs(leak) > 1e-7, leak, 0).T, rcond=1e-7).T @ between
    rows = design.coordinates(between[..., None])[..., 0] if len(between) else np.empty((0, design.rank))
    return Hypothesis(orthonormal(rows), orthonormal(within))
