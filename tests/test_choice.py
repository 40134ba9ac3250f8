"""The automatic choice, the permutation test and the sensitivity table."""

import re
from itertools import combinations, product

import calibration
import numpy as np
import pandas as pd
import pytest
import scenarios
from scipy import stats
from statsmodels.stats.oneway import anova_oneway
from support import FAULTS, close, crossed, r_data, repeated

import anovakit as ak
from anovakit.choice import rules
from anovakit.engines.sphericity import Sphericity


def chosen(formula, frame, y, **options):
    table = ak.anova_many(formula, pd.concat([frame, pd.DataFrame(y.T)], axis=1), range(len(y)), **options)
    return table.test.value_counts(normalize=True)


def test_each_kind_of_data_mostly_gets_its_test():
    rng, frame = np.random.default_rng(0), crossed(a=3, n=30)
    assert chosen("~ a", frame, rng.normal(size=(300, 90)))["classical"] > 0.85
    assert chosen("~ a", frame, rng.normal(size=(300, 90)) * np.repeat([1, 2, 4], 30))["welch"] > 0.95
    assert chosen("~ a", frame, rng.exponential(size=(300, 90)))["kruskal"] > 0.85
    assert chosen("~ x", frame, rng.normal(size=(300, 90)))["classical"] > 0.85
    assert chosen("~ x", frame, rng.normal(size=(300, 90)) * np.exp(frame.x.to_numpy() / 3))["hc3"] > 0.9
    assert chosen("~ t", repeated(n=[20], t=4), rng.lognormal(size=(300, 80)), subject="id")["friedman"] > 0.7
    assert chosen("~ a", crossed(a=2, n=100_000), rng.gamma(8, size=(1, 200_000))).index[0] in ("classical", "welch")


@pytest.mark.parametrize(
    ("name", "formula", "test", "pairs", "evidence"),
    [
        ("machines", "length ~ machine", "welch", "games-howell", "Levene"),
        ("waiting", "minutes ~ clinic", "kruskal", "dunn", "Shapiro"),
    ],
)
def test_a_decision_gives_its_evidence_and_override_and_pairs_follow_it(name, formula, test, pairs, evidence):
    report = ak.anova(formula, ak.example(name))
    assert report.table.test[0] == test and set(report.posthoc().method) == {pairs}
    assert evidence in report.decisions[0] and 'method="classical"' in report.decisions[0]
    assert test != "kruskal" or "mean" not in report.apa()


def test_the_sphericity_rule():
    p, epsilon = np.array([0.5, 0.5, 0.01, 0.01, np.nan]), np.array([0.9, 0.7, 0.8, 0.7, 0.8])
    assert rules.correction(Sphericity(W=None, p=p, gg=epsilon, hf=None)).tolist() == ["none", "gg", "hf", "gg", "hf"]


@pytest.mark.parametrize("family", scenarios.FAMILIES)
def test_the_calibration_equals_anova_sample_by_sample(family):
    every = list(scenarios.FAMILIES[family]())
    for scenario in every[:: len(every) // 2]:
        y = calibration.draw(scenario, 8)
        model, decision = calibration.analyse(scenario, y)
        roles = dict(scenario.roles)
        door = ak.regress if roles.pop("regression", False) else ak.anova
        tables = [door(f"y {scenario.formula}", scenario.frame.assign(y=sample), **roles).table for sample in y]
        assert [table.test[0] for table in tables] == [decision.methods[position].name for position in decision.chosen]
        close(
            [table.p for table in tables],
            np.array([calibration.chosen_p(model, decision, t) for t in model.plan.terms]).T,
        )


def test_the_choice_holds_its_level_where_f_does_not():
    scenario = next(s for s in scenarios.one_way() if s.name == "(10, 20, 40) SD (3, 1) normal")
    p = calibration.p_values(*calibration.analyse(scenario, calibration.draw(scenario, 4000)), ("a",))
    assert np.mean(p["auto"] < 0.05) < 0.065 < 0.15 < np.mean(p["always F"] < 0.05)


@pytest.mark.parametrize(
    "name",
    ["(6, 10) × 12 spherical SD (1, 1)", "(3, 5) × 8 random walk SD (2, 1)", "12 × (2, 4) SD (1, 1)", "(3, 4, 5, 6, 3"],
)
def test_the_choice_holds_its_level_with_few_values_for_many_df(name):
    scenario = next(s for s in scenarios.small_cells() if s.name.startswith(name))
    model, decision = calibration.analyse(scenario, calibration.draw(scenario, 1000))
    for p in (calibration.chosen_p(model, decision, term) for term in model.plan.terms):
        assert np.isfinite(p).all() and np.mean(p < 0.05) < 0.075


def test_boxs_approximation_is_brown_and_forsythes_test_with_mehrotras_df():
    data = crossed(a=8, n=[2, 3, 4, 5] * 2)
    data.loc[:1, "y"] = [5, 35]
    row, expected = ak.anova("y ~ a", data).table.iloc[0], anova_oneway(data.y, data.a, use_var="bf")
    assert (row.test, row.correction) == ("welch", "box")
    close([row.statistic, row.df1, row.df2, row.p], [expected.statistic, *expected.df, expected.pvalue])
    asked = ak.anova("y ~ a", data, method="welch")
    close(asked.table.p, anova_oneway(data.y, data.a).pvalue)
    assert "too liberal" in " ".join(asked.decisions)


def test_a_singular_covariance_is_never_inverted():
    table = ak.anova("y ~ g * t", repeated(n=[3, 4], t=9), subject="id", method="welch").table
    assert table.correction.tolist() == ["none", "box", "box"] and table.statistic.between(0, 100).all()


def test_permutation_approaches_the_exact_test():
    y = np.array([1.2, 3.4, 2.2, 9.9, 0.4, 5.1, 7.7, 6.3, 12.0, 4.8])
    gaps = [abs(2 * y[list(half)].sum() - y.sum()) for half in combinations(range(10), 5)]
    data = pd.DataFrame({"a": list("aaaaabbbbb"), "y": y})
    report = ak.anova("y ~ a", data, method="permutation")
    close(report.table.p, np.mean(np.array(gaps) >= gaps[0] - 1e-9), atol=0.015)  # three standard errors
    assert report.table.p[0] == ak.anova("y ~ a", data[::-1], method="permutation").table.p[0]
    assert report.table.p[0] != ak.anova("y ~ a", data, method="permutation", seed=1).table.p[0]


def test_permutation_stays_within_subjects():
    change = np.array([0.9, -0.3, 1.4, 0.2, 2.0, -0.6, 0.8, 1.1])
    sums = np.abs(np.array(list(product([1, -1], repeat=8))) @ change)
    data = {"pre": 100.0 * np.arange(8), "post": 100.0 * np.arange(8) + change}
    report = ak.anova("y ~ t", data, wide=["pre", "post"], method="permutation")
    close(report.table.p, np.mean(sums >= sums[0] - 1e-9), atol=0.012)


def test_permutation_removes_the_other_terms_first():
    data = crossed(a=2, b=3, n=6)
    moved = data.assign(y=data.y + 50 * (data.b == "b2"))
    assert (
        ak.anova("y ~ a + b", data, method="permutation").table.p[0]
        == ak.anova("y ~ a + b", moved, method="permutation").table.p[0]
    )


def test_an_outlier_is_named_kept_and_its_weight_shown():
    data = crossed(a=2, n=10).assign(y=np.tile(np.linspace(-1, 1, 10), 2) + np.repeat([0, 1.5], 10))
    data.index = [f"r{i}" for i in range(20)]
    data.loc["r3", "y"] = 25
    report = ak.anova("y ~ a", data[::-1], method="classical")
    assert report.fit.n == 20 and any("Outlying row" in note and "r3" in note for note in report.notes)
    row = report.sensitivity.set_index("test").loc["without outliers"]
    close(row.p, ak.anova("y ~ a", data.drop("r3"), method="classical").table.p[0])
    assert not row.agrees and "depends on the analysis" in str(report)


def test_sensitivity_holds_the_other_type_and_corrections():
    data = repeated(n=[8, 11], t=4)
    table = ak.anova("y ~ g * t", data, subject="id", method="classical", correction="gg").sensitivity
    for name, options in {
        "type 3": {"ss_type": 3},
        "hf": {"correction": "hf"},
        "uncorrected": {"correction": "none"},
        "welch": {"method": "welch"},
    }.items():
        other = ak.anova("y ~ g * t", data, subject="id", **{"method": "classical", "correction": "gg"} | options)
        close(table.set_index(["term", "test"]).p["t", name], other.table.p[1])


def test_the_report_says_when_no_test_holds_its_level():
    data = crossed(a=3, n=15).assign(y=np.random.default_rng(0).lognormal(size=45) * np.repeat([1, 3, 9], 15))
    assert "false-positive rate" in ak.anova("y ~ a", data).notes[0]
    x = np.r_[np.linspace(0, 1, 19), 4]
    assert (
        "great leverage"
        in ak.regress("y ~ x", {"x": x, "y": 1.1 * x + (-1) ** np.arange(20)}, method="classical").notes[0]
    )


def test_normal_triplicates_keep_the_f_test():
    row = ak.anova("y ~ g", FAULTS / "triplicates.csv").table.iloc[0]
    assert row.test == "classical"
    close(row.statistic, 88.53, atol=5e-3)
    report = ak.anova("y ~ g", {"g": list("aaabbbccc"), "y": [10, 12, 13, 15, 20, 21, 19, 25, 28]})
    close([report.assumptions.p[0], report.table.p[0]], [0.527, 0.012], atol=5e-4)


def test_a_crossover_with_unequal_variances_is_no_main_effect():
    frame, rng = crossed(a=2, b=2, n=20), np.random.default_rng(0)
    crossover = np.repeat([1, -1, -1, 1], 20)
    y = crossover + rng.normal(size=(2000, 80)) * np.repeat([1, 3, 1, 3], 20)
    table = ak.anova_many("~ a * b + x", frame.join(pd.DataFrame(y.T)), range(2000)).query("term == 'a'")
    assert (table.test == "hc3").mean() > 0.9 and (table.p < 0.05).mean() < 0.065


def test_small_rank_tests_are_exact():
    separated = {"g": list("aaabbb"), "y": [1, 2, 3, 4, 5, 6]}
    close(ak.anova("y ~ g", separated, method="kruskal").table.p, 2 / 20)  # two of the ways to pick 3 of 6
    close(ak.anova("y ~ t", FAULTS / "all_agree.csv", wide=["old", "new"], method="friedman").table.p, 2 / 2**6)


def test_a_constant_group_is_named_and_not_pooled():
    report = ak.anova("y ~ g", {"g": list("aaabbb"), "y": [1, 1, 1, 0.55, 0.72, 0.87]})
    close(report.table.p, stats.ttest_1samp([0.55, 0.72, 0.87], 1).pvalue)
    assert "g = a" in " ".join(report.notes)


def test_revenue_with_many_zeros_gets_a_test_of_means():
    rng = np.random.default_rng(0)
    buys = rng.random(200_000) < np.repeat([0.025, 0.035], 100_000)
    revenue = buys * rng.lognormal(np.repeat([3.6, 3], 100_000))
    report = ak.anova("y ~ arm", {"arm": np.repeat(["A", "B"], 100_000), "y": revenue})
    assert report.table.test[0] in ("classical", "welch")
    assert "rank" not in report.apa() and "log" not in " ".join(report.notes)


def test_unequal_sizes_alone_keep_the_f_test():
    y = np.random.default_rng(0).normal(size=(1000, 70))
    assert chosen("~ a", crossed(a=3, n=[10, 20, 40]), y)["classical"] > 0.8


def test_several_factors_are_judged_and_described_term_by_term():
    rng = np.random.default_rng(1)
    data = pd.DataFrame({name: rng.choice(list("pq"), 200) for name in "abcde"}).assign(y=rng.normal(size=200))
    report = ak.regress("y ~ a + b + c + d + e", data)
    assert set(report.table.test) == {"classical"}
    assert "1 to" not in str(report) and not re.search(r"^[pq] +[pq] ", str(report), re.MULTILINE)  # no table of cells


@pytest.mark.parametrize(
    ("name", "formula", "shown"), [("sleep", "extra ~ group", "p = .003"), ("CO2", "uptake ~ Type", "Plant")]
)
def test_a_repeating_id_leads_the_result(name, formula, shown):
    opening = ak.anova(formula, r_data("datasets", name)).apa().split("\n")[0].replace("\xa0", " ")
    assert opening.startswith("Rows that share a value of") and shown in opening


def test_a_fractional_df_is_explained():
    text = ak.regress("depression ~ simplicity * fatalism", r_data("carData", "Ginzberg")).apa()
    assert "Bell and McCaffrey" in text or "F(3, 78)" in text.replace("\xa0", " ")
