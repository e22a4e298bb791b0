"""Waves are saved, copied, rewound and streamed in mid-swing."""

import pickle

import numpy as np
import pytest

import pixelcore as pc
from fluid_rig import depths, dynamic, ticks_to_rest
from pixelcore.core.state import detached
from pixelcore.errors import DamageError
from validator import validated


def surf(**options):
    world = dynamic(160, 96, **options)
    world.fill(pc.Rect(0, 70, 160, 26), "water")
    world.fill(pc.Rect(0, 20, 40, 50), "water")
    world.fill(pc.Rect(0, 14, 40, 6), "oil")
    world.emit(pc.Rect(140, 10, 2, 2), "sand", rate=40, velocity=(-90, 0))
    world.spawn(np.ones((5, 20), bool), (100, 64))
    return world


def reopened(world, path):
    world.save(path)
    return pc.World.open(path)


@pytest.mark.parametrize("tick", [1, 40, 41])
@pytest.mark.parametrize(
    "twin_of",
    [reopened, lambda world, _: world.copy(), lambda world, _: pickle.loads(pickle.dumps(world))],
)
def test_a_twin_goes_on_exactly_alike(twin_of, tick, tmp_path):
    world = surf()
    world.step(tick)
    twin = twin_of(world, tmp_path / "surf.pxw")
    assert np.array_equal(twin.flow(), world.flow())
    world.step(60), twin.step(60)
    assert twin.checksum() == world.checksum()


def test_a_rewind_replays_waves_and_pushes():
    world, seen = surf(history=200), {}
    for _ in range(6):
        world.step(15)
        world.push(pc.Circle(80, 80, 12), (0, -90))
        seen[world.tick] = world.checksum()
    for tick in (45, 15, 90, 30):
        world.seek(tick)
        assert world.checksum() == seen[tick]


def test_nothing_is_lost_and_nothing_sleeps_too_soon():
    world = validated(surf())
    for _ in range(3):
        world.step(30)
        world.push(pc.Rect(60, 60, 40, 30), (100, -100))
    assert world.count("water") == 160 * 26 + 40 * 50


def test_a_copy_falls_asleep_and_wakes_at_the_same_ticks():
    world = dynamic(200, 48)
    world.fill(pc.Rect(0, 36, 200, 12), "water")
    world.fill(pc.Rect(0, 32, 30, 4), "water")
    world.emit(pc.Rect(150, 2, 1, 1), "water", rate=4)
    twin = world.copy()
    for _ in range(60):
        twin.restore(twin.snapshot())  # It forgets which tiles were asleep.
        world.step(13), twin.step(13)
        assert twin.checksum() == world.checksum()


def test_open_can_replace_the_saved_choice(tmp_path):
    world = surf()
    world.step(30)
    world.save(tmp_path / "surf.pxw")
    simple = pc.World.open_copy(tmp_path / "surf.pxw", fluids="simple")
    assert simple.census() == world.census()
    with pytest.raises(ValueError, match="different fluids"):
        simple.restore(world.snapshot())
    simple.save(tmp_path / "simple.pxw")
    kept, changed = (
        pc.World.open_copy(tmp_path / "simple.pxw", **options)
        for options in ({}, {"fluids": "dynamic"})
    )
    kept.restore(simple.snapshot())
    changed.restore(world.snapshot())
    assert (kept.checksum(), changed.checksum()) == (simple.checksum(), world.checksum())


def tank(rect, materials, seed):
    y, x = np.mgrid[rect.y : rect.y + rect.height, rect.x : rect.x + rect.width]
    walls = (y >= 40) | (abs(x) > 70)
    return np.select([walls, y > x // 6], [materials["stone"].id, materials["water"].id])


@pytest.mark.parametrize("away", [(5000, 0), (128, 0), (0, -(2**29))])
def test_a_wave_waits_outside_the_window(away, tmp_path):
    stays, goes = (pc.World.infinite(tank, window=(256, 128), fluids="dynamic") for _ in range(2))
    stays.step(40), goes.step(40)
    goes.focus(*away)
    goes.save(tmp_path / "tank.pxw")
    goes = pc.World.open_copy(tmp_path / "tank.pxw", generator=tank)
    goes.focus(0, 0)
    assert abs(stays.flow()).max() > 20
    assert np.array_equal(goes.flow(), stays.flow())
    stays.step(50), goes.step(50)
    assert np.array_equal(goes.read(), stays.read())


def test_a_wave_that_the_window_cuts_comes_to_rest():
    world = pc.World.infinite(tank, window=(256, 128), fluids="dynamic")
    amount = world.count("water")
    for x in (0, 128, 0):
        world.focus(x, 0)
        world.step(45)
    assert ticks_to_rest(world, 3600)
    assert world.count("water") == amount
    assert np.ptp(depths(world)[60:196]) <= 1


@pytest.mark.parametrize(
    ("array", "field", "value"),
    [
        ("tiles", "column", 5),
        ("tiles", "row", 0),
        ("tiles", "u", 32000),
        ("tiles", "pressure", np.nan),
        ("fractions", "x", -1),
        ("drifts", "motion", np.inf),
    ],
)
def test_an_impossible_field_is_refused(array, field, value):
    world = surf()
    world.step(50)
    sim = world._session._sim
    tree = detached(sim.capture())
    sim.fluids.check(tree["fluids"], tree)
    tree["fluids"][array][field][-1] = value
    with pytest.raises(DamageError, match="fluids"):
        sim.fluids.check(tree["fluids"], tree)
