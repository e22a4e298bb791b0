"""How a picture is timed."""

from functools import partial

import numpy as np
from timing import Timed

import pixelcore as pc
from pixelcore.core.grid.planes import Mark


def outdate(world):
    """Makes the next picture draw every tile again."""
    with world._session as sim:
        sim.grid.planes.tiles[:] |= Mark.UNDRAWN


def picture(world, change=outdate, **looks):
    """`render` into the same array, each time after `change(world)`."""
    return Timed(partial(world.render, out=world.render(**looks), **looks), partial(change, world))


def torchlight(count, radius=160):
    """The looks of a dark 1280×720 picture with that many lights."""
    places = np.random.default_rng(0).uniform((40, 50), (1240, 520), (count, 2))
    return {"ambient": 0, "lights": [pc.Light(x, y, radius, "#ffd0a0") for x, y in places]}
