"""Moves the window.

All that can fail (reading, generating and writing to disk) happens in `fetch`, before anything has
changed. Every cell and parcel is in the window, in `Outside.waiting` or in a stored chunk outside
the window, and in only one of them.
"""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.grid import Grid
from pixelcore.core.grid.moves import CHUNK, Corner, Move, Parcel, corners, fits
from pixelcore.core.grid.planes import AIR
from pixelcore.core.parts import Parts
from pixelcore.core.regions import Rect
from pixelcore.core.state import State
from pixelcore.runtime.storage import chunks
from pixelcore.runtime.storage.archive import ChunkArchive, Stored
from pixelcore.runtime.storage.blobs import DIGESTS, Blob
from pixelcore.runtime.storage.bookmarks import Bookmarks
from pixelcore.runtime.storage.chunks import Chunk
from pixelcore.runtime.streaming.generators import ChunkSource
from pixelcore.runtime.streaming.outside import Outside
from pixelcore.runtime.streaming.window import slide

# Each is a stored chunk, or the ids of a new one.
Fetched = dict[Corner, Stored | NDArray[np.uint8]]
# What history keeps of them, so that a replay needs neither the disk nor the generator.
Recorded = dict[Corner, Blob | NDArray[np.uint8]]

_WHOLE_CHUNK = np.ones((CHUNK, CHUNK), np.bool_)


class Streamer:
    def __init__(
        self,
        grid: Grid,
        outside: Outside,
        parts: Parts,
        archive: ChunkArchive,
        bookmarks: Bookmarks,
        source: ChunkSource,
    ) -> None:
        self._grid, self._outside, self._parts = grid, outside, parts
        self._bookmarks = bookmarks
        self._archive, self.source = archive, source

    def begin(self) -> None:
        """Fills a new world's window, around the origin."""
        grid = self._grid
        slide(grid, Rect(-grid.width // 2, -grid.height // 2, grid.width, grid.height))
        for corner in corners(grid.window):
            self._paint(corner, self.source(corner))

    def fetch(self, new: Rect) -> Fetched:
        self._archive.spill()
        return {
            corner: self._archive.get(corner) or self.source(corner)
            for corner in corners(new, apart_from=self._grid.window)
        }

    def refetch(self, recorded: Recorded) -> Fetched:
        read = self._archive.reader.outside
        return {
            corner: Stored(read(corner, kept), kept) if isinstance(kept, Blob) else kept
            for corner, kept in recorded.items()
        }

    def prepare(self) -> None:
        """The last thing that can fail before a move."""
        for name in self._outside.away:
            self._parts[name].prepare_enter()

    def move(self, tick: int, new: Rect, arrivals: Fetched) -> None:
        self._bookmarks.before_move(
            {at: got.blob if isinstance(got, Stored) else None for at, got in arrivals.items()}
        )
        old, outside = self._grid.window, self._outside
        move, parts = Move(tick, old, new, outside.has), self._parts
        # A part leaves before those that it builds on, and enters after them.
        leaving = {part: part.leave(move) for part in reversed(list(parts))}
        packed = [parts.packed(part, parcel) for part in parts for parcel in leaving[part]]
        parcels = self._put_away(old, new, [*outside.waiting, *packed])
        slide(self._grid, new)
        parcels += self._bring_in(arrivals)
        returning: dict[str, list[Parcel]] = defaultdict(list)
        outside.waiting = []
        for entry in parcels:
            if fits(entry["box"], new):
                returning[entry["part"]].append(parts.unpacked(entry))
            else:
                outside.waiting.append(entry)
        for part in parts:
            outside.note(part.name, leaving[part], returning[part.name])
            part.enter(move, returning[part.name])
        outside.moves += 1

    def _put_away(self, old: Rect, new: Rect, parcels: list[State]) -> list[State]:
        """Stores each chunk that leaves with its parcels, and gives all the other parcels."""
        by_home: dict[Corner, list[State]] = defaultdict(list)
        for entry in parcels:
            by_home[_home(entry["box"], old)].append(entry)
        for corner in corners(old, apart_from=new):
            chunk = Chunk(self._grid.read(chunks.area(self._grid, corner)), by_home.pop(corner, []))
            self._count(self._archive.put(corner, chunk))
        return [entry for entries in by_home.values() for entry in entries]

    def _bring_in(self, arrivals: Fetched) -> list[State]:
        parcels = []
        for corner, arrival in arrivals.items():
            if isinstance(arrival, np.ndarray):
                self._paint(corner, arrival)
                continue
            chunk, blob = arrival
            self._grid.write(chunks.area(self._grid, corner), chunk.planes)
            parcels += chunk.parcels
            self._count(-blob.digest)
        return parcels

    def _paint(self, corner: Corner, ids: NDArray[np.uint8]) -> None:
        grid = self._grid
        # Stale cells go first: terrain would be reported as cut, and added planes would stay.
        grid.write(chunks.area(grid, corner), {"rank": grid.rules.materials["rank"][AIR]})
        x, y = corner[0] - grid.left, corner[1] - grid.top
        # Shades are those of tick 0, so that a chunk looks the same whenever it is first seen.
        grid.kernels.grid.paint(grid.cells, 0, x, y, _WHOLE_CHUNK, ids)

    def _count(self, digest: int) -> None:
        self._outside.digest = (self._outside.digest + digest) % DIGESTS


def recorded(fetched: Fetched) -> Recorded:
    return {corner: got.blob if isinstance(got, Stored) else got for corner, got in fetched.items()}


def _home(box: list[int], window: Rect) -> Corner:
    """The chunk that holds a parcel's middle, which is loaded whenever the parcel could be."""
    x, y = (box[0] + box[2]) // 2, (box[1] + box[3]) // 2
    return x - (x - int(window.x)) % CHUNK, y - (y - int(window.y)) % CHUNK
