"""Small data sets to try things on."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from ..errors import one_of


def _grid(**levels: Sequence[Any]) -> pd.DataFrame:
    """Every combination, with text levels in the order given."""
    table = pd.DataFrame(product(*levels.values()), columns=list(levels))
    return table.astype(
        {name: pd.CategoricalDtype(given) for name, given in levels.items() if isinstance(given[0], str)}
    )


def _toxin(_: Any) -> pd.DataFrame:
    groups = {
        "T1": [28, 23, 14, 27],
        "T2": [33, 36, 34, 29, 31, 34],
        "T3": [18, 21, 20, 22, 24],
        "Ctrl": [11, 14, 11, 16],
    }
    return pd.DataFrame([(name, y) for name, values in groups.items() for y in values], columns=["group", "y"])


def _grapes(_: Any) -> pd.DataFrame:
    clusters = [116.37, 82.77, 110.68, 97.50, 115.88, 80.19, 125.24, 116.15, 117.36, 93.31, 107.46, 122.30]
    return pd.DataFrame({"clusters": clusters, "yield": [5.6, 3.2, 4.5, 4.2, 5.2, 2.7, 4.8, 4.9, 4.7, 4.1, 4.4, 5.4]})


def _teaching(rng: Any) -> pd.DataFrame:
    table = _grid(method=["lecture", "video", "tutor"], gender=["female", "male"], pupil=range(12)).drop(
        columns="pupil"
    )
    return table.assign(score=(np.repeat([62, 63, 64, 72, 76, 71], 12) + rng.normal(0, 7, 72)).round(1))


def _diets(rng: Any) -> pd.DataFrame:
    table, before = (
        _grid(diet=["usual", "low-fat", "low-carb"], person=range(15)).drop(columns="person"),
        rng.normal(85, 8, 45),
    )
    after = 8 + 0.9 * before - np.repeat([0, 2, 4], 15) + rng.normal(0, 2.5, 45)
    return table.assign(before=before.round(1), after=after.round(1))


def _recall(rng: Any) -> pd.DataFrame:
    words = 20 + rng.normal(0, 3, (14, 1)) + (rng.normal(0, 1.6, (14, 4)) - [0, 2.5, 1.5, 0.6]).cumsum(1)
    return pd.DataFrame(words.round(1), columns=["day0", "day1", "day3", "day7"]).assign(id=range(1, 15))


def _therapy(rng: Any) -> pd.DataFrame:
    table = _grid(id=range(1, 41), time=["before", "after", "follow-up"])
    table.insert(1, "group", pd.Categorical(np.repeat(["waiting", "therapy"], 60), ["waiting", "therapy"]))
    score = np.repeat([[30, 29, 29], [30, 23, 24]], 20, axis=0) + rng.normal(0, 4, (40, 1)) + rng.normal(0, 3, (40, 3))
    return table.assign(score=score.ravel().round(1))


def _field(rng: Any) -> pd.DataFrame:
    table = _grid(block=["I", "II", "III", "IV", "V"], irrigation=["dry", "wet"], variety=["A", "B", "C"])
    plots = rng.normal(0, 3, (5, 1, 1)) + rng.normal(0, 2, (5, 2, 1))
    return table.assign(
        harvest=(np.array([[40, 43, 41], [46, 51, 48]]) + plots + rng.normal(0, 1.5, (5, 2, 3))).ravel().round(1)
    )


def _machines(rng: Any) -> pd.DataFrame:
    table = _grid(machine=["new", "serviced", "worn"], part=range(20)).drop(columns="part")
    return table.assign(length=rng.normal(np.repeat([50, 50.6, 52], 20), np.repeat([0.5, 1, 2.5], 20)).round(2))


def _waiting(rng: Any) -> pd.DataFrame:
    table = _grid(clinic=["north", "central", "south"], visit=range(30)).drop(columns="visit")
    return table.assign(minutes=(np.repeat([5, 6, 12], 30) + rng.exponential(9, 90)).round(1))


_EXAMPLES: dict[str, Callable[[Any], pd.DataFrame]] = {
    make.__name__[1:]: make
    for make in (_toxin, _grapes, _teaching, _diets, _recall, _therapy, _field, _machines, _waiting)
}


def example(name: str) -> pd.DataFrame:
    """A small data set. The first two are from Casella and Berger's *Statistical Inference*; the rest are simulated.

    toxin     one-way            "y ~ group"
    grapes    regression         "yield ~ clusters"
    teaching  factorial          "score ~ method * gender"
    diets     ANCOVA             "after ~ diet + before"
    recall    repeated, wide     "words ~ day", wide=["day0", "day1", "day3", "day7"]
    therapy   mixed, long        "score ~ group * time", subject="id"
    field     split plot         "harvest ~ irrigation * variety + (1|block/irrigation)"
    machines  unequal variances  "length ~ machine"
    waiting   skewed             "minutes ~ clinic"

    >>> import anovakit as ak
    >>> ak.example("toxin").shape
    (19, 2)
    """
    one_of("example", name, _EXAMPLES)
    return _EXAMPLES[name](np.random.RandomState(3))  # the legacy generator's stream never changes
