"""Numeric predictors: their transforms, and the products of them that model terms need."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import reduce
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from ..aliases import Array
from ..errors import AnovakitError
from ..formula.syntax import Node
from ..formula.terms import Term
from ..formula.variables import Variable, evaluate, function_name

Product = tuple[tuple[str, int], ...]  # a column of each of a term's covariates


@dataclass(frozen=True)
class Covariates:
    """Turns raw columns into products. What it learns from the first data is kept for predictions."""

    variables: dict[str, Variable] = field(default_factory=dict)
    products: tuple[Product, ...] = ()
    means: dict[str, float] = field(default_factory=dict)  # of the raw columns
    centred: bool = False
    learned: dict[Any, Any] = field(default_factory=dict)

    def values(self, name: str, columns: Mapping[str, Array]) -> list[Array]:
        """A variable's columns: one, or one for each degree of a polynomial."""
        variable = self.variables[name]
        x = transform(variable, columns, self.learned)
        if variable.degree and not variable.raw_powers:
            return _orthogonal(x, variable, self.learned)
        found = [x**power for power in range(1, variable.degree + 1)] or [x]
        if self.centred:
            centres = self.learned.setdefault(name, [values.mean() for values in found])
            found = [values - centre for values, centre in zip(found, centres, strict=True)]
        return found

    def multiply(self, columns: Mapping[str, Array], size: int) -> Array:
        """The (q, size) products at the given raw values."""
        values = {name: self.values(name, columns) for name in self.variables}
        z = np.empty((len(self.products), size))
        for row, parts in zip(z, self.products, strict=True):
            row[:] = reduce(np.multiply, (values[name][i] for name, i in parts))
        return z

    def at_means(self, **moved: float) -> Array:
        """The (q,) products with each raw column at its mean, or where `moved` puts it."""
        return self.multiply({name: np.array([x]) for name, x in (self.means | moved).items()}, 1)[:, 0]


def products_of(term: Term, variables: Mapping[str, Variable]) -> list[Product]:
    """The products behind a term's columns; the one empty product for a term of factors alone."""
    return list(product(*([(v, i) for i in range(variables[v].width)] for v in term if v in variables)))


def needed_products(terms: tuple[Term, ...], variables: Mapping[str, Variable]) -> tuple[Product, ...]:
    return tuple(dict.fromkeys(p for term in terms for p in products_of(term, variables) if p))


def transform(variable: Variable, columns: Mapping[str, Array], learned: dict[Any, Any]) -> Array:
    def call(node: Node, x: Any) -> Any:
        name = function_name(node)
        if node.kind == "number":
            return np.float64(x)
        if name not in ("center", "standardize"):
            return getattr(np, name)(x)
        if node not in learned:
            learned[node] = np.nanmean(x), np.nanstd(x) if name == "standardize" else 1.0
        return (x - learned[node][0]) / learned[node][1]

    return evaluate(variable.node, columns, call)


def refuse_undefined(variable: Variable, values: Array, columns: Mapping[str, Array], labels: pd.Index) -> None:
    """Stop where a transform leaves the real numbers, rather than lose the row."""
    bad = ~np.isfinite(values)
    for name in variable.columns:
        bad &= ~np.isnan(columns[name])
    if bad.any():
        at = int(bad.argmax())
        given = ", ".join(f"{name} is {columns[name][at]:g}" for name in variable.columns)
        raise AnovakitError(
            f"`{variable.name}` is undefined or infinite in row {labels[at]}, where {given}. "
            "Shift the values, as in log(x + 1), use another transform, or remove such rows."
        )


def _orthogonal(x: Array, variable: Variable, learned: dict[Any, Any]) -> list[Array]:
    """R's poly(): orthonormal polynomials, by the three-term recurrence."""
    fresh = variable.name not in learned
    if fresh and len(pd.unique(x)) <= variable.degree:
        raise AnovakitError(f"`{variable.name}` needs over {variable.degree} distinct values. Lower the degree.")
    steps = learned.setdefault(variable.name, [(0.0, np.sqrt(len(x)))])
    polynomials = [np.zeros(len(x)), np.ones(len(x)) / steps[0][1]]
    for k in range(1, variable.degree + 1):
        centre = x @ polynomials[-1] ** 2 if fresh else steps[k][0]
        step = (x - centre) * polynomials[-1] - steps[k - 1][1] * polynomials[-2]
        if fresh:
            steps.append((centre, np.linalg.norm(step)))
        polynomials.append(step / steps[k][1])
    return polynomials[2:]
