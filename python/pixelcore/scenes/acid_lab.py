from typing import Any

import pixelcore as pc
from pixelcore.scenes.land import SIZE
from pixelcore.scenes.placing import place

SUMMARY = "Acid eats wood, ice, stone and metal at their own rates, and leaves glass alone"


def build(**options: Any) -> pc.World:
    world = pc.World(*SIZE, **options)
    world.fill(pc.Rect(0, 204, 352, 20), "bedrock")
    for x, sample in ((50, "crate"), (134, "ice"), (218, "boulder"), (302, "anvil")):
        world.fill(pc.Rect(x - 34, 140, 68, 64), "glass")
        world.erase(pc.Rect(x - 31, 140, 62, 60))
        world.fill(pc.Rect(x - 31, 176, 62, 24), "acid")
        world.fill(pc.Rect(x - 2, 128, 4, 72), "glass")
        world.fill(pc.Rect(x - 14, 125, 28, 3), "glass")
        place(world, sample, (x, 104))

        world.fill(pc.Rect(x - 5, 0, 10, 44), "glass")
        world.erase(pc.Rect(x - 2, 0, 4, 44))
        world.emit(pc.Rect(x - 2, 40, 4, 2), "acid", rate=40)
    return world
