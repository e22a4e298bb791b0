"""What backgrounds and light add to a picture of 1280×720."""

import numpy as np
from pictures import picture, torchlight
from workloads import sand_box

import pixelcore as pc

FEW = {"calls": 12, "turn": 4}


def cave(lava_rows=150):
    world = pc.World(1280, 720, threads=1)
    world.fill(world.window, "bedrock")
    world.fill(pc.Rect(32, 40, 1216, 648), "air")
    world.fill(pc.Rect(32, 688 - lava_rows, 1216, lava_rows), "lava")
    for n in range(11):
        world.fill(pc.Rect(80 + n * 96, 40, 24, 150 + n * 37 % 200), "bedrock")
    return world


def test_backgrounds(table):
    backgrounds = {
        "the sky": None,
        "a colour": "teal",
        "an image": np.full((720, 1280, 3), 90, np.uint8),
        "transparent": "transparent",
    }
    sides = {
        side: lambda behind=behind: picture(sand_box("mix", 1280, 720), background=behind)
        for side, behind in backgrounds.items()
    }
    table.time("Sand and water, all drawn again", sides, **FEW)


def test_light(table):
    sides = {
        "in daylight": lambda: picture(cave()),
        "dark, lit by its lava": lambda: picture(cave(), ambient=0),
        "with four times the lava": lambda: picture(cave(600), ambient=0),
        "with 256 lights of radius 160": lambda: picture(cave(), **torchlight(256)),
    }
    table.time("A cave, all drawn again", sides, **FEW)


def test_drawing_only_what_changed(table):
    changes = {
        "nothing has changed": lambda _: None,
        "a patch of 64² has": lambda world: world.heat(pc.Rect(500, 100, 64, 64), 20),
    }
    sides = {
        side: lambda change=change: picture(cave(), change, **torchlight(32))
        for side, change in changes.items()
    }
    table.time("The dark cave with 32 lights, once more", sides, **FEW)
