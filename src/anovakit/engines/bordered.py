"""The covariance of the coefficients where the absorbed groups are independent of each other."""

from typing import NamedTuple

import numpy as np

from ..aliases import Array


class Bordered(NamedTuple):
    """A block for each group along the diagonal, with a dense border for the other p coordinates."""

    diagonal: Array  # (m, groups, w, w)
    border: Array  # (m, rank w, p w) the last columns

    def weighted(self, functions: Array) -> Array:
        """(m, k, rank, w) the covariance of each function with each coefficient. Each outcome may have its own."""
        m, groups, _, w = self.diagonal.shape
        k, rank, _ = functions.shape[-3:]
        flat = functions.reshape(*functions.shape[:-2], rank * w)
        with_others = (flat @ self.border).reshape(m, k, rank - groups, w)
        if not groups:
            return with_others
        through_border = flat[..., groups * w :] @ self.border[:, : groups * w].mT
        with_groups = through_border.reshape(m, k, groups, w)
        for cell in range(w):
            with_groups += functions[..., :groups, cell, None] * self.diagonal[:, None, :, cell]
        return np.concatenate([with_groups, with_others], axis=2)

    def covariance(self, functions: Array) -> Array:
        """(m, k, k)"""
        flat = functions.reshape(len(functions), -1)
        return self.weighted(functions).reshape(-1, *flat.shape) @ flat.T

    def variances(self, functions: Array) -> Array:
        """(m, k)"""
        return np.asarray((self.weighted(functions) * functions).sum((2, 3)))
