"""What stands behind a simulation and is no part of its state: its file, archive and generator."""

from dataclasses import replace
from pathlib import Path
from weakref import WeakKeyDictionary

from pixelcore.core.grid.moves import Corner
from pixelcore.core.material_map import MaterialMap
from pixelcore.core.regions import Rect
from pixelcore.errors import BadValueError
from pixelcore.runtime.history.snapshot import Snapshot
from pixelcore.runtime.schedule import CHECKPOINT_TICKS
from pixelcore.runtime.simulation import Simulation
from pixelcore.runtime.storage.archive import ChunkArchive
from pixelcore.runtime.storage.bookmarks import Bookmark, Bookmarks
from pixelcore.runtime.storage.chunks import ChunkReader
from pixelcore.runtime.storage.header import USERS_GENERATOR
from pixelcore.runtime.storage.saving import Saver
from pixelcore.runtime.streaming.ahead import Lookahead
from pixelcore.runtime.streaming.generators import (
    BUILT_IN_VERSION,
    ChunkSource,
    Generator,
    chunk_source,
)
from pixelcore.runtime.streaming.streamer import Fetched, Recorded, Streamer

DEFAULT_AUTOSAVE = 3600


class Backing:
    """`autosave` is in ticks, with 0 for never and `None` for the default."""

    def __init__(
        self, sim: Simulation, generator: Generator | None = None, autosave: int | None = None
    ) -> None:
        self._sim, settings = sim, sim.settings
        self.generator = generator
        same_materials = MaterialMap(settings.materials, settings.materials)
        self.archive = ChunkArchive(ChunkReader(sim.grid, sim.parts, same_materials))
        self.bookmarks = Bookmarks(sim.grid, self.archive)
        # What lay outside the window at each snapshot of this world that is still in use.
        self._outsides: WeakKeyDictionary[Snapshot, Bookmark] = WeakKeyDictionary()
        self.streamer: Streamer | None = None
        self.lookahead: Lookahead | None = None
        version = None
        if settings.streamed:
            version = BUILT_IN_VERSION if generator is None else USERS_GENERATOR
            self.streamer = Streamer(
                sim.grid, sim.outside, sim.parts, self.archive, self.bookmarks, self._source()
            )
        self.saver = Saver(settings, sim.grid, self.archive, version)
        if autosave is None:
            autosave = DEFAULT_AUTOSAVE if settings.streamed else 0
        # It is rounded up to a checkpoint, since a save at any other tick would rebuild physics.
        self.autosave = -(-autosave // CHECKPOINT_TICKS) * CHECKPOINT_TICKS

    def snapshot(self) -> Snapshot:
        """The simulation must be at a checkpoint."""
        snapshot = self._sim.snapshot()
        if self.streamer:
            self._outsides[snapshot] = self.bookmarks.present()
        return snapshot

    def restore(self, snapshot: Snapshot) -> None:
        """An endless world takes the chunks outside back too, and the snapshot's landscape."""
        sim, seed = self._sim, snapshot._settings.seed
        snapshot._check_fits(sim.settings)
        with self.bookmarks.returning_to(self._outside_of(snapshot)):
            sim.resume(snapshot)
        if self.streamer and seed != sim.settings.seed:
            sim.settings = replace(sim.settings, seed=seed)
            self.streamer.source, self.saver.landscape = self._source(), seed

    def move(self, window: Rect, fetched: Fetched, left_behind: list[Corner]) -> None:
        """If it is refused, nothing has changed."""
        assert self.streamer
        self.streamer.prepare()
        self.streamer.move(self._sim.tick, window, fetched)
        self._sim.checkpoint()
        self._sim.ungiven.left_behind = left_behind

    def move_again(
        self, _: Simulation, window: Rect, recorded: Recorded, left_behind: list[Corner]
    ) -> None:
        """The command that history replays for `move`."""
        assert self.streamer
        self.move(window, self.streamer.refetch(recorded), left_behind)

    def save(self, path: Path | None) -> None:
        """The simulation must be at a checkpoint."""
        self.saver.save(self._sim.capture(), path)

    def after_tick(self) -> None:
        if self.autosave and self._sim.tick % self.autosave == 0 and self.saver.path:
            self._sim.data.seal()
            self.save(None)

    def _outside_of(self, snapshot: Snapshot) -> Bookmark:
        if snapshot in self._outsides:
            return self._outsides[snapshot]
        if not self._sim.outside.is_as_in(snapshot._state):
            raise BadValueError(
                f"the window has moved since the snapshot of tick {snapshot.tick}, and only the"
                " world that took a snapshot keeps what lay outside its window; use copy, pickle"
                " or save_copy to take all of a world elsewhere"
            )
        place, window = snapshot._state[self._sim.grid.name], self._sim.grid.window
        return self.bookmarks.alike(
            Rect(place.get("left", 0), place.get("top", 0), window.width, window.height)
        )

    def _source(self) -> ChunkSource:
        source = chunk_source(self.generator, self._sim.grid, self._sim.settings.seed)
        if self.generator is None:
            source = self.lookahead = Lookahead(source)
        return source
