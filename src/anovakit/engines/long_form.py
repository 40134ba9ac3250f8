"""The fixed terms as one treatment-coded matrix with a row a measurement, for the analysed rows or for new ones."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import pandas as pd

from .. import limits
from ..aliases import Array
from ..design.absorbed import to_absorb
from ..design.coding import Coding
from ..design.matrix import DENSE_ENTRIES, Design
from ..design.study import Rows, Study
from ..errors import AnovakitError, unknown
from ..formula.terms import Term
from ..io.columns import as_codes, as_numbers, label, pick


@dataclass(frozen=True)
class Points:
    """k values of the predictors."""

    between: Array  # (k, coded factors) level codes
    within: Array  # (k, repeated factors) level codes
    z: Array  # (k, q) covariate products


class LongForm:
    """Each column is a column of the between coding times one of the within coding.

    A column that repeats earlier ones, as after an empty cell, is left out, as R's `lm` does. statsmodels counts
    a term's df by its columns, and `MixedLM` needs them independent.

    Attributes:
        terms: those that have a column, in the typed order; () is the intercept.
    """

    def __init__(self, study: Study) -> None:
        plan = study.plan
        # A pickled result carries this object, which needs none of the rows.
        self.study = replace(study, rows=None, z=np.empty((0, 0)), order=None, notes=())
        every_term = ((), *plan.terms) if plan.formula.intercept else plan.terms
        between_terms = tuple(term for term in every_term if not set(term) & set(plan.repeated))
        sizes = range(len(plan.repeated) + 1)
        within_terms = tuple(term for size in sizes for term in combinations(plan.repeated, size))
        if absorbed := to_absorb(study, between_terms):
            fix = "statsmodels needs a column for each level. Read `coefficients` and `means()` from the report."
            limits.at_most(int(study.margin_of_cell(absorbed).max()) + 1, limits.MODEL_COLUMNS, "model columns", fix)
        self._between = Coding(self.study, plan.coded, between_terms, "treatment")
        self._within = Coding(self.study, plan.repeated, within_terms, "treatment")
        self._design = Design(self.study, self._between)
        self._is_kept = np.isin(np.arange(self._between.width), self._design.kept)

        self._parts: dict[Term, tuple[Term, Term]] = {}  # each term's between and within part
        for term in every_term:
            between = tuple(name for name in term if name not in plan.repeated)
            within = tuple(name for name in plan.repeated if name in term)
            if self._is_kept[self._between.columns_of(between)].any():
                self._parts[term] = (between, within)
        self.terms = tuple(self._parts)
        # A variable of the random terms alone is not asked of new data.
        self._used = {name for term in plan.terms for name in term}

    def names(self) -> dict[Term, list[str]]:
        """The names of each term's columns, such as "a[a2]:x"."""
        between_names = self._between.names()
        within_names = self._within.names()
        typed_order = list(self.study.plan.formula.variables)
        names: dict[Term, list[str]] = {term: [] for term in self.terms}
        for term, (between, within) in self._parts.items():
            for i in np.flatnonzero(self._between.columns_of(between) & self._is_kept):
                for j in np.flatnonzero(self._within.columns_of(within)):
                    parts = between_names[i] | within_names[j]
                    names[term].append(":".join(parts[name] for name in typed_order if name in parts) or "Intercept")
        return names

    def columns(self, term: Term, points: Points) -> Array:
        """(k, columns) one term's part of the matrix."""
        between_term, within_term = self._parts[term]
        is_kept = self._is_kept[self._between.columns_of(between_term)]
        between = self._between.term_rows(between_term, points.between, points.z)[:, is_kept]
        within = self._within.term_rows(within_term, points.within, points.z)
        products = between[:, :, None] * within[:, None, :]
        return products.reshape(len(between), between.shape[1] * within.shape[1])

    def contrasts(self, factor: str) -> Array:
        """(levels, columns) a factor's own term at each of its levels."""
        size = len(self.study.levels[factor])
        z = np.zeros((size, len(self.study.covariates.products)))
        return self.columns((factor,), self._points({factor: np.arange(size)}, z))

    def matrix(self, rows: Rows) -> Array:
        """(n w, columns) the analysed rows, each unit's within cells in turn."""
        study = self.study
        cells = study.combinations(study.plan.repeated)  # (w, repeated factors)
        entries = len(rows) * len(cells) * self._design.rank * self._within.width
        limits.at_most(entries, DENSE_ENTRIES, "matrix entries", "Use fewer rows.")
        codes = {name: rows.codes[name].repeat(len(cells)) for name in study.plan.coded}
        for name, levels in zip(study.plan.repeated, cells.T, strict=True):
            codes[name] = np.tile(levels, len(rows))
        z = study.covariates.multiply(rows.numbers, len(rows)).T
        points = self._points(codes, z.repeat(len(cells), axis=0))
        return np.hstack([self.columns(term, points) for term in self.terms])

    def _points(self, codes: Mapping[str, Array], z: Array) -> Points:
        """A factor without codes is put at its first level."""

        def side_by_side(factors: tuple[str, ...]) -> Array:
            table = np.zeros((len(z), len(factors)), dtype=int)
            for i, name in enumerate(factors):
                table[:, i] = codes.get(name, 0)
            return table

        return Points(side_by_side(self._between.factors), side_by_side(self._within.factors), z)

    def read(self, frame: pd.DataFrame) -> tuple[Points, Array]:
        """The points of a table of raw columns, and (k,) whether the model can predict each.

        A row that it cannot predict holds harmless values in place of what is missing.
        """
        codes = {name: self._level_codes(frame, name) for name in self.study.plan.factors if name in self._used}
        z = self._products(frame)
        usable = np.asarray(np.isfinite(z).all(1))
        for levels in codes.values():
            usable &= levels >= 0
        safe_codes = {name: levels.clip(0) for name, levels in codes.items()}
        points = self._points(safe_codes, np.where(usable[:, None], z, 0))
        if len(frame):
            usable &= self._estimable(points)
        return points, usable

    def _level_codes(self, frame: pd.DataFrame, name: str) -> Array:
        """(k,) a factor's codes; -1 where the label is missing or was not among the analysed rows."""
        try:
            column = pick(frame, name)
        except AnovakitError as error:
            if name not in self.study.plan.within:
                raise
            fix = f"Predictions take one row a measurement, with its level of `{name}`; `melt` a wide table first."
            raise AnovakitError(f"{error} {fix}") from None
        codes, levels = as_codes(column, name, exact=True, identifier=True)
        code_of = {label(level): code for code, level in enumerate(self.study.levels[name])}
        # The last entry is where a missing label's -1 leads.
        recoded = np.array([*(code_of.get(label(level), -1) for level in levels), -1])[codes]
        # The user's own table may hold a level whose rows were all incomplete. Nothing but strange levels is a slip.
        if (codes >= 0).any() and (recoded < 0).all():
            raise unknown(f"level of `{name}` called", label(levels[codes.max()]), code_of)
        return recoded

    @np.errstate(divide="ignore", over="ignore", invalid="ignore")  # log(-1) has no prediction
    def _products(self, frame: pd.DataFrame) -> Array:
        """(k, q) covariate products, with the centres and polynomials that were learned from the analysed rows."""
        covariates = self.study.covariates
        variables = {name: variable for name, variable in covariates.variables.items() if name in self._used}
        sources = dict.fromkeys(name for variable in variables.values() for name in variable.columns)
        numbers = {name: as_numbers(pick(frame, name), name) for name in sources}
        return replace(covariates, variables=variables).multiply(numbers, len(frame)).T

    def _estimable(self, points: Points) -> Array:
        """(k,) false in an empty cell that the model cannot fill, and for a nested level outside its parent."""
        estimable = self._between.exists(points.between)
        if self._design.is_aliased:
            rows = self._between.rows(points.between, points.z)
            estimable &= ~np.isnan(self._design.coordinates(rows[:, :, None])).any(axis=(1, 2))
        return estimable
