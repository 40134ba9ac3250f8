"""NIST's certified values and other tools' published results. The files are not part of this project."""

import re

import numpy as np
import pandas as pd
import pytest
from support import OUTSIDE, close, needs_outside_data

import anovakit as ak

pytestmark = needs_outside_data
REAL = OUTSIDE / "real"


def nist(name):
    lines = (OUTSIDE / "nist" / f"{name}.dat").read_text().splitlines()
    return "\n".join(lines[:60]), pd.DataFrame([map(float, line.split()) for line in lines[60:] if line.strip()])


@pytest.mark.parametrize(
    ("name", "digits"),
    [("SiRstv", 12.5), ("AtmWtAg", 10), *((f"SmLs0{i + 1}", (12.5, 10, 4)[i // 3]) for i in range(9))],
)
def test_nist_anova(name, digits):
    head, data = nist(name)
    certified = float(re.search(r"Between.* (\S+E\S+)\s*\n", head)[1])
    close(ak.anova("y ~ C(g)", data.set_axis(["g", "y"], axis=1)).classical.F, certified, rtol=10**-digits, atol=0)


@pytest.mark.parametrize(
    ("name", "digits"),
    [("Norris", 11.5), ("Pontius", 11.5), ("Longley", 11.5), ("NoInt1", 12), ("NoInt2", 12), ("Filip", 7)]
    + [(f"Wampler{i}", 7) for i in range(1, 6)],
)
def test_nist_regression(name, digits):
    head, data = nist(name)
    certified = [float(value) for value in re.findall(r"^\s+B\d+\s+(\S+)", head, re.MULTILINE)]
    data.columns = ["y", *(f"x{i}" for i in range(1, data.shape[1]))]
    terms = list(data.columns[1:]) if name == "Longley" else ["x1", *(f"I(x1**{k})" for k in range(2, len(certified)))]
    report = ak.regress(f"y ~ {' + '.join(terms)}{' - 1' * name.startswith('NoInt')}", data)
    close(report.coefficients.estimate, certified, rtol=10**-digits, atol=0)
    assert "Coefficients" in str(report)


def columns(name, start, stop=None):
    return list(ak.read(REAL / name).columns[start:stop])


def published(values, digits):
    return pytest.approx(values, abs=0.51 * 10**-digits)


@pytest.mark.parametrize(
    ("name", "formula", "options", "expected", "digits"),
    [
        ("jaspAnova_FIanova.csv", "Score ~ Norms * Standing", {}, [0.358208955, 209.641791045, 34.007462687], 9),
        ("jaspAnova_PuppyLove.csv", "Happiness ~ Dose", {"covariates": "Puppy_love"}, [4.141928804, 4.958681133], 9),
        ("ANCOVA.sav", "Happiness ~ Dose + Puppy_love", {"covariates": "Puppy_love"}, [4.141928804, 4.958681133], 9),
        ("lsj_coffee.csv", "babble ~ milk * sugar", {"ss_type": 3}, [3.81], 2),
        ("jmv_ToothGrowth.csv", "len ~ supp * dose", {}, [15.572, 92.000, 4.107], 3),
        ("James2015_Experiment2.sav", "Days_One_to_Seven_Number_of_Intrusions ~ Condition", {}, [3.795], 3),
    ],
)
def test_between_files(name, formula, options, expected, digits):
    assert ak.anova(formula, REAL / name, **options).classical.F.tolist()[: len(expected)] == published(
        expected, digits
    )


@pytest.mark.parametrize("like", ["spss", "afex"])
def test_like_alone_gives_the_published_tables(like):
    def statistics(formula, name, **roles):
        return ak.anova(formula, REAL / name, like=like, **roles).table.statistic.tolist()

    assert statistics("babble ~ milk * sugar", "lsj_coffee.csv")[0] == published(3.81, 2)
    assert statistics("Happiness ~ Dose", "ANCOVA.sav", covariates="Puppy_love") == published([4.141929, 4.958681], 6)
    assert statistics("Score ~ Norms * Standing", "jaspAnova_FIanova.csv")[2] == published(34.007462687, 9)
    name = "welchADF_adhdData.csv"
    assert statistics("rt ~ Group * stimulus", name, wide=columns(name, 1))[1] == published(3.777, 3)
    name = "jaspAnova_AnovaRepeatedMeasuresOneWay.csv"
    assert statistics("y ~ food", name, wide=columns(name, 1)) == published([3.793806031], 9)


def test_rank_tests():
    assert ak.anova("Score ~ Treatment", REAL / "jaspAnova_KWanova.csv", method="kruskal").table.statistic[
        0
    ] == published(13.844384245, 9)
    name = "jaspAnova_Friedman.csv"
    row = ak.anova("y ~ t", REAL / name, wide=columns(name, 1), method="friedman").table.iloc[0]
    assert [row.statistic, row.effect_size] == published([11.945454545, 0.361983471], 9)


def test_repeated_files():
    name = "jaspAnova_AnovaRepeatedMeasuresOneWay.csv"
    assert ak.anova("y ~ food", REAL / name, wide=columns(name, 1)).classical.F[0] == published(3.793806031, 9)
    name, within = "jasp_alcohol_attitudes.csv", {"drink": ["beer", "wine", "water"], "imagery": ["pos", "neg", "neut"]}
    report = ak.anova("y ~ drink * imagery", REAL / name, wide=columns(name, 0, 9), within=within)
    assert report.classical.F.tolist() == published([5.105981057, 122.564824910, 17.154922363], 9)
    assert report.sphericity.eps_gg.tolist() == published([0.577114320, 0.747440723, 0.798397940], 9)
    assert report.sphericity.eps_hf.tolist() == published([0.590744227, 0.796842045, 0.978587834], 9)
    name, within = (
        "jaspAnova_AnovaMixedEffects.csv",
        {"charisma": ["high", "some", "none"], "looks": ["att", "av", "ug"]},
    )
    report = ak.anova("y ~ gender * charisma * looks", REAL / name, wide=columns(name, 2), within=within)
    assert report.classical.F[0] == published(0.004735457, 9)
    name, within = "stroopsit_RM.sav", {"posture": ["stand", "sit"], "congruency": ["yes", "no"]}
    report = ak.anova("rt ~ posture * congruency", REAL / name, wide=columns(name, 0), within=within)
    assert report.classical.F.tolist() == published([7.33, 342.45, 8.96], 2)


def test_welch_james():
    name = "welchADF_adhdData.csv"
    two, three = (
        ak.anova("rt ~ Group * stimulus", REAL / name, wide=columns(name, 1), ss_type=t, method="welch") for t in (2, 3)
    )
    assert [two.classical.F[1], three.classical.F[1]] == published([5.057, 3.777], 3)
    assert three.table.statistic.tolist() == published([0.2249, 5.6591, 0.5750], 4)
    assert three.table.df2.tolist() == published([24.84, 21.02, 21.02], 2)
    table = ak.anova("y ~ condition * sex", REAL / "welchADF_womenStereotypeData.csv", ss_type=3, method="welch").table
    assert table.statistic.tolist() == published([2.151, 2.933, 2.521], 3)
    assert table.df2.tolist() == published([154.7, 216.4, 154.7], 1)


def test_awkward_files_are_read_whole():
    assert ak.anova("Attractiveness ~ Gender * Alcohol", REAL / "jasp_beer_goggles.csv").fit.n == 48
    assert ak.anova("Pain Tolerance ~ Hair Color", REAL / "jasp_pain_thresholds.csv").fit.n == 19
    assert "Subj looks like an id" in " ".join(ak.anova("Score ~ Group", REAL / "jasp_response_to_eye_color.csv").notes)
    within = {"disgust": ["low", "high"], "fright": ["low", "high"]}
    bugs = ak.anova(
        "y ~ Gender * disgust * fright", REAL / "jmv_bugs.csv", wide=columns("jmv_bugs.csv", 4), within=within
    )
    assert "in Gender" in " ".join(bugs.notes) and np.isfinite(bugs.table.p).all()
    assert ak.anova("after ~ therapy + before", REAL / "anorexia.dta").classical.df.tolist() == [2, 1]
    assert list(ak.read(REAL / "ANCOVA.sav").Dose.cat.categories) == ["Control", "15 mins", "30 mins"]


def test_files_that_cannot_be_trusted_are_refused():
    with pytest.raises(ak.AnovakitError, match="12 names, but the rows have 8 fields"):
        ak.read(REAL / "jasp_bugs_unquoted_header.csv")
    book, formula = REAL / "Jamesetal2015_Experiment2.xlsx", "Days_One_to_Seven_Number_of_Intrusions ~ Condition"
    with pytest.raises(ak.AnovakitError, match="row 2 has"):
        ak.anova(formula, book)
    assert ak.anova(formula, ak.read(book, skip_rows=2)).classical.F[0] == published(3.795, 3)
