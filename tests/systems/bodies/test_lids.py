"""A body that closes a shaft is a piston."""

import numpy as np
import pytest

import pixelcore as pc
from body_rig import block, cup, settle
from scenery import cells_of

MATERIALS = pc.Materials.default().add("foam", like="wood", density=30)
BALL = np.hypot(*(np.mgrid[-12:12, -12:12] + 0.5)) <= 12


def shaft(liquid="water", **options):
    """It spans x = 6 to 30, and holds liquid from y = 70 to 120."""
    world = pc.World(70, 124, materials=MATERIALS, threads=1, **options)
    world.fill(world.window, "bedrock")
    world.erase(pc.Rect(6, 0, 24, 120))
    world.fill(pc.Rect(6, 70, 24, 50), liquid)
    return world


def add_arm(world, width, top):
    """Joins a second shaft to the foot of the first."""
    for rect in (pc.Rect(36, 0, width, 120), pc.Rect(30, 114, 6, 6)):
        world.erase(rect)
    for rect in (pc.Rect(36, top, width, 120 - top), pc.Rect(30, 114, 6, 6)):
        world.fill(rect, "water")


def underside(lid):
    return lid.collider.bounds[3]


@pytest.mark.parametrize(
    ("material", "thickness", "load", "liquid"),
    [
        ("wood", 6, None, "water"),
        ("wood", 1, None, "oil"),
        ("metal", 12, None, "water"),
        ("foam", 2, "anvil", "water"),
        ("wood", 4, "anvil", "mercury"),
        ("stone", 4, "sand", "oil"),
    ],
)
def test_a_lid_rests_on_the_liquid_and_goes_down_with_it(material, thickness, load, liquid):
    world = shaft(liquid)
    lid = world.spawn(block(24, thickness), (18, 50), material=material)
    if load == "anvil":
        world.spawn(block(12, 12), (14, 20), material="metal")
    elif load:
        world.fill(pc.Rect(6, 10, 24, 20), load)
    for level in (70, 85):
        world.step(330)  # Physics is built afresh on the way.
        assert underside(lid) == pytest.approx(level, abs=0.3)
        assert cells_of(world, liquid)[level:120, 6:30].all()
        assert (world.stats.awake_bodies, world.stats.awake_tiles) == (0, 0)
        world.erase(pc.Rect(6, 105, 24, 15))


def test_a_ball_that_fits_is_a_lid_too():
    world = shaft()
    ball = world.spawn(BALL, (18, 40), material="metal")
    settle(world)
    assert ball.position[1] < 64
    assert cells_of(world, "water")[int(ball.position[1]) :].sum() > 1200 - 24


def test_a_lid_rests_in_a_bucket_that_it_fits():
    world = pc.World(60, 60)
    world.spawn(cup(30, 40, 3), (30, 40), material="metal")
    world.fill(pc.Rect(18, 37, 24, 20), "water")
    lid = world.spawn(block(24, 4), (30, 33), material="stone")
    settle(world)
    assert underside(lid) == pytest.approx(37, abs=0.5)


def test_a_lid_follows_a_leak_to_the_bottom():
    world = shaft()
    lid = world.spawn(block(24, 6), (18, 67), material="metal")
    settle(world)
    world.erase(pc.Rect(30, 117, 40, 3))
    for _ in range(600):
        world.erase(pc.Rect(50, 117, 20, 3))
        world.step()
    assert underside(lid) > 116
    assert not cells_of(world, "water")[:112].any()


@pytest.mark.parametrize(("material", "top"), [("wood", 70), ("metal", 70), ("wood", 20)])
def test_a_lid_balances_the_liquid_in_another_arm(material, top):
    world = shaft()
    lid = world.spawn(block(24, 4), (18, 68), material=material)
    settle(world)
    add_arm(world, 20, top)
    world.step(600)
    head = underside(lid) - cells_of(world, "water")[:, 45].argmax()
    assert head == pytest.approx(4 * MATERIALS[material].density / 1000, abs=4)
    assert world.stats.awake_bodies == 0


def test_a_copy_of_a_loaded_lid_goes_on_alike():
    world = shaft()
    world.spawn(block(24, 3), (18, 60))
    world.spawn(block(10, 10), (16, 30), material="metal")
    world.step(25)
    copy = world.copy()
    for each in (world, copy):
        each.step(100)
    assert copy.checksum() == world.checksum()


@pytest.mark.parity
def test_lids_are_alike_on_the_twins():
    def play(backend):
        world = shaft(backend=backend)
        world.spawn(block(24, 3), (18, 62), material="metal")
        world.fill(pc.Rect(6, 55, 10, 3), "sand")
        checksums = [(world.step(10), world.checksum())[1] for _ in range(3)]
        add_arm(world, 8, 60)
        return checksums + [(world.step(10), world.checksum())[1] for _ in range(4)]

    assert play("reference") == play("native")
