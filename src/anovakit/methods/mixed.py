"""F tests in a linear mixed model, fitted by REML."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

from ..design.study import Study
from ..engines.distributions import f_tail
from ..engines.effect_sizes import eta_squared
from ..engines.fit import Fit, Hypothesis
from ..engines.hypotheses import is_tested_at_means
from ..engines.model import Model
from ..formula.terms import RandomTerm, Term
from ..message import Message, statement
from .method import Method, Tests, no_correction
from .rscript import RFollowUp, RScript

if TYPE_CHECKING:
    from statsmodels.base.wrapper import ResultsWrapper

    from ..engines.mixed_effects import MixedFit


@dataclass(frozen=True)
class Mixed(Method):
    name = "mixed"
    needs = "random terms, or subjects with incomplete cells"
    has_sums_of_squares = False

    kenward_roger: bool = False  # otherwise the df are Satterthwaite's

    def suits(self, study: Study) -> bool:
        return study.plan.is_mixed_model

    def _fit(self, model: Model) -> Fit:
        from ..engines.mixed_effects import mixed_fit

        return Mixed().mixed_fit(model).with_kenward_roger() if self.kenward_roger else mixed_fit(model.pooled)

    def mixed_fit(self, model: Model) -> "MixedFit":
        return cast("MixedFit", self.fit(model))

    def _test(self, model: Model, hypothesis: Hypothesis) -> Tests:
        statistic, df1, df2 = self.fit(model).test(hypothesis)
        size = eta_squared(statistic, hypothesis.df, df2)
        return Tests(statistic, df1, df2, f_tail(statistic, df1, df2), no_correction(model), size)

    def error_df(self, model: Model, hypothesis: Hypothesis) -> float:
        return float(self.fit(model).test(hypothesis).df2[0])

    def title(self, model: Model) -> str:
        return "method.mixed.kenward_roger" if self.kenward_roger else "method.mixed"

    def remarks(self, model: Model, tests: dict[Term, Tests]) -> list[Message]:
        return [statement("kenward_roger")] if self.kenward_roger else []

    def native(self, model: Model) -> "ResultsWrapper":
        from ..engines.native import mixed_results

        if model.plan.unstructured:  # which statsmodels cannot fit
            return super().native(model)
        return mixed_results(model.study, self.mixed_fit(model))

    def r_code(self, script: RScript, follow_ups: Sequence[RFollowUp]) -> Iterator[str]:
        model = script.model
        ss_type = model.options.ss_type
        is_centred = is_tested_at_means(model.design, ss_type)
        tested = "at_means" if is_centred else "fit"
        if model.plan.unstructured:
            yield f"d$cell <- {script.combined(model.plan.within)}"
            yield from script.about_type_one("mmrm")
            table = f"car::Anova({tested}, type = {max(ss_type, 2)})"
        else:
            df = "Kenward-Roger" if self.kenward_roger else "Satterthwaite"
            if self.kenward_roger:
                yield "# pbkrtest uses the expected information and the report the observed, so df and p differ."
            yield f'emmeans::emm_options(lmer.df = "{df.lower()}", lmerTest.limit = Inf, pbkrtest.limit = Inf)'
            table = f'anova({tested}, type = {ss_type}, ddf = "{df}")'
        yield f"fit <- {self._r_fit(script, centred=False)}"
        if is_centred:
            yield f"at_means <- {self._r_fit(script, centred=True)}  # tests terms at the covariates' means"
        yield f"result <- {table}"
        yield "print(result)"
        yield from script.emmeans_follow_ups(follow_ups)
        yield from script.coefficients("summary(update(fit))")

    def _r_fit(self, script: RScript, centred: bool) -> str:
        plan = script.model.plan
        if not plan.unstructured:
            random = [_r_term(script, term) for term in plan.formula.random]
            return f"lmerTest::lmer({script.formula(plan.terms, *random, centred=centred)}, d)"
        df = ', method = "Kenward-Roger", vcov = "Kenward-Roger-Linear"' if self.kenward_roger else ""
        return f"mmrm::mmrm({script.formula(plan.terms, 'us(cell | unit)', centred=centred)}, d{df})"


def _r_term(script: RScript, term: RandomTerm) -> str:
    effects = ["1" if term.intercept else "0", *map(script.expression, term.slopes)]
    return f"({' + '.join(effects)} | {':'.join(script.names[name] for name in term.group)})"
