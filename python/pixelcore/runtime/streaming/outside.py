"""What the state knows of the world beyond the window."""

import numpy as np

from pixelcore.core.forms import COUNT, Array, Form, Record, whole
from pixelcore.core.grid.moves import Parcel
from pixelcore.core.material_map import MaterialMap
from pixelcore.core.part import Part
from pixelcore.core.parts import PACKED_PARCELS, Parts
from pixelcore.core.state import VERSION, State
from pixelcore.runtime.storage.blobs import DIGESTS


class Outside(Part):
    """It changes only when the window moves. Its lists and arrays are replaced, never changed."""

    name = "outside"
    form = Record(
        moves=COUNT.by_default(0),
        digest=whole(0, DIGESTS).by_default(0),
        waiting=PACKED_PARCELS,
        away=Form(lambda away: isinstance(away, dict)).by_default({}),
    )

    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self.moves = 0
        # The sum of the digests of the chunks out there, through which the checksum covers them.
        self.digest = 0
        # Parcels that no stored chunk holds. Most reach out of the window from a chunk inside it.
        self.waiting: list[State] = []
        # For each part that has any, the sorted ids of its parcels, waiting or stored.
        self.away: State = {}

    def has(self, part: str, id_: int) -> bool:
        return part in self.away and id_ in self.away[part]

    def note(self, part: str, leaving: list[Parcel], returning: list[Parcel]) -> None:
        gone, back = ([p.id for p in parcels if p.id] for parcels in (leaving, returning))
        if gone or back:
            ids = np.setdiff1d(np.union1d(self.away.get(part, gone), gone), back)
            self.away = _without_empty(self.away | {part: ids.astype(np.int64)})

    def is_as_in(self, tree: State) -> bool:
        """Whether the chunks outside are those that went with a tree of any version."""
        then = tree.get(self.name, {})
        return (self.moves, self.digest) == (then.get("moves", 0), then.get("digest", 0))

    def upgrade(self, tree: State, version: int) -> None:
        old = tree[self.name]
        waiting = self._parts.upgraded_parcels(old["waiting"], version)
        tree[self.name] = old | {"waiting": waiting, "away": _without_empty(old["away"])}

    def remap(self, where: str, plain: State, materials: MaterialMap) -> State:
        waiting = self._parts.admitted_parcels(where, plain.get("waiting", []), VERSION, materials)
        return plain | {"waiting": waiting}

    def check(self, state: State, tree: State) -> None:
        for part, ids in state["away"].items():
            Array(np.int64).check(f"{self.name}.away.{self._parts[part].name}", ids)


def _without_empty(away: State) -> State:
    return {part: ids for part, ids in away.items() if len(ids)}
