"""A mixed model's rows as independent blocks with a linear covariance, ready for REML.

The model is y = X beta + Z b + e. A cluster is a set of random effects that shared rows tie together.
Shapes name their axes: n rows, s effects of one term, p fixed columns, K covariance parameters.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from .. import limits
from ..aliases import Array
from ..design.reduce import combine, equal_cells
from ..design.study import Rows, Study
from ..errors import AnovakitError
from ..formula.terms import RandomTerm, spell
from ..io.columns import label
from .elimination import LinkedStack
from .reml import Blocks, Stack, entries, shared, unit_matrices

_DEPENDENT_COLUMN = 1e-10  # a slope with a smaller share of its length outside the earlier ones repeats them
_SAME_BLOCK = 1e-12  # clusters whose Z'Z differ by less, which is rounding, share one covariance
_ZERO_EIGENVALUE = 1e-11  # of a cluster's Z'Z, relative to its largest; nesting makes some exactly 0
_SMALL_CLUSTER = 100  # up to this many effects, dense algebra beats the overhead of sparse
_COST_OF_ENTRY = 100  # of [X y], which elimination goes through at every step, in units of a cubed block size


@dataclass(frozen=True)
class Effects:
    """One random term: its columns, made orthonormal for the optimiser, and the group of each row."""

    name: str
    labels: tuple[str, ...]
    columns: Array  # (n, s)
    back: Array  # (s, s) columns = the user's columns @ back
    group: Array  # (n,)
    count: int  # of groups


def effects_of(study: Study, term: RandomTerm) -> Effects:
    """A random term's columns and groups, or the reason why its variance cannot be estimated."""
    rows = study.rows
    assert rows is not None
    name = spell(term.group)
    group, count = combine([rows.codes[column] for column in term.group], len(rows))
    if count in (1, len(rows)):
        has = "only one level" if count == 1 else "a level of its own for every row"
        raise AnovakitError(f"`{name}` has {has}, so its variance cannot be estimated. Remove that random term.")
    columns = _named_columns(study, rows, term)
    raw = np.column_stack(list(columns.values()))
    q, r = np.linalg.qr(raw)
    too_few_rows = len(r) < len(columns)
    if too_few_rows or (np.abs(r.diagonal()) <= _DEPENDENT_COLUMN * np.linalg.norm(raw, axis=0)).any():
        raise AnovakitError(f"The random slopes of `{name}` are constant or repeat each other. Remove one.")
    length = np.sqrt(len(rows))  # gives each column a mean square of 1, so variances are in the outcome's units
    return Effects(name, tuple(columns), q * length, np.linalg.inv(r) * length, group, count)


def _named_columns(study: Study, rows: Rows, term: RandomTerm) -> dict[str, Array]:
    """The term's columns as the user wrote them, with factors treatment-coded."""
    columns: dict[str, Array] = {}
    if term.intercept:
        columns["Intercept"] = np.ones(len(rows))
    for slope in term.slopes:
        if slope in study.plan.covariates:
            degrees = study.covariates.values(slope, rows.numbers)
            for degree, values in enumerate(degrees, start=1):
                columns[f"{slope}[{degree}]" if len(degrees) > 1 else slope] = values
        else:
            levels = study.levels[slope]
            first = 1 if columns else 0  # only a term's first variable keeps all its levels
            fix = "Use (1|id:factor) instead."
            limits.at_most(len(levels) - first, limits.UNSTRUCTURED_CELLS, "random slopes", fix)
            for code in range(first, len(levels)):
                columns[f"{slope}[{label(levels[code])}]"] = (rows.codes[slope] == code).astype(float)
    limits.at_most(len(columns), limits.UNSTRUCTURED_CELLS, "random effects in one term", "Use fewer slopes.")
    return columns


def sparse_design(effects: list[Effects]) -> sparse.csr_array:
    """Z: term by term, group by group, a column for each effect."""
    parts = []
    for term in effects:
        n, s = term.columns.shape
        column_of_entry = (term.group[:, None] * s + np.arange(s)).ravel()
        row_starts = np.arange(n + 1) * s
        parts.append(sparse.csr_array((term.columns.ravel(), column_of_entry, row_starts), shape=(n, term.count * s)))
    return sparse.hstack(parts, format="csr")


def clusters_of(z: sparse.csr_array) -> Array:
    """The cluster of each column of Z."""
    # Ones in place of the values, so that a slope of 0, or products that cancel, still link two effects.
    pattern = sparse.csr_array((np.ones(z.nnz), z.indices, z.indptr), shape=z.shape)
    _, cluster = connected_components(pattern.T @ pattern, directed=False)
    return np.asarray(cluster)


class _Layout:
    """What each column of Z stands for."""

    def __init__(self, effects: list[Effects]) -> None:
        sizes = [len(term.labels) for term in effects]
        self.parameters = entries([*sizes, 1])  # the last is the residual variance
        self.term = np.repeat(np.arange(len(effects)), [term.count * len(term.labels) for term in effects])
        self.effect = np.concatenate([np.tile(np.arange(len(term.labels)), term.count) for term in effects])
        self.group = np.arange(len(self.effect)) - self.effect  # equal for the effects of one group in one term

    def pieces(self, columns: Array, loadings: Array) -> Array:
        """(K, clusters, size, size) the derivatives of V = L G L' + sigma^2 I, for (clusters, size) columns of Z."""
        left = columns[:, :, None]
        right = columns[:, None, :]
        same_group = self.group[left] == self.group[right]
        pieces = np.empty((len(self.parameters), *loadings.shape))
        for k, (term, i, j) in enumerate(self.parameters[:-1]):
            in_g = same_group & (self.term[left] == term) & (self.effect[left] == i) & (self.effect[right] == j)
            pieces[k] = loadings @ (in_g | in_g.mT) @ loadings.mT
        pieces[-1] = np.eye(columns.shape[1])
        return pieces


def random_stacks(effects: list[Effects], z: sparse.csr_array, rows: Array) -> Sequence[Blocks]:
    """The (n, p + 1) rows [X y] cluster by cluster, or as one block less its largest term if that is cheaper."""
    cluster = clusters_of(z)
    widths = np.bincount(cluster)
    shapes = [(term.count, len(term.labels)) for term in effects]
    remaining = z.shape[1] - max(groups * size for groups, size in shapes)
    most = limits.LINKED_RANDOM_EFFECTS
    fix = "Drop the outer or the crossed random term, or make the one with few levels a fixed factor."
    what = "random effects linked by crossing or nesting, besides those of the largest term"
    limits.at_most(min(widths.max(), remaining), most, what, fix)
    is_cheaper = remaining**3 + _COST_OF_ENTRY * rows.size < np.sum(widths.astype(float) ** 3)
    if widths.max() > most or (widths.max() > _SMALL_CLUSTER and remaining <= most and is_cheaper):
        return [LinkedStack(shapes, z, rows)]
    return _cluster_stacks(effects, z, rows, cluster)


def _cluster_stacks(effects: list[Effects], z: sparse.csr_array, rows: Array, cluster: Array) -> list[Stack]:
    """Rotate each cluster's (n, p + 1) rows [X y] so that only as many as it has random effects involve them.

    The other rows have covariance sigma^2 I, and are pooled in the last stack.
    """
    layout = _Layout(effects)
    widths = np.bincount(cluster)
    by_cluster = np.argsort(cluster, kind="stable")
    gram = (z.T @ z).tocsr()
    cross = z.T @ rows
    regression = np.zeros_like(cross)  # of the rows on Z: (Z'Z)^+ Z' [X y]
    stacks = []
    for _, span, shape in equal_cells(widths):
        columns = by_cluster[span].reshape(shape)  # (clusters, size)
        blocks = _diagonal_blocks(gram, columns)
        same_terms = (layout.term[columns] == layout.term[columns[0]]).all()
        alike = same_terms and np.allclose(blocks, blocks[0], rtol=_SAME_BLOCK, atol=_SAME_BLOCK)
        distinct = slice(1) if alike else slice(None)
        whitening, loadings = _square_roots(blocks[distinct])
        rotated = whitening @ cross[columns]
        regression[columns] = whitening.mT @ rotated
        pieces = layout.pieces(columns[distinct], loadings)
        stacks.append(shared(pieces[:, 0], rotated) if alike else Stack(pieces, rotated))
    residual_only = np.zeros((len(layout.parameters), 1, 1))
    residual_only[-1] = 1
    # A cluster with fewer rows than effects has rows of zeros above, which this count makes up for.
    count = len(rows) - z.shape[1]
    rest = rows - z @ regression
    return [*stacks, shared(residual_only, rest[:, None], count)]


def _diagonal_blocks(gram: sparse.csr_array, columns: Array) -> Array:
    """(clusters, size, size) each cluster's block of Z'Z."""
    left, right = np.broadcast_arrays(columns[:, :, None], columns[:, None, :])
    return np.asarray(gram[left.ravel(), right.ravel()]).reshape(left.shape)


def _square_roots(blocks: Array) -> tuple[Array, Array]:
    """For Z'Z = U D U': W = D^-1/2 U', for which W Z' has orthonormal rows, and L = D^1/2 U' = W Z' Z."""
    values, vectors = np.linalg.eigh(blocks)
    is_positive = values > _ZERO_EIGENVALUE * values[:, -1:]
    roots = np.sqrt(np.where(is_positive, values, 0))[..., None]
    whitening = vectors.mT / np.where(roots > 0, roots, np.inf)  # a null direction becomes a row of zeros
    return whitening, roots * vectors.mT


def subject_cells(study: Study) -> Array:
    """(subjects, within cells) the row of each value, or -1."""
    plan = study.plan
    rows = study.rows
    assert rows is not None
    subject, count = combine([rows.codes[name] for name in plan.subject], len(rows))
    sizes = study.sizes(plan.within)
    cell = np.ravel_multi_index([rows.codes[name] for name in plan.within], sizes)
    position = np.full((count, int(np.prod(sizes))), -1)
    position[subject, cell] = np.arange(len(rows))
    return position


def unstructured_stacks(position: Array, rows: Array) -> list[Stack]:
    """One stack for each pattern of observed cells, from `subject_cells` and the (n, p + 1) rows [X y]."""
    w = position.shape[1]
    pieces = unit_matrices(w)
    patterns = (position >= 0) @ (1 << np.arange(w))  # a bit for each cell that a subject has
    stacks = []
    for pattern in np.unique(patterns):
        subjects = position[patterns == pattern]
        seen = subjects[0] >= 0
        stacks.append(shared(pieces[:, seen][:, :, seen], rows[subjects[:, seen]]))
    return stacks
