"""Three hands give random commands. Nothing may be lost, and any moment must come back exactly."""

import random
from collections import Counter

import pytest

import pixelcore as pc
from body_rig import kinds
from hand_rig import FLOOR, crate, worth, yard

BUDGET = 5
VERBS = {
    "move": 8,
    "grab": 5,
    "grab_any": 2,
    "grab_carried": 1,
    "drop": 1,
    "charge": 2,
    "throw": 2,
    "prime": 3,
    "release_next": 1,
    "release": 1,
    "release_all": 0.3,
    "pick_back": 1,
    "stow": 0.1,
    "siphon": 2,
    "pour": 1,
}


def _scene(**options):
    world = yard(200, seed=3, **options)
    world.max_active_items = 6
    world.fill(pc.Rect(20, FLOOR - 12, 30, 12), "sand")
    world.fill(pc.Rect(100, FLOOR - 30, 3, 30), "bedrock")
    for n in range(8):
        crate(world, (60 + 16 * n, 120), 5 + n % 3, material="metal", pickable=n != 3)
        lots = [pc.Lot("gold", 90 + n, 0.1 * n + 0.013, n % 2), pc.Lot("sand", 31, 0.77)]
        world.add_pile((15 + 24 * n, FLOOR), lots)
    world.add_storehouse(pc.Rect(150, FLOOR - 20, 20, 20), capacity=150, accepts=["gold"])
    world.add_storehouse(pc.Rect(60, FLOOR - 20, 20, 20)).deposit("wool", 300, quality=0.501)
    budgets = {"store_budget": BUDGET, "cell_budget": BUDGET, "body_budget": 2}
    for x in (40, 100, 160):
        world.add_hand((x, 160), queue_size=4, interaction_radius=50, **budgets)
    return world


def _command(world, dice):
    hand = dice.choice(world.hands)
    aim = dice.uniform(-1, 1), dice.uniform(-1, 0.5)
    body = dice.choice(hand.primed or world.bodies or [None])
    match dice.choices(list(VERBS), list(VERBS.values()))[0]:
        case "move":
            x, y = hand.position
            hand.move_to(
                (x + dice.uniform(-20, 20)) % 200, 130 + (y + dice.uniform(-9, 9) - 130) % 55
            )
        case "grab_any":
            hand.grab(dice.choice([*world.bodies, *world.stores]))
        case "grab_carried":
            hand.grab("carried")
        case "throw":
            hand.throw(dice.choice([aim, None]), impulse=dice.choice([None, 4000]))
        case "prime":
            hand.prime(mode=dice.choice(["orbit", "pinned"]), spin=aim[0], collide=aim[1] < 0)
        case "release_next" | "release_all" as verb:
            getattr(hand, verb)(aim)
        case "release":
            hand.release(body, aim) if body else hand.release_next(aim)
        case "stow":
            hand.stow(dice.choice(world.stores))
        case "siphon":
            hand.siphon(dice.choice(["bodies", "stores", "cells", None]))
        case "pour":
            hand.pour(dice.choice(["sand", None]))
        case verb:
            getattr(hand, verb)()


def _play(world, dice, ticks):
    for _ in range(ticks):
        for _ in range(4):
            _command(world, dice)
        yield


def test_ten_thousand_commands_lose_nothing():
    world, seen = _scene(), Counter()
    census, quality = world.census(), worth(world)
    for _ in _play(world, random.Random(1), 2500):
        carried = [sum(hand.carried.values()) for hand in world.hands]
        events = world.step()
        seen.update(event.kind for event in events)
        assert world.census() == census
        now = worth(world)
        assert all(now[key] == quality[key] for key in quality if key[0] in ("gold", "wool"))
        kept = [body for hand in world.hands for body in (hand.held, *hand.primed) if body]
        assert len(kept) == len(set(kept)) and all(body.alive for body in kept)
        assert sum(body.payload is not None for body in kept) <= 6
        for hand, before in zip(world.hands, carried, strict=True):
            change = sum(hand.carried.values()) - before
            assert change <= BUDGET and len(hand.primed) <= 4
            assert change >= -BUDGET or kinds(events, "grabbed")
    common = ("grabbed", "thrown", "primed", "dropped", "deposited", "piled", "rejected")
    assert min(seen[kind] for kind in common) >= 20, seen


@pytest.mark.parametrize("physics", ["box2d3", "box2d2"])
def test_any_tick_can_be_rewound_to(physics):
    world, dice = _scene(history=400, physics=physics), random.Random(2)
    checksums, situations = {}, {}
    for _ in _play(world, dice, 340):
        checksums[world.tick] = world.checksum()
        world.step()
        flying = [body for body in world.bodies if body.payload and body.velocity[1] > 50]
        for name, holds in {
            "charging": any(hand.power for hand in world.hands),
            "siphoning": any(hand.siphoning and hand.carried for hand in world.hands),
            "flying": flying,
        }.items():
            if holds and world.tick < 340:
                situations[name] = world.tick
    end = world.checksum()
    assert len(situations) == 3
    for tick in (*situations.values(), 299, 300, 301, *dice.sample(range(340), 2)):
        world.seek(tick)
        assert world.checksum() == checksums[tick]
        world.seek(340)
        assert world.checksum() == end


def test_a_save_at_any_tick_goes_on_the_same(tmp_path):
    world, dice = _scene(), random.Random(3)
    for number in range(12):
        for _ in _play(world, dice, 7):
            world.step()
        _command(world, dice)
        world.save(tmp_path / f"{number}.pxw")
        with pc.World.open(tmp_path / f"{number}.pxw") as opened:
            assert opened.checksum() == world.checksum()
            for each in (world, opened):
                for _ in _play(each, random.Random(number), 25):
                    each.step()
            assert opened.checksum() == world.checksum()


def test_looking_changes_nothing():
    watched, unwatched = _scene(), _scene()
    runs = (_play(world, random.Random(4), 150) for world in (watched, unwatched))
    for _ in zip(*runs, strict=True):
        for hand in watched.hands:
            hand.preview_arc((1, -1))
        watched.render()
        watched.step()
        unwatched.step()
    assert watched.checksum() == unwatched.checksum()
