from typing import Any

import pixelcore as pc
from pixelcore.scenes.land import SIZE, land
from pixelcore.scenes.placing import place

SUMMARY = "A fuse runs to the dynamite under a tower"
GROUND = 200


def build(**options: Any) -> pc.World:
    world = pc.World(*SIZE, **options)
    land(world, [(0, GROUND), (352, GROUND)], sandstone=8)
    for storey, bays in enumerate((3, 3, 2, 1)):
        floor, left = GROUND - 36 * storey, 200 - 24 * bays
        for bay in range(bays + 1):
            place(world, "pillar", (left + 48 * bay, floor - 15))
        for bay in range(bays):
            middle = left + 48 * bay + 24
            place(world, "slab", (middle, floor - 33))
            if storey:
                place(world, ("box", "barrel")[(storey + bay) % 2], (middle + 8, floor - 10))

    for x in (142, 190, 238):
        place(world, "dynamite", (x, GROUND - 7))
    world.fill(pc.Rect(90, GROUND, 160, 2), "fuse")
    world.ignite(pc.Circle(90, GROUND, 2))
    return world
