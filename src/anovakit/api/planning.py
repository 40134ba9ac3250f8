"""Sample size, power and the smallest detectable effect, before the data exist."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import isfinite, prod, sqrt
from numbers import Real
from typing import Any

from ..analysis.options import check_alpha
from ..document.planning import power_sentence
from ..engines.power import PlannedTest
from ..errors import AnovakitError, one_of, quietly, unknown


@dataclass(frozen=True, repr=False)
class Power:
    """A plan. `n` is per group, or per cell; `total` counts everyone; `power` is what that `n` reaches."""

    n: int
    f: float
    power: float
    test: PlannedTest = field(compare=False)

    @property
    def total(self) -> int:
        return self.n * self.test.groups

    @property
    def eta2(self) -> float:
        return self.f**2 / (1 + self.f**2)

    def __repr__(self) -> str:
        return power_sentence(self.test, self.n, self.f, self.power)

    def plot(self, ax: Any = None) -> Any:
        """The power curve, with those of an effect a quarter larger and a quarter smaller."""
        from ..plot.power_curve import plot

        with quietly():
            return plot(self.test, self.n, self.f, ax)


def power(
    groups: int | Sequence[int] | Mapping[str, int] | None = None,
    *,
    n: int | None = None,
    f: float | None = None,
    power: float | None = None,
    eta2: float | None = None,
    alpha: float = 0.05,
    term: str | None = None,
    measurements: int | None = None,
    effect: str | None = None,
    correlation: float = 0.5,
    epsilon: float = 1.0,
    predictors: int | None = None,
    tested: int | None = None,
) -> Power:
    """Solve for whichever of `n`, `f` and `power` is left out.

    Args:
        groups: the number of groups; for a factorial design the levels of each factor, {"dose": 3, "sex": 2}.
        n: the size of each group or cell.
        f: Cohen's f: the SD of the effect over the SD of one measurement. Or give `eta2`, f² / (1 + f²).
        term: the factorial term to test, such as "dose" or "dose:sex"; by default the full interaction.
        measurements: how often each subject is measured. Then `effect` is "within", "between" or
            "interaction", `correlation` is that between measurements, and `epsilon` the sphericity.
        predictors: the size of a regression, of which `tested` are tested (by default all).

    >>> import anovakit as ak
    >>> ak.power(groups=4, f=0.25, power=0.8).n
    45
    """
    check_alpha(alpha)
    if eta2 is not None:
        if f is not None:
            raise AnovakitError("Give the effect as `f` or as `eta2`, not both.")
        f = sqrt(_number("eta2", eta2, 0, 1 - 1e-12) / (1 - eta2))
    if [n, f, power].count(None) != 1:
        raise AnovakitError("Give exactly two of `n`, `f` and `power`; the third is what is solved for.")
    if predictors is not None:
        if groups is not None or measurements is not None:
            raise AnovakitError("Give `predictors` for a regression or `groups` for an ANOVA, not both.")
        size = _whole("predictors", predictors, 1)
        test = PlannedTest(1, _whole("tested", size if tested is None else tested, 1, size), size + 1, alpha=alpha)
    else:
        test = _anova(groups, term, measurements, effect, correlation, epsilon, alpha)
    with quietly():
        if power is not None and not alpha < _number("power", power, 0, 1) < 1:
            raise AnovakitError(f"`power` must lie between alpha ({alpha:g}) and 1, such as 0.8.")
        if n is None:
            n = test.n_for(_number("f", f, 0, 1e3), float(power or 0))
        n = _whole("n", n, test.smallest_n)
        f = test.f_for(n, float(power or 0)) if f is None else _number("f", f, 0, 1e3)
        return Power(n, f, test.power(n, f), test)


def _number(name: str, value: Any, least: float, most: float) -> float:
    if not isinstance(value, Real) or not isfinite(value) or not least <= float(value) <= most:
        raise AnovakitError(f"`{name}` must be a number from {least:.3g} to {most:.3g}, not {value!r}.")
    return float(value)


def _whole(name: str, value: Any, least: int, most: int = 10**9) -> int:
    if not _number(name, value, least, most).is_integer():
        raise AnovakitError(f"`{name}` must be a whole number, not {value!r}.")
    return int(value)


def _anova(
    groups: Any,
    term: str | None,
    measurements: Any,
    effect: str | None,
    correlation: float,
    epsilon: float,
    alpha: float,
) -> PlannedTest:
    if groups is None and measurements is None:
        raise AnovakitError("Describe the design: `groups=`, `measurements=` for repeated measures, or `predictors=`.")
    if not isinstance(groups, Mapping):
        sizes = groups if isinstance(groups, Sequence) else [1 if groups is None else groups]
        groups = dict(zip("abcdefghij", sizes, strict=False))
    levels = {str(name): _whole("groups", size, 1 if measurements else 2) for name, size in groups.items()}
    named = dict.fromkeys(name.strip() for name in term.split(":")) if term else levels
    for name in named:
        if name not in levels:
            raise unknown("factor", name, levels)
    cells, df = prod(levels.values()), prod(levels[name] - 1 for name in named)
    if measurements is None:
        if effect is not None:
            raise AnovakitError("`effect=` belongs to repeated measures. Give `measurements=` too.")
        return PlannedTest(cells, df, cells, alpha=alpha)
    m = _whole("measurements", measurements, 2)
    effect = effect or ("interaction" if cells > 1 else "within")
    one_of("effect", effect, ("within", "between", "interaction") if df else ("within",))
    rho, epsilon = (
        _number("correlation", correlation, -1 / (m - 1) + 1e-9, 1 - 1e-9),
        _number("epsilon", epsilon, 1 / (m - 1), 1),
    )
    if effect == "between":
        return PlannedTest(cells, df, cells, gain=m / (1 + (m - 1) * rho), alpha=alpha)
    contrasts = (m - 1) * epsilon
    return PlannedTest(
        cells, contrasts * (df if effect == "interaction" else 1), cells, contrasts, m * epsilon / (1 - rho), alpha
    )
