"""The test of one factor at each level of others."""

from collections.abc import Iterable
from math import prod
from typing import get_args

import numpy as np
from scipy import linalg

from ..aliases import Array
from ..design.margins import Margins
from ..engines.adjust import adjust_p
from ..engines.fit import Hypothesis
from ..engines.hypotheses import orthonormal
from ..engines.model import Model
from ..errors import AnovakitError, listing, one_of
from ..formula.terms import spell
from ..methods.method import Method, Tests
from .grid import Grid
from .multiplicity import AdjustOver
from .records import Records

TEST_COLUMNS = ("term", "test", *Tests._fields, "effect_size_name", "ci_low", "ci_high")
_ESTIMABLE = 1e-7  # a contrast that leans less than this on the null space does so by rounding


def test_records(model: Model, method: Method, tests: Iterable[tuple[str, Hypothesis, Tests]]) -> Records:
    """Named tests of the first outcome, in the columns of `Report.table`."""
    rows = []
    for name, hypothesis, test in tests:
        statistics = [values[0].item() for values in test]
        limits = [values[0].item() for values in method.table_interval(model, hypothesis, test)]
        rows.append((name, method.name, *statistics, method.effect_size, *limits))
    return Records.of(TEST_COLUMNS, rows)


def simple_effects(model: Model, method: Method, where: Grid, adjust_over: str = "by") -> Records:
    """Of several factors it is their simple interaction."""
    one_of("value of `adjust_over`", adjust_over, get_args(AdjustOver))
    if not where.fixed and not where.points[0]:
        valid = listing(model.plan.factors, quote="`")
        raise AnovakitError(
            f"A simple effect is one factor at each level of others, in `by=`. The factors are {valid}."
        )
    groups = where.families()
    parts = []
    for group in groups:
        asked = _no_effect(model, group, where.varied)
        parts.append(test_records(model, method, [(spell(where.varied), asked, method.test(model, asked))]).columns)
    table = where.records(groups, parts)
    return table if adjust_over == "by" else Records({**table.columns, "p": adjust_p(table["p"], "holm")}, table.keys)


def _differences(values: Array, axes: list[int], others: list[int]) -> Array:
    """Differences of differences along the axes, at the first level of the others."""
    for axis in axes:
        values = np.diff(values, axis=axis)
    for axis in others:
        values = values.take([0], axis)
    return values.reshape(-1, values.shape[-1])


def _no_effect(model: Model, means: Margins, varied: tuple[str, ...]) -> Hypothesis:
    """That the factors have no joint effect on these means, as far as that is estimable."""
    design = model.design
    sizes = model.study.sizes(varied) if len(varied) > 1 else (len(means),)
    if prod(sizes) != len(means):
        raise AnovakitError(f"{listing(varied, quote='`')} are not crossed, so they have no interaction. Name one.")
    inside = [axis for axis, name in enumerate(varied) if name in model.plan.repeated]
    outside = [axis for axis in range(len(varied)) if axis not in inside]
    between = _differences(means.between.reshape(*sizes, -1), outside, inside)
    within = _differences(means.within.reshape(*sizes, -1), inside, outside)
    if design.is_aliased and len(between):
        # Keep the combinations of the contrasts that do not touch an empty cell.
        leaks = design.leaks(between[..., None])[:, 0]
        between = linalg.null_space(leaks.T, rcond=_ESTIMABLE).T @ between
    rows = design.coordinates(between[..., None])[..., 0] if len(between) else np.empty((0, design.rank))
    return Hypothesis(orthonormal(rows), orthonormal(within))
