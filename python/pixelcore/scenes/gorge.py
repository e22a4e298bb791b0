from typing import Any

import pixelcore as pc
from pixelcore.scenes.land import SIZE, flood, land
from pixelcore.scenes.machines import cart
from pixelcore.scenes.placing import place
from pixelcore.scenes.watermill import mill_wheel

SUMMARY = "A cart flees from a burning tower, and plunges into the lake under a mill"
RACE, CLIFF, LAKE = 122, 118, 184


def build(**options: Any) -> pc.World:
    world = pc.World(*SIZE, **{"fluids": "dynamic", **options})
    gorge = [(0, RACE), (108, RACE), (116, 200), (140, 219), (204, 219), (222, 196), (228, CLIFF)]
    land(world, [*gorge, (352, CLIFF)], dirt=3)
    world.fill(pc.Rect(0, RACE, 109, 4), "brick")
    world.fill(pc.Rect(226, CLIFF, 126, 4), "brick")
    world.fill(pc.Rect(44, 0, 5, RACE - 4), "brick")
    flood(world, 0, 44, 50, "water")
    flood(world, 109, 228, LAKE, "water")
    mill_wheel(world, (80, RACE - 29))
    place(world, "boat", (140, LAKE - 12))

    world.ignite(pc.Circle(*place(world, "tower", (322, CLIFF - 43)).position, 14))
    cart(world, 272, CLIFF, pc.Motor(-12, max_force=7e5))
    return world
