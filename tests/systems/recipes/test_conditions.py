"""When a reaction happens, which of a pair's does, and when its cells sleep."""

import numpy as np
import pytest

import pixelcore as pc
from pixelcore.core.materials.reaction import SIDES
from recipe_rig import blocks, falls_asleep, name_at, put
from validator import validated

BASE = blocks("a", "b", "x", "y", "z", anchor=True)


def pair(materials):
    """`a` has `b` on its right, across the border of two tiles."""
    world = validated(pc.World(64, 40, materials=materials))
    put(world, 31, 31, "a")
    put(world, 32, 31, "b")
    return world


def outcome(materials):
    world = pair(materials)
    assert falls_asleep(world, 6)
    return name_at(world, 31, 31)


def rows(materials, ticks=1):
    """The census of 2,048 separate pairs."""
    world = pc.World(192, 64, materials=materials)
    tile = np.array([[materials["a"].id, materials["b"].id, 0], [0, 0, 0]], np.uint8)
    world.write(np.tile(tile, (32, 64)))
    world.step(ticks)
    return world.census()


@pytest.mark.parametrize("side", [*SIDES, ["left", "below_right"], None])
@pytest.mark.parametrize(("first", "second"), ["ab", "ba"])
def test_side_says_where_the_second_lies(side, first, second):
    keys = {"side": side} if side else {"fixed": True}
    materials = BASE.add_reaction([first, second], ["*", "x"], **keys)
    world = pc.World(64, 64, materials=materials)
    world.fill(pc.Rect(31, 31, 3, 3), second)
    put(world, 32, 32, first)
    assert falls_asleep(world)
    changed = {name for name, (x, y) in SIDES.items() if name_at(world, 32 + x, 32 + y) == "x"}
    assert changed == set(np.atleast_1d(side or ["above", "below", "left", "right"]))


def test_the_wall_is_not_air():
    materials = BASE.add_reaction(["a", "air"], ["x", "*"], side="left")
    world = pc.World(3, 3, materials=materials.add_reaction(["a", "a"], ["y", "*"], near="air"))
    world.fill(world.window, "a")
    assert falls_asleep(world) and world.census() == {"a": 9}


@pytest.mark.parametrize("name", ["gold", "#precious"])
@pytest.mark.parametrize("key", ["near", "not_near"])
def test_a_cell_sleeps_until_its_neighbours_change(key, name):
    materials = BASE.add("gold", tags=["precious"], anchor=True)
    world = pair(materials.add_reaction(["a", "b"], ["x", "*"], **{key: name}))
    put(world, 33, 31, "gold")  # This one is beside the second only.
    before, after = ("air", "gold") if key == "near" else ("gold", "air")
    put(world, 30, 32, before)
    assert falls_asleep(world) and world.count("a") == 1
    put(world, 30, 32, after)
    world.step()
    assert world.count("x") == 1


@pytest.mark.parametrize(("key", "limit"), [("min_temperature", 60), ("max_temperature", 10)])
def test_a_cell_sleeps_until_heat_reaches_it(key, limit):
    materials = blocks("a", "b", "x", conductivity=1, cooling=0.01)
    world = pair(materials.add_reaction(["a", "b"], ["x", "*"], **{key: limit}))
    world.fill(pc.Rect(31, 32, 1, 8), "gold")
    assert falls_asleep(world)
    world.heat(pc.Rect(31, 34, 1, 6), 900 if limit > 20 else -270)
    world.step(2)
    assert world.count("a") == 1
    world.step(60)
    assert world.count("x") == 1


def test_temperature_is_what_the_world_shows_and_the_limits_count():
    cold = BASE.add("a", temperature=-10, thermal="stable")
    for keys, result in (
        ({"max_temperature": -10}, "x"),
        ({"max_temperature": -11}, "a"),
        ({"min_temperature": -10}, "x"),
        ({"min_temperature": -9}, "a"),
    ):
        world = pair(cold.add_reaction(["a", "b"], ["x", "*"], **keys))
        world.step(4)
        assert name_at(world, 31, 31) == result


def test_nothing_is_charged_in_a_world_with_no_battery():
    assert outcome(BASE.add_reaction(["a", "b"], ["x", "*"], charged=True)) == "a"
    assert outcome(BASE.add_reaction(["a", "b"], ["x", "*"], charged=False)) == "x"


@pytest.mark.parametrize("terrain", [True, False])
def test_terrain_tells_terrain_from_bodies(terrain):
    materials = BASE.add_reaction(["a", "air"], ["x", "*"], terrain=terrain)
    world = pc.World(40, 40, materials=materials)
    world.fill(pc.Rect(2, 38, 2, 2), "a")
    world.spawn(np.ones((2, 3), bool), (20, 20), material="a")
    world.step(3)
    assert world.count("x") == (4 if terrain else 6)


def test_conditions_go_first_and_in_order():
    plain = BASE.add_reaction(["a", "b"], ["z", "*"])
    failing = plain.add_reaction(["a", "b"], ["y", "*"], side="left")
    assert outcome(failing) == "z"
    both = failing.add_reaction(["b", "a"], ["*", "x"], near="air")
    assert outcome(both) == outcome(both.add_reaction(["a", "b"], ["y", "*"], side="right")) == "x"
    assert outcome(both.add_reaction(["a", "b"], ["y", "*"])) == "x"
    assert outcome(plain.add_reaction(["a", "b"], ["*", "*"], near="air")) == "a"


def test_a_later_one_gets_what_chance_leaves():
    materials = (
        BASE.add_reaction(["a", "b"], ["z", "*"], chance=0.5)
        .add_reaction(["a", "b"], ["x", "*"], chance=0.25, near="air")
        .add_reaction(["a", "b"], ["y", "*"], chance=0.5, side="right")
    )
    census = rows(materials)
    shares = [census[name] / 2048 for name in "xyza"]
    assert shares == pytest.approx([1 / 4, 3 / 8, 3 / 16, 3 / 16], abs=0.035)


def test_the_same_conditions_replace_and_no_chance_switches_off():
    one = BASE.add_reaction(["a", "b"], ["x", "*"], side="right")
    assert outcome(one.add_reaction(["a", "b"], ["y", "*"], side=["RIGHT"])) == "y"
    assert outcome(one.add_reaction(["b", "a"], ["*", "y"], side="left")) == "y"
    two = one.add_reaction(["a", "b"], ["z", "*"])
    assert outcome(two.add_reaction(["a", "b"], ["x", "*"], side="right", chance=0)) == "z"
    off = two.add_reaction(["b", "a"], ["*", "*"], chance=0)
    assert outcome(off) == "a"
    assert outcome(off.add_reaction(["a", "b"], ["y", "*"], near="air")) == "y"
    weighted = BASE.add_reaction(["a", "b"], ["z", "*"]).add_reaction(["a", "b"], [{"x": 1}, "*"])
    assert outcome(weighted) == "x"
    assert outcome(weighted.add_reaction(["b", "a"], ["*", "y"])) == "y"


def test_a_pair_that_fits_both_ways_round_gets_one_try():
    materials = BASE.add("a", tags=["t"]).add("b", tags=["t"])
    census = rows(materials.add_reaction(["#t", "#t"], ["x", "y"], chance=0.4, near="air"))
    assert census["x"] / 2048 == pytest.approx(0.4, abs=0.035)


def test_reacts_like_brings_reactions_by_name_and_by_tag_but_not_corrosion():
    materials = BASE.add("y", reacts_like="wood").add("a", reacts_like="y")
    for name in ("y", "wood", "#organic"):
        assert outcome(materials.add_reaction([name, "b"], ["x", "*"])) == "x"
        assert outcome(materials.add_reaction(["b", "a"], ["*", "x"], near=name)) == "x"
    assert (
        outcome(materials.add("a", reacts_like=False).add_reaction(["y", "b"], ["x", "*"])) == "a"
    )
    world = pc.World(8, 8, materials=materials.add("a", acid_proof=True))
    world.fill(world.window, "acid")
    world.fill(pc.Rect(0, 4, 8, 4), "a")
    assert falls_asleep(world, 60) and world.count("a") == 32
