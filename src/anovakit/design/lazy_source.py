"""A lazy frame's columns, and a formula's variables, as expressions that its engine computes."""

import math

import narwhals as nw
import pandas as pd

from .. import limits
from ..errors import AnovakitError
from ..formula.syntax import Node
from ..formula.variables import Variable, evaluate, function_name
from ..io import lazy
from ..io.columns import locate
from ..io.foreign import engine_errors
from ..io.spelling import MISSING_NUMBERS
from ..message import Message, statement
from .bind import Roles
from .covariates import SCALING_FUNCTIONS, Learned
from .roles import MOST_CODES_IN_SAMPLE, SAMPLE_ROWS, are_codes, is_factor
from .unit_names import names_units

_LOGARITHM_BASES = {"log": math.e, "log2": 2, "log10": 10}


class LazySource:
    """The user's frame. Queries name their columns themselves, so that no name of the user's can clash."""

    def __init__(self, frame: nw.LazyFrame) -> None:
        self.frame = frame
        with engine_errors():
            self.schema = frame.collect_schema()
        self.learned: Learned = {}

    def own_name(self, name: str) -> str:
        """The column's name as the frame spells it."""
        names = self.schema.names()
        return str(names[locate(name, names)])

    def _dtype(self, name: str) -> nw.dtypes.DType:
        return self.schema[self.own_name(name)]

    def number(self, name: str) -> nw.Expr:
        """A column as floats, with null for whatever is missing."""
        dtype = self._dtype(name)
        if dtype.is_temporal():
            raise AnovakitError(f"`{name}` holds {dtype} values, not real numbers. Convert it first.")
        values = nw.col(self.own_name(name))
        if dtype == nw.String:
            text = values.str.strip_chars()
            values = nw.when(~text.is_in(MISSING_NUMBERS)).then(text)
        return values.cast(nw.Float64).fill_nan(None)

    def key(self, name: str) -> nw.Expr:
        """A column to group by."""
        if self._dtype(name).is_float():  # or NaN would be a level
            return self.number(name)
        return nw.col(self.own_name(name))

    def variable(self, variable: Variable) -> nw.Expr:
        """A variable's expression, before any powers of a polynomial are taken."""
        if variable.is_orthogonal_polynomial:
            raise AnovakitError(f"`{variable.name}` needs the rows. On a lazy frame write poly(x, 2, raw=True).")
        columns = {name: self.number(name) for name in variable.columns}
        return evaluate(variable.node, columns, self._call, constant=lambda value: nw.lit(value, nw.Float64))

    def _call(self, node: Node, x: nw.Expr) -> nw.Expr:
        function = function_name(node)
        if function in _LOGARITHM_BASES:
            return x.log(_LOGARITHM_BASES[function])
        if function == "log1p":
            return (x + 1).log()
        if function not in SCALING_FUNCTIONS:
            return getattr(x, function)()  # the parser let only the allowed names through
        means, sds = self.means_and_sds({"x": x}, ddof=int(function == "scale"))
        centre = means["x"]
        scale = 1.0 if function == "center" else sds["x"]
        self.learned[node] = (centre, scale)
        return (x - centre) / scale

    def means_and_sds(
        self, expressions: dict[str, nw.Expr], ddof: int = 0
    ) -> tuple[dict[str, float], dict[str, float]]:
        """The mean and the SD of each expression, from one pass over the rows."""
        columns = {}
        statistics = {}
        for i, expression in enumerate(expressions.values()):
            columns[f"x{i}"] = expression
            statistics[f"mean{i}"] = nw.col(f"x{i}").mean()
            statistics[f"sd{i}"] = nw.col(f"x{i}").std(ddof=ddof)
        result = lazy.collect(self.frame.select(**columns).select(**statistics)).iloc[0]
        means = {name: float(result[f"mean{i}"]) for i, name in enumerate(expressions)}
        sds = {name: float(result[f"sd{i}"]) for i, name in enumerate(expressions)}
        return means, sds

    def is_factor(self, variable: Variable, roles: Roles) -> bool:
        """A variable's role by the rules for data in memory, from counts that the engine makes."""
        name = variable.name
        if variable.is_factor:
            return True
        if not variable.is_column or name in roles.covariates:
            return False
        dtype = self._dtype(name)
        if dtype == nw.String:  # which may be numbers stored as text
            return is_factor(self._sample_of_text(name), name, roles.regression)
        if not dtype.is_numeric():
            return True
        return not roles.regression and self._numbers_are_codes(name)

    def _sample_of_text(self, name: str) -> pd.Series:
        """The first values of a column in no order, since they leave the engine as counts."""
        sample = self.frame.select(x=self.key(name)).head(SAMPLE_ROWS)
        counts = lazy.collect(sample.group_by("x").agg(n=nw.len()))
        return counts["x"].repeat(counts["n"])

    def _numbers_are_codes(self, name: str) -> bool:
        values = self.frame.select(x=self.number(name)).drop_nulls()
        # A sample settles most measurements, whose full count would need a group for every row.
        distinct_in_sample = lazy.collect(values.head(SAMPLE_ROWS).select(nw.col("x").n_unique())).iat[0, 0]
        if distinct_in_sample > MOST_CODES_IN_SAMPLE and not names_units(name, distinct_in_sample):
            return False
        counts = lazy.collect(values.group_by("x").agg(n=nw.len()).head(limits.LEVELS + 1))
        if len(counts) > limits.LEVELS:
            return False
        return are_codes(counts.set_index("x")["n"], name)

    def drop_incomplete_rows(self, keys: list[str], numbers: list[str]) -> list[Message]:
        """From here on keep only the rows that have all these columns, and say how many did not."""
        columns = {name: self.key(name) for name in keys} | {name: self.number(name) for name in numbers}
        gaps = {f"gap{i}": values.is_null() for i, values in enumerate(columns.values())}
        is_incomplete = nw.any_horizontal(*gaps.values(), ignore_nulls=False)
        flags = {alias: gap.cast(nw.Int64) for alias, gap in gaps.items()}
        flagged = self.frame.select(**flags, incomplete=is_incomplete.cast(nw.Int64))
        sums = lazy.collect(flagged.select(nw.all().sum(), total=nw.len())).iloc[0]
        counts = {alias: 0 if pd.isna(count) else int(count) for alias, count in sums.items()}  # no rows sum to null

        if counts["incomplete"] == counts["total"]:
            raise AnovakitError(f"No row of {counts['total']:,} is complete. Check the columns that the formula names.")
        if not counts["incomplete"]:
            return []
        self.frame = self.frame.filter(~is_incomplete)
        by_column = {name: counts[alias] for name, alias in zip(columns, gaps, strict=True) if counts[alias]}
        return [statement("rows_dropped", count=counts["incomplete"], total=counts["total"], by=by_column)]
