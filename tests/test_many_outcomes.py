"""Outcomes with gaps, solved together, against each outcome's own rows."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import special
from statsmodels.stats.anova import anova_lm

import anovakit as ak
from anovakit.engines.noncentrality import noncentrality

NAMES = [f"g{i}" for i in range(8)]


def gapped(empty_cell=False):
    rng = np.random.default_rng(1)
    data = pd.DataFrame({"a": list("xyz") * 16, "b": np.repeat(["u", "v"], 24), "x": rng.normal(5, 1, 48)})
    for name in NAMES:
        data[name] = np.where(rng.random(48) < 0.2, np.nan, rng.normal(size=48) + (data.a == "x") + data.x)
    data["g3"] += 1e7
    data.loc[(data.a == "y") & (data.b == "v"), "g4"] = np.nan  # loses a cell
    data.loc[data.a == "z", "g5"] = np.nan  # loses a level
    data["g6"] = data.g6 * 0 + 0.1  # constant
    data["g7"] = data.g7 * 0 + (data.a == "x")  # exact
    return data[(data.a != "x") | (data.b != "u")] if empty_cell else data


@pytest.mark.parametrize("empty_cell", [False, True])
@pytest.mark.parametrize("ss_type", [1, 2, 3])
@pytest.mark.parametrize("terms", ["a * b", "b + a", "x * a + b", "a / b", "poly(x, 2) * b + a"])
def test_each_outcome_is_as_it_is_alone(terms, ss_type, empty_cell):
    data = gapped(empty_cell)
    options = {"method": "classical", "ss_type": ss_type}
    names = NAMES if "x" not in terms else NAMES[:-1]  # an exact regression has only rounding to compare
    together = ak.anova_many(f"~ {terms}", data, names, **options)
    for name, own in together.groupby("outcome"):
        try:
            alone = ak.anova(f"{name} ~ {terms}", data, **options).table
        except ak.AnovakitError:
            assert own.reason.notna().all() and own.p.isna().all()
            continue
        numbers = alone.select_dtypes("number").columns
        np.testing.assert_allclose(own[numbers], alone[numbers].iloc[: len(own)], rtol=1e-7, atol=1e-10)
        assert (own.n == data[name].count()).all()


@pytest.mark.parametrize("ss_type", [1, 2, 3])
def test_gaps_agree_with_statsmodels(ss_type):
    data = gapped()
    ours = ak.anova_many("~ a * b", data, NAMES, method="classical", ss_type=ss_type).query("outcome == 'g0'")
    theirs = anova_lm(smf.ols("g0 ~ C(a, Sum) * C(b, Sum)", data).fit(), typ=ss_type).F.dropna()
    np.testing.assert_allclose(ours.statistic, theirs.iloc[-3:], rtol=1e-9)


@pytest.mark.parametrize("quantile", [0.05, 0.95])
@pytest.mark.parametrize(("df1", "df2"), [(1, 3), (2, 54), (20, 1000)])
def test_interpolated_limits_put_each_statistic_at_its_quantile(df1, df2, quantile):
    statistic = np.geomspace(1e-3, 200, 1500)
    limits = noncentrality(statistic, np.full(1500, float(df1)), np.full(1500, float(df2)), quantile)
    solved = limits > 0
    assert solved.sum() > 100
    np.testing.assert_allclose(special.ncfdtr(df1, df2, limits[solved], statistic[solved]), quantile, atol=1e-8)


@pytest.mark.parametrize("sep", [",", "§"])
def test_a_long_file_keeps_repeating_labels_as_written(tmp_path, sep):
    labels = ["b", "01", f"a{sep}c", "1.0"] * 500
    values = np.arange(2000) + 0.25
    path = tmp_path / "long.csv"
    path.write_text(f"g{sep}y\n" + "".join(f'"{g}"{sep}{y}\n' for g, y in zip(labels, values, strict=True)), "utf-8")
    assert ak.read(path, sep=sep, encoding="utf-8").to_dict("list") == {"g": labels, "y": values.tolist()}


def test_a_covariate_is_no_outcome():
    table = ak.anova_many("~ a", gapped(), ["g0", "x"], covariates="x")
    assert table.query("outcome == 'x'").reason.str.contains("is a predictor").all()
    assert table.query("outcome == 'g0'").p.notna().all()
