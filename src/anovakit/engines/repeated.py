"""The classical table of a repeated design, from pingouin."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple, cast

import numpy as np
import pandas as pd

from ..design.reduce import rotate
from ..design.study import Study
from .least_squares import PooledFit

_MOST_VALUES = 20_000  # past this pingouin takes over ten times as long as the multivariate fit
_FEWEST_ERROR_DF = 2  # with one, its Mauchly test divides by zero
# It finds error sums of squares by subtraction, so one under this share of the total would keep too few digits.
_SMALLEST_ERROR_SHARE = 1e-6


class PingouinLine(NamedTuple):
    ss: float
    df: int
    F: float


def pingouin_handles(fit: PooledFit, ss_type: int) -> bool:
    """Whether pingouin has a table for this design, and can give it in full precision."""
    study = fit.design.study
    if not _has_table(study, ss_type) or not study.has_rows:
        return False
    y = study.bound.rows.y
    if len(y) > 1 or y.size > _MOST_VALUES or fit.df < _FEWEST_ERROR_DF:
        return False
    return _leaves_error(fit) and not _rounds()


def _has_table(study: Study, ss_type: int) -> bool:
    plan = study.plan
    if plan.covariates:
        return False
    if not plan.coded:
        return len(plan.repeated) in (1, 2)
    is_balanced = np.ptp(study.cells.n) == 0
    # Its mixed ANOVA is Type II, which the other types equal in a balanced design.
    return len(plan.coded) == len(plan.repeated) == 1 and (ss_type == 2 or is_balanced)


def _leaves_error(fit: PooledFit) -> bool:
    study = fit.design.study
    cells = study.cells
    error = fit.sigma[0].diagonal() * fit.df
    grand_mean = np.average(cells.mean[0], axis=0, weights=cells.n)
    within_total = (cells.total[0, 1:] + study.n * grand_mean[1:] ** 2).sum()
    between_is_left = error[0] > _SMALLEST_ERROR_SHARE * cells.total[0, 0]
    within_is_left = error[1:].min() > _SMALLEST_ERROR_SHARE * within_total
    return bool(between_is_left and within_is_left and (error > fit.noise[0]).all())


def _rounds() -> bool:
    """Whether the user has told pingouin to round. That setting is theirs, so it is not switched off."""
    import pingouin

    harmless = ("round.column.CI95", "round.column.BF10")  # set by default, and not columns of these tables
    settings = dict(pingouin.options).items()
    return any(value is not None and not name.startswith(harmless) for name, value in settings)


def pingouin_table(study: Study) -> dict[frozenset[str], PingouinLine]:
    """Each term's sum of squares, df and F."""
    import pingouin

    plan = study.plan
    frame, between_unit, within_unit = _long_frame(study)
    with _without_needless_warnings():
        if plan.coded:
            table = pingouin.mixed_anova(frame, dv="y", within="a", subject="s", between="g", correction=False)
        else:
            within = ["a", "b"][: len(plan.repeated)]
            table = pingouin.rm_anova(frame, dv="y", within=within, subject="s", correction=False, detailed=True)
    (df_column,) = {"DF", "DF1", "ddof1"} & set(table.columns)  # each of its three tables spells it differently

    factors = plan.coded + plan.repeated
    terms = [factors] if len(factors) == 1 else [factors[:1], factors[1:], factors]
    lines = {}
    for term, ss, df, ratio in zip(terms, table["SS"], table[df_column], table["F"], strict=False):
        unit = between_unit if term == plan.coded else within_unit
        # Subtraction can leave an effect of exactly 0 a hair below it.
        lines[frozenset(term)] = PingouinLine(max(ss, 0.0) * unit**2, int(df), max(ratio, 0.0))
    return lines


@contextmanager
def _without_needless_warnings() -> Iterator[None]:
    """Skip those that no input avoids: of `dropna(inplace=True)`, and before 0.7 of an epsilon that is not used.

    `warnings.catch_warnings` restores the whole list of filters, and so undoes or repeats what other threads did
    meanwhile. Adding one narrow entry and removing that same entry cannot.
    """
    entry = ("ignore", re.compile(".*inplace.*dropna|Epsilon values"), Warning, re.compile(r"pingouin\."), 0)
    filters = cast(list[object], warnings.filters)
    filters.insert(0, entry)
    try:
        yield
    finally:
        with suppress(ValueError):  # the user has reset the filters
            filters.remove(entry)


def _long_frame(study: Study) -> tuple[pd.DataFrame, float, float]:
    """The values under stand-in names, and the units that the between and the within part were divided by.

    Scaling both parts to a like size keeps large differences between subjects from swamping the subtractions.
    """
    cells = study.cells
    y = rotate(study.bound.rows.y, cells.shift, cells.basis)[0]
    y[:, 0] -= y[:, 0].mean()
    between_unit = float(np.sqrt(np.mean(y[:, 0] ** 2)))
    within_unit = float(np.sqrt(np.mean(y[:, 1:] ** 2)))
    y[:, 0] /= between_unit
    y[:, 1:] /= within_unit
    n, w = y.shape
    levels = np.tile(study.combinations(study.plan.repeated), (n, 1))
    columns = {
        "y": (y @ cells.basis.T).ravel(),
        "s": np.arange(n).repeat(w),
        "g": study.cell_of_row.repeat(w),
        "a": levels[:, 0],
        "b": levels[:, -1],
    }
    return pd.DataFrame(columns), between_unit, within_unit
