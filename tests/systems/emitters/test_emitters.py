import numpy as np
import pytest

import pixelcore as pc


def caverns(**options):
    world = pc.World(150, 110, seed=2, physics=None, **options)
    world.write(np.random.default_rng(0).choice([0, 4], (11, 15)).repeat(10, 0).repeat(10, 1))
    return world


@pytest.mark.parametrize("region", [pc.Rect(-9, 5, 400, 400), pc.Line(3, 3, 140, 100, width=9)])
@pytest.mark.parametrize("rate", [30, 600])
def test_a_wide_emitter_keeps_its_rate(region, rate):
    world = caverns()
    world.emit(region, "sand", rate=rate)
    world.step(20)
    assert world.count("sand") == rate // 3


def test_a_blocked_emitter_finds_the_one_cell_that_comes_free():
    world = pc.World(300, 200)
    world.fill(world.window, "bedrock")
    world.emit(world.window, "water", rate=60)
    world.step(5)
    world.erase(pc.Rect(211, 97, 1, 1))
    world.step()
    assert world.read()[97, 211] == world.materials["water"].id


def test_snow_falls_evenly_over_a_wide_region():
    world = pc.World(256, 1000)
    world.emit(pc.Rect(0, 0, 256, 70), "snow", rate=1800)
    world.step(60)
    quarters = (world.read() != 0).reshape(1000, 4, 64).sum(axis=(0, 2))
    assert quarters == pytest.approx([450] * 4, rel=0.15)


@pytest.mark.parity
def test_the_counts_that_an_emitter_keeps_change_no_result():
    worlds = caverns(), caverns(backend="reference")
    for world in worlds:
        world.emit(pc.Circle(80, 50, 70), "sand", rate=2000)
        world.emit(pc.Rect(28, 2, 9, 3), "water", rate=700)
        world.step(4)
        world.erase(pc.Rect(60, 40, 30, 30))
        world.spawn(np.ones((9, 9), bool), (75, 55))
        world.step(3)
    assert worlds[0].checksum() == worlds[1].checksum()
