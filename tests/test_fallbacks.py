"""The methods for designs where the textbook has no fallback, and `like=`."""

import calibration
import hard_designs
import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import stats
from support import close, crossed, frame, obk_long, reference, repeated, same

import anovakit as ak

R = reference("robust")


def test_small_sample_hc3_is_clubsandwichs():
    table = ak.anova("y ~ a + x", frame(R["hc3"]["data"]), method="hc3", df_method="satterthwaite").table
    same(table, R["hc3"]["table"])


def test_errors_clustered_by_subject_are_clubsandwichs():
    table = ak.anova("y ~ g * t + x * t", frame(R["cr2"]["data"]), subject="id", method="cr2", ss_type=3).table
    same(table, R["cr2"]["table"])


def test_a_random_intercept_on_complete_subjects_gets_the_same_clustered_errors():
    data = repeated(n=[10, 25], t=3)
    mixed = ak.anova("y ~ g * t + (1|id)", data, method="cr2").table
    plain = ak.anova("y ~ g * t", data, subject="id", method="cr2").table
    close(mixed[["statistic", "df1", "df2"]], plain[["statistic", "df1", "df2"]], rtol=1e-6)


def test_follow_ups_inherit_the_small_sample_df():
    report = ak.anova("y ~ a + x", crossed(a=2, n=[4, 40]), method="hc3", df_method="satterthwaite")
    pair = report.posthoc("a").iloc[0]
    close([pair.statistic**2, pair.df], [report.table.statistic[0], report.table.df2[0]])
    assert pair.df < 5


def test_autocorrelation_is_found_and_estimated_as_by_nlme():
    report = ak.regress("y ~ year", frame(R["ar1"]["data"]).sample(frac=1, random_state=0))
    assert report.table.test[0] == "ar1"
    close(report.assumptions.set_index("check").statistic["durbin_watson"], R["ar1"]["durbin_watson"])
    assert f"as {R['ar1']['rho']:.2f}.".replace("0.", ".") in " ".join(report.decisions)


def test_a_missing_random_slope_is_fitted():
    design = next(design for design in hard_designs.designs() if "SD 0.2" in design.scenario.name)
    data = design.scenario.frame.assign(y=calibration.draw(design.scenario, 1)[0])
    report = ak.anova("y ~ cond + (1|id)", data)
    close(report.table.p, ak.anova("y ~ cond + (cond|id)", data, method="classical").table.p)
    assert report.table.df2[0] < 20 < 1000 < ak.anova("y ~ cond + (1|id)", data, method="classical").table.df2[0]


def test_a_lazy_frame_gets_the_same_fallback():
    data = crossed(g=2, n=[900, 100])
    data["y"] = np.random.default_rng(0).normal(size=1000) * np.repeat([1, 4], [900, 100])
    lazy, eager = (ak.anova("y ~ g + x", source).table for source in (pl.LazyFrame(data.to_dict("list")), data))
    assert set(lazy.test) == set(eager.test) == {"hc3"}
    close(lazy.statistic, eager.statistic)
    close(lazy.df2, eager.df2, rtol=0.01)  # the engine leaves out the pairs of rows, which add next to nothing


def test_many_visits_with_gaps_keep_every_subject():
    scenario = hard_designs.designs()[-1].scenario
    data = scenario.frame.assign(y=calibration.draw(scenario, 1)[0] + (scenario.frame.g == "g1"))
    report = ak.anova("y ~ g * t", data, subject="id")
    assert report.fit.n == data.y.notna().sum() and report.table.p[0] < 0.001


@pytest.mark.parametrize("name", ["4 against 40", "30 rows, exponential", "10 and 30 subjects", "100 firms × 3"])
def test_a_hard_design_holds_its_level(name):
    design = next(design for design in hard_designs.designs() if design.scenario.name.startswith(name))
    y = calibration.draw(design.scenario, 4000)
    worst = {method: hard_designs.false_positives(design, y, method).max() for method in ("auto", "classical")}
    assert worst["auto"] < 0.075 + 2 * 0.004 and worst["classical"] > 0.14  # two standard errors


def test_like_afex_gives_its_table_of_obk_long():
    report = ak.anova("value ~ treatment * gender", obk_long(), subject="id", within=["phase", "hour"], like="afex")
    p = report.table.set_index("term").p
    expected = {"treatment": 0.05470693, "phase": 0.00028137, "treatment:phase": 0.0126909, "phase:hour": 0.33452118}
    close(p[list(expected)], list(expected.values()), atol=5e-9)


def test_like_spss_checks_about_the_mean_and_gives_way_to_an_argument():
    data = crossed(a=2, b=2, n=[5, 9, 12, 7])
    report = ak.anova("y ~ a * b", data, like="spss")
    levene = stats.levene(*(cell.y for _, cell in data.groupby(["a", "b"])), center="mean")
    close(report.assumptions.set_index("check").p["levene"], levene.pvalue)
    for like, ss_type in (({}, 3), ({"ss_type": 2}, 2)):
        expected = ak.anova("y ~ a * b", data, method="classical", ss_type=ss_type).table
        pd.testing.assert_frame_equal(ak.anova("y ~ a * b", data, like="spss", **like).table, expected)
