"""The states of the ticks just behind the present, kept while the user is stepping backwards."""

from collections.abc import Callable
from time import perf_counter

from pixelcore.core.state import State
from pixelcore.runtime.history.packing import PackedState, Shelf

STILL_BYTES = 64 * 2**20
MAX_STILLS = 150


class Stills:
    """A still is exact to look at. To run on from it is not, since physics cannot be captured."""

    def __init__(self) -> None:
        self.by_tick: dict[int, PackedState] = {}
        self._shelf = Shelf()
        # What all have taken to make, and what the latest did.
        self.seconds = self.seconds_for_each = 0.0

    def add(self, tick: int, capture: Callable[[], State]) -> None:
        """Ticks come in rising order, and the latest are wanted first."""
        started = perf_counter()
        self.by_tick[tick] = self._shelf.pack(capture())
        self.seconds_for_each = perf_counter() - started
        self.seconds += self.seconds_for_each
        while len(self.by_tick) > 1 and self._size() > STILL_BYTES:
            del self.by_tick[next(iter(self.by_tick))]

    def _size(self) -> int:
        return self._shelf.size() + sum(len(still.skeleton) for still in self.by_tick.values())
