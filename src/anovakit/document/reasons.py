"""Why this test: each decision with its evidence and the argument that overrides it; and each check in words."""

import numpy as np
import pandas as pd

from ..analysis import policy
from ..analysis.checks import SHAPIRO_MOST, Check
from ..analysis.findings import Findings
from ..analysis.review import Review
from ..analysis.sensitivity import permutes
from ..formula.terms import spell
from .notes import words
from .numbers import fixed, joined, p_is, share
from .vocabulary import CHECKS, CORRECTIONS, capital, df_name, ss_name, term_name, test_name

ASSUMPTIONS = ("check", "term", "statistic", "df1", "df2", "p", "verdict", "detail")
_SKIPPED = {
    "needs_rows": "needs the rows",
    "exact_fit": "the model fits exactly",
    "too_few": "too few residuals",
    "small_cells": "too few rows a cell",
    "few_subjects": "too few subjects for so many cells",
    "no_variation": "too little variation",
    "saturated": "the model already has every mean",
}
_MEANING = {
    "shapiro": "normality",
    "levene": "equal variances; median-centred",
    "breusch_pagan": "constant variance",
    "box_m": "equal covariances",
    "mauchly": "sphericity",
    "rank_spread": "equal spread, for Friedman's test",
    "rank_sphericity": "sphericity, for Friedman's test",
    "slopes": "one slope for all groups",
    "curvature": "linear and additive; squared fitted values",
}
_ALTERNATIVES = {
    "classical": "pools the variances",
    "welch": "lets each group have its own variance",
    "hc3": "lets the variance differ from row to row",
    "kruskal": "compares ranks, not means",
    "friedman": "compares ranks, not means",
    "permutation": "does not assume normal errors",
    "uncorrected": "assumes sphericity",
    "gg": "is the stricter correction",
    "hf": "is the milder correction",
    "type 2": "weights the cells by their size",
    "type 3": "weights the cells equally, as SPSS and JASP do",
    "complete cases": "drops the incomplete subjects",
    "without outliers": "leaves out the unusual rows named in the notes",
}


def independence(found: Findings) -> str:
    plan = found.plan
    if plan.formula.random and not plan.subject:
        return f"rows are assumed independent apart from {joined(spell(term.group) for term in plan.formula.random)}"
    return f"{'subjects' if plan.subject else 'rows'} are assumed independent of each other"


def _shape(check: Check) -> str:
    return f"skewness {fixed(check.facts['skewness'][0])}, excess kurtosis {fixed(check.facts['kurtosis'][0])}"


def _detail(found: Findings, check: Check) -> str:
    if check.name == "independence":
        return f"cannot be tested; {independence(found)}"
    if check.skipped == "too_many":
        return f"over {SHAPIRO_MOST:,} residuals; {_shape(check)}"
    if np.isnan(check.p[0]):
        return _SKIPPED[check.skipped]
    if check.name == "shapiro":
        return f"normality; skewness {fixed(check.facts['skewness'][0])}"
    if check.name == "mauchly":
        return f"sphericity; ε = {share(check.facts['epsilon'][0])}"
    return _MEANING[check.name]


def assumptions(found: Findings) -> pd.DataFrame:
    rows = []
    for check in found.checks:
        p = float(check.p[0])
        verdict = "not run" if np.isnan(p) else "violated" if p < policy.LEVEL else "ok"
        df = (np.nan, np.nan) if np.isnan(p) else (float(check.df1), float(check.df2))
        rows.append((check.name, check.term, float(check.statistic[0]), *df, p, verdict, _detail(found, check)))
    return pd.DataFrame(rows, columns=ASSUMPTIONS)


def _evidence(check: Check) -> str:
    if check.skipped == "too_many":
        return _shape(check)
    text = f"{CHECKS[check.name]}{f' by {check.term}, median-centred' * (check.name == 'levene')}, {p_is(check.p[0])}"
    if check.name == "levene" and np.isfinite(ratio := check.facts["ratio"][0]):
        return f"{text}; largest SD {fixed(ratio, 1)} times the smallest"
    return f"{text}; skewness {fixed(check.facts['skewness'][0])}" if check.name == "shapiro" else text


def _because(found: Findings, rule: str) -> str:
    spread, sizes = [c for c in found.analysis.spread if not np.isnan(c.p[0])], found.study.cells.n
    worst = min(spread, key=lambda check: check.p[0], default=None)
    if rule == "unequal_spread" and worst:
        return f"the {'covariances' if worst.name == 'box_m' else 'variances'} differ ({_evidence(worst)})"
    if rule == "not_normal":
        return f"the residuals are not normal ({_evidence(found.analysis.shape[0])})"
    if rule == "unconfirmed":
        return (
            "the classical test finds an effect that holds only if the variances are equal, and a check"
            f"{f' ({_evidence(worst)})' if worst else ''} cannot vouch for that"
        )
    return (
        f"the groups differ in size ({sizes.min():,} to {sizes.max():,}), which makes the classical test "
        "sensitive to differences in variance that a check would miss"
    )


def _method(found: Findings) -> list[str]:
    rule, name = found.rule, capital(test_name(found))
    if rule.name == "requested":
        return [f'{name} was used as requested (method="{rule.method}").']
    if rule.name == "mixed":
        why = "the formula has random terms"
        if found.plan.subject:
            why = 'it keeps the subjects with incomplete cells. For the complete subjects alone pass missing="drop"'
        if found.plan.unstructured:
            name += " with an unstructured covariance, which needs no sphericity,"
        few = 'Kenward-Roger df hold the error rate with few subjects. For the others pass df_method="satterthwaite".'
        return [f"{name} was used because {why}.", *[few] * (df_name(found) == "Kenward-Roger")]
    earlier = found.analysis.rules[: found.analysis.chosen[0]]
    blocked = next((other for other in earlier if other.applies[0]), None)
    said = []
    if blocked and found.analysis.obstacle:
        wanted = capital(test_name(found, blocked.method))
        cause = words(found.analysis.obstacle)
        said.append(f"{wanted} was called for because {_because(found, blocked.name)}, but cannot be used. {cause}.")
    if rule.name != "default":
        override = 'For the ordinary F test pass method="classical".'
        return [*said, f"{name} was used because {_because(found, rule.name)}. {override}"]
    if said:
        return [*said, f"{name} was used instead, and may be somewhat liberal."]
    ran = [c for c in (*found.analysis.spread, *found.analysis.shape[:1]) if c.p[0] >= policy.LEVEL]
    evidence = f" ({'; '.join(f'{CHECKS[c.name]} {p_is(c.p[0])}' for c in ran)})" if ran else ""
    other = policy.robust_method(found.plan) or policy.rank_method(found.plan) or "permutation"
    override = f' For {test_name(found, other)} pass method="{other}".' if other == "welch" or found.study.rows else ""
    return [f"{name} was used because no check called for another{evidence}.{override}"]


def _non_normal(found: Findings) -> list[str]:
    shape = found.analysis.shape[0]
    if found.method in ("kruskal", "friedman", "permutation") or not shape.p[0] < policy.LEVEL:
        return []
    beside = "; a permutation test stands beside it in the sensitivity table" if permutes(found) else ""
    return [f"The residuals are not normal ({_evidence(shape)}). The test of means was kept{beside}."]


def _corrections(found: Findings) -> list[str]:
    said, seen = [], set()
    for term, hypothesis in found.model.hypotheses.items():
        within = tuple(name for name in term if name in found.plan.repeated)
        if found.method != "classical" or len(hypothesis.within) < 2 or within in seen:
            continue
        seen.add(within)
        test, applied = found.model.sphericity(hypothesis), str(found.results[term].correction[0])
        if np.isnan(test.gg[0]):
            continue
        mauchly = "Mauchly's test could not be computed" if np.isnan(test.p[0]) else f"Mauchly {p_is(test.p[0])}"
        evidence = f"{mauchly}; Greenhouse-Geisser ε = {share(test.gg[0])}"
        done = "left uncorrected" if applied == "none" else f"corrected by {CORRECTIONS[applied]}"
        if found.options.correction != "auto":
            said.append(f"The df of {term_name(within)} were {done} as requested ({evidence}).")
        elif applied == "none":
            said.append(
                f'The df of {term_name(within)} were {done} ({evidence}). To correct them pass correction="gg".'
            )
        else:
            said.append(
                f"The df of {term_name(within)} were {done} because sphericity is in doubt ({evidence}). "
                'For the uncorrected test pass correction="none".'
            )
    return said


def _small_samples(found: Findings) -> list[str]:
    boxed = [term for term, result in found.results.items() if result.correction[0] == "box"]
    risky = [
        t for t, h in found.model.hypotheses.items() if t not in boxed and found.model.is_unsteady(h, found.method)
    ]
    few = "The groups are small for so many df"
    said = [f"{few}, so {joined(map(term_name, boxed))} got Box's approximation, which keeps the variances unpooled."]
    warned = [
        f"{few}, so the test of {joined(map(term_name, risky))} may be far too liberal. "
        'For a safer one pass method="auto".'
    ]
    return said * bool(boxed) + warned * bool(risky)


def decisions(found: Findings) -> tuple[str, ...]:
    said = [*_method(found), *_small_samples(found), *_non_normal(found), *_corrections(found)]
    if len(found.plan.terms) > 1:
        ss_type = found.options.ss_type
        meaning = {
            1: "each term is adjusted for those typed before it. For an order-free test pass ss_type=2",
            2: "each term is adjusted for all that do not contain it. For the default of SPSS and JASP pass ss_type=3",
            3: "each term is adjusted for all others, with sum coding. For the default of R's car pass ss_type=2",
        }[ss_type]
        said.append(f"Tests are {ss_name(ss_type)}: {meaning}.")
    return tuple(said)


def cautions(found: Findings, advice: bool = True) -> list[str]:
    """What a reader must know before the result, and what to do about it."""
    said = []
    for check in found.checks:
        if check.name == "slopes" and check.p[0] < policy.LEVEL:
            plan = found.plan
            added = " + ".join(":".join(_typed(name) for name in (*term, check.term)) for term in check.facts["groups"])
            said.append(
                f"The slope of {check.term} differs between the groups ({p_is(check.p[0])}), so the difference "
                f"between them depends on {check.term}."
                + f' To model that, use "{plan.formula.text} + {added}".'
                * advice
            )
    if found.leans_on_few_rows:
        said.append(
            "A few rows have great leverage. If their variance is larger than the others', no test on offer holds "
            "its false-positive rate, so treat a slope's p-value near the threshold as weak evidence."
        )
    if found.uncalibrated:
        said.append(
            "The residuals are skewed and the cells seem to differ in spread. No test that "
            "anovakit offers is sure to hold its false-positive rate here, so treat a p-value near the threshold "
            "as weak evidence." + " A transformed outcome, such as its logarithm, often helps." * advice
        )
    return said


def _typed(name: str) -> str:
    return name if name.replace(".", "_").isidentifier() or name.endswith(")") else f"`{name}`"


def robustness(review: Review) -> str:
    """One line: the conclusions hold under every other analysis, or which one disagrees and why it may."""
    table, alpha = review.sensitivity, review.found.options.alpha
    if table.empty:
        return ""
    against = table[~table["agrees"]]
    if against.empty:
        return f"The conclusions hold under every other analysis tried ({joined(table['test'].unique(), 12)})."
    parts = [
        f"{row.term} is {'' if row.p < alpha else 'not '}significant under “{row.test}” ({p_is(row.p, alpha)}), "
        f"which {_ALTERNATIVES[row.test]}"
        for row in against.head(3).itertuples()
    ]
    more = f"; {len(against) - 3} more disagree" if len(against) > 3 else ""
    return f"The conclusion depends on the analysis: {'; '.join(parts)}{more}."
