"""The methods that a design can have, each set up with the rules and the options that concern it."""

from dataclasses import replace
from math import prod
from typing import NamedTuple

from ..design.reduce import combine
from ..engines.model import Model
from ..errors import AnovakitError, listing
from ..methods.classical import Classical
from ..methods.method import Method
from ..methods.mixed import Mixed
from ..methods.permutation import Permutation
from ..methods.ranks import Friedman, Kruskal
from ..methods.registry import METHODS
from ..methods.robust import Robust
from ..methods.sandwich import Sandwich
from ..methods.welch import Welch
from . import rules

_WELCH = Welch(rules.too_few_for_welch, by_name=False)
_SANDWICH = Sandwich(rules.too_few_for_sandwich, by_name=False)


class Candidates(NamedTuple):
    """What the automatic choice picks from, and a report's other analyses come from."""

    ordinary: Method
    robust: Method | None = None  # the test of means that does without equal variances
    ranks: Method | None = None
    permutation: Method | None = None


def candidates(model: Model) -> Candidates:
    study = model.study
    if Mixed().suits(study):
        return Candidates(Mixed(_uses_kenward_roger(model)))
    robust: Robust | None = None
    if _WELCH.suits(study):
        robust = _WELCH
    elif model.plan.coded_terms and not model.plan.repeated:
        robust = _SANDWICH  # which says for itself when it lacks the rows
    ranks = next((method for method in (Kruskal(), Friedman()) if method.suits(study)), None)
    return Candidates(_classical(model), robust, ranks, Permutation() if Permutation().suits(study) else None)


def _classical(model: Model) -> Classical:
    correction = model.options.correction
    return Classical(rules.correction if correction == "auto" else correction)


def _uses_kenward_roger(model: Model) -> bool:
    if model.options.df_method != "auto" or not model.plan.unstructured:
        return model.options.df_method == "kenward-roger"
    study = model.study
    _, subjects = combine([study.bound.rows.codes[name] for name in model.plan.subject], study.n)
    cells = prod(study.sizes(model.plan.within))
    return rules.wants_kenward_roger(subjects - model.design.rank // cells, cells)


def requested(model: Model, name: str) -> Method:
    """The method that was asked for by name, or the error that it does not suit the design."""
    method = METHODS[name]
    if not method.suits(model.study):
        suitable = [other.name for other in METHODS.values() if other.suits(model.study)]
        choices = listing(["auto", *suitable], quote='"')
        raise AnovakitError(f'`method="{name}"` needs {method.needs}. For this design choose from {choices}.')
    if isinstance(method, Classical):
        return _classical(model)
    for automatic in (_WELCH, _SANDWICH):
        if isinstance(method, type(automatic)):
            return replace(automatic, by_name=True)  # it keeps the rule, to warn where it is too liberal
    return method
