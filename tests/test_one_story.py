"""The test, size, interval, direction and pairs of a report agree. Values are R's, on its data sets."""

import re

import numpy as np
import pandas as pd
import pytest
from contradictions import contradictions, under_changes
from support import FAULTS, close, crossed, obk_long, r_data, repeated

import anovakit as ak


def printed(report):
    return " ".join(str(report).split())


def row(report, term):
    return report.table.set_index("term").loc[term]


def test_a_mixed_model_tests_groups_at_the_covariates_mean():
    report = ak.anova("distance ~ age * Sex + (age|Subject)", r_data("nlme", "Orthodont"))
    close([row(report, "Sex").statistic, row(report, "Sex").p], [9.29, 0.005], atol=5e-3)
    close(report.posthoc("Sex").p, row(report, "Sex").p)
    assert report.apa("Sex").startswith("At the mean age (11.00)")
    chicks = ak.anova("weight ~ Diet * Time + (Time|Chick)", r_data("datasets", "ChickWeight"))
    close(row(chicks, "Diet").statistic, 6.92, atol=5e-3)
    assert chicks.descriptives.n.tolist() == [20, 10, 10, 10]
    assert "50 levels of Chick" in chicks.methods() and "5 incomplete" in chicks.methods()


def test_type_three_tests_at_zero_and_says_so():
    report = ak.anova("distance ~ age * Sex + (age|Subject)", r_data("nlme", "Orthodont"), ss_type=3)
    close(row(report, "Sex").p, 0.524, atol=5e-4)
    assert "Where age is 0" in report.apa()


def test_losing_three_rows_does_not_move_the_covariate():
    data = repeated(n=[20, 20], t=3)
    whole, gaps = (ak.anova("y ~ g * t + x * t", rows, subject="id") for rows in (data, data.drop(index=[2, 5, 8])))
    assert row(gaps, "t").test == "mixed"
    close(row(gaps, "t").statistic, row(whole, "t").statistic, rtol=0.3)


def test_powers_are_one_curve():
    text = ak.regress("weight ~ height + I(height**2)", r_data("datasets", "women")).apa()
    assert "slope was positive, b = 3.45" in text and "negative" not in text and "F(2, 12)" in text


def test_the_direction_is_that_of_the_tested_difference():
    text = ak.anova("unemp ~ breath * jail", r_data("AER", "Fatalities")).apa("breath")
    assert re.search(r"higher for breath = no .*difference = 0\.69", text)


def test_d_uses_the_sd_of_the_cells_compared():
    report = ak.anova("weight ~ Diet * Time", r_data("datasets", "ChickWeight"), subject="Chick")
    pair = report.posthoc("Diet", by="Time").query("Time == 4 and a == 1 and b == 4").iloc[0]
    close(pair.effect_size, pair.estimate / report.variance_components.set_index("effect").sd["Time = 4"].iloc[0])
    assert -2.5 < pair.effect_size < -2.3  # the observed means and SDs give -2.45


def test_the_size_is_that_of_the_reported_test():
    data = crossed(a=2, n=[5, 40]).assign(y=np.r_[-40, -20, 0, 30, 60, np.linspace(-1, 1, 40)])
    table = ak.anova("y ~ a", data, method="welch").table
    close(table.effect_size, table.statistic / (table.statistic + 43))


def test_a_size_lies_in_an_interval_that_has_width():
    many = crossed(a=30, n=2, seed=3)
    assert "ε²p = " in ak.anova("y ~ a", many, method="classical").apa()
    alike = {"g": list("aaabbbccc"), "y": [1, 2, 3, 1, 2, 3, 1, 2, 3.001]}
    assert "η²p < .01." in ak.anova("y ~ g", alike).apa()
    agreeing = ak.anova("y ~ t", FAULTS / "all_agree.csv", wide=["old", "new"], method="friedman")
    assert "[1.00, 1.00]" not in agreeing.apa() and 0 < agreeing.table.ci_low[0] < 1


def test_pairs_within_subjects_are_tukeys_with_their_own_errors():
    data = repeated(n=[12], t=5)
    pairs = ak.anova("y ~ t", data, subject="id", method="classical").posthoc("t")
    wide = data.pivot(index="id", columns="t", values="y")
    assert set(pairs.method) == {"tukey"}
    close(pairs.se[0], (wide.t1 - wide.t2).sem())


def test_contrasts_after_ranks_are_in_the_outcomes_units():
    data = ak.example("waiting")
    report, means = ak.anova("minutes ~ clinic", data), data.groupby("clinic", observed=True).minutes.mean()
    contrast = report.contrast("clinic", {means.index[0]: 1, means.index[1]: -1})
    close(contrast.estimate, means.iloc[0] - means.iloc[1])
    assert report.table.test[0] == "kruskal" and contrast.scale[0] == "outcome"


def test_letters_after_ranks_follow_the_ranks():
    data = {"g": list("a" * 10 + "b" * 10), "y": [*range(9), 500, *range(20, 30)]}
    letters = ak.anova("y ~ g", data, method="kruskal").letters()
    assert letters.letters.tolist() == ["b", "a"] and letters["median"].tolist() == [4.5, 24.5]


@pytest.mark.parametrize("procedure", ["scheffe", "tukey"])
def test_a_procedure_by_name_is_the_standard_one(procedure):
    welch, plain = (ak.anova("length ~ machine", ak.example("machines"), method=m) for m in ("welch", "classical"))
    pd.testing.assert_frame_equal(welch.posthoc(method=procedure), plain.posthoc(method=procedure))


def test_quantities_are_ordered_and_spaced_by_value():
    trend = ak.anova("y ~ dose", FAULTS / "dose_units.csv").trend("dose")
    assert trend.estimate[0] < 0 and trend.scores[0] == "0.1, 0.3, 1, 3, 10, 30"
    data = crossed(a=3).replace({"a1": "0.5 mg", "a2": "0.25 mg", "a3": "placebo"})
    assert ak.anova("y ~ a", data).means().a.tolist() == ["placebo", "0.25 mg", "0.5 mg"]
    with pytest.raises(ak.AnovakitError, match="scores="):
        ak.anova("y ~ a", data.replace("placebo", "2 puffs")).trend()


@pytest.mark.parametrize(
    ("outcome", "there", "back"),
    [
        ("sqrt(y)", np.sqrt, np.square),
        ("I(1 / y)", np.reciprocal, np.reciprocal),
        ("log10(y + 1)", lambda y: np.log10(y + 1), lambda x: 10**x - 1),
        ("I(2 * y ** 0.25)", lambda y: y**0.25, lambda x: x**4),
    ],
)
def test_means_are_transformed_back(outcome, there, back):
    data = pd.read_csv(FAULTS / "three_decades.csv")
    report = ak.anova(f"{outcome} ~ g", data)
    means = report.means()
    close(means["mean"], back(there(data.y).groupby(data.g).mean()))
    assert (means.ci_low < means["mean"]).all() and (means["mean"] < means.ci_high).all()


def test_standardized_coefficients_are_those_of_a_refit():
    report = ak.regress("depression ~ simplicity * fatalism", r_data("carData", "Ginzberg"))
    close(report.coefficients_as("standardized").estimate, [0.53, 0.42, -0.20], atol=5e-3)


def test_the_point_used_is_the_point_named():
    data = r_data("carData", "Prestige").dropna()
    assert f"mean income ({data.income.mean():.0f})" in ak.anova("prestige ~ log2(income) * type", data).apa().replace(
        ",9", "9"
    )


def test_what_cannot_be_estimated_or_tested_says_so():
    text = ak.anova("y ~ a * b", FAULTS / "empty_cell.csv").apa()
    assert "not estimable" in text and "no single pair" not in text
    report = ak.anova("y ~ g", FAULTS / "constant_groups.csv")
    assert "neither side varies" in report.apa() and not np.isinf(report.posthoc().effect_size).any()


def test_ties_and_tiny_groups_make_no_outliers():
    ratings = {"g": list("a" * 12 + "b" * 12), "y": [4] + [5] * 11 + [1, 2, 3, 4, 5, 3] * 2}
    obk = ak.anova("value ~ treatment * gender", obk_long(), subject="id", within=["phase", "hour"])
    for report in (ak.anova("y ~ g", ratings), obk):
        assert not (report.influence().studentized.abs() > 100).any() and "Outlying" not in printed(report)


def test_rounding_is_no_standard_deviation():
    data = {"a": [5.5] * 6, "b": [1.1, 2.7, 3.3, 9.1, 4.2, 6.6], "c": [3.0, 8.1, 2.2, 7.7, 5.9, 1.3]}
    report = ak.anova("y ~ t", data, wide=["a", "b", "c"])
    assert report.descriptives.sd[0] == 0 and "e+00" not in str(report)


def test_a_failed_check_of_the_model_leads_the_result():
    x, z, error = np.random.default_rng(0).normal(size=(3, 200))
    reports = [
        ak.regress("y ~ x + z", {"x": x, "z": z, "y": x**2 + 9 * z + error}),
        ak.regress("y2 ~ x2", r_data("datasets", "anscombe")),
        ak.regress("value ~ time", r_data("datasets", "LakeHuron")),
    ]
    for report in reports:
        assert re.search("curvature|neighbours", report.apa().split(". ")[0]) and "hold" not in printed(report)


def test_the_claim_of_robustness_covers_the_pairs():
    text = printed(ak.anova("weight ~ feed", r_data("datasets", "chickwts")))
    assert "8 differ here, against 5" in text and "conclusions hold" not in text


def test_the_sentence_gives_both_results():
    text = ak.anova("conformity ~ fcategory * partner.status", r_data("carData", "Moore")).apa()
    assert "p = .074" in text and "F(2, 39) = 4.18, p = .023" in text


def test_captions_without_an_intercept_are_true():
    report = ak.regress("y ~ 0 + group", ak.example("toxin"))
    total = float(re.search(r"Total about 0 +([\d.,]+)", str(report))[1].replace(",", ""))
    close(total, np.square(ak.example("toxin").y).sum())
    assert "factor's first" not in printed(report)


def test_blocks_stay_in_the_background_and_a_dose_gets_its_trend():
    data = crossed(block=4, a=4, n=1).assign(rate=[0, 50, 100, 200] * 4)
    data["y"] += 0.05 * data.rate + 9 * data.index.to_numpy() // 4
    shown = ak.anova("y ~ block + rate", data).to_dict()["follow_ups"]
    assert [(one["kind"], one["of"]) for one in shown] == [("trend", "rate"), ("pairs", "rate")]


def test_an_r_script_says_where_it_must_differ():
    data = repeated(n=[8, 13], t=3)
    assert "no Type I" in ak.anova("y ~ g * t", data, subject="id", ss_type=1).to_r()
    assert "expected information" in ak.anova("y ~ g * t + (1|id)", data, df_method="kenward-roger").to_r()


def test_power_from_a_published_partial_eta_squared():
    assert ak.power(measurements=2, eta2_partial=0.14, power=0.8).n in (51, 52)
    assert "correlate at .50" in repr(ak.power(measurements=2, f=0.3, power=0.8))
    with pytest.raises(ak.AnovakitError, match="eta2_partial"):
        ak.power(measurements=2, eta2=0.14, power=0.8)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("formula", ["a", "a * b", "a * x", "x + b", "g * t", "g * t + x + (1|id)"])
def test_seeded_reports_hold_no_contradiction(formula, seed):
    rng = np.random.default_rng(seed)
    if "t" in formula:
        data = repeated(seed, n=rng.integers(5, 14, 2), t=3)
    else:
        data = crossed(seed, n=rng.integers(3, 14, 6), a=3, b=2)
    spread = np.exp(rng.normal(0, 0.4 * (seed % 3), 3))[pd.factorize(data.iloc[:, 1 if "t" in formula else 0])[0]]
    data["y"] = np.exp(data.y / 2 - 10) if seed == 5 else data.y + spread * rng.normal(size=len(data))

    def analyse(rows):
        return ak.anova(f"y ~ {formula}", rows, subject="id" if formula == "g * t" else None)

    report = analyse(data)
    assert [*contradictions(report), *under_changes(report, analyse, data, ["x"])] == []
