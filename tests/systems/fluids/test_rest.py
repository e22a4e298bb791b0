import numpy as np
import pytest

import pixelcore as pc
from fluid_rig import depths, dynamic, pour, shown, sloshing_tank, ticks_to_rest

MINUTE = 3600


def rough_floor(world, seed):
    rng, width = np.random.default_rng(seed), int(world.window.width)
    pour(
        world,
        np.interp(np.arange(width), np.linspace(0, width, 9), rng.uniform(0, 60, 9)),
        "bedrock",
    )
    for x, y in rng.uniform((0, 40), (width, 120), (5, 2)):
        world.fill(pc.Circle(x, y, rng.uniform(3, 14)), "bedrock")


@pytest.mark.parametrize(("width", "height"), [(100, 140), (128, 30), (40, 60)])
def test_a_broken_dam_ends_level_and_asleep_within_a_minute(width, height):
    world = dynamic(256, 160)
    world.fill(pc.Rect(0, 160 - height, width, height), "water")
    assert ticks_to_rest(world, MINUTE)
    assert np.ptp(depths(world)) <= 1
    assert shown(world).sum() == width * height


def test_a_deep_tank_stops_sloshing_within_a_minute():
    world, _ = sloshing_tank(256, 150, 40)
    assert ticks_to_rest(world, MINUTE)
    assert np.ptp(depths(world)) <= 1


@pytest.mark.parametrize(("seed", "other"), [(0, "water"), (1, "oil"), (2, "mercury"), (3, "sand")])
def test_pools_on_rough_ground_come_to_rest(seed, other):
    world = dynamic(256, 160)
    world.fill(pc.Rect(0, 0, 110, 80), "water")
    world.fill(pc.Rect(190, 0, 60, 36), other)
    rough_floor(world, seed)
    census = world.census()
    assert ticks_to_rest(world, MINUTE)
    assert world.census() == census


@pytest.mark.parametrize("seed", range(3))
def test_a_level_pool_never_stirs(seed, tmp_path):
    world = dynamic(256, 160)
    world.fill(pc.Rect(0, 70 + seed, 256, 90), "water")
    world.fill(pc.Rect(0, 63, 256, 7 + seed), "oil")
    rough_floor(world, seed)
    before = world.read()
    world.save(tmp_path / "pool.pxw")
    for pool in (world, pc.World.open(tmp_path / "pool.pxw")):
        for _ in range(6):
            pool.step()
            assert not pool.flow().any()
        assert (pool.read() == before).all()
        assert not pool.stats.awake_tiles


def test_a_sea_that_streams_in_never_stirs():
    def sea(rect, materials, seed):
        rows = np.arange(rect.y, rect.y + rect.height)[:, None] + np.zeros(int(rect.width))
        return np.select([rows > 40, rows > -7], [materials["stone"].id, materials["water"].id])

    world = pc.World.infinite(sea, window=(256, 128), fluids="dynamic")
    for x in (0, 100, 300, 100, -500):
        world.focus(x, 0)
        world.step(6)
        assert not world.stats.awake_tiles
        assert (depths(world) == 47).all()


@pytest.mark.parametrize("rate", [5, 60])
def test_a_dripping_tap_does_not_keep_a_lake_awake(rate):
    world = dynamic(1536, 192)
    world.fill(pc.Rect(0, 64, 1536, 128), "water")
    world.emit(pc.Rect(300, 4, 2, 1), "water", rate=rate)
    world.push(pc.Rect(280, 64, 40, 20), (0, 40))
    world.step(600)
    awake = [(world.step(25), world.stats.awake_tiles)[1] for _ in range(16)]
    assert np.mean(awake) < 48 * 4 / 6


def test_what_is_too_fine_for_the_field_still_drains():
    world = dynamic(128, 96)
    world.fill(pc.Rect(0, 60, 128, 36), "bedrock")
    world.fill(pc.Rect(58, 0, 12, 60), "bedrock")
    world.fill(pc.Rect(0, 30, 58, 30), "water")
    for rect in ((49, 60, 1, 7), (49, 66, 14, 1), (62, 66, 1, 8), (62, 73, 20, 1), (81, 60, 1, 14)):
        world.fill(pc.Rect(*rect), "water")
    assert ticks_to_rest(world, 2 * MINUTE)
    assert depths(world)[10] == pytest.approx(depths(world)[110], abs=1)
