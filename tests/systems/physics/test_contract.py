"""What every adapter promises."""

import math

import numpy as np
import pytest

from physics_rig import Rig, block, motion, outlines
from pixelcore import PixelcoreError
from pixelcore.core.units import GRAVITY
from pixelcore.systems.physics.port import BodyKind


@pytest.fixture(params=["box2d3", "box2d2", None])
def any_rig(request):
    return Rig(request.param)


@pytest.fixture(params=["box2d3", "box2d2"])
def choice(request):
    return request.param


@pytest.fixture
def rig(choice):
    return Rig(choice)


def test_queries_follow_bodies_of_every_kind(any_rig):
    port = any_rig.floor().port
    assert port.query((0, 0, 999, 999)) == []
    for body, kind in zip((2**40, 7, np.int64(0)), BodyKind, strict=True):
        any_rig.add(body, block(40, 4), motion(100 * kind, 100), kind, awake=body != 7)
    assert port.query((-1e9, -1e9, 1e9, 1e9)) == [0, 7, 2**40]
    assert port.query((139, 103, 139, 103)) == [7]
    port.set_motion(7, motion(100, 100, math.pi / 2))
    assert port.query((130, 95, 140, 105)) == []
    assert port.query((97, 135, 98, 136)) == [7]
    any_rig.add(7, block(), motion(-500, -500))
    port.remove_body(0)
    assert port.query((0, 0, 999, 999)) == [2**40]
    port.clear()
    assert port.query((-999, -999, 999, 999)) == [] and len(port.step().ids) == 0


def test_bad_calls_are_refused_and_change_nothing(any_rig):
    port = any_rig.stack(2).port
    port.remove_body(1)
    endless = np.full((4, 2), np.inf, np.float32)

    def replace_first(solid):
        any_rig.add(0, solid, motion(0, 0))

    for call in [
        lambda: port.remove_body(1),
        lambda: port.wake([0, 1]),
        lambda: port.set_motion(1, motion(0, 0)),
        lambda: port.set_motion(0, motion(math.nan, 0)),
        lambda: port.set_motion(0, np.zeros(7)),
        lambda: replace_first(block(density=0)),
        lambda: replace_first(block(friction=math.nan)),
        lambda: replace_first(block()._replace(vertices=endless)),
        lambda: replace_first(block()._replace(starts=np.array([0, 5], np.int32))),
        lambda: replace_first(block()._replace(starts=np.array([4, 0], np.int32))),
        lambda: replace_first(block(density=1e300)),
        lambda: any_rig.add(0, block(), motion(1e300, 0)),
        lambda: any_rig.add(0, block(), motion(0, 0), kind=3),
        lambda: any_rig.tile(0, (math.inf, 0), [(0, 0)] * 4),
        lambda: any_rig.tile(0, (0, 0), [(0, 0)] * 4, surfaces=[(1, 0, 0)] * 3),
        lambda: any_rig.tile(0, (0, 0), [(0, 0)] * 4, surfaces=[(-1, 0, 0)] * 4),
        lambda: any_rig.tile(0, (0, 0), [(0, 0)] * 4, surfaces=[(1, 0, math.nan)] * 4),
    ]:
        with pytest.raises(PixelcoreError):
            call()
        assert port.query((105, 190, 106, 191)) == [0]


def test_a_body_of_slivers_is_one_cell(any_rig):
    slivers = outlines([(0, 0), (0.5, 0.5), (1, 1)], [(0, 0), (0.01, 0), (0, 0.01)], [(0, 0)])
    solid = block(1, 1)._replace(vertices=slivers[0], starts=slivers[1])
    any_rig.floor().add(0, solid, motion(100, 199))
    any_rig.run(60)
    assert any_rig.motions[0][1] == pytest.approx(199, abs=0.3)
    assert any_rig.port.query((100, 199, 101, 200)) == [0]


def test_without_physics_nothing_moves():
    rig = Rig(None)
    rig.add(0, block(), motion(0, 0, vx=500))
    rig.port.apply_forces(np.array([0]), np.ones((1, 2)), np.ones(1))
    assert all(len(rig.port.step().ids) == 0 for _ in range(30))
    assert rig.port.query((1, 1, 2, 2)) == [0]


@pytest.mark.parametrize("kind", BodyKind)
def test_a_body_flies_and_turns_about_its_centre_of_mass(rig, kind):
    rig.add(0, block(), motion(0, 0, vx=50, vy=-100, spin=1), kind)
    rig.run(60)
    x, y, cos, sin, *velocity = rig.motions[0]
    gained = GRAVITY * (kind == BodyKind.DYNAMIC)
    assert velocity == pytest.approx([50, gained - 100, 1], abs=0.01)
    assert math.atan2(sin, cos) == pytest.approx(1, abs=0.001)
    fall = gained / 2 * (1 + 1 / (60 * rig.port.limits.substeps))
    center = x + 8 * cos - 8 * sin, y + 8 * sin + 8 * cos
    assert center == pytest.approx((58, fall - 92), abs=0.01)


def test_forces_act_for_one_step_and_wake_nothing(rig):
    solid, ids = block(), np.array([0, 1])
    rig.add(0, solid, motion(0, 0))
    rig.add(1, solid, motion(99, 0), awake=False)
    forces = np.array([[60, -GRAVITY]] * 2) * solid.mass
    rig.port.apply_forces(ids, forces, np.full(2, 120 * solid.inertia))
    rig.run(2)
    assert rig.motions[0][4:] == pytest.approx([1, 6, 2], abs=1e-3)
    assert not rig.awake[1]
    with pytest.raises(PixelcoreError, match="finite"):
        rig.port.apply_forces(ids, forces, np.full(2, np.nan))


def test_a_floater_falls_asleep(rig):
    rig.add(0, block(), motion(0, 0))
    for _ in range(60):
        rig.port.apply_forces(np.array([0]), np.array([[0, -GRAVITY * 256]]), np.zeros(1))
        rig.run(1)
    assert rig.asleep() and abs(rig.motions[0][1]) < 0.01


def test_only_moving_bodies_are_read_back(rig):
    rig.floor().stack(2).run(120)
    assert rig.asleep()
    rig.add(5, block(), motion(300, 180))
    steps = [rig.port.step() for _ in range(120)]
    listed = [step.awake.tolist() for step in steps if step.ids.tolist() == [5]]
    assert listed == [[True]] * (len(listed) - 1) + [[False]]
    assert all(len(step.ids) == 0 for step in steps[len(listed) :])


def test_sleep_can_be_switched_off(choice):
    rig = Rig(choice, sleeping=False).floor()
    rig.add(0, block(), motion(0, 184), awake=False)
    rig.run(120)
    assert rig.port.step().awake.tolist() == [True]


def test_impacts_name_each_pair_once(rig):
    rig.floor().add(3, block(), motion(24, 134))
    rig.add(9, block(), motion(200, -500, vx=100))
    rig.add(4, block(), motion(240, -500, vx=-100))
    crash, landing = rig.run(45)
    assert (crash.body, crash.other, landing.body, landing.other) == (4, 9, 3, None)
    assert (crash.speed, landing.speed) == pytest.approx((200, 190), rel=0.06)
    assert (crash.point[0], landing.point[1]) == pytest.approx((228, 200), abs=2)


def test_friction_and_restitution_take_effect(rig):
    rig.floor().add(0, block(friction=0.6), motion(0, 184, vx=100))
    rig.add(1, block(restitution=0.8), motion(200, 134))
    rig.run(40)
    assert rig.motions[0][0] == pytest.approx(100**2 / (2 * 0.6 * GRAVITY), abs=3)
    assert rig.motions[1][5] < -80


def test_each_edge_of_the_terrain_has_its_own_friction_and_bounce(rig):
    chain = [(-200, 0), (0, 0), (200, 0), (400, 0), (600, 0), (800, 0)]
    surfaces = [(2, 1), (0.6, 0), (0, 0), (0.6, 0.8), (2, 0), (2, 0)]
    rig.tile(0, (0, 200), chain, surfaces=[(*surface, 0) for surface in surfaces])
    rig.add(0, block(), motion(20, 184, vx=100))
    rig.add(1, block(), motion(220, 184, vx=100))
    rig.add(2, block(), motion(500, 134))
    rig.run(40)
    assert rig.state()[:2, 4] == pytest.approx([0, 100], abs=0.1)
    assert rig.motions[2][5] < -80


def test_an_edge_with_a_speed_drags_what_lies_on_it(rig):
    chain = [(-200, 0), (0, 0), (200, 0), (400, 0), (600, 0), (800, 0)]
    rig.tile(0, (0, 200), chain, surfaces=[(1, 0, speed) for speed in (0, 40, 0, -25, 0, 0)])
    for body, x in enumerate((50, 300, 500)):
        rig.add(body, block(), motion(x, 184))
    rig.run(25)
    assert rig.state()[:, 4] == pytest.approx([40, 0, -25], abs=0.1)


def test_an_upright_body_never_turns(rig):
    rig.floor().add(0, block(4, 30, upright=True), motion(100, 150, 0.3, vx=80, spin=9))
    rig.add(1, block(density=3), motion(180, 160, vx=-200))
    assert any(impact.other == 1 for impact in rig.run(40))
    rig.port.set_motion(0, motion(300, 100, 0.3, spin=9))
    rig.run(90)
    assert rig.motions[0][2:] == pytest.approx(motion(0, 0, 0.3)[2:], abs=1e-3)


def test_bodies_that_share_either_group_pass_through_each_other(rig):
    rig.add(0, block(400, 4, group=1, imposed_group=2), motion(0, 100), BodyKind.KINEMATIC)
    for body, (own, imposed) in enumerate([(1, 0), (0, 2), (3, 2), (2, 1), (0, 0)], 1):
        rig.add(body, block(group=own, imposed_group=imposed), motion(40 * body, 80))
    rig.run(60)
    assert (rig.state()[1:, 1] > 100).tolist() == [True, True, True, False, False]
    rig.add(5, block(imposed_group=2), rig.motions[5])
    rig.run(60)
    assert rig.motions[5][1] > 100 > rig.motions[4][1]


def test_a_kinematic_body_passes_through_terrain(rig):
    rig.floor().add(0, block(), motion(100, 100, vy=600), BodyKind.KINEMATIC)
    assert rig.run(30) == []
    assert rig.motions[0] == pytest.approx(motion(100, 400, vy=600), abs=0.01)


def test_a_slow_lift_sleeps_only_once_it_is_stopped(rig):
    rig.add(0, block(40, 4), motion(0, 16, vy=-0.1), BodyKind.KINEMATIC)
    rig.add(1, block(density=1000), motion(10, 0))
    rig.run(300)
    assert rig.motions[0][1] == pytest.approx(15.5, abs=0.01) and all(rig.awake.values())
    rig.port.set_motion(0, motion(*rig.motions[0][:2]))
    rig.run(60)
    assert rig.asleep()


def test_a_changed_body_turns_about_its_new_centre_of_mass(rig):
    rig.add(0, block(), motion(0, 0))
    rig.run(1)
    rig.add(0, block(32, 16), motion(0, 0, spin=2))
    rig.run(30)
    x, _, cos, sin, vx, _, spin = rig.motions[0]
    assert (x + 16 * cos - 8 * sin, vx, spin) == pytest.approx((16, 0, 2), abs=0.01)


def test_a_changed_sleeper_sleeps_on_and_has_its_new_shape(rig):
    rig.floor().stack(1).run(60)
    rig.add(0, block(40, 16), rig.motions[0], awake=False)
    assert len(rig.port.step().ids) == 0 and rig.port.query((138, 190, 139, 191)) == [0]


def test_on_box2d_3_a_body_that_keeps_wearing_still_falls_asleep():
    rig = Rig("box2d3").floor().stack(3)
    for wear in range(40):
        rig.run(4)
        if rig.asleep():
            return
        worn = block(density=1 - wear / 100)._replace(center=(8 + wear / 100, 8))
        rig.add(0, worn, rig.motions[0])
    pytest.fail("each change started its rest afresh")


def test_a_slide_does_not_snag_on_seams(rig):
    rig.floor().add(0, block(friction=0), motion(0, 184, vx=100))
    assert rig.run(210) == []
    assert rig.motions[0] == pytest.approx(motion(350, 184, vx=100), abs=0.3)


@pytest.mark.parametrize("wall", ["terrain", "body"])
@pytest.mark.parametrize("side", [3, 16])
def test_a_fast_body_does_not_pass_a_thin_wall(choice, wall, side):
    for start in range(0, 25, 3):
        rig = Rig(choice)
        if wall == "body":
            rig.add(1, block(1, 800), motion(200, -400), BodyKind.KINEMATIC)
        else:
            ring = [(0, -400), (1, -400), (1, 400), (0, 400)]
            rig.tile(0, (200, 0), ring + ring[:3])
        rig.add(0, block(side, side), motion(start, 0, start, vx=1500))
        rig.run(30)
        assert rig.motions[0][0] < 201


def test_speed_and_spin_are_capped(rig):
    rig.add(0, block(), motion(0, 0, vx=1e308, vy=1.7e308, spin=-1e9))
    for _ in range(5):
        rig.run(1)
        assert math.hypot(*rig.motions[0][4:6]) == pytest.approx(rig.port.limits.max_speed)
        assert rig.motions[0][6] == -rig.port.limits.max_spin == -47


def test_kinematic_bodies_push_and_ghosts_do_not(choice):
    for kind, pushed in [(BodyKind.KINEMATIC, True), (BodyKind.GHOST, False)]:
        rig = Rig(choice).floor().stack(1)
        rig.run(60)
        rig.add(1, block(), motion(60, 184, vx=60), kind)
        rig.run(60)
        assert rig.motions[1] == pytest.approx(motion(120, 184, vx=60), abs=0.01)
        assert (rig.motions[0][0] > 101) == pushed


def test_a_pinned_body_does_not_move_at_all(rig):
    pose = motion(100.1, 100.7, 0.01)
    rig.add(0, block(60, 4), pose, BodyKind.KINEMATIC)
    rig.add(1, block(), motion(120, 60))
    rig.run(200)
    assert (rig.motions[0] == pose).all() and rig.asleep() and rig.motions[1][1] < 90


def test_a_stack_of_ten_stands_and_sleeps(rig):
    rig.floor().stack(10).run(600)
    assert rig.asleep()
    assert rig.motions[9][:2] == pytest.approx((100, 40), abs=3)


def test_a_stack_survives_its_base_being_replaced(rig):
    rig.floor().stack(5)
    for _ in range(60):
        rig.run(4)
        rig.add(0, block(), rig.motions[0])
    assert rig.motions[4][:2] == pytest.approx((100, 120), abs=4)


def test_a_body_stays_on_a_tile_that_is_replaced(rig):
    rig.floor().stack(1).run(60)
    for _ in range(50):
        rig.floor().run(1)
        assert rig.awake[0] or rig.motions[0][1] < 184.2
    assert rig.motions[0][1] == pytest.approx(184, abs=0.3)


def test_sleepers_stay_exactly_as_they_are_across_rebuilds(rig):
    rig.floor().stack(5).add(7, block(9, 5), motion(200, 150, 2))
    rig.run(400)
    for _ in range(5):
        rig.rebuild()
        assert rig.asleep() and all(len(rig.port.step().ids) == 0 for _ in range(5))


def test_motion_round_trips_exactly(choice):
    rng = np.random.default_rng(0)
    first, second = Rig(choice), Rig(choice)
    for body in range(20):
        first.add(body, block(7, 9), motion(800.1 * body, 9000, *rng.uniform(-1, 1, 4)))
    first.run(30)
    for body in range(20):
        second.add(body, block(7, 9), first.motions[body])
    first.run(30), second.run(30)
    assert (first.state() == second.state()).all()


@pytest.mark.parametrize("steps_first", [0, 3])
@pytest.mark.parametrize("cause", ["floor", "tile", "removal", "move", "ghost", "box"])
def test_a_rebuilt_stack_falls_when_its_support_goes(rig, cause, steps_first):
    rig.floor().stack(4).run(300)
    if cause == "box":
        rig.tiles.clear()
    rig.rebuild()
    rig.run(steps_first)
    assert rig.asleep()
    {
        "floor": lambda: [rig.port.remove_terrain(key) for key in rig.tiles],
        "tile": lambda: rig.floor(y=300),
        "removal": lambda: rig.remove(0),
        "move": lambda: rig.port.set_motion(0, motion(300, 184)),
        "ghost": lambda: rig.add(0, block(), rig.motions[0], BodyKind.GHOST),
        "box": lambda: rig.port.wake_box((105, 195, 106, 196)),
    }[cause]()
    rig.run(2)
    assert rig.awake[3]
    rig.run(90)
    assert rig.motions[3][1] > 151


def test_a_rebuilt_stack_takes_a_hit_as_the_original_does(choice):
    rigs = [Rig(choice).floor().stack(5) for _ in range(2)]
    for rig in rigs:
        rig.run(300)
    rigs[1].rebuild()
    for rig in rigs:
        rig.add(9, block(), motion(100, 60, vy=400))
    for _ in range(30):
        rigs[0].run(1), rigs[1].run(1)
        assert rigs[0].awake == rigs[1].awake
        assert np.allclose(rigs[0].state()[:, :2], rigs[1].state()[:, :2], atol=1)
    assert all(rigs[1].awake.values())


def test_two_ports_with_different_pasts_agree_once_both_are_rebuilt(choice):
    rng = np.random.default_rng(1)
    original, twin = Rig(choice).floor(), Rig(choice)
    for body in range(40):
        row = motion(100 + body % 5 * 22, 170 - body // 5 * 22, *rng.uniform(-9, 9, 4))
        original.add(body, block(*rng.integers(3, 15, 2)), row)
    original.run(70)
    for name in ("solids", "motions", "awake", "tiles"):
        setattr(twin, name, dict(getattr(original, name)))
    impacts = 0
    for body in range(4):
        for rig in (original, twin):
            rig.rebuild()
            rig.port.set_motion(body, motion(150, 0, vy=900))
        hits = original.run(150)
        assert hits == twin.run(150) and (original.state() == twin.state()).all()
        impacts += len(hits)
    assert impacts > 10
