"""Linear mixed models behind the common `Fit`, with Satterthwaite or Kenward-Roger degrees of freedom."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import spsolve

from ..aliases import Array
from ..design.matrix import Design
from ..errors import AnovakitError, listing
from .clusters import Effects, effects_of, random_stacks, sparse_design, subject_cells, unstructured_stacks
from .fit import Fit, Hypothesis, Test
from .least_squares import PooledFit, residuals
from .reml import Optimum, Stack, optimise


class NoOptimum(AnovakitError):
    """The restricted likelihood has no maximum that could be verified."""


@dataclass(frozen=True)
class Component:
    """One estimated covariance matrix, in the outcome's units."""

    group: str
    labels: tuple[str, ...]
    matrix: Array
    counts: tuple[int, ...]  # of the groups or subjects behind each variance
    contribution: float  # to the variance of an average row
    singular: bool = False


@dataclass(frozen=True)
class MixedFit(Fit):
    spread: Array  # (rank, rank) covariance of the coefficients
    slopes: Array  # (K, rank, rank) its derivatives in the variance parameters
    uncertainty: Array  # (K, K) covariance of those parameters
    inflated: Array | None  # Kenward and Roger's covariance, where their method is used
    components: tuple[Component, ...]  # the residual's is last
    deviance: float  # -2 log restricted likelihood, for the orthonormal design
    residuals: Array  # (n,) less the random effects
    residual_sd: Array  # (n,)

    @property
    def _reported(self) -> Array:
        return self.spread if self.inflated is None else self.inflated

    def covariance(self, functions: Array) -> Array:
        return (functions[..., 0] @ self._reported @ functions[..., 0].T)[None]

    def precision(self, functions: Array) -> tuple[Array, Array]:
        rows = functions[..., 0]
        gradient = np.array([((rows @ slope) * rows).sum(1) for slope in self.slopes])
        df = 2 * ((rows @ self.spread) * rows).sum(1) ** 2 / ((self.uncertainty @ gradient) * gradient).sum(0)
        return ((rows @ self._reported) * rows).sum(1)[None], df[None]

    def test(self, hypothesis: Hypothesis) -> Test:
        rows, q = hypothesis.between, hypothesis.df
        statistic = self.wald(hypothesis.functions) / q
        if self.inflated is not None and q > 1:
            scale, df = self._kenward_roger(rows)
            return Test(statistic * scale, np.array([float(q)]), np.array([df]))
        # Fai and Cornelius: independent single contrasts, pooled by matching the mean of F.
        rows = rows if hypothesis.spelling is None else hypothesis.spelling @ rows
        directions = np.linalg.eigh(rows @ self.spread @ rows.T).eigenvectors.T @ rows
        each = self.precision(directions[..., None])[1][0]
        expected = (each / (each - 2)).sum()
        df = each.mean() if np.ptp(each) < 1e-6 else 2.0 if each.min() <= 2 else 2 * expected / (expected - q)
        return Test(statistic, np.array([float(q)]), np.array([df]))

    def _kenward_roger(self, rows: Array) -> tuple[float, float]:
        """The factor on F and the denominator df, by Kenward and Roger (1997), section 4."""
        q = len(rows)
        parts = np.linalg.solve(rows @ self.spread @ rows.T, rows @ self.slopes @ rows.T)
        traces = np.trace(parts, axis1=1, axis2=2)
        a1, a2 = (traces @ self.uncertainty @ traces, (self.uncertainty * np.einsum("kij,lji->kl", parts, parts)).sum())
        b, g = (a1 + 6 * a2) / (2 * q), ((q + 1) * a1 - (q + 4) * a2) / ((q + 2) * a2)
        c1, c2, c3 = np.array([g, q - g, q + 2 - g]) / (3 * q + 2 * (1 - g))
        mean = 1 / (1 - a2 / q)
        variance = 2 / q * (1 + c1 * b) / ((1 - c2 * b) ** 2 * (1 - c3 * b))
        df = 4 + (q + 2) / (q * variance / (2 * mean**2) - 1)
        return (df / (mean * (df - 2)), df) if df > 0 and df / (mean * (df - 2)) > 0 else (np.nan, np.nan)


def mixed(design: Design, start: PooledFit, kenward_roger: bool) -> MixedFit:
    """Refit the least-squares residuals by REML, so that neither an offset nor the units matter."""
    study, x = design.study, design.dense()
    unit = float(np.sqrt(start.sigma[0, 0, 0]))
    rows = np.column_stack([x, residuals(design, start)[0, :, 0] / unit])
    estimate = _unstructured if study.plan.unstructured else _random
    optimum, components, left, sd = estimate(design, rows)
    criterion = optimum.criterion
    spread, found = criterion.covariance, start.coefficients
    return MixedFit(
        replace(found, values=found.values + unit * criterion.beta[:, None]),
        spread * unit**2,
        spread @ criterion.first[:, :-1, :-1] @ spread * unit**2,
        optimum.uncertainty,
        criterion.inflated(optimum.uncertainty) * unit**2 if kenward_roger else None,
        tuple(replace(c, matrix=c.matrix * unit**2, contribution=c.contribution * unit**2) for c in components),
        criterion.value + start.df * np.log(2 * np.pi * unit**2),
        left * unit,
        sd * unit,
    )


def _verified(stacks: list[Stack], starts: list[list[Array]], advice: str) -> Optimum:
    optimum = optimise(stacks, starts)
    if optimum is None:
        raise NoOptimum(f"The mixed model did not converge, so no table is given. {advice}")
    if not optimum.identified:
        raise NoOptimum(f"These data cannot tell the mixed model's variances apart. {advice}")
    return optimum


def _unstructured(design: Design, rows: Array) -> tuple[Optimum, list[Component], Array, Array]:
    study, position = design.study, subject_cells(design.study)
    seen = position >= 0
    values = np.where(seen, rows[position, -1], 0)
    sd = np.sqrt((values**2).sum(0) / seen.sum(0)).clip(1e-8)
    filled = values.T @ values / np.sqrt(np.outer(seen.sum(0), seen.sum(0)))
    start = np.linalg.cholesky(0.95 * filled + 0.05 * np.diag(sd**2))
    advice = 'Pass `missing="drop"` for the complete subjects, or replace `subject=` by a random term, (1|id).'
    optimum = _verified(unstructured_stacks(position, rows), [[start]], advice)
    (matrix,), within = optimum.matrices, study.plan.within
    labels = tuple(study.describe(within, codes) for codes in study.combinations(within))
    row_sd = np.empty(len(rows))
    row_sd[position[seen]] = np.sqrt(matrix.diagonal())[np.nonzero(seen)[1]]
    component = Component("Residual", labels, matrix, tuple(seen.sum(0).tolist()), float(np.mean(row_sd**2)))
    return optimum, [component], rows @ np.append(-optimum.criterion.beta, 1), row_sd


def _random(design: Design, rows: Array) -> tuple[Optimum, list[Component], Array, Array]:
    effects = [effects_of(design.study, term) for term in design.study.plan.formula.random]
    z = sparse_design(effects)
    _refuse_fixed_twins(effects, rows[:, :-1])
    stacks = random_stacks(effects, z, rows)
    advice = (
        f"Simplify the random terms of {listing((term.name for term in effects), quote='`')}: remove a slope or a "
        "grouping, and check that each group has several rows that differ."
    )
    optimum = _verified(stacks, _starts(effects, stacks[-1], len(rows)), advice)
    *matrices, ((variance,),) = optimum.matrices
    components = [
        Component(
            term.name,
            term.labels,
            term.back @ matrix @ term.back.T,
            (term.count,) * len(matrix),
            float(np.trace(matrix)),
            bool(np.linalg.eigvalsh(matrix)[0] < 1e-7 * variance),
        )
        for term, matrix in zip(effects, matrices, strict=True)
    ]
    components.append(Component("Residual", ("",), optimum.matrices[-1], (len(rows),), float(variance)))
    # The predicted effects are G Z' V^-1 r = (G Z'Z + sigma^2 I)^-1 G Z' r, which holds for a singular G too.
    g = sparse.block_diag([sparse.kron(sparse.eye_array(t.count), m) for t, m in zip(effects, matrices, strict=True)])
    marginal = rows @ np.append(-optimum.criterion.beta, 1)
    system = g @ (z.T @ z) + variance * sparse.eye_array(z.shape[1])
    left = marginal - z @ spsolve(system.tocsc(), g @ (z.T @ marginal))
    return optimum, components, left, np.full(len(rows), np.sqrt(variance))


def _refuse_fixed_twins(effects: list[Effects], x: Array) -> None:
    """A random term inside the span of the fixed ones leaves nothing to estimate its variance from."""
    for term in effects:
        if term.count <= x.shape[1]:
            z = sparse_design([term])
            if np.square(z.T @ x).sum() > (1 - 1e-9) * np.square(z.data).sum():
                raise AnovakitError(
                    f"The fixed terms already give each level of `{term.name}` its own mean, so it cannot be "
                    "random too. Remove it from one part of the formula; each treatment needs several clusters."
                )


def _starts(effects: list[Effects], rest: Stack, n: int) -> list[list[Array]]:
    """A moment estimate. With few groups the likelihood can have several peaks, so others join it."""
    inside = np.linalg.lstsq(rest.rows[:, 0, :-1], rest.rows[:, 0, -1], rcond=1e-8)[0]
    left = np.square(rest.rows[:, 0] @ np.append(-inside, 1)).sum()
    variance = float(np.clip(left / rest.count, 1e-14, 0.9)) if rest.count > n / 10 else 0.5
    sd = np.sqrt((1 - variance) / sum(len(term.labels) for term in effects))
    shapes = [(1.0, 0.0)]
    if min(term.count for term in effects) < 50 and sum(t.count * len(t.labels) for t in effects) < 400:
        shapes += [(0.1, 0.0), (3.0, 0.0)]
        shapes += [(1.0, 3.0), (1.0, -3.0)] if any(len(term.labels) > 1 for term in effects) else []
    return [
        [
            *(sd * size * (np.eye(s) + lean * np.tri(s, k=-1)) for s in (len(t.labels) for t in effects)),
            np.sqrt([[variance]]),
        ]
        for size, lean in shapes
    ]
