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
from .overview import design_name, read_back
from .sentences import about_df, about_follow_up, about_term, about_whole_model
from .wording import Wording


def results_paragraphs(result: Result, wording: Wording, terms: Sequence[Term] | None = None) -> list[Text]:
    """A paragraph for each of the terms; for all of them, one on the test before those."""
    paragraphs = []
    if terms is None:
        used = [message("used", method=result.method_title), *about_df(result, wording)]
        paragraphs.append([*result.cautions, *used, *about_whole_model(result)])
    for term in terms or result.plan.terms:
        finding = result.findings[term]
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
    follow_ups = [follow_up for finding in result.findings.values() for follow_up in finding.follow_ups]
    if procedures := dict.fromkeys(item.pairs.procedure for item in follow_ups if isinstance(item, PairsFollowUp)):
        sentences.append(message("methods.pairs", procedures=[message(f"procedure.{name}") for name in procedures]))
    packages = [f"{package} {version(package)}" for package in outline.packages]
    sentences.append(message("methods.software", version=__version__, python=python_version(), packages=packages))
    return wording.text(*sentences, advise=False)
