"""Saves a world, whole or not at all.

A save to the file that holds the last one is a single transaction of what has changed since. Any
other builds a new file beside its destination, and then takes its place.
"""

import os
import secrets
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import chain
from pathlib import Path

import numpy as np

from pixelcore.core.grid.grid import PLACE, Grid
from pixelcore.core.grid.moves import CHUNK, Corner, corners, holds
from pixelcore.core.grid.planes import TILE
from pixelcore.core.settings import Settings
from pixelcore.core.state import State
from pixelcore.errors import BadValueError, DamagedFileError, FileError
from pixelcore.media.files import check_destination, replacing
from pixelcore.runtime.storage import chunks
from pixelcore.runtime.storage.archive import ChunkArchive, Rows
from pixelcore.runtime.storage.blobs import Blob
from pixelcore.runtime.storage.database import Database, ForeignFileError
from pixelcore.runtime.storage.header import Header, write_tree


def resolved(path: Path) -> Path:
    """Unaffected by a later change of directory. A link leads to its file, and stays a link."""
    return Path(os.path.realpath(path))


class Saver:
    """A streamed world owns its file until it is closed; a bounded one, only while it saves."""

    def __init__(
        self, settings: Settings, grid: Grid, archive: ChunkArchive, generator: int | None
    ) -> None:
        self._settings, self._grid, self._archive = settings, grid, archive
        self._generator = generator  # As the header has it.
        self.landscape = settings.seed  # The seed of an endless world's chunks.
        self._path: Path | None = None
        self._process = os.getpid()
        self._stamp = ""
        self._materials_saved = False

    @property
    def path(self) -> Path | None:
        """A forked child has none, so neither an autosave nor `close` writes to its parent's."""
        return self._path if os.getpid() == self._process else None

    def forget_path(self) -> None:
        self._path = None

    def destination(self, path: Path | None) -> Path:
        target = path or self.path
        if target is None:
            raise BadValueError("this world has no file that it can write to; give save a path")
        check_destination(target)
        return resolved(target)

    def save(self, state: State, path: Path | None) -> None:
        """With no path, it will not write over what somebody else has saved in the meantime."""
        target, stamp = self.destination(path), secrets.token_hex(8)
        if target != self.path or not self._update(target, state, stamp, insist=path is not None):
            self._replace(target, state, stamp)
            if self._generator is not None:
                file = Database.open(target)
                with file.closed_on_error():
                    file.own()
                self._archive.saved_to(file)
        self.note_save(target, stamp)

    def copy_destination(self, path: Path) -> Path:
        target = self.destination(path)
        if target == self.path:
            raise BadValueError(f"{path} is this world's own file; use save, or another path")
        return target

    def save_copy(self, state: State, path: Path) -> None:
        """The world keeps its own file, and what it has yet to save there."""
        self._replace(self.copy_destination(path), state, secrets.token_hex(8))

    def note_save(self, path: Path, stamp: str, *, unchanged: bool = True) -> None:
        """Notes the save that the next one builds on."""
        self._path, self._process = path, os.getpid()
        self._stamp, self._materials_saved = stamp, unchanged
        if unchanged:
            self._grid.writes.note_save()

    def _update(self, path: Path, state: State, stamp: str, *, insist: bool) -> bool:
        """Says whether the last save was there to be updated."""
        file = _claimed(path) if self._archive.file is None else self._archive.file
        if file is None:
            return False
        try:
            if self._archive.file and not self._archive.file.is_at(path):
                return self._superseded(path, insist=insist)
            with file.writing():
                if Header.read(file).stamp != self._stamp:
                    return self._superseded(path, insist=insist)
                erased = sorted(self._archive.erased)
                file.drop_chunks(at for at in erased if not holds(self._grid.window, at))
                self._write(file, state, stamp, self._archive.unsaved(), self._unsaved_corners())
                if not self._materials_saved:
                    write_tree(file, "materials", self._settings.materials._document)
        except DamagedFileError as error:
            if self._archive.file:
                raise
            # A header that a newer pixelcore wrote is somebody's save, and no damage.
            return isinstance(error, ForeignFileError) and self._superseded(path, insist=insist)
        finally:
            if file is not self._archive.file:
                file.close()
        self._archive.saved_to(self._archive.file)
        return True

    def _superseded(self, path: Path, *, insist: bool) -> bool:
        if path.exists() and not insist:
            raise FileError(
                f"cannot write {path}: another world or program has saved to it since this one"
                " did; give save a path to write over it, or to save elsewhere"
            )
        return False

    def _replace(self, path: Path, state: State, stamp: str) -> None:
        old = _claimed(path)
        try:
            with replacing(path) as scratch:
                with closing(Database.create(scratch, str(path))) as file, file.writing():
                    everywhere = corners(self._grid.window)
                    self._write(file, state, stamp, self._archive.everything(), everywhere)
                    write_tree(file, "materials", self._settings.materials._document)
                if old:
                    old.close()
                # The journal of a deleted or damaged file would be played into the new one.
                Path(f"{path}-journal").unlink(missing_ok=True)
        finally:
            if old:
                old.close()
        _sync_folder(path.parent)

    def _write(
        self, file: Database, state: State, stamp: str, stored: Rows, inside: list[Corner]
    ) -> None:
        grid, settings = self._grid, self._settings
        outside = (row for row in stored if not holds(grid.window, row[0]))
        file.put_chunks(chain(outside, self._packed(inside)))
        place = {key: value for key, value in state[grid.name].items() if key in PLACE.fields}
        parts = state | {grid.name: place}
        for name, part in parts.items():
            write_tree(file, f"state/{name}", part)
        file.keep_records({"world", "materials", *(f"state/{name}" for name in parts)})
        file.upgrade()
        Header(
            width=settings.width,
            height=settings.height,
            seed=self.landscape if settings.streamed else grid.seed,
            physics=settings.physics,
            fluids=settings.fluids,
            collapse=settings.collapse,
            generator=self._generator,
            stamp=stamp,
            parts=list(parts),
        ).write(file)

    def _packed(self, inside: list[Corner]) -> Iterator[tuple[Corner, Blob]]:
        for corner in inside:
            planes = self._grid.read(chunks.area(self._grid, corner))
            yield corner, chunks.pack(corner, chunks.Chunk(planes, []))

    def _unsaved_corners(self) -> list[Corner]:
        grid = self._grid
        places = np.argwhere(grid.writes.unsaved()) * TILE // CHUNK * CHUNK
        return sorted({(grid.left + x, grid.top + y) for y, x in places.tolist()})


def _claimed(path: Path) -> Database | None:
    """The sound world at `path`, if any, kept from other writers. Other files are refused."""
    if not os.path.lexists(path):
        return None
    try:
        file = Database.open(path)
    except ForeignFileError as error:
        raise FileError(f"will not write over a file that may be needed: {error}") from None
    except DamagedFileError:
        return None
    with file.closed_on_error():
        file.own()
    return file


def _sync_folder(folder: Path) -> None:
    """Makes a renaming outlast a power cut, on the systems that can open a folder."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
