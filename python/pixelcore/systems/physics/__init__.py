"""Rigid-body physics behind one port. Nothing outside this package imports Box2D."""

from pixelcore.core import checks
from pixelcore.errors import BadTypeError, MissingPackageError
from pixelcore.systems.physics.box2d3 import Box2d3Physics
from pixelcore.systems.physics.port import Physics
from pixelcore.systems.physics.still import StillPhysics


def create_physics(choice: str | None, *, sleeping: bool = True, threads: int = 1) -> Physics:
    """A port on "box2d3", "box2d2" or None. Without `sleeping`, bodies are always simulated."""
    if choice is None:
        return StillPhysics()
    if not isinstance(choice, str):
        raise BadTypeError(
            f'physics must be "box2d3", "box2d2" or None, not {checks.shown(choice)}'
        )
    if checks.choice("physics", choice, ("box2d3", "box2d2")) == "box2d3":
        return Box2d3Physics(sleeping=sleeping, threads=threads)
    try:
        from pixelcore.systems.physics.box2d2.physics import Box2d2Physics
    except ImportError as error:
        raise MissingPackageError(
            f'physics="box2d2" needs the Box2D module ({error}); install the box2d2 extra,'
            " with pip install '.[box2d2]' in the source folder, or box2d-py"
        ) from error
    return Box2d2Physics(sleeping=sleeping)
