"""REML against lmerTest, mmrm and emmeans, and against what can be derived."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import close, frame, reference, repeated, same

import anovakit as ak
from anovakit.engines import clusters, elimination

CASES = reference("mixed")


def fit(case, **options):
    if "within" in case:
        method = "kenward-roger" if case["kenward"] else "satterthwaite"
        options |= {"subject": "id", "within": case["within"], "missing": "model", "df_method": method}
    else:
        options["method"] = "classical"  # the model as typed, which is what lmerTest fits
    return ak.anova(case["formula"], frame(case["data"]), **options)


@pytest.mark.parametrize("name", CASES)
def test_f_tests(name):
    for ss_type, expected in CASES[name]["types"].items():
        table = fit(CASES[name], ss_type=int(ss_type)).table
        assert set(table.test) == {"mixed"}
        same(table, expected, ["statistic", "df1"], rtol=1e-3)
        same(table, expected, ["df2"], rtol=1e-2)


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if case["pairs"]])
def test_pairs(name):
    case = CASES[name]
    pairs = fit(case).posthoc(case["factor"], method="tukey")
    same(pairs, case["pairs"], ["estimate", "se"], rtol=1e-3)
    same(pairs, case["pairs"], ["df"], rtol=1e-2)


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if "loglik" in case])
def test_estimates(name):
    case = CASES[name]
    report, expected = fit(case), frame(case["coefficients"])
    close(report.coefficients[["estimate", "se"]], expected[["estimate", "se"]], rtol=1e-3)
    close(report.coefficients.df, expected.df, rtol=1e-2)
    close(report.fit.loglik, case["loglik"], atol=1e-5)
    close(np.sort(report.variance_components.variance.dropna()), case["variances"], rtol=1e-3, atol=1e-6)
    close(report.influence().residual, case["residuals"], atol=1e-4)
    assert any("boundary" in note for note in report.notes) == case["singular"]


def test_the_optimum_is_never_below_lme4s():
    cases = reference("random_slopes").values()
    assert len(cases) == 200 and sum(case["singular"] for case in cases) > 80
    gains = [ak.regress("y ~ time + (time|id)", case["data"]).fit.loglik - case["loglik"] for case in cases]
    assert min(gains) > -1e-4


def test_a_balanced_split_plot_equals_the_error_strata():
    data = frame(CASES["split_plot"]["data"])
    strata = ak.anova("y ~ block + a + block:a + b + a:b", data).classical.set_index("term")
    table = ak.anova("y ~ a * b + (1|block/a)", data).table
    close(table.statistic, [strata.ms["a"] / strata.ms["block:a"], strata.F["b"], strata.F["a:b"]], rtol=1e-5)
    close(table.df2, [5, 20, 20], rtol=1e-5)


def test_kenward_roger_on_complete_data_is_hotellings_test():
    data = repeated(n=[10], t=4)
    changes = np.diff(data.y.to_numpy().reshape(10, 4))
    t2 = 10 * changes.mean(0) @ np.linalg.solve(np.cov(changes.T), changes.mean(0))
    row = ak.anova("y ~ t", data, subject="id", missing="model").table.iloc[0]
    close([row.statistic, row.df2, row.p], [t2 * 7 / 27, 7, stats.f.sf(t2 * 7 / 27, 3, 7)], rtol=1e-4)


def test_intraclass_correlation_of_balanced_clusters():
    data = repeated(n=[12], t=5)
    ms = ak.anova("y ~ C(id) + t", data).classical.iloc[0]
    error = ms.ss_error / ms.df_error
    close(ak.anova("y ~ t + (1|id)", data).fit.icc, (ms.ms - error) / (ms.ms + 4 * error), rtol=1e-5)


def test_dropouts_are_modelled_once_over_five_percent_are_incomplete():
    data = repeated(n=[20, 20], t=3)
    few, many = (ak.anova("y ~ g * t", data.drop(index=rows), subject="id") for rows in ([2, 5], [2, 5, 68]))
    assert "mixed" not in set(few.table.test) and "dropped: 1 and 2" in " ".join(few.notes)
    assert set(many.table.test) == {"mixed"} and many.fit.n == 117
    assert "missing at random" in str(many) and "Attrition" in str(many)
    dropped = ak.anova("y ~ g * t", data.drop(index=[2, 5, 68]), subject="id", missing="drop")
    close(many.sensitivity.query("test == 'complete cases'").p, dropped.table.p)
    assert many.classical.equals(dropped.classical)


@pytest.mark.parametrize("missing", ["auto", "model"])
def test_too_few_subjects_for_a_free_covariance(missing):
    report = ak.anova("y ~ t", repeated(n=[6], t=6).drop(index=[1, 9]), subject="id", missing=missing)
    assert report.fit.n == 34
    assert any("too few subjects" in note.lower() and "random intercept" in note for note in report.notes)


def test_a_fit_that_does_not_converge_is_an_error():
    data = repeated(n=[8], t=4).assign(y=lambda d: d.id**2.0 + d.t.str[1].astype(int))
    with pytest.raises(ak.AnovakitError, match=r"did not converge.*Simplify"):
        ak.anova("y ~ t + (1|id)", data)


@pytest.mark.parametrize(
    ("formula", "message"),
    [("y ~ t + (1|id:t)", "every row"), ("y ~ g + (1|g)", "own mean"), ("y ~ t + (t|id)", "cannot tell")],
)
def test_variances_that_the_data_cannot_give_are_refused(formula, message):
    with pytest.raises(ak.AnovakitError, match=message):
        ak.anova(formula, repeated(t=3))


def test_an_offset_and_huge_cluster_differences_cost_nothing():
    data = repeated(n=[10], t=3)
    moved = data.assign(y=data.y + 1e9 + 1e4 * np.sin(data.id))
    close(
        ak.anova("y ~ t + (1|id)", moved).table.statistic, ak.anova("y ~ t", data, subject="id").classical.F, rtol=1e-4
    )


def test_statsmodels_agrees_on_a_random_intercept():
    report = ak.anova("y ~ g + t + (1|id)", repeated(t=4).drop(index=[1, 7, 30]))
    close(report.coefficients.estimate, report.model.fe_params, rtol=1e-4)
    close(report.fit.loglik, report.model.llf, atol=1e-5)


def ratings(subjects, items, n, item_sd=0.5, seed=0):
    """Subjects crossed with items at random, each with its own intercept and slope."""
    rng = np.random.default_rng(seed)
    subject, item, x = rng.integers(subjects, size=n), rng.integers(items, size=n), rng.normal(size=n)
    y = 0.1 * x + rng.normal(size=n)
    y += rng.normal(size=subjects)[subject] + 0.4 * x * rng.normal(size=subjects)[subject]
    y += item_sd * (rng.normal(size=items)[item] + x * rng.normal(size=items)[item])
    return pd.DataFrame({"subject": subject, "item": item, "x": x, "y": y})


def test_thousands_of_crossed_effects_match_lmertest():
    report = ak.anova("y ~ x + (x|subject) + (x|item)", ratings(4000, 60, 20_000), method="classical")
    close(report.table[["statistic", "df2"]], [[3.749555, 60.345562]], rtol=1e-3)
    close(report.fit.loglik, -32979.501784, atol=1e-4)


@pytest.mark.parametrize("item_sd", [0, 0.5, 100])
@pytest.mark.parametrize(
    "random",
    ["(x|subject) + (x|item)", "(1|item) + (x||subject)", "(x|subject) + (1|item) + (1|subject:item)"],
)
def test_eliminating_the_largest_term_changes_no_result(monkeypatch, random, item_sd):
    formula, data = f"y ~ x + {random}", ratings(45, 12, 600, item_sd).query("item < 4 or subject < 10")
    monkeypatch.setattr(elimination, "_DENSE_ENTRIES", 500)  # several passes
    reports = []
    for small_cluster in (0, np.inf):
        monkeypatch.setattr(clusters, "_SMALL_CLUSTER", small_cluster)
        monkeypatch.setattr(clusters, "_COST_OF_ENTRY", 0)
        reports.append(ak.anova(formula, data, method="classical", df_method="kenward-roger"))
    eliminated, dense = reports
    close(eliminated.table[["statistic", "df2"]], dense.table[["statistic", "df2"]], rtol=1e-4)
    close(eliminated.fit.loglik, dense.fit.loglik, atol=1e-6)
    close(eliminated.influence().residual, dense.influence().residual, atol=1e-4)
    close(eliminated.random_effects[["estimate", "se"]], dense.random_effects[["estimate", "se"]], rtol=1e-3, atol=1e-4)
