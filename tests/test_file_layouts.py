"""The layouts and formats that people keep, and that a file's length never changes its meaning."""

import gzip
import io
import time
from unittest import mock

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import FAULTS, close, crossed, repeated

import anovakit as ak
from anovakit import limits
from anovakit.cli import main
from anovakit.io import delimited, layout

DATA = crossed(a=2, n=6)[["a", "y"]]
EXPECTED = ak.anova("y ~ a", DATA).classical.F
GROUPS = ["Control", "Drug A", "Drug B", "A+B"]


@pytest.mark.parametrize(("name", "label"), [("portuguese_cp1252", "Irrigação"), ("korean_cp949", "똠양꿍")])
def test_encodings_are_found(name, label):
    assert ak.read(FAULTS / f"{name}.csv").iloc[0, 0] == label


@pytest.mark.parametrize(
    ("labels", "encoding"),
    [
        (("süß", "sauer"), "cp1252"),
        (("对照组", "实验组"), "gbk"),
        (("對照組的學生", "實驗組的學生"), "big5"),
        (("контроль", "опыт"), "cp1251"),
    ],
)
def test_other_encodings(labels, encoding):
    text = DATA.assign(a=np.repeat(labels, 6)).round(1).to_csv(index=False)
    assert tuple(ak.read(io.BytesIO(text.encode(encoding))).a.unique()) == labels


@pytest.mark.parametrize(
    ("name", "options", "rows"),
    [
        ("summary_row_unlabelled", {"wide": ["a", "b"]}, [12]),
        ("summary_rows_german", {"wide": ["a", "b"]}, [12, 13]),
        ("summary_rows_inside", {}, [7, 8, 14, 15]),
    ],
)
def test_summary_rows_are_found_by_their_arithmetic(name, options, rows):
    with pytest.raises(ak.AnovakitError, match="looks like a summary") as error:
        ak.anova("y ~ g", FAULTS / f"{name}.csv", **options)
    assert f"skip_rows={rows}" in str(error.value)
    assert ak.anova("y ~ g", ak.read(FAULTS / f"{name}.csv", skip_rows=rows), **options).fit.n == 10


@pytest.mark.parametrize("name", ["side_summary.xlsx", "side_legend.xlsx", "spaces.txt"])
def test_the_table_is_found(name):
    for data in (FAULTS / name, ak.read(FAULTS / name)):
        close(ak.anova("y ~ group", data).classical.F, ak.anova("y ~ group", FAULTS / "two_sheets.xlsx").classical.F)


def test_a_header_that_spans_columns_is_refused():
    with pytest.raises(ak.AnovakitError, match=r"span several columns \(WT, KO\)"):
        ak.read(FAULTS / "two_header_rows.xlsx")


def test_one_column_for_each_group():
    path = FAULTS / "column_per_group.xlsx"
    lists = {name: values.dropna().tolist() for name, values in ak.read(path).items()}
    for data in (path, lists):
        report = ak.anova("y ~ drug", data, wide=GROUPS, between="drug")
        close(report.classical.F, 61.71, atol=5e-3)
        assert report.descriptives.drug.tolist() == GROUPS and not any("left out" in note for note in report.notes)
    with pytest.raises(ak.AnovakitError, match='between="drug"'):
        ak.anova("y ~ drug", path, wide=GROUPS)


def test_percent_and_currency_cells_are_numbers():
    close(ak.anova("rate ~ group", FAULTS / "percent_outcome.csv").classical.F, 36.96, atol=5e-3)
    assert ak.anova("y ~ x", FAULTS / "percent_predictor.csv").classical.df[0] == 1
    assert ak.read(io.StringIO('g,y\na,$16\nb,"$1,200.50"\nb,-$3\n')).y.tolist() == [16, 1200.5, -3]


def test_a_survey_export_and_a_comment_on_two_lines():
    close(ak.anova("Q1 ~ arm", FAULTS / "survey_export.csv").classical.F, 13.5)
    assert ak.read(FAULTS / "two_line_comment.csv").Comments[4] == "Hi,\nit was fine, thanks"


def test_aligned_text_may_have_spaces_in_its_labels():
    text = "treatment     y\nlow dose    1.5\nhigh dose  12.5\n"
    assert ak.read(io.StringIO(text)).values.tolist() == [["low dose", 1.5], ["high dose", 12.5]]


def test_the_sheet_can_be_named_at_the_door():
    path = FAULTS / "two_sheets.xlsx"
    close(
        ak.anova("y ~ group", path, sheet="second").classical.F,
        ak.anova("y ~ group", ak.read(path, sheet=1)).classical.F,
    )
    assert ak.anova_many("~ group", path, ["y"], sheet="second").p[0] != ak.anova_many("~ group", path, ["y"]).p[0]


@pytest.mark.parametrize("suffix", [".csv.gz", ".csv.zip", ".feather", ".xpt"])
def test_other_formats(suffix, tmp_path):
    path = tmp_path / f"data{suffix}"
    if suffix == ".xpt":
        pyreadstat.write_xport(DATA, path)
    else:
        (DATA.to_feather if suffix == ".feather" else DATA.to_csv)(path)
    close(ak.anova("y ~ a", path).classical.F, EXPECTED)


def test_standard_input(capsys):
    with mock.patch("sys.stdin", io.TextIOWrapper(io.BytesIO(DATA.to_csv().encode()))):
        assert main(["anova", "y ~ a", "-"]) == 0
    assert f"{EXPECTED[0]:.2f}" in capsys.readouterr().out


def test_a_file_that_unpacks_past_the_limit_is_refused(tmp_path):
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(b"1,2\n" * 10_000))
    with mock.patch.object(limits, "UNPACKED_BYTES", 1_000), pytest.raises(ak.AnovakitError, match="Unpack"):
        ak.read(tmp_path / "a.csv.gz")


def test_what_a_workbook_does_not_show_is_said(tmp_path):
    book = openpyxl.Workbook()
    page = book.active
    for row in [["a", "y"], *DATA.values.tolist(), ["#REF!", 1.0], ["a1", "=B2+1"]]:
        page.append(row)
    page["A2"] = "a1_x000D_"
    page.row_dimensions[3].hidden = True
    page["C1048576"].number_format = "0.00"
    book.save(tmp_path / "a.xlsx")
    start = time.perf_counter()
    report = ak.anova("y ~ a", tmp_path / "a.xlsx")
    assert time.perf_counter() - start < 5
    close(report.classical.F, EXPECTED)
    notes = " ".join(report.notes)
    assert "Row 3 of the sheet is hidden" in notes and "B15 has no saved value" in notes and "#REF! in a" in notes


def test_value_labels_keep_their_numbers_through_a_merge(tmp_path):
    data = pd.DataFrame({"id": range(8), "g": [1, 2] * 4, "y": [1, 2, 1, 5, 2, 5, 1, 2]})
    pyreadstat.write_sav(data, tmp_path / "a.sav", variable_value_labels={"y": {1: "bad", 2: "fair", 5: "good"}})
    merged = ak.read(tmp_path / "a.sav").merge(pd.DataFrame({"id": np.arange(8.0), "z": 0}))
    close(ak.anova("y ~ g", merged).classical.F, ak.anova("y ~ g", data).classical.F)


@pytest.mark.parametrize("encoding", ["cp1252", "cp949"])
def test_a_report_prints_under_a_windows_code_page(encoding):
    with mock.patch("sys.stdout", io.TextIOWrapper(io.BytesIO(), encoding)):
        print(ak.anova("y ~ a", DATA), ak.power(groups=2, f=0.3, power=0.8))
        assert "?" not in str(ak.anova("y ~ a", DATA))


@pytest.mark.parametrize(
    ("typed", "ours"),
    [
        ("log1p(y) ~ factor(g) + (x||t)", "log(y + 1) ~ C(g) + (1|t) + (0 + x|t)"),
        ("y ~ as.factor(g) + scale(x)", "y ~ g + standardize(x)"),
    ],
)
def test_formulas_as_r_users_type_them(typed, ours):
    data = repeated(t=8)
    close(ak.anova(typed, data).table.p, ak.anova(ours, data).table.p, rtol=1e-5)


def test_scale_is_rs_and_error_is_translated():
    data = crossed(a=2)
    close(ak.regress("y ~ scale(x)", data).coefficients.estimate[1], np.polyfit(data.x, data.y, 1)[0] * data.x.std())
    with pytest.raises(ak.AnovakitError, match='subject="id"'):
        ak.anova("y ~ t + Error(id/t)", repeated(t=2))


ODD = [
    "",
    "NA",
    '"NA"',
    "N/A",
    ".",
    "Total",
    "1.10",
    "1.1",
    "1.024",
    "980",
    "007",
    "x",
    '"',
    '5"',
    " 7 ",
    "1,5",
    "1e3",
    "5%",
]
COLUMNS = {
    "labels": st.sampled_from(["a", "b", "None", '"c,d"']),
    "ids": st.sampled_from([str(10**18 + i) for i in range(4)]),
    "items": st.sampled_from(["1.1", "1.10", "1.2"]),
    "whole": st.integers(0, 999).map(str),
    "measured": st.integers(-9999, 9999).map(lambda number: f"{number / 100:.2f}"),
}


@st.composite
def csv_texts(draw):
    kinds = draw(st.lists(st.sampled_from(list(COLUMNS)), min_size=2, max_size=4))
    rows = [[draw(COLUMNS[kind]) for kind in kinds] for _ in range(16)]
    for row, column, cell in draw(
        st.lists(st.tuples(st.integers(9, 15), st.integers(0, 1), st.sampled_from(ODD)), max_size=2)
    ):
        rows[row][column] = cell
    return "\n".join(map(",".join, ["abcd"[: len(kinds)], *rows])) + draw(st.sampled_from(["", "\n", "\n\n"]))


def table_or_refusal(text):
    try:
        return ak.read(io.StringIO(text))
    except ak.AnovakitError as error:
        return str(error).split("(")[0]  # each parser has its own words for an open quotation mark


@settings(max_examples=300, deadline=None, derandomize=True)
@given(text=csv_texts(), few_values=st.sampled_from([0, 50]))
@mock.patch.object(layout, "HEAD_ROWS", 8)
def test_a_long_file_reads_as_a_short_one(text, few_values):
    short = table_or_refusal(text)
    with mock.patch.multiple(delimited, SHORT_ROWS=8, _FEW_VALUES=few_values):
        long = table_or_refusal(text)
    if isinstance(short, str):
        assert short == long
    else:
        pd.testing.assert_frame_equal(short, long)


def test_values_that_repeat_in_a_long_file_keep_their_spelling():
    rows = "007,1.1,TRUE,1,2.5\n012,1.10,FALSE,5,\n" * delimited.SHORT_ROWS
    table = ak.read(io.StringIO(f"id,item,passed,rating,dose\n{rows}"))
    expected = {"id": ["007", "012"], "item": ["1.1", "1.10"], "passed": ["TRUE", "FALSE"], "rating": [1, 5]}
    assert table.drop(columns="dose").tail(2).to_dict("list") == expected
    assert table["dose"].agg(["count", "max"]).tolist() == [delimited.SHORT_ROWS, 2.5]
