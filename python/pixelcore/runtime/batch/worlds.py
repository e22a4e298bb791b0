"""The one door to a batch's worlds: every call goes through it, one caller at a time."""

import os
import threading
from typing import TYPE_CHECKING, ClassVar
from weakref import WeakSet

import numpy as np
from numpy.typing import NDArray

from pixelcore import _native
from pixelcore.core.grid.grid import Grid
from pixelcore.core.grid.planes import TILE
from pixelcore.core.materials.circuitry import compile_circuitry
from pixelcore.core.settings import Settings
from pixelcore.errors import BadValueError
from pixelcore.runtime.batch.snapshots import PackedSnapshot, Packer
from pixelcore.runtime.history.snapshot import Snapshot
from pixelcore.runtime.interrupts import DeferredInterrupt
from pixelcore.systems.machines.conveyors import belt_speeds

if TYPE_CHECKING:
    from pixelcore._native.batch import Batch

Chosen = NDArray[np.int32]

MAX_TILES = 2**19  # In all the worlds together.
# Ctrl-C is looked for each time that so many tiles of busy worlds have gone through a tick.
_ROUND = {"simple": 2**15, "dynamic": 2**13}


class Worlds:
    """`with worlds as batch:` is how to reach the kernels."""

    def __init__(self, settings: Settings, count: int) -> None:
        self._tiles = -(-settings.width // TILE) * -(-settings.height // TILE)
        if count * self._tiles > MAX_TILES:
            raise BadValueError(
                f"{count:,} worlds of {settings.width}×{settings.height} need too much memory;"
                f" the limit is {MAX_TILES:,} tiles of {TILE}×{TILE} cells in all (about 3.5 GB),"
                f" which is {MAX_TILES // self._tiles:,} worlds of this size"
            )
        self.settings, self.count = settings, count
        self.all: Chosen = np.arange(count, dtype=np.int32)
        self._batch = _native_batch(settings, count)
        self._packer = Packer(settings, self._batch)
        self._lock = threading.RLock()
        with _Forks.lock:
            _Forks.batches.add(self)

    def __enter__(self) -> "Batch":
        self._lock.acquire()
        return self._batch

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    def step(self, chosen: Chosen, ticks: int) -> None:
        """It goes in rounds, so that Ctrl-C finds all the worlds the same number of ticks on."""
        per_round = max(_ROUND[self.settings.fluids] // self._tiles, 1)
        with self as batch:
            # Python runs no signal's handler during a single call.
            if ticks == 1 or ticks * len(chosen) <= per_round:
                batch.step(chosen, ticks)
                return
            with DeferredInterrupt() as interrupt:
                while ticks:
                    busy = batch.count_busy(chosen)
                    now = min(max(per_round // busy, 1), ticks) if busy else ticks
                    batch.step(chosen, now)
                    ticks -= now
                    if interrupt.pending:
                        interrupt.deliver()

    def snapshot(self, chosen: Chosen) -> list[Snapshot]:
        with self as batch:
            return [PackedSnapshot(self.settings, saved) for saved in batch.save(chosen)]

    def restore(
        self, chosen: Chosen, snapshots: list[Snapshot], seeds: NDArray[np.uint64] | None
    ) -> None:
        with self as batch:
            batch.restore(chosen, list(map(self._packer.packed, snapshots)), seeds)


def _native_batch(settings: Settings, count: int) -> "Batch":
    grid, materials = Grid(settings), settings.materials
    book = grid.rules.book
    return _native.batch.Batch(
        grid.cells,
        count,
        settings.seed,
        settings.thread_count,
        _native.recipes.Book(grid.cells, book) if book else None,
        compile_circuitry(materials) if any(material.battery for material in materials) else None,
        belt_speeds(materials),
        materials._airborne if settings.fluids == "dynamic" else None,
    )


class _Forks:
    """A fork waits for the calls of other threads, so the child gets whole, unlocked batches."""

    lock = threading.RLock()
    batches: ClassVar[WeakSet[Worlds]] = WeakSet()
    _held: ClassVar[list[Worlds]] = []

    @classmethod
    def before(cls) -> None:
        cls.lock.acquire()
        for worlds in list(cls.batches):
            worlds.__enter__()
            cls._held.append(worlds)

    @classmethod
    def after(cls) -> None:
        while cls._held:
            cls._held.pop().__exit__()
        cls.lock.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_Forks.before, after_in_parent=_Forks.after, after_in_child=_Forks.after
    )
