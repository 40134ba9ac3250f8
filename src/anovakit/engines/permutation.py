"""Freedman and Lane's permutation test: shuffle the residuals of the model without the term."""

import numpy as np

from .. import limits
from ..aliases import Array
from ..design.matrix import Design
from ..design.reduce import rotate, within_basis
from .fit import Fit, Hypothesis
from .least_squares import residuals

PERMUTATIONS = 4_999
_BLOCK = 1 << 18  # values shuffled at a time


def permutation_p(design: Design, fit: Fit, hypothesis: Hypothesis, seed: int) -> Array:
    """(m,) p-values of the F statistic. Units are shuffled for a between term, levels inside each subject else."""
    study = design.study
    assert study.rows is not None
    fix = "With this many the F test is reliable without it; leave `method` at its default."
    limits.at_most(study.rows.y[0].size, limits.PERMUTED_VALUES, "values to permute", fix)
    x, between, within = design.dense(), hypothesis.between, hypothesis.within
    reduced = (residuals(design, fit) + x @ between.T @ between @ fit.coefficients.values) @ within.T
    found = []
    for y, values in zip(study.rows.y, reduced, strict=True):
        # A fixed order of the units makes the result independent of the order of the user's rows.
        order = np.lexsort([*study.z, *rotate(y[None], y[0, :1], np.eye(y.shape[1]))[0].T, study.cell_of_row])
        found.append(_p(values[order], x[order], hypothesis, study.sizes(study.plan.repeated), seed))
    return np.array(found)


def _p(values: Array, x: Array, hypothesis: Hypothesis, sizes: tuple[int, ...], seed: int) -> float:
    def ratio(samples: Array) -> Array:
        fitted = np.tensordot(samples, x, axes=(1, 0))
        error = np.square(samples).sum((1, 2)) - np.square(fitted).sum((1, 2))
        return np.square(fitted @ hypothesis.between.T).sum((1, 2)) / error.clip(0)

    rng, n = np.random.default_rng(seed), len(values)
    to_cells = hypothesis.within @ within_basis(sizes).T
    cells = (values @ to_cells).reshape(n, *sizes)
    varying = [i for i in range(len(sizes)) if np.ptp(cells, axis=i + 1).max() > 1e-10 * np.abs(cells).max()]
    observed, as_large = ratio(values[None])[0], 0
    step = max(1, _BLOCK // cells.size)
    for start in range(0, PERMUTATIONS, step):
        count = min(step, PERMUTATIONS - start)
        if varying:
            samples = np.broadcast_to(cells, (count, *cells.shape))
            for i in varying:
                shape = (count, n, *(size if j == i else 1 for j, size in enumerate(sizes)))
                samples = np.take_along_axis(samples, rng.random(shape).argsort(i + 2), i + 2)
            samples = samples.reshape(count, n, -1) @ to_cells.T
        else:
            samples = rng.permuted(np.broadcast_to(values[:, 0], (count, n)), axis=1)[..., None]
        as_large += int((~(ratio(samples) < observed * (1 - 1e-9))).sum())
    return (1 + as_large) / (1 + PERMUTATIONS)
