"""How often the 90% interval of `table.effect_size` holds the true value, lambda / (lambda + N).

    python benchmarks/size_intervals.py [--samples 10000]

lambda is the noncentrality of the reported test, and N one more than the two df of the ordinary one.
"""

import argparse
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scenarios import Scenario, cells, covariance_root, independent, measured

import anovakit as ak


def groups(sizes: tuple[int, ...], sd: list[float], method: str) -> tuple[Scenario, float]:
    means = np.linspace(0, 1.2, len(sizes))
    weights = np.array(sizes) / np.square(sd)
    noncentrality = weights @ (means - np.average(means, weights=weights)) ** 2
    frame = cells(sizes, a=len(sizes))
    name = f"{method}, {sizes}, SD {sd}"
    scenario = independent(name, "~ a", frame, "normal", np.repeat(sd, sizes), means.repeat(sizes), method=method)
    return scenario, noncentrality / (noncentrality + sum(sizes))


def slope(rows: int) -> tuple[Scenario, float]:
    x = np.linspace(-1, 1, rows)
    sd = 0.5 + np.abs(x)
    noncentrality = 0.8**2 * (x @ x) ** 2 / np.sum(x**2 * sd**2)
    options = {"method": "hc3", "df_method": "satterthwaite"}
    scenario = independent(
        f"hc3, {rows} rows", "~ x", cells((rows,), a=1).assign(x=x), "normal", sd, 0.8 * x, **options
    )
    return scenario, noncentrality / (noncentrality + rows)


def within(subjects: int, shape: str, correction: str) -> tuple[Scenario, float]:
    base = measured((subjects,), 4, shape, "normal")
    means = np.array([0, 0.6, 0.3, 0.9])
    root = covariance_root(shape, 4)
    error = np.square(root - root.mean(0)).sum() / 3
    noncentrality = subjects * 4 * means.var() / error

    def draw(rng: np.random.Generator, m: int) -> np.ndarray:
        return base.draw(rng, m) + np.tile(means, subjects)

    options = {"subject": "id", "method": "classical", "correction": correction}
    scenario = Scenario(f"{correction}, {subjects} subjects, {shape}", "~ t", base.frame, draw, options)
    return scenario, noncentrality / (noncentrality + 3 * subjects + 1)


def designs() -> Iterator[tuple[Scenario, float]]:
    yield groups((15, 15, 15), [1, 1, 1], "classical")
    yield groups((10, 20, 40), [2, 1.5, 1], "welch")
    yield groups((12, 30), [1, 2], "welch")
    yield groups((20, 30, 40), [2, 1.5, 1], "hc3")
    yield slope(60)
    yield within(20, "autoregressive", "gg")
    yield within(12, "two blocks", "gg")
    yield within(30, "random walk", "hf")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=10000)
    samples = parser.parse_args().samples
    for scenario, truth in designs():
        y = scenario.draw(np.random.default_rng(0), samples)
        table = ak.anova_many(
            scenario.formula, scenario.frame.join(pd.DataFrame(y.T)), range(samples), **scenario.roles
        )
        coverage = np.mean((table["ci_low"] <= truth) & (truth <= table["ci_high"]))
        print(f"{scenario.name}: true value {truth:.2f}, coverage {coverage:.3f}", flush=True)


if __name__ == "__main__":
    main()
