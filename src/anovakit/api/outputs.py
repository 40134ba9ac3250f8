"""The methods of `Report` that give text, figures and files."""

from pathlib import Path
from typing import TYPE_CHECKING

from ..aliases import FilePath, Label, Names
from ..analysis import charts
from ..analysis.residual_charts import residual_chart
from ..analysis.result import Result
from ..document.paper import methods_paragraph, results_paragraphs
from ..errors import AnovakitError
from ..followups.grid import At, grid
from ..followups.influence import diagnose
from ..followups.lookup import term_named
from ..followups.pairs import ProcedureName, posthoc
from . import saving
from .export import Export

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


class Outputs:
    _result: Result
    _source: str | None

    @property
    def _export(self) -> Export:
        return Export(self._result)

    def __repr__(self) -> str:
        return self._export.screen()

    def _repr_html_(self) -> str:
        return self._export.notebook()

    def plot(
        self,
        x: str | None = None,
        hue: str | None = None,
        panel: str | None = None,
        *,
        points: bool = True,
        letters: bool = False,
        brackets: bool = False,
        at: At = None,
        ax: "Axes | None" = None,
    ) -> "Figure":
        """The data with the model's means along a factor, or its fitted lines along a covariate.

        Args:
            x: the factor or covariate on the x axis.
            hue: a factor that is told by colour; or a moderator, at its mean and one SD to either side.
            panel: a factor that gets a panel for each level.
            points: whether the data are drawn.
            letters: whether the levels on the x axis get the letters of `letters`.
            brackets: whether the pairs that differ get a bracket with their p.
            at: values of covariates. Several values of one get a colour each.
            ax: matplotlib axes to draw on, for a figure of one panel.

        Returns:
            A matplotlib Figure, which pyplot does not track.

        >>> import anovakit as ak
        >>> ak.anova("y ~ group", ak.example("toxin")).plot(letters=True).savefig("toxin.png")
        """
        from ..plot import effects

        if letters and brackets:
            raise AnovakitError("Letters and brackets say the same thing. Choose one.")
        annotation: charts.Annotation = "brackets" if brackets else None
        model = self._result.model
        roles = charts.assign_roles(model, x, hue, panel, at)
        chart = charts.chart(model, self._result.method, roles, points, "letters" if letters else annotation)
        return effects.draw(chart, self._export.wording, ax)

    def plot_diagnostics(self) -> "Figure":
        """A Q-Q plot, residuals against fitted values, spread by group, and leverage.

        Returns:
            A matplotlib Figure with those four panels.

        >>> import anovakit as ak
        >>> len(ak.anova("y ~ group", ak.example("toxin")).plot_diagnostics().axes)
        4
        """
        from ..plot import diagnostics

        model = self._result.model
        chart = residual_chart(model.study, diagnose(model, self._result.method))
        return diagnostics.draw(chart, self._export.wording)

    def plot_posthoc(
        self,
        factor: Names = None,
        by: Names = None,
        method: ProcedureName = "auto",
        control: Label | None = None,
        *,
        ax: "Axes | None" = None,
    ) -> "Figure":
        """A forest plot of the pairs.

        Args:
            factor, by, method, control: as in `posthoc`.
            ax: matplotlib axes to draw on.

        Returns:
            A matplotlib Figure.

        >>> import anovakit as ak
        >>> ak.anova("y ~ group", ak.example("toxin")).plot_posthoc(control="Ctrl").savefig("pairs.png")
        """
        from ..plot import forest

        pairs = posthoc(
            self._result.model, self._result.method, grid(self._result.model.design, factor, by), method, control
        )
        return forest.draw(pairs, self._result.plan.outcome, self._export.wording, ax)

    def apa(self, term: str | None = None) -> str:
        """The results as APA 7 sentences.

        Args:
            term: such as "group:time"; by default every term.

        Returns:
            A paragraph for each term.

        >>> import anovakit as ak
        >>> "F(3, 15) = 26.09, p < .001" in ak.anova("y ~ group", ak.example("toxin")).apa()
        True
        """
        terms = None if term is None else [term_named(self._result.plan, term)]
        return "\n\n".join(map(str, results_paragraphs(self._result, self._export.wording, terms)))

    def methods(self) -> str:
        """Text for a methods section.

        Returns:
            A paragraph on the design, exclusions, decisions and software.

        >>> import anovakit as ak
        >>> ak.anova("y ~ group", ak.example("toxin")).methods()[:39]
        'The data were analysed by one-way ANOVA'
        """
        return str(methods_paragraph(self._result, self._export.wording))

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

    def save(self, path: FilePath) -> Path:
        """Write the report to a file, whole or not at all, and never over the file that the data came from.

        Args:
            path: its suffix picks the format: .html, .docx, .md, .tex, .xlsx, .json, .txt or .R.

        Returns:
            The path.

        >>> import anovakit as ak
        >>> ak.anova("y ~ group", ak.example("toxin")).save("toxin.md").name
        'toxin.md'
        """
        return saving.save(self._export, saving.destination(path, self._source))
