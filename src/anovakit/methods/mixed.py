"""F tests in a linear mixed model, fitted by REML."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

from ..design.study import Study
from ..engines.distributions import f_tail
from ..engines.effect_sizes import eta_interval
from ..engines.fit import Fit, Hypothesis
from ..engines.model import Model
from ..formula.terms import RandomTerm, Term
from ..message import Message, statement
from .method import Method, Tests, no_correction
from .rscript import RPairs, RScript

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
        size = statistic * df1 / (statistic * df1 + df2)  # the eta squared that this F would have in an ANOVA
        return Tests(statistic, df1, df2, f_tail(statistic, df1, df2), no_correction(model), size)

    def size_interval(self, model: Model, hypothesis: Hypothesis, tests: Tests) -> tuple[float, float]:
        return eta_interval(tests.statistic[0], tests.df1[0], tests.df2[0], model.options.alpha)

    def title(self, model: Model) -> str:
        return "method.mixed.kenward_roger" if self.kenward_roger else "method.mixed"

    def remarks(self, model: Model, tests: dict[Term, Tests]) -> list[Message]:
        return [statement("kenward_roger")] if self.kenward_roger else []

    def native(self, model: Model) -> "ResultsWrapper":
        from ..engines.native import mixed_results

        if model.plan.unstructured:  # which statsmodels cannot fit
            return super().native(model)
        return mixed_results(model.study, self.mixed_fit(model))

    def r_code(self, script: RScript, pairs: Sequence[RPairs]) -> Iterator[str]:
        plan = script.model.plan
        ss_type = script.model.options.ss_type
        if plan.unstructured:
            df = ', method = "Kenward-Roger", vcov = "Kenward-Roger-Linear"' if self.kenward_roger else ""
            yield f"d$cell <- {script.combined(plan.within)}"
            yield f"fit <- mmrm::mmrm({script.formula(plan.terms, 'us(cell | unit)')}, d{df})"
            yield f"result <- car::Anova(fit, type = {max(ss_type, 2)})"
        else:
            random = [_r_term(script, term) for term in plan.formula.random]
            df = "Kenward-Roger" if self.kenward_roger else "Satterthwaite"
            yield f"fit <- lmerTest::lmer({script.formula(plan.terms, *random)}, d)"
            yield f'result <- anova(fit, type = {ss_type}, ddf = "{df}")'
            yield 'emmeans::emm_options(lmer.df = "satterthwaite", lmerTest.limit = Inf)'
        yield "print(result)"
        yield from script.emmeans_pairs(pairs)
        yield from script.coefficients("summary(update(fit))")


def _r_term(script: RScript, term: RandomTerm) -> str:
    effects = ["1" if term.intercept else "0", *map(script.expression, term.slopes)]
    return f"({' + '.join(effects)} | {':'.join(script.names[name] for name in term.group)})"
