"""What every adapter promises of joints. Figures of accuracy and stiffness are for Box2D 3."""

import math

import numpy as np
import pytest

from physics_rig import Rig, Solid, block, motion, outlines
from pixelcore import PixelcoreError
from pixelcore.core.units import GRAVITY
from pixelcore.systems.physics.joints import WORLD, JointKind
from pixelcore.systems.physics.port import BodyKind

KINDS = [kind.name.lower() for kind in JointKind]
WEIGHT = 16 * 16 * GRAVITY
FULL = math.inf


@pytest.fixture(params=["box2d3", "box2d2"])
def rig(request):
    return Rig(request.param)


@pytest.fixture(params=["box2d3", "box2d2", None])
def any_rig(request):
    return Rig(request.param)


def hang(rig, kind, holder=WORLD, **fields):
    """A block with its centre at (108, 108), held from above."""
    rig.add(0, block(), motion(100, 100))
    to = (108, 60) if kind in ("spring", "rope") else None
    axis = (0, 1) if kind == "wheel" else (1, 0)
    return rig.join(kind, 0, holder, (108, 108 if kind == "wheel" else 100), to, axis, **fields)


def wheel(mass, radius=6):
    angles = np.arange(8) * math.tau / 8
    ring = radius * np.column_stack((np.cos(angles), np.sin(angles)))
    return Solid(*outlines(ring), mass, (0, 0), mass * radius**2 / 2, friction=1)


def add_cart(rig, x, y, mass, motor=(0, FULL), **spring):
    """Body 100, on wheels 101 and 102 that stand on `y`."""
    rig.add(100, block(30, 8, density=0.9 * mass / 240), motion(x - 15, y - 16))
    for body, at in ((101, (x - 12, y - 6)), (102, (x + 12, y - 6))):
        rig.add(body, wheel(0.05 * mass), motion(*at))
        rig.join("wheel", body, 100, at, axis=(0, 1), motor=motor, **spring)


def add_bridge(rig, **fields):
    for plank in range(30):
        rig.add(plank, block(8, 3), motion(8 * plank, 100))
        rig.join("hinge", plank, plank - 1 if plank else WORLD, (8 * plank, 101.5), **fields)
    rig.join("hinge", 29, WORLD, (240, 101.5), **fields)


def trace(rig, ticks, read):
    return np.array([(rig.run(1), read())[1] for _ in range(ticks)])


def period(values):
    """In seconds, between the first and the last rise through the mean."""
    centred = values - values.mean()
    rises = np.flatnonzero((centred[:-1] < 0) & (centred[1:] >= 0))
    assert len(rises) >= 3
    return (rises[-1] - rises[0]) / (len(rises) - 1) / 60


@pytest.mark.parametrize("holder", [WORLD, 1])
@pytest.mark.parametrize("breakable", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_holds_a_weight_reads_it_and_sleeps(rig, kind, breakable, holder):
    rig.add(1, block(4, 4), motion(0, 0, 2), BodyKind.KINEMATIC)
    joint = hang(rig, kind, holder, breakable=breakable)
    rig.run(120)
    assert rig.asleep() and rig.center(0) == pytest.approx((108, 108), abs=0.8)
    force, torque = rig.loads[joint]
    assert force == pytest.approx(WEIGHT, rel=0.03) and torque < 0.03 * WEIGHT
    rig.rebuild()
    assert len(rig.port.step().loads.ids) == 0
    rig.unjoin(joint)
    rig.run(30)
    assert rig.center(0)[1] > 140


@pytest.mark.parametrize("awake", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_a_rebuild_disturbs_no_reading(kind, awake):
    rig = Rig("box2d3")
    joint = hang(rig, kind, breakable=True)
    rig.run(120)
    rig.awake[0] = awake
    rig.rebuild()
    rig.run(1)
    rig.port.wake([0])
    assert trace(rig, 9, lambda: rig.loads[joint][0]) == pytest.approx(WEIGHT, rel=0.03)


@pytest.mark.parametrize(
    ("kind", "fields"),
    [("weld", {}), ("slider", {}), ("hinge", {"limits": (0, 0)}), ("hinge", {"motor": (0, FULL)})],
)
def test_a_beam_that_is_held_level_reads_its_torque(rig, kind, fields):
    rig.add(0, block(32, 8), motion(100, 100))
    joint = rig.join(kind, 0, WORLD, (100, 104), **fields)
    rig.run(90)
    assert abs(rig.angle(0)) < 0.04
    assert rig.loads[joint] == pytest.approx((WEIGHT, 16 * WEIGHT), rel=0.03)


def test_a_pendulum_on_a_rope_keeps_time(rig):
    rig.add(0, block(4, 4), motion(110, 78))
    rig.join("rope", 0, WORLD, (112, 80), (100, 0))
    swing = trace(rig, 280, lambda: rig.center(0)[0])
    rig.rebuild()
    swing = np.append(swing, trace(rig, 500, lambda: rig.center(0)[0]))
    assert period(swing) == pytest.approx(math.tau * math.sqrt(80.9 / GRAVITY), rel=0.03)
    assert swing[-200:].max() > 110


def test_a_rope_pulls_and_never_pushes(rig):
    rig.add(0, block(), motion(100, 100))
    joint = rig.join("rope", 0, WORLD, (108, 108), (108, 120), length=30)
    rig.run(20)
    assert rig.motions[0][5] == pytest.approx(GRAVITY / 3, rel=0.01) and rig.loads[joint][0] == 0
    rig.run(90)
    assert rig.center(0) == pytest.approx((108, 150), abs=0.3)


def test_a_spring_bobs_at_its_hertz(rig):
    hang(rig, "spring", hertz=2, damping=0)
    assert period(trace(rig, 130, lambda: rig.center(0)[1])) == pytest.approx(0.5, rel=0.05)


@pytest.mark.parametrize("mass", [50, 5000])
def test_a_cart_bobs_at_the_hertz_of_its_wheels(rig, mass):
    add_cart(rig.floor(), 100, 200, 1000, hertz=2, damping=0.02)
    rig.run(1)
    rig.add(100, block(30, 8, density=mass / 240), rig.motions[100])
    heights = trace(rig, 130, lambda: rig.center(100)[1])
    assert period(heights) == pytest.approx(0.5, rel=0.1)
    assert heights.mean() - 188 == pytest.approx(GRAVITY / (2 * math.tau) ** 2, abs=1.2)


@pytest.mark.parametrize("speed", [6, -6])
def test_motors_drive_a_cart_and_stop_it(rig, speed):
    add_cart(rig.floor(), 190, 200, 1000, motor=(speed, FULL))
    rig.run(180)
    assert (rig.center(100)[0] - 190) / (3 * speed * 6) == pytest.approx(0.93, abs=0.1)
    rig.drive(0, 0), rig.drive(1, 0)
    rig.run(180)
    assert rig.asleep()


@pytest.mark.parametrize("start", [0, 3, -3])
@pytest.mark.parametrize("limits", [(-0.5, 1), (-0.2, 5.5)])
def test_a_hinge_runs_to_each_limit_and_sleeps_there(rig, limits, start):
    rig.add(0, block(), motion(100, 100, start))
    joint = rig.join("hinge", 0, WORLD, rig.center(0), limits=limits)
    for speed, limit in zip((-4, 4, -4), (*limits, limits[0]), strict=True):
        rig.drive(joint, speed)
        for _ in range(5):
            rig.run(30)
            rig.rebuild()
        rig.run(40)
        assert abs(math.remainder(rig.angle(0) - start - limit, math.tau)) < 0.04
        assert rig.asleep()


def test_a_slider_runs_along_the_axis_of_b_to_its_limits(rig):
    rig.add(1, block(), motion(0, 0), BodyKind.KINEMATIC)
    rig.add(0, block(), motion(0, 0))
    joint = rig.join("slider", 0, 1, (8, 8), limits=(-10, 30), motor=(20, FULL))
    rig.run(60)
    assert rig.center(0) == pytest.approx((28, 8), abs=0.5)
    rig.port.set_motion(1, motion(0, 0, spin=math.pi / 2))
    rig.run(60)
    rig.port.set_motion(1, motion(*rig.motions[1][:2], rig.angle(1)))
    rig.drive(joint, -60)
    rig.run(120)
    assert rig.center(0) == pytest.approx((8, -2), abs=0.5) and rig.asleep()
    assert rig.angle(0) == pytest.approx(math.pi / 2, abs=0.02)


@pytest.mark.parametrize(("share", "rises"), [(0.9, False), (1.1, True)])
def test_a_motor_exerts_no_more_than_its_force(rig, share, rises):
    rig.add(0, block(), motion(0, 0))
    rig.join("slider", 0, WORLD, (8, 8), axis=(0, -1), motor=(500, share * WEIGHT))
    rig.add(1, block(), motion(100, 0))
    rig.join("hinge", 1, WORLD, (100, 8), motor=(-9, share * 8 * WEIGHT))
    rig.run(10)
    assert rig.motions[0][5] == pytest.approx((1 - share) * GRAVITY / 6, rel=0.02)
    assert (rig.angle(1) < 0) == rises


@pytest.mark.parametrize("kind", ["hinge", "slider", "wheel"])
def test_a_slow_motor_wakes_its_body_and_keeps_it_awake(rig, kind):
    rig.add(0, block(), motion(0, 0))
    joint = rig.join(kind, 0, WORLD, (8, 8), axis=(0, 1) if kind == "wheel" else (1, 0))
    rig.run(90)
    assert rig.asleep()
    rig.drive(joint, 0.01)
    for _ in range(3):
        assert trace(rig, 100, lambda: rig.awake[0]).all()
        rig.rebuild()
    assert (rig.motions[0][0] if kind == "slider" else rig.angle(0)) == pytest.approx(0.05, rel=0.1)
    rig.drive(joint, 0)
    rig.run(60)
    assert rig.asleep()


@pytest.mark.parametrize("kind", ["weld", "slider"])
def test_a_spinning_pair_keeps_its_angle_across_rebuilds_and_moves(rig, kind):
    rig.add(0, block(), motion(0, 0, 3, spin=9))
    rig.add(1, block(), motion(0, 0, -0.1, spin=9))
    rig.join(kind, 0, 1, (0, 0), limits=(0, 0) if kind == "slider" else None)
    for turn in range(12):
        rig.run(17)
        rig.rebuild() if turn % 2 else rig.port.set_motion(0, rig.motions[0])
        assert abs(math.remainder(rig.angle(0) - rig.angle(1) - 3.1, math.tau)) < 0.05
        assert 0.5 < rig.motions[0][6] < 9


@pytest.mark.parametrize("collide", [False, True])
def test_joined_bodies_touch_only_if_asked_or_once_they_are_parted(rig, collide):
    rig.add(1, block(60, 40), motion(80, 120), BodyKind.KINEMATIC)
    rig.add(0, block(), motion(100, 100))
    joint = rig.join("rope", 0, 1, (108, 100), (108, 60), length=47, collide=collide)
    rig.run(90)
    assert rig.motions[0][1] == pytest.approx(104 if collide else 107, abs=0.4)
    rig.unjoin(joint)
    rig.run(90)
    assert rig.motions[0][1] == pytest.approx(104, abs=0.4)


@pytest.mark.parametrize("kind", KINDS)
def test_a_joint_outlasts_changes_to_its_bodies(rig, kind):
    rig.add(1, block(4, 4), motion(0, 0), BodyKind.KINEMATIC)
    joint = hang(rig, kind, holder=1)
    rig.run(60)
    longer = block(16, 32) if kind != "wheel" else block(density=2)
    for kind_now in (BodyKind.DYNAMIC, BodyKind.GHOST, BodyKind.KINEMATIC, BodyKind.DYNAMIC):
        rig.add(0, longer, motion(*rig.motions[0][:2]), kind_now)
        rig.add(1, block(9, 2), motion(0, 0), BodyKind.KINEMATIC)
        rig.run(60)
        assert rig.motions[0][:2] == pytest.approx((100, 100), abs=0.8)
    assert rig.loads[joint][0] == pytest.approx(2 * WEIGHT, rel=0.03)


def test_a_joint_acts_only_while_both_bodies_are_there(rig):
    rig.add(1, block(4, 4), motion(0, 0), BodyKind.KINEMATIC)
    hang(rig, "weld", holder=1)
    rig.run(60)
    rig.remove(1)
    rig.run(20)
    assert rig.motions[0][1] > 115
    rig.rebuild()
    rig.add(0, block(), motion(100, 100))
    rig.add(1, block(4, 4), motion(0, 0), BodyKind.KINEMATIC)
    rig.run(60)
    assert rig.motions[0][1] == pytest.approx(100, abs=0.1)


@pytest.mark.parametrize("drop", range(20, 28))
def test_a_breakable_rope_reads_the_whole_of_a_jerk(rig, drop):
    joint = hang(rig, "rope", length=40 + drop, breakable=True)
    pulls = trace(rig, 30, lambda: rig.loads[joint][0])
    # The rope has taken all of the momentum that gravity gave.
    assert pulls.sum() + 256 * 60 * rig.motions[0][5] == pytest.approx(30 * WEIGHT, rel=0.05)
    assert pulls.max() > 0.45 * 256 * 60 * math.sqrt(2 * GRAVITY * drop)


@pytest.mark.parametrize("rebuilt", [False, True])
def test_a_breakable_joint_reads_the_hit_that_wakes_it(rig, rebuilt):
    joint = hang(rig, "hinge", breakable=True)
    rig.run(60)
    assert rig.asleep()
    if rebuilt:
        rig.rebuild()
    rig.add(1, block(), motion(100, 40, vy=400))
    assert trace(rig, 12, lambda: rig.loads[joint][0]).max() > 0.5 * 256 * 60 * 400


def test_a_breakable_joint_changes_no_flight_force_or_impact():
    outcomes = []
    for breakable in (False, True):
        rig = Rig("box2d3").floor()
        rig.add(5, block(), motion(200, 134))
        hang(rig, "hinge", motor=(1, FULL), breakable=breakable)
        rig.port.apply_forces(np.array([5]), np.array([[256 * 600, 0]]), np.zeros(1))
        rig.run(10)
        assert rig.motions[5][4:6] == pytest.approx((10, 60), abs=0.01)
        outcomes.append([impact.speed for impact in rig.run(40)])
    assert outcomes[1] == pytest.approx(outcomes[0], rel=0.05) and len(outcomes[0]) == 1


@pytest.mark.parametrize("breakable", [False, True])
def test_a_bridge_holds_a_cart_of_a_hundred_planks_and_sleeps(breakable):
    rig = Rig("box2d3")
    add_bridge(rig, breakable=breakable)
    for loaded in (False, True):
        if loaded:
            add_cart(rig, 120, rig.center(15)[1] - 2, 100 * 24)
        for _ in range(2):
            rig.run(300)
            rig.rebuild()
        assert rig.asleep() and max(map(rig.gap, range(31))) < 0.4
    assert rig.center(100)[1] < rig.center(15)[1] < 135

    before, loads = rig.state(), dict(rig.loads)
    rig.port.wake([15])
    for _ in range(30):
        rig.run(1)
        assert abs(rig.state() - before)[:, :2].max() < 0.15
        assert all(rig.loads[n][0] == pytest.approx(loads[n][0], rel=0.03) for n in range(31))


def test_a_cut_bridge_comes_to_rest_in_two_halves():
    rig = Rig("box2d3")
    add_bridge(rig)
    rig.run(60)
    rig.unjoin(15)
    for _ in range(7):
        rig.run(300)
        rig.rebuild()
    assert (*rig.center(14), *rig.center(15)) == pytest.approx((0, 218, 240, 218), abs=2)
    assert rig.asleep()


@pytest.mark.parametrize("kind", KINDS)
def test_a_body_that_is_moved_far_from_its_joint_is_drawn_back(rig, kind):
    hang(rig, kind, limits=(-1, 1) if kind == "slider" else None)
    rig.run(5)
    rig.port.set_motion(0, motion(500, 700, 1))
    rig.run(240)
    assert math.dist(rig.center(0), (108, 100)) < 100


def test_a_bridge_that_a_kinematic_body_tears_at_recovers():
    rig = Rig("box2d3")
    add_bridge(rig)
    rig.add(15, block(8, 3), motion(120, 100, vy=-300), BodyKind.KINEMATIC)
    farthest = trace(rig, 60, lambda: abs(rig.state()[:, :2] - (120, -50)).max())
    assert farthest.max() < 200
    rig.add(15, block(8, 3), rig.motions[15])
    rig.run(300)
    assert max(map(rig.gap, range(31))) < 0.4


def test_without_physics_joints_are_kept_and_do_nothing():
    rig = Rig(None)
    joint = hang(rig, "hinge", motor=(5, FULL))
    rig.drive(joint, -5)
    assert len(rig.port.step().loads.ids) == 0 and rig.port.query((101, 101, 102, 102)) == [0]
    rig.unjoin(joint)
    with pytest.raises(PixelcoreError, match="no joint 0"):
        rig.drive(joint, 1)


def test_bad_joints_are_refused_and_change_nothing(any_rig):
    rig = any_rig
    hinge = hang(rig, "hinge")
    weld = rig.join("weld", 0, WORLD, (100, 100))

    def replace(kind, b=WORLD, **fields):
        return lambda: rig.join(kind, 0, b, (0, 0), id=hinge, **fields)

    for call, cause in [
        (replace("hinge", b=0), "two different bodies"),
        (replace("hinge", anchor_a=(math.nan, 0)), "anchor_a"),
        (replace("weld", angle=math.inf), "angle"),
        (replace("hinge", limits=(1, -1)), "rising order"),
        (replace("hinge", limits=(-3.2, 3.2)), "0.99 of a turn"),
        (replace("rope", limits=(0, 1)), "has limits"),
        (replace("slider", axis=(0, 0)), "unit vector"),
        (replace("wheel", hertz=0), "hertz"),
        (replace("spring", damping=-1), "damping"),
        (replace("rope", length=-1), "negative"),
        (replace("rope", motor=(1, 1)), "has a motor"),
        (lambda: rig.drive(weld, 1), "has a motor"),
        (lambda: rig.drive(hinge, math.nan), "finite"),
        (lambda: rig.drive(hinge, 1, math.nan), "force"),
        (lambda: rig.drive(9, 1), "no joint 9"),
        (lambda: rig.port.remove_joints([hinge, weld, 9]), "no joint 9"),
    ]:
        with pytest.raises(PixelcoreError, match=cause):
            call()
    rig.unjoin(weld)
    rig.run(30)
    assert rig.center(0) == pytest.approx((108, 108), abs=0.1)
    rig.unjoin(hinge)


def wild_machine(choice, seed):
    rng, rig = np.random.default_rng(seed), Rig(choice).floor()

    def wild(count=None):
        return rng.normal(0, rng.choice([1, 30, 3000]), count)

    for _ in range(300):
        (a, b), action = rng.integers(-1, 6, 2).tolist(), rng.integers(14)
        a, joint = max(a, 0), int(rng.integers(10))
        row = motion(*rng.uniform(0, 160, 3), *wild(3))
        if a not in rig.solids or action == 0:
            size, density = rng.integers(1, 40, 2), 10 ** rng.uniform(-2, 2)
            solid = block(*size, density, upright=rng.random() < 0.2)
            rig.add(a, solid, row, BodyKind(rng.choice(3, p=[0.7, 0.2, 0.1])), rng.random() < 0.6)
        elif action < 4 and a != b and (b == WORLD or b in rig.solids):
            kind = rng.choice(KINDS)
            fields = {"id": joint, "hertz": 10 ** rng.uniform(-1, 3), "collide": rng.random() < 0.5}
            if kind in ("hinge", "slider") and rng.random() < 0.5:
                fields["limits"] = tuple(np.sort(rng.uniform(-3, 3, 2)))
            places = (np.clip(rig.center(a) + wild(2), -1e4, 1e4) for _ in range(2))
            rig.join(kind, a, b, *places, breakable=rng.random() < 0.2, **fields)
        elif action == 4 and joint in rig.joints:
            rig.unjoin(joint)
        elif action == 5 and joint in rig.joints and rig.joints[joint]["kind"] in (0, 2, 3):
            rig.drive(joint, wild(), rng.choice([0, 1e5, FULL]))
        elif action == 6:
            rig.remove(a)
        elif action == 7:
            rig.port.set_motion(a, row)
        elif action == 8:
            rig.rebuild()
        else:
            rig.run(3)
    return np.append(rig.state(), list(rig.loads.values()))


@pytest.mark.parametrize("choice", ["box2d3", "box2d2"])
@pytest.mark.parametrize("seed", range(3))
def test_random_machines_give_the_same_finite_history_twice(choice, seed):
    first, second = wild_machine(choice, seed), wild_machine(choice, seed)
    assert np.isfinite(first).all() and (first == second).all()
