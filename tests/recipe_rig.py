"""What the tests of reactions with conditions and effects share."""

import pixelcore as pc

_STILL = {"state": "solid", "density": 2000, "color": "#808080", "cooling": 0, "conductivity": 0}


def blocks(*names, **keys):
    """The default set, and solids that do nothing but what a test adds."""
    entries = dict.fromkeys(names, _STILL | keys)
    return pc.Materials.default()._extended({"materials": entries}, "the test")


def put(world, x, y, material):
    world.fill(pc.Rect(x, y, 1, 1), material)


def name_at(world, x, y):
    return world.materials[int(world.read()[y, x])].name


def falls_asleep(world, ticks=20):
    world.step(ticks)
    return world.stats.awake_tiles == 0
