"""Result frames to tables of text."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import isnan
from typing import Any

import pandas as pd

from ..analysis.coefficients import total_ss, variance_components
from ..analysis.findings import Findings
from ..analysis.options import RANKED, ROBUST
from ..analysis.review import FollowUp, Review
from ..io.columns import label
from ..message import Message
from .blocks import Table
from .numbers import degrees, fixed, interval, joined, level, p_value, places_for, share
from .reasons import assumptions
from .vocabulary import CHECKS, CORRECTIONS, PAIRS, SIZES, capital, ss_name, test_name

Column = tuple[str, Iterable[str], bool]  # head, cells, whether numeric


def _text(head: str, values: Iterable[Any]) -> Column:
    return head, map(label, values), False


def _number(head: str, values: Iterable[float], style: Callable[..., str] = fixed, *args: Any) -> Column:
    return head, (style(value, *args) for value in values), True


def _estimate(head: str, values: Iterable[float], places: int) -> Column:
    return head, ("not estimable" if isnan(value) else fixed(value, places) for value in values), True


def _keys(frame: pd.DataFrame, names: tuple[str, ...]) -> list[Column]:
    return [_text(name, frame.iloc[:, i]) for i, name in enumerate(names)]


@dataclass(frozen=True)
class Tables:
    """Builds each table of a report, cut to `most_rows`. A column with nothing in it is left out."""

    review: Review
    most_rows: int

    @property
    def found(self) -> Findings:
        return self.review.found

    def _table(self, title: str, columns: list[Column], note: str = "", total: int = 0, source: str = "") -> Table:
        filled = [(head, cells, numeric) for head, values, numeric in columns if any(cells := list(values))]
        if total > self.most_rows:
            note = f"{note} The first {self.most_rows:,} of {total:,} rows; all are in report.{source}.".strip()
        heads, texts, aligned = zip(*filled, strict=True)
        return Table(title, heads, tuple(zip(*texts, strict=True)), aligned, note)

    def _p(self, values: Iterable[float], head: str = "p") -> Column:
        return _number(head, values, p_value, self.found.options.alpha)

    def _interval(self, frame: pd.DataFrame, places: Iterable[int]) -> Column:
        return level(self.found.options.alpha), map(interval, frame["ci_low"], frame["ci_high"], places), True

    def _tests(self, frame: pd.DataFrame) -> list[Column]:
        method = self.found.method
        return [
            _number({"kruskal": "H", "friedman": "χ²"}.get(method, "F"), frame["statistic"]),
            _number("df" if method in RANKED else "df1", frame["df1"], degrees),
            _number("df2", frame["df2"], degrees),
            self._p(frame["p"]),
            _number(SIZES[frame["effect_size_name"].iloc[0]], frame["effect_size"], share, 3),
            _text("Correction", (CORRECTIONS.get(name, "") for name in frame["correction"])),
        ]

    def result(self) -> Table:
        frame, name = self.found.table, test_name(self.found).removeprefix("the ").removeprefix("a ")
        sizes = {"kruskal": "ε² = H / (N - 1).", "friedman": "W is Kendall's, χ² / (N df)."}
        sizes |= dict.fromkeys(ROBUST, "η²p is that of the classical table.")
        return self._table(
            capital(name), [_text("Term", frame["term"]), *self._tests(frame)], sizes.get(self.found.method, "")
        )

    def classical(self) -> Table:
        found, frame, title = self.found, self.found.classical, "Classical ANOVA table"
        if found.plan.is_mixed_model:
            found, title = found.complete_cases or found, f"{title} of the complete subjects"
        if not found.plan.repeated:
            error, df = frame["ss_error"].iloc[0], frame["df_error"].iloc[0]
            total_df = found.study.n - found.model.design.has_constant
            lines = [("Residual", error, df, error / df), ("Total", total_ss(found), total_df, float("nan"))]
            frame = pd.concat([frame.iloc[:, :6], pd.DataFrame(lines, columns=frame.columns[:4])])
        places = places_for(*(found.classical["ss_error"] / found.classical["df_error"]))
        columns = [
            _text("Term", frame["term"]),
            _number("SS", frame["ss"], fixed, places),
            _number("df", frame["df"], degrees),
            _number("MS", frame["ms"], fixed, places),
            _number("F", frame["F"]),
            self._p(frame["p"]),
        ]
        note = f"{ss_name(found.options.ss_type)} sums of squares, uncorrected."
        if found.plan.repeated:
            columns += [
                _number("Residual SS", frame["ss_error"], fixed, places),
                _number("Residual df", frame["df_error"], degrees),
            ]
            note += f" Total SS = {fixed(total_ss(found), places)}."
        return self._table(title, columns, note)

    def effect_sizes(self) -> Table:
        frame = self.found.effect_sizes
        heads = {
            "eta2": "η²",
            "eta2_partial": "η²p",
            "eta2_generalized": "η²G",
            "omega2": "ω²",
            "omega2_partial": "ω²p",
        }
        bounds = (
            "" if isnan(a) else f"[{share(a)}, {share(b)}]"
            for a, b in zip(frame["ci_low"], frame["ci_high"], strict=True)
        )
        columns = [
            _text("Term", frame["term"]),
            *(_number(head, frame[name], share, 3) for name, head in heads.items()),
        ]
        columns += [_number("f", frame["cohens_f"]), (f"η²p {level(self.found.options.alpha)}", bounds, True)]
        note = (
            "η²p = F df1 / (F df1 + df2), an approximation in a mixed model."
            if self.found.plan.is_mixed_model
            else "From the classical table. η² = SS / the sum of all SS; η²p = SS / (SS + its error SS); η²G = SS / "
            "(SS + every error SS); ω² takes df × the error MS from SS; f = √(η²p / (1 - η²p))."
        )
        if (frame["eta2_partial"] > frame["ci_high"]).any():
            note += " With many df, η²p overstates the true value, and can lie above its interval."
        size = _text("Size", frame["magnitude"].fillna(""))
        return self._table(
            "Effect sizes", [*columns, size], f"{note} Small, medium and large start at η²p = .01, .06 and .14."
        )

    def descriptives(self) -> Table:
        whole = self.found.descriptives
        frame, places = (whole.head(self.most_rows), places_for(*whole["sd"].where(whole["sd"] > 0, whole["mean"]) / 2))
        columns = [*_keys(frame, self.found.plan.factors), _number("n", frame["n"], degrees)]
        columns += [_number(head, frame[head.lower()], fixed, places) for head in ("Mean", "SD", "SE", "Median")]
        columns.append(self._interval(frame, [places] * len(frame)))
        return self._table(f"Observed {self.found.plan.outcome}", columns, "", len(whole), "descriptives")

    def means(self, name: str, whole: pd.DataFrame) -> Table:
        frame, places = whole.head(self.most_rows), places_for(*whole["se"])
        keys = _keys(frame, tuple(frame.columns[:-5]))
        columns = [*keys, _estimate("Mean", frame["mean"], places), _number("SE", frame["se"], fixed, places)]
        columns += [_number("df", frame["df"], degrees), self._interval(frame, [places] * len(frame))]
        note = "Equal weights over the other factors" + (
            ", with covariates at their means." if self.found.plan.covariates else "."
        )
        return self._table(
            f"Estimated means of {self.found.plan.outcome} by {name}", columns, note, len(whole), "means(...)"
        )

    def coefficients(self) -> Table:
        whole = self.review.coefficients
        frame = whole.head(self.most_rows)
        places = [places_for(se or estimate) for se, estimate in zip(frame["se"], frame["estimate"], strict=True)]
        estimates = (fixed(value, n) or "not estimable" for value, n in zip(frame["estimate"], places, strict=True))
        columns = [_text("Term", frame["term"]), ("b", estimates, True), ("SE", map(fixed, frame["se"], places), True)]
        columns += [
            _number("t", frame["t"]),
            _number("df", frame["df"], degrees),
            self._p(frame["p"]),
            self._interval(frame, places),
        ]
        note = "Each level is compared with its factor's first." if self.found.plan.factors else ""
        return self._table("Coefficients", columns, note, len(whole), "coefficients")

    def pairs(self, factor: str, by: tuple[str, ...], whole: pd.DataFrame) -> Table:
        method = whole["method"].iloc[0]
        frame, places = whole.head(self.most_rows), places_for(*whole["se"].fillna(whole["estimate"]))
        signed, ranked = (
            whole["se"].isna().all() and whole["p"].notna().any(),
            whole["df"].isna().all() and whole["p"].notna().any(),
        )
        columns = [
            *_keys(frame, by),
            _text("A", frame["a"]),
            _text("B", frame["b"]),
            _estimate("A - B", frame["estimate"], places),
        ]
        columns += [
            _number("SE", frame["se"], fixed, places),
            _number("V" if signed else "z" if ranked else "t", frame["statistic"]),
        ]
        columns += [
            _number("df", frame["df"], degrees),
            self._p(frame["p"]),
            self._interval(frame, [places] * len(frame)),
        ]
        columns.append(_number("r", frame["effect_size"], share) if ranked else _number("d", frame["effect_size"]))
        note = f"By {PAIRS[method]}. " + (
            "A - B is the median difference; r is the rank-biserial correlation."
            if signed
            else "A - B is the difference in mean rank; r = z / √N."
            if ranked
            else "d is the difference in SDs of one measurement."
            + " The intervals are Bonferroni's." * (method in ("holm", "fdr_bh"))
        )
        return self._table(f"Pairs of {factor}", columns, note, len(whole), "posthoc(...)")

    def follow_up(self, item: FollowUp) -> Table:
        if item.kind == "pairs":
            return self.pairs(item.subject, item.by, item.table)
        frame = item.table.head(self.most_rows)
        columns = _keys(frame, item.by)
        if item.kind == "simple_effects":
            title, columns = (
                f"Effect of {item.subject} at each level of {joined(item.by)}",
                columns + self._tests(frame),
            )
        else:
            places, title = (places_for(*frame["se"]), f"Slope of {item.subject} at each level of {joined(item.by)}")
            columns += [_estimate("Slope", frame["slope"], places), _number("SE", frame["se"], fixed, places)]
            columns += [
                _number("t", frame["statistic"]),
                self._p(frame["p"]),
                self._interval(frame, [places] * len(frame)),
            ]
        return self._table(
            title, columns, "p is not adjusted for the number of tests.", len(item.table), f"{item.kind}(...)"
        )

    def checks(self) -> Table:
        frame = assumptions(self.found)
        df = (", ".join(filter(None, map(degrees, pair))) for pair in zip(frame["df1"], frame["df2"], strict=True))
        columns = [_text("Check", map(CHECKS.get, frame["check"])), _text("Of", frame["term"])]
        columns += [
            _number("Statistic", frame["statistic"], fixed, 3),
            ("df", df, True),
            _number("p", frame["p"], p_value),
        ]
        return self._table(
            "Assumptions", [*columns, _text("Verdict", frame["verdict"]), _text("Detail", frame["detail"])]
        )

    def sphericity(self) -> Table:
        frame = self.found.sphericity
        columns = [
            _text("Term", frame["term"]),
            _number("W", frame["W"], share, 3),
            _number("Mauchly p", frame["p"], p_value),
        ]
        for name in ("gg", "hf"):
            columns += [
                _number(f"ε {name.upper()}", frame[f"eps_{name}"], share, 3),
                self._p(frame[f"p_{name}"], f"p {name.upper()}"),
            ]
        return self._table(
            "Sphericity", columns, "GG is Greenhouse-Geisser, HF Huynh-Feldt; both from the pooled covariance."
        )

    def sensitivity(self) -> Table:
        """Only the terms on which the analyses disagree."""
        whole = self.review.sensitivity
        frame = whole[whole["term"].isin(whole["term"][~whole["agrees"]])].head(self.most_rows)
        columns = [
            _text("Term", frame["term"]),
            _text("Analysis", frame["test"]),
            _number("Statistic", frame["statistic"]),
        ]
        columns += [_number("df1", frame["df1"], degrees), _number("df2", frame["df2"], degrees), self._p(frame["p"])]
        columns.append(_text("Agrees", ("yes" if agrees else "no" for agrees in frame["agrees"])))
        return self._table("Other analyses of the terms in doubt", columns, "Every term is in report.sensitivity.")

    def components(self) -> Table:
        frame, fit = variance_components(self.found), self.review.fit
        note = f"Marginal R² = {share(fit['r2_marginal'])}."
        if self.found.plan.unstructured:
            frame, note = (
                frame[frame["with_effect"] == ""],
                f"{note} The correlations are in report.variance_components.",
            )
        else:
            note = (
                f"Intraclass correlation = {share(fit['icc'])}. {note} Conditional R² = {share(fit['r2_conditional'])}."
            )
        effects = (f"{a} with {b}" if b else a for a, b in zip(frame["effect"], frame["with_effect"], strict=True))
        places = places_for(frame["variance"].max() / 10)
        columns = [_text("Group", frame["group"]), _text("Effect", effects), _number("n", frame["n"], degrees)]
        columns += [
            _number("Variance", frame["variance"], fixed, places),
            _number("SD", frame["sd"], fixed, places_for(frame["sd"].max() / 10)),
        ]
        return self._table("Variance components", [*columns, _number("Correlation", frame["correlation"], share)], note)

    def attrition(self, found: Message) -> Table:
        groups, *counts = zip(*found.facts["groups"], strict=True)
        heads = ("Subjects", "Complete", *found.facts["cells"])
        columns = [
            _text("Group", groups),
            *(_number(head, values, degrees) for head, values in zip(heads, counts, strict=True)),
        ]
        return self._table("Attrition: subjects with a value in each cell", columns)
