"""A file that another program wrote is refused, or else gives a world that works."""

import random

import numpy as np

import pixelcore as pc
from hand_rig import holding, prime_crates, yard
from pixelcore.core.material_map import MaterialMap
from pixelcore.core.state import VERSION, detached
from pixelcore.errors import DamageError

ODD = [None, -1, 0, 7, 2**70, 0.5, float("nan"), 1e300, True, "", "sand", "stow", [], [0, 0], {}]


def _busy():
    world = yard(128, physics=None)
    world.add_pile((100, 100), {"sand": 500, "gold": 3})
    world.add_storehouse(pc.Rect(10, 10, 9, 9), capacity=9, accepts=["gold"]).deposit("gold", 2)
    prime_crates(world, world.add_hand((50, 50)), 2)
    hand, _ = holding(world, payload={"gold": 2})
    hand.siphon("stores", only="sand")
    hand.charge()
    hand.move_to(101, 100)
    world.step(2)
    hand.pour("sand")
    hand.throw((1, 0), impulse=5, point=(1, 1))
    world.hands[0].release_all((0, -1))
    return world


def _places(tree):
    for key, item in tree.items() if isinstance(tree, dict) else enumerate(tree):
        yield tree, key
        if isinstance(item, dict | list):
            yield from _places(item)


def _spoil(state, dice):
    parts = state["hands"], state["stores"], state["bodies"]["payload"]
    owner, key = dice.choice([place for part in parts for place in _places(part)])
    if isinstance(owner[key], np.ndarray):
        column = owner[key][dice.choice(owner[key].dtype.names)]
        column.flat[dice.randrange(column.size)] = dice.choice([-5, 0, 1, 300, 2**62])
    else:
        owner[key] = dice.choice(ODD)


def test_an_impossible_state_is_refused_and_any_other_runs():
    world, dice, refused = _busy(), random.Random(0), 0
    with world._session as sim:
        same = MaterialMap(world.materials, world.materials)
        good = detached(sim.capture())
        for _ in range(1000):
            state = detached(good)
            _spoil(state, dice)
            try:
                state = sim.parts.admitted(state, VERSION, same)
            except DamageError:
                refused += 1
                continue
            sim.restore(state)
            world.step(2)
            world.render(pc.Rect(0, 0, 110, 110))
            assert min(world.census().values()) > 0
    assert 500 < refused < 950


def test_resources_follow_materials_by_name_into_another_set(tmp_path):
    world = yard()
    world.add_pile((100, 100), {"Goo": 40})
    world.save(tmp_path / "w.pxw")
    materials = pc.Materials.default().add("goo", like="water")
    with pc.World.open(tmp_path / "w.pxw", materials=materials) as opened:
        hand = opened.add_hand((100, 100))
        hand.siphon("stores")
        opened.step(5)
        hand.pour("goo")
        opened.step(5)
        assert (opened.read() == materials["goo"].id).sum() == opened.count("goo") == 40
