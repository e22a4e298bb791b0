"""Floors for lids. Liquid that a lid closes in is as firm as the ground, so physics is told so."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.systems.physics.port import Collider, Entries, Physics

_ONE_CHAIN = np.array([0, 4], np.int32)
_SLIPPERY = np.zeros((4, 3), np.float32)
# A heavy load would crush a light lid through its floor. So physics takes a lid to be as slow to
# move as this many rows of water.
_BALLAST_ROWS = 20
_CLEARANCE = 0.1  # In cells. With none, the least tilt wedges a lid in its shaft.


def ballasted(lids: NDArray[np.void]) -> NDArray[np.float64]:
    """The masses that physics has for these rows."""
    ballast = _BALLAST_ROWS * np.maximum(lids["width"], lids["height"])
    masses: NDArray[np.float64] = np.maximum(lids["mass"], ballast)
    return masses


def fit_lids(
    lids: list[int], rows: NDArray[np.void], entries: Entries, colliders: list[Collider]
) -> None:
    """Makes pistons of some entries on their way to physics. `rows` are those of `lids`."""
    entries["mass"][lids], entries["upright"][lids] = ballasted(rows), True
    for lid, side in zip(lids, np.maximum(rows["width"], rows["height"]), strict=True):
        vertices, starts = colliders[lid]
        colliders[lid] = vertices * np.float32(1 - _CLEARANCE / side), starts


class Seats:
    """Each is a tile of terrain. Its key is minus the lid's id, which no real tile has."""

    def __init__(self) -> None:
        self._sent: dict[int, tuple[int, int, int]] = {}

    def forget(self) -> None:
        """For when physics is cleared."""
        self._sent = {}

    def send(self, physics: Physics, rows: NDArray[np.void], window_top: int) -> None:
        if not (self._sent or rows["lid"].any()):
            return
        lids = rows[rows["lid"] != 0]
        left, _, right, _ = lids["box"].T
        floors = zip(
            left.tolist(),
            (lids["seat"] - window_top).tolist(),
            (right - left).tolist(),
            strict=True,
        )
        wanted = dict(zip(lids["id"].tolist(), floors, strict=True))
        for lid in sorted(self._sent.keys() - wanted.keys()):
            physics.remove_terrain(-lid)
        for lid, (x, y, width) in wanted.items():
            if self._sent.get(lid) != (x, y, width):
                chain = np.array([(-1, 0), (0, 0), (width, 0), (width + 1, 0)], np.float32)
                physics.set_terrain(-lid, chain, _ONE_CHAIN, (x, y), _SLIPPERY)
        self._sent = wanted
