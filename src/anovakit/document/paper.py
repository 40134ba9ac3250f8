"""Text for a paper: the results in APA 7 style, and a methods paragraph. Neither holds advice to the analyst."""

from collections.abc import Sequence
from dataclasses import replace
from importlib.metadata import version
from math import isnan, nan
from platform import python_version
from typing import Literal, TypeAlias

from .. import __version__
from ..analysis.finding import Finding, PairsFollowUp, Size
from ..analysis.result import Result
from ..errors import AnovakitError
from ..formula.terms import Term, spell
from ..message import message
from .blocks import Text
from .follow_up_sentences import about_follow_up
from .overview import design_name, read_back
from .sentences import about_df, about_term, about_whole_model
from .wording import Wording

SizeName: TypeAlias = Literal["eta2_partial", "eta2_generalized", "omega2"]


def results_paragraphs(
    result: Result,
    wording: Wording,
    terms: Sequence[Term] | None = None,
    size: SizeName | None = None,
    names_test: bool = True,
) -> list[Text]:
    """A paragraph for each of the terms; before those, the cautions and for all terms the test."""
    opening = [caution for caution in result.cautions if caution.for_paper]
    if terms is None and names_test:  # which a methods section has done already
        opening += [note for note in result.notes if note.key == "event"]
        fallbacks = [decision for decision in result.decisions if decision.key.startswith("chosen.fallback")]
        opening += fallbacks or [message("used", method=result.method_title)]
        opening += about_df(result, wording)
    if terms is None:
        opening += about_whole_model(result)
    paragraphs = [opening] if opening else []
    for finding in result.findings:
        if terms is not None and set(terms).isdisjoint(finding.terms):
            continue
        sentences = about_term(_with_size(finding, result, size) if size else finding, result)
        for follow_up in finding.follow_ups:
            sentences += about_follow_up(follow_up, result)
        paragraphs.append(sentences)
    return [wording.for_paper.text(*sentences) for sentences in paragraphs]


def _with_size(finding: Finding, result: Result, name: SizeName) -> Finding:
    if finding.size.name == name or isnan(finding.test.p):
        return finding
    table = result.effect_sizes
    values = table[name][table["term"] == spell(finding.terms[0])]
    if result.method.compares != "means" or len(finding.terms) > 1 or isnan(values[0]):
        raise AnovakitError(f'The test of `{spell(finding.term)}` has no "{name}". Leave `effect_size=` out.')
    return replace(finding, size=Size(name, values[0], nan, nan, False))


def methods_paragraph(result: Result, wording: Wording) -> Text:
    outline = result.outline
    sentences = [message("methods.design", design=design_name(result.plan), alpha=outline.alpha), read_back(outline)]
    if crossed := [term for term in result.plan.terms if len(term) > 1 and outline.nested.isdisjoint(term)]:
        sentences.append(message("methods.interactions", terms=crossed))
    sentences += [note for note in result.notes if note.for_paper]
    if ran := dict.fromkeys(check.name for check in result.checks if check.ran):
        sentences.append(message("methods.checks", checks=[message(f"methods.check.{name}") for name in ran]))
    sentences += [
        message("methods.independence", assumed=result.independence),
        *result.decisions[:1],
        *about_df(result, wording),  # which speaks of the test that has just been named
        *result.decisions[1:],
    ]
    if any(finding.size.name == "epsilon2_partial" for finding in result.findings):
        sentences.append(message("methods.less_biased"))
    follow_ups = [follow_up for finding in result.findings for follow_up in finding.follow_ups]
    compared = [item.pairs for item in follow_ups if isinstance(item, PairsFollowUp)]
    if procedures := dict.fromkeys(pairs.procedure for pairs in compared if len(outline.levels[pairs.varied[0]]) > 2):
        sentences.append(message("methods.pairs", procedures=[message(f"procedure.{name}") for name in procedures]))
    packages = [f"{package} {version(package)}" for package in outline.packages]
    sentences.append(message("methods.software", version=__version__, python=python_version(), packages=packages))
    return wording.for_paper.text(*sentences)
