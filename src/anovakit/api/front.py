"""The front doors. All of them run the same pipeline and return the same `Report`."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from ..analysis import comparison
from ..analysis.options import Options
from ..analysis.pipeline import Analysis, analyse, analyse_study
from ..design.bind import Roles, bind, columns_of, names_of, respell
from ..design.summary import from_summary
from ..design.wide import lengthen
from ..errors import AnovakitError, quietly
from ..formula.terms import Formula, parse
from ..io.lazy import as_lazy
from ..io.read import as_frame, source_of
from .report import Report

Names = str | Sequence[str] | None


def roles_of(formula: Formula, subject: Any, within: Any, covariates: Any, wide: Any = None) -> Roles:
    levels = within if isinstance(within, Mapping) else {}
    if levels and (wide is None or not all(pd.api.types.is_list_like(given) for given in levels.values())):
        raise AnovakitError("`within=` is a name or a list of names; with `wide=`, also a dict of lists of levels.")
    if wide is not None and (len(names_of(wide)) < 2 or len(names_of(wide)) < len(wide)):
        raise AnovakitError('`wide=` lists two or more different columns of the outcome, such as ["pre", "post"].')
    roles = respell(Roles(names_of(subject), names_of(within), names_of(covariates), names_of(wide), levels), formula)
    if roles.within and not (roles.subject or roles.wide or formula.random):
        raise AnovakitError(
            "`within=` needs to know whose measurements belong together. Pass `subject=` with the id column, or "
            "`wide=` with the outcome's columns if each subject has one row."
        )
    if both := set(roles.subject) & set(roles.within):
        raise AnovakitError(f"`{both.pop()}` cannot both identify subjects and vary within them. Choose one.")
    if len(roles.subject) == 1 and roles.subject[0] in formula.variables:
        raise AnovakitError(
            f"`{roles.subject[0]}` is the subject, which is modelled already. Remove it from the formula."
        )
    return roles


def _run(formula: Formula, data: Any, roles: Roles, options: Options) -> Analysis:
    lazy = None if roles.wide else as_lazy(data, files=not formula.random)
    if lazy is not None:
        from ..design import pushdown

        if not roles.subject:
            return analyse_study(pushdown.reduced(formula, lazy, roles), options)
        bound, trials = pushdown.subject_means(formula, lazy, roles)
        return analyse(bound, options, trials)
    frame = as_frame(data, columns_of(formula, roles))
    if roles.wide:
        frame, roles = lengthen(formula, frame, roles)
    return analyse(bind(formula, frame, roles), options)


def anova(
    formula: str,
    data: Any,
    *,
    subject: Names = None,
    within: Names | Mapping[str, Sequence[Any]] = None,
    covariates: Names = None,
    wide: Sequence[str] | None = None,
    ss_type: int = 2,
    method: str = "auto",
    correction: str = "auto",
    missing: str = "auto",
    alpha: float = 0.05,
    df_method: str = "auto",
    seed: int = 0,
) -> Report:
    """Analysis of variance, with its assumptions checked and the fitting test chosen.

    Args:
        formula: such as "score ~ group * time", or "y ~ dose + (1|block)". It is parsed, never evaluated.
        data: a DataFrame of any library, a dict of columns, or a file's path. It is not changed.
        subject: the column that says who was measured repeatedly; a list where ids restart in each group.
        within: the factors that vary within subjects. It may be left out when there is one.
        covariates: numeric columns to take as slopes.
        wide: the outcome's columns, where each subject has one row.
        ss_type: 1 (in the order typed), 2 (as car and pingouin) or 3 (as SPSS, JASP and afex).
        method: "auto", "classical", "welch", "hc3", "kruskal", "friedman" or "permutation".
        correction: for sphericity: "auto", "gg", "hf" or "none".
        missing: for subjects with incomplete cells: "auto", "drop" or "model".
        alpha: the significance level, and one minus the level of intervals.
        df_method: for mixed models: "auto", "satterthwaite" or "kenward-roger".
        seed: of the permutations.

    >>> import anovakit as ak
    >>> report = ak.anova("score ~ group * time", ak.example("therapy"), subject="id")
    >>> report.table.term.tolist()
    ['group', 'time', 'group:time']
    """
    with quietly():
        parsed, options = (parse(formula), Options(ss_type, method, correction, missing, alpha, df_method, seed))
        return Report(_run(parsed, data, roles_of(parsed, subject, within, covariates, wide), options), source_of(data))


def regress(
    formula: str,
    data: Any,
    *,
    ss_type: int = 2,
    method: str = "auto",
    alpha: float = 0.05,
    df_method: str = "auto",
    seed: int = 0,
) -> Report:
    """Linear regression. It is `anova` with every numeric column a slope, and leads with the coefficients.

    >>> import anovakit as ak
    >>> ak.regress("yield ~ clusters", ak.example("grapes")).coefficients.estimate.round(4).tolist()
    [-1.0279, 0.0514]
    """
    with quietly():
        options = Options(ss_type, method, alpha=alpha, df_method=df_method, seed=seed)
        return Report(_run(parse(formula), data, Roles(regression=True), options), source_of(data))


def anova_from_summary(
    formula: str,
    summary: Any,
    *,
    n: str = "n",
    sd: str = "sd",
    ss_type: int = 2,
    method: str = "auto",
    alpha: float = 0.05,
) -> Report:
    """A between-subjects ANOVA from a row a cell. The outcome's column holds the means.

    >>> import anovakit as ak
    >>> cells = {"arm": ["a", "b"], "score": [10.0, 12.0], "sd": [2.0, 2.0], "n": [8, 8]}
    >>> ak.anova_from_summary("score ~ arm", cells).table.statistic.round(2).tolist()
    [4.0]
    """
    with quietly():
        study = from_summary(parse(formula), as_frame(summary), n, sd)
        return Report(analyse_study(study, Options(ss_type, method, alpha=alpha)), source_of(summary))


def compare(smaller: Report, larger: Report, *, method: str = "classical") -> pd.Series:
    """The F test of what the larger model adds: `F`, `df1`, `df2`, `p`, `ss` and `r2_change`.

    The models must be nested and fitted to the same rows. `method="hc3"` allows unequal variances.

    >>> import anovakit as ak
    >>> grapes = ak.example("grapes")
    >>> line, curve = ak.regress("yield ~ clusters", grapes), ak.regress("yield ~ poly(clusters, 2)", grapes)
    >>> ak.compare(line, curve)[["df1", "df2"]].tolist()
    [1.0, 9.0]
    """
    if not (isinstance(smaller, Report) and isinstance(larger, Report)):
        raise AnovakitError("`compare` takes two reports, as `anova` and `regress` return them.")
    with quietly():
        return comparison.compare(smaller._found, larger._found, method)
