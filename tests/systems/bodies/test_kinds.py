"""Kinematic, upright, grouped and brittle bodies, and finding bodies again."""

import numpy as np
import pytest

import pixelcore as pc
from body_rig import block, check_ownership, grounded, kinds
from runtime.history.scenes import flat

both_engines = pytest.mark.parametrize("physics", ["box2d3", "box2d2"])


@both_engines
def test_a_kinematic_body_is_a_wall_until_it_is_let_go(physics):
    world = grounded(physics=physics)
    wall = world.spawn(block(6, 60), (100, 60), kinematic=True)
    ball = world.spawn(block(10, 10), (60, 50), material="gold", velocity=(400, 0))
    world.explode(110, 20, 6)
    world.step(60)
    assert wall.position == (100, 60) and wall.kinematic and ball.position[0] < 95
    wall.kinematic = False
    world.step(60)
    assert wall.position[1] > 75 and not wall.kinematic


def test_a_kinematic_body_passes_through_terrain_and_stays_so_when_streamed():
    world = pc.World.infinite(flat, window=(256, 256))
    mole = world.spawn(block(8, 8), (-100, 20), kinematic=True, velocity=(0, 30))
    world.step(60)
    world.focus(640, 0)
    assert not mole.loaded
    world.focus(0, 0)
    world.step(60)
    assert mole.loaded and mole.position == pytest.approx((-100, 80), abs=0.01)
    assert world.count("wood") == 64


def test_a_hand_gives_a_body_its_own_kind_back():
    world = grounded()
    tray, hand = world.spawn(block(8, 8), (50, 50), kinematic=True), world.add_hand((50, 50))
    hand.grab(tray)
    world.step(5)
    hand.drop()
    world.step(60)
    assert tray.position == pytest.approx((50, 50))


@both_engines
def test_an_upright_body_never_turns_but_its_fragment_does(physics):
    world = grounded(physics=physics)
    world.fill(pc.Rect(0, 70, 76, 40), "stone")
    bar = world.spawn(block(60, 4), (100, 60), upright=True, spin=3)
    bar.apply_impulse((0, 500), (125, 60))
    bar.spin = 2
    world.step(90)
    assert (bar.angle, bar.spin, round(bar.position[1])) == (0, 0, 68)
    world.erase(pc.Rect(90, 60, 1, 10))
    world.step(90)
    assert bar.angle == 0 and abs(world.bodies[1].angle) > 0.3


@pytest.mark.parametrize(
    ("groups", "stacks"),
    [((0, 0), False), (("crew", "crew"), False), ((1, 2), True), ((1, None), True)],
)
def test_bodies_of_one_group_pass_through_each_other_and_so_do_their_fragments(groups, stacks):
    world = grounded()
    world.spawn(block(60, 10), (100, 105), group=groups[0])
    world.spawn(block(40, 6), (100, 60), group=groups[1])
    world.erase(pc.Rect(100, 50, 1, 20))
    world.step(90)
    assert world.poses().position[1:, 1] == pytest.approx([97 if stacks else 107] * 2, abs=0.5)


@pytest.mark.parametrize(("size", "angle"), [((30, 30), 0), ((60, 8), 0.6), ((9, 9), 0.3)])
def test_glass_shatters_with_every_pixel_counted(size, angle):
    world = grounded(200, 200)
    pane = world.spawn(block(*size), (100, 60), material="glass", angle=angle, shatters_at=150)
    gentle = world.spawn(block(9, 9), (20, 175), material="glass", shatters_at=150)
    events = []
    for _ in range(120):
        events += world.step()
        assert world.count("glass") == size[0] * size[1] + 81
    check_ownership(world)
    split = kinds(events, "split")[0]
    assert split.bodies[0] == pane and len(split.bodies) >= 3
    assert pane.mask.sum() < 0.7 * size[0] * size[1] and gentle.mask.all()


def test_shards_are_smallest_at_the_point_of_impact():
    world = grounded(200, 200)
    world.spawn(block(20, 90), (100, 100), material="glass", velocity=(0, 300), shatters_at=150)
    while len(world.bodies) == 1:
        world.step()
    low = [body.center_of_mass[1] > 145 for body in world.bodies]
    assert sum(low) > 2 * (len(low) - sum(low))


def test_poses_agree_with_the_handles():
    world = pc.World.infinite(flat, window=(256, 256))
    assert world.poses().position.shape == (0, 2)
    bodies = [world.spawn(block(12, 9), (20 * n, 0), angle=n, spin=n) for n in range(4)]
    world.ignite(world.window)
    world.step(77)
    poses = world.poses()
    for name in ("id", "position", "angle", "velocity", "spin"):
        expected = np.array([getattr(body, name) for body in world.bodies])
        assert getattr(poses, name) == pytest.approx(expected), name
    assert len(poses.id) >= len(bodies)


def test_find_gives_a_handle_for_any_id_that_was_given_out():
    world = pc.World.infinite(flat, window=(128, 128))
    away, gone = (world.spawn(block(4, 4), (x, 0)) for x in (0, 20))
    things = [away, world.join(away, None, pc.Weld((0, 0))), world.add_hand((0, 0))]
    things += world.add_pile((0, 0), {"gold": 1}), world.emit(pc.Rect(0, 0, 1, 1), "sand", rate=0)
    gone.remove()
    world.focus(900, 0)
    assert [world.find(type(thing), thing.id) for thing in things] == things
    assert world.copy().find(pc.Body, away.id).alive and not world.find(pc.Body, gone.id).alive
    for id_ in (0, 3):
        with pytest.raises(KeyError, match=f"never had a body {id_}"):
            world.find(pc.Body, id_)
    with pytest.raises(TypeError, match="class of handle"):
        world.find("body", 1)
