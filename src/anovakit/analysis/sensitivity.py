"""Each term under the other defensible analyses."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from ..aliases import Array
from ..design.assemble import assemble
from ..engines.hypotheses import term_hypotheses
from ..errors import AnovakitError
from ..formula.terms import Term, spell
from . import guards, policy
from .findings import Findings
from .model import Result
from .pipeline import analyse_study

COLUMNS = ("term", "test", "statistic", "df1", "df2", "p", "agrees")
_ALWAYS_PERMUTE = 60  # values
_PERMUTE_IF_NOT_NORMAL = 600


def sensitivity(found: Findings, unusual: Array) -> pd.DataFrame:
    """`unusual` marks the units that are outliers or influential."""
    rows = []
    alternatives = list(_alternatives(found, unusual))
    for term in found.plan.terms:
        for name, results in alternatives:
            if term in results and not np.isnan(results[term].p[0] + found.results[term].p[0]):
                statistic, df1, df2, p = (float(values[0]) for values in results[term][:4])
                rows.append(
                    (spell(term), name, statistic, df1, df2, p, (p < found.options.alpha) == found.significant(term))
                )
    table = pd.DataFrame(rows, columns=COLUMNS)
    return table if rows else table.astype(dict.fromkeys(COLUMNS[2:6], float) | {"agrees": bool})


def permutes(found: Findings) -> bool:
    """Whether the data are small enough, or odd enough, for a permutation test to stand beside the report's."""
    if found.study.rows is None or found.plan.is_mixed_model or len(found.plan.terms) > 15:
        return False
    not_normal = found.analysis.shape[0].p[0] < policy.LEVEL
    return found.study.rows.y.size <= (_PERMUTE_IF_NOT_NORMAL if not_normal else _ALWAYS_PERMUTE)


def _alternatives(found: Findings, unusual: Array) -> Iterator[tuple[str, dict[Term, Result]]]:
    model, plan, method = found.model, found.plan, found.method

    if not plan.is_mixed_model:
        robust, ranks = policy.robust_method(plan), policy.rank_method(plan) if found.study.rows else None
        robust = robust if robust and guards.robust_obstacle(model, robust)[0][0] else None
        for other in ("classical", robust, ranks, "permutation" if permutes(found) else None):
            if other and other != method:
                yield other, {term: model.test_term(term, other) for term in plan.terms}
        spherical = [term for term, hypothesis in model.hypotheses.items() if len(hypothesis.within) > 1]
        for correction in ("none", "gg", "hf") if method == "classical" else ():
            others = [term for term in spherical if found.results[term].correction[0] != correction]
            name = "uncorrected" if correction == "none" else correction
            yield name, {term: model.test_term(term, method, correction) for term in others}
    if found.complete_cases is not None:
        yield "complete cases", found.complete_cases.results
    other_type = 3 if found.options.ss_type == 2 else 2
    # With a covariate in an interaction, Type III tests the others where it is 0, which is no fair rival.
    fair = other_type == 2 or not any(len(term) > 1 and set(term) & set(plan.covariates) for term in plan.coded_terms)
    if len(plan.terms) > 1 and fair and not (other_type == 3 and model.design.null.size):
        asked = term_hypotheses(model.design, other_type) if method != "permutation" else {}
        results = {term: model.test(hypothesis, method) for term, hypothesis in asked.items()}
        differs = {
            t: r for t, r in results.items() if not np.isclose(r.statistic, found.results[t].statistic, rtol=1e-6)
        }
        yield f"type {other_type}", differs
    if unusual.any():
        options = replace(found.options, method="auto" if plan.is_mixed_model else method)
        try:
            yield (
                "without outliers",
                Findings(analyse_study(assemble(found.study.bound.select(~unusual)), options)).results,
            )
        except AnovakitError:
            return  # what remains cannot be analysed, so there is no such alternative
