"""Go through a lazy frame once more, inside its engine, for what needs the residuals of a model with covariates.

In a cell, a design row is u @ L for u = (1, standardised covariate products). So residuals and leverages are
polynomials in u, and the engine only has to sum monomials of u, cell by cell.
"""

from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import combinations_with_replacement
from operator import add, mul

import narwhals as nw
import numpy as np

from ..aliases import Array
from ..design import lazy_moments
from ..design.grouped import Grouped
from ..design.pushdown import LazyRows
from ..io import lazy
from .least_squares import FULL_LEVERAGE, PooledFit
from .row_sums import NEGLIGIBLE_LEVERAGE, Points, RowSums

_MOST_CELLS = 200  # each is a branch of the query
_MOST_PRODUCTS = 20  # the query grows with their square
_MOST_PRODUCTS_FOR_DF = 3  # and for the df with their fourth power

Monomial = tuple[int, ...]  # positions in u, where 0 is the constant


def second_pass(source: LazyRows, fit: PooledFit) -> RowSums | None:
    """None where the query would be too large, or there are no residuals."""
    design = fit.design
    cells = design.study.cells
    c, q = cells.z_mean.shape
    if not 0 < q <= _MOST_PRODUCTS or c > _MOST_CELLS or fit.df < 1 or not np.isfinite(fit.sigma).all() or fit.exact[0]:
        return None
    scale = np.sqrt(np.square(cells.root).sum((0, 1)) / cells.n.sum())
    scale[scale == 0] = 1
    at_means = design.cell_rows.written_out()
    loadings = np.concatenate([at_means[:, None], design.cell_slopes * scale[:, None]], axis=1)  # L
    data = _with_residuals(source, fit, scale, loadings)

    pairs = list(combinations_with_replacement(range(1 + q), 2))
    squares = nw.col("e") * nw.col("e")
    weights = {"plain": squares, "sandwich": squares / (nw.col("free") * nw.col("free"))}
    extremes = {"fourth": (nw.col("plain") * nw.col("plain")), "leverage": 1 - nw.col("free")}
    sums = _cell_sums(data.with_columns(**weights), {"plain": pairs[: 1 + q], "sandwich": pairs}, extremes)
    filling = np.zeros((c, 1 + q, 1 + q))
    for (i, j), values in zip(pairs, sums["sandwich"].T, strict=True):
        filling[:, i, j] = filling[:, j, i] = values
    leverage = float(sums["leverage"].max())
    needs_df = NEGLIGIBLE_LEVERAGE <= leverage <= FULL_LEVERAGE and q <= _MOST_PRODUCTS_FOR_DF

    by_cell = lazy_moments.cell_moments(data.select("cell", "e"), ["cell"], ["e"], source.cell_sizes(cells.n), True)
    by_cell = by_cell.sort_values("cell")
    residuals = lazy_moments.as_cells(by_cell, cells.codes, 0)
    return RowSums(
        sandwich=(loadings.mT @ filling @ loadings).sum(0),
        squares=np.einsum("cj,cjr->r", sums["plain"], loadings),
        fourth_powers=float(sums["fourth"].sum()),
        largest_leverage=leverage,
        points=_points(data, loadings, fit.df) if needs_df else None,
        residuals=residuals,
        distances=lazy_moments.spread_about_medians(by_cell, residuals),
    )


def _by_cell(values: Array) -> nw.Expr:
    """A number that may differ from cell to cell."""
    if np.ptp(values) == 0:
        return nw.lit(float(values[0]), nw.Float64)
    return reduce(add, ((nw.col("cell") == cell).cast(nw.Float64) * float(value) for cell, value in enumerate(values)))


def _monomial(positions: Monomial, weight: nw.Expr) -> nw.Expr:
    return reduce(mul, (nw.col(f"u{j}") for j in positions if j), weight)


def _with_residuals(source: LazyRows, fit: PooledFit, scale: Array, loadings: Array) -> nw.LazyFrame:
    """The rows with their `cell`, `u1` and on, residual `e`, and `free` = 1 - leverage."""
    cells = fit.design.study.cells
    *products, outcome = map(nw.col, source.numbers)
    u = {f"u{j + 1}": (z - _by_cell(cells.z_mean[:, j])) / float(scale[j]) for j, z in enumerate(products)}
    data = source.with_cells().with_columns(**u)

    slopes = loadings @ fit.coefficients.values[0, :, 0]  # (c, 1 + q)
    fitted = reduce(add, (_monomial((j,), _by_cell(slope)) for j, slope in enumerate(slopes.T)))
    gram = loadings @ loadings.mT  # h = u' L L' u
    parts = [
        _monomial((i, j), _by_cell(gram[:, i, j] * (1 if i == j else 2)))
        for i, j in combinations_with_replacement(range(gram.shape[1]), 2)
    ]
    return data.with_columns(e=outcome - float(fit.coefficients.shift[0]) - fitted, free=1 - reduce(add, parts))


def _cell_sums(
    data: nw.LazyFrame, monomials: Mapping[str, Sequence[Monomial]], others: dict[str, nw.Expr] | None = None
) -> dict[str, Array]:
    """For each weight, which is a column, the (c, monomials) weighted sums. Of `others`, "leverage" is a maximum."""
    terms = {
        f"{weight}{k}": _monomial(positions, nw.col(weight))
        for weight, wanted in monomials.items()
        for k, positions in enumerate(wanted)
    }
    terms |= others or {}
    totals = [nw.col(name).max() if name == "leverage" else nw.col(name).sum() for name in terms]
    table = lazy.collect(data.select("cell", **terms).group_by("cell").agg(*totals)).sort_values("cell")
    sums = {name: table[name].to_numpy(float) for name in others or {}}
    for weight, wanted in monomials.items():
        sums[weight] = table[[f"{weight}{k}" for k in range(len(wanted))]].to_numpy(float)
    return sums


def _points(data: nw.LazyFrame, loadings: Array, df: float) -> Points:
    """A few points in each cell, weighted to have the rows' moments up to the fourth, which is all that the df use."""
    free = nw.col("free")
    weights = {
        "expected": 1 / free,
        "adjustment": 1 / (free * free),
        "own": (2 * free - 1) / (free * free * free * free),
    }
    size = loadings.shape[1]
    monomials = list(combinations_with_replacement(range(size), 4))
    sums = _cell_sums(data.with_columns(**weights), dict.fromkeys(weights, monomials))

    # A polynomial of degree 4 is fixed by its values on the lattice of whole numbers that sum to 4 at most.
    lattice = np.array([np.bincount(positions, minlength=size) for positions in monomials]) - 1.0
    lattice[:, 0] = 1
    values = lattice[:, monomials].prod(2)  # (points, monomials)
    at_points = {name: np.linalg.solve(values.T, sums[name].T).T.ravel() for name in weights}
    rows = (lattice @ loadings).reshape(-1, loadings.shape[2])
    return Points(
        Grouped(rows), at_points["expected"], at_points["own"], np.arange(len(rows)), at_points["adjustment"], df
    )
