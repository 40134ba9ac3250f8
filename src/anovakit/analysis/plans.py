"""The F test of a study that is being planned, from a description of its design."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import isfinite, prod, sqrt
from numbers import Real
from string import ascii_lowercase
from typing import Literal, TypeAlias, get_args

from ..engines.power import LARGEST_N, PlannedTest
from ..errors import AnovakitError, one_of, unknown
from ..message import Message, message

Effect: TypeAlias = Literal["within", "between", "interaction"]
Groups: TypeAlias = int | Sequence[int] | Mapping[str, int]

_DEFAULT_CORRELATION = 0.5  # as in G*Power
_SPHERICAL = 1.0  # the default epsilon
_LARGEST_F = 1e3  # far beyond any real effect
LARGEST_ETA2 = 1 - 1e-12  # f is infinite at 1
_CORRELATION_MARGIN = 1e-9  # at either end of its range the correlation leaves one kind of effect no error


def for_d(test: PlannedTest, measurements: object, sizes: tuple[int, ...] | None) -> PlannedTest:
    """With f = d / 2."""
    if test.groups == 1 and measurements in (None, 2):
        return replace(test, gain=4)
    if test.groups != 2 or measurements is not None:
        raise AnovakitError("`d=` compares two groups, two measurements, or one mean with a value. Give `f=` here.")
    return replace(test, gain=4 * prod(sizes) / sum(sizes) ** 2 if sizes else 1)


def assumptions(test: PlannedTest, f: float, d: float | None, covariate_r2: float | None) -> tuple[Message, ...]:
    convention = "partial" if test.is_partial else "f" if d is None else "dz" if test.groups == 1 else "d"
    assumed = [
        message(f"power.{convention}", f=f, eta2=f**2 / (1 + f**2), d=d),
        message(f"power.convention.{convention}"),
    ]
    if test.correlation is not None:
        assumed.append(message("power.correlation", correlation=test.correlation))
    if test.epsilon is not None:
        assumed.append(message("power.epsilon", epsilon=test.epsilon))
    if covariate_r2:
        assumed.append(message("power.covariate", percent=100 * covariate_r2))
    if test.completing < 1:
        assumed.append(message("power.dropout", percent=100 * (1 - test.completing)))
    return tuple(assumed)


def refuse_given(reason: str, **arguments: object) -> None:
    """Refuse the first of the arguments that was given, since the design would ignore it."""
    for name, value in arguments.items():
        if value is not None:
            raise AnovakitError(f"`{name}=` {reason}")


def effect_size(**sizes: float | None) -> float | None:
    """Cohen's f, from whichever size was given."""
    given = {name: size for name, size in sizes.items() if size is not None}
    if len(given) > 1:
        raise AnovakitError(f"Give the effect as {' or as '.join(f'`{name}`' for name in given)}, not both.")
    if not given or "f" in given:
        return given.get("f")
    if "d" in given:
        return abs(number("d", given["d"], -_LARGEST_F, _LARGEST_F)) / 2
    share = number(*given.popitem(), 0, LARGEST_ETA2)
    return sqrt(share / (1 - share))


def solve(
    test: PlannedTest, n: int | tuple[int, ...] | None, f: float | None, power: float | None
) -> tuple[int | tuple[int, ...], float, float]:
    """All three of `n`, `f` and `power`, from the two that are given."""
    if power is not None:
        power = number("power", power, 0, 1)
        if not test.alpha < power < 1:
            raise AnovakitError(f"`power` must lie between alpha ({test.alpha:g}) and 1, such as 0.8.")
    if f is not None:
        f = number("f", f, 0, _LARGEST_F)
    if n is None:
        assert f is not None and power is not None
        n = test.n_for(f, power)
    if not isinstance(n, tuple):
        n = whole("n", n, test.smallest_n)
    elif len(n) != test.groups or test.df1 % max(test.groups - 1, 1) or test.df2(sum(n) / len(n)) <= 0:
        raise AnovakitError("A list in `n=` has a size for each group of one factor, and must leave some error df.")
    average = sum(n) / len(n) if isinstance(n, tuple) else n
    if f is None:
        assert power is not None
        f = test.f_for(average, power)
    return n, f, test.power(average, f)


def regression(predictors: int, tested: int | None, alpha: float) -> PlannedTest:
    predictors = whole("predictors", predictors, 1)
    tested = predictors if tested is None else whole("tested", tested, 1, predictors)
    return PlannedTest(groups=1, df1=tested, spent=predictors + 1, alpha=alpha)


def independent(groups: Groups | None, term: str | None, alpha: float) -> PlannedTest:
    levels = _levels(groups, fewest=2)
    cells = prod(levels.values())
    return PlannedTest(groups=cells, df1=_term_df(levels, term), spent=cells, alpha=alpha)


def repeated(
    groups: Groups | None,
    term: str | None,
    measurements: int | Mapping[str, int],
    effect: Effect | None,
    correlation: float | None,
    epsilon: float | None,
    alpha: float,
) -> PlannedTest:
    """The univariate tests, with the noncentralities of Faul, Erdfelder, Lang and Buchner (2007)."""
    levels = _levels(groups, fewest=1)
    cells = prod(levels.values())
    if isinstance(measurements, Mapping):
        refuse_given("is for one within factor. With several, name the `term=` to test.", effect=effect)
        inside = {str(name): whole("measurements", size, 2) for name, size in measurements.items()}
        every = (levels if cells > 1 else {}) | inside
        if not inside or len(every) < len(inside) + len(levels) * (cells > 1):
            raise AnovakitError('`measurements` gives each within factor a name of its own, as {"time": 3, "side": 2}.')
        m = prod(inside.values())
        named = [name.strip() for name in term.split(":")] if term else list(every)
        within_df = prod(size - 1 for name, size in inside.items() if name in named)
        between_df = _term_df(every, term) // within_df
        effect = "between" if inside.keys().isdisjoint(named) else "interaction"
    else:
        m = whole("measurements", measurements, 2)
        if effect is None:
            effect = "interaction" if cells > 1 else "within"
        if effect == "within":
            fix = 'Remove it, or give `groups=` and `effect="between"` or `effect="interaction"`.'
            refuse_given(f'names a term of `groups`, which a "within" effect does not test. {fix}', term=term)
        within_df = m - 1
        between_df = _term_df(levels, term)
        one_of("effect", effect, get_args(Effect) if between_df else ("within",))

    if correlation is None:
        correlation = _DEFAULT_CORRELATION
    least_correlation = -1 / (m - 1)  # m measurements cannot all be more opposed than this
    rho = number("correlation", correlation, least_correlation + _CORRELATION_MARGIN, 1 - _CORRELATION_MARGIN)
    if effect == "between":
        reason = 'has no bearing on a "between" effect, which compares each subject\'s mean. Remove it.'
        refuse_given(reason, epsilon=epsilon)
        # A subject's mean has (1 + (m - 1) rho) / m of one measurement's variance.
        return PlannedTest(
            groups=cells, df1=between_df, spent=cells, gain=m / (1 + (m - 1) * rho), alpha=alpha, correlation=rho
        )

    epsilon = _SPHERICAL if epsilon is None else number("epsilon", epsilon, 1 / within_df, 1)
    # A contrast within subjects has 1 - rho of that variance. Epsilon shrinks both df and the noncentrality.
    contrasts = within_df * epsilon
    df1 = contrasts * between_df if effect == "interaction" else contrasts
    gain = m * epsilon / (1 - rho)
    return PlannedTest(
        groups=cells,
        df1=df1,
        spent=cells,
        contrasts=contrasts,
        gain=gain,
        alpha=alpha,
        correlation=rho,
        epsilon=epsilon if within_df > 1 else None,
    )


def _levels(groups: Groups | None, fewest: int) -> dict[str, int]:
    """The number of levels of each between factor."""
    if groups is None:
        groups = 1
    if not isinstance(groups, Mapping):
        sizes = groups if isinstance(groups, Sequence) else [groups]
        if len(sizes) > len(ascii_lowercase):
            raise AnovakitError(f"`groups` lists {len(sizes)} factors. Give the number of levels of each, as [3, 2].")
        groups = dict(zip(ascii_lowercase, sizes, strict=False))
    if not groups:
        raise AnovakitError('`groups` is empty. Give a number, or the levels of each factor: {"dose": 3, "sex": 2}.')
    return {str(name): whole("groups", size, fewest) for name, size in groups.items()}


def _term_df(levels: dict[str, int], term: str | None) -> int:
    """The df of a term of the between factors; without a term, of their full interaction."""
    names = list(levels) if term is None else [name.strip() for name in str(term).split(":")]
    for name in names:
        if name not in levels:
            raise unknown("factor", name, levels)
    return prod(levels[name] - 1 for name in set(names))


def number(name: str, value: object, least: float, most: float) -> float:
    if not isinstance(value, Real) or not isfinite(value) or not least <= float(value) <= most:
        raise AnovakitError(f"`{name}` must be a number from {least:.3g} to {most:.3g}, not {value!r}.")
    return float(value)


def whole(name: str, value: object, least: int, most: int = LARGEST_N) -> int:
    checked = number(name, value, least, most)
    if not checked.is_integer():
        raise AnovakitError(f"`{name}` must be a whole number, not {value!r}.")
    return int(checked)
