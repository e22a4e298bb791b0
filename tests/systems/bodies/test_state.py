"""Checkpoints, rest, and what hands build on."""

import pickle

import numpy as np
import pytest

import pixelcore as pc
from body_rig import blob, block, grounded, settle
from pixelcore.core.state import detached
from pixelcore.systems.physics.port import BodyKind


def busy(**options):
    rng = np.random.default_rng(1)
    world = grounded(160, 120, **options)
    world.fill(pc.Rect(0, 90, 60, 20), "water")
    world.fill(pc.Rect(60, 80, 2, 30), "stone")
    world.fill(pc.Circle(120, 60, 9), "sand")
    for n in range(14):
        material = ("wood", "rubber", "metal")[n % 3]
        world.spawn(blob(rng), rng.uniform(10, (150, 60)), material=material, angle=n)
    world.ignite(pc.Rect(70, 0, 90, 120))
    return world


@pytest.mark.parametrize("physics", ["box2d3", "box2d2", None])
def test_a_copy_goes_on_as_the_original_does(physics):
    world = busy(physics=physics)
    for ticks in (0, 37, 101):
        world.step(ticks)
        before = world.checksum()
        twin = pickle.loads(pickle.dumps(world))
        assert twin.checksum() == world.checksum() == before
        for each in (world, twin):
            each.step(170)
        assert twin.checksum() == world.checksum()


@pytest.mark.parametrize("physics", ["box2d3", "box2d2"])
def test_every_300th_tick_is_a_checkpoint(physics):
    world, twin = busy(physics=physics), grounded(160, 120, physics=physics)
    for _ in range(3):
        world.step(300 - world.tick % 300)
        with world._session as sim, twin._session as other:
            assert sim.at_checkpoint()
            other.restore(detached(sim.capture()))
        for each in (world, twin):
            each.bodies[0].apply_impulse((900, -9000))
            each.step(120)
        assert twin.checksum() == world.checksum()


def test_looking_changes_nothing_and_history_replays_exactly():
    watched, unwatched = busy(history=400), busy()
    checksums = []
    for _ in range(36):
        watched.step(10)
        watched.render(), watched.bodies_in(watched.window), watched.raycast((0, 0), (99, 99))
        assert all(body.mass and body.collider and body.velocity for body in watched.bodies)
        checksums.append(watched.checksum())
    unwatched.step(360)
    assert unwatched.checksum() == checksums[-1]
    for tick in (310, 40, 290, 360):
        watched.seek(tick)
        assert watched.checksum() == checksums[tick // 10 - 1]


def test_a_handle_from_a_dropped_future_is_dead():
    world = grounded(history=100)
    kept = world.spawn(block(4, 4), (20, 20))
    world.step(5)
    lost = world.spawn(block(4, 4), (40, 20))
    world.step(5)
    world.rewind(8)
    new = world.spawn(block(4, 4), (60, 20))
    assert (kept.alive, lost.alive, new.alive, new.id) == (True, False, True, lost.id)


def test_sleeping_bodies_mark_no_tile_and_call_no_kernel():
    world = grounded()
    for x in range(20, 180, 20):
        world.spawn(block(12, 12), (x, 100))
    settle(world)
    world.step(50)
    with world._session as sim:
        sim.grid.planes.tiles[:] = 0
        sim.grid.kernels.bodies = None
        world.step(100)
        assert not sim.grid.planes.tiles.any()


@pytest.mark.parametrize(("kind", "pushes"), [(BodyKind.KINEMATIC, True), (BodyKind.GHOST, False)])
def test_a_steered_body_ignores_gravity_and_may_ignore_other_bodies(kind, pushes):
    world = grounded()
    held, other = world.spawn(block(8, 8), (30, 103)), world.spawn(block(12, 12), (60, 104))
    with world._session as sim:
        sim.bodies[held.id].impose_kind(kind)
        sim.bodies[held.id].change_speeds(vx=60)
        world.step(60)
        assert held.id in sim.bodies.near((85, 100, 95, 105))
    assert held.position == pytest.approx((90, 103), abs=0.01)
    assert (other.position[0] > 90) == pushes


def test_listeners_hear_of_splits_and_losses_at_once():
    world = pc.World(100, 100)
    sack = world.spawn(block(30, 6), (50, 50), payload={"food": 4})
    heard = []
    with world._session as sim:
        sim.hooks.body_split.add(heard.append)
        sim.hooks.body_gone.add(heard.append)
    world.erase(pc.Rect(55, 0, 1, 100))
    world.erase(pc.Rect(0, 0, 55, 100))
    split, loss = heard
    assert split.fragments == {2: (21, 0)}
    assert (loss.body, loss.point, loss.destroyed) == (sack.id, (45, 50), True)
    assert "payload" in loss.columns
