"""Data that should stay in its engine: a lazy frame, or a Parquet file too large to load."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from ..aliases import Data
from ..errors import AnovakitError
from .columns import tidy
from .foreign import engine_errors
from .read import PARQUET, as_frame, existing

if TYPE_CHECKING:  # a pandas user never pays for these imports
    import duckdb
    import narwhals as nw

LARGE_PARQUET = 10_000_000  # rows. Up to here a file is loaded, which allows the checks and tests that need the rows
_QUOTED_CHARACTERS = 200  # of DuckDB's error, which goes on to list every option of its reader


@contextmanager
def as_lazy(data: Data, wanted: Collection[str], files: bool = True) -> Iterator[nw.LazyFrame | None]:
    """A narwhals LazyFrame, or None for data that is best handled in memory, as a path is without `files`."""
    if isinstance(data, pd.DataFrame | Mapping):
        yield None
    elif not isinstance(data, str | os.PathLike):
        yield _wrap_if_lazy(data)
    elif files and existing(data).suffix.lower() in PARQUET and find_spec("duckdb"):
        import duckdb

        with duckdb.connect(config={"autoinstall_known_extensions": False}) as connection:  # it downloads nothing
            relation = _scan_if_large(connection, existing(data), wanted)
            yield None if relation is None else _wrap_if_lazy(relation)
    else:
        yield None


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


def _scan_if_large(
    connection: duckdb.DuckDBPyConnection, file: Path, wanted: Collection[str]
) -> duckdb.DuckDBPyRelation | None:
    import duckdb

    connection.execute("SET enable_progress_bar = false")
    try:
        relation = connection.read_parquet(_literal_pattern(file), hive_partitioning=False)
        if relation.shape[0] <= LARGE_PARQUET:
            return None
        ordered = ", ".join(_as_enums(file, wanted))
        return relation.project(f"* REPLACE ({ordered})") if ordered else relation
    except duckdb.Error as error:
        cause = " ".join(str(error).split())[:_QUOTED_CHARACTERS]
        raise AnovakitError(f"{file.name} cannot be read ({cause}). Check that it is whole.") from None


def _as_enums(file: Path, wanted: Collection[str]) -> Iterator[str]:
    """SQL that gives each Categorical of text its order back, which DuckDB does not read."""
    import pyarrow as pa
    from pyarrow import parquet

    names = {tidy(name).casefold() for name in wanted}
    with parquet.ParquetFile(file) as table:
        for field in table.schema_arrow:
            if pa.types.is_dictionary(field.type) and tidy(field.name).casefold() in names:
                batches = table.iter_batches(1 << 22, columns=[field.name])
                levels = dict.fromkeys(level for batch in batches for level in batch[0].dictionary.to_pylist())
                column = _quoted(field.name, '"')
                listed = ", ".join(_quoted(str(level), "'") for level in levels)
                yield f"CAST({column} AS ENUM({listed})) AS {column}"


def _quoted(text: str, mark: str) -> str:
    return mark + text.replace(mark, 2 * mark) + mark


def _literal_pattern(file: Path) -> str:
    """The pattern that matches just this file, since DuckDB takes [, * and ? in a path as wildcards."""
    return "".join(f"[{character}]" if character in "[*?" else character for character in str(file.resolve()))
