"""The predicted random effects of a mixed model, with their conditional SDs as in lme4."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ..design.reduce import first_of_each
from ..engines.clusters import effects_of
from ..engines.covariances import mixed_equations, own_matrices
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

    # The covariance is block-diagonal by cluster, so one solve gives the same column of every block.
    _, cluster = connected_components(abs(z.T) @ abs(z) + abs(back) @ abs(back.T), directed=False)
    order = cluster.argsort(kind="stable")
    position = np.empty(len(cluster), dtype=int)
    position[order] = np.arange(len(cluster)) - np.searchsorted(cluster[order], cluster[order])
    probes = np.eye(position.max() + 1)[position]
    variances = variance * (back @ system.solve(g @ (back.T @ probes)))[np.arange(len(cluster)), position]

    names = []
    codes = study.bound.rows.codes
    for term, own in zip(terms, effects, strict=True):
        for row in first_of_each(own.group, own.count):
            levels = [study.levels[name][codes[name][row]] for name in term.group]
            level = levels[0] if len(levels) == 1 else ":".join(map(label, levels))
            names += [(own.name, level, effect) for effect in own.labels]
    lines = zip(names, estimates, np.sqrt(variances.clip(0)), strict=True)
    return Records.of(_COLUMNS, [(*name, estimate, se) for name, estimate, se in lines])
