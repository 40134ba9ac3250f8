"""The tables that set groups or models side by side."""

from functools import partial
from typing import Literal, get_args

from ..aliases import Data, Names
from ..analysis.breakdowns import as_factor, as_outcome, break_down, breakdown_frame
from ..analysis.hierarchy import step_frame, steps_of
from ..analysis.intake import options_of
from ..design.bind import Roles, names_of
from ..document.group_layouts import group_paragraphs, group_tables
from ..document.model_layout import model_paragraphs, model_tables
from ..document.naming import Language
from ..document.wording import Wording
from ..errors import AnovakitError, one_of
from ..followups.pairs import ProcedureName
from ..io.carried import LABELS
from ..io.columns import locate
from ..io.read import as_frame, source_of
from .presentation import Labels, LevelNames, naming_of, orders_of
from .report import Report
from .table import Table, Telling, TypesetTable

OneWayMethod = Literal["auto", "classical", "welch", "hc3", "kruskal", "permutation"]
_OF_ALL_PAIRS = [name for name in get_args(ProcedureName) if name not in ("dunnett", "wilcoxon")]


def group_table(
    data: Data,
    outcomes: Names,
    factors: Names,
    *,
    method: OneWayMethod = "auto",
    posthoc: ProcedureName = "auto",
    alpha: float = 0.05,
    labels: Labels = None,
    levels: LevelNames = None,
    language: Language = "en",
    sheet: str | int | None = None,
) -> Table:
    """Each outcome by each factor on its own, on the rows that have both: a "Table 1", or that of a thesis.

    Args:
        data: a DataFrame of any library, a dict of columns, or a file's path. It is not changed.
        outcomes: a column or a list. Text, categories, booleans, 0 and 1, and columns in `levels` are counted.
        factors: a column or a list, whose values are the groups.
        method: for numeric outcomes: "auto", "classical", "welch", "hc3", "kruskal" or "permutation".
        posthoc: the procedure behind `order`, such as "scheffe" or "duncan", as in `Report.posthoc`.
        alpha: the significance level.
        labels, levels, language, sheet: as in `anova`.

    Returns:
        A row for each outcome, factor, level and category: `outcome factor level category n mean sd median percent
        test statistic df1 df2 p order`. Two means get t, first less second, with its df in `df2` and no `df1`.

    >>> import anovakit as ak
    >>> ak.group_table(ak.example("toxin"), "y", "group").n.tolist()
    [4, 4, 6, 5]
    """
    one_of("method", method, get_args(OneWayMethod))
    one_of("procedure in `posthoc=`", posthoc, _OF_ALL_PAIRS)
    options = options_of(method=method, alpha=alpha, family="gaussian")
    outcomes, factors = names_of(outcomes), names_of(factors)
    if not (outcomes and factors):
        raise AnovakitError("`outcomes` and `factors` each name a column, or list at least one.")
    frame = as_frame(data, {*outcomes, *factors}, sheet)
    roles = Roles(orders=orders_of(levels))
    measured = [as_outcome(frame, name, roles) for name in outcomes]
    groupings = [as_factor(frame, name, roles) for name in factors]
    naming = naming_of(labels, levels, language, (*outcomes, *factors), frame.attrs.get(LABELS, {}))
    breakdowns = [
        break_down(outcome, factor, options, posthoc)
        for outcome in measured
        for factor in groupings
        if locate(outcome.name, frame.columns) != locate(factor.name, frame.columns)
    ]
    if not breakdowns:
        raise AnovakitError(f"`{outcomes[0]}` is both the outcome and the factor. Name two different columns.")
    wording = Wording(alpha, naming)
    blocks, paragraphs = partial(group_tables, wording, breakdowns), partial(group_paragraphs, wording, breakdowns)
    return TypesetTable.of(breakdown_frame(breakdowns), Telling(wording, blocks, paragraphs, source_of(data)))


def model_table(*reports: Report) -> Table:
    """Hierarchical regression: linear models side by side, each tested against the one before.

    Args:
        reports: of one outcome on the same rows, the smallest first. The last gives the labels and the language.

    Returns:
        A row for each model and coefficient: `model term estimate se beta t p vif r2 r2_change F_change p_change
        durbin_watson`. The change is NaN for a model that does not contain the one before.

    >>> import anovakit as ak
    >>> diets = ak.example("diets")
    >>> ak.model_table(ak.regress("after ~ before", diets), ak.regress("after ~ before + diet", diets)).model.tolist()
    [1, 1, 2, 2, 2, 2]
    """
    if not reports or not all(isinstance(report, Report) for report in reports):
        raise AnovakitError("`model_table` takes reports of `regress`: `model_table(first, second)`, or `*reports`.")
    steps = steps_of([report._result for report in reports])
    wording = reports[-1]._wording
    blocks, paragraphs = partial(model_tables, wording, steps), partial(model_paragraphs, wording, steps)
    return TypesetTable.of(step_frame(steps), Telling(wording, blocks, paragraphs, reports[-1]._source))
