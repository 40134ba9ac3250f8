"""Pairs, trends and slopes to messages."""

from itertools import groupby
from math import isnan

import numpy as np

from ..analysis.finding import MOST_CENTRES, AtEachLevel, Centres, FollowUp, PairsFollowUp, Regions
from ..analysis.result import Result
from ..followups.multiplicity import Question
from ..followups.records import Records, Row
from ..message import Level, Message, message
from .numbers import places_for
from .sentences import at_means, side, verdict

_MOST_LISTED = 15  # pairs or levels in a paragraph


def about_follow_up(follow_up: FollowUp, result: Result) -> list[Message]:
    if isinstance(follow_up, PairsFollowUp):
        return about_pairs(follow_up, result)
    if isinstance(follow_up, Regions):
        return _regions(follow_up, result)
    if follow_up.kind == "trend":
        return _trends(follow_up, result)
    return _at_each_level(follow_up, result)


def about_question(question: Question) -> list[Message]:
    """How a test differs from the usual two-sided one of no difference."""
    sentences = [message("asked.one_sided", greater=question.side > 0)] if question.side else []
    if question.margin is not None:
        sentences.append(message("asked.inferiority" if question.side else "asked.equivalence", margin=question.margin))
    if question.adjust_over == "all":
        sentences.append(message("asked.over_all"))
    return sentences


def about_pairs(follow_up: PairsFollowUp, result: Result) -> list[Message]:
    pairs = follow_up.pairs
    records = pairs.records
    if follow_up.differences:
        records = Records({**records.columns, "gap": np.abs(follow_up.differences["estimate"])}, records.keys)
    tested = records.take(~np.isnan(records["p"]))
    untested = []
    if count := np.count_nonzero(np.isnan(records["estimate"])):
        untested.append(message("pairs.inestimable", count=count, total=len(records)))
    if count := len(records) - len(tested) - count:
        untested.append(message("pairs.constant", count=count))
    if not len(tested) or (untested and not records.keys and not (tested["p"] < result.outline.alpha).any()):
        return untested  # that the rest do not differ would pass for the whole story

    is_one_a_family = records.families == len(records)
    is_named = not records.keys and len(result.outline.levels[pairs.varied[0]]) <= MOST_CENTRES  # beside the means
    point = [message("pairs.at_means", point=at_means(follow_up.point))] if follow_up.point and not is_named else []
    if is_one_a_family and len(tested) <= _MOST_LISTED:
        return [*point, *(_only_pair(row, follow_up, result) for row in tested.rows()), *untested]
    return [*point, *_clearest_pairs(tested, follow_up, result), *untested]


def _clearest_pairs(tested: Records, follow_up: PairsFollowUp, result: Result) -> list[Message]:
    pairs = follow_up.pairs
    procedure = message(f"procedure.{pairs.procedure}")
    different = tested.take(tested["p"] < result.outline.alpha)
    if not len(different):
        key = "pairs.none.within" if tested.keys else "pairs.none"
        return [message(key, procedure=procedure, factor=pairs.varied, by=list(tested.keys))]
    clearest = different.take(np.sort(different["p"].argsort(kind="stable")[:_MOST_LISTED]))
    places = places_for(*tested["se"])
    compares = "ranks" if pairs.errors.compares == "ranks" else "means"
    outcome = compared_outcome(follow_up, result)
    sentences = [message("pairs.by", procedure=procedure, by=list(tested.keys))] if tested.keys else []
    for cell, rows in groupby(clearest.rows(), lambda row: row["cell"]):
        parts = [message(f"pair.{_kind(follow_up)}", **_told_from_higher(row, places)) for row in rows]
        key = f"pairs.{compares}.within" if cell else f"pairs.{compares}"
        sentences.append(message(key, procedure=procedure, cell=cell, outcome=outcome, pairs=parts))
    if unlisted := len(different) - len(clearest):
        sentences.append(message("pairs.more", count=unlisted))
    if alike := len(tested) - len(different):
        sentences.append(message("pairs.other" if alike == 1 else "pairs.others", count=alike))
    return sentences


def _kind(follow_up: PairsFollowUp) -> str:
    if follow_up.pairs.question.ratio:
        return follow_up.pairs.where.design.study.plan.family if follow_up.differences else "ratios"
    return {"ratios": "events"}.get(follow_up.pairs.errors.compares, follow_up.pairs.errors.compares)


def compared_outcome(follow_up: PairsFollowUp, result: Result) -> str | Message:
    if result.plan.is_generalised:
        return message(f"measure.{result.plan.family}")
    return (follow_up.pairs.question.ratio and result.outline.untransformed) or result.plan.outcome


def t_or_z(row: Row) -> Message:
    return message("test.z" if isnan(row["df"]) else "test.t", **row)


def is_first_higher(row: Row) -> bool:
    """The size's sign is the test's, which a median difference's need not be."""
    return bool((row["statistic"] if isnan(row["effect_size"]) else row["effect_size"]) > 0)


def _told_from_higher(row: Row, places: int) -> dict[str, object]:
    numbers = np.array([row["estimate"], row["ci_low"], row["ci_high"]])
    higher, lower = row["a"], row["b"]
    if not is_first_higher(row):
        higher, lower = lower, higher
        numbers = (1 / numbers if row["scale"] == "ratio" else -numbers)[[0, 2, 1]]
    facts = dict(zip(("difference", "low", "high"), numbers, strict=True))
    facts["gap"] = row.get("gap")
    return {**facts, "higher": higher, "lower": lower, "size": abs(row["effect_size"]), "p": row["p"], "places": places}


def _regions(regions: Regions, result: Result) -> list[Message]:
    records = regions.records
    name = regions.variable
    places = places_for((records["high"][-1] - records["low"][0]) / 10)
    parts = []
    for row in records.take(records["significant"]).rows():
        facts = {**row, "moderator": regions.moderator, "places": places}
        if name in result.outline.levels:
            higher, lower = ((Level(name, level),) for level in result.outline.levels[name][:: row["sign"]])
            parts.append(message("regions.levels", outcome=result.plan.outcome, higher=higher, lower=lower, **facts))
        else:
            parts.append(message("regions.slope", name=name, rises=row["sign"] > 0, **facts))
    return [message("regions" if parts else "regions.none", name=name, moderator=regions.moderator, parts=parts)]


def _only_pair(row: Row, follow_up: PairsFollowUp, result: Result) -> Message:
    """Of two levels, whose p needs no adjusting."""
    facts = _told_from_higher(row, places_for(row["se"]))
    test = t_or_z({**row, "statistic": abs(row["statistic"])})
    statistics = message(f"only_pair.{_kind(follow_up)}", test=test, **facts)
    higher, lower = (row["a"], row["b"]) if is_first_higher(row) else (row["b"], row["a"])
    sides = {"higher": _side(follow_up.centres, row, higher), "lower": _side(follow_up.centres, row, lower)}
    key = "only_pair" if row["p"] < result.outline.alpha else "only_pair.neutral"
    sentence = message(key, outcome=compared_outcome(follow_up, result), statistics=statistics, **sides)
    return within(row, sentence)


def within(row: Row, sentence: Message) -> Message:
    return message("within" if row["cell"] else "sentence", cell=row["cell"], sentence=sentence)


def _side(centres: Centres | None, row: Row, level: tuple) -> Message:
    cell = (*row["cell"], *level)
    if centres and centres.measure != "back_transformed" and any(set(one.cell) == set(cell) for one in centres.sides):
        return side(centres, cell)
    return message("side", level=level)


def _trends(follow_up: AtEachLevel, result: Result) -> list[Message]:
    sentences = []
    alpha = result.outline.alpha
    measure = message(f"measure.{result.plan.family}", outcome=result.plan.outcome)
    names = {"outcome": result.plan.outcome, "measure": measure, "variable": follow_up.variable}
    for _, rows in groupby(follow_up.records.rows(), lambda row: row["cell"]):
        linear, quadratic = rows
        if isnan(linear["p"]):
            continue
        key = "trend" if linear["p"] < alpha else "trend.neutral"
        sentence = message(key, rises=linear["estimate"] > 0, test=t_or_z(linear), **names)
        if quadratic["p"] < alpha:
            bend = t_or_z(quadratic)
            sentence = message("trend.bent", trend=sentence, upwards=quadratic["estimate"] > 0, test=bend)
        sentences.append(within(linear, sentence))
    untold = len(sentences) - _MOST_LISTED
    return [*sentences[:_MOST_LISTED], message("asked.more", count=2 * untold)] if untold > 0 else sentences


def _at_each_level(follow_up: AtEachLevel, result: Result) -> list[Message]:
    records = follow_up.records
    known = records.take(~np.isnan(records["p"]))
    parts = []
    for row in known.head(_MOST_LISTED).rows():
        if follow_up.kind == "slopes":
            key = "slopes.part" if row["cell"] else "slopes.only"
            parts.append(message(key, test=t_or_z(row), places=places_for(row["se"]), **row))
        else:
            test = message(f"test.{result.method.statistic}", **row)
            test = message("asked.adjusted_p", **row) if follow_up.is_adjusted else test
            significance = verdict(row["p"] < result.outline.alpha)
            parts.append(message("simple_effects.part", verdict=significance, cell=row["cell"], test=test))
    names = {"variable": follow_up.variable, "term": follow_up.variable.split(":")}
    sentences = [message(follow_up.kind, parts=parts, **names)] if parts else []
    if len(known) > _MOST_LISTED:
        sentences.append(message("asked.more", count=len(known) - _MOST_LISTED))
    if unknown := [row["cell"] for row in records.rows() if isnan(row["p"])]:
        sentences.append(message("inestimable_at", cells=unknown))
    return sentences
