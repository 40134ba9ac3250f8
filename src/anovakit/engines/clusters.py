"""A mixed model's rows as independent blocks with a linear covariance, ready for REML."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from .. import limits
from ..aliases import Array
from ..design.reduce import combine, equal_cells
from ..design.study import Study
from ..errors import AnovakitError
from ..formula.terms import RandomTerm, spell
from ..io.columns import label
from .reml import Stack, entries, shared


@dataclass(frozen=True)
class Effects:
    """One random term: its columns, made orthonormal for the optimiser, and the group of each row."""

    name: str
    labels: tuple[str, ...]
    columns: Array  # (n, s)
    back: Array  # (s, s) columns = the user's columns @ back
    group: Array  # (n,)
    count: int


def effects_of(study: Study, term: RandomTerm) -> Effects:
    rows, name = study.rows, spell(term.group)
    assert rows is not None
    group, count = combine([rows.codes[column] for column in term.group], len(rows))
    if count in (1, len(rows)):
        has = "only one level" if count == 1 else "a level of its own for every row"
        raise AnovakitError(f"`{name}` has {has}, so its variance cannot be estimated. Remove that random term.")
    columns = {"Intercept": np.ones(len(rows))} if term.intercept else {}
    for slope in term.slopes:
        if slope in study.plan.covariates:
            values = study.covariates.values(slope, rows.numbers)
            columns |= {f"{slope}[{i + 1}]" if len(values) > 1 else slope: x for i, x in enumerate(values)}
        else:
            levels = list(enumerate(study.levels[slope]))[bool(columns) :]
            limits.at_most(len(levels), limits.UNSTRUCTURED_CELLS, "random slopes", "Use (1|id:factor) instead.")
            columns |= {f"{slope}[{label(level)}]": 1.0 * (rows.codes[slope] == i) for i, level in levels}
    limits.at_most(len(columns), limits.UNSTRUCTURED_CELLS, "random effects in one term", "Use fewer slopes.")
    raw = np.column_stack(list(columns.values()))
    q, r = np.linalg.qr(raw)
    if len(r) < len(columns) or (np.abs(r.diagonal()) <= 1e-10 * np.linalg.norm(raw, axis=0)).any():
        raise AnovakitError(f"The random slopes of `{name}` are constant or repeat each other. Remove one.")
    size = np.sqrt(len(rows))
    return Effects(name, tuple(columns), q * size, np.linalg.inv(r) * size, group, count)


def sparse_design(effects: list[Effects]) -> sparse.csr_array:
    """Z: term by term, group by group, a column for each effect."""
    parts = []
    for term in effects:
        n, s = term.columns.shape
        at = (term.group[:, None] * s + np.arange(s)).ravel()
        parts.append(sparse.csr_array((term.columns.ravel(), at, np.arange(n + 1) * s), shape=(n, term.count * s)))
    return sparse.hstack(parts, format="csr")


def random_stacks(effects: list[Effects], z: sparse.csr_array, rows: Array) -> list[Stack]:
    """Rotate each cluster's rows so that only as many as it has random effects involve them.

    The other rows have covariance sigma^2 I, and are pooled in the last stack.
    """
    sizes = [len(term.labels) for term in effects]
    parameters = entries([*sizes, 1])
    owner = np.concatenate([np.full(term.count * s, t) for t, (term, s) in enumerate(zip(effects, sizes, strict=True))])
    effect = np.concatenate([np.tile(np.arange(s), term.count) for term, s in zip(effects, sizes, strict=True)])
    level = np.arange(len(effect)) - effect  # equal for the effects of one group in one term
    pattern = sparse.csr_array((np.ones(z.nnz), z.indices, z.indptr), shape=z.shape)
    _, cluster = connected_components(pattern.T @ pattern, directed=False)
    width, order = np.bincount(cluster), np.argsort(cluster, kind="stable")
    fix = "Drop the outer or the crossed random term, or make the one with few levels a fixed factor."
    limits.at_most(width.max(), limits.LINKED_RANDOM_EFFECTS, "random effects linked by crossing or nesting", fix)
    gram, cross = (z.T @ z).tocsr(), z.T @ rows
    stacks, explained = [], np.zeros_like(cross)
    for _, span, shape in equal_cells(width):
        at = order[span].reshape(shape)
        u, v = np.broadcast_arrays(at[:, :, None], at[:, None, :])
        blocks = np.asarray(gram[u.ravel(), v.ravel()]).reshape(u.shape)
        alike = (owner[at] == owner[at[0]]).all() and np.allclose(blocks, blocks[0], rtol=1e-12, atol=1e-12)
        if alike:
            blocks, u, v = blocks[:1], u[:1], v[:1]
        values, vectors = np.linalg.eigh(blocks)
        roots = np.sqrt(np.where(values > 1e-11 * values[:, -1:], values, 0))[..., None]
        whiten, loadings = np.where(roots > 0, vectors.mT / roots, 0), roots * vectors.mT
        rotated = whiten @ cross[at]
        explained[at] = whiten.mT @ rotated
        pieces = np.empty((len(parameters), *blocks.shape))
        for k, (t, i, j) in enumerate(parameters[:-1]):
            mask = (level[u] == level[v]) & (owner[u] == t) & (effect[u] == i) & (effect[v] == j)
            pieces[k] = loadings @ (mask | mask.mT) @ loadings.mT
        pieces[-1] = np.eye(shape[1])
        stacks.append(shared(pieces[:, 0], rotated) if alike else Stack(pieces, rotated))
    # A cluster with fewer rows than effects has rows of zeros above, which this count makes up for.
    rest = shared(np.eye(len(parameters))[-1, :, None, None], (rows - z @ explained)[:, None], len(rows) - len(effect))
    return [*stacks, rest]


def subject_cells(study: Study) -> Array:
    """(subjects, within cells) the row of each value, or -1."""
    plan, rows = study.plan, study.rows
    assert rows is not None
    subject, count = combine([rows.codes[name] for name in plan.subject], len(rows))
    sizes = study.sizes(plan.within)
    position = np.full((count, int(np.prod(sizes))), -1)
    position[subject, np.ravel_multi_index([rows.codes[name] for name in plan.within], sizes)] = np.arange(len(rows))
    return position


def unstructured_stacks(position: Array, rows: Array) -> list[Stack]:
    """One stack for each pattern of observed cells."""
    w = position.shape[1]
    pieces = np.zeros((w * (w + 1) // 2, w, w))
    for k, (_, i, j) in enumerate(entries([w])):
        pieces[k, i, j] = pieces[k, j, i] = 1
    pattern = (position >= 0) @ (1 << np.arange(w))
    stacks = []
    for code in np.unique(pattern):
        alike = position[pattern == code]
        seen = alike[0] >= 0
        stacks.append(shared(pieces[:, seen][:, :, seen], rows[alike[:, seen]]))
    return stacks
