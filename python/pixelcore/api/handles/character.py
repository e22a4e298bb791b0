import numpy as np
from numpy.typing import NDArray

from pixelcore.api.handles.handle import Handle
from pixelcore.core import checks
from pixelcore.core.checks import Point
from pixelcore.core.grid.characters import SPEED_UNIT, TOP_SPEED
from pixelcore.core.regions import Rect
from pixelcore.media.images import ImageSource, read_rgba
from pixelcore.runtime.commands import characters
from pixelcore.runtime.simulation import Simulation
from pixelcore.systems.characters.sprites import LARGEST_SPRITE


class Character(Handle):
    """An upright box that moves by the cells, from `World.add_character`. It is not matter."""

    __slots__ = ()
    _part = "characters"

    def walk(self, speed: float) -> None:
        """Sets the sideways speed that it keeps nearing, against whatever carries it."""
        speed = checks.number("speed", speed, -TOP_SPEED, TOP_SPEED)
        with self._living():
            self._session.submit(characters.walk, self._id, speed)

    def jump(self, speed: float) -> bool:
        """Leaps upward from the ground or in liquid, and says whether it could."""
        speed = checks.number("speed", speed, 0, TOP_SPEED)
        with self._living():
            return self._session.submit(characters.jump, self._id, speed)

    @property
    def position(self) -> Point:
        """Of its centre. Setting it keeps the velocity."""
        with self._living() as sim:
            return sim.characters.position_of(self._id)

    @position.setter
    def position(self, value: Point) -> None:
        at = checks.point("position", value)
        with self._living():
            self._session.submit(characters.place, self._id, at)

    @property
    def velocity(self) -> Point:
        """In cells a second, with that of whatever carries it."""
        with self._living() as sim:
            across, down = sim.characters[self._id]["velocity"].tolist()
            return across / SPEED_UNIT, down / SPEED_UNIT

    @velocity.setter
    def velocity(self, value: Point) -> None:
        velocity = checks.point("velocity", value, TOP_SPEED)
        with self._living():
            self._session.submit(characters.set_velocity, self._id, velocity)

    @property
    def rect(self) -> Rect:
        with self._living() as sim:
            left, top, _, _ = sim.characters.box_of(self._id)
            return Rect(left, top, *sim.characters[self._id]["size"].tolist())

    @property
    def mass(self) -> float:
        with self._living() as sim:
            return float(sim.characters[self._id]["mass"])

    @property
    def on_ground(self) -> bool:
        """Whether it stands on terrain, settled powder or a body."""
        with self._living() as sim:
            return bool(sim.characters[self._id]["on_ground"])

    @property
    def submerged(self) -> float:
        """The share of its box that is in liquid, from 0 to 1."""
        with self._living() as sim:
            return float(sim.characters[self._id]["submerged"])

    @property
    def touching(self) -> dict[str, int]:
        """The amount of each material but air in or beside it, particles included."""
        with self._living() as sim:
            amounts, _ = sim.characters.touch(self._id)
        return {self._session.materials[id_].name: amount for id_, amount in amounts.items()}

    @property
    def temperature(self) -> float:
        """Of the hottest matter that it touches, in °C. Air counts if it is heated, or alone."""
        with self._living() as sim:
            return sim.characters.touch(self._id)[1]

    @property
    def loaded(self) -> bool:
        """Whether all of it is in the window. Otherwise it stands still."""
        with self._living() as sim:
            return sim.characters.is_loaded(self._id)

    @property
    def sprite(self) -> NDArray[np.uint8] | None:
        """The image that is drawn, centred on it, as read-only RGBA. Setting it is not an input."""
        with self._living() as sim:
            return sim.sprites.of(self._id)

    @sprite.setter
    def sprite(self, value: ImageSource | None) -> None:
        rgba = read_sprite(value)
        with self._living() as sim:
            sim.sprites.set(self._id, rgba)

    def remove(self) -> None:
        with self._living():
            self._session.submit(characters.remove, self._id)

    def _exists(self, sim: Simulation) -> bool:
        return self._id in sim.characters


def read_sprite(source: ImageSource | None) -> NDArray[np.uint8] | None:
    return None if source is None else read_rgba(source, max_side=LARGEST_SPRITE, name="sprite")
