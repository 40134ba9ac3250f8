"""Pairwise comparisons, for every design."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from .. import limits
from ..aliases import Array, Label
from ..design.margins import Margins, check_size
from ..engines.adjust import adjust_p
from ..engines.fit import Fit
from ..engines.model import Model
from ..errors import AnovakitError, one_of
from ..io.columns import label
from ..methods.method import Comparisons, Method
from ..methods.ranks import Friedman, Kruskal
from ..methods.welch import Welch
from .combinations import combined, scale_of
from .grid import Grid
from .lookup import cell_codes
from .multiplicity import USUAL, Family, Question, adjusted, inferred_over
from .pair_sizes import check_effect, size_limits, standardised
from .records import Records, column

ProcedureName: TypeAlias = Literal[
    "auto", "tukey", "games-howell", "dunnett", "scheffe", "dunn", "wilcoxon", "lsd", "duncan", "dunnett-t3",
    "none", "bonferroni", "sidak", "holm", "fdr_bh",
]  # fmt: skip
_COLUMNS = (
    "estimate", "se", "statistic", "df", "p", "p_unadjusted", "ci_low", "ci_high", "effect_size", "effect_low",
    "effect_high",
)  # fmt: skip


class Procedure(NamedTuple):
    """A way to compare pairs: whose errors it uses, and how it adjusts."""

    adjustment: str
    own_errors: Method | None = None  # otherwise it inherits the report's
    unsuited: str = ""  # the error for a design that `own_errors` does not suit
    needs_t: bool = False  # it works on t statistics, where the others work on any p-values


_PROCEDURES = {
    "tukey": Procedure("tukey", needs_t=True),
    "games-howell": Procedure(
        "tukey", Welch(), 'Games-Howell needs factors with all their interactions and nothing else. Use "tukey".'
    ),
    "dunnett": Procedure("dunnett", needs_t=True),
    "scheffe": Procedure("scheffe", needs_t=True),
    "lsd": Procedure("none", needs_t=True),
    "duncan": Procedure("duncan", needs_t=True),
    "dunnett-t3": Procedure(
        "modulus", Welch(), 'Dunnett\'s T3 needs factors with all their interactions and nothing else. Use "tukey".'
    ),
    "dunn": Procedure(
        "holm", Kruskal(), '"dunn" needs the rows of a design with one between-subject factor. Use "holm".'
    ),
    "wilcoxon": Procedure(
        "holm", Friedman(), '"wilcoxon" needs the rows of a design with one within-subject factor. Use "holm".'
    ),
    **{name: Procedure(name) for name in ("none", "bonferroni", "sidak", "holm", "fdr_bh")},
}


@dataclass(frozen=True)
class Pairs:
    """Differences a - b, where a and b are cells of the `varied` factors."""

    where: Grid
    procedure: str
    records: Records
    errors: Method
    question: Question
    effect: str

    @property
    def varied(self) -> tuple[str, ...]:
        return self.where.varied


def _errors(model: Model, method: Method, procedure: Procedure) -> Method:
    """The method whose errors a procedure uses when it is asked for by name."""
    if procedure.own_errors:
        if not procedure.own_errors.suits(model.study):
            raise AnovakitError(procedure.unsuited)
        return procedure.own_errors
    return method.for_named_pairs if procedure.needs_t else method


def _positions(group: Margins, control: tuple[int, ...] | None) -> tuple[Array, Array]:
    """Which means of the family are compared with which."""
    if control is None:
        return np.triu_indices(len(group), 1)
    is_control = (group.codes[:, -len(control) :] == control).all(1)
    if not is_control.any():
        return np.empty(0, dtype=int), np.empty(0, dtype=int)
    others = np.flatnonzero(~is_control)
    return others, np.full(len(others), is_control.argmax())


def posthoc(
    model: Model,
    method: Method,
    where: Grid,
    name: str = "auto",
    control: Label | None = None,
    question: Question = USUAL,
    effect: str | None = None,
) -> Pairs:
    """With an `effect`, the sizes get their intervals."""
    one_of("method", name, ["auto", *_PROCEDURES])
    needs_means = question.ratio or question.margin is not None or effect in ("g", "dz")
    if name == "auto":
        errors = method.for_estimates if needs_means else method
        name = errors.usual_pairs(control is not None)
    else:
        errors = _errors(model, method, _PROCEDURES[name])
    if needs_means and errors.compares == "ranks":
        raise AnovakitError(
            f'Ratios, margins, g and dz are about means, and "{name}" here compares ranks. Leave `method=` out.'
        )
    check_effect(model, where.varied, effect or "d")
    adjustment = question.adjustment(_PROCEDURES[name].adjustment)
    reference = _reference(model, where, name, control)

    groups = where.families()
    count = sum(len(group) - 1 if reference else len(group) * (len(group) - 1) // 2 for group in groups)
    limits.at_most(count, limits.PAIRS, "pairs", "Compare with one level (`control=`), or ask for `means`.")
    compared = [(group, pairs) for group in groups if len((pairs := _positions(group, reference))[0])]
    if not compared:
        raise AnovakitError("No two of these levels stand side by side, so there is no pair. Change `by=`.")
    if own := errors.own_pairs(model, *compared[0][1]):
        results = [_of_own_pairs(own, adjustment, question)]
    else:
        results = _of_functions(model, errors, compared, adjustment, question, effect)

    if adjustment != _PROCEDURES[name].adjustment and any(len(first) > 1 for _, (first, _) in compared):
        name = adjustment
    about = {"method": name, "scale": errors.pair_scale or scale_of(model, question.ratio)}
    parts = []
    for (group, (first, second)), columns in zip(compared, results, strict=True):
        cells = column([model.study.cell(where.varied, codes) for codes in group.codes[:, len(where.fixed) :]])
        unknown = np.full(len(first), np.nan)
        ordered = {key: columns.pop(key, unknown) for key in _COLUMNS} | {
            key: np.full(len(first), text) for key, text in about.items()
        }
        parts.append({"a": cells[first], "b": cells[second], **ordered, **columns})
    return Pairs(where, name, where.records([group for group, _ in compared], parts), errors, question, effect or "d")


def _reference(model: Model, where: Grid, name: str, control: Label | None) -> tuple[int, ...] | None:
    adjustment = _PROCEDURES[name].adjustment
    if adjustment == "dunnett" and control is None:
        first_level = label(model.study.levels[where.varied[0]][0])
        raise AnovakitError(f'Dunnett compares each level with one. Name it: control="{first_level}".')
    if adjustment in ("tukey", "duncan", "modulus") and control is not None:
        raise AnovakitError(f'"{name}" adjusts for all pairs. With `control=`, use "dunnett" or "holm".')
    return None if control is None else cell_codes(model.study, where.varied, control)


def _of_own_pairs(own: Comparisons, adjustment: str, question: Question) -> dict[str, Array]:
    if question.side:
        raise AnovakitError('The signed-rank tests here are two-sided. For one-sided t tests pass method="lsd".')
    columns = {"estimate": own.estimates.value, "statistic": own.statistic, "effect_size": own.effect_size}
    return columns | {"p": adjust_p(own.p, adjustment), "p_unadjusted": own.p}


def _of_functions(
    model: Model,
    errors: Method,
    compared: list[tuple[Margins, tuple[Array, Array]]],
    adjustment: str,
    question: Question,
    effect: str | None,
) -> list[dict[str, Array]]:
    fit = errors.fit(model)
    alpha = model.options.alpha
    families = [_family(model, fit, group, *pairs, question.ratio) for group, pairs in compared]
    results = inferred_over(fit, families, adjustment, alpha, question)
    for (group, pairs), family, columns in zip(compared, families, results, strict=True):
        columns["p_unadjusted"], _ = adjusted(fit, family, "none", alpha, question.side)
        if errors.compares == "ranks":  # a difference of ranks gets no interval
            del columns["ci_low"], columns["ci_high"]
        if (size := errors.pair_size(model, columns["statistic"])) is not None:
            columns["effect_size"] = size
            continue
        differences = _family(model, fit, group, *pairs, False).estimates if question.ratio else family.estimates
        columns["effect_size"] = standardised(model, fit, group, pairs, differences, effect or "d")
        if effect:
            unit = standardised(model, fit, group, pairs, replace(differences, value=differences.se), effect)
            columns["effect_low"], columns["effect_high"] = size_limits(differences, alpha, unit)
    return results


def _family(model: Model, fit: Fit, group: Margins, first: Array, second: Array, ratio: bool) -> Family:
    check_size(model.design, len(first))
    estimates, functions = combined(model, fit, group, lambda values: values[first] - values[second], ratio)
    estimable = ~np.isnan(estimates.value)
    lower_ones = np.bincount(np.where(estimates.value > 0, first, second)[estimable], minlength=len(group))
    spans = np.maximum(np.abs(lower_ones[first] - lower_ones[second]) + 1, 2)
    return Family(estimates, functions, len({*first[estimable], *second[estimable]}), spans)
