"""The F test of two nested models."""

import numpy as np

from ..aliases import Array
from ..choice.candidates import requested
from ..design.study import Study
from ..engines.fit import Hypothesis
from ..errors import AnovakitError
from ..formula.terms import parse
from . import guards
from .result import Result

_INSIDE = 1e-8  # a column of length 1 lies in the larger model when its projection loses no more than this


def compare(smaller: Result, larger: Result, name: str) -> dict[str, float]:
    """`name` is the method, which a mixed model does not need."""
    _refuse_unlike(smaller, larger)
    model = larger.model
    hypothesis = _what_is_added(smaller, larger)
    ss = np.nan
    method = larger.method
    if method.has_sums_of_squares:
        ss = model.sums_of(hypothesis).ss[0]
        method = requested(model, name)
        if method.obstacle(model):
            raise AnovakitError(f"`{model.plan.outcome}` {guards.outcome_faults(model, method)[0]}")
    test = method.test(model, hypothesis)
    statistics = {"F": test.statistic[0], "df1": test.df1[0], "df2": test.df2[0], "p": test.p[0]}
    return statistics | {"ss": ss, "r2_change": ss / model.total_ss}


def _given_order(study: Study) -> Array:
    """Where each of the user's rows stands among the rows sorted by cell."""
    return np.arange(study.n) if study.order is None else study.order.argsort()


def _refuse_unlike(smaller: Result, larger: Result) -> None:
    one, two = (result.model.study for result in (smaller, larger))
    rows_one = one.require_rows("Comparing models").take(_given_order(one))
    rows_two = two.require_rows("Comparing models").take(_given_order(two))
    if one.plan.within or two.plan.within:
        raise AnovakitError("Repeated-measures models are always fully crossed. Read each term's test in `table`.")
    if parse(one.plan.formula.text).random != parse(two.plan.formula.text).random:  # as they were typed
        raise AnovakitError("The two models have different random terms. Give them the same, and vary the fixed ones.")
    if not rows_one.labels.equals(rows_two.labels):
        raise AnovakitError(
            f"The two models were not fitted to the same rows ({one.n:,} and {two.n:,}). Drop the rows with "
            "a missing value in any column of the larger model, and fit both to what is left."
        )
    if not np.array_equal(rows_one.y, rows_two.y):
        raise AnovakitError("The two models have different outcome values. Fit both to the same outcome and rows.")


def _what_is_added(smaller: Result, larger: Result) -> Hypothesis:
    """The part of the larger design that is orthogonal to the smaller one."""
    small = smaller.model.design
    large = larger.model.design
    columns = np.empty((small.rank, small.study.n))
    columns[:, _given_order(large.study)] = small.dense()[_given_order(small.study)].T
    projected = large.project(columns)
    if np.abs(np.square(projected).sum(1) - 1).max() > _INSIDE or small.rank == large.rank:
        raise AnovakitError(
            f'"{smaller.plan.formula.text}" is not nested in "{larger.plan.formula.text}". Pass the smaller model '
            "first; the larger must have all of its terms and more. For other pairs, compare `fit.aic`."
        )
    return Hypothesis(np.linalg.svd(projected).Vh[small.rank :], np.eye(1))
