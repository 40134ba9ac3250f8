"""Power against sample size."""

from typing import Any

import numpy as np

from ..engines.power import PlannedTest
from .canvas import GREY, canvas, look


def plot(test: PlannedTest, n: int, f: float, ax: Any) -> Any:
    sizes = np.unique(np.linspace(test.smallest_n, max(2 * n, test.smallest_n + 8), 100).round())
    with canvas(ax, (5.6, 3.8)) as (axis,):
        for i, (effect, line) in enumerate(((1.25 * f, ":"), (f, "-"), (0.75 * f, "--"))):
            powers = [test.power(size, effect) for size in sizes]
            axis.plot(sizes, powers, line, color=look((2, 0, 1)[i], 3)["color"], label=f"f = {effect:.3g}")
        reached = test.power(n, f)
        axis.plot([sizes[0], n, n], [reached, reached, 0], color=GREY, linewidth=0.8)
        axis.plot(n, reached, "o", color=look(0, 3)["color"])
        axis.set(
            xlabel="n per group" if test.groups > 1 else "n", ylabel="Power", ylim=(0, 1.02), xlim=(sizes[0], sizes[-1])
        )
        axis.legend(loc="lower right")
    return axis.figure
