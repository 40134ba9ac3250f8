"""The front doors. All of them run the same pipeline and return the same `Report`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import pandas as pd

from ..aliases import Data, Names
from ..analysis import comparison
from ..analysis.intake import Within, options_of, roles_of, run, with_sizes
from ..analysis.pipeline import analyse_study
from ..analysis.result import Result
from ..design.bind import Roles
from ..design.summary import from_summary
from ..document.naming import Language
from ..errors import AnovakitError, one_of
from ..formula.terms import parse
from ..io.read import as_frame, source_of
from ..methods.registry import MethodName
from ..options import Correction, DfMethod, Family, Like, Missing, SsType
from .presentation import Labels, LevelNames, naming_of, orders_of
from .report import Report


def anova(
    formula: str,
    data: Data,
    *,
    subject: Names = None,
    within: Within = None,
    covariates: Names = None,
    wide: Sequence[str] | None = None,
    between: str | None = None,
    ss_type: SsType | None = None,
    method: MethodName | None = None,
    correction: Correction | None = None,
    missing: Missing | None = None,
    alpha: float = 0.05,
    df_method: DfMethod = "auto",
    seed: int = 0,
    like: Like | None = None,
    sheet: str | int | None = None,
    family: Family = "auto",
    trials: str | None = None,
    exposure: str | None = None,
    labels: Labels = None,
    levels: LevelNames = None,
    language: Language = "en",
) -> Report:
    """Analysis of variance, with its assumptions checked and the fitting test chosen.

    Args:
        formula: such as "score ~ group * time", or "y ~ dose + (1|block)". It is parsed, never evaluated.
        data: a DataFrame of any library, a dict of columns, or a file's path. It is not changed.
        subject: the column that says who was measured repeatedly; a list where ids restart in each group.
        within: the factors that vary within subjects. It may be left out when there is one. With `wide`, also a
            dict of each factor's levels, the last varying fastest.
        covariates: numeric columns to take as slopes.
        wide: the outcome's columns, where each subject has one row, or with `between` each group has one column.
        between: with `wide`, the factor whose independent groups the columns are. They may differ in length.
        ss_type: 1 (in the order typed), 2 (the default, as car and pingouin) or 3 (as SPSS, JASP and afex).
        method: "auto" (the default), "classical", "welch", "hc3", "cr2", "ar1", "kruskal", "friedman" or
            "permutation". With random terms, "classical" is the model as typed, with its own errors.
        correction: for sphericity: "auto" (the default), "gg", "hf" or "none".
        missing: for subjects with incomplete cells: "auto" (the default), "drop" or "model".
        alpha: the significance level, and one minus the level of intervals.
        df_method: for mixed models: "auto", "satterthwaite" or "kenward-roger". With `method="hc3"`,
            "satterthwaite" gives the small-sample df of the automatic choice.
        seed: of the permutations.
        like: "spss" or "afex", for that program's defaults: Type III, classical tests and complete subjects.
            An argument given beside it wins.
        sheet: of a workbook, by name or by position from 0.
        family: "auto", which is "binomial" for an outcome of two values in independent rows and else "gaussian";
            or "poisson", for counts.
        trials: the column of trials behind a count of successes.
        exposure: the column of time or area behind a count.
        labels: how text, printed tables and figures name each variable. DataFrames keep the data's names.
        levels: for each factor, its levels in order; as a dict, also how each is shown.
        language: "en" or "ko".

    Returns:
        A `Report`. Print it, or end a notebook's cell with it.

    Raises:
        AnovakitError: for any fault in the input, with its cause and the fix.

    >>> import anovakit as ak
    >>> report = ak.anova("score ~ group * time", ak.example("therapy"), subject="id")
    >>> report.table.term.tolist()
    ['group', 'time', 'group:time']
    """
    parsed = parse(formula)
    options = options_of(
        like,
        ss_type=ss_type,
        method=method,
        correction=correction,
        missing=missing,
        alpha=alpha,
        df_method=df_method,
        seed=seed,
        family=family,
    )
    roles = with_sizes(roles_of(parsed, subject, within, covariates, wide, between), trials, exposure)
    result = run(parsed, data, replace(roles, orders=orders_of(levels)), options, sheet)
    return _report(result, data, labels, levels, language)


def regress(
    formula: str,
    data: Data,
    *,
    ss_type: SsType | None = None,
    method: MethodName | None = None,
    alpha: float = 0.05,
    df_method: DfMethod = "auto",
    seed: int = 0,
    like: Like | None = None,
    sheet: str | int | None = None,
    family: Family = "auto",
    trials: str | None = None,
    exposure: str | None = None,
    labels: Labels = None,
    levels: LevelNames = None,
    language: Language = "en",
) -> Report:
    """Linear regression. It is `anova` with every numeric column a slope, and leads with the coefficients.

    Args:
        formula: such as "price ~ log(area) + district". It is parsed, never evaluated.
        data: a DataFrame of any library, a dict of columns, or a file's path. It is not changed.
        ss_type: how each term's test is adjusted for the others: 1, 2 or 3, as in `anova`.
        method: "auto", "classical", "hc3", "cr2", "ar1" or "permutation".
        alpha: the significance level, and one minus the level of intervals.
        df_method: with random terms: "auto", "satterthwaite" or "kenward-roger".
        seed: of the permutations.
        like: "spss" or "afex", as in `anova`.
        sheet: of a workbook, by name or by position from 0.
        family: "auto", which is "binomial" for an outcome of two values in independent rows and else "gaussian";
            or "poisson", for counts.
        trials: the column of trials behind a count of successes.
        exposure: the column of time or area behind a count.
        labels, levels, language: as in `anova`.

    Returns:
        A `Report`.

    >>> import anovakit as ak
    >>> ak.regress("yield ~ clusters", ak.example("grapes")).coefficients.estimate.round(4).tolist()
    [-1.0279, 0.0514]
    """
    options = options_of(
        like, ss_type=ss_type, method=method, alpha=alpha, df_method=df_method, seed=seed, family=family
    )
    roles = with_sizes(Roles(regression=True, orders=orders_of(levels)), trials, exposure)
    return _report(run(parse(formula), data, roles, options, sheet), data, labels, levels, language)


def anova_from_summary(
    formula: str,
    summary: Data,
    *,
    n: str = "n",
    sd: str = "sd",
    ss_type: SsType | None = None,
    method: MethodName | None = None,
    alpha: float = 0.05,
    like: Like | None = None,
    sheet: str | int | None = None,
    labels: Labels = None,
    levels: LevelNames = None,
    language: Language = "en",
) -> Report:
    """A between-subjects ANOVA from published means, SDs and counts.

    Args:
        formula: of factors only. The outcome's column holds the means.
        summary: a table with a row for each cell.
        n: the column of counts.
        sd: the column of standard deviations.
        ss_type: 1, 2 or 3, as in `anova`.
        method: "auto", "classical", "welch" or "hc3".
        alpha: the significance level, and one minus the level of intervals.
        like: "spss" or "afex", as in `anova`.
        sheet: of a workbook, by name or by position from 0.
        labels, levels, language: as in `anova`.

    Returns:
        A `Report`, in which the checks that need rows are "not run".

    >>> import anovakit as ak
    >>> cells = {"arm": ["a", "b"], "score": [10.0, 12.0], "sd": [2.0, 2.0], "n": [8, 8]}
    >>> ak.anova_from_summary("score ~ arm", cells).table.statistic.round(2).tolist()
    [4.0]
    """
    study = from_summary(parse(formula), as_frame(summary, sheet=sheet), n, sd, Roles(orders=orders_of(levels)))
    result = analyse_study(study, options_of(like, ss_type=ss_type, method=method, alpha=alpha))
    return _report(result, summary, labels, levels, language)


def _report(result: Result, data: Data, labels: Labels, levels: LevelNames, language: Language) -> Report:
    plan = result.plan
    variables = [*plan.formula.variables.values(), *filter(None, [plan.formula.outcome])]
    names = [name for variable in variables for name in (variable.name, *variable.columns)]
    names += [*result.model.study.levels, *(name for term in plan.formula.random for name in term.group)]
    naming = naming_of(labels, levels, language, dict.fromkeys(names), dict(plan.file_labels))
    return Report(result, source_of(data), naming)


def compare(smaller: Report, larger: Report, *, method: Literal["classical", "hc3"] = "classical") -> pd.Series:
    """The F test of what one model adds to another; for random terms, the likelihood-ratio test.

    Args:
        smaller: a report whose terms all lie in the larger model.
        larger: a report on the same outcome and rows.
        method: "classical", or "hc3" to allow unequal variances.

    Returns:
        A Series with `F`, `df1`, `df2`, `p`, `ss` and `r2_change`; where the random terms differ, with `chi2`, `df`
        and `p`.

    >>> import anovakit as ak
    >>> grapes = ak.example("grapes")
    >>> line, curve = ak.regress("yield ~ clusters", grapes), ak.regress("yield ~ poly(clusters, 2)", grapes)
    >>> ak.compare(line, curve)[["df1", "df2"]].tolist()
    [1.0, 9.0]
    """
    if not (isinstance(smaller, Report) and isinstance(larger, Report)):
        raise AnovakitError("`compare` takes two reports, as `anova` and `regress` return them.")
    one_of("method", method, ("classical", "hc3"))
    return pd.Series(comparison.compare(smaller._result, larger._result, method), dtype=float)
