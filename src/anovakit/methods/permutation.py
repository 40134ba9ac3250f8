"""Freedman and Lane's (1983) permutation test: shuffle the residuals of the model without the term."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from .. import limits
from ..aliases import Array
from ..design.reduce import within_basis
from ..design.study import Study
from ..engines.fit import Hypothesis
from ..engines.least_squares import PooledFit
from ..engines.model import Model
from ..numerics import quotient
from .classical import Classical
from .method import Method, Tests
from .rscript import RFollowUp, RScript

PERMUTATIONS = 4_999
_BLOCK = 1 << 18  # values shuffled at a time
_TIED = 1 - 1e-9  # a shuffle whose statistic differs by rounding alone counts as being as large
_CONSTANT = 1e-10  # relative spread under which values do not vary along a factor


@dataclass(frozen=True)
class Permutation(Method):
    name = "permutation"
    needs = "the rows of a model without random terms"
    statistic = "permuted_F"
    assumes_normality = False
    is_costly = True

    def suits(self, study: Study) -> bool:
        return study.has_rows and not study.plan.is_mixed_model

    def _fit(self, model: Model) -> PooledFit:
        return model.pooled

    def _test(self, model: Model, hypothesis: Hypothesis) -> Tests:
        classical = Classical().test(model, hypothesis)
        return classical._replace(p=np.where(np.isnan(classical.p), np.nan, _p_values(model, hypothesis)))

    @property
    def for_estimates(self) -> Method:
        return Classical()

    def r_code(self, script: RScript, follow_ups: Sequence[RFollowUp]) -> Iterator[str]:
        yield from script.classical_table()
        yield "# The F statistics above were tested by permutation, whose p-values depend on the random stream."
        yield from script.emmeans_follow_ups(follow_ups)
        yield from script.coefficients("summary(update(fit))")


def _p_values(model: Model, hypothesis: Hypothesis) -> Array:
    study = model.study
    outcomes = study.bound.rows.y
    fix = "With this many the F test is reliable without it; leave `method` at its default."
    limits.at_most(outcomes[0].size, limits.PERMUTED_VALUES, "values to permute", fix)
    x = model.design.dense()
    effect = x @ hypothesis.between.T @ hypothesis.between @ model.pooled.coefficients.values
    without_term = (model.pooled.errors + effect) @ hypothesis.within.T
    sizes = study.sizes(study.plan.repeated)
    p = []
    for y, residuals in zip(outcomes, without_term, strict=True):
        # A fixed order of the units makes the result independent of the order of the user's rows.
        order = np.lexsort([*study.z, y[:, 0], *(y[:, 1:] - y[:, :1]).T, study.cell_of_row])
        rng = np.random.default_rng(model.options.seed)
        observed = _ratios(residuals[order][None], x[order], hypothesis)[0]
        as_large = 0
        for samples in _shuffles(residuals[order], hypothesis, sizes, rng):
            as_large += int((~(_ratios(samples, x[order], hypothesis) < observed * _TIED)).sum())
        p.append((1 + as_large) / (1 + PERMUTATIONS))
    return np.array(p)


def _ratios(samples: Array, x: Array, hypothesis: Hypothesis) -> Array:
    """The hypothesis's over the error's sum of squares, which orders (samples, n, d) values as F does."""
    coefficients = np.tensordot(samples, x, axes=(1, 0))
    error = np.square(samples).sum((1, 2)) - np.square(coefficients).sum((1, 2))
    return quotient(np.square(coefficients @ hypothesis.between.T).sum((1, 2)), error.clip(0))


def _shuffles(values: Array, hypothesis: Hypothesis, sizes: Sequence[int], rng: np.random.Generator) -> Iterator[Array]:
    """Blocks of shuffled (n, d) values: of the units for a between term, else of the levels inside each subject."""
    n = len(values)
    to_cells = hypothesis.within @ within_basis(sizes).T
    cells = (values @ to_cells).reshape(n, *sizes)
    noise = _CONSTANT * np.abs(cells).max()
    varying = [factor for factor in range(len(sizes)) if np.ptp(cells, axis=factor + 1).max() > noise]
    step = max(1, _BLOCK // cells.size)
    for start in range(0, PERMUTATIONS, step):
        count = min(step, PERMUTATIONS - start)
        if not varying:
            yield rng.permuted(np.broadcast_to(values[:, 0], (count, n)), axis=1)[..., None]
            continue
        samples = np.broadcast_to(cells, (count, *cells.shape))
        for factor in varying:
            # One order of this factor's levels for each subject, shared by the other within factors.
            along = [size if other == factor else 1 for other, size in enumerate(sizes)]
            orders = rng.random((count, n, *along)).argsort(factor + 2)
            samples = np.take_along_axis(samples, orders, factor + 2)
        yield samples.reshape(count, n, -1) @ to_cells.T
