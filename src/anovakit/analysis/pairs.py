"""Pairwise comparisons and compact letter displays, for every design."""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from .. import limits
from ..aliases import Array
from ..engines import adjust, maxima
from ..engines.distributions import t_tails
from ..engines.fit import Fit
from ..engines.grid import Margins, check_size
from ..engines.letters import letters as letter_groups
from ..engines.ranks import signed_rank
from ..errors import AnovakitError, one_of
from ..io.columns import label
from . import policy
from .findings import Findings, keyed
from .means import means, unit_variance
from .options import RANKED
from .selection import cell_codes, compared, families

METHODS = ("auto", "tukey", "games-howell", "dunnett", "scheffe", "dunn", "wilcoxon", *adjust.SIMPLE)
COLUMNS = ("a", "b", "estimate", "se", "statistic", "df", "p", "p_unadjusted", "ci_low", "ci_high", "effect_size")


def default_method(found: Findings, names: tuple[str, ...], control: Any = None) -> str:
    if found.method in RANKED:
        return "dunn" if found.method == "kruskal" else "wilcoxon"
    if control is not None:
        return "dunnett"
    if set(names) & set(found.plan.within):
        return "holm"
    return "games-howell" if found.method == "welch" else "tukey"


def basis(found: Findings, method: str) -> str:
    """The analysis whose errors the comparisons use: the report's, unless the named method has its own."""
    plan = found.plan
    if method == "games-howell" and policy.robust_method(plan) != "welch":
        raise AnovakitError('Games-Howell needs factors with all their interactions and nothing else. Use "tukey".')
    if method in ("dunn", "wilcoxon"):
        ranks = "kruskal" if method == "dunn" else "friedman"
        if policy.rank_method(plan) != ranks or found.study.rows is None:
            kind = "between" if method == "dunn" else "within"
            raise AnovakitError(f'"{method}" needs the rows of a design with one {kind}-subject factor. Use "holm".')
        return ranks
    if method == "tukey" and found.method in ("welch", *RANKED):
        return "classical"
    if found.method == "friedman" and method not in adjust.SIMPLE:
        return "classical"
    return "welch" if method == "games-howell" else found.method


def adjusted(fit: Fit, functions: Array, method: str, alpha: float, levels: int = 0) -> dict[str, Array]:
    """Estimates, tests and intervals of one family of linear functions, among `levels` means."""
    estimate, (variance, df) = fit.estimate(functions)[0], (values[0] for values in fit.precision(functions))
    se = np.sqrt(variance)
    t = np.where(se > 0, estimate / se, np.nan)
    df = np.where(np.isnan(estimate), np.nan, df)
    known = ~np.isnan(t)
    if method in adjust.SIMPLE or (known.sum() < 2 and method != "scheffe"):
        p, critical = adjust.simple(t, df, method if method in adjust.SIMPLE else "none", alpha)
    elif method == "scheffe":
        p, critical = adjust.scheffe(t, df, max(1, levels - 1), alpha)
    elif method == "dunnett":
        correlation = fit.covariance(functions[known])[0] / np.outer(se[known], se[known])
        p, critical = adjust.by_maximum(t, df, maxima.family(correlation), alpha)
    else:
        p, critical = adjust.by_maximum(t, df, maxima.all_pairs(levels), alpha)
    return {
        "estimate": estimate,
        "se": se,
        "statistic": t,
        "df": np.where(np.isinf(df), np.nan, df),
        "p": p,
        "p_unadjusted": t_tails(t, df),
        "ci_low": estimate - critical * se,
        "ci_high": estimate + critical * se,
    }


def posthoc(
    found: Findings, factor: Any, by: Any = None, method: str = "auto", control: Any = None, slope: Array | None = None
) -> pd.DataFrame:
    """Compare means or, given the derivative of the covariate products, slopes."""
    study, design = found.study, found.model.design
    names, fixed = compared(design, factor, by)
    one_of("method", method, METHODS)
    method = default_method(found, names, control) if method == "auto" else method
    if method == "dunnett" and control is None:
        raise AnovakitError(
            f'Dunnett compares each level with one. Name it: control="{label(study.levels[names[0]][0])}".'
        )
    if control is not None and method in ("tukey", "games-howell"):
        raise AnovakitError(f'"{method}" adjusts for all pairs. With `control=`, use "dunnett" or "holm".')
    reference = None if control is None else cell_codes(study, names, control)
    groups, errors = families(design, names, fixed, slope), basis(found, method)
    count = sum(len(g.codes) - 1 if reference else len(g.codes) * (len(g.codes) - 1) // 2 for g in groups)
    limits.at_most(count, limits.PAIRS, "pairs", "Compare with one level (`control=`), or ask for `means`.")
    keys, parts = [], []
    for group in groups:
        cells = [tuple(row) for row in group.codes[:, len(fixed) :].tolist()]
        a, b = np.triu_indices(len(cells), 1)
        if reference is not None:
            b = np.array([cells.index(reference)] * (len(cells) - 1) if reference in cells else [], dtype=int)
            a = np.delete(np.arange(len(cells)), b[:1]) if len(b) else b
        if len(a):
            shown = [study.values(names, np.array(cell)) for cell in cells]
            levels = pd.Series([v[0] if len(v) == 1 else ", ".join(map(label, v)) for v in shown], dtype=object)
            part = _family(found, errors, method, group, a, b)
            parts.append({"a": levels.to_numpy()[a], "b": levels.to_numpy()[b]} | part)
            keys.append(group.codes[a, : len(fixed)])
    if not parts:
        raise AnovakitError("No two of these levels stand side by side, so there is no pair. Change `by=`.")
    columns: dict[str, Any] = {name: np.concatenate([part[name] for part in parts]) for name in COLUMNS}
    columns |= {"a": columns["a"].tolist(), "b": columns["b"].tolist(), "method": method}
    return keyed(study, fixed, np.vstack(keys), columns)


def _family(found: Findings, errors: str, method: str, group: Margins, a: Array, b: Array) -> dict[str, Array]:
    design, nan = found.model.design, np.full(len(a), np.nan)
    method = "holm" if method in ("dunn", "wilcoxon") else method
    if errors == "friedman":
        y = found.study.bound.rows.y[0]
        estimate, statistic, p, size = np.array([signed_rank(y[:, i] - y[:, j]) for i, j in zip(a, b, strict=True)]).T
        result = {"estimate": estimate, "statistic": statistic, "p_unadjusted": p, "effect_size": size}
        return dict.fromkeys(COLUMNS[2:], nan) | result | {"p": adjust.adjust_p(p, method)}
    check_size(design, len(a))
    rows = group.rows
    functions = design.coordinates(rows[a] - rows[b])
    usable = ~np.isnan(functions[:, 0, 0])
    levels = len({*a[usable], *b[usable]})
    result = adjusted(found.model.fit(errors), functions, method, found.options.alpha, levels)
    if errors == "kruskal":
        return result | {"ci_low": nan, "ci_high": nan, "effect_size": result["statistic"] / np.sqrt(found.study.n)}
    variance = unit_variance(found, errors, group)
    return result | {"effect_size": result["estimate"] / np.sqrt((variance[a] + variance[b]) / 2)}


def letters(found: Findings, factor: Any, by: Any = None, method: str = "auto") -> pd.DataFrame:
    design = found.model.design
    names, fixed = compared(design, factor, by)
    table, p = means(found, names, fixed), iter(posthoc(found, names, fixed, method)["p"])
    estimates, shown = iter(table["mean"]), []
    for group in families(design, names, fixed):
        values = np.array([next(estimates) for _ in group.codes])
        pairs = combinations(range(len(values)), 2)
        different = [pair for pair in pairs if next(p) < found.options.alpha]
        order = [i for i in np.argsort(-values, kind="stable") if not np.isnan(values[i])]
        found_letters = letter_groups(order, different)
        shown += [found_letters.get(i, "") for i in range(len(values))]
    return table.assign(letters=shown)
