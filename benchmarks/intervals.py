"""How often simultaneous 95% intervals cover every true difference at once, under normal errors.

python benchmarks/intervals.py [samples]
"""

import sys

import numpy as np
from scenarios import cells, measured

import anovakit as ak


def main(samples: int) -> None:
    rng = np.random.default_rng(0)
    factorial = cells((5, 9, 7, 6, 12, 8, 6, 10), a=4, b=2).assign(x=rng.normal(size=63))
    groups, within = cells((12, 20, 16, 30), a=4), measured((9, 12), 4, "random walk", "normal")
    designs = {  # all true differences are 0
        "unbalanced ANCOVA": (
            lambda: ak.anova(
                "y ~ a * b + x", factorial.assign(y=factorial.x + rng.normal(size=63)), method="classical"
            ),
            "a",
            ("tukey", "dunnett", "sidak", "bonferroni", "scheffe"),
        ),
        "unequal variances": (
            lambda: ak.anova(
                "y ~ a", groups.assign(y=rng.normal(0, np.repeat([3, 2, 1, 1], (12, 20, 16, 30)))), method="welch"
            ),
            "a",
            ("games-howell",),
        ),
        "mixed, not spherical": (
            lambda: ak.anova(
                "y ~ g * t", within.frame.assign(y=within.draw(rng, 1)[0]), subject="id", ss_type=3, method="classical"
            ),
            "t",
            ("tukey", "bonferroni"),
        ),
    }
    for name, (fit, factor, methods) in designs.items():
        covered = dict.fromkeys(methods, 0)
        for _ in range(samples):
            report = fit()
            for method in methods:
                pairs = report.posthoc(factor, method=method, control=f"{factor}0" if method == "dunnett" else None)
                covered[method] += (pairs.ci_low * pairs.ci_high < 0).all()
        print(name, {method: round(float(count) / samples, 3) for method, count in covered.items()}, flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 4_000)
