"""Likelihood-ratio tests in logistic and Poisson regression, and what stands in where those fail."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, cast

import numpy as np

from ..aliases import Array
from ..design.study import Study
from ..engines.distributions import f_critical, f_tail
from ..engines.exact_counts import ExactP, fisher, multinomial
from ..engines.fit import Fit, FRatio, Hypothesis
from ..engines.links import Link
from ..engines.model import Model
from ..engines.noncentrality import noncentrality
from .method import FIRST, Method, Tests, no_correction
from .rscript import RFollowUp, RScript, vector

if TYPE_CHECKING:
    from statsmodels.base.wrapper import ResultsWrapper

    from ..engines.generalised_fit import GeneralisedFit

_LARGE_DF = 1e9  # at which F is chi-squared over its df


@dataclass(frozen=True)
class Generalised(Method):
    name = "glm"
    needs = "a yes-or-no outcome, or counts"
    compares = "ratios"
    statistic = "chi2"
    effect_size = "cohens_w"
    pair_style = "z"
    assumes_normality = False
    has_sums_of_squares = False

    def suits(self, study: Study) -> bool:
        return study.plan.is_generalised

    def _fit(self, model: Model) -> Fit:
        from ..engines.generalised_fit import generalised_fit

        return generalised_fit(model.design, cast(Link, model.link))

    def generalised_fit(self, model: Model) -> "GeneralisedFit":
        return cast("GeneralisedFit", self.fit(model))

    def _in_its_model(self, model: Model, hypothesis: Hypothesis) -> Hypothesis:
        """A Type I test is of a model without the later terms, which least squares can leave unsaid."""
        if model.options.ss_type == 1 and any(hypothesis is own for own in model.hypotheses.values()):
            later = np.eye(model.design.rank)[hypothesis.between.argmax(1).max() + 1 :]
            return Hypothesis(hypothesis.between, hypothesis.within, later)
        return hypothesis

    def fit_for(self, model: Model, hypothesis: Hypothesis) -> Fit:
        from ..engines.generalised_fit import generalised_fit

        whole = self.generalised_fit(model)
        given = self._in_its_model(model, hypothesis).given
        if given is None or not len(given):
            return whole
        return replace(generalised_fit(model.design, whole.link, given), dispersion=whole.dispersion, df=whole.df)

    def _information(self, model: Model) -> float:
        """The N of Cohen's w: trials, or events."""
        _, rates, sizes = self.generalised_fit(model).data
        return float(sizes.sum() if model.plan.family == "binomial" else rates @ sizes)

    def _ratio(self, model: Model, hypothesis: Hypothesis) -> FRatio:
        return self.fit(model).test(hypothesis)

    def _test(self, model: Model, hypothesis: Hypothesis) -> Tests:
        ratio, df1, df2 = self._ratio(model, self._in_its_model(model, hypothesis))
        size = np.sqrt(ratio * df1 / self._information(model))
        p = f_tail(ratio, df1, df2)
        if np.isinf(df2[0]):
            return Tests(ratio * df1, df1, np.full(1, np.nan), p, no_correction(model), size)
        return Tests(ratio, df1, df2, p, no_correction(model), size)

    def size_interval(
        self, model: Model, hypothesis: Hypothesis, tests: Tests, outcomes: Array | slice = FIRST
    ) -> tuple[Array, Array]:
        alpha = model.options.alpha
        if not hypothesis.df or alpha >= 0.5:
            return np.full(1, np.nan), np.full(1, np.nan)
        count = self._information(model)
        df = tests.df1, np.nan_to_num(tests.df2, nan=_LARGE_DF)
        ratio = tests.effect_size**2 * count / hypothesis.df
        agrees = (f_tail(ratio, *df) < alpha) == (tests.p < alpha)  # an exact p has the last word
        low = noncentrality(np.where(agrees, ratio, f_critical(tests.p, *df)), *df, 1 - alpha)
        return np.sqrt(low / count), np.sqrt(noncentrality(ratio, *df, alpha) / count)

    def title(self, model: Model) -> str:
        return f"method.{self.name}.{model.plan.family}"

    def native(self, model: Model) -> "ResultsWrapper":
        from ..engines.native import generalised_results

        return generalised_results(model.study, self.generalised_fit(model).dispersion)

    def r_code(self, script: RScript, follow_ups: Sequence[RFollowUp]) -> Iterator[str]:
        model = script.model
        plan = model.plan
        fit = self.generalised_fit(model)
        is_quasi = np.isfinite(fit.df)
        _, sizes, _ = fit.rows
        family = f"{'quasi' * bool(is_quasi)}{plan.family}"
        yield f"d$size.0 <- {vector(sizes.tolist())}"
        formula = script.formula(plan.terms)
        extra = "weights = size.0"
        if plan.family == "poisson":
            yield f"d${script.outcome} <- round(d${script.outcome} * d$size.0)"
            formula, extra = script.formula(plan.terms, "offset(log(size.0))"), "weights = NULL"
        yield f"fit <- glm(terms({formula}, keep.order = TRUE), {family}, d, {extra}, control = list(epsilon = 1e-12))"
        if model.options.ss_type == 1:
            yield f'print(anova(fit, test = "{"F" if is_quasi else "LRT"}"))'
        else:
            statistic = "F" if is_quasi else "LR"
            yield f'print(car::Anova(fit, type = {model.options.ss_type}, test.statistic = "{statistic}"))'
        if len(fit.separated):
            yield from script.left_out(follow_ups, "the report's estimates are Firth's, and glm's are infinite")
            return
        yield from script.emmeans_follow_ups(follow_ups, f", offset = 0, df = {fit.df if is_quasi else 'Inf'}")
        yield from script.coefficients("summary(update(fit))")


@dataclass(frozen=True)
class Quasi(Generalised):
    """The variance is a multiple of the model's, estimated from Pearson's residuals."""

    name = "quasi"
    statistic = "F"
    pair_style = "quasi"

    def _fit(self, model: Model) -> Fit:
        return Generalised().generalised_fit(model).as_quasi()


@dataclass(frozen=True)
class Score(Generalised):
    """Rao's tests, which hold their level in sparse cells, where the likelihood ratio is liberal."""

    name = "score"

    def _fit(self, model: Model) -> Fit:
        return Generalised().fit(model)

    def _ratio(self, model: Model, hypothesis: Hypothesis) -> FRatio:
        statistic = self.generalised_fit(model).score(hypothesis)
        return FRatio(np.array([statistic / hypothesis.df]), np.array([float(hypothesis.df)]), np.array([np.inf]))

    def r_code(self, script: RScript, follow_ups: Sequence[RFollowUp]) -> Iterator[str]:
        yield from super().r_code(script, follow_ups)
        yield "# The report's tests are score tests, which R gives for the terms that no other contains."
        yield 'print(drop1(fit, test = "Rao"))'


@dataclass(frozen=True)
class Exact(Generalised):
    """For one factor. The statistic stays the likelihood ratio."""

    name = "exact"

    def _fit(self, model: Model) -> Fit:
        return Generalised().fit(model)

    def _table(self, model: Model) -> tuple[Array, Array]:
        """Each group's events, and its trials or exposure."""
        _, rates, sizes = self.generalised_fit(model).data
        return (rates * sizes).round().astype(int), sizes

    def _exact_p(self, model: Model) -> ExactP:
        if Exact not in model.tests:
            counts, sizes = self._table(model)
            is_binomial = model.plan.family == "binomial"
            table = np.array([counts, sizes.astype(int) - counts])
            model.tests[Exact] = fisher(table) if is_binomial else multinomial(counts, sizes)
        return cast(ExactP, model.tests[Exact])

    def _test(self, model: Model, hypothesis: Hypothesis) -> Tests:
        return super()._test(model, hypothesis)._replace(p=np.array([self._exact_p(model).p]))

    def test_kind(self, model: Model) -> str:
        return "chi2.exact" if self._exact_p(model).is_counted else "chi2.permuted"

    def r_code(self, script: RScript, follow_ups: Sequence[RFollowUp]) -> Iterator[str]:
        yield from super().r_code(script, follow_ups)
        counts, sizes = self._table(script.model)
        if script.model.plan.family == "binomial":
            table = f"cbind({vector(counts.tolist())}, {vector((sizes - counts).tolist())})"
            yield f"print(fisher.test({table}, workspace = 2e7))"
        else:
            yield "# The report's p is that of the exact multinomial test, which R's own packages lack."
