import numpy as np
import pytest

import pixelcore as pc
from body_rig import kinds
from hand_rig import FLOOR, crate, holding, worth, yard


def test_capacity_and_accepted_resources():
    world = yard()
    house = world.add_storehouse(pc.Rect(0, 0, 20, 20), capacity=100, accepts=["Wood", "gold"])
    assert [house.deposit(name, 60) for name in ("stone", "WOOD", "gold", "gold")] == [0, 60, 40, 0]
    assert [house.withdraw(name, 50) for name in ("gold", "Gold", "wood")] == [40, 0, 50]
    assert house.contents == {"wood": 10} and world.stores == [house]
    assert (house.kind, house.capacity, house.accepts) == ("storehouse", 100, ("gold", "wood"))


def test_quality_is_a_mean_and_tiers_stay_apart():
    pile = yard().add_pile((0, 0), {})
    pile.deposit("ore", 30, quality=0.2)
    pile.deposit("ore", 10, quality=1.0)
    pile.deposit("ore", 40, quality=0.6, tier=3)
    assert pile.quality("ore") == 0.5 and pile.quality("gold") == 0
    assert pile.withdraw("ore", 5, tier=3) == 5 and pile.withdraw("ore", 30) == 30
    assert pile.lots == [pc.Lot("ore", 10, 0.4), pc.Lot("ore", 35, 0.6, 3)]


def test_the_census_counts_each_unit_once_and_no_payloads_pixels():
    world = pc.World(100, 100)
    world.fill(pc.Rect(0, 98, 2, 2), "sand")
    world.add_pile((50, 50), {"Sand": 100, "gold": 7})
    crate(world, (20, 20), payload={"sand": 1000})
    world.add_hand((50, 50)).siphon("stores")
    world.step()
    assert world.census() == {"sand": 1104, "gold": 7}
    assert (world.count("SAND"), world.count("gold"), world.count("wood")) == (1104, 7, 0)


def test_a_pile_becomes_one_body_and_lands_as_a_pile_with_each_resource_apart():
    world = yard()
    lots = [pc.Lot("gold", 7, 0.333, 1), pc.Lot("wood", 90, 0.9)]
    pile, hand = world.add_pile((50, FLOOR), lots), world.add_hand((50, FLOOR - 15))
    census = world.census()
    hand.grab()
    world.step()
    assert not pile.alive and world.bodies == [hand.held] and hand.held.lots == lots
    assert world.census() == census
    hand.throw((1, -1), impulse=200 * hand.held.mass)
    (event,) = kinds(world.step(120), "piled")
    (landed,) = world.stores
    assert landed.lots == lots and world.bodies == [] and world.census() == census
    assert event.point == landed.position == (pytest.approx(170, abs=8), FLOOR)


def test_what_is_carried_becomes_a_body_and_joins_a_pile():
    world = yard()
    pile = world.add_pile((100, FLOOR), {"wood": 100})
    hand = world.add_hand((105, FLOOR - 20))
    hand.siphon("stores")
    world.step(3)
    hand.siphon(None)
    hand.grab()
    world.step()
    assert hand.held.payload == {"wood": 30} and hand.carried == {}
    hand.drop()
    world.step(60)
    assert world.stores == [pile] and pile.contents == {"wood": 100}


@pytest.mark.parametrize("speed", [200, 6000])
@pytest.mark.parametrize("capacity", [None, 30])
def test_a_storehouse_takes_what_it_can_and_the_rest_stays_a_payload(speed, capacity):
    world = yard()
    house = world.add_storehouse(pc.Rect(150, FLOOR - 60, 10, 60), capacity=capacity)
    hand, body = holding(world, (100, FLOOR - 45), payload=[pc.Lot("gold", 100, 0.777)])
    before = worth(world)
    hand.throw((1, 0), impulse=speed * body.mass)
    assert len(kinds(world.step(200), "deposited")) == 1
    assert world.stores == [house] and house.contents == {"gold": capacity or 100}
    assert [body.payload for body in world.bodies] == ([{"gold": 70}] if capacity else [])
    assert worth(world) == before


def test_a_payload_flies_past_a_storehouse_that_refuses_it_and_out_of_its_own():
    world = yard()
    own = world.add_storehouse(pc.Rect(60, 120, 42, 60))
    choosy = world.add_storehouse(pc.Rect(130, 120, 10, 60), accepts=["wood"])
    hand, body = holding(world, (100, 130), payload={"gold": 5})
    hand.throw((1, 0), impulse=200 * body.mass)
    world.step(90)
    assert [store.contents for store in world.stores] == [{}, {}, {"gold": 5}]
    assert world.stores[:2] == [own, choosy]


def test_a_destroyed_payload_spills_to_a_pile_on_the_ground():
    world = yard()
    hand, body = holding(world, payload={"gold": 5})
    world.erase(pc.Circle(100, 100, 10))
    assert not body.alive and hand.held is None
    assert [(pile.position, pile.contents) for pile in world.stores] == [
        ((100, FLOOR), {"gold": 5})
    ]


def test_a_payloads_pixels_never_become_matter():
    world = yard()
    _, body = holding(world, payload={"gold": 5})
    census = world.census()
    world.heat(pc.Rect(97, 97, 3, 3), 900)
    world.erase(pc.Rect(102, 90, 1, 20))
    world.step(300)
    assert world.census() == census and body.alive


@pytest.mark.parametrize("name", ["material", "heat", "'; DROP TABLE x;--", "木\n\0", "\ud800"])
def test_resource_names_stay_text(name, tmp_path):
    world = yard()
    world.add_storehouse(pc.Rect(90, 90, 20, 20), accepts=[name]).deposit(name, 50)
    hand, _ = holding(world, payload={name: 1})
    hand.siphon("stores", only=name)
    world.step(2)
    world.render()
    world.save(tmp_path / "w.pxw")
    with pc.World.open(tmp_path / "w.pxw") as opened:
        assert opened.checksum() == world.checksum() and opened.count(name) == 51


def _changed(world, change):
    before = world.render()
    change()
    return int((world.render() != before).any(axis=2).sum())


def test_stores_are_drawn_to_show_how_full_they_are():
    world = yard()
    house = world.add_storehouse(pc.Rect(20, 140, 30, 40), capacity=100)
    empty = world.render()
    shown = []
    for _ in range(4):
        house.deposit("gold", 25)
        shown.append((world.render() != empty).any(axis=2).sum())
    assert np.diff([0, *shown]) == pytest.approx(shown[-1] / 4, rel=0.15)
    small = _changed(world, lambda: world.add_pile((100, FLOOR), {"wood": 10}))
    assert 0 < 4 * small < _changed(world, lambda: world.add_pile((200, FLOOR), {"wood": 1000}))


def test_flying_chunks_are_only_drawn():
    world = yard()
    world.add_pile((100, FLOOR), {"gold": 10**6})
    hand = world.add_hand((100, 130), reach=60)
    hand.siphon("stores")
    cells = world.read()
    assert _changed(world, lambda: world.step(20)) > 10
    checksum = world.checksum()
    assert np.array_equal(world.render(), world.copy().render()) and world.checksum() == checksum
    assert np.array_equal(world.read(), cells) and world.bodies == []


def test_exactly_the_stores_in_reach_are_drained():
    world, random = yard(physics=None), np.random.default_rng(0)
    hand = world.add_hand((-7.5, 3.25), reach=70, store_budget=1000)
    hand.siphon("stores")
    for _ in range(3):
        expected = []
        for x, y, width, height in random.uniform([-400, -400, 0, 0], [200, 200, 1, 1], (100, 4)):
            size = random.choice([0, 12, 60, 400])
            rect = pc.Rect(x, y, width * size, height * size)
            store = world.add_storehouse(rect) if size else world.add_pile((x, y), {})
            store.deposit("ore", 1)
            nearest = np.clip(hand.position, (x, y), (x + rect.width, y + rect.height))
            expected.append((store, np.hypot(*(nearest - hand.position)) > 70))
        world.step()
        assert all(bool(store.contents) == untouched for store, untouched in expected)
    assert hand.carried["ore"] > 20
