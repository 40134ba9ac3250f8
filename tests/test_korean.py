"""Reports in Korean: the catalogue, the particles, and the printed tests of both languages."""

import re
from string import Formatter

import pytest
from scipy import stats

import anovakit as ak
from anovakit.document.messages import en, ko

DESIGNS = {
    "toxin": ("y ~ group", {}),
    "teaching": ("score ~ method * gender", {}),
    "diets": ("after ~ diet + before", {}),
    "therapy": ("score ~ group * time", {"subject": "id"}),
    "machines": ("length ~ machine", {}),
    "waiting": ("minutes ~ clinic", {"method": "kruskal"}),
}
# An adjusted, exact or permutation p has a word before it, and so does not match.
PRINTED_TEST = re.compile(r"(F|t|χ²|H)\(([\d.]+)(?:,\s([\d.]+))?\)\s=\s([-−]?[\d.]+),\sp\s([=<>])\s(\d?\.\d+)")
TAILS = {"F": stats.f.sf, "t": lambda t, df: 2 * stats.t.sf(t, df), "χ²": stats.chi2.sf, "H": stats.chi2.sf}


def facts(template):
    return {fact for _, fact, _, _ in Formatter().parse(template) if fact}


def test_the_catalogues_have_the_same_keys():
    assert set(ko.SENTENCES) == set(en.SENTENCES)


def test_the_catalogues_use_the_same_facts():
    shared = ko.SENTENCES.keys() & en.SENTENCES.keys()
    assert [key for key in shared if facts(ko.SENTENCES[key]) != facts(en.SENTENCES[key])] == []


def test_no_template_leaves_the_particle_to_the_reader():
    assert not re.search(r"은\(는\)|이\(가\)|을\(를\)|과\(와\)|\(으\)로", " ".join(ko.SENTENCES.values()))


@pytest.mark.parametrize(
    ("before", "forms", "expected"),
    [
        ("집단", "은/는", "은"),
        ("점수", "은/는", "는"),
        ("성별", "이/가", "이"),
        ("성별", "으로/로", "로"),
        ("검정", "으로/로", "으로"),
        ("길이(µm)", "을/를", "를"),
        ("기울기 0.3(CI [1, 2], t(4) = 2)", "이었/였", "이었"),
        ("“체중”", "과/와", "과"),
        ("T2", "과/와", "와"),
        ("0.17", "으로/로", "로"),
        ("10", "으로/로", "으로"),
        ("95%", "을/를", "를"),
        ("BMI", "은/는", "는"),
        ("LDL", "은/는", "은"),
        ("n", "이/가", "이"),
        ("score", "은/는", "는"),
        ("time", "은/는", "은"),
        ("group", "은/는", "은"),
        ("weight", "은/는", "는"),
        ("level", "으로/로", "로"),
        ("", "은/는", "는"),
    ],
)
def test_a_particle_follows_the_last_sound(before, forms, expected):
    assert ko.agree("unused", forms.split("/"), before) == expected


def test_other_forms_follow_the_fact():
    assert [ko.agree(rises, ["증가", "감소"], "평균은 ") for rises in (True, False)] == ["증가", "감소"]


@pytest.mark.parametrize("language", ["en", "ko"])
@pytest.mark.parametrize("name", DESIGNS)
def test_each_printed_p_follows_from_its_statistic_and_df(name, language):
    formula, options = DESIGNS[name]
    text = str(ak.anova(formula, ak.example(name), language=language, **options).apa())
    assert bool(re.search("[가-힣]", text)) == (language == "ko")
    printed = PRINTED_TEST.findall(text)
    assert printed
    for symbol, df1, df2, statistic, relation, p in printed:
        degrees = [float(df) for df in (df1, df2) if df]
        size = float(statistic.lstrip("-−"))
        least, most = (TAILS[symbol](max(size + step, 0), *degrees) for step in (0.005, -0.005))
        rounding = 0.6 * 10.0 ** -len(p.partition(".")[2])  # a little over half a unit, since df are rounded too
        if relation != ">":
            assert least <= float(p) + (rounding if relation == "=" else 0)
        if relation != "<":
            assert most >= float(p) - rounding
