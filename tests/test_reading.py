"""Files as people save them, and frames of every dtype, give the clean result or a message."""

import zipfile
from datetime import datetime
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
from openpyxl.chart import BarChart
from support import close

import anovakit as ak
from anovakit.io.read import as_frame, fingerprint, read_numbered, source_of

CLEAN = pd.DataFrame(
    {
        "group": np.repeat(["None", "low", "high"], 4),
        "score": [1001.5, 998.25, 1003, 999.5, 1010, 1012.5, 1009, 1015.75, 1200, 1190.5, 1185, 1210],
    }
)
TEXT = CLEAN.to_csv(index=False, lineterminator="\n")
EXPECTED = ak.anova("score ~ group", CLEAN).classical.F


def written(tmp_path, content, name="data.csv"):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def thousands(decimal, sep, mark):
    numbers = CLEAN.score.map("{:,.2f}".format).str.translate({ord(","): mark, ord("."): decimal})
    return CLEAN.assign(score=numbers).to_csv(index=False, sep=sep)


SAVED = {
    "semicolons and decimal commas": CLEAN.to_csv(index=False, sep=";", decimal=","),
    "tabs": CLEAN.to_csv(index=False, sep="\t"),
    "BOM and CRLF": TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
    "old Mac lines": TEXT.replace("\n", "\r"),
    "UTF-16": TEXT.encode("utf-16"),
    "title rows": "Pain study\nExported in May, by the lab\n\n" + CLEAN.assign(note="").to_csv(index=False),
    "a title as wide as the table": "Trial 7, spring\n" + TEXT,
    "metadata rows": "Author,Kim\nPlace,Seoul\n\n" + TEXT,
    "a header that starts with #": "#" + CLEAN.to_csv(),
    "a comment on two lines": CLEAN.assign(note=["late,\naverage"] + ["average"] * 11).to_csv(index=False),
    "padded title": "Pain study,\n,\n" + TEXT,
    "Excel's hint": "sep=;\n" + TEXT.replace(",", ";"),
    "empty rows and columns": "," + TEXT.replace("\n", ",,\n,,,\n,"),
    "spaces": TEXT.replace(",", " ,  ").replace("\n", " \n"),
    "quoted": CLEAN.to_csv(index=False, quoting=1),
    "header case": TEXT.replace("group,score", "Group,SCORE"),
    "full-width digits": TEXT.replace("1012.5", "１０１２．５"),
    "thousands": thousands(".", ",", ","),
    "European thousands": thousands(",", ";", "."),
    "spaced thousands": thousands(",", ";", "\u00a0"),
    "missing values": TEXT + "".join(f"low,{text}\n" for text in ("", "NA", "N/A", ".", "#N/A")) + "NA,5\n,6\n",
    "R's row names": '"group"\t"score"\n' + CLEAN.set_axis(range(1, 13)).to_csv(header=False, sep="\t"),
}


@pytest.mark.parametrize("way", SAVED)
def test_the_same_result_however_the_file_was_saved(way, tmp_path):
    path = written(tmp_path, SAVED[way])
    report = ak.anova("score ~ group", path)
    close(report.classical.F, EXPECTED)
    close(ak.anova("score ~ group", ak.read(path)).classical.F, EXPECTED)
    assert report.descriptives.group.tolist() == ["high", "low", "None"]


@pytest.mark.parametrize(
    ("encoding", "label"), [("cp949", "대조"), ("cp1252", "Contrôle"), ("cp1252", "5 µg"), ("utf-8", "é")]
)
def test_encodings(encoding, label, tmp_path):
    assert ak.read(written(tmp_path, TEXT.replace("None", label).encode(encoding))).group[0] == label


def test_overrides(tmp_path):
    path = written(tmp_path, "g;y\nдо;1.234\nпосле;2.345\n".encode("cp1251"))
    with pytest.raises(ak.AnovakitError, match="decimals or thousands"):
        ak.read(path, encoding="cp1251")
    assert ak.read(path, encoding="cp1251", sep=";", decimal=",").values.tolist() == [["до", 1234], ["после", 2345]]


def test_missing_values_are_counted_and_a_quoted_na_is_a_label(tmp_path):
    notes = " ".join(ak.anova("score ~ group", written(tmp_path, SAVED["missing values"])).notes)
    assert (
        "7 of 19 rows" in notes and "5 in score and 2 in group" in notes and "NA in group was read as missing" in notes
    )
    assert ak.anova("score ~ group", written(tmp_path, TEXT.replace("None", '"NA"'))).fit.n == 12


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TEXT.replace("1012.5", "1O12.5"), "row 7 has '1O12.5'"),
        *((TEXT.replace("low", slip, 1), "differ only in case") for slip in ("Low", "low.", "ｌｏｗ")),
        (CLEAN.iloc[:, [0, 1, 1]].to_csv(index=False), "duplicate column names"),
        (TEXT.replace("score", "score, in points"), "3 names, but the rows have 2 fields"),
        (TEXT.replace("1012.5", "1012,5"), "Row 7 .* more fields"),
        (TEXT + "Total,12835\n", r"skip_rows=\[14\]"),
        *((TEXT + row, "looks like a summary") for row in ("N,12\n", "Total (n=12),3\n")),
        ("id,group,score\n1,a,1\n2,a,2\n3,b,4\n4,b,5\n\n,all,3\n", "stands apart"),
        (TEXT + 'low,"12\n', "quotation mark"),
        ('group,score,note\na,1,x\na,2,"\nb,3,"\nb,4,x\n', "runs over the next rows"),
        ("group;item;score\na;1.1;1,250\na;1.2;1,020\nb;2.1;2,870\n", "decimals or thousands"),
        ("group\tscore\na\t950\na\t1.020\nb\t870\nb\t1.150\n", "decimals or thousands"),
        ("group,score\n", "no rows"),
        ("", "empty"),
        (b"PK\x03\x04\x00\x00\x00", "not text"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named(content, message, tmp_path):
    with pytest.raises(ak.AnovakitError, match=message):
        ak.anova("score ~ group", written(tmp_path, content))


@pytest.mark.parametrize("name", ["a.xlsx", "a.sav", "a.dta", "a.parquet"])
def test_a_damaged_file_is_named(name, tmp_path):
    with pytest.raises(ak.AnovakitError, match=f"{name} cannot be read"):
        ak.read(written(tmp_path, TEXT, name))


def test_a_typo_does_not_turn_a_measurement_into_a_factor():
    with pytest.raises(ak.AnovakitError, match="row 3 has '4,5x'"):
        ak.regress("score ~ x", CLEAN.assign(x=["1", "2", "3", "4,5x", *"56789", "10", "11", "12"]))


def test_repeated_measurements_stored_as_text_stay_a_slope():
    data = pd.DataFrame({"x": np.arange(200) % 20 + 20, "y": np.sin(np.arange(200))})
    close(ak.regress("y ~ x", data.astype(str)).classical.F, ak.regress("y ~ x", data).classical.F)
    for x in (data.x.mask(data.index < 2, "?"), data.x.astype(str)[:40] + " kg"):
        with pytest.raises(ak.AnovakitError, match="row 0 has"):
            ak.regress("y ~ x", data.assign(x=x))


@pytest.mark.parametrize(
    ("content", "names"),
    [
        (",g,y\nr0,a,NA\nr1,a,2\nr2,b,3\n", ["column 1", "g", "y"]),
        ("Doses\narm,0,7\na,1,2\nb,3,4\n", ["arm", "0", "7"]),
    ],
)
def test_headers_that_look_like_data(content, names, tmp_path):
    assert ak.read(written(tmp_path, content)).columns.tolist() == names


def test_item_numbers_stay_apart(tmp_path):
    path = written(tmp_path, CLEAN.assign(group=np.repeat(["1.1", "1.10", "1.2"], 4)).to_csv(index=False))
    assert ak.anova("score ~ group", path).descriptives.group.tolist() == ["1.1", "1.2", "1.10"]


def test_labels_that_differ_in_case_can_be_meant():
    cased = CLEAN.replace({"None": "Low"})
    for formula, data in [
        ("score ~ C(group)", cased),
        ("score ~ group", cased.astype({"group": "category"})),
        ("score ~ group", CLEAN.replace({"None": "AA", "low": "Aa", "high": "aa"})),
    ]:
        close(ak.anova(formula, data).classical.F, EXPECTED)


def test_composed_and_decomposed_labels_are_one():
    close(
        ak.anova("score ~ group", CLEAN.assign(group=["é", "e\u0301"] * 2 + [*CLEAN.group[4:]])).classical.F, EXPECTED
    )


@pytest.mark.parametrize(
    "levels",
    [
        ["t2", "t10", "T11"],
        ["-5", "0.5", "2"],
        ["-10 C", "0.25 C", "0.5 C"],
        ["12/2023", "01/2024", "02/2024"],
        ["30/01/2024", "02/02/2024", "01/03/2024"],
        ["12/30/2023", "1/2/2024", "1/15/2024"],
        ["Jan", "Feb", "Apr"],
    ],
)
def test_levels_come_in_natural_or_date_order(levels):
    assert (
        ak.anova("score ~ group", CLEAN.assign(group=np.repeat(levels[::-1], 4))).descriptives.group.tolist() == levels
    )


def test_a_code_for_missing_is_pointed_out():
    assert "score is -99 in row 4" in " ".join(ak.anova("score ~ group", CLEAN.replace({1010: -99})).notes)
    assert "99 in group" in " ".join(ak.anova("score ~ group", CLEAN.assign(group=np.repeat([1, 2, 99], 4))).notes)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        page = book.create_sheet(title)
        for row in rows:
            page.append(row)
    return book


def saved(book, tmp_path):
    path = tmp_path / "data.xlsx"
    book.save(path)
    return path


ROWS = [list(CLEAN), *CLEAN.values.tolist()]


def test_workbooks(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About this file"])
    page = book.create_sheet("Data")
    for row in [["Pain study"], [], list(CLEAN), *([g, str(y) if y > 1100 else y] for g, y in CLEAN.values)]:
        page.append(row)
    page.merge_cells("A4:A7")
    path = saved(book, tmp_path)
    for data in (path, ak.read(path, sheet="Data"), ak.read(path, sheet=1)):
        close(ak.anova("score ~ group", data).classical.F, EXPECTED)
    with pytest.raises(ak.AnovakitError, match="`Data`"):
        ak.read(path, sheet="data2")


def test_a_visible_sheet_goes_before_a_hidden_one_but_not_before_the_wanted_names(tmp_path):
    book = workbook(Empty=[], Old=ROWS, New=[["arm", "pain"], *ROWS[1:]])
    book["Old"].sheet_state = "hidden"
    book.create_chartsheet("Chart", 0).add_chart(BarChart())
    path = saved(book, tmp_path)
    assert list(ak.read(path)) == ["arm", "pain"]
    assert list(read_numbered(path, wanted=["group", "score"])) == ["group", "score"]
    assert list(ak.read(path, sheet=1)) == ["group", "score"]  # a chart has no position
    with pytest.raises(ak.AnovakitError, match="is empty"):
        ak.read(path, sheet="Empty")


def test_cells_keep_their_types_and_their_places_in_the_sheet(tmp_path):
    days = [datetime(2024, 1, 31), datetime(2024, 2, 1, 9, 30), datetime(2024, 2, 2)]
    rows = [[None, "dose", "day", None], [None, 1, days[0], 0.1], [None, "none", days[1], 2], [None, 2, days[2], 3]]
    table = read_numbered(saved(workbook(Data=[[], [], *rows]), tmp_path), wanted=["dose", "day"])
    assert list(table) == ["dose", "day", "column 4"]
    assert table.index.tolist() == [4, 5, 6]
    assert [str(dose) for dose in table.dose] == ["1", "none", "2"]
    assert table.day.dtype.kind == "M" and table.day.tolist() == days
    assert table["column 4"].tolist() == [0.1, 2, 3]


def test_an_na_error_cell_is_missing_and_any_other_is_named(tmp_path):
    path = saved(workbook(Data=[*ROWS, ["low", "#N/A"], ["#N/A", 5]]), tmp_path)
    report = ak.anova("score ~ group", path)
    close(report.classical.F, EXPECTED)
    assert "#N/A in group was read as missing" in " ".join(report.notes)
    path = saved(workbook(Data=[*ROWS, ["low", "#DIV/0!"]]), tmp_path)
    with pytest.raises(ak.AnovakitError, match="row 14 has '#DIV/0!'"):
        ak.anova("score ~ group", path)


def test_merged_codes_hold_for_their_rows_and_a_merged_measurement_counts_once(tmp_path):
    book = workbook(Data=[["group", "score"], [1, 4.5], [], [None, 6], [2, 7]])
    for cells in ("A2:A4", "A5:A6", "B2:B3"):  # the second runs past the last value
        book["Data"].merge_cells(cells)
    table = ak.read(saved(book, tmp_path))
    assert table.group.tolist() == [1, 1, 1, 2, 2]
    close(table.score, [4.5, np.nan, 6, 7, np.nan])


def test_a_sheet_with_excels_extensions_is_read_without_a_warning(tmp_path):
    validation = b'<extLst><ext uri="{CCE6A557-97BC-4b89-ADB6-D9C93CAAB3DF}"/></extLst></worksheet>'
    path = tmp_path / "validated.xlsx"
    with zipfile.ZipFile(saved(workbook(Data=ROWS), tmp_path)) as plain, zipfile.ZipFile(path, "w") as extended:
        for part in plain.namelist():
            extended.writestr(part, plain.read(part).replace(b"</worksheet>", validation))
    assert ak.read(path).values.tolist() == ROWS[1:]  # any warning fails a test


def test_a_separator_outside_ascii_is_read_without_a_warning(tmp_path):
    assert ak.read(written(tmp_path, TEXT.replace(",", "§")), sep="§").values.tolist() == ROWS[1:]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".dta", ".parquet"])
def test_every_frame_read_from_a_file_knows_its_source(suffix, tmp_path):
    path = tmp_path / f"data{suffix}"
    writers = {".csv": CLEAN.to_csv, ".xlsx": CLEAN.to_excel, ".dta": CLEAN.to_stata, ".parquet": CLEAN.to_parquet}
    writers[suffix](path)
    for frame in (ak.read(path), read_numbered(path, skip_rows=[3]), as_frame(path)):
        assert source_of(frame) == fingerprint(path)


@pytest.mark.parametrize("suffix", [".sav", ".dta"])
def test_value_labels_keep_their_code_order_and_their_numbers(suffix, tmp_path):
    data = pd.DataFrame({"g": [1, 1, 1, 2, 2, 2, 3, 3, 9], "y": [1, 2, 1, 2, 3, 3, 3, 2, 1]})
    labels = {"g": {1: "zero", 2: "low", 3: "high", 9: "refused"}, "y": {1: "bad", 2: "fair", 3: "good"}}
    path = tmp_path / f"data{suffix}"
    if suffix == ".sav":
        pyreadstat.write_sav(data, path, variable_value_labels=labels, missing_ranges={"g": [9]})
    else:
        pyreadstat.write_dta(data[:-1], path, variable_value_labels=labels)
    table = ak.anova("y ~ g", path).descriptives
    assert table.g.tolist() == ["zero", "low", "high"]
    close(table["mean"], [4 / 3, 8 / 3, 2.5])


def test_parquet(tmp_path):
    CLEAN.to_parquet(tmp_path / "data.parquet")
    close(ak.anova("score ~ group", tmp_path / "data.parquet").classical.F, EXPECTED)


CODES = pd.Series(np.repeat([1, 2, 3], 4))


@pytest.mark.parametrize(
    "group",
    [
        *(CLEAN.group.astype(kind) for kind in (object, "string", "string[pyarrow]", "category")),
        *(CODES.astype(kind) for kind in ("int8", "Int64", "float32", "int64[pyarrow]", object, "category")),
        pd.to_datetime(CODES, unit="D", utc=True),
        pd.to_datetime(CODES, unit="D").dt.date,
        pd.to_timedelta(CODES, unit="h"),
        pd.cut(CODES, 3),
        pd.Series([1, "1", 1.0, " 1", *"2222", *"xxxx"]),
    ],
    ids=lambda column: str(column.dtype),
)
def test_labels_of_any_dtype(group):
    report = ak.anova("score ~ group", CLEAN.assign(group=group))
    close(report.classical.F, EXPECTED)
    assert "Pairs of group" in str(report) and report.to_dict()["descriptives"][0]["n"] == 4


@pytest.mark.parametrize("kind", ["Float64", "float32", "float64[pyarrow]", object, str, "category", Decimal])
def test_numbers_of_any_dtype(kind):
    score = CLEAN.score.map(Decimal) if kind is Decimal else CLEAN.score.astype(kind)
    close(ak.anova("score ~ group", CLEAN.assign(score=score).reindex(range(13))).classical.F, EXPECTED)


def test_a_named_index_joins_a_frame_built_column_by_column_without_a_warning():
    data = pd.concat([CLEAN.score.rename(f"v{i}") for i in range(150)], axis=1).set_axis(CLEAN.group)
    assert as_frame(data).group.tolist() == CLEAN.group.tolist()
    assert "group" not in data


def test_any_index():
    for data in (
        CLEAN.set_axis([0] * 12),
        CLEAN.set_index("group"),
        CLEAN.set_index([CODES, CODES]),
        CLEAN.to_dict("list"),
    ):
        close(ak.anova("score ~ group", data).classical.F, EXPECTED)
