"""Files and frames of any kind to one pandas DataFrame."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from hashlib import sha256
from numbers import Integral
from pathlib import Path
from typing import Any

import pandas as pd

from ..errors import AnovakitError, listing, one_of, optional, quietly
from ..message import message
from . import delimited, layout, workbook
from . import sheet as sheets
from .carried import carry
from .columns import FROM_FILE, VALUE_CODES, label, tidy

_SOURCE = "anovakit_source"
PARQUET = (".parquet", ".pq")
_WORKBOOKS = (".xlsx", ".xlsm")
_UNSUPPORTED = (".xls", ".xlsb", ".ods", ".numbers", ".json", ".rds", ".rdata", ".zip", ".gz", ".docx", ".pdf")


def read(
    path: str | os.PathLike[str],
    *,
    sheet: str | int | None = None,
    encoding: str | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    skip_rows: int | Iterable[int] = (),
) -> pd.DataFrame:
    """Read a CSV, TSV, Excel, SPSS, Stata or Parquet file.

    The encoding, separator, decimal mark and header row are found from the file; `encoding`, `sep` and
    `decimal` override them. `sheet` is a name or a position from 0. `skip_rows` leaves out rows by their
    number in the file, counted from 1. Value labels become Categoricals in code order.

    >>> import anovakit as ak
    >>> from pathlib import Path
    >>> _ = Path("doses.csv").write_text("Trial 7\\n\\ndose;pain\\nNone;4,5\\nLow;NA\\n")
    >>> ak.read("doses.csv").values.tolist()
    [['None', 4.5], ['Low', nan]]
    """
    frame = read_numbered(path, sheet=sheet, encoding=encoding, sep=sep, decimal=decimal, skip_rows=skip_rows)
    frame.attrs[_SOURCE] = fingerprint(existing(path))
    return frame if Path(path).suffix.lower() in PARQUET else frame.reset_index(drop=True)


def fingerprint(file: Path) -> str:
    """Identifies a file without naming it, since a table's `attrs` are written into the files made from it."""
    return sha256(os.fsencode(str(file.resolve()).casefold())).hexdigest()


def source_of(data: Any) -> str | None:
    """The fingerprint of the file that the data came from, where that is known."""
    if isinstance(data, str | os.PathLike):
        return fingerprint(existing(data))
    return data.attrs.get(_SOURCE) if isinstance(data, pd.DataFrame) else None


def existing(path: str | os.PathLike[str]) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise AnovakitError(f"A file is named by its path, not by a {type(path).__name__}.")
    file = Path(os.path.expanduser(path))
    if not os.path.isfile(file):
        raise AnovakitError(f"There is no file {str(path)[:200]!r}. Check the name, and the folder that you work in.")
    return file


def read_numbered(
    path: str | os.PathLike[str],
    *,
    sheet: str | int | None = None,
    encoding: str | None = None,
    sep: str | None = None,
    decimal: str | None = None,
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
    skipped = [] if skip_rows is None else list(skip_rows) if isinstance(skip_rows, Iterable) else [skip_rows]
    if not all(isinstance(row, Integral) for row in skipped):
        raise AnovakitError("`skip_rows` lists the numbers of rows to leave out, counted from 1, such as [2].")
    if sheet is not None and suffix not in _WORKBOOKS:
        raise AnovakitError(f"{file.name} is no workbook, so it has no sheets. Leave `sheet` out.")
    fields: list[int] = []
    with quietly():
        try:
            if suffix in PARQUET:
                optional("pyarrow", "pyarrow", "Reading Parquet")
                frame = pd.read_parquet(file)
                return frame[~pd.RangeIndex(1, len(frame) + 1).isin(skipped)] if skipped else frame
            if suffix in (".sav", ".zsav", ".dta"):
                return _labelled(file, encoding).drop(index=skipped, errors="ignore")
            if suffix in _WORKBOOKS:
                (grid, notes), sep = workbook.read_grid(file, sheet, wanted), None
            else:
                grid, sep, fields, notes = delimited.read_grid(file, encoding, sep)
        except AnovakitError:
            raise
        except Exception as error:  # each library has its own errors for a damaged file
            raise AnovakitError(
                f"{file.name} cannot be read as a {suffix or 'text'} file ({error}). Check that it is whole, "
                "not locked or protected, and that its suffix tells its format."
            ) from None
        grid = layout.trimmed(grid.drop(index=skipped, errors="ignore"))
        if grid.empty:
            raise AnovakitError(f"{file.name} is empty. Check that it was saved, and that this is the right sheet.")
        position = layout.header_position(grid, wanted)
        if fields:
            grid = delimited.matched(grid, position, fields, file.name, str(sep))
        frame, more = sheets.typed(grid, position, file.name, decimal, sep)
        frame.attrs[FROM_FILE] = True
        return carry(frame, notes + more)


def _labelled(file: Path, encoding: str | None) -> pd.DataFrame:
    """SPSS and Stata. User-missing codes become NaN, and a fully labelled column a Categorical."""
    import pyreadstat

    reader = pyreadstat.read_dta if file.suffix.lower() == ".dta" else pyreadstat.read_sav
    frame: pd.DataFrame
    frame, meta = reader(str(file), encoding=encoding)
    frame.index += 1
    codes, notes = [], []
    for name in frame.columns:
        labels, seen = meta.variable_value_labels.get(name, {}), sorted(set(frame[name].dropna()) - {""})
        if seen and all(code in labels for code in seen):
            texts = [tidy(labels[code]) for code in seen]
            texts = [
                f"{t} ({label(c)})" if texts.count(t) > 1 or not t else t for t, c in zip(texts, seen, strict=True)
            ]
            frame[name] = pd.Categorical(frame[name].map(dict(zip(seen, texts, strict=True))), categories=texts)
            codes.append(dict(zip(texts, seen, strict=True)))
        elif some := [f"{label(code)} = {tidy(labels[code])}" for code in seen if code in labels]:
            notes.append(message("some_labels", name=name, labels=some))
        elif pd.api.types.infer_dtype(frame[name]) == "string":
            frame[name] = sheets.numbers_if_all(frame[name])
    if codes:
        frame.attrs[VALUE_CODES] = codes
    return carry(frame, notes)


def as_frame(data: Any, wanted: Collection[str] = ()) -> pd.DataFrame:
    """A table in memory, with any named index levels as columns too. The caller's object is never changed."""
    if isinstance(data, str | os.PathLike):
        data = read_numbered(data, wanted=wanted)
    elif isinstance(data, Mapping):
        try:
            data = pd.DataFrame(dict(data))
        except (ValueError, TypeError):
            sizes = listing(f"`{name}` {len(v) if hasattr(v, '__len__') else 1}" for name, v in data.items())
            raise AnovakitError(f"The columns must be lists of one length, but have these: {sizes}.") from None
    elif not isinstance(data, pd.DataFrame):
        data = _from_other_library(data)
    named = [name for name in data.index.names if name is not None and name not in data.columns]
    if named and data.columns.nlevels == 1 and len(set(named)) == len(named):
        data = data.copy(deep=False)
        for name in named:
            data[name] = data.index.get_level_values(name)
    return data


@contextmanager
def engine_errors() -> Iterator[None]:
    """Each library of frames has its own errors."""
    try:
        yield
    except AnovakitError:
        raise
    except Exception as error:
        raise AnovakitError(
            f"The data's own library stopped: {' '.join(str(error).split())[:300]}. Check the frame's source and "
            "that its outcome and covariates are numeric, or select the needed columns and convert them to pandas."
        ) from None


def _from_other_library(data: Any) -> pd.DataFrame:
    import narwhals as nw

    with engine_errors():
        frame = nw.from_native(data, pass_through=True)
        if not isinstance(frame, nw.DataFrame | nw.LazyFrame):
            raise AnovakitError(f"`data` is a DataFrame, a dict of columns or a path, not a {type(data).__name__}.")
        optional("pyarrow", "pyarrow", "A frame from another library")
        eager = frame.collect() if isinstance(frame, nw.LazyFrame) else frame
        if eager.implementation.is_polars():  # its Categorical, unlike its Enum, has no order of its own
            eager = eager.with_columns(nw.selectors.categorical().cast(nw.String))
            eager = eager.with_columns(nw.selectors.by_dtype(nw.Int128).cast(nw.Float64))
        table = eager.to_pandas()
        for name, kind in eager.schema.items():  # long ids with gaps would be rounded into one another
            if kind.is_integer() and table[name].dtype.kind == "f" and table[name].abs().max() > 2**53:
                table[name] = pd.Series(eager[name].to_list(), dtype=object)
        return table
