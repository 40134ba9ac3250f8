"""Pairs, trends and slopes to messages."""

from itertools import groupby
from math import isnan

import numpy as np

from ..analysis.finding import MOST_CENTRES, AtEachLevel, Centres, FollowUp, PairsFollowUp
from ..analysis.result import Result
from ..followups.records import Records, Row
from ..message import Message, message
from .numbers import places_for
from .sentences import at_means, side, verdict

_MOST_LISTED = 15  # pairs or levels in a paragraph


def about_follow_up(follow_up: FollowUp, result: Result) -> list[Message]:
    if isinstance(follow_up, PairsFollowUp):
        return about_pairs(follow_up, result)
    if follow_up.kind == "trend":
        return _trends(follow_up, result)
    return _at_each_level(follow_up, result)


def about_pairs(follow_up: PairsFollowUp, result: Result) -> list[Message]:
    pairs = follow_up.pairs
    records = pairs.records
    tested = records.take(~np.isnan(records["p"]))
    untested = []
    if count := np.count_nonzero(np.isnan(records["estimate"])):
        untested.append(message("pairs.inestimable", count=count, total=len(records)))
    if count := len(records) - len(tested) - count:
        untested.append(message("pairs.constant", count=count))
    if not len(tested) or (untested and not records.keys and not (tested["p"] < result.outline.alpha).any()):
        return untested  # that the rest do not differ would pass for the whole story

    is_one_a_family = len({row["cell"] for row in records.rows()}) == len(records)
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
    compares = pairs.errors.compares
    outcome = result.plan.outcome
    sentences = [message("pairs.by", procedure=procedure, by=list(tested.keys))] if tested.keys else []
    for cell, rows in groupby(clearest.rows(), lambda row: row["cell"]):
        parts = [message(f"pair.{compares}", **_told_from_higher(row, places)) for row in rows]
        key = f"pairs.{compares}.within" if cell else f"pairs.{compares}"
        sentences.append(message(key, procedure=procedure, cell=cell, outcome=outcome, pairs=parts))
    if unlisted := len(different) - len(clearest):
        sentences.append(message("pairs.more", count=unlisted))
    if alike := len(tested) - len(different):
        sentences.append(message("pairs.other" if alike == 1 else "pairs.others", count=alike))
    return sentences


def _told_from_higher(row: Row, places: int) -> dict[str, object]:
    """The size's sign is the test's, which a median difference's need not be."""
    facts = {"difference": abs(row["estimate"]), "size": abs(row["effect_size"]), "p": row["p"], "places": places}
    if row["effect_size"] > 0:
        return facts | {"higher": row["a"], "lower": row["b"], "low": row["ci_low"], "high": row["ci_high"]}
    return facts | {"higher": row["b"], "lower": row["a"], "low": -row["ci_high"], "high": -row["ci_low"]}


def _only_pair(row: Row, follow_up: PairsFollowUp, result: Result) -> Message:
    """Of two levels, whose p needs no adjusting."""
    facts = _told_from_higher(row, places_for(row["se"]))
    compares = follow_up.pairs.errors.compares
    statistics = message(f"only_pair.{compares}", t=abs(row["statistic"]), df=row["df"], **facts)
    higher, lower = (row["a"], row["b"]) if row["effect_size"] > 0 else (row["b"], row["a"])
    sides = {"higher": _side(follow_up.centres, row, higher), "lower": _side(follow_up.centres, row, lower)}
    key = "only_pair" if row["p"] < result.outline.alpha else "only_pair.neutral"
    sentence = message(key, outcome=result.plan.outcome, statistics=statistics, **sides)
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
    names = {"outcome": result.plan.outcome, "variable": follow_up.variable}
    for _, rows in groupby(follow_up.records.rows(), lambda row: row["cell"]):
        linear, quadratic = rows
        if isnan(linear["p"]):
            continue
        key = "trend" if linear["p"] < alpha else "trend.neutral"
        sentence = message(key, rises=linear["estimate"] > 0, test=message("test.t", **linear), **names)
        if quadratic["p"] < alpha:
            bend = message("test.t", **quadratic)
            sentence = message("trend.bent", trend=sentence, upwards=quadratic["estimate"] > 0, test=bend)
        sentences.append(within(linear, sentence))
    return sentences[:_MOST_LISTED]


def _at_each_level(follow_up: AtEachLevel, result: Result) -> list[Message]:
    records = follow_up.records
    known = records.take(~np.isnan(records["p"]))
    parts = []
    for row in known.head(_MOST_LISTED).rows():
        if follow_up.kind == "slopes":
            parts.append(message("slopes.part", places=places_for(row["se"]), **row))
        else:
            test = message(f"test.{result.method.statistic}", **row)
            significance = verdict(row["p"] < result.outline.alpha)
            parts.append(message("simple_effects.part", verdict=significance, cell=row["cell"], test=test))
    sentences = [message(follow_up.kind, variable=follow_up.variable, parts=parts)] if parts else []
    if unknown := [row["cell"] for row in records.rows() if isnan(row["p"])]:
        sentences.append(message("inestimable_at", cells=unknown))
    return sentences
