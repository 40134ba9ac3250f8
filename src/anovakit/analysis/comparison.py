"""Two nested models: the F test of fixed terms, or the likelihood ratio of random ones."""

import numpy as np
from scipy import special

from ..aliases import Array
from ..choice.candidates import requested
from ..design.grouped import Grouped
from ..design.orthogonal import complement
from ..design.study import Study
from ..engines.fit import Hypothesis
from ..engines.nested import Nested
from ..engines.submodels import Submodels
from ..errors import AnovakitError
from ..formula.terms import RandomTerm, parse
from ..methods.mixed import Mixed
from . import guards
from .result import Result

_INSIDE = 1e-8  # a column of length 1 lies in the larger model when its projection loses no more than this


def compare(smaller: Result, larger: Result, name: str) -> dict[str, float]:
    """`name` is the method, which a mixed model does not need."""
    refuse_unlike(smaller, larger)
    if smaller.plan.family != larger.plan.family:
        raise AnovakitError("The two models are of different families. Give both the same `family=`.")
    if _as_typed(smaller) != _as_typed(larger):
        return _likelihood_ratio(smaller, larger)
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
    if np.isnan(test.df2[0]):
        return {"chi2": test.statistic[0], "df": test.df1[0], "p": test.p[0]}
    statistics = {"F": test.statistic[0], "df1": test.df1[0], "df2": test.df2[0], "p": test.p[0]}
    return statistics | {"ss": ss, "r2_change": ss / model.total_ss}


def _as_typed(result: Result) -> tuple[RandomTerm, ...]:
    """Without the slopes that the automatic choice may have added."""
    return parse(result.plan.formula.text).random


def _restricted_fit(result: Result) -> tuple[float, int]:
    """The restricted deviance, and the number of variance parameters."""
    model = result.model
    if not _as_typed(result):
        return model.pooled.deviance, 1
    if _as_typed(result) != model.plan.formula.random:
        model = model.with_random_terms(_as_typed(result))
    fit = Mixed().mixed_fit(model)
    return fit.deviance, len(fit.uncertainty)


def _likelihood_ratio(smaller: Result, larger: Result) -> dict[str, float]:
    if (
        set(map(frozenset, smaller.plan.terms)) != set(map(frozenset, larger.plan.terms))
        or smaller.model.design.rank != larger.model.design.rank
    ):
        raise AnovakitError(
            "The two models have different random terms and different fixed ones. Vary one kind at a time."
        )
    (deviance, count), (larger_deviance, larger_count) = _restricted_fit(smaller), _restricted_fit(larger)
    own, others = (
        {
            (frozenset(term.group), effect)
            for term in _as_typed(result)
            for effect in ("",) * term.intercept + term.slopes
        }
        for result in (smaller, larger)
    )
    if not own <= others or count >= larger_count:
        raise AnovakitError(
            "The first model's random terms must all lie in the second's. Pass the smaller model first."
        )
    chi2 = max(deviance - larger_deviance, 0.0)
    return {"chi2": chi2, "df": larger_count - count, "p": special.chdtrc(larger_count - count, chi2)}


def _given_order(study: Study) -> Array:
    """Where each of the user's rows stands among the rows sorted by cell."""
    return np.arange(study.n) if study.order is None else study.order.argsort()


def refuse_unlike(smaller: Result, larger: Result) -> None:
    one, two = (result.model.study for result in (smaller, larger))
    rows_one = one.require_rows("Comparing models").take(_given_order(one))
    rows_two = two.require_rows("Comparing models").take(_given_order(two))
    if one.plan.within or two.plan.within:
        raise AnovakitError("Repeated-measures models are always fully crossed. Read each term's test in `table`.")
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
    shared = small.basis.groups if set(small.coding.absorbed) == set(large.coding.absorbed) else 0
    own = small.of_rows().dense if shared else small.dense()
    columns = np.empty_like(own.T)
    columns[:, _given_order(large.study)] = own[_given_order(small.study)].T
    projected = large.project(columns)
    if np.abs(np.square(projected).sum(1) - 1).max(initial=0) > _INSIDE or small.rank == large.rank:
        raise AnovakitError(
            f'"{smaller.plan.formula.text}" is not nested in "{larger.plan.formula.text}". Pass the smaller model '
            "first; the larger must have all of its terms and more. For other pairs, compare `fit.aic`."
        )
    if large.absorbed and not shared:
        return Nested(Submodels(large).of(large.terms), Grouped(projected.T), np.eye(1))
    return Hypothesis(np.pad(complement(projected[:, shared:].T), ((0, 0), (shared, 0))), np.eye(1))
