"""The tables behind a report's result: descriptives, the classical table, effect sizes and checks."""

from dataclasses import replace
from functools import partial
from itertools import islice
from math import nan

from ..analysis.result import Result
from ..followups.records import Records, Row, stacked
from ..formula.terms import spell
from ..message import Message, message
from .blocks import Table, Text
from .numbers import degrees, fixed, p_value, places_for, share, share_places
from .typesetting import Column, Typesetter, or_else

_SHARES = ("eta2", "eta2_partial", "eta2_generalized", "omega2", "omega2_partial")
_MANY_GROUPS = 20
_TOO_MANY_GROUPS = 100  # to list beside those of other terms
_share3 = partial(share, places=3)


def descriptives(setter: Typesetter, result: Result) -> Table:
    # Where the table is cut short, that should cost the long list of blocks and not the treatments.
    parts = sorted(result.descriptives_by_term, key=lambda part: len(part) > _MANY_GROUPS)
    parts = [part for part in parts if len(part) <= _TOO_MANY_GROUPS] or parts
    records = parts[0] if len(parts) == 1 else Records(stacked([part.columns for part in parts]))
    if result.outline.absorbed:
        setter = replace(setter, most_rows=min(setter.most_rows, _TOO_MANY_GROUPS))
    shown, cut = setter.cut(records, "descriptives")
    # Several terms' groups stand in one table, with a column that names each.
    groups = (message("cell.levels", cell=part.cell(i)) for part in parts for i in range(len(part)))
    measures = ["mean", "sd", "se", "median"]
    if setter.wording.is_for_paper:
        measures = ["mean", "sd", "median"] if result.method.compares == "ranks" else ["mean", "sd"]
    places = places_for(*(scale / 2 for scale in or_else(records["sd"], records["mean"])))
    columns = [
        *([setter.labels("head.group", islice(groups, len(shown)))] if len(parts) > 1 else setter.keys(shown)),
        setter.numbers("head.n", shown["n"], degrees),
        *(setter.amounts(f"head.{name}", shown[name], places) for name in measures),
        setter.intervals(shown, places),
    ]
    notes = []
    if result.outline.counted_by:
        notes.append(message("table.descriptives.clusters", group=spell(result.outline.counted_by)))
    return setter.table(message("table.descriptives", outcome=result.plan.outcome), columns, *notes, *cut)


def classical(setter: Typesetter, result: Result) -> Table:
    title = message("table.classical.complete" if result.complete_cases else "table.classical")
    result = result.complete_cases or result
    outline = result.outline
    rows = result.classical.rows()
    places = places_for(*(row["ss_error"] / row["df_error"] for row in rows))
    notes = [message("table.classical.note", type="I" * outline.ss_type)]
    if result.plan.repeated:  # each stratum has its own error, which stands beside its terms
        notes.append(message("table.classical.total", total=outline.total_ss, places=places))
        errors = [
            setter.amounts("head.ss_error", result.classical["ss_error"], places),
            setter.numbers("head.df_error", result.classical["df_error"], degrees),
        ]
    else:
        ss, df = rows[0]["ss_error"], rows[0]["df_error"]
        total_df = outline.units - result.plan.formula.intercept
        rows.append({"term": message("cell.residual"), "ss": ss, "df": df, "ms": ss / df})
        rows.append(
            {
                "term": message("cell.total" if result.plan.formula.intercept else "cell.total.uncentred"),
                "ss": outline.total_ss,
                "df": total_df,
            }
        )
        errors = []

    def values(name: str) -> list[float]:
        return [row.get(name, nan) for row in rows]

    columns = [
        setter.terms(values("term")),
        setter.amounts("head.ss", values("ss"), places),
        setter.numbers("head.df", values("df"), degrees),
        setter.amounts("head.ms", values("ms"), places),
        setter.numbers("symbol.F", values("F")),
        setter.p_values(values("p")),
    ]
    return setter.table(title, [*columns, *errors], *notes)


def effect_sizes(setter: Typesetter, result: Result) -> Table:
    sizes = result.effect_sizes
    rows = sizes.rows()
    limits = [_size_limits(row) if result.outline.has_own_sizes else "" for row in rows]
    words = [message(f"magnitude.{word}") if isinstance(word, str) else "" for word in sizes["magnitude"]]
    columns = [
        setter.terms(sizes["term"]),
        *(setter.numbers(f"size.{name}", sizes[name], _share3) for name in _SHARES),
        setter.numbers("head.f", sizes["cohens_f"]),
        setter.figures("head.size_interval", limits),
        setter.labels("head.magnitude", words),
    ]
    notes = [message("table.sizes.note" if result.method.has_sums_of_squares else "table.sizes.from_f")]
    if any(limits) and any(row["eta2_partial"] > row["ci_high"] for row in rows):
        notes.append(message("table.sizes.biased"))
    title = message("table.sizes" if result.outline.has_own_sizes else "table.sizes.classical")
    return setter.table(title, columns, *notes, message("table.sizes.magnitudes"))


def _size_limits(row: Row) -> str:
    low, high = row["ci_low"], row["ci_high"]
    if not low <= row["eta2_partial"] <= high or low == high:
        return ""
    places = max(3, share_places(low, high))
    return f"[{share(low, places)}, {share(high, places)}]"


def checks(setter: Typesetter, result: Result) -> Table:
    table = result.assumptions
    parts = [
        message(f"part.{check.of}") if isinstance(check.of, str) else setter.term(check.term) for check in result.checks
    ]
    df = [", ".join(filter(None, map(degrees, pair))) for pair in zip(table["df1"], table["df2"], strict=True)]
    columns = [
        setter.labels("head.check", [message(f"check.{name}") for name in table["check"]]),
        setter.labels("head.of", parts),
        setter.numbers("head.statistic", table["statistic"], partial(fixed, places=3)),
        setter.figures("head.df", df),
        setter.numbers("head.p", table["p"], p_value),
        setter.labels("head.verdict", [message(f"check_verdict.{verdict}") for verdict in table["verdict"]]),
        setter.labels("head.detail", table["detail"]),
    ]
    return setter.table(message("table.checks"), columns)


def sphericity(setter: Typesetter, result: Result) -> Table:
    table = result.sphericity
    columns = [
        setter.terms(table["term"]),
        setter.numbers("head.W", table["W"], _share3),
        setter.numbers("head.mauchly_p", table["p"], p_value),
    ]
    for correction in ("gg", "hf"):
        columns.append(setter.numbers(f"head.eps_{correction}", table[f"eps_{correction}"], _share3))
        columns.append(setter.p_values(table[f"p_{correction}"], f"head.p_{correction}"))
    return setter.table(message("table.sphericity"), columns, message("table.sphericity.note"))


def sensitivity(setter: Typesetter, result: Result) -> Table:
    """Only the terms on which the analyses disagree."""
    in_doubt = [finding for finding in result.findings if not all(other.agrees for other in finding.alternatives())]
    rows = [(finding.term, other) for finding in in_doubt for other in finding.alternatives()][: setter.most_rows]
    tests = [other.test for _, other in rows]
    columns = [
        setter.terms([spell(term) for term, _ in rows]),
        setter.labels("head.analysis", [message(f"analysis.{other.name}") for _, other in rows]),
        setter.numbers("head.statistic", [test.statistic for test in tests]),
        setter.numbers("head.df1", [test.df1 for test in tests], degrees),
        setter.numbers("head.df2", [test.df2 for test in tests], degrees),
        setter.p_values([test.p for test in tests]),
        setter.labels("head.agrees", [message("cell.agrees", agrees=other.agrees) for _, other in rows]),
    ]
    return setter.table(message("table.sensitivity"), columns, message("table.sensitivity.note"))


def attrition(setter: Typesetter, note: Message) -> Table:
    groups, subjects, complete, *by_cell = zip(*note.facts["groups"], strict=True)
    columns = [
        setter.labels("head.group", groups),
        setter.numbers("head.subjects", subjects, degrees),
        setter.numbers("head.complete", complete, degrees),
    ]
    for cell, counts in zip(note.facts["cells"], by_cell, strict=True):
        columns.append(Column(Text.plain(cell), [*map(degrees, counts)], True))
    return setter.table(message("table.attrition"), columns)
