import pytest

import pixelcore as pc
from hand_rig import FLOOR, crate, holding, yard
from pixelcore import _native


def test_a_body_is_drawn_in_and_grabbed():
    world = yard()
    body, too_far = crate(world, (130, FLOOR - 4)), crate(world, (200, FLOOR - 4))
    hand = world.add_hand((100, FLOOR - 35))
    hand.siphon("bodies")
    world.step()
    assert hand.held is None and body.velocity[0] < 0
    world.step(60)
    assert hand.held == body and body.position == hand.position
    assert too_far.position[0] == pytest.approx(200, abs=0.01)
    hand.throw((-1, -1), impulse=300 * body.mass)
    world.step(30)
    assert hand.held is None


def test_only_the_budget_of_bodies_is_pulled():
    world = yard()
    bodies = [crate(world, (135, 76 + 6 * n), 4) for n in range(9)]
    hand = world.add_hand((100, 100), body_budget=3)
    hand.siphon("bodies")
    world.step()
    assert [body for body in bodies if body.velocity[0]] == bodies[3:6]


def test_stores_are_drained_nearest_first_within_the_budget():
    world = yard()
    house = world.add_storehouse(pc.Rect(115, 90, 60, 60))
    house.deposit("gold", 100, quality=0.5, tier=2)
    pile, far = world.add_pile((105, 100), {"wood": 10}), world.add_pile((60, 100), {"wood": 10})
    hand = world.add_hand((100, 100), store_budget=7, capacity=25)
    hand.siphon("stores")
    world.step()
    assert hand.carried == {"wood": 7}
    world.step()
    assert hand.carried == {"wood": 10, "gold": 4} and not pile.alive and pile.contents == {}
    world.step(10)
    assert hand.lots == [pc.Lot("gold", 15, 0.5, 2), pc.Lot("wood", 10)]
    assert house.contents == {"gold": 85} and far.contents == {"wood": 10}


def test_one_resource_can_be_chosen_and_none_stops():
    world = yard()
    world.add_pile((100, 100), {"coal": 50, "wood": 50})
    hand = world.add_hand((100, 100))
    hand.siphon("stores", only="WOOD")
    world.step(2)
    hand.siphon(None)
    world.step(2)
    assert hand.carried == {"wood": 20} and hand.siphoning is None


@pytest.mark.parametrize("material", ["sand", "water"])
def test_cells_are_sucked_up_and_poured_back(material):
    world = yard()
    world.fill(pc.Rect(95, FLOOR - 10, 10, 10), material)
    hand = world.add_hand((100, FLOOR - 12), reach=40, cell_budget=12)
    census = world.census()
    hand.siphon("cells")
    for tick in range(1, 12):
        world.step()
        assert hand.carried == {material: min(12 * tick, 100)} and world.census() == census
    assert hand.lots == [pc.Lot(material, 100, 1.0)]
    hand.move_to(250, 100)
    hand.pour(material)
    world.step()
    assert hand.carried == {material: 88}
    world.step(20)
    assert hand.pouring is None and world.census() == census


def test_nothing_is_sucked_or_poured_through_a_wall():
    world = yard()
    world.fill(pc.Rect(90, 100, 21, FLOOR - 100), "bedrock")
    world.erase(pc.Rect(91, 170, 3, 2))
    world.fill(pc.Rect(80, 170, 10, 10), "sand")
    world.add_pile((92, 171), {"water": 50})
    hand = world.add_hand((92, 171))
    hand.siphon("cells")
    world.step(5)
    assert hand.carried == {}
    hand.siphon("stores")
    world.step(5)
    hand.pour("water")
    world.step(20)
    assert hand.carried == {"water": 44} and hand.pouring == "water"


def test_gas_is_taken_only_by_name_and_a_full_hand_still_siphons():
    world = yard()
    hand, _ = holding(world)
    world.fill(pc.Rect(106, 100, 4, 4), "steam")
    hand.siphon("cells")
    world.step()
    assert hand.carried == {}
    hand.siphon("cells", only="steam")
    world.step()
    assert hand.carried == {"steam": 16}


def test_a_siphon_that_finds_nothing_rests_until_something_in_reach_changes(monkeypatch):
    world = pc.World(400, 300)
    world.fill(pc.Rect(330, 250, 40, 50), "bedrock")
    world.fill(pc.Rect(340, 260, 4, 4), "water")
    hand = world.add_hand((100, 100), reach=400)
    hand.siphon("cells")
    world.step(30)
    searches, suck = [], _native.hand.suck
    monkeypatch.setattr(_native.hand, "suck", lambda *a: searches.append(a) or suck(*a))
    world.step(30)
    assert (searches, hand.carried) == ([], {})
    world.erase(pc.Rect(341, 250, 1, 10))
    world.step()
    assert hand.carried == {"water": 16}
