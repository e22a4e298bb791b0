"""What stands behind a simulation and is no part of its state: its file, archive and generator."""

from dataclasses import replace
from pathlib import Path

from pixelcore.core.grid.moves import Corner
from pixelcore.core.material_map import MaterialMap
from pixelcore.core.regions import Rect
from pixelcore.runtime.schedule import CHECKPOINT_TICKS
from pixelcore.runtime.simulation import Simulation
from pixelcore.runtime.storage.archive import ChunkArchive
from pixelcore.runtime.storage.bookmarks import Bookmarks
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
        # Only at a checkpoint does a save change nothing.
        self.autosave = -(-autosave // CHECKPOINT_TICKS) * CHECKPOINT_TICKS

    def adopt_landscape(self, seed: int) -> None:
        """The chunks that an endless world has yet to make will come from this seed."""
        if self.streamer and seed != self._sim.settings.seed:
            self._sim.settings = replace(self._sim.settings, seed=seed)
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

    def _source(self) -> ChunkSource:
        source = chunk_source(self.generator, self._sim.grid, self._sim.settings.seed)
        if self.generator is None:
            source = self.lookahead = Lookahead(source)
        return source
