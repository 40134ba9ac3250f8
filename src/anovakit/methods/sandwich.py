"""The F test with MacKinnon and White's (1985) HC3 covariance, which lets the variance differ from row to row."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ..aliases import Array
from ..design.study import Study
from ..engines.fit import FRatio, Hypothesis
from ..engines.least_squares import FULL_LEVERAGE
from ..engines.model import Model
from ..message import message
from .method import Obstacle
from .robust import Robust, RobustFit
from .rscript import RPairs, RScript

if TYPE_CHECKING:
    from statsmodels.base.wrapper import ResultsWrapper


@dataclass(frozen=True)
class SandwichFit(RobustFit):
    sandwich: Array  # (m, rank, rank)

    def covariance(self, functions: Array) -> Array:
        rows = functions[..., 0]
        return rows @ self.sandwich @ rows.T

    def precision(self, functions: Array) -> tuple[Array, Array]:
        rows = functions[..., 0]
        variance = ((rows @ self.sandwich) * rows).sum(2)
        return variance, np.full(variance.shape, self.pooled.df)

    def test(self, hypothesis: Hypothesis) -> FRatio:
        return self.ratio(self.wald(hypothesis.functions), hypothesis)

    def ratio(self, wald: Array, hypothesis: Hypothesis) -> FRatio:
        ones = np.ones(len(wald))
        return FRatio(wald.clip(0) / hypothesis.df, ones * hypothesis.df, ones * self.pooled.df)

    def unsteadiness(self, hypothesis: Hypothesis) -> float:
        design = self.design
        rows_at_point = 1 if design.study.covariates.products else design.study.cells.n
        weights = rows_at_point / (1 - design.point_leverage)
        total = 0.0
        for positions, points in design.points():
            shares = np.square(points @ hypothesis.between.T).sum(1)
            total += shares**2 @ weights[positions]
        return float(total / hypothesis.df)

    def _trace_df(self, hypothesis: Hypothesis, total: Array) -> Array:
        return np.full(len(total), self.pooled.df)


def _squared_residuals(model: Model) -> Array:
    """(m, points) summed over each distinct design row. Without covariates the cells' summaries are enough."""
    if model.plan.covariates:
        return model.pooled.errors[..., 0] ** 2
    cells = model.study.cells
    coefficients = model.pooled.coefficients
    means = cells.mean + (cells.shift - coefficients.shift)[:, None, None]
    misfit = means - model.design.cell_rows @ coefficients.values
    return cells.rest[..., 0, 0] + cells.n * misfit[..., 0] ** 2


def _complaint(text: str, outcome: int) -> str:
    """The obstacle lies in the design, so it is the same for every outcome."""
    return text


@dataclass(frozen=True)
class Sandwich(Robust):
    name = "hc3"
    needs = "independent rows"

    def suits(self, study: Study) -> bool:
        plan = study.plan
        return not plan.is_mixed_model and not plan.repeated and (study.has_rows or not plan.covariates)

    def obstacle(self, model: Model) -> Obstacle | None:
        study = model.study
        every = np.ones(model.outcomes, dtype=bool)
        if not self.suits(study):
            return Obstacle(every, message("obstacle.needs_rows"), partial(_complaint, "has no rows"))
        if not self.by_name and model.has_small_blocks and np.ptp(study.cells.n) == 0:
            return Obstacle(every, message("obstacle.small_blocks"), partial(_complaint, "has too few rows"))
        highest = model.design.point_leverage.argmax()
        if model.design.point_leverage[highest] <= FULL_LEVERAGE:
            return None
        if study.plan.covariates:
            row = study.bound.rows.labels[highest]
            where = f"row {row}"
            cause = message("obstacle.exact_row", row=row)
        else:
            where = study.describe(study.plan.coded, study.cells.codes[highest])
            cause = message("obstacle.exact_cell", cell=study.cell(study.plan.coded, study.cells.codes[highest]))
        return Obstacle(every, cause, partial(_complaint, f"is fitted exactly in {where}, which has leverage 1"))

    def _fit(self, model: Model) -> SandwichFit:
        design = model.design
        # X'X = I in the design's basis, so the sandwich is its filling alone: the sum of x x' e^2 / (1 - h)^2.
        weights = _squared_residuals(model) / (1 - design.point_leverage) ** 2
        sandwich = np.zeros((model.outcomes, design.rank, design.rank))
        for positions, points in design.points():
            sandwich += (points.T * weights[:, None, positions]) @ points
        return SandwichFit(design, model.pooled.coefficients, model.pooled, sandwich)

    def _wald(self, fit: RobustFit, hypothesis: Hypothesis) -> FRatio:
        relatives = hypothesis.given
        if not self.by_name or relatives is None:
            return fit.test(hypothesis)
        # car's Type II is what the term adds to the test of its higher-order relatives. That weights the cells by
        # their variances, and so finds main effects in a pure crossover; it is given only to those who name it.
        assert isinstance(fit, SandwichFit)
        together = fit.wald(np.vstack([relatives, hypothesis.between])[..., None])
        return fit.ratio(together - fit.wald(relatives[..., None]), hypothesis)

    def native(self, model: Model) -> "ResultsWrapper":
        from ..engines.native import least_squares_results

        return least_squares_results(model.study, "HC3")

    def r_code(self, script: RScript, pairs: Sequence[RPairs]) -> Iterator[str]:
        model = script.model
        is_aliased = bool(model.design.null.size)
        if is_aliased or model.options.ss_type == 1:
            yield "# car has no HC3 test for this model, so this is the classical table."
        yield from script.linear_model("" if is_aliased else ', white.adjust = "hc3"')
        if is_aliased:
            return
        if any(test.correction[0] == "box" for test in self.test_terms(model).values()):
            yield "# Terms that the report marks Box have that approximation there, and the Wald test above."
        yield from script.emmeans_pairs(pairs, ', vcov. = car::hccm(fit, type = "hc3")')
        yield from script.coefficients("lmtest::coeftest(update(fit), vcov. = car::hccm)")
