"""What each term's test asks, for sums of squares of Type I, II and III."""

from dataclasses import replace
from functools import reduce

import numpy as np

from ..aliases import Array
from ..design.coding import Coding
from ..design.matrix import Design
from ..design.study import Plan, Study
from ..formula.terms import Term
from .fit import Hypothesis


def stratum(study: Study, term: Term) -> Array:
    """Rows that pick, among the rotated within cells, the contrasts of the term's within factors."""
    within = study.plan.repeated
    parts: list[Array] = [
        np.eye(size)[1:] if name in term else np.eye(size)[:1]
        for name, size in zip(within, study.sizes(within), strict=True)
    ]
    return reduce(np.kron, parts) if parts else np.eye(1)


def term_hypotheses(design: Design, ss_type: int) -> dict[Term, Hypothesis]:
    """Each is a comparison of two nested models, so its df come from ranks, never from counting levels."""
    study, between = design.study, {}
    hypotheses = {}
    for term in study.plan.terms:
        part = tuple(name for name in term if name not in study.plan.repeated)
        if part not in between:
            between[part] = _between(design, part, ss_type)
        rows, given = between[part]
        hypotheses[term] = Hypothesis(rows, stratum(study, term), given)
    return _with_r_bases(design, hypotheses, ss_type) if study.plan.is_mixed_model else hypotheses


def _with_r_bases(design: Design, hypotheses: dict[Term, Hypothesis], ss_type: int) -> dict[Term, Hypothesis]:
    """Satterthwaite's df of a joint test depend a little on which contrasts spell it. These are R's.

    mmrm uses the term's sum-coded coefficients. lmerTest uses treatment-coded ones, taken in sequence where
    the term is not adjusted for everything else.
    """
    plan = design.study.plan
    coded = (
        design
        if plan.unstructured
        else Design(design.study, Coding(design.study, plan.coded, design.terms, "treatment"))
    )
    columns = design.basis.T @ coded.matrix * coded.scale
    for term, hypothesis in hypotheses.items():
        own = hypothesis.between @ columns[:, [other == term for other in coded.coding.terms]]
        if hypothesis.df > 1 and own.shape[1] == hypothesis.df:
            q, r = np.linalg.qr(own)
            sequential = not plan.unstructured and (
                ss_type == 1 or hypothesis.given is not None or len(hypotheses) == 1
            )
            spelling = q.T / r.diagonal()[:, None] if sequential else np.linalg.inv(own)
            hypotheses[term] = replace(hypothesis, spelling=spelling)
    return hypotheses


def contains(plan: Plan, term: Term, part: Term) -> bool:
    """Whether `term` is a higher-order relative of `part`. For lmerTest, mmrm and SAS it adds only factors."""
    return set(part) < set(term) and not (plan.is_mixed_model and (set(term) - set(part)) & set(plan.covariates))


def _between(design: Design, term: Term, ss_type: int) -> tuple[Array, Array | None]:
    own = np.array([other == term for other in design.coding.terms])
    if ss_type == 1:  # the basis was built in the typed order
        return np.eye(design.rank)[own[design.kept]], None
    relatives = np.array([ss_type == 2 and contains(design.study.plan, other, term) for other in design.coding.terms])
    both = design.functions_of(own | relatives)
    if not relatives.any():
        return both, None
    given = design.functions_of(relatives)
    if not len(given):
        return both, None
    return np.linalg.svd(given @ both.T).Vh[len(given) :] @ both, given


def orthonormal(rows: Array) -> Array:
    """Orthonormal rows with the same span."""
    if not rows.size:
        return rows
    _, values, directions = np.linalg.svd(rows, full_matrices=False)
    return directions[values > 1e-10 * values[0]]


def overall(design: Design) -> Hypothesis:
    """That the model explains nothing beyond a constant."""
    rows = np.linalg.svd(design.constant[None]).Vh[1:] if design.has_constant else np.eye(design.rank)
    return Hypothesis(rows, np.eye(1))
