"""Reads a file back into a state. Nothing in it is trusted, and nothing is written."""

import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np

from pixelcore.core.forms import require
from pixelcore.core.grid.moves import CHUNK, Corner, corners, holds
from pixelcore.core.grid.planes import PLANE_NAMES
from pixelcore.core.materials import Materials
from pixelcore.core.regions import Rect
from pixelcore.core.state import State
from pixelcore.errors import DamageError, PixelcoreError
from pixelcore.runtime.storage import chunks, shapes, trees
from pixelcore.runtime.storage.archive import ChunkArchive
from pixelcore.runtime.storage.blobs import DIGESTS, Blob, unpack
from pixelcore.runtime.storage.chunks import Chunk
from pixelcore.runtime.storage.database import Database, ForeignFileError
from pixelcore.runtime.storage.header import Header, read_tree
from pixelcore.runtime.storage.material_map import MaterialMap


class SavedWorld:
    """An open file. Whoever makes one closes `file`, or hands it to a archive."""

    def __init__(self, path: Path, *, to_play: bool) -> None:
        self.file = file = Database.open(path)
        with file.closed_on_error(), file.errors("read"):
            self.header = Header.read(file)
            self.writable = os.access(path, os.W_OK)
            if to_play and self.writable and self.header.generator is not None:
                file.own()
                self.header = Header.read(file)
            self.materials = _materials(unpack("materials", file.record("materials")))
            place = read_tree(file, "state/grid")
            shapes.check_window(place)
            self.window = Rect(place["left"], place["top"], self.header.width, self.header.height)

    def state(self, fresh: State, material_map: MaterialMap) -> State:
        """`fresh` is a new world's state, which stands in for the parts that the file predates."""
        with self.file.errors("read"):
            if unknown := [name for name in self.header.parts if name not in fresh]:
                raise ForeignFileError(
                    f"{self.file.name} was saved by a newer pixelcore: it holds {unknown[0]!r}"
                )
            state = fresh | {
                name: material_map.tree(name, read_tree(self.file, f"state/{name}"))
                for name in self.header.parts
            }
            planes = {name: np.empty_like(fresh["grid"][name]) for name in PLANE_NAMES}
            for corner, block in self.inside(material_map):
                x, y = corner[0] - int(self.window.x), corner[1] - int(self.window.y)
                for name, plane in planes.items():
                    plane[y : y + CHUNK, x : x + CHUNK] = block[name]
            state["grid"] = {"left": int(self.window.x), "top": int(self.window.y), **planes}
            shapes.check_state(state, fresh)
            require("the seed", state["seed"] == self.header.seed)
            self.check_index(state["outside"]["digest"])
        return state

    def inside(self, material_map: MaterialMap) -> Iterator[tuple[Corner, chunks.Block]]:
        right, bottom = self.window.x + self.window.width, self.window.y + self.window.height
        for x, y in corners(self.window):
            blob = self.file.chunk((x, y))
            if blob is None:
                raise DamageError(f"{chunks.name_of((x, y))} is missing")
            shape = min(CHUNK, int(bottom) - y), min(CHUNK, int(right) - x)
            yield (x, y), chunks.unpack_inside((x, y), blob, shape, material_map)

    def outside(self, material_map: MaterialMap) -> Iterator[tuple[Corner, Chunk]]:
        for corner, blob in self.file.chunks():
            if not holds(self.window, corner):
                yield corner, chunks.unpack_outside(corner, blob, material_map)

    def check_index(self, expected: int) -> None:
        """A chunk that went missing would otherwise be made afresh, with no word."""
        away = (digest for at, digest in self.file.digests() if not holds(self.window, at))
        if sum(away) % DIGESTS != expected:
            raise DamageError("the chunks outside the window are not those that were saved")

    def translate_outside(self, material_map: MaterialMap, archive: ChunkArchive) -> int:
        """Gives the archive every outer chunk under the new ids, and returns their digest."""
        total = 0

        def rows() -> Iterator[tuple[Corner, Blob]]:
            nonlocal total
            with self.file.errors("read"):
                for corner, chunk in self.outside(material_map):
                    blob = chunks.pack(corner, chunk)
                    total += blob.digest
                    yield corner, blob

        archive.take(rows())
        return total % DIGESTS


def _materials(raw: bytes) -> Materials:
    # The built-in set is checked and compiled already.
    if raw == _default_document():
        return Materials.default()
    try:
        materials = Materials._from_document(trees.decode("materials", raw), "its materials")
    except (PixelcoreError, ValueError) as error:
        raise DamageError(str(error)) from None
    require("the list of materials", len(materials))
    return materials


@cache
def _default_document() -> bytes:
    return trees.encode(Materials.default()._document)
