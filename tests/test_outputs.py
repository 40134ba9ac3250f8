"""Text, files, figures and the command line."""

import html
import json
import re
import shutil
import subprocess
import sys
from unittest import mock

import docx
import matplotlib as mpl
import numpy as np
import openpyxl
import pytest
from markdown_it import MarkdownIt
from matplotlib.figure import Figure
from scipy import stats
from support import FAULTS, close, crossed, frame, reference, repeated, require_r
from wcwidth import wcswidth

import anovakit as ak
from anovakit.cli import main

LABELS = ["<script>", "=1+1", "50%_a&b", "a|b", "$x$", '"); q("', "\\input{x}", "[1]*b*"]
REPORTS = {
    "one-way": lambda: ak.anova("y ~ group", ak.example("toxin")),
    "welch": lambda: ak.anova("length ~ machine", ak.example("machines")),
    "kruskal": lambda: ak.anova("minutes ~ clinic", ak.example("waiting")),
    "factorial": lambda: ak.anova("y ~ a * b", crossed(a=3, b=2, n=[5, 7, 6, 7, 5, 6]), ss_type=3, method="classical"),
    "ancova": lambda: ak.anova("log(y) ~ a * center(x)", crossed(a=3, n=12), method="hc3"),
    "regression": lambda: ak.regress("yield ~ clusters", ak.example("grapes")),
    "friedman": lambda: ak.anova("y ~ t", repeated(t=4), subject="id", method="friedman"),
    "three-way mixed": lambda: ak.anova(
        "y ~ g * t * u", repeated(t=3, u=2), subject="id", within=["t", "u"], correction="gg", method="classical"
    ),
    "welch-james": lambda: ak.anova("y ~ g * t", repeated(n=[9, 15], t=3), subject="id"),
    "box": lambda: ak.anova("y ~ g * t", repeated(n=[4, 7], t=6), subject="id"),
    "clustered": lambda: ak.anova("y ~ g * t + x", repeated(n=[9, 15], t=3), subject="id", method="cr2"),
    "small-sample hc3": lambda: ak.anova("y ~ a * x", crossed(a=3, n=12), method="hc3", df_method="satterthwaite"),
    "growth": lambda: ak.anova("y ~ g * t + (t|id)", FAULTS / "growth.csv"),
    "doses": lambda: ak.anova("y ~ dose", FAULTS / "dose_units.csv", method="welch"),
    "tied ranks": lambda: ak.anova("y ~ t", repeated(t=4).round(1), subject="id", method="friedman"),
    "logistic": lambda: ak.anova("y ~ a + x", frame(reference("events")["designs"]["ancova"]["data"])),
    "rates": lambda: ak.anova(
        "y ~ a * b", frame(reference("events")["designs"]["overdispersed_counts"]["data"]), exposure="n"
    ),
    "split plot": lambda: ak.anova("harvest ~ irrigation * variety + (1|block/irrigation)", ak.example("field")),
    "dropouts": lambda: ak.anova(
        "y ~ g * t", repeated(n=[20, 20], t=3).drop(index=[2, 5, 8, 70]), subject="id", ss_type=3
    ),
}


@pytest.fixture(scope="module")
def hostile():
    data = crossed(a=len(LABELS)).assign(a=np.repeat(LABELS, 5), y=lambda d: d.y + np.arange(40) // 5)
    return ak.anova("`<b>$y$` ~ `=a_1`", data.rename(columns={"a": "=a_1", "y": "<b>$y$"}), method="classical")


@pytest.mark.parametrize("name", REPORTS)
def test_each_p_in_apa_follows_from_the_statistic_beside_it(name):
    report = REPORTS[name]()
    tests = re.findall(r"(F|H|χ²)\(([\d.]+)(?:, ([\d.]+))?\) = ([\d.]+), p ([=<>]) ([\d.]+\d)", report.apa())
    assert len(tests) >= len(report.table) and "no difference" not in report.apa()
    for symbol, df1, df2, statistic, relation, p in tests:
        ends = np.maximum(float(statistic) + np.array([0.005, -0.005]), 0)
        low, high = stats.f.sf(ends, float(df1), float(df2)) if symbol == "F" else stats.chi2.sf(ends, float(df1))
        assert {"=": low - 1e-3 <= float(p) <= high + 1e-3, "<": low < float(p), ">": high > float(p)}[relation]


def test_apa_gives_directions_and_methods_gives_the_record():
    report = ak.anova("y ~ group", ak.example("toxin").reindex(range(20)))
    assert (
        "F(3, 15) = 26.09, p < .001" in report.apa("group")
        and "for T2 than for Ctrl (difference = 19.83" in report.apa()
    )
    assert all(
        part in report.methods() for part in ("Of 20 observations, 1 was excluded", "Levene", "Tukey", "statsmodels 0.")
    )
    assert "method=" not in report.methods()


@pytest.mark.parametrize("name", REPORTS)
def test_every_design_has_every_format(name, tmp_path):
    report = REPORTS[name]()
    statistic = f"{report.table.statistic[0]:.2f}"
    for suffix in (".txt", ".md", ".tex", ".html"):
        assert statistic in report.save(tmp_path / f"r{suffix}").read_text(encoding="utf-8")
    stored = json.loads(report.save(tmp_path / "r.json").read_text(encoding="utf-8"), parse_constant=pytest.fail)
    assert stored["table"][0]["statistic"] == report.table.statistic[0]
    close(openpyxl.load_workbook(report.save(tmp_path / "r.xlsx"))["table"]["C2"].value, report.table.statistic[0])
    assert report._repr_html_().count("<img") == 1 and len(report.model.params) >= len(report.coefficients)


def test_text_fits_100_columns_with_hangul_aligned():
    data = (
        crossed(a=3, n=9)
        .replace({"a1": "대조군", "a2": "아주 긴 이름의 처치 집단 " * 5, "a3": "x" * 130})
        .rename(columns={"a": "집단"})
    )
    lines = str(ak.anova("y ~ 집단", data)).splitlines()
    assert max(map(wcswidth, lines)) <= 100
    assert len({wcswidth(line) for line in lines[lines.index("Observed y") :][:12] if line.endswith("]")}) == 1


def test_labels_stay_text_in_html_and_markdown(hostile):
    for page in (hostile.to_html(), MarkdownIt("commonmark").enable("table").render(hostile.to_markdown())):
        cells = {html.unescape(re.sub("</?span>", "", cell)) for cell in re.findall(r"<td[^>]*>(.*?)</td>", page)}
        assert set(LABELS) <= cells and "<script" not in page and "<b>" not in page


def test_labels_stay_text_in_word_and_excel(hostile, tmp_path):
    file = docx.Document(hostile.save(tmp_path / "r.docx"))
    assert set(LABELS) <= {cell.text for table in file.tables for cell in table.columns[0].cells}
    assert len(file.inline_shapes) == 2
    cells = [cell for page in openpyxl.load_workbook(hostile.save(tmp_path / "r.xlsx")) for row in page for cell in row]
    assert set(LABELS) <= {cell.value for cell in cells} and "f" not in {cell.data_type for cell in cells}


def test_labels_stay_text_in_latex_and_r(hostile):
    assert all(
        text in hostile.to_latex() for text in (r"50\%\_a\&b", r"\$x\$", r"\textbackslash{}input\{x\}", r"\toprule")
    )
    assert r'"\"); q(\""' in hostile.to_r() and "<b>" not in re.sub(r'"(?:[^"\\]|\\.)*"', "", hostile.to_r())


@pytest.mark.skipif(not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="LaTeX is not installed")
def test_latex_compiles_with_its_labels(hostile, tmp_path):
    subprocess.run(
        ["pdflatex", "-halt-on-error", hostile.save(tmp_path / "r.tex").name],
        cwd=tmp_path,
        check=True,
        capture_output=True,
    )
    text = subprocess.run(["pdftotext", "r.pdf", "-"], cwd=tmp_path, capture_output=True, text=True).stdout
    assert [label for label in LABELS if label not in text] == []


@pytest.mark.parametrize("name", [*REPORTS, "hostile"])
def test_the_r_script_gives_our_numbers(name, hostile, tmp_path):
    require_r()
    report = hostile if name == "hostile" else REPORTS[name]()
    output = subprocess.run(
        ["Rscript", report.save(tmp_path / "r.R")], capture_output=True, text=True, check=True
    ).stdout
    numbers = np.array(re.findall(r"\d+\.\d+(?:e[-+]\d+)?", output), dtype=float)
    for statistic in report.table.statistic:
        assert np.isclose(numbers, statistic, rtol=1e-3 if report.table.test[0] == "mixed" else 1e-5, atol=6e-6).any()
    for shown in report.to_dict()["follow_ups"]:
        if f"Not printed: the {shown['kind'].replace('_', ' ')}" not in report.to_r():
            for row in shown["rows"]:
                assert row["p"] < 1e-3 or np.isclose(numbers, row["p"], rtol=0.03, atol=1e-4).any()


def test_figures_keep_labels_as_text_and_leave_matplotlib_alone(hostile):
    before = dict(mpl.rcParams)
    for figure in (hostile.plot(letters=True), hostile.plot_posthoc(control="$x$"), hostile.plot_diagnostics()):
        figure.canvas.draw()
        texts = [text for text in figure.findobj(mpl.text.Text) if "$x" in text.get_text()]
        assert isinstance(figure, Figure) and texts and all(r"\$x\$" in text.get_text() for text in texts)
    assert dict(mpl.rcParams) == before


def test_the_figure_shows_the_models_means_on_given_axes():
    report, figure = REPORTS["one-way"](), Figure()
    assert report.plot(brackets=True, ax=figure.subplots()) is figure
    close(figure.axes[0].containers[0].lines[0].get_ydata(), report.means("group")["mean"])
    assert len(figure.axes[0].texts) == (report.posthoc("group").p < 0.05).sum()
    assert len(REPORTS["three-way mixed"]().plot().axes) == 2
    assert ak.power(groups=4, f=0.25, power=0.8).plot().axes[0].get_xlabel() == "n per group"


def test_a_failed_save_leaves_the_old_file_and_nothing_else(tmp_path):
    report, path = REPORTS["one-way"](), tmp_path / "r.md"
    path.write_text("old")
    with (
        mock.patch("os.replace", side_effect=OSError(28, "No space left")),
        pytest.raises(ak.AnovakitError, match="No space"),
    ):
        report.save(path)
    with mock.patch.dict(sys.modules, docx=None), pytest.raises(ak.AnovakitError, match="pip install python-docx"):
        report.save(tmp_path / "r.docx")
    with pytest.raises(ak.AnovakitError, match=r"\.docx"):
        report.save(tmp_path / "r.pdf")
    assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_the_saved_page_in_a_browser(hostile, tmp_path):
    from playwright.sync_api import sync_playwright

    address, requests = hostile.save(tmp_path / "r.html").as_uri(), []
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags).new_page(
            viewport={"width": 380, "height": 800}
        )
        page.on("request", lambda request: requests.append(request.url))
        page.goto(address)
        assert page.locator("table").count() >= 5 and set(LABELS) <= set(page.locator("td").all_inner_texts())
        assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True, True]
        assert page.evaluate("document.documentElement.scrollWidth") == 380
    assert [url for url in requests if not url.startswith("data:")] == [address]


def test_the_command_line(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ak.example("recall").to_csv("wide.csv", index=False, sep=";", decimal=",")
    ak.example("toxin").to_csv("toxin.csv", index=False)

    def run(*arguments, code=0):
        assert main(list(arguments)) == code
        return capsys.readouterr()[bool(code)]

    assert "F(3, 15) = 26.09" in run("demo")
    assert "Dunnett" in run("anova", "y ~ group", "toxin.csv", "--control", "Ctrl")
    assert json.loads(run("regress", "y ~ group", "toxin.csv", "--json"))["fit"]["n"] == 19
    assert "a × b" in run(
        "anova", "y ~ a * b", "wide.csv", "--wide", "day0,day1,day3,day7", "--within", "a=p,q", "--within", "b=r,s"
    )
    assert run("anova", "y ~ day", "wide.csv", "--wide", "day0", "day1", "-o", "r.html") == "Saved r.html\n"
    assert "n = 45 per group" in run("power", "--groups", "4", "--f", "0.25", "--power", "0.8")
    assert "Did you mean `group`" in run("anova", "y ~ grop", "toxin.csv", code=2)
    assert "no file" in run("anova", "y ~ group", "absent.csv", code=2)
    shutil.copy("toxin.csv", "toxin.txt")
    assert "is the data file" in run("anova", "y ~ group", "toxin.txt", "-o", "toxin.txt", code=2)


def test_help_loads_no_library():
    script = "import sys, anovakit.cli; anovakit.cli._parser().format_help(); print('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "False\n"


def test_a_report_never_replaces_the_file_that_its_data_came_from(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "data.xlsx"
    ak.example("toxin").to_excel(path, index=False)
    (tmp_path / "link.xlsx").symlink_to(path)
    before = path.read_bytes()
    for data in ("data.xlsx", ak.read("data.xlsx").query("y > 11")):
        for target in (path, "./data.xlsx", "link.xlsx"):
            with pytest.raises(ak.AnovakitError, match="is the data file"):
                ak.anova("y ~ group", data).save(target)
    assert path.read_bytes() == before
