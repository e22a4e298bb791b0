import numpy as np
import pytest

import pixelcore as pc
from character_rig import (
    FLOOR,
    each_size,
    feet,
    front,
    hills,
    level,
    overlapped,
    standing,
    track,
)


@each_size
def test_it_falls_by_gravity_and_then_rests_exactly(size):
    world = level(physics=None)
    hero = world.add_character((50.3, 20.7), size)
    assert hero.position == (50.3, 20.7) and not hero.on_ground
    world.step(30)
    assert hero.velocity == (0, 180) and hero.position == pytest.approx((50.3, 65.7))
    world.step(30)
    assert hero.on_ground and feet(hero) == FLOOR
    assert (
        track(world, 30, lambda: (*hero.position, *hero.velocity)) == (*hero.position, 0, 0)
    ).all()


def test_it_nears_its_pace_at_its_acceleration():
    world = level()
    hero = standing(world, 50, acceleration=120)
    hero.walk(50)
    assert track(world, 30, lambda: hero.velocity[0]).tolist() == [*range(2, 51, 2), *[50] * 5]
    hero.walk(0)
    world.step(25)
    assert hero.velocity == (0, 0)


@pytest.mark.parametrize("speed", [60, 150])
def test_a_jump_is_a_parabola_and_needs_the_ground(speed):
    world = level()
    hero = standing(world, 50)
    assert hero.jump(speed) is True and hero.jump(speed) is False
    assert FLOOR - track(world, 60, lambda: feet(hero)).min() == pytest.approx(speed**2 / 720)
    assert hero.on_ground


@pytest.mark.parametrize("step_height", [0, 1, 3, 6])
@pytest.mark.parametrize("speed", [20, -300])
def test_it_takes_a_step_of_its_step_height_and_no_higher(step_height, speed):
    world = level()
    away = abs(np.arange(240) - 119.5)
    hills(world, (away > 10) * step_height + (away > 20) * (step_height + 1))
    hero = standing(world, 120, step_height=step_height)
    hero.walk(speed)
    world.step(70)
    assert (feet(hero), abs(hero.position[0] - 120)) == (FLOOR - step_height, 16)
    assert hero.velocity == (0, 0) and hero.on_ground


@each_size
@pytest.mark.parametrize("speed", [45, 130, 700])
def test_it_crosses_rough_hills_at_its_pace_and_never_leaves_the_ground(size, speed):
    world = level()
    trend = np.repeat([0, 1, -1, 2, -2, 0], [30, 50, 50, 30, 30, 50])
    heights = trend.cumsum() + np.random.default_rng(speed).integers(2, size=240)
    hills(world, heights * (np.arange(240) > 25))
    hero = standing(world, 10, size, acceleration=1e6)
    hero.walk(speed)
    for tick in range(1, 210 * 60 // speed):
        world.step()
        assert hero.on_ground and not overlapped(world, hero, "bedrock")
        assert hero.position[0] == pytest.approx(10 + tick * speed / 60)


def test_it_falls_off_a_ledge_along_an_arc():
    world = level()
    world.fill(pc.Rect(0, 60, 60, 50), "bedrock")
    hero = standing(world, 50, floor=60)
    hero.walk(60)
    assert np.diff(track(world, 60, lambda: feet(hero))).max() < 3.3
    assert feet(hero) == FLOOR


@each_size
@pytest.mark.parametrize("speed", [500, 20_000, 1e6])
def test_no_speed_takes_it_through_a_thin_wall(size, speed):
    world = level(physics=None)
    y, x = np.indices((120, 240))
    diamond = abs(x - 120) + abs(y - 55) == 50
    world.write(np.where(diamond, world.materials["bedrock"].id, 0))
    hero = world.add_character((120, 55), size)
    for angle in np.arange(16) * np.pi / 8:
        hero.velocity = speed * np.cos(angle), speed * np.sin(angle)
        world.step(8)
        assert abs(hero.position[0] - 120) + abs(hero.position[1] - 55) < 50
        assert not overlapped(world, hero, "bedrock")


def test_the_border_of_a_bounded_world_is_a_wall():
    world = pc.World(64, 48)
    hero = world.add_character((1, 47))
    assert hero.rect == pc.Rect(0, 34, 8, 14) and hero.on_ground
    hero.velocity = 9000, -9000
    world.step()
    assert hero.rect == pc.Rect(56, 0, 8, 14) and hero.loaded


@each_size
def test_single_cells_do_not_snag_it(size):
    world = level()
    for x, y in (30, FLOOR - 1), (50, FLOOR - size[1]), (70, FLOOR - 3):
        world.fill(pc.Rect(x, y, 1, 1), "bedrock")
    world.erase(pc.Rect(90, FLOOR, 1, 1))
    world.fill(pc.Rect(110, 0, 30, FLOOR - size[1]), "bedrock")
    world.fill(pc.Rect(125, FLOOR - 1, 1, 1), "sand")
    hero = standing(world, 15, size, acceleration=1e6)
    hero.walk(120)
    world.step(70)
    assert hero.position[0] == 155


def test_it_slips_past_a_nub_on_a_wall_and_a_corner_at_its_head():
    world = level()
    world.fill(pc.Rect(100, 0, 4, FLOOR), "bedrock")
    world.fill(pc.Rect(99, 85, 1, 1), "bedrock")
    hero = world.add_character((96, 30))
    hero.walk(60)
    world.step(45)
    assert feet(hero) == FLOOR and front(hero) == 100
    hero.jump(200)
    assert track(world, 40, lambda: feet(hero)).min() == pytest.approx(FLOOR - 200**2 / 720, 1e-3)


def test_a_ceiling_ends_a_jump():
    world = level()
    world.fill(pc.Rect(0, 89, 240, 1), "bedrock")
    hero = standing(world, 50)
    hero.jump(300)
    assert track(world, 20, lambda: hero.rect.y).min() == 90
    assert hero.on_ground


def test_one_at_rest_falls_when_its_ground_is_dug_away():
    world = level()
    hero = standing(world, 64)
    world.step(20)
    world.erase(pc.Rect(55, FLOOR, 20, 6))
    world.step(20)
    assert feet(hero) == FLOOR + 6


@each_size
@pytest.mark.parametrize("depth", [2, 9, 40])
def test_it_comes_out_on_top_of_terrain_that_sets_round_it(size, depth):
    world = level()
    hero = standing(world, 120, size)
    world.step(5)
    world.fill(pc.Rect(0, FLOOR - depth, 240, depth), "stone")
    world.step(40)
    assert hero.on_ground and (hero.position[0], feet(hero)) == (120, FLOOR - depth)


def test_it_leaves_a_plug_by_the_side_and_not_through_the_roof():
    world = level()
    world.fill(pc.Rect(0, FLOOR - 18, 240, 1), "bedrock")
    hero = standing(world, 120)
    world.fill(pc.Rect(100, FLOOR - 8, 50, 8), "stone")
    world.step(30)
    assert (front(hero), feet(hero)) == (100, FLOOR)


def test_characters_pass_through_each_other():
    world = level()
    first, second = standing(world, 50), standing(world, 70)
    first.walk(60)
    world.step(60)
    assert first.position[0] > 100 and second.position[0] == 70
