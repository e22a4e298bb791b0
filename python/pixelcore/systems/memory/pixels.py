"""The memories of bodies: a list for each body, of the pixels that differ from a new cell.

A memory counts only while its pixel is of the material that it was given to.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.forms import Array, Maybe
from pixelcore.core.grid.planes import AIR
from pixelcore.core.hooks import Split
from pixelcore.core.materials.recipes import MEMORY_BITS
from pixelcore.systems.bodies.bodies import Bodies
from pixelcore.systems.bodies.columns import Column

KEPT = np.dtype([("x", np.uint16), ("y", np.uint16), ("material", np.uint8), ("memory", np.uint8)])
COLUMN = Column("memory", Maybe(Array(KEPT)))

Numbers = NDArray[np.integer[Any]]


class PixelMemory:
    """Each list is in reading order, and is replaced, never written to."""

    def __init__(self, bodies: Bodies) -> None:
        self._bodies, self._kept = bodies, bodies.add_column(COLUMN)

    def recall(self, found: list[NDArray[np.uint32]]) -> None:
        """Adds rows of a pixel and its word, in the order of the pixels."""
        bodies = self._bodies
        for body in sorted(self._kept, key=lambda body: int(bodies[body]["offset"])):
            kept, present = self._kept[body], self._materials(body, self._kept[body])
            # A hidden pixel can be erased without waking anything, so it stays on the list.
            if (stale := (present != kept["material"]) & (present != AIR)).any():
                self._store(body, kept := kept[~stale])
            pixels = bodies[body]["offset"] + self._places(body, kept)
            words = kept["material"].astype(np.uint32) << MEMORY_BITS | kept["memory"]
            found.append(np.column_stack((pixels, words)).astype(np.uint32))

    def write_shown(self, owners: Numbers, words: Numbers) -> None:
        """For the pixels that some cells show."""
        owned_by = self._bodies.owning(owners)
        for body in np.unique(owned_by).tolist():
            own, loaded = owned_by == body, self._bodies[body]
            y, x = np.divmod(owners[own] - loaded["offset"], loaded["width"])
            self.write(body, x, y, words[own])

    def write(self, body: int, x: Numbers, y: Numbers, words: Numbers) -> None:
        new = np.zeros(len(words), KEPT)
        new["x"], new["y"] = x, y
        new["material"], new["memory"] = np.divmod(words, 1 << MEMORY_BITS)
        both = np.concatenate([new, self._kept.get(body, new[:0])])
        latest = both[np.unique(self._places(body, both), return_index=True)[1]]
        self._store(body, latest[latest["material"] != AIR])

    def share_out(self, split: Split) -> None:
        if (kept := self._kept.get(split.body)) is None:
            return
        for body, (left, top) in (split.fragments | {split.body: (0, 0)}).items():
            own = kept[(kept["x"] >= left) & (kept["y"] >= top)]
            own["x"] -= left
            own["y"] -= top
            self._store(body, own[self._materials(body, own) == own["material"]])

    def _materials(self, body: int, kept: NDArray[np.void]) -> NDArray[np.uint8]:
        """What is at each place now. Outside the body's grid, that is air."""
        grid = self._bodies[body].pixels["material"]
        inside = (kept["y"] < grid.shape[0]) & (kept["x"] < grid.shape[1])
        present: NDArray[np.uint8] = grid[kept["y"] * inside, kept["x"] * inside] * inside
        return present

    def _places(self, body: int, kept: NDArray[np.void]) -> NDArray[np.int64]:
        places: NDArray[np.int64] = kept["y"].astype(np.int64) * self._bodies[body]["width"]
        return places + kept["x"].astype(np.int64)

    def _store(self, body: int, kept: NDArray[np.void]) -> None:
        self._bodies[body][COLUMN.name] = kept if len(kept) else None
