"""Terrain has the friction and bounce of its material."""

import math

import pytest
import shapely

import pixelcore as pc
from body_rig import block, grounded, settle
from machine_rig import GRAVITY, disc

both_engines = pytest.mark.parametrize("physics", ["box2d3", "box2d2"])


def braking(world, floor):
    return GRAVITY * math.sqrt(world.materials[floor].friction * world.materials["wood"].friction)


@both_engines
@pytest.mark.parametrize("floor", ["ice", "glass", "stone", "clay", "sand"])
def test_a_slide_is_as_long_as_the_two_frictions_make_it(physics, floor):
    world = grounded(300, 60, physics=physics)
    world.fill(pc.Rect(0, 50, 300, 5), floor)
    crate = world.spawn(block(16, 4), (20, 48), velocity=(140, 0))
    settle(world)
    assert crate.position[0] - 20 == pytest.approx(140**2 / 2 / braking(world, floor), rel=0.08)


@pytest.mark.parametrize("edge", [64, 75, 90])
def test_the_surface_changes_at_the_cell_where_the_material_does(edge):
    world = grounded(200, 60)
    world.fill(pc.Rect(0, 50, edge, 1), "ice")
    crate = world.spawn(block(4, 2), (20, 49), velocity=(120, 0))
    settle(world)
    left = 120**2 / 2 - braking(world, "ice") * (edge - 20)
    assert crate.position[0] == pytest.approx(edge + left / braking(world, "stone"), abs=3)


@both_engines
@pytest.mark.parametrize(("floor", "height"), [("stone", 0), ("rubber", 0.8**2)])
def test_a_floor_gives_its_bounce(physics, floor, height):
    world = grounded(60, 120, physics=physics)
    world.fill(pc.Rect(0, 110, 60, 10), floor)
    ball = world.spawn(disc(4), (30, 26))
    world.step(50)
    top = min((world.step(), ball.position[1])[1] for _ in range(50))
    assert (106 - top) / 80 == pytest.approx(height, abs=0.1)


def test_a_sleeper_slides_off_when_its_slope_turns_to_ice():
    world = grounded(160, 80)
    slope = shapely.Polygon([(0, 30), (160, 70), (0, 70)])
    world.fill(slope, "stone")
    crate = world.spawn(block(12, 6), (30, 33), angle=0.245)
    settle(world)
    assert crate.position[0] < 35
    world.fill(slope, "ice")
    twin = world.copy()
    world.step(90)
    twin.step(90)
    assert crate.position[0] > 60 and twin.checksum() == world.checksum()
