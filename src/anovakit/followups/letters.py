"""Compact letter displays."""

from itertools import combinations

import numpy as np
import pandas as pd

from ..design.reduce import cell_medians
from ..engines.letter_groups import letters as letter_groups
from ..engines.model import Model
from ..methods.method import Method
from .grid import Grid
from .means import means, means_as_tested
from .pairs import posthoc
from .records import Records, column


def letters(model: Model, method: Method, where: Grid, name: str = "auto") -> Records:
    """The means, with letters that two levels share exactly when they do not differ. The highest gets "a"."""
    table = means(model, method, where)
    pairs = posthoc(model, method, where, name)
    medians = mean_ranks = np.full(len(table), np.nan)
    heights = table["mean"]
    if pairs.errors.compares == "ranks":
        medians = cell_medians(model.study.bound.rows.y, model.study.cells.n).ravel()
        heights = mean_ranks = means_as_tested(model, pairs.errors, where.varied)
    records = pairs.records
    # Two constant groups have no test, but cannot share a letter if their values differ.
    are_constant = (records["se"] == 0) & (records["estimate"] != 0)
    differs = iter((records["p"] < model.options.alpha) | are_constant)
    shown: list[str] = []
    yardsticks = []  # of each family: the average SE of a difference, and the least significant one
    each_pair = pd.DataFrame({"sed": records["se"], "lsd": records["ci_high"] - records["estimate"]})
    for group in where.families():
        values = heights[len(shown) : len(shown) + len(group)]
        different = [pair for pair in combinations(range(len(group)), 2) if next(differs)]
        highest_first = [i for i in np.argsort(-values, kind="stable") if not np.isnan(values[i])]
        assigned = letter_groups(highest_first, different)
        count = len(group) * (len(group) - 1) // 2
        yardsticks += [each_pair[:count].mean().to_numpy()] * len(group)
        each_pair = each_pair[count:]
        shown += [assigned.get(i, "") for i in range(len(group))]
    sed, lsd = np.transpose(yardsticks)
    added = {"letters": column(shown), "sed": sed, "lsd": lsd, "median": medians, "mean_rank": mean_ranks}
    return Records({**table.columns, **added}, table.keys)
