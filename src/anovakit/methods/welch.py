"""Welch's test and its generalisation, Welch-James: each cell keeps its own covariance."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ..aliases import Array
from ..design.margins import Margins
from ..design.study import Study
from ..engines.bordered import Bordered
from ..engines.fit import FRatio, Hypothesis, Residuals, invert, trace
from ..engines.least_squares import PooledFit
from ..engines.model import Model
from ..formula.terms import Term, spell
from ..message import Message, message, statement
from ..numerics import nan_where_undefined, quotient
from .classical import Classical
from .method import Method, Obstacle, Tests
from .robust import Robust, RobustFit
from .rscript import MOST_WRITTEN_DF, RFollowUp, RScript, matrix, string, vector

if TYPE_CHECKING:
    from statsmodels.base.wrapper import ResultsWrapper

_NO_WEIGHT = 1e-12  # relative to the largest: a cell with less is not part of the estimate
_FEWEST_TO_JUDGE = 8  # values in a cell
_MOST_NAMED = 4  # cells, in an error

_R_WELCH_JAMES = """\
# Johansen's (1980) test that L %*% means %*% t(M) = 0, where each cell has its own covariance.
# With few values for its df, Box's approximation takes its place.
welch_james <- function(L, M, box) {
  groups <- lapply(split(as.data.frame(Y), cell), as.matrix)
  K <- kronecker(L, M)
  q <- nrow(K)
  parts <- lapply(seq_along(groups), function(i)
    kronecker(tcrossprod(L[, i]), M %*% cov(groups[[i]]) %*% t(M)) / nrow(groups[[i]]))
  total <- Reduce(`+`, parts)
  estimate <- K %*% unlist(lapply(groups, colMeans))
  result <- function(F, df1, df2) c(F = F, df1 = df1, df2 = df2, p = pf(F, df1, df2, lower.tail = FALSE))
  size <- sum(diag(total))
  if (box) return(result(sum(estimate^2) / size, size^2 / sum(total^2),
                         size^2 / sum(mapply(function(V, g) sum(V^2) / (nrow(g) - 1), parts, groups))))
  W <- solve(total)
  A <- sum(mapply(function(V, g) (sum(diag(W %*% V %*% W %*% V)) + sum(diag(W %*% V))^2) / (nrow(g) - 1),
                  parts, groups)) / 2
  result(drop(t(estimate) %*% W %*% estimate) / (q + 2 * A - 6 * A / (q + 2)), q, q * (q + 2) / (3 * A))
}"""

_R_UNPOOLED = """\
# The estimates of an emmeans object, with each cell's own covariance and Satterthwaite's df.
unpooled <- function(asked) {
  kept <- !is.na(coef(long))
  X <- model.matrix(long)[, kept]
  weights <- asked@linfct[, kept, drop = FALSE] %*% solve(crossprod(X), t(X))
  rows <- apply(weights, 1, function(w) {
    scores <- rowSums(matrix(w, ncol = ncol(Y), byrow = TRUE) * Y)
    parts <- tapply(scores, cell, function(x) length(x) * var(x))
    c(Est = sum(scores), SE = sqrt(sum(parts)), df = sum(parts)^2 / sum(parts^2 / (table(cell) - 1)))
  })
  result <- as.data.frame(t(rows))
  result[is.na(summary(asked)$SE), ] <- NA
  result
}"""


@dataclass(frozen=True)
class WelchFit(RobustFit):
    """In a full factorial the design's basis has a row a cell, which says how its mean enters each coefficient."""

    ordinary: PooledFit
    spread: Array  # (m, c, w, w) each cell's covariance
    df: Array  # (c,)

    def _loadings(self, functions: Array) -> Array:
        """(c, k, w) how each cell's mean enters each function."""
        count, rank, w = functions.shape
        return (self.design.basis @ functions.transpose(1, 0, 2).reshape(rank, -1)).reshape(-1, count, w)

    def covariance(self, functions: Array) -> Array:
        count = len(functions)
        loadings = self._loadings(functions)
        weighted = (loadings @ self.spread).transpose(0, 2, 1, 3)
        return weighted.reshape(len(weighted), count, -1) @ loadings.transpose(1, 0, 2).reshape(count, -1).T

    @nan_where_undefined
    def precision(self, functions: Array) -> tuple[Array, Array]:
        loadings = self._loadings(functions)
        parts = ((loadings @ self.spread) * loadings).sum(3)  # (m, c, k)
        # A cell of one row has no variance, which must not spoil the estimates that leave it out.
        weight = np.abs(loadings).max(2)
        parts = np.where(weight < _NO_WEIGHT * weight.max(0), 0, parts)
        variance = parts.sum(1)
        return variance, variance**2 / (parts**2 / self.df[:, None]).sum(1)  # Satterthwaite (1946)

    def bordered(self) -> Bordered:
        """Where a full factorial is absorbed, its cells are all of the coordinates."""
        m, c, w, _ = self.spread.shape
        return Bordered(self.spread, np.empty((m, c * w, 0)))

    def _shares(self, hypothesis: Hypothesis) -> Array:
        """(c,) how much of the hypothesis rests on each cell; they sum to its between df."""
        return hypothesis.shares(self.design.basis)

    def inflation(self, hypothesis: Hypothesis) -> Array:
        own = trace(self._contrast_spread(hypothesis)) @ self._shares(hypothesis)
        return quotient(own, hypothesis.between_df * trace(self.ordinary.error_covariance(hypothesis)))

    def _contrast_spread(self, hypothesis: Hypothesis) -> Array:
        """(m, c, d, d) each cell's covariance of the within contrasts."""
        return hypothesis.within @ self.spread @ hypothesis.within.T

    def unsteadiness(self, hypothesis: Hypothesis) -> float:
        return float(np.sum(self._shares(hypothesis) ** 2 / self.df) / hypothesis.between_df)

    def _trace_df(self, hypothesis: Hypothesis, total: Array) -> Array:
        squares = np.square(self._contrast_spread(hypothesis)).sum((2, 3))
        return total**2 / (squares @ (self._shares(hypothesis) ** 2 / self.df))

    @nan_where_undefined
    def test(self, hypothesis: Hypothesis) -> FRatio:
        """Johansen (1980): Wald's statistic over q + 2A - 6A / (q + 2), on q and q (q + 2) / 3A df."""
        h = hypothesis.between_df
        d = len(hypothesis.within)
        q = hypothesis.df
        functions = hypothesis.functions
        inverse = invert(self.covariance(functions))
        estimate = self.estimate(functions)[..., None]
        wald = (estimate.mT @ inverse @ estimate)[:, 0, 0]

        # A = sum over cells of [tr(B^2) + tr(B)^2] / 2 df, where B is the cell's share of the covariance.
        loadings = self.design.basis @ hypothesis.between.T
        half = (loadings @ inverse.reshape(-1, h, d * q)).reshape(-1, len(loadings), d, h, d)
        share = np.einsum("mcihj,ch->mcij", half, loadings) @ self._contrast_spread(hypothesis)
        traces = (share * share.mT).sum((2, 3)) + trace(share) ** 2
        a = (traces / self.df).sum(1) / 2
        return FRatio(wald / (q + 2 * a - 6 * a / (q + 2)), np.full(len(a), float(q)), q * (q + 2) / (3 * a))

    def residuals(self) -> Residuals:
        """A value is odd or not beside its own group, where that has enough values to tell."""
        cells = self.design.study.cells
        is_large = cells.n[:, None] >= _FEWEST_TO_JUDGE
        own = cells.raw_variance[0]
        variance = np.where(is_large, own, np.fmax(own, self.ordinary.cell_variances))
        df = np.where(is_large, cells.n[:, None] - 1.0, self.ordinary.df)
        return self.ordinary.residuals_against(variance.repeat(cells.n, axis=0), df.repeat(cells.n, axis=0))

    def compared_variance(self, means: Margins) -> Array:
        return self.measurement_variance(means)

    def measurement_variance(self, means: Margins) -> Array:
        design = self.design
        cells = design.study.cells
        between = (design.cell_rows @ design.coordinates(means.between[..., None]))[..., 0] * cells.n  # (k, c)
        within = means.within @ cells.basis.T  # (k, w)
        is_used = np.abs(between) > 1e-9
        variances = np.where(is_used[..., None], cells.raw_variance[0], 0)
        return np.einsum("kc,kcw,kw->k", between, variances, within).clip(0)


def _complaint(study: Study, flat: Array, outcome: int) -> str:
    named = study.cells.codes[flat[outcome]][:_MOST_NAMED]
    cells = "; ".join(study.describe(study.plan.coded, codes) for codes in named)
    return f"does not vary in {cells} (one row, or all equal)"


@dataclass(frozen=True)
class Welch(Robust):
    name = "welch"
    needs = "between-subject factors with all their interactions, and no covariate"

    def suits(self, study: Study) -> bool:
        return study.plan.is_factorial and bool(study.plan.coded)

    def obstacle(self, model: Model) -> Obstacle | None:
        # Johansen's weights are infinite for a constant cell, but Box's approximation needs only two values in each.
        flat = model.flat_cells if self.by_name else np.tile(model.study.cells.n == 1, (model.outcomes, 1))
        if not flat.any():
            return None
        study = model.study
        first = [study.cell(study.plan.coded, codes) for codes in study.cells.codes[flat[0]]]
        return Obstacle(
            np.asarray(flat.any(1)), message("obstacle.flat_cells", cells=first), partial(_complaint, study, flat)
        )

    def _fit(self, model: Model) -> WelchFit:
        cells = model.study.cells
        df = cells.n - 1.0
        spread = quotient(cells.rest, df[:, None, None])
        return WelchFit(model.design, model.pooled.coefficients, model.pooled, spread, np.maximum(df, 1))

    @property
    def for_named_pairs(self) -> Method:
        return Classical()

    def title(self, model: Model) -> str:
        return "method.welch.brown_forsythe" if self._is_brown_forsythe(model) else self.family_title(model)

    def family_title(self, model: Model) -> str:
        if model.study.has_two_groups and not model.plan.repeated:
            return "method.welch.t"
        return "method.welch" if model.plan.is_one_way else "method.welch.james"

    def _is_brown_forsythe(self, model: Model) -> bool:
        """That is what Box's approximation is called for one factor."""
        return model.plan.is_one_way and any(test.correction[0] == "box" for test in self.test_terms(model).values())

    def remarks(self, model: Model, tests: dict[Term, Tests]) -> list[Message]:
        return [statement("brown_forsythe")] if self._is_brown_forsythe(model) else super().remarks(model, tests)

    def usual_pairs(self, with_control: bool) -> str:
        return "dunnett" if with_control else "games-howell"

    def native(self, model: Model) -> "ResultsWrapper":
        from ..engines.native import least_squares_results

        # With a mean for each cell, HC2 gives each mean its own cell's s^2 / n.
        return least_squares_results(model.study, "cluster" if model.plan.within else "HC2")

    def r_code(self, script: RScript, follow_ups: Sequence[RFollowUp]) -> Iterator[str]:
        model = script.model
        yield from script.classical_table()
        cells = model.study.cells
        yield f"Y <- matrix(d${script.outcome}, ncol = {len(cells.basis)}, byrow = TRUE)"
        yield f"cell <- rep(seq_len({len(cells.n)}), {vector(cells.n.tolist())})"
        boxed = {term: test.correction[0] == "box" for term, test in self.test_terms(model).items()}
        if model.plan.is_one_way and not any(boxed.values()):
            yield f"print(oneway.test({script.one_way_formula}, d))"
        else:
            yield _R_WELCH_JAMES
            for term, hypothesis in model.hypotheses.items():
                if hypothesis.df > MOST_WRITTEN_DF:
                    yield script.too_large(term)
                elif hypothesis.df:
                    between = matrix((model.design.basis @ hypothesis.between.T).T * model.design.weight)
                    within = matrix(hypothesis.within @ cells.basis.T)
                    yield f"print({string(spell(term))})"
                    yield f"print(welch_james({between},\n  {within}, {str(boxed[term]).upper()}))"
        if follow_ups:
            yield f"long <- lm({script.formula(model.plan.terms)}, d)"
            yield _R_UNPOOLED
        for asked in follow_ups:
            yield f"asked <- {script.contrasts(asked, 'long')}"
            yield "result <- unpooled(asked)"
            yield script.tested(asked, "asked@grid")
        yield from script.coefficients("summary(update(fit))")
