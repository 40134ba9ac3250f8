"""`group_table` and `model_table`. Expected values are from R, by the function named beside each."""

import pickle
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import anovakit as ak
from anovakit.analysis.ordering import LETTERS, chains_of, in_letters
from anovakit.api.summaries import group_table, model_table

DATA = pd.DataFrame(
    {
        "y": [4.1, 5.2, 6.3, 5.5, 4.8, 5.9, 7.4, 6.1, 8.2, 7.7, 6.9, 9.5, 7.0, 8.8, 6.4, 9.9, 8.1, 7.6],
        "g": list("ppppppqqqqqqrrrrrr"),
        "s": list("ffmffmffmmfmfmfmmm"),
        "x": [2, 4, 3, 6, 1, 5, 7, 3, 8, 4, 6, 9, 2, 7, 5, 8, 3, 6],
    }
)
TEST = ["statistic", "df1", "df2", "p"]


def rows_of(counts):
    cells = [(f"g{i}", f"c{j}") for (i, j), count in np.ndenumerate(counts) for _ in range(count)]
    return pd.DataFrame(cells, columns=["g", "y"])


@pytest.mark.parametrize(
    ("factor", "method", "expected"),
    [
        ("s", "classical", [-3.5840545407, np.nan, 16, 0.002481411604]),  # t.test
        ("s", "welch", [-3.5840545407, np.nan, 15.508919764737, 0.002589944415]),
        ("g", "classical", [10.658189977562, 2, 15, 0.001317999693]),  # oneway.test
        ("g", "welch", [12.931592504439, 2, 9.531615722113, 0.001925624539]),
    ],
)
def test_means_are_tested_as_in_r(factor, method, expected):
    table = group_table(DATA, "y", factor, method=method)
    assert table[TEST].iloc[0].tolist() == approx(expected, nan_ok=True)
    assert set(table.test) == {method}
    described = DATA.groupby(factor).y.agg(["size", "mean", "std", "median"])
    assert table[["n", "mean", "sd", "median"]].to_numpy() == approx(described.to_numpy())


def test_ranks_are_shown_with_medians():
    table = group_table(DATA, "y", "g", method="kruskal")
    assert table.statistic[0] == approx(10.888888888889)  # kruskal.test
    assert "5.35 [4.90, 5.80]" in repr(table)


def test_order_and_sign_follow_the_levels():
    assert group_table(DATA, "y", "g").order[0] == "a < b, c"  # TukeyHSD: .006, .002 and .858
    table = group_table(DATA, "y", ["g", "s"], levels={"g": ["r", "q", "p"], "s": ["m", "f"]}, posthoc="scheffe")
    assert table.order[0] == "c < a, b"
    assert table.statistic[3] == approx(3.5840545407)
    assert pd.isna(table.order[3])
    assert group_table(DATA, "y", "g", alpha=0.001).order.isna().all()


def test_an_order_states_exactly_the_significant_pairs():
    possible = list(combinations((2, 0, 3, 1), 2))
    for chosen in product((False, True), repeat=len(possible)):
        pairs = {pair for pair, is_chosen in zip(possible, chosen, strict=True) if is_chosen}
        stated = set()
        for clause in in_letters(chains_of(pairs)).split("; "):
            for lower, higher in combinations(clause.split(" < "), 2):
                stated |= set(product(*(map(LETTERS.index, tier.split(", ")) for tier in (lower, higher))))
        assert stated == pairs


def test_counts_get_pearsons_test_without_correction():
    table = group_table(rows_of([[20, 10], [12, 18]]), "y", "g")
    assert table[TEST].iloc[0].tolist() == approx([4.28571428571, 1, np.nan, 0.03843393024], nan_ok=True)  # chisq.test
    assert table.n.tolist() == [20, 10, 12, 18]
    assert table.percent.tolist() == approx([200 / 3, 100 / 3, 40, 60])


@pytest.mark.parametrize(
    ("counts", "p"),
    [
        ([[3, 1], [1, 5]], approx(0.1904761905)),  # fisher.test
        ([[5, 1, 0], [2, 4, 1], [0, 2, 6]], approx(0.002368529304)),
        ([[30, 20, 12, 2], [20, 28, 15, 4], [15, 20, 25, 1], [9, 8, 7, 3]], approx(0.0494, abs=0.003)),  # B = 1e6
    ],
)
def test_sparse_counts_get_fishers_test(counts, p):
    table = group_table(rows_of(counts), "y", "g")
    assert (table.test[0], table.p[0]) == ("fisher", p)


def test_each_pair_has_its_own_rows_and_an_empty_level_keeps_its_letter():
    data = DATA.assign(part=DATA.y.where(DATA.g != "p"), flat=3, high=(DATA.y > 7).astype(int))
    table = group_table(data, ["y", "part", "flat", "high"], "g")
    assert table.groupby("outcome").n.sum().to_dict() == {"y": 18, "part": 12, "flat": 18, "high": 18}
    assert table[table.outcome == "part"].n.tolist() == [0, 6, 6]
    assert table[table.outcome == "flat"].p.isna().all()
    assert table[table.outcome == "high"].category.tolist() == [0, 1] * 3
    assert "Not tested" in repr(table)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"outcomes": []}, "at least one"),
        ({"outcomes": "g"}, "both the outcome and the factor"),
        ({"factors": "absent"}, "absent"),
        ({"posthoc": "dunnett"}, "scheffe"),
        ({"method": "friedman"}, "kruskal"),
        ({"data": DATA.assign(y=[*DATA.y[1:], "7..1"])}, "must hold numbers"),
        ({"data": {"y": range(30), "g": range(30)}}, "30 levels"),
    ],
)
def test_bad_input_is_explained(arguments, complaint):
    with pytest.raises(ak.AnovakitError, match=complaint):
        group_table(**{"data": DATA, "outcomes": "y", "factors": "g"} | arguments)


def models(*formulas, **arguments):
    return [ak.regress(formula, DATA, method="classical", **arguments) for formula in formulas]


def test_models_agree_with_r():
    table = model_table(*models("y ~ x", "y ~ x + g"))
    first, second = table[table.model == 1], table[table.model == 2]
    assert second.estimate.tolist() == approx([4.0901639344, 0.3456674473, 1.4115534738, 2.0905542545])  # lm
    assert second.t.tolist() == approx([8.610945233, 3.573363580, 2.627881760, 4.198143025])
    assert second.beta.tolist() == approx([np.nan, 0.5072586743, 0.4297210347, 0.6364301134], nan_ok=True)
    assert second.vif.tolist() == approx([np.nan, 1.306010929, 1.733021077, 1.489461358], nan_ok=True)  # car::vif
    assert first[["r2_change", "F_change"]].iloc[0].tolist() == approx([0.5108014937, 16.70655939])
    fit = [0.7839840718, 0.7839840718 - 0.5108014937, 8.852486305, 0.003273441421, 2.644854105]  # anova, car
    assert second.iloc[0, -5:].tolist() == approx(fit)


def test_models_that_are_not_nested_have_no_change():
    table = model_table(*models("y ~ x", "y ~ g"))
    assert table[table.model == 2][["r2_change", "F_change", "p_change"]].isna().all(axis=None)


def test_unlike_models_are_refused():
    with pytest.raises(ak.AnovakitError, match="same rows"):
        model_table(*models("y ~ x"), ak.regress("y ~ x + g", DATA[1:]))
    with pytest.raises(ak.AnovakitError, match="different outcome"):
        model_table(*models("y ~ s", "x ~ s + g"))
    with pytest.raises(ak.AnovakitError, match="linear models"):
        model_table(ak.regress("s ~ x", DATA))
    with pytest.raises(ak.AnovakitError, match="takes reports"):
        model_table()


@pytest.mark.parametrize(("language", "title"), [("en", "by general characteristics"), ("ko", "일반적 특성에 따른")])
def test_tables_are_worded_with_labels_after_pickling(language, title):
    naming = {"labels": {"y": "yield"}, "levels": {"g": {"p": "low", "q": "mid", "r": "top"}}, "language": language}
    table = pickle.loads(pickle.dumps(group_table(DATA, "y", ["g", "s"], **naming)))
    assert title in repr(table)
    assert "5.30 ± 0.79" in repr(table)
    assert "low < mid, top" in table.apa()
    assert "t(16) = -3.58, p = .002" in table.apa()
    table = pickle.loads(pickle.dumps(model_table(*models("y ~ 1", "y ~ x", "y ~ x + g", **naming))))
    assert "3.57**" in repr(table)
    assert "ΔR² = .273, F(2, 14) = 8.85, p = .003" in table.apa()
    assert "yield" in table.apa()
