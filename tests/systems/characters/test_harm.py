import math

import numpy as np
import pytest

import pixelcore as pc
from body_rig import block, kinds
from character_rig import FLOOR, SIZES, each_size, level, standing, track


@each_size
@pytest.mark.parametrize("speed", [150, 500, 1800])
def test_a_thrown_body_gives_one_impact_and_is_slowed(size, speed):
    world = level()
    hero = standing(world, 120, size)
    drop = 180 * (20 / speed) ** 2
    start = 100 - size[0] / 2, hero.position[1] - 1 - drop
    stone = world.spawn(block(4, 4), start, material="stone", velocity=(speed, 0))
    (hit,) = (event for event in world.step(1500 // speed + 2) if event.character)
    assert (hit.kind, hit.character, hit.bodies) == ("impact", hero, (stone,))
    assert hit.speed == pytest.approx(speed, rel=0.1)
    assert math.dist(hit.point, (120, FLOOR - size[1] / 2)) < max(size)
    assert stone.velocity[0] < 0.9 * speed and hero.position[0] > 120


def test_a_body_that_misses_gives_nothing():
    world = level()
    standing(world, 120)
    world.spawn(block(4, 4), (60, 88), velocity=(1500, 0))
    assert not [event for event in world.step(5) if event.character]


@pytest.mark.parametrize("velocity", [(40, -60), (-150, -80), (400, 0), (0, -200), (1500, -300)])
def test_what_it_throws_from_its_own_middle_does_not_hit_it(velocity):
    world = level(400)
    hero = standing(world, 120)
    world.spawn(block(4, 4), hero.position, material="metal", velocity=velocity)
    assert not [event for event in world.step(8) if event.character]
    assert hero.position == (120, FLOOR - 7)


def test_a_crowd_does_not_fling_a_body_back():
    world = level()
    for _ in range(20):
        standing(world, 120)
    ball = world.spawn(block(4, 4), (105, 100), velocity=(200, 0))
    world.step(6)
    assert -60 < ball.velocity[0] <= 0


@each_size
@pytest.mark.parametrize("physics", ["box2d3", None])
def test_a_blast_throws_those_that_it_reaches(size, physics):
    world = level(physics=physics)
    near, far, beyond = (standing(world, 120 + away, size) for away in (10, 26, 70))
    heavy = standing(world, 130, size, mass=1e4)
    sheltered = standing(world, 100, size)
    world.fill(pc.Rect(110, 60, 1, 50), "bedrock")
    world.explode(120, FLOOR - 2, 14)
    gained = {each: math.hypot(*each.velocity) for each in (near, far, heavy)}
    assert near.velocity[0] > 0 > near.velocity[1]
    events = kinds(world.step(), "blasted")
    assert {event.character: event.speed for event in events} == pytest.approx(gained, abs=0.01)
    assert gained[near] > gained[far] > gained[heavy] > 0 and not near.on_ground
    assert beyond.velocity == sheltered.velocity == (0, 0)


def test_the_casing_of_a_bomb_is_no_shelter_but_another_body_is():
    world = level()
    exposed, sheltered = standing(world, 104), standing(world, 138)
    bomb = world.spawn(block(5, 5), (120, FLOOR - 2.5), material="metal")
    world.spawn(block(2, 30), (130, FLOOR - 15), material="metal", kinematic=True)
    world.explode(*bomb.position, 10)
    assert bomb.alive and exposed.velocity[0] < -50 and sheltered.velocity == (0, 0)


def test_dynamite_blasts_it_too():
    world = level()
    hero = standing(world, 130)
    world.spawn(block(5, 5), (120, FLOOR - 3), material="tnt")
    world.ignite(pc.Circle(120, FLOOR - 3, 5))
    assert kinds(world.step(60), "blasted")[0].character == hero


def test_it_touches_what_is_in_or_beside_it():
    world = level()
    hero = standing(world, 120)
    assert hero.touching == {"bedrock": 10} and hero.temperature == 20
    world.fill(pc.Rect(124, 100, 5, 2), "lava")
    world.fill(pc.Rect(118, 100, 2, 2), "smoke")
    world.fill(pc.Rect(114, 100, 1, 2), "acid")
    assert hero.touching == {"bedrock": 10, "lava": 2, "smoke": 4}
    assert hero.temperature == world.cells.temperature[100, 124] > 900
    hero.position = 50, 50
    assert hero.touching == {} and hero.temperature == 20


def test_it_feels_hot_air_over_cool_ground():
    world = level()
    hero = standing(world, 120)
    world.heat(pc.Rect(110, FLOOR - 12, 20, 6), 600)
    assert hero.touching == {"bedrock": 10} and hero.temperature == 600


def test_it_feels_cold_ground():
    world = level()
    world.fill(pc.Rect(100, FLOOR, 40, 4), "ice")
    assert standing(world, 120).temperature < 0


@each_size
@pytest.mark.parametrize("speed", [300, 1400])
@pytest.mark.parametrize("walled", [False, True])
def test_it_feels_every_drop_that_flies_through_it(size, speed, walled):
    world = level()
    hero = standing(world, 120, size)
    if walled:
        world.fill(pc.Rect(108, 0, 1, FLOOR), "bedrock")
    for x in np.arange(80, 104, 3):
        world.fill(drop := pc.Rect(x, FLOOR - 5, 1, 1), "acid")
        world.push(drop, (speed, 0))
        felt = [hero.touching.get("acid", 0), *track(world, 9, lambda: "acid" in hero.touching)]
        assert any(felt) != walled
        world.erase(pc.Rect(109, 0, 131, FLOOR))


@pytest.mark.parametrize("seed", range(12))
def test_a_spinning_body_from_any_side_gives_one_impact(seed):
    rng = np.random.default_rng(seed)
    world = level()
    hero = standing(world, 120, SIZES[seed % 3])
    speed, angle = rng.choice([250, 600, 1500]), rng.uniform(0.3, np.pi - 0.3)
    away, seconds = np.array([np.cos(angle), -np.sin(angle)]), 45 / speed
    flight = {"velocity": -away * speed - np.array([0, 180 * seconds]), "spin": rng.normal(0, 6)}
    world.spawn(block(*rng.integers(2, 12, 2)), hero.position + 45 * away, angle=angle, **flight)
    assert len([event for event in world.step(int(seconds * 60) + 2) if event.character]) == 1


@pytest.mark.parametrize("limit", [100, 400])
def test_a_brittle_body_shatters_on_it(limit):
    world = level()
    standing(world, 120)
    world.spawn(block(9, 9), (100, 100), material="glass", velocity=(250, 0), shatters_at=limit)
    assert bool(kinds(world.step(5), "split")) == (limit < 250) and world.count("glass") == 81
