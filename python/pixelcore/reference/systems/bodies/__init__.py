"""The twins of cpp/bodies. Each looks at every body, where C++ skips those at rest."""

from pixelcore.reference.systems.bodies.blitting import blit, show_new
from pixelcore.reference.systems.bodies.body_arrays import BodyArrays
from pixelcore.reference.systems.bodies.buoyancy import measure_lift
from pixelcore.reference.systems.bodies.burial import find_buried
from pixelcore.reference.systems.bodies.edits import edit, find_in, take
from pixelcore.reference.systems.bodies.ground import watch_ground
from pixelcore.reference.systems.bodies.looking import collider, paint_colors
from pixelcore.reference.systems.bodies.pixels import crumble, refresh, unblit
from pixelcore.reference.systems.bodies.powder import tread_powder
from pixelcore.reference.systems.bodies.readback import read_back
from pixelcore.reference.systems.bodies.support import find_unsupported
from pixelcore.reference.systems.bodies.weights import call_roll, reweigh, take_motions, weigh

__all__ = [
    "BodyArrays",
    "blit",
    "call_roll",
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
    "reweigh",
    "show_new",
    "take",
    "take_motions",
    "tread_powder",
    "unblit",
    "watch_ground",
    "weigh",
]
