"""Sample size, power and the smallest detectable effect, before the data exist."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import isfinite, prod, sqrt
from numbers import Real
from string import ascii_lowercase
from typing import TYPE_CHECKING, Literal, TypeAlias, cast, get_args

from ..document.wording import Wording
from ..engines.power import LARGEST_N, PlannedTest
from ..errors import AnovakitError, one_of, unknown
from ..message import Message, message
from ..options import check_alpha
from ..render.text import for_terminal

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Effect: TypeAlias = Literal["within", "between", "interaction"]
Groups: TypeAlias = int | Sequence[int] | Mapping[str, int]

_DEFAULT_CORRELATION = 0.5  # as in G*Power
_SPHERICAL = 1.0  # the default epsilon
_LARGEST_F = 1e3  # far beyond any real effect
_LARGEST_ETA2 = 1 - 1e-12  # f is infinite at 1
_CORRELATION_MARGIN = 1e-9  # at either end of its range the correlation leaves one kind of effect no error


@dataclass(frozen=True, repr=False)
class Power:
    """A plan for a study, as `power` returns it. Printed, it is a sentence that states the plan.

    Args:
        n: the size of each group or cell; for a regression, the whole sample.
        f: the effect, as Cohen's f.
        power: the power that this whole `n` reaches, which is at least what was asked for.
        test: the F test that is planned, with its `df1`, `df2(n)` and `alpha`.
        assumptions: the effect as it was given, and then all that the plan assumes.

    Returns:
        A read-only record with these attributes, and `total`, `eta2` and `plot`.

    >>> import anovakit as ak
    >>> plan = ak.power(groups=4, f=0.25, power=0.8)
    >>> plan.n, plan.total, round(plan.power, 3)
    (45, 180, 0.804)
    """

    n: int | tuple[int, ...]
    f: float
    power: float
    test: PlannedTest = field(compare=False)
    assumptions: tuple[Message, ...] = field(compare=False)

    @property
    def total(self) -> int:
        """The size of the whole sample."""
        return sum(self.n) if isinstance(self.n, tuple) else self.n * self.test.groups

    @property
    def eta2(self) -> float:
        """The effect as a share of variance, f² / (1 + f²)."""
        return self.f**2 / (1 + self.f**2)

    def __repr__(self) -> str:
        test = self.test
        wording = Wording(test.alpha)
        effect, *assumed = self.assumptions
        size = {"n": self.n, "sizes": self.n, "total": self.total, "groups": test.groups}
        key = "power.uneven" if isinstance(self.n, tuple) else "power.groups" if test.groups > 1 else "power.one_group"
        lines = [
            wording.line(key, effect=effect, power=self.power, **size),
            wording.line("power.test", df1=test.df1, df2=test.df2(self.total / test.groups), alpha=test.alpha),
            *(str(wording.text(assumption)) for assumption in assumed),
        ]
        return for_terminal("\n".join(lines))

    def plot(self, ax: "Axes | None" = None) -> "Figure":
        """The power curve, with those of an effect a quarter larger and a quarter smaller.

        Args:
            ax: the matplotlib axes to draw on; by default those of a new figure.

        Returns:
            The matplotlib figure. Its `savefig` writes it to a file.

        >>> import anovakit as ak
        >>> figure = ak.power(groups=4, f=0.25, power=0.8).plot()
        >>> figure.axes[0].get_xlabel()
        'n per group'
        """
        from ..plot.power_curve import draw

        return draw(self.test.curves(round(self.total / self.test.groups), self.f), Wording(self.test.alpha), ax)


def power(
    groups: Groups | None = None,
    *,
    n: int | Sequence[int] | None = None,
    f: float | None = None,
    power: float | None = None,
    eta2: float | None = None,
    eta2_partial: float | None = None,
    d: float | None = None,
    alpha: float = 0.05,
    term: str | None = None,
    measurements: int | Mapping[str, int] | None = None,
    effect: Effect | None = None,
    correlation: float | None = None,
    epsilon: float | None = None,
    predictors: int | None = None,
    tested: int | None = None,
    covariate_r2: float | None = None,
    dropout: float | None = None,
) -> Power:
    """Solve for whichever of `n`, `f` and `power` is left out.

    Describe the design by `groups`, by `measurements`, by both, or by `predictors`. An argument that has no
    part in that design is refused.

    Args:
        groups: the number of groups; for a factorial design the levels of each factor, {"dose": 3, "sex": 2}.
            The factors of a list, [3, 2], are called "a", "b" and so on.
        n: the size of each group or cell, or a list of unequal ones; for a regression, the whole sample.
        f: Cohen's f: the SD of the effect over the SD of one measurement.
        power: the chance of a significant result, such as 0.8.
        eta2: the effect as a share of variance, f² / (1 + f²), in place of `f`. Not with `measurements`.
        eta2_partial: the effect as a paper's partial η², which for repeated measures includes their correlation.
        d: the effect as Cohen's d of two groups; for one group or two measurements, the mean over its SD (dz).
        alpha: the significance level.
        term: the term to test, such as "dose" or "dose:sex"; by default the full interaction.
        measurements: how often each subject is measured, for repeated measures; for several within factors the
            levels of each, {"a": 2, "b": 2}.
        effect: with `measurements`, what is tested: "within" (the measurements), "between" (the groups) or
            their "interaction". By default the interaction, or "within" if there is one group.
        correlation: with `measurements`, the correlation between two of them; by default 0.5.
        epsilon: with `measurements`, their sphericity, from 1 / (measurements - 1) to the default, 1.
            A "between" effect does not depend on it.
        predictors: the number of predictors in a regression.
        tested: how many of the `predictors` are tested together; by default all.
        covariate_r2: the share of the error variance that one covariate explains.
        dropout: the share that is expected to be lost. `n` then counts those enrolled.

    Returns:
        A `Power`, with `n`, `total`, `f`, `eta2`, `power` and `plot()`. A sample size is rounded up, and the
        power is then what that size reaches.

    >>> import anovakit as ak
    >>> ak.power(groups=4, f=0.25, power=0.8).n
    45
    >>> round(ak.power(groups=4, n=45, power=0.8).f, 2)
    0.25
    """
    check_alpha(alpha)
    if measurements is not None:
        reason = "is ambiguous for repeated measures. Give a published partial η² as `eta2_partial=`, or else `f=`."
        _refuse_given(reason, eta2=eta2)
    f = _effect_size(f=f, eta2=eta2, eta2_partial=eta2_partial, d=d)
    if [value is None for value in (n, f, power)].count(True) != 1:
        raise AnovakitError("Give exactly two of `n`, `f` and `power`; the third is what is solved for.")
    sizes = tuple(_whole("n", size, 1) for size in n) if isinstance(n, Iterable) and not isinstance(n, str) else None
    if groups is None and measurements is None and predictors is None and (sizes or d is not None):
        groups = len(sizes) if sizes else 2

    repeated = {"effect": effect, "correlation": correlation, "epsilon": epsilon}
    if predictors is not None:
        if groups is not None or measurements is not None:
            raise AnovakitError("Give `predictors` for a regression or `groups` for an ANOVA, not both.")
        _refuse_given("belongs to a factorial ANOVA. Remove it, and say how many predictors are `tested=`.", term=term)
        _refuse_given("belongs to repeated measures, not to a regression. Remove it.", **repeated)
        _refuse_given("has no part in a regression. Remove it.", d=d, covariate_r2=covariate_r2)
        test = _regression(predictors, tested, alpha)
    elif groups is None and measurements is None:
        raise AnovakitError("Describe the design: `groups=`, `measurements=` for repeated measures, or `predictors=`.")
    else:
        _refuse_given("counts the predictors of a regression. Remove it; `term=` picks an ANOVA's term.", tested=tested)
        if measurements is None:
            _refuse_given("belongs to repeated measures. Give `measurements=` too.", **repeated)
            test = (
                PlannedTest(1, 1, 1, alpha=alpha)
                if groups == 1 and d is not None
                else _independent(groups, term, alpha)
            )
        else:
            test = _repeated(groups, term, measurements, effect, correlation, epsilon, alpha)
            if eta2_partial is not None or d is not None:
                _refuse_given("is part of that effect size already. Remove it.", correlation=correlation)
                test = replace(test, is_partial=d is None, correlation=None)
    if d is not None:
        test = _for_d(test, measurements, sizes)
    if covariate_r2 is not None:
        if test.contrasts != 1 or test.is_partial or (measurements is not None and effect != "between"):
            raise AnovakitError("`covariate_r2=` shrinks the error between subjects only. Remove it.")
        gain = test.gain / (1 - _number("covariate_r2", covariate_r2, 0, _LARGEST_ETA2))
        test = replace(test, gain=gain, spent=test.spent + 1)
    test = replace(test, completing=1 - _number("dropout", dropout or 0, 0, 0.99))
    size, f, reached = _solve(test, sizes or cast(int | None, n), f, power)
    return Power(size, f, reached, test, _assumptions(test, f, d, covariate_r2))


def _for_d(test: PlannedTest, measurements: object, sizes: tuple[int, ...] | None) -> PlannedTest:
    """With f = d / 2."""
    if test.groups == 1 and measurements in (None, 2):
        return replace(test, gain=4)
    if test.groups != 2 or measurements is not None:
        raise AnovakitError("`d=` compares two groups, two measurements, or one mean with a value. Give `f=` here.")
    return replace(test, gain=4 * prod(sizes) / sum(sizes) ** 2 if sizes else 1)


def _assumptions(test: PlannedTest, f: float, d: float | None, covariate_r2: float | None) -> tuple[Message, ...]:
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


def _refuse_given(reason: str, **arguments: object) -> None:
    """Refuse the first of the arguments that was given, since the design would ignore it."""
    for name, value in arguments.items():
        if value is not None:
            raise AnovakitError(f"`{name}=` {reason}")


def _effect_size(**sizes: float | None) -> float | None:
    """Cohen's f, from whichever size was given."""
    given = {name: size for name, size in sizes.items() if size is not None}
    if len(given) > 1:
        raise AnovakitError(f"Give the effect as {' or as '.join(f'`{name}`' for name in given)}, not both.")
    if not given or "f" in given:
        return given.get("f")
    if "d" in given:
        return abs(_number("d", given["d"], -_LARGEST_F, _LARGEST_F)) / 2
    share = _number(*given.popitem(), 0, _LARGEST_ETA2)
    return sqrt(share / (1 - share))


def _solve(
    test: PlannedTest, n: int | tuple[int, ...] | None, f: float | None, power: float | None
) -> tuple[int | tuple[int, ...], float, float]:
    """All three of `n`, `f` and `power`, from the two that are given."""
    if power is not None:
        power = _number("power", power, 0, 1)
        if not test.alpha < power < 1:
            raise AnovakitError(f"`power` must lie between alpha ({test.alpha:g}) and 1, such as 0.8.")
    if f is not None:
        f = _number("f", f, 0, _LARGEST_F)
    if n is None:
        assert f is not None and power is not None
        n = test.n_for(f, power)
    if not isinstance(n, tuple):
        n = _whole("n", n, test.smallest_n)
    elif len(n) != test.groups or test.df1 % max(test.groups - 1, 1) or test.df2(sum(n) / len(n)) <= 0:
        raise AnovakitError("A list in `n=` has a size for each group of one factor, and must leave some error df.")
    average = sum(n) / len(n) if isinstance(n, tuple) else n
    if f is None:
        assert power is not None
        f = test.f_for(average, power)
    return n, f, test.power(average, f)


def _regression(predictors: int, tested: int | None, alpha: float) -> PlannedTest:
    predictors = _whole("predictors", predictors, 1)
    tested = predictors if tested is None else _whole("tested", tested, 1, predictors)
    return PlannedTest(groups=1, df1=tested, spent=predictors + 1, alpha=alpha)


def _independent(groups: Groups | None, term: str | None, alpha: float) -> PlannedTest:
    levels = _levels(groups, fewest=2)
    cells = prod(levels.values())
    return PlannedTest(groups=cells, df1=_term_df(levels, term), spent=cells, alpha=alpha)


def _repeated(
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
        _refuse_given("is for one within factor. With several, name the `term=` to test.", effect=effect)
        inside = {str(name): _whole("measurements", size, 2) for name, size in measurements.items()}
        every = (levels if cells > 1 else {}) | inside
        if not inside or len(every) < len(inside) + len(levels) * (cells > 1):
            raise AnovakitError('`measurements` gives each within factor a name of its own, as {"time": 3, "side": 2}.')
        m = prod(inside.values())
        named = [name.strip() for name in term.split(":")] if term else list(every)
        within_df = prod(size - 1 for name, size in inside.items() if name in named)
        between_df = _term_df(every, term) // within_df
        effect = "between" if inside.keys().isdisjoint(named) else "interaction"
    else:
        m = _whole("measurements", measurements, 2)
        if effect is None:
            effect = "interaction" if cells > 1 else "within"
        if effect == "within":
            reason = (
                'names a term of `groups`, which a "within" effect does not test. Remove it, or give `groups=` and '
            )
            _refuse_given(reason + '`effect="between"` or `effect="interaction"`.', term=term)
        within_df = m - 1
        between_df = _term_df(levels, term)
        one_of("effect", effect, get_args(Effect) if between_df else ("within",))

    if correlation is None:
        correlation = _DEFAULT_CORRELATION
    least_correlation = -1 / (m - 1)  # m measurements cannot all be more opposed than this
    rho = _number("correlation", correlation, least_correlation + _CORRELATION_MARGIN, 1 - _CORRELATION_MARGIN)
    if effect == "between":
        reason = 'has no bearing on a "between" effect, which compares each subject\'s mean. Remove it.'
        _refuse_given(reason, epsilon=epsilon)
        # A subject's mean has (1 + (m - 1) rho) / m of one measurement's variance.
        return PlannedTest(
            groups=cells, df1=between_df, spent=cells, gain=m / (1 + (m - 1) * rho), alpha=alpha, correlation=rho
        )

    epsilon = _SPHERICAL if epsilon is None else _number("epsilon", epsilon, 1 / within_df, 1)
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
    return {str(name): _whole("groups", size, fewest) for name, size in groups.items()}


def _term_df(levels: dict[str, int], term: str | None) -> int:
    """The df of a term of the between factors; without a term, of their full interaction."""
    names = list(levels) if term is None else [name.strip() for name in str(term).split(":")]
    for name in names:
        if name not in levels:
            raise unknown("factor", name, levels)
    return prod(levels[name] - 1 for name in set(names))


def _number(name: str, value: object, least: float, most: float) -> float:
    if not isinstance(value, Real) or not isfinite(value) or not least <= float(value) <= most:
        raise AnovakitError(f"`{name}` must be a number from {least:.3g} to {most:.3g}, not {value!r}.")
    return float(value)


def _whole(name: str, value: object, least: int, most: int = LARGEST_N) -> int:
    number = _number(name, value, least, most)
    if not number.is_integer():
        raise AnovakitError(f"`{name}` must be a whole number, not {value!r}.")
    return int(number)
