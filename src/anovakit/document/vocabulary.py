"""The names of designs, tests and terms."""

from ..analysis.findings import Findings
from ..design.study import Plan
from ..formula.terms import Term

CORRECTIONS = {"gg": "Greenhouse-Geisser", "hf": "Huynh-Feldt", "box": "Box"}
SIZES = {"eta2_partial": "η²p", "epsilon2": "ε²", "kendall_w": "W"}
PAIRS = {
    "tukey": "Tukey's test",
    "games-howell": "the Games-Howell test",
    "dunn": "Dunn's test with Holm's adjustment",
    "wilcoxon": "Wilcoxon signed-rank tests with Holm's adjustment",
    "holm": "t tests with Holm's adjustment",
    "dunnett": "Dunnett's test",
    "scheffe": "Scheffé's method",
    "bonferroni": "Bonferroni's adjustment",
    "sidak": "Šidák's adjustment",
    "fdr_bh": "Benjamini and Hochberg's adjustment",
    "none": "unadjusted tests",
}
CHECKS = {
    "shapiro": "Shapiro-Wilk",
    "levene": "Levene",
    "breusch_pagan": "Breusch-Pagan",
    "box_m": "Box's M",
    "mauchly": "Mauchly",
    "rank_spread": "Spread of ranks",
    "rank_sphericity": "Mauchly on ranks",
    "slopes": "Equal slopes",
    "curvature": "Curvature",
    "independence": "Independence",
}
_WAYS = {1: "One-way", 2: "Two-way", 3: "Three-way", 4: "Four-way"}


def term_name(term: Term) -> str:
    return " × ".join(term)


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def ss_name(ss_type: int) -> str:
    return f"Type {'I' * ss_type}"


def design_name(plan: Plan) -> str:
    if plan.is_mixed_model:
        return "Mixed model for repeated measures" if plan.subject else "Linear mixed model"
    if plan.regression or not plan.factors:
        return "Linear regression"
    kind = "ANCOVA" if plan.covariates else "ANOVA"
    if plan.within:
        kind = f"{'mixed' if plan.coded else 'repeated-measures'} {kind}"
    return f"{_WAYS.get(len(plan.factors), f'{len(plan.factors)}-way')} {kind}"


def df_name(found: Findings) -> str:
    return "Satterthwaite" if getattr(found.fit, "inflated", None) is None else "Kenward-Roger"


def test_name(found: Findings, method: str | None = None) -> str:
    """With its article, as the subject of a sentence that does not start with it."""
    method = method or found.method
    if method == "mixed":
        return f"a linear mixed model (REML, {df_name(found)} df)"
    return {
        "classical": "the classical F test",
        "welch": "Welch's ANOVA" if found.plan.is_one_way else "the Welch-James test",
        "hc3": "the F test with HC3 robust errors",
        "kruskal": "the Kruskal-Wallis test",
        "friedman": "Friedman's test",
        "permutation": "the Freedman-Lane permutation test",
    }[method]
