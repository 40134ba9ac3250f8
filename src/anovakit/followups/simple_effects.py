"""The test of one factor at each level of others."""

from collections.abc import Iterable

import numpy as np
from scipy import linalg

from ..aliases import Names
from ..design.margins import Margins
from ..design.matrix import Design
from ..engines.fit import Hypothesis
from ..engines.hypotheses import orthonormal
from ..engines.model import Model
from ..errors import AnovakitError, listing
from ..methods.method import Method, Tests
from .lookup import compared, families
from .records import Records, keyed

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


def simple_effects(model: Model, method: Method, factor: Names, by: Names) -> Records:
    varied, fixed = compared(model.design, factor, by)
    if len(varied) > 1 or not fixed:
        valid = listing(model.plan.factors, quote="`")
        raise AnovakitError(
            f"A simple effect is one factor at each level of others, in `by=`. The factors are {valid}."
        )
    (name,) = varied
    groups = families(model.design, varied, fixed)
    hypotheses = [_equality(model.design, group, name in model.plan.repeated) for group in groups]
    records = test_records(model, method, [(name, asked, method.test(model, asked)) for asked in hypotheses])
    return keyed(model.study, fixed, np.array([group.codes[0, : len(fixed)] for group in groups]), records.columns)


def _equality(design: Design, means: Margins, is_within: bool) -> Hypothesis:
    """That the means are equal, as far as that is estimable. They differ in one between or one within factor."""
    if is_within:
        between = means.between[:1]
        within = means.within[1:] - means.within[0]
    else:
        between = means.between[1:] - means.between[0]
        within = means.within[:1]
    if design.null.size and len(between):
        # Keep the combinations of the contrasts that do not touch an empty cell.
        scaled = between / design.scale
        leak = scaled @ design.null / np.abs(scaled).max()
        leak[np.abs(leak) <= _ESTIMABLE] = 0
        between = linalg.null_space(leak.T, rcond=_ESTIMABLE).T @ between
    rows = design.coordinates(between[..., None])[..., 0] if len(between) else np.empty((0, design.rank))
    return Hypothesis(orthonormal(rows), orthonormal(within))
