"""Units followed over time, and other designs of many small groups."""

import numpy as np
import pandas as pd
import pytest
from support import close, crossed, frame, reference

import anovakit as ak
from anovakit.design import absorbed

R = reference("robust")["panel"]
PANEL = frame(R["data"]).sample(frac=1, random_state=0)
FORMULA = "y ~ x + z + year + firm"
COLUMNS = ["statistic", "df1", "df2", "p"]


@pytest.mark.parametrize("fewest_to_absorb", [2, 100])
def test_a_panel_gets_clubsandwichs_errors_clustered_by_unit(monkeypatch, fewest_to_absorb):
    monkeypatch.setattr(absorbed, "FEWEST_TO_ABSORB", fewest_to_absorb)
    report = ak.regress("y ~ x + z + C(year) + firm", PANEL)
    close(report.table[COLUMNS].head(3), frame(R["table"])[COLUMNS])
    assert "The units were the levels of firm" in str(report)


def test_the_units_themselves_are_tested_with_autocorrelated_errors():
    auto, serial = (ak.regress(FORMULA, PANEL, method=method).table.iloc[-1] for method in ("auto", "ar1"))
    close(auto[COLUMNS], serial[COLUMNS])


def test_the_year_need_not_be_in_the_model():
    assert ak.regress("y ~ x + firm", PANEL).table["test"][0] == "cr2"


def test_a_few_units_get_autocorrelated_errors():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"firm": np.repeat(list("abcd"), 30), "year": np.tile(np.arange(1990, 2020), 4)})
    data = data.assign(x=rng.normal(size=120), y=rng.normal(size=(4, 30)).cumsum(1).ravel())
    assert ak.regress("y ~ x + firm", data).table["test"][0] == "ar1"


def test_absorbing_the_units_changes_no_autocorrelated_error(monkeypatch):
    expected = ak.regress(FORMULA, PANEL, method="ar1").coefficients
    monkeypatch.setattr(absorbed, "FEWEST_TO_ABSORB", 2)
    pd.testing.assert_frame_equal(ak.regress(FORMULA, PANEL, method="ar1").coefficients, expected, rtol=1e-6)


def test_many_outcomes_of_a_panel_get_what_each_gets_alone():
    data = PANEL.assign(noise=np.random.default_rng(1).normal(size=len(PANEL)))
    together = ak.anova_many("~ x + firm", data, ["y", "noise"])
    apart = pd.concat(ak.anova(f"{name} ~ x + firm", data).table for name in ("y", "noise"))
    assert together["test"].tolist() == apart["test"].tolist() == ["cr2", "cr2", "classical", "classical"]
    close(together["p"], apart["p"])


def test_many_small_groups_do_not_set_off_breusch_pagan():
    rng = np.random.default_rng(2)
    data = crossed(2, 3, firm=200)
    samples = (data.assign(y=rng.normal(size=len(data))) for _ in range(100))
    p = [ak.regress("y ~ x + firm", d).assumptions.set_index("check")["p"]["breusch_pagan"] for d in samples]
    assert np.mean(np.less(p, 0.05)) < 0.12  # three standard errors over .05


def test_units_seen_once_change_no_robust_slope():
    data = crossed(3, [4] * 120 + [1] * 5, firm=125)
    slopes = [
        ak.regress("y ~ x + firm", d, method="hc3", df_method="satterthwaite").table.iloc[0]
        for d in (data, data.head(480))
    ]
    close(*(slope[["statistic", "df2"]] for slope in slopes))


@pytest.mark.parametrize(("name", "values", "df"), [("School", 40, 39), ("school", 20, 1), ("plot_id", 12, 11)])
def test_numbers_under_the_name_of_a_unit_are_its_labels(name, values, df):
    rng = np.random.default_rng(4)
    data = pd.DataFrame({name: rng.integers(values, size=400), "x": rng.normal(size=400), "y": rng.normal(size=400)})
    assert ak.anova(f"y ~ x + {name}", data, method="classical").table["df1"][1] == df


def test_a_panels_report_never_calls_its_rows_independent():
    report = ak.regress("y ~ x + firm", PANEL)
    assert "independent apart from their autocorrelation over year" in report.methods()
    assert "classical F test, which ignores the autocorrelation" in report.apa()
    assert "permutation" not in report.sensitivity.to_string()
