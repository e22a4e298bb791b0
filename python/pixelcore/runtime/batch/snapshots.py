"""Turns the states of a batch's worlds into those of lone worlds, and back."""

from functools import cached_property
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import numpy as np

from pixelcore.core.settings import Settings
from pixelcore.core.state import VERSION, State
from pixelcore.errors import BadValueError
from pixelcore.runtime.history.snapshot import Snapshot
from pixelcore.runtime.simulation import Simulation

if TYPE_CHECKING:
    from pixelcore._native.batch import Batch, Saved

# The parts that a batch runs. Events are let through and dropped, since a batch gives none.
_PARTS = {"tick", "grid", "grains", "fluids", "air", "events"}
_PLANES = {"seed", "material", "look", "rank", "motion", "heat", "memory", "charge"}
_ZERO_BY_DEFAULT = "seed", "memory", "charge"


class PackedSnapshot(Snapshot):
    """It holds its state as a batch does, and unpacks it only for a lone world or a pickle."""

    _saved: "Saved"

    def __init__(self, settings: Settings, saved: "Saved") -> None:
        vars(self).update(
            tick=saved.tick, _settings=settings, _saved=saved, _branches={}, _version=VERSION
        )

    @property
    def _state(self) -> State:
        """All that is at its default is left out, as a lone world would leave it."""
        arrays = self._saved.unpack()
        tick, grid = arrays.pop("tick"), arrays.pop("grid")
        grid = {n: kept for n, kept in grid.items() if n not in _ZERO_BY_DEFAULT or np.any(kept)}
        parts = {part: {n: a for n, a in held.items() if len(a)} for part, held in arrays.items()}
        return {"tick": tick, "grid": grid} | {part: held for part, held in parts.items() if held}

    def __reduce__(self) -> tuple[Any, ...]:
        return Snapshot, (self.tick, self._settings, self._state, {}, VERSION)


class Packer:
    """It checks and packs a snapshot once, however often that is restored."""

    def __init__(self, settings: Settings, batch: "Batch") -> None:
        self._settings, self._batch = settings, batch
        self._known: WeakKeyDictionary[Snapshot, Saved] = WeakKeyDictionary()
        # Comparing two sets of materials is slow, and most snapshots come from one source.
        self._fitting = settings

    def packed(self, snapshot: Snapshot) -> "Saved":
        if snapshot._settings is not self._settings and snapshot._settings is not self._fitting:
            snapshot._check_fits(self._settings)
            self._fitting = snapshot._settings
        if isinstance(snapshot, PackedSnapshot):
            return snapshot._saved
        if snapshot not in self._known:
            self._known[snapshot] = self._batch.pack(self._tree_of(snapshot))
        return self._known[snapshot]

    def _tree_of(self, snapshot: Snapshot) -> State:
        tree = snapshot._state
        if snapshot._version != VERSION:
            self._lone.resume(snapshot)
            tree = self._lone.capture()
        if extra := tree.keys() - _PARTS | tree["grid"].keys() - _PLANES:
            raise BadValueError(
                f"the snapshot is of a world that has had {', '.join(sorted(extra))},"
                " which a batch cannot hold"
            )
        return tree

    @cached_property
    def _lone(self) -> Simulation:
        return Simulation(self._settings)
