"""A delimited text file to a grid of text cells, numbered by line."""

import csv
import io
import re
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import pandas as pd

from ..errors import AnovakitError
from ..message import Message, message

QUOTED_NA = "\ue000"  # stands for a quoted "NA", which R writes for a label and never for a missing value

_ENCODINGS = ["utf-8", "euc_kr", "cp1252", "cp949"]  # each is stricter than the next
_BYTE_ORDER_MARK = "\ufeff"
_DOS_END_OF_FILE = "\x1a"
_SEPARATORS = ",;\t|"
_SAMPLE_LINES = 60  # decide the dialect
_SAMPLE_CHARACTERS = 5_000_000  # hold those lines even in a very wide file, without a copy of all its text
_SNIFFED_CHARACTERS = 200_000  # the sniffer parses its sample once for each dialect that it tries
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[ \t]*(?=[\r\n])')  # a first line such as sep=;
_QUOTED_FIELD = re.compile(r'"[^"]*"')


@dataclass(frozen=True)
class Dialect:
    """What was learnt about a text file in splitting it into cells."""

    sep: str
    field_counts: list[int]  # of each of the first lines; 0 for an empty one
    notes: list[Message]


def read_grid(path: Path, encoding: str | None, sep: str | None) -> tuple[pd.DataFrame, Dialect]:
    """Split a file into cells. The encoding and separator are worked out unless they are given."""
    text, notes = _decode(path, encoding)
    hint = _EXCEL_HINT.match(text)
    if hint:
        sep = sep or hint[1]
        text = text[hint.end() :]  # its line break stays, so that rows keep their numbers
    first_lines = list(islice(io.StringIO(text[:_SAMPLE_CHARACTERS], newline=None), _SAMPLE_LINES))
    sep = _guess_separator(first_lines) if sep is None else _checked_separator(sep)
    if '"NA"' in text and _has_bare_field(first_lines, sep):
        text = _mark_quoted_na(text, sep)
    try:
        field_counts = [len(row) for row in csv.reader(first_lines, delimiter=sep, skipinitialspace=sep != " ")]
        width = max(field_counts, default=0)
        cells = _split(text, sep, width)
    except (pd.errors.ParserError, pd.errors.EmptyDataError, csv.Error) as error:
        cause = str(error).split("error: ")[-1].strip()
        raise AnovakitError(
            f"{path.name} is not a regular table ({cause}). Check that line for a stray {sep!r} or quotation mark."
        ) from None
    if '"' in text and len(cells) < _count_lines(text):
        _refuse_swallowed_rows(cells, path.name, sep, width)
    return cells, Dialect(sep, field_counts, notes)


def _decode(path: Path, encoding: str | None) -> tuple[str, list[Message]]:
    """The file's text, and a note if its encoding had to be guessed."""
    from bs4.dammit import UnicodeDammit

    raw = path.read_bytes()
    try:
        if encoding:
            raw = raw.decode(encoding).encode()
        decoded = UnicodeDammit(raw, user_encodings=_ENCODINGS)
    except (LookupError, UnicodeError) as error:
        raise AnovakitError(f"{path.name} cannot be read as {encoding}: {error}. Name another `encoding=`.") from None
    text = decoded.unicode_markup
    if text is None or "\0" in text:
        raise AnovakitError(
            f"{path.name} is not text in an encoding that can be recognised. If it is a workbook or an SPSS or "
            'Stata file, give it its own suffix; otherwise name the encoding, as in `encoding="utf-16-le"`.'
        )
    notes = []
    guess = decoded.original_encoding
    if guess and not guess.startswith("utf"):  # text in another encoding is hardly ever valid UTF
        notes.append(message("encoding", encoding=guess))
    return text.lstrip(_BYTE_ORDER_MARK).rstrip(_DOS_END_OF_FILE), notes


def _guess_separator(lines: list[str]) -> str:
    content = "".join(line for line in lines if line.strip() and not line.startswith("#"))
    sample = content[:_SNIFFED_CHARACTERS]
    candidates = [sep for sep in _SEPARATORS if sep in sample] or [","]
    if len(candidates) == 1:
        return candidates[0]
    import clevercsv  # a fifth of a second, so only where there is a choice

    dialect = clevercsv.Sniffer().sniff(sample, delimiters=candidates)
    if dialect and dialect.delimiter:
        return dialect.delimiter
    return candidates[0]


def _checked_separator(sep: object) -> str:
    if sep == "\\t":  # a tab as it arrives from a shell
        return "\t"
    if not isinstance(sep, str) or len(sep) != 1:
        raise AnovakitError(f'`sep` is one character, such as ";", not {sep!r}.')
    return sep


def _has_bare_field(lines: list[str], sep: str) -> bool:
    """Whether some field stands without quotes. Where every field has them, they say nothing about "NA"."""
    mark = re.escape(sep)
    quotes_emptied = _QUOTED_FIELD.sub('"', "".join(lines))
    bare_field = rf'(?m)(^|{mark})[^"{mark}\n]+({mark}|$)'  # no quotation mark from one separator to the next
    return re.search(bare_field, quotes_emptied) is not None


def _mark_quoted_na(text: str, sep: str) -> str:
    """Put a stand-in for each field that is "NA" in quotes, since the parser drops the quotes."""
    within_field = rf"[^{re.escape(sep)}\n\r]"
    return re.sub(rf'(?<!{within_field})"NA"(?!{within_field})', QUOTED_NA, text)


def _split(text: str, sep: str, width: int) -> pd.DataFrame:
    """Every cell as text, and every line as a row that is numbered from 1."""
    cells = pd.read_csv(
        io.BytesIO(text.encode()),
        sep=sep,
        engine="c" if sep.isascii() else "python",  # pandas warns if it must switch to the second by itself
        header=None,
        names=range(width + 1),  # one to spare, so that a later row with a field too many gets our own error
        dtype=str,
        na_filter=False,
        skip_blank_lines=False,
        skipinitialspace=True,
    )
    return cells.fillna("").set_axis(cells.index + 1)


def _count_lines(text: str) -> int:
    breaks = text.count("\n")
    return breaks if text.endswith("\n") else breaks + 1


def _refuse_swallowed_rows(grid: pd.DataFrame, file_name: str, sep: str, width: int) -> None:
    """Two stray quotation marks, as for inches or ditto, make one value of all the rows between them."""
    for (row, _), cell in grid.stack().items():
        if "\n" not in cell:
            continue
        # A comment on several lines does not hold a whole row's separators for each of its line breaks.
        separators = cell.count(sep)
        if separators > 0 and separators == cell.count("\n") * (width - 1):
            raise AnovakitError(
                f"A quotation mark in row {row} of {file_name} opens a value that runs over the next rows, which "
                'would be lost. Remove it, or write it twice ("") inside a quoted value.'
            )


def match_names_to_fields(grid: pd.DataFrame, header_at: int, dialect: Dialect, file_name: str) -> pd.DataFrame:
    """The trimmed grid, once it is sure that its header has a name for each field and no more."""
    header_line = grid.index[header_at]  # counted from 1
    header = grid.iloc[header_at]
    body = grid.iloc[header_at + 1 :]
    body_counts = [count for count in dialect.field_counts[header_line:] if count]
    if not body_counts:
        return grid

    name_count = int(header.index[header != ""][-1]) + 1
    if max(body_counts) < name_count:
        raise AnovakitError(
            f"The header of {file_name} has {name_count} names, but the rows have {max(body_counts)} fields, so names "
            f"cannot be matched to columns. Put a name that contains {dialect.sep!r} in double quotes, or remove the "
            "extra names."
        )

    past_header = body.columns >= dialect.field_counts[header_line - 1]
    is_too_long = (body.loc[:, past_header] != "").any(axis=1)
    if not is_too_long.any():
        return grid
    # R's write.table gives its row numbers no name. With commas, the extra field may be half of a decimal.
    if dialect.sep != "," and set(body_counts) == {name_count + 1} and _counts_rows(body.iloc[:, 0]):
        grid = grid.copy()
        grid.iloc[header_at] = ["", *header.iloc[:-1]]
        return grid
    raise AnovakitError(
        f"Row {is_too_long.idxmax()} of {file_name} has more fields than the header, on row {header_line}, has names "
        f"({name_count}). Put values that contain {dialect.sep!r} in double quotes, or name every column."
    )


def _counts_rows(cells: pd.Series) -> bool:
    return cells.tolist() == [str(number) for number in range(1, len(cells) + 1)]
