"""Why this test: the first outcome's decision and its checks, as messages."""

from collections.abc import Sequence

import numpy as np

from ..aliases import Array
from ..engines.model import Model
from ..formula.terms import spell
from ..message import Message, message, statement
from ..methods.method import Method
from . import rules
from .check import Check
from .decision import Decision
from .for_events import why_for_events
from .normality import SHAPIRO_MOST
from .random_slopes import Slope


def _first(values: Array | None) -> float:
    return np.nan if values is None else float(values[0])


def independence(model: Model, method: Method) -> Message:
    """What is assumed to be independent."""
    plan = model.plan
    if plan.subject:
        return message("independent.subjects")
    if plan.formula.random:
        return message("independent.clusters", groups=[spell(term.group) for term in plan.formula.random])
    if method.allows_autocorrelation and model.timeline:
        return message("independent.series", name=model.timeline.name)
    return message("independent.rows")


def _centre(check: Check) -> Message:
    return message("centre.means" if check.about_means else "centre.medians")


def detail(check: Check, assumed: Message) -> Message:
    """What a check looks at, or why it was not run."""
    facts = {"skewness": _first(check.skewness), "kurtosis": _first(check.kurtosis), "epsilon": _first(check.epsilon)}
    if not check.ran:
        return message(f"skipped.{check.skipped}", most=SHAPIRO_MOST, assumed=assumed, **facts)
    meaning = message(f"check.{check.name}.detail", centre=_centre(check), **facts)
    return meaning if check.among == 1 else message("check.adjusted", detail=meaning, count=check.among)


def _evidence(check: Check) -> Message:
    """A check's result, as the grounds of a decision."""
    skewness = _first(check.skewness)
    if check.skipped == "too_many":
        return message("evidence.shape", skewness=skewness, kurtosis=_first(check.kurtosis))
    if check.skewness is not None:
        return message("evidence.shapiro", p=check.p[0], skewness=skewness)
    if check.sd_ratio is not None:
        key = "evidence.levene.ratio" if np.isfinite(check.sd_ratio[0]) else "evidence.levene"
        return message(key, term=check.term, centre=_centre(check), p=check.p[0], ratio=check.sd_ratio[0])
    return message("evidence.check", check=message(f"check.{check.name}"), p=check.p[0])


def _because(model: Model, decision: Decision, rule: str) -> Message:
    checks = decision.checks
    evidence = decision.evidence
    assert evidence is not None
    key = f"because.{rule}"
    if rule == "not_normal":
        return message(key, evidence=_evidence(checks.shape[0]))
    if rule in ("autocorrelated", "unconfirmed_serial"):
        return message(
            key, name=checks.serial[0].term, statistic=checks.serial[0].statistic[0], p=checks.serial[0].p[0]
        )
    if rule == "unequal_spread":
        worst = min((check for check in checks.spread if check.ran), key=lambda check: check.p[0])
        return message("because.unequal_covariances" if worst.name == "box_m" else key, evidence=_evidence(worst))
    if rule == "unconfirmed" and evidence.spread.bartlett_p[0] < rules.HINT:
        sd = np.sqrt(model.study.cells.rest[0, :, 0, 0] / (model.study.cells.n - 1))
        return message("because.unconfirmed.spread", ratio=sd.max() / sd.min())
    if rule == "unconfirmed" and evidence.robust and evidence.robust.rests_on_far_rows.any():
        return message("because.unconfirmed.far_rows")
    if rule in ("unconfirmed", "small_groups_vary") and evidence.robust:
        return message(key, inflation=np.nanmax(evidence.robust.inflation[:, 0]))
    return message(key)


def _title(model: Model, method: Method) -> Message:
    return message(method.title(model))


def why_this_method(model: Model, decision: Decision, checks: Sequence[Check]) -> list[Message]:
    """`checks` holds all of the report's, also those that the choice does not rest on."""
    method = _title(model, decision.method)
    plan = model.plan
    if plan.is_generalised:
        return why_for_events(model, decision)
    if decision.rule.calls_for == "requested":
        if model.options.like:
            return [statement("chosen.like", method=method, program=message(f"like.{model.options.like}"))]
        return [statement("chosen.requested", method=method, name=model.options.method)]

    reasons = []
    passed_over = [position for position in range(decision.chosen[0]) if decision.rules[position].applies[0]]
    if passed_over:
        wanted = decision.methods[passed_over[0]]
        because = _because(model, decision, decision.rules[passed_over[0]].name)
        cause = decision.obstacles[wanted].cause
        reasons.append(
            statement("chosen.blocked", method=message(wanted.family_title(model)), because=because, cause=cause)
        )
    if decision.rule.calls_for != "ordinary":
        key = "chosen.fallback.mixed" if plan.is_mixed_model else "chosen.fallback"
        return [*reasons, statement(key, method=method, because=_because(model, decision, decision.rule.name))]
    if passed_over:
        return [*reasons, statement("chosen.instead", method=method)]
    if plan.is_mixed_model:
        key = "unstructured" if plan.unstructured else "incomplete" if plan.subject else "random_terms"
        failed = [check for check in decision.checks.spread if check.failed]
        borne = [statement("spread.borne", evidence=_evidence(check)) for check in failed[:1]]
        return [statement(f"chosen.{key}", method=method), *borne]
    return [_by_default(model, decision, checks)]


def _by_default(model: Model, decision: Decision, checks: Sequence[Check]) -> Message:
    deciding = [*decision.checks.spread, *decision.checks.serial]
    any_failed = any(check.failed for check in checks)
    if not any_failed:
        deciding.append(decision.checks.shape[0])
    passed = [
        message("evidence.passed", check=message(f"check.{check.name}"), p=check.p[0])
        for check in deciding
        if check.ran and not check.failed
    ]
    # What a failed check means for the result is said in a sentence of its own.
    key = "chosen.spread_passed" if any_failed else "chosen.default"
    default = statement(key if passed else "chosen.plain", method=_title(model, decision.method), evidence=passed)
    options = decision.candidates
    other = options.robust or options.ranks or options.permutation
    if other is None or other.obstacle(model):
        return default
    return default.with_advice(
        message("advice.other_method", method=message(other.family_title(model)), name=other.name)
    )


def about_random_slopes(added: Sequence[tuple[Slope, Check]]) -> list[Message]:
    return [
        statement(
            "slope_added" if check.failed else "slope_added.unconfirmed",
            variables=slope.variables,
            group=spell(slope.group),
            statistic=check.statistic[0],
            p=check.p[0],
        )
        for slope, check in added
    ]


def about_normality(model: Model, decision: Decision, is_permuted: bool) -> list[Message]:
    """That a test of means was kept although the residuals are not normal, and why ranks did not replace it."""
    residuals = decision.checks.shape[0]
    if not (residuals.failed and decision.method.assumes_normality):
        return []
    why = _why_not_ranks(model, decision)
    facts = {"evidence": _evidence(residuals), "why": why and message(f"not_ranks.{why}")}
    kept = statement("not_normal.kept_because" if why else "not_normal.kept", **facts)
    return [kept.with_advice(message("advice.permuted")) if is_permuted else kept]


def _why_not_ranks(model: Model, decision: Decision) -> str | None:
    evidence = decision.evidence
    if evidence is None or not decision.candidates.ranks or decision.rule.calls_for == "requested":
        return None
    if model.plan.regression:
        return None
    if by_size := rules.size_bars_ranks(model.study.cells.n, bool(model.plan.repeated)):
        return by_size
    if evidence.spread.p[0] < rules.LEVEL or evidence.spread.has_constant_group[0]:
        return "unlike"
    if evidence.ranks is None:
        return "mild"
    return next((name for name, bars in rules.barriers_to_ranks(evidence).items() if bars[0]), None)
