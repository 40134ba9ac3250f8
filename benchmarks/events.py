"""False positives for yes-or-no outcomes and counts, and the time for ten million conversions.

python benchmarks/events.py [--samples 2000] [rates] [speed]
"""

import argparse
import time
from collections.abc import Iterator
from functools import cache
from itertools import product

import numpy as np
import pandas as pd
import polars as pl
import statsmodels.formula.api as smf
from scenarios import cells
from statsmodels.genmod.families import Binomial

import anovakit as ak


def binary_rates(samples: int, rng: np.random.Generator) -> Iterator[tuple[str, float]]:
    """Rows with one factor's level are alike, so each sample is given by its counts, and many samples recur."""
    for sizes, rate in product([(15, 15), (15, 15, 15), (15, 45), (40, 40), (100, 100)], (0.05, 0.2, 0.35, 0.5)):

        @cache
        def rejects(counts: tuple[int, ...], sizes: tuple[int, ...] = sizes) -> bool:
            data = {"a": list("abc")[: len(sizes)], "y": counts, "n": sizes}
            return 0 < sum(counts) < sum(sizes) and ak.anova("y ~ a", data, trials="n").table.p[0] < 0.05

        draws = rng.binomial(sizes, rate, (samples, len(sizes)))
        if len(set(sizes)) == 1:
            draws.sort(1)
        yield f"{sizes}, event rate {rate}", np.mean([rejects(tuple(counts)) for counts in draws.tolist()])


def worst_term(formula: str, frame: pd.DataFrame, y: np.ndarray, family: str) -> float:
    table = ak.anova_many(formula, frame.join(pd.DataFrame(y.T)), range(len(y)), family=family)
    return (table["p"] < 0.05).groupby(table["term"]).mean().max()


def other_rates(samples: int, rng: np.random.Generator) -> Iterator[tuple[str, float]]:
    for rate in (0.05, 0.2, 0.5):
        y = rng.binomial(1, rate, (samples, 60))
        yield f"2 × 2 of 15, event rate {rate}", worst_term("~ a * b", cells((15,) * 4, a=2, b=2), y, "binomial")
    for variance in (1, 1.4, 2, 5):
        means = 4 if variance == 1 else rng.gamma(4 / (variance - 1), variance - 1, (samples, 45))
        y = rng.poisson(means, (samples, 45))
        yield (
            f"3 groups of 15 counts, {variance} times Poisson's variance",
            worst_term("~ a", cells((15,) * 3, a=3), y, "poisson"),
        )


def speed(rng: np.random.Generator) -> None:
    arm = rng.integers(0, 3, 10_000_000)
    data = pd.DataFrame({"arm": pd.Categorical.from_codes(arm, list("ABC")), "y": rng.binomial(1, 0.03 + arm / 1000)})
    lazy = pl.from_pandas(data).lazy()
    ak.anova("y ~ arm", data[:1000])
    for name, job in {
        "anovakit, printed": lambda: str(ak.anova("y ~ arm", data)),
        "anovakit, lazy Polars frame": lambda: str(ak.anova("y ~ arm", lazy)),
        "statsmodels' glm": lambda: smf.glm("y ~ arm", data, family=Binomial()).fit().pvalues,
        "statsmodels' logit": lambda: smf.logit("y ~ arm", data).fit(disp=0).llr_pvalue,
    }.items():
        start = time.perf_counter()
        job()
        print(f"{name}: {time.perf_counter() - start:.2f} s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["rates", "speed"])
    parser.add_argument("--samples", type=int, default=2000)
    arguments = parser.parse_args()
    rng = np.random.default_rng(0)
    if "rates" in arguments.parts:
        for rates in (binary_rates(5 * arguments.samples, rng), other_rates(arguments.samples, rng)):
            for name, rate in rates:
                print(f"{name}: {rate:.3f}", flush=True)
    if "speed" in arguments.parts:
        speed(rng)


if __name__ == "__main__":
    main()
