"""The links of the generalised models, which take means back to probabilities and rates as a transform would."""

from typing import NamedTuple

import numpy as np
from scipy import special

from ..aliases import Array
from ..numerics import inf_where_too_large, nan_where_undefined


class Link(NamedTuple):
    is_logit: bool  # or else the logarithm
    original: str
    log_of_base: float = 1.0  # differences are logarithms of odds ratios or rate ratios
    is_logarithm: bool = True

    @inf_where_too_large
    def back(self, values: Array) -> Array:
        return special.expit(values) if self.is_logit else np.exp(values)

    def back_slope(self, values: Array) -> Array:
        """Which is also the variance of one trial, or of one unit of exposure."""
        return self.back(values) * (self.back(-values) if self.is_logit else 1)

    @nan_where_undefined
    def forth(self, value: float) -> float:
        return float(special.logit(value) if self.is_logit else np.log(value))
