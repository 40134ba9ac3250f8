"""Small data sets to try things on.

The manual quotes their results, so the order in which each one draws its random numbers must not change.
"""

from collections.abc import Callable, Sequence
from itertools import product
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd
from numpy.random import RandomState

from ..errors import one_of

ExampleName: TypeAlias = Literal[
    "toxin", "grapes", "teaching", "diets", "recall", "therapy", "field", "machines", "waiting", "survey"
]

_SEED = 3


def _grid(repeats: int = 1, /, **levels: Sequence[str] | Sequence[int]) -> pd.DataFrame:
    """Every combination `repeats` times, the last column varying fastest, with text levels in the order given."""
    rows = [combination for combination in product(*levels.values()) for _ in range(repeats)]
    categories = {name: pd.CategoricalDtype(given) for name, given in levels.items() if isinstance(given[0], str)}
    return pd.DataFrame(rows, columns=list(levels)).astype(categories)


def _toxin(_: RandomState) -> pd.DataFrame:
    groups = {
        "T1": [28, 23, 14, 27],
        "T2": [33, 36, 34, 29, 31, 34],
        "T3": [18, 21, 20, 22, 24],
        "Ctrl": [11, 14, 11, 16],
    }
    return pd.DataFrame([(name, y) for name, values in groups.items() for y in values], columns=["group", "y"])


def _grapes(_: RandomState) -> pd.DataFrame:
    clusters = [116.37, 82.77, 110.68, 97.50, 115.88, 80.19, 125.24, 116.15, 117.36, 93.31, 107.46, 122.30]
    yields = [5.6, 3.2, 4.5, 4.2, 5.2, 2.7, 4.8, 4.9, 4.7, 4.1, 4.4, 5.4]
    return pd.DataFrame({"clusters": clusters, "yield": yields})


def _teaching(rng: RandomState) -> pd.DataFrame:
    pupils = 12
    table = _grid(pupils, method=["lecture", "video", "tutor"], gender=["female", "male"])
    means = np.repeat([62, 63, 64, 72, 76, 71], pupils)
    score = means + rng.normal(0, 7, len(table))
    return table.assign(score=score.round(1))


def _diets(rng: RandomState) -> pd.DataFrame:
    people = 15
    table = _grid(people, diet=["usual", "low-fat", "low-carb"])
    before = rng.normal(85, 8, len(table))
    loss = np.repeat([0, 2, 4], people)
    after = 8 + 0.9 * before - loss + rng.normal(0, 2.5, len(table))
    return table.assign(before=before.round(1), after=after.round(1))


def _recall(rng: RandomState) -> pd.DataFrame:
    people = 14
    days = ["day0", "day1", "day3", "day7"]
    ability = 20 + rng.normal(0, 3, (people, 1))
    changes = rng.normal(0, 1.6, (people, len(days))) - [0, 2.5, 1.5, 0.6]
    words = ability + changes.cumsum(1)  # changes add up, so near days are more alike than far ones
    return pd.DataFrame(words.round(1), columns=days).assign(id=range(1, people + 1))


def _therapy(rng: RandomState) -> pd.DataFrame:
    people = 40
    groups = ["waiting", "therapy"]
    times = ["before", "after", "follow-up"]
    table = _grid(id=range(1, people + 1), time=times)
    table.insert(1, "group", pd.Categorical(np.repeat(groups, len(table) // len(groups)), groups))
    means = np.repeat([[30, 29, 29], [30, 23, 24]], people // len(groups), axis=0)  # (people, times)
    person = rng.normal(0, 4, (people, 1))
    score = means + person + rng.normal(0, 3, means.shape)
    return table.assign(score=score.ravel().round(1))


def _field(rng: RandomState) -> pd.DataFrame:
    blocks = ["I", "II", "III", "IV", "V"]
    table = _grid(block=blocks, irrigation=["dry", "wet"], variety=["A", "B", "C"])
    means = np.array([[40, 43, 41], [46, 51, 48]])  # (irrigations, varieties)
    block = rng.normal(0, 3, (len(blocks), 1, 1))
    plot = block + rng.normal(0, 2, (len(blocks), len(means), 1))
    harvest = means + plot + rng.normal(0, 1.5, (len(blocks), *means.shape))
    return table.assign(harvest=harvest.ravel().round(1))


def _machines(rng: RandomState) -> pd.DataFrame:
    parts = 20
    table = _grid(parts, machine=["new", "serviced", "worn"])
    means = np.repeat([50, 50.6, 52], parts)
    sds = np.repeat([0.5, 1, 2.5], parts)
    return table.assign(length=rng.normal(means, sds).round(2))


def _waiting(rng: RandomState) -> pd.DataFrame:
    visits = 30
    table = _grid(visits, clinic=["north", "central", "south"])
    shortest = np.repeat([5, 6, 12], visits)
    minutes = shortest + rng.exponential(9, len(table))
    return table.assign(minutes=minutes.round(1))


def _survey(rng: RandomState) -> pd.DataFrame:
    people = 180
    sex = rng.choice(["female", "male"], people, p=[0.7, 0.3])
    career = rng.randint(0, 3, people)
    stress, support = rng.normal(3, 0.7, (2, people)).clip(1, 5).round(2)
    burnout = 3.2 - 0.25 * career + (stress - 3) * (0.4 - 0.3 * (support - 3)) - 0.2 * (support - 3)
    burnout = (burnout + rng.normal(0, 0.5, people)).clip(1, 5).round(2)
    stages = pd.Categorical.from_codes(career, pd.Index(["junior", "middle", "senior"]))
    return pd.DataFrame({"sex": sex, "career": stages, "stress": stress, "support": support, "burnout": burnout})


_EXAMPLES: dict[ExampleName, Callable[[RandomState], pd.DataFrame]] = {
    "toxin": _toxin,
    "grapes": _grapes,
    "teaching": _teaching,
    "diets": _diets,
    "recall": _recall,
    "therapy": _therapy,
    "field": _field,
    "machines": _machines,
    "waiting": _waiting,
    "survey": _survey,
}


def example(name: ExampleName) -> pd.DataFrame:
    """A small data set. The first two are from Casella and Berger's *Statistical Inference*; the rest are simulated.

    Args:
        name: one of these, each shown with its design and a model to try.

            toxin     one-way            "y ~ group"
            grapes    regression         "yield ~ clusters"
            teaching  factorial          "score ~ method * gender"
            diets     ANCOVA             "after ~ diet + before"
            recall    repeated, wide     "words ~ day", wide=["day0", "day1", "day3", "day7"]
            therapy   mixed, long        "score ~ group * time", subject="id"
            field     split plot         "harvest ~ irrigation * variety + (1|block/irrigation)"
            machines  unequal variances  "length ~ machine"
            waiting   skewed             "minutes ~ clinic"
            survey    moderation         "burnout ~ stress * support"

    Returns:
        A new pandas DataFrame, with the same values on every call.

    >>> import anovakit as ak
    >>> ak.example("toxin").shape
    (19, 2)
    """
    one_of("example", name, _EXAMPLES)
    return _EXAMPLES[name](RandomState(_SEED))  # the legacy generator's stream never changes
