"""Smaller models of a design with an absorbed term, each as orthonormal columns in the design's coordinates."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ..aliases import Array
from ..design.coding import Coding
from ..design.grouped import Grouped, of_length_one
from ..design.matrix import Design
from ..design.orthogonal import orthogonalise
from ..formula.terms import Term


class Submodels:
    def __init__(self, design: Design) -> None:
        assert design.absorbed is not None
        self._design = design
        self._absorbed = design.absorbed
        self._spans: dict[frozenset[Term], Grouped] = {}

    def _merged(self, margin: Term, values: Array) -> Grouped:
        """A column for each cell of a margin of the absorbed term, in proportion to the groups' values."""
        cell, count = self._absorbed.merged(margin)
        others = (0, self._design.rank - len(cell))
        return of_length_one(np.pad(cell, others), count, np.pad(values, others))

    def _with_other_coordinates(self, groups: Grouped) -> Grouped:
        absorbed = self._design.basis.groups
        return replace(groups, dense=np.eye(len(groups), len(groups) - absorbed, -absorbed))

    def of(self, terms: Collection[Term]) -> Grouped:
        """The model of these terms, which must hold each one's margins as far as the design does."""
        key = frozenset(terms)
        if key not in self._spans:
            if len(key) == len(self._design.terms):
                whole = self._merged(self._absorbed.term, np.ones(len(self._absorbed.sizes)))
                self._spans[key] = self._with_other_coordinates(whole)
            else:
                self._spans[key] = self._span(terms)
        return self._spans[key]

    def of_marginal_means(self, margin: Term) -> tuple[Grouped, Grouped]:
        """Type III, as Yates's (1934) weighted squares of means: its marginal means, with and without the term."""
        absorbed = self._absorbed
        means = self._with_other_coordinates(self._merged(margin, absorbed.shares(margin) / np.sqrt(absorbed.sizes)))
        absorbs = self._design.coding.absorbs
        left = [term for term in self._design.terms if set(term) < set(margin) or not absorbs(term)]
        return means, self._span(left, means)

    def _span(self, terms: Collection[Term], inside: Grouped | None = None) -> Grouped:
        """Absorbs the largest of its own terms. Given `inside`, it is the model's projection on that."""
        design = self._design
        absorbed = self._absorbed
        margins = tuple(term for term in design.terms if term in terms and design.coding.absorbs(term))
        largest = max(margins, key=lambda term: (absorbed.merged(term)[1], len(term)), default=())
        coding = Coding(design.study, design.study.plan.coded, margins, absorbed=largest)
        roots = np.sqrt(absorbed.sizes)[:, None]
        coded = roots * coding.factor_part(absorbed.codes)[:, ~coding.columns_of(())]
        coded /= np.linalg.norm(coded, axis=0).clip(1)  # the column of an empty cell stays 0

        # The constant comes first, to be cut into the groups.
        columns = np.pad(np.hstack([roots, coded]), ((0, design.rank - len(roots)), (0, 0)))
        columns = np.hstack([columns, design.columns[:, design.coding.columns_of(*terms)]])
        if inside is not None:
            columns = inside @ inside.project(columns)
        groups = self._merged(largest, columns[: len(roots), 0]) if margins else Grouped(columns[:, :0])
        return replace(groups, dense=orthogonalise(groups.without_groups(columns[:, 1:]))[0])
