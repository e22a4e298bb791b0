from typing import Any

import pixelcore as pc
from pixelcore.scenes.land import SIZE, flood, land, pine
from pixelcore.scenes.placing import place

SUMMARY = "Lava overflows a crater, and runs into a wood and into the sea"


def build(**options: Any) -> pc.World:
    world = pc.World(*SIZE, **options)
    west = [(0, 186), (70, 178), (112, 140), (150, 76), (158, 78)]
    east = [(194, 78), (202, 76), (236, 140), (280, 200), (352, 212)]
    land(world, west + east)
    flood(world, 250, 352, 176, "water")
    world.fill(pc.Line(176, 72, 176, 84, width=34), "air")
    world.fill(pc.Line(176, 90, 170, 190, width=12), "lava")
    world.fill(pc.Line(156, 198, 190, 200, width=28), "lava")
    flood(world, 156, 197, 80, "lava")
    world.emit(pc.Rect(164, 70, 24, 8), "lava", rate=120)
    world.emit(pc.Rect(170, 70, 12, 10), "tnt", rate=2)

    for x, height in ((14, 44), (42, 54), (68, 36)):
        pine(world, x, height)
    place(world, "boat", (316, 162))
    return world
