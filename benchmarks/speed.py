"""anovakit beside the fastest equivalent pingouin or statsmodels script.

    python benchmarks/speed.py [workloads] [interfaces] [processes] [scaling]

Both sides start from a frame with string labels and must give the same F. Ours computes `table`,
`assumptions`, `effect_sizes` and the pairs. Times are the best of several runs; memory is tracemalloc's peak.
"""

import subprocess
import sys
import tempfile
import time
import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pingouin as pg
import statsmodels.api as sm
import statsmodels.formula.api as smf

import anovakit as ak

RNG = np.random.default_rng(2027)


def labels(name: str, codes: np.ndarray) -> pd.Series:
    return pd.Series(np.array([f"{name}{i}" for i in range(codes.max() + 1)], dtype=object)[codes], dtype=str)


def one_way(groups: int, n: int = 30) -> pd.DataFrame:
    codes = np.arange(groups).repeat(n)
    return pd.DataFrame({"g": labels("g", codes), "y": RNG.normal(codes / groups)})


def mixed(subjects: int, trials: int = 1, times: int = 4) -> pd.DataFrame:
    person, t, _ = np.indices((subjects, times, trials)).reshape(3, -1)
    y = RNG.normal(size=subjects)[person] + RNG.normal(0.3, 0.2, subjects)[person] * t + RNG.normal(size=len(t))
    return pd.DataFrame(
        {"id": labels("s", person), "g": labels("g", person % 2), "t": labels("t", t), "time": t, "y": y}
    )


def factorial(rows: int) -> pd.DataFrame:
    columns = {name: RNG.integers(k, size=rows) for name, k in (("a", 3), ("b", 4), ("c", 5))}
    return pd.DataFrame({name: labels(name, codes) for name, codes in columns.items()}).assign(
        y=RNG.normal(columns["a"] / 10)
    )


def regression(rows: int) -> pd.DataFrame:
    x = pd.DataFrame(RNG.normal(size=(10, rows)).T, columns=[f"x{i}" for i in range(10)])
    return x.assign(y=x @ np.linspace(0, 0.2, 10) + RNG.normal(size=rows))


def outcomes(count: int) -> pd.DataFrame:
    a, b, _ = np.indices((3, 2, 10)).reshape(3, -1)
    return pd.DataFrame(RNG.normal(size=(60, count))).add_prefix("y").copy().assign(a=labels("a", a), b=labels("b", b))


LINEAR = "y ~ " + " + ".join(f"x{i}" for i in range(10))


def ours(report: ak.Report, factor: str | None = None) -> float:
    _ = report.table, report.assumptions, report.effect_sizes, report.posthoc(factor) if factor else report.coefficients
    return report.classical["F"][0]


def their_one_way(data: pd.DataFrame) -> float:
    pg.normality(data, "y", "g"), pg.homoscedasticity(data, "y", "g"), pg.pairwise_tukey(data, "y", "g")
    return pg.anova(data, "y", "g")["F"][0]


def their_mixed(data: pd.DataFrame) -> float:
    pg.normality(data, "y", "t"), pg.homoscedasticity(data, "y", "g"), pg.pairwise_tests(data, "y", "g", "t", "id")
    return pg.mixed_anova(data, "y", "t", "id", "g")["F"][0]


def their_regression(data: pd.DataFrame) -> float:
    fit = smf.ols(LINEAR, data).fit()
    fit.summary(), sm.stats.het_breuschpagan(fit.resid, fit.model.exog)
    return sm.stats.anova_lm(fit, typ=2)["F"].iloc[0]


def their_loop(data: pd.DataFrame) -> float:
    return [pg.anova(data[["a", "b", y]], y, ["a", "b"]) for y in data.columns[:-2]][0]["F"][0]  # noqa: RUF015


def many(data: pd.DataFrame, method: str) -> float:
    table = ak.anova_many("~ a * b", data, data.columns[:-2], method=method)
    return table["statistic"][0] if table["test"][0] == "classical" else np.nan


def workloads() -> Iterator[tuple[str, pd.DataFrame, Callable, Callable]]:
    for groups in (4, 30):
        yield f"one-way, {groups} × 30", one_way(groups), lambda d: ours(ak.anova("y ~ g", d), "g"), their_one_way
    yield (
        "Tukey pairs of 30 groups",
        one_way(30),
        lambda d: ak.anova("y ~ g", d, method="classical").posthoc("g")["statistic"][0],
        lambda d: pg.pairwise_tukey(d, "y", "g")["T"][0],
    )
    for name, data in (("mixed, 40 × 4", mixed(40)), ("mixed, 250 × 4 × 1,000 trials", mixed(250, 1000))):
        yield name, data, lambda d: ours(ak.anova("y ~ g * t", d, subject="id"), "t"), their_mixed
    yield (
        "3 × 4 × 5, a million rows",
        factorial(10**6),
        lambda d: ours(ak.anova("y ~ a * b * c", d), "a"),
        lambda d: pg.anova(d, "y", ["a", "b", "c"])["F"][0],
    )
    yield "regression, a million × 10", regression(10**6), lambda d: ours(ak.regress(LINEAR, d)), their_regression
    data = outcomes(10_000)
    for method in ("classical", "auto"):
        yield f"10,000 outcomes, {method}", data, lambda d, method=method: many(d, method), their_loop
    for name, data in (
        ("", mixed(500, times=10)),
        (", a tenth missing", mixed(500, times=10).sample(frac=0.9, random_state=0)),
    ):
        yield (
            f"random slopes, 500 × 10{name}",
            data,
            lambda d: ak.regress("y ~ time + (time|id)", d).coefficients["estimate"][1],
            lambda d: smf.mixedlm("y ~ time", d, groups="id", re_formula="~time").fit().params["time"],
        )


def timed(work: Callable, *args: object, seconds: float = 1.5) -> tuple[float, object]:
    best, stop = np.inf, time.perf_counter() + seconds
    while time.perf_counter() < stop:
        start = time.perf_counter()
        result = work(*args)
        best = min(best, time.perf_counter() - start)
    return best, result


def megabytes(work: Callable, data: pd.DataFrame) -> float:
    tracemalloc.start()
    work(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def against_peers() -> None:
    print("| workload | ours, ms | peer, ms | ratio | ours, MB | peer, MB |")
    for name, data, mine, theirs in workloads():
        (fast, found), (slow, expected) = timed(mine, data), timed(theirs, data)
        assert np.isclose(found, expected, rtol=1e-3 if "random" in name else 1e-7), (name, found, expected)
        memory = [f"{megabytes(work, data):.0f}" if work is not their_loop else "" for work in (mine, theirs)]
        print(
            f"| {name} | {fast * 1e3:,.1f} | {slow * 1e3:,.0f} | {slow / fast:.1f}× | {' | '.join(memory)} |",
            flush=True,
        )


def interfaces() -> None:
    """Each interface on a fresh report, fitting included."""
    small, trials, large, linear = one_way(4), mixed(40), factorial(10**6), regression(10**6)
    reports = {
        "one-way, 4 × 30": (lambda: ak.anova("y ~ g", small), "g", None),
        "mixed, 40 × 4": (lambda: ak.anova("y ~ g * t", trials, subject="id"), "t", "g"),
        "3 × 4 × 5, a million": (lambda: ak.anova("y ~ a * b * c", large), "c", "a"),
        "regression, a million": (lambda: ak.regress(LINEAR, linear), None, None),
    }
    with tempfile.TemporaryDirectory() as folder:
        uses: dict[str, Callable] = {
            "fit only": lambda r, f, by: r,
            "print": lambda r, f, by: str(r),
            "notebook": lambda r, f, by: r._repr_html_(),
            "apa": lambda r, f, by: r.apa(),
            **{
                suffix: lambda r, f, by, s=suffix: r.save(Path(folder, f"r{s}"))
                for suffix in (".html", ".docx", ".xlsx", ".tex", ".md", ".json")
            },
            "manuscript .docx": lambda r, f, by: r.save(Path(folder, "m.docx"), style="manuscript"),
            "bars": lambda r, f, by: f and r.plot(f, kind="bar").savefig(Path(folder, "bars.png")) is None,
            "posthoc, as text": lambda r, f, by: f and r.posthoc(f).apa(),
            "means": lambda r, f, by: f and r.means(f, by),
            "posthoc, Dunnett": lambda r, f, by: f and r.posthoc(f, control=f"{f}0"),
            "contrast": lambda r, f, by: f and r.contrast(f, {f"{f}0": 1, f"{f}1": -1}),
            "trend": lambda r, f, by: f and r.trend(f),
            "letters": lambda r, f, by: f and r.letters(f),
            "simple_effects": lambda r, f, by: by and r.simple_effects(f, by),
            "influence": lambda r, f, by: r.influence(),
        }
        print(f"| ms | {' | '.join(reports)} |")
        for name, use in uses.items():
            runs = (
                timed(lambda use, fit, *names: use(fit(), *names), use, *case, seconds=0.7) for case in reports.values()
            )
            print(
                f"| {name} | {' | '.join('' if result is None else f'{t * 1e3:,.0f}' for t, result in runs)} |",
                flush=True,
            )


PEER_SCRIPT = """import sys, pandas as pd, pingouin as pg
d = pd.read_csv(sys.argv[1])
for step in pg.normality, pg.homoscedasticity, pg.anova, pg.pairwise_tukey:
    print(step(d, "y", "g"))"""


def processes() -> None:
    with tempfile.TemporaryDirectory() as folder:
        commands = {"--help": ["-m", "anovakit", "--help"]}
        for n in (30, 250_000):
            one_way(4, n).to_csv(path := str(Path(folder, f"{n}.csv")), index=False)
            commands[f"one-way, 4 × {n:,}, ours"] = ["-m", "anovakit", "anova", "y ~ g", path]
            commands[f"one-way, 4 × {n:,}, peer"] = ["-c", PEER_SCRIPT, path]
        for name, command in commands.items():
            best, _ = timed(
                partial(subprocess.run, check=True, capture_output=True), [sys.executable, *command], seconds=10
            )
            print(f"| {name} | {best:.2f} s |", flush=True)


def scaling() -> None:
    cases = {
        "3 × 4 × 5, rows": (factorial, 10**6, lambda d: ours(ak.anova("y ~ a * b * c", d), "a")),
        "regression, rows": (regression, 10**6, lambda d: ours(ak.regress(LINEAR, d))),
        "mixed, trials": (lambda n: mixed(250, n), 1000, lambda d: ours(ak.anova("y ~ g * t", d, subject="id"), "t")),
        "outcomes": (outcomes, 10_000, lambda d: many(d, "auto")),
        "random slopes, subjects": (
            lambda n: mixed(n, times=10).sample(frac=0.9, random_state=0),
            5_000,
            lambda d: ak.regress("y ~ time + (time|id)", d),
        ),
    }
    for name, (make, size, work) in cases.items():
        cells = []
        for data in map(make, (size, 10 * size)):
            cells += [f"{timed(work, data, seconds=4)[0]:.2f} s, {megabytes(work, data):,.0f} MB"]
        print(f"| {name} | {size:,} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    parts = {"workloads": against_peers, "interfaces": interfaces, "processes": processes, "scaling": scaling}
    for part in sys.argv[1:] or parts:
        print(f"\n{part}")
        parts[part]()
