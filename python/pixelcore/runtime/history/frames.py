"""A world at one moment, as history keeps it: in memory, and sharing what has not changed."""

from typing import NamedTuple

from pixelcore.core.grid.grid import PLACE
from pixelcore.runtime.history.mirror import Mirror, PackedCells
from pixelcore.runtime.history.packing import PackedState, Shelf
from pixelcore.runtime.simulation import Simulation
from pixelcore.runtime.storage.bookmarks import Bookmark, Bookmarks


class Frame(NamedTuple):
    cells: PackedCells
    # All of the state but the cells.
    rest: PackedState
    outside: Bookmark


class Frames:
    """Takes frames of one simulation, which changes nothing in it, and puts them back."""

    def __init__(self, sim: Simulation, bookmarks: Bookmarks) -> None:
        self._sim, self._bookmarks, self._shelf = sim, bookmarks, Shelf()
        self._mirror = Mirror(sim.grid, self._shelf)

    def take(self) -> Frame:
        state, grid = self._sim.capture(), self._sim.grid.name
        state[grid] = {key: value for key, value in state[grid].items() if key in PLACE.fields}
        return Frame(self._mirror.pack(), self._shelf.pack(state), self._bookmarks.present())

    def put_back(self, frame: Frame) -> None:
        state = frame.rest.unpacked()
        state[self._sim.grid.name] |= self._mirror.unpack(frame.cells)
        with self._bookmarks.returning_to(frame.outside):
            self._sim.restore(state)

    def size(self) -> int:
        """The bytes of all frames that are still in use."""
        return self._shelf.size()
