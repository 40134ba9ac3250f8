"""A result to its output formats."""

import json
from collections.abc import Callable, Sequence
from math import isfinite

import numpy as np
import pandas as pd

from .. import __version__
from ..analysis.finding import FollowUp, PairsFollowUp
from ..analysis.residual_charts import residual_chart
from ..analysis.result import Result
from ..document.blocks import Document, Picture
from ..document.compose import Pictures, compose, shown_follow_ups
from ..document.overview import design_name
from ..document.paper import results_paragraphs
from ..document.typesetting import ROWS_IN_FILES
from ..document.wording import Wording
from ..errors import optional
from ..followups.pairs import Pairs
from ..followups.records import Records, column
from ..io.columns import label
from ..message import Message
from ..methods.rscript import RFollowUp, RScript
from ..render import html, latex, markdown, text

_ON_SCREEN = 40  # rows of a table

JsonRows = list[dict[str, object]]


def _json_value(value: object) -> object:
    """What strict JSON can hold: a missing or infinite number is None."""
    if isinstance(value, float):
        return value if isfinite(value) else None
    return value if value is None or isinstance(value, str | int) else label(value)


def json_rows(frame: pd.DataFrame) -> JsonRows:
    return [{str(name): _json_value(value) for name, value in row.items()} for row in frame.to_dict("records")]


def _json_follow_up(item: FollowUp) -> tuple[str, str, Records]:
    """Its kind, what it is of, and its rows."""
    if isinstance(item, PairsFollowUp):
        return "pairs", ":".join(item.pairs.varied), item.pairs.records
    return item.kind, item.variable, item.records


def _points(result: Result, table: Records) -> dict[str, list[float]]:
    """The covariate values that a table's rows are at."""
    covariates = [name for name in table.keys if name not in result.plan.factors]
    return {name: np.unique(np.array(table.keys[name], dtype=float)).tolist() for name in covariates}


class Export:
    """`asked` holds pairs that replace those which are shown unasked."""

    def __init__(self, result: Result, wording: Wording, asked: Sequence[Pairs] = ()) -> None:
        self.result = result
        self.asked = asked
        self.wording = wording

    def sentences(self, messages: Sequence[Message]) -> tuple[str, ...]:
        return tuple(str(self.wording.text(one)) for one in messages)

    def assumptions(self) -> pd.DataFrame:
        records = self.result.assumptions
        return Records({**records.columns, "detail": column(self.sentences(list(records["detail"])))}).frame()

    def _document(self, most_rows: int = ROWS_IN_FILES, pictures: Pictures = Pictures()) -> Document:  # noqa: B008
        return compose(self.result, self.wording, most_rows, pictures, self.asked)

    def main_picture(self, for_paper: bool = False) -> Picture | None:
        from .pictures import main_picture

        return main_picture(self.result, self.wording, for_paper)

    def _both_pictures(self) -> Pictures:
        from ..plot import canvas, diagnostics

        if self.result.diagnostics is None:
            return Pictures(self.main_picture())
        figure = diagnostics.draw(residual_chart(self.result.model.study, self.result.diagnostics), self.wording)
        return Pictures(self.main_picture(), Picture(self.wording.line("figure.diagnostics"), canvas.png(figure)))

    def illustrated(self) -> Document:
        return self._document(pictures=self._both_pictures())

    def screen(self) -> str:
        return text.for_terminal(text.render(self._document(_ON_SCREEN)))

    def notebook(self) -> str:
        return html.fragment(self._document(_ON_SCREEN, Pictures(self.main_picture())), folds=True)

    def text(self) -> str:
        return text.render(self._document()) + "\n"

    def html(self, figures: bool = True) -> str:
        return html.render(self._document(pictures=self._both_pictures() if figures else Pictures()))

    def markdown(self) -> str:
        return markdown.render(self._document())

    def latex(self, standalone: bool = True) -> str:
        document = self._document()
        return latex.render(document) if standalone else latex.fragment(document)

    def word(self) -> bytes:
        optional("docx", "python-docx", "Saving a Word file")
        from ..render import word

        return word.render(self.illustrated())

    def r(self) -> str:
        result = self.result
        script = RScript(result.model)
        shown = map(_json_follow_up, shown_follow_ups(result, ()))
        follow_ups = [RFollowUp(kind, of, tuple(table.keys), _points(result, table)) for kind, of, table in shown]
        others = [asked for asked in follow_ups if not script.can_print(asked)]
        lines = [
            f"# {self.wording.line('script.title', design=design_name(result.plan))}",
            'options(contrasts = c("contr.sum", "contr.poly"), digits = 10)',
            "",
            *script.data(),
            "",
            *result.method.r_code(script, list(filter(script.can_print, follow_ups))),
            *script.left_out(others, "emmeans has no call that gives the same test"),
        ]
        return "\n".join(lines) + "\n"

    def _tables(self) -> dict[str, JsonRows]:
        result = self.result
        frames = {
            "table": result.table.frame(),
            "classical": result.classical.frame(),
            "effect_sizes": result.effect_sizes.frame(),
            "assumptions": self.assumptions(),
            "sphericity": result.sphericity.frame(),
            "descriptives": result.descriptives.frame(),
            "coefficients": result.every_coefficient.frame(),
            "fit": pd.DataFrame([result.goodness], dtype=float),
            "sensitivity": result.sensitivity.frame(),
            "variance_components": result.variance_components.frame(),
        }
        return {name: json_rows(frame) for name, frame in frames.items()}

    def dictionary(self) -> dict[str, object]:
        result = self.result
        tables = self._tables()
        follow_ups = [
            {"kind": kind, "of": of, "by": list(records.keys), "rows": json_rows(records.frame())}
            for kind, of, records in map(_json_follow_up, shown_follow_ups(result, self.asked))
        ]
        return {
            "anovakit": __version__,
            "formula": result.plan.formula.text,
            "alpha": float(result.outline.alpha),
            "ss_type": int(result.outline.ss_type),
            **tables,
            "fit": tables["fit"][0],
            "follow_ups": follow_ups,
            "decisions": list(self.sentences(result.decisions)),
            "cautions": list(self.sentences(result.cautions)),
            "notes": list(self.sentences(result.notes)),
            "apa": "\n\n".join(map(str, results_paragraphs(result, self.wording))),
        }

    def json(self) -> str:
        return json.dumps(self.dictionary(), indent=1, ensure_ascii=False, allow_nan=False) + "\n"

    def sheets(self) -> dict[str, JsonRows]:
        tables = self._tables()
        follow_ups = map(_json_follow_up, shown_follow_ups(self.result, self.asked))
        for number, (kind, of, records) in enumerate(follow_ups, 1):
            tables[f"{number} {kind} {of}"] = json_rows(records.frame())
        return tables

    def workbook(self) -> bytes:
        from ..render import excel

        return excel.render(self._document(most_rows=1), self.sheets())  # the sheets hold the tables


FORMATS: dict[str, Callable[[Export], str | bytes]] = {
    ".html": Export.html,
    ".htm": Export.html,
    ".docx": Export.word,
    ".md": Export.markdown,
    ".tex": Export.latex,
    ".xlsx": Export.workbook,
    ".json": Export.json,
    ".txt": Export.text,
    ".r": Export.r,
}
