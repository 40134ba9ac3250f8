"""Mechanical checks that a default report tells one story. They read only what a user can see."""

import re
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

import anovakit as ak

ALPHA = 0.05
NUMBER = r"-?[\d,]*\.?\d+(?:e[-+]\d+)?"
P = r"p ([=<>]) (\.\d+)"
ADVICE = re.compile(
    r"\b(pass \w+=|to (model|fit|test|keep) |try |treat a |consider|report\.\w|\w=\"|SPSS|JASP|afex|R's)", re.I
)
UNDERMINING = {
    "curvature": "curvature|add up",
    "bend": "curvature",
    "durbin_watson": "neighbours",
    "independence": "share a",
}


def number(text: str) -> float:
    return float(text.replace(",", ""))


def is_significant(relation: str, p: str) -> bool:
    return relation == "<" or (relation == "=" and float(p) < ALPHA)


def in_table(report: ak.Report) -> Iterator[str]:
    for row in report.table.dropna(subset="p").itertuples():
        if (row.ci_low > 0) != (row.p < ALPHA):
            yield f"{row.term}: p = {row.p} beside the lower limit {row.ci_low}"
        if (
            row.p > 0.5
            and row.df1 == 1
            and "eta" in row.effect_size_name
            and row.effect_size > 0.5 / np.nan_to_num(row.df2, nan=1)
        ):
            yield f"{row.term}: p = {row.p} beside the size {row.effect_size}"


def in_sentences(text: str) -> Iterator[str]:
    for verdict, relation, p, rest in re.findall(
        rf"was (not )?statistically significant[^.;]*?\) = {NUMBER}, [a-z ]*{P}(.{{0,70}})", text
    ):
        if is_significant(relation, p) == bool(verdict):
            yield f"a verdict against p {relation} {p}"
        size = re.match(rf", \S+ = ({NUMBER}), (?:approximate )?90% CI \[({NUMBER}), ({NUMBER})\]", rest)
        if size:
            value, low, high = map(number, size.groups())
            if not low <= value <= high or low == high or (low > 0) == bool(verdict):
                yield f"p {relation} {p}{size[0]}"
    for name, value, low, high, rest in re.findall(
        rf"(difference|b|ratio|OR) = ({NUMBER}), 95% CI \[({NUMBER}), ({NUMBER})\]([^;]{{0,45}})", text
    ):
        if not number(low) <= number(value) <= number(high):
            yield f"{value} outside [{low}, {high}]"
        test = re.match(rf", (?:[tz]\S* = {NUMBER}, |adjusted ){P}", rest)
        null = name in ("ratio", "OR")
        product = (number(low) - null) * (number(high) - null)
        if test and product and (product > 0) != is_significant(*test.groups()):
            yield f"[{low}, {high}] beside {test[0]}"
    for higher, lower in re.findall(
        rf"was higher [^();]*\((?:M|Mdn) = ({NUMBER})[^)]*\) than [^();]*\((?:M|Mdn) = ({NUMBER})", text
    ):
        if number(higher) < number(lower):
            yield f"higher for {higher} than for {lower}"
    for word, slope in re.findall(rf"slope was (positive|negative), b = ({NUMBER})", text):
        if (word == "negative") != slope.startswith("-"):
            yield f"a {word} slope of {slope}"
    if found := re.search(r"\b(nan|inf)\b|∞|= ,|\[,", text):
        yield f"an undefined number: {text[max(found.start() - 40, 0) : found.end()]}"


def in_directions(report: ak.Report) -> Iterator[str]:
    """The difference or slope in a sentence has the t of that sentence's F."""
    table = report.table
    for row in table[
        (table.df1 == 1) & table.df2.notna() & ~table.term.str.contains(":") & (table.p < ALPHA)
    ].itertuples():
        text = report.apa(row.term).split("\n\n")[-1]
        found = re.search(rf"(?:difference|b) = ({NUMBER}), 95% CI \[({NUMBER}), ({NUMBER})\]", text)
        if found and "curve" not in text and number(found[2]) * number(found[3]) < 0:
            yield f"{row.term} is significant beside {found[0]}"


def in_follow_ups(report: ak.Report) -> Iterator[str]:
    table = report.table
    factors = set(report.descriptives.columns)
    interactions = [set(term.split(":")) for term in table.term[table.p < ALPHA] if ":" in term]
    for shown in report.to_dict()["follow_ups"]:
        if shown["kind"] != "pairs":
            continue
        if not shown["by"] and any(shown["of"] in term and len(term & factors) > 1 for term in interactions):
            yield f"pairs of {shown['of']} are averaged over an interaction"
        if re.fullmatch("block|subject|rep", shown["of"], re.I) and not table.term.str.contains(":").any():
            yield "blocks are compared"
        for row in shown["rows"]:
            if not row["scale"]:
                yield "an estimate without its scale"
            null = row["scale"] == "ratio"
            if None not in (row["ci_low"], row["ci_high"], row["p"]) and (
                not row["ci_low"] <= null <= row["ci_high"]
            ) != (row["p"] < ALPHA):
                yield f"a pair's p = {row['p']} beside [{row['ci_low']}, {row['ci_high']}]"
        if any(row["estimate"] is None for row in shown["rows"]) and "not estimable" not in report.apa():
            yield "pairs that are not estimable go unmentioned"


def in_claims(report: ak.Report) -> Iterator[str]:
    printed = " ".join(str(report).split())
    opening = report.apa().split("\n\n")[0]
    violated = set(report.assumptions.query("verdict == 'violated'").check)
    for check in violated & set(UNDERMINING):
        if not re.search(UNDERMINING[check], opening) and not (check == "durbin_watson" and "curvature" in opening):
            yield f"{check} failed, and does not lead the result"
        if check != "durbin_watson" and "conclusions hold" in printed:
            yield f"the conclusions hold beside {check}"
    if violated and "no check called for another" in printed:
        yield "a violated check is denied"
    if "depends on the analysis" in printed and "However" not in report.apa():
        yield "the dissent is missing from the paper"
    paper = f"{report.apa()} {report.methods().split('The software was')[0]}"
    if found := ADVICE.search(paper):
        yield f"advice or a program in the paper: {found[0]}"


def under_changes(
    report: ak.Report, analyse: Callable[[pd.DataFrame], ak.Report], data: pd.DataFrame, covariates: list[str]
) -> Iterator[str]:
    """Rows and levels in reverse, and covariates in other units from another origin."""
    changed = data[::-1].copy()
    for name in changed.select_dtypes(["string", "object"]):
        changed[name] = pd.Categorical(changed[name], sorted(changed[name].dropna().unique(), reverse=True))
    for name in covariates:
        changed[name] = 4.0 * changed[name] + 128
    one, two = report.table, analyse(changed).table
    is_exact = one.test[0] != "mixed" and "marginal R" not in report.apa()
    if not np.allclose(one.p, two.p, rtol=1e-5 if is_exact else 2e-2, atol=1e-9, equal_nan=True):
        yield f"p moves from {one.p.tolist()} to {two.p.tolist()}"


def contradictions(report: ak.Report) -> list[str]:
    return [
        *in_table(report),
        *in_sentences(report.apa()),
        *in_directions(report),
        *in_follow_ups(report),
        *in_claims(report),
    ]
