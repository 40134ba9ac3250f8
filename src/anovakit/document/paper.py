"""Text for a paper: the results in APA 7 style, and a methods paragraph. Neither holds advice to the analyst."""

from collections.abc import Sequence
from importlib.metadata import version
from platform import python_version

from .. import __version__
from ..analysis.finding import PairsFollowUp
from ..analysis.result import Result
from ..formula.terms import Term
from ..message import message
from .blocks import Text
from .follow_up_sentences import about_follow_up
from .overview import design_name, read_back
from .sentences import about_df, about_term, about_whole_model
from .wording import Wording


def results_paragraphs(result: Result, wording: Wording, terms: Sequence[Term] | None = None) -> list[Text]:
    """A paragraph for each of the terms; before those, the cautions and for all terms the test."""
    opening = [caution for caution in result.cautions if caution.for_paper]
    if terms is None:
        opening += [note for note in result.notes if note.key == "event"]
        fallbacks = [decision for decision in result.decisions if decision.key.startswith("chosen.fallback")]
        opening += fallbacks or [message("used", method=result.method_title)]
        opening += [*about_df(result, wording), *about_whole_model(result)]
    paragraphs = [opening] if opening else []
    for finding in result.findings:
        if terms is not None and set(terms).isdisjoint(finding.terms):
            continue
        sentences = about_term(finding, result)
        for follow_up in finding.follow_ups:
            sentences += about_follow_up(follow_up, result)
        paragraphs.append(sentences)
    return [wording.text(*sentences, advise=False) for sentences in paragraphs]


def methods_paragraph(result: Result, wording: Wording) -> Text:
    outline = result.outline
    sentences = [message("methods.design", design=design_name(result.plan), alpha=outline.alpha), read_back(outline)]
    sentences += [note for note in result.notes if note.for_paper]
    if ran := dict.fromkeys(check.name for check in result.checks if check.ran):
        sentences.append(message("methods.checks", checks=[message(f"check.{name}") for name in ran]))
    sentences += [
        message("methods.independence", assumed=result.independence),
        *result.decisions,
        *about_df(result, wording),
    ]
    follow_ups = [follow_up for finding in result.findings for follow_up in finding.follow_ups]
    if procedures := dict.fromkeys(item.pairs.procedure for item in follow_ups if isinstance(item, PairsFollowUp)):
        sentences.append(message("methods.pairs", procedures=[message(f"procedure.{name}") for name in procedures]))
    packages = [f"{package} {version(package)}" for package in outline.packages]
    sentences.append(message("methods.software", version=__version__, python=python_version(), packages=packages))
    return wording.text(*sentences, advise=False)
