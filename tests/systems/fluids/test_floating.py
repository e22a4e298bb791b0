"""Bodies move the water, and the water moves them."""

import numpy as np
import pytest

import pixelcore as pc
from fluid_rig import depths, dynamic, shown, ticks_to_rest


def block(width, height):
    return np.ones((height, width), bool)


def pond(width=320, depth=60, **options):
    world = dynamic(width, 120 + depth, **options)
    world.fill(pc.Rect(0, 120, width, depth), "water")
    return world


def river():
    """It runs to the right over a weir, into a pit that takes a long while to fill."""
    world = dynamic(560, 400)
    world.fill(pc.Rect(0, 100, 400, 300), "bedrock")
    world.fill(pc.Rect(396, 90, 4, 10), "bedrock")
    world.fill(pc.Rect(0, 80, 396, 20), "water")
    world.emit(pc.Rect(0, 50, 40, 8), "water", rate=900)
    world.step(240)
    return world


@pytest.mark.parametrize(("side", "depth"), [(12, 40), (20, 60), (32, 90)])
def test_a_falling_block_throws_a_crown_and_rocks_a_far_plank(side, depth):
    world = pond(depth=depth)
    plank = world.spawn(block(30, 4), (210, 117))
    assert ticks_to_rest(world, 1800)
    amount, poses, crown = world.count("water"), [], 0
    world.spawn(block(side, side), (110, 24), material="stone")
    for _ in range(75):
        world.step(4)
        poses.append((plank.angle, plank.position[1]))
        crown = max(crown, amount - shown(world).sum())
    turn, heave = np.ptp(poses, axis=0)
    assert crown > 2 * side
    assert turn > 0.03
    assert heave > 1
    assert ticks_to_rest(world, 3600)
    assert world.count("water") == amount


@pytest.mark.parametrize(("width", "height"), [(40, 10), (60, 20), (24, 8)])
def test_a_floater_ends_at_the_depth_of_archimedes(width, height):
    world = pond(256)
    raft = world.spawn(block(width, height), (128, 90))
    assert ticks_to_rest(world, 3600)
    surface = 180 - np.median(depths(world))
    draught = raft.position[1] + height / 2 - surface
    assert draught == pytest.approx(height * world.materials["wood"].density / 1000, abs=1.2)


def test_a_river_carries_logs():
    world = river()
    logs = [world.spawn(block(*size), (x, 68)) for x, size in ((90, (24, 6)), (140, (10, 8)))]
    speed = world.flow(pc.Rect(100, 82, 200, 12))[..., 0].mean()
    world.step(180)
    assert speed > 20
    for log, x in zip(logs, (90, 140), strict=True):
        assert log.position[0] - x == pytest.approx(3 * speed, rel=0.5)


def paddle_wheel(world, at, radius, motor=None):
    y, x = np.indices((2 * radius, 2 * radius)) - radius + 0.5
    spokes = np.min([abs(x), abs(y), abs(x - y) / 1.5, abs(x + y) / 1.5], axis=0) < 1.6
    wheel = world.spawn(spokes & (np.hypot(x, y) < radius), at)
    world.join(wheel, None, pc.Hinge(at, motor=motor))
    return wheel


@pytest.mark.parametrize("radius", [16, 30])
def test_a_river_turns_a_paddle_wheel(radius):
    world = river()
    wheel = paddle_wheel(world, (200, 88 - radius), radius)
    world.step(120)
    rim_speeds = [(world.step(10), -wheel.spin * radius)[1] for _ in range(24)]
    speed = world.flow(pc.Rect(100, 82, 60, 12))[..., 0].mean()
    assert 0.3 * speed < np.mean(rim_speeds) < 1.5 * speed


@pytest.mark.parametrize(("radius", "spin"), [(20, 3), (32, -2)])
def test_a_driven_wheel_makes_a_current(radius, spin):
    world, way = pond(480, 40), -np.sign(spin)
    paddle_wheel(world, (240, 136 - radius), radius, pc.Motor(spin))
    world.step(120)
    wake = pc.Rect(220 + way * radius, 122, 40, 14)
    assert way * np.mean([(world.step(10), world.flow(wake)[..., 0])[1] for _ in range(18)]) > 10


@pytest.mark.parametrize("way", [-1, 1])
def test_a_paddle_that_is_drawn_along_leaves_a_current(way):
    world = pond(480)
    paddle = world.spawn(
        block(4, 40), (240 - 40 * way, 125), velocity=(70 * way, 0), kinematic=True
    )
    world.step(70)
    paddle.remove()
    world.step(10)
    assert way * world.flow(pc.Rect(215 + 15 * way, 126, 50, 16))[..., 0].mean() > 8
