import numpy as np
import pytest

import pixelcore as pc
from body_rig import kinds
from hand_rig import crate, holding, prime_crates


def _plain(rect, materials, seed):
    rows = np.arange(rect.y, rect.y + rect.height)[:, None]
    return np.where(rows >= 40, materials["bedrock"].id, 0).repeat(int(rect.width), axis=1)


def _world(x=0, **options):
    world = pc.World.infinite(_plain, window=(384, 256), **options)
    world.focus(x, 0)
    return world


def _laden(world, x):
    hand = world.add_hand((x, 0))
    orbiting = prime_crates(world, hand, 3)
    hand.move_to(x, 20)
    (pinned,) = prime_crates(world, hand, 1, mode="pinned")
    held = crate(world, (x, 20), payload=[pc.Lot("gold", 9, 0.25, 1)])
    hand.grab(held)
    hand.move_to(x, 20)
    world.step(30)
    return hand, held, orbiting, pinned


@pytest.mark.parametrize("x", [0, 100_000_000, -100_000_000])
def test_a_pile_is_thrown_into_a_storehouse_anywhere(x):
    world = _world(x)
    world.fill(pc.Rect(x, 36, 4, 4), "sand")
    world.add_pile((x, 40), {"gold": 20})
    house, hand = world.add_storehouse(pc.Rect(x + 90, 10, 30, 30)), world.add_hand((x, 25))
    hand.siphon("cells")
    hand.grab()
    world.step(3)
    arc = hand.preview_arc((1, -1), impulse=200 * hand.held.mass)
    body = hand.held
    hand.throw((1, -1), impulse=200 * body.mass)
    world.step(20)
    assert body.center_of_mass == pytest.approx(arc[20], abs=0.05, rel=0)
    world.step(60)
    assert house.contents == {"gold": 20} and hand.carried == {"sand": 16}
    drawn = world.render(house.rect)
    house.remove()
    assert (world.render(pc.Rect(x + 90, 10, 30, 30)) != drawn).any(axis=2).mean() > 0.8


@pytest.mark.parametrize("start", [0, -100_000_000])
def test_held_and_primed_bodies_go_on_a_walk(start):
    world = _world(start)
    hand, held, orbiting, pinned = _laden(world, start)
    pin = pinned.position
    for x in (*range(start, start + 700, 10), *range(start + 700, start - 1, -10)):
        hand.move_to(x, 20)
        world.focus(x, 0)
        world.step()
        assert held.position == pytest.approx((x, 20), abs=0.03, rel=0)
        assert all(abs(body.position[0] - x) < 20 for body in orbiting)
    world.step(100)
    assert (hand.held, hand.primed, pinned.position) == (held, [*orbiting, pinned], pin)
    hand.release_all((0, -1))
    assert len(kinds(world.step(), "thrown")) == 4


def test_a_hand_that_is_left_behind_keeps_everything_through_a_save(tmp_path):
    with _world(path=tmp_path / "w.pxw") as world:
        hand, *_ = _laden(world, 0)
        before = [(body.id, body.position, body.lots) for body in (hand.held, *hand.primed)]
        world.focus(5000, 0)
        hand.throw((1, 0))
        hand.release_all((1, 0))
        assert [event.kind for event in world.step(50)] == ["rejected"] * 2
    with pc.World.open(tmp_path / "w.pxw", generator=_plain) as world:
        world.focus(0, 0)
        world.step(100)
        (hand,) = world.hands
        for body, (id_, position, lots) in zip((hand.held, *hand.primed), before, strict=True):
            assert (body.id, body.position, body.lots) == (id_, pytest.approx(position), lots)


def test_a_body_that_is_not_loaded_can_be_dropped():
    world = _world()
    hand, body = holding(world, (0, 0))
    world.focus(5000, 0)
    hand.drop()
    world.step()
    world.focus(0, 0)
    world.step(90)
    assert hand.held is None and body.position[1] == pytest.approx(36, abs=0.6)


def test_a_body_that_does_not_persist_leaves_the_hand_with_the_window():
    world = _world()
    hand = world.add_hand((0, 0))
    hand.grab(crate(world, (0, 0), persist=False))
    world.step()
    world.focus(5000, 0)
    assert hand.held is None
