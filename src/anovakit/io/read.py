"""Files and frames of any kind to one pandas DataFrame."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sized
from contextlib import contextmanager
from hashlib import sha256
from numbers import Integral
from pathlib import Path
from typing import IO, cast

import pandas as pd

from ..aliases import Data, FilePath
from ..errors import AnovakitError, listing, one_of, optional
from ..message import Message
from . import delimited, foreign, labelled, text_source, workbook
from .carried import FROM_FILE, SOURCE, carry
from .sheet import Sheet, typed_table
from .spelling import DecimalMark

PARQUET = (".parquet", ".pq")
_ARROW = (*PARQUET, ".feather", ".arrow")
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")
# An unknown suffix is taken for delimited text, so these are refused by name.
_UNSUPPORTED = (".numbers", ".json", ".rds", ".rdata", ".docx", ".pdf")
_GROUPS = "If each is an independent group, list them in `wide=` and name their factor in `between=`."
_QUOTED_CHARACTERS = 200  # of a path that leads nowhere, which may be a whole table passed as text


def read(
    path: FilePath | IO,
    *,
    sheet: str | int | None = None,
    encoding: str | None = None,
    sep: str | None = None,
    decimal: DecimalMark | None = None,
    skip_rows: int | Iterable[int] = (),
) -> pd.DataFrame:
    """Read a text file, a workbook, or an SPSS, Stata, SAS, Parquet or Feather file.

    The encoding, separator, decimal mark and header row are found from the file.

    Args:
        path: the file, whose suffix tells its format; or an open stream of delimited text.
        sheet: a workbook's sheet, by name or by position from 0.
        encoding: of a text file, such as "cp1252".
        sep: the separator of fields.
        decimal: the decimal mark, "." or ",".
        skip_rows: rows to leave out, by their number in the file, counted from 1.

    Returns:
        A DataFrame, with numbers as numbers and labels as they are written. The value labels of an SPSS or Stata
        file become Categoricals in code order.

    >>> import anovakit as ak
    >>> from pathlib import Path
    >>> _ = Path("doses.csv").write_text("Trial 7\\n\\ndose;pain\\nNone;4,5\\nLow;NA\\n")
    >>> ak.read("doses.csv").values.tolist()
    [['None', 4.5], ['Low', nan]]
    """
    frame = read_numbered(path, sheet=sheet, encoding=encoding, sep=sep, decimal=decimal, skip_rows=skip_rows)
    if isinstance(path, str | os.PathLike) and Path(path).suffix.lower() in _ARROW:  # which stores an index of its own
        return frame
    return frame.reset_index(drop=True)


def read_numbered(
    path: FilePath | IO,
    *,
    sheet: str | int | None = None,
    encoding: str | None = None,
    sep: str | None = None,
    decimal: DecimalMark | None = None,
    skip_rows: int | Iterable[int] = (),
    wanted: Collection[str] = (),
) -> pd.DataFrame:
    """As `read`, with each row labelled by its number in the file, so that messages point to it.

    `wanted` holds the column names that the analysis needs, which show where the header is.
    """
    file = cast(IO, path) if hasattr(path, "read") else existing(cast(FilePath, path))
    name = file.name if isinstance(file, Path) else "The input"
    suffix = Path(name).suffix.lower()
    if suffix in _UNSUPPORTED:
        raise AnovakitError(f"{suffix} files are not read. Save {name} as .csv, .xlsx, .sav, .dta or .parquet.")
    if decimal is not None:
        one_of("decimal mark", decimal, ".,")
    skipped = _row_numbers(skip_rows)
    if sheet is not None and suffix not in _WORKBOOKS:
        raise AnovakitError(f"{name} is no workbook, so it has no sheets. Leave `sheet` out.")

    with _reader_errors(name):
        if not isinstance(file, Path) or suffix not in (*_ARROW, *labelled.READERS, *_WORKBOOKS):
            with text_source.decoded(file, name, encoding) as (text, notes):
                cells = delimited.read_sheet(text, name, sep, skipped, wanted)
            frame = _typed(cells, decimal, wanted, notes)
        elif suffix in _WORKBOOKS:
            frame = _typed(workbook.read_sheet(file, sheet, skipped, wanted), decimal, wanted, [])
        elif suffix in _ARROW:
            frame = _read_arrow(file, skipped)
        else:
            frame = labelled.read_table(file, encoding).drop(index=skipped, errors="ignore")
    if isinstance(file, Path):
        frame.attrs[SOURCE] = fingerprint(file)
    return frame


def existing(path: FilePath) -> Path:
    """The path of a file that is there, with any ~ expanded."""
    if not isinstance(path, str | os.PathLike):
        raise AnovakitError(f"A file is named by its path, not by a {type(path).__name__}.")
    file = Path(os.path.expanduser(path))
    if not os.path.isfile(file):  # unlike Path.is_file, it does not raise for a name that is too long
        shown = str(path)[:_QUOTED_CHARACTERS]
        raise AnovakitError(f"There is no file {shown!r}. Check the name, and the folder that you work in.")
    return file


def fingerprint(file: Path) -> str:
    """Identifies a file without naming it, since a table's `attrs` are written into the files made from it."""
    full_name = str(file.resolve()).casefold()  # Windows and macOS ignore case
    return sha256(os.fsencode(full_name)).hexdigest()


def source_of(data: Data) -> str | None:
    """The fingerprint of the file that the data came from, where that is known."""
    if isinstance(data, str | os.PathLike):
        return fingerprint(existing(data))
    if isinstance(data, pd.DataFrame):
        return data.attrs.get(SOURCE)
    return None


def _row_numbers(skip_rows: int | Iterable[int] | None) -> list[int]:
    if skip_rows is None:
        return []
    rows = list(skip_rows) if isinstance(skip_rows, Iterable) else [skip_rows]
    if not all(isinstance(row, Integral) for row in rows):
        raise AnovakitError("`skip_rows` lists the numbers of rows to leave out, counted from 1, such as [2].")
    return rows


@contextmanager
def _reader_errors(name: str) -> Iterator[None]:
    """Turn whatever a library raises for a damaged file into our error. Each library has its own."""
    try:
        yield
    except AnovakitError:
        raise
    except Exception as error:
        kind = Path(name).suffix.lower() or "text"
        raise AnovakitError(
            f"{name} cannot be read as a {kind} file ({error}). Check that it is whole, "
            "not locked or protected, and that its suffix tells its format."
        ) from None


def _read_arrow(file: Path, skipped: list[int]) -> pd.DataFrame:
    optional("pyarrow", "pyarrow", "Reading Parquet or Feather")
    frame = pd.read_parquet(file) if file.suffix.lower() in PARQUET else pd.read_feather(file)
    return frame[~pd.RangeIndex(1, len(frame) + 1).isin(skipped)] if skipped else frame


def _typed(sheet: Sheet, decimal: DecimalMark | None, wanted: Collection[str], notes: list[Message]) -> pd.DataFrame:
    frame, table_notes = typed_table(sheet, decimal, wanted)
    frame.attrs[FROM_FILE] = True
    return carry(frame, notes + table_notes)


def as_frame(data: Data, wanted: Collection[str] = (), sheet: str | int | None = None) -> pd.DataFrame:
    """A table in memory, with any named index levels as columns too. The caller's object is never changed."""
    if isinstance(data, str | os.PathLike):
        frame = read_numbered(data, wanted=wanted, sheet=sheet)
    elif sheet is not None:
        raise AnovakitError(
            "`sheet=` picks a sheet of a workbook, but `data` is no file. Pass its path, or no `sheet`."
        )
    elif isinstance(data, pd.DataFrame):
        frame = data
    elif isinstance(data, Mapping):
        frame = _from_columns(data)
    else:
        frame = foreign.to_pandas(data)
    return _with_index_as_columns(frame)


def _from_columns(columns: Mapping[str, object]) -> pd.DataFrame:
    try:
        return pd.DataFrame(dict(columns))
    except (ValueError, TypeError):
        lengths = {name: len(values) if isinstance(values, Sized) else 1 for name, values in columns.items()}
        sizes = listing(f"`{name}` {length}" for name, length in lengths.items())
        raise AnovakitError(f"The columns must be lists of one length, but have these: {sizes}. " + _GROUPS) from None


def _with_index_as_columns(frame: pd.DataFrame) -> pd.DataFrame:
    """The frame with a column for each named level of its index, which stays to label the rows."""
    names = [name for name in frame.index.names if name is not None and name not in frame.columns]
    if not names or frame.columns.nlevels > 1 or len(set(names)) < len(names):
        return frame
    levels = pd.DataFrame({name: frame.index.get_level_values(name) for name in names}, index=frame.index)
    # Joined rather than inserted: pandas warns of an insertion into a frame that was built column by column.
    widened = pd.concat([frame, levels], axis=1)
    widened.attrs = frame.attrs
    return widened
