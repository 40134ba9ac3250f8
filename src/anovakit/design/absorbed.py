"""A term of many cells needs no columns: together with its margins, it only gives each of its cells a mean."""

from functools import cached_property
from math import prod

import numpy as np

from .. import limits
from ..aliases import Array
from ..formula.terms import Term
from .coding import AVERAGED, nesting
from .reduce import combine, first_of_each
from .study import Study

FEWEST_TO_ABSORB = 101  # cells. Fewer cost next to nothing as columns, and a report can show their coefficients


class Absorbed:
    """The observed cells of a term of factors, here called groups.

    Attributes:
        of_cell: (c,) the group of each of the study's cells.
        sizes: (groups,) the units in each.
        codes: (groups, coded factors) the levels of one cell of each.
    """

    def __init__(self, study: Study, term: Term, parents: dict[str, tuple[str, ...]]) -> None:
        self._study = study
        self._parents = parents
        self.term = term
        self._factors = tuple(name for name in study.plan.coded if name in term)  # so groups are in the cells' order
        self.of_cell = study.margin_of_cell(self._factors)
        self.sizes = np.bincount(self.of_cell, study.cells.n)
        self.codes = study.cells.codes[first_of_each(self.of_cell, len(self.sizes))]

    def _levels(self, name: str) -> Array:
        return self.codes[:, self._study.plan.coded.index(name)]

    def merged(self, term: Term) -> tuple[Array, int]:
        """Each group's cell of a margin of the term, and how many such cells there are."""
        return combine([self._levels(name) for name in term], len(self.sizes))

    def _share(self, name: str) -> Array | float:
        """Each group's weight in an average over the factor. A nested one has its own levels inside each parent."""
        if name not in self._parents:
            return 1 / len(self._study.levels[name])
        parent, _ = self.merged(self._parents[name])
        child, count = self.merged((*self._parents[name], name))
        return 1 / np.bincount(parent[first_of_each(child, count)])[parent]

    def shares(self, margin: Term) -> Array:
        """(groups,) each one's weight in the marginal mean of its cell of the margin."""
        shares = np.ones(len(self.sizes))
        for name in self.term:
            if name not in margin:
                shares *= self._share(name)
        return shares

    @property
    def is_crossed(self) -> bool:
        return self._parents.keys().isdisjoint(self.term)

    @cached_property
    def _cells(self) -> Array:
        """(cells, factors) the levels of the groups, and after them those of the empty cells."""
        seen = np.column_stack([self._levels(name) for name in self._factors])
        return np.vstack([seen, self._study.unobserved(self._factors)]) if self.is_crossed else seen

    @property
    def width(self) -> int:
        return len(self._cells)

    def weights(self, codes: Array) -> Array:
        """(k, width) the weight on each cell's mean, for (k, coded factors) codes."""
        weights = np.ones((len(codes), self.width))
        for name, levels in zip(self._factors, self._cells.T, strict=True):
            asked = codes[:, [self._study.plan.coded.index(name)]]
            weights *= np.where(asked == AVERAGED, self._share(name), asked == levels)
        return weights


def to_absorb(study: Study, terms: tuple[Term, ...]) -> Term:
    """The term with the most cells, if those are many; else (). Only least squares can do without its columns."""
    plan = study.plan
    if len(study.cells.n) < FEWEST_TO_ABSORB or () not in terms or plan.is_mixed_model or plan.is_generalised:
        return ()
    of_factors = [term for term in terms if set(term) <= set(plan.coded)]
    large = [term for term in of_factors if term and prod(study.sizes(term)) >= FEWEST_TO_ABSORB]
    parents = nesting(terms, plan.coded)
    candidates = [Absorbed(study, term, parents) for term in large]
    for candidate in sorted(candidates, key=lambda own: (len(own.sizes), len(own.term)), reverse=True):
        if _owns_its_columns(candidate.term, of_factors) and _has_known_cells(study, candidate):
            return candidate.term
    return ()


def _owns_its_columns(term: Term, terms: list[Term]) -> bool:
    """Where two terms share a margin that the model lacks, as `a:b + a:c` do, patsy lets one code it for both."""
    present = set(map(frozenset, terms))
    return all(margin & other in present for margin in present if margin <= set(term) for other in present)


def _has_known_cells(study: Study, absorbed: Absorbed) -> bool:
    """The empty cells of crossed factors can be listed. Of nested ones they cannot, so there must be none."""
    if absorbed.is_crossed:
        return prod(study.sizes(absorbed.term)) <= limits.LEVELS
    return bool(np.isclose(absorbed.shares(()).sum(), 1, rtol=1e-9))
