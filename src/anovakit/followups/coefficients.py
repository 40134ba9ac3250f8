"""The model seen as a regression: its coefficients in any coding, its design matrix, and their collinearity."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations, filterfalse
from typing import Literal, NamedTuple, TypeAlias, get_args

import numpy as np
import pandas as pd
from scipy import linalg

from .. import limits
from ..aliases import Array, Label
from ..design.coding import Coding
from ..design.margins import check_size, margins
from ..design.matrix import Design
from ..design.reduce import r_factor
from ..design.study import Study
from ..engines.model import Model
from ..engines.recoding import Recoded, centred
from ..errors import AnovakitError, one_of
from ..formula.syntax import Node
from ..formula.terms import Term, spell
from ..formula.variables import function_name
from ..io.columns import label
from ..methods.method import Method
from ..numerics import nan_where_undefined
from .influence import in_given_order
from .lookup import factors_named, level_code
from .multiplicity import tested
from .records import Records, column

MatrixCoding: TypeAlias = Literal["treatment", "sum", "weighted"]
CoefficientCoding: TypeAlias = Literal[MatrixCoding, "means", "standardized"]
Reference: TypeAlias = Label | Mapping[str, Label] | None

_ROUNDING = 1e-14
_COLLINEAR = 1e-12  # a centred column of length 1 that adds less than this is a copy of the others


class _Columns(NamedTuple):
    """A coding of the between and of the within factors, whose products are the model's columns."""

    between: Coding
    within: Coding
    within_matrix: Array  # (w, w) the within coding's row for each within cell
    names: list[str]  # in the formula's order
    order: Array  # where each of those stands among the between-by-within products
    omitted: dict[str, int]


def _left_out(model: Model, in_brief: bool) -> Term:
    """The absorbed term, which a brief table does without, and so does any where it is too large to decompose."""
    design = model.design
    is_too_large = design.width > limits.MODEL_COLUMNS or len(design.basis) * design.width > limits.DESIGN_ENTRIES
    return design.coding.absorbed if in_brief or is_too_large else ()


def _columns(model: Model, scheme: MatrixCoding, reference: Reference = None, left_out: Term = ()) -> _Columns:
    study = model.study
    plan = model.plan
    omitted = _omitted_levels(study, reference)
    within_terms = tuple(term for size in range(len(plan.repeated) + 1) for term in combinations(plan.repeated, size))
    between = Coding(study, plan.coded, model.design.terms, scheme, omitted, absorbed=left_out)
    within = Coding(study, plan.repeated, within_terms, scheme, omitted)

    terms = [set(), *map(set, plan.terms)]
    positions = [terms.index({*outer, *inner}) for outer in between.terms for inner in within.terms]
    order = np.argsort(positions, kind="stable")
    spellings = [outer | inner for outer in between.names() for inner in within.names()]
    names = []
    for position in order:
        parts = [spellings[position][name] for name in plan.formula.variables if name in spellings[position]]
        names.append(":".join(parts) or "Intercept")
    return _Columns(between, within, within.factor_part(study.combinations(plan.repeated)), names, order, omitted)


def _omitted_levels(study: Study, reference: Reference) -> dict[str, int]:
    if reference is None:
        return {}
    if not isinstance(reference, Mapping):
        if len(study.plan.factors) != 1:
            raise AnovakitError('Say whose level the reference is: reference={"factor": "level"}.')
        reference = {study.plan.factors[0]: reference}
    levels = {factors_named(study, name)[0]: level for name, level in reference.items()}
    return {factor: level_code(study, factor, level) for factor, level in levels.items()}


def _recoded(model: Model, columns: _Columns) -> Design:
    coding = columns.between
    is_usual = coding.scheme == "treatment" and not columns.omitted and coding.absorbed == model.design.coding.absorbed
    return model.treatment_design if is_usual else Design(model.study, coding)


def coefficients(
    model: Model,
    method: Method,
    coding: CoefficientCoding = "treatment",
    reference: Reference = None,
    in_brief: bool = False,
) -> Records:
    one_of("coding", coding, get_args(CoefficientCoding))
    if coding == "means":
        return _cell_means(model, method)
    if coding == "standardized":
        return _standardized(model, method, reference, _left_out(model, in_brief))
    columns = _columns(model, coding, reference, _left_out(model, in_brief))
    return _tested(model, method, columns.names, _functions(model, columns, _recoded(model, columns)))


def _coefficient_rows(design: Design, recoded: Design) -> Array:
    """(columns, rank) the coefficients of another coding, as linear functions of the design's own."""
    rows = recoded.inverse / recoded.scale[:, None]
    if recoded is not design:
        rows = rows[:, recoded.basis.groups :] @ design.basis.project(recoded.basis.dense).T
    rows[np.setdiff1d(np.arange(recoded.coding.width), recoded.kept)] = np.nan
    return np.asarray(rows)


def _functions(model: Model, columns: _Columns, recoded: Design) -> Array:
    """The same for each within column."""
    design = model.design
    between = _coefficient_rows(design, recoded)
    within = np.linalg.solve(columns.within_matrix, model.study.cells.basis)
    within[np.abs(within) < _ROUNDING] = 0
    check_size(design, len(between) * len(within))
    products = between[:, None, :, None] * within[None, :, None, :]
    return products.reshape(-1, design.rank, columns.within.width)[columns.order]


def _tested(model: Model, method: Method, names: list[str], functions: Array) -> Records:
    if not names:
        return Records.of(("term", "estimate", "se", "t", "df", "p", "ci_low", "ci_high"), [])
    results = tested(method.for_estimates.fit(model), functions, model.options.alpha)
    if method.has_sums_of_squares and model.pooled.exact[0]:  # what is left of the errors is rounding
        results["se"] = np.zeros(len(names))
        results["statistic"] = results["p"] = np.full(len(names), np.nan)
        results["ci_low"] = results["ci_high"] = results["estimate"]
    renamed = {"t" if name == "statistic" else name: values for name, values in results.items()}
    return Records({"term": column(names), **renamed})


def _cell_names(model: Model, cells: Array) -> list[str]:
    named = (model.study.cell(model.plan.factors, codes) for codes in cells)
    return [":".join(f"{factor}[{label(value)}]" for factor, value in cell) or "Intercept" for cell in named]


def _cell_means(model: Model, method: Method) -> Records:
    wanted = margins(model.design, model.plan.factors)
    return _tested(model, method, _cell_names(model, wanted.codes), wanted.functions)


def _standardized(model: Model, method: Method, reference: Reference, left_out: Term) -> Records:
    """beta = b SD(x) / SD(y). A product or a power is that of the standardized variables, as if they were refitted."""
    if model.plan.is_generalised:
        raise AnovakitError("Events and counts have no SD to standardize by. Write scale(x) in the formula instead.")
    if model.plan.repeated:
        raise AnovakitError('Standardized coefficients need one row a unit. For this design use "treatment".')
    columns = _columns(model, "treatment", reference, left_out)
    if refit := _with_standardized_covariates(model):
        study = refit.design.study
        coding = Coding(study, study.plan.coded, model.design.terms, "treatment", columns.omitted, absorbed=left_out)
        recoded = Design(study, coding)
        rows = refit.back(_coefficient_rows(refit.design, recoded))
        sds = _sds_of_products(recoded)
    else:
        recoded = _recoded(model, columns)
        rows = _coefficient_rows(model.design, recoded)
        sds = np.linalg.norm(_centred(recoded), axis=0) * recoded.scale / np.sqrt(model.study.n - 1)
    outcome_sd = np.sqrt(model.study.cells.total[0, 0] / (model.study.n - 1))
    table = _tested(model, method, columns.names, (rows * sds[:, None] / outcome_sd)[columns.order, :, None])
    return table.take(table["term"] != "Intercept")


def _is_polynomial(node: Node) -> bool:
    is_sum_or_product = function_name(node) in ("", "I") and "/" not in node.value.split()
    return node.kind == "name" or (is_sum_or_product and all(map(_is_polynomial, node.args)))


def _with_standardized_covariates(model: Model) -> Recoded | None:
    """Where that makes a difference: with products or powers of covariates."""
    plan = model.plan
    has_products = any(len(term) > 1 and not set(term).isdisjoint(plan.covariates) for term in plan.terms)
    if not (has_products or plan.curves):
        return None
    rows = model.study.require_rows("Standardizing an interaction")
    variables = model.study.covariates.variables.values()
    transformed = {name for variable in variables if not _is_polynomial(variable.node) for name in variable.columns}
    numbers = {
        name: values if name in transformed else (values - values.mean()) / values.std(ddof=1)
        for name, values in rows.numbers.items()
    }
    return centred(model.design, replace(model.study.bound, rows=replace(rows, numbers=numbers)))


def _sds_of_products(design: Design) -> Array:
    """(columns,) the SD of each column's indicator, times those of its covariates that are not standardized yet."""
    study = design.study
    covariates = study.covariates
    share = np.average(design.factor_part, axis=0, weights=study.cells.n)
    sds = np.where(share < 1, np.sqrt(share * (1 - share) * study.n / (study.n - 1)), 1)
    for position, product in enumerate(covariates.products, 1):
        for name, degree in product:
            variable = covariates.variables[name]
            if variable.is_orthogonal_polynomial or not _is_polynomial(variable.node):
                values = covariates.values(name, study.bound.rows.numbers)[degree]
                sds[design.coding.source == position] *= values.std(ddof=1)
    return sds


def _centred(design: Design) -> Array:
    """A small matrix with the cross-products of the design's centred columns."""
    means = design.ones @ design.matrix / design.study.n
    outside = 0 if design.has_constant else design.unfitted_ones
    return np.vstack([design.columns - np.outer(design.constant, means), outside * means])


class _Correlations(NamedTuple):
    """Of the treatment-coded columns but the intercept."""

    kept: list[int]
    root: Array  # root' root is their correlation matrix R
    inverse: Array  # inverse inverse' is their part of R's inverse, where R counts the absorbed columns too


def _correlations(design: Design) -> _Correlations:
    kept = [j for j in design.kept if design.coding.terms[j]]
    centred = _centred(design)[:, kept]
    root = centred / np.linalg.norm(centred, axis=0)
    within_groups = r_factor(root[design.basis.groups :])
    if len(within_groups) == len(kept) > 0 and np.abs(within_groups.diagonal()).min() > _COLLINEAR:
        return _Correlations(kept, root, linalg.solve_triangular(within_groups, np.eye(len(kept))))
    return _Correlations(kept, root, np.full((len(kept), len(kept)), np.nan))


@nan_where_undefined
def column_vifs(model: Model) -> Array:
    """The diagonal of R's inverse, in the order of the brief `coefficients`; NaN for the intercept."""
    columns = _columns(model, "treatment", left_out=model.design.coding.absorbed)
    values = np.full(len(columns.names), np.nan)
    if model.plan.terms and not model.plan.repeated:
        kept, _, inverse = _correlations(model.treatment_design)
        values[kept] = np.square(inverse).sum(axis=1)
    return values[columns.order]


@nan_where_undefined
def vif(model: Model, in_brief: bool = False) -> Records:
    """Fox and Monette's (1992) generalised variance inflation factor of each between term."""
    design = _recoded(model, _columns(model, "treatment", left_out=_left_out(model, in_brief)))
    kept, root, inverse = _correlations(design)
    rows = []
    for term in filterfalse(design.coding.absorbs, model.plan.coded_terms):
        own = design.coding.columns_of(term)[kept]
        df = int(own.sum())
        # GVIF = det(R's own block) det(the own block of R's inverse)
        value = np.linalg.det(root[:, own].T @ root[:, own]) * np.linalg.det(inverse[own] @ inverse[own].T)
        rows.append((spell(term), value, df, value ** (1 / df)) if df else (spell(term), np.nan, 0, np.nan))
    return Records.of(("term", "vif", "df", "vif_per_df"), rows)


def _cell_indicators(model: Model) -> pd.DataFrame:
    study = model.study
    plan = model.plan
    if not plan.is_factorial:
        raise AnovakitError(
            '"means" has a column for each cell, so it needs factors with all their interactions alone.'
        )
    within = study.combinations(plan.repeated)
    codes = np.hstack([study.cells.codes[study.cell_of_row].repeat(len(within), 0), np.tile(within, (study.n, 1))])
    codes = codes[:, [(plan.coded + plan.repeated).index(name) for name in plan.factors]]
    cells = margins(model.design, plan.factors).codes
    indicators = (codes[:, None] == cells).all(2).astype(float)
    return in_given_order(study, pd.DataFrame(indicators, columns=_cell_names(model, cells)))


def design_matrix(
    model: Model, coding: MatrixCoding | Literal["means"] = "treatment", reference: Reference = None
) -> pd.DataFrame:
    study = model.study
    rows = study.require_rows("The design matrix")
    one_of("coding", coding, (*get_args(MatrixCoding), "means"))
    if coding == "means":
        return _cell_indicators(model)
    columns = _columns(model, coding, reference)
    entries = study.n * columns.between.width * columns.within.width**2
    limits.at_most(entries, 3 * limits.DESIGN_ENTRIES, "matrix entries", "Use fewer rows.")
    products = study.covariates.multiply(rows.numbers, study.n).T
    matrix = np.kron(columns.between.rows(study.cells.codes[study.cell_of_row], products), columns.within_matrix)
    return in_given_order(study, pd.DataFrame(matrix[:, columns.order], columns=columns.names))
