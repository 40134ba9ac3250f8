"""A fitted mixed model as statsmodels' `MixedLM` and its results, without running that class's optimiser.

`MixedLM` wants independent groups. One random term, whose groups those are, may have correlated effects. Each
other term is a "variance component": one variance, and a dense matrix in every group. Its variance parameters
are ratios to the residual variance.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import linalg
from statsmodels.regression.mixed_linear_model import (
    MixedLM,
    MixedLMParams,
    MixedLMResults,
    MixedLMResultsWrapper,
    VCSpec,
)

from .. import limits
from ..aliases import Array
from ..design.reduce import first_of_each
from ..design.study import Study
from ..errors import AnovakitError
from ..io.columns import label
from .clusters import Effects, clusters_of, effects_of, random_stacks, sparse_design
from .fit import Component
from .reml import Criterion, matrices_of

_DENSE_ENTRIES = 20_000_000  # 160 MB, of which MixedLM holds about five copies to give a log-likelihood
_LEAST_VARIANCE = 1e-9  # stands for a variance ratio of 0, which MixedLM inverts, and misreads below 1e-10


class _BoundaryResults(MixedLMResults):
    """At a variance of 0 or a correlation of 1 the variance parameters have no standard errors."""

    @property
    def bse(self) -> Array:
        # NaN in the covariance itself would spread to every test of the fixed effects.
        return np.concatenate([self.bse_fe, self.bse_re])

    @property
    def bse_re(self) -> Array:
        return np.full(self.k_re2 + self.k_vc, np.nan)


@dataclass(frozen=True)
class _Estimates:
    fixed: Array  # (p,)
    fixed_covariance: Array  # (p, p)
    ratio_covariance: Array | None  # of MixedLM's variance parameters; None on the boundary


class RandomPart:
    """A study's random terms, arranged for `MixedLM`. `order` lists the study's rows as the model has them."""

    def __init__(self, study: Study, order: Array) -> None:
        self.study = study
        self.order = order
        self.terms = study.plan.formula.random
        self.effects = [effects_of(study, term) for term in self.terms]
        self.z = sparse_design(self.effects)
        first_column_of_row = self.z.indices[self.z.indptr[:-1]]
        self.cluster = clusters_of(self.z)[first_column_of_row]  # (n,)
        self.outer = self._outer_term()
        self.inner = [i for i in range(len(self.terms)) if i != self.outer]
        self._check_inner_terms()

    def _outer_term(self) -> int | None:
        """The term, with the most effects, whose groups hold those of all others. Crossed terms have none."""
        clusters = self.cluster.max() + 1
        outermost = [i for i, term in enumerate(self.effects) if term.count == clusters]
        return max(outermost, key=lambda i: len(self.effects[i].labels), default=None)

    def _check_inner_terms(self) -> None:
        sizes = np.bincount(self.cluster)
        entries = 0
        for i in self.inner:
            term = self.effects[i]
            if len(term.labels) > 1:
                raise AnovakitError(
                    "statsmodels' MixedLM has correlated random effects only for a grouping that holds all others, "
                    f"and `{term.name}` does not. Give each of its effects a term of its own, as in "
                    "(1|g) + (0 + x|g), or read `coefficients` and `variance_components` from this report."
                )
            cluster_of_group = self.cluster[first_of_each(term.group, term.count)]
            entries += int(sizes[cluster_of_group].sum())  # a column for each group, as long as its cluster
        fix = (
            "statsmodels' MixedLM holds crossed or nested random terms as dense matrices. Drop one of those terms, "
            "or read `coefficients` and `variance_components` from this report."
        )
        limits.at_most(entries, _DENSE_ENTRIES, "matrix entries", fix)

    def model(self, y: pd.Series, x: pd.DataFrame) -> MixedLM:
        """The unfitted model."""
        if self.outer is None:
            groups = self.cluster[self.order]
            correlated = None
        else:
            term = self.effects[self.outer]
            groups = self._group_names(self.outer)[term.group[self.order]]
            correlated = pd.DataFrame(_raw_columns(term)[self.order], index=x.index, columns=self._effect_names(term))
        if not self.inner:
            return MixedLM(y, x, groups, correlated)
        return MixedLM(y, x, groups, correlated, self._variance_components(groups))

    def _effect_names(self, term: Effects) -> list[str]:
        """Beside other terms, an effect is named for its grouping."""
        if len(self.effects) == 1:
            return list(term.labels)
        return [term.name if effect == "Intercept" else f"{term.name} {effect}" for effect in term.labels]

    def _group_names(self, i: int) -> Array:
        """(groups,) the user's labels of a term's groups."""
        term = self.terms[i]
        effects = self.effects[i]
        rows = self.study.require_rows("The statsmodels result")
        first_rows = first_of_each(effects.group, effects.count)
        cells = np.column_stack([rows.codes[name][first_rows] for name in term.group])
        names = [":".join(map(label, self.study.values(term.group, cell))) for cell in cells]
        if len(set(names)) < len(names):  # labels that hold colons can join to the same text
            names = [f"{name} ({number})" for number, name in enumerate(names, start=1)]
        return np.array(names, dtype=object)

    def _variance_components(self, groups: Array) -> VCSpec:
        # MixedLM takes the groups in sorted order, and each group's rows in the model's order.
        _, group_of_row, sizes = np.unique(groups, return_inverse=True, return_counts=True)
        rows_by_group = np.split(self.order[np.argsort(group_of_row, kind="stable")], sizes.cumsum()[:-1])
        spec = VCSpec([], [], [])
        for i in self.inner:
            term = self.effects[i]
            values = _raw_columns(term)[:, 0]
            level_names = self._group_names(i)
            column_names = []
            matrices = []
            for rows in rows_by_group:
                levels, column_of_row = np.unique(term.group[rows], return_inverse=True)
                matrix = np.zeros((len(rows), len(levels)))
                matrix[np.arange(len(rows)), column_of_row] = values[rows]
                column_names.append(level_names[levels].tolist())
                matrices.append(matrix)
            spec.names.extend(self._effect_names(term))
            spec.colnames.append(column_names)
            spec.mats.append(matrices)
        return spec

    def results(self, model: MixedLM, components: Sequence[Component]) -> MixedLMResultsWrapper:
        """What `MixedLM.fit` would return had it ended at the given variances, the residual's last."""
        *random, residual = components
        scale = float(residual.matrix[0, 0])
        estimates = self._estimates(model, random, scale)
        ratios = [_invertible(part, term, scale) for part, term in zip(random, self.effects, strict=True)]
        params = self._parameters(ratios, estimates.fixed)
        results_class = MixedLMResults
        ratio_covariance = estimates.ratio_covariance
        if ratio_covariance is None:
            results_class = _BoundaryResults
            ratio_covariance = np.zeros((model.k_re2 + model.k_vc, model.k_re2 + model.k_vc))
        covariance = linalg.block_diag(estimates.fixed_covariance, ratio_covariance)

        # `MixedLM.fit` sets all of these, and the methods of its results read them.
        vars(model).update(cov_pen=None, _cov_sing=0, _freepat=None)
        results = results_class(model, params.get_packed(use_sqrt=False, has_fe=True), covariance / scale)
        vars(results).update(
            params_object=params,
            fe_params=params.fe_params,
            cov_re=params.cov_re * scale,
            cov_re_unscaled=params.cov_re,
            vcomp=params.vcomp * scale,
            scale=scale,
            method="REML",
            reml=True,
            converged=True,
            hist=None,
            cov_pen=None,
            freepat=None,
            k_fe=model.k_fe,
            k_re=model.k_re,
            k_re2=model.k_re2,
            k_vc=model.k_vc,
            use_sqrt=model.use_sqrt,
        )
        return MixedLMResultsWrapper(results)

    def _parameters(self, ratios: Sequence[Array], fixed: Array | None = None) -> MixedLMParams:
        """A covariance matrix for each term, in MixedLM's arrangement."""
        correlated = None if self.outer is None else ratios[self.outer]
        variances = np.array([ratios[i][0, 0] for i in self.inner])
        return MixedLMParams.from_components(fixed, cov_re=correlated, vcomp=variances)

    def _estimates(self, model: MixedLM, random: Sequence[Component], scale: float) -> _Estimates:
        """Generalised least squares at the given variances, in coordinates where units and offsets cost no digits."""
        in_study_order = np.argsort(self.order)
        q, r = np.linalg.qr(model.exog[in_study_order])
        y = model.endog[in_study_order]
        least_squares = q.T @ y
        sd = np.sqrt(scale)
        rows = np.column_stack([q, (y - q @ least_squares) / sd])
        triangles = []
        for part, term in zip(random, self.effects, strict=True):
            forth = np.linalg.inv(term.back)
            ratio = forth @ part.matrix @ forth.T / scale
            triangles.append(ratio[np.tril_indices(len(ratio))])
        theta = np.append(np.concatenate(triangles), 1)
        criterion = Criterion(random_stacks(self.effects, self.z, rows), theta)

        to_columns = linalg.solve_triangular(r, np.eye(len(r)))
        fixed = to_columns @ (least_squares + sd * criterion.beta)
        fixed_covariance = scale * to_columns @ criterion.covariance @ to_columns.T
        on_boundary = any(part.singular for part in random)
        return _Estimates(fixed, fixed_covariance, None if on_boundary else self._ratio_covariance(criterion))

    def _ratio_covariance(self, criterion: Criterion) -> Array | None:
        """The inverse information of theta, carried to MixedLM's ratios by the delta method."""
        _, hessian = criterion.derivatives
        try:
            root = np.linalg.cholesky(hessian / 2)  # the criterion is -2 log L
        except np.linalg.LinAlgError:
            return None
        # A ratio is linear in theta[:-1] / theta[-1], and theta[-1] is 1.
        ratio_count = len(criterion.theta) - 1
        linear = np.column_stack([self._packed(unit) for unit in np.eye(ratio_count)])
        jacobian = np.column_stack([linear, -linear @ criterion.theta[:-1]])
        half = linalg.solve_triangular(root, jacobian.T, lower=True)
        return half.T @ half

    def _packed(self, theta: Array) -> Array:
        """MixedLM's variance parameters, from the entries of the matrices for the orthonormal effects."""
        matrices = matrices_of(theta, [len(term.labels) for term in self.effects])
        ratios = [term.back @ matrix @ term.back.T for term, matrix in zip(self.effects, matrices, strict=True)]
        return np.asarray(self._parameters(ratios).get_packed(use_sqrt=False))


def _raw_columns(term: Effects) -> Array:
    """(n, s) a term's columns in the user's units."""
    return term.columns @ np.linalg.inv(term.back)


def _invertible(part: Component, term: Effects, scale: float) -> Array:
    """A term's covariance over the residual variance, moved just inside the boundary if it is singular."""
    ratio = part.matrix / scale
    if not part.singular:
        return ratio
    least = _LEAST_VARIANCE * max(1, part.contribution / scale)
    return ratio + least * term.back @ term.back.T
