"""Repeated measures: pingouin's table where it has one, and sphericity from the pooled covariance."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from ..aliases import Array
from ..design.reduce import rotate
from ..design.study import Study
from ..formula.terms import Term

_PINGOUIN_VALUES = 20_000  # past this it takes over ten times as long as the multivariate fit


class Sphericity(NamedTuple):
    """Mauchly's test and the two epsilons of one within-subject stratum, each (m,)."""

    W: Array
    chi2: Array
    p: Array
    gg: Array
    hf: Array


def sphericity(error: Array, df: float, cells: int) -> Sphericity:
    """From the (m, d, d) covariance of orthonormal contrasts, pooled within groups on `df` degrees of freedom."""
    d = error.shape[1]
    unit = error / (np.trace(error, axis1=1, axis2=2) / d)[:, None, None]
    gg = d / np.square(unit).sum((1, 2))
    hf = ((df + 1) * d * gg - 2) / (d * (df - d * gg))
    hf = np.where(df - d * gg > 1e-9, np.clip(hf, gg, 1), 1 if df > 1 else gg)
    sign, log_w = np.linalg.slogdet(unit)
    log_w = np.where(sign > 0, log_w, -np.inf).clip(max=0) if df >= d else np.full(len(gg), np.nan)
    # Box's second-order approximation. As in R, one term of the correction counts all the cells.
    rho = 1 - (2 * d**2 + d + 2) / (6 * d * df)
    second = (d + 2) * (d - 1) * (d - 2) * (2 * d**3 + 6 * d**2 + 3 * cells + 2) / (288 * (df * d) ** 2)
    chi2, f = -df * rho * log_w, d * (d + 1) / 2 - 1
    first = special.chdtrc(f, chi2)
    p = first + np.divide(second, rho**2) * (special.chdtrc(f + 4, chi2) - first)
    return Sphericity(np.exp(log_w), chi2, p.clip(0, 1), gg, hf)


def pingouin_handles(study: Study, ss_type: int) -> bool:
    plan = study.plan
    if plan.covariates or study.rows is None or len(study.rows.y) > 1 or study.rows.y.size > _PINGOUIN_VALUES:
        return False
    if study.n - len(study.cells.n) < 2:  # with one error df its Mauchly test divides by zero
        return False
    if not plan.coded:
        return len(plan.repeated) in (1, 2)
    return len(plan.coded) == len(plan.repeated) == 1 and (ss_type == 2 or np.ptp(study.cells.n) == 0)


def pingouin_sums(study: Study) -> dict[frozenset[str], float]:
    """Each term's sum of squares, from pingouin.

    It finds them by subtraction, so each stratum is handed over centred and scaled to a like size.
    """
    import pingouin

    plan, cells = study.plan, study.cells
    assert study.rows is not None
    y = rotate(study.rows.y, cells.shift, cells.basis)[0]
    y[:, 0] -= y[:, 0].mean()
    between, within = (float(np.sqrt(np.mean(part**2))) or 1.0 for part in (y[:, :1], y[:, 1:]))
    n, w = y.shape
    levels = np.tile(study.combinations(plan.repeated), (n, 1))
    frame = pd.DataFrame(
        {
            "y": (y / np.r_[between, np.full(w - 1, within)] @ cells.basis.T).ravel(),
            "s": np.arange(n).repeat(w),
            "g": study.cell_of_row.repeat(w),
            "a": levels[:, 0],
            "b": levels[:, -1],
        }
    )
    settings = dict(pingouin.options)
    pingouin.options.clear()  # a user's setting would round the results
    pingouin.options["round"] = None
    try:
        if plan.coded:
            table = pingouin.mixed_anova(frame, dv="y", within="a", subject="s", between="g", correction=False)
        else:
            names = ["a", "b"][: len(plan.repeated)]
            table = pingouin.rm_anova(frame, dv="y", within=names, subject="s", correction=False, detailed=True)
    finally:
        pingouin.options.update(settings)
    factors: Term = plan.coded + plan.repeated
    terms = [factors[:1], factors[1:], factors] if len(factors) == 2 else [factors]
    return {
        frozenset(term): max(ss, 0.0) * (between if term == plan.coded else within) ** 2
        for term, ss in zip(terms, table["SS"], strict=False)
    }
