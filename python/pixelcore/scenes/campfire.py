from typing import Any

import pixelcore as pc
from pixelcore.scenes.land import SIZE, flood, land, pine
from pixelcore.scenes.placing import place

SUMMARY = "A wooden tower lands by a campfire, burns through and topples"


def build(**options: Any) -> pc.World:
    world = pc.World(*SIZE, **options)
    camp = [(0, 146), (48, 150), (92, 176), (104, 182), (180, 182)]
    pond = [(196, 184), (222, 206), (280, 208), (312, 180), (352, 170)]
    land(world, camp + pond, sandstone=9)
    flood(world, 190, 320, 186, "water")
    pine(world, 14, 56)
    pine(world, 38, 40)
    world.fill(pc.Circle(322, 60, 19), "sand")

    world.fill(pc.Rect(130, 180, 58, 4), "coal")
    world.emit(pc.Rect(130, 168, 56, 12), "fire", rate=1200)
    place(world, "tower", (160, 100))
    place(world, "crate", (80, 60), angle=0.3, spin=1)
    place(world, "wheel", (70, 130), spin=3)
    place(world, "barrel", (250, 20), spin=-3)
    return world
