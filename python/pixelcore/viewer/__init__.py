"""A window in which to play with a world. Importing it loads neither pyglet nor the viewer."""

from typing import TYPE_CHECKING

from pixelcore import _checks
from pixelcore.errors import BadTypeError
from pixelcore.world import World

if TYPE_CHECKING:
    from pixelcore.diorama import Diorama

__all__ = ["view"]


def view(world: "World | Diorama") -> None:
    """Shows a world or a diorama in a window, and returns when that is closed.

    The world itself is run and edited. Give it a `history` to be able to rewind and undo.
    """
    from pixelcore.diorama import Diorama
    from pixelcore.viewer._launch import show

    if not isinstance(world, World | Diorama):
        raise BadTypeError(f"view takes a World or a Diorama, not {_checks.shown(world)}")
    show(world, "world" if isinstance(world, World) else "diorama")
