"""The covariance of the coefficients where the units are independent, and so the absorbed groups' means are."""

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
