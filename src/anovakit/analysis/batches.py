"""The pipeline over many outcomes. Those that have the same design after their missing values run as one array."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ..aliases import Array, Label
from ..choice.candidates import requested
from ..choice.decision import Decision, decide
from ..design import subjects
from ..design.assemble import assemble
from ..design.reduce import by_code, combine
from ..design.study import Bound
from ..engines.missing_plots import can_fill, filled_models
from ..engines.model import Model
from ..errors import AnovakitError
from ..followups.simple_effects import TEST_COLUMNS
from ..formula.terms import Term, spell
from ..methods.classical import Classical
from ..options import Options
from . import guards
from .pipeline import analyse, keeps_incomplete

_VALUES = 2_000_000  # of the outcomes in one batch
_OUTCOMES_BESIDE_COVARIATES = 256  # they share a QR with them, whose cost grows with the square of its columns
_TEXT_COLUMNS = ("test", "correction", "effect_size_name")


class _Table:
    """The results so far, with a row for each term and a column for each outcome. Text is held as codes."""

    def __init__(self, names: Sequence[Label], terms: Sequence[Term], reasons: dict[int, str]) -> None:
        self.names = names
        self.terms = terms
        shape = (len(terms), len(names))
        self.columns = {name: np.full(shape, -1 if name in _TEXT_COLUMNS else np.nan) for name in TEST_COLUMNS[1:]}
        self.texts: dict[str, int] = {}
        self.n = np.zeros(len(names), dtype=int)
        self.reasons = dict(reasons)

    def _coded(self, texts: Array) -> Array:
        """Of one text, or of many that repeat a few."""
        codes = np.full(len(texts), -1)
        while (is_left := codes < 0).any():
            text = texts[is_left.argmax()]
            codes[texts == text] = self.texts.setdefault(str(text), len(self.texts))
        return codes

    def record(self, outcomes: Array, model: Model, decision: Decision) -> None:
        self.n[outcomes] = model.study.n
        for method, own in decision.outcomes_of_each():
            for position, term in enumerate(self.terms):
                if term in model.hypotheses:
                    tests = method.test_terms(model)[term]
                    limits = method.table_interval(model, model.hypotheses[term], tests, own)
                    line = [
                        np.array([method.name]),
                        *(values[own] for values in tests),
                        np.array([method.effect_size]),
                        *limits,
                    ]
                    for (name, column), values in zip(self.columns.items(), line, strict=True):
                        column[position, outcomes[own]] = self._coded(values) if name in _TEXT_COLUMNS else values

    def frame(self) -> pd.DataFrame:
        count = len(self.terms)
        keys = {
            "outcome": pd.Index(self.names, tupleize_cols=False).repeat(count),
            "term": pd.Index([*map(spell, self.terms)]).take(np.tile(np.arange(count), len(self.names))),
        }
        results = {name: values.T.ravel() for name, values in self.columns.items()}
        texts = {name: _decoded([*self.texts], results[name]) for name in _TEXT_COLUMNS}
        reason_codes = np.full(len(self.names), -1)
        reason_codes[list(self.reasons)] = np.arange(len(self.reasons))
        reasons = _decoded([*self.reasons.values()], reason_codes.repeat(count))
        return pd.DataFrame(keys | results | texts | {"n": self.n.repeat(count), "reason": reasons}, copy=False)


def _decoded(texts: list[str], codes: Array) -> pd.Index:
    """The code -1 picks the last entry, which is NaN."""
    return pd.Index(np.array([*texts, np.nan], dtype=object)).take(codes)


def analyse_many(
    bound: Bound, options: Options, names: Sequence[Label], reasons: dict[int, str], done: Callable[[int], object]
) -> pd.DataFrame:
    """`reasons` holds the outcomes that are already known to be unusable. `done` is told of progress."""
    matrix = subjects.by_subject(bound) if bound.plan.subject else bound
    table = _Table(names, subjects.crossed(matrix.plan) if bound.plan.subject else bound.plan.terms, reasons)
    is_left = np.ones(len(names), dtype=bool)
    is_left[list(reasons)] = False
    for outcomes, model in _with_gaps_filled(matrix, options, is_left):
        table.record(outcomes, model, decide(model, requested(model, Classical.name), check=False))
        table.n[outcomes] = model.pooled.df + model.design.rank  # a filled row does not count
        is_left[outcomes] = False
        done(len(outcomes))
    usable = np.flatnonzero(is_left)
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
            table.reasons |= dict.fromkeys(outcomes.tolist(), str(error))
        done(len(outcomes))
    return table.frame()


def _of_outcomes(bound: Bound, which: Array) -> Bound:
    return replace(bound, rows=replace(bound.rows, y=bound.rows.y[which]))


def _with_gaps_filled(bound: Bound, options: Options, is_usable: Array) -> Iterator[tuple[Array, Model]]:
    """Outcomes with gaps, where only the classical table is wanted. Checks and robust tests need the true rows."""
    if options.method != Classical.name or options.family not in ("auto", "gaussian") or not can_fill(bound):
        return
    outcomes = np.flatnonzero(is_usable & np.isnan(bound.rows.y).any((1, 2)))
    if not len(outcomes):
        return
    try:
        blank = replace(bound.rows, y=np.zeros((1, len(bound.rows), 1)))
        whole = Model(assemble(replace(bound, rows=blank)), options)
        guards.check_design(whole)
    except AnovakitError:  # each outcome gets the reason that fits its own rows
        return
    y = bound.rows.y[outcomes, :, 0]
    order = whole.study.order
    for positions, model in filled_models(whole, y if order is None else y[:, order]):
        yield outcomes[positions], model


def _analyse_batch(batch: Bound, options: Options, outcomes: Array, table: _Table) -> None:
    model = Model(assemble(batch), options)
    guards.check_design(model)
    method = requested(model, options.method) if options.method else None
    faults = guards.outcome_faults(model, method)
    is_sound = np.ones(len(outcomes), dtype=bool)
    is_sound[list(faults)] = False
    for position, fault in faults.items():
        table.reasons[outcomes[position]] = f"`{table.names[outcomes[position]]}` {fault}"
    if not is_sound.any():
        return
    if not is_sound.all():  # a constant or an overflow has no place in the checks
        model = Model(assemble(_of_outcomes(batch, is_sound)), options)
    table.record(outcomes[is_sound], model, decide(model, method, check=False))


def _are_binary(bound: Bound, options: Options) -> Array:
    if options.family != "auto" or options.method or bound.plan.subject:
        return np.full(len(bound.rows.y), options.family not in ("auto", "gaussian"))
    y = bound.rows.y[..., 0]
    low, high = np.fmin.reduce(y, 1, keepdims=True), np.fmax.reduce(y, 1, keepdims=True)
    return np.asarray(~((low < y) & (y < high)).any(1) & (low < high)[:, 0])


def _alike(outcomes: Array, signature: Array) -> list[Array]:
    """The outcomes in groups that have the same row of `signature`."""
    rows = np.ascontiguousarray(signature[outcomes])
    as_bytes = rows.view(f"V{rows.itemsize * rows.shape[1]}")[:, 0]
    order = as_bytes.argsort(kind="stable")
    in_order = as_bytes[order]
    return np.split(outcomes[order], np.flatnonzero(in_order[1:] != in_order[:-1]) + 1)


def _batches(bound: Bound, options: Options, usable: Array) -> Iterator[tuple[Array, Bound | None]]:
    """Outcomes with the rows that they share; None for an outcome that needs a mixed or a generalised model."""
    if not len(usable):
        return
    plan = bound.plan
    cell, count = combine([bound.rows.codes[name] for name in plan.coded], len(bound.rows))
    if (np.diff(cell) < 0).any():
        bound = bound.select(by_code(cell))
    seen = ~np.isnan(bound.rows.y)
    is_whole = np.asarray(seen.all(2))  # (m, units)
    # Without covariates the units of a cell are interchangeable, so only how many are left in each matters.
    n = np.bincount(cell, minlength=count)
    signature = is_whole if plan.covariates else np.add.reduceat(is_whole, n.cumsum() - n, axis=1, dtype=np.int32)

    def needs_mixed_model(outcome: int) -> bool:
        incomplete = ~is_whole[outcome][seen[outcome].any(1)]
        return is_whole[outcome].sum() < 2 or keeps_incomplete(options, incomplete)

    is_alone = _are_binary(bound, options)[usable]
    is_alone |= np.array([*map(needs_mixed_model, usable)], dtype=bool) if plan.within else plan.is_mixed_model
    for outcome in usable[is_alone]:
        yield np.array([outcome]), None

    size = max(1, _VALUES // seen[0].size)
    if plan.covariates:
        size = min(size, _OUTCOMES_BESIDE_COVARIATES)
    for members in _alike(usable[~is_alone], signature):
        for start in range(0, len(members), size):
            outcomes = members[start : start + size]
            shared = _of_outcomes(bound, outcomes[:1]).select(is_whole[outcomes[0]])
            y = bound.rows.y if len(outcomes) == len(seen) else bound.rows.y[outcomes]
            if len(shared.rows) < len(bound.rows):
                y = y[is_whole[outcomes]].reshape(len(outcomes), *shared.rows.y.shape[1:])
            batch = replace(shared, rows=replace(shared.rows, y=y))
            yield outcomes, subjects.complete_cases(batch) if plan.subject and len(batch.rows) > 1 else batch
