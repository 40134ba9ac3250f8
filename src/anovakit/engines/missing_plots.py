"""Least squares for outcomes that each lack other rows of one design, as one stack of small systems.

A gap that is filled with its own fitted value changes neither the coefficients nor the error sum of squares: the
missing-plot technique. So the ordinary fit of the filled rows needs only fewer df and each outcome's own X'X.
"""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace

import numpy as np

from ..aliases import Array
from ..design.assemble import assemble
from ..design.study import Bound
from ..numerics import inf_where_too_large, nan_where_undefined
from ..options import SsType
from .fit import Hypothesis
from .least_squares import PooledFit
from .model import Model

_ENTRIES = 4_000_000  # of one stack
_LEAST_INFORMATION = 1e-4  # the share of the whole design's that an outcome must keep, in every direction
# An outcome beyond these may be constant, exact or out of range, which only its own rows can tell.
_LEAST_ERROR = 1e-18  # as a share of the squares about zero
_SUMS_OF_SQUARES = (1e-100, 1e100)


@dataclass(frozen=True, kw_only=True)
class _FilledFit(PooledFit):
    """Good for the classical table only: the residuals and covariances would still count the filled rows."""

    unscaled: Array  # (m, rank, rank) the inverse of each outcome's X'X
    ss_type: SsType

    def sum_of_squares(self, hypothesis: Hypothesis) -> Array:
        """With gaps the terms are no longer orthogonal, so what is taken to be 0 is swept out first."""
        own, given = hypothesis.between, hypothesis.given
        if self.ss_type == 1:  # every later term
            given = np.eye(own.shape[1])[np.flatnonzero(own.any(0))[-1] + 1 :]
        rows = own if given is None else np.vstack([given, own])
        estimates = self.estimate(Hypothesis(rows, hypothesis.within).functions)
        root = np.linalg.cholesky(rows @ self.unscaled @ rows.T)
        independent = np.linalg.solve(root, estimates[..., None])[..., 0]
        return np.square(independent[:, -len(own) :]).sum(1)


def can_fill(bound: Bound) -> bool:
    """Whether leaving rows out only takes rows from the design. Centring or `poly` would change the others too."""
    plan = bound.plan
    is_plain = all(plan.formula.variables[name].is_column for name in plan.covariates)
    return is_plain and plan.formula.intercept and not (plan.subject or plan.is_mixed_model)


def filled_models(whole: Model, y: Array) -> Iterator[tuple[Array, Model]]:
    """Positions among (m, n) outcomes, whose rows are those of `whole`, with a model for each number of gaps.

    An outcome is left out if its gaps cost the design a parameter, or if it has next to no error.
    """
    rank = whole.design.rank
    if whole.design.absorbed or y.shape[1] * rank**2 > _ENTRIES:
        return
    x = whole.design.dense()
    bound = whole.study.bound
    step = _ENTRIES // max(rank**2, y.shape[1])
    for start in range(0, len(y), step):
        solved, filled, unscaled = _fill(x, y[start : start + step])
        error_df = (~np.isnan(y[start + solved])).sum(1) - rank
        for df in np.unique(error_df[error_df > 0]):
            alike = error_df == df
            model = Model(assemble(replace(bound, rows=replace(bound.rows, y=filled[alike, :, None]))), whole.options)
            fit = replace(model.pooled, sigma=model.pooled.sigma * model.pooled.df / df, df=float(df))
            parts = {field.name: getattr(fit, field.name) for field in fields(fit)}
            model.pooled = _FilledFit(**parts, unscaled=unscaled[alike], ss_type=whole.options.ss_type)
            yield start + solved[alike], model


@inf_where_too_large
@nan_where_undefined
def _fill(x: Array, y: Array) -> tuple[Array, Array, Array]:
    """The outcomes that can be filled: their positions, their values less an offset, and their inverse X'X."""
    n, rank = x.shape
    seen = ~np.isnan(y)
    information = (seen @ (x[:, :, None] * x[:, None]).reshape(n, -1)).reshape(-1, rank, rank)
    solved = np.flatnonzero(np.linalg.eigvalsh(information)[:, 0] > _LEAST_INFORMATION)
    y, seen, unscaled = y[solved], seen[solved], np.linalg.inv(information[solved])

    offset = np.fmin.reduce(y, 1)
    shifted = np.where(seen, y - offset[:, None], 0)
    fitted = (unscaled @ (shifted @ x)[..., None])[..., 0] @ x.T
    filled = np.where(seen, shifted, fitted)
    error = np.square(filled - fitted).sum(1)
    about_zero = np.square(shifted).sum(1) + n * offset**2
    smallest, largest = _SUMS_OF_SQUARES
    is_sound = (error > _LEAST_ERROR * about_zero) & (error > smallest) & (about_zero < largest)
    return solved[is_sound], filled[is_sound], unscaled[is_sound]
