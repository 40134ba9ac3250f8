"""The F test with one pooled error, and its corrections for sphericity."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..aliases import Array
from ..design.study import Study
from ..engines.distributions import f_tail
from ..engines.fit import Hypothesis
from ..engines.least_squares import PooledFit
from ..engines.model import Model
from ..engines.sphericity import Sphericity
from ..formula.terms import Term
from ..message import Message, statement
from .method import Method, Tests, no_correction
from .rscript import RFollowUp, RScript

# Each correction, by its name in `Report.sensitivity`.
_VARIANTS = {"uncorrected": "none", "gg": "gg", "hf": "hf"}


@dataclass(frozen=True)
class Classical(Method):
    name = "classical"
    needs = "a model without random terms"
    pools_errors = True

    # "none", "gg" or "hf"; or a rule that gives one of them for each outcome.
    correction: str | Callable[[Sphericity], Array] = "none"

    def suits(self, study: Study) -> bool:
        return not study.plan.is_mixed_model

    def _fit(self, model: Model) -> PooledFit:
        return model.pooled

    def _test(self, model: Model, hypothesis: Hypothesis) -> Tests:
        sums = model.sums_of(hypothesis)
        epsilon, applied = self._epsilon(model, hypothesis)
        df1 = sums.df * epsilon
        df2 = sums.df_error * epsilon
        return Tests(sums.F, df1, df2, f_tail(sums.F, df1, df2), applied, sums.eta2_partial)

    def _epsilon(self, model: Model, hypothesis: Hypothesis) -> tuple[Array, Array]:
        """The factor on both df, and the name of the correction."""
        if len(hypothesis.within) == 1:  # one contrast is spherical by itself
            return np.ones(model.outcomes), no_correction(model)
        sphericity = model.sphericity(hypothesis)
        applied = self.correction(sphericity) if callable(self.correction) else np.full(model.outcomes, self.correction)
        return np.select([applied == "gg", applied == "hf"], [sphericity.gg, sphericity.hf], 1.0), applied

    def _corrections(self, model: Model) -> dict[Term, str]:
        """What the first outcome gets, for each term that could be corrected."""
        correctable = {term: hypothesis for term, hypothesis in model.hypotheses.items() if len(hypothesis.within) > 1}
        return {term: str(self._epsilon(model, hypothesis)[1][0]) for term, hypothesis in correctable.items()}

    def title(self, model: Model) -> str:
        if not model.plan.terms:
            return "method.classical.one_sample"
        if model.study.has_two_groups:
            return "method.classical.paired" if model.plan.repeated else "method.classical.t"
        return "method.classical"

    def variants(self, model: Model) -> dict[str, dict[Term, Tests]]:
        applied = self._corrections(model)
        variants = {}
        for name, correction in _VARIANTS.items():
            others = [term for term in applied if applied[term] != correction]
            variants[name] = {term: Classical(correction).test(model, model.hypotheses[term]) for term in others}
        return variants

    def remarks(self, model: Model, tests: dict[Term, Tests]) -> list[Message]:
        by_stratum: dict[Term, Message] = {}
        for term, applied in self._corrections(model).items():
            stratum = tuple(name for name in term if name in model.plan.repeated)
            sphericity = model.sphericity(model.hypotheses[term])
            if np.isnan(sphericity.gg[0]) or stratum in by_stratum:
                continue
            tested = "untested" if np.isnan(sphericity.p[0]) else "tested"
            evidence = statement(f"sphericity.{tested}", p=sphericity.p[0], epsilon=sphericity.gg[0])
            action = "kept" if applied == "none" else "corrected"
            cause = "chosen" if callable(self.correction) else "requested"
            correction = statement(f"correction.{applied}")
            key = f"sphericity.{action}.{cause}"
            by_stratum[stratum] = statement(key, term=stratum, correction=correction, evidence=evidence)
        return list(by_stratum.values())

    def r_code(self, script: RScript, follow_ups: Sequence[RFollowUp]) -> Iterator[str]:
        yield from script.classical_table(sorted(set(self._corrections(script.model).values())))
        yield from script.emmeans_follow_ups(follow_ups)
        yield from script.coefficients("summary(update(fit))")
