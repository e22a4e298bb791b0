"""Keeps the memories that reactions set, and hands them on when terrain becomes a body."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.context import Context
from pixelcore.core.grid.moves import Move, Parcel
from pixelcore.core.hooks import Loosened
from pixelcore.core.part import Part
from pixelcore.core.state import State
from pixelcore.systems.bodies.bodies import Bodies
from pixelcore.systems.memory.pixels import PixelMemory
from pixelcore.systems.memory.terrain import TerrainMemory


class Memory(Part):
    """All its state is in a plane and a column of bodies. Neither takes room until it is used."""

    name = "memory"

    def __init__(self, context: Context, bodies: Bodies) -> None:
        self._bodies, hooks = bodies, context.hooks
        self.terrain, self._pixels = TerrainMemory(context), PixelMemory(bodies)
        hooks.remember.add(self._remember)
        hooks.recall_pixels.add(self._pixels.recall)
        hooks.body_split.add(self._pixels.share_out)
        hooks.terrain_loosened.add(self._take_along)

    def restore(self, state: State) -> None:
        self.terrain.take_stock()

    def enter(self, move: Move, returning: list[Parcel]) -> None:
        self.terrain.take_stock()

    def _remember(self, memories: NDArray[np.int32]) -> None:
        x, y, words = memories.T
        owners = self._bodies.owners_at(x, y)
        if (shown := owners != 0).any():
            self._pixels.write_shown(owners[shown], words[shown])
            x, y, words = memories[~shown].T
        if len(words):
            self.terrain.write(x, y, words)

    def _take_along(self, loosened: Loosened) -> None:
        spots = loosened.spots
        words = self.terrain.read(*spots.T)
        if (held := words != 0).any():
            x, y = (spots[held] - (loosened.left, loosened.top)).T
            self._pixels.write(loosened.body, x, y, words[held])
