"""Displacement, buoyancy and carrying."""

import numpy as np
import pytest
import shapely

import pixelcore as pc
from body_rig import block, cup, settle
from scenery import cells_of


def tank(liquid="water", width=100, height=140, depth=60, **options):
    world = pc.World(width, height, **options)
    world.fill(pc.Rect(0, height - depth, width, depth), liquid)
    world.step(5)
    return world


def level(world, liquid="water"):
    """The y of the surface, away from any body."""
    clear = ~world.cells.body.any(axis=0)
    return world.window.height - cells_of(world, liquid)[:, clear].sum(axis=0).mean()


def test_a_sinking_block_raises_the_level_by_its_volume_and_loses_no_water():
    world = tank()
    metal = world.spawn(block(20, 20), (50, 20), material="metal")
    highest = 140
    for _ in range(500):
        world.step()
        assert world.count("water") == 6000
        with world._session as sim:
            highest = min([highest, *sim.grains.flying["y"] // 256])
    assert highest < 70, "it splashes"
    assert metal.position[1] == pytest.approx(130, abs=0.5)
    assert (cells_of(world, "water") | world.cells.body)[76:].all()
    assert (world.stats.awake_tiles, world.stats.awake_bodies) == (0, 0)


def test_a_slow_body_does_not_splash_or_leave_bubbles():
    world = tank(physics=None)
    metal = world.spawn(block(20, 20), (50, 60), material="metal")
    for y in range(60, 125):
        metal.position = (50, y)
        world.step(2)
        assert cells_of(world, "water").sum() == 6000
        assert y < 100 or world.read()[82:].all()


@pytest.mark.parametrize(
    ("material", "liquid", "size"),
    [
        ("wood", "water", (40, 20)),
        ("wood", "water", (20, 20)),
        ("wood", "water", (33, 7)),
        ("wood", "oil", (30, 12)),
        ("ice", "water", (30, 14)),
        ("metal", "mercury", (30, 10)),
        ("wood", "water", (70, 12)),
    ],
)
def test_a_body_floats_at_the_depth_of_its_density_and_rests(material, liquid, size):
    world = tank(liquid)
    body = world.spawn(block(*size), (50, 60), material=material)
    settle(world, 3000)

    under = body.collider.intersection(shapely.box(0, level(world, liquid), 100, 140))
    expected = world.materials[material].density / world.materials[liquid].density
    assert under.area / body.collider.area == pytest.approx(expected, rel=0.1)
    world.step(200)
    assert (world.stats.awake_tiles, world.stats.awake_bodies) == (0, 0)


def test_a_thin_raft_rests_although_each_step_of_its_cells_moves_the_level():
    world = tank("mercury")
    raft = world.spawn(block(38, 4), (50, 50), material="metal")
    settle(world)
    draught = raft.collider.bounds[3] - level(world, "mercury")
    assert draught == pytest.approx(4 * 7800 / 13500, abs=0.4)


def test_ice_sinks_in_oil():
    world = tank("oil")
    ice = world.spawn(block(16, 16), (50, 70), material="ice")
    settle(world)
    assert ice.collider.bounds[3] == pytest.approx(140, abs=1)


def test_a_sleeping_floater_follows_the_level():
    world = tank()
    raft = world.spawn(block(30, 10), (50, 75))
    settle(world)
    before = raft.position[1]
    world.erase(pc.Rect(0, 120, 100, 20))
    world.step(30)
    settle(world)
    assert raft.position[1] == pytest.approx(before + 20, abs=1.5)


def test_lift_acts_where_the_liquid_was_and_rights_a_plank():
    world = tank()
    plank = world.spawn(block(40, 6), (50, 100), angle=1.2)
    settle(world, 3000)
    assert abs(np.sin(plank.angle)) < 0.05


def test_a_metal_boat_floats_until_it_is_holed():
    world = tank(width=260, height=170, depth=100)
    boat = world.spawn(cup(120, 40), (130, 50), material="metal")
    world.step(900)
    assert boat.position[1] < 90
    assert abs(boat.angle) < 0.1
    x, y = boat.position
    assert not cells_of(world, "water")[int(y) - 15 : int(y) + 12, int(x) - 50 : int(x) + 50].any()
    world.erase(pc.Rect(x + 57, y, 4, 8))
    world.step(1200)
    assert boat.position[1] > 140
    assert world.count("water") > 26000 - 33


def test_powder_on_a_body_moves_with_it():
    world = pc.World(200, 60, physics=None)
    tray = world.spawn(block(40, 4), (30, 40))
    world.fill(pc.Rect(26, 32, 8, 6), "sand")
    world.step(60)
    for x in range(30, 150):
        tray.position = (x, 40)
        world.step()
    assert cells_of(world, "sand")[:38, 130:170].sum() == 48


def test_matter_with_no_room_waits_and_returns():
    world = pc.World(30, 30)
    world.fill(world.window, "water")
    body = world.spawn(block(10, 10), (15, 15), material="metal")
    world.step(60)
    assert (world.count("water"), cells_of(world, "water").sum()) == (900, 800)
    body.remove()
    world.step(10)
    assert cells_of(world, "water").all()


def test_displaced_liquid_stays_on_its_side_of_a_thin_wall():
    world = pc.World(100, 80)
    world.fill(pc.Rect(50, 0, 1, 80), "stone")
    world.fill(pc.Rect(0, 40, 50, 40), "water")
    world.spawn(block(14, 14), (20, 20), material="metal", velocity=(300, 200), spin=5)
    world.step(300)
    assert not world.read()[:, 51:].any()
