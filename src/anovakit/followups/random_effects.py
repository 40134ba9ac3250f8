"""The predicted random effects of a mixed model, with their conditional SDs as in lme4."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import SuperLU

from ..aliases import Array
from ..design.reduce import by_code, first_of_each
from ..engines.clusters import clusters_of, effects_of
from ..engines.covariances import mixed_equations, own_matrices
from ..engines.elimination import Eliminated
from ..engines.model import Model
from ..io.columns import label
from ..methods.mixed import Mixed
from .records import Records

_COLUMNS = ("group", "level", "effect", "estimate", "se")


def random_effects(model: Model) -> Records:
    study = model.study
    terms = model.plan.formula.random
    if not terms:
        return Records.of(_COLUMNS, [])
    fit = Mixed().mixed_fit(model)
    effects = [effects_of(study, term) for term in terms]
    variance = fit.components[-1].contribution
    z, g, system = mixed_equations(effects, own_matrices(effects, fit.components), variance)
    back = sparse.block_diag([sparse.kron(sparse.eye_array(term.count), term.back) for term in effects], "csr")
    estimates = back @ system.solve(g @ (z.T @ fit.marginal))

    inverse = fit.criterion.inverses[-1]
    if isinstance(inverse, Eliminated):
        variances = inverse.conditional_variances(back) * fit.unit**2
    else:
        variances = variance * _diagonal(back, system, g, clusters_of(z))

    names = []
    codes = study.bound.rows.codes
    for term, own in zip(terms, effects, strict=True):
        for row in first_of_each(own.group, own.count):
            levels = [study.levels[name][codes[name][row]] for name in term.group]
            level = levels[0] if len(levels) == 1 else ":".join(map(label, levels))
            names += [(own.name, level, effect) for effect in own.labels]
    lines = zip(names, estimates, np.sqrt(variances.clip(0)), strict=True)
    return Records.of(_COLUMNS, [(*name, estimate, se) for name, estimate, se in lines])


def _diagonal(back: sparse.csr_array, system: SuperLU, g: sparse.sparray, cluster: Array) -> Array:
    """Of back system^-1 G back'. That is block-diagonal by cluster, so one solve gives a column of every block."""
    order = by_code(cluster)
    position = np.empty(len(cluster), dtype=int)
    position[order] = np.arange(len(cluster)) - np.searchsorted(cluster[order], cluster[order])
    probes = np.eye(position.max() + 1)[position]
    return np.asarray((back @ system.solve(g @ (back.T @ probes)))[np.arange(len(cluster)), position])
