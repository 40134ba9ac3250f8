"""Regression models in a row, each tested against the one before."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..engines.distributions import f_tail
from ..errors import AnovakitError
from ..numerics import quotient
from .comparison import compare, refuse_unlike
from .finding import Test
from .result import Result

_UNTESTED = Test("F", np.nan, np.nan, np.nan, np.nan, "none")


class Step(NamedTuple):
    result: Result
    r2_change: float = np.nan
    change: Test = _UNTESTED  # the classical F of what it adds, if it contains the model before


def steps_of(results: Sequence[Result]) -> list[Step]:
    for number, result in enumerate(results, 1):
        plan = result.plan
        if plan.is_generalised or plan.is_mixed_model or plan.within:
            raise AnovakitError(
                f"`model_table` takes linear models of independent rows, and model {number} "
                f'("{plan.formula.text}") is not one. Use its `coefficients`, and `ak.compare`.'
            )
    return [_first(results[0]), *map(_next, results, results[1:])]


def _first(result: Result) -> Step:
    """Against the intercept alone."""
    design = result.model.design
    r2, df1, df2 = result.goodness["r2"], float(design.rank - design.has_constant), float(result.model.pooled.df)
    if not df1:
        return Step(result)
    ratio = float(quotient(r2 * df2, (1 - r2) * df1))
    return Step(result, r2, Test("F", ratio, df1, df2, float(f_tail(max(ratio, 0), df1, df2)), "none"))


def _next(previous: Result, result: Result) -> Step:
    refuse_unlike(previous, result)
    try:
        added = compare(previous, result, "classical")
    except AnovakitError:  # not nested
        return Step(result)
    return Step(result, added["r2_change"], Test("F", added["F"], added["df1"], added["df2"], added["p"], "none"))


def step_frame(steps: Sequence[Step]) -> pd.DataFrame:
    frames = []
    for number, (result, r2_change, change) in enumerate(steps, 1):
        coefficients = result.coefficients.frame()
        columns = {
            "model": number,
            **{name: coefficients[name] for name in ("term", "estimate", "se")},
            "beta": result.betas,
            **{name: coefficients[name] for name in ("t", "p")},
            "vif": result.column_vifs,
            "r2": result.goodness["r2"],
            "r2_change": r2_change,
            "F_change": change.statistic,
            "p_change": change.p,
            "durbin_watson": result.goodness["durbin_watson"],
        }
        frames.append(pd.DataFrame(columns))
    return pd.concat(frames, ignore_index=True)
