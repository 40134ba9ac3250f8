"""Arithmetic on a user's numbers, which may be too large to square."""

import numpy as np

# Values past 1e154 have infinite squares, and differences of those are NaN. The guards refuse such an outcome by
# name, but only once it is reduced, and among many outcomes it must not stop the rest. This decorates a function
# in which that is meant.
inf_where_too_large = np.errstate(over="ignore", invalid="ignore")
