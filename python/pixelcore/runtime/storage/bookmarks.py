"""Takes the chunks outside the window back to how they were, or forward again.

A chunk out there changes only by coming into the window first. So a bookmark starts empty, and is
told what each chunk held when it first came in afterwards. It keeps those contents itself, which
leaves saves free to write over them.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from weakref import WeakSet

from pixelcore.core.grid.grid import Grid
from pixelcore.core.grid.moves import Corner, corners, holds
from pixelcore.core.regions import Rect
from pixelcore.runtime.storage.archive import ChunkArchive
from pixelcore.runtime.storage.blobs import Blob


class Bookmark:
    """The world outside a window at some time. It costs nothing once it is dropped."""

    def __init__(self, window: Rect, unexplored: Iterable[Corner] = ()) -> None:
        self.window = window
        # Where the archive may differ now. `None` is for a chunk that had not been generated.
        self.chunks: dict[Corner, Blob | None] = dict.fromkeys(unexplored)


class Bookmarks:
    def __init__(self, grid: Grid, archive: ChunkArchive) -> None:
        self._grid, self._archive = grid, archive
        self._all: WeakSet[Bookmark] = WeakSet()
        # It serves everybody who asks before the next move.
        self._present: Bookmark | None = None

    def present(self) -> Bookmark:
        if not self._present:
            self._present = Bookmark(self._grid.window)
            self._all.add(self._present)
        return self._present

    def alike(self, window: Rect) -> Bookmark:
        """For a time when the same chunks were outside as now, and the window was elsewhere."""
        bookmark = Bookmark(window, corners(self._grid.window, apart_from=window))
        self._all.add(bookmark)
        return bookmark

    def before_move(self, arriving: Mapping[Corner, Blob | None]) -> None:
        self._present = None
        self._tell(arriving)

    @contextmanager
    def returning_to(self, bookmark: Bookmark) -> Iterator[None]:
        """The block restores the window. If it fails, or the disk does first, nothing changes."""
        window = self._grid.window
        replaced = (*corners(bookmark.window, apart_from=window), *bookmark.chunks)
        self._tell({at: self._archive.blob(at) for at in replaced if not holds(window, at)})
        yield
        for corner, blob in bookmark.chunks.items():
            self._archive.replace(corner, blob)
        bookmark.chunks, self._present = {}, bookmark

    def _tell(self, chunks: Mapping[Corner, Blob | None]) -> None:
        for bookmark in self._all if chunks else ():
            for corner in chunks.keys() - bookmark.chunks.keys():
                if not holds(bookmark.window, corner):
                    bookmark.chunks[corner] = chunks[corner]
