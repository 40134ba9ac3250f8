"""Whether the rows and the columns of a table of counts are independent."""

import numpy as np
from scipy import special

from ..aliases import Array
from ..engines.exact_counts import fisher
from .finding import Test

_LEAST_EXPECTED = 5  # in any cell, for the chi-squared approximation


def independence(counts: Array) -> Test:
    """Pearson's test without continuity correction, or Fisher's. No row or column may be empty."""
    rows, columns = counts.sum(1), counts.sum(0)
    expected = np.outer(rows, columns) / counts.sum()
    if expected.min() >= _LEAST_EXPECTED:
        chi2 = float((np.square(counts - expected) / expected).sum())
        df = float((len(rows) - 1) * (len(columns) - 1))
        return Test("chi2", chi2, df, np.nan, float(special.chdtrc(df, chi2)), "none")
    p, is_counted = fisher(counts)
    return Test("fisher" if is_counted else "fisher.sampled", np.nan, np.nan, np.nan, p, "none")
