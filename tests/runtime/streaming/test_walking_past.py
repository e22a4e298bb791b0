"""The window's border passes over things, and a player notices nothing."""

import numpy as np
import pytest

import pixelcore as pc
from body_rig import block, cup, settle
from runtime.history.scenes import flat

GROUND = 40


def plain(**options):
    """Its window starts at -128 to 128 both ways."""
    return pc.World.infinite(flat, window=(256, 256), threads=1, **options)


def visit(world, *stops, ticks=60):
    for stop in stops:
        world.focus(*stop)
        world.step(ticks)


def count_in(world, material, rect):
    return int((world.read(rect) == world.materials[material].id).sum())


@pytest.mark.parametrize("side", [-1, 1])
@pytest.mark.parametrize("leaves", [False, True], ids=["stays loaded", "leaves and returns"])
@pytest.mark.parametrize(("length", "material"), [(60, "wood"), (30, "metal")])
def test_a_plank_falls_once_the_wall_that_it_leant_on_is_gone(side, leaves, length, material):
    world = plain()
    at = side * (127 - length * 0.29), GROUND - length * 0.45
    plank = world.spawn(block(length, 4), at, angle=-side, material=material)
    settle(world)
    assert abs(plank.angle) > 0.8
    if leaves:
        visit(world, (-64 * side, 0))
    visit(world, (64 * side, 0), ticks=300)
    assert plank.position[1] == pytest.approx(GROUND - 2, abs=0.6)


@pytest.mark.parametrize("change", ["erased", "moved", "removed", "drained"])
def test_a_sleeper_that_lost_one_of_its_supports_falls_on_return(change):
    world = plain()
    world.fill(pc.Rect(-100, 10, 6, 30), "bedrock")
    if change == "drained":
        world.fill(pc.Rect(-30, 10, 6, 30), "bedrock")
        world.fill(pc.Rect(-94, 16, 64, 24), "water")
    elif change == "erased":
        world.fill(pc.Rect(-50, 10, 12, 30), "stone")
    else:
        prop = world.spawn(block(12, 30), (-44, 25))
    plank = world.spawn(block(40 if change == "drained" else 60, 4), (-68, 8))
    settle(world)
    height = plank.position[1]
    world.focus(64, 0)
    if change == "moved":
        prop.position = 20, 25
    elif change == "removed":
        prop.remove()
    else:
        world.erase(pc.Rect(-64, 10, 60, 30))
    visit(world, (0, 0), ticks=240)
    assert plank.position[1] > height + 6


def test_a_sleeper_whose_supports_are_all_there_returns_asleep():
    world = plain()
    world.fill(pc.Rect(-100, 10, 6, 30), "bedrock")
    bodies = [world.spawn(block(12, 30), (-44, 25)), world.spawn(block(60, 4), (-68, 8))]
    settle(world)
    before = [body.position for body in bodies]
    for stop in (64, 128, 64, 0):
        world.focus(stop, 0)
        assert not world.stats.awake_bodies
        world.step(5)
    assert np.array([body.position for body in bodies]) == pytest.approx(np.array(before))


@pytest.mark.parametrize(("side", "x"), [(4, -30), (6, -45), (14, -50), (10, -22)])
def test_a_returning_body_keeps_its_place_and_pushes_another_aside(side, x):
    world = plain()
    slab = world.spawn(block(60, 20), (-50, 30))
    settle(world)
    world.focus(64, 0)
    crate = world.spawn(block(side, side), (x, GROUND - side / 2))
    settle(world)
    visit(world, (0, 0), ticks=200)
    assert slab.collider.intersection(crate.collider).area < 1
    assert slab.position == pytest.approx((-50, 30), abs=1)
    assert crate.position[1] < GROUND


@pytest.mark.parametrize("angle", [0, 0.8, np.pi])
@pytest.mark.parametrize("persist", [False, True])
def test_a_body_leaves_by_its_pixels_and_not_by_its_margin(angle, persist):
    world, mask = plain(physics=None), np.pad(block(8, 8), 100)
    body = world.spawn(mask, (-55, 0), angle=angle, persist=persist)
    world.focus(64, 0)
    assert world.bodies == [body]
    world.focus(128, 0)
    assert (world.bodies, body.alive) == ([], persist)


@pytest.mark.parametrize("material", ["water", "sand", "mercury"])
@pytest.mark.parametrize("stops", [[64], [64, 128, 900, 64]], ids=["cut", "far"])
def test_a_bucket_keeps_its_load(material, stops, tmp_path):
    world, inside = plain(), pc.Rect(-77, 10, 34, 27)
    world.spawn(cup(40, 30, 3), (-60, 25), material="metal")
    world.fill(pc.Rect(-77, 17, 34, 20), material)
    settle(world)
    visit(world, *((x, 0) for x in stops))
    assert world.count(material) == 0
    world.save_copy(tmp_path / "a.pxw")
    others = pc.Materials.default().add("water", density=990)
    for each in (world, pc.World.open_copy(tmp_path / "a.pxw", generator=flat, materials=others)):
        visit(each, (0, 0))
        assert count_in(each, material, inside) == each.count(material) == 680


def test_a_heap_stays_on_its_table_and_a_stone_in_its_bucket():
    world = plain()
    world.spawn(cup(60, 20, 4)[::-1], (-64, 30), material="metal")
    for row in range(8):
        world.fill(pc.Rect(-65 - 2 * row, 12 + row, 2 + 4 * row, 1), "sand")
    world.spawn(cup(40, 20, 3), (64, 30), material="metal")
    stone = world.spawn(block(6, 6), (54, 33), material="stone")
    world.step(120)
    cells, place = world.read(), stone.position
    visit(world, (64, 0), (0, 0), (-64, 0))
    stone_left_too = stone not in world.bodies
    visit(world, (0, 0))
    assert stone_left_too and stone.position == pytest.approx(place, abs=0.1)
    assert np.array_equal(world.read(), cells)


def test_a_boat_comes_back_dry():
    world = plain()
    for x in (-126, 10):
        world.fill(pc.Rect(x, -20, 4, 60), "bedrock")
    boat = world.spawn(cup(50, 22, 3), (-60, 0))
    world.step()
    world.fill(pc.Rect(-122, 12, 132, 28), "water")
    world.step(600)
    water, depth = world.count("water"), boat.position[1]
    visit(world, (64, 0), (0, 0), ticks=400)
    x, y = boat.position
    assert count_in(world, "water", pc.Rect(x - 20, y - 10, 40, 16)) == 0
    assert (world.count("water"), y) == (water, pytest.approx(depth, abs=1.5))
    assert count_in(world, "water", world.window) == water
