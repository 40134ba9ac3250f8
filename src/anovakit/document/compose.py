"""A report's blocks, in reading order: design, result, why this test, follow-ups, checks, notes."""

from collections.abc import Iterator, Mapping, Sequence
from math import isnan

from ..analysis import means
from ..analysis.review import Review
from .apa import overall, result
from .blocks import Block, Bullets, Document, Figure, Heading, Paragraph
from .methods import design
from .notes import words
from .numbers import joined
from .reasons import cautions, decisions, robustness
from .tables import Tables
from .vocabulary import design_name, term_name

_MOST_SENTENCES = 8
_URGENT = (
    "suspect_code",
    "suspect_level",
    "repeating_id",
    "boundary",
    "no_unstructured",
)  # notes that stand before the result


def compose(
    review: Review, most_rows: int, figures: Mapping[str, Figure] | None = None, asked: Sequence[Block] = ()
) -> Document:
    """`figures` may hold "main" and "diagnostics". `asked` holds follow-ups that replace the usual pairs."""
    found, tables, figures = review.found, Tables(review, most_rows), figures or {}
    blocks: list[Block] = [Paragraph(design(found))]
    urgent = [words(item) for item in review.notes if item.key in _URGENT]
    blocks += [Paragraph(text, caution=True) for text in (*urgent, *cautions(found))]
    blocks += [Heading("Result"), *_result(review, tables), *([figures["main"]] if "main" in figures else [])]
    blocks += [Heading("Why this test"), Bullets(decisions(found))]
    if line := robustness(review):
        doubtful = not review.sensitivity["agrees"].all()
        blocks += [Paragraph(line, caution=doubtful), *([tables.sensitivity()] if doubtful else [])]
    if follow_ups := [*_follow_ups(review, tables, bool(asked)), *asked]:
        blocks += [Heading("Follow-ups"), *follow_ups]
    blocks += [Heading("Details"), *_details(review, tables), Heading("Checks"), tables.checks()]
    if len(found.sphericity):
        blocks.append(tables.sphericity())
    if "diagnostics" in figures:
        blocks.append(figures["diagnostics"])
    if notes := tuple(words(item) for item in review.notes if item.key not in _URGENT):
        blocks += [Heading("Notes"), Bullets(notes)]
    return Document(f"{design_name(found.plan)}: {' '.join(found.plan.formula.text.split())}", tuple(blocks))


def _result(review: Review, tables: Tables) -> Iterator[Block]:
    found, terms = review.found, review.plan.terms
    if text := overall(review):
        yield Paragraph(text)
    told = terms if len(terms) <= _MOST_SENTENCES else [t for t in terms if found.significant(t)][:_MOST_SENTENCES]
    for term in told:
        yield Paragraph(result(review, term))
    if terms:
        yield tables.result()
    if found.plan.regression or not found.plan.factors:
        yield tables.coefficients()
    if found.plan.is_mixed_model:
        yield tables.components()


def _follow_ups(review: Review, tables: Tables, without_pairs: bool) -> Iterator[Block]:
    found, plan = review.found, review.plan
    nested = found.model.design.coding.parents
    if crossed := [term for term in review.interactions if not set(term) & set(nested)]:
        names = joined(map(term_name, crossed))
        yield Paragraph(
            f"Read the main effects with care: with a significant interaction ({names}), each is an average of "
            "effects that differ."
        )
    for item in review.follow_ups:
        if not (without_pairs and item.kind == "pairs"):
            yield tables.follow_up(item)
    if not plan.is_one_way and not plan.regression:
        for name in plan.factors:
            if (name,) in plan.terms and (plan.covariates or found.significant((name,))):
                yield tables.means(name, means.means(found, name, back_transform=False))


def _details(review: Review, tables: Tables) -> Iterator[Block]:
    found = review.found
    yield tables.descriptives()
    yield from (tables.attrition(item) for item in review.notes if item.key == "attrition")
    if not all(map(isnan, found.classical["ss"])):
        yield tables.classical()
    if found.plan.terms:
        yield tables.effect_sizes()
