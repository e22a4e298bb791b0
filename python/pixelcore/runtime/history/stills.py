"""The states of the ticks just behind the present, kept while the user is stepping backwards."""

from time import perf_counter

from pixelcore.runtime.history.frames import Frame, Frames

STILL_BYTES = 64 * 2**20
MAX_STILLS = 150


class Stills:
    """A still is exact to look at. To run on from it is not, since physics cannot be captured."""

    def __init__(self, frames: Frames) -> None:
        self.by_tick: dict[int, Frame] = {}
        self._frames, self._size_without = frames, frames.size()
        # What all have taken to make, and what the latest did.
        self.seconds = self.seconds_for_each = 0.0

    def add(self, tick: int) -> None:
        """Ticks come in rising order, and the latest are wanted first."""
        started = perf_counter()
        self.by_tick[tick] = self._frames.take()
        self.seconds_for_each = perf_counter() - started
        self.seconds += self.seconds_for_each
        while len(self.by_tick) > 1 and self._frames.size() > self._size_without + STILL_BYTES:
            del self.by_tick[next(iter(self.by_tick))]
