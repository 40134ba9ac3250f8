"""Follow-ups, summaries and power, where the expected value can be derived."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import close, crossed, frame, reference, repeated

import anovakit as ak
from anovakit.engines import maxima

COLUMNS = {
    "table": "term test statistic df1 df2 p correction effect_size effect_size_name ci_low ci_high",
    "classical": "term ss df ms F p ss_error df_error",
    "effect_sizes": "term eta2 eta2_partial eta2_generalized omega2 omega2_partial cohens_f ci_low ci_high magnitude",
    "assumptions": "check term statistic df1 df2 p verdict detail",
    "sphericity": "term W p eps_gg eps_hf p_gg p_hf",
    "descriptives": "g n mean sd se median ci_low ci_high",
    "coefficients": "term estimate se t df p ci_low ci_high",
    "sensitivity": "term test statistic df1 df2 p agrees",
}


@pytest.mark.parametrize(
    "options", [{"method": m} for m in ("classical", "welch", "hc3", "kruskal", "permutation")] + [{"subject": "id"}]
)
def test_columns_do_not_depend_on_the_analysis(options):
    report = ak.anova("y ~ g", repeated(n=[4, 4, 5], t=2), **options)
    for name, columns in COLUMNS.items():
        assert " ".join(getattr(report, name).columns) == columns
    assert " ".join(report.fit.index) == "n r2 r2_adjusted sigma F df1 df2 p aic bic cv durbin_watson"
    assert (
        " ".join(report.posthoc("g").columns)
        == "a b estimate se statistic df p p_unadjusted ci_low ci_high effect_size effect_low effect_high method scale"
    )
    assert " ".join(report.means("g").columns) == "g mean se df ci_low ci_high"
    assert (
        " ".join(report.contrast("g", {"g1": 1, "g2": -1}).columns)
        == "contrast estimate se statistic df p ci_low ci_high scale"
    )


def test_the_studentized_range_against_r_and_scipy():
    for k, rows in frame(reference("planning")["range"]).groupby("k"):
        close(maxima.all_pairs(k).tail(rows.q.to_numpy() / 2**0.5, rows.df.to_numpy()), rows.p, atol=2e-6)
    for k, df in [(3, 1), (5, 2), (20, 1.5), (200, 3), (200, 500)]:  # R gives up below 2 df
        q = np.array([1, 5, 8, 40])
        close(maxima.all_pairs(k).tail(q / 2**0.5, df), stats.studentized_range.sf(q, k, df), rtol=1e-6, atol=1e-9)
        close(
            stats.studentized_range.sf(maxima.all_pairs(k).critical(0.05, np.array([df])) * 2**0.5, k, df),
            0.05,
            rtol=1e-6,
        )


def test_far_in_the_tail_the_range_meets_bonferronis_bound():
    close(maxima.all_pairs(4).tail(np.array([20.0]), np.inf), 6 * 2 * stats.norm.sf(20), rtol=1e-6)


def test_dunnett_for_a_family_without_a_common_factor():
    correlation = 0.7 ** np.abs(np.subtract.outer(range(5), range(5)))
    inside = stats.multivariate_t(shape=correlation, df=9).cdf(
        [2.2] * 5, lower_limit=[-2.2] * 5, maxpts=2_000_000, random_state=0
    )
    close(maxima.family(correlation).tail(np.array([2.2]), 9), 1 - inside, rtol=0, atol=1e-4)


def test_follow_ups_inherit_unpooled_errors_and_ranks():
    data = crossed(a=3, n=[6, 9, 14])
    t = stats.ttest_ind(data.y[data.a == "a1"], data.y[data.a == "a3"], equal_var=False)
    welch = ak.anova("y ~ a", data, method="welch").contrast("a", {"a1": 1, "a3": -1})
    close(welch.loc[0, ["statistic", "df", "p"]], [t.statistic, t.df, t.pvalue])
    ranks = ak.anova("y ~ a", data, method="kruskal")
    assert set(ranks.posthoc("a").scale) == {"rank"}
    both = crossed(a=3, b=2, n=[5, 6, 7, 8, 9, 10])
    alone = [ak.anova("y ~ a", rows, method="welch").table.p[0] for _, rows in both.groupby("b")]
    close(ak.anova("y ~ a * b", both, method="welch").simple_effects("a", "b").p, alone)


def test_weights_that_do_not_sum_to_zero_are_a_linear_combination():
    table = ak.anova("y ~ group", ak.example("toxin")).contrast("group", {"T1": 0.5, "Ctrl": 0.5})
    assert "linear combination" in table.contrast[0]
    close(table.estimate, 18)


@pytest.mark.parametrize(
    "levels",
    [
        [0, 1, 3, 10],
        ["wk 0", "wk 1", "wk 3", "wk 10"],
        list(pd.Timestamp("2020") + pd.to_timedelta([0, 1, 3, 10], "D")),
    ],
)
def test_a_trend_respects_the_spacing_of_the_levels(levels):
    data = crossed(a=4)
    found = ak.anova("y ~ a", data.assign(a=pd.Series(levels).repeat(5).to_numpy())).trend("a")
    close(found.estimate, ak.anova("y ~ a", data).trend("a", scores=[0, 1, 3, 10]).estimate)


@pytest.mark.parametrize("seed", range(4))
def test_levels_share_a_letter_exactly_when_they_do_not_differ(seed):
    report = ak.anova("y ~ a", crossed(seed, a=9, n=[4, 20, 5, 9, 3, 30, 6, 8, 4]))
    shared = [bool(set(a) & set(b)) for a, b in combinations(report.letters("a").letters, 2)]
    assert shared == (report.posthoc("a").p >= 0.05).tolist()


def test_a_significant_interaction_brings_pairs_within_its_levels():
    text = " ".join(str(ak.anova("score ~ group * time", ak.example("therapy"), subject="id")).split())
    assert "main effects with care" in text and "Pairs of group at each level of time" in text


@pytest.mark.parametrize(
    ("call", "listed"),
    [
        (lambda r: r.posthoc("grp"), "`group`"),
        (lambda r: r.posthoc("group", method="snk"), "`tukey`"),
        (lambda r: r.posthoc("group", control="ctrl"), "`Ctrl`"),
        (lambda r: r.contrast("group", {"T1": 1, "T9": -1}), "`T3`"),
        (lambda r: r.coefficients_as("helmert"), "`weighted`"),
        (lambda r: r.predict({"group": ["T4"]}), "`T2`"),
        (lambda r: r.apa("time"), "`group`"),
    ],
)
def test_an_unknown_name_lists_the_valid_ones(call, listed):
    with pytest.raises(ak.AnovakitError, match=listed):
        call(ak.anova("y ~ group", ak.example("toxin")))


def test_compare_refuses_what_is_not_nested_or_not_on_the_same_rows():
    data = crossed(a=3, b=2)
    small = ak.regress("y ~ a", data)
    for formula, rows, message in [
        ("y ~ b + x", data, "not nested"),
        ("y ~ a", data, "not nested"),
        ("y ~ a + b", data[1:], "same rows"),
        ("x ~ a + b", data, "outcome"),
    ]:
        with pytest.raises(ak.AnovakitError, match=message):
            ak.compare(small, ak.regress(formula, rows))


@pytest.mark.parametrize("method", ["classical", "welch"])
@pytest.mark.parametrize(
    ("formula", "data"), [("y ~ group", ak.example("toxin")), ("y ~ a * b", crossed(a=2, b=3, n=[4, 5, 9, 6, 3, 7]))]
)
def test_a_summary_gives_what_its_rows_give(formula, data, method):
    factors = formula[4:].split(" * ")
    summary = data.groupby(factors).y.agg(y="mean", sd="std", n="size").reset_index()[::-1]
    rows, cells = ak.anova(formula, data, method=method), ak.anova_from_summary(formula, summary, method=method)
    pd.testing.assert_frame_equal(cells.table, rows.table, rtol=1e-10)
    pd.testing.assert_frame_equal(cells.posthoc(factors[0]), rows.posthoc(factors[0]), rtol=1e-8)
    assert set(cells.assumptions.verdict) == {"not run"} and "<img" in cells.to_html()


def test_a_summary_whose_finding_rests_on_equal_variances_gets_welch():
    cells = {"a": ["p", "q", "r"], "y": [0, 0, 4.2], "sd": [1, 1, 6], "n": [10, 10, 10]}
    report = ak.anova_from_summary("y ~ a", cells)
    assert report.table.test[0] == "welch" and report.classical.p[0] < 0.05 < report.table.p[0]


def test_power_against_pwr():
    for row in frame(reference("planning")["anova"]).itertuples():
        close(ak.power(groups=row.groups, n=row.n, f=row.f).power, row.power, atol=1e-8)
        close(ak.power(groups=row.groups, n=row.n, power=row.power).f, row.f, rtol=1e-5)
        assert ak.power(groups=row.groups, eta2=row.f**2 / (1 + row.f**2), power=0.9).n == row.needed
    for row in frame(reference("planning")["regression"]).itertuples():
        close(ak.power(predictors=row.predictors, n=row.n, f=row.f).power, row.power, atol=1e-8)
    assert ak.power(groups=3, n=10, f=0).power == 0.05 and "per group" in str(ak.power(groups=3, n=10, f=0.3))


def rejections(formula, rows, y, **options):
    table = ak.anova_many(
        formula, pd.concat([rows, pd.DataFrame(y.T)], axis=1), range(len(y)), method="classical", **options
    )
    return (table.p < 0.05).groupby(table.term).mean()


def test_power_against_simulation():
    rng, tolerance = np.random.default_rng(0), {"rtol": 0, "atol": 0.017}  # three standard errors of 8,000 samples
    g, t = np.array([-1, 1])[:, None, None], np.array([-1, 0, 1]) * 1.5**0.5
    means = 0.3 * g + 0.2 * t + 0.15 * g * t
    y = means + 0.6**0.5 * rng.normal(size=(8000, 2, 12, 1)) + 0.4**0.5 * rng.normal(size=(8000, 2, 12, 3))
    found = rejections("~ g * t", repeated(n=[12, 12], t=3), y.reshape(8000, -1), subject="id", correction="none")
    for term, effect, f in (("g", "between", 0.3), ("t", "within", 0.2), ("g:t", "interaction", 0.15)):
        close(
            ak.power(groups=2, n=12, f=f, measurements=3, effect=effect, correlation=0.6).power,
            found[term],
            **tolerance,
        )
    y = (means + rng.normal(size=(8000, 2, 12, 3))).transpose(0, 1, 3, 2).reshape(8000, -1)
    found = rejections("~ g * t", crossed(g=2, t=3, n=12), y)
    for term, f in (("g", 0.3), ("t", 0.2), ("g:t", 0.15)):
        close(ak.power(groups={"g": 2, "t": 3}, term=term, n=12, f=f).power, found[term], **tolerance)


@pytest.mark.parametrize(
    "arguments",
    [
        {"f": 0.2},
        {"f": 0.2, "n": 9, "power": 0.8},
        {"f": 0, "power": 0.8},
        {"f": 0.2, "power": 80},
        {"f": -1, "n": 5},
        {"f": 0.2, "n": 1},
    ],
)
def test_power_refuses_what_has_no_answer(arguments):
    with pytest.raises(ak.AnovakitError):
        ak.power(groups=3, **arguments)
