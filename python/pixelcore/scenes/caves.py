from typing import Any

import pixelcore as pc
from pixelcore.scenes.placing import place

SUMMARY = "Endless hills and caves, which stream in as you pan"
ENDLESS = True


def build(**options: Any) -> pc.World:
    world = pc.World.infinite(window=(1280, 896), **options)
    world.focus(0, 64)
    for x, sprite in ((-60, "crate"), (10, "wheel"), (70, "barrel")):
        ground = world.raycast((x, -400), (x, 400))
        if ground:
            place(world, sprite, (x, ground.point[1] - 60), spin=2)
    return world
