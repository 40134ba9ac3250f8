"""The columns of a design matrix. patsy says which factors of a term need all their levels."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, TypeAlias

import numpy as np
import patsy

from .. import limits
from ..aliases import Array
from ..formula.terms import Term
from ..io.columns import label
from ..io.label_order import natural_key
from .covariates import Product, products_of
from .study import Study

Scheme: TypeAlias = Literal["sum", "weighted", "treatment"]

AVERAGED = -1  # in place of a level's code: the equally weighted mean over the factor
_STAND_IN_LEVELS = ("a", "b")  # the fewest that tell a full coding (two columns) from a reduced one


@dataclass(frozen=True)
class _Block:
    """Columns that multiply the same factors and the same product of covariates."""

    term: Term
    full: dict[str, bool]  # for each factor: one column a level, or one fewer
    picks: Array  # (columns, factors) the contrast column of each factor; a level, for a nested one
    product: Product


@lru_cache(maxsize=256)
def _subterms(terms: tuple[tuple[int, ...], ...], is_factor: tuple[bool, ...]) -> list[list[dict[int, bool]]]:
    """For each term, the parts that patsy splits it into, and in each part which factors keep all their levels.

    Variables are numbered stand-ins, so patsy meets no name of the user's and models of one shape share the answer.
    """
    stand_ins = [patsy.LookupFactor(f"v{i}") for i in range(len(is_factor))]
    data = {f"v{i}": list(_STAND_IN_LEVELS) if factor else [0.0, 1.0] for i, factor in enumerate(is_factor)}
    patsy_terms = [patsy.Term([stand_ins[i] for i in term]) for term in terms]
    (info,) = patsy.design_matrix_builders([patsy_terms], lambda: iter([data]), 0)

    def fullness(subterm: patsy.SubtermInfo) -> dict[int, bool]:
        return {
            stand_ins.index(factor): contrasts.matrix.shape[1] == len(_STAND_IN_LEVELS)
            for factor, contrasts in subterm.contrast_matrices.items()
        }

    return [[fullness(subterm) for subterm in info.term_codings[term]] for term in patsy_terms]


def nesting(terms: tuple[Term, ...], factors: tuple[str, ...]) -> dict[str, tuple[str, ...]]:
    """For each factor that only ever stands with certain others, as `b` in `a / b`, those others."""
    companions = {}
    for name in factors:
        its_terms = [term for term in terms if name in term]
        if its_terms:
            companions[name] = set(factors).intersection(*its_terms) - {name}
    nested = {}
    for name, others in companions.items():
        # Two factors that only stand with each other, as in a lone `a:b`, are crossed.
        parents = tuple(other for other in factors if other in others and name not in companions[other])
        if parents:
            nested[name] = parents
    return nested


class Coding:
    """Builds design rows from level codes and covariate products.

    `omitted` gives, by factor, the level without a column. A nested factor gets columns only for the levels
    seen inside each parent. With `by_label`, columns follow the sorted labels and not the order of the levels.
    An `absorbed` term gets no columns, nor do its margins and the intercept.

    Attributes:
        parents: for each nested factor, the factors that it is nested in.
        children: for each nested factor, its levels inside each combination of its parents' levels.
        kept: for each factor, the levels that have a column in its reduced coding.
        width: the number of columns.
        terms: the term of each column.
        source: (width,) the covariate product of each column, counted from 1; 0 where it has none.
    """

    def __init__(
        self,
        study: Study,
        factors: tuple[str, ...],
        terms: tuple[Term, ...],
        scheme: Scheme = "sum",
        omitted: Mapping[str, int] | None = None,
        by_label: bool = False,
        absorbed: Term = (),
    ) -> None:
        omitted = omitted or {}
        self.study = study
        self.factors = factors
        self.scheme = scheme
        self.absorbed = absorbed
        self.parents = nesting(terms, factors)
        self.children = {name: self._children(name) for name in self.parents}
        self.kept = {name: self._kept(name, omitted.get(name), by_label) for name in factors}
        self.blocks: list[_Block] = []
        self.width = 0
        for block in self._blocks(terms):
            self.blocks.append(block)
            self.width += len(block.picks)
            _check_width(self.width)
        self.terms = [block.term for block in self.blocks for _ in block.picks]
        number_of = {product: i for i, product in enumerate(((), *study.covariates.products))}
        self.source = np.array([number_of[block.product] for block in self.blocks for _ in block.picks], dtype=int)

    def _children(self, name: str) -> dict[tuple[int, ...], list[int]]:
        positions = [self.study.plan.coded.index(factor) for factor in (*self.parents[name], name)]
        observed = np.unique(self.study.cells.codes[:, positions], axis=0)
        children = defaultdict(list)
        for *parent, child in observed.tolist():
            children[tuple(parent)].append(child)
        return dict(children)

    def _kept(self, name: str, omitted: int | None, by_label: bool) -> list[int]:
        levels = self.study.levels[name]
        order = list(range(len(levels)))
        if by_label:
            order.sort(key=lambda code: natural_key(label(levels[code])))
        if omitted is None:  # as in R: contr.treatment omits the first level, contr.sum the last
            omitted = order[0] if self.scheme == "treatment" else order[-1]
        return [level for level in order if level != omitted]

    def absorbs(self, term: Term) -> bool:
        return bool(self.absorbed) and set(term) <= set(self.absorbed)

    def _blocks(self, terms: tuple[Term, ...]) -> Iterator[_Block]:
        """One at a time, so that a model that is too wide is refused before it is built."""
        if not terms:
            return
        names = list(dict.fromkeys(name for term in terms for name in term))
        numbered = tuple(tuple(map(names.index, term)) for term in terms)
        is_factor = tuple(name in self.factors for name in names)
        for term, subterms in zip(terms, _subterms(numbered, is_factor), strict=True):
            if self.absorbs(term):
                continue
            for subterm in subterms:
                # A nested factor's columns depend on its parents' levels, so the parents come first.
                parents_first = sorted(subterm, key=lambda i: len(self.parents.get(names[i], ())))
                full = {names[i]: subterm[i] for i in parents_first}
                picks = self._picks(full)
                for product in products_of(term, self.study.covariates.variables):
                    yield _Block(term, full, picks, product)

    def _is_nested(self, name: str, full: dict[str, bool]) -> bool:
        """Whether a block codes the factor separately inside each combination of its parents."""
        return name in self.parents and all(full.get(parent) for parent in self.parents[name])

    def _picks(self, full: dict[str, bool]) -> Array:
        """(columns, factors) every combination of the factors' columns, the last factor varying fastest."""
        picks: list[dict[str, int]] = [{}]
        for name, is_full in full.items():
            if self._is_nested(name, full):
                choices = [self._nested_levels(name, pick, is_full) for pick in picks]
            else:
                size = len(self.study.levels[name])
                columns = list(range(size if is_full else size - 1))
                choices = [columns for _ in picks]
            _check_width(sum(map(len, choices)))
            picks = [pick | {name: j} for pick, columns in zip(picks, choices, strict=True) for j in columns]
        return np.array([list(pick.values()) for pick in picks], dtype=int).reshape(len(picks), len(full))

    def _nested_levels(self, name: str, pick: dict[str, int], is_full: bool) -> list[int]:
        """The levels of a nested factor that get a column inside the picked levels of its parents."""
        parent = tuple(pick[factor] for factor in self.parents[name])
        levels = self.children[name].get(parent, [])
        if is_full:
            return levels
        return levels[1:] if self.scheme == "treatment" else levels[:-1]

    def _contrasts(self, name: str, is_full: bool) -> Array:
        """(levels + 1, columns) a row for each level, and a last one for `AVERAGED`."""
        size = len(self.study.levels[name])
        kept = self.kept[name]
        matrix = np.eye(size) if is_full else np.eye(size).take(kept, axis=1)
        if not is_full and self.scheme != "treatment":
            # The omitted level's row makes each column's weighted sum 0.
            weights = self._level_weights(name)
            (omitted,) = set(range(size)) - set(kept)
            matrix[omitted] = -weights[kept] / weights[omitted]
        return np.vstack([matrix, matrix.mean(0)])

    def _level_weights(self, name: str) -> Array:
        # Every subject has every level of a repeated factor, so its weights are equal in any scheme.
        if self.scheme == "weighted" and name in self.study.plan.coded:
            cells = self.study.cells
            return np.bincount(cells.codes[:, self.factors.index(name)], cells.n)
        return np.ones(len(self.study.levels[name]))

    def factor_part(self, codes: Array) -> Array:
        """(k, width) design rows for (k, factors) codes, with every covariate at 1."""
        return np.hstack([np.empty((len(codes), 0)), *(self._block_part(block, codes) for block in self.blocks)])

    def _block_part(self, block: _Block, codes: Array) -> Array:
        part = np.ones((len(codes), len(block.picks)))
        picks = dict(zip(block.full, block.picks.T, strict=True))
        for name, is_full in block.full.items():
            levels = codes[:, self.factors.index(name)]
            if self._is_nested(name, block.full):
                part *= self._nested_part(name, is_full, picks, levels)
            else:
                part *= self._contrasts(name, is_full).take(picks[name], axis=1)[levels]
        return part

    def _nested_part(self, name: str, is_full: bool, picks: dict[str, Array], levels: Array) -> Array:
        """(k, columns) a nested factor's indicators; under sum coding, less their mean inside the parent."""
        parents = zip(*(picks[parent].tolist() for parent in self.parents[name]), strict=True)
        mean = 1 / np.array([len(self.children[name][parent]) for parent in parents])
        indicators = np.where(levels[:, None] == AVERAGED, mean, levels[:, None] == picks[name])
        if is_full or self.scheme == "treatment":
            return indicators
        return indicators - mean

    def rows(self, codes: Array, z: Array) -> Array:
        """(k, width) design rows for (k, factors) codes and (k, q) covariate products."""
        return self.factor_part(codes) * _after_ones(z)[:, self.source]

    def term_rows(self, term: Term, codes: Array, z: Array) -> Array:
        """One term's columns of `rows`, without the cost of the others."""
        parts = [self._block_part(block, codes) for block in self.blocks if block.term == term]
        return np.hstack(parts) * _after_ones(z)[:, self.source[self.columns_of(term)]]

    def columns_of(self, *terms: Term) -> Array:
        """(width,) whether each column belongs to one of the terms."""
        return np.array([other in terms for other in self.terms], dtype=bool)

    def exists(self, codes: Array) -> Array:
        """(k,) whether each row of codes puts its nested levels inside their own parents."""
        possible = np.ones(len(codes), dtype=bool)
        for name, children in self.children.items():
            positions = [self.factors.index(factor) for factor in (*self.parents[name], name)]
            rows = codes[:, positions].tolist()
            possible &= [child == AVERAGED or child in children.get(tuple(parent), ()) for *parent, child in rows]
        return possible

    def names(self) -> list[dict[str, str]]:
        """For each column, the spelling of each of its variables: {"group": "group[drug]", "x": "x"}."""
        variables = self.study.covariates.variables
        names: list[dict[str, str]] = []
        for block in self.blocks:
            covariates = {name: f"{name}[{i + 1}]" if variables[name].degree else name for name, i in block.product}
            names.extend(covariates | self._level_names(block, pick) for pick in block.picks)
        return names

    def _level_names(self, block: _Block, pick: Array) -> dict[str, str]:
        names = {}
        for (name, is_full), column in zip(block.full.items(), pick, strict=True):
            column_is_level = is_full or self._is_nested(name, block.full)
            level = column if column_is_level else self.kept[name][column]
            names[name] = f"{name}[{label(self.study.levels[name][level])}]"
        return names


def _after_ones(z: Array) -> Array:
    """(k, 1 + q) what `Coding.source` indexes: a constant, then the covariate products."""
    return np.hstack([np.ones((len(z), 1)), z])


def _check_width(columns: int) -> None:
    fix = "Cross fewer factors; give an id as `subject=` or as a random term, (1|id)."
    limits.at_most(columns, limits.MODEL_COLUMNS, "model columns or more", fix)
