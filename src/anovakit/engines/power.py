"""The power of an F test, and its inverses (Cohen, 1988, chapters 8 and 9)."""

from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

import numpy as np
from scipy import optimize, special, stats

from ..aliases import Array
from ..errors import AnovakitError

LARGEST_N = 10**9  # where the search for a sample size ends
_LARGEST_F = 1e4  # where the search for an effect ends; it reaches _MOST_NONCENTRALITY at any n
_NO_NONCENTRALITY = 1e-12  # below this the power is alpha, and scipy's noncentral F is unreliable
_MOST_NONCENTRALITY = 1e8  # scipy's series is slow to converge beyond this, or fails to
_N_TOLERANCE = 1e-9
_N_SLACK = 1e-7  # above _N_TOLERANCE, so that a root at a whole number is not rounded up to the next
_F_TOLERANCE = 1e-12  # f is about 1e-4 at the largest n, and keeps eight digits there


class Curves(NamedTuple):
    """Power against sample size, around a plan of `n` that reaches `power`."""

    sizes: Array
    by_effect: list[tuple[float, list[float]]]  # for an f a quarter larger, the planned one, and a quarter smaller
    n: int
    power: float
    has_groups: bool


@dataclass(frozen=True)
class PlannedTest:
    """An F test on `groups` groups of n units. Its noncentrality is f^2 * groups * n * gain."""

    groups: int
    df1: float
    spent: int  # between-subject parameters
    contrasts: float = 1  # error df for each df between subjects
    gain: float = 1  # what a subject's repeated measurements are worth, in single ones
    alpha: float = 0.05
    correlation: float | None = None  # of repeated measurements, where the gain assumes one
    epsilon: float | None = None  # their sphericity, where it matters
    completing: float = 1  # the share of those enrolled
    is_partial: bool = False  # f is that of a partial eta squared, and the noncentrality f^2 times the error df

    @property
    def smallest_n(self) -> int:
        """The least n that leaves any error df."""
        return ceil((self.spent // self.groups + 1) / self.completing - _N_SLACK)

    def df2(self, n: float) -> float:
        return (self.groups * n * self.completing - self.spent) * self.contrasts

    def power(self, n: float, f: float) -> float:
        """The chance that a noncentral F exceeds the central F's critical value."""
        noncentrality = f**2 * (self.df2(n) if self.is_partial else self.groups * n * self.completing * self.gain)
        if noncentrality < _NO_NONCENTRALITY:
            return self.alpha
        df2 = self.df2(n)
        critical = special.fdtri(self.df1, df2, 1 - self.alpha)
        chance = stats.ncf.sf(critical, self.df1, df2, min(noncentrality, _MOST_NONCENTRALITY))
        return 1.0 if np.isnan(chance) else float(chance)

    def n_for(self, f: float, power: float) -> int:
        """The least whole n that reaches the power."""
        if self.power(self.smallest_n, f) >= power:
            return self.smallest_n
        if self.power(LARGEST_N, f) < power:
            raise AnovakitError(f"No sample of under {LARGEST_N:,} detects f = {f:g}. Give a larger effect.")
        n = optimize.brentq(lambda n: self.power(n, f) - power, self.smallest_n, LARGEST_N, xtol=_N_TOLERANCE)
        completers = ceil(n * self.completing - _N_SLACK)
        return ceil(completers / self.completing - _N_SLACK)

    def f_for(self, n: float, power: float) -> float:
        """The least effect that is detected with the power."""
        return float(optimize.brentq(lambda f: self.power(n, f) - power, 0, _LARGEST_F, xtol=_F_TOLERANCE))

    def curves(self, n: int, f: float) -> Curves:
        largest = max(2 * n, self.smallest_n + 8)
        sizes = np.unique(np.linspace(self.smallest_n, largest, 100).round())
        by_effect = [(effect, [self.power(size, effect) for size in sizes]) for effect in (1.25 * f, f, 0.75 * f)]
        return Curves(sizes, by_effect, n, self.power(n, f), self.groups > 1)
