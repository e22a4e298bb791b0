"""One character during its turn in a tick: the twin of cpp/characters/turn.hpp."""

import math
from typing import Any

from pixelcore.core.grid.characters import CELL, CHARACTER, SPEED_UNIT
from pixelcore.core.units import GRAVITY, TICKS_PER_SECOND
from pixelcore.reference.systems.characters.crowd import Body, Crowd, whole
from pixelcore.reference.systems.characters.frame import AXES, Frame, X, Y
from pixelcore.reference.systems.characters.senses import Scene, Senses

FALL = int(GRAVITY) * SPEED_UNIT // TICKS_PER_SECOND
_NUDGED_CENTRE = 0.5 + 1 / 64  # The point of a cell at which a body's pixel is looked up.
_FIELDS = CHARACTER.names or ()


class Turn:
    """It has an attribute for each field of the character's row, until `write_to` puts it back."""

    id: int
    corner: list[int]
    size: list[int]
    velocity: list[int]
    drift: list[int]
    perch: list[int]
    step_height: int
    acceleration: int
    pace: int
    on_ground: int
    carrier: int
    stranded: int
    press: int
    effort: int
    struck_by: int
    struck_ticks: int
    way_out: int
    mass: float
    submerged: float

    def __init__(self, scene: Scene, crowd: Crowd, row: Any) -> None:
        vars(self).update({name: row[name].tolist() for name in _FIELDS})
        self.cells, self.crowd, self.senses = scene.cells, crowd, Senses(scene, crowd)
        self._origin = scene.cells.left * CELL, scene.cells.top * CELL
        self.frame = Frame([self.corner[axis] - self._origin[axis] for axis in AXES], self.size)
        self.shove = [0, 0]  # The velocity of a body that it must get out of.
        self.weight = 0  # What gravity, less its buoyancy, adds to its speed in a tick.
        self.carried = 0  # The speed at which wind and current move it along the ground.

    def write_to(self, row: Any) -> None:
        self.corner = [self.frame.corner[axis] + self._origin[axis] for axis in AXES]
        for name in _FIELDS:
            row[name] = getattr(self, name)

    @property
    def is_loaded(self) -> bool:
        left, top, right, bottom = self.frame.cells()
        return min(left, top, self.cells.width - right, self.cells.height - bottom) >= 0

    def leave_ground(self) -> None:
        self.on_ground = self.carrier = self.stranded = self.press = self.drift[Y] = 0
        self.perch = [0, 0]

    def perch_of(self, body: Body) -> list[int]:
        """The cell of the world that shows the corner of a level body."""
        sides, origin = (body.width, body.height), (self.cells.left, self.cells.top)
        return [
            whole(math.ceil(body.motion[axis] - sides[axis] / 2 - _NUDGED_CENTRE)) + origin[axis]
            for axis in (X, Y)
        ]
