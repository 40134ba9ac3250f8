"""The methods of `Report` that give text and files."""

from pathlib import Path
from typing import Literal, TypeAlias, get_args

from ..aliases import FilePath
from ..analysis.result import Result
from ..document.paper import SizeName, methods_paragraph, results_paragraphs
from ..document.wording import Wording
from ..errors import one_of
from ..followups.lookup import term_named
from . import saving
from .export import Export

Style: TypeAlias = Literal["report", "manuscript"]


class Outputs:
    _result: Result
    _source: str | None
    _wording: Wording

    @property
    def _export(self) -> Export:
        return Export(self._result, self._wording)

    def __repr__(self) -> str:
        return self._export.screen()

    def _repr_html_(self) -> str:
        return self._export.notebook()

    def apa(self, term: str | None = None, effect_size: SizeName | None = None) -> str:
        """The results as APA 7 sentences.

        Args:
            term: such as "group:time"; by default every term.
            effect_size: "eta2_partial", "eta2_generalized" or "omega2"; by default that of the test.

        Returns:
            A paragraph for each term.

        >>> import anovakit as ak
        >>> "F(3, 15) = 26.09, p < .001" in ak.anova("y ~ group", ak.example("toxin")).apa()
        True
        """
        one_of("effect size", effect_size or "omega2", get_args(SizeName))
        terms = None if term is None else [term_named(self._result.plan, term)]
        return "\n\n".join(map(str, results_paragraphs(self._result, self._wording, terms, effect_size)))

    def methods(self) -> str:
        """Text for a methods section.

        Returns:
            A paragraph on the design, exclusions, decisions and software.

        >>> import anovakit as ak
        >>> ak.anova("y ~ group", ak.example("toxin")).methods()[:39]
        'The data were analysed by one-way ANOVA'
        """
        return str(methods_paragraph(self._result, self._wording))

    def to_html(self, figures: bool = True) -> str:
        """The report as a web page.

        Args:
            figures: whether the main and the diagnostic figure are drawn into it.

        Returns:
            A whole page, which loads nothing from outside.

        >>> import anovakit as ak
        >>> ak.anova("y ~ group", ak.example("toxin")).to_html(figures=False)[:15]
        '<!DOCTYPE html>'
        """
        return self._export.html(figures)

    def to_markdown(self) -> str:
        """The report as Markdown.

        Returns:
            Its text and tables, in GitHub's flavour.

        >>> import anovakit as ak
        >>> ak.anova("y ~ group", ak.example("toxin")).to_markdown()[:15]
        '# One-way ANOVA'
        """
        return self._export.markdown()

    def to_latex(self, standalone: bool = True) -> str:
        """The report as LaTeX.

        Args:
            standalone: a whole document; otherwise a part that needs booktabs, longtable and array.

        Returns:
            Its text and tables.

        >>> import anovakit as ak
        >>> "toprule" in ak.anova("y ~ group", ak.example("toxin")).to_latex(standalone=False)
        True
        """
        return self._export.latex(standalone)

    def to_dict(self) -> dict[str, object]:
        """The report as plain values.

        Returns:
            Every table as a list of rows, and every sentence. NaN is None, so strict JSON can hold it.

        >>> import anovakit as ak
        >>> ak.anova("y ~ group", ak.example("toxin")).to_dict()["table"][0]["df2"]
        15.0
        """
        return self._export.dictionary()

    def to_r(self) -> str:
        """An R script that reproduces the result.

        Returns:
            The script. It contains the analysed values, with ids replaced by numbers.

        >>> import anovakit as ak
        >>> "car::Anova" in ak.anova("y ~ group", ak.example("toxin")).to_r()
        True
        """
        return self._export.r()

    def save(self, path: FilePath, style: Style = "report") -> Path:
        """Write the report to a file, whole or not at all, and never over the file that the data came from.

        Args:
            path: its suffix picks the format: .html, .docx, .md, .tex, .xlsx, .json, .txt or .R.
            style: "report", as it prints; or "manuscript": method, results, tables, the figure and an appendix.

        Returns:
            The path.

        >>> import anovakit as ak
        >>> ak.anova("y ~ group", ak.example("toxin")).save("toxin.md").name
        'toxin.md'
        """
        one_of("style", style, get_args(Style))
        if style == "manuscript":
            from .writing import write

            return write(path, self)
        return saving.save(self._export, saving.destination(path, self._source))
