"""Reduce a lazy frame inside its own engine, through narwhals, so that only cell-sized results come back."""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from itertools import combinations_with_replacement
from operator import mul
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd

from .. import limits
from ..aliases import Array
from ..errors import AnovakitError
from ..formula.syntax import Node
from ..formula.terms import Formula
from ..formula.variables import Variable, column, evaluate, function_name
from ..io.columns import Levels, as_codes, label, locate
from ..io.foreign import engine_errors
from ..io.read import as_frame
from ..io.spelling import MISSING_NUMBERS
from ..message import Message, message, statement
from .assemble import covariates_of, without_unused_levels
from .bind import Roles, bind, with_named_columns
from .reduce import Cells, from_moments, r_factor
from .roles import SAMPLE, are_codes, is_factor
from .study import Bound, Plan, Rows, Study
from .suspects import suspect_levels

_MOST_CELLS = 40_000
_BATCH = 36_000_000  # rows whose values an engine holds at once to find exact medians; Polars needs more for each


def _collect(frame: Any) -> pd.DataFrame:
    with engine_errors():
        options = {"engine": "streaming"} if frame.implementation.is_polars() else {}
        return as_frame(frame.collect(**options).to_native())


class _Columns:
    """A lazy frame's columns and a formula's variables as engine expressions."""

    def __init__(self, frame: Any) -> None:
        with engine_errors():
            self.frame, self.schema = frame, frame.collect_schema()
        self.learned: dict[Any, Any] = {}

    def actual(self, name: str) -> str:
        return str(self.schema.names()[locate(name, self.schema.names())])

    def number(self, name: str) -> Any:
        values, kind = nw.col(self.actual(name)), self.schema[self.actual(name)]
        if kind.is_temporal():
            raise AnovakitError(f"`{name}` holds {kind} values, not real numbers. Convert it first.")
        if kind == nw.String:
            values = nw.when(~values.str.strip_chars().is_in(MISSING_NUMBERS)).then(values.str.strip_chars())
        return values.cast(nw.Float64).fill_nan(None)

    def key(self, name: str) -> Any:
        return self.number(name) if self.schema[self.actual(name)].is_float() else nw.col(self.actual(name))

    def variable(self, variable: Variable) -> Any:
        def call(node: Node, x: Any) -> Any:
            name = function_name(node)
            if node.kind == "number":
                return nw.lit(float(x), nw.Float64)
            if name in ("center", "standardize"):
                mean, sd = _collect(
                    self.frame.select(x=x).select(m=nw.col("x").mean(), s=nw.col("x").std(ddof=0))
                ).iloc[0]
                self.learned[node] = mean, sd if name == "standardize" else 1.0
                return (x - float(mean)) / float(self.learned[node][1])
            return x.log({"log": np.e, "log2": 2, "log10": 10}[name]) if "log" in name else getattr(x, name)()

        if variable.degree and not variable.raw_powers:
            raise AnovakitError(f"`{variable.name}` needs the rows. On a lazy frame write poly(x, 2, raw=True).")
        return evaluate(variable.node, {name: self.number(name) for name in variable.columns}, call)

    def is_factor(self, variable: Variable, roles: Roles) -> bool:
        if variable.is_factor or not variable.is_column or variable.name in roles.covariates:
            return variable.is_factor
        kind = self.schema[self.actual(variable.name)]
        if kind == nw.String:  # which may be numbers stored as text
            texts = self.frame.select(x=self.key(variable.name)).head(SAMPLE).group_by("x").agg(n=nw.len())
            counts = _collect(texts)
            return is_factor(counts["x"].repeat(counts["n"]), variable.name, roles.regression)
        if not kind.is_numeric():
            return True
        if roles.regression:
            return False
        values = self.frame.select(x=self.number(variable.name)).drop_nulls()
        if _collect(values.head(SAMPLE).select(nw.col("x").n_unique())).iat[0, 0] > SAMPLE // 2:
            return False
        counts = _collect(values.group_by("x").agg(n=nw.len()).head(limits.MODEL_COLUMNS + 1))
        return len(counts) <= limits.MODEL_COLUMNS and are_codes(counts.set_index("x")["n"], variable.name)

    def complete(self, keys: list[str], numbers: list[str]) -> list[Message]:
        """Keep the rows that have all these columns, and say how many did not."""
        present = {name: self.key(name) for name in keys} | {name: self.number(name) for name in numbers}
        gaps = {f"g{i}": values.is_null() for i, values in enumerate(present.values())}
        gaps["any"] = nw.any_horizontal(*gaps.values(), ignore_nulls=False)
        flags = self.frame.select(**{name: gap.cast(nw.Int64) for name, gap in gaps.items()})
        *each, count, total = _collect(flags.select(nw.all().sum(), n=nw.len())).fillna(0).iloc[0].astype(int)
        if count == total:
            raise AnovakitError(f"No row of {total:,} is complete. Check the columns that the formula names.")
        if not count:
            return []
        self.frame = self.frame.filter(~gaps["any"])
        by = {name: missing for name, missing in zip(present, each, strict=True) if missing}
        return [statement("rows_dropped", count=count, total=total, by=by)]


def _outcome(formula: Formula) -> Variable:
    if formula.outcome is None or formula.random:
        raise AnovakitError(
            "A lazy frame needs an outcome before the `~` and no random terms, since a mixed model needs the "
            "rows. Collect it into a DataFrame first."
        )
    return formula.outcome


def _undefined(name: str) -> AnovakitError:
    return AnovakitError(f"`{name}` is infinite or undefined in some rows. Filter them out, or use another transform.")


def subject_means(formula: Formula, frame: Any, roles: Roles) -> tuple[Bound, Array]:
    """Each subject's mean in each cell as clean rows, and the number of trials behind each."""
    source, outcome = _Columns(frame), _outcome(formula)
    variables = with_named_columns(formula, roles).variables.values()
    names = list(dict.fromkeys([*roles.subject, *(name for v in variables for name in v.columns)]))
    notes = source.complete(names, list(outcome.columns))
    keys = {f"k{i}": source.key(name) for i, name in enumerate(names)}
    values = source.frame.select(**keys, y=source.variable(outcome))
    centre = float(_collect(values.select(nw.col("y").mean())).iat[0, 0])
    shifted = values.with_columns(y=nw.col("y") - centre)
    table = _collect(shifted.group_by(*keys).agg(nw.col("y").mean(), n=nw.len(), known=nw.col("y").count()))
    if not np.isfinite(table["y"]).all() or (table["n"] != table["known"]).any():
        raise _undefined(outcome.name)
    means = table[list(keys)].set_axis(names, axis=1).assign(**{outcome.name: table["y"] + centre})
    bound = bind(replace(formula, outcome=column(outcome.name)), means, roles)
    bound = replace(bound, plan=replace(bound.plan, formula=replace(bound.plan.formula, outcome=outcome)))
    return replace(bound, notes=(*notes, *bound.notes)), table["n"].to_numpy()[bound.rows.labels]


def reduced(formula: Formula, frame: Any, roles: Roles) -> Study:
    """The study of a between-subjects design."""
    source, formula = _Columns(frame), with_named_columns(formula, roles)
    outcome = _outcome(formula)
    factors = tuple(name for name, variable in formula.variables.items() if source.is_factor(variable, roles))
    others = tuple(name for name in formula.variables if name not in factors)
    plan = Plan(formula, formula.terms, factors, others, regression=roles.regression)
    raw = list(dict.fromkeys(name for other in others for name in formula.variables[other].columns))
    notes = source.complete(list(factors), [*outcome.columns, *raw])
    covariates = covariates_of(plan, {})
    parts = {name: source.variable(variable) for name, variable in covariates.variables.items()}
    products = [
        reduce(mul, (parts[name] ** (i + 1) if i else parts[name] for name, i in p)) for p in covariates.products
    ]
    numbers = {f"v{j}": values for j, values in enumerate([*products, source.variable(outcome)])}
    keys = {f"k{i}": source.key(name) for i, name in enumerate(factors)} or {"k0": nw.lit(0)}
    data = source.frame.select(**numbers, **keys)
    data, counts, levels, more = _merge_spellings(data, list(keys), plan)
    batches = _batches(data, counts, [] if others else list(keys))
    table = pd.concat([_moments(batch, list(keys), list(numbers), not others) for batch in batches])
    for j, name in enumerate([*(":".join(name for name, _ in p) for p in covariates.products), outcome.name]):
        if not np.isfinite(table[f"s{j}_{j}"]).all() or (table[f"known{j}"] != table["n"]).any():
            raise _undefined(name)
    coded = {}
    for name, key in zip(factors, keys, strict=False):
        found, seen = as_codes(table[key], name, exact=True)
        position = {label(level): i for i, level in enumerate(levels[name])}
        coded[name] = np.array([position.get(label(level), -1) for level in seen])[found]
    rows = Rows(np.empty((1, len(table), 1)), coded, {}, table.index)
    bound = without_unused_levels(Bound(plan, levels, rows), factors)
    codes = np.array(list(bound.rows.codes.values()), dtype=int).reshape(-1, len(table)).T
    order = np.lexsort(codes.T[::-1]) if factors else np.arange(1)
    table, codes = table.iloc[order], codes[order]
    if raw:
        means = source.frame.select(**{f"r{i}": source.number(name) for i, name in enumerate(raw)})
        covariates.means.update(zip(raw, _collect(means.select(nw.all().mean())).iloc[0], strict=True))
    covariates.learned.update(source.learned)
    cells = _cells(table, codes, len(products))
    study = Study(plan, bound.levels, cells, covariates, (*notes, *more, message("engine")))
    if others:
        return study
    n, median, distance = cells.n, table["median"].to_numpy(), table["distance"].to_numpy()
    squares = table["distance2"].to_numpy() - distance**2 / n
    return replace(study, spread=from_moments(codes, n, distance / n, squares.clip(0)), medians=median)


def _merge_spellings(
    data: Any, keys: list[str], plan: Plan
) -> tuple[Any, pd.DataFrame, dict[str, Levels], list[Message]]:
    """Clean text labels as they are cleaned in memory. Also count each cell's rows, and order the levels."""
    table = _collect(data.select(*keys).group_by(*keys).agg(n=nw.len()).head(_MOST_CELLS + 1))
    limits.at_most(len(table), _MOST_CELLS, "cells or more", "Use fewer levels; a measurement goes in `covariates=`.")
    total, notes, every = int(table["n"].sum()), [], {}
    for name, key in zip(plan.factors, keys, strict=False):
        codes, levels = as_codes(table[key], name, plan.formula.variables[name].is_factor)
        every[name] = levels
        if (codes < 0).any() or table[key].nunique() > len(np.unique(codes)):
            if (codes < 0).any():
                count = int(table["n"][codes < 0].sum())
                notes.append(statement("rows_dropped", count=count, total=total, by={name: count}))
                data, table, codes = (
                    data.filter(~nw.col(key).is_in(table[key][codes < 0].tolist())),
                    table[codes >= 0],
                    codes[codes >= 0],
                )
            spelt = dict(zip(table[key].tolist(), (label(levels[code]) for code in codes), strict=True))
            data = data.with_columns(nw.col(key).replace_strict(spelt, default=nw.lit(""), return_dtype=nw.String))
            table = table.assign(**{key: [spelt[value] for value in table[key].tolist()]})
    return data, table, every, notes + suspect_levels(every)


def _batches(data: Any, counts: pd.DataFrame, keys: list[str]) -> Iterator[Any]:
    """The rows in parts that each hold whole cells, and no more than a median's worth of memory if possible."""
    if not keys or counts["n"].sum() <= _BATCH // (4 if data.implementation.is_polars() else 1):
        yield data
        return
    sizes = counts.groupby(keys[0], observed=True)["n"].sum()
    halves = np.array_split(np.arange(len(sizes)), min(2, len(sizes)))
    for levels in (sizes.index[half].tolist() for half in halves):
        part = counts[counts[keys[0]].isin(levels)]
        yield from _batches(data.filter(nw.col(keys[0]).is_in(levels)), part, keys[len(levels) == 1 :])


def _moments(data: Any, keys: list[str], numbers: list[str], medians: bool) -> pd.DataFrame:
    """Sums and cross-products about a first estimate of each cell's means, which keeps every digit."""
    if data.implementation.is_polars():  # its median keeps each row's labels in memory
        data = data.with_columns(nw.selectors.string().cast(nw.Categorical))
    centres = {f"c{j}": nw.col(name).mean() for j, name in enumerate(numbers)}
    centres |= {"median": nw.col(numbers[-1]).median()} if medians else {}
    gaps = [nw.col(name) - nw.col(f"c{j}") for j, name in enumerate(numbers)]
    sums = {f"d{j}": gap for j, gap in enumerate(gaps)}
    sums |= {f"s{i}_{j}": gaps[i] * gaps[j] for i, j in combinations_with_replacement(range(len(gaps)), 2)}
    if medians:
        distance = (nw.col(numbers[-1]) - nw.col("median")).abs()
        sums |= {"distance": distance, "distance2": distance * distance}
    # The limit cuts nothing, but tells the engine which side of the join is the small one.
    joined = data.join(data.group_by(*keys).agg(**centres).head(_MOST_CELLS), on=keys).with_columns(**sums)
    known = {f"known{j}": nw.col(name).count() for j, name in enumerate(numbers)}
    totals = {name: nw.col(name).sum() for name in sums} | {name: nw.col(name).max() for name in centres}
    return _collect(joined.group_by(*keys).agg(**totals, **known, n=nw.len()))


def _cells(table: pd.DataFrame, codes: Array, q: int) -> Cells:
    n = table["n"].to_numpy(int)
    centre, drift = (table[[f"{kind}{j}" for j in range(q + 1)]].to_numpy(float) for kind in "cd")
    scatter = np.empty((len(n), q + 1, q + 1))
    for i, j in combinations_with_replacement(range(q + 1), 2):
        scatter[:, i, j] = scatter[:, j, i] = table[f"s{i}_{j}"] - drift[:, i] * drift[:, j] / n
    # A triangular root by way of eigenvalues, which unlike Cholesky's allows a covariate constant in a cell.
    size = np.sqrt(scatter.diagonal(axis1=1, axis2=2).clip(1e-300))
    values, vectors = np.linalg.eigh(scatter / size[:, :, None] / size[:, None, :])
    root = r_factor(np.sqrt(np.where(values > 1e-14, values, 0))[..., None] * vectors.mT) * size[:, None]
    shift = centre[:1, q]
    mean = centre[:, q] - shift + drift[:, q] / n
    cells = from_moments(codes, n, mean, root[:, q, q] ** 2)
    z_mean = centre[:, :q] + drift[:, :q] / n[:, None]
    return replace(
        cells, shift=shift, mean=mean[None, :, None], z_mean=z_mean, root=root[:, :q, :q], cross=root[None, :, :q, q:]
    )
