from typing import Any

import numpy as np

import pixelcore as pc
from pixelcore.scenes.land import SIZE, flood, land
from pixelcore.scenes.placing import place

SUMMARY = "A millpond runs out through a sluice, turns a wheel and carries a box over a fall"

_RADIUS = 27


def mill_wheel(world: pc.World, axle: tuple[int, int]) -> None:
    """Eight paddles on a hub, braced by a ring."""
    y, x = np.indices((2 * _RADIUS, 2 * _RADIUS)) - _RADIUS + 0.5
    reach = np.hypot(x, y)
    paddles = np.min([abs(x), abs(y), abs(x - y) / 1.5, abs(x + y) / 1.5], axis=0) < 1.4
    mask = paddles & (reach < _RADIUS) | (abs(reach - 14) < 1.3) | (reach < 4)
    world.join(world.spawn(mask, axle, pickable=False), None, pc.Hinge(axle))


def build(**options: Any) -> pc.World:
    world = pc.World(*SIZE, **{"fluids": "dynamic", **options})
    land(world, [(0, 96), (70, 112), (226, 112), (232, 218), (352, 218)], dirt=4)
    world.fill(pc.Rect(84, 112, 142, 4), "brick")
    # The gate hangs from above. A beam across the pond would seal its air, and hold the water up.
    world.fill(pc.Rect(104, 0, 6, 104), "brick")
    flood(world, 0, 104, 32, "water")
    flood(world, 104, 200, 104, "water")
    flood(world, 232, 352, 200, "water")

    mill_wheel(world, (160, 80))
    place(world, "log", (50, 31))
    place(world, "box", (204, 96))
    place(world, "boat", (316, 188))
    return world
