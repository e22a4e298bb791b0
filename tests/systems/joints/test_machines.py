"""What machines do."""

import math

import numpy as np
import pytest

import pixelcore as pc
from body_rig import block, cup, grounded, settle
from machine_rig import GRAVITY, bridge, broken, cart, disc, gap, gorge

both_engines = pytest.mark.parametrize("physics", ["box2d3", "box2d2"])


@pytest.mark.parametrize("length", [40, 120])
def test_a_pendulum_keeps_its_period(length):
    world = pc.World(200, 200)
    at = 100 + length * math.sin(0.15), 20 + length * math.cos(0.15)
    bob = world.spawn(disc(3), at, material="metal")
    world.join(bob, None, pc.Rope(at, (100, 20)))
    offsets = np.array([(world.step(), bob.position[0] - 100)[1] for _ in range(700)])
    crossings = np.flatnonzero(np.diff(np.sign(offsets)))
    period = 2 * (crossings[-1] - crossings[0]) / (len(crossings) - 1) / 60
    assert period == pytest.approx(2 * math.pi * math.sqrt(length / GRAVITY), rel=0.03)


@pytest.mark.parametrize("material", ["wood", "gold"])
def test_a_hinge_bears_its_weight_asleep_and_through_rebuilds(material):
    world = pc.World(100, 100)
    weight = world.spawn(block(10, 20), (50, 50), material=material)
    load = weight.mass * GRAVITY
    hinge = world.join(weight, None, pc.Hinge((50, 41)), break_force=1.2 * load)
    world.step(2)
    for _ in range(70):
        assert not broken(world.step(10))
        assert hinge.force == pytest.approx(load, rel=0.03)
    assert not weight.awake and world.copy().joints[0].force == hinge.force
    for _ in range(20):
        weight.velocity = 0, 0
        world.snapshot()
        assert not broken(world.step(2))
        assert hinge.force == pytest.approx(load, rel=0.03)


@pytest.mark.parametrize(("slack", "snaps"), [(0, False), (30, True)])
def test_a_sudden_jerk_breaks_a_rope_that_bears_its_weight(slack, snaps):
    world = pc.World(100, 200)
    weight = world.spawn(block(8, 8), (50, 60), material="metal")
    kind = pc.Rope((50, 60), (50, 20), length=40 + slack)
    rope = world.join(weight, None, kind, break_force=4 * weight.mass * GRAVITY)
    events = world.step(90)
    assert broken(events) == [(rope, "force")] * snaps
    assert (rope.alive, weight.position[1] > 150) == (not snaps, snaps)


@both_engines
def test_a_weld_holds_a_beam_out_until_its_torque_is_too_much(physics):
    world = pc.World(200, 200, physics=physics)
    beams = [world.spawn(block(40, 4), (60, y)) for y in (40, 100)]
    torque = beams[0].mass * GRAVITY * 20
    welds = [
        world.join(beam, None, pc.Weld((40, beam.position[1])), break_torque=torque * share)
        for beam, share in zip(beams, (3, 0.5), strict=True)
    ]
    assert broken(world.step(120)) == [(welds[1], "force")]
    assert beams[0].position == pytest.approx((60, 40), abs=0.5) and beams[1].position[1] > 150
    assert welds[0].torque == pytest.approx(torque, rel=0.05)


@both_engines
@pytest.mark.parametrize(
    "kind",
    [
        pc.Hinge((50, 50)),
        pc.Weld((50, 50)),
        pc.Slider((50, 50), (1, 0)),
        pc.Wheel((50, 50)),
        pc.Spring((50, 50), (50, 30), hertz=4),
        pc.Rope((50, 50), (50, 30)),
    ],
    ids=lambda kind: type(kind).__name__,
)
def test_each_kind_holds_and_breaks(physics, kind):
    for share in (20, 0.5):
        world = pc.World(100, 200, physics=physics)
        body = world.spawn(block(10, 10), (50, 50))
        joint = world.join(body, None, kind, break_force=share * body.mass * GRAVITY)
        world.step(120)
        assert (joint.alive, body.position[1] < 53) == (share > 1, share > 1)


@both_engines
def test_motors_drive_up_to_their_limits_and_can_be_reversed(physics):
    world = pc.World(200, 200, physics=physics)
    arm, ram = world.spawn(block(30, 4), (50, 50)), world.spawn(block(8, 8), (150, 100))
    hinge = world.join(arm, None, pc.Hinge((50, 50), limits=(-0.5, 1), motor=pc.Motor(1)))
    slider = world.join(
        ram, None, pc.Slider((150, 100), (0, -5), limits=(-10, 30), motor=pc.Motor(20))
    )
    world.step(30)
    assert (arm.spin, ram.velocity[1]) == pytest.approx((1, -20), rel=0.02)
    world.step(200)
    assert (arm.angle, ram.position[1]) == (pytest.approx(1, abs=0.05), pytest.approx(70, abs=0.3))
    hinge.motor, slider.motor = pc.Motor(-2), None
    world.step(120)
    assert (arm.angle, ram.position[1]) == (
        pytest.approx(-0.5, abs=0.05),
        pytest.approx(110, abs=0.3),
    )
    assert (hinge.motor, slider.motor) == (pc.Motor(-2), None)


def test_a_weak_motor_stalls_and_a_slow_one_never_sleeps():
    world = pc.World(200, 200)
    ram, fan = world.spawn(block(8, 8), (150, 100)), world.spawn(block(30, 4), (50, 50))
    weak = pc.Motor(20, max_force=ram.mass * GRAVITY / 2)
    world.join(ram, None, pc.Slider((150, 100), (0, -1), limits=(0, 30), motor=weak))
    world.join(fan, None, pc.Hinge((50, 50), motor=pc.Motor(0.02)))
    world.step(900)
    assert (ram.position[1], fan.angle) == pytest.approx((100, 0.3), rel=0.02)


def test_without_physics_joints_are_kept_and_do_nothing():
    world = pc.World(100, 100, physics=None)
    body = world.spawn(block(10, 10), (50, 50))
    joint = world.join(body, None, pc.Hinge((45, 45), motor=pc.Motor(3)), break_force=1)
    assert world.step(30) == []
    assert (world.joints, body.angle, joint.force) == ([joint], 0, 0)


@pytest.mark.parametrize(("material", "speed"), [("wood", 6), ("metal", -4)])
def test_a_cart_travels_what_its_wheels_roll(material, speed):
    world = grounded(600, 100)
    frame, *_ = cart(world, 300, 90, speed=speed, material=material)
    world.step(300)
    assert 0.8 < (frame.position[0] - 300) / (speed * 7 * 5) < 1.05


@pytest.mark.parametrize("floor", [3, 8], ids=["wheels in the sand", "wheels under it"])
def test_a_cart_climbs_rough_ground_with_its_sand(floor):
    world, rng = grounded(420, 160), np.random.default_rng(0)
    for x in range(90, 420, 3):
        height = (x - 90) // 6 + rng.integers(3)
        world.fill(pc.Rect(x, 150 - height, 3, height), "stone")
    # Any faster, and a bump now and then throws so tall a cart on its back.
    frame, *_ = cart(
        world, 40, 150, speed=4, frame=np.vstack((cup(40, 26, 3), block(40, floor - 3)))
    )
    world.fill(pc.Rect(23, 136 - floor, 34, 7), "sand")
    world.step(675)
    x, y = frame.position
    assert x > 280 and y < 110
    rows, columns = np.nonzero(world.read() == world.materials["sand"].id)
    assert (np.hypot(columns - x, rows - y) < 27).sum() == 34 * 7


@pytest.mark.parametrize(
    ("material", "speed", "shore"), [("metal", 8, 0), ("wood", 3, 0), ("wood", 10, 100)]
)
def test_a_cart_bogs_down_in_deep_sand(material, speed, shore):
    travelled = []
    for ground in ("stone", "sand"):
        world = grounded(560, 140, floor=50)
        world.fill(pc.Rect(shore, 90, 560, 40), ground)
        frame, *_ = cart(world, 60, 90, speed=speed, material=material)
        before = world.census()
        world.step(360)
        travelled.append(frame.position[0] - 60)
        assert world.census() == before
    assert travelled[1] < travelled[0] / 2


@pytest.mark.parametrize("speed", [0.5, 30])
def test_a_kinematic_lift_keeps_its_speed_and_carries_its_load(speed):
    world = pc.World(120, 300)
    lift = world.spawn(cup(90, 30, 3), (60, 270), material="metal", kinematic=True)
    anvil = world.spawn(block(20, 20), (30, 272), material="gold")
    world.fill(pc.Rect(45, 276, 57, 6), "sand")
    world.fill(pc.Rect(45, 270, 57, 6), "water")
    world.step(120)
    lift.velocity = 0, -speed
    world.step(400)
    y = 270 - speed * 400 / 60
    assert (lift.position[1], lift.velocity) == (pytest.approx(y, abs=0.02), (0, -speed))
    assert lift.awake and anvil.position[1] == pytest.approx(y + 2, abs=1)
    inside = world.read(pc.Rect(18, y - 15, 84, 28))
    for name in ("sand", "water"):
        assert (inside == world.materials[name].id).sum() == 57 * 6


def test_a_bridge_sleeps_and_holds_a_hundred_times_a_plank():
    world = gorge()
    planks, hinges = bridge(world, 80, 61.5, 30)
    settle(world)
    frame, wheels, _ = cart(world, 50, 60, speed=5, frame=block(40, 5), material="metal")
    assert frame.mass + 2 * wheels[0].mass > 100 * planks[0].mass
    lowest = 0
    for _ in range(62):
        world.step(10)
        lowest = max(lowest, frame.position[1])
        assert max(map(gap, hinges)) < 1.5
    assert frame.position[0] > 330 and 55 < lowest < 110


@pytest.mark.parametrize(("harm", "x"), [("erase", 204), ("erase", 120), ("ignite", 250)])
def test_each_half_of_a_cut_bridge_hangs_from_its_own_end(harm, x):
    world = gorge()
    planks, hinges = bridge(world, 80, 61.5, 30)
    settle(world)
    if harm == "erase":
        world.erase(pc.Rect(x - 1, 40, 2, 60))
    else:
        world.ignite(pc.Rect(x - 4, 40, 8, 60))
        while len(world.joints) == len(hinges) and len(world.bodies) == len(planks):
            world.step(5)
        world.step(30)
        world.heat(world.window, 20)
    world.step(600)
    assert hinges[0].alive and hinges[1].alive
    assert planks[4].position == pytest.approx((82, 97), abs=12)
    assert planks[-5].position == pytest.approx((318, 97), abs=12)


@pytest.mark.parametrize("kind", ["hinge", "rope"])
def test_a_hand_swings_and_throws_one_part_of_a_machine(kind):
    world = grounded(500, 200)
    grip, head = world.spawn(block(6, 6), (60, 187)), world.spawn(block(8, 8), (80, 186))
    how = pc.Hinge((70, 187)) if kind == "hinge" else pc.Rope((60, 187), (80, 186))
    joint, hand = world.join(grip, head, how), world.add_hand((60, 187))
    hand.grab(grip)
    for n in range(100):
        hand.move_to(60 + 15 * math.sin(n / 8), 187 - n)
        world.step()
    assert head.position[1] < 125 and gap(joint) < (1 if kind == "hinge" else 21)
    hand.throw((1, -1), impulse=250 * (grip.mass + head.mass))
    world.step(120)
    assert min(grip.position[0], head.position[0]) > 200 and joint.alive


def test_a_hand_cannot_pull_a_door_off_its_hinge():
    world = pc.World(200, 200)
    door = world.spawn(block(4, 40), (100, 120))
    hinge, hand = world.join(door, None, pc.Hinge((100, 100))), world.add_hand((100, 120))
    hand.grab(door)
    for n in range(90):
        hand.move_to(100 + n, 120 - n * 0.22)
        world.step()
        assert gap(hinge) < 1
    assert door.angle == pytest.approx(-math.pi / 2, abs=0.2)


def test_a_slow_wheel_among_floating_logs_is_never_put_to_sleep():
    world = grounded(120, 100)
    world.fill(pc.Rect(0, 60, 120, 30), "water")
    wheel = world.spawn(disc(10), (60, 56), material="metal")
    world.join(wheel, None, pc.Hinge((60, 56), motor=pc.Motor(0.2)))
    for x in (43, 77):
        world.spawn(block(12, 4), (x, 58))
    for _ in range(8):
        world.step(150)
        assert wheel.spin == pytest.approx(0.2, rel=0.05)
