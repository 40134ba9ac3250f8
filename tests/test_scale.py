"""Many outcomes and other engines give what one outcome in pandas gives."""

import os
import sys
from unittest import mock

import duckdb
import narwhals as nw
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from support import close, crossed, repeated

import anovakit as ak
from anovakit.design import lazy_moments, pushdown
from anovakit.design.assemble import assemble
from anovakit.design.bind import Roles, bind
from anovakit.formula.terms import parse
from anovakit.io import lazy


def with_outcomes(rows, count=14):
    rng = np.random.default_rng(0)
    y = rng.lognormal(sigma=np.linspace(0.1, 1.5, count), size=(len(rows), count)) * np.exp(
        np.outer(np.linspace(0, 1, len(rows)), np.arange(count) % 3)
    )
    y[rng.random(y.shape) < np.resize([0, 0.01, 0.1], count)] = np.nan
    return pd.concat([rows, pd.DataFrame(y).add_prefix("v")], axis=1), [f"v{i}" for i in range(count)]


@pytest.mark.parametrize(
    ("formula", "rows", "options"),
    [
        ("~ a", crossed(a=3, n=15), {}),
        ("~ a * b", crossed(a=3, b=2, n=8), {"ss_type": 3}),
        ("~ a + center(x)", crossed(a=3, n=15), {}),
        ("~ t", repeated(n=[22], t=3), {"subject": "id"}),
        ("~ g * t", repeated(n=[12, 12], t=3), {"subject": "id"}),
        ("~ g * t + x", repeated(n=[12, 12], t=2, trial=2), {"subject": "id", "missing": "drop"}),
        ("~ t + (1|id)", repeated(t=3), {}),
    ],
)
def test_each_row_equals_anova(formula, rows, options):
    data, names = with_outcomes(rows.sample(frac=1, random_state=0).reset_index(drop=True))
    table = ak.anova_many(formula, data, names, **options)
    for name in names:
        alone = ak.anova(f"{name} {formula}", data, **options).table
        pd.testing.assert_frame_equal(
            table[table.outcome == name][alone.columns].reset_index(drop=True), alone, rtol=1e-7, check_dtype=False
        )


def test_false_discoveries_are_controlled_per_term_and_a_bad_outcome_stops_nothing(capsys):
    data, names = with_outcomes(crossed(a=2, b=2, n=6))
    data = data.assign(flat=1.0, text="x", endless=np.inf, empty=np.nan, half=data.v0.where(data.a == "a1"))
    table = ak.anova_many("~ a + b", data, [*names, "flat", "text", "endless", "empty", "half"])
    bad = table[table.p.isna()].drop_duplicates("outcome").reason
    assert [
        word in reason
        for word, reason in zip(["constant", "numbers", "infinite", "no values", "one level"], bad, strict=True)
    ] == [True] * 5
    for _, rows in table.dropna(subset="p").groupby("term"):
        ordered = rows.sort_values("p")
        close(ordered.p_adjusted, (ordered.p * 14 / np.arange(1, 15))[::-1].cummin()[::-1])
    assert capsys.readouterr().err == ""


def in_spark(data):
    if not os.environ.get("ANOVAKIT_SPARK"):
        pytest.skip("set ANOVAKIT_SPARK=1, with pyspark and Java installed")
    from pyspark.sql import SparkSession

    os.environ["PYSPARK_PYTHON"] = sys.executable
    settings = {
        "spark.sql.shuffle.partitions": "2",
        "spark.ui.enabled": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
    }
    return (
        SparkSession.builder.master("local-cluster[2,1,1024]")
        .config(map=settings)
        .getOrCreate()
        .createDataFrame(data)
        .repartition(4)
    )


ENGINES = {
    "polars": pl.from_pandas,
    "arrow": pa.Table.from_pandas,
    "lazy polars": lambda data: pl.from_pandas(data).lazy(),
    "duckdb": lambda data: duckdb.from_arrow(pa.Table.from_pandas(data, preserve_index=False)),
    "dask": lambda data: pytest.importorskip("dask.dataframe").from_pandas(data, npartitions=3),
    "spark": in_spark,
}
BETWEEN = crossed(a=3, b=2, n=[40, 60, 50, 70, 45, 90]).assign(dose=lambda d: np.arange(len(d)) % 3 / 2)
BETWEEN.loc[[3, 90], "y"] = np.nan
BETWEEN.loc[7, "a"] = None
BETWEEN.loc[8, "a"] = " a1 "
BETWEEN.loc[9, "b"] = ""


@pytest.mark.filterwarnings("ignore")  # of the engines' own set-up
@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("formula", "data", "options"),
    [
        ("y ~ a * b", BETWEEN, {}),
        ("y ~ a + dose", BETWEEN, {"method": "hc3"}),
        ("y ~ a * x + log(x) + b", BETWEEN, {"method": "classical"}),
        ("y ~ center(x)", BETWEEN, {"method": "classical"}),
        ("y ~ g * t", repeated(t=3, trial=5), {"subject": "id"}),
    ],
    ids=["factorial", "additive", "ancova", "regression", "mixed"],
)
def test_every_engine_gives_pandas_result_with_an_offset(engine, formula, data, options):
    data = data.assign(y=data.y + 1e6)
    expected = ak.anova(formula, data, **options)
    actual = ak.anova(formula, ENGINES[engine](data), **options)
    pd.testing.assert_frame_equal(actual.table.drop(columns="p"), expected.table.drop(columns="p"), rtol=1e-9, atol=0)
    close(actual.coefficients.se, expected.coefficients.se)
    assert actual.fit.n == expected.fit.n and "Result" in str(actual)
    if "x" not in formula:
        close(*(r.assumptions.set_index("check").statistic["levene"] for r in (actual, expected)))
        close(*(r.posthoc(formula[4]).statistic for r in (actual, expected)))


@pytest.mark.parametrize("engine", ["pandas", "lazy polars", "duckdb"])
def test_covariates_keep_the_sd_of_each_raw_column_over_the_rows_used(engine):
    data = crossed(a=2, n=20_000)  # more rows than are summed at a time
    data["z"] = 1e6 + np.sin(np.arange(len(data)))
    data.loc[0, ["x", "y"]] = [500, np.nan]
    formula = parse("y ~ a + log(x) + z")
    if engine == "pandas":
        study = assemble(bind(formula, data, Roles()))
    else:
        study, _ = pushdown.reduced(formula, nw.from_native(ENGINES[engine](data)), Roles())
    assert list(study.covariates.sds) == list(study.covariates.means) == ["x", "z"]
    close(list(study.covariates.sds.values()), data.dropna()[["x", "z"]].std(ddof=0))


def test_the_sd_of_a_covariate_too_large_to_square():
    data = crossed(a=2)
    study = assemble(bind(parse("y ~ log(x)"), data.assign(x=data.x * 1e200), Roles()))
    close(study.covariates.sds["x"], data.x.std(ddof=0) * 1e200)


def test_only_cell_sized_results_leave_the_engine():
    sizes = []
    collect = lazy.collect

    def collect_and_measure(query):
        result = collect(query)
        sizes.append(len(result))
        return result

    data = crossed(a=3, b=2, n=3000)
    with mock.patch.object(lazy, "collect", collect_and_measure), mock.patch.object(lazy_moments, "_BATCH_ROWS", 7000):
        report = ak.anova("y ~ a * b", pl.from_pandas(data).lazy())
        ak.anova("y ~ a + x", pl.from_pandas(data).lazy())
    assert max(sizes) <= 6 and report.assumptions.verdict[0] == "not run"
    close(report.descriptives["median"], data.groupby(["a", "b"]).y.median())
    with pytest.raises(ak.AnovakitError, match="needs the rows"):
        report.influence()


def test_a_large_parquet_file_stays_in_duckdb_and_keeps_its_order(tmp_path):
    data, path = crossed(a=3, n=20).replace({"a1": "None", "a2": "yes", "a3": "no"}), tmp_path / "a[1].parquet"
    data["a"] = pd.Categorical(data.a, ["yes", "None", "no"])
    data.to_parquet(path, index=False, row_group_size=25)
    with mock.patch.object(lazy, "LARGE_PARQUET", 10):
        report = ak.anova("y ~ a", path)
    assert "inside their own engine" in " ".join(report.notes) and report.means().a.tolist() == ["yes", "None", "no"]
    close(report.classical.F, ak.anova("y ~ a", data).classical.F)


@pytest.mark.parametrize("engine", ["lazy polars", "duckdb"])
@pytest.mark.parametrize(
    ("formula", "change"),
    [
        ("y ~ a", {"y": "text"}),
        ("y ~ a", {"y": [np.inf, *range(9)]}),
        ("log(y) ~ a", {"y": np.arange(-1.0, 9)}),
        ("y ~ nope", {}),
    ],
)
def test_bad_data_in_an_engine_is_refused(engine, formula, change):
    with pytest.raises(ak.AnovakitError):
        ak.anova(formula, ENGINES[engine](crossed(a=2).assign(**change)))
