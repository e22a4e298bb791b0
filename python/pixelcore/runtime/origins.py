"""The ways in which a session starts: bounded, endless, from a file, or as another's twin."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from pixelcore.core import checks
from pixelcore.core.grid.moves import Corner
from pixelcore.core.material_map import MaterialMap
from pixelcore.core.settings import Options, Settings
from pixelcore.errors import BadValueError, ExistingFileError
from pixelcore.media.files import check_destination
from pixelcore.runtime.backing import Backing
from pixelcore.runtime.history.snapshot import Snapshot
from pixelcore.runtime.session import Session
from pixelcore.runtime.simulation import Simulation
from pixelcore.runtime.storage.blobs import Blob
from pixelcore.runtime.storage.chunks import ChunkReader
from pixelcore.runtime.storage.database import ForeignFileError
from pixelcore.runtime.storage.header import USERS_GENERATOR
from pixelcore.runtime.storage.loading import SavedWorld
from pixelcore.runtime.storage.saving import resolved
from pixelcore.runtime.streaming.generators import BUILT_IN_VERSION, Generator, checked_generator
from pixelcore.runtime.streaming.window import checked_size

AS_SAVED = "saved"


class Bundle(NamedTuple):
    """All of a world but its path and its history."""

    snapshot: Snapshot
    generator: Generator | None
    chunks: Iterable[tuple[Corner, Blob]]


def bounded(options: Options, width: Any, height: Any) -> Session:
    sim = Simulation(Settings.checked(options, width, height, streamed=False))
    return Session(sim, Backing(sim))


def endless(options: Options, generator: Any, path: Any, window: Any, autosave: Any) -> Session:
    settings = Settings.checked(options, *checked_size(window), streamed=True)
    generator, autosave = checked_generator(generator), _checked_autosave(autosave)
    file = None if path is None else _unused(checks.path("path", path))
    sim = Simulation(settings)
    backing = Backing(sim, generator, autosave)
    if backing.streamer:
        backing.streamer.begin()
    if file:
        backing.save(_unused(file))
    return Session(sim, backing)


def from_file(
    options: Options, path: Any, generator: Any, autosave: Any, *, as_copy: bool = False
) -> Session:
    file = resolved(checks.path("path", path))
    generator, autosave = checked_generator(generator), _checked_autosave(autosave)
    saved = SavedWorld(file, to_play=not as_copy)
    with saved.file.closed_on_error(), saved.file.errors("read"):
        _check_generator(file, saved.header.generator, generator)
        sim, reader = loaded(saved, options)
        backing = Backing(sim, generator, autosave)
        if not reader.materials.keeps_ids:
            sim.outside.digest = saved.translate_outside(reader, backing.archive)
        elif as_copy:
            saved.copy_outside(backing.archive)
        if saved.writable and not as_copy:
            unchanged = sim.settings.materials == saved.materials
            backing.saver.note_save(file, saved.header.stamp, unchanged=unchanged)
    if backing.streamer and not as_copy:
        backing.archive.file = saved.file
    else:
        saved.file.close()
    return Session(sim, backing, "the world was opened then")


def loaded(saved: SavedWorld, options: Options) -> tuple[Simulation, ChunkReader]:
    """A file's window, and the reader of its other chunks. The options replace what it has."""
    header, physics, fluids = saved.header, options.physics, options.fluids
    options = replace(
        options,
        seed=header.seed,
        materials=saved.materials if options.materials is None else options.materials,
        physics=header.physics if isinstance(physics, str) and physics == AS_SAVED else physics,
        fluids=header.fluids if isinstance(fluids, str) and fluids == AS_SAVED else fluids,
        collapse=header.collapse,
    )
    streamed = header.generator is not None
    sim = Simulation(Settings.checked(options, header.width, header.height, streamed=streamed))
    reader = ChunkReader(sim.grid, sim.parts, MaterialMap(saved.materials, sim.settings.materials))
    sim.restore(saved.tree(reader))
    saved.check_index(sim.outside.digest)
    if sim.settings.physics != header.physics or reader.materials.changes_any():
        for part in sim.parts:
            part.unsettle(list(sim.outside.away.get(part.name, ())))
    return sim, reader


def bundled(session: Session) -> Bundle:
    """Its chunks are read on demand, so hold the session until they have been."""
    backing = session.backing
    return Bundle(session.snapshot(), backing.generator, backing.archive.everything())


def copied(session: Session) -> Session:
    with session:
        return twin(bundled(session))


def pickled(session: Session) -> Bundle:
    with session:
        bundle = bundled(session)
        return bundle._replace(chunks=list(bundle.chunks))


def twin(bundle: Bundle) -> Session:
    sim = Simulation(bundle.snapshot._settings)
    backing = Backing(sim, bundle.generator)
    if backing.streamer:
        backing.archive.take(bundle.chunks)
    sim.resume(bundle.snapshot)
    return Session(sim, backing, "the world was copied then")


def _checked_autosave(value: Any) -> int | None:
    return None if value is None else checks.integer("autosave", value, 0)


def _unused(path: Path) -> Path:
    check_destination(path)
    if os.path.lexists(path):
        raise ExistingFileError(f"{path} already exists; use World.open to go on with it")
    return path


def _check_generator(file: Path, saved: int | None, given: Generator | None) -> None:
    if given is not None:
        if saved is None:
            raise BadValueError(f"{file} is a bounded world, which has no use for a generator")
    elif saved == USERS_GENERATOR:
        raise BadValueError(f"{file} was made with its user's own generator; pass it as generator=")
    elif saved not in (None, BUILT_IN_VERSION):
        raise ForeignFileError(
            f"{file} was saved by a newer pixelcore, with version {saved} of the built-in generator"
        )
