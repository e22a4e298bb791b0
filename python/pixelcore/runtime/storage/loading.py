"""Reads a file back into a state. Nothing in it is trusted, and nothing is written."""

import os
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.forms import require
from pixelcore.core.grid.grid import PLACE, Grid
from pixelcore.core.grid.moves import CHUNK, Corner, corners, holds
from pixelcore.core.materials import Materials
from pixelcore.core.regions import Rect
from pixelcore.core.state import State
from pixelcore.errors import DamageError, PixelcoreError
from pixelcore.runtime.storage import chunks, trees
from pixelcore.runtime.storage.archive import ChunkArchive
from pixelcore.runtime.storage.blobs import DIGESTS, Blob, unpack
from pixelcore.runtime.storage.chunks import Chunk, ChunkReader
from pixelcore.runtime.storage.database import Database
from pixelcore.runtime.storage.header import Header, read_tree


class SavedWorld:
    """An open file. Whoever makes one closes `file`, or hands it to an archive.

    Use it inside `file.errors("read")`, which gives the file's name to what is wrong with it.
    """

    def __init__(self, path: Path, *, to_play: bool) -> None:
        self.file = file = Database.open(path)
        with file.closed_on_error(), file.errors("read"):
            self.header = Header.read(file)
            self.writable = os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)
            if to_play and self.writable and self.header.generator is not None:
                file.own()
                self.header = Header.read(file)
            self.version = file.version
            self.materials = _materials(unpack("materials", file.record("materials")))
            self._place = read_tree(file, f"state/{Grid.name}")
            PLACE.check(Grid.name, self._place)
            place = PLACE.rebuilt(self._place)
            self.window = Rect(place["left"], place["top"], self.header.width, self.header.height)

    def tree(self, reader: ChunkReader) -> State:
        """The state of the window, in today's version and the reader's materials."""
        tree = {name: read_tree(self.file, f"state/{name}") for name in self.header.parts}
        tree[Grid.name] = self._place | self._planes(reader)
        if self.version == 1:  # It had one seed, which the header alone held.
            tree["seed"] = self.header.seed
        return reader.parts.admitted(tree, self.version, reader.materials)

    def outside(self, reader: ChunkReader) -> Iterator[tuple[Corner, Chunk]]:
        for corner, blob in self.file.chunks():
            if not holds(self.window, corner):
                yield corner, reader.outside(corner, blob)

    def check_index(self, expected: int) -> None:
        """A chunk that went missing would otherwise be made afresh, with no word."""
        away = (digest for at, digest in self.file.digests() if not holds(self.window, at))
        if sum(away) % DIGESTS != expected:
            raise DamageError("the chunks outside the window are not those that were saved")

    def copy_outside(self, archive: ChunkArchive) -> None:
        """Gives the archive every outer chunk, so that the file is not needed again."""

        def rows() -> Iterator[tuple[Corner, Blob]]:
            with self.file.errors("read"):
                for corner, blob in self.file.chunks():
                    if not holds(self.window, corner):
                        unpack(chunks.name_of(corner), blob)  # Later, damage could name no file.
                        yield corner, blob

        archive.take(rows())

    def translate_outside(self, reader: ChunkReader, archive: ChunkArchive) -> int:
        """Gives the archive every outer chunk under the new ids, and returns their digest."""
        total = 0

        def rows() -> Iterator[tuple[Corner, Blob]]:
            nonlocal total
            # The archive would take an error for one in its own file.
            with self.file.errors("read"):
                for corner, chunk in self.outside(reader):
                    blob = chunks.pack(corner, chunk)
                    total += blob.digest
                    yield corner, blob

        archive.take(rows())
        return total % DIGESTS

    def _planes(self, reader: ChunkReader) -> dict[str, NDArray[Any]]:
        planes: dict[str, NDArray[Any]] = {}
        height, width = self.header.height, self.header.width
        for corner in corners(self.window):
            blob = self.file.chunk(corner)
            if blob is None:
                raise DamageError(f"{chunks.name_of(corner)} is missing")
            x, y = corner[0] - int(self.window.x), corner[1] - int(self.window.y)
            shape = min(CHUNK, height - y), min(CHUNK, width - x)
            for name, cells in reader.inside(corner, blob, shape).items():
                if name not in planes:
                    planes[name] = np.zeros((height, width), cells.dtype)
                planes[name][y : y + CHUNK, x : x + CHUNK] = cells
        return planes


# A set never changes, and checking and compiling one takes longer than loading a small world.
@lru_cache(maxsize=4)
def _materials(raw: bytes) -> Materials:
    try:
        materials = Materials._from_document(trees.decode("materials", raw), "its materials")
    except (PixelcoreError, ValueError) as error:
        raise DamageError(str(error)) from None
    require("the list of materials", len(materials))
    return materials
