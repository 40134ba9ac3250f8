"""What a report looks into unasked: unusual rows, other analyses, and the follow-ups that a result calls for."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..aliases import Array
from ..formula.terms import Term, spell
from ..message import Message, message
from . import contrasts, means, pairs
from .coefficients import coefficients, overall_fit, vif
from .findings import Findings
from .influence import Diagnostics, diagnose
from .sensitivity import sensitivity

_MOST_LEVELS = 50  # past this, pairs and simple effects wait until they are asked for


@dataclass(frozen=True)
class FollowUp:
    kind: str  # "pairs", "simple_effects" or "slopes"
    term: Term  # the significant term that calls for it
    subject: str  # the factor or covariate that it is about
    by: tuple[str, ...]
    table: pd.DataFrame


class Review:
    def __init__(self, found: Findings) -> None:
        self.found, self.plan = found, found.plan

    @cached_property
    def diagnostics(self) -> Diagnostics | None:
        return None if self.found.study.rows is None else diagnose(self.found)

    @cached_property
    def coefficients(self) -> pd.DataFrame:
        return coefficients(self.found)

    @cached_property
    def fit(self) -> pd.Series:
        return overall_fit(self.found)

    @cached_property
    def sensitivity(self) -> pd.DataFrame:
        seen = self.diagnostics
        unusual = np.zeros(0, dtype=bool) if seen is None else (seen.outlier | seen.influential).max(1)
        return sensitivity(self.found, unusual)

    @cached_property
    def notes(self) -> tuple[Message, ...]:
        found, plan, notes = self.found, self.plan, list(self.found.analysis.notes)
        if (seen := self.diagnostics) is not None:
            unit = "subject" if plan.subject else "row"
            for kind, marks in (("outliers", seen.outlier), ("influential", seen.influential)):
                if marks.any():
                    notes.append(message(kind, unit=unit, rows=self._labels(marks.max(1))))
        if len(plan.covariates) > 1 and plan.formula.intercept and all(len(term) == 1 for term in plan.coded_terms):
            high = vif(found).query("vif_per_df > 10")
            notes += [message("collinear", terms=tuple(high["term"]), most=high["vif_per_df"].max())] * (len(high) > 1)
        if singular := [c.group for c in getattr(found.fit, "components", ()) if c.singular]:
            notes.append(message("boundary", groups=tuple(singular)))
        if not plan.formula.intercept:
            notes.append(message("no_intercept"))
        if crossed := dict.fromkeys(name for term in plan.terms for name in found.tested_at_zero(term)):
            notes.append(message("tested_at_zero", names=tuple(crossed)))
        if found.model.exact[0]:
            notes.append(message("exact"))
        elif not plan.is_mixed_model:
            flat = [spell(term) for term, line in found.model.sums.items() if line.ss_error[0] == 0]
            notes += [message("no_error", terms=tuple(flat))] * bool(flat)
        return tuple(notes)

    def _labels(self, marks: Array) -> tuple[object, ...]:
        study, at = self.found.study, np.flatnonzero(marks)
        at = at if study.order is None else at[study.order[at].argsort()]
        return tuple(dict.fromkeys(study.bound.rows.labels[at]))

    @cached_property
    def interactions(self) -> list[Term]:
        """The significant interactions that no larger significant one contains."""
        significant = [term for term in self.plan.terms if len(term) > 1 and self.found.significant(term)]
        return [term for term in significant if not any(set(term) < set(other) for other in significant)]

    @cached_property
    def follow_ups(self) -> list[FollowUp]:
        found, plan, chosen = self.found, self.plan, []
        for term in self.interactions[:4]:
            factors = tuple(name for name in term if name in plan.factors)
            if not factors or np.prod(found.study.sizes(factors)) > 4 * _MOST_LEVELS:
                continue
            if factors == term:
                nested = [name for name in term if name in found.model.design.coding.parents]
                factor = (nested[-1:] or [name for name in term if name not in plan.within] or [term[0]])[0]
                by = tuple(name for name in term if name != factor)
                chosen.append(FollowUp("simple_effects", term, factor, by, means.simple_effects(found, factor, by)))
            elif len(term) == len(factors) + 1:
                source = plan.formula.variables[next(name for name in term if name not in factors)].columns[0]
                chosen.append(FollowUp("slopes", term, source, factors, contrasts.slopes(found, source, factors)))
        for name in plan.factors:
            if (
                (name,) in plan.terms
                and found.significant((name,))
                and 3 <= len(found.study.levels[name]) <= _MOST_LEVELS
            ):
                chosen.append(FollowUp("pairs", (name,), name, (), pairs.posthoc(found, name)))
        return chosen
