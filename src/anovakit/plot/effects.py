"""The main figure: the data with the model's means or fitted lines."""

from typing import Any

import numpy as np
from matplotlib.collections import LineCollection

from ..aliases import Array
from ..analysis import means, pairs
from ..analysis.findings import Findings
from ..analysis.options import RANKED
from ..analysis.selection import compared, factors_named, resolve
from ..design.reduce import combine
from ..document.numbers import level, p_is
from ..engines import grid
from ..errors import AnovakitError
from ..io.columns import label, tidy
from .canvas import GREY, INK, MOST_POINTS, canvas, dots, legend, look, name_ticks, sample, wrapped

_MOST_PANELS = 12


def _roles(found: Findings, x: Any, hue: Any, panel: Any) -> tuple[str, tuple[str, ...], tuple[str, ...]]:
    """What runs along the x axis, what is told by colour and what by panel."""
    plan, study = found.plan, found.study
    numeric = tuple(study.covariates.means) if study.rows is not None else ()
    lines, panels = factors_named(study, hue)[:1], factors_named(study, panel)[:1]
    free = [name for name in (*plan.within, *plan.factors) if name not in lines + panels]
    if x is not None:
        x = resolve("factor or covariate", tidy(x), plan.factors + numeric)
    elif numeric and not (plan.within and free):
        x = numeric[0]
    elif free:
        x = free[0]
    else:
        raise AnovakitError("There is nothing to put on the x axis: this report has no free factor and no rows.")
    if len({x, *lines, *panels}) < 1 + len(lines + panels):
        raise AnovakitError("`x`, `hue` and `panel` must name different variables.")
    nested = found.model.design.coding.parents
    if hue is None and panel is None and x in nested:
        lines, panels = nested[x][-1:], nested[x][-2:-1]
    elif hue is None and panel is None:  # a factor with many levels, such as blocks, is averaged over
        rest = [n for n in plan.factors if n != x and n not in nested and len(study.levels[n]) <= _MOST_PANELS]
        rest = [n for n in rest if x in numeric or any(n in term and len(term) > 1 for term in plan.terms)]
        lines, panels = tuple(rest[:1]), tuple(rest[1:2])
    if absent := [p for name in (x, *lines, *panels) for p in nested.get(name, ()) if p not in (x, *lines, *panels)]:
        raise AnovakitError(f"A nested factor is drawn inside its parent. Put `{absent[0]}` in `hue=` or `panel=`.")
    if panels and len(study.levels[panels[0]]) > 3 * _MOST_PANELS:
        raise AnovakitError(f"`{panels[0]}` has too many levels for panels. Put it in `x=` or `hue=`.")
    return x, lines, panels


def _observed(found: Findings, names: tuple[str, ...]) -> tuple[Array, Array, Array, Array]:
    """Values to draw, their codes on `names`, their units, and their rows. A subject's other cells are averaged."""
    study, plan = found.study, found.plan
    if study.rows is None:
        return (np.empty(0), np.empty((0, len(names)), dtype=int), np.empty(0, dtype=int), np.empty(0, dtype=int))
    rows, w = study.rows, study.rows.y.shape[2]
    kept = sample(len(rows), max(1, MOST_POINTS // w))
    at, cells = kept.repeat(w), np.tile(study.combinations(plan.repeated), (len(kept), 1))
    codes = [cells[:, plan.repeated.index(name)] if name in plan.repeated else rows.codes[name][at] for name in names]
    unit = combine([rows.codes[name][at] for name in plan.subject], len(at))[0] if plan.within else at
    group, count = combine([unit, *codes], len(at)) if plan.within else (np.arange(len(at)), len(at))
    first = np.unique(group, return_index=True)[1]
    values = np.bincount(group, rows.y[0, kept].ravel(), count) / np.bincount(group)
    return values, np.array(codes, dtype=int).reshape(len(names), len(at)).T[first], unit[first], at[first]


def plot(found: Findings, x: Any, hue: Any, panel: Any, points: bool, annotate: str | None, ax: Any) -> tuple[Any, str]:
    """The figure and its caption."""
    study = found.study
    x, lines, panels = _roles(found, x, hue, panel)
    numeric = x not in found.plan.factors
    if annotate and (numeric or (lines and annotate == "brackets")):
        raise AnovakitError(
            f"{annotate.title()} need a factor on the x axis, and brackets no `hue`. Pass `x=` and `panel=`."
        )
    series, count = (int(np.prod(study.sizes(names))) for names in (lines, panels))
    slots = 8 if numeric else len(study.levels[x]) * (1 + 0.4 * (series - 1))
    inches = float(np.clip(0.45 * slots + 1.6, 4.4 if count == 1 else 2.7, 11 / min(count, 3)))
    names = panels + lines + (x,) * (not numeric)
    longest = 0 if numeric else max(len(label(value)) for value in study.levels[x])
    height = 4.0 + 0.05 * min(longest, 60) * (longest * slots > 20 * inches)  # slanted labels need room
    values, codes, units, rows = _observed(found, names)
    with canvas(ax, (0.8 + inches * min(count, 3) + 1.3 * bool(lines), height), count) as axes:
        for p, axis in enumerate(axes):
            handles = []
            for s in range(series):
                key, style = [p] * len(panels) + [s] * len(lines), look(s, series)
                mine = np.flatnonzero((codes[:, : len(key)] == key).all(1) & points)
                if numeric:
                    if study.rows is not None:
                        axis.scatter(study.rows.numbers[x][rows[mine]], values[mine], **style, **dots(len(values)))
                    handles.append(_line(found, axis, x, names, key, style))
                else:
                    width = 0.7 / series
                    shift = (s - (series - 1) / 2) * width * (0.6 if x in found.plan.within else 1)
                    _points(
                        axis,
                        codes[mine, -1] + shift,
                        values[mine],
                        units[mine] if x in found.plan.within else None,
                        width,
                        style,
                    )
                    handles.append(_means(found, axis, names, key, shift, style, bool(lines) or x in found.plan.within))
            axis.set_xlabel(wrapped(x, 50))
            if not numeric:
                name_ticks(axis.xaxis, study.levels[x], inches)
                axis.set_xlim(-0.6, len(study.levels[x]) - 0.4)
            if panels:
                axis.set_title(wrapped(study.describe(panels, np.array([p])), 30))
            if p % 3 == 0:
                axis.set_ylabel(wrapped(found.plan.outcome, 40))
        if annotate:
            _annotate(found, axes, names, series, annotate)
        if lines:
            legend(axes[0], handles, study.levels[lines[0]], lines[0], ax is None)
    return axes[0].figure, _caption(found, x, numeric, len(values) * points)


def _caption(found: Findings, x: str, numeric: bool, drawn: int) -> str:
    bands = level(found.options.alpha).replace("CI", "confidence")
    what = f"Fitted lines with {bands} bands" if numeric else f"Model means with {bands} intervals"
    what = "Medians with quartiles" if found.method in RANKED else what
    sampled = found.study.rows is not None and found.study.rows.y.size > MOST_POINTS
    data = f", over {'a random sample of ' * sampled}the data" if drawn else ""
    return f"{found.plan.outcome} by {x}. {what}{data}."


def _points(axis: Any, x: Array, y: Array, units: Array | None, width: float, style: dict[str, Any]) -> None:
    if units is None or not len(units):
        x = x + np.random.default_rng(0).uniform(-0.25, 0.25, len(x)) * width
    else:
        order = np.lexsort([x, units])
        paths = np.split(np.column_stack([x, y])[order], np.flatnonzero(np.diff(units[order])) + 1)
        axis.add_collection(
            LineCollection(paths, colors=style["color"], alpha=0.2 if len(paths) < 60 else 0.06, linewidths=0.7)
        )
    axis.scatter(x, y, **style, **dots(len(x)))


def _means(
    found: Findings,
    axis: Any,
    names: tuple[str, ...],
    key: list[int],
    shift: float,
    style: dict[str, Any],
    joined: bool,
) -> Any:
    at = grid.margins(found.model.design, names)
    at = at.take(np.flatnonzero((at.codes[:, :-1] == key).all(1)))
    if not len(at.codes):
        return axis.plot([], [], **style)[0]
    if found.method in RANKED:
        y = found.study.bound.rows.y[0]
        groups = y.T if found.plan.repeated else np.split(y[:, 0], found.study.cells.n.cumsum()[:-1])
        low, middle, high = np.array([np.quantile(group, [0.25, 0.5, 0.75]) for group in groups]).T
    else:
        estimated = means.estimates(found, at.rows)
        low, middle, high = (estimated[name] for name in ("ci_low", "mean", "ci_high"))
    style = style if joined else style | {"color": INK}
    bars = axis.errorbar(
        at.codes[:, -1] + shift,
        middle,
        [middle - low, high - middle],
        linestyle="-" if joined else "none",
        capsize=3,
        linewidth=1.6,
        markersize=6.5,
        markeredgecolor="white",
        markeredgewidth=0.8,
        zorder=3,
        **style,
    )
    for cap in bars.lines[1]:
        cap.set(markeredgecolor=style["color"], markeredgewidth=1.4)
    return bars.lines[0]


def _line(found: Findings, axis: Any, x: str, names: tuple[str, ...], key: list[int], style: dict[str, Any]) -> Any:
    study, rows = found.study, found.study.bound.rows
    own = np.ones(len(rows), dtype=bool)
    for name, code in zip(names, key, strict=True):
        own &= rows.codes[name] == code if name in rows.codes else True
    seen = rows.numbers[x][own] if own.any() else rows.numbers[x]
    along = np.linspace(seen.min(), seen.max(), 80)
    z = study.covariates.multiply(
        {name: np.full(80, mean) for name, mean in study.covariates.means.items()} | {x: along}, 80
    )
    fitted = means.estimates(
        found, grid.at(found.model.design, names, np.tile(np.array(key, dtype=int), (80, 1)), z.T).rows
    )
    axis.fill_between(along, fitted["ci_low"], fitted["ci_high"], color=style["color"], alpha=0.18, linewidth=0)
    return axis.plot(along, fitted["mean"], linewidth=2, markevery=[], **style)[0]


def _annotate(found: Findings, axes: list[Any], names: tuple[str, ...], series: int, kind: str) -> None:
    """Letters or brackets, for the levels on the x axis within each colour and panel."""
    study, (bottom, top) = found.study, axes[0].get_ylim()
    step, used = 0.075 * (top - bottom), 1
    if kind == "letters":
        table = pairs.letters(found, names[-1], names[:-1])
        keys = sum(compared(found.model.design, names[-1], names[:-1])[::-1], ())
        for row, text in zip(table.itertuples(index=False), table["letters"], strict=True):
            codes = [study.levels[name].index(row[keys.index(name)]) for name in names]
            s = codes[-2] if series > 1 else 0
            shift = (s - (series - 1) / 2) * 0.7 / series
            colour = look(s, series)["color"] if series > 1 else INK
            axes[codes[0] if len(axes) > 1 else 0].text(
                codes[-1] + shift, top, text, ha="center", color=colour, rotation=90 * (len(text) > 4)
            )
    else:
        table, position = (
            pairs.posthoc(found, names[-1], names[:-1]),
            {v: i for i, v in enumerate(study.levels[names[-1]])},
        )
        table = table[table["p"] < found.options.alpha]
        if len(table) > 15 * len(axes):
            raise AnovakitError(f"{len(table)} brackets would hide the data. Use `letters=True` or `plot_posthoc()`.")
        for p, axis in enumerate(axes):
            own = table if len(axes) == 1 else table[table.iloc[:, 0] == study.levels[names[0]][p]]
            tiers: list[list[tuple[int, int]]] = []
            spans = [(position[row.a], position[row.b], row.p) for row in own.itertuples()]
            for a, b, value in sorted(spans, key=lambda span: span[1] - span[0]):
                tier = next((i for i, taken in enumerate(tiers) if all(b <= c or a >= d for c, d in taken)), len(tiers))
                tiers += [[]] * (tier == len(tiers))
                tiers[tier].append((a, b))
                y = top + 1.25 * tier * step
                axis.plot(
                    [a + 0.04, a + 0.04, b - 0.04, b - 0.04],
                    [y - step / 5, y, y, y - step / 5],
                    color=GREY,
                    linewidth=1,
                )
                axis.text((a + b) / 2, y, p_is(value, found.options.alpha), ha="center", va="bottom", fontsize="small")
            used = max(used, len(tiers))
    axes[0].set_ylim(bottom, top + 1.25 * used * step)
