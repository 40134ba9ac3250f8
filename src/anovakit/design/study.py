"""The frozen records that carry a user's data from binding to the engines.

Shapes name their axes: m outcomes, n units (rows, or subjects when repeated), w within cells
(1 without repeated measures), c between cells, q products of covariates.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from math import prod

import numpy as np
import pandas as pd

from ..aliases import Array, Label
from ..errors import AnovakitError
from ..formula.terms import Formula, Term
from ..io.columns import Levels, label
from ..message import Cell, Level, Message
from .covariates import Covariates
from .reduce import Cells, combine, is_constant_within
from .unit_names import names_layout


@dataclass(frozen=True)
class Plan:
    """What is modelled: the formula with a role for every variable."""

    formula: Formula
    terms: tuple[Term, ...]  # those of the formula, and any that a repeated design implies
    factors: tuple[str, ...]
    covariates: tuple[str, ...]
    within: tuple[str, ...] = ()  # the factors that vary within subjects
    subject: tuple[str, ...] = ()  # the columns that together say who was measured
    unstructured: bool = False  # long form, with a free covariance of the within cells
    simplified: bool = False  # long form, with random intercepts in place of that covariance
    regression: bool = False  # asked for through `regress`
    family: str = "gaussian"
    event: Label | None = None  # the value that counts as 1, where the outcome has two
    trials: str = ""  # the columns that say what a count is out of
    exposure: str = ""
    file_labels: tuple[tuple[str, str], ...] = ()  # columns with what an SPSS or Stata file calls them
    # Columns that the formula does not use, and that may show the rows not to be independent:
    clocks: tuple[str, ...] = ()
    suspect_ids: tuple[str, ...] = ()

    @property
    def outcome(self) -> str:
        return self.formula.outcome.name if self.formula.outcome else "outcome"

    @property
    def is_mixed_model(self) -> bool:
        return self.unstructured or bool(self.formula.random)

    @property
    def is_generalised(self) -> bool:
        return self.family != "gaussian"

    @property
    def is_linear_in_probability(self) -> bool:
        """A yes-or-no outcome in a mixed model, whose means must be kept between 0 and 1."""
        return self.event is not None and bool(self.formula.random or self.subject)

    @cached_property
    def repeated(self) -> tuple[str, ...]:
        """The factors whose cells are the responses of a multivariate fit."""
        return () if self.is_mixed_model else self.within

    @cached_property
    def coded(self) -> tuple[str, ...]:
        """The factors that are columns of the design matrix."""
        return tuple(name for name in self.factors if name not in self.repeated)

    @cached_property
    def coded_terms(self) -> tuple[Term, ...]:
        """The terms of the design matrix: those without a repeated factor."""
        return tuple(term for term in self.terms if not set(term) & set(self.repeated))

    @cached_property
    def crossings(self) -> tuple[Term, ...]:
        """The largest sets of coded factors that share a term. The model tells cells apart only within one."""
        parts = dict.fromkeys(tuple(name for name in self.coded if name in term) for term in self.terms)
        return tuple(part for part in parts if part and not any(set(part) < set(other) for other in parts))

    @property
    def is_additive(self) -> bool:
        return all(len(term) == 1 for term in self.terms)

    @property
    def is_factorial(self) -> bool:
        """Whether the model is just a mean for each cell."""
        if not self.formula.intercept or self.covariates or self.is_mixed_model:
            return False
        return len(self.coded_terms) == 2 ** len(self.coded) - 1  # a term for each non-empty set of factors

    @property
    def reads_as_regression(self) -> bool:
        """Whether the report leads with coefficients rather than with means."""
        return self.regression or not self.factors

    @property
    def background(self) -> tuple[str, ...]:
        """Blocks and the like: factors that are named as parts of a layout, and that the model only adjusts for."""
        crossed = {name for term in self.terms if len(term) > 1 for name in term}
        names = tuple(name for name in self.coded if name not in crossed and names_layout(name))
        return names if len(names) < len(self.factors) + len(self.covariates) else ()

    @property
    def foreground(self) -> tuple[str, ...]:
        """The factors that the study is about."""
        background = self.background
        return tuple(name for name in self.factors if name not in background)

    def sources(self, term: Term) -> Term:
        """The term with each covariate that is computed from one column named by that column."""
        variables = self.formula.variables
        return tuple(variables[name].columns[0] if len(variables[name].columns) == 1 else name for name in term)

    @cached_property
    def curves(self) -> dict[Term, tuple[Term, ...]]:
        """Terms that differ only in the function of a column, as `x` and `I(x**2)` do, under that column's name."""
        alike: dict[frozenset[str], list[Term]] = {}
        for term in self.terms:
            if len(set(self.sources(term))) == len(term):
                alike.setdefault(frozenset(self.sources(term)), []).append(term)
        return {self.sources(terms[0]): tuple(terms) for terms in alike.values() if len(terms) > 1}

    @property
    def is_one_way(self) -> bool:
        return self.is_factorial and len(self.factors) == 1


@dataclass(frozen=True)
class Rows:
    """Clean values, one entry a unit."""

    y: Array  # (m, n, w)
    codes: dict[str, Array]  # factors and grouping columns
    numbers: dict[str, Array]  # the columns behind covariates
    labels: pd.Index  # the user's row labels, or subject ids
    clues: dict[str, Array] = field(default_factory=dict)  # the plan's clocks and suspect ids
    sizes: Array | None = None  # each row's trials or exposure

    def __len__(self) -> int:
        return self.y.shape[1]

    def take(self, index: Array) -> "Rows":
        """The units at these positions, or where this mask is true."""
        if index.dtype == bool:
            index = np.flatnonzero(index)
        is_numbered = isinstance(self.labels, pd.RangeIndex) and self.labels.equals(pd.RangeIndex(len(self)))
        return Rows(
            self.y.take(index, axis=1),
            {name: codes.take(index) for name, codes in self.codes.items()},
            {name: values[index] for name, values in self.numbers.items()},
            pd.Index(index, name=self.labels.name, copy=False) if is_numbered else self.labels[index],
            {name: values[index] for name, values in self.clues.items()},
            None if self.sizes is None else self.sizes[index],
        )


@dataclass(frozen=True)
class Bound:
    """A plan with its rows, before they are reduced."""

    plan: Plan
    levels: dict[str, Levels]
    rows: Rows
    notes: tuple[Message, ...] = ()

    def select(self, index: Array, *notes: Message) -> "Bound":
        """Some of the rows, with notes on why the others are gone."""
        return replace(self, rows=self.rows.take(index), notes=self.notes + notes)


@dataclass(frozen=True)
class Study:
    """Everything that the engines need. `rows` is sorted by cell, and absent if only summaries exist."""

    plan: Plan
    levels: dict[str, Levels]
    cells: Cells
    covariates: Covariates
    notes: tuple[Message, ...] = ()
    rows: Rows | None = None
    z: Array = field(default_factory=lambda: np.empty((0, 0)))  # (q, n) covariate products, less cell means
    order: Array | None = None  # where each row stood before the sort, if it moved
    spread: Cells | None = None  # absolute deviations from cell medians, where an engine supplied them
    medians: Array | None = None  # (c,), likewise

    @property
    def n(self) -> int:
        return int(self.cells.n.sum())

    @property
    def has_rows(self) -> bool:
        return self.rows is not None

    @property
    def has_two_groups(self) -> bool:
        """Or two measurements of each subject, and nothing else."""
        return self.plan.is_one_way and len(self.levels[self.plan.factors[0]]) == 2

    def require_rows(self, purpose: str) -> Rows:
        """The rows, or the error that `purpose` cannot do without them."""
        if self.rows is None:
            raise AnovakitError(
                f"{purpose} needs the rows, and this report has cell summaries only. Pass a pandas DataFrame."
            )
        return self.rows

    @property
    def bound(self) -> Bound:
        """The plan with its rows, to be changed and reduced again."""
        return Bound(self.plan, self.levels, self.require_rows("This"), self.notes)

    @cached_property
    def cell_of_row(self) -> Array:
        """(n,) the between cell of each unit."""
        return np.repeat(np.arange(len(self.cells.n)), self.cells.n)

    def units(self, names: Term) -> Array:
        """(n,) a code for each row's combination of the named columns."""
        return combine([self.bound.rows.codes[name] for name in names], self.n)[0]

    @cached_property
    def clusters(self) -> Array | None:
        """(n,) each row's subject, or its group under the random term that holds all others; None if they cross."""
        if self.plan.subject:
            return self.units(self.plan.subject)
        groupings = [self.units(term.group) for term in self.plan.formula.random]
        outermost = min(groupings, key=np.max, default=None)
        if outermost is None or not all(is_constant_within(outermost, inner) for inner in groupings):
            return None
        return outermost

    def margin_of_cell(self, factors: Term) -> Array:
        """(c,) a code for each cell's combination of some of the coded factors."""
        codes = [self.cells.codes[:, self.plan.coded.index(name)] for name in factors]
        return combine(codes, len(self.cells.n))[0]

    @cached_property
    def group_sizes(self) -> list[Array]:
        """For each crossing, the units in each of its cells."""
        sizes = (np.bincount(self.margin_of_cell(factors), self.cells.n) for factors in self.plan.crossings)
        return [own.astype(int) for own in sizes]

    def sizes(self, names: tuple[str, ...]) -> tuple[int, ...]:
        """How many levels each of the factors has."""
        return tuple(len(self.levels[name]) for name in names)

    def combinations(self, names: tuple[str, ...]) -> Array:
        """Codes of every combination of the factors' levels, the last varying fastest."""
        sizes = self.sizes(names)
        return np.indices(sizes).reshape(len(names), prod(sizes)).T

    def unobserved(self, factors: tuple[str, ...]) -> Array:
        """Codes of the combinations of coded factors that no row has."""
        positions = [self.plan.coded.index(name) for name in factors]
        is_empty = np.ones(self.sizes(factors), dtype=bool)
        is_empty[tuple(self.cells.codes[:, positions].T)] = False
        return np.argwhere(is_empty)

    def values(self, names: tuple[str, ...], codes: Array) -> list[Label]:
        """The level of each named factor that its code stands for."""
        return [self.levels[name][code] for name, code in zip(names, codes, strict=True)]

    def cell(self, names: tuple[str, ...], codes: Array) -> Cell:
        """The levels that the codes stand for."""
        return tuple(map(Level, names, self.values(names, codes)))

    def describe(self, names: tuple[str, ...], codes: Array) -> str:
        """A cell as the user would name it: "group = drug, time = t1"."""
        return ", ".join(f"{level.factor} = {label(level.value)}" for level in self.cell(names, codes))
