"""Why this test: the first outcome's decision and its checks, as messages."""

import numpy as np

from ..engines.model import Model
from ..formula.terms import spell
from ..message import Message, message, statement
from ..methods.method import Method
from .check import Check
from .decision import Decision
from .normality import SHAPIRO_MOST


def _first(values: np.ndarray | None) -> float:
    return np.nan if values is None else float(values[0])


def independence(model: Model) -> Message:
    """What is assumed to be independent."""
    plan = model.plan
    if plan.subject:
        return message("independent.subjects")
    if plan.formula.random:
        return message("independent.clusters", groups=[spell(term.group) for term in plan.formula.random])
    return message("independent.rows")


def detail(model: Model, check: Check) -> Message:
    """What a check looks at, or why it was not run."""
    facts = {"skewness": _first(check.skewness), "kurtosis": _first(check.kurtosis), "epsilon": _first(check.epsilon)}
    if check.ran:
        return message(f"check.{check.name}.detail", **facts)
    return message(f"skipped.{check.skipped}", most=SHAPIRO_MOST, assumed=independence(model), **facts)


def _evidence(check: Check) -> Message:
    """A check's result, as the grounds of a decision."""
    skewness = _first(check.skewness)
    if check.skipped == "too_many":
        return message("evidence.shape", skewness=skewness, kurtosis=_first(check.kurtosis))
    if check.skewness is not None:
        return message("evidence.shapiro", p=check.p[0], skewness=skewness)
    if check.sd_ratio is not None:
        key = "evidence.levene.ratio" if np.isfinite(check.sd_ratio[0]) else "evidence.levene"
        return message(key, term=check.term, p=check.p[0], ratio=check.sd_ratio[0])
    return message("evidence.check", check=message(f"check.{check.name}"), p=check.p[0])


def _because(model: Model, decision: Decision, rule: str) -> Message:
    if rule == "not_normal":
        return message("because.not_normal", evidence=_evidence(decision.checks.shape[0]))
    if rule == "unequal_sizes":
        return message("because.unequal_sizes", least=model.study.cells.n.min(), most=model.study.cells.n.max())
    ran = [check for check in decision.checks.spread if check.ran]
    if not ran:
        return message("because.unconfirmed.unchecked")
    worst = min(ran, key=lambda check: check.p[0])
    if rule == "unequal_spread" and worst.name == "box_m":
        return message("because.unequal_covariances", evidence=_evidence(worst))
    return message(f"because.{rule}", evidence=_evidence(worst))


def why_this_method(model: Model, decision: Decision) -> list[Message]:
    def title(method: Method) -> Message:
        return message(method.title(model))

    method = title(decision.method)
    if decision.rule.calls_for == "requested":
        return [statement("chosen.requested", method=method, name=decision.method.name)]
    if model.plan.is_mixed_model:
        if model.plan.unstructured:
            return [statement("chosen.unstructured", method=method)]
        return [statement("chosen.incomplete" if model.plan.subject else "chosen.random_terms", method=method)]

    reasons = []
    passed_over = [position for position in range(decision.chosen[0]) if decision.rules[position].applies[0]]
    if passed_over:
        wanted = decision.methods[passed_over[0]]
        because = _because(model, decision, decision.rules[passed_over[0]].name)
        cause = decision.obstacles[wanted].cause
        reasons.append(statement("chosen.blocked", method=title(wanted), because=because, cause=cause))
    if decision.rule.calls_for != "ordinary":
        because = _because(model, decision, decision.rule.name)
        return [*reasons, statement("chosen.fallback", method=method, because=because)]
    if passed_over:
        return [*reasons, statement("chosen.instead", method=method)]

    checks = (*decision.checks.spread, decision.checks.shape[0])
    passed = [
        message("evidence.passed", check=message(f"check.{check.name}"), p=check.p[0])
        for check in checks
        if check.ran and not check.failed
    ]
    default = statement("chosen.default" if passed else "chosen.default.unchecked", method=method, evidence=passed)
    others = [other for other in decision.candidates[1:] if other and other.suits(model.study)]
    if others:
        default = default.with_advice(message("advice.other_method", method=title(others[0]), name=others[0].name))
    return [default]


def about_normality(decision: Decision, is_permuted: bool) -> list[Message]:
    """That a test of means was kept although the residuals are not normal."""
    residuals = decision.checks.shape[0]
    if not (residuals.failed and decision.method.assumes_normality):
        return []
    return [statement("not_normal.permuted" if is_permuted else "not_normal.kept", evidence=_evidence(residuals))]
