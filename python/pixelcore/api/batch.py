"""Many small worlds behind one object, for reinforcement learning and search."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pixelcore.api import rows
from pixelcore.api.world import World
from pixelcore.core import checks
from pixelcore.core.materials import Material, Materials
from pixelcore.core.materials.material import ROOM_TEMPERATURE
from pixelcore.core.materials.rules import HEAT_PER_DEGREE
from pixelcore.core.regions import Rect
from pixelcore.core.settings import Options, Settings
from pixelcore.runtime import origins
from pixelcore.runtime.batch.worlds import Worlds
from pixelcore.runtime.history.snapshot import Snapshot

__all__ = ["WorldBatch"]

MAX_TICKS = 10**9

Where = ArrayLike | None
Rects = ArrayLike | Rect | Sequence[Rect]
Kinds = ArrayLike | Material | Sequence[str | Material]


class WorldBatch:
    """`count` worlds of `width` by `height` cells, with no bodies, that one call steps together.

    World `i` runs exactly as `World(width, height, seed=seed + i, physics=None, collapse=False)`
    does, for any number of `threads`. `where` chooses worlds by a boolean mask or by indices, and
    other arguments have one row for each world chosen, or one for all.
    """

    def __init__(
        self,
        count: int,
        width: int,
        height: int,
        *,
        seed: int = 0,
        materials: Materials | None = None,
        fluids: str = "simple",
        threads: int | None = None,
    ) -> None:
        options = Options(
            seed=seed,
            materials=materials,
            threads=threads,
            physics=None,
            fluids=fluids,
            collapse=False,
        )
        settings = Settings.checked(options, width, height, streamed=False)
        self._worlds = Worlds(settings, checks.integer("count", count, 1))

    def __len__(self) -> int:
        return self._worlds.count

    def __repr__(self) -> str:
        settings = self._worlds.settings
        return f"<WorldBatch of {len(self)} worlds of {settings.width}×{settings.height}>"

    @property
    def materials(self) -> Materials:
        return self._worlds.settings.materials

    def step(self, ticks: int = 1, *, where: Where = None) -> None:
        """Runs the worlds on. Ctrl-C stops all of them after the same number of ticks."""
        ticks = checks.integer("ticks", ticks, 0, MAX_TICKS)
        self._worlds.step(rows.chosen(self._worlds, where), ticks)

    def reset(
        self, *, ids: ArrayLike | None = None, seeds: ArrayLike | None = None, where: Where = None
    ) -> None:
        """Makes worlds new, with `ids` written. With no `seeds`, each keeps its present one."""
        chosen = rows.chosen(self._worlds, where)
        cells = None if ids is None else rows.ids(ids, len(chosen), self._worlds.settings)
        numbers = rows.seeds(seeds, len(chosen))
        with self._worlds as batch:
            batch.reset(chosen, cells, numbers)

    def fill(self, rects: Rects, materials: Kinds, *, where: Where = None) -> None:
        """As `World.fill`. A rect is x, y, width and height. A world can be chosen many times."""
        chosen = rows.chosen(self._worlds, where, repeats=True)
        boxes = rows.boxes(rects, len(chosen), self._worlds.settings)
        ids = rows.materials("materials", materials, len(chosen), self.materials)
        with self._worlds as batch:
            batch.fill(chosen, boxes, ids)

    def push(self, rects: Rects, velocities: ArrayLike, *, where: Where = None) -> None:
        """As `World.push`, in cells a second. A world can be chosen many times."""
        chosen = rows.chosen(self._worlds, where, repeats=True)
        boxes = rows.boxes(rects, len(chosen), self._worlds.settings)
        speeds = rows.velocities(velocities, len(chosen))
        with self._worlds as batch:
            batch.push(chosen, boxes, speeds)

    def read(self, *, out: NDArray[np.uint8] | None = None) -> NDArray[np.uint8]:
        """A copy of the material ids, `[world, y, x]`."""
        ids = rows.out(out, self._worlds, np.uint8)
        with self._worlds as batch:
            batch.read(ids)
        return ids

    def temperature(self, *, out: NDArray[np.float32] | None = None) -> NDArray[np.float32]:
        """In °C, `[world, y, x]`."""
        celsius = rows.out(out, self._worlds, np.float32)
        with self._worlds as batch:
            batch.read_temperature(celsius, HEAT_PER_DEGREE, ROOM_TEMPERATURE)
        return celsius

    def count(self, material: Kinds, rects: Rects | None = None) -> NDArray[np.int64]:
        """How much each world has of a material, or with `rects`, how many cells show it there."""
        ids = rows.materials("material", material, len(self), self.materials)
        boxes = None if rects is None else rows.boxes(rects, len(self), self._worlds.settings)
        with self._worlds as batch:
            return batch.count(ids, boxes)

    def snapshot(self, *, where: Where = None) -> list[Snapshot]:
        """All the state of each world, for `restore`. Each can be pickled."""
        return self._worlds.snapshot(rows.chosen(self._worlds, where, repeats=True))

    def restore(
        self,
        states: Snapshot | Sequence[Snapshot],
        *,
        where: Where = None,
        seeds: ArrayLike | None = None,
    ) -> None:
        """Puts any state into any world, or one into many. `seeds` replace their own."""
        chosen = rows.chosen(self._worlds, where)
        count = len(chosen)
        self._worlds.restore(chosen, rows.snapshots(states, count), rows.seeds(seeds, count))

    def world(self, i: int) -> World:
        """A copy of one world, which goes on exactly as that one does."""
        (snapshot,) = self.snapshot(where=rows.index(self._worlds, checks.integer("i", i)))
        return World._of(origins.twin(origins.Bundle(snapshot, None, ())))

    def __getstate__(self) -> dict[str, Any]:
        return {"settings": self._worlds.settings, "states": self.snapshot()}

    def __setstate__(self, held: dict[str, Any]) -> None:
        self._worlds = Worlds(held["settings"], len(held["states"]))
        self.restore(held["states"])
