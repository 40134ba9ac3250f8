"""The columns of a design matrix. patsy says which factors of a term need all their levels."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import patsy

from .. import limits
from ..aliases import Array
from ..formula.terms import Term
from ..io.columns import label
from .covariates import Product, products_of
from .study import Study

AVERAGED = -1  # in place of a level's code: the equally weighted mean over the factor


@dataclass(frozen=True)
class _Block:
    """Columns that multiply the same factors and the same product of covariates."""

    term: Term
    full: dict[str, bool]  # for each factor: one column a level, or one fewer
    picks: Array  # (columns, factors) the contrast column of each factor; a level, for a nested one
    product: Product


@lru_cache(maxsize=256)
def _subterms(terms: tuple[tuple[int, ...], ...], is_factor: tuple[bool, ...]) -> list[list[dict[int, bool]]]:
    """patsy's coding of each term, worked out on stand-ins with two levels."""
    stand_ins = [patsy.LookupFactor(f"v{i}") for i in range(len(is_factor))]
    data = {f"v{i}": ["a", "b"] if factor else [0.0, 1.0] for i, factor in enumerate(is_factor)}
    described = [patsy.Term([stand_ins[i] for i in term]) for term in terms]
    (info,) = patsy.design_matrix_builders([described], lambda: iter([data]), 0)
    return [
        [
            {stand_ins.index(f): coded.matrix.shape[1] == 2 for f, coded in part.contrast_matrices.items()}
            for part in info.term_codings[term]
        ]
        for term in described
    ]


def nesting(terms: tuple[Term, ...], factors: tuple[str, ...]) -> dict[str, tuple[str, ...]]:
    """For each factor that only ever stands with certain others, as `b` in `a / b`, those others."""
    company = {f: set(factors).intersection(*(t for t in terms if f in t)) - {f} for f in factors}
    used = {name for term in terms for name in term}
    parents = {f: tuple(p for p in factors if p in company[f] and f not in company[p]) for f in used & {*factors}}
    return {f: found for f, found in parents.items() if found}


class Coding:
    """Builds design rows from level codes and covariate products.

    `scheme` is "sum", "weighted" or "treatment". `omitted` gives, by factor, the level without a column.
    A nested factor gets columns only for the levels seen inside each parent.
    """

    def __init__(
        self,
        study: Study,
        factors: tuple[str, ...],
        terms: tuple[Term, ...],
        scheme: str = "sum",
        omitted: Mapping[str, int] | None = None,
    ) -> None:
        self.study, self.factors, self.scheme = study, factors, scheme
        self.parents = nesting(terms, factors)
        self.children = {name: self._children(name) for name in self.parents}
        self.kept = {name: self._kept(name, (omitted or {}).get(name)) for name in factors}
        names = list(dict.fromkeys(name for term in terms for name in term))
        numbered = tuple(tuple(map(names.index, term)) for term in terms)
        self.blocks: list[_Block] = []
        self.width = 0
        for term, parts in zip(terms, _subterms(numbered, tuple(n in factors for n in names)), strict=True):
            for part in parts:
                full = {names[i]: flag for i, flag in part.items()}
                full = dict(sorted(full.items(), key=lambda item: len(self.parents.get(item[0], ()))))
                picks = self._picks(full)
                for product in products_of(term, study.covariates.variables):
                    self.blocks.append(_Block(term, full, picks, product))
                    self.width += len(picks)
                    _check_width(self.width)
        self.terms = [block.term for block in self.blocks for _ in block.picks]
        products = {p: i for i, p in enumerate(((), *study.covariates.products))}
        self.source = np.array([products[block.product] for block in self.blocks for _ in block.picks], dtype=int)

    def _children(self, name: str) -> dict[tuple[int, ...], list[int]]:
        positions = [self.study.plan.coded.index(f) for f in (*self.parents[name], name)]
        children = defaultdict(list)
        for *parent, child in np.unique(self.study.cells.codes[:, positions], axis=0).tolist():
            children[tuple(parent)].append(child)
        return dict(children)

    def _kept(self, name: str, omitted: int | None) -> list[int]:
        size = len(self.study.levels[name])
        omitted = (0 if self.scheme == "treatment" else size - 1) if omitted is None else omitted
        return [level for level in range(size) if level != omitted]

    def _is_nested(self, name: str, full: dict[str, bool]) -> bool:
        return name in self.parents and all(full.get(parent) for parent in self.parents[name])

    def _picks(self, full: dict[str, bool]) -> Array:
        picks: list[dict[str, int]] = [{}]
        for name, every in full.items():
            if self._is_nested(name, full):
                found = (self.children[name].get(tuple(p[f] for f in self.parents[name]), []) for p in picks)
                reduced = slice(1, None) if self.scheme == "treatment" else slice(-1)
                options = [levels if every else levels[reduced] for levels in found]
            else:
                options = [list(range(len(self.study.levels[name]) - (not every)))] * len(picks)
            _check_width(sum(map(len, options)))
            picks = [pick | {name: j} for pick, found in zip(picks, options, strict=True) for j in found]
        return np.array([list(pick.values()) for pick in picks], dtype=int).reshape(len(picks), len(full))

    def _contrasts(self, name: str, full: bool) -> Array:
        """A row for each level, and a last one for `AVERAGED`."""
        size, kept = len(self.study.levels[name]), self.kept[name]
        matrix = np.eye(size) if full else np.eye(size)[:, kept]
        if not full and self.scheme != "treatment":
            weight: Array = np.ones(size)
            if self.scheme == "weighted" and name in self.study.plan.coded:
                weight = np.bincount(self.study.cells.codes[:, self.factors.index(name)], self.study.cells.n)
            (omitted,) = set(range(size)) - set(kept)
            matrix[omitted] = -weight[kept] / weight[omitted]
        return np.vstack([matrix, matrix.mean(0)])

    def factor_part(self, codes: Array) -> Array:
        """Design rows for (k, factors) codes, with every covariate at 1."""
        parts = []
        for block in self.blocks:
            part = np.ones((len(codes), len(block.picks)))
            picks = dict(zip(block.full, block.picks.T, strict=True))
            for name, full in block.full.items():
                level = codes[:, self.factors.index(name)]
                if self._is_nested(name, block.full):
                    parents = zip(*(picks[parent].tolist() for parent in self.parents[name]), strict=True)
                    share = 1 / np.array([len(self.children[name][parent]) for parent in parents])
                    inside = np.where(level[:, None] == AVERAGED, share, level[:, None] == picks[name])
                    part *= inside if full or self.scheme == "treatment" else inside - share
                else:
                    part *= self._contrasts(name, full)[:, picks[name]][level]
            parts.append(part)
        return np.hstack(parts)

    def rows(self, codes: Array, z: Array) -> Array:
        """Design rows for (k, factors) codes and (k, q) covariate products."""
        return self.factor_part(codes) * np.hstack([np.ones((len(z), 1)), z])[:, self.source]

    def exists(self, codes: Array) -> Array:
        """Whether each row of codes puts its nested levels inside their own parents."""
        found = np.ones(len(codes), dtype=bool)
        for name, children in self.children.items():
            rows = codes[:, [self.factors.index(f) for f in (*self.parents[name], name)]].tolist()
            found &= [child == AVERAGED or child in children.get(tuple(parent), ()) for *parent, child in rows]
        return found

    def names(self) -> list[dict[str, str]]:
        """For each column, the spelling of each of its variables: {"group": "group[drug]", "x": "x"}."""
        names = []
        for block in self.blocks:
            variables = self.study.covariates.variables
            numeric = {name: f"{name}[{i + 1}]" if variables[name].degree else name for name, i in block.product}
            for pick in block.picks:
                spelt = dict(numeric)
                for (name, full), j in zip(block.full.items(), pick, strict=True):
                    level = j if full or self._is_nested(name, block.full) else self.kept[name][j]
                    spelt[name] = f"{name}[{label(self.study.levels[name][level])}]"
                names.append(spelt)
        return names


def _check_width(columns: int) -> None:
    fix = "Cross fewer factors; give an id as `subject=` or as a random term, (1|id)."
    limits.at_most(columns, limits.MODEL_COLUMNS, "model columns or more", fix)
