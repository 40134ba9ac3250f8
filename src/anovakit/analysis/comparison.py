"""The F test of two nested models."""

import numpy as np
import pandas as pd

from ..engines.fit import Hypothesis
from ..errors import AnovakitError, one_of
from . import guards
from .coefficients import require_rows, total_ss
from .findings import Findings
from .model import Model
from .options import Options


def compare(smaller: Findings, larger: Findings, method: str) -> pd.Series:
    one_of("method", method, ("classical", "hc3"))
    for found in (smaller, larger):
        require_rows(found, "Comparing models")
        if found.plan.within:
            raise AnovakitError("Repeated-measures models are always fully crossed. Read each term's test in `table`.")
    if smaller.plan.formula.random != larger.plan.formula.random:
        raise AnovakitError("The two models have different random terms. Give them the same, and vary the fixed ones.")
    small, large = (
        np.arange(f.study.n) if f.study.order is None else f.study.order.argsort() for f in (smaller, larger)
    )
    one, two = smaller.study.bound.rows, larger.study.bound.rows
    if len(one) != len(two) or not one.labels[small].equals(two.labels[large]):
        raise AnovakitError(
            f"The two models were not fitted to the same rows ({len(one):,} and {len(two):,}). Drop the rows with "
            "a missing value in any column of the larger model, and fit both to what is left."
        )
    if not np.array_equal(one.y[:, small], two.y[:, large]):
        raise AnovakitError("The two models have different outcome values. Fit both to the same outcome and rows.")
    design = larger.model.design
    columns = np.empty((smaller.model.design.rank, len(two)))
    columns[:, large] = smaller.model.design.dense()[small].T
    inside = design.project(columns)
    if np.abs(np.square(inside).sum(1) - 1).max() > 1e-8 or len(inside) == design.rank:
        raise AnovakitError(
            f'"{smaller.plan.formula.text}" is not nested in "{larger.plan.formula.text}". Pass the smaller model '
            "first; the larger must have all of its terms and more. For other pairs, compare `fit.aic`."
        )
    hypothesis = Hypothesis(np.linalg.svd(inside).Vh[len(inside) :], np.eye(1))
    method = "mixed" if larger.plan.is_mixed_model else method
    model = Model(larger.study, Options(method=method)) if method == "hc3" else larger.model
    if method == "hc3" and (obstacle := guards.robust_obstacle(model, method)[1]):
        raise AnovakitError(f"`{larger.plan.outcome}` {guards.no_robust_test(method, obstacle)}")
    test = model.test(hypothesis, method)
    ss = np.nan if method == "mixed" else larger.model.sums_of(hypothesis).ss[0]
    values = {"F": test.statistic[0], "df1": test.df1[0], "df2": test.df2[0], "p": test.p[0]}
    return pd.Series(values | {"ss": ss, "r2_change": ss / total_ss(larger)}, dtype=float)
