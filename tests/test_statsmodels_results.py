"""`report.model` against statsmodels' own formula route on tame names, and against derivations."""

import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.anova import anova_lm
from support import close, crossed, repeated

import anovakit as ak


def classical(formula, data, **options):
    return ak.anova(formula, data, method="classical", **options)


def shuffled(data):
    data = data.sample(frac=1, random_state=1)
    return data.set_axis([f"r{i}" for i in data.index])


@pytest.fixture
def data():
    return shuffled(crossed(n=[4, 6, 5, 7, 4, 8], a=3, b=2))


@pytest.mark.parametrize(
    ("a", "x"), [("a", "x"), ("my group", "dose.mg"), ("class", "lambda"), ("집단", "나이"), ("C", "Q")]
)
def test_statsmodels_functions_work_under_the_users_names(data, a, x):
    expected = smf.ols("y ~ a * b + x", data).fit()
    own = data.rename(columns={"a": a, "x": x})
    model = classical(f"y ~ `{a}` * b + `{x}`", own).model
    levels = [f"{a}[a2]", f"{a}[a3]"]
    assert list(model.params.index) == ["Intercept", *levels, "b[b2]", *(f"{name}:b[b2]" for name in levels), x]
    for typ in (1, 2, 3):
        table = anova_lm(model, typ=typ)
        assert list(table.index[-5:]) == [a, "b", f"{a}:b", x, "Residual"]
        close(table, anova_lm(expected, typ=typ))
    pd.testing.assert_series_equal(model.resid, expected.resid)
    pd.testing.assert_series_equal(model.predict(own), expected.predict(data))
    pd.testing.assert_frame_equal(
        model.get_prediction(own).summary_frame(), expected.get_prediction(data).summary_frame()
    )
    pd.testing.assert_frame_equal(model.t_test_pairwise(a).result_frame, expected.t_test_pairwise("a").result_frame)
    close(model.get_influence().cooks_distance[0], expected.get_influence().cooks_distance[0])
    assert levels[0] in str(model.summary())


def test_terms_keep_the_typed_order_and_two_models_compare(data):
    small = classical("y ~ x", data).model
    large = classical("y ~ x + a", data).model
    expected = [smf.ols(formula, data).fit() for formula in ("y ~ x", "y ~ x + a")]
    table = anova_lm(large)
    assert list(table.index) == ["x", "a", "Residual"]
    close(table.sum_sq, [expected[0].ess, expected[0].ssr - expected[1].ssr, expected[1].ssr])
    close(anova_lm(small, large), anova_lm(*expected))


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("a * log(x)", "a * np.log(x)"),
        ("poly(x, 2) + b", "x + I(x**2) + b"),
        ("a:center(x)", "a:center(x)"),
        ("0 + a + standardize(x)", "0 + a + standardize(x)"),
        ("a:b", "0 + a:b"),
    ],
)
def test_new_rows_are_transformed_as_the_data_were(data, ours, theirs):
    new = pd.DataFrame({"a": ["a3", "a1"], "b": ["b2", "b2"], "x": [3.0, 25.0]})
    model = classical(f"y ~ {ours}", data).model
    expected = smf.ols(f"y ~ {theirs}", data).fit()
    close(model.get_prediction(new).summary_frame(), expected.get_prediction(new).summary_frame())
    close(model.predict(new[:1]), expected.predict(new[:1]))


def test_a_row_that_cannot_be_predicted_is_nan_and_a_misspelt_level_is_named(data):
    model = classical("y ~ a + log(x)", data).model
    new = pd.DataFrame({"a": ["a1", None, "a2", "a2", "a9"], "x": [9, 9, np.nan, -1, 9]})
    assert list(model.predict(new).isna()) == [False, True, True, True, True]
    with pytest.raises(ak.AnovakitError, match="Did you mean `a1`"):
        model.predict(pd.DataFrame({"a": ["a11"], "x": [9]}))


def test_nested_terms_have_the_df_of_the_table(data):
    report = classical("y ~ a / b", data.assign(b=data.a + data.b))
    table = anova_lm(report.model)
    assert list(table.df[:2]) == list(report.table.df1) == [2, 3]
    close(table, anova_lm(smf.ols("y ~ a / b", data).fit()))


def test_an_empty_cell_costs_a_df_and_has_no_prediction(data):
    is_empty = (data.a == "a1") & (data.b == "b2")
    kept = data[~is_empty]
    model = classical("y ~ a * b", kept, ss_type=2).model
    additive = smf.ols("y ~ a + b", kept).fit()
    cell_means = smf.ols("y ~ cell", kept.assign(cell=kept.a + kept.b)).fit()
    table = anova_lm(model, typ=2)
    assert list(table.df[:3]) == [2, 1, 1]
    close(table.sum_sq[:3], [*anova_lm(additive, typ=2).sum_sq[:2], additive.ssr - cell_means.ssr])
    close(model.predict(data), cell_means.fittedvalues.reindex(data.index))


@pytest.mark.parametrize(("offset", "unit"), [(2**34, 1), (0, 1e-16)])
def test_a_timestamp_or_a_tiny_unit_leaves_the_tests_as_they_are(data, offset, unit):
    data["x"] = (1000 * data.x).round()
    model = classical("y ~ a + x", data.assign(x=offset + unit * data.x), covariates=["x"]).model
    close(model.tvalues[1:], smf.ols("y ~ a + x", data).fit().tvalues[1:])


def test_robust_methods_keep_their_covariance(data):
    mean_variance = data.groupby("a").y.sem() ** 2
    welch = ak.anova("y ~ a", data, method="welch").model
    close(welch.bse["a[a2]"] ** 2, mean_variance["a1"] + mean_variance["a2"])
    close(ak.anova("y ~ a + x", data, method="hc3").model.bse, smf.ols("y ~ a + x", data).fit(cov_type="HC3").bse)


@pytest.mark.parametrize("layout", ["long", "wide", "incomplete"])
def test_repeated_measures_are_clustered_by_subject(layout):
    long = repeated(n=(6, 8), t=3)
    if layout == "incomplete":
        long = long.drop([1, 5, 9, 20])
    if layout == "wide":
        wide = long.pivot(index=["id", "g"], columns="t", values="y").reset_index()
        model = ak.anova("y ~ g * t", wide, wide=["t1", "t2", "t3"]).model
        with pytest.raises(ak.AnovakitError, match="`melt` a wide table"):
            model.predict(wide)
    else:
        model = ak.anova("y ~ g * t", long, subject="id").model
    expected = smf.ols("y ~ g * t", long).fit(cov_type="cluster", cov_kwds={"groups": long.id}, use_t=True)
    close(anova_lm(model, typ=2), anova_lm(expected, typ=2))
    close(model.get_prediction(long).summary_frame(), expected.get_prediction(long).summary_frame())
    close(model.t_test_pairwise("t").result_frame["P>|t|"], expected.t_test_pairwise("t").result_frame["P>|t|"])


@pytest.mark.parametrize("random", ["", " + (1|id)"])
def test_a_hostile_name_is_never_run_even_by_unpickling(random, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = "open('ran', 'w').close()"
    tame = repeated(t=3)
    data = tame.rename(columns={"t": name})
    model = ak.anova(f"y ~ `{name}` + center(x){random}", data).model
    restored = pickle.loads(pickle.dumps(model))
    # With every subject at every level, a random intercept leaves the least-squares estimates as they are.
    close(restored.predict(data[:4]), smf.ols("y ~ t + center(x)", tame).fit().predict(tame[:4]))
    assert name in str(restored.summary())
    assert list(tmp_path.iterdir()) == []


def test_a_column_named_like_the_intercept_is_refused_with_the_fix(data):
    report = classical("y ~ Intercept", data.rename(columns={"x": "Intercept"}))
    with pytest.raises(ak.AnovakitError, match="Rename the column"):
        _ = report.model


def clustered(outer=12, inner=4, n=3, slope_sd=2):
    """Balanced plots in blocks, with a crossed `rater`, and slopes of `x` that differ by block."""
    rng = np.random.default_rng(2)
    block, plot, rater = np.indices((outer, inner, n)).reshape(3, -1)
    x = np.linspace(-1, 1, n)[rater]
    y = rng.normal(0, 3, outer)[block] + rng.normal(0, 2, (outer, inner))[block, plot] + rng.normal(size=len(x))
    y += x * rng.normal(0, slope_sd, outer)[block]
    return shuffled(pd.DataFrame({"block": block, "plot": plot, "rater": rater, "x": x, "y": y}))


@pytest.mark.parametrize(
    ("random", "theirs"),
    [
        ("(1|block)", {}),
        ("(x|block)", {"re_formula": "x"}),
        ("(1|block/plot)", {"re_formula": "1", "vc_formula": {"plot": "0 + C(plot)"}}),
        ("(1|block:plot) + (x|block)", {"re_formula": "x", "vc_formula": {"plot": "0 + C(plot)"}}),
        ("(1|block) + (0 + x|block)", {"re_formula": "1", "vc_formula": {"x": "0 + x"}}),
        ("(1|block) + (1|plot)", {"groups": "all", "vc_formula": {"block": "0 + C(block)", "plot": "0 + C(plot)"}}),
    ],
)
def test_random_terms_give_what_mixedlm_finds(random, theirs):
    data = clustered().assign(all=1)
    model = ak.regress(f"y ~ x + {random}", data, method="classical").model
    expected = smf.mixedlm("y ~ x", data, **({"groups": "block"} | theirs)).fit(gtol=1e-7)
    # The tolerance is that of MixedLM's optimiser.
    close(model.params, expected.params, rtol=1e-4)
    close(model.bse, expected.bse, rtol=1e-4)
    close(model.llf, expected.llf)
    close(model.fittedvalues, expected.fittedvalues, atol=1e-4)
    pd.testing.assert_series_equal(model.predict(data[["x"]]), expected.predict(data))
    assert "REML" in str(model.summary())


@pytest.mark.parametrize("unit", [1, 1e-8])
@pytest.mark.parametrize("random", ["(1|block)", "(x|block)", "(1|block/plot)"])
def test_a_boundary_fit_is_least_squares_and_raises_no_warning(random, unit):
    data = clustered(n=4)
    # Each plot is left a mean of 0 and the same slope, so every variance is estimated as 0.
    noise = smf.ols("y ~ 0 + cell + cell:x", data.assign(cell=(4 * data.block + data["plot"]).astype(str))).fit().resid
    data["y"] = unit * (5 + data.x + noise)
    model = ak.regress(f"y ~ x + {random}", data, method="classical").model
    expected = smf.ols("y ~ x", data).fit()
    close(model.fe_params / unit, expected.params / unit)
    # REML stops within 1e-11 of its minimum, which fixes a variance to about the square root of that.
    close(model.bse_fe / unit, expected.bse / unit, rtol=1e-6)
    close(model.fittedvalues / unit, expected.fittedvalues / unit)
    close(model.t_test(np.eye(2)).tvalue, expected.tvalues, rtol=1e-6)
    assert model.pvalues[2:].isna().all()
    assert "REML" in str(model.summary())


def test_random_terms_with_an_empty_cell():
    data = repeated(t=3).query("g != 'g1' or t != 't2'")
    model = ak.anova("y ~ g * t + (1|id)", data, ss_type=2).model
    # Within a group everyone has the same cells, so the estimates are the cell means.
    close(model.predict(data), data.groupby(["g", "t"]).y.transform("mean"))


def test_many_nested_clusters_give_the_moment_estimates():
    data = clustered(outer=3000, inner=5, n=2, slope_sd=0)
    data["x"] = data.block % 2
    model = ak.regress("y ~ x + (1|block/plot)", data).model
    within = data.groupby(["block", "plot"]).y.var().mean()
    between_plots = data.groupby(["block", "plot"]).y.mean().groupby("block").var().mean()
    assert model.model.n_groups == 3000
    close([model.scale, *model.vcomp], [within, between_plots - within / 2], rtol=1e-6)


def test_what_mixedlm_cannot_hold_is_refused_with_the_fix():
    report = ak.regress("y ~ x + (x|block) + (1|plot)", clustered())
    with pytest.raises(ak.AnovakitError, match=r"`block` does not.*\(0 \+ x\|g\)"):
        _ = report.model
    report = ak.regress("y ~ x + (1|block) + (1|plot)", clustered(outer=150, inner=150, n=3), method="classical")
    with pytest.raises(ak.AnovakitError, match=r"dense matrices\. Drop one"):
        _ = report.model
