"""MANOVA: each term's test on several outcomes together."""

from dataclasses import replace

import numpy as np
from scipy import linalg
from statsmodels.multivariate.multivariate_ols import multivariate_stats

from ..design.assemble import assemble
from ..design.study import Bound
from ..engines.model import Model
from ..errors import AnovakitError
from ..followups.records import Records
from ..formula.terms import spell
from ..message import statement
from ..options import Options
from . import guards

STATISTICS = {"pillai": "Pillai's trace", "wilks": "Wilks' lambda"}
_DEPENDENT = 1e-10  # the smallest eigenvalue of the residuals' correlations


def complete(bound: Bound) -> Bound:
    is_complete = ~np.isnan(bound.rows.y[..., 0]).any(0)
    if is_complete.all():
        return bound
    count = int((~is_complete).sum())
    note = statement("rows_dropped", count=count, total=len(bound.rows), by={"outcomes": count})
    return replace(bound.select(np.flatnonzero(is_complete)), notes=(*bound.notes, note))


def multivariate_table(bound: Bound, options: Options, name: str) -> Records:
    if bound.plan.formula.random:
        raise AnovakitError("A MANOVA needs independent rows. Remove the random terms, or use `anova_many`.")
    model = Model(assemble(bound), options)
    guards.check_design(model)
    residuals = model.pooled.errors[..., 0]
    scale = np.linalg.norm(residuals, axis=1, keepdims=True)
    error = (residuals / scale) @ (residuals / scale).T if scale.all() else np.zeros((1, 1))
    if np.linalg.eigvalsh(error)[0] < _DEPENDENT:
        raise AnovakitError(
            "The outcomes' residuals depend on each other exactly, as a total does on its parts, or there are too few "
            "rows for so many outcomes. Remove an outcome."
        )
    rows = []
    for term, hypothesis in model.hypotheses.items():
        if not hypothesis.df:
            rows.append((spell(term), *[np.nan] * 6))
            continue
        estimates = model.pooled.estimate(hypothesis.functions) / scale
        effect = estimates @ estimates.T
        roots = linalg.eigvalsh(effect, error + effect)
        line = multivariate_stats(roots, model.outcomes, hypothesis.df, model.pooled.df, 0).loc[STATISTICS[name]]
        value, df1, df2, ratio, p = line[["Value", "Num DF", "Den DF", "F Value", "Pr > F"]].astype(float)
        dimensions = min(model.outcomes, hypothesis.df)
        size = value / dimensions if name == "pillai" else 1 - value ** (1 / dimensions)  # partial eta squared
        rows.append((spell(term), value, ratio, df1, df2, p, size))
    return Records.of(("term", "statistic", "F", "df1", "df2", "p", "effect_size"), rows)
