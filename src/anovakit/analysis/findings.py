"""The tables of one outcome's analysis, each computed on first use."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..aliases import Array
from ..design.reduce import cell_medians
from ..design.study import Study
from ..engines import effect_sizes
from ..engines.distributions import f_tail, t_critical
from ..engines.fit import Fit
from ..engines.hypotheses import contains
from ..errors import AnovakitError
from ..formula.terms import Term, spell
from . import checks, policy
from .checks import Check
from .model import Result, effect_size_name
from .options import RANKED
from .pipeline import Analysis, analyse_subjects, evidence

TABLE = ("term", "test", "statistic", "df1", "df2", "p", "correction", "effect_size", "effect_size_name")
CLASSICAL = ("term", "ss", "df", "ms", "F", "p", "ss_error", "df_error")
SPHERICITY = ("term", "W", "p", "eps_gg", "eps_hf", "p_gg", "p_hf")
_NO_SPHERICITY = pd.DataFrame(columns=SPHERICITY, dtype=float).astype({"term": str})
SHARES = ("eta2", "eta2_partial", "eta2_generalized", "omega2", "omega2_partial", "cohens_f")


def result_row(term: str, method: str, result: Result) -> tuple[Any, ...]:
    """A line of `Report.table`."""
    return (term, method, *(values[0].item() for values in result), effect_size_name(method))


def keyed(study: Study, names: tuple[str, ...], codes: Array, columns: dict[str, Any]) -> pd.DataFrame:
    """A table that starts with factor levels. A factor named like a result column gets the suffix `_level`."""
    keys = {}
    for name, column in zip(names, codes.T, strict=True):
        levels = study.levels[name]
        keys[f"{name}_level" if name in columns else name] = [levels[code] for code in column]
    return pd.DataFrame(keys | columns)


class Findings:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.model = analysis, analysis.model
        self.study, self.plan, self.options = self.model.study, self.model.plan, self.model.options
        self.rule = analysis.rules[analysis.chosen[0]]
        self.method = self.rule.method
        self.results: dict[Term, Result] = {term: self.model.test_term(term, self.method) for term in self.plan.terms}

    @property
    def fit(self) -> Fit:
        """The fit that follow-up tests inherit."""
        return self.model.fit(self.method)

    @property
    def means_method(self) -> str:
        """The method behind estimates in the outcome's units, which a rank test does not have."""
        return "classical" if self.method in (*RANKED, "permutation") else self.method

    @property
    def means_fit(self) -> Fit:
        return self.model.fit(self.means_method)

    @property
    def uncalibrated(self) -> bool:
        """Whether these data are of a kind for which no test was found to hold its level."""
        seen = evidence(self.model, self.analysis.shape, self.analysis.spread)
        return bool(policy.uncalibrated(seen)[0])

    @property
    def leans_on_few_rows(self) -> bool:
        """Even HC3 is liberal when the variance is largest at a few rows of high leverage."""
        design, plan = self.model.design, self.plan
        if not plan.covariates or policy.robust_method(plan) != "hc3" or self.study.rows is None:
            return False
        slopes = [term for term in plan.terms if set(term) & set(plan.covariates) and self.significant(term)]
        is_close = any(self.results[term].p[0] > self.options.alpha / 50 for term in slopes)
        return is_close and design.point_leverage.max() > max(0.15, 3 * design.rank / self.study.n)

    def tested_at_zero(self, term: Term) -> list[str]:
        """The covariates that interact with the term, where its test is adjusted for that interaction."""
        plan, ss_type = self.plan, self.options.ss_type
        if plan.repeated or ss_type == 1:
            return []
        larger = [other for other in plan.terms if set(term) < set(other)]
        adjusted_for = [other for other in larger if ss_type == 3 or not contains(plan, other, term)]
        return [name for name in plan.covariates if name not in term and any(name in other for other in adjusted_for)]

    def significant(self, term: Term) -> bool:
        return bool(self.results[term].p[0] < self.options.alpha)

    @cached_property
    def table(self) -> pd.DataFrame:
        rows = [result_row(spell(term), self.method, result) for term, result in self.results.items()]
        return pd.DataFrame(rows, columns=TABLE)

    @cached_property
    def complete_cases(self) -> "Findings | None":
        """The analysis of the complete subjects, beside a model that keeps them all."""
        if self.analysis.complete is None:
            return None
        try:
            return Findings(analyse_subjects(self.analysis.complete, replace(self.options, missing="drop")))
        except AnovakitError:
            return None

    @cached_property
    def classical(self) -> pd.DataFrame:
        if self.plan.is_mixed_model and self.complete_cases is not None:
            return self.complete_cases.classical
        rows: list[tuple[Any, ...]] = []
        for term, result in self.results.items():
            if self.plan.is_mixed_model:  # which has F tests, but no sums of squares
                rows.append(
                    (
                        spell(term),
                        np.nan,
                        result.df1[0],
                        np.nan,
                        result.statistic[0],
                        result.p[0],
                        np.nan,
                        result.df2[0],
                    )
                )
                continue
            line = self.model.sums[term]
            statistic, p = line.statistic[0], float(f_tail(line.statistic, line.df, line.df_error)[0])
            ss, df = line.ss[0], float(line.df)
            rows.append((spell(term), ss, df, ss / df, statistic, p, line.ss_error[0], line.df_error))
        return pd.DataFrame(rows, columns=CLASSICAL)

    @cached_property
    def effect_sizes(self) -> pd.DataFrame:
        terms = list(self.results)
        if self.plan.is_mixed_model:
            statistic, df, df_error = (np.array([r[i][0] for r in self.results.values()]) for i in range(3))
            found = dict.fromkeys(SHARES, np.full(len(terms), np.nan))
            ratio = statistic * df / df_error
            found |= {"eta2_partial": ratio / (1 + ratio), "cohens_f": np.sqrt(ratio)}
        else:
            lines = [self.model.sums[term] for term in terms]
            ss, df, error, df_error = (
                np.array([np.ravel(line[i])[0] for line in lines], dtype=float) for i in range(4)
            )
            statistic, pooled = np.array([line.statistic[0] for line in lines]), self.model.pooled
            found = effect_sizes.shares(
                ss,
                df,
                np.where(error > 0, error, np.nan),
                df_error,
                np.array([bool(set(term) & set(self.plan.repeated)) for term in terms]),
                float(np.trace(pooled.sigma[0])) * pooled.df,
                (pooled.sigma[0, 0, 0] * pooled.df, pooled.df) if self.plan.repeated else None,
                self.study.n,
            )
        limits = [
            effect_sizes.eta_interval(*test, self.options.alpha) for test in zip(statistic, df, df_error, strict=True)
        ]
        low, high = np.array(limits).reshape(-1, 2).T
        words = [effect_sizes.magnitude(share) for share in found["eta2_partial"]]
        return pd.DataFrame({"term": [*map(spell, terms)], **found, "ci_low": low, "ci_high": high, "magnitude": words})

    @cached_property
    def sphericity(self) -> pd.DataFrame:
        rows = []
        for term, hypothesis in self.model.hypotheses.items():
            if len(hypothesis.within) > 1:
                found = self.model.sphericity(hypothesis)
                corrected = (self.model.test_term(term, "classical", kind).p[0] for kind in ("gg", "hf"))
                rows.append((spell(term), found.W[0], found.p[0], found.gg[0], found.hf[0], *corrected))
        return pd.DataFrame(rows, columns=SPHERICITY) if rows else _NO_SPHERICITY

    @cached_property
    def checks(self) -> list[Check]:
        later = (check for run in (checks.mauchly, checks.slopes, checks.curvature) for check in run(self.model))
        independence = checks.not_run("independence", "design", 1, "untestable")
        return [*self.analysis.shape, *self.analysis.spread, *later, independence]

    @cached_property
    def descriptives(self) -> pd.DataFrame:
        study, plan, cells = self.study, self.plan, self.study.cells
        within = study.combinations(plan.repeated)
        codes = np.hstack([cells.codes.repeat(len(within), axis=0), np.tile(within, (len(cells.n), 1))])
        codes = codes[:, [(plan.coded + plan.repeated).index(name) for name in plan.factors]]
        n, mean, sd = cells.n.repeat(len(within)), cells.raw_mean.ravel(), np.sqrt(cells.raw_variance.ravel())
        medians = study.medians if study.rows is None else cell_medians(study.rows.y, cells.n)
        margin = t_critical(self.options.alpha, n - 1) * sd / np.sqrt(n)
        columns = {
            "n": n,
            "mean": mean,
            "sd": sd,
            "se": sd / np.sqrt(n),
            "median": np.full(len(n), np.nan) if medians is None else medians.ravel(),
            "ci_low": mean - margin,
            "ci_high": mean + margin,
        }
        order = np.lexsort(codes.T[::-1]) if plan.factors else np.arange(1)
        return keyed(study, plan.factors, codes[order], {name: values[order] for name, values in columns.items()})
