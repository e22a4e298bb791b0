"""Joints are saved, copied, rewound and streamed."""

import pickle
import random

import numpy as np
import pytest

import pixelcore as pc
from body_rig import block, grounded, settle
from machine_rig import GRAVITY, bridge, broken, cart, gap
from pixelcore.core.material_map import MaterialMap
from pixelcore.core.state import VERSION, detached
from pixelcore.errors import DamageError
from runtime.history.scenes import flat


def workshop(**options):
    world = grounded(300, 160, **options)
    cart(world, 50, 150, speed=4)
    planks, _ = bridge(world, 100, 40, 8)
    world.ignite(pc.Circle(*planks[3].position, 4))
    weight = world.spawn(block(8, 8), (230, 30), material="metal")
    rope = pc.Rope((230, 30), (220, 20), length=110)
    world.join(weight, None, rope, break_force=3 * weight.mass * GRAVITY)
    return world


def play(world, ticks):
    sums = {}
    for _ in range(ticks):
        if world.tick == 70:
            world.joints[0].motor = pc.Motor(-3, max_force=1e6)
        sums[world.tick] = world.checksum()
        world.step()
    return sums


@pytest.mark.parametrize("physics", ["box2d3", "box2d2"])
def test_a_copy_a_pickle_and_a_save_go_on_as_the_original(physics, tmp_path):
    world = workshop(physics=physics)
    play(world, 25)
    world.save(tmp_path / "a.pxw")
    twins = world.copy(), pickle.loads(pickle.dumps(world)), pc.World.open(world.path)
    count, expected = len(world.joints), play(world, 120)
    assert len(world.joints) < count
    assert all(play(twin, 120) == expected for twin in twins)


def test_a_rewind_mends_a_broken_joint_and_breaks_it_again():
    world = workshop(history=400)
    rope, sums = world.joints[-1], play(world, 340)
    assert not rope.alive
    for tick in (320, 10, 71, 300, 299):
        world.seek(tick)
        assert (world.checksum(), rope.alive) == (sums[tick], tick == 10)


def test_an_impossible_joint_in_a_file_is_refused_and_any_other_runs():
    world, dice, refused = workshop(), random.Random(0), 0
    with world._session as sim:
        same, good = MaterialMap(world.materials, world.materials), detached(sim.capture())
        for _ in range(150):
            state = detached(good)
            column = dice.choice(list(state["joints"]["links"].values()))
            odd = [np.nan, -1, 0, 1e30] if column.dtype.kind == "f" else [0, 1, 7, 99]
            column.flat[dice.randrange(column.size)] = dice.choice(odd)
            try:
                sim.restore(sim.parts.admitted(state, VERSION, same))
            except DamageError:
                refused += 1
            else:
                world.step(2)
                world.render()
    assert 30 < refused < 120


def plain(width=256):
    return pc.World.infinite(flat, window=(width, 256), threads=1)


def test_a_bridge_longer_than_the_window_stands_as_it_passes(tmp_path):
    world, planks, hinges = plain(), [], []
    for x in range(-100, 400, 10):
        world.focus(x, 0)
        plank = world.spawn(block(10, 3), (x + 5, -60))
        limit = 1e4 * plank.mass * GRAVITY
        hinges.append(
            world.join(plank, planks[-1] if planks else None, pc.Hinge((x, -60)), break_force=limit)
        )
        planks.append(plank)
    hinges.append(world.join(planks[-1], None, pc.Hinge((400, -60))))
    for x in (*range(400, -300, -20), *range(-300, 700, 20), 150):
        world.focus(x, 0)
        assert not broken(world.step(12))
        loaded = [hinge for hinge in hinges if all(b is None or b.loaded for b in hinge.bodies)]
        assert all(gap(hinge) < 1 for hinge in loaded)
        assert all(body.position[1] < -25 for body in world.bodies)
    world.save_copy(tmp_path / "a.pxw")
    twin = pc.World.open_copy(tmp_path / "a.pxw", generator=flat)
    for each in (world, twin):
        each.focus(0, 0)
        each.step(30)
    assert len(world.joints) == 51 and twin.checksum() == world.checksum()


@pytest.mark.parametrize("away", [64, 900], ids=["half out", "all out"])
def test_a_cart_waits_at_the_border_and_goes_on(away):
    world = plain()
    frame, wheels, axles = cart(world, -90, 40, speed=4)
    world.step(60)
    before, velocity = world.poses().position, frame.velocity
    world.focus(away, 0)
    assert [wheel.loaded for wheel in wheels] == [False, away == 64]
    world.step(200)
    world.focus(0, 0)
    assert world.poses().position == pytest.approx(before)
    assert frame.velocity == pytest.approx(velocity)
    world.step(120)
    assert frame.position[0] > before[0, 0] + 45 and all(gap(axle) < 3 for axle in axles)


def test_a_body_is_held_still_while_its_anchor_is_away_and_no_load_breaks_it():
    world = plain()
    ball = world.spawn(block(8, 8), (-20, -60), material="metal")
    rope = world.join(ball, None, pc.Rope((-20, -60), (-100, -100)), break_force=1)
    world.focus(64, 0)
    hand = world.add_hand((-20, -60))
    hand.grab(ball)
    hand.move_to(0, 0)
    assert not broken(world.step(60)) and ball.position == (-20, -60)
    hand.remove()
    world.focus(0, 0)
    assert broken(world.step(30)) == [(rope, "force")]


def test_a_body_falls_when_it_loses_its_joint_in_the_window_or_out_of_it():
    world = plain()
    left, right = (world.spawn(block(30, 4), (x, -40)) for x in (-70, -40))
    joints = [
        world.join(left, None, pc.Weld((-84, -40))),
        world.join(right, left, pc.Weld((-55, -40))),
    ]
    settle(world)
    world.focus(64, 0)
    with pytest.raises(ValueError, match="outside the window"):
        _ = joints[1].points
    for joint in joints:
        joint.remove()
    world.step(90)
    world.focus(0, 0)
    world.step(90)
    assert min(left.position[1], right.position[1]) > 30
