"""Frames of other libraries to pandas, through narwhals."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import pandas as pd

from ..errors import AnovakitError, optional
from .columns import EXACT_INTEGERS

if TYPE_CHECKING:
    import pyarrow as pa

_QUOTED_CHARACTERS = 300  # of another library's error, which may hold its whole query plan


@contextmanager
def engine_errors() -> Iterator[None]:
    """Turn whatever another library of frames raises into our error. Each library has its own."""
    try:
        yield
    except AnovakitError:
        raise
    except Exception as error:
        cause = " ".join(str(error).split())[:_QUOTED_CHARACTERS]
        raise AnovakitError(
            f"The data's own library stopped: {cause}. Check the frame's source and that its outcome and "
            "covariates are numeric, or select the needed columns and convert them to pandas."
        ) from None


def to_pandas(data: object) -> pd.DataFrame:
    """Bring a whole frame of Polars, Arrow, DuckDB, Dask or Spark into memory."""
    import narwhals as nw

    with engine_errors():
        frame: object = nw.from_native(data, pass_through=True)
        if not isinstance(frame, nw.DataFrame | nw.LazyFrame):
            raise AnovakitError(f"`data` is a DataFrame, a dict of columns or a path, not a {type(data).__name__}.")
        optional("pyarrow", "pyarrow", "A frame from another library")
        eager = frame.collect() if isinstance(frame, nw.LazyFrame) else frame
        if eager.implementation.is_polars():
            # Its Categorical, unlike its Enum, has no order of its own; and pandas has no 128-bit integers.
            eager = eager.with_columns(nw.selectors.categorical().cast(nw.String))
            eager = eager.with_columns(nw.selectors.by_dtype(nw.Int128).cast(nw.Float64))
        if eager.implementation.is_pyarrow():
            eager = nw.from_native(_with_signed_codes(eager.to_native()), eager_only=True)
        table = eager.to_pandas()
        for name, dtype in eager.schema.items():
            # Integers with gaps arrive as floats, which would round long ids into one another.
            became_float = dtype.is_integer() and table[name].dtype.kind == "f"
            if became_float and table[name].abs().max() > EXACT_INTEGERS:
                table[name] = pd.Series(eager[name].to_list(), dtype=object)
        return table


def _with_signed_codes(table: "pa.Table") -> "pa.Table":
    """DuckDB gives an ENUM unsigned codes, which older versions of pyarrow cannot hand to pandas."""
    import pyarrow as pa

    for position, field in enumerate(table.schema):
        if pa.types.is_dictionary(field.type):
            signed = pa.dictionary(pa.int32(), field.type.value_type, field.type.ordered)
            table = table.set_column(position, field.name, table.column(position).cast(signed))
    return table
