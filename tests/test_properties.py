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


def reaches_a_report(door, *arguments, **options):
    """False for a refusal. Anything else that goes wrong, a warning too, fails the test."""
    try:
        report = door(*arguments, **options)
    except ak.AnovakitError:
        return False
    assert report.table.p.dropna().between(0, 1).all()
    assert max(map(len, str(report).splitlines())) <= 100
    json.dumps(report.to_dict(), allow_nan=False)
    assert report.methods()
    return True


def share_of_reports(cases):
    """Search `cases` of (formula, data, options). A search that meets only refusals tests little."""
    reached = []

    @given(cases)
    def search(case):
        formula, data, options = case
        reached.append(reaches_a_report(ak.anova, formula, data, **options))

    search()
    return np.mean(reached)


PIECES = [*"yabx~+-*/:()|,`'\"01 2.^=\né", "**", "C(", "I(", "log(", "poly(", "center(", "Q(", "(1|b)", " + x", "1e999"]
VARIABLES = st.sampled_from(["a", "b", "x", "C(a)", "`b`", "log(x)", "I(x**2)", "poly(x, 2)", "center(x)", "sqrt(x)"])
JOINED = st.tuples(VARIABLES, st.sampled_from([" + ", " * ", ":", " / "]), VARIABLES).map("".join)
SUMS = st.tuples(
    st.sampled_from(["y", "log(y)", "I(y - x)"]),
    st.lists(VARIABLES | JOINED, min_size=1, max_size=2).map(" + ".join),
    st.sampled_from(["", "", "", " - 1", " + (1|id)", " + (x|id)"]),
).map(lambda parts: "{} ~ {}{}".format(*parts))
TABLE = crossed(a=3, b=2, n=8).assign(id=np.arange(48) % 8)


def test_any_text_gives_a_report_or_a_refusal():
    scrambled = st.lists(st.sampled_from(PIECES), max_size=9).map(lambda pieces: "y ~ " + "".join(pieces))
    formulas = st.text(max_size=20) | scrambled
    assert share_of_reports(st.tuples(formulas, st.just(TABLE), st.just({}))) < 0.5


def test_most_formulas_of_the_grammar_give_a_report():
    assert share_of_reports(st.tuples(SUMS, st.just(TABLE), st.just({}))) > 0.5


OUTCOMES = {
    "normal": lambda rng, n: rng.normal(size=n),
    "ratings": lambda rng, n: rng.integers(1, 4, n),
    "mostly one value": lambda rng, n: 1.0 * (rng.random(n) < 0.2),
    "a constant group": lambda rng, n: np.where(np.arange(n) < n // 2, 1, rng.normal(size=n)),
    "wild": lambda rng, n: rng.choice([0, 1, 1, 2.5, -7, 1e9], n),
    "tiny": lambda rng, n: 1e-40 * rng.lognormal(size=n),
    "text": lambda rng, n: rng.choice(["1", "2,5", "3", "7"], n),
}
BETWEEN = ["y ~ a", "y ~ a * t", "y ~ a + t", "y ~ a + I(x)", "y ~ a * I(x)", "y ~ 0 + a", "y ~ a / t", "y ~ a:t"]
CALLS = [
    *((formula, {}) for formula in (*BETWEEN, "y ~ t + (1|id)", "y ~ I(x) + (x|id)", "y ~ (1|id)")),
    *(("y ~ a", {"method": method}) for method in ("classical", "welch", "hc3", "kruskal", "permutation")),
    *(("y ~ a * t", {"ss_type": ss_type}) for ss_type in (1, 3)),
    *((formula, {"subject": "id"}) for formula in ("y ~ t", "y ~ a * t", "y ~ a")),
    *(("y ~ t", {"subject": "id", "method": method}) for method in ("friedman", "permutation")),
    ("y ~ a * t", {"subject": "id", "missing": "model"}),
]


def awkward_case(seed):
    """A small table with ties, gaps and constant parts, and a call that suits its layout."""
    rng = np.random.default_rng(seed)
    data = repeated(seed, rng.integers(1, 7, rng.integers(2, 4)), t=rng.integers(2, 5)).rename(columns={"g": "a"})
    outcome = list(OUTCOMES.values())[rng.integers(len(OUTCOMES))]
    data = data.assign(y=outcome(rng, len(data)), x=rng.choice([0, 1, 2, 3, 4, 5.5], len(data)))
    data["y"] = data["y"].mask(rng.random(len(data)) < rng.choice([0, 0, 0.1, 0.4]))
    formula, options = CALLS[rng.integers(len(CALLS))]
    return formula, data, options


def test_most_small_awkward_frames_give_a_report():
    assert share_of_reports(SEEDS.map(awkward_case)) > 0.5
