"""Means, pairs, contrasts and regression output against emmeans, multcomp, car, lmtest and lm."""

import numpy as np
import pytest
from support import close, frame, reference, same

import anovakit as ak

CASES = reference("follow_ups")
REGRESSION = reference("regression")["all"]
MEANS = ["estimate", "se", "df", "ci_low", "ci_high"]
RANGE = {"rtol": 1e-5, "atol": 1e-6}  # R's qtukey is good to four or five digits


def as_estimates(table):
    return table.rename(columns={"mean": "estimate", "slope": "estimate"})


@pytest.fixture(scope="module", params=CASES)
def fitted(request):
    case = CASES[request.param]
    options = {"subject": "id"} if "id" in case["data"] else {}
    method = "hc3" if request.param == "hc3" else "classical"
    return ak.anova(case["formula"], frame(case["data"]), method=method, **options), case, case["factor"]


def test_marginal_means(fitted):
    report, case, factor = fitted
    same(as_estimates(report.means(factor)), case["means"], MEANS)


def test_pairs(fitted):
    report, case, factor = fitted
    for method, expected in case["pairs"].items():
        pairs = report.posthoc(factor, method=method)
        # emmeans gives stepwise methods Bonferroni's intervals even where those contradict p.
        agrees = (np.multiply(expected["ci_low"], expected["ci_high"]) > 0) == (np.array(expected["p"]) < 0.05)
        columns = None if agrees.all() else ["estimate", "se", "df", "p"]
        same(pairs, expected, columns, **(RANGE if method == "tukey" else {}))
        assert ((pairs.ci_low * pairs.ci_high > 0) == (pairs.p < 0.05)).all()


def test_dunnett(fitted):
    report, case, factor = fitted
    table = report.posthoc(factor, control=f"{factor}1")
    assert set(table.b) == {f"{factor}1"} and set(table.method) == {"dunnett"}
    close(table.p, case["dunnett"]["p"], rtol=0, atol=3e-5)
    close((table.ci_high - table.estimate) / table.se, case["dunnett"]["critical"], rtol=1e-4)
    assert table.equals(report.posthoc(factor, control=f"{factor}1"))


def test_contrasts_and_trends(fitted):
    report, case, factor = fitted
    levels = [f"{factor}{i}" for i in range(1, 5)]
    weights = {"first": [1, -1 / 3, -1 / 3, -1 / 3], "halves": [0.5, 0.5, -0.5, -0.5]}
    family = {name: dict(zip(levels, values, strict=True)) for name, values in weights.items()}
    same(report.contrast(factor, family), case["contrasts"])
    same(report.contrast(factor, family, adjust="scheffe"), case["scheffe"])
    same(report.trend(factor, scores=[0, 1, 3, 10]), case["trend"])


@pytest.mark.parametrize("fitted", [name for name, case in CASES.items() if "simple" in case], indirect=True)
def test_at_each_level_of_another_factor(fitted):
    report, case, factor = fitted
    by = case["by"]
    same(as_estimates(report.means(factor, by)), case["means_by"], MEANS)
    same(report.posthoc(factor, by, "tukey"), case["pairs_by"], **RANGE)
    same(report.simple_effects(by, factor), case["simple_reversed"])
    if factor != "t":  # several within-subject df get the univariate test, which the next test covers
        same(report.simple_effects(factor, by), case["simple"])
    product = [{f"{factor}1": 1, f"{factor}2": -1}, {f"{by}1": 1, f"{by}2": -1}]
    same(report.contrast([factor, by], product), case["interaction"])


def test_a_within_simple_effect_is_the_groups_own_sum_of_squares_over_the_pooled_error():
    data = frame(CASES["mixed_within"]["data"])
    report = ak.anova("y ~ a * t", data, subject="id", method="classical", correction="gg")
    own = [ak.anova("y ~ t", rows, subject="id").classical.ms[0] for _, rows in data.groupby("a")]
    error, simple = report.classical.set_index("term").loc["t"], report.simple_effects("t", "a")
    close(simple.statistic, np.array(own) / (error.ss_error / error.df_error))
    close(simple.df1, 3 * report.sphericity.eps_gg[0])


def regress(formula, method="classical", data=REGRESSION["data"]):
    return ak.regress(formula, frame(data), method=method)


def in_order(table, expected):
    same(table, {name: values for name, values in expected.items() if name != "term"})


def test_regression_output():
    report = regress("y ~ a + x + z")
    assert report.coefficients.term.tolist() == ["Intercept", "a[a2]", "a[a3]", "x", "z"]
    in_order(report.coefficients, REGRESSION["coefficients"])
    close(report.fit[list(REGRESSION["fit"])], list(REGRESSION["fit"].values()))
    same(report.influence(), REGRESSION["influence"])
    close(report.vif().vif, REGRESSION["vif"])
    close(regress("y ~ a + x + z", "hc3").coefficients.se, REGRESSION["hc3_se"])
    close(ak.compare(regress("y ~ x"), report).F, REGRESSION["compare"])
    checks = report.assumptions.set_index(["check", "term"]).p
    found = [checks["breusch_pagan", "residuals"], checks["curvature", "fitted values"], checks["slopes", "x"]]
    close(found, [REGRESSION[name] for name in ("breusch_pagan", "curvature", "equal_slopes")])


def test_predictions():
    found = regress("y ~ a + x + z").predict(REGRESSION["new"])
    close(found[["predicted", "ci_low", "ci_high"]], frame(REGRESSION["confidence"]))
    close(found[["predicted", "pi_low", "pi_high"]], frame(REGRESSION["prediction"]))


def test_codings():
    report = regress("y ~ a * b")
    in_order(report.coefficients_as("sum"), REGRESSION["sum"])
    in_order(report.coefficients_as("treatment", {"a": "a3"}), REGRESSION["relevelled"])
    in_order(regress("y ~ a").coefficients_as("weighted"), REGRESSION["weighted"])
    in_order(regress("y ~ poly(x, 3)").coefficients, REGRESSION["poly"])
    close(regress("y ~ x + z").coefficients_as("standardized").estimate, REGRESSION["standardized"])
    close(report.coefficients_as("means").estimate, frame(REGRESSION["data"]).groupby(["a", "b"]).y.mean())
    for coding in ("treatment", "sum", "weighted"):
        close(
            report.design_matrix(coding) @ report.coefficients_as(coding).estimate.to_numpy(), report.influence().fitted
        )


@pytest.mark.parametrize("formula", ["y ~ a * x + z", "y ~ a + x + z"])
def test_slopes_are_compared_whether_or_not_the_model_lets_them_differ(formula):
    same(as_estimates(regress(formula).slopes("x", "a")), REGRESSION["slopes"])
    same(regress(formula).slopes("x", "a", pairs=True), REGRESSION["slope_pairs"], **RANGE)


def test_geometric_nested_and_inestimable_means():
    same(as_estimates(regress("log(y) ~ a + x").means("a")), REGRESSION["geometric"], MEANS)
    nested = REGRESSION["nested"]
    same(as_estimates(regress("y ~ a / b", data=nested["data"]).means("a")), nested["means"], MEANS)
    gap = ak.anova("y ~ a * b", frame(REGRESSION["data"]).query("a != 'a2' or b != 'b2'"), method="classical")
    same(as_estimates(gap.means("a")), REGRESSION["empty_cell"], MEANS)
    assert gap.posthoc("a").p.isna().tolist() == [True, False, True]
