"""Labels, follow-ups as text, and documents for a paper."""

import pickle
import re
import zipfile

import docx
import numpy as np
import pandas as pd
import polars as pl
import pyreadstat
import pytest
from support import close

import anovakit as ak
from anovakit.cli import main

TOXIN = ak.example("toxin")
NAMED = {"labels": {"y": "liver damage"}, "levels": {"group": {"T1": "toxin 1", "Ctrl": "control"}}}


def word_text(path):
    file = docx.Document(path)
    cells = (cell.text for table in file.tables for row in table.rows for cell in row.cells)
    return "\n".join([*(paragraph.text for paragraph in file.paragraphs), *cells])


def test_labels_are_shown_and_frames_keep_the_datas_names():
    report = ak.anova("y ~ group", TOXIN, **NAMED)
    assert "liver damage was higher for toxin 1 than for control" in report.apa()
    assert "Ctrl" not in str(report)
    assert report.means().group.tolist() == ["T1", "Ctrl", "T2", "T3"]
    assert report.means()["mean"].tolist() == pytest.approx(TOXIN.groupby("group").y.mean().iloc[[1, 0, 2, 3]].tolist())


def test_a_lazy_frame_takes_the_order_too():
    lazy = pl.from_pandas(TOXIN.astype({"group": str})).lazy()
    close(ak.anova("y ~ group", lazy, **NAMED).means()["mean"], ak.anova("y ~ group", TOXIN, **NAMED).means()["mean"])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"levels": {"group": ["T1", "Ctlr"]}}, "Ctlr"),
        ({"levels": {"group": {"T1": "toxin", "T2": "toxin"}}}, "alike"),
        ({"levels": ["T1"]}, "dict by factor"),
        ({"labels": {"z": "damage"}}, "labels"),
        ({"language": "fr"}, "language"),
    ],
)
def test_a_mistake_in_the_names_is_refused(arguments, cause):
    with pytest.raises(ak.AnovakitError, match=cause):
        ak.anova("y ~ group", TOXIN, **arguments)


def test_an_spss_files_short_labels_are_the_default(tmp_path):
    labels = {"y": "liver damage", "group": "Which of the following substances was this animal given?"}
    pyreadstat.write_sav(TOXIN.astype({"group": str}), tmp_path / "toxin.sav", column_labels=labels)
    assert "The effect of group on liver damage" in ak.anova("y ~ group", tmp_path / "toxin.sav").apa()


def test_a_follow_up_tells_every_row_and_what_is_derived_is_plain():
    pairs = ak.anova("y ~ group", TOXIN, **NAMED).posthoc()
    assert isinstance(pairs, ak.Table) and type(pairs.round(2)) is type(pairs.head(2)) is pd.DataFrame
    told = re.findall(r"difference = (-?[\d.]+),", pickle.loads(pickle.dumps(pairs)).apa())
    assert [*map(float, told)] == pairs.estimate.round(2).tolist()
    pairs["p"] = 0.5
    with pytest.raises(ak.AnovakitError, match="no longer"):
        pairs.apa()


def test_beta_and_vif_follow_from_the_correlations():
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 3)).cumsum(axis=1), columns=["x", "z", "y"])
    r = data.corr().to_numpy()
    betas = np.linalg.solve(r[:2, :2], r[:2, 2])
    line = next(line for line in str(ak.regress("y ~ x + z", data)).splitlines() if re.match(r"z .*\]", line))
    assert f"{betas[1]:.2f}".lstrip("0") in line.split() and line.endswith(f"{1 / (1 - r[0, 1] ** 2):.2f}")


def test_another_effect_size_can_be_told():
    # ω² = df1 (F - 1) / (df1 (F - 1) + N), with the textbook's F of 26.09
    assert "ω² = .80" in ak.anova("y ~ group", TOXIN).apa(effect_size="omega2")


def test_a_trials_manuscript_has_each_visit_and_neither_code_nor_ids(tmp_path):
    trial = ak.example("therapy").drop(index=[2, 5, 8, 70, 71, 119]).assign(id=lambda data: "P" + data.id.astype(str))
    path = ak.anova("score ~ group * time", trial, subject="id").save(tmp_path / "trial.docx", style="manuscript")
    text = word_text(path)
    assert not re.search(r'="|report\.|~|\bP\d', text) and "p\xa0<\xa0.001" in text
    visits = [[cell.text for cell in row.cells] for row in docx.Document(path).tables[2].rows[1:]]
    assert [row[:3] for row in visits] == [[time, "therapy", "waiting"] for time in ("before", "after", "follow-up")]
    with zipfile.ZipFile(path) as parts:
        assert re.search(r'compatibilityMode"[^>]*w:val="15"', parts.read("word/settings.xml").decode())
        assert re.search(r'descr="\w', parts.read("word/document.xml").decode())


@pytest.mark.parametrize("suffix", [".docx", ".html", ".tex", ".md", ".xlsx", ".txt"])
def test_one_document_holds_every_kind_of_part(suffix, tmp_path):
    report = ak.anova("y ~ group", TOXIN, labels={"y": "<b>damage</b>"})
    contrast = report.contrast("group", {"any toxin": [-3, 1, 1, 1]})
    path = ak.write(tmp_path / f"paper{suffix}", "# Aim\nWhy.", report, contrast, TOXIN.describe(), report.plot())
    if suffix == ".xlsx":
        text = str([sheet.values.tolist() for sheet in pd.read_excel(path, None, engine="openpyxl").values()])
    else:
        text = word_text(path) if suffix == ".docx" else path.read_text(encoding="utf-8")
    assert "any toxin" in text and "Why." in text and "37.83" in text  # 23 + 32.83 + 21 - 3 × 13
    assert suffix not in (".html", ".md", ".tex") or "<b>" not in text


def test_a_bad_part_leaves_no_file(tmp_path):
    with pytest.raises(ak.AnovakitError, match="not `int`"):
        ak.write(tmp_path / "paper.docx", "Text", 3)
    assert not list(tmp_path.iterdir())


def test_a_notebook_folds_all_but_the_result():
    first_screen, *folded = ak.anova("y ~ group", TOXIN)._repr_html_().split("<details>")
    assert "<img" in first_screen and "26.09" in first_screen and len(folded) >= 4


def test_large_amounts_have_separators():
    assert "1,300,000" in ak.anova("y ~ group", TOXIN.assign(y=TOXIN.y * 100_000)).apa()


def test_the_command_line_takes_labels_and_a_style(tmp_path):
    path = tmp_path / "paper.md"
    names = ["--label", "y=liver damage", "--levels", "group=Ctrl:control,T1"]
    assert main(["demo", *names, "--style", "manuscript", "-o", str(path)]) == 0
    assert "liver damage was higher for T1 than for control" in path.read_text(encoding="utf-8")


def test_a_contrasts_own_name_and_the_event_take_their_labels():
    report = ak.anova("y ~ group", TOXIN, **NAMED)
    assert "“toxin 1 - control”" in report.contrast("group", {"T1": 1, "Ctrl": -1}).apa()
    events = TOXIN.assign(y=np.arange(19) % 2)
    assert "y = cured" in ak.anova("y ~ group", events, levels={"y": {0: "ill", 1: "cured"}}).apa()
