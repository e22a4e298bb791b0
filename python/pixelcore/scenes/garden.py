from typing import Any

import pixelcore as pc
from pixelcore.scenes.land import SIZE, flood, land

SUMMARY = "Seeds grow into trees, a shower passes, and creatures go about a pond"


def build(**options: Any) -> pc.World:
    options["materials"] = options.get("materials") or pc.Materials.extended()
    world = pc.World(*SIZE, **options)
    beds = [(0, 168), (20, 170), (150, 170), (200, 166), (216, 168)]
    pond = [(236, 204), (290, 208), (312, 172), (352, 160)]
    land(world, beds + pond, grass=2, dirt=16)
    flood(world, 214, 316, 174, "water")

    for x in (32, 88, 144):
        world.fill(pc.Rect(x - 13, 170, 26, 12), "mud")
        world.fill(pc.Rect(x, 150, 1, 1), "seed")
        world.fill(pc.Rect(x + 6, 174, 2, 1), "worm")
    for x in (*range(50, 72, 5), *range(106, 128, 5), *range(164, 210, 4)):
        world.fill(pc.Rect(x, 140 + x % 11, 1, 1), "pollen")
    for x in (172, 186, 198):
        world.fill(pc.Rect(x, 152, 1, 1), "bee")
    world.fill(pc.Rect(60, 164, 4, 1), "ant")

    world.fill(pc.Circle(334, 162, 13), "stone")
    world.fill(pc.Rect(334, 148, 1, 1), "moss")
    for x in (246, 264, 282):
        world.fill(pc.Rect(x, 203, 1, 7), "coral")
        world.fill(pc.Rect(x - 6, 186 + x % 7, 3, 1), "fish")
    world.fill(pc.Rect(226, 173, 4, 1), "algae")
    for x, y, radius in ((246, 40, 7), (260, 35, 10), (275, 39, 8), (287, 42, 5)):
        world.fill(pc.Circle(x, y, radius), "cloud")
    return world
