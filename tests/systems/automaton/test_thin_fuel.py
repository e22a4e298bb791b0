"""Fire follows a line of fuel one cell wide at any slope, and crosses no wall that is as thin."""

import math
from itertools import product

import numpy as np
import pytest

import pixelcore as pc
from body_rig import block
from scenery import cells_of, ticks_until

DEGREES = [0, 20, 33, 45, 60, 90, 135, 160, 225, 250, 315]
MIDDLE, REACH = 50.5, 40


def ends_of(degrees):
    dx, dy = REACH * math.cos(math.radians(degrees)), REACH * math.sin(math.radians(degrees))
    return (MIDDLE - dx, MIDDLE - dy), (MIDDLE + dx, MIDDLE + dy)


def burn_from(world, start, fuel):
    world.ignite(pc.Circle(*start, 2))
    ticks_until(world, lambda: not world.count(fuel), 3600, every=30)


@pytest.mark.parametrize("degrees", DEGREES)
@pytest.mark.parametrize(
    ("fuel", "ground"),
    [("fuse", "air"), ("fuse", "bedrock"), ("fuse", "dirt"), ("gunpowder", "bedrock")],
)
def test_a_fuse_burns_to_its_end_in_the_open_and_buried(degrees, fuel, ground):
    world, (start, end) = pc.World(100, 100, seed=degrees), ends_of(degrees)
    world.fill(world.window, ground)
    world.fill(pc.Line(*start, *end), fuel)
    burn_from(world, start, fuel)


# On a slope, the grains of a slow powder slide apart as those below them burn.
TRAILS = [*product(["fuse", "grass", "wood", "gunpowder"], [0, 0.3, 0.7, 1]), ("sawdust", 0)]


@pytest.mark.parametrize(("fuel", "rise"), TRAILS)
@pytest.mark.parametrize("way", [1, -1], ids=["downhill", "uphill"])
def test_a_trail_burns_along_a_hillside(rise, fuel, way):
    # Grains lie on a slope this steep only if they pile more steeply still.
    materials = pc.Materials.default().add(fuel, repose=63)
    world = pc.World(70, 90, materials=materials)
    y, x = np.indices((90, 70))
    surface = 15 + (x * rise).astype(int)
    ids = [materials[name].id for name in ("bedrock", fuel)]
    world.write(np.select([y > surface, y == surface], ids).astype(np.uint8))
    world.step(30)
    rows, columns = np.nonzero(cells_of(world, fuel))
    first = np.argmin(way * columns)
    burn_from(world, (columns[first] + 0.5, rows[first] + 0.5), fuel)


@pytest.mark.parametrize("degrees", DEGREES)
@pytest.mark.parametrize("physics", ["box2d3", None])
def test_a_fuse_that_is_a_body_burns_to_its_end(degrees, physics):
    world = pc.World(100, 100, seed=degrees, physics=physics)
    world.spawn(block(2 * REACH, 1), (MIDDLE, MIDDLE), material="fuse", angle=math.radians(degrees))
    burn_from(world, ends_of(degrees)[0], "fuse")


@pytest.mark.parametrize("rise", [0.5, 0.8, 1, -1, 2])
@pytest.mark.parametrize("fuel", ["fuse", "sawdust", "grass", "thermite", "oil"])
def test_fire_does_not_jump_a_wall_one_cell_thick(rise, fuel):
    materials = pc.Materials.default().add(fuel, needs_air=False, burn_time=0.3)
    world = pc.World(60, 60, materials=materials)
    y, x = np.indices((60, 60)) - 30
    side = y - np.floor(x * rise) if abs(rise) <= 1 else x - np.floor(y / rise)
    world.write(np.where(side, materials[fuel].id, materials["bedrock"].id).astype(np.uint8))
    rows, columns = np.nonzero(side == 3)
    world.ignite(pc.Circle(columns[len(rows) // 2], rows[len(rows) // 2], 1.5))
    world.step(600)
    left = cells_of(world, fuel)
    assert left[side < 0].all()
    assert left[side > 0].mean() < 0.5


def test_fire_does_not_pass_between_the_corners_of_two_rooms():
    world = pc.World(20, 20)
    world.fill(world.window, "bedrock")
    world.fill(pc.Rect(2, 2, 8, 8), "fuse")
    world.fill(pc.Rect(10, 10, 8, 8), "fuse")
    world.ignite(pc.Circle(4, 4, 2))
    world.step(600)
    assert world.count("fuse") == 64


def test_water_stops_a_fuse():
    world = pc.World(40, 5)
    world.fill(world.window, "bedrock")
    world.fill(pc.Rect(0, 2, 40, 1), "fuse")
    world.fill(pc.Rect(20, 1, 2, 1), "water")
    world.ignite(pc.Circle(1, 2, 2))
    world.step(600)
    assert cells_of(world, "fuse")[2, 22:].all()
    assert not cells_of(world, "fuse")[2, :19].any()
