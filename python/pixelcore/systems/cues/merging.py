"""Turns all that a tick noticed into a few events."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.events import Happening
from pixelcore.core.grid.grid import Grid

MOST_OF_A_KIND = 8
# Cues of one material within a square of this side are always one event.
_FIRST_SIDE = 64

# The point is in world coordinates, and an id or a speed is 0 where there is none.
CUE = np.dtype(
    [("point", "f8", 2), ("material", "u1"), ("body", "i8"), ("character", "i8"), ("speed", "f8")]
)
Cues = NDArray[np.void]


def cues_at(grid: Grid, points: Any, materials: Any, **others: Any) -> Cues:
    """`points` count from the window's corner. `others` are further fields of `CUE`."""
    cues = np.zeros(len(points), CUE)
    cues["point"], cues["material"] = np.add(points, (grid.left, grid.top)), materials
    for name, values in others.items():
        cues[name] = values
    return cues


def merged(grid: Grid, kind: str, cues: Cues) -> Iterator[Happening]:
    """Each event has all the bodies of its cues, and the rest of its fields from the chief one."""
    places = (cues["point"] - cues["point"].min(axis=0)).astype(np.int64)
    side, materials = _FIRST_SIDE, cues["material"].astype(np.int64)
    while True:
        squares = places // side
        # One number holds a cue's square and material, since numbers sort faster than rows.
        found, groups = np.unique((squares @ (1 << 32, 1) << 8) + materials, return_inverse=True)
        if len(found) <= MOST_OF_A_KIND:
            break
        side, materials = 2 * side, 0 * materials  # Too many, so materials merge too.
    for group in range(len(found)):
        members = cues[groups == group]
        offsets = members["point"] - members["point"].mean(axis=0)
        # The chief is a character's cue, or else a body's; then the fastest, then the most central.
        keys = -abs(offsets).sum(1), members["speed"], members["body"] > 0, members["character"] > 0
        chief = members[np.lexsort(keys)[-1]]
        x, y = chief["point"].tolist()
        yield Happening(
            kind,
            tuple(sorted(set(members["body"].tolist()) - {0})) or None,
            (x, y),
            float(chief["speed"]) or None,
            material=grid.materials[int(chief["material"])].name,
            character=int(chief["character"]) or None,
        )
