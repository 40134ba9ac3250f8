"""A delimited text file to a grid of text cells, numbered by line."""

import csv
import io
import re
from itertools import islice
from pathlib import Path

import pandas as pd

from ..errors import AnovakitError
from ..message import Message, message

QUOTED_NA = "\ue000"  # stands for a quoted "NA", which R writes for a label and never for a missing value
_ENCODINGS = ["utf-8", "euc_kr", "cp1252", "cp949"]  # each is stricter than the next
_SAMPLE = 60  # lines that decide the dialect


def read_text(path: Path, encoding: str | None) -> tuple[str, list[Message]]:
    from bs4.dammit import UnicodeDammit

    raw = path.read_bytes()
    try:
        decoded = UnicodeDammit(raw.decode(encoding).encode() if encoding else raw, user_encodings=_ENCODINGS)
    except (LookupError, UnicodeError) as error:
        raise AnovakitError(f"{path.name} cannot be read as {encoding}: {error}. Name another `encoding=`.") from None
    text, guess = decoded.unicode_markup, decoded.original_encoding or "utf"
    if text is None or "\0" in text:
        raise AnovakitError(
            f"{path.name} is not text in an encoding that can be recognised. If it is a workbook or an SPSS or "
            'Stata file, give it its own suffix; otherwise name the encoding, as in `encoding="utf-16-le"`.'
        )
    return text.lstrip("\ufeff").rstrip("\x1a"), [message("encoding", encoding=guess)] * (not guess.startswith("utf"))


def _separator(sample: str) -> str:
    present = [mark for mark in ",;\t|" if mark in sample] or [","]
    if len(present) == 1:
        return present[0]
    import clevercsv  # a fifth of a second, so only where there is a choice

    dialect = clevercsv.Sniffer().sniff(sample, delimiters=present)
    return (dialect and dialect.delimiter) or present[0]


def read_grid(path: Path, encoding: str | None, sep: str | None) -> tuple[pd.DataFrame, str, list[int], list[Message]]:
    """The cells, the separator, the number of fields on each of the first lines, and notes."""
    text, notes = read_text(path, encoding)
    if hint := re.match(r'"?sep=(.)"?[ \t]*(?=[\r\n])', text):  # Excel's own first line
        sep, text = sep or hint[1], text[hint.end() :]
    lines = list(islice(io.StringIO(text[:5_000_000], newline=None), _SAMPLE))
    if sep is None:
        sample = "".join(line for line in lines if line.strip() and not line.startswith("#"))
        sep = _separator(sample[:200_000])
    sep = "\t" if sep == "\\t" else sep
    if not isinstance(sep, str) or len(sep) != 1:
        raise AnovakitError(f'`sep` is one character, such as ";", not {sep!r}.')
    mark = re.escape(sep)
    if '"NA"' in text and re.search(rf'(?m)(^|{mark})[^"{mark}\n]+({mark}|$)', re.sub(r'"[^"]*"', '"', "".join(lines))):
        text = re.sub(rf'(?m)(?<![^{mark}\n\r])"NA"(?![^{mark}\n\r])', QUOTED_NA, text)
    try:
        fields = [len(row) for row in csv.reader(lines, delimiter=sep, skipinitialspace=sep != " ")]
        grid = pd.read_csv(
            io.BytesIO(text.encode()),
            sep=sep,
            header=None,
            names=range(max(fields, default=0) + 1),
            dtype=str,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except (pd.errors.ParserError, pd.errors.EmptyDataError, csv.Error) as error:
        cause = str(error).split("error: ")[-1].strip()
        raise AnovakitError(
            f"{path.name} is not a regular table ({cause}). Check that line for a stray {sep!r} or quotation mark."
        ) from None
    grid = grid.fillna("").set_axis(grid.index + 1)
    if '"' in text and len(grid) < text.count("\n") + (not text.endswith("\n")):
        _refuse_swallowed_rows(grid, path.name, sep, max(fields))
    return grid, sep, fields, notes


def _refuse_swallowed_rows(grid: pd.DataFrame, name: str, sep: str, width: int) -> None:
    """Two stray quotation marks, as for inches or ditto, make one value of all the rows between them."""
    for (row, _), cell in grid.stack().items():
        if "\n" in cell and cell.count(sep) == cell.count("\n") * (width - 1) > 0:
            raise AnovakitError(
                f"A quotation mark in row {row} of {name} opens a value that runs over the next rows, which would "
                'be lost. Remove it, or write it twice ("") inside a quoted value.'
            )


def matched(grid: pd.DataFrame, position: int, fields: list[int], name: str, sep: str) -> pd.DataFrame:
    """The grid, once it is sure that the header at `position` has a name for each field and no more."""
    line, header, body = grid.index[position], grid.iloc[position], grid.iloc[position + 1 :]
    counts = [count for count in fields[line:] if count]
    if not counts:
        return grid
    names = int(header.index[header != ""][-1]) + 1
    if max(counts) < names:
        raise AnovakitError(
            f"The header of {name} has {names} names, but the rows have {max(counts)} fields, so names cannot be "
            f"matched to columns. Put a name that contains {sep!r} in double quotes, or remove the extra names."
        )
    beyond = (body.loc[:, body.columns >= fields[line - 1]] != "").any(axis=1)
    if not beyond.any():
        return grid
    if set(counts) == {names + 1} and body.iloc[:, 0].tolist() == [str(i + 1) for i in range(len(body))] and sep != ",":
        grid = grid.copy()  # R's write.table gives its row numbers no name
        grid.iloc[position] = ["", *header.iloc[:-1]]
        return grid
    raise AnovakitError(
        f"Row {beyond.idxmax()} of {name} has more fields than the header, on row {line}, has names ({names}). Put "
        f"values that contain {sep!r} in double quotes, or name every column."
    )
