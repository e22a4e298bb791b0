import pixelcore as pc
from body_rig import block
from extended_rig import after, blasts, jar, rows
from recipe_rig import put
from scenery import settle, ticks_until


def test_mud_rests_until_warmth_dries_it():
    wet = jar(("mud", 2))
    settle(wet, 60)
    assert wet.census() == {"mud": 32} and after(120, ("mud", 1), heat=80)["dirt"] > 8


def test_soil_soaks_up_water_as_mud():
    census = after(200, ("water", 1), ("soil", 1))
    assert census["mud"] == 16 - census["water"] == 16 - census["soil"] > 10


def test_cement_and_water_flow_as_wet_cement_and_set_as_concrete():
    world = jar(("water", 2), ("cement", 2))
    world.step(90)
    assert world.count("wet_cement") > 30 and not world.count("concrete")
    ticks_until(world, lambda: not world.count("wet_cement"), 2000, every=100)
    assert world.count("concrete") > 30


def test_concrete_stands_a_blast_that_breaks_stone_but_crumbles_in_heat():
    def is_broken(name):
        world = jar((name, 12), size=(32, 32))
        before = world.read()[20:]
        world.explode(16, 19, 8)
        return (world.read()[20:] != before).sum()

    assert 4 * is_broken("concrete") < is_broken("stone")
    assert after(4, ("concrete", 2), heat=800)["gravel"] == 32


def test_quicksand_swallows_a_stone_until_salt_firms_it():
    world = jar(("quicksand", 16), size=(32, 32))
    stone = world.spawn(block(5, 5), (16, 12), material="stone")
    world.step(400)
    assert stone.position[1] > 22
    assert after(200, ("quicksand", 2), ("salt", 2))["sand"] > 10


def test_loess_stands_until_it_is_undermined():
    world = jar(("loess", 12))
    settle(world, 20)
    world.erase(pc.Rect(4, 28, 8, 4))
    world.step(200)
    assert world.count("soil") > 30


def test_peat_smoulders_underground_with_no_flame():
    world = jar(("peat", 3), ("bedrock", 2))
    world.ignite(pc.Rect(0, 29, 3, 3))
    for _ in range(40):
        world.step(30)
        assert not world.count("fire")
    assert world.count("peat") < 20 and world.count("ash") > 10


def test_hot_shale_gives_oil():
    assert after(30, ("shale", 2), heat=200)["oil"] > 8 > after(30, ("shale", 2))["oil"]


def test_permafrost_keeps_in_a_room_and_thaws_into_mud_and_methane():
    assert after(60, ("permafrost", 2))["permafrost"] == 32
    census = after(30, ("permafrost", 2), heat=8)
    assert census["mud"] == census["methane"] > 5


def test_pumice_floats_and_filters_brine():
    world = jar(("brine", 16), size=(24, 32))
    stone = world.spawn(block(10, 6), (12, 24), material="pumice")
    world.step(300)
    assert stone.position[1] < 17 and world.count("water") > 20


def test_snow_turns_lava_to_obsidian_which_shatters_if_it_is_quenched():
    assert after(4, ("lava", 4), ("snow", 4))["obsidian"] >= 8
    assert after(4, ("obsidian", 2), heat=3000)["obsidian"] == 32
    world = jar(("obsidian", 2), heat=900)
    world.fill(pc.Rect(0, 26, 16, 4), "water")
    world.step(20)
    assert world.count("gravel") > 5


def test_a_crystal_grows_upward_in_brine_and_stops():
    world = jar(("brine", 24), size=(32, 32))
    put(world, 16, 31, "crystal")
    settle(world, 6000)
    assert world.count("crystal") > 12 and 17 <= rows(world, "crystal").min() < 25


def test_a_geyser_blows_at_intervals():
    world = jar(size=(16, 200))
    put(world, 8, 199, "geyser")
    amounts = []
    for ticks in (195, 70, 120, 140):
        world.step(ticks)
        amounts.append(world.count("steam") + world.count("water"))
    assert 0 == amounts[0] < amounts[1] == amounts[2] < amounts[3]


def test_a_cloud_hangs_and_rains_or_snows_and_steam_feeds_it():
    world = jar(("air", 20), ("cloud", 4))
    world.step(200)
    assert world.count("water") > 3 and rows(world, "cloud").mean() < 12
    assert after(30, ("air", 20), ("cloud", 4), heat=-40)["snow"] > 2
    assert after(40, ("air", 16), ("steam", 4), ("cloud", 4))["cloud"] > 80


def test_frost_grows_into_fog():
    assert after(200, ("frost", 1), ("fog", 8))["frost"] > 50


def test_a_storm_cloud_makes_lightning():
    world = jar(("air", 20), ("storm_cloud", 6), size=(128, 32))
    ticks_until(world, lambda: world.count("lightning"), 600, every=4)


def test_lightning_runs_down_and_strikes():
    world = jar(("wood", 4), size=(48, 48))
    put(world, 24, 4, "lightning")
    (strike,) = blasts(world, 60)
    assert strike.point[1] == 43.5
