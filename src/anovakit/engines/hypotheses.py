"""What each term's test asks, for sums of squares of Type I, II and III.

A term is tested given the terms before it (I), all that do not contain it (II), or all others (III).
Hypotheses are orthonormal rows in the design's coordinates, where orthogonal means independent.
"""

from dataclasses import replace
from functools import reduce

import numpy as np

from ..aliases import Array
from ..design.coding import Coding
from ..design.matrix import Design
from ..design.study import Plan, Study
from ..formula.terms import Term
from ..numerics import quotient
from ..options import SsType
from .fit import Hypothesis

_RANK_TOLERANCE = 1e-10  # a singular value this far below the largest is rounding


def stratum(study: Study, term: Term) -> Array:
    """Rows that pick, among the rotated within cells, the contrasts of the term's within factors."""
    within = study.plan.repeated
    parts: list[Array] = []
    for name, size in zip(within, study.sizes(within), strict=True):
        # A factor's first rotated coordinate is its mean, and the others are its contrasts.
        parts.append(np.eye(size)[1:] if name in term else np.eye(size)[:1])
    return reduce(np.kron, parts) if parts else np.eye(1)


def term_hypotheses(design: Design, ss_type: SsType) -> dict[Term, Hypothesis]:
    """Each is a comparison of two nested models, so its df come from ranks, never from counting levels."""
    plan = design.study.plan
    by_between_part = {}  # `group` and `group:time` ask the same of the between design
    hypotheses = {}
    for term in plan.terms:
        part = tuple(name for name in term if name not in plan.repeated)
        if part not in by_between_part:
            by_between_part[part] = _between(design, part, ss_type)
        rows, given = by_between_part[part]
        hypotheses[term] = Hypothesis(rows, stratum(design.study, term), given)
    if plan.is_mixed_model:
        return _spelt_as_in_r(design, hypotheses, ss_type)
    return hypotheses


def _between(design: Design, term: Term, ss_type: SsType) -> tuple[Array, Array | None]:
    """(df, rank) what a between term tests, and for Type II the functions that are assumed to be 0."""
    own = design.coding.columns_of(term)
    if ss_type == 1:  # the basis was built in the typed order
        return np.eye(design.rank)[own[design.kept]], None
    if ss_type == 3:
        return design.functions_of(own), None
    relatives = np.array([contains(design.study.plan, other, term) for other in design.coding.terms])
    with_relatives = design.functions_of(own | relatives)
    if not relatives.any():
        return with_relatives, None
    given = design.functions_of(relatives)
    if not len(given):  # empty cells have left the relatives nothing to estimate
        return with_relatives, None
    # The term's own part is what is orthogonal to its relatives: the last right singular vectors.
    complement = np.linalg.svd(given @ with_relatives.T).Vh[len(given) :]
    return complement @ with_relatives, given


def contains(plan: Plan, term: Term, part: Term) -> bool:
    """Whether `term` is a higher-order relative of `part`. For lmerTest, mmrm and SAS it adds only factors."""
    if not set(part) < set(term):
        return False
    added = set(term) - set(part)
    return not plan.is_mixed_model or added.isdisjoint(plan.covariates)


def _spelt_as_in_r(design: Design, hypotheses: dict[Term, Hypothesis], ss_type: SsType) -> dict[Term, Hypothesis]:
    """Satterthwaite's df of a joint test depend a little on which contrasts spell it. These are R's.

    mmrm uses the term's sum-coded coefficients. lmerTest uses treatment-coded ones, taken in sequence where
    the term is not adjusted for everything else.
    """
    study = design.study
    like_lmertest = not study.plan.unstructured
    coded = design
    if like_lmertest:
        coded = Design(study, Coding(study, study.plan.coded, design.terms, "treatment"))
    columns = design.basis.T @ coded.matrix * coded.scale  # (rank, columns) R's columns in our coordinates
    spelt = dict(hypotheses)
    for term, hypothesis in hypotheses.items():
        own = hypothesis.between @ columns[:, coded.coding.columns_of(term)]  # (df, the term's columns)
        # One df needs no spelling, and a term that has lost columns to empty cells has none in R's terms.
        if hypothesis.df > 1 and own.shape[1] == hypothesis.df:
            in_sequence = like_lmertest and (ss_type == 1 or hypothesis.given is not None or len(hypotheses) == 1)
            spelt[term] = replace(hypothesis, spelling=_spelling(own, in_sequence))
    return spelt


def _spelling(own: Array, in_sequence: bool) -> Array:
    """(df, df) rows that give each column's coefficient, adjusted for the term's earlier columns or for all."""
    if not in_sequence:
        return np.linalg.inv(own)
    q, r = np.linalg.qr(own)
    return quotient(q.T, r.diagonal()[:, None])


def orthonormal(rows: Array) -> Array:
    """Orthonormal rows with the same span."""
    if not rows.size:
        return rows
    _, values, directions = np.linalg.svd(rows, full_matrices=False)
    return directions[values > _RANK_TOLERANCE * values[0]]


def overall(design: Design) -> Hypothesis:
    """That the model explains nothing beyond a constant."""
    if not design.has_constant:
        return Hypothesis(np.eye(design.rank), np.eye(1))
    orthogonal_to_constant = np.linalg.svd(design.constant[None]).Vh[1:]
    return Hypothesis(orthogonal_to_constant, np.eye(1))
