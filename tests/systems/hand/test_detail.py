import pytest

import pixelcore as pc
from body_rig import kinds
from hand_rig import FLOOR, crate, holding, yard


def _parcels(world, count, first=10):
    bodies = [crate(world, (first + 7 * n, FLOOR - 2), 4, payload={"ore": 1}) for n in range(count)]
    world.step(120)
    return bodies


def _simulated(world, bodies):
    """Those that fall when the floor goes."""
    world.erase(pc.Rect(0, FLOOR, world.window.width, 10))
    world.step(10)
    return [body for body in bodies if body.position[1] > FLOOR]


def test_the_four_tiers():
    world = yard(640)
    near, far = _parcels(world, 1, 100) + _parcels(world, 1, 500)
    hand, held = holding(world, payload={"ore": 1})
    plain = crate(world, (600, FLOOR - 4))
    piles = world.add_pile((110, FLOOR), {"ore": 1}), world.add_pile((400, FLOOR), {"ore": 1})
    house = world.add_storehouse(pc.Rect(0, 0, 9, 9))
    world.step(120)
    things = (held, plain, near, far, *piles, house)
    assert [thing.detail for thing in things] == [0, 0, 1, 2, 1, 2, 3]
    assert _simulated(world, [near, far, plain]) == [near, plain] and hand.held == held


def test_far_payloads_come_back_unchanged():
    world = yard(640)
    hand = world.add_hand((50, 150))
    bodies = _parcels(world, 5)
    seen = [(body.position, body.angle, body.lots, body.image().tobytes()) for body in bodies]
    for x in (600, 50):
        hand.move_to(x, 150)
        world.step(400)
        assert world.stats.awake_bodies == 0
    for body, (position, angle, *rest) in zip(bodies, seen, strict=True):
        assert (*body.position, body.angle) == pytest.approx((*position, angle), abs=0.01)
        assert [body.lots, body.image().tobytes()] == rest
    assert _simulated(world, bodies) == bodies


def test_a_parked_payload_falls_when_a_hand_finds_its_ground_gone():
    world = yard(640)
    hand = world.add_hand((600, 150))
    bodies = _parcels(world, 1)
    assert _simulated(world, bodies) == []
    hand.move_to(20, 150)
    assert kinds(world.step(60), "piled")


@pytest.mark.parametrize("cap", [None, 7])
def test_the_cap_keeps_the_nearest(cap):
    world = yard(640)
    if cap:
        world.max_active_items = cap
    world.add_hand((0, FLOOR), interaction_radius=1000)
    bodies = _parcels(world, 80)
    assert _simulated(world, bodies) == bodies[: cap or 50]


def test_held_primed_and_flying_payloads_are_never_demoted():
    world = yard(640)
    world.max_active_items = 1
    hand, pinned = holding(world, (20, 50), payload={"ore": 1}, interaction_radius=10)
    hand.prime(mode="pinned", impulse=0)
    flying = [crate(world, (300 + 20 * n, 20), payload={"ore": 1}) for n in range(5)]
    hand.move_to(100, FLOOR)
    world.step(20)
    assert [body.detail for body in (pinned, *flying)] == [0] * 6
    hand.grab(world.add_pile((100, FLOOR), {"ore": 9}))
    assert "too many" in kinds(world.step(), "rejected")[0].reason
    hand.release_next((0, 1))
    assert len(kinds(world.step(120), "piled")) == 6


def test_a_parked_payload_answers_to_an_impulse():
    world = yard(640)
    world.add_hand((600, 150))
    (body,) = _parcels(world, 1)
    body.apply_impulse((0, -100 * body.mass))
    world.step()
    assert body.velocity == pytest.approx((0, -94), abs=0.1)
