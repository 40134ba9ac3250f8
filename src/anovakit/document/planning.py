"""A power calculation in words."""

from ..engines.power import PlannedTest
from .numbers import degrees, share


def power_sentence(test: PlannedTest, n: int, f: float, power: float) -> str:
    size = (
        f"n = {n:,} per group ({n * test.groups:,} in all, in {test.groups} groups)"
        if test.groups > 1
        else f"n = {n:,} in all"
    )
    return (
        f"With {size}, the power to detect f = {f:.3f} (η² = {share(f**2 / (1 + f**2), 3)}) is {share(power, 3)}.\n"
        f"The test is F({degrees(test.df1)}, {degrees(test.df2(n))}) at α = {test.alpha:g}."
    )
