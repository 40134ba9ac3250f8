"""The numbers of the main figure: the data, with the model's means or fitted lines."""

from dataclasses import dataclass, replace
from itertools import product
from math import prod
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from ..aliases import Array
from ..design.margins import margins, means_at
from ..design.reduce import combine
from ..design.study import Study
from ..engines.model import Model
from ..errors import AnovakitError
from ..followups.grid import At, Grid, grid, points
from ..followups.letters import letters
from ..followups.lookup import factors_named, resolve
from ..followups.means import back_transformed, estimated
from ..followups.pairs import posthoc
from ..io.columns import Levels, tidy
from ..message import Cell
from ..methods.method import Method
from .finding import Point

Annotation: TypeAlias = Literal["letters", "brackets"] | None

MOST_POINTS = 3_000
_MOST_BY_DEFAULT = 12  # levels of a factor that gets colours or panels unasked; one with more is averaged over
_MOST_PANELS = 36
_MOST_BRACKETS = 15  # in a panel
_POINTS_ON_A_LINE = 80


class Roles(NamedTuple):
    """What runs along the x axis, and the factor, if any, that is told by colour and by panel."""

    x: str
    hue: tuple[str, ...]
    panel: tuple[str, ...]
    points: list[dict[str, float]]  # the covariates that are held away from their means; a colour each, if several

    @property
    def moderator(self) -> str | None:
        return next((name for name in self.points[0] if len({point[name] for point in self.points}) > 1), None)


class Estimate(NamedTuple):
    """Centres with their limits, at the codes of x's levels or at values of a covariate."""

    x: Array
    centre: Array
    low: Array
    high: Array


@dataclass(frozen=True)
class Series:
    """One colour in one panel."""

    x: Array
    y: Array
    units: Array  # whose each value is, for joining a subject's points
    estimate: Estimate
    letters: dict[int, str]  # by the code of x's level


class Bracket(NamedTuple):
    first: int
    second: int
    p: float


@dataclass(frozen=True)
class Panel:
    cell: Cell
    series: list[Series]
    brackets: list[Bracket]


@dataclass(frozen=True)
class Chart:
    outcome: str
    roles: Roles
    x_levels: Levels  # empty for a covariate
    hue_levels: Levels
    x_is_within: bool
    summary: Literal["means", "lines", "medians"]
    is_sampled: bool
    annotation: Annotation
    panels: list[Panel]


def sample(count: int, most: int = MOST_POINTS) -> Array:
    """Which of many points are drawn: all, or a fixed random sample."""
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, most, replace=False))


def assign_roles(model: Model, x: str | None, hue: str | None, panel: str | None, at: At = None) -> Roles:
    plan = model.plan
    study = model.study
    numeric = tuple(study.covariates.means) if study.has_rows else ()
    moderators = [hue] if hue is not None and tidy(hue) in numeric else []
    held = points(study, at, moderators)
    numeric = tuple(name for name in numeric if name not in held[0]) or numeric
    colours = () if moderators else factors_named(study, hue)[:1]
    panels = factors_named(study, panel)[:1]
    free = [name for name in (*plan.within, *plan.foreground, *plan.factors) if name not in colours + panels]
    if x is not None:
        x = resolve("factor or covariate", tidy(x), plan.factors + numeric)
    elif numeric and numeric[0] not in held[0] and not (plan.within and free):
        x = numeric[0]
    elif free:
        x = free[0]
    else:
        raise AnovakitError("There is nothing to put on the x axis: this report has no free factor and no rows.")
    if len({x, *colours, *panels}) < 1 + len(colours + panels):
        raise AnovakitError("`x`, `hue` and `panel` must name different variables.")

    if hue is None and panel is None:
        partners = [name for term in plan.terms if x in plan.sources(term) for name in plan.sources(term)]
        if x in numeric and not at:
            held = points(study, None, [name for name in partners if name in numeric and name != x][:1])
        companions = _companions(model, x)
        colours, panels = ((), companions[:1]) if len(held) > 1 else (companions[:1], companions[1:2])
    if x in held[0] or (len(held) > 1 and (colours or sum(len({p[name] for p in held}) > 1 for name in held[0]) > 1)):
        raise AnovakitError(
            "Only one covariate in `at=` can have several values, which take the colours of `hue`. None is `x`."
        )
    drawn = (x, *colours, *panels)
    for parent in (parent for name in drawn for parent in model.design.coding.parents.get(name, ())):
        if parent not in drawn:
            raise AnovakitError(f"A nested factor is drawn inside its parent. Put `{parent}` in `hue=` or `panel=`.")
    if prod(study.sizes(panels)) > _MOST_PANELS:
        raise AnovakitError(f"`{panels[0]}` has too many levels for panels. Put it in `x=` or `hue=`.")
    return Roles(x, colours, panels, held)


def _companions(model: Model, x: str) -> tuple[str, ...]:
    """The factors that are drawn beside x unasked: its parents, or those that take part in an interaction."""
    plan = model.plan
    parents = model.design.coding.parents
    if x in parents:
        return parents[x][::-1]
    others = [name for name in plan.foreground if name != x and name not in parents]
    others = [name for name in others if len(model.study.levels[name]) <= _MOST_BY_DEFAULT]
    interacting = {name for term in plan.terms if len(term) > 1 for name in term}
    return tuple(name for name in others if x not in plan.factors or name in interacting)


class _Points(NamedTuple):
    y: Array
    codes: Array  # (k, factors)
    units: Array
    rows: Array


def _observed(study: Study, factors: tuple[str, ...], wanted: bool) -> _Points:
    """The values to draw. A subject's cells that the figure does not tell apart are averaged."""
    if not (wanted and study.has_rows):
        none = np.empty(0, dtype=int)
        return _Points(np.empty(0), np.empty((0, len(factors)), dtype=int), none, none)
    plan = study.plan
    rows = study.bound.rows
    w = rows.y.shape[2]
    kept = sample(len(rows), max(1, MOST_POINTS // w))
    row = kept.repeat(w)
    within = dict(zip(plan.repeated, np.tile(study.combinations(plan.repeated), (len(kept), 1)).T, strict=True))
    codes = [within[name] if name in within else rows.codes[name][row] for name in factors]
    if plan.within:
        unit, _ = combine([rows.codes[name][row] for name in plan.subject], len(row))
        point, _ = combine([unit, *codes], len(row))
    else:
        unit = point = np.arange(len(row))
    _, first = np.unique(point, return_index=True)
    y = np.bincount(point, rows.y[0, kept].ravel()) / np.bincount(point)
    return _Points(y, np.array(codes, dtype=int).reshape(len(factors), len(row)).T[first], unit[first], row[first])


def chart(model: Model, method: Method, roles: Roles, with_data: bool = True, annotation: Annotation = None) -> Chart:
    study = model.study
    is_numeric = roles.x not in model.plan.factors
    if annotation and (is_numeric or roles.moderator or (roles.hue and annotation == "brackets")):
        raise AnovakitError(
            f"{annotation.title()} need a factor on the x axis, and brackets no `hue`. Pass `x=` and `panel=`."
        )
    groups = roles.panel + roles.hue
    with_data = with_data and (is_numeric or model.plan.event is None or bool(model.plan.subject))  # 0s and 1s hide all
    observed = _observed(study, groups if is_numeric else (*groups, roles.x), with_data)
    marks = _letters(model, method, roles) if annotation == "letters" else {}
    brackets = _brackets(model, method, roles) if annotation == "brackets" else {}
    nearest = _nearest_point(study, roles, observed.rows)

    panels = []
    for panel_codes in study.combinations(roles.panel).tolist():
        series = []
        for hue_codes, (position, point) in product(study.combinations(roles.hue).tolist(), enumerate(roles.points)):
            key = [*panel_codes, *hue_codes]
            own = (observed.codes[:, : len(key)] == key).all(1) & (nearest == position)
            if is_numeric:
                x = study.bound.rows.numbers[roles.x][observed.rows[own]]
                estimate = _line(model, method, roles.x, groups, key, point)
            else:
                x = observed.codes[own, -1]
                estimate = _centres(model, method, (*groups, roles.x), key, point)
            series.append(Series(x, observed.y[own], observed.units[own], estimate, marks.get(tuple(key), {})))
        cell = study.cell(roles.panel, np.array(panel_codes))
        panels.append(Panel(cell, series, brackets.get(tuple(panel_codes), [])))

    hue_levels = study.levels[roles.hue[0]] if roles.hue else ()
    if roles.moderator:
        hue_levels = tuple(float(f"{point[roles.moderator]:.3g}") for point in roles.points)
    summary: Literal["means", "lines", "medians"] = "lines" if is_numeric else "means"
    return Chart(
        outcome=model.plan.outcome,
        roles=roles,
        x_levels=() if is_numeric else study.levels[roles.x],
        hue_levels=hue_levels,
        x_is_within=roles.x in model.plan.within,
        summary="medians" if method.compares == "ranks" else summary,
        is_sampled=study.has_rows and study.bound.rows.y.size > MOST_POINTS,
        annotation=annotation,
        panels=panels,
    )


def _shown(model: Model, columns: dict[str, Array]) -> dict[str, Array]:
    """On the scale of the data that are drawn."""
    return back_transformed(model.link, columns) if model.link else columns


def _nearest_point(study: Study, roles: Roles, rows: Array) -> Array:
    """Each row takes the colour of the moderator's value that is nearest to its own."""
    if roles.moderator is None or not len(rows):
        return np.zeros(len(rows), dtype=int)
    values = np.array([point[roles.moderator] for point in roles.points])
    return np.abs(study.bound.rows.numbers[roles.moderator][rows, None] - values).argmin(1)


def _where(model: Model, roles: Roles, fixed: tuple[str, ...]) -> Grid:
    return replace(grid(model.design, roles.x, fixed), points=roles.points)


def _centres(model: Model, method: Method, factors: tuple[str, ...], key: list[int], point: Point) -> Estimate:
    """Means with their intervals; after a test of ranks, medians with their quartiles."""
    wanted = margins(model.design, factors, point=point)
    wanted = wanted.take(np.flatnonzero((wanted.codes[:, :-1] == key).all(1)))
    x = wanted.codes[:, -1]
    if not len(wanted):
        return Estimate(x, *np.empty((3, 0)))
    if method.compares == "ranks":
        y = model.study.bound.rows.y[0]
        groups = y.T if model.plan.repeated else np.split(y[:, 0], model.study.cells.n.cumsum()[:-1])
        return Estimate(x, *np.array([np.quantile(group, [0.5, 0.25, 0.75]) for group in groups]).T)
    means = _shown(model, estimated(model, method, wanted))
    return Estimate(x, means["mean"], means["ci_low"], means["ci_high"])


def _line(model: Model, method: Method, x: str, factors: tuple[str, ...], key: list[int], point: Point) -> Estimate:
    """Over the range of x in this group, with the other covariates at their means."""
    rows = model.study.bound.rows
    own = np.ones(len(rows), dtype=bool)
    for name, code in zip(factors, key, strict=True):
        if name in rows.codes:
            own &= rows.codes[name] == code
    seen = rows.numbers[x][own] if own.any() else rows.numbers[x]
    along = np.linspace(seen.min(), seen.max(), _POINTS_ON_A_LINE)
    covariates = model.study.covariates
    products = covariates.along(x, along, point)
    codes = np.tile(np.array(key, dtype=int), (len(along), 1))
    fitted = _shown(model, estimated(model, method, means_at(model.design, factors, codes, products)))
    return Estimate(along, fitted["mean"], fitted["ci_low"], fitted["ci_high"])


def _codes(study: Study, cell: Cell, factors: tuple[str, ...]) -> tuple[int, ...]:
    levels = dict(cell)
    return tuple(study.levels[name].index(levels[name]) for name in factors)


def _letters(model: Model, method: Method, roles: Roles) -> dict[tuple[int, ...], dict[int, str]]:
    """For each panel and colour, the letters of the levels on the x axis."""
    groups = roles.panel + roles.hue
    marks: dict[tuple[int, ...], dict[int, str]] = {}
    for row in letters(model, method, _where(model, roles, groups)).rows():
        *key, x = _codes(model.study, row["cell"], (*groups, roles.x))
        marks.setdefault(tuple(key), {})[x] = row["letters"]
    return marks


def _brackets(model: Model, method: Method, roles: Roles) -> dict[tuple[int, ...], list[Bracket]]:
    """For each panel, the pairs on the x axis that differ."""
    study = model.study
    pairs = posthoc(model, method, _where(model, roles, roles.panel)).records
    different = pairs.take(pairs["p"] < model.options.alpha)
    if len(different) > _MOST_BRACKETS * prod(study.sizes(roles.panel)):
        raise AnovakitError(f"{len(different)} brackets would hide the data. Use `letters=True` or `plot_posthoc()`.")
    brackets: dict[tuple[int, ...], list[Bracket]] = {}
    for row in different.rows():
        (first,), (second,) = (_codes(study, row[side], (roles.x,)) for side in "ab")
        brackets.setdefault(_codes(study, row["cell"], roles.panel), []).append(Bracket(first, second, row["p"]))
    return brackets
