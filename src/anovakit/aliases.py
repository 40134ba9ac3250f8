"""Names for the types that every layer shares."""

import os
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, Protocol, TypeAlias

import pandas as pd
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
FilePath: TypeAlias = str | os.PathLike[str]
Names: TypeAlias = str | Sequence[str] | None  # one column or factor, several, or none
Label: TypeAlias = Hashable  # a level or a row's label, as the user's table holds it


class ForeignFrame(Protocol):
    """A table of another library that narwhals takes: Polars, Arrow, DuckDB, Dask or Spark."""

    @property
    def columns(self) -> object: ...


Data: TypeAlias = pd.DataFrame | Mapping[str, object] | FilePath | ForeignFrame
