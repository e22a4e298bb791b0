"""A window in which to play with a world. Importing it loads neither pyglet nor the viewer."""

from typing import TYPE_CHECKING

from pixelcore.api.world import World
from pixelcore.core import checks
from pixelcore.errors import BadTypeError

if TYPE_CHECKING:
    from pixelcore.diorama import Diorama

__all__ = ["view"]


def view(world: "World | Diorama") -> None:
    """Shows a world or a diorama in a window, and returns when that is closed.

    The world itself is run and edited. Give it a `history` to be able to rewind and undo.
    """
    from pixelcore.diorama import Diorama
    from pixelcore.viewer.launch import show

    if not isinstance(world, World | Diorama):
        raise BadTypeError(f"view takes a World or a Diorama, not {checks.shown(world)}")
    show(world, "world" if isinstance(world, World) else "diorama")
