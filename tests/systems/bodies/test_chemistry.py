"""Every material rule reaches body pixels."""

import math

import numpy as np
import pytest

import pixelcore as pc
from body_rig import block, check_ownership, grounded, kinds, settle
from scenery import ticks_until

ANGLES = [0, 0.1, 0.5, math.pi / 4, 1.0, 2.0]


@pytest.mark.parametrize("angle", ANGLES)
@pytest.mark.parametrize("physics", ["box2d3", None])
def test_ice_melts_into_exactly_its_pixels(angle, physics):
    world = pc.World(80, 80, physics=physics)
    world.spawn(block(23, 17), (40, 30), material="ice", angle=angle)
    for tick in range(200):
        world.heat(pc.Rect(0, 0, 20 + tick, 80), 30)
        world.step()
        assert world.count("ice") + world.count("water") == 23 * 17
    assert (world.census(), world.bodies) == ({"water": 23 * 17}, [])


@pytest.mark.parametrize("angle", ANGLES)
@pytest.mark.parametrize("physics", ["box2d3", None])
def test_a_burnt_body_leaves_no_lace(angle, physics):
    world = grounded(100, 80, physics=physics)
    crate = world.spawn(block(20, 16), (50, 50), angle=angle)
    world.ignite(pc.Circle(*crate.position, 4))
    for _ in range(24):
        world.step(50)
        # Skipped pixels that outlived their neighbours would fall off as unburnt crumbs.
        crumbs = world.count("wood") - sum(body.mask.sum() for body in world.bodies)
        assert crumbs <= 12
    assert world.count("wood") < 0.3 * 320
    # Ash can smother the last of a fire.
    world.ignite(world.window)
    world.step(300)
    world.ignite(world.window)
    world.step(300)
    assert (world.bodies, world.count("wood")) == ([], 0)


def test_a_moving_body_keeps_its_fire():
    world = pc.World(300, 200)
    torch = world.spawn(block(12, 12), (20, 150), velocity=(150, -250), spin=6)
    world.ignite(pc.Circle(20, 150, 9))
    world.step(40)
    assert world.cells.temperature[world.cells.body].max() > 700
    assert world.count("fire") > 0
    ticks_until(world, lambda: torch.mass < 0.6 * 120, 200)


def test_each_pixel_follows_its_own_material():
    rgba = np.full((10, 40, 4), 255, np.uint8)
    rgba[:, :8, :3] = rgba[:, 34:, :3] = 0
    world = grounded(100, 60)
    world.spawn(rgba, (50, 30), legend={"#000000": "metal"}, angle=0.6)
    world.ignite(world.window)
    events = world.step(1500)
    assert kinds(events, "split")
    assert world.count("metal") == 140
    assert world.count("wood") < 20
    assert len(world.bodies) == 2


def test_heat_runs_along_a_metal_body():
    world = pc.World(60, 30, physics=None)
    world.spawn(block(30, 4), (30, 15), material="metal", angle=0.3)
    for _ in range(200):
        world.heat(pc.Rect(0, 0, 20, 30), 1000)
        world.step()
    assert world.cells.temperature[:, 26:28][world.cells.body[:, 26:28]].min() > 50


@pytest.mark.parametrize("angle", [0, 0.5])
def test_acid_eats_a_body_and_is_spent_by_as_much(angle):
    world = pc.World(60, 60)
    world.fill(pc.Rect(0, 40, 60, 20), "acid")
    body = world.spawn(block(8, 8), (30, 20), material="stone", angle=angle)
    ticks_until(world, lambda: not body.alive, 900, every=10)
    assert 1200 - world.count("acid") == 64 - world.count("stone") > 32
    check_ownership(world)


def test_a_solid_product_stays_in_the_body_and_loses_its_own_colour():
    world = pc.World(60, 60, physics=None)
    pot = world.spawn(np.full((10, 10, 4), 255, np.uint8), (30, 30), material="clay", angle=0.7)
    world.heat(world.window, 1000)
    ticks_until(world, lambda: not world.count("clay"), 60)
    assert (world.count("brick"), pot.mask.sum()) == (100, 100)
    assert (pot.image()[..., :3] < 250).all()


def test_a_body_of_explosive_goes_off():
    world = grounded()
    bomb = world.spawn(block(8, 8), (100, 100), material="tnt", angle=0.5)
    world.ignite(pc.Circle(100, 100, 3))
    assert kinds(world.step(90), "explosion")
    assert not bomb.alive


@pytest.mark.parametrize("angle", ANGLES)
def test_a_blast_breaks_a_body_without_losing_matter(angle):
    world = grounded()
    pane = world.spawn(block(60, 12), (100, 60), material="glass", angle=angle)
    world.explode(100, 60, 12)
    assert (len(world.bodies), world.count("glass")) == (2, 720)
    assert pane.mask.sum() < 330
    world.step(200)
    assert world.count("glass") == 720


def test_a_blast_breaks_hidden_pixels_too():
    world = grounded(floor=40, physics=None)
    plank = world.spawn(block(60, 8), (100, 84), angle=0.02)
    world.explode(100, 82, 14)
    assert len(world.bodies) == 2
    assert plank.mask.sum() < 220
    assert world.count("wood") == 480


def test_a_blast_pushes_bodies_unless_terrain_shadows_them():
    world = grounded()
    world.fill(pc.Line(112, 110, 122, 60), "bedrock")
    open_, shadowed = (world.spawn(block(10, 10), (x, 105), material="metal") for x in (76, 124))
    settle(world)
    world.explode(100, 104, 16)
    assert open_.velocity[0] < -5
    assert shadowed.velocity == (0, 0)


def test_a_payload_is_inert_and_counts_only_what_it_carries():
    world = grounded(physics=None)
    sack = world.spawn(block(20, 8), (100, 100), payload={"Sand": 7, "food": 2})
    assert sack.payload == {"food": 2, "sand": 7}
    world.ignite(world.window)
    world.step(200)
    assert (world.census(), sack.mask.sum()) == ({"stone": 2000, "sand": 7, "food": 2}, 160)
    world.erase(pc.Rect(105, 90, 1, 20))
    assert [body.payload for body in world.bodies] == [{"food": 2, "sand": 7}, None]
    world.explode(100, 100, 30)
    assert world.count("wood") == 0


@pytest.mark.parametrize(("melted", "ticks"), [(6, 4), (1, 16)])
def test_every_worn_body_gets_its_turn_for_a_new_collider(melted, ticks):
    """Reading `body.mass` would bring it up to date, so this looks at what physics is given."""
    world = pc.World(1000, 20)
    for n in range(40):
        world.spawn(np.ones((12, 20), bool), (12 + 24 * n, 14), material="ice")
    with world._session as sim:
        before = sim.bodies._table.rows["mass"].copy()
    world.heat(pc.Rect(0, 8, 1000, melted), 30)
    world.step(ticks)
    with world._session as sim:
        assert (sim.bodies._table.rows["mass"] < before).all()
