"""Results as APA 7 sentences. Each is made from a table row and a whole-sentence template."""

from itertools import combinations
from typing import Any

import numpy as np

from ..analysis import means
from ..analysis.findings import Findings
from ..analysis.options import RANKED, ROBUST
from ..analysis.review import FollowUp, Review
from ..engines.effect_sizes import eta_interval
from ..formula.terms import Term
from ..io.columns import label
from .numbers import counted, degrees, fixed, interval, joined, level, p_is, places_for, share
from .reasons import cautions
from .vocabulary import CORRECTIONS, PAIRS, SIZES, capital, term_name, test_name

_MOST_LISTED = 15


def statistics(row: Any, alpha: float) -> str:
    """ "F(3, 15) = 26.09, p < .001", from a row of `Report.table`."""
    value, p = fixed(row.statistic), p_is(row.p, alpha)
    if row.test in RANKED:
        return f"{'H' if row.test == 'kruskal' else 'χ²'}({degrees(row.df1)}) = {value}, {p}"
    if row.test == "permutation":  # its p does not come from the df
        return f"F = {value}, permutation {p}"
    return f"F({degrees(row.df1)}, {degrees(row.df2)}) = {value}, {p}"


def _size(found: Findings, position: int, row: Any) -> str:
    alpha, size = found.options.alpha, row.effect_size
    if row.test in RANKED:  # both sizes are a partial eta squared of the ranks
        df2 = found.model.pooled.df * (row.df1 if row.test == "friedman" else 1)
        low, high = eta_interval(size / (1 - size) * df2 / row.df1 if size < 1 else np.inf, row.df1, df2, alpha)
        name = f"approximate {level(alpha)}"
    else:
        low, high = found.effect_sizes[["ci_low", "ci_high"]].iloc[position]
        name = level(alpha)
    text = f"{'classical ' * (row.test in ROBUST)}{SIZES[row.effect_size_name]} = {share(size)}"
    return text if np.isnan(low) else f"{text}, {name} [{share(low)}, {share(high)}]"


def result(review: Review, term: Term) -> str:
    """The test of a term, and the direction of a single difference or slope."""
    found = review.found
    position = found.plan.terms.index(term)
    row, outcome = next(found.table.iloc[position:].itertuples()), found.plan.outcome
    if np.isnan(row.p):
        return f"The effect of {term_name(term)} could not be tested."
    verdict = "statistically significant" if found.significant(term) else "not statistically significant"
    numbers = f"{statistics(row, found.options.alpha)}, {_size(found, position, row)}"
    corrected = f" ({CORRECTIONS[row.correction]} corrected)" if row.correction != "none" else ""
    parents = found.model.design.coding.parents.get(term[-1], ())
    if row.test in RANKED:
        sentence = f"The difference in the ranks of {outcome} between levels of {term[0]} was {verdict}, {numbers}."
    elif set(parents) == set(term[:-1]) and parents:
        sentence = f"The effect of {term[-1]} within {joined(parents)} was {verdict}, {numbers}."
    elif not found.plan.formula.intercept and found.model.tests_the_constant(term):
        return f"The departure of the means of {term_name(term)} from zero was {verdict}, {numbers}."
    elif len(term) > 1 and not _has_margins(found, term):
        sentence = f"The combined effect of {joined(term)}, with their interaction, was {verdict}, {numbers}."
    elif len(term) > 1:
        sentence = f"The {term_name(term)} interaction was {verdict}{corrected}, {numbers}."
    elif term[0] in found.plan.covariates:
        sentence = f"The association of {term[0]} with {outcome} was {verdict}, {numbers}."
    else:
        sentence = f"The effect of {term[0]} on {outcome} was {verdict}{corrected}, {numbers}."
    if at_zero := found.tested_at_zero(term):
        return f"Where {joined(at_zero)} is 0, t{sentence[1:]}"
    return f"{sentence} {_direction(review, term)}".strip() if len(term) == 1 else sentence


def _has_margins(found: Findings, term: Term) -> bool:
    return all(margin in found.plan.terms for margin in combinations(term, len(term) - 1))


def _direction(review: Review, term: Term) -> str:
    found, name = review.found, term[0]
    if name in found.plan.covariates:
        if any(name in other and len(other) > 1 for other in found.plan.terms):
            return ""
        rows = review.coefficients[review.coefficients["term"] == name]
        if rows.empty or np.isnan(rows["estimate"].iloc[0]):
            return ""
        row = next(rows.itertuples())
        places, sign = places_for(row.se, row.estimate), "positive" if row.estimate > 0 else "negative"
        bounds = f"{level(found.options.alpha)} {interval(row.ci_low, row.ci_high, places)}"
        return f"The estimated slope was {sign}, b = {fixed(row.estimate, places)}, {bounds}."
    if len(found.study.levels[name]) != 2 or not found.significant(term):
        return ""
    levels, outcome = [label(value) for value in found.study.levels[name]], found.plan.outcome
    if found.method in RANKED:
        from_ranks = found.fit.estimate(found.model.design.coordinates(means.level_rows(found, name)))[0]
        high, medians = int(from_ranks.argmax()), found.descriptives["median"].to_numpy()
        shown = [f"{text} (Mdn = {fixed(m, places_for(*medians))})" for text, m in zip(levels, medians, strict=True)]
        return f"Ranks were higher for {shown[high]} than for {shown[1 - high]}."
    table = means.means(found, name, back_transform=False)
    if table["mean"].isna().any():
        return ""
    high, places = int(table["mean"].argmax()), places_for(*table["se"])
    shown = [
        f"{text} (M = {fixed(mean, places)}, SE = {fixed(se, places)})"
        for text, mean, se in zip(levels, table["mean"], table["se"], strict=True)
    ]
    kind = "adjusted mean" if found.plan.covariates else "mean" if found.plan.is_one_way else "marginal mean"
    return f"The {kind} of {outcome} was higher for {shown[high]} than for {shown[1 - high]}."


def _where(follow_up: FollowUp, row: Any) -> str:
    return ", ".join(f"{name} = {label(value)}" for name, value in zip(follow_up.by, row[1:], strict=False))


def _pairs(found: Findings, follow_up: FollowUp) -> str:
    alpha, table = found.options.alpha, follow_up.table.dropna(subset="p")
    if table.empty:
        return ""
    method, different = PAIRS[table["method"].iloc[0]], table[table["p"] < alpha]
    if different.empty:
        return f"By {method}, no single pair of levels of {follow_up.subject} differed significantly."
    parts, places = [], places_for(*table["se"])
    for row in different.sort_values("p", kind="stable").head(_MOST_LISTED).sort_index().itertuples():
        sign = 1 if (row.effect_size if found.method in RANKED else row.estimate) > 0 else -1
        high, low = (row.a, row.b)[::sign]
        p = f"adjusted {p_is(row.p, alpha)}"
        if found.method in RANKED:
            numbers = f"{p}, r = {share(abs(row.effect_size))}"
        else:
            start, end = sorted((sign * row.ci_low, sign * row.ci_high))
            bounds = f"{level(alpha)} {interval(start, end, places)}"
            numbers = (
                f"difference = {fixed(abs(row.estimate), places)}, {bounds}, {p}, d = {fixed(abs(row.effect_size))}"
            )
        parts.append(f"for {label(high)} than for {label(low)} ({numbers})")
    what = f"the ranks of {found.plan.outcome} were" if found.method in RANKED else f"{found.plan.outcome} was"
    moving = [v for v in found.plan.covariates if any({v, follow_up.subject} <= set(t) for t in found.plan.terms)]
    where = f" at the mean of {joined(moving)}" if moving else ""
    text = f"By {method}{where}, {what} higher {'; '.join(parts)}."
    if len(different) > len(parts):
        text += f" Another {len(different) - len(parts)} pairs also differed significantly."
    if lost := len(follow_up.table) - len(table):
        text += f" {counted(lost, 'pair')} could not be estimated."
    rest = len(table) - len(different)
    if rest:
        text += (
            f" The other {'comparison was' if rest == 1 else f'{rest} comparisons were'} not statistically significant."
        )
    return text


def follow_up_text(found: Findings, follow_up: FollowUp) -> str:
    alpha, rows = (found.options.alpha, list(follow_up.table.dropna(subset="p").head(_MOST_LISTED).itertuples()))
    if follow_up.kind == "pairs":
        return _pairs(found, follow_up)
    if follow_up.kind == "slopes":
        parts = [
            f"{fixed(row.slope, places)}, {level(alpha)} {interval(row.ci_low, row.ci_high, places)}, "
            f"for {_where(follow_up, row)}"
            for row, places in ((row, places_for(row.se)) for row in rows)
        ]
        return f"The slope of {follow_up.subject} was {'; '.join(parts)}." if parts else ""
    parts = [
        f"{'' if row.p < alpha else 'not '}statistically significant for {_where(follow_up, row)}, "
        + statistics(row, alpha)
        for row in rows
    ]
    return f"The simple effect of {follow_up.subject} was {'; '.join(parts)}." if parts else ""


def overall(review: Review) -> str:
    """The fit of a regression as a whole."""
    fit, found = review.fit, review.found
    if found.plan.formula.random:
        explained = f"marginal R² = {share(fit['r2_marginal'])}, conditional R² = {share(fit['r2_conditional'])}"
        return f"The intraclass correlation was {share(fit['icc'])}; {explained}."
    if found.plan.is_mixed_model or not (found.plan.regression or not found.plan.factors):
        return ""
    explained = f"R² = {share(fit['r2'])}, adjusted R² = {share(fit['r2_adjusted'])}"
    test = f"F({degrees(fit['df1'])}, {degrees(fit['df2'])}) = {fixed(fit['F'])}, {p_is(fit['p'], found.options.alpha)}"
    about = "" if found.model.design.has_constant else " about zero (uncentred)"
    text = f"The model explained {100 * fit['r2']:.1f}% of the variation in {found.plan.outcome}{about}, {explained}"
    return f"{text}." if np.isnan(fit["p"]) else f"{text}, {test}."


def apa(review: Review, terms: tuple[Term, ...] | None = None) -> str:
    found, paragraphs = review.found, []
    if terms is None:
        opening = [f"{capital(test_name(found))} was used.", *cautions(found, advice=False), overall(review)]
        paragraphs.append(" ".join(opening).strip())
    for term in terms or found.plan.terms:
        follow_ups = [follow_up_text(found, item) for item in review.follow_ups if item.term == term]
        paragraphs.append(" ".join([result(review, term), *follow_ups]).strip())
    return "\n\n".join(paragraphs)
