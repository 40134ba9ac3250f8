"""Mauchly's test and the two epsilons, from the covariance pooled within groups."""

from typing import NamedTuple

import numpy as np
from scipy import special

from ..aliases import Array
from ..numerics import nan_where_undefined
from .fit import trace

_ROUNDING = 1e-9


class Sphericity(NamedTuple):
    """Of one within-subject stratum, each (m,)."""

    W: Array
    p: Array
    gg: Array
    hf: Array


@nan_where_undefined
def sphericity(covariance: Array, df: float, cells: int, subjects: int | None = None) -> Sphericity:
    """From the (m, d, d) covariance of d orthonormal contrasts among `cells` cells, on `df` degrees of freedom."""
    d = covariance.shape[1]
    scaled = covariance / (trace(covariance) / d)[:, None, None]  # its eigenvalues average 1
    gg = d / np.square(scaled).sum((1, 2))  # Greenhouse and Geisser: tr(S)^2 / (d tr(S^2))

    # Huynh and Feldt; unless `subjects` is given, with Lecoutre's (1991) correction for groups.
    room = df - d * gg
    hf = np.clip(((subjects or df + 1) * d * gg - 2) / (d * room), gg, 1)
    without_room = 1 if df > 1 else gg
    hf = np.where(room > _ROUNDING, hf, without_room)

    if df < d:  # the covariance is singular whatever the data are
        return Sphericity(np.full(len(gg), np.nan), np.full(len(gg), np.nan), gg, hf)
    sign, log_determinant = np.linalg.slogdet(scaled)
    log_w = np.where(sign > 0, log_determinant, -np.inf).clip(max=0)
    return Sphericity(np.exp(log_w), _mauchly_p(log_w, d, df, cells), gg, hf)


def _mauchly_p(log_w: Array, d: int, df: float, cells: int) -> Array:
    """Box's (1949) second-order approximation. As in R, one term of the correction counts all the cells."""
    rho = 1 - (2 * d**2 + d + 2) / (6 * d * df)
    omega = (d + 2) * (d - 1) * (d - 2) * (2 * d**3 + 6 * d**2 + 3 * cells + 2) / (288 * (df * d * rho) ** 2)
    chi2 = -df * rho * log_w
    chi2_df = d * (d + 1) / 2 - 1
    first_order = special.chdtrc(chi2_df, chi2)
    return (first_order + omega * (special.chdtrc(chi2_df + 4, chi2) - first_order)).clip(0, 1)
