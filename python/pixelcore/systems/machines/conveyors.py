"""Belts move the powder on them, and keep the bodies on them awake for physics to move."""

from typing import TYPE_CHECKING

from pixelcore.core.context import Context
from pixelcore.core.materials import Materials
from pixelcore.core.materials.material import MAX_MATERIALS, as_applied
from pixelcore.core.part import Part
from pixelcore.core.stages import Stage, Work
from pixelcore.systems.bodies.bodies import Bodies

if TYPE_CHECKING:
    from pixelcore._native.machines import Belts, MachineTiles

_SPEED_PER_CELL = 256  # The kernel's speeds count 256ths of a cell a second.


def belt_speeds(materials: Materials) -> list[int] | None:
    """The speed of each possible material id, or None if no material conveys."""
    belts = [as_applied(material) for material in materials if material.conveys]
    speeds = {belt.id: round(belt.conveys * _SPEED_PER_CELL) for belt in belts}
    return [speeds.get(material, 0) for material in range(MAX_MATERIALS)] if speeds else None


class Conveyors(Part):
    """It has no state: how far a belt moves in a tick follows from the tick."""

    name = "conveyors"

    def __init__(self, context: Context, bodies: Bodies, tiles: "MachineTiles") -> None:
        self._grid, self._bodies = context.grid, bodies
        self._belts: Belts | None = None
        if speeds := belt_speeds(self._grid.materials):
            self._belts = self._grid.kernels.machines.Belts(tiles, speeds)

    def work(self) -> Work:
        return {Stage.MOTION: self._convey} if self._belts else {}

    def _convey(self, tick: int) -> None:
        assert self._belts
        if (riders := self._belts.convey(self._grid.cells, tick)) is not None:
            self._bodies.keep_awake(riders)
