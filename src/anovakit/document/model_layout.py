"""Regression models side by side, as a printed table and as sentences."""

from collections.abc import Iterator, Sequence
from math import isnan

from ..analysis.hierarchy import Step
from ..message import Message, message
from .blocks import Table, Text
from .group_layouts import phrase_of
from .numbers import degrees, fixed, p_value, places_for, share
from .typesetting import Column, Typesetter
from .wording import Wording

_MOST_WITH_P = 2  # models that have room for columns of p and VIF on a portrait page; more get stars
_STARS = (0.05, 0.01, 0.001)
_FIT = ("r2", "r2_adjusted", "r2_change", "F_change", "df", "p_change", "durbin_watson")


def model_tables(wording: Wording, steps: Sequence[Step]) -> list[Table]:
    setter = Typesetter(wording, 0)
    names: dict[str, str] = {}
    for step in steps:
        names |= zip(step.result.coefficients["term"], setter.coefficient_names(step.result), strict=True)
    fit = [message(f"models.fit.{name}") for name in _FIT if len(steps) > 1 or name != "r2_change"]
    if len(steps) == 1:
        fit[2:5] = message("symbol.F"), message("head.df"), message("head.p")
    columns = [setter.labels("groups.head.variable", [*names.values(), *fit])]
    for number, step in enumerate(steps, 1):
        columns += _columns(setter, list(names), step, number, len(steps))
    result = steps[-1].result
    key = "models.title" if len(steps) > 1 else "models.title.one"
    title = message("groups.title.sized", title=message(key, outcome=result.plan.outcome), n=int(result.goodness["n"]))
    return [setter.table(title, columns, *_notes(steps))]


def _rows(step: Step) -> list[dict]:
    result = step.result
    parts = zip(result.coefficients.rows(), result.betas, result.column_vifs, strict=True)
    return [row | {"beta": beta, "vif": vif, "places": places_for(row["se"])} for row, beta, vif in parts]


def _vifs(step: Step) -> list[float]:
    return [vif for vif in step.result.column_vifs if not isnan(vif)]


def _columns(setter: Typesetter, terms: Sequence[str], step: Step, number: int, count: int) -> list[Column]:
    wording = setter.wording
    cells = {}
    for row in _rows(step):
        estimate, se = (fixed(row[name], row["places"]) for name in ("estimate", "se"))
        stars = "*" * sum(row["p"] < level for level in _STARS) if count > _MOST_WITH_P else ""
        cells[row["term"]] = (
            f"{estimate} ({se})" if estimate else wording.line("cell.inestimable"),
            share(row["beta"]),
            fixed(row["t"]) + stars,
            p_value(row["p"], wording.alpha) if count <= _MOST_WITH_P else "",
            fixed(row["vif"]) if number == count <= _MOST_WITH_P else "",
        )
    goodness, change = step.result.goodness, step.change
    fit = [share(goodness["r2"], 3), share(goodness["r2_adjusted"], 3), *[share(step.r2_change, 3)] * (count > 1)]
    fit += [fixed(change.statistic), "" if isnan(change.df1) else f"{degrees(change.df1)}, {degrees(change.df2)}"]
    fit += [p_value(change.p, wording.alpha), fixed(goodness["durbin_watson"])]
    lines = [*(cells.get(term, ("",) * 5) for term in terms), *((cell, "", "", "", "") for cell in fit)]
    first = message("models.head.numbered" if count > 1 else "models.head.estimate", number=number)
    heads = [first, *map(message, ("models.head.beta", "head.t", "head.p", "models.head.vif"))]
    return [Column(wording.text(head), own, True) for head, *own in zip(heads, *lines, strict=True)]


def _notes(steps: Sequence[Step]) -> Iterator[Message]:
    yield message("models.note")
    absorbing = [number for number, step in enumerate(steps, 1) if step.result.outline.absorbed]
    for number in absorbing:
        yield message("models.note.absorbed", number=number, term=steps[number - 1].result.outline.absorbed)
    if any(set(step.result.plan.factors) - set(step.result.outline.absorbed) for step in steps):
        yield message(
            "table.coefficients.note" if steps[-1].result.plan.formula.intercept else "table.coefficients.free"
        )
    for number, step in enumerate(steps, 1):
        errors = step.result.method.for_estimates
        if not errors.pools_errors:
            yield message("models.note.errors", number=number, method=message(errors.title(step.result.model)))
        if number > 1 and isnan(step.r2_change):
            yield message("models.note.not_nested", number=number, previous=number - 1)
    if len(steps) > 1:
        yield message("models.note.change")
    if vifs := _vifs(steps[-1]):
        if len(steps) > _MOST_WITH_P:
            yield message("models.note.largest_vif", vif=max(vifs))
        elif len(steps) > 1:
            yield message("models.note.vif")
    if len(steps) > _MOST_WITH_P:
        stars = [message("models.star", stars="*" * count, level=level) for count, level in enumerate(_STARS, 1)]
        yield message("models.note.stars", stars=stars)


def model_paragraphs(wording: Wording, steps: Sequence[Step]) -> list[Text]:
    """What each model explains or adds; then the coefficients of the last."""
    fits = [_fit(step, number, wording.alpha) for number, step in enumerate(steps, 1)]
    last = steps[-1]
    significant = []
    names = Typesetter(wording, 0).coefficient_names(last.result)
    for row, name in zip(_rows(last), names, strict=True):
        if row["p"] < wording.alpha and not isnan(row["beta"]):
            significant.append(message("models.coefficient", **row | {"name": _Verbatim(name)}))
    key = "models.predictors" if significant else "models.no_predictor"
    sentences = [message(key, number=len(steps), coefficients=significant)]
    vifs = _vifs(last)
    if len(vifs) > 1:
        sentences.append(message("models.vif", vif=max(vifs)))
    if not isnan(last.result.goodness["durbin_watson"]):
        sentences.append(message("models.durbin_watson", value=last.result.goodness["durbin_watson"]))
    return [wording.for_paper.text(*fits), wording.for_paper.text(*sentences)]


class _Verbatim:
    """A name that has its label already, which a plain string would be given again."""

    def __init__(self, text: str) -> None:
        self.text = text

    def __str__(self) -> str:
        return self.text


def _fit(step: Step, number: int, alpha: float) -> Message:
    r2 = step.result.goodness["r2"]
    facts = {"number": number, "outcome": step.result.plan.outcome, "r2": r2, "percent": 100 * r2}
    if isnan(step.r2_change):
        return message("models.alone", **facts)
    key = "models.first" if number == 1 else "models.added" if step.change.p < alpha else "models.not_added"
    return message(key, **facts, previous=number - 1, change=step.r2_change, test=phrase_of(step.change))
