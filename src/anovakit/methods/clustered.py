"""Errors clustered by subject, with Bell and McCaffrey's (2002) CR2 adjustment and small-sample df.

They hold whatever each subject's variances and correlations are. The estimates stay those of least squares, or of
the mixed model.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..aliases import Array
from ..design.study import Study
from ..engines.fit import Fit, FRatio, Hypothesis, trace
from ..engines.model import Model
from ..message import message
from ..numerics import nan_where_undefined
from .method import Obstacle
from .mixed import Mixed
from .robust import Robust, RobustFit, hotelling
from .rscript import RFollowUp, RScript
from .sandwich import exact_fit_obstacle, for_every_outcome, sandwich_fit

if TYPE_CHECKING:
    from statsmodels.base.wrapper import ResultsWrapper

_NEEDS = "subjects with repeated measures, or random terms that all lie inside one grouping"
_MOST_ENTRIES = 50_000_000  # clusters times the square of the model's columns
_FITTED_EXACTLY = 1e-8  # what is left of a direction that one cluster alone determines
_FEWEST_CLUSTERS = 4


@dataclass(frozen=True)
class Clustered(Robust):
    """For complete subjects. Each has the same design row in every within cell, so CR2 divides by 1 - h."""

    name = "cr2"
    needs = _NEEDS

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
class ClusteredFit(RobustFit):
    """Of a mixed model, in coordinates where its own covariance of the coefficients is I.

    There a cluster has the information S = X' V^-1 X and the score u = X' V^-1 e, and CR2 is the sum of A u u' A
    with A = (I - S)^(-1/2). Were the model right, u_i and u_j would have the covariance S_i - S_i S_j if i = j, and
    -S_i S_j otherwise; that gives the df (Pustejovsky and Tipton, 2018).
    """

    root: Array  # (rank, rank) a row of the design's coordinates times this is a row of these
    information: Array  # (clusters, rank, rank) S
    adjustment: Array  # (clusters, rank, rank) A
    scores: Array  # (clusters, rank) A u
    largest_information: float  # the largest eigenvalue of any S

    def covariance(self, functions: Array) -> Array:
        loadings = self.scores @ (functions[..., 0] @ self.root).T
        return (loadings.T @ loadings)[None]

    @nan_where_undefined
    def precision(self, functions: Array) -> tuple[Array, Array]:
        contrasts = functions[..., 0] @ self.root
        variance = np.square(self.scores @ contrasts.T).sum(0)
        return variance[None], np.array([[self._df_of_trace(contrast[None]) for contrast in contrasts]])

    def _score_covariances(self, contrasts: Array) -> tuple[Array, Array, Array]:
        """Each cluster's T, T'T and P_ii, where two clusters' scores have the covariance P_ij = -T_i' T_j."""
        clusters, rank, _ = self.adjustment.shape
        adjusted = (self.adjustment.reshape(-1, rank) @ contrasts.T).reshape(clusters, rank, -1)
        shared = self.information @ adjusted
        lost = shared.mT @ shared
        return shared, lost, adjusted.mT @ shared - lost

    def _moments(self, contrasts: Array) -> tuple[Array, float, float]:
        """E[V] of the contrasts; and of the covariances P_ij of their scores, the sums of tr(P P) and of tr(P)^2."""
        shared, lost, own = self._score_covariances(contrasts)
        flat = shared.reshape(len(shared), -1)
        # Sum over all pairs along whichever axis is shorter.
        if len(flat) <= flat.shape[1]:
            pairs = np.einsum("ias,jat->ijst", shared, shared, optimize=True)
            products, traces = np.einsum("ijst,ijts->", pairs, pairs), np.square(trace(pairs)).sum()
        else:
            pairs = (flat.T @ flat).reshape(*shared.shape[1:], *shared.shape[1:])
            products, traces = np.einsum("asbt,atbs->", pairs, pairs), np.square(pairs).sum()
        products += np.square(own).sum() - np.square(lost).sum()
        traces += np.square(trace(own)).sum() - np.square(trace(lost)).sum()
        return own.sum(0), float(products), float(traces)

    def _df_of_trace(self, contrasts: Array) -> float:
        """Satterthwaite's, for the sum of the contrasts' variances."""
        shared, lost, own = self._score_covariances(contrasts)
        between_clusters = np.square(np.tensordot(shared, shared, ((0, 2), (0, 2)))).sum() - np.square(lost).sum()
        return float(trace(own).sum() ** 2 / (np.square(own).sum() + between_clusters))

    def _balanced(self, hypothesis: Hypothesis) -> Hypothesis:
        contrasts = hypothesis.between @ self.root
        root = np.linalg.cholesky(contrasts @ contrasts.T)
        return Hypothesis(np.linalg.solve(root, hypothesis.between), hypothesis.within)

    def _covariance_df(self, hypothesis: Hypothesis) -> float:
        """Of a Wishart matrix whose entries vary as much in all."""
        expected, products, traces = self._moments(self._balanced(hypothesis).between @ self.root)
        q = hypothesis.df
        return float(q * (q + 1) * (trace(expected) / q) ** 2 / (products + traces))

    @nan_where_undefined
    def unsteadiness(self, hypothesis: Hypothesis) -> float:
        return 1 / self._covariance_df(hypothesis)

    @nan_where_undefined
    def test(self, hypothesis: Hypothesis) -> FRatio:
        return hotelling(self.wald(hypothesis.functions), hypothesis.df, self._covariance_df(hypothesis))

    def _trace_df(self, hypothesis: Hypothesis, total: Array) -> Array:
        # The model's covariance may be wrong, so the df shrink as the numerator's do, by Box's epsilon.
        epsilon = total**2 / hypothesis.traces(self)[1] / hypothesis.df
        return epsilon * self._df_of_trace(hypothesis.between @ self.root)


@dataclass(frozen=True)
class ClusteredMixed(Robust):
    name = "cr2"
    needs = _NEEDS
    has_sums_of_squares = False

    def suits(self, study: Study) -> bool:
        return study.plan.is_mixed_model and study.clusters is not None

    def obstacle(self, model: Model) -> Obstacle | None:
        assert model.study.clusters is not None
        count = model.study.clusters.max() + 1
        if count < _FEWEST_CLUSTERS:
            return for_every_outcome(model, message("obstacle.few_clusters", count=count), f"has only {count} clusters")
        if count * model.design.rank**2 > _MOST_ENTRIES:
            return for_every_outcome(model, message("obstacle.many_columns"), "has too many clusters and model columns")
        fit = self.robust_fit(model)
        assert isinstance(fit, ClusteredFit)
        if fit.largest_information > 1 - _FITTED_EXACTLY:
            complaint = "has an effect that rests on a single cluster"
            return for_every_outcome(model, message("obstacle.single_cluster"), complaint)
        return None

    def _fit(self, model: Model) -> ClusteredFit:
        from ..engines.covariances import cluster_sums

        mixed = Mixed().mixed_fit(model)
        root = np.linalg.cholesky(mixed.spread)
        sums = cluster_sums(model.study, mixed.components, model.design.dense() @ root, mixed.marginal)
        information = sums[..., :-1]
        eigenvalues, vectors = np.linalg.eigh(information)
        adjustment = vectors / np.sqrt((1 - eigenvalues).clip(_FITTED_EXACTLY))[:, None] @ vectors.mT
        scores = (adjustment @ sums[..., -1:])[..., 0]
        return ClusteredFit(
            model.design, mixed.coefficients, mixed, root, information, adjustment, scores, eigenvalues.max()
        )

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
