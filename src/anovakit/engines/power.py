"""The power of an F test, and its inverses."""

from dataclasses import dataclass
from math import ceil

import numpy as np
from scipy import optimize, special, stats

from ..errors import AnovakitError

_MOST = 10**9


@dataclass(frozen=True)
class PlannedTest:
    """An F test on `groups` groups of n units. Its noncentrality is f^2 * groups * n * gain."""

    groups: int
    df1: float
    spent: int  # between-subject parameters
    contrasts: float = 1  # error df for each df between subjects
    gain: float = 1
    alpha: float = 0.05

    @property
    def smallest_n(self) -> int:
        return self.spent // self.groups + 1

    def df2(self, n: float) -> float:
        return (self.groups * n - self.spent) * self.contrasts

    def power(self, n: float, f: float) -> float:
        noncentrality = f**2 * self.groups * n * self.gain
        if noncentrality < 1e-12:
            return self.alpha
        critical = special.fdtri(self.df1, self.df2(n), 1 - self.alpha)
        found = stats.ncf.sf(critical, self.df1, self.df2(n), min(noncentrality, 1e8))
        return 1.0 if np.isnan(found) else float(found)

    def n_for(self, f: float, power: float) -> int:
        if self.power(self.smallest_n, f) >= power:
            return self.smallest_n
        if self.power(_MOST, f) < power:
            raise AnovakitError(f"No sample of under {_MOST:,} detects f = {f:g}. Give a larger effect.")
        return ceil(optimize.brentq(lambda n: self.power(n, f) - power, self.smallest_n, _MOST, xtol=1e-9) - 1e-7)

    def f_for(self, n: float, power: float) -> float:
        return float(optimize.brentq(lambda f: self.power(n, f) - power, 0, 1e4, xtol=1e-12))
