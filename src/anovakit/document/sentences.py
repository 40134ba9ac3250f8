"""Findings to messages: which of the catalogue's sentences tells each one, and to how many places."""

from math import isnan

import numpy as np

from ..analysis.finding import AtEachLevel, Difference, Finding, FollowUp, PairsFollowUp, Size, Slope, Test
from ..analysis.result import Result
from ..followups.records import Row
from ..message import Message, message
from .numbers import places_for
from .wording import Wording

_MOST_LISTED = 15  # pairs or levels in one sentence
_MOST_DISAGREEMENTS = 3


def _test(test: Test) -> Message:
    return message(f"test.{test.kind}", **test._asdict())


def _size(size: Size) -> Message:
    if isnan(size.low):
        return message("size", **size._asdict())
    return message("size.approximate" if size.is_approximate else "size.interval", **size._asdict())


def _verdict(significant: bool, correction: str = "none", is_named_for_it: bool = False) -> Message:
    if correction == "none":
        return message("verdict", significant=significant)
    if correction == "box":
        return message("verdict" if is_named_for_it else "verdict.box", significant=significant)
    return message("verdict.corrected", significant=significant, correction=message(f"correction.{correction}"))


def about_term(finding: Finding, result: Result) -> list[Message]:
    """The test of a term, and the direction of a single difference or slope."""
    term = finding.term
    outcome = result.plan.outcome
    if isnan(finding.test.p):
        return [message("finding.untested", term=term)]
    facts = {
        "claim": message(f"claim.{finding.claim}", term=term, outcome=outcome, inner=term[-1], parents=finding.parents),
        "verdict": _verdict(finding.significant, finding.test.correction, result.plan.is_one_way),
        "test": _test(finding.test),
        "size": _size(finding.size),
    }
    if finding.held_at_zero:
        return [message("finding.at_zero", covariates=finding.held_at_zero, **facts), *_dissent(finding)]
    sentences = [message("finding", **facts)]
    if isinstance(finding.estimate, Slope):
        sentences.append(_slope(finding.estimate))
    if isinstance(finding.estimate, Difference) and finding.claim != "zero":
        sentences.append(_difference(finding.estimate, outcome))
    return [*sentences, *_dissent(finding)]


def _dissent(finding: Finding) -> list[Message]:
    """The other methods that come to the other verdict."""
    return [
        message(
            "dissent",
            method=other.title,
            difference=message(f"rival.{other.name}"),
            significant=not finding.significant,
            test=_test(other.test),
        )
        for other in finding.alternatives()
        if other.title and not other.agrees
    ]


def _slope(slope: Slope) -> Message:
    return message("slope", rises=slope.value > 0, places=places_for(slope.se, slope.value), **slope._asdict())


def _difference(difference: Difference, outcome: str) -> Message:
    sides = (difference.higher, difference.lower)
    if difference.measure == "median":
        key, places = "side.median", places_for(*(side.centre for side in sides))
    else:
        key, places = "side.mean", places_for(*(side.se for side in sides))
    higher, lower = (message(key, places=places, **side._asdict()) for side in sides)
    return message(f"difference.{difference.measure}", outcome=outcome, higher=higher, lower=lower)


def about_follow_up(follow_up: FollowUp, result: Result) -> list[Message]:
    if isinstance(follow_up, PairsFollowUp):
        return _pairs(follow_up, result)
    return _at_each_level(follow_up, result)


def _pairs(follow_up: PairsFollowUp, result: Result) -> list[Message]:
    pairs = follow_up.pairs
    tested = pairs.records.take(~np.isnan(pairs.records["p"]))
    different = tested.take(tested["p"] < result.outline.alpha)
    procedure = message(f"procedure.{pairs.procedure}")
    if not len(tested):
        return []
    if not len(different):
        return [message("pairs.none", procedure=procedure, factor=pairs.varied)]

    clearest = different.take(np.sort(different["p"].argsort(kind="stable")[:_MOST_LISTED]))
    compares = result.method.compares
    places = places_for(*tested["se"])
    parts = [_pair(row, compares, places) for row in clearest.rows()]
    key = f"pairs.{compares}.held" if follow_up.held else f"pairs.{compares}"
    sentences = [message(key, procedure=procedure, outcome=result.plan.outcome, held=follow_up.held, pairs=parts)]
    if unlisted := len(different) - len(clearest):
        sentences.append(message("pairs.more", count=unlisted))
    if inestimable := len(pairs.records) - len(tested):
        sentences.append(message("pairs.inestimable", count=inestimable))
    if alike := len(tested) - len(different):
        sentences.append(message("pairs.other" if alike == 1 else "pairs.others", count=alike))
    return sentences


def _pair(row: Row, compares: str, places: int) -> Message:
    """Told from the higher level. The size's sign is the test's, which a median difference's need not be."""
    facts = {"difference": abs(row["estimate"]), "size": abs(row["effect_size"]), "p": row["p"], "places": places}
    if row["effect_size"] > 0:
        facts |= {"higher": row["a"], "lower": row["b"], "low": row["ci_low"], "high": row["ci_high"]}
    else:
        facts |= {"higher": row["b"], "lower": row["a"], "low": -row["ci_high"], "high": -row["ci_low"]}
    return message(f"pair.{compares}", **facts)


def _at_each_level(follow_up: AtEachLevel, result: Result) -> list[Message]:
    records = follow_up.records
    parts = []
    for row in records.take(~np.isnan(records["p"])).head(_MOST_LISTED).rows():
        if follow_up.kind == "slopes":
            parts.append(message("slopes.part", places=places_for(row["se"]), **row))
        else:
            verdict = _verdict(row["p"] < result.outline.alpha)
            test = message(f"test.{result.method.statistic}", **row)
            parts.append(message("simple_effects.part", verdict=verdict, cell=row["cell"], test=test))
    return [message(follow_up.kind, variable=follow_up.variable, parts=parts)] if parts else []


def about_whole_model(result: Result) -> list[Message]:
    """The fit of a regression, or the share of the clusters in a mixed model."""
    plan = result.plan
    if plan.formula.random:
        return [message("overall.clusters", **result.goodness)]
    if plan.unstructured or not plan.reads_as_regression:
        return []
    fit = result.goodness
    statistics = [message("overall.r2", **fit)]
    if (test := result.overall_test) and not isnan(test.p):
        statistics.append(message("overall.box", test=_test(test)) if test.correction == "box" else _test(test))
    key = "overall" if result.outline.has_constant else "overall.uncentred"
    return [message(key, percent=100 * fit["r2"], outcome=plan.outcome, statistics=statistics)]


def about_robustness(result: Result) -> list[Message]:
    """That the conclusions hold under every other analysis, or which one disagrees and why it may."""
    others = result.sensitivity
    if not len(others):
        return []
    against = others.take(~others["agrees"])
    if not len(against):
        return [message("robust.holds", names=list(dict.fromkeys(others["test"])))]
    parts = []
    for row in against.head(_MOST_DISAGREEMENTS).rows():
        facts = {"name": row["test"], "difference": message(f"rival.{row['test']}")}
        parts.append(message("robust.depends.part", significant=row["p"] < result.outline.alpha, **facts, **row))
    if len(against) > _MOST_DISAGREEMENTS:
        parts.append(message("robust.depends.more", count=len(against) - _MOST_DISAGREEMENTS))
    return [message("robust.depends", parts=parts)]


def about_df(result: Result, wording: Wording) -> list[Message]:
    """Where the method's df are fractions, what they are estimated from."""
    key = f"{result.method_title.key}.df"
    return [message(key)] if wording.knows(key) else []
