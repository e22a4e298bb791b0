import pytest

import pixelcore as pc
from extended_rig import after, jar
from recipe_rig import put
from scenery import settle


def test_a_sponge_holds_so_much_water_and_gives_it_back_when_hot():
    world = jar(("sponge", 1), ("water", 20))
    settle(world, 1000)
    assert world.count("water") == 16 * (20 - 12)
    world.erase(pc.Rect(0, 0, 16, 31))
    for _ in range(30):
        world.heat(pc.Rect(0, 31, 16, 1), 200)
        world.step(10)
    assert 100 < world.count("steam") + world.count("water") <= 16 * 12


@pytest.mark.parametrize("name", ["sand", "acid", "carbon_dioxide"])
def test_a_drain_takes_all_that_flows(name):
    world = jar(("drain", 1), (name, 4))
    world.step(200)
    assert world.census() == {"drain": 16}


def test_a_drain_leaves_solids():
    assert after(10, ("drain", 1), ("wood", 1))["wood"] == 16


@pytest.mark.parametrize("name", ["sand", "oil", "methane"])
def test_a_cloner_sleeps_until_it_is_touched_and_then_all_of_it_copies_that(name):
    world = jar(("air", 16), ("cloner", 3))
    settle(world, 20)
    put(world, 8, 16 if name == "methane" else 12, name)
    world.step(60)
    put(world, 0, 0, "salt")
    world.step(60)
    assert world.count(name) > 60 and world.count("salt") == 1 and world.count("cloner") == 48
    assert (world.read()[16:] == world.materials[name].id).sum() >= 16
