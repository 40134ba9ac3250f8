"""The model seen as a regression: coefficients in any coding, the design matrix and overall fit."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy import linalg

from .. import limits
from ..aliases import Array
from ..design.coding import Coding
from ..design.matrix import Design
from ..design.reduce import r_factor
from ..engines import grid
from ..engines.hypotheses import overall
from ..errors import AnovakitError, one_of
from ..formula.terms import spell
from ..io.columns import label
from .findings import Findings
from .pairs import adjusted
from .selection import factors_named, level_code

CODINGS = ("treatment", "sum", "weighted", "means", "standardized")


def _codings(found: Findings, scheme: str, reference: Any) -> tuple[Coding, Coding]:
    """The codings of the between and the within factors."""
    study, plan = found.study, found.plan
    if reference is not None and not isinstance(reference, Mapping):
        if len(plan.factors) != 1:
            raise AnovakitError('Say whose level the reference is: reference={"factor": "level"}.')
        reference = {plan.factors[0]: reference}
    names = [factors_named(study, name)[0] for name in reference or {}]
    omitted = {
        name: level_code(study, name, level) for name, level in zip(names, (reference or {}).values(), strict=True)
    }
    within = tuple(term for size in range(len(plan.repeated) + 1) for term in combinations(plan.repeated, size))
    between = Coding(study, plan.coded, found.model.design.terms, scheme, omitted)
    return between, Coding(study, plan.repeated, within, scheme, omitted)


def _names(found: Findings, between: Coding, within: Coding) -> tuple[list[str], Array]:
    """Column names in the formula's order, and where each stands among between-by-within columns."""
    variables, terms = list(found.plan.formula.variables), [set(), *map(set, found.plan.terms)]
    parts = [b | w for b in between.names() for w in within.names()]
    order = np.argsort([terms.index({*b, *w}) for b in between.terms for w in within.terms], kind="stable")
    return [":".join(parts[i][v] for v in variables if v in parts[i]) or "Intercept" for i in order], order


def _within_matrix(found: Findings, within: Coding) -> Array:
    return within.factor_part(found.study.combinations(found.plan.repeated))


def coefficients(found: Findings, coding: str = "treatment", reference: Any = None) -> pd.DataFrame:
    one_of("coding", coding, CODINGS)
    study, design = found.study, found.model.design
    if coding == "means":
        at = grid.margins(design, study.plan.factors)
        cells = (zip(study.plan.factors, study.values(study.plan.factors, codes), strict=True) for codes in at.codes)
        names = [":".join(f"{name}[{label(level)}]" for name, level in cell) or "Intercept" for cell in cells]
        return _table(found, names, design.coordinates(at.rows))
    between, within = _codings(found, "treatment" if coding == "standardized" else coding, reference)
    other = Design(study, between)
    rows = other.inverse / other.scale[:, None] @ (other.basis.T @ design.basis)
    rows[np.setdiff1d(np.arange(between.width), other.kept)] = np.nan
    cells_to_columns = np.linalg.solve(_within_matrix(found, within), study.cells.basis)
    cells_to_columns[np.abs(cells_to_columns) < 1e-14] = 0
    grid.check_size(design, len(rows) * len(cells_to_columns))
    functions = (rows[:, None, :, None] * cells_to_columns[None, :, None, :]).reshape(-1, design.rank, within.width)
    names, order = _names(found, between, within)
    table = _table(found, names, functions[order])
    if coding == "standardized":
        if study.plan.repeated:
            raise AnovakitError('Standardized coefficients need one row a unit. For this design use "treatment".')
        scale = (np.linalg.norm(_centred(other), axis=0) * other.scale / np.sqrt(study.cells.total[0, 0]))[order]
        table[["estimate", "se", "ci_low", "ci_high"]] = table[["estimate", "se", "ci_low", "ci_high"]].mul(
            scale, axis=0
        )
        return table.iloc[int(study.plan.formula.intercept) :].reset_index(drop=True)
    return table


def _table(found: Findings, names: list[str], functions: Array) -> pd.DataFrame:
    columns = adjusted(found.means_fit, functions, "none", found.options.alpha)
    del columns["p_unadjusted"]
    table = pd.DataFrame({"term": names, **columns}).rename(columns={"statistic": "t"})
    if found.model.exact[0]:  # what is left of the errors is rounding
        table = table.assign(se=0.0, t=np.nan, p=np.nan, ci_low=table["estimate"], ci_high=table["estimate"])
    return table


def _centred(design: Design) -> Array:
    return design.matrix - np.outer(design.ones, design.ones @ design.matrix) / design.study.n


def vif(found: Findings) -> pd.DataFrame:
    """Fox and Monette's generalised variance inflation factor of each between term."""
    design = Design(found.study, _codings(found, "treatment", None)[0])
    kept = [j for j in design.kept if design.coding.terms[j]]
    centred = _centred(design)[:, kept]
    root = r_factor(centred / np.linalg.norm(centred, axis=0))
    solvable = len(root) == len(kept) and np.abs(root.diagonal()).min(initial=1) > 1e-12
    inverse = linalg.solve_triangular(root, np.eye(len(kept))) if solvable else np.full((len(kept),) * 2, np.nan)
    rows = []
    for term in found.plan.coded_terms:
        own = [design.coding.terms[j] == term for j in kept]
        value = np.linalg.det(root[:, own].T @ root[:, own]) * np.linalg.det(inverse[own] @ inverse[own].T)
        rows.append((spell(term), *((value, sum(own), value ** (1 / sum(own))) if any(own) else (np.nan, 0, np.nan))))
    return pd.DataFrame(rows, columns=["term", "vif", "df", "vif_per_df"])


def in_given_order(found: Findings, table: pd.DataFrame) -> pd.DataFrame:
    """A table with a line for each unit and within cell, in the order and under the labels of the user's rows."""
    study = found.study
    w = len(study.cells.basis)
    table = table.set_axis(study.bound.rows.labels.repeat(w))
    return table if study.order is None else table.iloc[study.order.repeat(w).argsort(kind="stable")]


def require_rows(found: Findings, what: str) -> None:
    if found.study.rows is None:
        raise AnovakitError(f"{what} needs the rows, and this report has cell summaries only. Pass a pandas DataFrame.")


def design_matrix(found: Findings, coding: str = "treatment", reference: Any = None) -> pd.DataFrame:
    require_rows(found, "The design matrix")
    one_of("coding", coding, CODINGS[:3])
    study, cell = found.study, found.study.cell_of_row
    between, within = _codings(found, coding, reference)
    limits.at_most(
        study.n * between.width * within.width**2, 3 * limits.DESIGN_ENTRIES, "matrix entries", "Use fewer rows."
    )
    z = study.covariates.multiply(study.bound.rows.numbers, study.n).T
    matrix = np.kron(between.rows(study.cells.codes[cell], z), _within_matrix(found, within))
    names, order = _names(found, between, within)
    return in_given_order(found, pd.DataFrame(matrix[:, order], columns=names))


def overall_fit(found: Findings) -> pd.Series:
    model, cells, n = found.model, found.study.cells, found.study.n
    design, w = model.design, len(cells.basis)
    values = dict.fromkeys(("n", "r2", "r2_adjusted", "sigma", "F", "df1", "df2", "p", "aic", "bic"), np.nan) | {"n": n}
    if found.plan.is_mixed_model:
        return pd.Series(values | _mixed_fit(found), dtype=float)
    error = 0.0 if model.exact[0] else float(np.trace(model.pooled.sigma[0])) * model.pooled.df
    total = total_ss(found)
    values["r2"] = 1 - error / total
    values["r2_adjusted"] = 1 - error / total * (n * w - design.has_constant) / (model.pooled.df * w)
    values["sigma"] = np.sqrt(error / (model.pooled.df * w))
    if w == 1:
        statistic, df1, df2, p, *_ = (column[0] for column in model.test(overall(design), found.means_method))
        deviance = n * (np.log(2 * np.pi * error / n) + 1)
        values |= {"F": statistic, "df1": df1, "df2": df2, "p": p}
        values |= {"aic": deviance + 2 * (design.rank + 1), "bic": deviance + np.log(n) * (design.rank + 1)}
    return pd.Series(values, dtype=float)


def total_ss(found: Findings) -> float:
    """About the grand mean; about zero for a model without a constant."""
    cells, n = found.study.cells, found.study.n
    grand = np.average(cells.mean[0], axis=0, weights=cells.n)
    about_zero = 0.0 if found.model.design.has_constant else n * (grand[0] + cells.shift[0]) ** 2
    return float(cells.total.sum() + n * np.square(grand[1:]).sum() + about_zero)


def _mixed_fit(found: Findings) -> dict[str, float]:
    """Nakagawa and Schielzeth's R-squared, with Johnson's extension to slopes."""
    fit: Any = found.fit
    design, n = found.model.design, found.study.n
    *random, residual = (component.contribution for component in fit.components)
    fixed = design.times(fit.coefficients.values).var(ddof=1)
    total = fixed + sum(random) + residual
    # The restricted likelihood depends on the coding. This is the treatment-coded one, as R reports it.
    coded = Design(found.study, _codings(found, "treatment", None)[0])
    deviance = fit.deviance + 2 * np.log(coded.scale[coded.kept] / np.abs(coded.inverse[coded.kept].diagonal())).sum()
    parameters = len(fit.uncertainty) + design.rank
    values = {"r2": fixed / total, "sigma": np.sqrt(residual), "aic": deviance + 2 * parameters}
    values |= {"bic": deviance + np.log(n) * parameters, "loglik": -deviance / 2, "r2_marginal": fixed / total}
    values["r2_conditional"] = 1 - residual / total if random else np.nan
    values["icc"] = sum(random) / (sum(random) + residual) if random else np.nan
    if (hypothesis := overall(design)).df:
        test = found.model.test(hypothesis, "mixed")
        values |= {"F": test.statistic[0], "df1": test.df1[0], "df2": test.df2[0], "p": test.p[0]}
    return values


def variance_components(found: Findings) -> pd.DataFrame:
    """A line for each variance, and one for each correlation, which names its second effect in `with_effect`."""
    rows = []
    for component in getattr(found.fit, "components", ()):
        sd = np.sqrt(component.matrix.diagonal())
        for i, name in enumerate(component.labels):
            rows.append((component.group, name, "", component.counts[i], sd[i] ** 2, sd[i], np.nan))
        for i, j in combinations(range(len(sd)), 2):
            correlation = component.matrix[i, j] / (sd[i] * sd[j])
            rows.append(
                (component.group, component.labels[i], component.labels[j], np.nan, np.nan, np.nan, correlation)
            )
    return pd.DataFrame(rows, columns=["group", "effect", "with_effect", "n", "variance", "sd", "correlation"])
