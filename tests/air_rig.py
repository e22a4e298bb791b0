"""Worlds in which air does something, for the tests and the benchmarks."""

import numpy as np

import pixelcore as pc

MATERIALS = (
    pc.Materials.default()
    .add("fan", like="bedrock", blows=[150, 0])
    .add("foam", like="wood", density=100)
    .add("stove", like="bedrock", thermal="source", temperature=400, conductivity=1, cooling=1)
    .add("dye", like="smoke", density=1.2, lifetime=False)
)


def airy(width, height, **options):
    defaults = {"fluids": "dynamic", "threads": 1, "materials": MATERIALS}
    return pc.World(width, height, **defaults | options)


def where(world, material):
    """The x and y of each cell that shows it."""
    return np.argwhere(world.read() == world.materials[material].id)[:, ::-1]


def amount(world, material, rect):
    return int((world.read(rect) == world.materials[material].id).sum())


def box(world, x, y, width, height, wall=2):
    """Walls round a room of this size."""
    world.fill(pc.Rect(x - wall, y - wall, width + 2 * wall, height + 2 * wall), "bedrock")
    world.erase(pc.Rect(x, y, width, height))


def campfire(width, height, **options):
    """In the middle of the floor."""
    world = airy(width, height, **options)
    world.fill(pc.Rect(0, height - 4, width, 4), "bedrock")
    world.emit(pc.Rect(width // 2 - 12, height - 10, 24, 6), "fire", rate=1500)
    return world


def windy(width=256, height=96, **options):
    """A fan that stands on the floor, and blows to the right."""
    world = airy(width, height, **options)
    world.fill(pc.Rect(0, height - 4, width, 4), "bedrock")
    world.fill(pc.Rect(30, height - 44, 4, 40), "fan")
    return world


def bell_mask(width=36, height=30):
    mask = np.ones((height, width), bool)
    mask[2:, 2:-2] = False
    return mask


BELL_ROOM = pc.Rect(42, 62, 32, 28)


def sunken_bell(**options):
    """Of terrain, with its roof 40 cells under water."""
    world = airy(128, 112, **options)
    world.fill(pc.Rect(0, 20, 128, 92), "water")
    world.fill(pc.Rect(40, 60, 36, 30), "bedrock")
    world.erase(BELL_ROOM)
    return world


def pot(**options):
    """A shaft 24 wide, from x = 40, with water on a stove from y = 100 down."""
    world = airy(112, 128, **options)
    world.fill(pc.Rect(36, 20, 32, 108), "bedrock")
    world.erase(pc.Rect(40, 20, 24, 100))
    world.fill(pc.Rect(40, 120, 24, 4), "stove")
    world.fill(pc.Rect(40, 100, 24, 20), "water")
    return world


def fountain(floor="stove", **options):
    """A closed vessel, with a pipe from under its water to far above it."""
    world = airy(96, 160, **options)
    box(world, 10, 100, 60, 56)
    world.fill(pc.Rect(10, 156, 30, 4), floor)
    world.fill(pc.Rect(56, 10, 8, 140), "bedrock")
    world.erase(pc.Rect(58, 10, 4, 140))
    for rect in pc.Rect(10, 126, 46, 30), pc.Rect(58, 126, 4, 30), pc.Rect(56, 150, 14, 6):
        world.fill(rect, "water")
    return world
