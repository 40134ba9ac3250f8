"""A report's blocks, in reading order: design, result, why this test, follow-ups, details, checks, notes."""

from collections.abc import Iterable, Iterator, Sequence
from math import isnan
from typing import NamedTuple

from ..analysis.finding import FollowUp, PairsFollowUp
from ..analysis.result import Result
from ..followups.pairs import Pairs
from ..message import Message, message
from . import details, tables
from .blocks import Block, Bullets, Document, Heading, Paragraph, Picture
from .overview import design_name, read_back
from .sentences import about_robustness, about_term, about_whole_model
from .typesetting import Typesetter
from .wording import Wording

_MOST_SENTENCES = 8  # with more terms, only the significant ones get a sentence


class Pictures(NamedTuple):
    main: Picture | None = None
    diagnostics: Picture | None = None


def compose(result: Result, wording: Wording, most_rows: int, pictures: Pictures, asked: Sequence[Pairs]) -> Document:
    setter = Typesetter(wording, most_rows)
    events = [note for note in result.notes if note.key == "event"]
    blocks: list[Block] = [Paragraph(wording.text(read_back(result.outline), *events))]
    urgent = [note for note in (*result.notes, *result.cautions) if note.urgent]
    blocks += [Paragraph(wording.text(note), caution=True) for note in urgent]
    sections = {
        "result": [*_result(setter, result), pictures.main],
        "why": _why(setter, result),
        "follow_ups": _follow_ups(setter, result, asked),
        "details": _details(setter, result),
        "checks": [*_checks(setter, result), pictures.diagnostics],
        "notes": _bullets(wording, [note for note in result.notes if not note.urgent and note not in events]),
    }
    for name, section in sections.items():
        if content := [block for block in section if block]:
            blocks += [Heading(wording.line(f"heading.{name}")), *content]
    formula = " ".join(result.plan.formula.text.split())
    return Document(
        wording.line("title", design=design_name(result.plan), formula=formula), tuple(blocks), wording.captions
    )


def shown_follow_ups(result: Result, asked: Sequence[Pairs]) -> list[FollowUp]:
    """Those of the interactions first. Pairs that were asked for replace the usual ones."""
    usual = [item for finding in result.findings for item in finding.follow_ups]
    pairs = [PairsFollowUp(one) for one in asked] or [item for item in usual if isinstance(item, PairsFollowUp)]
    return [*(item for item in usual if not isinstance(item, PairsFollowUp)), *pairs]


def _bullets(wording: Wording, messages: Iterable[Message]) -> list[Block]:
    items = tuple(map(wording.text, messages))
    return [Bullets(items)] if items else []


def _result(setter: Typesetter, result: Result) -> Iterator[Block]:
    wording = setter.wording
    if sentences := about_whole_model(result):
        yield Paragraph(wording.text(*sentences))
    findings = result.findings
    if len(findings) > _MOST_SENTENCES:
        findings = [finding for finding in findings if finding.significant][:_MOST_SENTENCES]
    for finding in findings:
        yield Paragraph(wording.text(*about_term(finding, result)))
    if result.findings:
        yield tables.tests(setter, result)
    if result.plan.reads_as_regression and len(result.coefficients):
        yield tables.coefficients(setter, result)
    if len(result.variance_components):
        yield tables.variance_components(setter, result)


def _why(setter: Typesetter, result: Result) -> Iterator[Block]:
    yield from _bullets(setter.wording, result.decisions)
    if sentences := about_robustness(result):
        is_doubtful = sentences[0].key == "robust.depends"
        yield Paragraph(setter.wording.text(*sentences), caution=is_doubtful)
        if is_doubtful:
            yield details.sensitivity(setter, result)


def _follow_ups(setter: Typesetter, result: Result, asked: Sequence[Pairs]) -> Iterator[Block]:
    leading = [one.term for one in result.findings if one.significant and not one.is_qualified and len(one.term) > 1]
    if crossed := [term for term in leading if result.outline.nested.isdisjoint(term)]:
        yield Paragraph(setter.wording.text(message("main_effects_with_care", terms=crossed)))
    for item in shown_follow_ups(result, asked):
        yield tables.follow_up(setter, result, item)
    for means in result.marginal_means:
        yield tables.means(setter, result, means)


def _details(setter: Typesetter, result: Result) -> Iterator[Block]:
    yield details.descriptives(setter, result)
    for note in result.notes:
        if note.key == "attrition":
            yield details.attrition(setter, note)
    if not all(map(isnan, result.classical["ss"])):
        yield details.classical(setter, result)
    if result.findings and not result.plan.is_generalised:
        yield details.effect_sizes(setter, result)


def _checks(setter: Typesetter, result: Result) -> Iterator[Block]:
    yield details.checks(setter, result)
    if len(result.sphericity):
        yield details.sphericity(setter, result)
