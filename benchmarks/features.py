"""Each kind of analysis through each interface, on a small and a large study.

    python benchmarks/features.py [analyses] [questions]

Times are in milliseconds, and each includes the fit. The command line runs in this process, from a CSV file to the
printed report, so it leaves out the imports that `speed.py processes` measures.
"""

import contextlib
import io
import sys
import tempfile
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from speed import RNG, labels, timed

import anovakit as ak
from anovakit import cli

FOLDER = tempfile.TemporaryDirectory()
SUBJECTS = (36, 30_000)  # each with four rows


def study(subjects: int) -> pd.DataFrame:
    """Columns that each call for another test."""
    person, visit = np.indices((subjects, 4)).reshape(2, -1)
    n = len(person)
    arm = person % 3
    x, z = RNG.normal(size=(2, n))
    own = RNG.normal(size=(2, subjects))[:, person]
    signal = 0.6 * arm + 0.4 * x + 0.3 * x * z + 0.4 * x * arm
    repeated = 0.6 * arm * visit + own[0] + RNG.normal(size=n) * (1 + visit)
    columns = {
        "id": labels("s", person),
        "arm": labels("a", arm),
        "week": labels("w", visit),
        "x": x,
        "z": z,
        "step": np.arange(n),
        "plain": signal + RNG.normal(size=n),
        "uneven": signal + RNG.normal(size=n) * (1 + 2 * arm),
        "skewed": np.exp(0.4 * arm + RNG.normal(size=n)),
        "serial": pd.Series(RNG.normal(size=n)).ewm(alpha=0.3).mean() + np.arange(n) / n,
        "repeated": repeated,
        "dropouts": np.where((visit > 1) & (RNG.random(n) < 0.2), np.nan, repeated),
        "sloped": signal + own[0] + own[1] * x + RNG.normal(size=n),
        "event": (signal + RNG.logistic(size=n) > 1).astype(int),
        "count": RNG.poisson(np.exp(0.3 * arm + 0.5 * own[0])),
    }
    return pd.DataFrame(columns)


ANALYSES = {
    "Welch-James": ("uneven ~ arm * week", {}),
    "ranks": ("skewed ~ arm", {"method": "kruskal"}),
    "HC3, with unequal slopes": ("uneven ~ arm * x", {}),
    "a logarithm, in ratios": ("log(skewed) ~ arm + week", {}),
    "moderation and a curve": ("plain ~ x * z + I(x**2)", {}),
    "AR(1) errors": ("serial ~ step", {}),
    "repeated measures": ("repeated ~ arm * week", {"subject": "id"}),
    "dropouts": ("dropouts ~ arm * week", {"subject": "id"}),
    "an added random slope": ("sloped ~ arm + x + (1|id)", {}),
    "subjects as fixed blocks": ("repeated ~ id + week", {}),
    "logistic": ("event ~ arm * week + x", {}),
    "overdispersed counts": ("count ~ arm + week", {"family": "poisson"}),
    "in Korean": ("plain ~ arm * week", {"language": "ko"}),
}


def command_line(formula: str, file: Path, options: dict[str, str]) -> None:
    flags = [part for name, value in options.items() for part in (f"--{name}", value)]
    with contextlib.redirect_stdout(io.StringIO()):
        assert cli.main(["anova", formula, str(file), *flags]) == 0


def milliseconds(work: Callable) -> str:
    return f"{1e3 * timed(work, seconds=0.3)[0]:,.0f}"


def through_interfaces(formula: str, data: pd.DataFrame, file: Path, options: dict[str, str]) -> list[str]:
    fit = partial(ak.anova, formula, data, **options)
    uses = (
        lambda: fit().table,
        lambda: str(fit()),
        lambda: fit().save(Path(FOLDER.name, "report.html")),
        lambda: fit().save(Path(FOLDER.name, "paper.docx"), style="manuscript"),
        partial(command_line, formula, file, options),
    )
    return [milliseconds(use) for use in uses]


def analyses() -> None:
    studies = {Path(FOLDER.name, f"{subjects}.csv"): study(subjects) for subjects in SUBJECTS}
    for file, data in studies.items():
        data.to_csv(file, index=False)
    print("| small / large | `table` | printed | `.html` | manuscript | command line |")
    for name, (formula, options) in ANALYSES.items():
        small, large = (through_interfaces(formula, data, file, options) for file, data in studies.items())
        print(f"| {name} | {' | '.join(map(' / '.join, zip(small, large, strict=True)))} |", flush=True)


def factorial(data: pd.DataFrame) -> ak.Report:
    return ak.anova("uneven ~ arm * week", data)


def moderation(data: pd.DataFrame) -> ak.Report:
    return ak.regress("uneven ~ x * z + arm", data)


QUESTIONS: dict[str, Callable[[pd.DataFrame], pd.DataFrame]] = {
    "ratios": lambda data: ak.anova("log(skewed) ~ arm", data).posthoc(ratio=True),
    "equivalence": lambda data: factorial(data).posthoc("arm", margin=1),
    "one-sided Dunnett": lambda data: factorial(data).posthoc("week", control="w0", alternative="greater"),
    "Dunnett's T3": lambda data: factorial(data).posthoc("week", method="dunnett-t3"),
    "letters by Duncan": lambda data: factorial(data).letters("arm", method="duncan"),
    "simple slopes": lambda data: moderation(data).slopes("x", by="z"),
    "Johnson-Neyman": lambda data: moderation(data).johnson_neyman("x", by="z"),
    "standardized coefficients": lambda data: moderation(data).coefficients_as("standardized"),
    "MANOVA": lambda data: ak.manova("~ arm * week", data, ["plain", "uneven", "skewed"]),
    "`group_table`": lambda data: ak.group_table(data, ["plain", "skewed", "event", "week"], "arm"),
    "`model_table`": lambda data: ak.model_table(ak.regress("uneven ~ x", data), moderation(data)),
}


def as_table_and_file(ask: Callable, data: pd.DataFrame) -> list[str]:
    uses = (partial(ask, data), lambda: ak.write(Path(FOLDER.name, "table.docx"), ask(data)))
    return [milliseconds(use) for use in uses]


def questions() -> None:
    studies = [study(subjects) for subjects in SUBJECTS]
    print("| small / large | as a table | in a Word file |")
    for name, ask in QUESTIONS.items():
        small, large = (as_table_and_file(ask, data) for data in studies)
        print(f"| {name} | {' | '.join(map(' / '.join, zip(small, large, strict=True)))} |", flush=True)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for asked in sys.argv[1:] or ("analyses", "questions"):
        {"analyses": analyses, "questions": questions}[asked]()
