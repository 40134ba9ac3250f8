"""The two covariances of a mixed model, random terms and unstructured, each from its start to its optimum.

`rows` is (n, rank + 1): the orthonormal design, and last the outcome, scaled to a residual variance of 1.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import SuperLU, splu

from ..aliases import Array
from ..design.reduce import products_by_code
from ..design.study import Study
from ..errors import AnovakitError, listing
from .clusters import Effects, effects_of, random_stacks, sparse_design, subject_cells, unstructured_stacks
from .fit import Component
from .reml import Blocks, Optimum, Stack, optimise

_BOUNDARY = 1e-7  # a variance under this share of the residual's is estimated as 0
_WHOLE_SPAN = 1 - 1e-9
_SHRINKAGE = 0.05  # toward its diagonal, which makes a covariance from pairwise data a safe start
_SMALLEST_SD = 1e-8
_LEAST_SHARE = 0.005  # of the variance, to start from; a search cannot leave an SD of 0
# With few groups the likelihood can have several peaks; more starts are affordable while the model is small.
_FEW_GROUPS = 50
_FEW_EFFECTS = 400


class Solution(NamedTuple):
    optimum: Optimum
    components: list[Component]
    errors: Array  # (n,) residuals less the random effects
    error_sd: Array  # (n,)
    row_variance: Array  # (n,) of each measurement, random effects included


def _verified(stacks: Sequence[Blocks], starts: list[list[Array]], advice: str) -> Optimum:
    optimum = optimise(stacks, starts)
    if optimum is None:
        raise AnovakitError(f"The mixed model did not converge, so no table is given. {advice}")
    if not optimum.identified:
        raise AnovakitError(f"These data cannot tell the mixed model's variances apart. {advice}")
    return optimum


def _marginal_residuals(rows: Array, optimum: Optimum) -> Array:
    """y - X beta."""
    return rows @ np.append(-optimum.criterion.beta, 1)


def unstructured(study: Study, rows: Array) -> Solution:
    """A free covariance of the within cells."""
    position = subject_cells(study)
    seen = position >= 0
    counts = seen.sum(0)
    values = np.where(seen, rows[position, -1], 0)
    pairwise = values.T @ values / np.sqrt(np.outer(counts, counts))
    variances = pairwise.diagonal().clip(_SMALLEST_SD**2)
    start = np.linalg.cholesky((1 - _SHRINKAGE) * pairwise + _SHRINKAGE * np.diag(variances))
    advice = 'Pass `missing="drop"` for the complete subjects, or replace `subject=` by a random term, (1|id).'
    optimum = _verified(unstructured_stacks(position, rows), [[start]], advice)

    (matrix,) = optimum.matrices
    within = study.plan.within
    labels = tuple(study.describe(within, codes) for codes in study.combinations(within))
    error_sd = np.empty(len(rows))
    error_sd[position[seen]] = np.sqrt(matrix.diagonal())[np.nonzero(seen)[1]]
    component = Component("Residual", labels, matrix, tuple(counts.tolist()), float(np.mean(error_sd**2)))
    return Solution(optimum, [component], _marginal_residuals(rows, optimum), error_sd, error_sd**2)


def random_terms(study: Study, rows: Array) -> Solution:
    """A covariance matrix for each random term, and one residual variance."""
    effects = [effects_of(study, term) for term in study.plan.formula.random]
    _refuse_fixed_twins(effects, rows[:, :-1])
    stacks = random_stacks(effects, sparse_design(effects), rows)
    advice = (
        f"Simplify the random terms of {listing((term.name for term in effects), quote='`')}: remove a slope or a "
        "grouping, and check that each group has several rows that differ."
    )
    optimum = _verified(stacks, _starts(effects, stacks[-1], rows[:, -1]), advice)

    *matrices, residual = optimum.matrices
    variance = float(residual[0, 0])
    components = [_component(term, matrix, variance) for term, matrix in zip(effects, matrices, strict=True)]
    components.append(Component("Residual", ("",), residual, (len(rows),), variance))

    marginal = _marginal_residuals(rows, optimum)
    if isinstance(stacks[-1], Stack):
        errors = _less_random_effects(effects, matrices, variance, marginal)
    else:  # the rows were not rotated, so the criterion's own V^-1 applies to them
        errors = variance * optimum.criterion.inverses[-1].solve(marginal[:, None])[:, 0]
    parts = [np.vecdot(term.columns @ matrix, term.columns) for term, matrix in zip(effects, matrices, strict=True)]
    return Solution(optimum, components, errors, np.full(len(rows), np.sqrt(variance)), variance + np.sum(parts, 0))


def mixed_equations(
    effects: list[Effects], matrices: list[Array], variance: float
) -> tuple[sparse.sparray, sparse.sparray, SuperLU]:
    """Z, G, and G Z'Z + sigma^2 I factored. The predicted effects solve that for G Z' r, for a singular G too."""
    z = sparse_design(effects)
    blocks = [sparse.kron(sparse.eye_array(term.count), matrix) for term, matrix in zip(effects, matrices, strict=True)]
    g = sparse.block_diag(blocks)
    system = g @ (z.T @ z) + variance * sparse.eye_array(z.shape[1])
    return z, g, splu(system.tocsc(), "MMD_AT_PLUS_A")


def own_matrices(effects: list[Effects], components: Sequence[Component]) -> list[Array]:
    """Each term's covariance, for its orthonormal columns."""
    inverses = [np.linalg.inv(term.back) for term in effects]
    return [inverse @ part.matrix @ inverse.T for inverse, part in zip(inverses, components, strict=False)]


def _less_random_effects(effects: list[Effects], matrices: list[Array], variance: float, values: Array) -> Array:
    """sigma^2 V^-1 r."""
    z, g, system = mixed_equations(effects, matrices, variance)
    return np.asarray(values - z @ system.solve(g @ (z.T @ values)))


def cluster_sums(study: Study, components: Sequence[Component], x: Array, residuals: Array) -> Array:
    """(clusters, rank, rank + 1) each cluster's X' V^-1 [X e], for the fitted covariance V."""
    assert study.clusters is not None
    values = np.column_stack([x, residuals])
    *random, residual = components
    if study.plan.unstructured:
        weighted = np.empty_like(values)
        position = subject_cells(study)
        patterns, of_subject = np.unique(position >= 0, axis=0, return_inverse=True)
        for i, seen in enumerate(patterns):
            rows = position[of_subject == i][:, seen]
            weighted[rows] = np.linalg.inv(residual.matrix[seen][:, seen]) @ values[rows]
    else:
        effects = [effects_of(study, term) for term in study.plan.formula.random]
        matrices = own_matrices(effects, random)
        weighted = _less_random_effects(effects, matrices, residual.contribution, values) / residual.contribution

    return products_by_code(study.clusters, x, weighted)


def _component(term: Effects, matrix: Array, residual_variance: float) -> Component:
    """`matrix` is the covariance of the term's orthonormal columns, so its trace is its share of an average row."""
    return Component(
        group=term.name,
        labels=term.labels,
        matrix=term.back @ matrix @ term.back.T,
        counts=(term.count,) * len(matrix),
        contribution=float(np.trace(matrix)),
        singular=bool(np.linalg.eigvalsh(matrix)[0] < _BOUNDARY * residual_variance),
    )


def _refuse_fixed_twins(effects: list[Effects], x: Array) -> None:
    """A random term inside the span of the fixed ones leaves nothing to estimate its variance from."""
    for term in effects:
        if term.count > x.shape[1]:
            continue
        z = sparse_design([term])
        if np.square(z.T @ x).sum() > _WHOLE_SPAN * np.square(z.data).sum():
            raise AnovakitError(
                f"The fixed terms already give each level of `{term.name}` its own mean, so it cannot be "
                "random too. Remove it from one part of the formula; each treatment needs several clusters."
            )


def _starts(effects: list[Effects], last_stack: Blocks, y: Array) -> list[list[Array]]:
    """Cholesky factors to start from: a moment estimate, and for few groups some that are far from it."""
    sizes = [len(term.labels) for term in effects]
    if isinstance(last_stack, Stack):
        variance = _residual_variance(last_stack, len(y))
        shares = [np.full(size, (1 - variance) / sum(sizes)) for size in sizes]  # the rest, shared equally
    else:
        shares = [_explained_shares(term, y) for term in effects]
        variance = max(1 - np.concatenate(shares).sum(), 0.1)  # nested terms explain the same variance twice

    shapes = [(1.0, 0.0)]  # a multiple of those SDs, and how strongly the effects lean on each other
    all_effects = sum(term.count * len(term.labels) for term in effects)
    if min(term.count for term in effects) < _FEW_GROUPS and all_effects < _FEW_EFFECTS:
        shapes += [(0.1, 0.0), (3.0, 0.0)]
        if max(sizes) > 1:
            shapes += [(1.0, 3.0), (1.0, -3.0)]

    starts = []
    for multiple, lean in shapes:
        factors = [multiple * (np.eye(len(own)) + lean * np.tri(len(own), k=-1)) * np.sqrt(own) for own in shares]
        starts.append([*factors, np.sqrt([[variance]])])
    return starts


def _explained_shares(term: Effects, y: Array) -> Array:
    """(s,) the variance that each effect explains on its own, group by group, beyond what chance would."""
    shares = []
    for column in term.columns.T:
        squares = np.bincount(term.group, column**2).clip(_SMALLEST_SD**2)
        explained = (np.bincount(term.group, column * y) ** 2 / squares).sum()
        shares.append((explained - term.count) / (len(y) - term.count))
    return np.clip(shares, _LEAST_SHARE, None)


def _residual_variance(within_clusters: Stack, n: int) -> float:
    """From the rows that no random effect touches, kept off 0 and 1; a half where those rows are few."""
    if within_clusters.count <= n / 10:
        return 0.5
    rows = within_clusters.rows[:, 0]
    beta = np.linalg.lstsq(rows[:, :-1], rows[:, -1], rcond=1e-8)[0]
    error_ss = np.square(rows[:, -1] - rows[:, :-1] @ beta).sum()
    return float(np.clip(error_ss / within_clusters.count, 1e-14, 0.9))
