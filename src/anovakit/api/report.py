"""The one object that every analysis returns."""

from functools import cached_property
from typing import TYPE_CHECKING

import pandas as pd

from ..analysis.result import Result
from ..document.naming import Naming
from ..document.wording import Wording
from ..followups.random_effects import random_effects
from .figures import Figures
from .outputs import Outputs
from .questions import Questions

if TYPE_CHECKING:
    from statsmodels.base.wrapper import ResultsWrapper


class Report(Questions, Figures, Outputs):
    """The result of an analysis. It prints as text, shows as HTML in a notebook, and cannot be changed.

    Its attributes are the tables, its methods ask further questions and give text, figures and files. Every table
    is a new DataFrame of unrounded numbers, with NaN for what does not apply.

    >>> import anovakit as ak
    >>> report = ak.anova("y ~ group", ak.example("toxin"))
    >>> report.table[["term", "test", "df1", "df2"]].values.tolist()
    [['group', 'classical', 3.0, 15.0]]
    """

    def __init__(self, result: Result, source: str | None, naming: Naming | None = None) -> None:
        """`source` is the fingerprint of the data file, which `save` must not replace."""
        vars(self).update(_result=result, _source=source, _wording=Wording(result.model.options.alpha, naming))

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("A report cannot be changed. Run the analysis again with other arguments.")

    def __delattr__(self, name: str) -> None:
        self.__setattr__(name, None)

    @property
    def table(self) -> pd.DataFrame:
        """Each term's test: `term test statistic df1 df2 p correction effect_size effect_size_name ci_low ci_high`."""
        return self._result.table.frame()

    @property
    def classical(self) -> pd.DataFrame:
        """The uncorrected F table, whatever was chosen: `term ss df ms F p ss_error df_error`."""
        return self._result.classical.frame()

    @property
    def effect_sizes(self) -> pd.DataFrame:
        """Shares of variance and Cohen's f for each term; `ci_low` and `ci_high` bound partial eta squared."""
        return self._result.effect_sizes.frame()

    @property
    def assumptions(self) -> pd.DataFrame:
        """Each check: `check term statistic df1 df2 p verdict detail`. The verdict is "ok", "violated" or "not run"."""
        return self._export.assumptions()

    @property
    def sphericity(self) -> pd.DataFrame:
        """For each term with two or more within-subject df: `term W p eps_gg eps_hf p_gg p_hf`."""
        return self._result.sphericity.frame()

    @property
    def descriptives(self) -> pd.DataFrame:
        """The observed values of each cell: the factors, `n mean sd se median ci_low ci_high`."""
        return self._result.descriptives.frame()

    @property
    def coefficients(self) -> pd.DataFrame:
        """Treatment-coded, with the errors of the chosen test: `term estimate se t df p ci_low ci_high`."""
        return self._result.every_coefficient.frame()

    @property
    def fit(self) -> pd.Series:
        """Of the whole model: `n r2 r2_adjusted sigma F df1 df2 p aic bic cv durbin_watson`."""
        return pd.Series(self._result.goodness, dtype=float)

    @property
    def sensitivity(self) -> pd.DataFrame:
        """Each term under the other defensible analyses: `term test statistic df1 df2 p agrees`."""
        return self._result.sensitivity.frame()

    @property
    def variance_components(self) -> pd.DataFrame:
        """A mixed model's variances and correlations: `group effect with_effect n variance sd correlation`."""
        return self._result.variance_components.frame()

    @property
    def random_effects(self) -> pd.DataFrame:
        """A mixed model's predicted effects, with their conditional SDs: `group level effect estimate se`."""
        return random_effects(self._result.model).frame()

    @property
    def decisions(self) -> tuple[str, ...]:
        """What was chosen, on what evidence, and the argument that overrides it."""
        return self._export.sentences(self._result.decisions)

    @property
    def notes(self) -> tuple[str, ...]:
        """What calls for caution, and what was dropped, averaged or noticed."""
        return self._export.sentences((*self._result.cautions, *self._result.notes))

    @cached_property
    def model(self) -> "ResultsWrapper":
        """statsmodels' results on the analysed rows, treatment-coded and under the user's column names.

        statsmodels' own `anova_lm`, `predict`, `get_prediction`, `t_test_pairwise` and `get_influence` take them.
        The covariance is HC3 after the HC3 test; HC2 after Welch's, which gives each cell its own variance but
        keeps the residual df; clustered by subject for repeated measures; and otherwise the ordinary one, after a
        rank test too. So their tests can differ from `table`, and `anova_lm(typ=3)` tests at the reference levels.
        Columns that are lost to empty cells are left out. `predict` takes a row a measurement.

        With random terms they are MixedLM's results at this report's estimates, with z tests, and `predict` gives
        the fixed part. Terms that MixedLM cannot hold are an error.

        >>> import anovakit as ak
        >>> from statsmodels.stats.anova import anova_lm
        >>> anova_lm(ak.anova("y ~ group", ak.example("toxin")).model).F.round(2).tolist()
        [26.09, nan]
        """
        return self._result.method.native(self._result.model)
