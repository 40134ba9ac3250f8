"""The tables and sentences of follow-ups that the user asked for. Every row is told, significant or not."""

import re
from math import isnan
from typing import Literal, NamedTuple, TypeAlias, cast

from ..analysis.finding import Centres, FollowUp, PairsFollowUp, Side, Slope
from ..analysis.result import Result
from ..followups.multiplicity import USUAL, Question
from ..followups.records import Records, Row
from ..message import Message, message
from . import tables
from .blocks import Table, Text
from .follow_up_sentences import about_follow_up, about_question, compared_outcome, t_or_z, within
from .sentences import amount, listed, verdict
from .typesetting import ROWS_IN_FILES, Typesetter
from .wording import Wording

_BETWEEN_LEVELS = re.compile(r"((?:^| )[-+] |·)")  # in the name that a contrast gets from its weights
_MOST_TOLD = 30  # rows; a longer table is better read than told
_MEANS_IN_A_SENTENCE = 8


class Estimates(NamedTuple):
    """Rows that each have a name, an estimate and a test."""

    kind: Literal["contrast", "trend", "coefficient", "slope_pair"]
    variable: str
    records: Records
    adjustment: str = "none"
    question: Question = USUAL


class Means(NamedTuple):
    records: Records
    back_transformed: bool = True
    null: float | None = None
    question: Question = USUAL


Answer: TypeAlias = FollowUp | Estimates | Means


def typeset(answer: Answer, result: Result, wording: Wording) -> list[Table]:
    setter = Typesetter(wording.for_paper, ROWS_IN_FILES)
    if isinstance(answer, Means):
        return [tables.means(setter, result, answer.records, answer.back_transformed)]
    if not isinstance(answer, Estimates):
        return [tables.follow_up(setter, result, answer)]
    shown, cut = setter.cut(answer.records, "")
    names = setter.labels(f"head.asked.{answer.kind}", _names(answer, shown, result, setter))
    estimates = tables.estimate_columns(setter, shown, "estimate")
    columns = [*setter.keys(shown), names, *estimates, *tables.equivalence(setter, shown)]
    title = message(
        f"table.asked.{answer.kind}", variable=message("term", term=answer.variable), outcome=result.plan.outcome
    )
    ratios = [message("asked.ratios")] if answer.question.ratio else []
    return [setter.table(title, columns, *ratios, *_about_family(answer), *cut)]


def paragraphs(answer: Answer, result: Result, wording: Wording) -> list[Text]:
    if isinstance(answer, Means):
        sentences = _means(answer, result)
    elif isinstance(answer, Estimates):
        sentences = _estimates(answer, result, Typesetter(wording.for_paper, ROWS_IN_FILES))
    elif isinstance(answer, PairsFollowUp):
        sentences = _pairs(answer, result)
    else:
        sentences = about_follow_up(answer, result)
    return [wording.for_paper.text(*sentences)]


def _names(answer: Estimates, records: Records, result: Result, setter: Typesetter) -> list[str | Message]:
    if answer.kind == "coefficient":
        return [*setter.coefficient_names(result, records["term"])]
    if answer.kind == "trend":
        return [message(f"degree.{degree}") for degree in records["contrast"]]
    if answer.kind == "slope_pair":
        return [message("asked.less", a=a, b=b) for a, b in zip(records["a"], records["b"], strict=True)]
    return [
        "".join(setter.wording.naming.level(answer.variable, piece) for piece in _BETWEEN_LEVELS.split(name))
        for name in records["contrast"]
    ]


def _is_adjusted(records: Records, adjustment: str, question: Question) -> bool:
    families = 1 if question.adjust_over == "all" else records.families
    return adjustment not in ("none", "lsd") and len(records) > families


def _about_family(answer: Estimates) -> list[Message]:
    is_adjusted = _is_adjusted(answer.records, answer.adjustment, answer.question)
    adjusted = [message("asked.adjusted", procedure=message(f"asked.{answer.adjustment}.name"))] if is_adjusted else []
    return [*adjusted, *about_question(answer.question)]


def _statistics(row: Row, name: str, is_adjusted: bool) -> list[Message]:
    """An adjusted p does not follow from the t, so it stands without it."""
    parts = [amount(name, Slope(row["estimate"], row["se"], row["ci_low"], row["ci_high"]))]
    parts.append(message("asked.adjusted_p", **row) if is_adjusted else t_or_z(row))
    if "p_equivalence" in row:
        parts.append(message("asked.p_margin", p=row["p_equivalence"]))
    return parts


def _untold(records: Records) -> list[Message]:
    count = len(records) - _MOST_TOLD
    return [message("asked.more", count=count)] if count > 0 else []


def _estimates(answer: Estimates, result: Result, setter: Typesetter) -> list[Message]:
    records = answer.records.head(_MOST_TOLD)
    is_adjusted = _is_adjusted(answer.records, answer.adjustment, answer.question)
    measure = "ratio" if answer.question.ratio else "estimate"
    sentences = _about_family(answer)
    for row, name in zip(records.rows(), _names(answer, records, result, setter), strict=True):
        variable = message("term", term=answer.variable)
        claim = message(f"asked.claim.{answer.kind}", name=name, variable=variable, outcome=result.plan.outcome)
        if isnan(row["p"]):
            sentences.append(within(row, message("asked.untested", claim=claim)))
            continue
        facts = {"verdict": verdict(row["p"] < result.outline.alpha), "parts": _statistics(row, measure, is_adjusted)}
        sentences.append(within(row, message("asked.finding", claim=claim, **facts)))
    return [*sentences, *_untold(answer.records)]


def _pairs(follow_up: PairsFollowUp, result: Result) -> list[Message]:
    pairs = follow_up.pairs
    records = pairs.records
    opening = about_question(pairs.question)
    if pairs.errors.compares == "ranks" or (len(records) > _MOST_TOLD and not follow_up.pairs.question.margin):
        return [*opening, *about_follow_up(follow_up, result)]
    is_adjusted = _is_adjusted(records, pairs.procedure, pairs.question)
    if len(records) > records.families or is_adjusted:
        opening.insert(0, message("methods.pairs", procedures=[message(f"procedure.{pairs.procedure}")]))
    measure = "ratio" if pairs.question.ratio else "difference"
    if result.plan.is_generalised:
        measure = result.plan.family if pairs.question.ratio else f"{result.plan.family}.difference"
    outcome = compared_outcome(follow_up, result)
    if not (result.plan.is_generalised or pairs.question.ratio):
        outcome = message("measure.gaussian", outcome=outcome)
    sentences = []
    for row in records.head(_MOST_TOLD).rows():
        sides = {"a": row["a"], "b": row["b"], "outcome": outcome}
        if isnan(row["p"]):
            sentences.append(within(row, message("asked.pair.untested", **sides)))
            continue
        parts = _statistics(row, measure, is_adjusted)
        if not isnan(row["effect_size"]) and not pairs.question.ratio:
            parts.append(message("asked.size", name=message(f"size.{pairs.effect}"), value=row["effect_size"]))
        key = "asked.pair" if row["p"] < result.outline.alpha else "asked.pair.neutral"
        if pairs.question.side and row["p"] >= result.outline.alpha:  # it may well differ the other way
            key = "asked.pair.one_sided"
        is_higher = pairs.question.side > 0 if pairs.question.side else row["statistic"] > 0
        sentences.append(within(row, message(key, higher=is_higher, parts=parts, **sides)))
    return [*opening, *sentences, *_untold(records)]


def _means(answer: Means, result: Result) -> list[Message]:
    plan = result.plan
    rows = [row for row in answer.records.head(_MOST_TOLD).rows() if not isnan(row["mean"])]
    original = result.outline.untransformed if answer.back_transformed else None
    measure = "back_transformed" if original else "adjusted_mean" if plan.covariates else "marginal_mean"
    if plan.is_generalised and answer.back_transformed:
        measure = plan.family
    point = {name: mean for name, mean in result.outline.covariate_means.items() if name not in answer.records.keys}
    sides = [Side(row["cell"], row["mean"], row["se"], row["ci_low"], row["ci_high"]) for row in rows]
    sentences = []
    for start in range(0, len(sides), _MEANS_IN_A_SENTENCE):
        some = sides[start : start + _MEANS_IN_A_SENTENCE]
        sentences.append(listed(Centres(cast(Literal["mean"], measure), some, original or plan.outcome, point)))
    if answer.null is not None:
        sentences += about_question(answer.question)
        for row in rows:
            facts = {"null": answer.null, "verdict": verdict(row["p"] < result.outline.alpha), "test": t_or_z(row)}
            sentences.append(within(row, message("asked.null", **facts)))
    if inestimable := [row["cell"] for row in answer.records.rows() if isnan(row["mean"])]:
        sentences.append(message("inestimable_at", cells=inestimable))
    return [*sentences, *_untold(answer.records)]
