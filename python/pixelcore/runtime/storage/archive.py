"""Where the chunks outside the window are.

The newest form of a chunk is in the first of three places that has it: memory, a temporary file,
and the world's file. Only a save writes to the last, so a crash loses all since then, and never
just a part of it. A rewind can take a chunk's generation back, and then none of the three counts.
"""

from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from itertools import chain
from typing import NamedTuple

from pixelcore.core.grid.moves import Corner
from pixelcore.runtime.storage import chunks
from pixelcore.runtime.storage.blobs import Blob
from pixelcore.runtime.storage.chunks import Chunk, ChunkReader
from pixelcore.runtime.storage.database import Database

_SCRATCH_NAME = "the temporary file that holds the world outside the window"

Rows = Iterable[tuple[Corner, Blob]]


class Stored(NamedTuple):
    """A chunk that was put away, in both of its forms."""

    chunk: Chunk
    blob: Blob


class ChunkArchive:
    def __init__(self, reader: ChunkReader) -> None:
        self.file: Database | None = None
        self._scratch: Database | None = None
        self._recent: dict[Corner, Blob] = {}
        # The chunks that were taken back since the last save.
        self.erased: set[Corner] = set()
        self.reader = reader

    def get(self, corner: Corner) -> Stored | None:
        blob, database = self._find(corner)
        with database.errors("read") if database else nullcontext():
            return Stored(self.reader.outside(corner, blob), blob) if blob else None

    def blob(self, corner: Corner) -> Blob | None:
        return self._find(corner)[0]

    def put(self, corner: Corner, chunk: Chunk) -> int:
        """Gives the digest. It touches no disk, so a move of the window cannot fail half done."""
        self.replace(corner, blob := chunks.pack(corner, chunk))
        return blob.digest

    def replace(self, corner: Corner, blob: Blob | None) -> None:
        """With `None`, the chunk was never generated. It touches no disk either."""
        if blob:
            self._recent[corner] = blob
            self.erased.discard(corner)
        else:
            self._recent.pop(corner, None)
            self.erased.add(corner)

    def spill(self) -> None:
        if self._recent:
            self.take(self._recent.items())
            self._recent = {}

    def take(self, rows: Rows) -> None:
        remaining = iter(rows)
        if first := next(remaining, None):
            self._scratch = self._scratch or Database.create(None, _SCRATCH_NAME)
            with self._scratch.writing():
                self._scratch.put_chunks(chain([first], remaining))

    def unsaved(self) -> Iterator[tuple[Corner, Blob]]:
        """A corner may come twice, its newer form last."""
        if self._scratch:
            yield from self._rows_of(self._scratch)
        yield from self._recent.items()

    def everything(self) -> Iterator[tuple[Corner, Blob]]:
        """A corner may come more than once, its newest form last."""
        if self.file:
            yield from self._rows_of(self.file)
        yield from self.unsaved()

    def saved_to(self, file: Database | None) -> None:
        """Lets go of all but `file`."""
        for database in (self._scratch, self.file):
            if database and database is not file:
                database.close()
        self.file, self._scratch, self._recent, self.erased = file, None, {}, set()

    def _find(self, corner: Corner) -> tuple[Blob | None, Database | None]:
        if corner in self._recent or corner in self.erased:
            return self._recent.get(corner), None
        for database in (self._scratch, self.file):
            if database and (blob := database.chunk(corner)):
                return blob, database
        return None, None

    def _rows_of(self, database: Database) -> Rows:
        return (row for row in database.chunks() if row[0] not in self.erased)
