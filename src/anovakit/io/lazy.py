"""Recognise data that should stay in its engine: a lazy frame, or a file too large to load."""

import os
from collections.abc import Mapping
from importlib.util import find_spec
from typing import Any

import pandas as pd

from ..errors import AnovakitError
from .read import PARQUET, engine_errors, existing

LARGE_CSV = 250_000_000  # bytes
LARGE_PARQUET = 10_000_000  # rows


def as_lazy(data: Any, files: bool = True) -> Any:
    """A narwhals LazyFrame, or None for data that is best handled in memory."""
    if isinstance(data, pd.DataFrame | Mapping):
        return None
    if isinstance(data, str | os.PathLike):
        data = _scan(data) if files and find_spec("duckdb") else None
        if data is None:
            return None
    import narwhals as nw

    with engine_errors():
        frame = nw.from_native(data, pass_through=True)
    return frame if isinstance(frame, nw.LazyFrame) else None


def _scan(path: str | os.PathLike[str]) -> Any:
    file = existing(path)
    suffix = file.suffix.lower()
    is_parquet = suffix in PARQUET
    if not is_parquet and not (suffix in (".csv", ".tsv", ".txt") and file.stat().st_size > LARGE_CSV):
        return None
    import duckdb

    connection = duckdb.connect(config={"autoinstall_known_extensions": False})
    connection.execute("SET enable_progress_bar = false")
    name = "".join(f"[{c}]" if c in "[*?" else c for c in str(file.resolve()))  # DuckDB takes a pattern
    try:
        if is_parquet:
            table = connection.read_parquet(name)
            return table if table.shape[0] > LARGE_PARQUET else None
        types = ["DOUBLE", "VARCHAR"]  # so that yes and no stay labels
        return connection.read_csv(
            name, na_values=["", "NA", "#N/A"], allow_quoted_nulls=False, auto_type_candidates=types
        )
    except duckdb.Error as error:
        raise AnovakitError(
            f"{file.name} cannot be read ({' '.join(str(error).split())[:200]}). Check that it is whole."
        ) from None
