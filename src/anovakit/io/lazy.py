"""Data that should stay in its engine: a lazy frame, or a file too large to load."""

from __future__ import annotations

import os
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from ..aliases import Data
from ..errors import AnovakitError
from .foreign import engine_errors
from .read import PARQUET, as_frame, existing

if TYPE_CHECKING:  # a pandas user never pays for these imports
    import duckdb
    import narwhals as nw

# Up to these sizes a file is loaded, which allows the checks and tests that need the rows.
LARGE_CSV = 250_000_000  # bytes
LARGE_PARQUET = 10_000_000  # rows

_DELIMITED = (".csv", ".tsv", ".txt")
_QUOTED_CHARACTERS = 200  # of DuckDB's error, which goes on to list every option of its reader


def as_lazy(data: Data, files: bool = True) -> nw.LazyFrame | None:
    """A narwhals LazyFrame, or None for data that is best handled in memory, as a path is without `files`."""
    if isinstance(data, pd.DataFrame | Mapping):
        return None
    if not isinstance(data, str | os.PathLike):
        return _wrap_if_lazy(data)
    if not files or not find_spec("duckdb"):
        return None
    relation = _scan_if_large(existing(data))
    return None if relation is None else _wrap_if_lazy(relation)


def collect(query: nw.LazyFrame) -> pd.DataFrame:
    """Run a query in its engine, and bring its result into pandas."""
    with engine_errors():
        # Unless it streams, Polars holds every row in memory.
        options = {"engine": "streaming"} if query.implementation.is_polars() else {}
        return as_frame(query.collect(backend=None, **options).to_native())


def _wrap_if_lazy(native: object) -> nw.LazyFrame | None:
    import narwhals as nw

    with engine_errors():
        frame: object = nw.from_native(native, pass_through=True)
    return frame if isinstance(frame, nw.LazyFrame) else None


def _scan_if_large(file: Path) -> duckdb.DuckDBPyRelation | None:
    suffix = file.suffix.lower()
    is_large_text = suffix in _DELIMITED and file.stat().st_size > LARGE_CSV
    if suffix not in PARQUET and not is_large_text:
        return None
    import duckdb

    connection = duckdb.connect(config={"autoinstall_known_extensions": False})  # reading a file downloads nothing
    connection.execute("SET enable_progress_bar = false")
    pattern = _literal_pattern(file)
    try:
        if is_large_text:
            return connection.read_csv(
                pattern,
                na_values=["", "NA", "#N/A"],
                allow_quoted_nulls=False,  # a quoted "NA" is a label
                auto_type_candidates=["DOUBLE", "VARCHAR"],  # so that yes and no stay labels
            )
        relation = connection.read_parquet(pattern)
        return relation if relation.shape[0] > LARGE_PARQUET else None
    except duckdb.Error as error:
        cause = " ".join(str(error).split())[:_QUOTED_CHARACTERS]
        raise AnovakitError(f"{file.name} cannot be read ({cause}). Check that it is whole.") from None


def _literal_pattern(file: Path) -> str:
    """The pattern that matches just this file, since DuckDB takes [, * and ? in a path as wildcards."""
    return "".join(f"[{character}]" if character in "[*?" else character for character in str(file.resolve()))
