"""Whether rows that were taken as independent are not: neighbours in time, or rows that share an unused id."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import special

from ..aliases import Array
from ..design.assemble import assemble
from ..design.grouped import Grouped
from ..engines.model import Model
from ..engines.serial import neighbours, rows_in_time
from ..errors import AnovakitError
from ..formula.terms import RandomTerm
from ..methods.mixed import Mixed
from ..numerics import nan_where_undefined
from .check import Check, not_run, why_no_residuals
from .rules import LEVEL

# A mixed model is fitted unasked up to these.
_MOST_ROWS = 200_000
_MOST_COLUMNS = 200
_BEYOND_CHANCE = 0.001  # for a column that only behaves like an id; many columns are tried
_CURVE_DEGREE = 3


def autocorrelation(model: Model) -> list[Check]:
    """Durbin and Watson's test against positive autocorrelation."""
    if model.timeline is None:
        return []
    name, order, follows, _ = model.timeline
    if why := why_no_residuals(model):
        return [not_run("durbin_watson", (name,), model.outcomes, why)]
    x = rows_in_time(model.design, model.timeline)
    errors = model.pooled.errors[:, order, 0]
    statistic, p = _durbin_watson(x, errors, follows)

    # A curve that the model lacks makes neighbours alike too. If the likeness is gone with it, that is the cause.
    explained = np.zeros(model.outcomes, dtype=bool)
    if name in model.study.covariates.means and (p < LEVEL).any():
        times = model.study.bound.rows.numbers[name][order]
        curve = np.polynomial.legendre.legvander(2 * (times - times.min()) / np.ptp(times) - 1, _CURVE_DEGREE)
        directions, lengths, _ = np.linalg.svd(np.hstack([x.dense, x.without_groups(curve)]), full_matrices=False)
        wider = replace(x, dense=directions[:, lengths > 1e-8 * lengths[0]])
        left = errors - (wider @ wider.project(errors.T)).T
        is_mostly_curve = np.square(left).sum(1) < np.square(errors).sum(1) / 2
        explained = is_mostly_curve & ~(_durbin_watson(wider, left, follows)[1] < LEVEL)
    return [Check("durbin_watson", (name,), statistic, p, explained=explained)]


@nan_where_undefined
def _durbin_watson(x: Grouped, errors: Array, follows: Array) -> tuple[Array, Array]:
    """d = e'Ae / e'e, and its p from the beta distribution with d's exact mean and variance, as they proposed."""
    statistic = np.square(np.diff(errors)) @ follows / np.square(errors).sum(1)  # without the steps between series
    links = neighbours(follows)  # the diagonal of A
    steps = np.diff(x.dense, axis=0) * follows[:, None]  # A = D'D for the matrix D of differences; a group has none
    moved = np.diff(steps, axis=0, prepend=0, append=0)  # -A X
    inside = steps.T @ steps  # X'AX
    trace = links.sum() - np.trace(inside)  # of MA
    trace_of_square = links @ links + links.sum() - 2 * np.square(moved).sum() + np.square(inside).sum()
    df = len(x) - x.width
    mean = trace / df
    variance = 2 * (trace_of_square - trace * mean) / (df * (df + 2))
    total = mean * (4 - mean) / variance - 1  # d / 4 is Beta(a, b), with a + b = total
    return np.asarray(statistic), special.betainc(total * mean / 4, total * (1 - mean / 4), statistic / 4)


class SharedId(NamedTuple):
    """An unused column whose rows resemble each other, and the model that allows for it."""

    name: str
    check: Check
    model: Model


def boundary_p(chi2: float, added: int) -> float:
    """Of a likelihood ratio for a variance and its `added` - 1 covariances (Stram and Lee, 1994)."""
    fewer = special.chdtrc(added - 1, chi2) if added > 1 else float(chi2 <= 0)
    return float(fewer + special.chdtrc(added, chi2)) / 2


def shared_id(model: Model) -> SharedId | None:
    """The likelihood-ratio test of a random intercept for each suspect column, until one is needed."""
    study = model.study
    if (
        not model.plan.suspect_ids
        or study.n > _MOST_ROWS
        or model.design.rank > _MOST_COLUMNS
        or why_no_residuals(model)
    ):
        return None
    named = {note.facts["name"] for note in study.notes if note.key == "repeating_id"}
    for name in model.plan.suspect_ids:
        try:
            clustered = _with_intercepts(model, name)
            chi2 = max(model.pooled.deviance - Mixed().mixed_fit(clustered).deviance, 0)
        except AnovakitError:
            continue  # the model already has a mean for each, or nothing is left within them
        p = boundary_p(chi2, 1)
        if p < (LEVEL if name in named else _BEYOND_CHANCE):
            return SharedId(name, Check("independence", (name,), np.array([chi2]), np.array([p]), 1), clustered)
    return None


def _with_intercepts(model: Model, name: str) -> Model:
    bound = model.study.bound
    ids = bound.rows.clues[name]
    if name in bound.plan.clocks:  # which are kept as times
        ids = np.unique(ids, return_inverse=True)[1]
    ids = np.where(ids < 0, ids.max() + 1 + np.arange(len(ids)), ids)  # a row without an id stands alone
    formula = replace(bound.plan.formula, random=(RandomTerm((name,), True, ()),))
    rows = replace(bound.rows, codes=bound.rows.codes | {name: ids})
    return Model(assemble(replace(bound, plan=replace(bound.plan, formula=formula), rows=rows)), model.options)
