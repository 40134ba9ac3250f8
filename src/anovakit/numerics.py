"""Arithmetic in which NaN or infinity is the intended answer."""

import numpy as np

from .aliases import Array

# Many outcomes are computed as one array, so one with no variance must come out as NaN rather than stop the rest.
# This decorates a function in which that is meant. numpy keeps the setting for the calling thread alone.
nan_where_undefined = np.errstate(divide="ignore", invalid="ignore")

# Values past 1e154 have infinite squares, and differences of those are NaN. The guards refuse such an outcome by
# name, but only once it is reduced, and among many outcomes it must not stop the rest.
inf_where_too_large = np.errstate(over="ignore", invalid="ignore")


@nan_where_undefined
def quotient(numerator: Array | float, denominator: Array | float) -> Array:
    """The ratio, which is NaN for 0 / 0 and infinite for any other division by 0."""
    return np.asarray(np.divide(numerator, denominator))
