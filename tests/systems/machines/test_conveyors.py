import numpy as np
import pytest

import pixelcore as pc
from body_rig import block, settle
from systems.machines.boards import MATERIALS
from validator import validated


def with_belt(material="belt", **options):
    world = pc.World(200, 64, materials=MATERIALS, **options)
    world.fill(pc.Rect(20, 40, 160, 3), material)
    return world


def middle_of(world, material):
    return np.nonzero(world.read() == MATERIALS[material].id)[1].mean()


@pytest.mark.parametrize(("belt", "speed"), [("belt", 30), ("back_belt", -75)])
def test_a_belt_carries_a_whole_heap_at_its_speed(belt, speed):
    world = validated(with_belt(belt), every=6)
    world.fill(pc.Rect(96, 32, 8, 8), "gravel")
    world.step(12)
    start = middle_of(world, "gravel")
    world.step(36)
    assert middle_of(world, "gravel") - start == pytest.approx(speed * 36 / 60, abs=1)


def test_powder_falls_off_the_end_and_the_world_sleeps():
    world = with_belt()
    world.fill(pc.Rect(150, 34, 8, 6), "sand")
    world.step(240)
    sand = world.read() == MATERIALS["sand"].id
    assert sand[43:].sum() == 48 and world.stats.awake_tiles == 0


def test_a_jam_sleeps_and_moves_on_as_one_when_its_wall_goes():
    world = validated(with_belt(), every=2)
    world.fill(pc.Rect(150, 30, 1, 10), "stone")
    world.fill(pc.Rect(40, 39, 110, 1), "sand")
    world.step(20)
    assert world.stats.awake_tiles == 0
    world.erase(pc.Rect(150, 30, 1, 10))
    start = middle_of(world, "sand")
    world.step(10)
    assert middle_of(world, "sand") == start + 5


def test_a_belt_that_is_a_body_stands_still():
    world = with_belt("bedrock")
    world.spawn(block(60, 4), (100, 38), material="belt")
    put_at = pc.Rect(99, 35, 1, 1)
    world.fill(put_at, "sand")
    world.step(30)
    assert middle_of(world, "sand") == 99


@pytest.mark.parametrize(("belt", "speed"), [("belt", 30), ("back_belt", -75), ("creeper", 0.3)])
def test_a_belt_moves_a_body_and_never_lets_it_sleep(belt, speed):
    world = pc.World(200, 64, materials=MATERIALS.add("creeper", like="belt", conveys=0.3))
    world.fill(pc.Rect(0, 40, 200, 3), belt)
    crate = world.spawn(block(8, 6), (150 if speed < 0 else 50, 37))
    world.step(30)
    start = crate.position[0]
    for _ in range(60):
        world.step()
        assert world.stats.awake_bodies == 1
    assert crate.position[0] - start == pytest.approx(speed, rel=0.05)


def test_a_sleeper_starts_when_its_floor_becomes_a_belt_and_sleeps_again_past_the_end():
    world = validated(with_belt("bedrock"), every=30)
    crate = world.spawn(block(8, 6), (50, 37))
    settle(world)
    world.fill(pc.Rect(20, 40, 50, 3), "belt")
    settle(world)
    assert 68 < crate.position[0] < 80


def test_the_rubble_of_a_belt_stands_still():
    materials = MATERIALS.add("grit", like="sand").add_reaction(["grit", "air"], ["belt", "*"])
    world = pc.World(64, 32, materials=materials)
    world.fill(pc.Rect(0, 20, 64, 1), "grit")
    crate = world.spawn(block(8, 6), (20, 8))
    settle(world)
    assert world.count("belt") == 64 and crate.position == pytest.approx((20, 28), abs=1)
