"""A world at one moment, as history keeps it: in memory, and sharing what has not changed."""

from typing import NamedTuple

from pixelcore.core.grid.grid import PLACE
from pixelcore.core.held import Held
from pixelcore.runtime.history.cells import CellPacker, PackedCells
from pixelcore.runtime.history.packing import Counted, PackedState, Shelf
from pixelcore.runtime.simulation import Simulation
from pixelcore.runtime.storage.bookmarks import Bookmark, Bookmarks
from pixelcore.runtime.streaming.window import slide


class Frame(NamedTuple):
    cells: PackedCells
    # All of the state but the cells.
    rest: PackedState
    outside: Bookmark
    # By part, what is needed to run on from between two checkpoints. A still lacks it.
    held: dict[str, Held]
    # The bytes of this frame that are not packed, which count for as long as it lives.
    counted: Counted


class Frames:
    """Takes frames of one simulation, which changes nothing in it, and puts them back."""

    def __init__(self, sim: Simulation, bookmarks: Bookmarks) -> None:
        self._sim, self._bookmarks, self._shelf = sim, bookmarks, Shelf()
        self._cells = CellPacker(sim.grid, self._shelf)

    def any_tick_will_do(self) -> bool:
        """Whether a frame can be run on from wherever it is taken, and not only at a checkpoint."""
        return all(part.can_hold() for part in self._sim.parts)

    def take(self) -> Frame:
        state, grid = self._sim.capture(), self._sim.grid.name
        state[grid] = {key: value for key, value in state[grid].items() if key in PLACE.fields}
        parts = (part for part in self._sim.parts if not part.at_checkpoint() and part.can_hold())
        held, cells = {part.name: part.held() for part in parts}, self._cells.pack()
        counted = self._shelf.count(cells.chunks.nbytes + sum(each.size for each in held.values()))
        return Frame(cells, self._shelf.pack(state), self._bookmarks.present(), held, counted)

    def put_back(self, frame: Frame) -> None:
        state, grid = frame.rest.unpacked(), self._sim.grid
        # The cells will be in place, and NumPy spends no time on copying an array onto itself.
        state[grid.name] |= {p.name: grid.planes.window(p.name) for p in frame.cells.planes}
        if self._sim.may_refuse_ticks():
            self._sim.parts.prepare_restore(state)
        with self._bookmarks.returning_to(frame.outside):
            if grid.window != frame.outside.window:
                slide(grid, frame.outside.window)  # Most chunks then need no unpacking.
            self._cells.unpack(frame.cells)
            self._sim.restore(state)
            self._cells.adopt(frame.cells)
        for name, held in frame.held.items():
            self._sim.parts[name].take_up(held)

    def size(self) -> int:
        """The bytes of all frames that are still in use."""
        return self._shelf.size() + sum(part.held_bytes() for part in self._sim.parts)
