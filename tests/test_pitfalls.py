"""Inputs on which ANOVA software is known to go wrong. Those that R settles are in the tests against R."""

import pickle
from unittest import mock

import numpy as np
import pandas as pd
import pingouin as pg
import pytest
from scipy import stats
from statsmodels.regression.linear_model import OLS
from support import close, crossed, repeated

import anovakit as ak


def said(report):
    return " ".join((*report.decisions, *report.notes))


def test_the_textbook_examples():
    toxin = ak.anova("y ~ group", ak.example("toxin"))
    close(
        toxin.classical.loc[0, ["ss", "df", "ss_error", "df_error", "F"]],
        [995.9035, 3, 190.8333, 15, 26.0935],
        atol=5e-5,
    )
    assert (
        toxin.table.test[0] == "classical" and set(toxin.posthoc("group").method) == {"tukey"} and "Tukey" in str(toxin)
    )
    as_regression = ak.regress("y ~ group", ak.example("toxin"))
    close(as_regression.table.statistic, toxin.table.statistic)
    close(as_regression.coefficients.estimate, [13, 10, 19.8333, 8], atol=5e-5)
    grapes = ak.regress("yield ~ clusters", ak.example("grapes"))
    close(grapes.coefficients.estimate, [-1.027903, 0.0513806], rtol=1e-6)
    close(grapes.table.statistic, 50.23, atol=5e-3)


def test_with_two_groups_f_is_t_squared():
    data = crossed(a=2, n=[7, 9])
    for method, equal in (("classical", True), ("welch", False)):
        t = stats.ttest_ind(*(rows.y for _, rows in data.groupby("a")), equal_var=equal)
        close(
            ak.anova("y ~ a", data, method=method).table.loc[0, ["statistic", "df2", "p"]],
            [t.statistic**2, t.df, t.pvalue],
        )


def test_statsmodels_fits_the_model():
    fit = OLS.fit

    def doubled(self, **options):
        return mock.Mock(params=2 * fit(self, **options).params)

    plain = ak.anova("y ~ a * b", crossed(a=2, b=3)).classical.ss
    with mock.patch.object(OLS, "fit", doubled):
        close(ak.anova("y ~ a * b", crossed(a=2, b=3)).classical.ss, 4 * plain)


@pytest.mark.parametrize(
    ("formula", "function", "sizes"),
    [
        ("y ~ t", "rm_anova", {"t": 4}),
        ("y ~ t * u", "rm_anova", {"t": 3, "u": 2}),
        ("y ~ g * t", "mixed_anova", {"t": 3}),
    ],
)
def test_pingouin_makes_its_tables_and_the_multivariate_route_agrees(formula, function, sizes):
    data, real = repeated(n=[6, 9], **sizes), getattr(pg, function)
    options = {"subject": "id", "within": list(sizes)}
    plain = ak.anova(formula, data, **options).classical
    with mock.patch.object(pg, function, lambda *args, **kwargs: real(*args, **kwargs).assign(SS=lambda t: 2 * t.SS)):
        close(ak.anova(formula, data, **options).classical.ss, 2 * plain.ss)
    with mock.patch("anovakit.engines.repeated.pingouin_handles", return_value=False):
        close(ak.anova(formula, data, **options).classical.iloc[:, 1:], plain.iloc[:, 1:], rtol=1e-10)
    with mock.patch.dict(pg.options, round=1):
        close(ak.anova(formula, data, **options).classical.ss, plain.ss, rtol=1e-13)
        assert pg.options["round"] == 1


def test_type_three_with_an_empty_cell_is_refused_by_name():
    with pytest.raises(ak.AnovakitError, match="a = a2, b = b3"):
        ak.anova("y ~ a * b", crossed(a=2, b=3, n=[4, 4, 4, 4, 4, 0]), ss_type=3)


def test_an_interaction_confounded_with_blocks_has_no_test():
    data = crossed(a=2, b=2, n=3)
    data["block"] = [f"{a[1] == b[1]}{i % 3}" for i, (a, b) in enumerate(zip(data.a, data.b, strict=True))]
    report = ak.anova("y ~ block + a * b", data)
    assert report.table.p.isna().tolist() == [False, False, False, True] and "a:b has no df" in str(report)


def test_unused_and_emptied_levels_do_not_count():
    data = crossed(a=4)
    gaps = data.assign(a=pd.Categorical(data.a, ["never", "a1", "a2", "a3", "a4"]), y=data.y.mask(data.a == "a4"))
    report = ak.anova("y ~ a", gaps)
    close(report.classical.F, stats.f_oneway(*data.y.to_numpy().reshape(4, 5)[:3]).statistic)
    assert "5 of 20 rows" in said(report) and "never and a4" in said(report)


def test_aliased_predictors_are_named():
    with pytest.raises(ak.AnovakitError, match="`x` is aliased with `inches`"):
        ak.regress("y ~ x + inches", crossed(a=3).assign(inches=lambda d: d.x / 2.54))
    times = crossed(a=3).assign(start=lambda d: 1.7e12 + (d.x * 1e6).round(), span=np.arange(15) ** 2)
    with pytest.raises(ak.AnovakitError, match="aliased"):
        ak.regress("y ~ a + start + span + I(start + span)", times)


def test_hc3_keeps_ordinary_effect_sizes_and_checks_leverage():
    data = crossed(a=3, n=[9, 20, 1])
    assert ak.anova("y ~ a + x", data[:-1], method="hc3").effect_sizes.equals(
        ak.anova("y ~ a + x", data[:-1], method="classical").effect_sizes
    )
    with pytest.raises(ak.AnovakitError, match="row 29, which has leverage 1"):
        ak.anova("y ~ a + x", data, method="hc3")
    data.loc[data.a == "a1", "y"] = 20 + 9 * (-1) ** np.arange(9)
    assert "row 29 exactly" in said(ak.anova("y ~ a + x", data))


def test_timestamps_and_large_offsets_cost_no_digits():
    data = crossed(a=3, n=8).assign(x=lambda d: (d.x * 3.6e6).round(), y=lambda d: (d.y * 64).round() / 64)
    plain, moved = (
        ak.regress("y ~ a * x", rows, method="classical")
        for rows in (data, data.assign(x=data.x + 1.7e12, y=data.y + 1e12))
    )
    close(moved.classical.F, plain.classical.F)
    close(moved.posthoc("a").statistic, plain.posthoc("a").statistic)


def test_subjects_far_apart_cost_no_digits():
    data = repeated(t=3).assign(y=lambda d: (d.y * 64).round() / 64)
    plain, moved = (
        ak.anova("y ~ g * t", rows, subject="id", method="classical")
        for rows in (data, data.assign(y=data.y + 1e8 * data.id))
    )
    close(moved.table.p[1:], plain.table.p[1:])
    close(moved.posthoc("t").p, plain.posthoc("t").p)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"y": 0.1}, "is constant"),
        ({"y": [0.1 + 0.2, 0.3] * 6}, "is constant"),
        ({"y": np.repeat([0.1, 0.7, 1.3], 4)}, "no error"),
        ({"y": list("abcdefghijkl")}, "must hold numbers"),
        ({"y": [np.inf, *range(11)]}, "infinite in row 0"),
        ({"y": np.nan}, "No row of 12 is complete"),
        ({"a": "same"}, "only one level"),
        ({"a": list("abcdefghijkl")}, "No degrees of freedom"),
    ],
)
def test_data_with_nothing_to_test_is_refused(change, message):
    with pytest.raises(ak.AnovakitError, match=message):
        ak.anova("y ~ a", crossed(a=3, n=4).assign(**change))


def test_one_row_a_cell_suggests_the_additive_formula():
    with pytest.raises(ak.AnovakitError, match=r'"y ~ a \+ b"'):
        ak.anova("y ~ a * b", crossed(a=3, b=4, n=1))


def test_more_levels_than_subjects_is_always_corrected():
    report = ak.anova("y ~ t", repeated(n=[4], t=8), subject="id", method="classical")
    assert report.table.correction[0] == "gg" and np.isnan(report.sphericity.p[0])
    assert report.assumptions.set_index("check").verdict["mauchly"] == "not run"


def test_two_subjects_are_enough():
    data = repeated(n=[2], t=3)
    close(ak.anova("y ~ t", data, subject="id").classical.F, ak.anova("y ~ t + C(id)", data).classical.F[0])


def test_huynh_feldt_is_capped_in_both_df():
    report = ak.anova("y ~ t", repeated(n=[9], t=3), subject="id", correction="hf")
    gg = report.sphericity.eps_gg[0]
    assert (9 * 2 * gg - 2) / (2 * (8 - 2 * gg)) > 1
    assert report.table.loc[0, ["df1", "df2"]].tolist() == [2, 16]


@pytest.mark.parametrize("missing", ["drop", "auto"])
def test_wide_and_long_with_gaps_or_absent_rows_agree(missing):
    data = repeated(n=[12, 12], t=3)
    data.loc[[4, 17, 50], "y"] = np.nan
    wide = data.pivot(index=["id", "g"], columns="t", values="y").reset_index()
    first, *others = (
        ak.anova("y ~ g * t", data, subject="id", missing=missing),
        ak.anova("y ~ g * t", data.dropna(), subject="id", missing=missing),
        ak.anova("y ~ g * t", wide, wide=["t1", "t2", "t3"], subject="id", missing=missing),
    )
    for other in others:
        pd.testing.assert_frame_equal(other.table, first.table)
        assert "2, 6 and 17" in said(other)
    assert "t2 → t2" in said(others[1])


def test_a_group_lost_with_its_incomplete_subjects_is_named():
    data = repeated(n=[5, 5, 3], t=3).query("g != 'g3' or t != 't2'")
    assert "g = g3" in said(ak.anova("y ~ g * t", data, subject="id", missing="drop"))


def test_trials_are_averaged_and_counted():
    data = repeated(t=3, trial=4).drop(index=[0, 1])
    report = ak.anova("y ~ g * t", data, subject="id")
    means = data.groupby(["id", "g", "t"], as_index=False).y.mean()
    close(report.classical.F, ak.anova("y ~ g * t", means, subject="id").classical.F)
    assert "190 rows in all, 2 to 4 a cell" in said(report)


def test_subjects_without_a_within_factor_count_once():
    data = repeated(trial=4)
    close(
        ak.anova("y ~ g", data, subject="id").classical.F,
        ak.anova("y ~ g", data.groupby(["id", "g"]).y.mean().reset_index()).classical.F,
    )
    assert "id looks like an id" in said(ak.anova("y ~ g", data))


def test_an_id_is_noticed_by_its_pattern_whatever_its_name():
    assert "share a value of Chick" in said(ak.anova("y ~ g * t", repeated(t=3).rename(columns={"id": "Chick"})))
    assert "looks like an id" not in said(
        ak.anova("y ~ a * b", crossed(a=2, b=3, n=8).assign(replicate=[*range(8)] * 6))
    )


@pytest.mark.parametrize(
    ("formula", "options", "sentence"),
    [
        ("y ~ 0 + a", {}, "means of a from zero"),
        ("y ~ 0 + x", {}, "about zero (uncentred)"),
        ("y ~ a:b", {}, "combined effect of a and b"),
        ("y ~ a * x", {"ss_type": 3}, "Where x is 0, the effect of a"),
    ],
)
def test_a_sentence_says_what_was_really_tested(formula, options, sentence):
    assert sentence in ak.anova(formula, crossed(a=3, b=2), **options).apa()


def test_ids_that_restart_in_each_group():
    data = repeated(t=3)
    restarted = data.assign(id=(data.id - 1) % 8)
    for within in (None, "t"):
        with pytest.raises(ak.AnovakitError, match=r'subject=\["g", "id"\].*within=\["g", "t"\]'):
            ak.anova("y ~ g * t", restarted, subject="id", within=within)
    close(
        ak.anova("y ~ g * t", restarted, subject=["g", "id"]).classical.F,
        ak.anova("y ~ g * t", data, subject="id").classical.F,
    )


def test_a_row_number_is_no_subject():
    with pytest.raises(ak.AnovakitError, match="No subject is measured twice"):
        ak.anova("y ~ t", repeated(t=3).reset_index(), subject="index")


def test_names_that_clash_with_levels_and_each_other():
    data = repeated(t=3)
    clashing = data.replace({"t1": "y", "t2": "n"}).rename(columns={"t": "id_time", "g": "n"})
    report = ak.anova("y ~ n * id_time", clashing, subject="id")
    close(report.classical.F, ak.anova("y ~ g * t", data, subject="id").classical.F)
    assert report.descriptives.columns[:3].tolist() == ["n_level", "id_time", "n"]


def test_a_covariate_in_a_mixed_design_is_centred_and_said():
    data = repeated(t=3)
    plain, moved = (
        ak.anova("y ~ g * t + x", rows, subject="id", ss_type=3) for rows in (data, data.assign(x=data.x + 500))
    )
    close(moved.table.p, plain.table.p)
    assert "x was centred" in said(plain)


def test_a_boolean_covariate_keeps_its_label():
    data = crossed(a=3, n=8).assign(flag=lambda d: d.x > 10)
    close(ak.anova("y ~ a + flag", data, covariates="flag").classical.F, ak.anova("y ~ a + flag", data).classical.F)


def test_unequal_slopes_are_said_first():
    data = crossed(a=2, n=20).assign(y=lambda d: d.y + d.x * (d.a == "a2"))
    text = " ".join(str(ak.anova("y ~ a + x", data)).split())
    assert text.index('"y ~ a + x + a:x"') < text.index("Result")


def test_checks_that_would_be_meaningless_are_not_run():
    def verdict(data, check):
        return ak.anova("y ~ a", data).assumptions.set_index("check").loc[check]

    assert verdict(crossed(a=6, n=2), "levene").verdict == "not run"
    large = verdict(crossed(a=2, n=2501), "shapiro")
    assert large.verdict == "not run" and "kurtosis" in large.detail


def test_a_control_normalised_to_one_is_named_and_the_other_pairs_are_tested():
    data = crossed(a=4, n=10).assign(y=lambda d: d.y.mask(d.a == "a1", 1.0))
    report = ak.anova("y ~ a", data)
    assert "no variance in a = a1" in said(report) and report.posthoc("a").p.notna().all()
    assert report.posthoc("a", method="games-howell").p.notna().all()
    with pytest.raises(ak.AnovakitError, match="a = a1"):
        ak.anova("y ~ a", data, method="welch")


def test_reordered_and_punctuated_levels_keep_their_p_values():
    data, names = crossed(a=3, n=[5, 6, 7]), {"a1": "x - y", "a2": "b:c", "a3": "a - x"}
    plain = {frozenset((names[r.a], names[r.b])): r.p for r in ak.anova("y ~ a", data).posthoc("a").itertuples()}
    for row in ak.anova("y ~ a", data.replace(names)).posthoc("a").itertuples():
        close(row.p, plain[frozenset((row.a, row.b))])


def test_neither_a_huge_nor_a_tiny_difference_is_clipped():
    noise = np.random.default_rng(0).normal(size=30)
    data = {"a": np.repeat(list("abc"), 30), "y": np.r_[noise, noise + 1e-3, noise + 40]}
    pairs = ak.anova("y ~ a", data, method="classical").posthoc("a")
    assert 0.9999 < pairs.p[0] < 1 and 0 < pairs.p_unadjusted[1] < pairs.p[1] <= 3 * pairs.p_unadjusted[1] < 1e-90


def test_thousands_of_tied_ratings():
    ratings = np.random.default_rng(0).integers(1, 6, (3, 40_000))
    report = ak.anova("y ~ a", {"a": np.repeat(list("abc"), 40_000), "y": ratings.ravel()}, method="kruskal")
    close(report.table.statistic, stats.kruskal(*ratings).statistic, rtol=1e-7)
    assert np.isfinite(report.posthoc("a").p).all()


def test_the_report_says_what_differs_from_spss():
    text = " ".join(str(ak.anova("y ~ a * b", crossed(a=2, b=2, n=[5, 6, 7, 6]))).split())
    assert all(part in text for part in ("Type II", "ss_type=3", "median-centred", "η²p = SS / (SS + its error SS)"))


def test_a_report_cannot_be_changed_and_survives_pickling():
    data = repeated(t=3)
    report, expected = (ak.anova("y ~ g * t", rows, subject="id") for rows in (data, data.copy()))
    data.loc[:, "y"] = 0.0
    table = report.table
    table.iloc[0, 2] = -1.0
    with pytest.raises(AttributeError):
        report.table = table
    assert str(report) == str(expected) == str(pickle.loads(pickle.dumps(report)))
