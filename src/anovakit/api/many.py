"""One design over many outcomes."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Literal, get_args

import numpy as np
import pandas as pd

from ..aliases import Data, Label, Names
from ..analysis.batches import analyse_many
from ..analysis.intake import options_of, roles_of
from ..analysis.multivariate import STATISTICS, complete, multivariate_table
from ..design.bind import bind, columns_of, with_named_columns
from ..design.outcomes import outcome_matrix, without_outcomes
from ..document.wording import Wording
from ..engines.adjust import Adjustment, adjust_p
from ..errors import AnovakitError, one_of
from ..formula.terms import parse
from ..io.read import as_frame
from ..methods.registry import MethodName
from ..options import Correction, DfMethod, Family, Like, Missing, SsType
from ..progress import progress


def anova_many(
    formula: str,
    data: Data,
    outcomes: Sequence[Label],
    *,
    adjust: Adjustment = "fdr_bh",
    subject: Names = None,
    within: Names = None,
    covariates: Names = None,
    ss_type: SsType | None = None,
    method: MethodName | None = None,
    correction: Correction | None = None,
    missing: Missing | None = None,
    alpha: float = 0.05,
    df_method: DfMethod = "auto",
    seed: int = 0,
    like: Like | None = None,
    family: Family = "auto",
    sheet: str | int | None = None,
) -> pd.DataFrame:
    """`anova` for each of many outcome columns, each with its own missing values and automatic choice.

    Args:
        formula: without an outcome, such as "~ a * b".
        data: a DataFrame of any library, a dict of columns, or a file's path. It is not changed.
        outcomes: the names of the outcome columns.
        adjust: across outcomes within each term: "fdr_bh", "holm", "bonferroni", "sidak" or "none".
        subject, within, covariates, ss_type, method, correction, missing, alpha, df_method, seed: as in `anova`.
        like, family, sheet: as in `anova`.

    Returns:
        A row for each outcome and term: `outcome`, the columns of `Report.table`, `p_adjusted`, `n`, the rows or
        subjects analysed, and `reason`, which says why an outcome has no test. `attrs["notes"]` holds the notes on
        the predictors.

    >>> import anovakit as ak
    >>> data = ak.example("toxin").assign(flat=1)
    >>> ak.anova_many("~ group", data, ["y", "flat"]).statistic.round(2).tolist()
    [26.09, nan]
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
    one_of("adjustment", adjust, get_args(Adjustment))
    if parsed.outcome is not None:
        raise AnovakitError('Leave the outcome out of the formula, as in "~ a * b"; `outcomes` names them.')
    names = _outcome_names(outcomes)
    frame = as_frame(data, sheet=sheet)
    roles = roles_of(parsed, subject, within, covariates)
    matrix = outcome_matrix(frame, names, with_named_columns(parsed, roles))
    bound = bind(parsed, without_outcomes(frame, matrix, columns_of(parsed, roles)), roles, matrix.values)

    with progress("outcomes", len(names)) as bar:
        table = analyse_many(bound, options, names, matrix.reasons, bar.update)

    by_term = table["p"].to_numpy().reshape(len(names), -1).T
    adjusted = np.array([adjust_p(p, adjust) for p in by_term])
    table.insert(table.columns.get_loc("n"), "p_adjusted", adjusted.T.ravel())
    table.attrs["notes"] = [str(Wording(alpha).text(note)) for note in bound.notes]
    return table


def _outcome_names(outcomes: object) -> list[Label]:
    if isinstance(outcomes, pd.Index):  # which is slow to iterate over
        outcomes = outcomes.tolist()
    names = list(outcomes) if isinstance(outcomes, Iterable) and not isinstance(outcomes, str) else [outcomes]
    if (
        not names
        or not all(issubclass(kind, Hashable) for kind in set(map(type, names)))
        or len(set(names)) < len(names)
    ):
        raise AnovakitError("`outcomes` lists the outcome columns, at least one and each once.")
    return names


def manova(
    formula: str,
    data: Data,
    outcomes: Sequence[Label],
    *,
    statistic: Literal["pillai", "wilks"] = "pillai",
    covariates: Names = None,
    ss_type: SsType | None = None,
    sheet: str | int | None = None,
) -> pd.DataFrame:
    """Each term's test on several outcomes together, in the rows that have them all.

    Args:
        formula: without an outcome, such as "~ a * b".
        data: a DataFrame of any library, a dict of columns, or a file's path. It is not changed.
        outcomes: the names of two or more outcome columns.
        statistic: "pillai" or "wilks".
        covariates, ss_type, sheet: as in `anova`.

    Returns:
        A row for each term: `term statistic F df1 df2 p effect_size`, the last being partial η². `attrs["notes"]`
        says which rows were left out.

    >>> import anovakit as ak
    >>> ak.manova("~ diet", ak.example("diets"), ["before", "after"]).df1.tolist()
    [4.0]
    """
    parsed = parse(formula)
    one_of("statistic", statistic, STATISTICS)
    names = _outcome_names(outcomes)
    if parsed.outcome is not None or len(names) < 2:
        raise AnovakitError(
            'Leave the outcome out of the formula, as in "~ a * b", and list two or more in `outcomes`.'
        )
    frame = as_frame(data, sheet=sheet)
    y, reasons, _ = outcome_matrix(frame, names, parsed)
    if reasons:
        raise AnovakitError(next(iter(reasons.values())))
    bound = complete(bind(parsed, frame, roles_of(parsed, None, None, covariates), y))
    table = multivariate_table(bound, options_of(ss_type=ss_type), statistic).frame()
    table.attrs["notes"] = [str(Wording().text(note)) for note in bound.notes]
    return table
