"""Term tests, effect sizes and checks against car, afex, effectsize and base R."""

import pytest
from support import close, frame, reference, same

import anovakit as ak


def between(case, **options):
    covariates = [name for name in ("x", "z") if name in case["data"]]
    return ak.anova(case["formula"], frame(case["data"]), covariates=covariates, **options)


@pytest.mark.parametrize("name", reference("between"))
def test_between_designs(name):
    case = reference("between")[name]
    for ss_type, expected in case["types"].items():
        same(between(case, ss_type=int(ss_type)).classical, expected)


@pytest.mark.parametrize("name", [name for name, case in reference("between").items() if "hc3" in case])
def test_hc3_and_effect_sizes(name):
    case = reference("between")[name]
    for ss_type, expected in case["hc3"].items():
        table = between(case, ss_type=int(ss_type), method="hc3").table
        same(
            table.rename(columns={"statistic": "F", "df1": "df", "df2": "df_error"}),
            expected,
            ["F", "df", "df_error", "p"],
        )
    sizes = between(case).effect_sizes
    same(sizes, case["sizes"], ["eta2", "eta2_partial", "omega2", "omega2_partial"])
    same(sizes, case["sizes"], ["ci_low", "ci_high"], atol=1e-7)  # R's noncentral F is good to 1e-9


@pytest.mark.parametrize("name", reference("repeated"))
def test_repeated_designs(name):
    case = reference("repeated")[name]
    for ss_type, expected in case["types"].items():
        report = ak.anova(
            case["formula"], frame(case["data"]), subject="id", within=case["within"], ss_type=int(ss_type)
        )
        same(report.classical, expected["classical"])
        same(report.effect_sizes, expected["sizes"])
        if "sphericity" in expected:
            same(report.sphericity, expected["sphericity"])
        else:
            assert report.sphericity.empty


@pytest.mark.parametrize("name", reference("one_way"))
def test_welch_ranks_and_checks(name):
    case = reference("one_way")[name]
    welch, ranks = (ak.anova("y ~ a", frame(case["data"]), method=method) for method in ("welch", "kruskal"))
    close(
        welch.table.loc[0, ["statistic", "df1", "df2", "p"]],
        [case["welch"]["statistic"], *case["welch"]["df"], case["welch"]["p"]],
    )
    close(ranks.table.loc[0, ["statistic", "p"]], [case["kruskal"]["statistic"], case["kruskal"]["p"]])
    close(ranks.table.effect_size, case["kruskal"]["statistic"] / (len(case["data"]["y"]) - 1))
    close(welch.posthoc("a").p, case["games_howell"], atol=1e-6)  # R's ptukey is good to about 1e-8 at these df
    close(welch.posthoc("a", method="holm").p, case["welch_holm"])
    close(ranks.posthoc("a").p, case["dunn"])
    checks = welch.assumptions.set_index("check")
    close(checks.loc["levene", ["statistic", "p"]], [case["levene"]["statistic"], case["levene"]["p"]])
    close(checks.loc["shapiro", ["statistic", "p"]], [case["shapiro"]["statistic"], case["shapiro"]["p"]], rtol=1e-6)


@pytest.mark.parametrize("name", reference("friedman"))
def test_friedman(name):
    case = reference("friedman")[name]
    report = ak.anova("y ~ t", frame(case["data"]), subject="id", method="friedman")
    close(report.table.loc[0, ["statistic", "p"]], [case["statistic"], case["p"]])
    close(report.posthoc("t").p, case["pairs"])
