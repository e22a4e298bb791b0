"""Dynamic water against measurements and theory, each at several sizes."""

import math

import numpy as np
import pytest

import fluid_rig as rig
import pixelcore as pc
from fluid_rig import GRAVITY, depths, shown


@pytest.mark.parametrize("width", [16, 32, 50, 64])
def test_a_collapsing_column_follows_martin_and_moyce(width):
    assert rig.column_fronts(width) == pytest.approx(rig.COLUMN_FRONTS, rel=0.2)


@pytest.mark.parametrize("width", [32, 64])
def test_a_collapsing_column_is_a_slope(width):
    world = rig.column(width)
    world.step(round(7.5 * math.sqrt(width)))
    columns = depths(world)
    assert (columns[:-12] - columns[12:]).max() <= 8
    assert columns[0] > columns[2 * width] > columns[3 * width] > 0
    assert world.count("water") == 2 * width * width


@pytest.mark.parametrize(
    ("vessel", "sizes"),
    [
        (rig.sloshing_tank, (96, 32, 8)),
        (rig.sloshing_tank, (192, 64, 14)),
        (rig.sloshing_tank, (250, 41, 8)),
        (rig.u_tube, (8, 30, 50, 16)),
        (rig.u_tube, (16, 60, 108, 24)),
        (rig.u_tube, (23, 41, 160, 40)),
    ],
)
def test_liquid_swings_with_the_period_of_theory(vessel, sizes):
    world, period = vessel(*sizes)
    assert rig.swings(world, 3.7 * period) == pytest.approx([period] * 3, rel=0.15)


@pytest.mark.parametrize(("depth", "length"), [(14, 300), (20, 400), (40, 640)])
def test_a_long_wave_crosses_a_pool_and_comes_back(depth, length):
    track = rig.crest_track(depth, length)
    start, end = (np.argmax(track > share * length) for share in (0.25, 0.75))
    speed = (track[end] - track[start]) / (end - start)
    assert speed == pytest.approx(math.sqrt(GRAVITY * depth), rel=0.15)
    assert track.max() > 0.9 * length
    assert track[-1] < 0.65 * length


@pytest.mark.parametrize(("opening", "head"), [(6, 60), (12, 40), (12, 120), (10, 81), (24, 80)])
def test_a_slot_gives_a_jet_of_the_real_strength(opening, head):
    world = rig.slot(opening, head)
    assert 0.5 <= rig.discharge(world, opening, head) <= 0.7
    # An ideal jet that has dropped by 30 cells has gone 2√(30h) out.
    jet = np.flatnonzero(shown(world)[8 + head + opening // 2 + 30, 400:])
    assert 0.55 < np.median(jet) / (2 * math.sqrt(30 * head)) < 1.05


@pytest.mark.parametrize(("bore", "shift"), [(8, 0), (8, 1), (12, 3), (4, 0), (4, 2), (3, 2)])
def test_a_primed_siphon_drains_its_tank(bore, shift):
    world = rig.siphon(bore, shift)
    amount = world.count("water")
    world.step(1500)
    assert depths(world)[:60].mean() < 18  # It was 60, and the pipe's mouth is at 12.
    assert world.count("water") == amount


def test_thick_liquids_creep():
    fronts = []
    for liquid in ("water", "oil", "lava", "honey"):
        world = rig.column(32, liquid)
        world.step(60)
        fronts.append(rig.front(world, liquid) - 32)
    assert fronts == sorted(set(fronts), reverse=True)
    assert 0 < fronts[-1] < fronts[0] / 4


def test_a_wave_runs_up_a_wall_and_throws_spray():
    world = rig.dynamic(400, 160)
    world.fill(pc.Rect(0, 40, 64, 120), "water")
    world.step(125)
    assert depths(world)[-4:].mean() > 50
    assert world.count("water") - shown(world).sum() > 10
