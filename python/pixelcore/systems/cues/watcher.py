"""Notices splashes, new fire and terrain that breaks loose, by looking before and after a stage.

It only reads, and keeps nothing from one tick to the next, so watching changes no result.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.context import Context
from pixelcore.core.events import Happening
from pixelcore.core.grid.characters import SPEED_UNIT
from pixelcore.core.hooks import Loosened
from pixelcore.core.part import Part
from pixelcore.core.stages import Stage, Work
from pixelcore.systems.bodies.bodies import Bodies
from pixelcore.systems.characters.characters import Characters
from pixelcore.systems.cues.merging import Cues, cues_at, merged
from pixelcore.systems.cues.splashes import LEAST_SPEED, splash_beside, splashes_of_particles

KINDS = ("splash", "ignited", "loosened")
_NO_CELLS = np.zeros(0, np.int32)


class Watcher(Part):
    """It has no state. It must come last, so that it sees the end of each stage."""

    name = "watcher"

    def __init__(self, context: Context, bodies: Bodies, characters: Characters) -> None:
        self._grid, self._grains, self._bodies = context.grid, context.grains, bodies
        self._characters = characters
        self.kinds: frozenset[str] = frozenset()
        self.noticed: dict[str, list[Cues]] = {}
        # The speeds of those that are fast and not in liquid, by id.
        self._dry_bodies: dict[int, float] = {}
        self._dry_characters: dict[int, float] = {}
        self._alight = _NO_CELLS
        context.hooks.terrain_loosened.add(self._after_loosening)

    def work(self) -> Work:
        work: Work = {}
        if "splash" in self.kinds:
            work[Stage.HANDS] = self._note_dry
            work[Stage.PHYSICS] = self._follow_bodies
            work[Stage.MOTION] = self._follow_particles
            work[Stage.READBACK] = self._follow_characters
        if "ignited" in self.kinds:
            work[Stage.PARTICLES] = self._note_fire
            work[Stage.CHEMISTRY] = self._find_new_fire
        return work

    def take(self) -> list[Happening]:
        noticed, self.noticed = self.noticed, {}
        return [
            happening
            for kind in KINDS
            if kind in noticed and kind in self.kinds
            for happening in merged(self._grid, kind, np.concatenate(noticed[kind]))
        ]

    @contextmanager
    def watching_fire(self) -> Iterator[None]:
        """For an edit that may light something."""
        if "ignited" in self.kinds:
            self._note_fire()
        yield
        if "ignited" in self.kinds:
            self._find_new_fire()

    def _notice(self, kind: str, cues: Cues) -> None:
        if len(cues):
            self.noticed.setdefault(kind, []).append(cues)

    def _note_dry(self, _: int) -> None:
        bodies, rows = self._bodies, self._characters.rows
        self._dry_bodies, self._dry_characters = {}, {}
        if bodies.loaded and bodies.maybe_awake:
            velocities, dry = bodies.gather("motion")[:, 4:6], bodies.gather("lift") == 0
            self._dry_bodies = _speeds_of_fast(bodies.gather("id")[dry], velocities[dry])
        if len(dry_rows := rows[rows["submerged"] == 0]):
            self._dry_characters = _speeds_of_fast(
                dry_rows["id"], dry_rows["velocity"] / SPEED_UNIT
            )

    def _follow_bodies(self, _: int) -> None:
        bodies = self._bodies
        wet = bodies.gather("id")[bodies.gather("lift") != 0] if self._dry_bodies else _NO_CELLS
        for body in wet.tolist():
            if speed := self._dry_bodies.get(body):
                box = bodies[body]["box"]
                self._notice("splash", splash_beside(self._grid, box, speed, body=body))

    def _follow_characters(self, _: int) -> None:
        grid, characters = self._grid, self._characters
        for id_, speed in self._dry_characters.items():
            if characters[id_]["submerged"]:
                left, top, right, bottom = characters.box_of(id_)
                box = *grid.in_window((left, top)), *grid.in_window((right, bottom))
                self._notice("splash", splash_beside(grid, box, speed, character=id_))

    def _follow_particles(self, _: int) -> None:
        if len(flying := self._grains.flying):
            self._notice("splash", splashes_of_particles(self._grid, self._bodies, flying))

    def _note_fire(self, _: int = 0) -> None:
        self._alight = self._find_alight(_NO_CELLS)

    def _find_new_fire(self, _: int = 0) -> None:
        grid, new = self._grid, self._find_alight(self._alight)
        self._alight = _NO_CELLS
        if len(new):
            y, x = np.divmod(new, grid.width)
            bodies = self._bodies.owning_or(self._bodies.owners_at(x, y), 0)
            points, ids = np.column_stack((x, y)) + 0.5, grid.planes.window("material")[y, x]
            self._notice("ignited", cues_at(grid, points, ids, body=bodies))

    def _find_alight(self, known: NDArray[np.int32]) -> NDArray[np.int32]:
        cells: NDArray[np.int32] = self._grid.kernels.queries.find_alight(self._grid.cells, known)
        return cells

    def _after_loosening(self, loosened: Loosened) -> None:
        if "loosened" in self.kinds:
            body = self._bodies[loosened.body]
            ids = body.pixels["material"]
            commonest = np.bincount(ids[ids != 0]).argmax()
            cues = cues_at(self._grid, [body["motion"][:2]], commonest, body=loosened.body)
            self._notice("loosened", cues)


def _speeds_of_fast(ids: NDArray[np.int64], velocities: NDArray[np.float64]) -> dict[int, float]:
    speeds = np.hypot(*velocities.T)
    fast = speeds >= LEAST_SPEED
    return dict(zip(ids[fast].tolist(), speeds[fast].tolist(), strict=True))
