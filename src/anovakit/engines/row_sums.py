"""The sums over rows that a sandwich covariance and its small-sample df need.

A sandwich is V = sum of x x' e^2 / (1 - h)^power: HC3 has power 2, and CR2 by subject power 1. Its df come from how
much V would vary if the errors were in fact alike (Bell and McCaffrey, 2002). With M = I - H and w a row's weights
on the contrasts, that is made of

    E[V] = sum of w w' (1 - h)^(1 - power)
    S = sum over pairs of rows of M_ij^2 (w_i . w_j)^2 / ((1 - h_i) (1 - h_j))^power
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..aliases import Array
from ..design.grouped import Grouped
from ..design.matrix import Design
from ..design.reduce import Cells
from ..numerics import quotient
from .fit import Hypothesis

# No contrast has fewer df than 1 / h of any row, so under this leverage the residual df do as well.
NEGLIGIBLE_LEVERAGE = 1e-3
_FEW_CONTRASTS = 5
_MANY_CONTRASTS = 100  # with more, Wald's test is chosen only where leverages are near 0
_MOST_LINKED = 1_000  # points whose M_ij are all counted
_WEAK_LINKS = 0.01  # among more, those under this leverage are not: their pairs add about that share of S


class Moments(NamedTuple):
    """Of a hypothesis's between contrasts."""

    bias: float  # the mean of E[V]'s diagonal
    variability: float  # S, once the contrasts are scaled to E[V] = I


@dataclass(frozen=True)
class Points:
    """Distinct design rows, each weighted by what the rows that it stands for add to the sums."""

    rows: Grouped  # (k, rank)
    expected: Array  # (k,) of (1 - h)^(1 - power)
    own: Array  # (k,) of M_ii^2 / (1 - h)^(2 power), less what the pairs count of it
    linked: Array  # positions of the points whose pairs are counted
    adjustment: Array  # (linked,) of (1 - h)^-power
    most_df: float  # those of the residuals
    # Among the other points of one absorbed group, `_links` is the product of two of these values.
    in_groups: Grouped | None = None
    _moments: dict[Hypothesis, Moments] = field(default_factory=dict)  # which the choice and the test both ask for

    @cached_property
    def _links(self) -> Array:
        """h_ij^2 / ((1 - h_i) (1 - h_j))^power."""
        return np.square(self.rows.take(self.linked).row_products()) * np.outer(self.adjustment, self.adjustment)

    def _of_pairs(self, values: Array, as_squares: Callable[[Array], Array] = np.asarray) -> Array:
        """(k,) the pairs' part of S, for each column that `as_squares` makes of the points' values."""
        linked = as_squares(values[self.linked])
        total = ((self._links @ linked) * linked).sum(0)
        if self.in_groups:
            total += np.square(self.in_groups.along_groups(as_squares(values))).sum(0)
        return np.asarray(total)

    def moments(self, hypothesis: Hypothesis) -> Moments:
        if hypothesis not in self._moments:
            self._moments[hypothesis] = self._exact_moments(hypothesis.between)
        return self._moments[hypothesis]

    def _exact_moments(self, contrasts: Array) -> Moments:
        count = len(contrasts)
        loadings = np.ascontiguousarray((self.rows @ contrasts.T).T)  # (contrasts, points)
        expectation = (loadings * self.expected) @ loadings.T
        loadings = np.linalg.inv(np.linalg.cholesky(expectation)) @ loadings
        if count <= _FEW_CONTRASTS:  # the same sum, without a second matrix of all pairs of points
            of_pairs = self._of_pairs(loadings.T, _outer_products).sum()
        else:
            linked = loadings[:, self.linked].T
            of_pairs = np.vdot(self._links, np.square(linked @ linked.T))
        return Moments(np.trace(expectation) / count, self.own @ np.square(loadings).sum(0) ** 2 + of_pairs)

    def rough_moments(self, hypothesis: Hypothesis) -> Moments:
        """For choosing a test. Many contrasts are taken to be equally biased, which needs no decomposition."""
        if hypothesis.between_df <= _MANY_CONTRASTS:
            return self.moments(hypothesis)
        shares = hypothesis.shares(self.rows)
        bias = self.expected @ shares / hypothesis.between_df
        return Moments(bias, (self.own @ shares**2 + self._of_pairs(shares[:, None])[0]) / bias**2)

    def df_of_squares(self, squares: Array) -> Array:
        """Satterthwaite's E[V]^2 / S for each column of (points, k) squared weights."""
        variability = self.own @ squares**2 + self._of_pairs(squares)
        return np.minimum(quotient((self.expected @ squares) ** 2, variability), self.most_df)

    def df_of_each(self, contrasts: Array) -> Array:
        return np.concatenate([self.df_of_squares(np.square(self.rows @ part.T)) for part in self._batches(contrasts)])

    def _batches(self, contrasts: Array) -> Iterator[Array]:
        step = max(1, 4_000_000 // len(self.rows))  # 32 MB of weights at a time
        return (contrasts[start : start + step] for start in range(0, len(contrasts), step))


def _outer_products(rows: Array) -> Array:
    """(k, q^2) each of (k, q) rows times itself."""
    return (rows[:, :, None] * rows[:, None]).reshape(len(rows), rows.shape[1] ** 2)


def are_alone(design: Design) -> Array:
    """(points,) the only rows of their absorbed groups, which say nothing about the other terms.

    They have no residual, so a sandwich gives them the pooled variance.
    """
    if not design.absorbed:
        return np.zeros(len(design.point_leverage), dtype=bool)
    is_alone = design.absorbed.sizes[design.absorbed.of_cell] == 1
    return is_alone.repeat(design.study.cells.n) if design.study.covariates.products else is_alone


def points_of(design: Design, power: int) -> Points | None:
    """From the rows, or without covariates from the cells. None where the df need no adjusting."""
    is_alone = are_alone(design)
    leverage = np.where(is_alone, 0, design.point_leverage)
    if leverage.max() < NEGLIGIBLE_LEVERAGE:
        return None
    has_covariates = bool(design.study.covariates.products)
    rows = design.of_rows() if has_covariates else design.cell_rows
    count = np.ones(len(leverage)) if has_covariates else design.study.cells.n
    adjustment = count / (1 - leverage) ** power
    of_group = np.where(is_alone, 0, rows.value**2) if rows.groups else np.zeros(len(rows))  # its part of each h_ij

    # Each pair of rows is counted in one place: by `linked`, else by `in_groups`, else by `own` if at one point.
    linked = np.flatnonzero(~is_alone)
    if len(linked) > _MOST_LINKED:
        linked = np.flatnonzero(leverage - of_group > _WEAK_LINKS)
    linked = linked[np.argsort(-(count * leverage)[linked])[:_MOST_LINKED]]
    of_group[linked] = 0
    among_themselves = count * (leverage**2 - of_group**2)  # h_ij^2 of the rows at one point
    among_themselves[linked] = 0
    return Points(
        rows=rows,
        expected=adjustment * (1 - leverage),
        own=~is_alone * adjustment * (1 - 2 * leverage + among_themselves) / (1 - leverage) ** power,
        linked=linked,
        adjustment=adjustment[linked],
        most_df=design.study.n - design.rank,
        in_groups=replace(rows, value=of_group * adjustment) if of_group.any() else None,
    )


@dataclass(frozen=True)
class RowSums:
    """What a second pass through a lazy frame finds out about one outcome's residuals e."""

    sandwich: Array  # (rank, rank) HC3's
    squares: Array  # (rank,) X' e^2
    fourth_powers: float  # the sum of e^4
    largest_leverage: float
    points: Points | None
    residuals: Cells
    distances: Cells  # of the residuals from their cell's median
