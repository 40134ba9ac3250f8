"""Files and frames of any kind to one pandas DataFrame."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sized
from contextlib import contextmanager
from hashlib import sha256
from numbers import Integral
from pathlib import Path

import pandas as pd

from ..aliases import Data, FilePath
from ..errors import AnovakitError, listing, one_of, optional
from . import delimited, foreign, labelled, layout, workbook
from .carried import FROM_FILE, SOURCE, carry
from .sheet import typed_table
from .spelling import DecimalMark

PARQUET = (".parquet", ".pq")
_WORKBOOKS = (".xlsx", ".xlsm")
_LABELLED = (".sav", ".zsav", ".dta")
# An unknown suffix is taken for delimited text, so these are refused by name.
_UNSUPPORTED = (".xls", ".xlsb", ".ods", ".numbers", ".json", ".rds", ".rdata", ".zip", ".gz", ".docx", ".pdf")
_QUOTED_CHARACTERS = 200  # of a path that leads nowhere, which may be a whole table passed as text


def read(
    path: FilePath,
    *,
    sheet: str | int | None = None,
    encoding: str | None = None,
    sep: str | None = None,
    decimal: DecimalMark | None = None,
    skip_rows: int | Iterable[int] = (),
) -> pd.DataFrame:
    """Read a CSV, TSV, Excel, SPSS, Stata or Parquet file.

    The encoding, separator, decimal mark and header row are found from the file.

    Args:
        path: the file. Its suffix tells its format.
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
    if Path(path).suffix.lower() in PARQUET:  # which stores an index of its own
        return frame
    return frame.reset_index(drop=True)


def read_numbered(
    path: FilePath,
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
    file = existing(path)
    suffix = file.suffix.lower()
    if suffix in _UNSUPPORTED:
        raise AnovakitError(f"{suffix} files are not read. Save {file.name} as .csv, .xlsx, .sav, .dta or .parquet.")
    if decimal is not None:
        one_of("decimal mark", decimal, ".,")
    skipped = _row_numbers(skip_rows)
    if sheet is not None and suffix not in _WORKBOOKS:
        raise AnovakitError(f"{file.name} is no workbook, so it has no sheets. Leave `sheet` out.")

    if suffix in PARQUET:
        frame = _read_parquet(file, skipped)
    elif suffix in _LABELLED:
        frame = _read_labelled(file, encoding, skipped)
    elif suffix in _WORKBOOKS:
        frame = _read_workbook(file, sheet, decimal, skipped, wanted)
    else:
        frame = _read_delimited(file, encoding, sep, decimal, skipped, wanted)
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
def _reader_errors(file: Path) -> Iterator[None]:
    """Turn whatever a library raises for a damaged file into our error. Each library has its own."""
    try:
        yield
    except AnovakitError:
        raise
    except Exception as error:
        kind = file.suffix.lower() or "text"
        raise AnovakitError(
            f"{file.name} cannot be read as a {kind} file ({error}). Check that it is whole, "
            "not locked or protected, and that its suffix tells its format."
        ) from None


def _read_parquet(file: Path, skipped: list[int]) -> pd.DataFrame:
    with _reader_errors(file):
        optional("pyarrow", "pyarrow", "Reading Parquet")
        frame = pd.read_parquet(file)
    if not skipped:
        return frame
    row_numbers = pd.RangeIndex(1, len(frame) + 1)
    return frame[~row_numbers.isin(skipped)]


def _read_labelled(file: Path, encoding: str | None, skipped: list[int]) -> pd.DataFrame:
    with _reader_errors(file):
        return labelled.read_table(file, encoding).drop(index=skipped, errors="ignore")


def _read_workbook(
    file: Path, sheet: str | int | None, decimal: DecimalMark | None, skipped: list[int], wanted: Collection[str]
) -> pd.DataFrame:
    with _reader_errors(file):
        grid, sheet_notes = workbook.read_grid(file, sheet, wanted)
    grid = _filled_part(grid, skipped, file)
    header_at = layout.header_position(grid, wanted)
    frame, table_notes = typed_table(grid, header_at, file.name, decimal, sep=None)
    frame.attrs[FROM_FILE] = True
    return carry(frame, sheet_notes + table_notes)


def _read_delimited(
    file: Path,
    encoding: str | None,
    sep: str | None,
    decimal: DecimalMark | None,
    skipped: list[int],
    wanted: Collection[str],
) -> pd.DataFrame:
    with _reader_errors(file):
        grid, dialect = delimited.read_grid(file, encoding, sep)
    grid = _filled_part(grid, skipped, file)
    header_at = layout.header_position(grid, wanted)
    grid = delimited.match_names_to_fields(grid, header_at, dialect, file.name)
    frame, table_notes = typed_table(grid, header_at, file.name, decimal, dialect.sep)
    frame.attrs[FROM_FILE] = True
    return carry(frame, dialect.notes + table_notes)


def _filled_part(grid: pd.DataFrame, skipped: list[int], file: Path) -> pd.DataFrame:
    grid = layout.trimmed(grid.drop(index=skipped, errors="ignore"))
    if grid.empty:
        raise AnovakitError(f"{file.name} is empty. Check that it was saved, and that this is the right sheet.")
    return grid


def as_frame(data: Data, wanted: Collection[str] = ()) -> pd.DataFrame:
    """A table in memory, with any named index levels as columns too. The caller's object is never changed."""
    if isinstance(data, pd.DataFrame):
        frame = data
    elif isinstance(data, str | os.PathLike):
        frame = read_numbered(data, wanted=wanted)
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
        raise AnovakitError(f"The columns must be lists of one length, but have these: {sizes}.") from None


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
