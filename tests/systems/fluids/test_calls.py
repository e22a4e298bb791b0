"""`flow`, `push`, `emit(velocity=)` and `fluids=`."""

import math

import numpy as np
import pytest

import pixelcore as pc
from fluid_rig import dynamic, shown

both_kinds = pytest.mark.parametrize("fluids", ["simple", "dynamic"])


@both_kinds
def test_flow_is_that_of_falling_liquid_and_zero_elsewhere(fluids):
    world = dynamic(96, 200, fluids=fluids)
    world.fill(pc.Rect(20, 10, 16, 16), "water")
    world.fill(pc.Rect(60, 10, 16, 16), "sand")
    world.step(30)
    flow, water = world.flow(), shown(world)
    assert (flow.shape, flow.dtype) == ((200, 96, 2), np.float32)
    assert flow[water].mean(axis=0) == pytest.approx((0, 180), abs=30)
    assert not flow[~water].any()


@both_kinds
def test_flow_of_a_rect_is_that_part_of_the_whole(fluids):
    world = dynamic(150, 70, fluids=fluids)
    world.fill(pc.Rect(0, 10, 50, 60), "water")
    world.step(25)
    whole = np.pad(world.flow(), ((20, 20), (20, 20), (0, 0)))
    assert whole.any()
    for x, y, width, height in ((33, 41, 40, 9), (-20, 50, 90, 40), (31, 63, 2, 2), (160, 0, 5, 5)):
        part = whole[y + 20 : y + 20 + height, x + 20 : x + 20 + width]
        assert np.array_equal(world.flow(pc.Rect(x, y, width, height)), part)


def test_pushes_add_to_the_flow():
    world = dynamic(256, 96)
    world.fill(pc.Rect(0, 32, 256, 64), "water")
    for total in (1, 2):
        world.push(pc.Rect(100, 50, 40, 30), (50, -20))
        assert world.flow(pc.Rect(108, 58, 24, 14)) - np.multiply(
            total, (50, -20)
        ) == pytest.approx(0, abs=0.1)
    assert not world.flow(pc.Rect(0, 0, 90, 96)).any()


@pytest.mark.parametrize("backend", ["native", "reference"])
@pytest.mark.parametrize("shore", [0, 16])
def test_a_push_is_the_same_at_the_edge_of_a_tile(backend, shore):
    def flow(corner, far_pool):
        world = dynamic(128, 128, backend=backend, physics=None)
        world.fill(pc.Rect(0, 0, 128, 128), "water" if far_pool else "stone")
        world.fill(pc.Rect(corner - 24, corner - 24, 50, 50), "stone")
        world.fill(pc.Rect(corner - 20, corner - 20, 44, 44), "air")
        world.fill(pc.Rect(corner - shore, corner - shore, 20 + shore, 20 + shore), "water")
        world.push(pc.Rect(corner, corner, 8, 8), (60, 30))
        assert shown(world)[corner : corner + 8, corner : corner + 8].all()
        return world.flow(pc.Rect(corner - 8, corner - 8, 24, 24))

    within_a_tile = flow(36, far_pool=False)
    assert within_a_tile.any()
    for far_pool in (False, True):
        assert np.array_equal(flow(32, far_pool), within_a_tile)


@both_kinds
@pytest.mark.parametrize("matter", ["sand", "water", "honey"])
def test_a_push_throws_loose_matter_and_leaves_terrain(fluids, matter):
    world = dynamic(256, 128, fluids=fluids)
    world.fill(pc.Rect(0, 120, 256, 8), "stone")
    world.fill(pc.Rect(20, 100, 10, 10), matter)
    world.push(pc.Rect(0, 90, 60, 38), (60, -60))
    world.push(pc.Rect(0, 90, 60, 38), (60, -60))
    # It comes down after 47 ticks, and powder then bounces on.
    world.step(100 if matter == "sand" else 52)
    distance = np.median(np.argwhere(shown(world, matter))[:, 1]) - 25
    assert 75 < distance < (190 if matter == "sand" else 120)
    assert world.census() == {"stone": 2048, matter: 100}
    assert shown(world, "stone")[120:].all()


@both_kinds
@pytest.mark.parametrize("matter", ["sand", "water"])
def test_a_jet_lands_where_its_arc_ends(fluids, matter):
    world = dynamic(400, 100, fluids=fluids)
    world.emit(pc.Rect(10, 20, 2, 2), matter, rate=120, velocity=(300, 0))
    world.step(43)
    landed = np.argwhere(shown(world, matter))[:, 1]
    assert world.count(matter) == 86
    if matter == "water":  # Grains bounce on.
        assert landed.min() == pytest.approx(11 + 300 * math.sqrt(2 * 79 / 360), abs=12)
    world.step(120)
    assert np.argwhere(shown(world, matter))[:, 1].mean() > 200


def test_a_jet_drives_a_current():
    world = dynamic(400, 100)
    world.fill(pc.Rect(0, 60, 400, 40), "water")
    world.emit(pc.Rect(100, 40, 4, 4), "water", rate=600, velocity=(240, 120))
    world.step(90)
    assert world.flow(pc.Rect(126, 62, 24, 16))[..., 0].mean() > 15


@pytest.mark.parametrize("velocity", [3, (1, 2, 3), (math.nan, 0), (0, 1441), "up"])
def test_a_bad_velocity_is_refused_and_changes_nothing(velocity):
    world = dynamic(32, 32)
    world.fill(pc.Rect(0, 16, 32, 16), "water")
    before = world.checksum()
    with pytest.raises(pc.PixelcoreError, match="velocity"):
        world.push(world.window, velocity)
    with pytest.raises(pc.PixelcoreError, match="velocity"):
        world.emit(world.window, "water", rate=1, velocity=velocity)
    assert world.checksum() == before


@pytest.mark.parametrize("fluids", ["dinamic", "saved", None, True])
def test_an_unknown_kind_of_fluids_is_refused(fluids):
    with pytest.raises(pc.PixelcoreError, match="fluids"):
        pc.World(8, 8, fluids=fluids)
