"""Formulas are parsed, never evaluated, and columns get the role that users expect."""

import time

import numpy as np
import patsy
import pytest
from support import close, crossed, repeated

import anovakit as ak
from anovakit.design.assemble import assemble
from anovakit.design.bind import Roles, bind
from anovakit.formula.terms import parse


@pytest.mark.parametrize(
    "right",
    [
        "a * b",
        "a * b * c - a:b:c",
        "(a + b + c) ** 2",
        "a / b",
        "(a + b) / c",
        "a / (b + c)",
        "a:b + 0",
        "a - 1",
        "-1 + a + 1",
        "a:(b + c)",
    ],
)
def test_operators_mean_what_they_mean_in_patsy(right):
    expected = {frozenset(f.code for f in term.factors) for term in patsy.ModelDesc.from_formula(right).rhs_termlist}
    parsed = parse(f"y ~ {right}")
    terms = {frozenset(term) for term in parsed.terms}
    if parsed.intercept:
        terms.add(frozenset())
    assert terms == expected


def test_terms_keep_the_typed_order_and_wait_for_their_margins():
    assert parse("y ~ x + b:a + a + b + z").terms == (("x",), ("a",), ("b",), ("b", "a"), ("z",))


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        *[
            (name, name)
            for name in ("partner.status", "yield", "집단", "C", "Q", "I", "Hair Color", "2nd", "lambda", "np")
        ],
        ("dose (mg)", "`dose (mg)`"),
        ("a:b + c", 'Q("a:b + c")'),
        ("it's", 'C(Q("it\'s"))'),
        ("\u110c\u1175\u11b8", "집"),
        (7, "`7`"),
    ],
)
def test_any_column_name(name, typed):
    data = crossed(a=3)
    close(ak.anova(f"y ~ {typed}", data.rename(columns={"a": name})).classical.F, ak.anova("y ~ a", data).classical.F)


def test_transforms_are_computed_in_float64():
    data = crossed(a=2, n=20).assign(x=np.arange(81, 121, dtype="int8"))
    x = data.x.astype(float)
    by_hand = data.assign(y=np.log(data.y), u=x**2, v=(x - x.mean()) / x.std(ddof=0), w=np.sqrt(np.abs(100 - x)))
    typed = ak.regress("np.log(y) ~ I(x^2) + standardize(x) + sqrt(abs(-x + 100))", data)
    close(typed.coefficients.estimate, ak.regress("y ~ u + v + w", by_hand).coefficients.estimate)


@pytest.mark.parametrize(
    "right",
    [
        "__import__('pathlib').Path('{path}').touch()",
        "I(open('{path}', 'w'))",
        "I(x.to_csv('{path}'))",
        "np.save('{path}', x)",
        "C(a, open('{path}', 'w'))",
        "x.__class__",
        "I([open('{path}', 'w') for _ in x])",
        "I((lambda: x)())",
        "secret",
        "I(9 ** 9 ** 9 ** 9 * x)",
    ],
)
def test_nothing_is_run_and_no_variable_of_the_caller_is_seen(right, tmp_path):
    secret = np.arange(10)  # noqa: F841
    with pytest.raises(ak.AnovakitError):
        ak.regress(f"y ~ {right.format(path=tmp_path / 'ran')}", crossed(a=2))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y a", "no `~`"),
        ("y ~ a +", r"column name here.\n    y ~ a \+\n           \^"),
        ("y ~ (a", r"needs `\)`"),
        ("y ~ x^2", r"I\(x\*\*2\)"),
        ("y ~ 0", "no predictor"),
        ("~ a", "no outcome"),
        ("y ~ y", "both sides"),
        ("y + x ~ a", "One outcome"),
        ("y ~ aa", "Did you mean `a`"),
        ("y ~ a + 1|b", "in parentheses"),
        ("y ~ log(x - 10)", "undefined or infinite in row"),
    ],
)
def test_errors_name_the_cause(formula, message):
    with pytest.raises(ak.AnovakitError, match=message):
        ak.anova(formula, crossed(a=2, b=2))


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y ~ log(-x)", "undefined or infinite"),
        ("y ~ I(x / 0)", "undefined or infinite"),
        ("y ~ exp(1000 * x)", "undefined or infinite"),
        ("y ~ standardize(constant)", "undefined or infinite"),
        ("standardize(empty) ~ x", "No row of 10 is complete"),
    ],
)
def test_an_undefined_transform_is_refused_without_a_warning(formula, message):
    data = crossed(a=2).assign(constant=1.0, empty=np.nan)
    with pytest.raises(ak.AnovakitError, match=message):
        assemble(bind(parse(formula), data, Roles(regression=True)))


@pytest.mark.parametrize(
    ("values", "df"),
    [
        ([0.5, 1, 2] * 8, 2),
        ([*range(1, 13)] * 2, 11),
        (np.linspace(0, 1, 24), 1),
        (range(30, 54), 1),
        (np.linspace(3, 9, 24).astype(str), 1),
    ],
)
def test_numbers_are_codes_or_measurements(values, df):
    data = crossed(a=2, n=12).assign(x=values)
    assert ak.anova("y ~ x", data).classical.df[0] == df
    assert ak.regress("y ~ x", data).classical.df[0] == 1


def test_an_unclear_numeric_column_is_asked_about():
    data = crossed(a=2, n=10).assign(x=[1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 5, 5, 6, 6, 7, 9])
    with pytest.raises(ak.AnovakitError, match=r'C\(x\).*covariates=\["x"\]'):
        ak.anova("y ~ x", data)
    assert ak.anova("y ~ C(x)", data).classical.df[0] == 7
    assert ak.anova("y ~ x", data, covariates="x").classical.df[0] == 1


def test_a_subjects_age_is_no_code_for_being_repeated():
    assert "x is a covariate" in str(ak.anova("y ~ t + x", repeated(t=3), subject="id"))


@pytest.mark.parametrize(
    "right",
    [
        "id",
        " * ".join(f"f{i}" for i in range(25)),
        ":".join(f"f{i}" for i in range(25)),
        "(" * 500 + "a" + ")" * 500,
        "a + " * 9000 + "a",
        "p + q + p:f0 + p:f1 + p:f2 + p:f3 + p:f4",
        "poly(y, 9999)",
        "I(" + "-" * 900 + "y)",
    ],
    ids=["id", "crossed", "one term", "nested", "long", "columns", "degree", "signs"],
)
def test_requests_past_the_limits_are_refused_at_once(right):
    rng = np.random.default_rng(0)
    data = {f"f{i}": rng.integers(2, size=100_000) for i in range(25)} | {"y": rng.normal(size=100_000)}
    data |= {"id": [f"s{i}" for i in range(100_000)], "p": np.arange(100_000) % 500, "q": np.arange(100_000) // 200}
    start = time.process_time()
    with pytest.raises(ak.AnovakitError, match="No degrees of freedom" if right == "id" else "limit|degree from"):
        ak.anova(f"y ~ {right}", data)
    assert time.process_time() - start < 2
