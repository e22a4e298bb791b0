"""Liquid that moves past bodies. Its drag acts on their motion through it, not over the ground."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixelcore.systems.physics.port import BodyKind

_WAKING_SPEED = 2.0  # In cells a second.


class Drifts(NamedTuple):
    """For some bodies, in id order: the liquid's velocity at the centre of mass, and its spin."""

    bodies: NDArray[np.int64]
    motions: NDArray[np.float64]

    def sleepers(self, rows: NDArray[np.void]) -> NDArray[np.intp]:
        """The rows of the sleeping bodies that the liquid could move."""
        free = (rows["awake"] == 0) & (rows["buried"] == 0) & (rows["kind"] == BodyKind.DYNAMIC)
        return np.flatnonzero(
            free & (abs(self._liquid_motions(rows)[:, :2]).max(axis=1) > _WAKING_SPEED)
        )

    def subtract_from(self, rows: NDArray[np.void]) -> None:
        """For a copy of some rows."""
        rows["motion"][:, 4:] -= self._liquid_motions(rows)

    def _liquid_motions(self, rows: NDArray[np.void]) -> NDArray[np.float64]:
        places = self.bodies.searchsorted(rows["id"]).clip(max=len(self.bodies) - 1)
        return np.where((self.bodies[places] == rows["id"])[:, None], self.motions[places], 0)
