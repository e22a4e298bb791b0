import math

import pytest

import pixelcore as pc
from body_rig import kinds
from hand_rig import FLOOR, GRAVITY_PER_TICK, crate, holding, prime_crates, yard


@pytest.mark.parametrize("physics", ["box2d3", "box2d2"])
def test_a_throw_is_one_impulse_and_follows_its_preview(physics):
    world = yard(physics=physics)
    hand, body = holding(world, (30, 150))
    impulse, checksum = 300 * body.mass, world.checksum()
    arc = hand.preview_arc((3, -4), impulse=impulse)
    assert world.checksum() == checksum and arc[0] == body.center_of_mass
    hand.throw((3, -4), impulse=impulse)
    (event,) = world.step()
    assert (event.kind, event.bodies, hand.held) == ("thrown", (body,), None)
    assert event.speed == pytest.approx(300)
    assert body.velocity == pytest.approx((180, -240 + GRAVITY_PER_TICK), abs=0.01)
    for point in arc[1:61]:
        assert math.dist(body.center_of_mass, point) < 0.05
        world.step()
    assert 60 < len(arc) < 120 and FLOOR - 6 < arc[-1][1] < FLOOR


@pytest.mark.parametrize(
    ("ticks", "speed"), [(None, 100), (0, 100), (10, 150), (40, 300), (99, 300)]
)
def test_charge_grows_from_the_base_to_the_maximum(ticks, speed):
    world = yard()
    hand, body = holding(world, throw_speed=(100, 300), charge_ticks=40)
    if ticks is not None:
        hand.charge()
        world.step(ticks)
    assert hand.power == (pytest.approx((speed - 100) / 200) if ticks else None)
    arc = hand.preview_arc((1, 0))
    hand.throw((1, 0))
    world.step()
    assert body.velocity[0] == pytest.approx(speed) and hand.power is None
    assert body.center_of_mass == pytest.approx(arc[1], abs=0.01)


def test_a_body_beyond_the_hands_strength_goes_slower():
    world = yard()
    hand, body = holding(world, side=20, strength=60)
    hand.throw((1, 0))
    world.step()
    assert body.velocity[0] == pytest.approx(120 * 60 / body.mass)


@pytest.mark.parametrize("moves_as_it_throws", [True, False])
def test_the_swing_aims_and_adds_to_a_throw(moves_as_it_throws):
    world = yard()
    hand, body = holding(world)
    for x in (98, 96, 94):
        hand.move_to(x, 100)
        world.step()
    if moves_as_it_throws:
        hand.move_to(92, 100)
    assert hand.velocity == (-120, 0)
    arc = hand.preview_arc(impulse=100 * body.mass)
    hand.throw(impulse=100 * body.mass)
    world.step()
    lift = 100 / math.hypot(1, 0.3)
    assert body.velocity == pytest.approx((-120 - lift, -0.3 * lift + GRAVITY_PER_TICK), abs=0.01)
    assert body.center_of_mass == pytest.approx(arc[1], abs=0.01)


def test_a_single_jump_is_not_a_swing():
    world = yard()
    hand, body = holding(world)
    hand.move_to(150, 60)
    world.step()
    hand.throw((0, -1), impulse=0)
    world.step()
    assert body.velocity == pytest.approx((0, GRAVITY_PER_TICK), abs=0.01)


def test_an_impulse_at_a_point_gives_spin():
    world = yard()
    hand, body = holding(world)
    hand.throw((1, 0), impulse=30 * body.mass, point=(100, 98))
    world.step()
    assert body.spin == pytest.approx(2 * 30 / (8**2 / 6), rel=0.01)


def test_commands_of_one_tick_apply_in_the_order_of_the_systems():
    world = yard()
    hand, body = world.add_hand((10, 10)), crate(world, (100, 100))
    hand.throw((1, 0))
    hand.charge()
    hand.grab(body)
    hand.move_to(100, 100)
    assert [event.kind for event in world.step()] == ["grabbed", "thrown"]


@pytest.mark.parametrize("physics", ["box2d3", "box2d2"])
def test_a_pinned_body_hangs_without_moving_at_all(physics):
    world = yard(physics=physics)
    hand, body = holding(world, (100.3, 100.7))
    body.angle = 0.3
    hand.prime(mode="pinned")
    world.step()
    pose = body.position, body.angle
    crate(world, (101, 60))
    for tick in range(1000):
        hand.move_to(tick % 300, 50)
        world.step()
        assert (body.position, body.angle) == pose
    assert hand.primed == [body] and hand.held is None


@pytest.mark.parametrize("mode", ["orbit", "pinned"])
def test_twenty_primed_bodies_leave_in_order_over_three_ticks(mode):
    world = yard()
    hand = world.add_hand((100, 100))
    bodies = prime_crates(world, hand, 20, mode=mode, impulse=1000)
    assert hand.primed == bodies
    hand.release_all((1, 0))
    for first in (0, 8, 16):
        assert [event.bodies[0] for event in world.step()] == bodies[first : first + 8]
        assert hand.primed == bodies[first + 8 :]
    assert [body.velocity[0] for body in bodies] == pytest.approx([1000 / bodies[0].mass] * 20)


def test_an_orbit_follows_the_hand_with_room_for_each_body():
    world = yard()
    hand = world.add_hand((100, 120))
    bodies = prime_crates(world, hand, 14, side=8)
    world.step(40)
    before = [body.position for body in bodies]
    hand.move_to(130, 110)
    world.step(2)
    for body, (x, y) in zip(bodies, before, strict=True):
        assert body.position == pytest.approx((x + 30, y - 10), abs=0.03)
        assert not any(body.collider.intersects(b.collider) for b in bodies if b != body)


def test_power_and_spin_are_stored_and_the_aim_is_that_of_the_release():
    world = yard()
    hand, body = holding(world, throw_speed=(100, 300), charge_ticks=10)
    hand.charge()
    world.step(5)
    hand.prime(spin=3)
    world.step(50)
    arc = hand.preview_arc((-1, 0))
    hand.release_next((-1, 0))
    world.step()
    assert body.velocity == pytest.approx((-200, GRAVITY_PER_TICK), abs=0.01)
    assert body.spin == pytest.approx(3) and body.center_of_mass == pytest.approx(arc[1], abs=0.01)


@pytest.mark.parametrize("collide", [True, False])
def test_collisions_of_a_primed_body_can_be_off_until_it_leaves(collide):
    world = yard()
    hand, body = holding(world, side=16)
    hand.prime(mode="pinned", collide=collide, impulse=0)
    falling = crate(world, (100, 60))
    world.step(120)
    assert falling.position[1] == pytest.approx(88 if collide else FLOOR - 4, abs=1)
    hand.release_next((0, 1))
    assert kinds(world.step(60), "impact") and FLOOR - 20 < body.position[1] < FLOOR


def test_slots_stay_in_order_as_entries_leave():
    world = yard()
    hand = world.add_hand((100, 100))
    a, b, c, d, e, f = prime_crates(world, hand, 6)
    world.step(20)
    hand.release(c, (0, -1))
    e.remove()
    world.step()
    assert hand.primed == [a, b, d, f]
    hand.pick_back(b)
    hand.release_next((-1, 0))
    world.step(20)
    assert (hand.primed, hand.held, b.position) == ([d, f], b, (100, 100))
    hand.prime()
    world.step()
    assert hand.primed == [d, f, b]
    hand.pick_back()
    world.step()
    assert (hand.primed, hand.held) == ([d, f], b)


def test_a_primed_body_can_be_returned_to_a_store():
    world = yard()
    hand, parcel = holding(world, payload={"gold": 50})
    hand.prime()
    world.step()
    (block,) = prime_crates(world, hand, 1)
    store = world.add_storehouse(pc.Rect(110, 100, 10, 10), capacity=46)
    census = world.census()
    hand.stow(store)
    hand.stow(store, parcel)
    assert len(kinds(world.step(), "deposited")) == 2
    assert store.contents == {"gold": 30, "wood": 16} and not block.alive
    assert hand.primed == [parcel] and parcel.payload == {"gold": 20} and world.census() == census
