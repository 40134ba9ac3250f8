"""A report to its output formats, and those to a file."""

import json
import os
from collections.abc import Sequence
from math import isfinite
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from .. import __version__
from ..analysis import pairs
from ..analysis.coefficients import require_rows, variance_components
from ..analysis.review import Review
from ..analysis.selection import compared
from ..document import reasons
from ..document.apa import apa
from ..document.blocks import Document, Figure
from ..document.compose import compose
from ..document.notes import words
from ..document.rscript import r_script
from ..document.tables import Tables
from ..errors import AnovakitError, listing
from ..io.columns import label
from ..render import excel as workbook
from ..render import html, latex, markdown, text, word

SUFFIXES = (".html", ".htm", ".docx", ".md", ".tex", ".xlsx", ".json", ".txt", ".r")
_ON_SCREEN, _IN_FILES = 40, 2_000  # rows of a table


def records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """Rows as plain values that strict JSON can hold: what is missing or infinite is None."""

    def plain(value: Any) -> Any:
        if isinstance(value, float):
            return value if isfinite(value) else None
        return value if value is None or isinstance(value, str | int) else label(value)

    return [{name: plain(value) for name, value in row.items()} for row in frame.to_dict("records")]


class Export:
    """`asked` holds arguments of `posthoc`, whose tables replace the pairs that are shown unasked."""

    def __init__(self, review: Review, asked: Sequence[dict[str, Any]] = ()) -> None:
        self.review, self.found = review, review.found
        design = self.found.model.design
        self.asked = [(*compared(design, a["factor"], a.get("by")), pairs.posthoc(self.found, **a)) for a in asked]

    def document(self, most_rows: int = _IN_FILES, figures: Sequence[str] = ()) -> Document:
        tables = Tables(self.review, most_rows)
        asked = [tables.pairs(" × ".join(names), by, table) for names, by, table in self.asked]
        drawn = {name: figure for name in figures if (figure := self._figure(name))}
        return compose(self.review, most_rows, drawn, asked)

    def _figure(self, name: str) -> Figure | None:
        from ..plot import diagnostics, effects

        seen, plan = self.review.diagnostics, self.found.plan
        if name == "main" and (plan.factors or (plan.covariates and seen is not None)):
            figure, caption = effects.plot(self.found, None, None, None, True, None, None)
            return Figure(caption, figure.png())
        if name == "diagnostics" and seen is not None:
            return Figure(diagnostics.CAPTION, diagnostics.plot(self.found, seen).png())
        return None

    def screen(self) -> str:
        return text.render(self.document(_ON_SCREEN))

    def notebook(self) -> str:
        return html.fragment(self.document(_ON_SCREEN, ["main"]))

    def html(self, figures: bool = True) -> str:
        return html.render(self.document(figures=["main", "diagnostics"] * figures))

    def markdown(self) -> str:
        return markdown.render(self.document())

    def latex(self, standalone: bool = True) -> str:
        return (latex.render if standalone else latex.fragment)(self.document())

    def r(self) -> str:
        require_rows(self.found, "The R script")
        return r_script(self.review)

    def tables(self) -> dict[str, list[dict[str, Any]]]:
        found, review = self.found, self.review
        frames = {
            "table": found.table,
            "classical": found.classical,
            "effect_sizes": found.effect_sizes,
            "assumptions": reasons.assumptions(found),
            "sphericity": found.sphericity,
            "descriptives": found.descriptives,
            "coefficients": review.coefficients,
            "fit": review.fit.to_frame().T,
            "sensitivity": review.sensitivity,
            "variance_components": variance_components(found),
        }
        return {name: records(frame) for name, frame in frames.items()}

    def follow_ups(self) -> list[dict[str, Any]]:
        usual = [item for item in self.review.follow_ups if not (self.asked and item.kind == "pairs")]
        found = [(item.kind, item.subject, item.by, item.table) for item in usual]
        found += [("pairs", ":".join(names), by, table) for names, by, table in self.asked]
        return [{"kind": kind, "of": of, "by": list(by), "rows": records(table)} for kind, of, by, table in found]

    def dictionary(self) -> dict[str, Any]:
        options, tables = self.found.options, self.tables()
        return {
            "anovakit": __version__,
            "formula": self.found.plan.formula.text,
            "alpha": float(options.alpha),
            "ss_type": int(options.ss_type),
            **tables,
            "fit": tables["fit"][0],
            "follow_ups": self.follow_ups(),
            "decisions": list(reasons.decisions(self.found)),
            "cautions": reasons.cautions(self.found),
            "notes": [words(item) for item in self.review.notes],
            "apa": apa(self.review),
        }

    def json(self) -> str:
        return json.dumps(self.dictionary(), indent=1, ensure_ascii=False, allow_nan=False) + "\n"

    def workbook(self) -> bytes:
        tables = self.tables()
        for i, item in enumerate(self.follow_ups(), 1):
            tables[f"{i} {item['kind']} {item['of']}"] = item["rows"]
        return workbook.render(self.document(1), tables)

    def save(self, path: str | os.PathLike[str]) -> Path:
        target = destination(path)
        makers: dict[str, Any] = {
            ".html": self.html,
            ".htm": self.html,
            ".docx": lambda: word.render(self.document(figures=["main", "diagnostics"])),
            ".md": self.markdown,
            ".tex": self.latex,
            ".xlsx": self.workbook,
            ".json": self.json,
            ".txt": lambda: text.render(self.document()) + "\n",
            ".r": self.r,
        }
        content = makers[target.suffix.lower()]()
        write_atomically(target, content if isinstance(content, bytes) else content.encode(errors="replace"))
        return target


def destination(path: str | os.PathLike[str]) -> Path:
    target = Path(os.path.expanduser(path)) if isinstance(path, str | os.PathLike) else Path()
    if target.suffix.lower() not in SUFFIXES:
        raise AnovakitError(f"The suffix of {str(path)!r} picks no format. Use one of {listing(SUFFIXES, 12)}.")
    return target


def write_atomically(target: Path, content: bytes) -> None:
    """The file is whole or untouched: it is written beside its place, then moved there."""
    real = target.resolve()
    try:
        with TemporaryDirectory(dir=real.parent, prefix=".anovakit-") as folder:
            draft = Path(folder, "draft")
            draft.write_bytes(content)
            if real.exists():
                draft.chmod(real.stat().st_mode)
            os.replace(draft, real)
    except OSError as error:
        raise AnovakitError(
            f"{target} could not be written ({error.strerror}). Check that its folder exists and can be written "
            "to, and that the file is not open in another program."
        ) from None
