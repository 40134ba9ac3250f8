"""`power` refuses what it would ignore, and its help is a manual."""

import inspect

import pytest
from scipy import stats
from support import close

import anovakit as ak


@pytest.mark.parametrize(
    ("design", "message"),
    [
        ({"groups": 3, "tested": 99, "epsilon": -3}, "`tested=`.*regression. Remove it"),
        ({"measurements": 3, "tested": 1}, "`tested=`.*regression. Remove it"),
        ({"groups": 3, "epsilon": 1.0}, "`epsilon=`.*Give `measurements=`"),
        ({"groups": 3, "correlation": 0.5}, "`correlation=`.*Give `measurements=`"),
        ({"groups": 3, "effect": "between"}, "`effect=`.*Give `measurements=`"),
        ({"predictors": 3, "term": "a"}, "`term=`.*`tested=`"),
        ({"predictors": 3, "effect": "within"}, "`effect=`.*not to a regression"),
        ({"predictors": 3, "correlation": 0}, "`correlation=`.*not to a regression"),
        ({"predictors": 3, "epsilon": 1}, "`epsilon=`.*not to a regression"),
        ({"groups": 2, "measurements": 3, "effect": "between", "epsilon": 0.8}, '`epsilon=`.*"between"'),
        ({"groups": {"g": 2}, "measurements": 3, "effect": "within", "term": "g"}, '`term=`.*"within"'),
        ({"measurements": 3, "term": "time"}, '`term=`.*"within"'),
        ({"groups": 3, "term": ""}, "no factor"),
        ({"groups": 2, "measurements": 3, "effect": ""}, "no effect"),
        ({"groups": []}, "`groups` is empty"),
        ({"groups": [2] * 27}, "27 factors"),
    ],
)
def test_an_argument_that_the_design_would_ignore_is_refused(design, message):
    with pytest.raises(ak.AnovakitError, match=message):
        ak.power(**design, f=0.25, power=0.8)


def test_every_listed_factor_counts():
    assert ak.power(groups=[2] * 11, n=2, f=0.1).total == 2 * 2**11


@pytest.mark.parametrize(
    ("design", "df1", "df2", "gain"),
    [
        ({}, 3, 54, 4 / 0.5),
        ({"effect": "within", "correlation": 0}, 3, 54, 4),
        ({"effect": "between"}, 1, 18, 4 / 2.5),
        ({"correlation": 0.6, "epsilon": 0.8}, 2.4, 43.2, 4 * 0.8 / 0.4),
    ],
)
def test_repeated_measures_default_to_a_correlation_of_a_half_and_sphericity(design, df1, df2, gain):
    expected = stats.ncf.sf(stats.f.isf(0.05, df1, df2), df1, df2, 0.2**2 * 20 * gain)
    close(ak.power(groups=2, measurements=4, n=10, f=0.2, **design).power, expected)


def test_extreme_plans_raise_no_warning():
    assert ak.power(groups=2, n=10**9, f=1000).power == 1
    assert ak.power(groups=2, f=1000, power=0.99).n == 2
    # With this many df the test is a z test, whose noncentrality is f * sqrt(total).
    expected = (stats.norm.isf(0.025) + stats.norm.ppf(0.9)) / (2 * 10**8) ** 0.5
    close(ak.power(groups=2, n=10**8, power=0.9).f, expected, rtol=1e-6)


@pytest.mark.parametrize("documented", [ak.power, ak.Power, ak.Power.plot, ak.example])
def test_help_gives_every_argument_the_result_and_an_example(documented):
    text = inspect.getdoc(documented)
    arguments = set(inspect.signature(documented).parameters) - {"self"}
    assert {name for name in arguments if f"\n    {name}: " not in text} == set()
    assert "Args:" in text and "Returns:" in text and ">>>" in text
