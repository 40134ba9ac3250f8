"""What must hold for any data and any formula. `--hypothesis-profile=long` searches at length."""

import json

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st
from support import close, crossed, repeated

import anovakit as ak

SEEDS = st.integers(0, 10**6)
DESIGNS = st.sampled_from(["y ~ a", "y ~ a * b", "y ~ a + b", "y ~ a / b", "y ~ a * b + x", "y ~ a * x"])


def unbalanced(seed):
    return crossed(seed, np.random.default_rng(seed).integers(3, 8, 6), a=3, b=2)


def alike(one, two):
    assert one.table.test.equals(two.table.test) and one.table.correction.equals(two.table.correction)
    close(two.table[["statistic", "df1", "df2", "p"]], one.table[["statistic", "df1", "df2", "p"]], rtol=1e-6)


@given(
    SEEDS,
    DESIGNS,
    st.sampled_from([1, 2, 3]),
    st.sampled_from([1e-9, 1, -3e7]),
    st.sampled_from([0, 1e5]),
    st.sampled_from([object, "string", "category"]),
)
def test_order_labels_dtype_and_units_do_not_matter(seed, formula, ss_type, scale, shift, dtype):
    data = unbalanced(seed)
    other = data.sample(frac=1, random_state=seed).replace({"a1": "z 1", "a3": "A:3", "b1": "여"})
    other = other.astype({"a": dtype}).assign(y=(other.y + shift) * scale)
    before = other.copy(deep=True)
    alike(ak.anova(formula, data, ss_type=ss_type), ak.anova(formula, other, ss_type=ss_type))
    pd.testing.assert_frame_equal(other, before)


@given(SEEDS, DESIGNS)
def test_sequential_sums_of_squares_add_up(seed, formula):
    data = unbalanced(seed)
    table = ak.anova(formula, data, ss_type=1).classical
    close(table.ss.sum() + table.ss_error[0], data.y.var() * (len(data) - 1))


@given(SEEDS, st.integers(2, 4), st.integers(2, 3))
def test_long_and_wide_agree_and_strata_add_up(seed, t, u):
    data = repeated(seed, [7, 7], t=t, u=u)
    long = ak.anova("y ~ g * t * u", data.sample(frac=1, random_state=seed), subject="id", within=["t", "u"])
    wide = pd.DataFrame(data.y.to_numpy().reshape(14, -1)).assign(g=np.repeat(["p", "q"], 7))
    alike(long, ak.anova("y ~ g * t * u", wide, wide=list(range(t * u)), within={"t": range(t), "u": range(u)}))
    close(long.classical.ss.sum() + long.classical.ss_error.drop_duplicates().sum(), data.y.var() * (len(data) - 1))


@given(SEEDS, st.integers(2, 5), st.integers(3, 9), st.sampled_from(["y ~ t", "y ~ g * t"]))
def test_pingouins_route_equals_the_multivariate_one(seed, t, n, formula):
    data = repeated(seed, [n, 5], t=t)
    both = ak.anova_many(formula[2:], data.assign(z=data.y), ["y", "z"], subject="id", method="classical")
    table = ak.anova(formula, data, subject="id", method="classical").table
    close(both.statistic[: len(table)], table.statistic)


def report_or_refusal(door, *arguments, **options):
    try:
        report = door(*arguments, **options)
    except ak.AnovakitError:
        return
    assert report.table.p.dropna().between(0, 1).all()
    assert max(map(len, str(report).splitlines())) <= 100
    json.dumps(report.to_dict(), allow_nan=False)


PIECES = [
    *"yabx~+-*/:()|,`'\"01 2.^=",
    "**",
    "C(",
    "I(",
    "log(",
    "poly(",
    "center(",
    "Q(",
    "(1|b)",
    " + x",
    " * a",
    "1e999",
    "\n",
    "é",
]


@given(
    st.one_of(st.text(max_size=20), st.lists(st.sampled_from(PIECES), max_size=9).map(lambda p: "y ~ " + "".join(p)))
)
def test_any_formula_gives_a_report_or_a_refusal(formula):
    report_or_refusal(ak.anova, formula, crossed(a=3, b=4, n=2))


def column(*values):
    return st.lists(st.sampled_from(values), min_size=14, max_size=14)


@given(
    st.fixed_dictionaries(
        {
            "y": st.one_of(column(0, 1, 1, 2.5, -7, 1e9, None), column(0, 1), column("1", "2,5", "x", 3, np.inf, True)),
            "a": st.one_of(column("p", "q"), column("p", "q", "r", None), column(1, 2, 3.5)),
            "b": column(True, False),
            "x": st.one_of(column(0, 1, 2, 3, 4, 5.5), column(1, 1, 1, 2)),
            "id": column(1, 2, 3, 4),
        }
    ),
    st.sampled_from([1, 3, 6, 14, 14, 14]),
    st.sampled_from(
        [
            "y ~ a",
            "y ~ a * b",
            "y ~ a + I(x)",
            "y ~ a * I(x)",
            "y ~ 0 + a",
            "y ~ a / b",
            "y ~ a:b",
            "y ~ a + (1|id)",
            "y ~ I(x) + (x|id)",
            "y ~ (1|id)",
        ]
    ),
    st.sampled_from(
        [
            {},
            {},
            {"ss_type": 1},
            {"ss_type": 3},
            *({"method": m} for m in ("welch", "hc3", "kruskal", "friedman", "permutation")),
            {"missing": "model"},
        ]
    ),
    st.sampled_from([{}, {}, {"subject": "id"}, {"subject": "id", "within": ["a", "b"]}]),
)
def test_any_small_frame_gives_a_report_or_a_refusal(columns, rows, formula, options, roles):
    report_or_refusal(ak.anova, formula, pd.DataFrame(columns)[:rows], **options, **roles)
