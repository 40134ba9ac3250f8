"""The same model with its covariates measured from their means."""

from typing import NamedTuple

import numpy as np

from ..aliases import Array
from ..design.assemble import assemble
from ..design.matrix import Design
from ..design.study import Bound

_SAME_SPAN = 1e-7


class Recoded(NamedTuple):
    design: Design
    rotation: Array  # (p, rank) its coordinates in the original's, but for the absorbed groups', which they share

    def back(self, functions: Array) -> Array:
        """(k, rank) functions of its coordinates, as functions of the original's."""
        groups = self.design.basis.groups
        original = functions[:, groups:] @ self.rotation
        original[:, :groups] += functions[:, :groups]
        return original


def centred(design: Design, bound: Bound) -> Recoded | None:
    """`bound` holds the design's rows. None where centring changes the model, as in `x:z` without `x` and `z`."""
    other = Design(assemble(bound, centred=True))
    rotation = design.project(other.of_rows().dense.T)
    is_same = other.rank == design.rank and np.abs(np.square(rotation).sum(1) - 1).max() < _SAME_SPAN
    return Recoded(other, rotation) if is_same else None
