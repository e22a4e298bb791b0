import numpy as np
import pytest

import pixelcore as pc
from scenery import boxed, cells_of, settle, ticks_until

GOO = pc.Materials.default()._extended(
    {
        "materials": {
            "goo": {
                "like": "water",
                **{"freezes_at": -40, "freezes_into": "goo_ice"},
                **{"boils_at": 160, "boils_into": "goo_mist"},
            },
            "goo_ice": {"like": "ice"},
            "goo_mist": {"like": "steam"},
        }
    },
    "the test",
)


@pytest.mark.parametrize("forms", [("ice", "water", "steam"), ("goo_ice", "goo", "goo_mist")])
def test_a_liquid_comes_back_whole_from_freezing_and_boiling(forms):
    frozen, liquid, boiled = forms
    world = boxed(42, 42, materials=GOO)
    world.fill(pc.Rect(1, 26, 40, 15), liquid)
    walls = world.count("bedrock")
    for celsius, form in ((-80, frozen), (20, liquid), (400, boiled)):
        world.heat(world.window, celsius)
        world.step(30)
        assert world.census() == {"bedrock": walls, form: 600}
    settle(world, 12_000)
    assert cells_of(world, liquid)[26:41, 1:41].all()


def test_ice_keeps_at_room_temperature_and_melts_in_hot_water():
    world = boxed(60, 40)
    world.fill(pc.Rect(1, 10, 58, 29), "water")
    world.fill(pc.Rect(25, 29, 10, 10), "ice")
    settle(world)
    assert world.count("ice") == 100
    for side in (1, 35):
        world.heat(pc.Rect(side, 10, 24, 29), 95)
    world.step(400)
    assert world.count("ice") < 100


def test_heat_travels_by_conductivity():
    def reach(material):
        world = pc.World(80, 9)
        world.fill(world.window, material)
        for _ in range(200):
            world.heat(pc.Rect(0, 0, 2, 9), 250)
            world.step()
        return (world.cells.temperature[4] > 30).sum()

    assert reach("bedrock") == 2 < reach("wood") < reach("stone") < reach("metal")


def test_a_high_heat_capacity_warms_slowly():
    def warmth(capacity):
        world = pc.World(2, 1, materials=GOO.add("slab", like="metal", heat_capacity=capacity))
        world.fill(world.window, "slab")
        world.heat(pc.Rect(0, 0, 1, 1), 1000)
        world.step(2)
        return world.cells.temperature[0, 1] - 20

    assert warmth(1) == pytest.approx(4 * warmth(4), rel=0.05)


def test_wood_burns_to_smoke_and_ash_and_the_world_sleeps():
    world = pc.World(80, 80)
    world.fill(pc.Rect(0, 76, 80, 4), "stone")
    world.fill(pc.Rect(32, 60, 16, 16), "wood")
    world.ignite(pc.Circle(40, 68, 2))
    world.step(120)
    assert world.count("fire") and world.count("smoke")
    settle(world, 4000)
    assert set(world.census()) == {"stone", "ash"}
    assert (world.cells.temperature == 20).all()


@pytest.mark.parametrize(("gap", "least_left"), [(0, 1.0), (3, 0.7)])
def test_fire_needs_air(gap, least_left):
    world = pc.World(40, 40)
    world.fill(pc.Rect(9, 6, 22, 34), "stone")
    world.fill(pc.Rect(10, 10, 20, 20), "wood")
    world.erase(pc.Rect(10, 10 - gap, 20, gap))
    world.ignite(pc.Rect(10, 10, 20, 3))
    settle(world, 5000)
    assert world.count("wood") >= 400 * least_left


def test_water_puts_a_fire_out():
    world = pc.World(40, 60)
    world.fill(pc.Rect(0, 40, 40, 20), "wood")
    world.ignite(pc.Rect(0, 40, 40, 2))
    world.step(60)
    world.fill(pc.Rect(0, 10, 40, 15), "water")
    world.step(90)
    left = world.count("wood")
    world.step(600)
    assert (world.count("fire"), world.count("wood")) == (0, left)
    assert 500 < left < 800


def test_an_oil_slick_burns_on_water():
    world = pc.World(60, 60)
    world.fill(pc.Rect(0, 45, 60, 15), "water")
    world.fill(pc.Rect(0, 41, 60, 4), "oil")
    world.ignite(pc.Circle(30, 41, 2))
    world.step(900)
    assert world.count("oil") < 40


def test_lava_and_water_make_stone_and_steam():
    world = pc.World(40, 60)
    world.fill(pc.Rect(0, 50, 40, 10), "lava")
    world.fill(pc.Rect(0, 35, 40, 5), "water")
    world.step(60)
    census = world.census()
    assert census["stone"] >= 30 and census["steam"] >= 30
    assert census["lava"] + census["stone"] == 400
    assert census.get("water", 0) + census["steam"] == 200


@pytest.mark.parametrize("vessel", ["stone", "metal", "gold", "brick"])
def test_a_pool_of_lava_stays_molten_and_sleeps(vessel):
    world = pc.World(100, 70)
    world.fill(pc.Rect(0, 30, 100, 40), vessel)
    world.erase(pc.Circle(50, 30, 25))
    world.fill(pc.Circle(50, 25, 16), "lava")
    settle(world, 8000)
    assert world.count("lava") > 300


def test_acid_eats_by_hardness_is_used_up_and_spares_glass():
    def eaten(material, ticks):
        world = boxed(42, 40, wall="glass")
        world.fill(pc.Rect(1, 15, 40, 24), material)
        world.fill(pc.Rect(1, 10, 40, 5), "acid")
        before = world.count(material)
        world.step(ticks)
        gone = before - world.count(material)
        assert world.count("acid") == 200 - gone
        return gone

    assert eaten("wood", 60) > eaten("stone", 60) > eaten("metal", 60) > 0
    assert eaten("wood", 900) == 200
    assert eaten("glass", 900) == 0


def test_a_reaction_happens_at_its_chance_for_each_tick_of_contact():
    materials = GOO.add_reaction(["gold", "#organic"], ["*", "glass"], chance=0.3)
    world = pc.World(2000, 2, materials=materials)
    world.fill(pc.Rect(0, 0, 2000, 1), "gold")
    world.fill(pc.Rect(0, 1, 2000, 1), "wood")
    for ticks in (1, 2):
        world.step()
        assert world.count("wood") == pytest.approx(2000 * 0.7**ticks, rel=0.07)
    assert world.count("gold") == 2000


@pytest.mark.parametrize("seconds", [0.3, 2, 40])
def test_a_lifetime_is_the_mean_age_of_decay(seconds):
    materials = GOO.add("mould", like="bedrock", lifetime=seconds, decays_into="glass")
    world = pc.World(30, 30, materials=materials)
    world.fill(world.window, "mould")
    half_gone = ticks_until(world, lambda: world.count("mould") <= 450, 4000, every=2)
    assert half_gone == pytest.approx(60 * seconds, rel=0.15)


def explosions(events):
    return [event for event in events if event.kind == "explosion"]


@pytest.mark.parametrize("charge", ["gunpowder", "tnt"])
@pytest.mark.parametrize("thickness", [1, 2])
def test_a_gunpowder_trail_carries_fire_to_a_charge(charge, thickness):
    world = pc.World(200, 80)
    world.fill(pc.Rect(0, 70, 200, 10), "bedrock")
    world.fill(pc.Rect(10, 70 - thickness, 140, thickness), "gunpowder")
    world.fill(pc.Rect(150, 58, 14, 12), charge)
    settle(world)
    world.ignite(pc.Circle(10, 69, 2))
    blasts = explosions(world.step(600))
    assert blasts and all(blast.point[0] > 130 for blast in blasts)
    assert blasts[0].tick - (world.tick - 600) > 100
    assert world.count(charge) < 10


def test_explosives_set_each_other_off():
    world = pc.World(200, 40)
    world.fill(pc.Rect(0, 30, 200, 10), "bedrock")
    for x in range(10, 190, 18):
        world.fill(pc.Rect(x, 24, 6, 6), "tnt")
    world.ignite(pc.Circle(10, 25, 1))
    assert len(explosions(world.step(200))) >= 10
    assert world.count("tnt") == 0


def test_an_explosion_digs_a_crater_and_loses_no_grain():
    world = pc.World(240, 160)
    world.fill(pc.Rect(0, 120, 240, 40), "stone")
    world.explode(120, 120, 24)
    assert cells_of(world, "stone").sum() < world.count("stone") == 9600
    (event,) = explosions(world.step())
    assert (event.point, event.tick, event.bodies) == ((120, 120), 1, None)
    settle(world, 4000)
    stone = cells_of(world, "stone")
    assert stone.sum() == 9600
    assert not stone[:124, 116:124].any()
    assert np.ptp(np.nonzero(stone[119])[0]) > 80


@pytest.mark.parametrize("shield", ["metal", "bedrock"])
def test_hard_material_shadows_a_blast(shield):
    world = pc.World(100, 60)
    for x in (25, 65):
        world.fill(pc.Rect(x, 20, 10, 40), "wood")
    world.fill(pc.Rect(60, 0, 2, 60), shield)
    world.explode(50, 40, 30)
    wood = cells_of(world, "wood")
    assert wood[:, 62:].sum() == 400 > wood[:, :50].sum()


def test_a_cell_that_decays_as_it_would_melt_changes_only_once():
    """Its product is hot enough to melt too, but not before the next pass."""
    materials = (
        pc.Materials.default()
        .add("slush", like="sand", melts_at=100, melts_into="honey")
        .add("frost", like="sand", lifetime=0.01, decays_into="slush", melts_at=100)
    )
    world = pc.World(64, 64, materials=materials)
    world.fill(world.window, "frost")
    world.step(2)
    world.heat(world.window, 500)
    frost, slush = world.count("frost"), world.count("slush")
    world.step(2)
    assert frost > 1000
    assert world.count("honey") == slush
    assert world.count("slush") > 1000


@pytest.mark.parametrize("backend", ["native", "reference"])
@pytest.mark.parametrize(
    "keys", [{"thermal": "stable", "temperature": 700, "ignites_at": 300}, {"ignites_at": -273.15}]
)
def test_a_fuel_that_is_always_hot_enough_survives_being_smothered(keys, backend, tmp_path):
    materials = pc.Materials.default().add("ember", like="wood", burn_time=3, **keys)
    world = pc.World(9, 9, materials=materials, physics=None, backend=backend)
    world.fill(pc.Rect(4, 8, 1, 1), "ember")
    world.step(60)
    for wall in (pc.Rect(3, 7, 3, 1), pc.Rect(3, 8, 1, 1), pc.Rect(5, 8, 1, 1)):
        world.fill(wall, "bedrock")
    world.step(4)
    world.save(tmp_path / "ember.pxw")
    world.close()
    with pc.World.open(tmp_path / "ember.pxw") as opened:
        assert opened.count("ember") == 1
