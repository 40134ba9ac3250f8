"""What the automatic choice costs where the classical test's assumptions hold, from groups of 2 upwards."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np
import pandas as pd
from scenarios import Rng, Scenario, analyse, cells, independent, measured
from scipy import optimize

import anovakit as ak
from anovakit.choice.structure import structure

POWER_OF_F = 0.65
EVEN = (2, 3, 4, 10, 30)


def _between(formula: str, sizes: tuple[int, ...], **levels: int) -> Scenario:
    frame = cells(sizes, **levels).assign(x=np.random.default_rng(sizes).normal(size=sum(sizes)))
    return independent(f"{sizes}", formula, frame, "normal", np.ones(1), covariates=("x",) * ("x" in formula))


def one_way() -> Iterator[Scenario]:
    for sizes in (*((n,) * 3 for n in EVEN), (3,) * 8, (2, 3, 4), (5, 10, 15), (10, 20, 40)):
        yield _between("~ a", sizes, a=len(sizes))


def factorial() -> Iterator[Scenario]:
    for sizes in (*((n,) * 6 for n in EVEN), (2, 3, 4, 4, 3, 2), (5, 7, 9, 11, 13, 15)):
        yield _between("~ a * b", sizes, a=3, b=2)


def additive() -> Iterator[Scenario]:
    for blocks in EVEN:
        yield replace(_between("~ a + b", (1,) * 4 * blocks, a=4, b=blocks), name=f"{blocks} blocks")
    yield _between("~ a + b", (5, 7, 9, 11, 13, 15), a=3, b=2)


def ancova() -> Iterator[Scenario]:
    for sizes in (*((n,) * 3 for n in EVEN), (4, 4, 40), (10, 20, 40)):
        yield _between("~ a + x", sizes, a=3)


def regression() -> Iterator[Scenario]:
    for n in (6, 12, 30, 200):
        for name in ("normal", "exponential"):
            x, z = getattr(np.random.default_rng(n), name)(size=(2, n))
            frame = pd.DataFrame({"x": x, "z": z})
            yield independent(f"{n} rows, {name} x", "~ x + z", frame, "normal", np.ones(1), regression=True)


def repeated() -> Iterator[Scenario]:
    return (measured((n,), w, "spherical", "normal") for n in EVEN for w in (3, 5))


def mixed() -> Iterator[Scenario]:
    for sizes in (*((n,) * 3 for n in EVEN), (10, 15, 20)):
        yield measured(sizes, 3, "spherical", "normal")


def random_terms() -> Iterator[Scenario]:
    for people in (2, 3, 4, 10):
        yield replace(measured((people,) * 3, 3, "spherical", "normal"), formula="~ g * t + (1|id)", roles={})
    for people in (4, 20):
        frame = cells((5,) * 3 * people, id=people, a=3)

        def draw(rng: Rng, m: int, people: int = people) -> np.ndarray:
            return rng.standard_normal((m, people)).repeat(15, 1) + rng.standard_normal((m, 15 * people))

        yield Scenario(f"{people} people × 5 trials", "~ a + (1|id)", frame, draw)


FAMILIES = {
    family.__name__: family
    for family in (one_way, factorial, additive, ancova, regression, repeated, mixed, random_terms)
}


def _first_variable(scenario: Scenario) -> str:
    return scenario.formula.split()[1]


def _rate(scenario: Scenario, y: np.ndarray, **options: str) -> float:
    roles = {name: list(role) for name, role in scenario.roles.items() if name == "subject"}
    table = ak.anova_many(scenario.formula, scenario.frame.join(pd.DataFrame(y.T)), range(len(y)), **roles, **options)
    return (table["p"][table["term"] == _first_variable(scenario)] < 0.05).mean()


def power_lost(scenario: Scenario, noise: np.ndarray) -> float:
    """Against the classical test with the same correction, for an effect that it finds `POWER_OF_F` of the time."""
    values = scenario.frame[_first_variable(scenario)]
    pattern = values.to_numpy() if values.dtype == float else pd.factorize(values)[0]
    trial = noise[: len(noise) // 10]

    def shortfall(size: float) -> float:
        return _rate(scenario, trial + size * pattern, method="classical") - POWER_OF_F

    y = noise + optimize.brentq(shortfall, 0, 30, xtol=0.01) * pattern
    return _rate(scenario, y, method="classical") - _rate(scenario, y)


def _reports(scenario: Scenario, noise: np.ndarray) -> Iterator[ak.Report]:
    roles = {name: list(role) for name, role in scenario.roles.items() if name == "subject"}
    return (ak.anova(f"y {scenario.formula}", scenario.frame.assign(y=y), **roles) for y in noise)


def firing_rates(scenario: Scenario, noise: np.ndarray) -> pd.Series:
    """How often each check is violated."""
    if "|" in scenario.formula:
        checks = pd.concat(report.assumptions for report in _reports(scenario, noise))
        return (checks["p"] < 0.05).groupby([checks["check"], checks["term"]]).sum() / len(noise)
    model, decision = analyse(scenario, noise)
    checks = [*chain(*decision.checks), *structure(model, are_independent=True)]
    return pd.Series({(check.name, check.term): np.mean(check.p < 0.05) for check in checks})


def family_wise_error(scenario: Scenario, noise: np.ndarray) -> float:
    """How often any pair of the first factor is significant."""
    factor = _first_variable(scenario)
    if factor == "x":
        return np.nan
    return np.mean([(report.posthoc(factor)["p"] < 0.05).any() for report in _reports(scenario, noise)])


def costs(scenario: Scenario, noise: np.ndarray, reports: int) -> dict[str, object]:
    firing = firing_rates(scenario, noise)
    return {
        "false positives": _rate(scenario, noise),
        "power lost": power_lost(scenario, noise),
        "any pair": family_wise_error(scenario, noise[:reports]),
        "check fires": firing.max(),
        "which": firing.idxmax()[0],
    }
