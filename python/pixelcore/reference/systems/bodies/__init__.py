"""The twins of cpp/bodies. They use no hint and no tile mark: each looks at every body."""

from pixelcore.reference.bodies.blitting import blit
from pixelcore.reference.bodies.buoyancy import measure_lift
from pixelcore.reference.bodies.ground import find_buried, watch_ground
from pixelcore.reference.bodies.pixels import (
    collider,
    crumble,
    edit,
    lift,
    paint_colors,
    refresh,
    weigh,
)
from pixelcore.reference.bodies.readback import read_back
from pixelcore.reference.bodies.store import Store
from pixelcore.reference.bodies.support import find_unsupported

__all__ = [
    "Store",
    "blit",
    "collider",
    "crumble",
    "edit",
    "find_buried",
    "find_unsupported",
    "lift",
    "measure_lift",
    "paint_colors",
    "read_back",
    "refresh",
    "watch_ground",
    "weigh",
]
