"""Pairwise comparisons and compact letter displays, for every design."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from .. import limits
from ..aliases import Array, Label, Names
from ..design.margins import Margins
from ..engines.adjust import adjust_p
from ..engines.model import Model
from ..errors import AnovakitError, one_of
from ..io.columns import label
from ..methods.method import Method
from ..methods.ranks import Friedman, Kruskal
from ..methods.welch import Welch
from .lookup import cell_codes, compared, families
from .means import scale_of
from .multiplicity import adjusted, finite
from .records import Records, column, keyed, stacked

ProcedureName: TypeAlias = Literal[
    "auto", "tukey", "games-howell", "dunnett", "scheffe", "dunn", "wilcoxon",
    "none", "bonferroni", "sidak", "holm", "fdr_bh",
]  # fmt: skip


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

    varied: tuple[str, ...]
    procedure: str
    records: Records
    errors: Method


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
    factor: Names,
    by: Names = None,
    name: str = "auto",
    control: Label | None = None,
    slope: Array | None = None,
) -> Pairs:
    """Compare means or, given the derivative of the covariate products, slopes."""
    study = model.study
    varied, fixed = compared(model.design, factor, by)
    one_of("method", name, ["auto", *_PROCEDURES])
    errors = method if name == "auto" else _errors(model, method, _PROCEDURES[name])
    if name == "auto":
        name = method.usual_pairs(control is not None)
    procedure = _PROCEDURES[name]
    if procedure.adjustment == "dunnett" and control is None:
        first_level = label(study.levels[varied[0]][0])
        raise AnovakitError(f'Dunnett compares each level with one. Name it: control="{first_level}".')
    if procedure.adjustment == "tukey" and control is not None:
        raise AnovakitError(f'"{name}" adjusts for all pairs. With `control=`, use "dunnett" or "holm".')
    reference = None if control is None else cell_codes(study, varied, control)
    groups = families(model.design, varied, fixed, slope)
    scale = errors.pair_scale or scale_of(model.plan)
    count = sum(len(group) - 1 if reference else len(group) * (len(group) - 1) // 2 for group in groups)
    limits.at_most(count, limits.PAIRS, "pairs", "Compare with one level (`control=`), or ask for `means`.")

    keys = []
    parts = []
    for group in groups:
        first, second = _positions(group, reference)
        if len(first):
            cells = column([study.cell(varied, codes) for codes in group.codes[:, len(fixed) :]])
            results = _family(model, errors, procedure.adjustment, group, first, second)
            about = {"method": np.full(len(first), name), "scale": np.full(len(first), scale)}
            parts.append({"a": cells[first], "b": cells[second], **results, **about})
            keys.append(group.codes[first, : len(fixed)])
    if not parts:
        raise AnovakitError("No two of these levels stand side by side, so there is no pair. Change `by=`.")
    return Pairs(varied, name, keyed(study, fixed, np.vstack(keys), stacked(parts)), errors)


def _family(
    model: Model, errors: Method, adjustment: str, group: Margins, first: Array, second: Array
) -> dict[str, Array]:
    comparisons = errors.compare(model, group, first, second)
    estimates = comparisons.estimates
    margin = np.full(len(first), np.nan)  # a difference of ranks gets no interval
    if comparisons.functions is None:
        p = adjust_p(comparisons.p, adjustment)
    else:
        estimable = ~np.isnan(estimates.value)
        levels = len({*first[estimable], *second[estimable]})
        alpha = model.options.alpha
        p, critical = adjusted(errors.fit(model), comparisons.functions, estimates, adjustment, alpha, levels)
        if errors.compares == "means":
            margin = np.where(np.isnan(p), np.nan, critical * estimates.se)
    return {
        "estimate": estimates.value,
        "se": estimates.se,
        "statistic": comparisons.statistic,
        "df": finite(estimates.df),
        "p": p,
        "p_unadjusted": comparisons.p,
        "ci_low": estimates.value - margin,
        "ci_high": estimates.value + margin,
        "effect_size": comparisons.effect_size,
    }
