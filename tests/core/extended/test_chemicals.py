import pixelcore as pc
from body_rig import block
from extended_rig import after, blasts, jar, rows
from recipe_rig import put
from scenery import settle, ticks_until


def test_hydrogen_rises_over_methane_and_burns_into_steam():
    world = jar(("hydrogen", 4), ("methane", 4))
    world.step(300)
    assert rows(world, "hydrogen").mean() < rows(world, "methane").mean()
    census = after(20, ("hydrogen", 4), heat=600)
    assert census["hydrogen"] == 0 and census["steam"] > 20


def test_oxygen_lights_what_is_only_warm_and_explodes_with_hydrogen():
    assert after(200, ("wood", 2), heat=150)["wood"] == 32
    assert after(200, ("wood", 2), ("oxygen", 8), heat=150)["wood"] < 20
    assert blasts(jar(("oxygen", 4), ("hydrogen", 4), heat=150), 2)


def test_carbon_dioxide_lies_low_for_good_and_smothers_a_fire():
    world = jar(("wood", 2), ("carbon_dioxide", 8))
    world.ignite(pc.Rect(0, 30, 16, 1))
    world.step(400)
    assert world.count("wood") == 32 and world.count("carbon_dioxide") == 128
    assert rows(world, "carbon_dioxide").min() > 18


def test_chlorine_kills_plants_and_creatures():
    for name in ("leaf", "ant"):
        assert after(200, (name, 1), ("chlorine", 4))[name] < 4


def test_lye_neutralises_acid():
    census = after(200, ("lye", 2), ("acid", 2))
    assert census["brine"] == census["water"] == 32 - census["acid"] == 32 - census["lye"] > 20


def test_sodium_explodes_in_water_keeps_in_oil_and_makes_salt():
    world = jar(("sodium", 1), ("water", 6))
    assert blasts(world, 10) and world.count("lye")
    assert after(60, ("sodium", 1), ("oil", 6))["sodium"] == 16
    assert after(60, ("sodium", 1), ("chlorine", 6))["salt"] > 8


def test_soap_comes_of_lye_and_oil_and_lathers():
    assert after(60, ("lye", 2), ("oil", 2))["soap"] > 10
    assert after(200, ("soap", 1), ("water", 12))["foam"] > 60


def test_foam_floats_on_burning_oil_and_puts_it_out():
    world = jar(("oil", 6))
    world.ignite(pc.Rect(0, 26, 16, 1))
    world.fill(pc.Rect(0, 22, 16, 4), "foam")
    world.step(200)
    assert world.count("oil") > 90 and rows(world, "foam").max() < rows(world, "oil").mean()


def test_iron_ore_smelts_with_hot_coal():
    assert after(60, ("coal", 2), ("iron_ore", 2))["iron_ore"] == 32
    census = after(12, ("coal", 2), ("iron_ore", 2), heat=1100)
    assert census["molten_metal"] + census["steel"] + census["metal"] == 32 - census["iron_ore"] > 4


def test_slag_floats_on_molten_metal_and_sets_as_pumice():
    world = jar(("slag", 2), ("molten_metal", 4))
    ticks_until(world, lambda: not world.count("slag"), 3000, every=50)
    assert rows(world, "pumice").mean() < 29


def test_steel_is_metal_and_coal_and_neither_rusts_nor_melts_as_metal_does():
    assert after(30, ("molten_metal", 4), ("coal", 2))["steel"] > 2
    assert (
        after(4, ("steel", 2), heat=2000)["steel"]
        == after(600, ("steel", 2), ("brine", 4))["steel"]
        == 32
    )


def test_mercury_takes_up_gold_as_amalgam_and_heat_parts_them():
    assert after(200, ("gold", 1), ("mercury", 3))["amalgam"] > 8
    census = after(20, ("amalgam", 1), heat=500)
    assert census["gold"] == census["mercury"] > 8


def test_limestone_fizzes_in_acid_and_burns_to_quicklime():
    assert after(30, ("limestone", 2), ("acid", 2))["carbon_dioxide"] > 10
    assert after(4, ("limestone", 2), heat=1000)["quicklime"] == 32


def test_quicklime_heats_water():
    world = jar(("quicklime", 2), ("water", 2))
    world.step(30)
    assert world.count("lye") > 10 and world.cells.temperature.max() > 90


def test_dry_ice_chills_and_wastes_away_as_gas():
    assert after(60, ("dry_ice", 4), ("water", 1))["ice"] > 8
    census = after(100, ("dry_ice", 1))
    assert census["carbon_dioxide"] > 5 and census["water"] == 0


def test_platinum_joins_hydrogen_and_oxygen_in_the_cold():
    gases = ("hydrogen", 1), ("oxygen", 1)
    assert after(60, ("gold", 1), *gases, size=(64, 3))["water"] == 0
    assert after(60, ("platinum", 1), *gases, size=(64, 3))["water"] > 3


def test_phosphorus_lights_itself_in_air_but_not_under_water():
    assert after(400, ("phosphorus", 1))["phosphorus"] < 4
    assert after(400, ("phosphorus", 1), ("water", 3))["phosphorus"] == 16


def test_flour_explodes_as_dust_but_not_as_a_heap():
    world = jar(("flour", 4), ("fire", 4))
    assert not blasts(world, 10)
    world = jar(("fire", 8))
    for x in range(0, 16, 3):
        put(world, x, 22, "flour")
    assert blasts(world, 10)


def test_nitro_goes_off_when_something_is_dropped_in():
    world = jar(("stone", 2), ("nitro", 3))
    settle(world, 60)
    world.spawn(block(3, 3), (8, 16), material="stone")
    assert blasts(world, 30)


def test_glue_binds_grains():
    assert after(60, ("sand", 2), ("glue", 2))["sandstone"] >= 16
    assert after(60, ("glue", 2), ("sawdust", 2))["wood"] >= 16


def test_a_firework_sends_up_a_rocket_whose_burst_throws_stars():
    world = jar(size=(96, 128))
    world.fill(pc.Rect(46, 127, 4, 1), "firework")
    settle(world, 60)
    world.heat(pc.Rect(46, 127, 4, 1), 400)
    ticks_until(world, lambda: world.count("rocket"), 30)
    ticks_until(world, lambda: world.count("burst"), 120)
    assert rows(world, "burst").max() < 105
    assert blasts(world, 30) and world.count("star") > 8


def test_a_star_lights_what_it_falls_on_and_fades():
    census = after(200, ("sawdust", 1), ("star", 2))
    assert census["star"] == 0 and census["sawdust"] < 8
