"""One world at one tick: its parts, and what is done to all of them alike."""

from pixelcore.core.ids import Ids
from pixelcore.core.part import Census
from pixelcore.core.settings import Settings
from pixelcore.core.state import VERSION, State, checksum, detached
from pixelcore.errors import BadValueError, UnknownStateError
from pixelcore.rendering.renderer import Renderer
from pixelcore.runtime.history.snapshot import Snapshot
from pixelcore.runtime.wiring import Wiring


class Simulation(Wiring):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.tick = 0
        self.renderer = Renderer(self.painter)

    def capture(self) -> State:
        """Its arrays may be the live ones."""
        return {"tick": self.tick, **self.parts.capture()}

    def restore(self, tree: State) -> None:
        self.parts.restore(tree)
        self.tick = tree["tick"]

    def checksum(self) -> str:
        left_out = {part.name for part in self.parts if not part.checksummed}
        return checksum(
            {name: part for name, part in self.capture().items() if name not in left_out}
        )

    def snapshot(self) -> Snapshot:
        branches = {name: ids.branches for name, ids in self.counters().items()}
        return Snapshot(self.tick, self.settings, detached(self.capture()), branches, VERSION)

    def resume(self, snapshot: Snapshot) -> None:
        newer = "the snapshot was taken by a newer pixelcore"
        if snapshot._version > VERSION:
            raise BadValueError(f"{newer}, in version {snapshot._version}")
        try:
            self.restore(self.parts.upgraded(snapshot._state, snapshot._version))
        except UnknownStateError as error:
            raise BadValueError(f"{newer}: {error}") from None
        self.sprites.replace(snapshot._state)
        for name, ids in self.counters().items():
            ids.branches = snapshot._branches.get(name, ())
            ids.branch_at(ids.next if ids.branches else 1)

    def clear(self, seed: int) -> None:
        """Becomes new, since a part that a tree leaves out is restored to its default."""
        self.restore({"tick": 0, self.grid.name: self.grid.blank(seed)})
        for ids in self.counters().values():
            ids.branch_at(1)

    def counters(self) -> dict[str, Ids]:
        """The count of ids of each part that gives them out."""
        return {part.name: part.ids for part in self.parts if part.ids}

    def checkpoint(self) -> None:
        """Drops whatever `capture` cannot hold, so that `at_checkpoint` is true."""
        for part in self.parts:
            part.checkpoint()

    def at_checkpoint(self) -> bool:
        """Whether a state captured now, once restored, runs on exactly as this simulation does."""
        return all(part.at_checkpoint() for part in self.parts)

    def may_refuse_ticks(self) -> bool:
        return any(part.may_refuse_ticks() for part in self.parts)

    def close(self) -> None:
        self.checkpoint()
        for part in self.parts:
            part.close()

    def census(self) -> Census:
        census = Census(len(self.settings.materials))
        for part in self.parts:
            part.count(census)
        return census
