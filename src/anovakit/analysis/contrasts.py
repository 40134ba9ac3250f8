"""Contrasts by level name, polynomial trends and slopes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import product
from math import prod
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from patsy.contrasts import Poly

from ..aliases import Array
from ..design.study import Study
from ..engines import adjust as adjustments
from ..engines import grid
from ..errors import AnovakitError, listing, one_of
from ..io.columns import label, tidy
from ..io.spelling import embedded_numbers
from .checks import with_terms
from .findings import Findings, keyed
from .options import RANKED
from .pairs import adjusted
from .pairs import posthoc as pairs_of
from .selection import cell_codes, compared, factors_named, families, resolve

Weights = dict[tuple[int, ...], float]
COLUMNS = ("estimate", "se", "statistic", "df", "p", "ci_low", "ci_high")
_DEGREES = ("linear", "quadratic", "cubic", "quartic", "quintic", "sextic")


def contrast(found: Findings, factor: Any, weights: Any, by: Any = None, adjust: str = "bonferroni") -> pd.DataFrame:
    names, fixed = compared(found.model.design, factor, by)
    is_family = (
        isinstance(weights, Mapping) and weights and all(isinstance(w, Mapping | list) for w in weights.values())
    )
    family = {}
    for name, given in weights.items() if is_family else [(None, weights)]:
        parsed = _weights(found.study, names, given)
        title = (
            _spell(found.study, names, parsed) + " (mean ranks)" * (found.method in RANKED)
            if name is None
            else str(name)
        )
        is_contrast = abs(sum(parsed.values())) <= 1e-8 * sum(map(abs, parsed.values()))
        family[title if is_contrast else f"{title} (linear combination)"] = parsed
    return _test_family(found, names, fixed, family, adjust)


def _weights(study: Study, names: tuple[str, ...], given: Any) -> Weights:
    """From {cell: weight}, or for an interaction contrast a list with one {level: weight} for each factor."""
    if isinstance(given, list) and len(given) == len(names) and all(isinstance(part, Mapping) for part in given):
        parts = [_weights(study, (name,), part).items() for name, part in zip(names, given, strict=True)]
        return {sum((cell for cell, _ in pick), ()): prod(w for _, w in pick) for pick in product(*parts)}
    numeric = isinstance(given, Mapping) and all(isinstance(w, Real) and np.isfinite(float(w)) for w in given.values())
    if not numeric or not any(given.values()):
        first, second = (label(level) for level in study.levels[names[0]][:2])
        raise AnovakitError(f'Give weights by level, not all zero, such as {{"{first}": 1, "{second}": -1}}.')
    parsed = {cell_codes(study, names, cell): float(weight) for cell, weight in given.items()}
    if len(parsed) < len(given):
        raise AnovakitError("The weights name one level twice. Give each level once.")
    return {cell: weight for cell, weight in parsed.items() if weight}


def _spell(study: Study, names: tuple[str, ...], weights: Weights) -> str:
    text = ""
    for cell, weight in weights.items():
        level = ", ".join(map(label, study.values(names, np.array(cell))))
        size = "" if abs(weight) == 1 else f"{abs(weight):.3g}·"
        text += f" {'+' if weight > 0 else '-'} {size}{level if len(names) == 1 else f'({level})'}"
    return text.removeprefix(" + ").strip()


def _test_family(
    found: Findings, names: tuple[str, ...], fixed: tuple[str, ...], family: dict[str, Weights], adjust: str
) -> pd.DataFrame:
    one_of("adjustment", adjust, (*adjustments.SIMPLE, "scheffe"))
    design, keys, parts = found.model.design, [], []
    for group in families(design, names, fixed):
        cells = [tuple(row) for row in group.codes[:, len(fixed) :].tolist()]
        matrix = np.array([[weights.get(cell, 0.0) for cell in cells] for weights in family.values()])
        functions = design.coordinates(np.tensordot(matrix, group.rows, 1))
        functions[[not set(weights) <= set(cells) for weights in family.values()]] = np.nan
        # Scheffé's bound covers every contrast of the levels, and every combination if one is no contrast.
        levels = len(cells) + (np.abs(matrix.sum(1)) > 1e-8 * np.abs(matrix).sum(1)).any()
        parts.append(adjusted(found.fit, functions, adjust, found.options.alpha, levels))
        keys.append(group.codes[[0] * len(family), : len(fixed)])
    columns = {name: np.concatenate([part[name] for part in parts]) for name in COLUMNS}
    return keyed(found.study, fixed, np.vstack(keys), {"contrast": list(family) * len(parts), **columns})


def level_scores(levels: Sequence[Any]) -> Array:
    """Where the levels lie: their numbers, days, or the number in labels like "week 4"; else evenly spaced."""
    if all(isinstance(level, date | timedelta) for level in levels):
        return np.array([(level - levels[0]) / timedelta(days=1) for level in levels])
    return np.array(embedded_numbers([label(level) for level in levels]) or range(len(levels)), dtype=float)


def trend(found: Findings, factor: Any, by: Any = None, scores: Any = None, adjust: str = "none") -> pd.DataFrame:
    names, fixed = compared(found.model.design, factor, by)
    if len(names) > 1:
        raise AnovakitError("A trend runs along one factor. Put the others in `by=`.")
    levels = found.study.levels[names[0]]
    if isinstance(scores, Mapping):
        placed = {cell_codes(found.study, names, level): score for level, score in scores.items()}
        scores = [placed[cell] for cell in sorted(placed)]
    at = level_scores(levels) if scores is None else pd.to_numeric(np.ravel(scores), errors="coerce").astype(float)
    if len(np.unique(at[np.isfinite(at)])) != len(levels) or len(at) != len(levels):
        raise AnovakitError(f"`scores` needs a different number for each level: {listing(map(label, levels))}.")
    matrix = Poly((at - at.mean()) / at.std()).code_without_intercept(list(at)).matrix
    family: dict[str, Weights] = {
        name: {(i,): w for i, w in enumerate(column)} for name, column in zip(_DEGREES, matrix.T, strict=False)
    }
    return _test_family(found, names, fixed, family, adjust)


def slopes(found: Findings, covariate: Any = None, by: Any = None, pairs: bool = False) -> pd.DataFrame:
    covariates, plan = found.study.covariates, found.plan
    valid = tuple(covariates.means)
    if covariate is None and len(valid) != 1:
        raise AnovakitError(
            f"Name the covariate whose slopes you want. The model has {listing(valid, quote='`') or 'none'}."
        )
    name = valid[0] if covariate is None else resolve("covariate", tidy(covariate), valid)
    own = [
        term
        for term in plan.terms
        if any(name in covariates.variables[v].columns for v in term if v in plan.covariates)
    ]
    modelled = tuple(f for f in plan.factors if any(f in term for term in own))
    names = factors_named(found.study, by) if by is not None else modelled or plan.factors
    if not set(names) <= set(modelled):
        found = _with_separate_slopes(found, [term for term in own if not set(term) & set(plan.factors)], names)
    # The slope at the covariate's mean, by a central difference, which is exact up to squares.
    centre = covariates.means[name]
    spread = (
        np.sqrt(np.square(found.study.cells.root).sum() / found.study.n)
        if found.study.rows is None
        else found.study.rows.numbers[name].std()
    )
    low, high = centre - 1e-4 * spread, centre + 1e-4 * spread
    change = (covariates.at_means(**{name: high}) - covariates.at_means(**{name: low})) / (high - low)
    if pairs:
        return pairs_of(found, names, slope=change).drop(columns="effect_size")
    at = grid.margins(found.model.design, names, change)
    columns = adjusted(found.means_fit, found.model.design.coordinates(at.rows), "none", found.options.alpha)
    return keyed(found.study, names, at.codes, {"slope": columns["estimate"]} | {c: columns[c] for c in COLUMNS[1:]})


def _with_separate_slopes(found: Findings, terms: list[tuple[str, ...]], names: tuple[str, ...]) -> Findings:
    """The same analysis with the interactions that let slopes differ."""
    groups = [term for term in found.plan.terms if set(term) <= set(names)]
    wider = with_terms(found.model, [group + term for group in groups for term in terms])
    if wider.pooled.df < 1:
        raise AnovakitError("There are too few rows for a slope in each group. Name fewer factors in `by=`.")
    return Findings(replace(found.analysis, model=wider))
