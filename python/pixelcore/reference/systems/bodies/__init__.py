"""The twins of cpp/bodies. They use no hint and no tile mark: each looks at every body."""

from pixelcore.reference.systems.bodies.blitting import blit
from pixelcore.reference.systems.bodies.body_arrays import BodyArrays
from pixelcore.reference.systems.bodies.buoyancy import measure_lift
from pixelcore.reference.systems.bodies.ground import find_buried, watch_ground
from pixelcore.reference.systems.bodies.pixels import (
    collider,
    crumble,
    edit,
    find_in,
    paint_colors,
    refresh,
    unblit,
    weigh,
)
from pixelcore.reference.systems.bodies.readback import read_back
from pixelcore.reference.systems.bodies.support import find_unsupported

__all__ = [
    "BodyArrays",
    "blit",
    "collider",
    "crumble",
    "edit",
    "find_buried",
    "find_in",
    "find_unsupported",
    "measure_lift",
    "paint_colors",
    "read_back",
    "refresh",
    "unblit",
    "watch_ground",
    "weigh",
]
