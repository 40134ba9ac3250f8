"""The methods that a design can have, each set up with the rules and the options that concern it."""

from dataclasses import replace
from math import prod
from typing import NamedTuple

from ..design.reduce import is_constant_within
from ..engines.model import Model
from ..errors import AnovakitError, listing
from ..formula.terms import Term
from ..methods.autoregressive import Autoregressive
from ..methods.classical import Classical
from ..methods.clustered import Clustered, ClusteredMixed
from ..methods.method import Method
from ..methods.mixed import Mixed
from ..methods.panel import Panel
from ..methods.permutation import Permutation
from ..methods.ranks import Friedman, Kruskal
from ..methods.registry import METHODS
from ..methods.robust import Robust
from ..methods.sandwich import Sandwich
from ..methods.welch import Welch
from . import rules

_WELCH = Welch(rules.too_few_for_welch, by_name=False)
_BOXED = Welch(by_name=False, always_box=True)
_SANDWICH = Sandwich(rules.too_few_for_sandwich, by_name=False, small_sample=True, avoids_small_blocks=True)
_CLUSTERED = Clustered(rules.too_few_for_sandwich, by_name=False)
_PANEL = Panel(rules.too_few_for_sandwich, by_name=False)
_CLUSTERED_MIXED = ClusteredMixed(rules.too_few_for_sandwich, by_name=False)


class Candidates(NamedTuple):
    """What the automatic choice picks from, and a report's other analyses come from."""

    ordinary: Method
    robust: Robust | None = None  # the test of means that does without equal variances
    boxed: Robust | None = None  # Box's approximation, where the robust test is Welch's
    ranks: Method | None = None
    serial: Method | None = None
    permutation: Method | None = None


def candidates(model: Model) -> Candidates:
    study = model.study
    plan = model.plan
    if plan.is_mixed_model:
        is_clustered = _CLUSTERED_MIXED.suits(study) and (plan.simplified or bool(groups_of_clusters(model)))
        mixed = Mixed(_uses_kenward_roger(model))
        return Candidates(mixed, _CLUSTERED_MIXED if is_clustered else None)
    options = Candidates(
        _classical(model),
        ranks=next((method for method in (Kruskal(), Friedman()) if method.suits(study)), None),
        serial=_serial(model),
        permutation=Permutation() if Permutation().suits(study) else None,
    )
    if _WELCH.suits(study):
        is_too_small = plan.is_one_way and rules.too_small_for_welch(study.cells.n)
        return options._replace(robust=_BOXED if is_too_small else _WELCH, boxed=_BOXED)
    if plan.coded_terms:
        return options._replace(robust=_CLUSTERED if plan.repeated else _SANDWICH)
    return options


def _serial(model: Model) -> Method | None:
    if model.timeline is None:
        return None
    unit = model.timeline.unit
    has_many_units = unit is not None and rules.can_cluster(len(model.study.levels[unit]))
    return _PANEL if has_many_units and not _PANEL.obstacle(model) else Autoregressive()


def groups_of_clusters(model: Model) -> Term:
    """The factors of a mixed model that put whole clusters into groups."""
    clusters = model.study.clusters
    if clusters is None:
        return ()
    codes = model.study.bound.rows.codes
    return tuple(name for name in model.plan.coded if is_constant_within(codes[name], clusters))


def _classical(model: Model) -> Classical:
    correction = model.options.correction
    return Classical(rules.correction if correction == "auto" else correction)


def _uses_kenward_roger(model: Model) -> bool:
    if model.options.df_method != "auto" or not model.plan.unstructured:
        return model.options.df_method == "kenward-roger"
    subjects = model.study.units(model.plan.subject).max() + 1
    cells = prod(model.study.sizes(model.plan.within))
    return rules.wants_kenward_roger(subjects - model.design.rank // cells, cells)


def requested(model: Model, name: str) -> Method:
    """The method that was asked for by name, or the error that it does not suit the design."""
    if name == Classical.name:  # the model as typed, with its own errors
        return candidates(model).ordinary
    namesakes = [method for method in METHODS if method.name == name]
    method = next((method for method in namesakes if method.suits(model.study)), None)
    if method is None:
        suitable = [other.name for other in METHODS if other.suits(model.study)]
        choices = listing(dict.fromkeys(["auto", Classical.name, *suitable]), quote='"')
        raise AnovakitError(f'`method="{name}"` needs {namesakes[0].needs}. For this design choose from {choices}.')
    if isinstance(method, Sandwich) and model.options.df_method == "satterthwaite":
        return replace(_SANDWICH, avoids_small_blocks=False)
    # These keep the rule of the automatic choice, but only to warn where they are too liberal.
    if isinstance(method, Welch):
        return replace(method, too_few=rules.too_few_for_welch)
    if isinstance(method, Sandwich):
        return replace(method, too_few=rules.too_few_for_sandwich)
    return method
