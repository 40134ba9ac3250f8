"""Assumption checks, for any number of outcomes at once."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy import special, stats

from ..aliases import Array
from ..design.reduce import Cells, cell_medians, summarise
from ..engines.distributions import f_tail
from ..engines.repeated import sphericity
from ..formula.terms import Term, spell
from . import policy
from .guards import flat_cells, has_small_blocks
from .model import Model

SHAPIRO_MOST = 5_000
FEWEST_TO_STANDARDISE = 8


@dataclass(frozen=True)
class Check:
    """Statistics are (m,), and NaN where `skipped` applies."""

    name: str
    term: str
    statistic: Array
    df1: float
    df2: float
    p: Array
    skipped: str = "no_variation"
    facts: dict[str, Any] = field(default_factory=dict)


def not_run(name: str, term: str, outcomes: int, why: str) -> Check:
    return Check(name, term, np.full(outcomes, np.nan), np.nan, np.nan, np.full(outcomes, np.nan), why)


def _why_no_rows(model: Model) -> str | None:
    return "needs_rows" if model.study.rows is None else "exact_fit" if model.exact.all() else None


def shape(model: Model) -> list[Check]:
    """Normality of the residuals; with repeated measures, within and then between subjects."""
    plan, cells = model.plan, model.study.cells
    if why := _why_no_rows(model):
        return [not_run("shapiro", "residuals", model.outcomes, why)]
    if plan.is_mixed_model:
        fit: Any = model.fit("mixed")
        return [_shapiro("residuals", (fit.residuals / fit.residual_sd)[None])]
    values = model.residuals[..., 0]
    # A cell's own SD bounds its residuals (three values lie on a circle), which Shapiro-Wilk takes for light tails.
    few_cells = 1.22 * model.study.n**0.5 <= 1.5 * (cells.n.mean() + 1)
    if plan.is_factorial and cells.n.min() >= FEWEST_TO_STANDARDISE and few_cells:
        sd = np.sqrt(cells.rest[..., 0, 0] / (cells.n - 1))
        values = values / np.where(flat_cells(model), np.nan, sd).repeat(cells.n, axis=1)
    if not plan.repeated:
        return [_shapiro("residuals", values)]
    within = model.residuals[..., 1:]
    within = within if within.shape[2] == 1 else within @ cells.basis[:, 1:].T
    if model.study.n >= 8:  # so that unequal spread among the cells is not taken for heavy tails
        sd = within.std(1, keepdims=True)
        within = within / np.where(sd > 1e-9 * sd.max(2, keepdims=True), sd, np.nan)
    checks = [_shapiro("residuals", within.reshape(model.outcomes, -1))]
    if plan.coded_terms:
        return [*checks, _shapiro("subject means", values)]
    candidate = plan.is_one_way and model.study.n <= policy.FEW_SUBJECTS and (checks[0].p < policy.CLEARLY).any()
    return checks + _exchangeable(model) if candidate else checks


def _exchangeable(model: Model) -> list[Check]:
    """What Friedman's test assumes, checked on ranks, since Mauchly's test itself fails without normality."""
    y, cells, term = model.study.bound.rows.y, model.study.cells, spell(model.plan.repeated)
    (m, n, w), aligned = y.shape, y - np.median(y, axis=1, keepdims=True)
    aligned = (aligned / np.abs(aligned).max((1, 2), keepdims=True)).round(10)  # ties survive rounding error
    ranks = stats.rankdata(np.abs(aligned), axis=2)
    statistic = np.nan_to_num(n * np.square(ranks.mean(1) - (w + 1) / 2).sum(1) / ranks.var(2, ddof=1).mean(1))
    checks = [Check("rank_spread", term, statistic, w - 1, np.nan, special.chdtrc(w - 1, statistic))]
    if w > 2:
        ranked = summarise(
            stats.rankdata(aligned.reshape(m, -1), axis=1).reshape(y.shape), cells.codes, cells.n, cells.basis
        )
        found = sphericity(ranked.rest[:, 0, 1:, 1:], n - 1, w)
        checks.append(Check("rank_sphericity", term, found.W, w * (w - 1) / 2 - 1, np.nan, found.p, "few_subjects"))
    return checks


def _shapiro(term: str, values: Array) -> Check:
    """NaN marks residuals to leave out."""
    known = ~np.isnan(values)
    count = known.sum(1)
    values = values if known.all() else np.where(known, values, 0)
    unit = values - (values.sum(1) / count)[:, None] * known
    unit /= np.sqrt(np.vecdot(unit, unit) / count)[:, None]
    squares = unit * unit
    facts = {"skewness": np.vecdot(squares, unit) / count, "kurtosis": np.vecdot(squares, squares) / count - 3}
    if not 3 <= values.shape[1] <= SHAPIRO_MOST:
        return replace(not_run("shapiro", term, len(values), "too_many" if count.max() > 3 else "too_few"), facts=facts)
    statistic, p = stats.shapiro(np.where(known, unit, np.nan), axis=1, nan_policy="omit")
    return Check("shapiro", term, statistic, np.nan, np.nan, p, facts=facts)


def spread(model: Model) -> list[Check]:
    """Equal variances, and between groups of subjects equal covariances."""
    study, plan, cells = model.study, model.plan, model.study.cells
    if plan.is_mixed_model or not plan.coded_terms:
        return []
    term, why, checks = spell(plan.coded), _why_no_rows(model), []
    replicated = 2 * cells.n[cells.n >= 3].sum() >= study.n
    if plan.coded and study.spread is not None and replicated:
        checks.append(_levene(term, study.spread, cells))
    elif plan.coded and (why or (plan.is_factorial and not replicated)):
        skipped = not_run("levene", term, model.outcomes, why or "small_cells")
        checks.append(replace(skipped, facts={"ratio": _sd_ratio(cells)}) if why == "needs_rows" else skipped)
    elif plan.coded and replicated:
        checks.append(levene(term, model.residuals[..., :1], cells.n))
    elif plan.coded:
        checks += _levene_by_factor(model) or [not_run("levene", term, model.outcomes, "small_cells")]
    if plan.repeated:
        return [*checks, _box(model, term)] if plan.coded else checks
    if plan.covariates:
        checks.append(_breusch_pagan(model))
    return checks


def levene(term: str, values: Array, n: Array) -> Check:
    """Brown and Forsythe's version, on (m, rows, 1) values sorted by group."""
    deviations = np.abs(values - cell_medians(values, n).repeat(n, axis=1))
    return _levene(term, *(summarise(x, np.empty(0), n, np.eye(1)) for x in (deviations, values)))


def _levene(term: str, deviations: Cells, values: Cells) -> Check:
    within, df1, df2 = deviations.rest[..., 0, 0].sum(1), len(values.n) - 1, values.n.sum() - len(values.n)
    between = (deviations.total[:, 0] - within).clip(0)
    statistic = np.where(within > 1e-20 * values.total[:, 0], between / df1 / (within / df2), np.nan)
    return Check("levene", term, statistic, df1, df2, f_tail(statistic, df1, df2), facts={"ratio": _sd_ratio(values)})


def _sd_ratio(cells: Cells) -> Array:
    sd = np.sqrt(cells.scatter[..., 0, 0] / (cells.n - 1))
    return np.fmax.reduce(sd, axis=1) / np.fmin.reduce(sd, axis=1)


def _levene_by_factor(model: Model) -> list[Check]:
    """For unreplicated cells, as in a blocked design: the residuals by each factor that has enough of them."""
    checks = []
    for name in model.plan.coded:
        codes = model.study.bound.rows.codes[name]
        if np.bincount(codes).min() >= 5:
            checks.append(levene(name, model.residuals[:, codes.argsort(kind="stable"), :1], np.bincount(codes)))
    return checks


def _breusch_pagan(model: Model) -> Check:
    """Koenker's version: n times the R-squared of the squared residuals on the predictors."""
    design, n = model.design, model.study.n
    if why := _why_no_rows(model) or ("small_cells" if has_small_blocks(model) else None):
        return not_run("breusch_pagan", "residuals", model.outcomes, why)
    squares = model.residuals[..., 0] ** 2 / model.pooled.sigma[:, 0]
    squares -= squares.mean(1, keepdims=True)
    fitted = design.project(squares)
    explained, total = np.square(fitted).sum(1), np.vecdot(squares, squares)
    if not design.has_constant:
        explained += (fitted @ design.constant) ** 2 / (n - design.constant @ design.constant)
    statistic, df = (np.where(total > 1e-16 * n, n * explained / total, np.nan), design.rank - design.has_constant)
    return Check("breusch_pagan", "residuals", statistic, df, np.nan, special.chdtrc(df, statistic))


def _box(model: Model, term: str) -> Check:
    """Box's M, by its chi-squared approximation."""
    cells = model.study.cells
    w, groups, df = len(cells.basis), len(cells.n), cells.n - 1.0 - cells.z_mean.shape[1]
    if df.min() < w:
        return not_run("box_m", term, model.outcomes, "few_subjects")
    sign, each = np.linalg.slogdet(cells.rest / df[:, None, None])
    m = df.sum() * np.linalg.slogdet(cells.rest.sum(1) / df.sum()).logabsdet - each @ df
    shrink = ((1 / df).sum() - 1 / df.sum()) * (2 * w**2 + 3 * w - 1) / (6 * (w + 1) * (groups - 1))
    statistic = np.where((sign > 0).all(1) & (shrink < 1), m.clip(0) * (1 - shrink), np.nan)
    df1 = (groups - 1) * w * (w + 1) / 2
    return Check("box_m", term, statistic, df1, np.nan, special.chdtrc(df1, statistic))


def mauchly(model: Model) -> list[Check]:
    checks = []
    for term, hypothesis in model.hypotheses.items():
        if (d := len(hypothesis.within)) > 1:
            found = model.sphericity(hypothesis)
            why = "few_subjects" if model.pooled.df < d else "no_variation"
            df = d * (d + 1) / 2 - 1
            checks.append(Check("mauchly", spell(term), found.W, df, np.nan, found.p, why, {"epsilon": found.gg}))
    return checks


def curvature(model: Model) -> list[Check]:
    """Tukey's one-df test, which is also RESET: do the squared fitted values add anything?"""
    plan, df = model.plan, model.pooled.df - 1
    if plan.is_factorial or plan.within or plan.is_mixed_model or not model.design.has_constant:
        return []
    if why := _why_no_rows(model) or ("too_few" if df < 1 else None):
        return [not_run("curvature", "fitted values", model.outcomes, why)]
    errors = model.residuals[..., 0]
    fitted = model.study.bound.rows.y[..., 0] - model.study.cells.shift[:, None] - errors
    fitted -= fitted.mean(1, keepdims=True)
    squares = np.square(fitted / fitted.std(1, keepdims=True))
    total = np.vecdot(squares, squares)
    new = total - np.square(model.design.project(squares)).sum(1)
    gain = np.where(new > 1e-9 * total, np.vecdot(errors, squares) ** 2 / new, np.nan)
    statistic = gain / ((np.vecdot(errors, errors) - gain).clip(0) / df)
    return [Check("curvature", "fitted values", statistic, 1, df, f_tail(statistic, 1, df), "saturated")]


def with_terms(model: Model, added: list[Term]) -> Model:
    """The model with further terms, which must need no new product of covariates."""
    order = list(model.plan.formula.variables)
    terms = dict.fromkeys(model.plan.terms + tuple(tuple(sorted(term, key=order.index)) for term in added))
    return Model(replace(model.study, plan=replace(model.plan, terms=tuple(terms))), model.options)


def slopes(model: Model) -> list[Check]:
    """ANCOVA's equal slopes: for each covariate that has one slope for all, the gain from one for each group."""
    plan, checks = model.plan, []
    groups = [term for term in plan.coded_terms if set(term) <= set(plan.coded)]
    for name in plan.covariates if groups and not plan.is_mixed_model else ():
        if [term for term in plan.coded_terms if name in term] != [(name,)]:
            continue
        if model.study.n < 3 * model.design.rank // 2 + 2 or model.design.rank > 300:
            checks.append(not_run("slopes", name, model.outcomes, "small_cells"))
            continue
        wider = with_terms(model, [(*term, name) for term in groups])
        df1, df2 = model.pooled.df - wider.pooled.df, wider.pooled.df
        error = wider.pooled.sigma[:, 0, 0]
        gain = (model.pooled.sigma[:, 0, 0] * model.pooled.df - error * df2).clip(0)
        statistic = np.where(model.exact | (df1 == 0), np.nan, gain / df1 / error)
        p = f_tail(statistic, df1, df2)
        checks.append(Check("slopes", name, statistic, df1, df2, p, "small_cells", {"groups": groups}))
    return checks
