"""Making and listing characters."""

from typing import Any

from pixelcore.api.handles.character import Character, read_sprite
from pixelcore.core import checks
from pixelcore.core.grid.characters import LARGEST
from pixelcore.runtime.commands import characters
from pixelcore.runtime.session import Session
from pixelcore.systems.characters.characters import Build
from pixelcore.systems.characters.state import LEAST_MASS, MAX_ACCELERATION, MOST_MASS

# In kg for each cell of its box. A cell of water weighs 1.
_USUAL_DENSITY = 0.9


def add(
    session: Session,
    at: Any,
    size: Any,
    step_height: Any,
    acceleration: Any,
    mass: Any,
    sprite: Any,
) -> Character:
    at, sides = checks.point("at", at), checks.point("size", size)
    width, height = (checks.integer(f"size[{n}]", sides[n], 1, LARGEST) for n in range(2))
    mass = _USUAL_DENSITY * width * height if mass is None else mass
    build = Build(
        (width, height),
        checks.integer("step_height", step_height, 0, LARGEST),
        checks.number("acceleration", acceleration, 0, MAX_ACCELERATION),
        checks.number("mass", mass, LEAST_MASS, MOST_MASS),
    )
    rgba = read_sprite(sprite)
    with session as sim:
        character = session.submit(characters.add, at, build)
        sim.sprites.set(character, rgba)
        return Character(session, character)


def all_characters(session: Session) -> list[Character]:
    with session as sim:
        return [Character(session, character) for character in sim.characters.living]
