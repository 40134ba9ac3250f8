"""Designs on which the textbook's fallbacks have nothing to offer, each analysed by the call that a user would type."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
import polars as pl
from scenarios import Rng, Scenario, cells, independent, measured

import anovakit as ak

SLOW_SHARE = 10  # designs that are fitted one sample at a time get a tenth of the samples


class Hard(NamedTuple):
    scenario: Scenario
    terms: tuple[str, ...]  # those without an effect
    is_slow: bool = False
    convert: Callable[[pd.DataFrame], object] | None = None


def _crossover() -> Hard:
    frame = cells((20,) * 4, a=2, b=2).assign(x=np.random.default_rng(0).normal(size=80))
    sd, mean = np.repeat([1, 3, 1, 3], 20), np.repeat([1, -1, -1, 1], 20)
    return Hard(independent("crossover, SD 1:3", "~ a * b + x", frame, "normal", sd, mean), ("a", "b"))


def _lopsided_ancova() -> Hard:
    frame = cells((4, 40), a=2).assign(x=np.random.default_rng(1).normal(size=44))
    return Hard(independent("4 against 40, SD 3:1", "~ a + x", frame, "normal", np.repeat([3, 1], (4, 40))), ("a", "x"))


def _skewed_predictors() -> Iterator[Hard]:
    for n in (15, 30, 60, 200):
        for name in ("exponential", "lognormal"):
            x = getattr(np.random.default_rng(n), name)(size=n)
            sd = 1 + 2 * (x - x.min()) / np.ptp(x)
            title = f"{n} rows, {name} x, SD rising threefold"
            yield Hard(independent(title, "~ x", pd.DataFrame({"x": x}), "normal", sd, regression=True), ("x",))


def _unequal_groups_over_time() -> Iterator[Hard]:
    base = measured((10, 30), 3, "spherical", "normal", (2, 1))
    frame = base.frame.assign(age=np.random.default_rng(2).normal(40, 9, 40).repeat(3))
    terms = ("g", "t", "g:t")
    yield Hard(Scenario("10 and 30 subjects, SD 2:1", "~ g * t + age", frame, base.draw, {"subject": "id"}), terms)
    yield Hard(Scenario("10 and 30 subjects, SD 2:1", "~ g * t + (1|id)", frame, base.draw), terms, is_slow=True)


def _missing_slopes() -> Iterator[Hard]:
    frame = cells((50,) * 40, id=20, cond=2)
    for sd in (0.1, 0.2):

        def draw(rng: Rng, m: int, sd: float = sd) -> np.ndarray:
            people = rng.standard_normal((m, 20)).repeat(100, 1)
            return people + sd * rng.standard_normal((m, 40)).repeat(50, 1) + rng.standard_normal((m, 2000))

        name = f"20 people × 50 trials, SD {sd} between people's cells"
        yield Hard(Scenario(name, "~ cond + (1|id)", frame, draw), ("cond",), is_slow=True)


def _lazy() -> Hard:
    frame = cells((900, 100), g=2).assign(x=np.random.default_rng(3).normal(size=1000))
    scenario = independent("lazy, 900 against 100, SD 1:4", "~ g + x", frame, "normal", np.repeat([1, 4], (900, 100)))
    return Hard(scenario, ("g", "x"), True, lambda data: pl.LazyFrame(data.to_dict("list")))


def autoregressive(series: int, years: int, rho: float) -> Callable[[Rng, int], np.ndarray]:
    root = np.linalg.cholesky(rho ** np.abs(np.subtract.outer(np.arange(years), np.arange(years))))
    return lambda rng, m: (rng.standard_normal((m * series, years)) @ root.T).reshape(m, -1)


def _time_series() -> Iterator[Hard]:
    for n, rho in ((50, 0.3), (50, 0.7), (200, 0.7)):
        frame = pd.DataFrame({"year": 1950 + np.arange(n)})
        scenario = Scenario(f"{n} years, AR({rho})", "~ year", frame, autoregressive(1, n, rho), {"regression": True})
        yield Hard(scenario, ("year",), is_slow=True)


def _panels() -> Iterator[Hard]:
    for firms, years in ((5, 20), (8, 6), (20, 8), (150, 12)):
        draw = autoregressive(firms, years, 0.7)
        frame = cells((years,) * firms, firm=firms).assign(year=np.tile(2000 + np.arange(years), firms))
        frame["x"] = draw(np.random.default_rng(firms), 1)[0]
        for term in ("x", "firm"):
            name = f"{firms} firms × {years} years, AR(0.7), the test of {term}"
            yield Hard(Scenario(name, "~ x + firm", frame, draw, {"regression": True}), (term,), is_slow=True)


def _short_panel() -> Hard:
    frame = cells((3,) * 100, firm=100).assign(x=np.random.default_rng(4).normal(size=300))
    sd = 1 + 2 * frame["x"].abs().to_numpy()
    return Hard(independent("100 firms × 3, far x vary most", "~ x + firm", frame, "normal", sd), ("x",))


def _many_visits_with_gaps() -> Hard:
    base = measured((100, 100), 14, "autoregressive", "normal")

    def draw(rng: Rng, m: int) -> np.ndarray:
        return np.where(rng.random((m, len(base.frame))) < 0.2, np.nan, base.draw(rng, m))

    scenario = Scenario("200 subjects × 14 visits, 20% missing", "~ g * t", base.frame, draw, {"subject": "id"})
    return Hard(scenario, ("g", "t", "g:t"), is_slow=True)


def designs() -> list[Hard]:
    return [
        _crossover(),
        _lopsided_ancova(),
        *_skewed_predictors(),
        *_unequal_groups_over_time(),
        *_missing_slopes(),
        _lazy(),
        *_time_series(),
        *_panels(),
        _short_panel(),
        _many_visits_with_gaps(),
    ]


def false_positives(design: Hard, y: np.ndarray, method: str) -> pd.Series:
    scenario = design.scenario
    roles = dict(scenario.roles, method=method)
    is_regression = roles.pop("regression", False)
    if design.convert or (is_regression and design.is_slow):
        door = ak.regress if is_regression else ak.anova
        convert = design.convert or pd.DataFrame
        formula = f"y {scenario.formula}"
        table = pd.concat(door(formula, convert(scenario.frame.assign(y=sample)), **roles).table for sample in y)
    else:
        table = ak.anova_many(scenario.formula, scenario.frame.join(pd.DataFrame(y.T)), range(len(y)), **roles)
    assert method != "auto" or table["p"].notna().all(), scenario.name
    return (table["p"] < 0.05).groupby(table["term"]).mean()[list(design.terms)]
