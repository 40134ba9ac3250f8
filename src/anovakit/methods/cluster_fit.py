"""Bell and McCaffrey's (2002) CR2 covariance, for clusters whose rows differ in their predictors."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..aliases import Array
from ..engines.fit import FRatio, Hypothesis, trace
from ..engines.model import Model
from ..message import message
from ..numerics import nan_where_undefined
from .method import Obstacle
from .robust import Robust, RobustFit, hotelling
from .sandwich import for_every_outcome

_MOST_ENTRIES = 50_000_000  # clusters times the square of the model's columns
_FITTED_EXACTLY = 1e-8  # what is left of a direction that one cluster alone determines
_FEWEST_CLUSTERS = 4


@dataclass(frozen=True)
class ClusteredFit(RobustFit):
    """In coordinates where the ordinary fit's covariance of the coefficients is a multiple of I.

    There a cluster has the information S = X' V^-1 X and the score u = X' V^-1 e, and CR2 is the sum of A u u' A
    with A = (I - S)^(-1/2). Were the model right, u_i and u_j would have the covariance S_i - S_i S_j if i = j, and
    -S_i S_j otherwise; that gives the df (Pustejovsky and Tipton, 2018).
    """

    root: Array  # (rank, p) a row of the design's coordinates times this is a row of these
    information: Array  # (clusters, p, p) S
    raw_scores: Array  # (clusters, p, m) u

    @cached_property
    def _spectrum(self) -> tuple[Array, Array]:
        return np.linalg.eigh(self.information)

    @property
    def rests_on_one_cluster(self) -> bool:
        return bool(self._spectrum[0].max() > 1 - _FITTED_EXACTLY)

    @cached_property
    def adjustment(self) -> Array:
        """(clusters, p, p) A"""
        eigenvalues, vectors = self._spectrum
        return np.asarray(vectors / np.sqrt((1 - eigenvalues).clip(_FITTED_EXACTLY))[:, None] @ vectors.mT)

    @cached_property
    def _scores(self) -> Array:
        """(m, clusters, p) A u"""
        return (self.adjustment @ self.raw_scores).transpose(2, 0, 1)

    def covariance(self, functions: Array) -> Array:
        loadings = self._scores @ (functions[..., 0] @ self.root).T
        return loadings.mT @ loadings

    @nan_where_undefined
    def precision(self, functions: Array) -> tuple[Array, Array]:
        contrasts = functions[..., 0] @ self.root
        variance = np.square(self._scores @ contrasts.T).sum(1)
        df = [self._df_of_trace(contrast[None]) for contrast in contrasts]
        return variance, np.broadcast_to(df, variance.shape)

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


def cluster_obstacle(model: Model, method: Robust, clusters: int, columns: int) -> Obstacle | None:
    if clusters < _FEWEST_CLUSTERS:
        return for_every_outcome(
            model, message("obstacle.few_clusters", count=clusters), f"has only {clusters} clusters"
        )
    if clusters * columns**2 > _MOST_ENTRIES:
        return for_every_outcome(model, message("obstacle.many_columns"), "has too many clusters and model columns")
    fit = method.robust_fit(model)
    assert isinstance(fit, ClusteredFit)
    if fit.rests_on_one_cluster:
        complaint = "has an effect that rests on a single cluster"
        return for_every_outcome(model, message("obstacle.single_cluster"), complaint)
    return None
