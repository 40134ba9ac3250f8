"""The pipeline over many outcomes. Those that have the same design after their missing values run as one array."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..aliases import Array
from ..design import subjects
from ..design.assemble import assemble
from ..design.reduce import combine
from ..design.study import Bound
from ..errors import AnovakitError
from ..formula.terms import spell
from .findings import TABLE
from .model import Result, effect_size_name
from .options import Options
from .pipeline import Analysis, analyse, decide, keeps_incomplete

_VALUES = 2_000_000  # of the outcomes in one batch


def analyse_many(
    bound: Bound, options: Options, names: list[Any], reasons: dict[int, str], done: Callable[[int], Any]
) -> pd.DataFrame:
    """`reasons` holds the outcomes that are already known to be unusable. `done` is told of progress."""
    matrix = subjects.by_subject(bound) if bound.plan.subject else bound
    terms = subjects.crossed(matrix.plan) if bound.plan.subject else bound.plan.terms
    columns = {
        name: np.full((len(names), len(terms)), np.nan, dtype=float if name in (*TABLE[2:6], "effect_size") else object)
        for name in TABLE[1:]
    }
    reason = np.full(len(names), np.nan, dtype=object)
    used = np.zeros(len(names), dtype=int)
    reason[list(reasons)] = list(reasons.values())

    def record(which: Array, analysis: Analysis) -> None:
        good = np.array([fault is None for fault in analysis.faults])
        reason[which[~good]] = [f"`{names[i]}` {analysis.faults[j]}" for j, i in enumerate(which) if not good[j]]
        used[which[good]] = analysis.model.study.n
        for t, term in enumerate(terms if good.any() else ()):
            if term in analysis.model.hypotheses:
                methods = analysis.methods[good]
                for name, values in zip(Result._fields, analysis.result(term), strict=True):
                    columns[name][which[good], t] = values[good]
                columns["test"][which[good], t] = methods
                columns["effect_size_name"][which[good], t] = [*map(effect_size_name, methods.tolist())]

    for which, batch in _batches(matrix, options, [i for i in range(len(names)) if i not in reasons]):
        try:
            if batch is None:
                alone = replace(bound, rows=replace(bound.rows, y=bound.rows.y[which]))
                record(which, analyse(alone.select(~np.isnan(alone.rows.y[0, :, 0])), options))
            else:
                record(which, decide(assemble(batch), options, check=False))
        except AnovakitError as error:
            if len(which) == len(names) and not np.isnan(matrix.rows.y).any() and batch is not None:
                raise  # the fault is the design's, not an outcome's
            reason[which] = str(error)
        done(len(which))
    keys = {"outcome": [name for name in names for _ in terms], "term": [*map(spell, terms)] * len(names)}
    flat = {name: values.ravel() for name, values in columns.items()}
    return pd.DataFrame(keys | flat | {"n": used.repeat(len(terms)), "reason": reason.repeat(len(terms))})


def _batches(bound: Bound, options: Options, usable: list[int]) -> Iterator[tuple[Array, Bound | None]]:
    """Outcomes with the rows that they share; None for an outcome that needs a mixed model or a design of its own."""
    plan = bound.plan
    cell, count = combine([bound.rows.codes[name] for name in plan.coded], len(bound.rows))
    bound = bound.select(cell.argsort(kind="stable"))
    n, seen = np.bincount(cell, minlength=count), ~np.isnan(bound.rows.y)
    whole, some = seen.sum(2) == seen.shape[2], seen.sum(2) > 0
    # Without covariates the units of a cell are interchangeable, so only how many are left in each matters.
    signature = whole if plan.covariates else np.add.reduceat(whole, n.cumsum() - n, axis=1, dtype=int)
    groups = defaultdict(list)
    for i in usable:
        modelled = plan.is_mixed_model or (
            plan.within and (keeps_incomplete(options, ~whole[i][some[i]]) or whole[i].sum() < 2)
        )
        if modelled:
            yield np.array([i]), None
        else:
            groups[signature[i].tobytes()].append(i)
    step = max(1, min(_VALUES // seen[0].size, 256 if plan.covariates else _VALUES))
    for members in groups.values():
        for which in np.split(np.array(members), range(step, len(members), step)):
            shared = replace(bound, rows=replace(bound.rows, y=bound.rows.y[which[:1]])).select(whole[which[0]])
            y = bound.rows.y[which][whole[which]].reshape(len(which), *shared.rows.y.shape[1:])
            batch = replace(shared, rows=replace(shared.rows, y=y))
            yield which, subjects.complete_cases(batch) if plan.subject and len(batch.rows) > 1 else batch
