from typing import Any

import pixelcore as pc
from pixelcore.scenes.land import SIZE, flood, land
from pixelcore.scenes.placing import place

SUMMARY = "Throw things at a stack of boxes, and piles into storehouses"
GROUND = 192


def build(**options: Any) -> pc.World:
    world = pc.World(*SIZE, **options)
    pond = [(140, GROUND), (152, 212), (176, 212), (188, GROUND)]
    land(world, [(0, GROUND), *pond, (352, GROUND)], grass=2, dirt=10)
    flood(world, 136, 192, GROUND + 3, "water")

    for x, sprite in ((14, "ball"), (38, "crate"), (64, "barrel"), (84, "dynamite")):
        place(world, sprite, (x, 150))
    world.add_pile((104, GROUND), {"gold": 120})
    world.add_pile((126, GROUND), {"salt": 200})

    for row in range(4):
        for column in range(4 - row):
            place(world, "box", (208 + 16 * column + 8 * row, GROUND - 7 - 14 * row))
    world.add_storehouse(pc.Rect(290, GROUND - 40, 48, 40), capacity=400).deposit("sand", 80)
    world.fill(pc.Rect(296, 96, 56, 6), "brick")
    world.add_storehouse(pc.Rect(306, 66, 36, 30), capacity=150, accepts=["gold"])
    world.add_hand((60, 100), strength=400)
    return world
