"""The pipeline over many outcomes. Those that have the same design after their missing values run as one array."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ..aliases import Array, Label
from ..choice.candidates import requested
from ..choice.decision import Decision, decide
from ..design import subjects
from ..design.assemble import assemble
from ..design.reduce import combine
from ..design.study import Bound
from ..engines.model import Model
from ..errors import AnovakitError
from ..followups.simple_effects import TEST_COLUMNS
from ..formula.terms import Term, spell
from ..options import Options
from . import guards
from .pipeline import analyse, keeps_incomplete

_VALUES = 2_000_000  # of the outcomes in one batch
_OUTCOMES_BESIDE_COVARIATES = 256  # they share a QR with them, whose cost grows with the square of its columns
_TEXT_COLUMNS = ("test", "correction", "effect_size_name")


class _Table:
    """The results so far, with a row for each outcome and a column for each term."""

    def __init__(self, names: Sequence[Label], terms: Sequence[Term], reasons: dict[int, str]) -> None:
        self.names = names
        self.terms = terms
        shape = (len(names), len(terms))
        self.columns = {
            name: np.full(shape, np.nan, dtype=object if name in _TEXT_COLUMNS else float) for name in TEST_COLUMNS[1:]
        }
        self.n = np.zeros(len(names), dtype=int)
        self.reasons = np.full(len(names), np.nan, dtype=object)
        self.reasons[list(reasons)] = list(reasons.values())

    def record(self, outcomes: Array, model: Model, decision: Decision) -> None:
        self.n[outcomes] = model.study.n
        for method, own in decision.outcomes_of_each():
            rows = outcomes[own]
            for position, term in enumerate(self.terms):
                if term in model.hypotheses:
                    tests = method.test_terms(model)[term]
                    limits = method.table_interval(model, model.hypotheses[term], tests, own)
                    line = [method.name, *(values[own] for values in tests), method.effect_size, *limits]
                    for column, values in zip(self.columns.values(), line, strict=True):
                        column[rows, position] = values

    def frame(self) -> pd.DataFrame:
        count = len(self.terms)
        keys = {
            "outcome": [name for name in self.names for _ in self.terms],
            "term": [spell(term) for term in self.terms] * len(self.names),
        }
        results = {name: values.ravel() for name, values in self.columns.items()}
        return pd.DataFrame(keys | results | {"n": self.n.repeat(count), "reason": self.reasons.repeat(count)})


def analyse_many(
    bound: Bound, options: Options, names: Sequence[Label], reasons: dict[int, str], done: Callable[[int], object]
) -> pd.DataFrame:
    """`reasons` holds the outcomes that are already known to be unusable. `done` is told of progress."""
    matrix = subjects.by_subject(bound) if bound.plan.subject else bound
    table = _Table(names, subjects.crossed(matrix.plan) if bound.plan.subject else bound.plan.terms, reasons)
    usable = [outcome for outcome in range(len(names)) if outcome not in reasons]
    for outcomes, batch in _batches(matrix, options, usable):
        try:
            if batch is None:
                alone = _of_outcomes(bound, outcomes)
                result = analyse(alone.select(~np.isnan(alone.rows.y[0, :, 0])), options)
                table.record(outcomes, result.model, result.decision)
            else:
                _analyse_batch(batch, options, outcomes, table)
        except AnovakitError as error:
            if batch is not None and len(outcomes) == len(names) and not np.isnan(matrix.rows.y).any():
                raise  # the fault is the design's, not an outcome's
            table.reasons[outcomes] = str(error)
        done(len(outcomes))
    return table.frame()


def _of_outcomes(bound: Bound, which: Array) -> Bound:
    return replace(bound, rows=replace(bound.rows, y=bound.rows.y[which]))


def _analyse_batch(batch: Bound, options: Options, outcomes: Array, table: _Table) -> None:
    model = Model(assemble(batch), options)
    guards.check_design(model)
    method = requested(model, options.method) if options.method else None
    faults = guards.outcome_faults(model, method)
    is_sound = np.array([fault is None for fault in faults])
    for position in np.flatnonzero(~is_sound):
        table.reasons[outcomes[position]] = f"`{table.names[outcomes[position]]}` {faults[position]}"
    if not is_sound.any():
        return
    if not is_sound.all():  # a constant or an overflow has no place in the checks
        model = Model(assemble(_of_outcomes(batch, is_sound)), options)
    table.record(outcomes[is_sound], model, decide(model, method, check=False))


def _binary_outcomes(bound: Bound, options: Options) -> set[int]:
    if options.family != "auto":
        return set() if options.family == "gaussian" else set(range(len(bound.rows.y)))
    if options.method or bound.plan.subject:
        return set()
    y = bound.rows.y[..., 0]
    low, high = np.fmin.reduce(y, 1, keepdims=True), np.fmax.reduce(y, 1, keepdims=True)
    return set(np.flatnonzero(~((low < y) & (y < high)).any(1) & (low < high)[:, 0]).tolist())


def _batches(bound: Bound, options: Options, usable: list[int]) -> Iterator[tuple[Array, Bound | None]]:
    """Outcomes with the rows that they share; None for an outcome that needs a mixed or a generalised model."""
    plan = bound.plan
    cell, count = combine([bound.rows.codes[name] for name in plan.coded], len(bound.rows))
    bound = bound.select(cell.argsort(kind="stable"))
    seen = ~np.isnan(bound.rows.y)
    values = seen.sum(2)
    is_whole = values == seen.shape[2]  # (m, units)
    # Without covariates the units of a cell are interchangeable, so only how many are left in each matters.
    n = np.bincount(cell, minlength=count)
    signature = is_whole if plan.covariates else np.add.reduceat(is_whole, n.cumsum() - n, axis=1, dtype=int)

    def needs_mixed_model(outcome: int) -> bool:
        if not plan.within:
            return plan.is_mixed_model
        incomplete = ~is_whole[outcome][values[outcome] > 0]
        return is_whole[outcome].sum() < 2 or keeps_incomplete(options, incomplete)

    binary = _binary_outcomes(bound, options)
    alike = defaultdict(list)
    for outcome in usable:
        if needs_mixed_model(outcome) or outcome in binary:
            yield np.array([outcome]), None
        else:
            alike[signature[outcome].tobytes()].append(outcome)

    size = max(1, _VALUES // seen[0].size)
    if plan.covariates:
        size = min(size, _OUTCOMES_BESIDE_COVARIATES)
    for members in alike.values():
        for start in range(0, len(members), size):
            outcomes = np.array(members[start : start + size])
            shared = _of_outcomes(bound, outcomes[:1]).select(is_whole[outcomes[0]])
            y = bound.rows.y[outcomes][is_whole[outcomes]].reshape(len(outcomes), *shared.rows.y.shape[1:])
            batch = replace(shared, rows=replace(shared.rows, y=y))
            yield outcomes, subjects.complete_cases(batch) if plan.subject and len(batch.rows) > 1 else batch
