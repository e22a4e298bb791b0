import numpy as np
import pytest

import pixelcore as pc
from body_rig import block
from extended_rig import after, columns, jar, rows
from recipe_rig import put
from scenery import cells_of, settle, ticks_until


def sown(seed=0):
    world = jar(("mud", 14), size=(80, 96), seed=seed)
    put(world, 40, 70, "seed")
    return world


def planted(name, *layers, **options):
    """One cell of terrain, in the middle of the floor."""
    world = jar(*layers, size=(48, 48), **options)
    put(world, 24, 47, name)
    return world


@pytest.mark.parametrize("seed", range(4))
def test_a_seed_on_mud_grows_a_branching_tree_with_leaves_and_then_sleeps(seed):
    world = sown(seed)
    settle(world, 4000)
    assert 35 < 82 - rows(world, "leaf").min() < 60 and world.count("leaf") > 150
    wood = cells_of(world, "wood")
    forks = (wood[:, 1:] & ~wood[:, :-1]).sum(axis=1)
    assert forks.max() >= 3 and forks[-18] == 1 and np.ptp(columns(world, "wood")) > 15


def test_a_seed_waits_on_sand_and_in_the_cold():
    assert after(200, ("sand", 2), ("seed", 1))["seed"] == 16
    assert after(20, ("mud", 4), ("seed", 1), heat=-100)["seed"] == 16


def test_a_sprout_climbs_and_a_felled_one_stops():
    world = planted("sprout")
    world.step(80)
    assert rows(world, "sprout").max() < 40
    world = jar()
    world.spawn(block(3, 3), (8, 20), material="sprout")
    world.step(100)
    assert world.census() == {"sprout": 9}


def test_sapwood_thickens_and_then_hardens():
    world = planted("sapwood")
    settle(world, 4000)
    assert world.census().keys() == {"wood"} and world.count("wood") >= 3


def test_a_twig_grows_sideways():
    world = planted("twig")
    settle(world, 2000)
    assert columns(world, "wood").min() == 11 and columns(world, "wood").max() == 24


def test_a_bud_opens_into_a_round_crown_with_fruit():
    world = jar(size=(200, 32))
    for x in range(20, 200, 20):
        put(world, x, 16, "bud")
    settle(world, 3000)
    assert 60 < world.count("leaf") / 9 < 150 and world.count("fruit") and not world.count("bud")


def test_a_leaf_turns_carbon_dioxide_into_oxygen():
    assert after(100, ("leaf", 1), ("carbon_dioxide", 3))["oxygen"] > 10


def test_a_root_spreads_through_mud_and_holds_what_is_on_it():
    world = jar(("mud", 20), size=(32, 32))
    put(world, 16, 12, "root")
    world.fill(pc.Rect(16, 2, 1, 10), "wood")
    settle(world, 3000)
    world.erase(pc.Rect(16, 2, 1, 1))
    assert rows(world, "root").max() > 17 and not world.bodies


def test_fruit_that_has_fallen_on_mud_gives_seeds():
    world = jar(("mud", 4))
    world.spawn(block(4, 2), (8, 24), material="fruit")
    ticks_until(world, lambda: world.count("seed"), 300)


def test_moss_covers_stone_and_nothing_else():
    world = jar(("brick", 2))
    world.fill(pc.Rect(0, 30, 8, 2), "stone")
    put(world, 0, 29, "moss")
    settle(world, 3000)
    assert columns(world, "moss").tolist() == list(range(9))


def test_pollen_on_grass_grows_a_stalk_with_a_flower():
    world = jar(("grass", 2))
    put(world, 8, 20, "pollen")
    settle(world, 2000)
    assert set(columns(world, "stalk")) == {8} and 3 <= world.count("stalk") <= 9
    assert rows(world, "flower").max() < rows(world, "stalk").min()


def test_a_flower_opens_its_petals():
    world = planted("flower")
    settle(world, 600)
    assert world.census() == {"flower": 4}


def test_algae_spreads_over_the_surface_only():
    world = jar(("water", 12))
    put(world, 8, 20, "algae")
    world.step(2000)
    assert world.count("algae") > 8 and rows(world, "algae").max() < 23


def test_coral_grows_in_cool_water_and_dies_in_hot():
    world = planted("coral", ("water", 30))
    world.step(1200)
    assert world.count("coral") > 20
    world.heat(world.window, 70)
    world.step(60)
    assert world.count("limestone") > 10


def test_fungus_eats_through_wood_and_leaves_rot():
    census = after(900, ("wood", 4), ("fungus", 1))
    assert census["wood"] == 0 and census["rot"] > 10


def test_rot_spreads_to_leaves_and_ends_as_soil():
    census = after(1800, ("leaf", 2), ("rot", 1))
    assert census["leaf"] == 0 and census["soil"] > 40


def roaming(world, name, ticks):
    """The rows and the columns that it was seen in."""
    seen = np.zeros(world.read().shape, bool)
    for _ in range(ticks // 5):
        world.step(5)
        seen |= cells_of(world, name)
    return np.nonzero(seen)


def test_an_ant_crawls_and_eats_fruit():
    world = jar(("stone", 2), size=(48, 16))
    put(world, 24, 13, "ant")
    y, x = roaming(world, "ant", 400)
    assert np.ptp(x) > 8 and y.min() > 9
    census = after(200, ("fruit", 2), ("ant", 1))
    assert census["fruit"] < 10 and census["ant"] > 16


def test_a_termite_tunnels_through_wood():
    world = jar(("wood", 20))
    put(world, 8, 20, "termite")
    world.step(600)
    assert world.count("termite") == 1 and world.count("wood") < 305 and world.count("sawdust")


def test_a_worm_burrows_through_mud_and_loosens_dirt():
    world = jar(("mud", 20))
    put(world, 8, 22, "worm")
    y, x = roaming(world, "worm", 600)
    assert len(y) > 10 and np.ptp(x) > 2 and world.census() == {"mud": 319, "worm": 1}
    assert after(600, ("dirt", 8), ("worm", 1))["soil"] > 10


def test_a_fish_swims_eats_algae_and_dies_on_land():
    world = jar(("water", 28), size=(48, 32))
    put(world, 24, 16, "fish")
    y, x = roaming(world, "fish", 300)
    assert np.ptp(x) > 8 and y.max() < 31
    assert after(200, ("water", 2), ("fish", 1), ("algae", 1))["algae"] < 4
    assert after(400, ("fish", 1))["fish"] < 10


def test_a_bee_flies_and_makes_honey_at_flowers():
    world = jar(size=(48, 48))
    put(world, 24, 24, "bee")
    y, x = roaming(world, "bee", 300)
    assert min(np.ptp(x), np.ptp(y)) > 4 and world.census() == {"bee": 1}
    world = jar(("air", 4), ("bee", 4), size=(16, 12))
    world.fill(pc.Rect(0, 0, 1, 12), "flower")
    ticks_until(world, lambda: world.count("honey"), 1000, every=10)
