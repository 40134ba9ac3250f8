"""A term of many cells is absorbed. Every answer must be that of its columns, which other tests hold to R's."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from support import close, crossed, repeated

import anovakit as ak
from anovakit.design import absorbed

ROWS = crossed(3, np.random.default_rng(3).integers(4, 9, 30), a=5, b=3, c=2)
ROWS["z"] = np.random.default_rng(4).normal(size=len(ROWS))
ROWS["y"] += ROWS["z"] * (ROWS["a"] == "a2") * 3 + ROWS["x"] / 4
ROWS["plot"] = ROWS["a"] + ROWS["b"].where(ROWS["a"] != "a1", "b1").where(ROWS["c"] == "c1", "b4")
EMPTY = ROWS.query("not (a == 'a1' and b == 'b2') and not (a == 'a4' and b == 'b3')")
SUBJECTS = repeated(5, (6, 9, 7, 8), t=3)

DESIGNS = [
    ("y ~ a", ROWS),
    ("y ~ c + a + b", ROWS),
    ("y ~ x + a + z", ROWS),
    ("y ~ b * a", ROWS),
    ("y ~ a * b * c", ROWS),
    ("y ~ (a + b + c) ** 2 + x", ROWS),
    ("y ~ a * x + c * z", ROWS),
    ("y ~ c * a + x + I(x**2)", ROWS),
    ("y ~ a / plot + x", ROWS),
    ("y ~ a:b + c", ROWS),
    ("y ~ a:b + a:c", ROWS),
    ("y ~ a * b + x", EMPTY),
    ("y ~ a * b * c", EMPTY),
]


def answers(formula, data, **options):
    report = ak.anova(formula, data, **options)
    tables = [report.table, report.assumptions, report.effect_sizes, report.sensitivity, report.coefficients]
    tables += [report.influence(), report.vif(), report.predict(data.head(9))]
    tables += [report.fit.drop("r2_within", errors="ignore").to_frame()]  # which only an absorbed term brings
    factor = "g" if "subject" in options else "a"
    return [*tables, report.means(factor), report.posthoc(factor)], report.apa()


def agree(monkeypatch, formula, data, **options):
    expected, sentences = answers(formula, data, **options)
    monkeypatch.setattr(absorbed, "FEWEST_TO_ABSORB", 2)
    found, found_sentences = answers(formula, data, **options)
    for own, other in zip(found, expected, strict=True):
        pd.testing.assert_frame_equal(own, other, rtol=1e-7, atol=1e-9)
    assert found_sentences == sentences


@pytest.mark.parametrize("method", ["auto", "classical", "hc3"])
@pytest.mark.parametrize("ss_type", [1, 2, 3])
@pytest.mark.parametrize(("formula", "data"), DESIGNS, ids=range(len(DESIGNS)))
def test_absorbing_changes_no_answer(monkeypatch, formula, data, ss_type, method):
    if ss_type == 3 and data is EMPTY:
        monkeypatch.setattr(absorbed, "FEWEST_TO_ABSORB", 2)
        with pytest.raises(ak.AnovakitError, match="no row with a = a1, b = b2"):
            ak.anova(formula, data, ss_type=3)
    else:
        agree(monkeypatch, formula, data, ss_type=ss_type, method=method)


@pytest.mark.parametrize("ss_type", [2, 3])
@pytest.mark.parametrize(
    ("formula", "options"),
    [
        ("y ~ g * t", {"correction": "gg"}),
        ("y ~ g * t", {"method": "welch"}),
        ("y ~ g * t + x", {"method": "cr2"}),
    ],
)
def test_absorbing_groups_of_subjects_changes_no_answer(monkeypatch, formula, options, ss_type):
    agree(monkeypatch, formula, SUBJECTS, subject="id", ss_type=ss_type, **options)


def test_a_covariate_that_is_constant_in_each_block_is_named():
    data = crossed(0, 1, block=150, t=3)
    data["soil"] = data.groupby("block")["x"].transform("mean")
    with pytest.raises(ak.AnovakitError, match="`soil` is aliased with `block`"):
        ak.anova("y ~ block + t + soil", data)
    with pytest.raises(ak.AnovakitError, match="`soil` is constant"):
        ak.anova("y ~ block + t + soil", data.assign(soil=2.5), covariates=["soil"])


def test_a_regression_prints_the_slopes_and_keeps_every_coefficient():
    data = crossed(1, 4, firm=120)
    report = ak.regress("y ~ firm + x", data, method="classical")
    fit = smf.ols("y ~ C(firm, levels=data.firm.unique()) + x", data).fit()
    close(report.coefficients[["estimate", "se"]], np.column_stack([fit.params, fit.bse]))
    close(report.fit["r2_within"], 1 - fit.ssr / smf.ols("y ~ firm", data).fit().ssr)
    assert "a mean for each level of firm" in str(report)
    assert "firm = firm2 " not in str(report).split("Why")[0]


def test_twenty_thousand_blocks_take_little_memory():
    data = crossed(2, 1, block=20_000, t=3)
    tracemalloc.start()
    report = ak.anova("y ~ block + t", data, method="classical")
    assert "20,000" in str(report)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200e6  # one matrix of blocks by blocks would take 3 GB

    y = data["y"].to_numpy().reshape(-1, 3)
    errors = y - y.mean(0) - y.mean(1, keepdims=True) + y.mean()
    mean_squares = np.array([3 * y.mean(1).var(ddof=1), 20_000 * y.mean(0).var(ddof=1)])
    close(report.table["statistic"], mean_squares / (np.square(errors).sum() / (19_999 * 2)))


def test_brown_and_forsythes_test_of_thousands_of_groups():
    data = crossed(3, np.resize([3, 4, 9], 3000), g=3000)
    data["y"] += np.random.default_rng(3).normal(size=len(data)) * 3 * data["g"].str.endswith("7")
    row = ak.anova("y ~ g", data).table.iloc[0]
    n, mean, variance = data.groupby("g")["y"].agg(["size", "mean", "var"]).to_numpy().T
    parts = (1 - n / n.sum()) * variance
    statistic = n @ (mean - data["y"].mean()) ** 2 / parts.sum()
    df1 = parts.sum() ** 2 / ((variance**2 * (1 - 2 * n / n.sum())).sum() + (n @ variance / n.sum()) ** 2)  # Mehrotra
    df2 = parts.sum() ** 2 / (parts**2 / (n - 1)).sum()
    close(row[["statistic", "df1", "df2", "p"]], [statistic, df1, df2, stats.f.sf(statistic, df1, df2)])


@pytest.mark.parametrize("blocks", [40, 4000])
def test_numbered_blocks_with_gaps_are_a_factor_in_any_order(blocks):
    data = pd.DataFrame({"block": np.tile(np.arange(blocks), 4), "t": np.repeat(list("abcd"), blocks)})
    data = data.assign(y=np.random.default_rng(5).normal(size=len(data))).drop([0, blocks])
    assert ak.anova("y ~ block + t", data, method="classical").table["df1"].tolist() == [blocks - 1, 3]


@pytest.mark.parametrize("smaller", ["y ~ x", "y ~ block", "y ~ block + t"])
def test_comparing_models_with_an_absorbed_term(smaller):
    data = crossed(6, 1, block=130, t=4).drop([3, 8, 9])
    formulas = (smaller, "y ~ block + t + x")
    found = ak.compare(*(ak.anova(formula, data, method="classical") for formula in formulas))
    small, large = (smf.ols(formula, data).fit() for formula in formulas)
    close([found["F"], found["p"], found["df1"]], large.compare_f_test(small))
