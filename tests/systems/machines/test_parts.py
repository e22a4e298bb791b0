"""Each material of the extended set's circuits does what it alone does."""

import numpy as np
import pytest

import pixelcore as pc
from body_rig import block, settle
from systems.machines.boards import is_charged, put
from validator import validated

MATERIALS = pc.Materials.extended()
PART, LAMP = pc.Rect(30, 56, 12, 4), (50, 59)


def bench(part, source="battery"):
    """On a floor: a source, a wire, the part, another wire and a lamp."""
    world = pc.World(96, 64, materials=MATERIALS, seed=1)
    world.fill(pc.Rect(0, 60, 96, 4), "bedrock")
    world.fill(pc.Rect(20, 59, 30, 1), "copper")
    world.fill(PART, part)
    put(world, 20, 59, source)
    put(world, *LAMP, "lamp")
    return world


def is_lit(world, after):
    world.step(after)
    return is_charged(world, *LAMP)


def middle_of(world, material):
    return np.nonzero(world.read() == MATERIALS[material].id)[1].mean()


@pytest.mark.parametrize(
    "part",
    [
        "copper",
        "copper_dust",
        "metal",
        "gold",
        "mercury",
        "brine",
        "acid",
        "gate",
        "steel",
        "amalgam",
        "platinum",
        "lye",
    ],
)
def test_a_battery_lights_a_lamp_through_a_conductor(part):
    assert is_lit(bench(part), 1) and not is_lit(bench(part, source="copper"), 1)
    assert not (part in pc.Materials.default() and pc.Materials.default()[part].conducts_charge)


@pytest.mark.parametrize("part", ["water", "stone", "wood", "rust", "molten_copper"])
def test_an_insulator_keeps_the_lamp_dark(part):
    assert not is_lit(bench(part), 1)


def test_a_lamp_is_brighter_when_lit():
    lit, dark = bench("lamp"), bench("lamp", source="copper")
    assert is_lit(lit, 1) and not is_lit(dark, 1)
    assert lit.render()[57, 36, :3].mean() > 2 * dark.render()[57, 36, :3].mean()


@pytest.mark.parametrize("part", ["copper", "copper_dust"])
def test_copper_melts_and_is_cast_into_wire_again(part):
    world = bench(part)
    for x in (29, 42):
        world.fill(pc.Rect(x, 50, 1, 9), "bedrock")
    world.heat(PART, 1150)
    assert not is_lit(world, 2) and world.count("molten_copper") > 20
    assert is_lit(world, 400) and world.count("molten_copper") == 0


@pytest.mark.parametrize(("part", "product"), [("heater", "steam"), ("cooler", "ice")])
@pytest.mark.parametrize("source", ["battery", "copper"])
def test_a_heater_boils_and_a_cooler_freezes(part, product, source):
    world = bench(part, source)
    for x in (30, 41):
        world.fill(pc.Rect(x, 48, 1, 8), "glass")
    world.fill(pc.Rect(31, 53, 10, 3), "water")
    world.step(60)
    assert (world.count(product) > 5) == (source == "battery")


@pytest.mark.parametrize("source", ["battery", "copper"])
def test_charged_platinum_splits_water(source):
    world = bench("platinum", source)
    for x in (30, 41):
        world.fill(pc.Rect(x, 48, 1, 8), "glass")
    world.fill(pc.Rect(31, 53, 10, 3), "water")
    world.step(40)
    assert (world.count("hydrogen") > 0) == (source == "battery")


def test_a_detonator_goes_off_when_it_is_charged():
    world = bench("detonator", source="copper")
    assert not world.step(20)
    put(world, 20, 59, "battery")
    assert "explosion" in [event.kind for event in world.step(10)]


@pytest.mark.parametrize(("part", "at_rest"), [("relay", False), ("inverter", True)])
def test_a_gate_works_both_kinds_of_relay(part, at_rest):
    world = bench(part)
    world.fill(pc.Rect(35, 52, 1, 4), "gate")
    assert is_lit(world, 2) == at_rest
    put(world, 35, 51, "battery")
    assert is_lit(world, 2) != at_rest


def test_a_heat_sensor_feeds_its_wire_while_it_is_hot():
    world = bench("heat_sensor", source="copper")
    assert not is_lit(world, 4)
    world.heat(pc.Rect(34, 56, 4, 2), 200)
    assert is_lit(world, 2) and world.count("heat_sensor_on")
    assert not is_lit(world, 300) and world.count("heat_sensor") == 48


@pytest.mark.parametrize("load", ["a body", "sand", "water"])
def test_a_touch_sensor_feeds_its_wire_while_something_lies_on_it(load):
    world = validated(bench("touch_sensor", source="copper"), every=10)
    for x in (30, 41):
        world.fill(pc.Rect(x, 44, 1, 12), "glass")
    assert not is_lit(world, 4)
    if load == "a body":
        world.spawn(block(6, 4), (36, 50))
    else:
        world.fill(pc.Rect(33, 48, 6, 4), load)
    assert is_lit(world, 60) and world.count("touch_sensor_on")
    settle(world)
    world.erase(pc.Rect(31, 40, 10, 16))
    assert not is_lit(world, 2)
    world.step(4)
    assert world.stats.awake_tiles == 0


def test_a_touch_sensor_that_is_a_body_does_not_press_itself():
    world = bench("stone")
    world.spawn(block(6, 6), (70, 57), material="touch_sensor")
    world.step(4)
    assert world.count("touch_sensor_on") == 0


@pytest.mark.parametrize(("belt", "speed"), [("conveyor", 30), ("conveyor_left", -30)])
def test_a_conveyor_moves_powder_and_bodies(belt, speed):
    world = pc.World(160, 32, materials=MATERIALS)
    world.fill(pc.Rect(0, 28, 160, 4), belt)
    world.fill(pc.Rect(50, 26, 6, 2), "sand")
    crate = world.spawn(block(8, 6), (100, 25))
    world.step(60)
    assert middle_of(world, "sand") - 52.5 == pytest.approx(speed, abs=2)
    assert crate.position[0] - 100 == pytest.approx(speed, abs=2)


@pytest.mark.parametrize(
    ("load", "is_light"), [("fog", True), ("smoke", True), ("ash", True), ("sand", False)]
)
def test_a_fan_blows_gas_and_light_powder_along_a_duct(load, is_light):
    middles = []
    for end in ("stone", "fan"):
        world = pc.World(128, 12, materials=MATERIALS, seed=1)
        world.fill(pc.Rect(0, 0, 4, 12), end)
        world.fill(pc.Rect(12, 6, 6, 6), load)
        world.step(90)
        middles.append(middle_of(world, load))
    assert middles[1] - middles[0] > 6 if is_light else abs(middles[1] - middles[0]) < 2


def test_gusts_die_down_once_their_fan_is_gone():
    world = pc.World(128, 12, materials=MATERIALS)
    world.fill(pc.Rect(0, 0, 4, 12), "fan")
    world.step(90)
    assert world.count("gust") > 50 and not (world.read()[:, 120:]).any()
    world.erase(pc.Rect(0, 0, 4, 12))
    world.step(200)
    assert world.count("gust") == 0 and world.stats.awake_tiles == 0
