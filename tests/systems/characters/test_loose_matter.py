import numpy as np
import pytest

import pixelcore as pc
from character_rig import FLOOR, each_size, feet, level, overlapped, standing, track


def pool(liquid="water", depth=50, **options):
    world = level(160, **options)
    world.fill(pc.Rect(0, FLOOR - depth, 160, depth), liquid)
    return world


@each_size
@pytest.mark.parametrize("powder", ["sand", "snow", "gravel"])
def test_it_stands_on_a_heap_and_walks_over_it(size, powder):
    world = level()
    world.fill(pc.Rect(108, 75, 24, 35), powder)
    world.step(250)
    before = world.read()
    sitter, walker = world.add_character((120, 40), size), standing(world, 40, size)
    walker.walk(100)
    assert track(world, 100, lambda: walker.on_ground).all() and walker.position[0] > 200
    assert sitter.on_ground and feet(sitter) < FLOOR - 12 and not overlapped(world, sitter, powder)
    assert (world.read() == before).all()


@each_size
@pytest.mark.parametrize("speed", [30, 120])
def test_falling_sand_neither_stops_it_nor_holds_it_up(size, speed):
    world = level()
    world.emit(pc.Rect(60, 20, 20, 2), "sand", rate=250)
    world.step(35)
    hero, faller = standing(world, 45, size, acceleration=1e6), world.add_character((70, 40), size)
    hero.walk(speed)
    world.step(20)
    assert faller.velocity[1] == 120
    world.step(60 * 60 // speed - 20)
    assert hero.position[0] == pytest.approx(105)


@each_size
@pytest.mark.parametrize(("width", "rate"), [(16, 150), (4, 200)])
def test_it_rises_with_a_heap_that_grows_under_it_and_does_not_hop(size, width, rate):
    world = level()
    hero = standing(world, 120, size)
    world.emit(pc.Rect(120 - width / 2, 20, width, 2), "sand", rate=rate)
    assert np.diff(track(world, 240, lambda: feet(hero))).max() == 0
    assert feet(hero) < FLOOR - 8 and hero.position[0] == 120


@each_size
@pytest.mark.parametrize("powder", ["sand", "snow"])
def test_it_wades_through_the_column_under_a_torrent(size, powder):
    world = level()
    world.emit(pc.Rect(106, 10, 28, 2), powder, rate=2000)
    world.step(50)
    hero = standing(world, 160, size)
    hero.walk(-60)
    world.step(120)
    assert hero.position[0] < 70


@each_size
@pytest.mark.parametrize("effort", ["walk", "jump"])
def test_it_climbs_out_of_a_shallow_burial(size, effort):
    world = level()
    hero, depth = standing(world, 60, size), size[1] + 5
    world.fill(pc.Rect(0, FLOOR - depth, 240, depth), "sand")
    world.step(30)
    assert feet(hero) == FLOOR and hero.touching["sand"] >= size[0] * size[1]
    for _ in range(8):
        hero.walk(40) if effort == "walk" else hero.jump(100)
        world.step(15)
    world.step(40)
    assert feet(hero) == FLOOR - depth and world.count("sand") == 240 * depth


def test_a_deep_heap_holds_it_until_it_is_dug_out():
    world = level()
    hero = standing(world, 60)
    world.fill(pc.Rect(0, FLOOR - 60, 240, 60), "sand")
    world.step(10)
    hero.walk(40)
    world.step(30)
    assert hero.position == (60, FLOOR - 7)
    world.erase(pc.Rect(0, 0, 240, FLOOR - 20))
    world.step(60)
    assert feet(hero) == FLOOR - 20


@each_size
@pytest.mark.parametrize("fluids", ["simple", "dynamic"])
def test_it_floats_or_sinks_by_its_mass_and_comes_to_rest(size, fluids):
    world, area = pool(fluids=fluids), size[0] * size[1]
    usual, light, feather, heavy = everyone = [
        world.add_character((30 + 30 * n, 35), size, mass=mass)
        for n, mass in enumerate((None, area / 2, 0.01, area * 2))
    ]
    world.step(420)
    assert usual.submerged == pytest.approx(0.9, abs=0.01) and not usual.on_ground
    assert light.submerged == pytest.approx(0.5, abs=0.01)
    assert feet(feather) == pytest.approx(FLOOR - 49, abs=0.1)
    assert heavy.submerged == 1 and heavy.on_ground and feet(heavy) == FLOOR
    assert not np.ptp(track(world, 20, lambda: [each.position for each in everyone]), axis=0).any()
    assert world.count("water") == 160 * 50


def test_it_sinks_in_oil_and_rides_high_on_mercury():
    for liquid, low, high in ("oil", 1, 1), ("mercury", 0.05, 0.1):
        world = pool(liquid)
        hero = world.add_character((80, 50), mass=110)
        world.step(300)
        assert low <= hero.submerged <= high


def test_it_wades_more_slowly_the_deeper_and_thicker_the_liquid():
    speeds = []
    for liquid, depth in ("water", 1), ("water", 8), ("honey", 8):
        world = pool(liquid, depth)
        hero = standing(world, 20)
        hero.walk(60)
        world.step(40)
        assert hero.on_ground and hero.submerged == pytest.approx(depth / 14)
        speeds.append(hero.velocity[0])
    assert 60 > speeds[0] > speeds[1] > speeds[2] > 20


@each_size
def test_it_swims_up_and_across_and_jumps_out_onto_a_bank(size):
    world = pool()
    world.fill(pc.Rect(100, FLOOR - 54, 60, 54), "bedrock")
    hero = standing(world, 20, size, mass=1.2 * size[0] * size[1])
    hero.walk(60)
    for _ in range(20):
        assert hero.jump(110) or hero.submerged < 0.1
        world.step(12)
    world.step(40)
    assert hero.position[0] > 110 and feet(hero) == FLOOR - 54 and hero.submerged == 0


def test_rain_is_nothing_to_jump_from():
    world = level()
    world.emit(pc.Rect(100, 0, 40, 2), "water", rate=1500)
    world.step(30)
    hero = world.add_character((120, 25))
    world.step(5)
    assert "water" in hero.touching and not hero.jump(100)


@each_size
@pytest.mark.parametrize("fluids", ["simple", "dynamic"])
def test_the_water_of_a_broken_dam_carries_it(size, fluids):
    world = level(300, fluids=fluids)
    world.fill(pc.Rect(0, 50, 80, 60), "water")
    hero = standing(world, 95, size)
    anchor = standing(world, 95, size, mass=1e5)
    world.step(120)
    assert hero.position[0] > 110 and anchor.position[0] == 95
    assert world.count("water") == 80 * 60


@each_size
@pytest.mark.parametrize("speed", [-60, 150])
def test_a_wind_carries_it_and_not_a_heavy_one(size, speed):
    world = level(fluids="dynamic")
    hero, anchor = standing(world, 120, size), standing(world, 120, size, mass=1e4)
    world.step(10)
    for _ in range(10):
        world.push(pc.Rect(60, 70, 120, 40), (speed / 2, 0))
        world.step(6)
    assert (hero.position[0] - 120) / speed > 0.1 and abs(anchor.position[0] - 120) < 1


def test_a_pushed_pool_carries_a_floater():
    world = pool(fluids="dynamic")
    hero = world.add_character((60, FLOOR - 44))
    world.step(30)
    world.push(pc.Rect(20, 60, 100, 20), (80, 0))
    world.step(40)
    assert hero.position[0] > 70


def test_an_updraught_lifts_a_light_one():
    world = level(fluids="dynamic")
    light, heavy = standing(world, 120, mass=30), standing(world, 120, mass=600)
    assert light.jump(60) and heavy.jump(60)
    for _ in range(20):
        world.push(pc.Rect(100, 40, 40, 70), (0, -200))
        world.step(2)
    assert feet(light) < FLOOR - 15 and heavy.on_ground
