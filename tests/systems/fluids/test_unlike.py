"""What is in the water travels with it, and still finds its place by density."""

import numpy as np
import pytest

import pixelcore as pc
from fluid_rig import depths, dynamic, shown, ticks_to_rest


def current(speed):
    """A long pool whose middle flows evenly for a while."""
    world = dynamic(900, 140)
    world.fill(pc.Rect(0, 50, 900, 90), "water")
    world.push(world.window, (speed, 0))
    world.step(2)
    return world


def middle(mask):
    return np.argwhere(mask).mean(axis=0)[::-1]


@pytest.mark.parametrize("speed", [-60, 30, 90])
@pytest.mark.parametrize(
    ("matter", "way"), [("oil", -1), ("methane", -1), ("sand", 1), ("brine", 1)]
)
def test_matter_travels_with_the_current_as_it_rises_or_sinks(matter, way, speed):
    world = current(speed)
    world.fill(pc.Rect(446, 92, 8, 6), matter)
    world.step(30)
    x, y = middle(shown(world, matter))
    assert x - 449.5 == pytest.approx(speed / 2, rel=0.3)
    assert way * (y - 94.5) > 8
    assert world.count(matter) == 48


@pytest.mark.parametrize("speed", [-60, 60])
def test_a_slick_drifts_with_the_current(speed):
    world = current(speed)
    world.fill(pc.Rect(430, 50, 40, 3), "oil")
    world.step(40)
    assert middle(shown(world, "oil"))[0] - 449.5 == pytest.approx(speed * 2 / 3, rel=0.4)


@pytest.mark.parametrize("speed", [-60, 90])
def test_warm_water_travels_with_the_current(speed):
    world = current(speed)
    world.heat(pc.Rect(440, 85, 20, 20), 80)
    world.step(30)
    assert middle(world.cells.temperature > 40)[0] - 449.5 == pytest.approx(speed / 2, rel=0.3)


def test_stirred_liquids_end_in_layers():
    world = dynamic(160, 128)
    for x, liquid in ((0, "oil"), (40, "water"), (80, "mercury")):
        world.fill(pc.Rect(x, 48, 40, 80), liquid)
    assert ticks_to_rest(world, 3600)
    for liquid, row in (("oil", 77.5), ("water", 97.5), ("mercury", 117.5)):
        assert middle(shown(world, liquid))[1] == pytest.approx(row, abs=0.5)
        assert np.ptp(depths(world, liquid)) <= 2


def test_powder_sinks_through_a_moving_surface():
    world = current(60)
    world.fill(pc.Rect(440, 30, 12, 12), "sand")
    world.step(240)
    assert np.argwhere(shown(world, "sand"))[:, 0].min() > 125
