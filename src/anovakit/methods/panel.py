"""Least squares with a mean for each unit of a panel, and errors clustered by unit (CR2).

They allow for any correlation along a unit's rows, and for unequal variances. What is estimated within the units
needs only their demeaned rows (Pustejovsky and Tipton, 2018). A unit's own mean rests on one cluster, and so gets
errors that allow for first-order autocorrelation.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ..aliases import Array
from ..design.grouped import of_length_one
from ..design.orthogonal import complement
from ..design.reduce import products_by_code
from ..design.study import Study
from ..design.timeline import timeline
from ..engines.fit import Fit, Hypothesis
from ..engines.model import Model
from ..formula.terms import Term
from ..message import Message, statement
from ..numerics import nan_where_undefined
from .autoregressive import Autoregressive
from .cluster_fit import ClusteredFit, cluster_obstacle
from .clustered import NEEDS
from .method import Obstacle, Tests
from .robust import Robust
from .rscript import RFollowUp, RScript

if TYPE_CHECKING:
    from statsmodels.base.wrapper import ResultsWrapper

_INSIDE = 1e-8  # a function with a smaller share of its squares on the units' means has none


@dataclass(frozen=True)
class PanelFit(ClusteredFit):
    """`root` has orthonormal columns for what varies within the units."""

    serial: Callable[[], Fit]  # for the units' means; the choice looks at every panel without needing it

    def _on_means(self, functions: Array) -> Array:
        return functions - (functions[..., 0] @ self.root @ self.root.T)[..., None]

    def covariance(self, functions: Array) -> Array:
        return super().covariance(functions) + self.serial().covariance(self._on_means(functions))

    @nan_where_undefined
    def precision(self, functions: Array) -> tuple[Array, Array]:
        of_means, means_df = self.serial().precision(self._on_means(functions))
        within, within_df = super().precision(functions)
        variance = within + of_means
        return variance, variance**2 / (np.nan_to_num(within**2 / within_df) + of_means**2 / means_df)

    def is_within(self, hypothesis: Hypothesis) -> bool:
        if hypothesis.between_df > self.root.shape[1]:
            return False
        return bool(np.square(self._on_means(hypothesis.functions)).sum() < _INSIDE)


def _unit(model: Model) -> str:
    assert model.timeline is not None and model.timeline.unit is not None
    return model.timeline.unit


@dataclass(frozen=True)
class Panel(Robust):
    name = "cr2"
    needs = NEEDS
    allows_autocorrelation = True

    def suits(self, study: Study) -> bool:
        along = timeline(study)
        return along is not None and along.unit is not None

    def obstacle(self, model: Model) -> Obstacle | None:
        units = len(model.study.levels[_unit(model)])
        return cluster_obstacle(model, self, units, model.design.rank - units)

    def _fit(self, model: Model) -> PanelFit:
        design = model.design
        unit = model.study.bound.rows.codes[_unit(model)]
        units = len(model.study.levels[_unit(model)])
        if design.coding.absorbed == (_unit(model),):
            root = design.axes(np.arange(units, design.rank)).T
        else:
            indicators = of_length_one(unit, units, np.ones(len(unit))).written_out()
            root = complement(design.project(indicators.T).T).T
        x = design.of_rows() @ root
        information = products_by_code(unit, x, x)
        scores = products_by_code(unit, x, model.pooled.errors[..., 0].T)
        serial = partial(Autoregressive().fit, model)
        return PanelFit(design, model.pooled.coefficients, model.pooled, root, information, scores, serial)

    def _is_clustered(self, model: Model, hypothesis: Hypothesis) -> bool:
        fit = self.fit(model)
        assert isinstance(fit, PanelFit)
        return fit.is_within(hypothesis)

    def fit_for(self, model: Model, hypothesis: Hypothesis) -> Fit:
        return self.fit(model) if self._is_clustered(model, hypothesis) else Autoregressive().fit(model)

    def _test(self, model: Model, hypothesis: Hypothesis) -> Tests:
        if self._is_clustered(model, hypothesis):
            return super()._test(model, hypothesis)
        return Autoregressive().test(model, hypothesis)

    def _clustered_tests(self, model: Model) -> dict[Term, Tests]:
        tests = self.test_terms(model)
        return {
            term: tests[term] for term, own in model.hypotheses.items() if own.df and self._is_clustered(model, own)
        }

    def title(self, model: Model) -> str:
        return "method.cr2.panel"

    def remarks(self, model: Model, tests: dict[Term, Tests]) -> list[Message]:
        clustered = self._clustered_tests(model)
        others = [term for term in tests if term not in clustered]
        return [statement("panel", unit=_unit(model), terms=others), *super().remarks(model, clustered)]

    def native(self, model: Model) -> "ResultsWrapper":
        from ..engines.native import least_squares_results

        return least_squares_results(model.study, "cluster", (_unit(model),))

    def r_code(self, script: RScript, follow_ups: Sequence[RFollowUp]) -> Iterator[str]:
        cluster = f"d${script.names[_unit(script.model)]}"
        yield from script.classical_table()
        yield from script.cluster_robust_tests(self._clustered_tests(script.model), "CR2", cluster)
        yield '# The test of the units themselves is that of `method="ar1"`, whose script has it.'
        within = [asked for asked in follow_ups if asked.variable != _unit(script.model)]
        yield from script.cluster_robust_follow_ups(within, "CR2", cluster)
