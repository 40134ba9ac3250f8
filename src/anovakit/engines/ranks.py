"""Rank tests. Kruskal-Wallis, Dunn and Friedman are least squares on ranks with a known variance."""

from dataclasses import replace

import numpy as np
from scipy import stats

from ..aliases import Array
from ..design.matrix import Design
from ..design.reduce import summarise
from .least_squares import PooledFit, least_squares


def rank_fit(design: Design) -> PooledFit:
    """Ranks across rows, or within each subject. Their observed variance carries the correction for ties."""
    study = design.study
    assert study.rows is not None
    w, cells = study.rows.y.shape[2], study.cells
    ranks = stats.rankdata(study.rows.y, axis=2 if w > 1 else 1)
    variance = ranks.var(axis=2, ddof=1).mean(1) if w > 1 else ranks.var(axis=(1, 2), ddof=1)
    fit = least_squares(design, summarise(ranks, cells.codes, cells.n, cells.basis))
    return replace(fit, sigma=variance[:, None, None] * np.eye(w), df=np.inf)


def signed_rank(differences: Array) -> tuple[float, float, float, float]:
    """Wilcoxon's test: the median difference, the sum of positive ranks, p and the rank-biserial correlation.

    Exact below 50 pairs without ties or zeros; otherwise normal, with a continuity correction.
    """
    size = np.abs(differences).max()
    moved = (differences / (size or 1)).round(10)  # so that 0.3 - 0.2 ties with 0.2 - 0.1
    moved = moved[moved != 0]
    if not len(moved):
        return 0.0, 0.0, 1.0, 0.0
    exact = len(np.unique(np.abs(moved))) == len(differences) < 50
    p = stats.wilcoxon(moved, correction=True, method="exact" if exact else "asymptotic").pvalue
    positive = float(stats.rankdata(np.abs(moved))[moved > 0].sum())
    return (float(np.median(differences)), positive, float(p), 4 * positive / (len(moved) * (len(moved) + 1)) - 1)
