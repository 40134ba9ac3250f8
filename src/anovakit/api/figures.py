"""The methods of `Report` that draw."""

from typing import TYPE_CHECKING

from ..aliases import Label, Names
from ..analysis import charts
from ..analysis.chart_marks import Marking
from ..analysis.chart_roles import assign_roles
from ..analysis.chart_summaries import ErrorBars
from ..analysis.residual_charts import residual_chart
from ..analysis.result import Result
from ..document.wording import Wording
from ..errors import AnovakitError
from ..followups.grid import At, grid
from ..followups.influence import diagnose
from ..followups.pairs import ProcedureName, posthoc

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


class Figures:
    _result: Result
    _wording: Wording

    def plot(
        self,
        x: str | None = None,
        hue: str | None = None,
        panel: str | None = None,
        *,
        kind: charts.Kind = "points",
        error: ErrorBars = "ci",
        points: bool = True,
        letters: bool = False,
        brackets: bool = False,
        stars: bool = False,
        method: ProcedureName = "auto",
        control: Label | None = None,
        at: At = None,
        ax: "Axes | None" = None,
    ) -> "Figure":
        """The data with the model's means along a factor, or its fitted lines along a covariate.

        Args:
            x: the factor or covariate on the x axis.
            hue: a factor that is told by colour; or a moderator, at its mean and one SD to either side.
            panel: a factor that gets a panel for each level.
            kind: "points", "bar", "box" or "violin".
            error: "ci" for the model's means with their intervals; "se", "sd" or "within" (Cousineau-Morey
                intervals) for the means of the data. With covariates or random terms, "se" is the model's.
            points: whether the data are drawn.
            letters: whether the levels get the letters of `letters`.
            brackets: whether the pairs that differ get a bracket with their p. Colours are compared at each x if
                `control` is one of them, or if x is a within-subject factor and `hue` is not.
            stars: whether brackets show *, ** or *** in place of p.
            method, control: as in `posthoc`. Like `stars`, they ask for brackets unless `letters` is set.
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
        marking = None
        if letters or brackets or stars or method != "auto" or control is not None:
            marking = Marking("letters" if letters else "stars" if stars else "brackets", method, control)
        model = self._result.model
        is_about_levels = marking is not None or (kind, error) != ("points", "ci")
        roles = assign_roles(model, x, hue, panel, at, prefer_factor=is_about_levels)
        chart = charts.chart(model, self._result.method, roles, points, marking, kind, error)
        return effects.draw(chart, self._wording, ax)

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
        return diagnostics.draw(chart, self._wording)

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
        return forest.draw(pairs, self._result.plan.outcome, self._wording, ax)
