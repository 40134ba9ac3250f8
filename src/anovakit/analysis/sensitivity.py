"""Each term under the other defensible analyses."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from math import lgamma
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy import special

from ..choice.decision import Decision
from ..design.assemble import assemble
from ..engines.hypotheses import term_hypotheses
from ..engines.model import Model
from ..errors import AnovakitError
from ..followups.influence import Diagnostics, diagnose
from ..followups.pairs import Pairs, posthoc
from ..formula.terms import Term
from ..message import Message, message
from ..methods.method import Method, Tests
from ..options import SsType
from . import guards
from .conclusions import first_test
from .finding import Alternative, OtherPairs

if TYPE_CHECKING:
    from .result import Result

_MOST_PAIRS = 300  # that are compared again under each other analysis
# A permutation test costs thousands of fits, so it runs only where it could tell something new.
_MOST_TERMS = 15
_ALWAYS_PERMUTE = 60  # values
_PERMUTE_IF_NOT_NORMAL = 600
_ROOM = 1.5  # how far below alpha the smallest possible p must lie
_SAME = 1e-6  # statistics this close are one test under two names


class _Rival(NamedTuple):
    name: str
    model: Model
    method: Method
    tests: dict[Term, Tests]
    title: Message | None = None


class Sensitivity:
    """The other analyses of one outcome, which are run when the first of them is needed."""

    def __init__(
        self,
        model: Model,
        decision: Decision,
        tests: dict[Term, Tests],
        analyse_complete_cases: "Callable[[], Result] | None",
    ) -> None:
        self._model = model
        self._decision = decision
        self._tests = tests
        self._analyse_complete_cases = analyse_complete_cases

    def alternatives(self, term: Term) -> list[Alternative]:
        tested = [(rival, rival.tests[term]) for rival in self._rivals if term in rival.tests]
        return self._compared(self._tests[term], tested)

    def of_curve(self, name: Term, own: Tests) -> list[Alternative]:
        rivals = [rival for rival in self._refits if name in rival.model.curve_hypotheses]
        tested = [(rival, rival.method.test(rival.model, rival.model.curve_hypotheses[name])) for rival in rivals]
        return self._compared(own, tested)

    def _compared(self, own: Tests, tested: list[tuple[_Rival, Tests]]) -> list[Alternative]:
        alpha = self._model.options.alpha
        own_p = float(own.p[0])
        alternatives = []
        for rival, tests in tested:
            test = first_test(rival.model, rival.method, tests)
            if not np.isnan(test.p + own_p):
                alternatives.append(Alternative(rival.name, rival.title, test, (test.p < alpha) == (own_p < alpha)))
        return alternatives

    def pairs(self, shown: list[Pairs]) -> list[OtherPairs] | None:
        if sum(len(pairs.records) for pairs in shown) > _MOST_PAIRS:
            return None
        if not shown:
            return []
        alpha = self._model.options.alpha
        own = np.concatenate([pairs.records["p"] for pairs in shown]) < alpha
        others = []
        for rival in self._refits:
            if not rival.method.is_costly and rival.model.study.levels == self._model.study.levels:
                again = [
                    posthoc(rival.model, rival.method, replace(pairs.where, design=rival.model.design))
                    for pairs in shown
                ]
                other = np.concatenate([pairs.records["p"] for pairs in again]) < alpha
                others.append(OtherPairs(rival.name, own.sum(), other.sum(), np.array_equal(own, other)))
        return others

    @property
    def _refits(self) -> list[_Rival]:
        """The rivals with estimates of their own, as against another correction or hypothesis."""
        return [rival for rival in self._rivals if rival.title or rival.model is not self._model]

    @property
    def _can_be_shuffled(self) -> bool:
        """Whether the values have so many arrangements that a test of them could reach significance at all."""
        study = self._model.study
        levels = len(study.cells.basis)
        if levels > 1:
            log_orders = study.n * lgamma(levels + 1)
            alike = lgamma(levels + 1)
        elif self._model.plan.is_factorial:
            sizes = study.cells.n
            log_orders = lgamma(study.n + 1) - special.gammaln(sizes + 1).sum()
            alike = lgamma(len(sizes) + 1) if np.ptp(sizes) == 0 else 0.0
        else:
            log_orders = lgamma(study.n + 1)
            alike = 0.0
        # Groups of one size can trade their labels, so the most extreme arrangement comes that many times.
        return bool(alike - log_orders < np.log(self._model.options.alpha / _ROOM))

    @property
    def permutes(self) -> bool:
        """Whether the data are small enough, or odd enough, for a permutation test to stand beside the report's."""
        if self._decision.candidates.permutation is None or len(self._tests) > _MOST_TERMS or not self._can_be_shuffled:
            return False
        if self._decision.method.allows_autocorrelation:  # then the rows cannot trade places
            return False
        most = _PERMUTE_IF_NOT_NORMAL if self._decision.checks.shape[0].failed else _ALWAYS_PERMUTE
        return self._model.study.bound.rows.y.size <= most

    @cached_property
    def diagnostics(self) -> Diagnostics | None:
        plan = self._model.plan
        are_events_in_cells = plan.is_generalised and plan.event is not None and not plan.covariates  # none stands out
        if are_events_in_cells or not self._model.study.has_rows:
            return None
        return diagnose(self._model, self._decision.method)

    @cached_property
    def complete_cases(self) -> "Result | None":
        """The analysis of the complete subjects, beside a model that keeps them all."""
        try:
            return self._analyse_complete_cases() if self._analyse_complete_cases else None
        except AnovakitError:
            return None

    @cached_property
    def _rivals(self) -> list[_Rival]:
        rivals = list(self._other_methods())
        if complete := self.complete_cases:
            rivals.append(_Rival("complete cases", complete.model, complete.method, complete.tests))
        return [*rivals, *self._other_sums_of_squares(), *self._without_outliers()]

    def _other_methods(self) -> Iterator[_Rival]:
        model = self._model
        own = self._decision.method
        options = self._decision.candidates
        ranks = options.ranks if self._can_be_shuffled else None
        for other in (options.ordinary, self._decision.robust, ranks, options.permutation if self.permutes else None):
            if other and other.name != own.name and other.obstacle(model) is None:
                yield _Rival(other.name, model, other, other.test_terms(model), message(other.title(model)))
        for name, tests in own.variants(model).items():
            yield _Rival(name, model, own, tests)

    def _other_sums_of_squares(self) -> Iterator[_Rival]:
        model = self._model
        plan = model.plan
        method = self._decision.method
        are_alike = plan.is_additive and model.options.ss_type != 1  # Types II and III differ by interactions alone
        if len(plan.terms) < 2 or method.is_costly or are_alike:
            return
        ss_type: SsType = 3 if model.options.ss_type == 2 else 2
        # With a covariate in an interaction, Type III tests the others where it is 0, which is no fair rival.
        covariate_interacts = any(len(term) > 1 and set(term) & set(plan.covariates) for term in plan.coded_terms)
        if ss_type == 3 and (covariate_interacts or model.design.is_aliased):
            return
        different = {}
        for term, hypothesis in term_hypotheses(model.design, ss_type).items():
            tests = method.test(model, hypothesis)
            if not np.isclose(tests.statistic, self._tests[term].statistic, rtol=_SAME):
                different[term] = tests
        yield _Rival(f"type {ss_type}", model, method, different)

    def _without_outliers(self) -> Iterator[_Rival]:
        if self.diagnostics is None or not self.diagnostics.unusual.any():
            return
        method = self._decision.method
        usual = np.flatnonzero(~self.diagnostics.unusual.any(1))
        try:
            trimmed = Model(assemble(self._model.study.bound.select(usual)), self._model.options)
            guards.check_design(trimmed)
            if (
                trimmed.study.levels == self._model.study.levels
                and not guards.outcome_faults(trimmed, method)
                and trimmed.pooled.df > 0
            ):
                yield _Rival("without outliers", trimmed, method, method.test_terms(trimmed))
        except AnovakitError:
            return  # what remains cannot be analysed, so there is no such alternative
