import math

import pytest

import pixelcore as pc
from hand_rig import FLOOR, crate, holding, prime_crates, yard


class Scene:
    def __init__(self):
        self.world = world = yard(history=100)
        self.full, self.held = holding(world, (200, 100), queue_size=1)
        self.full.prime(mode="pinned")
        world.step()
        self.primed, self.held = self.held, crate(world, (200, 100))
        self.full.grab(self.held)
        self.empty = world.add_hand((50, FLOOR - 30))
        self.fixed = crate(world, (50, FLOOR - 10), 20, pickable=False)
        self.far, self.dead = crate(world, (120, FLOOR - 4)), crate(world, (20, 20))
        self.dead.remove()
        self.far_pile = world.add_pile((300, FLOOR), {"gold": 1})
        self.empty_pile = world.add_pile((50, FLOOR - 30), {})
        self.house = world.add_storehouse(pc.Rect(30, 90, 180, 50), capacity=3)
        world.step(2)


REJECTED = [
    ("nothing is in reach", lambda s: s.empty.grab()),
    ("dead", lambda s: s.empty.grab(s.dead)),
    ("not pickable", lambda s: s.empty.grab(s.fixed)),
    ("not pickable", lambda s: s.empty.grab(s.house)),
    ("out of reach", lambda s: s.empty.grab(s.far)),
    ("out of reach", lambda s: s.empty.grab(s.far_pile)),
    ("pile is empty", lambda s: s.empty.grab(s.empty_pile)),
    ("already held", lambda s: s.empty.grab(s.held)),
    ("already held", lambda s: s.empty.grab(s.primed)),
    ("carries nothing", lambda s: s.empty.grab("carried")),
    ("hand is full", lambda s: s.full.grab()),
    ("hand is full", lambda s: s.full.pick_back()),
    ("hand is empty", lambda s: s.empty.drop()),
    ("hand is empty", lambda s: s.empty.charge()),
    ("hand is empty", lambda s: s.empty.throw((1, 0))),
    ("hand is empty", lambda s: s.empty.prime()),
    ("queue is full", lambda s: s.full.prime()),
    ("nothing is primed", lambda s: s.empty.release_next((1, 0))),
    ("nothing is primed", lambda s: s.empty.release_all((1, 0))),
    ("nothing is primed", lambda s: s.empty.pick_back()),
    ("not primed", lambda s: s.empty.release(s.primed, (1, 0))),
    ("not primed", lambda s: s.full.release(s.dead, (1, 0))),
    ("will not take", lambda s: s.full.stow(s.house)),
    ("out of reach", lambda s: s.full.stow(s.far_pile)),
    ("carries no sand", lambda s: s.empty.pour("sand")),
]


@pytest.mark.parametrize(("reason", "command"), REJECTED)
def test_a_command_that_cannot_apply_is_rejected_and_changes_nothing(reason, command):
    scene, twin = Scene(), Scene()
    command(scene)
    (event,) = scene.world.step()
    assert event.kind == "rejected" and reason in event.reason
    twin.world.step()
    assert scene.world.checksum() == twin.world.checksum()


BAD = [
    (ValueError, "x", lambda s: s.full.move_to(math.nan, 0)),
    (ValueError, "y", lambda s: s.full.move_to(0, 2**31)),
    (TypeError, "target must be a Body", lambda s: s.empty.grab(3)),
    (ValueError, "another world", lambda s: s.empty.grab(crate(yard(), (9, 9)))),
    (ValueError, "direction", lambda s: s.full.throw((0, 0))),
    (TypeError, "aim", lambda s: s.full.release_next(None)),
    (ValueError, "impulse", lambda s: s.full.throw((1, 0), impulse=-1)),
    (ValueError, "aim", lambda s: s.full.preview_arc((math.inf, 0))),
    (ValueError, "did you mean 'pinned'", lambda s: s.full.prime(mode="pined")),
    (ValueError, "did you mean 'cells'", lambda s: s.full.siphon("cell")),
    (ValueError, "only=", lambda s: s.full.siphon("bodies", only="sand")),
    (KeyError, "did you mean 'sand'", lambda s: s.full.pour("snad")),
    (ValueError, "air", lambda s: s.full.pour("air")),
    (ValueError, "reach", lambda s: s.world.add_hand((0, 0), reach=-1)),
    (ValueError, "throw_speed", lambda s: s.world.add_hand((0, 0), throw_speed=(9, 1))),
    (ValueError, "holder", lambda s: s.world.add_hand((0, 0), holder=s.dead)),
    (TypeError, "Rect", lambda s: s.world.add_storehouse((0, 0, 9, 9))),
    (ValueError, "width", lambda s: s.world.add_storehouse(pc.Rect(0, 0, 10**6, 9))),
    (TypeError, "accepts", lambda s: s.world.add_storehouse(pc.Rect(0, 0, 9, 9), accepts=3)),
    (TypeError, "contents", lambda s: s.world.add_pile((0, 0), ["wood"])),
    (ValueError, "whole", lambda s: s.world.add_pile((0, 0), {"wood": 1.5})),
    (ValueError, "at most", lambda s: s.world.add_pile((0, 0), {"wood": 10**12})),
    (ValueError, "amount", lambda s: s.house.deposit("wood", -1)),
    (ValueError, "quality", lambda s: s.house.deposit("wood", 1, quality=math.nan)),
    (ValueError, "name", lambda s: s.house.deposit("", 1)),
    (TypeError, "name", lambda s: s.house.withdraw(7, 1)),
    (TypeError, "payload", lambda s: crate(s.world, (9, 9), payload="gold")),
]


@pytest.mark.parametrize(("kind", "words", "call"), BAD)
def test_a_bad_argument_raises_at_the_call(kind, words, call):
    scene = Scene()
    checksum = scene.world.checksum()
    with pytest.raises(kind, match=words) as caught:
        call(scene)
    assert isinstance(caught.value, pc.PixelcoreError) and scene.world.checksum() == checksum


def test_a_body_from_a_dropped_future_is_not_mistaken_for_its_successor():
    world = yard(history=10)
    hand, start = world.add_hand((100, 100)), world.moment
    ghost = crate(world, (100, 100))
    world.seek(start)
    assert crate(world, (100, 100)).id == ghost.id
    hand.grab(ghost)
    assert [event.kind for event in world.step()] == ["rejected"]


def test_extreme_arguments_are_harmless():
    world = yard()
    hand = world.add_hand((100, 100), reach=16384, cell_budget=2**30)
    first, second = prime_crates(world, hand, 2, impulse=1e100, spin=1e300)
    hand.siphon("cells")
    hand.release_next((1e308, -1e308))
    hand.pick_back()
    hand.throw((5e-324, 0), impulse=1e100, point=(2**30, -(2**30)))
    hand.move_to(-(2**30), 2**30)
    world.step(30)
    assert world.count("wood") == 32 and first.alive and second.alive
