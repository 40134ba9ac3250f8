"""The same model as a statsmodels results object, for what statsmodels can do and anovakit does not."""

from typing import Any

import numpy as np
import pandas as pd

from ..design.reduce import combine
from ..engines.clusters import effects_of, sparse_design
from .coefficients import design_matrix, in_given_order
from .findings import Findings


def statsmodels_results(found: Findings) -> Any:
    """OLS; with errors clustered by subject for repeated measures; MixedLM for random terms."""
    from statsmodels.regression.linear_model import OLS
    from statsmodels.regression.mixed_linear_model import MixedLM, VCSpec

    x, plan, rows = design_matrix(found), found.plan, found.study.bound.rows
    unit = combine([rows.codes[name] for name in plan.subject], len(rows))[0]
    columns = {"y": rows.y.ravel(), "unit": unit.repeat(rows.y.shape[2]), "row": np.arange(rows.y.size)}
    given = in_given_order(found, pd.DataFrame(columns))
    y, order = given["y"].rename(plan.outcome), given["row"].to_numpy()
    if not plan.formula.random:
        if plan.within:
            return OLS(y, x).fit(cov_type="cluster", cov_kwds={"groups": given["unit"].to_numpy()}, use_t=True)
        return OLS(y, x).fit(cov_type="HC3" if found.method == "hc3" else "nonrobust", use_t=True)
    effects = [effects_of(found.study, term) for term in plan.formula.random]
    if len(effects) == 1:
        (term,) = effects
        z = pd.DataFrame((term.columns @ np.linalg.inv(term.back))[order], columns=term.labels, index=x.index)
        return MixedLM(y, x, term.group[order], z).fit()
    matrices = [[sparse_design([term])[order].toarray()] for term in effects]
    names = [[list(map(str, range(matrix.shape[1])))] for (matrix,) in matrices]
    return MixedLM(y, x, np.zeros(len(y)), exog_vc=VCSpec([term.name for term in effects], names, matrices)).fit()
