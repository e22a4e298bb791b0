"""Bodies on, against and in the ground, and terrain that breaks loose."""

import numpy as np
import pytest

import pixelcore as pc
from body_rig import block, check_ownership, grounded, settle
from scenery import cells_of


def test_a_stack_stands_and_sleeps_and_falls_when_its_floor_is_dug_away():
    world = grounded(100, 260, floor=60)
    crates = [world.spawn(block(16, 16), (50, 191.8 - 16.2 * n)) for n in range(10)]
    settle(world)
    world.step(400)
    assert crates[-1].position == pytest.approx((50, 48), abs=1.5)
    assert (world.stats.awake_tiles, world.stats.awake_bodies) == (0, 0)
    world.erase(pc.Rect(20, 201, 60, 40))
    world.erase(pc.Rect(20, 200, 60, 1))
    world.step(90)
    assert all(crate.position[1] > 48 + 16 * (9 - n) + 30 for n, crate in enumerate(crates))


@pytest.mark.parametrize("wait", [0, 300])
@pytest.mark.parametrize("how", ["remove", "move", "erase"])
def test_sleepers_fall_when_the_body_under_them_goes(how, wait):
    world = grounded()
    base, middle, top = (world.spawn(block(16, 16), (50, y)) for y in (102, 86, 70))
    settle(world)
    world.step(wait)
    if how == "remove":
        base.remove()
    elif how == "move":
        base.position = (150, 102)
    else:
        world.erase(pc.Rect(30, 94, 40, 16))
    world.snapshot()
    world.step(60)
    assert (middle.position[1], top.position[1]) == pytest.approx((102, 86), abs=1)


def test_a_crate_rests_on_a_sand_pile():
    world = grounded()
    world.fill(pc.Rect(70, 80, 60, 30), "sand")
    world.step(300)
    crate = world.spawn(block(16, 16), (100, 60))
    settle(world)
    assert crate.position[1] < 85
    assert (world.count("sand"), cells_of(world, "sand").sum()) == (1800, 1800)


def test_a_falling_stream_of_sand_does_not_stop_a_crate():
    world = pc.World(200, 600)
    world.emit(pc.Rect(96, 0, 8, 4), "sand", rate=1200)
    world.step(50)
    crate = world.spawn(block(12, 12), (60, 60), velocity=(200, 0))
    world.step(24)
    assert crate.velocity[0] == pytest.approx(200, rel=0.02)
    assert crate.position[0] > 130


@pytest.mark.parametrize("physics", ["box2d3", "box2d2"])
def test_a_body_slides_over_ten_seams_without_a_snag(physics):
    materials = pc.Materials.default().add("slick", like="ice", friction=0, bounce=0)
    world = grounded(420, 64, materials=materials, physics=physics)
    puck = world.spawn(block(12, 6), (20, 51), material="slick", velocity=(120, 0))
    for _ in range(170):
        world.step()
        assert puck.velocity == pytest.approx((120, 0), abs=4)
    assert puck.position[0] > 20 + 10 * 32


@pytest.mark.parametrize("physics", ["box2d3", "box2d2"])
@pytest.mark.parametrize("size", [3, 8, 20])
@pytest.mark.parametrize("wall", [191, 192, 205])
def test_a_fast_body_does_not_pass_a_thin_wall(physics, size, wall):
    world = pc.World(300, 100, physics=physics)
    world.fill(pc.Rect(wall, 0, 1, 100), "stone")
    shot = world.spawn(block(size, size), (20, 40), velocity=(1500, 0), angle=size)
    world.step(40)
    assert shot.position[0] < wall


def test_colliders_exist_only_near_bodies_and_change_only_with_the_outline(monkeypatch):
    world = grounded(640, 128, floor=40)
    world.spawn(block(10, 10), (48, 80))
    made = []
    with world._session as sim:
        port = sim.bodies._dynamics.port
    set_terrain = port.set_terrain
    monkeypatch.setattr(port, "set_terrain", lambda *a: (made.append(a[3]), set_terrain(*a)))
    settle(world)
    assert made and max(x for x, _ in made) <= 64
    made.clear()
    world.fill(pc.Rect(0, 92, 40, 36), "brick")
    world.fill(pc.Rect(20, 80, 4, 4), "smoke")
    world.erase(pc.Rect(400, 88, 20, 20))
    world.step(20)
    assert (made, world.stats.awake_bodies) == ([], 0)
    world.erase(pc.Rect(44, 88, 8, 4))
    world.step()
    assert (made, world.stats.awake_bodies) == ([(32, 64)], 1)


def test_a_buried_body_stays_until_it_is_dug_out():
    world = pc.World(100, 160)
    world.fill(pc.Rect(0, 100, 100, 4), "stone")
    world.fill(pc.Rect(0, 40, 100, 60), "sand")
    world.step(60)
    chest = world.spawn(block(12, 12), (50, 70), material="metal", velocity=(50, 0))
    world.step(400)
    assert (chest.position, chest.awake) == ((50, 70), False)
    world.erase(pc.Rect(0, 100, 100, 4))
    world.step(200)
    assert chest.position[1] > 85
    assert (world.count("metal"), world.count("sand")) == (144, 6000)


@pytest.mark.parametrize(("size", "y"), [((12, 12), 107), ((20, 1), 110.5), ((20, 2), 111)])
def test_a_body_just_under_the_surface_comes_out(size, y):
    world = grounded()
    body = world.spawn(block(*size), (50, y))
    settle(world)
    assert body.position[1] == pytest.approx(110 - size[1] / 2, abs=0.3)


def test_a_body_outside_the_window_is_kept_as_it_is():
    world = pc.World(50, 50)
    far, near = world.spawn(block(4, 4), (2**30, -(2**30))), world.spawn(block(4, 4), (-40, 20))
    world.step(50)
    assert (far.position, near.position) == ((2**30, -(2**30)), (-40, 20))
    assert (world.count("wood"), world.stats.awake_bodies) == (32, 0)
    far.position = (20, 20)
    settle(world)
    assert far.position[1] == pytest.approx(48, abs=0.3)


def bridge(material="stone"):
    world = grounded()
    for x in (20, 170):
        world.fill(pc.Rect(x, 50, 10, 60), "stone")
    world.fill(pc.Rect(30, 50, 140, 6), material)
    return world


def test_cutting_a_bridge_at_both_ends_drops_the_span():
    world = bridge()
    before = world.count("stone")
    world.erase(pc.Rect(34, 40, 2, 30))
    assert world.bodies == []
    world.erase(pc.Rect(160, 40, 2, 30))
    (span,) = world.bodies
    assert (span.mask.shape, span.position) == ((6, 124), (98, 53))
    settle(world)
    assert span.position[1] == pytest.approx(107, abs=0.5)
    assert world.count("stone") == before - 24


@pytest.mark.parametrize("how", ["fire", "blast"])
def test_fire_and_blasts_cut_terrain_loose(how):
    world = bridge("wood")
    world.fill(pc.Rect(40, 50, 120, 6), "brick")
    for x in (35, 165):
        world.ignite(pc.Circle(x, 53, 5)) if how == "fire" else world.explode(x, 53, 7)
    world.step(900)
    assert not cells_of(world, "brick")[:80].any()
    assert world.count("brick") == 720
    check_ownership(world)


def test_floating_terrain_stays_until_it_is_cut_and_an_anchor_holds_it():
    world = grounded()
    world.fill(pc.Rect(20, 30, 100, 6), "stone")
    world.fill(pc.Rect(20, 30, 1, 1), "bedrock")
    world.step(30)
    assert world.bodies == []
    world.erase(pc.Rect(60, 20, 2, 30))
    assert [body.mask.shape for body in world.bodies] == [(6, 58)]


def test_terrain_past_the_size_limit_stays_and_crumbs_come_loose():
    world = pc.World(900, 300)
    world.fill(pc.Rect(10, 10, 200, 200), "stone")
    world.fill(pc.Rect(10, 250, 800, 1), "stone")
    world.erase(pc.Rect(10, 10, 2, 2))
    world.erase(pc.Rect(13, 250, 1, 1))
    world.step(100)
    assert world.bodies == []
    assert np.count_nonzero(world.read()[295:]) == 3
