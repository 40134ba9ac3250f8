"""Reduce a lazy frame inside its own engine, through narwhals, so that only cell-sized results come back."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import reduce
from operator import add, and_, mul

import narwhals as nw
import numpy as np
import pandas as pd

from .. import limits
from ..aliases import Array, Label
from ..errors import AnovakitError
from ..formula.terms import Formula
from ..formula.variables import Variable, column
from ..io import lazy
from ..io.columns import MISSING_CODE, Levels, as_codes, label
from ..message import Message, message, statement
from . import lazy_moments
from .assemble import covariates_of, without_unused_levels
from .bind import Roles, bind, in_order, source_columns, with_named_columns
from .covariates import Covariates
from .events import labelled_event, two_values
from .lazy_source import LazySource
from .study import Bound, Plan, Rows, Study
from .suspects import suspect_levels

_GLANCE = 1_000  # rows


@dataclass(frozen=True)
class LazyRows:
    """The clean rows of a study, still in their engine."""

    data: nw.LazyFrame
    numbers: list[str]  # the columns of the covariate products, and last the outcome's
    keys: pd.DataFrame  # each cell's values of the key columns, in the study's order

    def with_cells(self) -> nw.LazyFrame:
        """With a column `cell` that holds each row's position in `keys`."""
        positions = []
        for position, values in enumerate(self.keys.to_dict("records")):
            is_inside = reduce(and_, (nw.col(str(key)) == value for key, value in values.items()))
            positions.append(is_inside.cast(nw.Int32) * position)
        return self.data.with_columns(cell=reduce(add, positions))

    @staticmethod
    def cell_sizes(n: Array) -> pd.DataFrame:
        return pd.DataFrame({"cell": range(len(n)), "n": n})


def with_events_coded(
    formula: Formula, frame: nw.LazyFrame
) -> tuple[nw.LazyFrame, tuple[float, float] | None, Label | None]:
    """The frame with an outcome of two labels as 0 and 1; its two values, if it has no more; and the event."""
    outcome = _require_outcome(formula)
    if not outcome.is_column:
        return frame, None, None
    source = LazySource(frame)
    values = frame.select(x=source.key(outcome.name)).drop_nulls()
    for rows in (values.head(_GLANCE), values):  # a glance settles most measurements
        distinct = lazy.collect(rows.unique().head(3))["x"]
        if len(distinct) > 2:
            return frame, None, None
    if labelled := labelled_event(distinct, outcome.name):
        name = source.own_name(outcome.name)
        is_event = nw.col(name) == distinct.tolist()[labelled[0].argmax()]
        return frame.with_columns(is_event.cast(nw.Float64).alias(name)), (0, 1), labelled[1]
    numbers = pd.to_numeric(distinct, errors="coerce").to_numpy(float)
    return frame, two_values(numbers) if len(numbers) else None, None


def collected(frame: nw.LazyFrame, names: Iterable[str]) -> pd.DataFrame:
    source = LazySource(frame)
    return lazy.collect(frame.select(*{source.own_name(name) for name in names}))


def subject_means(formula: Formula, frame: nw.LazyFrame, roles: Roles) -> tuple[Bound, Array]:
    """Each subject's mean in each cell as clean rows, and the number of trials behind each."""
    source = LazySource(frame)
    outcome = _require_outcome(formula)
    predictors = source_columns(with_named_columns(formula, roles).variables.values())
    names = list(dict.fromkeys([*roles.subject, *predictors]))
    notes = source.drop_incomplete_rows(names, list(outcome.columns))
    means, trials = _average_trials(source, names, outcome)

    # The means are transformed already, so they are bound as a plain column. The plan then gets its outcome back.
    bound = bind(replace(formula, outcome=column(outcome.name)), means, roles)
    plan = replace(bound.plan, formula=replace(bound.plan.formula, outcome=outcome))
    bound = replace(bound, plan=plan, notes=(*notes, *bound.notes))
    return bound, trials[bound.rows.labels]


def _average_trials(source: LazySource, names: list[str], outcome: Variable) -> tuple[pd.DataFrame, Array]:
    """A table of the outcome's mean for each combination of the named columns, and each one's count."""
    keys = {f"key{i}": source.key(name) for i, name in enumerate(names)}
    data = source.frame.select(**keys, y=source.variable(outcome))
    y = nw.col("y")
    grand_mean = float(lazy.collect(data.select(y.mean())).iat[0, 0])
    centred = data.with_columns(y=y - grand_mean)  # so that a large offset costs the sums no digits
    table = lazy.collect(centred.group_by(*keys).agg(y.mean(), n=nw.len(), known=y.count()))
    if not np.isfinite(table["y"]).all() or (table["n"] != table["known"]).any():
        raise _undefined(outcome.name)
    columns = {name: table[key] for name, key in zip(names, keys, strict=True)}
    columns[outcome.name] = table["y"] + grand_mean
    return pd.DataFrame(columns), table["n"].to_numpy()


def reduced(formula: Formula, frame: nw.LazyFrame, roles: Roles) -> tuple[Study, LazyRows]:
    """The study of a between-subjects design, and its rows for a second pass."""
    source = LazySource(frame)
    formula = with_named_columns(formula, roles)
    outcome = _require_outcome(formula)
    plan = _assign(formula, source, roles)
    raw_covariates = source_columns(formula.variables[name] for name in plan.covariates)
    notes = source.drop_incomplete_rows(list(plan.factors), [*outcome.columns, *raw_covariates])

    covariates = covariates_of(plan)
    expressions = [*_products(source, covariates), source.variable(outcome)]
    numbers = {f"number{j}": expression for j, expression in enumerate(expressions)}
    key_of = {name: f"key{i}" for i, name in enumerate(plan.factors)}
    keys = {key: source.key(name) for name, key in key_of.items()}
    if not keys:  # a regression is one cell
        keys = {"key": nw.lit(0)}
    grouped = _with_clean_labels(source.frame.select(**numbers, **keys), list(keys), key_of, formula)

    # With covariates, Levene's test is of the residuals, so the outcome's medians are of no use.
    with_medians = not plan.covariates
    moments = lazy_moments.cell_moments(grouped.data, list(keys), list(numbers), grouped.counts, with_medians)
    _refuse_undefined(moments, covariates, outcome)
    levels = {name: in_order(np.empty(0, int), own, name, roles)[1] for name, own in grouped.levels.items()}
    moments, codes, levels = _sorted_by_cell(moments, plan, key_of, levels)
    cells = lazy_moments.as_cells(moments, codes, len(covariates.products))

    if raw_covariates:
        means, sds = source.means_and_sds({name: source.number(name) for name in raw_covariates})
        covariates = replace(covariates, means=means, sds=sds)
    covariates = replace(covariates, learned=source.learned)
    notes += [*grouped.notes, *suspect_levels(grouped.levels), message("engine")]
    study = Study(plan, levels, cells, covariates, tuple(notes))
    rows = LazyRows(grouped.data, list(numbers), moments[list(keys)])
    if not with_medians:
        return study, rows
    spread = lazy_moments.spread_about_medians(moments, cells)
    return replace(study, spread=spread, medians=moments["median"].to_numpy()), rows


def _require_outcome(formula: Formula) -> Variable:
    if formula.outcome is None or formula.random:
        raise AnovakitError(
            "A lazy frame needs an outcome before the `~` and no random terms, since a mixed model needs the "
            "rows. Collect it into a DataFrame first."
        )
    return formula.outcome


def _assign(formula: Formula, source: LazySource, roles: Roles) -> Plan:
    factors = tuple(name for name, variable in formula.variables.items() if source.is_factor(variable, roles))
    covariates = tuple(name for name in formula.variables if name not in factors)
    return Plan(formula, formula.terms, factors, covariates, regression=roles.regression)


def _products(source: LazySource, covariates: Covariates) -> list[nw.Expr]:
    """What `Covariates.multiply` computes in memory, as expressions."""
    columns = {}
    for name, variable in covariates.variables.items():
        x = source.variable(variable)
        higher_powers = [x**power for power in range(2, variable.degree + 1)]
        columns[name] = [x, *higher_powers]
    return [reduce(mul, (columns[name][position] for name, position in parts)) for parts in covariates.products]


def _refuse_undefined(moments: pd.DataFrame, covariates: Covariates, outcome: Variable) -> None:
    product_names = [":".join(name for name, _ in parts) for parts in covariates.products]
    for j, name in enumerate([*product_names, outcome.name]):
        if not lazy_moments.is_defined(moments, j):
            raise _undefined(name)


def _undefined(name: str) -> AnovakitError:
    return AnovakitError(f"`{name}` is infinite or undefined in some rows. Filter them out, or use another transform.")


@dataclass
class _Grouped:
    """The rows in the engine and the count of each cell in memory, kept in step while labels are cleaned."""

    data: nw.LazyFrame
    counts: pd.DataFrame  # the keys, and `n`
    levels: dict[str, Levels] = field(default_factory=dict)
    notes: list[Message] = field(default_factory=list)

    def drop_cells(self, key: str, is_dropped: Array) -> None:
        dropped_labels = self.counts[key][is_dropped].tolist()
        self.data = self.data.filter(~nw.col(key).is_in(dropped_labels))
        self.counts = self.counts[~is_dropped]

    def relabel(self, key: str, labels: list[str]) -> None:
        """Give the cells, in the order of `counts`, these labels."""
        new_label = dict(zip(self.counts[key].tolist(), labels, strict=True))
        relabelled = nw.col(key).replace_strict(new_label, default=nw.lit(""), return_dtype=nw.String)
        self.data = self.data.with_columns(relabelled)
        self.counts = self.counts.assign(**{key: labels})


def _with_clean_labels(data: nw.LazyFrame, keys: list[str], key_of: dict[str, str], formula: Formula) -> _Grouped:
    """Clean labels as they are cleaned in memory: "a" and " a " are one level, and a blank is missing."""
    most_cells = lazy_moments.MOST_CELLS
    counts = lazy.collect(data.select(*keys).group_by(*keys).agg(n=nw.len()).head(most_cells + 1))
    limits.at_most(len(counts), most_cells, "cells or more", "Use fewer levels; a measurement goes in `covariates=`.")
    total = int(counts["n"].sum())
    grouped = _Grouped(data, counts)
    for name, key in key_of.items():
        raw_labels = grouped.counts[key]
        codes, levels = as_codes(raw_labels, name, exact=formula.variables[name].is_factor)
        grouped.levels[name] = levels
        is_blank = codes == MISSING_CODE
        if is_blank.any():
            blank_rows = int(grouped.counts["n"][is_blank].sum())
            grouped.notes.append(statement("rows_dropped", count=blank_rows, total=total, by={name: blank_rows}))
            grouped.drop_cells(key, is_blank)
        has_variants = raw_labels.nunique() > len(np.unique(codes))
        if is_blank.any() or has_variants:
            grouped.relabel(key, [label(levels[code]) for code in codes[~is_blank]])
    return grouped


def _sorted_by_cell(
    moments: pd.DataFrame, plan: Plan, key_of: dict[str, str], levels: dict[str, Levels]
) -> tuple[pd.DataFrame, Array, dict[str, Levels]]:
    """The moments in the order of the levels, their (c, factors) codes, and the levels that still have rows."""
    if not plan.factors:
        return moments, np.empty((1, 0), dtype=int), levels
    factor_codes = {name: _codes_among(moments[key], name, levels[name]) for name, key in key_of.items()}
    # Each cell stands in as one row, so that unused levels are dropped as they are in memory.
    cells_as_rows = Rows(np.empty((1, len(moments), 1)), factor_codes, {}, moments.index)
    bound = without_unused_levels(Bound(plan, levels, cells_as_rows), plan.factors)
    codes = np.array([bound.rows.codes[name] for name in plan.factors], dtype=int)
    order = np.lexsort(codes[::-1])  # it sorts by its last key first
    return moments.iloc[order], codes.T[order], bound.levels


def _codes_among(labels: pd.Series, name: str, levels: Levels) -> Array:
    """Each label's position in `levels`, matched as printed, since cleaning may have turned it into text."""
    own_codes, own_levels = as_codes(labels, name, exact=True)
    position = {label(level): i for i, level in enumerate(levels)}
    return np.array([position.get(label(level), MISSING_CODE) for level in own_levels])[own_codes]
