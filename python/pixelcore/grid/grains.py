"""Matter outside the grid: particles in flight, and the reserve that waits for a free cell."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.history.state import State

SUBCELLS = 256
GRAIN = np.dtype(
    [
        ("x", np.int32),
        ("y", np.int32),
        ("vx", np.int16),
        ("vy", np.int16),
        ("heat", np.int16),
        ("material", np.uint8),
        ("look", np.uint8),
    ]
)
GrainArray = NDArray[np.void]
NO_GRAINS: GrainArray = np.zeros(0, GRAIN)


class Grains:
    """Both arrays are replaced, never changed in place. Their order is part of the state."""

    def __init__(self) -> None:
        self.flying = NO_GRAINS
        self.reserve = NO_GRAINS
        # Whether the reserve holds a grain that has not looked for room yet.
        self.reserve_grew = False

    def throw(self, grains: GrainArray) -> None:
        if len(grains):
            self.flying = joined(self.flying, grains)

    def hold(self, grains: GrainArray) -> None:
        """Each grain returns at the nearest free cell that it can reach without crossing a wall."""
        if len(grains):
            self.reserve = joined(self.reserve, grains)
            self.reserve_grew = True

    def erase(self, x: int, y: int, mask: NDArray[np.bool_]) -> None:
        self.flying = _outside(self.flying, x, y, mask)
        self.reserve = _outside(self.reserve, x, y, mask)

    def census(self, materials: int) -> NDArray[np.int64]:
        return np.bincount(joined(self.flying, self.reserve)["material"], minlength=materials)

    def capture(self) -> State:
        return {"flying": self.flying, "reserve": self.reserve}

    def restore(self, state: State) -> None:
        self.flying, self.reserve = state["flying"].copy(), state["reserve"].copy()
        self.reserve_grew = True


def joined(first: GrainArray, second: GrainArray) -> GrainArray:
    # Joining as bytes skips NumPy's slow matching of record fields.
    return np.concatenate((first.view(np.uint8), second.view(np.uint8))).view(GRAIN)


def _outside(grains: GrainArray, x: int, y: int, mask: NDArray[np.bool_]) -> GrainArray:
    if not len(grains):
        return grains
    columns, rows = grains["x"] // SUBCELLS - x, grains["y"] // SUBCELLS - y
    inside = (columns >= 0) & (rows >= 0) & (columns < mask.shape[1]) & (rows < mask.shape[0])
    inside[inside] = mask[rows[inside], columns[inside]]
    kept: GrainArray = grains[~inside]
    return kept
