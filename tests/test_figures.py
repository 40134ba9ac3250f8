"""What figures draw, against values derived from the data."""

import io

import matplotlib as mpl
import matplotlib.style
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from scipy import stats
from support import FAULTS, close

import anovakit as ak
from anovakit.api.pictures import main_picture, picture_of
from anovakit.document.naming import Naming
from anovakit.document.wording import Wording

TOXIN = ak.example("toxin")


@pytest.fixture(scope="module")
def toxin():
    return ak.anova("y ~ group", TOXIN, method="classical")


@pytest.fixture(scope="module")
def trial():
    return ak.anova("score ~ group * time", ak.example("therapy"), subject="id")


def half_bars(figure):
    return [np.ptp(bar[:, 1]) / 2 for bar in figure.axes[0].containers[-1].lines[2][0].get_segments()]


def texts(figure):
    return [text.get_text() for text in figure.axes[0].texts]


def bracket_widths(figure):
    axes = figure.axes[0]
    return [np.ptp(line.get_xdata()) for line in axes.lines if line.get_transform() is axes.get_xaxis_transform()]


@pytest.mark.parametrize("kind", ["points", "bar", "box", "violin"])
@pytest.mark.parametrize(("error", "statistic"), [("sd", "std"), ("se", "sem")])
def test_error_bars_are_those_of_the_data(toxin, kind, error, statistic):
    figure = toxin.plot(kind=kind, error=error)
    close(half_bars(figure), TOXIN.groupby("group", observed=True).y.agg(statistic))
    assert f"± 1 {error.upper()}" in figure.caption


def test_within_subject_bars_of_two_conditions_are_the_paired_interval_over_root_two():
    wide = ak.example("recall")
    figure = ak.anova("words ~ day", wide, wide=["day0", "day1"], within="day").plot(error="within")
    low, high = stats.ttest_rel(wide.day0, wide.day1).confidence_interval()
    close(half_bars(figure), [(high - low) / 2 / np.sqrt(2)] * 2)


def test_a_box_uses_every_value_though_the_points_are_a_sample():
    data = pd.DataFrame({"g": ["a", "b"] * 4000, "y": np.random.default_rng(0).normal(size=8000)})
    boxes = ak.anova("y ~ g", data).plot(kind="box").axes[0].patches
    drawn = [np.unique(box.get_path().vertices[:4, 1]) for box in boxes]
    close(np.ravel(drawn), data.groupby("g").y.quantile([0.25, 0.75]))


def test_marks_against_a_control_are_dunnetts(toxin):
    control, *others = (values for _, values in TOXIN.groupby("group", observed=True).y)
    p = stats.dunnett(*others, control=control).pvalue
    assert texts(toxin.plot(control="Ctrl", stars=True)) == ["*" * sum(one < [0.05, 0.01, 0.001]) for one in p]
    assert sorted(texts(toxin.plot(control="Ctrl", letters=True))) == ["a", "b", "b", "b"]


def test_grouped_brackets_compare_the_groups_unless_the_control_is_a_time(trial):
    between = bracket_widths(trial.plot(kind="bar", brackets=True))
    over_time = bracket_widths(trial.plot(kind="bar", control="before"))
    assert between and over_time and max(between) < 0.5 < min(over_time)


@pytest.mark.parametrize("kind", ["points", "bar", "box", "violin"])
@pytest.mark.parametrize("marks", ["brackets", "letters"])
def test_marks_stay_above_the_data_on_a_log_axis(kind, marks):
    data = pd.read_csv(FAULTS / "three_decades.csv")
    figure = ak.anova("y ~ g", data, method="classical").plot(kind=kind, error="sd", **{marks: True})
    (axes,) = figure.axes
    axes.set_yscale("log")
    figure.draw_without_rendering()
    bottom, top = np.log(axes.get_ylim())
    low, high = (np.log([data.y.min(), data.y.max()]) - bottom) / (top - bottom)
    assert 0 < low < 0.1 and 0.7 < high < min(text.get_position()[1] for text in axes.texts)
    assert all(text.get_parse_math() for text in [axes.yaxis.label, *axes.get_yticklabels()])


def test_bars_of_an_ancova_are_its_adjusted_means():
    report = ak.anova("after ~ diet + before", ak.example("diets"))
    figure, means = report.plot(kind="bar", error="se"), report.means("diet")
    close([bar.get_height() for bar in figure.axes[0].patches], means["mean"])
    close(half_bars(figure), means["se"])


def test_marks_show_on_a_dark_background(toxin):
    with matplotlib.style.context("dark_background"):
        (axes,) = toxin.plot(letters=True).axes
    assert {to_hex(artist.get_color()) for artist in [*axes.texts, axes.containers[0].lines[0]]} == {"#ffffff"}


def test_vector_files_keep_their_text_and_leave_the_settings(toxin, tmp_path):
    before = dict(mpl.rcParams)
    figure, pdf = toxin.plot(letters=True), io.BytesIO()
    figure.savefig(tmp_path / "f.svg")
    figure.savefig(pdf, format="pdf")
    svg = (tmp_path / "f.svg").read_text(encoding="utf-8")
    assert ">Ctrl</text>" in svg and "share no letter" in figure.get_supxlabel().replace("\n", " ")
    assert b"/FontFile2" in pdf.getvalue() and b"/Type3" not in pdf.getvalue()
    assert dict(mpl.rcParams) == before


def test_pictures_carry_a_caption_in_the_users_words(toxin):
    picture = main_picture(toxin._result, Wording(naming=Naming({"y": "survival", "group": "toxin"})), for_paper=True)
    assert picture.caption.startswith("Survival by toxin.")
    assert int.from_bytes(picture.png[16:20], "big") == pytest.approx(300 * toxin.plot().get_figwidth(), abs=1)
    figure = toxin.plot(stars=True)
    assert "Tukey" in picture_of(figure).caption and figure.get_supxlabel()
    assert picture_of(Figure()).caption == ""


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"error": "within"}, "within-subject"), ({"kind": "pie"}, "kind"), ({"control": "none"}, "Ctrl")],
)
def test_bad_options_are_refused_with_their_cause(toxin, options, cause):
    with pytest.raises(ak.AnovakitError, match=cause):
        toxin.plot(**options)
