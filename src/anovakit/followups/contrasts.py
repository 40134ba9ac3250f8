"""Contrasts by level name, and polynomial trends."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import product
from math import isfinite, prod
from numbers import Real
from typing import Any, Literal, TypeAlias, get_args

import numpy as np
import pandas as pd
from patsy.contrasts import Poly

from ..aliases import Array, Label
from ..design.scores import level_scores
from ..design.study import Study
from ..engines.model import Model
from ..errors import AnovakitError, listing, one_of
from ..io.columns import label
from ..methods.method import Method
from .combinations import combined, scale_of
from .grid import Grid
from .lookup import cell_codes
from .multiplicity import Family, Question, inferred_over
from .records import Records, column

ContrastAdjustment: TypeAlias = Literal["none", "bonferroni", "sidak", "holm", "fdr_bh", "scheffe"]
# By level, or in the levels' order; for several factors by tuples of levels, or as one dict a factor.
Weights: TypeAlias = Mapping[Any, float] | list[Mapping[Any, float]] | Sequence[float]
Scores: TypeAlias = Sequence[float] | Mapping[Label, float] | None
_Coded: TypeAlias = dict[tuple[int, ...], float]  # weights by the codes of their cells

_DEGREES = ("linear", "quadratic", "cubic", "quartic", "quintic", "sextic")
_ROUNDING = 1e-8  # of thirds and the like, in weights that are meant to sum to 0


def contrast(
    model: Model, method: Method, where: Grid, weights: Weights | Mapping[str, Weights], adjust: str, question: Question
) -> Records:
    varied = where.varied
    if isinstance(weights, Mapping) and weights and all(pd.api.types.is_list_like(one) for one in weights.values()):
        named = {str(name): _coded(model.study, varied, one) for name, one in weights.items()}
    else:
        coded = _coded(model.study, varied, weights)
        named = {_spell(model.study, varied, coded): coded}
    family = {name if _is_contrast(one) else f"{name} (linear combination)": one for name, one in named.items()}
    return _test_family(model, method, where, family, adjust, question)


def _is_contrast(weights: _Coded) -> bool:
    return abs(sum(weights.values())) <= _ROUNDING * sum(map(abs, weights.values()))


def _coded(study: Study, factors: tuple[str, ...], given: object) -> _Coded:
    if isinstance(given, list) and len(given) == len(factors) and all(isinstance(part, Mapping) for part in given):
        return _interaction([_coded(study, (name,), part) for name, part in zip(factors, given, strict=True)])
    if isinstance(given, list | tuple | np.ndarray) and all(isinstance(weight, Real) for weight in given):
        cells = [tuple(study.values(factors, codes)) for codes in study.combinations(factors)]
        if len(given) != len(cells):
            names = listing(":".join(map(label, cell)) for cell in cells)
            raise AnovakitError(f"There are {len(given)} weights for {len(cells)} levels ({names}). Give one for each.")
        given = dict(zip((cell if len(factors) > 1 else cell[0] for cell in cells), given, strict=True))
    values = list(given.values()) if isinstance(given, Mapping) else []
    are_numbers = all(isinstance(value, Real) and isfinite(value) for value in values)
    if not isinstance(given, Mapping) or not are_numbers or not any(values):
        first, second = map(label, study.levels[factors[0]][:2])
        raise AnovakitError(f'Give weights by level, not all zero, such as {{"{first}": 1, "{second}": -1}}.')
    coded = {cell_codes(study, factors, cell): float(weight) for cell, weight in given.items()}
    if len(coded) < len(given):
        raise AnovakitError("The weights name one level twice. Give each level once.")
    return {cell: weight for cell, weight in coded.items() if weight}


def _interaction(parts: list[_Coded]) -> _Coded:
    """The product of one contrast for each factor."""
    weights = {}
    for picks in product(*(part.items() for part in parts)):
        cell = tuple(code for (code,), _ in picks)
        weights[cell] = prod(weight for _, weight in picks)
    return weights


def _spell(study: Study, factors: tuple[str, ...], weights: _Coded) -> str:
    """Such as "tutor - 0.5·lecture - 0.5·video"."""
    text = ""
    for cell, weight in weights.items():
        levels = ", ".join(map(label, study.values(factors, np.array(cell))))
        sign = "+" if weight > 0 else "-"
        size = "" if abs(weight) == 1 else f"{abs(weight):.3g}·"
        text += f" {sign} {size}{levels}" if len(factors) == 1 else f" {sign} {size}({levels})"
    return text.removeprefix(" + ").strip()


def _test_family(
    model: Model, method: Method, where: Grid, named: dict[str, _Coded], adjust: str, question: Question
) -> Records:
    one_of("adjustment", adjust, get_args(ContrastAdjustment))
    fit = method.for_estimates.fit(model)
    groups = where.families()
    families = []
    for group in groups:
        cells = [tuple(codes) for codes in group.codes[:, len(where.fixed) :].tolist()]
        matrix = np.array([[weights.get(cell, 0.0) for cell in cells] for weights in named.values()])
        matrix[[not set(weights) <= set(cells) for weights in named.values()]] = np.nan  # it names an absent level
        estimates, functions = combined(model, fit, group, partial(np.tensordot, matrix, axes=1), question.ratio)
        # Scheffé's bound covers every contrast of the levels, and every combination if one is no contrast.
        levels = len(cells) if all(map(_is_contrast, named.values())) else len(cells) + 1
        families.append(Family(estimates, functions, levels))
    results = inferred_over(fit, families, question.adjustment(adjust), model.options.alpha, question)
    scale = np.full(len(named), scale_of(model, question.ratio))
    return where.records(groups, [{"contrast": column(list(named)), **part, "scale": scale} for part in results])


def trend(model: Model, method: Method, where: Grid, scores: Scores = None, adjust: str = "none") -> Records:
    varied = where.varied
    if len(varied) > 1:
        raise AnovakitError("A trend runs along one factor. Put the others in `by=`.")
    levels = model.study.levels[varied[0]]
    if isinstance(scores, Mapping):
        placed = {cell_codes(model.study, varied, level): score for level, score in scores.items()}
        scores = [placed[cell] for cell in sorted(placed)]
    places = level_scores(varied[0], levels) if scores is None else _as_numbers(scores)
    if len(places) != len(levels) or len(np.unique(places[np.isfinite(places)])) != len(levels):
        raise AnovakitError(f"`scores` needs a different number for each level: {listing(map(label, levels))}.")
    polynomials = Poly((places - places.mean()) / places.std()).code_without_intercept(list(places)).matrix
    family: dict[str, _Coded] = {}
    for degree, weights in zip(_DEGREES, polynomials.T, strict=False):
        family[degree] = {(code,): weight for code, weight in enumerate(weights)}
    table = _test_family(model, method, where, family, adjust, Question())
    shown = ", ".join(f"{place:g}" for place in places)
    return Records({**table.columns, "scores": np.full(len(table), shown)}, table.keys)


def _as_numbers(scores: Sequence[float]) -> Array:
    return np.asarray(pd.to_numeric(np.ravel(scores), errors="coerce"), dtype=float)
