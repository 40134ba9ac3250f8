"""Yes-or-no outcomes and counts, against glm, car and emmeans."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from contradictions import contradictions
from support import close, frame, reference, repeated, same

import anovakit as ak

R = reference("events")
TRIAL = frame(R["designs"]["one_way"]["data"])
TIGHT = {"rtol": 1e-6, "atol": 1e-9}


def analysed(case, **options):
    family = case["family"].removeprefix("quasi")
    if case["size"]:
        options["trials" if family == "binomial" else "exposure"] = case["size"]
    if "quasi" not in case["family"] and (case["size"] or family == "poisson"):
        options["method"] = "classical"  # whatever the dispersion happens to be
    if family == "poisson":
        options["family"] = family
    return ak.anova(case["formula"], frame(case["data"]), **options)


@pytest.fixture(params=R["designs"])
def case(request):
    return R["designs"][request.param]


def test_tables(case):
    for ss_type, expected in case["types"].items():
        if ss_type != "1" or case["formula"] != "y ~ a * x + b":  # R moves b before the interaction
            same(analysed(case, ss_type=int(ss_type)).table, expected, **TIGHT)


def test_means_pairs_ratios_and_predictions(case):
    report = analysed(case)
    same(report.means("a").rename(columns={"mean": "estimate"}), case["means"], **TIGHT)
    same(report.posthoc("a"), case["pairs"], **TIGHT)
    same(report.posthoc("a", ratio=True), case["ratios"], **TIGHT)
    same(report.predict(frame(case["data"])[:3]), case["predicted"], **TIGHT)
    close(report.fit.aic, np.nan if case["aic"] is None else case["aic"], **TIGHT)


def test_every_output_tells_one_story(case):
    report = analysed(case)
    assert contradictions(report) == [] and report._repr_html_() and report.to_r() and report.to_dict()
    assert "Shapiro" not in str(report) and "utlying" not in str(report)
    close(
        report.model.params,
        report.coefficients.set_index("term").estimate[report.model.params.index.str.replace("[T.", "[")],
        rtol=1e-6,
    )


@pytest.mark.parametrize(("yes", "no"), [(True, False), ("cured", "not cured"), ("yes", "no"), (2, 1)])
def test_any_two_values_and_the_event_is_named(yes, no):
    data = TRIAL.assign(y=np.where(TRIAL.y, yes, no))
    for source in (data, pl.from_pandas(data).lazy()):
        report = ak.anova("y ~ a", source)
        close(report.means()["mean"], TRIAL.groupby("a").y.mean(), rtol=1e-7)
        assert f"y = {yes}" in report.apa() and "OR = " in str(report) + report.apa()
    assert ak.anova("y ~ a", data, family="gaussian").table.test[0] in ("classical", "welch")


def test_sparse_groups_get_fishers_test():
    events, others = np.transpose(R["fisher"]["table"])
    report = ak.anova("y ~ a", {"a": list("abc"), "y": events, "n": events + others}, trials="n")
    close(report.table.p, R["fisher"]["p"])
    assert "Fisher" in report.apa()


def test_a_group_without_events_is_named_and_its_ratio_is_finite():
    report = ak.anova("y ~ a", {"a": ["drug"] * 30 + ["none"] * 30, "y": [0] * 30 + [0, 1] * 15})
    close(report.posthoc(ratio=True).estimate, (0.5 / 30.5) / (15.5 / 15.5), rtol=1e-6)  # a half is added to each cell
    assert "a = drug" in report.apa().split("\n")[0]
    line = ak.regress("y ~ x", {"x": np.arange(20), "y": np.arange(20) > 9})
    assert line.coefficients.estimate.abs().max() < 20 and "separated" in line.apa()


def test_dependent_rows_keep_the_linear_model_within_0_and_1():
    data = repeated(n=[10, 10], t=6)
    data["y"] = (data.y > data.y.quantile(0.85)).astype(int)
    report = ak.anova("y ~ g * x + (1|id)", data)
    assert "linear model for probabilities" in report.apa() and "utlying" not in str(report)
    assert (
        report.predict({"g": ["g1", "g2"], "x": [-500, 500]})[["predicted", "ci_low", "ci_high"]]
        .stack()
        .between(0, 1)
        .all()
    )
    close(ak.anova("y ~ g", data, subject="id").descriptives["mean"], data.groupby("g").y.mean())
    with pytest.raises(ak.AnovakitError, match="independent rows"):
        ak.anova("y ~ g + (1|id)", data, family="binomial")


@pytest.mark.parametrize(
    ("y", "options", "cause"),
    [
        ([1, -1, 2, 3], {"family": "poisson"}, "row 1 has -1"),
        ([1, 2, 0.5, 3], {"family": "poisson"}, "row 2 has 0.5"),
        ([1, 2, 9, 3], {"trials": "n"}, "more successes"),
        ([0, 0, 0, 0], {"family": "binomial"}, "no events"),
        ([0, 1, 2, 3], {"family": "binomial"}, "trials="),
        ([0, 1, 2, 3], {"family": "poisson", "trials": "n"}, "Remove one"),
    ],
)
def test_impossible_outcomes_are_refused(y, options, cause):
    with pytest.raises(ak.AnovakitError, match=cause):
        ak.anova("y ~ a", pd.DataFrame({"a": list("aabb"), "y": y, "n": 5}), **options)


def test_in_sparse_cells_a_finding_that_the_score_test_denies_is_not_reported():
    counts = {"a": list("ppqq"), "b": list("uvuv"), "y": [0, 2, 3, 1], "n": [15] * 4}
    report = ak.anova("y ~ a * b", counts, trials="n")
    assert set(report.table["test"]) == {"score"}
    assert report.table["statistic"].iloc[-1] == pytest.approx(3.296703574, rel=1e-6)  # R's anova(test = "Rao")
    assert ak.anova("y ~ a * b", counts, trials="n", method="classical").table["p"].iloc[-1] < 0.05


@pytest.mark.parametrize("family", ["binomial", "poisson"])
def test_a_large_model_has_statsmodels_likelihoods(family):
    rng = np.random.default_rng(8)
    data = pd.DataFrame({"a": rng.choice([f"a{i}" for i in range(30)], 9000), "x": rng.normal(500, 2, 9000)})
    rate = np.exp(0.3 * (data["x"] - 500) + (data["a"] == "a3"))
    data["y"] = rng.poisson(rate) if family == "poisson" else rng.binomial(1, rate / (1 + rate))
    kind = sm.families.Poisson() if family == "poisson" else sm.families.Binomial()
    whole, *smaller = (smf.glm(f"y ~ {terms}", data, family=kind).fit(tol=1e-11) for terms in ("a + x", "x", "a"))
    report = ak.anova("y ~ a + x", data, family=family, method="classical")
    close(report.table["statistic"], [fit.deviance - whole.deviance for fit in smaller], rtol=1e-7)
    close(report.coefficients[["estimate", "se"]].iloc[-1], [whole.params["x"], whole.bse["x"]], rtol=1e-6)
