"""Compact letter displays."""

from itertools import combinations

import numpy as np

from ..aliases import Names
from ..design.reduce import cell_medians
from ..engines.letter_groups import letters as letter_groups
from ..engines.model import Model
from ..methods.method import Method
from .lookup import compared, families
from .means import means, means_as_tested
from .pairs import posthoc
from .records import Records, column


def letters(model: Model, method: Method, factor: Names, by: Names = None, name: str = "auto") -> Records:
    """The means, with letters that two levels share exactly when they do not differ. The highest gets "a"."""
    varied, fixed = compared(model.design, factor, by)
    table = means(model, method, varied, fixed)
    pairs = posthoc(model, method, varied, fixed, name)
    medians = mean_ranks = np.full(len(table), np.nan)
    heights = table["mean"]
    if pairs.errors.compares == "ranks":
        medians = cell_medians(model.study.bound.rows.y, model.study.cells.n).ravel()
        heights = mean_ranks = means_as_tested(model, pairs.errors, varied)
    records = pairs.records
    # Two constant groups have no test, but cannot share a letter if their values differ.
    are_constant = (records["se"] == 0) & (records["estimate"] != 0)
    differs = iter((records["p"] < model.options.alpha) | are_constant)
    shown: list[str] = []
    for group in families(model.design, varied, fixed):
        values = heights[len(shown) : len(shown) + len(group)]
        different = [pair for pair in combinations(range(len(group)), 2) if next(differs)]
        highest_first = [i for i in np.argsort(-values, kind="stable") if not np.isnan(values[i])]
        assigned = letter_groups(highest_first, different)
        shown += [assigned.get(i, "") for i in range(len(group))]
    return Records({**table.columns, "letters": column(shown), "median": medians, "mean_rank": mean_ranks}, table.keys)
