"""The methods of `Report` that ask the fitted model a further question."""

from collections.abc import Mapping
from functools import partial
from typing import Literal

import pandas as pd

from ..aliases import Data, Label, Names
from ..analysis.finding import AtEachLevel, PairsFollowUp, Regions
from ..analysis.result import Result
from ..document import asked
from ..document.wording import Wording
from ..followups import coefficients, contrasts, influence, letters, means, pairs, simple_effects, slopes
from ..followups.coefficients import CoefficientCoding, MatrixCoding, Reference
from ..followups.contrasts import ContrastAdjustment, Scores, Weights
from ..followups.grid import At, Grid, grid
from ..followups.johnson_neyman import johnson_neyman
from ..followups.lookup import resolve
from ..followups.multiplicity import AdjustOver, Alternative, Question
from ..followups.pair_sizes import PairEffect
from ..followups.pairs import ProcedureName
from ..followups.records import Records
from ..formula.terms import spell
from ..io.read import as_frame
from .table import Table, Telling


class Questions:
    _result: Result
    _source: str | None
    _wording: Wording

    def _table(self, answer: asked.Answer, records: Records) -> Table:
        about = answer, self._result, self._wording
        telling = Telling(
            self._wording, partial(asked.typeset, *about), partial(asked.paragraphs, *about), self._source
        )
        return Table.of(records.frame(), telling)

    def _grid(self, factor: Names, by: Names, at: At = None, every: bool = False) -> Grid:
        return grid(self._result.model.design, factor, by, at, every)

    def posthoc(
        self,
        factor: Names = None,
        by: Names = None,
        method: ProcedureName = "auto",
        control: Label | None = None,
        *,
        at: At = None,
        ratio: bool = False,
        alternative: Alternative = "two-sided",
        margin: float | None = None,
        effect: PairEffect = "d",
        adjust_over: AdjustOver = "by",
    ) -> Table:
        """Differences between levels, with the errors of the report's test.

        Args:
            factor: whose levels are compared; several as a list or "a:b". It may be left out when there is one.
            by: factors at each of whose levels the comparison is repeated. p is adjusted within each.
            method: "auto", "tukey", "games-howell", "dunnett", "scheffe", "bonferroni", "sidak", "holm",
                "fdr_bh", "dunn", "wilcoxon", "lsd", "duncan", "dunnett-t3" or "none".
            control: a level. Each other level is then compared with that one only.
            at: values of covariates at which the comparison is repeated, such as {"age": [30, 50]}.
            ratio: whether to give a / b: of geometric means after a logarithm, of odds or rates in a generalised
                model, and else of means.
            alternative: "two-sided"; or that a is "greater" or "less" than b.
            margin: the largest difference or ratio that does not matter. It adds `p_equivalence`, which with
                `alternative` is that of non-inferiority.
            effect: the size of a pair: "d", Hedges' "g", or within subjects "dz".
            adjust_over: "by" adjusts within each level of `by`, and "all" across them.

        Returns:
            A row for each pair: `a b estimate se statistic df p p_unadjusted ci_low ci_high effect_size effect_low
            effect_high method scale`, where `estimate` is a − b.

        >>> import anovakit as ak
        >>> report = ak.anova("y ~ group", ak.example("toxin"))
        >>> report.posthoc("group", control="Ctrl").estimate.round(2).tolist()
        [10.0, 19.83, 8.0]
        """
        result = self._result
        question = Question(ratio, alternative, margin, adjust_over)
        where = self._grid(factor, by, at)
        compared = pairs.posthoc(result.model, result.method, where, method, control, question, effect)
        return self._table(PairsFollowUp(compared), compared.records)

    def means(
        self,
        factors: Names = None,
        by: Names = None,
        back_transform: bool = True,
        *,
        at: At = None,
        null: float | None = None,
        alternative: Alternative = "two-sided",
    ) -> Table:
        """Marginal means: equal weights over the other factors, and covariates at their means.

        Args:
            factors: whose levels get a mean; by default every factor.
            by: further factors, which come first in the table.
            back_transform: whether the means of a transformed outcome are given in its own units.
            at: values of covariates, as in `posthoc`.
            null: a value to test each mean against. It adds `statistic` and `p`, the one-sample t test.
            alternative: "two-sided"; or that the mean is "greater" or "less" than `null`.

        Returns:
            A row for each level: the factors, `mean se df ci_low ci_high`. NaN where a mean is not estimable.

        >>> import anovakit as ak
        >>> ak.anova("y ~ group", ak.example("toxin")).means("group")["mean"].round(2).tolist()
        [13.0, 23.0, 32.83, 21.0]
        """
        result = self._result
        where = self._grid(factors, by, at, every=True)
        question = Question(alternative=alternative)
        records = means.means(result.model, result.method, where, back_transform, null, question)
        return self._table(asked.Means(records, back_transform, null, question), records)

    def contrast(
        self,
        factor: Names,
        weights: Weights | Mapping[str, Weights],
        by: Names = None,
        adjust: ContrastAdjustment = "bonferroni",
        *,
        at: At = None,
        ratio: bool = False,
        alternative: Alternative = "two-sided",
        margin: float | None = None,
        adjust_over: AdjustOver = "by",
    ) -> Table:
        """Test weighted sums of means.

        Args:
            factor: whose levels are weighted; several as a list or "a:b".
            weights: {level: weight} or a list in the levels' order; a family as a dict of those by name. For several
                factors, key the weights by tuples of levels, or give one dict a factor for their interaction contrast.
            by: factors at each of whose levels the test is repeated.
            adjust: within the family: "bonferroni", "scheffe", "holm", "sidak", "fdr_bh" or "none".
            at, ratio, alternative, margin, adjust_over: as in `posthoc`.

        Returns:
            A row for each contrast: `contrast estimate se statistic df p ci_low ci_high scale`.

        >>> import anovakit as ak
        >>> report = ak.anova("y ~ group", ak.example("toxin"))
        >>> report.contrast("group", {"T1": 0.5, "T3": 0.5, "Ctrl": -1}).estimate.round(2).tolist()
        [9.0]
        """
        result = self._result
        question = Question(ratio, alternative, margin, adjust_over)
        where = self._grid(factor, by, at)
        records = contrasts.contrast(result.model, result.method, where, weights, adjust, question)
        answer = asked.Estimates("contrast", spell(where.varied), records, question.adjustment(adjust), question)
        return self._table(answer, records)

    def simple_effects(
        self, factor: Names, by: Names = None, *, at: At = None, adjust_over: AdjustOver = "by"
    ) -> Table:
        """The test of one factor at each level of others.

        Args:
            factor: the factor to test; several, as "a:b", for their simple interaction.
            by: the factors that are held at each of their levels.
            at: values of covariates, as in `posthoc`.
            adjust_over: "all" adjusts p across the rows, by Holm's method.

        Returns:
            A row for each level of `by`, with the columns of `table`.

        >>> import anovakit as ak
        >>> report = ak.anova("score ~ method * gender", ak.example("teaching"))
        >>> report.simple_effects("method", by="gender").df1.tolist()
        [2.0, 2.0]
        """
        where = self._grid(factor, by, at)
        records = simple_effects.simple_effects(self._result.model, self._result.method, where, adjust_over)
        kind: Literal["simple_effects", "simple_interactions"] = "simple_effects"
        if len(where.varied) > 1:
            kind = "simple_interactions"
        return self._table(AtEachLevel(kind, spell(where.varied), records, adjust_over == "all"), records)

    def trend(
        self, factor: Names = None, by: Names = None, scores: Scores = None, adjust: ContrastAdjustment = "none"
    ) -> Table:
        """Orthogonal polynomial contrasts along a factor.

        Args:
            factor: the ordered factor. It may be left out when there is one.
            by: factors at each of whose levels the trend is repeated.
            scores: where the levels lie, in their order or by level. By default the numbers or dates in the
                levels, or else even steps.
            adjust: across the degrees, as in `contrast`.

        Returns:
            A row for each degree, with the columns of `contrast`.

        >>> import anovakit as ak
        >>> report = ak.anova("words ~ day", ak.example("recall"), wide=["day0", "day1", "day3", "day7"])
        >>> report.trend("day").contrast.tolist()
        ['linear', 'quadratic', 'cubic']
        """
        where = self._grid(factor, by)
        records = contrasts.trend(self._result.model, self._result.method, where, scores, adjust)
        return self._table(asked.Estimates("trend", spell(where.varied), records, adjust), records)

    def slopes(self, covariate: str | None = None, by: Names = None, pairs: bool = False, *, at: At = None) -> Table:
        """A covariate's slope, at its mean, in each group.

        Args:
            covariate: a numeric column of the model. It may be left out when there is one.
            by: the factors that make the groups. If the model gives them one slope, the one that lets them
                differ is fitted. A numeric moderator is taken at its mean, and one SD to either side.
            pairs: whether to give the differences between the slopes instead.
            at: values of moderators, or of the covariate itself along a curve.

        Returns:
            A row for each group: `slope se statistic df p ci_low ci_high`; with `pairs`, the columns of `posthoc`.

        >>> import anovakit as ak
        >>> ak.regress("yield ~ clusters", ak.example("grapes")).slopes().slope.round(4).tolist()
        [0.0514]
        """
        name = slopes.covariate_or_only(self._result.model, covariate)
        records = slopes.slopes(self._result.model, self._result.method, name, by, pairs, at)
        if pairs:
            return self._table(asked.Estimates("slope_pair", name, records, records["method"][0]), records)
        return self._table(AtEachLevel("slopes", name, records), records)

    def johnson_neyman(self, effect: str, by: str) -> Table:
        """Where along a moderator an effect is significant.

        Args:
            effect: a covariate, for its slope; or a factor of two levels, for the first less the second.
            by: a covariate that interacts with it.

        Returns:
            A row for each stretch of the moderator's observed range: `low high significant sign`. `sign` is 0
            where the effect is not significant.

        >>> import anovakit as ak
        >>> two = ak.example("diets").query("diet != 'low-fat'")
        >>> ak.anova("after ~ diet * before", two).johnson_neyman("diet", by="before").columns.tolist()
        ['low', 'high', 'significant', 'sign']
        """
        model = self._result.model
        records = johnson_neyman(model, self._result.method, effect, by)
        variables = (*model.plan.factors, *model.study.covariates.means)
        effect, by = (resolve("variable", name, variables) for name in (effect, by))
        return self._table(Regions(effect, by, records), records)

    def letters(self, factor: Names = None, by: Names = None, method: ProcedureName = "auto") -> Table:
        """Means with letters: levels that share a letter do not differ significantly.

        Args:
            factor, by, method: as in `posthoc`.

        Returns:
            The columns of `means`, and `letters`, of which the highest level gets "a"; the average SE of a
            difference, `sed`, and least significant difference, `lsd`; and after a rank test `median mean_rank`.

        >>> import anovakit as ak
        >>> ak.anova("y ~ group", ak.example("toxin")).letters().letters.tolist()
        ['c', 'b', 'a', 'b']
        """
        records = letters.letters(self._result.model, self._result.method, self._grid(factor, by), method)
        return self._table(asked.Means(records), records)

    def predict(self, data: Data) -> pd.DataFrame:
        """The model's mean for new rows, on the scale of the formula's outcome.

        Args:
            data: a table with a column for each predictor.

        Returns:
            A row for each: `predicted se`, the confidence interval `ci_low ci_high`, and the interval
            `pi_low pi_high` for one new value.

        >>> import anovakit as ak
        >>> line = ak.regress("yield ~ clusters", ak.example("grapes"))
        >>> line.predict({"clusters": [100]}).predicted.round(2).tolist()
        [4.11]
        """
        return means.predict(self._result.model, self._result.method, as_frame(data))

    def influence(self) -> pd.DataFrame:
        """How far each row lies from the model, and how much it pulls on it.

        Returns:
            Under the labels of the user's rows: `fitted residual leverage standardized studentized cooks_d
            outlier influential`.

        >>> import anovakit as ak
        >>> ak.anova("y ~ group", ak.example("toxin")).influence().residual.round(2).tolist()[2:4]
        [-9.0, 4.0]
        """
        return influence.influence(self._result.model, self._result.method)

    def vif(self) -> pd.DataFrame:
        """Generalised variance inflation factors.

        Returns:
            A row for each between term: `term vif df vif_per_df`.

        >>> import anovakit as ak
        >>> ak.anova("score ~ method + gender", ak.example("teaching")).vif().vif.round(2).tolist()
        [1.0, 1.0]
        """
        return coefficients.vif(self._result.model).frame()

    def coefficients_as(self, coding: CoefficientCoding, reference: Reference = None) -> Table:
        """The coefficients in another coding.

        Args:
            coding: "treatment", "sum", "weighted", "means" or "standardized".
            reference: the level that gets no coefficient, or a dict of them by factor.

        Returns:
            The columns of `coefficients`.

        >>> import anovakit as ak
        >>> report = ak.anova("y ~ group", ak.example("toxin"))
        >>> report.coefficients_as("treatment", reference="T1").estimate.round(2).tolist()
        [23.0, -10.0, 9.83, -2.0]
        """
        records = coefficients.coefficients(self._result.model, self._result.method, coding, reference)
        tests = Records({**records.columns, "statistic": records["t"]})
        return self._table(asked.Estimates("coefficient", "", tests), records)

    def design_matrix(
        self, coding: MatrixCoding | Literal["means"] = "treatment", reference: Reference = None
    ) -> pd.DataFrame:
        """The columns behind `coefficients_as`.

        Args:
            coding: "treatment", "sum", "weighted" or "means".
            reference: as in `coefficients_as`.

        Returns:
            A column for each coefficient, under the labels of the user's rows.

        >>> import anovakit as ak
        >>> ak.anova("y ~ group", ak.example("toxin")).design_matrix().columns.tolist()
        ['Intercept', 'group[T1]', 'group[T2]', 'group[T3]']
        """
        return coefficients.design_matrix(self._result.model, coding, reference)
