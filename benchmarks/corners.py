"""Many factors, many levels, crossed effects, gaps and files, beside the fastest peers.

    python benchmarks/corners.py [peers] [growth]

R's peers need Rscript with car, fixest, lmerTest, afex and limma; a row whose package is missing says so.
"""

import io
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from python_calamine import CalamineWorkbook
from speed import RNG, labels, megabytes, outcomes, timed
from statsmodels.stats.outliers_influence import variance_inflation_factor

import anovakit as ak

FOLDER = tempfile.TemporaryDirectory()
CSV = Path(FOLDER.name, "data.csv")
LIMMA = "limma::eBayes(limma::lmFit(y, model.matrix(~ a * b, d)))"


def survey(rows: int, factors: int, covariates: int) -> pd.DataFrame:
    columns = {f"f{i}": labels("l", RNG.integers(4, size=rows)) for i in range(factors)}
    data = pd.DataFrame(columns | {f"x{i}": RNG.normal(size=rows) for i in range(covariates)})
    return data.assign(y=0.1 * data["x0"] + 0.2 * (data["f0"] == "l1") + RNG.normal(size=rows))


def additive(data: pd.DataFrame) -> str:
    return "y ~ " + " + ".join(data.columns[:-1])


def layout(levels: int, treatments: int, repeats: int, name: str = "g") -> pd.DataFrame:
    g, t, _ = np.indices((levels, treatments, repeats)).reshape(3, -1)
    return pd.DataFrame(
        {name: labels("g", g), "t": labels("t", t), "y": RNG.normal(RNG.normal(size=levels)[g] + t / 9)}
    )


def with_gaps(data: pd.DataFrame) -> pd.DataFrame:
    values = data.iloc[:, :-2]
    return pd.concat([values.mask(RNG.random(values.shape) < 0.1), data[["a", "b"]]], axis=1)


def many(data: pd.DataFrame) -> pd.DataFrame:
    return ak.anova_many("~ a * b", data, data.columns[:-2], method="classical")


def regression_script(data: pd.DataFrame) -> None:
    fit = smf.ols(additive(data), data).fit()
    x = fit.model.exog
    fit.summary(), sm.stats.anova_lm(fit, typ=2), sm.stats.het_breuschpagan(fit.resid, x)
    if len(data) <= 10_000:  # a refit for each column
        [variance_inflation_factor(x, column) for column in range(1, x.shape[1])]


def in_r(code: str) -> str:
    return subprocess.run(["Rscript", "-e", code], capture_output=True, text=True, check=False).stdout


def r_seconds(data: pd.DataFrame, call: str, setup: str = "") -> float:
    """The better of two runs, so that loading the package is not counted. NaN if it is missing."""
    data.to_csv(CSV, index=False)
    runs = f"min(sapply(1:2, function(i) system.time({{{call}}})[[3]]))"
    return float(in_r(f"d <- read.csv('{CSV}', stringsAsFactors = TRUE); {setup}\ncat({runs})") or "nan")


def from_r(package: str, name: str) -> pd.DataFrame | None:
    text = in_r(f"data({name}, package = '{package}'); write.csv({name}, row.names = FALSE)")
    return pd.read_csv(io.StringIO(text)) if text else None


def seconds(work: Callable, *arguments: object) -> float:
    return timed(work, *arguments, seconds=1)[0]


def show(workload: str, own: float, peer: str = "", theirs: float = np.nan) -> None:
    beside = f"{theirs:.3g} s | {theirs / own:.2g}" if theirs > 0 else f"{'not installed' * bool(peer)} |"
    print(f"| {workload} | {own:.3g} s | {peer} | {beside} |", flush=True)


def least_squares() -> None:
    data = survey(10_000, 8, 10)
    own = seconds(lambda: str(ak.regress(additive(data), data)))
    in_car = "m <- lm(y ~ ., d); summary(m); car::Anova(m); car::vif(m); car::ncvTest(m)"
    show("8 factors, 10 covariates, 10,000 rows, printed", own, "R's lm and car", r_seconds(data, in_car))
    show("the same", own, "statsmodels", seconds(regression_script, data))
    data = survey(100_000, 10, 20)
    own = seconds(lambda: ak.regress(additive(data), data).table)
    show("10 factors, 20 covariates, 100,000 rows", own, "statsmodels", seconds(regression_script, data))
    data = layout(1500, 4, 1, "block")
    in_fixest = "fixest::wald(fixest::feols(y ~ t | block, d, vcov = 'iid'), 't', print = FALSE)"
    own = seconds(lambda: ak.anova("y ~ block + t", data).table)
    show("1,500 blocks × 4", own, "fixest", r_seconds(data, in_fixest))
    show("2,000 groups, printed", seconds(lambda d: str(ak.anova("y ~ g", d)), layout(2000, 1, 5)))
    show("300 varieties × 8 sites, printed", seconds(lambda d: str(ak.anova("y ~ g * t", d)), layout(300, 8, 3)))


def crossed() -> None:
    for package, name, formula in (
        ("lme4", "InstEval", "y ~ service + (1|s) + (1|d)"),
        ("afex", "fhch2010", "log_rt ~ task * stimulus + (stimulus|id) + (task|item)"),
    ):
        data = from_r(package, name)
        if data is None:
            print(f"| {name} | {package} is not installed |")
            continue
        own = seconds(lambda formula, data: ak.anova(formula, data).table, formula, data)
        show(name, own, "lmerTest", r_seconds(data, f"anova(lmerTest::lmer({formula}, d))"))


def many_outcomes() -> None:
    complete = outcomes(20_000)
    for name, data in (("20,000 outcomes, classical", complete), ("the same, a tenth missing", with_gaps(complete))):
        show(name, seconds(many, data), "limma", r_seconds(data, LIMMA, "y <- t(d[, 1:20000])"))


def files() -> None:
    def fit(data: object) -> pd.DataFrame:
        return ak.anova("y ~ g", data).table

    layout(4, 1, 250_000).to_csv(CSV, index=False)
    show("a million-row CSV file", seconds(fit, CSV), "pandas, then our fit", seconds(lambda: fit(pd.read_csv(CSV))))
    outcomes(20_000).to_csv(CSV, index=False)
    show("a CSV file of 20,000 columns", seconds(ak.read, CSV), "pandas", seconds(pd.read_csv, CSV))
    layout(4, 1, 25_000).to_excel(book := CSV.with_suffix(".xlsx"), index=False)
    theirs = seconds(lambda: CalamineWorkbook.from_path(book).get_sheet_by_index(0).to_python())
    show("a workbook of 100,000 rows", seconds(ak.read, book), "calamine", theirs)


def peers() -> None:
    print("| workload | anovakit | peer | its time | times as fast |")
    for part in (least_squares, crossed, many_outcomes, files):
        part()


def panel(firms: int) -> pd.DataFrame:
    data = layout(firms, 1, 8, "firm").assign(year=np.tile(np.arange(2001, 2009), firms))
    x, errors = RNG.normal(size=(2, firms, 8)).cumsum(2).reshape(2, -1)
    return data.assign(x=x, y=data["y"] + errors)


def wide_file(columns: int) -> Path:
    path = CSV.with_stem(f"wide{columns}")
    outcomes(columns).to_csv(path, index=False)
    return path


def growth() -> None:
    def regress(data: pd.DataFrame) -> pd.DataFrame:
        return ak.regress(additive(data), data).table

    def printed(formula: str) -> Callable[[pd.DataFrame], str]:
        return lambda data: str(ak.anova(formula, data))

    cases = {
        "factors, 10,000 rows": (lambda n: survey(10_000, n, 3), 3, regress),
        "covariates, 10,000 rows": (lambda n: survey(10_000, 3, n), 10, regress),
        "groups, printed": (lambda n: layout(n, 1, 5), 2000, printed("y ~ g")),
        "blocks, printed": (lambda n: layout(n, 4, 1, "block"), 1500, printed("y ~ block + t")),
        "varieties × 8 sites, printed": (lambda n: layout(n, 8, 3), 300, printed("y ~ g * t")),
        "firms × 8 years, printed": (panel, 1000, printed("y ~ x + firm")),
        "clusters, printed": (lambda n: layout(n, 2, 4), 2000, printed("y ~ t + (1|g)")),
        "outcomes with gaps": (lambda n: with_gaps(outcomes(n)), 2000, many),
        "columns of a CSV file": (wide_file, 2000, ak.read),
    }
    for name, (make, size, work) in cases.items():
        cells = [
            f"{seconds(work, data):.2f} s, {megabytes(work, data):,.0f} MB" for data in map(make, (size, 10 * size))
        ]
        print(f"| {name} | {size:,} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for asked in sys.argv[1:] or ("peers", "growth"):
        {"peers": peers, "growth": growth}[asked]()
