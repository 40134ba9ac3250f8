"""The designs and error distributions on which the automatic choice is measured."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import chain, product

import numpy as np
import pandas as pd
from scipy import special

from anovakit.choice.decision import Decision, decide
from anovakit.design import subjects
from anovakit.design.assemble import assemble
from anovakit.design.bind import Roles, bind
from anovakit.engines.model import Model
from anovakit.formula.terms import parse
from anovakit.options import Options

Rng = np.random.Generator
Shape = tuple[int, ...]

# Each has mean 0 and variance 1.
ERRORS: dict[str, Callable[[Rng, Shape], np.ndarray]] = {
    "normal": lambda rng, shape: rng.standard_normal(shape),
    "t3": lambda rng, shape: rng.standard_t(3, shape) / np.sqrt(3),
    "uniform": lambda rng, shape: rng.uniform(-1, 1, shape) * np.sqrt(3),
    "exponential": lambda rng, shape: rng.standard_exponential(shape) - 1,
    "lognormal": lambda rng, shape: (rng.lognormal(size=shape) - np.exp(0.5)) / np.sqrt(np.e * (np.e - 1)),
}
FROM_NORMAL = {
    "exponential": lambda z: -special.log_ndtr(-z) - 1,
    "lognormal": lambda z: (np.exp(z) - np.exp(0.5)) / np.sqrt(np.e * (np.e - 1)),
}
SYMMETRIC, SKEWED = ("normal", "t3", "uniform"), ("exponential", "lognormal")
SIZES = [
    *[(5, 5, 5), (10, 10, 10), (30, 30, 30), (8, 8, 8, 8, 8), (4, 6, 5, 4), (5, 10, 15), (10, 20, 40)],
    *[(20, 25, 30), (6, 8, 10, 12, 14), (50, 100, 200), (8, 24)],
]
SPREADS = [(1, 1), (1.5, 1), (2, 1), (3, 1), (1, 2), (1, 3)]  # the SD of the first and of the last group
COVARIANCES = ("spherical", "autoregressive", "growing", "random walk", "two blocks")


@dataclass(frozen=True)
class Scenario:
    """A table of predictors, and a way to draw (samples, rows) outcomes for it."""

    name: str
    formula: str
    frame: pd.DataFrame
    draw: Callable[[Rng, int], np.ndarray]
    roles: dict = field(default_factory=dict)


def analyse(scenario: Scenario, y: np.ndarray) -> tuple[Model, Decision]:
    bound = bind(parse(scenario.formula), scenario.frame, Roles(**scenario.roles), y)
    if bound.plan.subject:
        bound = subjects.complete_cases(subjects.by_subject(bound))
    model = Model(assemble(bound), Options())
    return model, decide(model, None)


def cells(sizes: Shape, **levels: int) -> pd.DataFrame:
    grid = pd.DataFrame(product(*([f"{name}{i}" for i in range(k)] for name, k in levels.items())), columns=[*levels])
    return grid.loc[grid.index.repeat(sizes)].reset_index(drop=True)


def independent(
    name: str, formula: str, frame: pd.DataFrame, errors: str, sd: np.ndarray, mean: float | np.ndarray = 0, **roles
) -> Scenario:
    return Scenario(
        f"{name} {errors}", formula, frame, lambda rng, m: mean + sd * ERRORS[errors](rng, (m, len(frame))), roles
    )


def _one_way(sizes: Shape, errors: str, spread: tuple[float, float], shift: float = 0) -> Scenario:
    means = np.linspace(-1, 1, len(sizes))
    sd, means = np.linspace(*spread, len(sizes)).repeat(sizes), (means / means.std() * shift).repeat(sizes)
    return independent(f"{sizes} SD {spread}", "~ a", cells(sizes, a=len(sizes)), errors, sd, means)


def one_way() -> Iterator[Scenario]:
    for sizes, errors in product(SIZES, ERRORS):
        yield from (_one_way(sizes, errors, spread) for spread in (SPREADS if errors in SYMMETRIC else SPREADS[:1]))


def one_way_power() -> Iterator[Scenario]:
    return (_one_way(sizes, errors, (1, 1), np.sqrt(7 / sum(sizes))) for sizes, errors in product(SIZES, ERRORS))


def skewed_unequal() -> Iterator[Scenario]:
    """Equal means, but not equal medians: ranks and means answer different questions."""
    return (_one_way(*setting) for setting in product(SIZES, SKEWED, SPREADS[1:]))


def _error_settings() -> list[tuple[str, tuple[float, float]]]:
    return [*product(SYMMETRIC, [(1, 1), (2, 1), (3, 1), (1, 3)]), *product(SKEWED, [(1, 1)])]


def factorial() -> Iterator[Scenario]:
    designs = [({"a": 2, "b": 2}, n) for n in ((5,) * 4, (15,) * 4, (6, 9, 12, 18), (20, 24, 26, 30))]
    designs += [({"a": 2, "b": 3}, n) for n in ((5,) * 6, (12,) * 6, (5, 7, 9, 11, 13, 15), (10, 12, 11, 14, 13, 15))]
    designs += [
        ({"a": 3, "b": 4}, (8,) * 12),
        ({"a": 3, "b": 3}, tuple(range(8, 26, 2))),
        ({"a": 2, "b": 2, "c": 2}, (8,) * 8),
    ]
    for (levels, sizes), (errors, spread) in product(designs, _error_settings()):
        sd = np.linspace(*spread, len(sizes)).repeat(sizes)
        yield independent(
            f"{tuple(levels.values())} {sizes} SD {spread}",
            f"~ {' * '.join(levels)}",
            cells(sizes, **levels),
            errors,
            sd,
        )


def small_cells() -> Iterator[Scenario]:
    """Many levels with few values each, where a Wald test's covariance is poorly estimated."""
    for spread in ((1, 1), (2, 1), (1, 2)):
        for sizes in ((2, 3, 5), (3,) * 6, (5,) * 10, (3, 4, 5, 6) * 5, (8,) * 20):
            yield _one_way(sizes, "normal", spread)
        for levels, pair in product((6, 12, 25), ((2, 4), (5, 8))):
            sd = np.linspace(*spread, 2 * levels).repeat(pair * levels)
            yield independent(
                f"{levels} × {pair} SD {spread}", "~ a + b", cells(pair * levels, a=levels, b=2), "normal", sd
            )
        for sizes, w in (
            ((3, 5), 8),
            ((3, 4, 6), 6),
            ((6, 10), 12),
            ((6, 8, 10), 6),
            ((9, 10, 10, 16), 12),
            ((20, 30), 8),
        ):
            yield from (measured(sizes, w, shape, "normal", spread) for shape in ("spherical", "random walk"))


def additive() -> Iterator[Scenario]:
    designs = [({"a": 3, "b": 8}, (1,) * 24), ({"a": 4, "b": 12}, (1,) * 48), ({"a": 3, "b": 2}, (8,) * 6)]
    designs += [({"a": 2, "b": 3}, (5, 7, 9, 11, 13, 15))]
    for (levels, sizes), (errors, spread) in product(designs, _error_settings()):
        frame = cells(sizes, **levels)
        sd = np.linspace(*spread, levels["a"])[pd.factorize(frame["a"])[0]]
        yield independent(f"{tuple(levels.values())} {sizes[:6]} SD {spread}", "~ a + b", frame, errors, sd)


def ancova() -> Iterator[Scenario]:
    designs = [(10, 10), (10, 10, 10), (30, 30, 30), (8, 24), (10, 20, 40), (20, 25, 30), (12, 12, 12, 12)]
    for sizes, (errors, spread) in product(designs, _error_settings()):
        frame = cells(sizes, a=len(sizes)).assign(x=np.random.default_rng(sizes).normal(size=sum(sizes)))
        sd = np.linspace(*spread, len(sizes)).repeat(sizes)
        yield independent(f"{sizes} SD {spread}", "~ a + x", frame, errors, sd, covariates=("x",))


def regression() -> Iterator[Scenario]:
    for n, predictor, errors in product((15, 30, 60, 200), ("normal", "uniform", "exponential"), ERRORS):
        x, z = ERRORS[predictor](np.random.default_rng(n), (2, n))
        share = (x - x.min()) / np.ptp(x)
        patterns = {
            "constant": np.ones(n),
            "rising": 1 + 2 * share,
            "falling": 3 - 2 * share,
            "bow-tie": 1 + np.abs(x) / 2,
        }
        for pattern, sd in list(patterns.items())[: 4 if errors in SYMMETRIC else 1]:
            frame = pd.DataFrame({"x": x, "z": z})
            yield independent(f"n {n}, {predictor} x, {pattern} SD", "~ x + z", frame, errors, sd, regression=True)


def covariance_root(shape: str, w: int) -> np.ndarray:
    i, j = np.indices((w, w))
    matrix = {
        "spherical": np.where(i == j, 1, 0.5),
        "autoregressive": 0.7 ** np.abs(i - j),
        "growing": np.where(i == j, 1, 0.5) * (1 + 2 * i / (w - 1)) * (1 + 2 * j / (w - 1)),
        "random walk": 1.0 + np.minimum(i, j),
        "two blocks": np.where(i == j, 1, np.where((i < w / 2) == (j < w / 2), 0.85, 0.2)),
    }[shape]
    return np.linalg.cholesky(matrix)


def measured(sizes: Shape, w: int, shape: str, errors: str, spread: tuple[float, float] = (1, 1)) -> Scenario:
    people = cells(sizes, g=len(sizes)).assign(id=range(sum(sizes)))
    frame = people.merge(cells((1,) * w, t=w), how="cross")
    sd, root = np.linspace(*spread, len(sizes)).repeat(sizes)[:, None], covariance_root(shape, w)

    def draw(rng: Rng, m: int) -> np.ndarray:
        if errors in SYMMETRIC:
            return (sd * ERRORS[errors](rng, (m, sum(sizes), w)) @ root.T).reshape(m, -1)
        # Correlated normal values are bent into the skewed shape, so that every cell has that same shape.
        scale = np.linalg.norm(root, axis=1)
        normal = rng.standard_normal((m, sum(sizes), w)) @ root.T / scale
        return (sd * scale * FROM_NORMAL[errors](normal)).reshape(m, -1)

    name = f"{sizes} × {w} {shape} SD {spread} {errors}"
    return Scenario(name, "~ g * t" if len(sizes) > 1 else "~ t", frame, draw, {"subject": ("id",)})


def _repeated(errors: tuple[str, ...], shapes: tuple[str, ...] = COVARIANCES) -> Iterator[Scenario]:
    for w, n, shape, kind in product((3, 4, 6, 8), (6, 10, 15, 30), shapes, errors):
        if n > w:
            yield measured((n,), w, shape, kind)


def repeated_normal() -> Iterator[Scenario]:
    return _repeated(("normal",))


def repeated_not_normal() -> Iterator[Scenario]:
    return chain(_repeated(("t3",)), _repeated(SKEWED, ("spherical", "autoregressive", "two blocks")))


def repeated_skewed_unequal() -> Iterator[Scenario]:
    return _repeated(SKEWED, ("growing", "random walk"))


def mixed() -> Iterator[Scenario]:
    designs = [(10, 10), (20, 20), (8, 16), (15, 30), (20, 26), (12, 12, 12), (10, 15, 20)]
    errors = [*product(("normal", "t3"), [(1, 1), (2, 1), (1, 2)]), ("exponential", (1, 1))]
    for sizes, w, shape, (kind, spread) in product(designs, (3, 5), ("spherical", "random walk"), errors):
        yield measured(sizes, w, shape, kind, spread)


FAMILIES = {
    family.__name__: family
    for family in (
        one_way,
        one_way_power,
        skewed_unequal,
        repeated_normal,
        repeated_not_normal,
        repeated_skewed_unequal,
        factorial,
        additive,
        small_cells,
        mixed,
        ancova,
        regression,
    )
}
