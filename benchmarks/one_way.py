"""False positives and power of the automatic choice with one factor, on the kinds of data that people bring.

python benchmarks/one_way.py [--samples 3000]
"""

import argparse
from collections.abc import Callable, Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from scenarios import ERRORS, SKEWED, SPREADS, Rng, Shape, cells
from scipy import optimize, stats

import anovakit as ak

SIZES = [
    *[(3, 3), (3, 3, 3), (3,) * 8, (4,) * 6, (4, 6, 5, 4), (5, 5, 5), (8,) * 5, (10, 10, 10), (12, 12), (20,) * 4],
    *[(30, 30, 30), (100, 100, 100), (500, 500), (5, 10, 15), (6, 8, 10, 12, 14), (8, 24), (10, 20, 40)],
    *[(20, 25, 30), (50, 100, 200)],
]
POWER_OF_F = 0.65
Draw = Callable[[Rng, Shape], np.ndarray]


class Case(NamedTuple):
    question: str
    data: str
    sizes: Shape
    y: np.ndarray  # (samples, rows)


def ratings(*shares: float) -> Draw:
    return lambda rng, shape: 1.0 + rng.choice(5, shape, p=shares)


def counts(dispersion: float) -> Draw:
    return lambda rng, shape: rng.poisson(rng.gamma(dispersion, 3 / dispersion, shape)).astype(float)


def revenue(buying: float) -> Draw:
    return lambda rng, shape: rng.binomial(1, buying, shape) * rng.lognormal(size=shape) / buying


def durations(log_sd: float) -> Draw:
    return lambda rng, shape: np.exp(log_sd * rng.standard_normal(shape) - log_sd**2 / 2)


def capped_at_ten(sd: float) -> Draw:
    def excess_mean(centre: float) -> float:
        return stats.norm(centre, sd).expect(lambda value: min(value, 10)) - 8.6

    centre = optimize.brentq(excess_mean, 8, 15)
    return lambda rng, shape: rng.normal(centre, sd, shape).clip(max=10)


# Two shapes with one mean: the first group's, and that of all the others.
EVERYDAY = {
    "ratings": (ratings(0.1, 0.05, 0.1, 0.25, 0.5), ratings(0, 0.05, 0.15, 0.55, 0.25)),
    "counts": (counts(1), counts(3)),
    "revenue": (revenue(0.15), revenue(0.3)),
    "durations": (durations(1), durations(0.7)),
    "ceiling": (capped_at_ten(3), capped_at_ten(1.5)),
}


def effects(sizes: Shape) -> Iterator[np.ndarray]:
    """Each row's mean, where the groups rise evenly or the last stands apart, and F has `POWER_OF_F`."""
    groups = len(sizes)
    df1, df2 = groups - 1, sum(sizes) - groups
    critical = stats.f.ppf(0.95, df1, df2)
    wanted = optimize.brentq(lambda ncp: stats.ncf.sf(critical, df1, df2, ncp) - POWER_OF_F, 0.1, 200)
    for levels in (np.arange(groups), np.arange(groups) == groups - 1):
        means = levels.repeat(sizes).astype(float)
        yield (means - means.mean()) * np.sqrt(wanted / len(means)) / means.std()


def cases(sizes: Shape, samples: int, rng: Rng) -> Iterator[Case]:
    shape = (samples, sum(sizes))
    for (name, errors), spread in product(ERRORS.items(), SPREADS):
        question = "skewed" if name in SKEWED and spread != (1, 1) else "level"
        sd = np.linspace(*spread, len(sizes)).repeat(sizes)
        yield Case(question, f"{name}, SD {spread[0]}:{spread[1]}", sizes, sd * errors(rng, shape))
    for means in effects(sizes):
        for name, errors in ERRORS.items():
            yield Case("power", name, sizes, means + errors(rng, shape))
        yield Case("power", "multiplicative", sizes, np.exp(means + rng.standard_normal(shape)))
        yield Case("huge", "normal", sizes, 3 * means + rng.standard_normal(shape))
        if min(sizes) >= 5:
            y = 1.3 * means + rng.standard_normal(shape)
            y[:, 0] += 12 * np.sign(rng.standard_normal(samples))
            yield Case("power", "one outlier", sizes, y)
    if min(sizes) >= 8:
        in_first = np.arange(sum(sizes)) < sizes[0]
        for name, (first, others) in EVERYDAY.items():
            yield Case("level", name, sizes, first(rng, shape))
            yield Case("everyday", name, sizes, np.where(in_first, first(rng, shape), others(rng, shape)))


def measure(case: Case) -> dict:
    data = cells(case.sizes, a=len(case.sizes)).join(pd.DataFrame(case.y.T))
    auto = ak.anova_many("~ a", data, range(len(case.y)))
    plain = ak.anova_many("~ a", data, range(len(case.y)), method="classical")
    rates = {"always F": (plain["p"] < 0.05).mean(), "auto": (auto["p"] < 0.05).mean()}
    ranked = (auto["test"] == "kruskal").mean()
    return {"question": case.question, "data": case.data, "sizes": case.sizes, "ranked": ranked} | rates


def summary(table: pd.DataFrame) -> pd.DataFrame:
    rates = {question: part[["always F", "auto"]] for question, part in table.groupby("question")}
    normal_power = rates["power"][table["data"][rates["power"].index] == "normal"]
    rows = {
        "worst false-positive rate": rates["level"].max(),
        f"scenarios of {len(rates['level'])} over .075": (rates["level"] > 0.075).sum(),
        "normal data sent to ranks, worst": {
            "always F": 0,
            "auto": table.query("data == 'normal, SD 1:1'").ranked.max(),
        },
        "power lost against F on normal data, worst": normal_power.rsub(normal_power["always F"], axis=0).max(),
        "power for a huge effect, worst": rates["huge"].min(),
        "mean power": rates["power"].mean(),
        "equal means, everyday shapes: worst rate": rates["everyday"].max(),
        "equal means, skewed with unequal SDs: worst rate": rates["skewed"].max(),
    }
    return pd.DataFrame({name: pd.Series(row) for name, row in rows.items()}).T


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=3000)
    samples = parser.parse_args().samples
    rng = np.random.default_rng(0)
    table = pd.DataFrame(measure(case) for sizes in SIZES for case in cases(sizes, samples, rng))
    print(summary(table).round(3).to_string())
    print(table.query("question == 'level'").nlargest(8, "auto").round(3).to_string())


if __name__ == "__main__":
    main()
