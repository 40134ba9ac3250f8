"""What the main figure shows, in words."""

from ..analysis.chart_marks import Marks
from ..analysis.charts import Chart
from ..document.blocks import Text
from ..document.wording import Wording
from ..message import Message, message


def caption(chart: Chart, wording: Wording) -> str:
    roles = chart.roles
    by = [roles.x, *roles.hue, *([roles.moderator] if roles.moderator else []), *roles.panel]
    title = wording.line("figure.title", outcome=chart.outcome, by=by)
    first_word = title.split()[0]
    if first_word.isascii() and first_word.islower():  # pH, mRNA and β stay as they are
        title = title[0].upper() + title[1:]
    return f"{title} {note(chart, wording)}"


def note(chart: Chart, wording: Wording) -> Text:
    """What the bars are, and what the letters or brackets compare."""
    sentences = [message(f"figure.{chart.kind}")] if chart.kind in ("box", "violin") else []
    if chart.summary:
        key = "figure.summary"
        if any(len(series.y) for panel in chart.panels for series in panel.series):
            key += ".sample" if chart.is_sampled else ".data"
        sentences.append(message(key, summary=message(f"figure.{chart.summary}")))
    elif chart.is_sampled:
        sentences.append(message("figure.sampled"))
    if chart.holds_others:
        sentences.append(message("figure.held"))
    if chart.marks:
        sentences += _of_marks(chart.marks, wording.alpha)
    return wording.text(*sentences)


def _of_marks(marks: Marks, alpha: float) -> list[Message]:
    key = "figure.letters" if marks.style == "letters" else "figure.brackets" if marks.brackets else "figure.no_pair"
    facts = {"factor": marks.compared, "alpha": alpha, "procedure": message(f"procedure.{marks.procedure}")}
    if marks.control:
        sentences = [message(f"{key}.control", control=marks.control, **facts)]
    else:
        sentences = [message(key, **facts)]
    if marks.fixed:
        sentences.append(message("figure.separately", fixed=marks.fixed))
    if marks.style == "stars" and marks.brackets:
        if alpha > 0.05:
            sentences.append(message("figure.dagger", alpha=alpha))
        sentences.append(message("figure.stars", one="*", two="**", three="***"))
    return sentences
