"""A body that a hand moves pushes other bodies, or stops at them."""

import numpy as np
import pytest

import pixelcore as pc
from body_rig import block, grounded
from machine_rig import disc


def holding(world, mask, at, **traits):
    body, hand = world.spawn(mask, at), world.add_hand(at, **traits)
    hand.grab(body)
    world.step()
    return hand, body


def drag(world, hand, body, goal, speed):
    """Gives the deepest that the body got into any other, as a share of that one's area."""
    start, worst = hand.position, 0.0
    steps = int(np.hypot(*np.subtract(goal, start)) / speed) + 1
    for place in [*np.linspace(start, goal, steps + 1), *[goal] * 20]:
        hand.move_to(*place)
        world.step()
        ours = body.collider
        for theirs in (other.collider for other in world.bodies if other != body):
            worst = max(worst, ours.intersection(theirs).area / theirs.area)
    return worst


@pytest.mark.parametrize("speed", [0.7, 5, 200])
@pytest.mark.parametrize("stack", [1, 3])
@pytest.mark.parametrize("material", ["wood", "gold"])
def test_it_stops_on_bodies_that_the_floor_holds_up(speed, stack, material):
    world = grounded(100)
    crates = [world.spawn(block(8, 8), (50, 106 - 8 * n), material=material) for n in range(stack)]
    hand, ram = holding(world, block(20, 12), (50, 70))
    assert drag(world, hand, ram, (50, 118), speed) < 0.15
    assert ram.position[1] == pytest.approx(104 - 8 * stack, abs=1)
    assert crates[0].position == pytest.approx((50, 106), abs=1)
    world.step(90)
    assert world.stats.awake_bodies == 0


@pytest.mark.parametrize("speed", [1, 4])
@pytest.mark.parametrize("mask", [block(10, 10), disc(5)], ids=["crates", "balls"])
def test_it_pushes_a_row_along_until_that_jams_at_a_wall(speed, mask):
    world = grounded(140)
    row = [world.spawn(mask, (x, 105)) for x in (50, 70)]
    hand, ram = holding(world, block(12, 16), (20, 101.5))
    assert drag(world, hand, ram, (139, 101.5), speed) < 0.25
    assert all(ram.position[0] < body.position[0] < 136 for body in row)
    assert 112 < ram.position[0] < 125


@pytest.mark.parametrize("speed", [1, 200])
@pytest.mark.parametrize("how", ["kinematic", "welded", "held", "pinned"])
def test_it_stops_at_a_body_that_cannot_be_pushed(speed, how):
    world = grounded()
    if how in ("held", "pinned"):
        other, post = holding(world, block(10, 40), (100, 50))
        if how == "pinned":
            other.prime(mode="pinned")
    else:
        post = world.spawn(block(10, 40), (100, 50), kinematic=how == "kinematic")
        if how == "welded":
            world.join(post, None, pc.Weld((100, 50)))
    hand, ram = holding(world, block(8, 8), (60, 50))
    drag(world, hand, ram, (150, 50), speed)
    # A weld stretches.
    assert ram.position[0] == pytest.approx(
        post.position[0] - 9, abs=1.5 if how == "welded" else 0.4
    )
    assert post.position[0] < 103
    drag(world, hand, ram, (60, 50), speed)
    assert ram.position == pytest.approx((60, 50), abs=0.1)


def test_it_stops_at_a_parked_payload():
    world = grounded()
    sack = world.spawn(block(10, 10), (80, 105), payload={"grain": 5})
    hand, ram = holding(world, block(8, 8), (50, 105), interaction_radius=1)
    world.step(120)
    assert sack.detail == 2
    assert drag(world, hand, ram, (120, 105), 200) < 0.1
    assert (ram.position[0], sack.position[0]) == pytest.approx((71, 80), abs=0.4)


@pytest.mark.parametrize("collide", [True, False])
def test_a_primed_body_stops_only_if_it_collides(collide):
    world = grounded()
    world.spawn(block(6, 100), (100, 55), kinematic=True)
    hand, stone = holding(world, block(6, 6), (50, 60))
    hand.prime(collide=collide)
    drag(world, hand, stone, (170, 60), 3)
    assert (stone.position[0] < 95) == collide


def test_it_passes_through_its_holder_and_its_group():
    world = grounded()
    player = world.spawn(block(10, 20), (80, 100), kinematic=True)
    world.spawn(block(10, 20), (110, 100), kinematic=True, group="team")
    ram, hand = (
        world.spawn(block(6, 6), (50, 100), group="team"),
        world.add_hand((50, 100), holder=player),
    )
    hand.grab(ram)
    world.step()
    drag(world, hand, ram, (150, 100), 4)
    assert ram.position[0] == pytest.approx(150, abs=0.1)
