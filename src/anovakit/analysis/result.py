"""Everything that one analysis found, as plain data. Costly parts are computed on first use.

Wording and drawing read this and compute nothing. `model` and `method` are there for a user's further questions.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from ..aliases import Array
from ..choice import reasons
from ..choice.check import Check, not_run
from ..choice.decision import Decision
from ..choice.dependence import SharedId, shared_id
from ..choice.random_slopes import Widening, widen
from ..choice.structure import structure
from ..engines.hypotheses import overall
from ..engines.model import Model
from ..followups.coefficients import coefficients, column_vifs
from ..followups.grid import grid
from ..followups.influence import Diagnostics
from ..followups.means import means
from ..followups.records import Records, Row
from ..followups.simple_effects import test_records
from ..formula.terms import spell
from ..message import Message, message, statement
from . import agenda, conclusions, descriptions, goodness, remarks
from .finding import Finding, OtherPairs, PairsFollowUp, Test
from .findings import findings
from .outline import Outline, outline
from .sensitivity import Sensitivity

_ASSUMPTIONS = ("check", "term", "statistic", "df1", "df2", "p", "verdict", "detail")
_SENSITIVITY = ("term", "test", "statistic", "df1", "df2", "p", "agrees")


class Result:
    def __init__(
        self,
        model: Model,
        decision: Decision,
        notes: tuple[Message, ...],
        widening: Widening | None = None,
        analyse_complete_cases: "Callable[[], Result] | None" = None,
    ) -> None:
        self.model = model
        self.decision = decision
        self.method = decision.method
        self.plan = model.plan
        self.tests = self.method.test_terms(model)
        self._early_notes = notes
        self._widening = widening
        self._others = Sensitivity(model, decision, self.tests, analyse_complete_cases)

    # The design and the decision

    @cached_property
    def outline(self) -> Outline:
        return outline(self.model, self.method)

    @property
    def method_title(self) -> Message:
        return message(self.method.title(self.model))

    @property
    def independence(self) -> Message:
        return reasons.independence(self.model, self.method)

    @cached_property
    def decisions(self) -> tuple[Message, ...]:
        """What was chosen, and on what evidence."""
        decisions = [
            *reasons.why_this_method(self.model, self.decision, self.checks),
            *reasons.about_random_slopes(self._widening.added if self._widening else ()),
            *reasons.about_normality(self.model, self.decision, self._others.permutes),
            *self.method.remarks(self.model, self.tests),
        ]
        if len(self.tests) > 1:
            decisions.append(statement(f"ss_type.{self.model.options.ss_type}"))
        return tuple(decisions)

    @cached_property
    def checks(self) -> list[Check]:
        checks = [check for kind in self.decision.checks for check in kind]
        if self.method.has_sums_of_squares:
            checks += structure(self.model, are_independent=not self.method.allows_autocorrelation)
        elif self.plan.formula.random and not self.plan.simplified:
            checks += (self._widening or widen(self.model, add=False)).checks
        untestable = not_run("independence", "design", 1, "untestable")
        return [*checks, self._shared_id.check if self._shared_id else untestable]

    @cached_property
    def _shared_id(self) -> SharedId | None:
        return shared_id(self.model)

    @cached_property
    def cautions(self) -> tuple[Message, ...]:
        """What limits the result."""
        dependence = [remarks.about_shared_id(self._shared_id, self.tests)] if self._shared_id else []
        return (*dependence, *remarks.cautions(self.model, self.decision, self.checks, self.tests))

    @cached_property
    def notes(self) -> tuple[Message, ...]:
        """What was dropped, averaged or noticed."""
        about_rows = remarks.about_rows(self.model.study, self.diagnostics) if self.diagnostics else ()
        # A caution says more about a shared id than the note of suspicion does.
        early = [note for note in self._early_notes if not (note.key == "repeating_id" and self._shared_id)]
        return (*early, *about_rows, *remarks.about_model(self.model, self.method))

    # What was found

    @cached_property
    def findings(self) -> list[Finding]:
        return findings(self.model, self.method, self._others)

    @cached_property
    def one_sample(self) -> Row | None:
        """The mean and its test against 0, for a model of nothing else."""
        if self.plan.terms or self.plan.is_generalised:
            return None
        (row,) = means(self.model, self.method, grid(self.model.design, (), every=True), back_transform=False).rows()
        return row | {"sd": np.sqrt(self.model.pooled.sigma[0, 0, 0])}

    @cached_property
    def other_pairs(self) -> list[OtherPairs] | None:
        """None where the report shows pairs that were too many to check."""
        shown = [item for finding in self.findings for item in finding.follow_ups]
        return self._others.pairs([item.pairs for item in shown if isinstance(item, PairsFollowUp)])

    @cached_property
    def marginal_means(self) -> list[Records]:
        """Of each factor of interest, where they are not just the observed means."""
        plan = self.plan
        if plan.regression or (plan.is_one_way and not self.model.way_back):
            return []
        significant = [plan.sources(finding.terms[0]) for finding in self.findings if finding.significant]
        alone = [name for name in plan.factors if agenda.stands_alone(self.model, name, significant)]
        shown = [name for name in alone if (name,) in self.tests and agenda.has_few_means(self.model, name)]
        return [means(self.model, self.method, grid(self.model.design, name)) for name in shown]

    # The tables

    @cached_property
    def table(self) -> Records:
        named = [(spell(term), self.model.hypotheses[term], test) for term, test in self.tests.items()]
        return test_records(self.model, self.method, named)

    @cached_property
    def classical(self) -> Records:
        if self.method.has_sums_of_squares:
            return descriptions.classical_table(self.model)
        return self.complete_cases.classical if self.complete_cases else descriptions.tests_without_sums(self.tests)

    @cached_property
    def effect_sizes(self) -> Records:
        return descriptions.sizes(self.model, self.method, self.tests)

    @cached_property
    def assumptions(self) -> Records:
        """Its `detail` column holds messages."""
        rows = []
        for check in self.checks:
            df = (float(check.df1), float(check.df2)) if check.ran else (np.nan, np.nan)
            detail = reasons.detail(check, self.independence)
            rows.append((check.name, check.term, check.statistic[0], *df, check.p[0], check.verdict, detail))
        return Records.of(_ASSUMPTIONS, rows)

    @cached_property
    def sphericity(self) -> Records:
        return descriptions.sphericity_table(self.model)

    @cached_property
    def descriptives(self) -> Records:
        return descriptions.descriptives(self.model.study, self.model.options.alpha)

    @cached_property
    def descriptives_by_term(self) -> list[Records]:
        """One table where the model has a mean for each cell; else one for each term's groups."""
        if len(self.plan.crossings) < 2:
            return [self.descriptives]
        return [
            descriptions.descriptives(self.model.study, self.model.options.alpha, part) for part in self.plan.crossings
        ]

    @cached_property
    def overall_test(self) -> Test | None:
        """That the model explains nothing. Each stratum of a repeated design has its own error, and so none."""
        hypothesis = overall(self.model.design)
        if not hypothesis.df or self.plan.repeated:
            return None
        method = self.method.for_estimates
        return conclusions.first_test(self.model, method, method.test(self.model, hypothesis))

    @cached_property
    def coefficients(self) -> Records:
        """Without those of an absorbed term."""
        return coefficients(self.model, self.method, in_brief=True)

    @cached_property
    def every_coefficient(self) -> Records:
        return coefficients(self.model, self.method) if self.model.design.absorbed else self.coefficients

    @cached_property
    def betas(self) -> Array:
        """The standardized value of each coefficient, where it has one."""
        terms = self.coefficients["term"]
        plan = self.plan
        if plan.is_generalised or plan.repeated or not (plan.terms and self.model.study.has_rows):
            return np.full(len(terms), np.nan)
        table = coefficients(self.model, self.method, "standardized", in_brief=True)
        by_term = dict(zip(table["term"], table["estimate"], strict=True))
        return np.array([by_term.get(term, np.nan) for term in terms])

    @cached_property
    def column_vifs(self) -> Array:
        return column_vifs(self.model)

    @cached_property
    def goodness(self) -> dict[str, float]:
        return goodness.goodness(self.model, self.method, self.overall_test)

    @cached_property
    def variance_components(self) -> Records:
        return goodness.variance_components(self.method.fit(self.model))

    @cached_property
    def sensitivity(self) -> Records:
        rows = [
            (spell(term), name, test.statistic, test.df1, test.df2, test.p, agrees)
            for term in self.tests
            for name, _, test, agrees in self._others.alternatives(term)
        ]
        return Records.of(_SENSITIVITY, rows)

    @property
    def diagnostics(self) -> Diagnostics | None:
        return self._others.diagnostics

    @property
    def complete_cases(self) -> "Result | None":
        """The analysis of the complete subjects, beside a model that keeps them all."""
        return self._others.complete_cases
