"""The tables of a report's result and follow-ups."""

from functools import partial

import numpy as np

from ..analysis.finding import AtEachLevel, FollowUp, PairsFollowUp, Regions
from ..analysis.result import Result
from ..followups.records import Records
from ..message import Message, message
from .blocks import Table
from .follow_up_sentences import about_question
from .numbers import degrees, fixed, places_for, share
from .sentences import at_means
from .typesetting import Column, Typesetter, or_else

_STEPWISE = ("holm", "fdr_bh")


def _test_columns(setter: Typesetter, result: Result, tests: Records) -> list[Column]:
    method = result.method
    has_two_df = any(map(degrees, tests["df2"]))
    # For one factor, Box's approximation is a test with a name of its own, which heads the table.
    corrections = ["none" if name == "box" and result.plan.is_one_way else name for name in tests["correction"]]
    return [
        setter.numbers(f"symbol.{method.statistic}", tests["statistic"]),
        setter.numbers("head.df1" if has_two_df else "head.df", tests["df1"], degrees),
        setter.numbers("head.df2", tests["df2"], degrees),
        setter.p_values(tests["p"]),
        setter.numbers(f"size.{method.effect_size}", tests["effect_size"], partial(share, places=3)),
        setter.labels("head.correction", [message(f"correction.{name}") for name in corrections]),
    ]


def tests(setter: Typesetter, result: Result) -> Table:
    key = result.method_title.key
    columns = [setter.terms(result.table["term"]), *_test_columns(setter, result, result.table)]
    notes = [message(f"{key}.{part}") for part in ("df", "note") if setter.wording.knows(f"{key}.{part}")]
    if setter.wording.is_for_paper:
        title = message("table.tests", outcome=result.plan.outcome)
        return setter.table(title, columns, message("used", method=result.method_title), *notes)
    return setter.table(message(f"{key}.title"), columns, *notes)


def _about_levels(result: Result) -> list[Message]:
    """What a table's coefficients of factors are, and which it leaves out."""
    plan = result.plan
    absorbed = result.outline.absorbed
    notes = [message("table.coefficients.absorbed", term=absorbed)] if absorbed else []
    if set(plan.factors) - set(absorbed):
        notes.append(message("table.coefficients.note" if plan.formula.intercept else "table.coefficients.free"))
    return notes


def coefficients(setter: Typesetter, result: Result) -> Table:
    vifs = result.column_vifs
    if np.count_nonzero(vifs > 0) < 2:  # one predictor has nothing to be collinear with
        vifs = np.full(len(vifs), np.nan)
    records = Records({**result.coefficients.columns, "beta": result.betas, "vif": vifs})
    shown, cut = setter.cut(records, "coefficients")
    places = [places_for(scale) for scale in or_else(shown["se"], shown["estimate"])]
    columns = [
        setter.labels("head.term", setter.coefficient_names(result, shown["term"])),
        setter.estimates("head.b", shown["estimate"], places),
        setter.amounts("head.se", shown["se"], places),
        setter.numbers("head.standardized", shown["beta"], share),
        setter.numbers("head.t" if np.isfinite(shown["df"]).any() else "head.z", shown["t"]),
        setter.numbers("head.df", shown["df"], degrees),
        setter.p_values(shown["p"]),
        setter.intervals(shown, places),
        setter.numbers("head.inflation", shown["vif"]),
    ]
    notes = [message(f"table.coefficients.{result.plan.family}")] if result.plan.is_generalised else []
    notes += _about_levels(result)
    if result.plan.covariates and np.isfinite(result.betas).any() and any(len(term) > 1 for term in result.plan.terms):
        notes.append(message("table.coefficients.refit"))
    return setter.table(message("table.coefficients"), columns, *notes, *cut)


def _part(name: str) -> Message:
    """A group or an effect of a mixed model."""
    return message(f"cell.{name.lower()}") if name in ("Residual", "Intercept") else message("term", term=name)


def variance_components(setter: Typesetter, result: Result) -> Table:
    shown = result.variance_components
    note = message("table.components.note", **result.goodness)
    if result.plan.unstructured:
        shown = shown.take(shown["with_effect"] == "")
        note = message("table.components.unstructured", **result.goodness)
    effects = [
        message("cell.correlated", effect=_part(row["effect"]), with_effect=_part(row["with_effect"]))
        if row["with_effect"]
        else _part(row["effect"])
        for row in shown.rows()
    ]
    largest = max(shown.take(shown["with_effect"] == "").rows(), key=lambda row: row["variance"])
    columns = [
        setter.labels("head.group", map(_part, shown["group"])),
        setter.labels("head.effect", effects),
        setter.numbers("head.n", shown["n"], degrees),
        setter.amounts("head.variance", shown["variance"], places_for(largest["variance"] / 10)),
        setter.amounts("head.sd", shown["sd"], places_for(largest["sd"] / 10)),
        setter.numbers("head.correlation", shown["correlation"], share),
    ]
    return setter.table(message("table.components"), columns, note)


def means(setter: Typesetter, result: Result, records: Records, back_transformed: bool = True) -> Table:
    shown, cut = setter.cut(records, "means(...)")
    places = places_for(*records["se"])
    columns = [
        *setter.keys(shown),
        setter.estimates("head.estimate" if result.plan.is_generalised else "head.mean", shown["mean"], places),
        setter.amounts("head.se", shown["se"], places),
        setter.numbers("head.df", shown["df"], degrees),
        setter.intervals(shown, places),
    ]
    if "p" in shown.columns:
        columns += [setter.numbers("head.statistic", shown["statistic"]), setter.p_values(shown["p"])]
    outline = result.outline
    is_back = bool(outline.untransformed and back_transformed)
    factors = message("factors", names=list(records.keys))
    outcome = outline.untransformed if is_back else result.plan.outcome
    key = f"table.means.{result.plan.family if back_transformed else 'gaussian'}" if records.keys else "table.mean"
    title = message(key, outcome=outcome, factor=factors)
    notes = [message("table.means.note")] if set(result.plan.factors) - set(records.keys) else []
    if point := {name: mean for name, mean in outline.covariate_means.items() if name not in records.keys}:
        notes.append(message("table.means.adjusted", point=at_means(point)))
    if "letters" in shown.columns:
        columns.append(setter.labels("head.letters", shown["letters"]))
        notes.append(message("table.letters"))
    if is_back and not result.plan.is_generalised:
        notes.append(message("table.means.back", outcome=result.plan.outcome))
    return setter.table(title, columns, *notes, *cut)


def pairs(setter: Typesetter, result: Result, follow_up: PairsFollowUp) -> Table:
    compared = follow_up.pairs
    records = compared.records
    shown, cut = setter.cut(records, "posthoc(...)")
    places = places_for(*or_else(records["se"], records["estimate"]))
    is_of_means = compared.errors.compares == "means"
    size = f"head.size.{compared.errors.pair_style}" if compared.effect == "d" else f"size.{compared.effect}"
    columns = [
        *setter.keys(shown),
        setter.labels("head.a", shown["a"]),
        setter.labels("head.second", shown["b"]),
        setter.estimates("head.ratio" if compared.question.ratio else "head.difference", shown["estimate"], places),
        setter.amounts("head.se", shown["se"], places),
        setter.numbers(f"head.statistic.{compared.errors.pair_style}", shown["statistic"]),
        setter.numbers("head.df", shown["df"], degrees),
        setter.p_values(shown["p"]),
        setter.intervals(shown, places),
        setter.numbers(size, shown["effect_size"], fixed if is_of_means else share),
        *equivalence(setter, shown),
    ]
    are_single = records.families == len(records)  # so that nothing is adjusted
    is_adjusted = not are_single or compared.question.adjust_over == "all"
    notes = [message("table.pairs.by", procedure=message(f"procedure.{compared.procedure}"))] if is_adjusted else []
    notes += about_question(compared.question)
    if result.plan.is_generalised:
        notes.append(message(f"table.ratios.{result.plan.family}" if compared.question.ratio else "table.pairs.events"))
    elif compared.effect == "d":
        notes.append(message(f"table.pairs.{compared.errors.pair_style}"))
    if is_of_means and compared.procedure in _STEPWISE:
        notes.append(message("table.pairs.stepwise"))
    if follow_up.point:
        notes.append(message("table.means.adjusted", point=at_means(follow_up.point)))
    if compared.question.ratio and not result.plan.is_generalised:
        notes.append(message("table.ratios" if result.outline.untransformed else "table.ratios.means"))
    elif is_of_means and result.outline.untransformed:
        notes.append(message("table.scale", outcome=result.plan.outcome))
    if (records["se"] == 0).any():
        notes.append(message("pairs.constant", count=int((records["se"] == 0).sum())))
    title = message(
        "table.pairs.within" if records.keys else "table.pairs",
        factors=compared.varied,
        by=[*records.keys],
        outcome=result.plan.outcome,
    )
    return setter.table(title, columns, *notes, *cut)


def equivalence(setter: Typesetter, records: Records) -> list[Column]:
    return [setter.p_values(records["p_equivalence"], "head.p_margin")] if "p_equivalence" in records.columns else []


def follow_up(setter: Typesetter, result: Result, item: FollowUp) -> Table:
    if isinstance(item, PairsFollowUp):
        return pairs(setter, result, item)
    if isinstance(item, Regions):
        return _regions(setter, item)
    shown, cut = setter.cut(item.records, f"{item.kind}(...)")
    notes = [message("asked.holm" if item.is_adjusted else "table.unadjusted")] if len(item.records) > 1 else []
    if item.kind.startswith("simple"):
        results = _test_columns(setter, result, shown)
    elif item.kind == "slopes":
        results = estimate_columns(setter, shown, "slope")
    else:
        degrees_of = setter.labels("head.trend", [message(f"degree.{degree}") for degree in shown["contrast"]])
        results = [degrees_of, *estimate_columns(setter, shown, "estimate")]
        notes.insert(0, message("table.trend.note", scores=shown["scores"][0], outcome=result.plan.outcome))
    return setter.table(_title(item), [*setter.keys(shown), *results], *notes, *cut)


def _regions(setter: Typesetter, item: Regions) -> Table:
    records = item.records
    places = places_for((records["high"][-1] - records["low"][0]) / 10)
    columns = [
        setter.amounts("head.from", records["low"], places),
        setter.amounts("head.to", records["high"], places),
        setter.labels("head.effect", [message(f"cell.sign.{sign}") for sign in records["sign"]]),
    ]
    title = message("table.regions", variable=item.variable, moderator=item.moderator)
    return setter.table(title, columns, message("table.regions.note"))


def _title(item: AtEachLevel) -> Message:
    key = f"table.{item.kind}.within" if item.records.keys else f"table.{item.kind}"
    return message(key, variable=message("term", term=item.variable), by=list(item.records.keys))


def estimate_columns(setter: Typesetter, records: Records, name: str) -> list[Column]:
    places = places_for(*records["se"])
    return [
        setter.estimates(f"head.{name}", records[name], places),
        setter.amounts("head.se", records["se"], places),
        setter.numbers("head.t" if np.isfinite(records["df"]).any() else "head.z", records["statistic"]),
        setter.numbers("head.df", records["df"], degrees),
        setter.p_values(records["p"]),
        setter.intervals(records, places),
    ]
