"""One design over many outcomes."""

import sys
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..analysis.many import analyse_many
from ..analysis.options import Options
from ..design.bind import bind, outcome_matrix
from ..document.notes import words
from ..engines.adjust import SIMPLE, adjust_p
from ..errors import AnovakitError, one_of, quietly
from ..formula.terms import parse
from ..io.read import as_frame
from .front import Names, roles_of


def anova_many(
    formula: str,
    data: Any,
    outcomes: Sequence[Any],
    *,
    adjust: str = "fdr_bh",
    subject: Names = None,
    within: Names = None,
    covariates: Names = None,
    ss_type: int = 2,
    method: str = "auto",
    correction: str = "auto",
    missing: str = "auto",
    alpha: float = 0.05,
    df_method: str = "auto",
    seed: int = 0,
) -> pd.DataFrame:
    """`anova` for each of many outcome columns, with a formula such as "~ a * b".

    Returns a row for each outcome and term: `outcome`, the columns of `Report.table`, `p_adjusted`, which
    `adjust` corrects across outcomes within each term, `n`, the rows or subjects analysed, and `reason`, which
    says why an outcome has no test. `attrs["notes"]` holds the notes on the predictors.

    >>> import anovakit as ak
    >>> data = ak.example("toxin").assign(flat=1)
    >>> ak.anova_many("~ group", data, ["y", "flat"]).statistic.round(2).tolist()
    [26.09, nan]
    """
    with quietly():
        parsed, options = (parse(formula), Options(ss_type, method, correction, missing, alpha, df_method, seed))
        one_of("adjustment", adjust, SIMPLE)
        if parsed.outcome is not None:
            raise AnovakitError('Leave the outcome out of the formula, as in "~ a * b"; `outcomes` names them.')
        names = list(outcomes) if isinstance(outcomes, Iterable) and not isinstance(outcomes, str) else [outcomes]
        if not names or not all(isinstance(name, Hashable) for name in names) or len(set(names)) < len(names):
            raise AnovakitError("`outcomes` lists the outcome columns, at least one and each once.")
        frame = as_frame(data)
        y, reasons = outcome_matrix(frame, names, parsed)
        bound = bind(parsed, frame, roles_of(parsed, subject, within, covariates), y)
        with _progress(len(names)) as bar:
            table = analyse_many(bound, options, names, reasons, bar.update)
        adjusted = np.full(len(table), np.nan)
        for rows in table.groupby("term").indices.values():
            adjusted[rows] = adjust_p(table["p"].to_numpy()[rows], adjust)
        table.insert(table.columns.get_loc("n"), "p_adjusted", adjusted)
        table.attrs["notes"] = [words(item) for item in bound.notes]
        return table


def _progress(total: int) -> Any:
    """A bar for work that takes over a second, on a terminal or in a notebook and never in a log."""
    from tqdm import tqdm

    return tqdm(
        total=total, unit=" outcomes", delay=1, leave=False, disable=False if "ipykernel" in sys.modules else None
    )
