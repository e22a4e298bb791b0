from typing import Any

import pixelcore as pc
from pixelcore.scenes.land import SIZE, flood, land
from pixelcore.scenes.placing import place

SUMMARY = "A charge breaks a dam, and the boats go down with the lake"


def build(**options: Any) -> pc.World:
    world = pc.World(*SIZE, **options)
    land(
        world,
        [(0, 150), (60, 172), (150, 176), (210, 204), (310, 208), (352, 186)],
        grass=2,
        dirt=10,
    )
    world.fill(pc.Rect(136, 78, 12, 104), "brick")
    flood(world, 0, 136, 88, "water")
    flood(world, 190, 352, 196, "water")

    world.fill(pc.Rect(143, 118, 6, 50), "tnt")
    world.fill(pc.Line(149, 156, 182, 140, width=2), "fuse")
    world.ignite(pc.Circle(182, 140, 2))

    place(world, "boat", (26, 76))
    place(world, "boat", (80, 76))
    place(world, "boat", (280, 182))
    return world
