"""Findings to messages: which of the catalogue's sentences tells each one, and to how many places."""

from dataclasses import replace
from math import isclose, isnan

import numpy as np

from ..analysis.finding import Centres, Curve, Difference, Finding, Point, Ratio, Side, Size, Slope, Test
from ..analysis.result import Result
from ..followups.records import Row
from ..formula.terms import spell
from ..message import Cell, Message, message
from .numbers import places_for, share_places
from .wording import Wording

_MOST_DISAGREEMENTS = 3
_TINY = 0.005  # a share of variance that would print as .00


def test(statistics: Test) -> Message:
    return message(f"test.{statistics.kind}", df=statistics.df2, **statistics._asdict())


def _size(size: Size) -> Message:
    facts = {**size._asdict(), "name": message(f"size.{size.name}")}
    if size.name == "cohens_w":
        limits = (size.value, size.value) if isnan(size.low) else (size.low, size.high)
        places = share_places(*(min(abs(limit), 0.99) for limit in limits))
        return message("size.w" if isnan(size.low) else "size.w.interval", places=places, **facts)
    if size.name in ("d", "dz"):
        return message("size.in_sds", **facts)
    if isnan(size.low):
        return message("size.tiny" if size.value < _TINY else "size", places=2, **facts)
    key = "size.approximate" if size.is_approximate else "size.interval"
    return message(key, places=share_places(size.low, size.high), **facts)


def verdict(significant: bool, correction: str = "none", is_named_for_it: bool = False) -> Message:
    if correction == "none":
        return message("verdict", significant=significant)
    if correction == "box":
        return message("verdict" if is_named_for_it else "verdict.box", significant=significant)
    return message("verdict.corrected", significant=significant, correction=message(f"correction.{correction}"))


def at_means(point: Point) -> list[Message]:
    return [message("at_mean", name=name, value=value, places=places_for(value / 10)) for name, value in point.items()]


def about_term(finding: Finding, result: Result) -> list[Message]:
    """The test of a term, its direction, and the analyses that come to the other verdict."""
    term = finding.term
    outcome = result.plan.outcome
    if isnan(finding.test.p):
        return [message("finding.untested", term=term)]
    facts = {
        "claim": message(f"claim.{finding.claim}", term=term, outcome=outcome, inner=term[-1], parents=finding.parents),
        "verdict": verdict(finding.significant, finding.test.correction, result.plan.is_one_way),
        "test": test(finding.test),
        "size": _size(finding.size),
    }
    if finding.held is None:
        opening = message("finding", **facts)
    elif finding.held.at == "mean":
        opening = message("finding.at_means", point=at_means(finding.held.point), **facts)
    else:
        opening = message("finding.at_zero", covariates=list(finding.held.point), **facts)
    return [opening, *_dissent(finding, result), *_direction(finding, result)]


def _dissent(finding: Finding, result: Result) -> list[Message]:
    def difference(name: str) -> Message:
        return message("rival.independent" if result.method.allows_autocorrelation else f"rival.{name}")

    parts = [
        message("dissent.method", method=other.title, difference=difference(other.name), test=test(other.test))
        if other.title
        else message(f"dissent.{other.name}", test=test(other.test))
        for other in finding.alternatives()
        if not other.agrees
    ]
    return [message("dissent", significant=not finding.significant, parts=parts)] if parts else []


def _direction(finding: Finding, result: Result) -> list[Message]:
    estimate = finding.estimate
    if finding.centres and finding.held and finding.held.point == finding.centres.point:  # which has just been named
        finding = replace(finding, centres=finding.centres._replace(point={}))
    scope = "here" if finding.held else "overall" if finding.is_qualified else "plain"
    if isinstance(estimate, Slope):
        key = f"slope.{scope}" if finding.significant else "slope.neutral"
        return [message(key, rises=estimate.value > 0, slope=_slope(estimate, finding, result))]
    if isinstance(estimate, Ratio):
        family = result.plan.family
        key = f"ratio_a_unit.{family}" if finding.significant else "ratio_a_unit.neutral"
        return [
            message(key, name=finding.term[0], rises=estimate.times.value > 1, amount=amount(family, estimate.times))
        ]
    if isinstance(estimate, Curve):
        return _curve(estimate, finding.significant, result.outline.alpha)
    if isinstance(estimate, Difference) and result.plan.is_generalised:
        return _of_events(estimate, finding, result)
    if isinstance(estimate, Difference):
        return _difference(estimate, finding, result.plan.outcome, scope)
    return [listed(finding.centres)] if finding.centres else []


def _slope(slope: Slope, finding: Finding, result: Result) -> Message:
    """With its t and β, where it is a coefficient of the regression."""
    b = amount("b", slope)
    if not result.plan.reads_as_regression or finding.test.kind != "F" or finding.held or result.plan.is_mixed_model:
        return b
    table = result.coefficients
    for position in np.flatnonzero(table["term"] == spell(finding.terms[0])):
        (row,) = table.take(np.array([position])).rows()
        beta = result.betas[position]
        if (
            isclose(row["estimate"], slope.value)
            and isclose(row["p"], finding.test.p, rel_tol=1e-6)
            and not isnan(beta)
        ):
            return message("slope.standardized", slope=b, t=row["t"], df=row["df"], beta=beta)
    return b


def amount(name: str, estimate: Slope) -> Message:
    facts = {"places": places_for(estimate.se or estimate.value), **estimate._asdict()}
    value = message(f"amount.{name}", **facts)
    return value if isnan(estimate.low) else message("amount.interval", amount=value, **facts)


def _curve(curve: Curve, significant: bool, alpha: float) -> list[Message]:
    slope = curve.slope
    key = "curve.slope.neutral" if slope.low <= 0 <= slope.high else "curve.slope"
    sentences = [message(key, point=at_means(curve.point), rises=slope.value > 0, slope=amount("b", slope))]
    if curve.bend and not isnan(curve.bend.p):
        sentences.append(message("curve.bend", significant=curve.bend.p < alpha, test=test(curve.bend)))
    if curve.turns and significant:
        (name,) = curve.point
        turns = [message(f"curve.{kind}", name=name, value=value) for kind, value in curve.turns]
        sentences.append(message("curve.turns", turns=turns))
    return sentences


def side(centres: Centres, cell: Cell) -> Message:
    """A level, with its centre in brackets. `cell` has it last, after the levels at which it is compared."""
    own = next(one for one in centres.sides if set(one.cell) == set(cell))
    return message(f"side.{centres.measure}", level=cell[-1:], **_facts(centres, own))


def _facts(centres: Centres, own: Side) -> dict[str, object]:
    spreads = [one.spread for one in centres.sides if one.spread > 0]
    if centres.measure in ("back_transformed", "poisson"):  # whose errors may differ by orders of magnitude
        spreads = [own.spread]
    return {**own._asdict(), "places": places_for(*(spreads or [one.centre for one in centres.sides]))}


def listed(centres: Centres) -> Message:
    measure = centres.measure
    keys = (f"listed.{measure}.part" if own.spread >= 0 else "listed.part" for own in centres.sides)
    parts = [message(key, **_facts(centres, own)) for key, own in zip(keys, centres.sides, strict=True)]
    sentence = message(f"listed.{measure}", outcome=centres.outcome, parts=parts)
    return message("at_means", point=at_means(centres.point), sentence=sentence) if centres.point else _alone(sentence)


def _alone(sentence: Message) -> Message:
    return message("sentence", sentence=sentence)


def _difference(difference: Difference, finding: Finding, outcome: str, scope: str) -> list[Message]:
    centres = finding.centres
    levels = {"higher": (difference.higher,), "lower": (difference.lower,)}
    by = difference.amount and amount("difference" if finding.significant else "bare", difference.amount)
    if difference.ratio and centres:
        named = {role: message("side", level=cell) for role, cell in levels.items()}
        key = "difference.ratio" if finding.significant else "difference.ratio.neutral"
        return [
            listed(centres),
            message(key, outcome=centres.outcome, amount=amount("ratio", difference.ratio), **named),
        ]
    if not finding.significant:
        sentences = [listed(centres)] if centres else []
        return [*sentences, message("difference.neutral", outcome=outcome, amount=by, **levels)] if by else sentences
    if centres is None or centres.measure == "back_transformed":
        named = {role: message("side", level=cell) for role, cell in levels.items()}
        sentence = message(f"difference.{scope}", outcome=outcome, amount=by, **named)
        return [sentence, listed(centres)] if centres else [sentence]
    sides = {role: side(centres, cell) for role, cell in levels.items()}
    sentence = message(f"difference.{centres.measure}", outcome=outcome, amount=by, **sides)
    if centres.point:
        return [message("at_means", point=at_means(centres.point), sentence=sentence)]
    return [_alone(sentence)]


def _of_events(difference: Difference, finding: Finding, result: Result) -> list[Message]:
    family = result.plan.family
    sizes = [amount(f"{family}.difference", difference.amount)] if difference.amount else []
    sizes += [amount(family, difference.ratio)] if difference.ratio else []
    levels = {"higher": (difference.higher,), "lower": (difference.lower,)}
    key = f"difference.{family}" if finding.significant else "difference.events.neutral"
    return [*([listed(finding.centres)] if finding.centres else []), message(key, sizes=sizes, **levels)]


def about_whole_model(result: Result) -> list[Message]:
    """The fit of a regression, or the share of the clusters in a mixed model."""
    plan = result.plan
    if (mean := result.one_sample) and not plan.is_mixed_model:
        facts: Row = {"verdict": verdict(mean["p"] < result.outline.alpha), "test": message("test.t", **mean)}
        facts |= {"outcome": plan.outcome, "places": places_for(mean["se"]), "d": mean["mean"] / mean["sd"]}
        return [message("one_sample", **mean, **facts)]
    if plan.formula.random and not plan.simplified:
        return [message("overall.clusters", **result.goodness)]
    if plan.is_mixed_model or not plan.reads_as_regression:
        return []
    fit = result.goodness
    overall = result.overall_test if len(result.findings) > 1 else None  # with one term, that term's test is the same
    if plan.is_generalised:
        return [message("overall.generalised", r2=fit["r2"], test=test(overall))] if overall else []
    statistics = [message("overall.r2", places=share_places(fit["r2"], 1), **fit)]
    if overall and not isnan(overall.p):
        statistics.append(message("overall.box", test=test(overall)) if overall.correction == "box" else test(overall))
    key = "overall" if result.outline.has_constant else "overall.uncentred"
    sentences = [message(key, percent=100 * fit["r2"], outcome=plan.outcome, statistics=statistics)]
    if "r2_within" in fit:
        sentences.append(message("overall.within", term=result.outline.absorbed, percent=100 * fit["r2_within"], **fit))
    return sentences


def about_robustness(result: Result) -> list[Message]:
    """What comes out the same under the other analyses, and what does not."""
    others = [(finding, other) for finding in result.findings for other in finding.alternatives()]
    if in_doubt := list(dict.fromkeys(finding.term for finding, other in others if not other.agrees)):
        return [message("robust.depends", terms=in_doubt)]
    if not others or any(note.for_paper for note in result.cautions):  # which the other analyses would share
        return []
    names = [message(f"analysis.{name}") for name in dict.fromkeys(other.name for _, other in others)]
    if result.other_pairs is None:
        return [message("robust.terms", names=names)]
    if against := [pairs for pairs in result.other_pairs if not pairs.agrees]:
        parts = [
            message("robust.pairs.part", name=message(f"analysis.{pairs.name}"), count=pairs.other)
            for pairs in against[:_MOST_DISAGREEMENTS]
        ]
        return [message("robust.terms", names=names), message("robust.pairs", count=against[0].own, parts=parts)]
    return [message("robust.holds", names=names)]


def about_df(result: Result, wording: Wording) -> list[Message]:
    """Where the method's df are fractions, what they are estimated from."""
    key = f"{result.method_title.key}.df"
    return [message(key)] if wording.knows(key) else []
