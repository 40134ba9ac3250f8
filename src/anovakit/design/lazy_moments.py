"""Each cell's means and cross-products as an engine sums them, and the `Cells` that they make.

The table of moments has a row for each cell. Beside the keys and `n` it holds, for the numbers i and j
(the covariate products, and last the outcome):

    known{j}        how many values are not null
    centre{j}       a first estimate of the mean
    drift{j}        the sum of the deviations from it, which is 0 but for rounding
    product{i}_{j}  the sum of the products of those deviations

and, where medians are asked for, the outcome's `median`, with the sums of its absolute deviations from that
(`distance`) and of their squares (`squared_distance`).
"""

from collections.abc import Iterator
from itertools import combinations_with_replacement

import narwhals as nw
import numpy as np
import pandas as pd

from ..aliases import Array
from ..io import lazy
from ..numerics import inf_where_too_large
from .reduce import Cells, from_moments, r_factor

MOST_CELLS = 40_000  # that may come back from an engine
_BATCH_ROWS = 36_000_000  # whose values an engine holds at once to find exact medians
_POLARS_MEMORY_FACTOR = 4  # Polars needs this many times the memory for each of them
_SMALLEST_SQUARES = 1e-300  # stands in for 0 as a divisor
_NULL_EIGENVALUE = 1e-14  # of a correlation matrix: any smaller one is rounding


def cell_moments(
    data: nw.LazyFrame, keys: list[str], numbers: list[str], counts: pd.DataFrame, with_medians: bool
) -> pd.DataFrame:
    """The table of moments. `counts` holds the keys and `n` of each cell."""
    batches = _batches(data, counts, keys) if with_medians else [data]  # sums alone take no memory
    return pd.concat([_moments(batch, keys, numbers, with_medians) for batch in batches])


def _batches(data: nw.LazyFrame, counts: pd.DataFrame, keys: list[str]) -> Iterator[nw.LazyFrame]:
    """The rows in parts that each hold whole cells, and no more than a median's worth of memory if possible."""
    most_rows = _BATCH_ROWS // _POLARS_MEMORY_FACTOR if data.implementation.is_polars() else _BATCH_ROWS
    if not keys or counts["n"].sum() <= most_rows:
        yield data
        return
    # Halve the levels of the first factor. Once a part is down to one level, go on with the next factor.
    key = keys[0]
    levels = counts.groupby(key, observed=True).size().index.tolist()
    middle = (len(levels) + 1) // 2
    for half in (levels[:middle], levels[middle:]):
        if half:
            remaining_keys = keys[1:] if len(half) == 1 else keys
            yield from _batches(data.filter(nw.col(key).is_in(half)), counts[counts[key].isin(half)], remaining_keys)


def _moments(data: nw.LazyFrame, keys: list[str], numbers: list[str], with_medians: bool) -> pd.DataFrame:
    """Two passes: one for each cell's centres, and one for sums about them, which keeps every digit."""
    if data.implementation.is_polars():  # its median keeps each row's labels in memory
        data = data.with_columns(nw.selectors.string().cast(nw.Categorical))
    centres = {f"centre{j}": nw.col(name).mean() for j, name in enumerate(numbers)}
    deviations = [nw.col(name) - nw.col(f"centre{j}") for j, name in enumerate(numbers)]
    summands = {f"drift{j}": deviation for j, deviation in enumerate(deviations)}
    for i, j in combinations_with_replacement(range(len(numbers)), 2):
        summands[f"product{i}_{j}"] = deviations[i] * deviations[j]
    if with_medians:
        outcome = nw.col(numbers[-1])
        centres["median"] = outcome.median()
        distance = (outcome - nw.col("median")).abs()
        summands["distance"] = distance
        summands["squared_distance"] = distance * distance

    # The limit cuts nothing, but tells the engine which side of the join is the small one.
    cell_centres = data.group_by(*keys).agg(**centres).head(MOST_CELLS)
    rows = data.join(cell_centres, on=keys).with_columns(**summands)
    totals = {name: nw.col(name).sum() for name in summands}
    totals |= {name: nw.col(name).max() for name in centres}  # the same in all of a cell's rows
    totals |= {f"known{j}": nw.col(name).count() for j, name in enumerate(numbers)}
    return lazy.collect(rows.group_by(*keys).agg(**totals, n=nw.len()))


def is_defined(moments: pd.DataFrame, j: int) -> bool:
    """Whether number j is finite in every row. For an undefined value some engines give NaN, and others null."""
    is_finite = np.isfinite(moments[f"product{j}_{j}"]).all()
    return bool(is_finite and (moments[f"known{j}"] == moments["n"]).all())


@inf_where_too_large
def as_cells(moments: pd.DataFrame, codes: Array, q: int) -> Cells:
    """The cells of a table of moments with `q` covariate products."""
    n = moments["n"].to_numpy(int)
    numbers = range(q + 1)
    centre = moments[[f"centre{j}" for j in numbers]].to_numpy(float)
    drift = moments[[f"drift{j}" for j in numbers]].to_numpy(float)

    # The corrected two-pass formula, for deviations d from a rough mean: S_ij = sum(d_i d_j) - sum(d_i) sum(d_j) / n
    scatter = np.empty((len(n), q + 1, q + 1))
    for i, j in combinations_with_replacement(numbers, 2):
        scatter[:, i, j] = moments[f"product{i}_{j}"].to_numpy(float) - drift[:, i] * drift[:, j] / n
        scatter[:, j, i] = scatter[:, i, j]
    triangle = _triangular_root(scatter)

    shift = centre[:1, q]
    mean = centre[:, q] - shift + drift[:, q] / n  # shifted first, or the small correction would be rounded away
    return Cells(
        codes=codes,
        n=n,
        shift=shift,
        basis=np.eye(1),
        mean=mean[None, :, None],
        rest=(triangle[:, q, q] ** 2)[None, :, None, None],
        z_mean=centre[:, :q] + drift[:, :q] / n[:, None],
        root=triangle[:, :q, :q],
        cross=triangle[None, :, :q, q:],
    )


def _triangular_root(scatter: Array) -> Array:
    """For each matrix S a triangular R with R'R = S. Unlike Cholesky's, it allows a covariate constant in a cell.

    With S = D C D for the correlations C = V L V', R is the R factor of sqrt(L) V', times D.
    """
    scale = np.sqrt(scatter.diagonal(axis1=1, axis2=2).clip(min=_SMALLEST_SQUARES))
    correlations = scatter / scale[:, :, None] / scale[:, None, :]
    eigenvalues, eigenvectors = np.linalg.eigh(correlations)
    eigenvalues = np.where(eigenvalues > _NULL_EIGENVALUE, eigenvalues, 0)
    square_root = np.sqrt(eigenvalues)[..., None] * eigenvectors.mT
    return r_factor(square_root) * scale[:, None]


@inf_where_too_large
def spread_about_medians(moments: pd.DataFrame, cells: Cells) -> Cells:
    """The cells of the outcome's absolute deviations from its medians, which Levene's test compares."""
    distance = moments["distance"].to_numpy()
    squares = moments["squared_distance"].to_numpy() - distance**2 / cells.n  # sum(d^2) - sum(d)^2 / n
    return from_moments(cells.codes, cells.n, distance / cells.n, squares.clip(min=0))
