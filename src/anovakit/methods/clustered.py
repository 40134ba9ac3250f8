"""Errors clustered by subject, with Bell and McCaffrey's (2002) CR2 adjustment and small-sample df.

They hold whatever each subject's variances and correlations are. The estimates stay those of least squares, or of
the mixed model.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..design.study import Study
from ..engines.fit import Fit, Hypothesis
from ..engines.model import Model
from .cluster_fit import ClusteredFit, cluster_obstacle
from .method import Obstacle
from .mixed import Mixed
from .robust import Robust
from .rscript import RFollowUp, RScript
from .sandwich import exact_fit_obstacle, sandwich_fit

if TYPE_CHECKING:
    from statsmodels.base.wrapper import ResultsWrapper

NEEDS = "subjects with repeated measures, random terms that all lie inside one grouping, or a panel of units over time"


@dataclass(frozen=True)
class Clustered(Robust):
    """For complete subjects. Each has the same design row in every within cell, so CR2 divides by 1 - h."""

    name = "cr2"
    needs = NEEDS

    def suits(self, study: Study) -> bool:
        return bool(study.plan.repeated)

    def obstacle(self, model: Model) -> Obstacle | None:
        return exact_fit_obstacle(model)

    def _fit(self, model: Model) -> Fit:
        return sandwich_fit(model, 1, small_sample=True)

    def r_code(self, script: RScript, follow_ups: Sequence[RFollowUp]) -> Iterator[str]:
        yield from script.classical_table()
        yield from script.cluster_robust_tests(self.test_terms(script.model), "CR2", "d$unit")
        yield from script.cluster_robust_follow_ups(follow_ups, "CR2", "d$unit")


@dataclass(frozen=True)
class ClusteredMixed(Robust):
    name = "cr2"
    needs = NEEDS
    has_sums_of_squares = False

    def suits(self, study: Study) -> bool:
        return study.plan.is_mixed_model and study.clusters is not None

    def obstacle(self, model: Model) -> Obstacle | None:
        assert model.study.clusters is not None
        return cluster_obstacle(model, self, model.study.clusters.max() + 1, model.design.rank)

    def _fit(self, model: Model) -> ClusteredFit:
        from ..engines.covariances import cluster_sums

        mixed = Mixed().mixed_fit(model)
        root = np.linalg.cholesky(mixed.spread)
        sums = cluster_sums(model.study, mixed.components, model.design.dense() @ root, mixed.marginal)
        return ClusteredFit(model.design, mixed.coefficients, mixed, root, sums[..., :-1], sums[..., -1:])

    def error_df(self, model: Model, hypothesis: Hypothesis) -> float:
        return Mixed().error_df(model, hypothesis)

    def title(self, model: Model) -> str:
        return "method.cr2.mixed"

    def native(self, model: Model) -> "ResultsWrapper":
        return Mixed().native(model)

    def r_code(self, script: RScript, follow_ups: Sequence[RFollowUp]) -> Iterator[str]:
        yield from Mixed().r_code(script, ())
        yield "# Those tests have the model's own errors. The report's are clustered (CR2) on the whitened rows, as"
        yield "# clubSandwich::Wald_test(vcov = 'CR2', test = 'HTZ') nearly computes them."
        yield from script.left_out(follow_ups, "they have those errors too")
