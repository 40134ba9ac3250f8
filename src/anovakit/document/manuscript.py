"""A manuscript's blocks: method, results, the tables that carry the findings, the figure, and an appendix."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ..analysis.finding import PairsFollowUp
from ..analysis.result import Result
from ..analysis.visits import differences_at_visits
from ..message import message
from . import details, tables
from .blocks import Block, Heading, Paragraph, Picture, Table
from .compose import shown_follow_ups
from .paper import methods_paragraph, results_paragraphs
from .sentences import about_robustness
from .typesetting import ROWS_IN_FILES, Typesetter
from .wording import Wording


class Manuscript(NamedTuple):
    body: list[Block]
    appendix: list[Block]


def manuscript(result: Result, wording: Wording, picture: Picture | None, before: list[Block]) -> Manuscript:
    """`before` holds the document's earlier blocks, after which this one's tables and figure are numbered."""
    wording = wording.for_paper
    setter = Typesetter(wording, ROWS_IN_FILES)
    carrying = list(_carrying(setter, result))
    first = 1 + sum(isinstance(block, Table) for block in before)
    numbers = defaultdict(list)
    for number, (kind, _) in enumerate(carrying, first):
        numbers[kind].append(number)
    calls = [message(f"call_out.{kind}", number=own) for kind, own in numbers.items()]
    if picture:
        calls.append(message("call_out.figure", number=1 + sum(isinstance(block, Picture) for block in before)))
    body: list[Block] = [
        Heading(wording.line("heading.method")),
        Paragraph(methods_paragraph(result, wording)),
        Heading(wording.line("heading.results")),
        *([Paragraph(wording.text(*calls))] if calls else []),
        *map(Paragraph, results_paragraphs(result, wording, names_test=False)),
        *(table for _, table in carrying),
        *([picture] if picture else []),
    ]
    return Manuscript(body, list(_appendix(setter, result)))


def _carrying(setter: Typesetter, result: Result) -> Iterator[tuple[str, Table]]:
    plan = result.plan
    if plan.reads_as_regression and len(result.coefficients):
        yield "coefficients", tables.coefficients(setter, result)
    elif plan.is_generalised:
        yield from (("means", tables.means(setter, result, means)) for means in result.marginal_means)
    elif plan.factors:
        yield "descriptives", details.descriptives(setter, result)
    if len(result.findings) > 1 and not plan.reads_as_regression:  # one test is told in full by its sentence
        yield "tests", tables.tests(setter, result)
    if plan.covariates and not plan.is_generalised:
        yield from (("means", tables.means(setter, result, means)) for means in result.marginal_means)
    if visits := differences_at_visits(result):
        yield "visits", tables.pairs(setter, result, visits)
    for item in shown_follow_ups(result, ()):
        if isinstance(item, PairsFollowUp) and not (visits and item.pairs.varied == visits.pairs.varied):
            yield "pairs", tables.pairs(setter, result, item)


def _appendix(setter: Typesetter, result: Result) -> Iterator[Block]:
    robustness = about_robustness(result)
    if robustness:
        yield Paragraph(setter.wording.text(*robustness))
    yield details.checks(setter, result)
    if robustness and robustness[0].key == "robust.depends":
        yield details.sensitivity(setter, result)
    if len(result.variance_components):
        yield tables.variance_components(setter, result)
    for note in result.notes:
        if note.key == "attrition":
            yield details.attrition(setter, note)
