"""The numbers of the main figure: the data, with the model's means or fitted lines."""

from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Literal, NamedTuple, TypeAlias, get_args

import numpy as np

from ..aliases import Array
from ..design.margins import Margins, margins
from ..design.reduce import combine
from ..design.study import Study
from ..engines.model import Model
from ..errors import AnovakitError, one_of
from ..followups.means import back_transformed, estimated
from ..io.columns import Levels
from ..message import Cell
from ..methods.method import Method
from .chart_marks import Marking, Marks, marks
from .chart_roles import Roles
from .chart_summaries import Box, ErrorBars, Estimate, Violin, box, observed_means, violin, within_subjects
from .finding import Point

Kind: TypeAlias = Literal["points", "bar", "box", "violin"]
Summary: TypeAlias = Literal["means", "model_se", "se", "sd", "within", "lines", "medians"] | None

_OF_THE_MODEL = ("means", "model_se", "lines")
MOST_POINTS = 3_000
_POINTS_ON_A_LINE = 80


@dataclass(frozen=True)
class Series:
    """One colour in one panel."""

    x: Array
    y: Array
    units: Array  # whose each value is, for joining a subject's points
    estimate: Estimate
    boxes: list[Box]
    violins: list[Violin]


@dataclass(frozen=True)
class Panel:
    cell: Cell
    series: list[Series]


@dataclass(frozen=True)
class Chart:
    outcome: str
    roles: Roles
    x_levels: Levels  # empty for a covariate
    hue_levels: Levels
    x_is_within: bool
    kind: Kind
    summary: Summary  # what the centres and their bars are
    is_sampled: bool
    holds_others: bool  # covariates that it does not show, at their means
    marks: Marks | None
    panels: list[Panel]


def sample(count: int, most: int = MOST_POINTS) -> Array:
    """Which of many points are drawn: all, or a fixed random sample."""
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, most, replace=False))


class _Points(NamedTuple):
    y: Array
    codes: Array  # (k, factors)
    units: Array
    rows: Array


def _observed(study: Study, factors: tuple[str, ...], wanted: bool, most: int | None = MOST_POINTS) -> _Points:
    """The values to draw. A subject's cells that the figure does not tell apart are averaged."""
    if not (wanted and study.has_rows):
        none = np.empty(0, dtype=int)
        return _Points(np.empty(0), np.empty((0, len(factors)), dtype=int), none, none)
    plan = study.plan
    rows = study.bound.rows
    w = rows.y.shape[2]
    kept = sample(len(rows), max(1, most // w) if most else len(rows))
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


def _summary(model: Model, method: Method, roles: Roles, kind: Kind, error: ErrorBars) -> Summary:
    one_of("kind", kind, list(get_args(Kind)))
    one_of("error", error, list(get_args(ErrorBars)))
    plan = model.plan
    if roles.x not in plan.factors:
        if (kind, error) != ("points", "ci"):
            raise AnovakitError(f"`kind=` and `error=` need a factor on the x axis, not `{roles.x}`. Name one in `x=`.")
        return "lines"
    if error == "within" and not set(plan.within) & {roles.x, *roles.hue, *roles.panel}:
        raise AnovakitError('error="within" needs a within-subject factor in the figure. Use "ci", "se" or "sd".')
    has_own_values = model.study.has_rows and not roles.moderator
    if not has_own_values and (kind in ("box", "violin") or error in ("sd", "within")):
        raise AnovakitError(
            "Boxes, violins, SDs and within-subject bars need each group's values, which a summary or a value of a"
            ' covariate does not have. Use kind="points" or "bar", with error="ci" or "se".'
        )
    if error == "ci":
        return None if kind == "box" else "medians" if method.compares == "ranks" else "means"
    # SD / √n would ignore the adjustment for covariates, and count the rows of a cluster as independent.
    if error == "se" and (not has_own_values or plan.covariates or plan.formula.random):
        return "model_se"
    return error


def chart(
    model: Model,
    method: Method,
    roles: Roles,
    with_data: bool = True,
    marking: Marking | None = None,
    kind: Kind = "points",
    error: ErrorBars = "ci",
) -> Chart:
    study = model.study
    summary = _summary(model, method, roles, kind, error)
    is_numeric = summary == "lines"
    groups = roles.panel + roles.hue
    drawn = groups if is_numeric else (*groups, roles.x)
    with_data = with_data and (is_numeric or model.plan.event is None or bool(model.plan.subject))  # 0s and 1s hide all
    observed = _observed(study, drawn, with_data)
    nearest = _nearest_point(study, roles, observed.rows)
    is_descriptive = summary in ("se", "sd", "within")
    whole = _observed(study, drawn, is_descriptive or kind in ("box", "violin"), None)  # summaries use every value
    varying = whole.y
    if summary == "within":
        conditions = prod(study.sizes(tuple(name for name in drawn if name in model.plan.within)))
        varying = within_subjects(whole.y, whole.units, conditions)

    panels = []
    for panel_codes in study.combinations(roles.panel).tolist():
        series = []
        for hue_codes, (position, point) in product(study.combinations(roles.hue).tolist(), enumerate(roles.points)):
            key = [*panel_codes, *hue_codes]
            own = (observed.codes[:, : len(key)] == key).all(1) & (nearest == position)
            if is_numeric:
                x = study.bound.rows.numbers[roles.x][observed.rows[own]]
                line = _line(model, method, roles.x, groups, key, point)
                series.append(Series(x, observed.y[own], observed.units[own], line, [], []))
                continue
            in_series = (whole.codes[:, :-1] == key).all(1)
            codes, values = whole.codes[in_series, -1], whole.y[in_series]
            if summary is None or (is_descriptive and not len(codes)):
                estimate = Estimate(*np.empty((4, 0)))
            elif is_descriptive:
                estimate = observed_means(codes, values, varying[in_series], error, model.options.alpha)
            else:
                estimate = _centres(model, method, drawn, key, point, summary)
            boxes = [box(code, values[codes == code]) for code in np.unique(codes) if kind == "box"]
            violins = [violin(code, values[codes == code]) for code in np.unique(codes) if kind == "violin"]
            x = observed.codes[own, -1]
            series.append(Series(x, observed.y[own], observed.units[own], estimate, boxes, violins))
        panels.append(Panel(study.cell(roles.panel, np.array(panel_codes)), series))

    hue_levels = study.levels[roles.hue[0]] if roles.hue else ()
    if roles.moderator:
        hue_levels = tuple(float(f"{point[roles.moderator]:.3g}") for point in roles.points)
    return Chart(
        outcome=model.plan.outcome,
        roles=roles,
        x_levels=() if is_numeric else study.levels[roles.x],
        hue_levels=hue_levels,
        x_is_within=roles.x in model.plan.within,
        kind=kind,
        summary=summary,
        is_sampled=with_data and study.has_rows and study.bound.rows.y.size > MOST_POINTS,
        holds_others=summary in _OF_THE_MODEL and bool(study.covariates.means.keys() - {roles.x, *roles.points[0]}),
        marks=marks(model, method, roles, marking) if marking else None,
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


def _centres(
    model: Model, method: Method, factors: tuple[str, ...], key: list[int], point: Point, summary: Summary
) -> Estimate:
    """Means with their intervals; after a test of ranks, medians with their quartiles."""
    wanted = margins(model.design, factors, point=point)
    wanted = wanted.take(np.flatnonzero((wanted.codes[:, :-1] == key).all(1)))
    x = wanted.codes[:, -1]
    if not len(wanted):
        return Estimate(x, *np.empty((3, 0)))
    if summary == "medians":
        y = model.study.bound.rows.y[0]
        groups = y.T if model.plan.repeated else np.split(y[:, 0], model.study.cells.n.cumsum()[:-1])
        return Estimate(x, *np.array([np.quantile(group, [0.5, 0.25, 0.75]) for group in groups]).T)
    means = _shown(model, estimated(model, method, wanted))
    if summary == "model_se":
        return Estimate(x, means["mean"], means["mean"] - means["se"], means["mean"] + means["se"])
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
    fitted = _shown(model, estimated(model, method, Margins(model.design, factors, codes, products)))
    return Estimate(along, fitted["mean"], fitted["ci_low"], fitted["ci_high"])
