"""The F test with MacKinnon and White's (1985) HC3 covariance, which lets the variance differ from row to row."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np

from ..aliases import Array
from ..design.margins import Margins, average_at
from ..design.study import Study
from ..engines.bordered import Bordered
from ..engines.fit import FRatio, Hypothesis, trace
from ..engines.least_squares import FULL_LEVERAGE, PooledFit
from ..engines.model import Model
from ..engines.row_sums import Points, RowSums, are_alone, points_of
from ..formula.terms import Term
from ..message import Message, message, statement
from ..numerics import nan_where_undefined
from .method import Obstacle, Tests
from .robust import Robust, RobustFit, hotelling
from .rscript import RFollowUp, RScript

if TYPE_CHECKING:
    from statsmodels.base.wrapper import ResultsWrapper

_DF_FOR_A_SLOPE = 30


@dataclass(frozen=True)
class SandwichFit(RobustFit):
    """`engines/row_sums.py` has the formulas."""

    ordinary: PooledFit
    sandwich: Bordered
    power: int
    small_sample: bool  # Bell and McCaffrey's df; otherwise the residual df
    row_sums: RowSums | None = None  # of a lazy frame

    @cached_property
    def _points(self) -> Points | None:
        return self.row_sums.points if self.row_sums else points_of(self.design, self.power)

    def covariance(self, functions: Array) -> Array:
        return self.sandwich.covariance(functions)

    def bordered(self) -> Bordered:
        return self.sandwich

    @nan_where_undefined
    def precision(self, functions: Array) -> tuple[Array, Array]:
        variance = self.sandwich.variances(functions)
        if not self.small_sample or self._points is None:
            return variance, np.full(variance.shape, self.ordinary.df)
        # A function of several within cells takes the df of its largest between part.
        largest = np.nan_to_num(np.abs(functions).max(1)).argmax(1)
        df = self._points.df_of_each(functions[np.arange(len(functions)), :, largest])
        return variance, np.broadcast_to(df, variance.shape)

    def unsteadiness(self, hypothesis: Hypothesis) -> float:
        if self._points is None:
            return 0.0
        return self._points.rough_moments(hypothesis).variability / hypothesis.between_df

    def test(self, hypothesis: Hypothesis) -> FRatio:
        wald = self.wald(hypothesis.functions)
        if not self.small_sample or self._points is None:
            return self.large_sample_ratio(wald, hypothesis)
        # The df of a Wishart matrix whose entries vary as much in all: q (q + 1) / their total variance.
        q = hypothesis.df
        d = len(hypothesis.within)
        return hotelling(wald, q, q * (q + 1) / (d * (d + 1) * self._points.moments(hypothesis).variability))

    def large_sample_ratio(self, wald: Array, hypothesis: Hypothesis) -> FRatio:
        ones = np.ones(len(wald))
        return FRatio(wald.clip(0) / hypothesis.df, ones * hypothesis.df, ones * self.ordinary.df)

    def _trace_df(self, hypothesis: Hypothesis, total: Array) -> Array:
        between_df = self.ordinary.df
        if self.small_sample and self._points is not None:
            between_df = float(self._points.df_of_squares(hypothesis.shares(self._points.rows)[:, None])[0])
        error = self.ordinary.error_covariance(hypothesis)
        return between_df * trace(error) ** 2 / np.square(error).sum((1, 2))  # times d and Box's epsilon

    @nan_where_undefined
    def compared_variance(self, means: Margins) -> Array:
        study = self.design.study
        if not study.has_rows:
            return self.measurement_variance(means)
        squares = np.square(self.ordinary.errors[0] @ study.cells.basis.T) / (1 - self.design.leverage[:, None])
        squares[self.design.leverage > FULL_LEVERAGE] = self.ordinary.cell_variances
        by_within_cell = average_at(study, means, study.plan.coded, squares)
        return np.vecdot(by_within_cell, means.within @ study.cells.basis.T)

    def inflation(self, hypothesis: Hypothesis) -> Array:
        """Less what HC3 overstates the variance by even where the errors are alike."""
        if self._points is None:
            return super().inflation(hypothesis)
        return super().inflation(hypothesis) / self._points.rough_moments(hypothesis).bias


def sandwich_fit(model: Model, power: int, small_sample: bool) -> SandwichFit:
    pooled = model.pooled
    return SandwichFit(
        model.design, pooled.coefficients, pooled, _filling(model, power), power, small_sample, model.row_sums
    )


def _filling(model: Model, power: int) -> Bordered:
    """X'X = I in the design's basis, so the sandwich is its filling alone."""
    design = model.design
    groups = design.basis.groups
    if model.row_sums:
        whole = model.row_sums.sandwich
        return Bordered(whole.diagonal()[None, :groups, None, None], whole[None, :, groups:])
    is_alone = are_alone(design)
    weights = _residual_products(model) / (np.where(is_alone, 1, 1 - design.point_leverage) ** power)[:, None, None]
    weights[:, is_alone] = model.pooled.sigma[:, None]
    m, _, w, _ = weights.shape
    diagonal = np.zeros((m, w, w, groups, 1))
    border = np.zeros((m, w, w, design.rank, design.rank - groups))
    for positions, points in design.points():
        own = weights[:, positions].transpose(0, 2, 3, 1)[..., None]  # (m, w, w, points, 1)
        border += points.project(own * points.dense)
        if groups:
            diagonal += points.along_groups(own * points.value[:, None])
    flat_border = border.transpose(0, 3, 1, 4, 2).reshape(m, design.rank * w, (design.rank - groups) * w)
    return Bordered(diagonal[..., 0].transpose(0, 3, 1, 2), flat_border)


def _residual_products(model: Model) -> Array:
    """(m, points, w, w) e e' summed over each distinct design row. Without covariates the cells' summaries do."""
    if model.plan.covariates:
        errors = model.pooled.errors
        return errors[..., :, None] * errors[..., None, :]
    cells = model.study.cells
    coefficients = model.pooled.coefficients
    means = cells.mean + (cells.shift - coefficients.shift)[:, None, None]
    misfit = means - model.design.cell_rows @ coefficients.values
    return cells.rest + cells.n[:, None, None] * misfit[..., :, None] * misfit[..., None, :]


def _complaint(text: str, outcome: int) -> str:
    """The obstacle lies in the design, so it is the same for every outcome."""
    return text


def for_every_outcome(model: Model, cause: Message, complaint: str) -> Obstacle:
    return Obstacle(np.ones(model.outcomes, dtype=bool), cause, partial(_complaint, complaint))


def exact_fit_obstacle(model: Model) -> Obstacle | None:
    """A row with leverage 1 has no residual to tell its variance by."""
    study = model.study
    if model.row_sums:
        if model.row_sums.largest_leverage <= FULL_LEVERAGE:
            return None
        return for_every_outcome(model, message("obstacle.exact_somewhere"), "is fitted exactly in a row")
    leverage = np.where(are_alone(model.design), 0, model.design.point_leverage)
    highest = leverage.argmax()
    if leverage[highest] <= FULL_LEVERAGE:
        return None
    if study.plan.covariates:
        unit = "subject" if study.plan.subject else "row"
        label = study.bound.rows.labels[highest]
        where = f"{unit} {label}"
        cause = message(f"obstacle.exact_{unit}", label=label)
    else:
        where = study.describe(study.plan.coded, study.cells.codes[highest])
        cause = message("obstacle.exact_cell", cell=study.cell(study.plan.coded, study.cells.codes[highest]))
    return for_every_outcome(model, cause, f"is fitted exactly in {where}, which has leverage 1")


def _balance_suffices(model: Model) -> bool:
    """Balance protects the tests of factors from unequal variances. A slope needs HC3, where there are df for it."""
    needs_it = bool(model.plan.covariates) and model.pooled.df >= _DF_FOR_A_SLOPE
    return np.ptp(model.study.cells.n) == 0 and not needs_it


@dataclass(frozen=True)
class Sandwich(Robust):
    name = "hc3"
    needs = "independent rows"

    small_sample: bool = False
    avoids_small_blocks: bool = False

    def suits(self, study: Study) -> bool:
        return not study.plan.is_mixed_model and not study.plan.repeated

    def obstacle(self, model: Model) -> Obstacle | None:
        if model.plan.covariates and not (model.study.has_rows or model.row_sums):
            return for_every_outcome(model, message("obstacle.needs_rows"), "has no residuals outside its engine")
        if self.avoids_small_blocks and model.has_small_blocks and _balance_suffices(model):
            return for_every_outcome(model, message("obstacle.small_blocks"), "has too few rows")
        return exact_fit_obstacle(model)

    def _fit(self, model: Model) -> SandwichFit:
        return sandwich_fit(model, 2, self.small_sample)

    def _follows_car(self, hypothesis: Hypothesis) -> bool:
        return self.by_name and not self.small_sample and hypothesis.given is not None

    def _wald(self, fit: RobustFit, hypothesis: Hypothesis) -> FRatio:
        if not self._follows_car(hypothesis):
            return fit.test(hypothesis)
        # car's Type II is what the term adds to the test of its higher-order relatives. That weights the cells by
        # their variances, and so finds main effects in a pure crossover; it is given only to those who name it.
        assert isinstance(fit, SandwichFit) and hypothesis.given is not None
        together = fit.wald(np.vstack([hypothesis.given, hypothesis.between])[..., None])
        return fit.large_sample_ratio(together - fit.wald(hypothesis.given[..., None]), hypothesis)

    def title(self, model: Model) -> str:
        return "method.hc3.small_sample" if self.small_sample else "method.hc3"

    def family_title(self, model: Model) -> str:
        return "method.hc3"

    def remarks(self, model: Model, tests: dict[Term, Tests]) -> list[Message]:
        remarks = super().remarks(model, tests)
        if reweighted := [term for term in tests if self._follows_car(model.hypotheses[term])]:
            remarks.append(statement("reweighted", terms=reweighted))
        return remarks

    def native(self, model: Model) -> "ResultsWrapper":
        from ..engines.native import least_squares_results

        return least_squares_results(model.study, "HC3")

    def r_code(self, script: RScript, follow_ups: Sequence[RFollowUp]) -> Iterator[str]:
        model = script.model
        if self.small_sample:
            yield from script.classical_table()
            yield from script.cluster_robust_tests(self.test_terms(model), "CR3", "seq_len(nrow(d))")
            yield from script.cluster_robust_follow_ups(follow_ups, "CR3", "seq_len(nrow(d))")
            return
        is_aliased = model.design.is_aliased
        if is_aliased or model.options.ss_type == 1:
            yield "# car has no HC3 test for this model, so this is the classical table."
        yield from script.linear_model("" if is_aliased else ', white.adjust = "hc3"')
        if is_aliased:
            yield from script.left_out(follow_ups, "car has no HC3 covariance for this model")
            return
        if any(test.correction[0] == "box" for test in self.test_terms(model).values()):
            yield "# Terms that the report marks Box have that approximation there, and the Wald test above."
        yield from script.emmeans_follow_ups(follow_ups, ', vcov. = car::hccm(fit, type = "hc3")')
        yield from script.coefficients("lmtest::coeftest(update(fit), vcov. = car::hccm)")
