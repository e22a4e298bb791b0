"""What game code sees: handles, queries and errors."""

import copy
import gc
import math
import pickle

import numpy as np
import pytest
import shapely

import pixelcore as pc
from body_rig import block, grounded, kinds, settle


def test_impulses_change_velocity_and_spin():
    world = pc.World(100, 100)
    body = world.spawn(block(10, 10), (50, 50))
    body.apply_impulse((600, 0))
    assert (*body.velocity, body.spin) == pytest.approx((10, 0, 0))
    body.apply_impulse(np.array([0, 600]), (55, 50))
    assert (*body.velocity, body.spin) == pytest.approx((10, 10, 600 * 5 / (60 * 200 / 12)))
    body.apply_impulse((1e50, 0), (50, 40))
    assert (math.hypot(*body.velocity), body.spin) == pytest.approx((6400, 47))


def test_setting_a_pose_acts_at_once_and_wakes():
    world = grounded()
    body = world.spawn(block(20, 4), (50, 100))
    settle(world)
    body.position, body.angle = (150, 30), math.pi / 2
    assert body.awake
    assert np.array_equal(np.argwhere(world.cells.body)[[0, -1]], [[20, 148], [39, 151]])


def test_two_bodies_report_their_impact():
    world = pc.World(200, 200)
    pair = [world.spawn(block(10, 10), (100 + 30 * s, 50), velocity=(-100 * s, 0)) for s in (-1, 1)]
    (impact,) = kinds(world.step(20), "impact")
    assert list(impact.bodies) == pair
    assert (impact.point[0], impact.speed) == pytest.approx((100, 200), abs=2)


def test_without_physics_bodies_stay_where_they_are_put():
    world = pc.World(60, 60, physics=None)
    body = world.spawn(block(6, 6), (30, 20), velocity=(50, 0))
    world.step(30)
    assert (body.position, body.awake, world.stats.awake_bodies) == ((30, 20), False, 0)


def test_raycast_gives_the_first_hit():
    world = grounded(physics=None)
    body = world.spawn(block(10, 10), (50, 50), material="metal")
    world.fill(pc.Rect(100, 100, 10, 10), "water")
    world.fill(pc.Rect(0, 0, 200, 20), "smoke")
    assert world.raycast((50, -1e9), (50, 1e9)).body == body
    assert world.raycast((50, 0), (50, 200)) == pc.Hit((50, 45), (0, -1), "metal", body)
    assert world.raycast((90, 50.5), (0, 50.5)) == pc.Hit((55, 50.5), (1, 0), "metal", body)
    assert world.raycast((105, 0), (105, 200)) == pc.Hit((105, 100), (0, -1), "water", None)
    assert world.raycast((105, 0), (105, 200), liquids=False).material == "stone"
    assert world.raycast((50, 50), (50, 0)) == pc.Hit((50, 50), (0, 1), "metal", body)
    assert world.raycast((50, 55), (50, 80)) is None
    assert world.raycast((50, 0), (50, 44.9)) is None
    assert world.raycast((0, 30), (1000, 30)) is None
    assert world.raycast((-5, 0), (-5, 200)) is None


def test_raycast_agrees_with_shapely_and_never_slips_through_a_diagonal():
    world = pc.World(40, 40, physics=None)
    world.write(np.eye(40, dtype=np.uint8))
    wall = shapely.union_all([shapely.box(n, n, n + 1, n + 1) for n in range(40)])
    assert world.raycast((30, 10), (10, 30)) is not None
    for x0, y0, x1, y1 in np.random.default_rng(0).uniform(-20, 60, (200, 4)):
        hit, met = (
            world.raycast((x0, y0), (x1, y1)),
            shapely.LineString([(x0, y0), (x1, y1)]) & wall,
        )
        assert (hit is None) == met.is_empty
        if hit:
            assert math.dist(hit.point, (x0, y0)) == pytest.approx(
                met.distance(shapely.Point(x0, y0))
            )


def test_bodies_in_goes_by_pixels():
    world = grounded(physics=None)
    ring = block(20, 20)
    ring[3:-3, 3:-3] = False
    bodies = [world.spawn(ring, (50, 50)), world.spawn(block(4, 4), (100, 115))]
    assert world.bodies_in(pc.Circle(50, 50, 5)) == []
    assert world.bodies_in(shapely.box(55, 0, 200, 200)) == bodies
    assert world.bodies_in(pc.Rect(-50, -50, 10, 10)) == []


def test_a_removed_body_raises_a_clear_error():
    world = pc.World(40, 40)
    body = world.spawn(block(4, 4), (20, 20))
    body.remove()
    assert (body.alive, body.id, world.census(), world.step()) == (False, 1, {}, [])
    readable = "awake position center_of_mass angle velocity spin mass mask collider payload"
    uses = [lambda name=name: getattr(body, name) for name in readable.split()]
    uses += [body.remove, body.image, lambda: body.apply_impulse((1, 1))]
    uses += [lambda: setattr(body, "position", (1, 1)), lambda: setattr(body, "spin", 1)]
    for use in uses:
        with pytest.raises(pc.PixelcoreError, match="body 1 was removed"):
            use()
    assert world.spawn(block(4, 4), (20, 20)).id == 2


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"source": np.zeros((4, 4), bool)}, ValueError, "no solid pixel"),
        ({"source": np.ones((4, 769), bool)}, ValueError, "768"),
        ({"source": "missing.png"}, OSError, "missing.png"),
        ({"at": (math.nan, 0)}, ValueError, r"at\[0\]"),
        ({"material": "water"}, ValueError, "water is a liquid"),
        ({"material": "wod"}, KeyError, "did you mean 'wood'"),
        ({"legend": {"#ffffff": "sand"}}, ValueError, "sand is a powder"),
        ({"velocity": 3}, TypeError, "velocity"),
        ({"spin": math.inf}, ValueError, "spin"),
        ({"payload": {"gold": 1.5}}, ValueError, "whole number"),
        ({"payload": [1]}, TypeError, "payload"),
        ({"persist": "no"}, TypeError, "persist"),
    ],
)
def test_a_bad_spawn_names_its_cause_and_changes_nothing(arguments, error, words):
    world = pc.World(40, 40)
    before = world.checksum()
    with pytest.raises(error, match=words) as caught:
        world.spawn(**({"source": block(4, 4), "at": (20, 20)} | arguments))
    assert isinstance(caught.value, pc.PixelcoreError)
    assert world.checksum() == before


def test_worlds_with_bodies_come_and_go_and_too_many_is_an_error():
    def made():
        world = pc.World(16, 16)
        world.spawn(block(4, 4), (8, 8))
        world.step()
        return world

    for _ in range(300):
        made()
    alive = []
    with pytest.raises(pc.PixelcoreError, match="too many worlds"):
        alive.extend(made() for _ in range(200))
    spare = pc.World(16, 16)
    with pytest.raises(pc.PixelcoreError, match="too many worlds"):
        spare.restore(alive[0].snapshot())
    assert spare.tick == 0
    alive[0].bodies[0].remove()
    spare.spawn(block(4, 4), (8, 8))
    alive.clear()
    gc.collect()


@pytest.mark.parametrize("duplicate", [pickle.dumps, copy.deepcopy])
def test_a_handle_says_why_it_cannot_leave_its_world(duplicate):
    world = pc.World(40, 40)
    for handle in world.spawn(block(4, 4), (20, 20)), world.add_hand((5, 5)):
        assert copy.copy(handle) == handle
        with pytest.raises(pc.PixelcoreError, match="keep its id") as caught:
            duplicate(handle)
        assert isinstance(caught.value, TypeError)


def test_removals_in_a_row_close_the_table_once_and_wake_what_they_held(monkeypatch):
    world = grounded()
    stacks = [[world.spawn(block(6, 6), (x, y)) for y in (107, 101)] for x in range(10, 190, 12)]
    settle(world)
    with world._session as sim:
        table, resizes = sim.bodies._table, []
    resize = table._resize
    monkeypatch.setattr(table, "_resize", lambda count: (resizes.append(count), resize(count)))
    for lower, _ in stacks[::-2]:
        lower.remove()
        assert not lower.alive
    world.step(60)
    assert resizes == [len(world.bodies)] == [22]
    assert [round(upper.position[1]) for _, upper in stacks] == [107, 101] * 7 + [107]
