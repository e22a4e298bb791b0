"""Takes the chunks outside the window back to how they were, or forward again.

Each bookmark holds how they differed from those of the next one on its way to the present. A chunk
out there changes only by coming into the window first, so the last bookmark is told what each held
when it came in. Bookmarks keep those contents themselves, and so saves are free to write over them.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import pairwise
from weakref import WeakSet, ref

from pixelcore.core.grid.grid import Grid
from pixelcore.core.grid.moves import Corner, corners, holds
from pixelcore.core.regions import Rect
from pixelcore.runtime.storage.archive import ChunkArchive
from pixelcore.runtime.storage.blobs import Blob

# `None` stands for a chunk that had not been generated.
Contents = dict[Corner, Blob | None]


class _Link:
    """It outlives its bookmark for as long as the way from another leads through it."""

    def __init__(self, window: Rect) -> None:
        self.window = window
        self.differences: Contents = {}
        self.next: _Link | None = None
        self.bookmarks: WeakSet[Bookmark] = WeakSet()

    def learn(self, later: Mapping[Corner, Blob | None]) -> None:
        for corner, blob in later.items():
            if not holds(self.window, corner):
                self.differences.setdefault(corner, blob)


class Bookmark:
    """The world outside a window at some time. It costs nothing once it is dropped."""

    def __init__(self, link: _Link) -> None:
        self.link, self.window = link, link.window
        link.bookmarks.add(self)


class Bookmarks:
    def __init__(self, grid: Grid, archive: ChunkArchive) -> None:
        self._grid, self._archive = grid, archive
        self._links: WeakSet[_Link] = WeakSet()
        self._last: ref[_Link] | None = None
        self._moved_since_last = False

    def present(self) -> Bookmark:
        return Bookmark(self._link_of_present())

    def alike(self, window: Rect) -> Bookmark:
        """For a time when the same chunks were outside as now, and the window was elsewhere."""
        self._links.add(link := _Link(window))
        link.learn(dict.fromkeys(corners(self._grid.window, apart_from=window)))
        link.next = self._link_of_present()
        return Bookmark(link)

    def before_move(self, arriving: Mapping[Corner, Blob | None]) -> None:
        self._moved_since_last = True
        if last := self._last and self._last():
            last.learn(arriving)

    @contextmanager
    def returning_to(self, bookmark: Bookmark) -> Iterator[None]:
        """The block restores the window. If it fails, or the disk does first, nothing changes."""
        way = [bookmark.link]
        present = self._link_of_present()
        while way[-1] is not present:
            assert way[-1].next
            way.append(way[-1].next)
        steps, replaced, ways_back = list(pairwise(reversed(way))), Contents(), []
        for start, end in steps:
            changing = (*corners(end.window, apart_from=start.window), *end.differences)
            outside = (corner for corner in changing if not holds(start.window, corner))
            ways_back.append(
                {at: replaced[at] if at in replaced else self._archive.blob(at) for at in outside}
            )
            replaced |= end.differences
        yield
        for (start, end), differences in zip(steps, ways_back, strict=True):
            start.next, start.differences, end.next, end.differences = end, differences, None, {}
        for corner, blob in replaced.items():
            self._archive.replace(corner, blob)
        self._last = ref(bookmark.link)

    def _link_of_present(self) -> _Link:
        last = self._last and self._last()
        if last and not self._moved_since_last:
            return last
        self._skip_unused_links()
        self._links.add(link := _Link(self._grid.window))
        if last:
            last.next = link
        self._last, self._moved_since_last = ref(link), False
        return link

    def _skip_unused_links(self) -> None:
        """So an old snapshot keeps one form of each chunk, however often that has come in since."""
        for link in [link for link in self._links if link.bookmarks]:
            while link.next and link.next.next and not link.next.bookmarks:
                link.learn(link.next.differences)
                link.next = link.next.next
