"""Moderation, t tests, ratios, equivalence and the other further questions, against R."""

import numpy as np
import pandas as pd
import pytest
from contradictions import contradictions
from scipy import stats
from support import FAULTS, close, crossed, frame, reference, repeated, same

import anovakit as ak

R = reference("questions")
DATA = frame(R["designs"]["unbalanced"]["data"])
LONG = frame(R["designs"]["within"]["data"])


@pytest.fixture(params=R["designs"])
def design(request):
    case = R["designs"][request.param]
    subject = "id" if request.param == "within" else None
    report = ak.anova(case["formula"], frame(case["data"]), subject=subject, method="classical")
    return report, case, {"rtol": 1e-3, "atol": 1e-5} if request.param == "mixed" else {"rtol": 1e-6, "atol": 1e-9}


def bounded(table):
    return table.assign(ci_low=table.ci_low.clip(lower=-1e9), ci_high=table.ci_high.clip(upper=1e9))


def test_ratios_of_means(design):
    report, case, tolerance = design
    columns = ["estimate", "se"] if "|" in case["formula"] else None  # emmeans gives a ratio the least df of its means
    same(report.posthoc(case["factor"], ratio=True), case["ratio"], columns, **tolerance)


def test_one_sided_pairs(design):
    report, case, tolerance = design
    same(bounded(report.posthoc(case["factor"], alternative="greater")), case["greater"], **tolerance)
    control = frame(case["data"])[case["factor"]].min()
    same(bounded(report.posthoc(case["factor"], control=control, alternative="less")), case["dunnett_less"], atol=5e-3)


def test_equivalence_and_non_inferiority(design):
    report, case, tolerance = design
    close(report.posthoc(case["factor"], margin=2).p_equivalence, case["equivalence"], **tolerance)
    close(
        report.posthoc(case["factor"], margin=2, alternative="greater").p_equivalence,
        case["non_inferiority"],
        **tolerance,
    )


def test_adjustment_across_by_and_means_against_a_value(design):
    report, case, tolerance = design
    same(report.posthoc(case["factor"], by=case["by"], adjust_over="all"), case["over_all"], **tolerance)
    close(report.means(case["factor"], null=25).p, case["null"], **tolerance)


def test_pairs_at_covariate_values():
    pairs = ak.anova("y ~ a * x + b", DATA, method="classical").posthoc("a", at={"x": [8, 12]})
    assert pairs.columns[0] == "x" and pairs.x.tolist() == [8] * 3 + [12] * 3
    same(pairs, R["at"], rtol=1e-6)


def test_simple_slopes_and_regions_come_unasked():
    data = pd.read_csv(FAULTS / "moderation.csv")
    report = ak.regress("y ~ x * m", data)
    close(report.slopes("x", by="m").slope, [-0.158, 0.732, 1.622], atol=5e-4)
    regions = report.johnson_neyman("x", "m")
    assert (regions.low[0], regions.high.iloc[-1]) == (data.m.min(), data.m.max())
    close(report.slopes("x", at={"m": regions.low[1:]}).p, 0.05, rtol=1e-6)
    assert "Johnson-Neyman" in report.apa() and len(report.plot().axes[0].lines) == 3
    assert contradictions(report) == []


def test_a_simple_interaction():
    report = ak.anova("y ~ a * b * c", DATA, method="classical")
    same(report.simple_effects("a:b", by="c"), R["interaction"], rtol=2e-3)  # emmeans rounds F
    crossing = DATA.assign(y=DATA.y + 9 * ((DATA.a == "a1") & (DATA.b == "b1") & (DATA.c == "c1")))
    assert ak.anova("y ~ a * b * c", crossing).to_dict()["follow_ups"][0]["kind"] == "simple_interactions"


def test_sizes_of_a_pair():
    report = ak.anova("y ~ a", DATA.query("a != 'a3'"), method="classical")
    for effect, expected in R["sizes"].items():
        close(report.posthoc(effect=effect).loc[0, ["effect_size", "effect_low", "effect_high"]], expected, atol=1e-6)
    assert "t(" in report.apa() and "F(" not in report.apa() and contradictions(report) == []
    paired = ak.anova("y ~ t", LONG, subject="id", method="classical").posthoc(effect="dz")
    close(paired.loc[0, ["effect_size", "effect_low", "effect_high"]], R["dz"], atol=1e-6)


def test_one_sample():
    report = ak.anova("y ~ 1", DATA)
    expected = stats.ttest_1samp(DATA.y, 25, alternative="greater")
    close(
        report.means(null=25, alternative="greater").loc[0, ["statistic", "p"]], [expected.statistic, expected.pvalue]
    )
    assert "one-sample" in str(report).lower() and "t(" in report.apa() and report.to_html() and report.methods()


def test_a_log_outcome_speaks_in_ratios():
    report = ak.anova("log(y) ~ g", FAULTS / "three_decades.csv")
    pairs = report.posthoc(ratio=True)
    close(pairs.estimate[0], 0.0856, atol=5e-5)
    assert pairs.scale[0] == "ratio" and f"ratio = {1 / pairs.estimate[0]:.2f}" in report.apa()
    close(report.contrast("g", [1, -1, 0], ratio=True).estimate, pairs.estimate[0])
    close(report.means(null=report.means()["mean"][1]).statistic[1], 0)
    assert contradictions(report) == []


@pytest.mark.parametrize("procedure", R["by_name"])
def test_procedures_by_name_are_pmcmrpluss(procedure):
    tolerance = 1e-3 if procedure == "dunnett-t3" else 1e-7  # whose p in R is a simulation
    close(ak.anova("y ~ a", DATA).posthoc(method=procedure).p, R["by_name"][procedure], atol=tolerance)


def test_the_agronomists_yardsticks():
    data = crossed(block=4, a=3, n=1)
    report = ak.anova("y ~ block + a", data)
    letters = report.letters("a", method="lsd")
    close(letters.sed, report.fit.sigma * np.sqrt(2 / 4))
    close(letters.lsd, letters.sed * stats.t.isf(0.025, 6))
    close(report.fit.cv, 100 * report.fit.sigma / data.y.mean())


def test_random_terms_are_compared_and_predicted():
    growth = (ak.anova(f"y ~ t + ({effects}|id)", FAULTS / "growth.csv", covariates="t") for effects in "1t")
    close(ak.compare(*growth)[["chi2", "df"]], [30.28, 2], atol=5e-3)
    data = frame(R["designs"]["mixed"]["data"])
    report = ak.anova("y ~ g * t + (1|id)", data, method="classical")
    close(ak.compare(ak.anova("y ~ g * t", data), report).chi2, R["intercept_test"], rtol=1e-4)
    same(report.random_effects.sort_values("level", key=pd.to_numeric), R["random_effects"], rtol=1e-3)


def test_a_covariate_may_vary_within_subjects():
    report = ak.anova(
        "y ~ g * t + dose",
        LONG,
        subject="id",
        covariates="dose",
        missing="model",
        df_method="satterthwaite",
        method="classical",
    )
    close(report.coefficients.set_index("term").loc["dose", ["estimate", "se", "df"]], R["varying"], rtol=1e-2)
    assert contradictions(report) == []


@pytest.mark.parametrize("statistic", R["manova"])
def test_manova_is_cars(statistic):
    same(ak.manova("~ a * b", DATA, ["y", "x", "z"], statistic=statistic), R["manova"][statistic])


def test_the_design_matrix_of_means():
    report = ak.anova("y ~ a * b", DATA[::-1])
    fitted = report.design_matrix("means") @ report.coefficients_as("means").set_index("term").estimate
    close(fitted, report.influence().fitted)


def test_power_from_d_is_pwrs():
    plans = [ak.power(d=0.5, n=30), ak.power(d=0.5, n=30, measurements=2), ak.power(d=0.5, n=[30, 60])]
    close([plan.power for plan in plans], R["power"], rtol=1e-7)
    assert ak.power(d=0.5, power=0.8, dropout=0.2).n == 64 / 0.8


def test_power_beyond_pwr_matches_simulation():
    rng, samples = np.random.default_rng(0), 4000
    data = crossed(a=2, n=40)
    y = 0.5 * (data.a == "a1").to_numpy() + 0.6 * (data.x.to_numpy() - 10) / 2 + 0.8 * rng.normal(size=(samples, 80))
    table = ak.anova_many("~ a + x", data[["a", "x"]].join(pd.DataFrame(y.T)), range(samples), method="classical")
    close((table.query("term == 'a'").p < 0.05).mean(), ak.power(d=0.5, n=40, covariate_r2=0.36).power, atol=0.025)

    data = repeated(n=[15], a=2, b=3)[["id", "a", "b"]]
    effect = np.tile(np.outer([1, -1], [1, 0, -1]).ravel(), 15)
    y = 0.2 * effect / effect.std() + np.sqrt(0.5) * (
        rng.normal(size=(samples, 15)).repeat(6, 1) + rng.normal(size=(samples, 90))
    )
    options = {"subject": "id", "within": ["a", "b"], "method": "classical", "correction": "none"}
    table = ak.anova_many("~ a * b", data.join(pd.DataFrame(y.T)), range(samples), **options)
    plan = ak.power(measurements={"a": 2, "b": 3}, n=15, f=0.2)
    close((table.query("term == 'a:b'").p < 0.05).mean(), plan.power, atol=0.025)  # three standard errors


@pytest.mark.parametrize(
    "ask",
    [
        lambda report: report.posthoc("a", effect="dz"),
        lambda report: report.posthoc("a", at={"b": 1}),
        lambda report: report.posthoc("a", margin=-1),
        lambda report: report.contrast("a", [1, -1]),
        lambda report: report.johnson_neyman("b", "x"),
        lambda report: report.slopes("x", at={"x": "high"}),
        lambda report: report.means("a", null="none"),
        lambda report: report.design_matrix("means"),
    ],
)
def test_an_argument_without_a_meaning_is_refused(ask):
    with pytest.raises(ak.AnovakitError):
        ask(ak.anova("y ~ a + b + x", DATA))


@pytest.mark.parametrize("alternative", ["greater", "less"])
def test_one_sided_dunnett_is_scipys_on_either_side_of_zero(alternative):
    data = crossed(4, [7, 3, 12, 5, 9], g=5)
    control, *others = (group.to_numpy() for _, group in data.groupby("g")["y"])
    expected = stats.dunnett(*others, control=control, alternative=alternative, rng=0)
    found = ak.anova("y ~ g", data, method="classical").posthoc(control="g1", alternative=alternative)
    assert found["statistic"].min() < 0 < found["statistic"].max()
    close(found["p"], expected.pvalue, atol=1e-3)  # scipy's is sampled
    limits = expected.confidence_interval()
    close(found[["ci_low", "ci_high"]], np.column_stack([limits.low, limits.high]), atol=1e-2)
