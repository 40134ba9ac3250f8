"""Numeric predictors: their transforms, and the products of them that model terms need."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import reduce
from itertools import product
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ..aliases import Array
from ..errors import AnovakitError
from ..formula.syntax import Node
from ..formula.terms import Term
from ..formula.variables import Variable, evaluate, function_name
from ..numerics import inf_where_too_large, nan_where_undefined

# One column of each of a term's covariates, as (name, position): x:poly(z, 2) has two such products.
Product: TypeAlias = tuple[tuple[str, int], ...]
# Constants taken from the first data. Under the node of a center() or standardize(): its (centre, scale).
# Under a variable's name: the steps of its orthogonal polynomial.
Learned: TypeAlias = dict[Node | str, Any]

_STEP = 1e-4  # in SDs of a covariate: small enough for any curve, and large enough to keep 11 digits
SCALING_FUNCTIONS = ("center", "standardize", "scale")


@dataclass(frozen=True)
class Covariates:
    """Turns raw columns into products. What it learns from the first data is kept for predictions."""

    variables: dict[str, Variable] = field(default_factory=dict)
    products: tuple[Product, ...] = ()
    means: dict[str, float] = field(default_factory=dict)  # of the raw columns
    sds: dict[str, float] = field(default_factory=dict)  # of the raw columns, with divisor n
    centred: bool = False  # so in a repeated design, whose within effects are tested where covariates are 0
    learned: Learned = field(default_factory=dict)

    @inf_where_too_large
    def values(self, name: str, columns: Mapping[str, Array]) -> list[Array]:
        """A variable's columns: one, or one for each degree of a polynomial."""
        values = self.uncentred(name, columns)
        if not self.centred:
            return values
        return [own - centre for own, centre in zip(values, self.centres(name), strict=True)]

    def centres(self, name: str) -> list[float]:
        """A variable's columns where the raw columns are at their means, which is where every question holds them."""
        point = {column: np.array([mean]) for column, mean in self.means.items()}
        return [float(np.nan_to_num(value[0], posinf=0, neginf=0)) for value in self.uncentred(name, point)]

    def uncentred(self, name: str, columns: Mapping[str, Array]) -> list[Array]:
        variable = self.variables[name]
        x = transform(variable, columns, self.learned)
        if variable.is_orthogonal_polynomial:
            return _orthogonal_polynomials(x, variable, self.learned)
        return [x**power for power in range(1, variable.degree + 1)] if variable.degree else [x]

    @inf_where_too_large
    def multiply(self, columns: Mapping[str, Array], size: int) -> Array:
        """The (q, size) products at the given raw values."""
        values = {name: self.values(name, columns) for name in self.variables}
        z = np.empty((len(self.products), size))
        for row, parts in enumerate(self.products):
            z[row] = reduce(np.multiply, (values[name][position] for name, position in parts))
        return z

    def at_means(self, /, **moved: float) -> Array:
        """The (q,) products with each raw column at its mean, or where `moved` puts it."""
        point = {name: np.array([value]) for name, value in (self.means | moved).items()}
        return self.multiply(point, 1)[:, 0]

    def along(self, name: str, values: Array, moved: Mapping[str, float] | None = None) -> Array:
        """The (k, q) products at k values of one raw column, with the others at their means."""
        held = {column: np.full(len(values), mean) for column, mean in {**self.means, **(moved or {})}.items()}
        return self.multiply(held | {name: values}, len(values)).T

    def derivatives(self, name: str, moved: Mapping[str, float | Array], size: int) -> Array:
        """(size, q) of the products in one raw column, by a central difference, which is exact up to squares."""
        point = {column: np.broadcast_to(value, size) for column, value in {**self.means, **moved}.items()}
        step = _STEP * (self.sds[name] or 1)
        low, high = point[name] - step, point[name] + step
        rise = self.multiply(point | {name: high}, size) - self.multiply(point | {name: low}, size)
        return np.asarray(rise / (high - low)).T


def products_of(term: Term, variables: Mapping[str, Variable]) -> list[Product]:
    """The products behind a term's columns; the one empty product for a term of factors alone."""
    covariates = [name for name in term if name in variables]
    choices = [[(name, position) for position in range(variables[name].width)] for name in covariates]
    return list(product(*choices))


def needed_products(terms: tuple[Term, ...], variables: Mapping[str, Variable]) -> tuple[Product, ...]:
    """Each product that some term needs, once: x and group:x share theirs."""
    every = (parts for term in terms for parts in products_of(term, variables))
    return tuple(dict.fromkeys(parts for parts in every if parts))


@nan_where_undefined
@inf_where_too_large
def transform(variable: Variable, columns: Mapping[str, Array], learned: Learned) -> Array:
    """A variable's expression over raw columns. What comes out NaN or infinite is for `refuse_undefined`."""

    def call(node: Node, x: Array) -> Array:
        function = function_name(node)
        if function not in SCALING_FUNCTIONS:
            return getattr(np, function)(x)  # the parser let only the allowed names through
        if node not in learned:
            learned[node] = _centre_and_scale(x, function)
        centre, scale = learned[node]
        return (x - centre) / scale

    # Numbers are numpy's too, so that 1 / 0 and 9 ** 999 are infinite and do not raise.
    return evaluate(variable.node, columns, call, constant=np.asarray)


def _centre_and_scale(x: Array, function: str) -> tuple[float, float]:
    """The values' mean, and their SD: with divisor n for patsy's standardize(), n - 1 for R's scale()."""
    is_missing = np.isnan(x)
    if is_missing.all():
        return np.nan, 1.0
    present = x[~is_missing] if is_missing.any() else x
    scale = 1.0 if function == "center" else present.std(ddof=function == "scale")
    return present.mean(), scale


def refuse_undefined(variable: Variable, values: Array, columns: Mapping[str, Array], labels: pd.Index) -> None:
    """Stop where a transform leaves the real numbers, rather than lose the row."""
    is_undefined = ~np.isfinite(values)
    for name in variable.columns:
        is_undefined &= ~np.isnan(columns[name])  # a missing value is no fault of the transform
    if is_undefined.any():
        position = int(is_undefined.argmax())
        given = ", ".join(f"{name} is {columns[name][position]:g}" for name in variable.columns)
        raise AnovakitError(
            f"`{variable.name}` is undefined or infinite in row {labels[position]}, where {given}. "
            "Shift the values, as in log(x + 1), use another transform, or remove such rows."
        )


@nan_where_undefined
def _orthogonal_polynomials(x: Array, variable: Variable, learned: Learned) -> list[Array]:
    """R's poly(): the polynomials of degree 1 and up that are orthonormal over the first data.

    By the three-term recurrence (Stieltjes' procedure), from p[-1] = 0 and p[0] = 1 / sqrt(n):

        norm[k] p[k] = (x - centre[k]) p[k-1] - norm[k-1] p[k-2],    centre[k] = sum(x p[k-1]^2)

    where norm[k] gives p[k] unit length. Each step's (centre, norm) is kept for new data.
    """
    is_first_data = variable.name not in learned
    if is_first_data:
        if len(pd.unique(x)) <= variable.degree:
            raise AnovakitError(f"`{variable.name}` needs over {variable.degree} distinct values. Lower the degree.")
        learned[variable.name] = [(0.0, np.sqrt(len(x)))]
    steps = learned[variable.name]

    _, previous_norm = steps[0]
    before_previous: Array = np.zeros(len(x))
    previous = np.ones(len(x)) / previous_norm
    polynomials = []
    for degree in range(1, variable.degree + 1):
        centre = x @ previous**2 if is_first_data else steps[degree][0]
        unscaled = (x - centre) * previous - previous_norm * before_previous
        if is_first_data:
            steps.append((centre, np.linalg.norm(unscaled)))
        _, previous_norm = steps[degree]
        before_previous = previous
        previous = unscaled / previous_norm
        polynomials.append(previous)
    return polynomials
