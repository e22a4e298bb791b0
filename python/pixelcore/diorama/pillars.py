"""Chooses each pillar's level of detail, and keeps its triangles until they go out of date.

A pillar is 16 cells square and as tall as the box, and is meshed as one.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from pixelcore._native import diorama as kernels
from pixelcore.diorama.arguments import Point3, Size
from pixelcore.diorama.volume import Floats, Footprint, Volume

Levels = NDArray[np.uint8]

SIDE = 16
# Wider than a pillar's diagonal, so that pillars that touch are within one level of each other.
_NARROWEST_RING = 24
# A coarse pillar moves its corners away from finer neighbours, and can then read samples this far
# outside its own square.
_OVERREACH = 2


class Patch(NamedTuple):
    """One pillar's triangles."""

    vertices: Floats
    shared: NDArray[np.uint8]  # For each vertex, whether it may have a duplicate to weld.
    faces: NDArray[np.int32]
    roles: NDArray[np.uint8]  # For each face: top, wall, floor or transition.


def choose_levels(size: Size, viewpoint: Point3 | None) -> Levels:
    """A level from 0 to 3 for each pillar, as [z, x]. Cells at level n are 2ⁿ wide."""
    shape = _count(size[2]), _count(size[0])
    if viewpoint is None:
        return np.zeros(shape, np.uint8)
    x, y, z = viewpoint
    along_z, along_x = (
        np.maximum(np.abs((np.arange(count) + 0.5) * SIDE - at) - SIDE / 2, 0)
        for count, at in zip(shape, (z, x), strict=True)
    )
    squared = along_z[:, None] ** 2 + along_x**2 + max(-y, y - size[1], 0) ** 2
    ring = max(_NARROWEST_RING, max(size[0], size[2]) / 4)
    return np.asarray(np.digitize(squared, np.square([ring, 2 * ring, 4 * ring])), np.uint8)


class PatchCache:
    def __init__(self, volume: Volume) -> None:
        self._volume = volume
        self._levels = choose_levels(volume.size, None)
        self._stale = np.ones(self._levels.shape, bool)
        self._patches: dict[tuple[int, int], tuple[Any, ...]] = {}

    def touch(self, footprint: Footprint) -> None:
        """Marks the pillars that read any sample in these ranges of z and x."""
        reach = np.where(self._levels > 0, _OVERREACH, 0)
        touched = np.ones_like(self._stale)
        for span, index in zip(footprint, np.indices(touched.shape), strict=True):
            end = np.where(index == index.max(), np.inf, (index + 1) * SIDE)
            touched &= (span.start <= end + reach) & (span.stop > index * SIDE - reach)
        self._stale |= touched

    def patches(self, levels: Levels) -> list[Patch]:
        """Every pillar's triangles, row by row."""
        if not np.array_equal(levels, self._levels):
            self._stale |= levels != self._levels
            self._stale |= (_finer_around(levels) != _finer_around(self._levels)).any(axis=(2, 3))
            self._levels = levels
        pillars = [(z, x) for z, x in np.argwhere(self._stale).tolist()]
        fresh = kernels.mesh_pillars(self._volume.samples, levels, pillars)
        # The first call meshes every pillar, and so fixes the dictionary's order.
        self._patches.update(zip(pillars, fresh, strict=True))
        self._stale[:] = False
        return [Patch._make(arrays) for arrays in self._patches.values()]


def _count(side: int) -> int:
    return max(1, (side + SIDE // 2) // SIDE)


def _finer_around(levels: Levels) -> NDArray[np.bool_]:
    return sliding_window_view(np.pad(levels, 1, "edge"), (3, 3)) < levels[..., None, None]
