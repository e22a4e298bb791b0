"""Where the chunks outside the window are.

The newest form of a chunk is in the first of three places that has it: memory, a temporary file,
and the world's file. Only a save writes to the last, so a crash loses all since then, and never
just a part of it.
"""

from collections.abc import Iterable, Iterator
from itertools import chain

from pixelcore.core.grid.moves import Corner
from pixelcore.runtime.storage import chunks
from pixelcore.runtime.storage.blobs import Blob
from pixelcore.runtime.storage.chunks import Chunk, ChunkReader
from pixelcore.runtime.storage.database import Database

_SCRATCH_NAME = "the temporary file that holds the world outside the window"

Rows = Iterable[tuple[Corner, Blob]]


class ChunkArchive:
    def __init__(self, reader: ChunkReader) -> None:
        self.file: Database | None = None
        self._scratch: Database | None = None
        self._recent: dict[Corner, Blob] = {}
        self._reader = reader

    def get(self, corner: Corner) -> tuple[Chunk, int] | None:
        """The chunk and its digest, if it was ever put away."""
        if blob := self._recent.get(corner):
            return self._reader.outside(corner, blob), blob.digest
        for database in (self._scratch, self.file):
            if database and (blob := database.chunk(corner)):
                with database.errors("read"):
                    return self._reader.outside(corner, blob), blob.digest
        return None

    def put(self, corner: Corner, chunk: Chunk) -> int:
        """Gives the digest. It touches no disk, so a move of the window cannot fail half done."""
        blob = self._recent[corner] = chunks.pack(corner, chunk)
        return blob.digest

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
            yield from self._scratch.chunks()
        yield from self._recent.items()

    def everything(self) -> Iterator[tuple[Corner, Blob]]:
        """A corner may come more than once, its newest form last."""
        if self.file:
            yield from self.file.chunks()
        yield from self.unsaved()

    def saved_to(self, file: Database | None) -> None:
        """Lets go of all but `file`."""
        for database in (self._scratch, self.file):
            if database and database is not file:
                database.close()
        self.file, self._scratch, self._recent = file, None, {}
