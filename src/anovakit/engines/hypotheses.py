"""What each term's test asks, for sums of squares of Type I, II and III.

A term is tested given the terms before it (I), all that do not contain it (II), or all others (III).
Hypotheses are orthonormal rows in the design's coordinates, where orthogonal means independent.
"""

from collections.abc import Mapping
from functools import reduce
from typing import TypeAlias

import numpy as np

from ..aliases import Array
from ..design.coding import Coding, Scheme
from ..design.matrix import Design
from ..design.orthogonal import complement
from ..design.study import Plan, Study
from ..formula.terms import Term
from ..numerics import quotient
from ..options import SsType
from .fit import Hypothesis
from .nested import Nested
from .recoding import Recoded, centred
from .submodels import Submodels

Groups: TypeAlias = Mapping[Term, tuple[Term, ...]]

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
    return joint_hypotheses(design, ss_type, {term: (term,) for term in design.study.plan.terms})


def joint_hypotheses(design: Design, ss_type: SsType, groups: Groups) -> dict[Term, Hypothesis]:
    """For each group of terms of one stratum, that none of them is needed."""
    recoded = _at_means(design, ss_type)
    if recoded is None:
        return _hypotheses(design, ss_type, groups)
    hypotheses = {}
    for term, own in _hypotheses(recoded.design, ss_type, groups).items():
        given = None if own.given is None else recoded.back(own.given)
        hypotheses[term] = Hypothesis(recoded.back(own.between), own.within, given, own.spelling)
    return hypotheses


def _at_means(design: Design, ss_type: SsType) -> Recoded | None:
    """A mixed model adjusts a term for its interactions with covariates, and so tests it where those are 0."""
    plan = design.study.plan
    interacts = any(len(term) > 1 and not set(term).isdisjoint(plan.covariates) for term in plan.terms)
    if plan.is_mixed_model and interacts and (ss_type == 2 or plan.subject):
        return centred(design, design.study.bound)
    return None


def is_tested_at_means(design: Design, ss_type: SsType) -> bool:
    return design.study.covariates.centred or _at_means(design, ss_type) is not None


def _hypotheses(design: Design, ss_type: SsType, groups: Groups) -> dict[Term, Hypothesis]:
    plan = design.study.plan
    submodels = Submodels(design) if design.absorbed else None
    by_between_part = {}  # `group` and `group:time` ask the same of the between design
    hypotheses: dict[Term, Hypothesis] = {}
    for name, terms in groups.items():
        parts = tuple(between_part(plan, term) for term in terms)
        within = stratum(design.study, terms[0])
        if submodels and (ss_type == 1 or design.coding.absorbs(parts[0])):
            hypotheses[name] = _between_models(design, submodels, parts, ss_type, within)
            continue
        if parts not in by_between_part:
            by_between_part[parts] = _between(design, parts, ss_type)
        rows, given = by_between_part[parts]
        hypotheses[name] = Hypothesis(rows, within, given)
    if plan.is_mixed_model:
        return _spelt_as_in_r(design, hypotheses, ss_type)
    return hypotheses


def between_part(plan: Plan, term: Term) -> Term:
    return tuple(name for name in term if name not in plan.repeated)


def _relatives(design: Design, terms: tuple[Term, ...]) -> list[Term]:
    """The other terms that contain one of these."""
    plan = design.study.plan
    others = (other for other in design.terms if other not in terms)
    return [other for other in others if any(contains(plan, other, term) for term in terms)]


def _between_models(
    design: Design, submodels: Submodels, terms: tuple[Term, ...], ss_type: SsType, within: Array
) -> Nested:
    """For terms that have no columns, or whose columns are not in the typed order of the basis."""
    if ss_type == 3:
        return Nested(*submodels.of_marginal_means(terms[0]), within)
    if ss_type == 1:
        larger = design.terms[: max(map(design.terms.index, terms)) + 1]
    else:
        relatives = _relatives(design, terms)
        larger = tuple(term for term in design.terms if term not in relatives)
    smaller = [term for term in larger if term not in terms]
    model = submodels.of(larger)
    return Nested(model, submodels.of(smaller), within, model if ss_type == 2 else None)


def _between(design: Design, terms: tuple[Term, ...], ss_type: SsType) -> tuple[Array, Array | None]:
    """(df, rank) what between terms test, and for Type II the functions that are assumed to be 0."""
    own = design.coding.columns_of(*terms)
    if ss_type == 1:  # the basis was built in the typed order
        return design.axes(np.flatnonzero(own[design.kept])), None
    if ss_type == 3:
        return design.functions_of(own), None
    relatives = design.coding.columns_of(*_relatives(design, terms))
    if not relatives.any():
        return design.functions_of(own), None
    given = design.functions_of(relatives)
    if not design.null.size:  # the term keeps its df, and a few rows are all that need orthogonalising
        rows = design.functions_of(own)
        for _ in range(2):  # the second pass removes what rounding left of the first
            rows = rows - rows @ given.T @ given
            rows = np.where(rows.any(0), np.linalg.qr(rows.T).Q.T, 0.0)
        return rows, given
    with_relatives = design.functions_of(own | relatives)
    if not len(given):  # empty cells have left the relatives nothing to estimate
        return with_relatives, None
    # The term's own part is what is orthogonal to its relatives.
    return complement(with_relatives @ given.T) @ with_relatives, given


def contains(plan: Plan, term: Term, part: Term) -> bool:
    """Whether `term` is a higher-order relative of `part`. For lmerTest, mmrm and SAS it adds only factors."""
    if not set(part) < set(term):
        return False
    added = set(term) - set(part)
    return not plan.is_mixed_model or added.isdisjoint(plan.covariates)


def _spelt_as_in_r(design: Design, hypotheses: dict[Term, Hypothesis], ss_type: SsType) -> dict[Term, Hypothesis]:
    """Satterthwaite's df of a joint test depend a little on which contrasts spell it. These are R's.

    mmrm uses the term's sum-coded coefficients. lmerTest uses treatment-coded ones, taken in sequence where
    the term is not adjusted for everything else. Levels are taken as R sorts them, so that their order is moot.
    """
    study = design.study
    like_lmertest = not study.plan.unstructured
    scheme: Scheme = "treatment" if like_lmertest else "sum"
    coded = Design(study, Coding(study, study.plan.coded, design.terms, scheme, by_label=True))
    columns = design.basis.project(coded.matrix) * coded.scale  # (rank, columns) R's columns in our coordinates
    spelt = dict(hypotheses)
    for term, hypothesis in hypotheses.items():
        own = hypothesis.between @ columns[:, coded.coding.columns_of(term)]  # (df, the term's columns)
        # One df needs no spelling, and a term that has lost columns to empty cells has none in R's terms.
        if hypothesis.df > 1 and own.shape[1] == hypothesis.df:
            in_sequence = like_lmertest and (ss_type == 1 or hypothesis.given is not None or len(study.plan.terms) == 1)
            spelt[term] = Hypothesis(
                hypothesis.between, hypothesis.within, hypothesis.given, _spelling(own, in_sequence)
            )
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
    if design.absorbed:
        submodels = Submodels(design)
        return Nested(submodels.of(design.terms), submodels.of([()]), np.eye(1))
    if not design.has_constant:
        return Hypothesis(np.eye(design.rank), np.eye(1))
    return Hypothesis(complement(design.constant[:, None]), np.eye(1))
