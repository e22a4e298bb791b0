"""The one edit that the viewer makes and users' programs cannot."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.api.world import World
from pixelcore.errors import BadValueError
from pixelcore.runtime.commands import cells
from pixelcore.systems.bodies.columns import LARGEST_BODY

__all__ = ["LARGEST_BODY", "loosen"]


def loosen(world: World, left: int, top: int, mask: NDArray[np.bool_]) -> None:
    """Makes a body of the cells in a mask, which must all be terrain.

    Unlike an erase and a spawn, it keeps their heat, colours and memories, and the joints on them.
    """
    if max(mask.shape) > LARGEST_BODY:
        raise BadValueError(
            f"this shape is {mask.shape[1]}×{mask.shape[0]}, and a body may have"
            f" {LARGEST_BODY} cells a side"
        )
    with world._session as sim:
        world._session.submit(cells.loosen, left - sim.grid.left, top - sim.grid.top, mask)
