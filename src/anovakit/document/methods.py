"""The design read back in plain words, and a methods paragraph made from what was done."""

import re
from importlib.metadata import version
from platform import python_version

import numpy as np

from .. import __version__
from ..analysis.findings import Findings
from ..analysis.review import Review
from ..design.reduce import combine
from ..errors import listing
from ..formula.terms import spell
from ..io.columns import label
from .notes import words
from .numbers import counted, joined, span
from .reasons import decisions, independence
from .vocabulary import CHECKS, PAIRS, capital, design_name

_EXCLUSIONS = ("rows_dropped", "subjects_dropped", "trials_averaged", "attrition", "no_unstructured", "outliers")
_ADVICE = re.compile(r"\s(?:For|To|Otherwise)\b[^.]*?\bpass \w+=\S+\.$|\s\(method=\S+\)")


def design(found: Findings) -> str:
    study, plan, parts = found.study, found.plan, []
    for name in plan.factors:
        kind = "a within-subject" if name in plan.within else "a between-subject" if plan.within else "a"
        levels = study.levels[name]
        parts.append(f"{name} is {kind} factor with {len(levels):,} levels ({listing(map(label, levels), 6)})")
    if plan.covariates:
        one, many = ("a numeric predictor", "numeric predictors") if plan.regression else ("a covariate", "covariates")
        parts.append(f"{joined(plan.covariates)} {f'is {one}' if len(plan.covariates) == 1 else f'are {many}'}")
    for term in plan.formula.random:
        effects = ["intercept"] * term.intercept + [f"slope of {name}" for name in term.slopes]
        parts.append(f"each {spell(term.group)} has a random {joined(effects)}")
    size = counted(study.n, "subject" if plan.subject else "row")
    if plan.subject and plan.is_mixed_model:
        subjects = combine([study.bound.rows.codes[name] for name in plan.subject], study.n)[1]
        size = f"{counted(study.n, 'value')} from {counted(subjects, 'subject')}"
    elif plan.coded:
        least, most = study.cells.n.min(), study.cells.n.max()
        size += f", {span(least, most)} in each {'group' if len(plan.coded) == 1 else 'cell'}"
    return f"The outcome is {plan.outcome}; {'; '.join(parts)}. N = {size}."


def methods(review: Review) -> str:
    found, plan = review.found, review.plan
    ran = dict.fromkeys(CHECKS[check.name] for check in found.checks if not np.isnan(check.p[0]))
    followed = dict.fromkeys(PAIRS[item.table["method"].iloc[0]] for item in review.follow_ups if item.kind == "pairs")
    packages = ["statsmodels", *["pingouin"] * found.model.uses_pingouin, "scipy", "pandas"]
    name = design_name(plan)
    sentences = [
        f"The data were analysed by {name[0].lower()}{name[1:]}, with α = {f'{found.options.alpha:g}'.lstrip('0')}.",
        design(found),
        *(words(item) for item in review.notes if item.key in _EXCLUSIONS),
        f"These checks were run: {joined(ran)}." if ran else "",
        f"{capital(independence(found))}.",
        *decisions(found),
        f"Levels were compared by {joined(followed)}." if followed else "",
        f"The software was anovakit {__version__} on Python {python_version()}, with "
        f"{joined(f'{package} {version(package)}' for package in packages)}.",
    ]
    return " ".join(_ADVICE.sub("", sentence) for sentence in sentences if sentence)
