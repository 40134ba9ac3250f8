"""A `Finding` for each term of a model. The terms of one curve share theirs."""

from functools import partial
from typing import NamedTuple

import numpy as np

from ..engines.fit import Hypothesis
from ..engines.model import Model
from ..formula.terms import Term
from ..methods.method import Method, Tests
from . import agenda, conclusions
from .centres import centres
from .direction import curve, direction
from .finding import MOST_CENTRES, Curve, Difference, Finding, Ratio, Slope
from .sensitivity import Sensitivity


class _Question(NamedTuple):
    term: Term
    terms: tuple[Term, ...]
    hypothesis: Hypothesis
    tests: Tests


def findings(model: Model, method: Method, others: Sensitivity) -> list[Finding]:
    questions = _questions(model, method)
    alpha = model.options.alpha
    significant = [_columns(model, question) for question in questions if question.tests.p[0] < alpha]
    return [_finding(model, method, question, significant, others) for question in questions]


def _columns(model: Model, question: _Question) -> Term:
    return model.plan.sources(question.terms[0])


def _questions(model: Model, method: Method) -> list[_Question]:
    curve_of = {term: name for name, terms in model.plan.curves.items() for term in terms}
    questions: dict[tuple[Term, ...], _Question] = {}
    for term, tests in method.test_terms(model).items():
        name = curve_of.get(term)
        if name is None:
            questions[term,] = _Question(term, (term,), model.hypotheses[term], tests)
        elif (terms := model.plan.curves[name]) not in questions:
            joint = model.curve_hypotheses[name]
            questions[terms] = _Question(name, terms, joint, method.test(model, joint))
    return list(questions.values())


def _finding(
    model: Model, method: Method, question: _Question, significant: list[Term], others: Sensitivity
) -> Finding:
    term, terms, hypothesis, tests = question
    columns = _columns(model, question)
    is_significant = bool(tests.p[0] < model.options.alpha)
    claim = conclusions.claim_of(model, method, terms)
    is_background = term[0] in model.plan.background

    estimate: Slope | Ratio | Curve | Difference | None = None
    if claim == "curve":
        term = columns
        estimate = curve(model, method, term[0], terms)
    elif claim != "zero" and not is_background:
        estimate = direction(model, method, term, hypothesis, is_significant)
    sides = None
    stands_alone = len(term) == 1 and agenda.stands_alone(model, term[0], significant)
    if stands_alone and len(model.study.levels[term[0]]) <= MOST_CENTRES:
        sides = centres(model, method, term, estimate if isinstance(estimate, Difference) else None, hypothesis)
    test = conclusions.first_test(model, method, tests)
    size = conclusions.size_of(model, method, hypothesis, tests)
    if (
        method.test_kind(model) == "F"
        and method.has_sums_of_squares
        and model.plan.is_one_way
        and hypothesis.df == 1
        and not np.isnan(test.p)
    ):
        test, size = conclusions.as_two_groups(model, method, test)
    return Finding(
        term=term,
        terms=terms,
        claim=claim,
        parents=conclusions.parents_of(model, terms[0]),
        held=conclusions.held(model, terms[0]),
        test=test,
        significant=is_significant,
        is_qualified=agenda.is_qualified(columns, significant),
        size=size,
        estimate=estimate,
        centres=sides,
        follow_ups=agenda.follow_ups(model, method, columns, significant) if is_significant else (),
        alternatives=partial(others.of_curve, term, tests)
        if len(terms) > 1
        else partial(others.alternatives, terms[0]),
    )
