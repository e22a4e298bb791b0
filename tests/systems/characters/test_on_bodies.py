import numpy as np
import pytest

import pixelcore as pc
from body_rig import block, cup, kinds, settle
from character_rig import FLOOR, each_size, feet, front, level, overlapped, standing, track


@each_size
@pytest.mark.parametrize("physics", ["box2d3", "box2d2", None])
def test_it_rests_on_a_body_which_then_sleeps(size, physics):
    world = level(physics=physics)
    crate = world.spawn(block(30, 10), (120, FLOOR - 5))
    hero = world.add_character((120, 60), size)
    world.step(40)
    settle(world)
    assert (track(world, 60, lambda: (feet(hero), world.stats.awake_bodies)) == (100, 0)).all()
    crate.remove()
    world.step(30)
    assert feet(hero) == FLOOR


@each_size
@pytest.mark.parametrize("velocity", [(0, -8), (0, 45), (37, 0), (-70, -50), (0, 400), (300, -400)])
def test_it_rides_a_lift(size, velocity):
    world = pc.World(300, 300, threads=1)
    lift = world.spawn(block(24, 2), (150, 150), material="metal", kinematic=True)
    hero = standing(world, 150, size, floor=149)
    world.step(2)
    for sign in (1, -1):
        lift.velocity = np.multiply(velocity, sign)
        for _ in range(min(40, 6000 // max(map(abs, velocity)))):
            assert not world.step()
            assert hero.on_ground and hero.velocity == pytest.approx(lift.velocity, abs=0.01)
            assert "metal" in hero.touching and not overlapped(world, hero, "metal")
            assert abs(hero.position[0] - lift.position[0]) < 0.6


def test_it_walks_and_jumps_on_a_moving_lift_as_on_the_ground():
    world = level(400)
    lift = world.spawn(block(60, 4), (50, 90), kinematic=True, velocity=(90, -20))
    hero = standing(world, 40, floor=88)
    world.step(20)
    offset = hero.position[0] - lift.position[0]
    assert hero.jump(100)
    world.step(45)
    assert hero.on_ground and hero.position[0] - lift.position[0] == pytest.approx(offset, abs=3)
    hero.walk(30)
    world.step(10)
    assert hero.velocity[0] == pytest.approx(120)


def test_a_lift_through_the_floor_picks_it_up_and_sets_it_down():
    world = level()
    lift = world.spawn(block(30, 3), (120, FLOOR + 5), kinematic=True, velocity=(0, -30))
    hero = standing(world, 120)
    world.step(60)
    assert feet(hero) == pytest.approx(lift.position[1] - 1.5, abs=0.6)
    lift.velocity = 0, 30
    world.step(60)
    assert feet(hero) == FLOOR and hero.velocity == (0, 0)


@each_size
@pytest.mark.parametrize("load", [None, "sand"])
def test_it_rides_a_cart(size, load):
    world = level(400)
    cart = world.spawn(cup(40, 10, 3), (60, FLOOR - 13))
    wheel = np.hypot(*np.ogrid[-5.5:6, -5.5:6]) < 6
    wheels = [world.spawn(wheel, (x, FLOOR - 6), material="rubber") for x in (34, 86)]
    axles = [world.join(each, cart, pc.Hinge(each.position)) for each in wheels]
    if load:
        world.fill(pc.Rect(43, FLOOR - 17, 34, 6), load)
    hero = world.add_character((60, 70), size)
    world.step(60)
    for axle in axles:
        axle.motor = pc.Motor(8, 2e6)
    offsets = track(world, 150, lambda: hero.position[0] - cart.position[0])
    assert cart.position[0] > 120 and np.ptp(offsets) < 2.5 and hero.on_ground
    assert feet(hero) < FLOOR - (14 if load else 9)


@each_size
@pytest.mark.parametrize("speed", [-20, 90])
def test_it_rides_a_conveyor_and_can_walk_against_it(size, speed):
    world = level(materials=pc.Materials.default().add("belt", like="bedrock", conveys=speed))
    world.fill(pc.Rect(0, FLOOR, 240, 1), "belt")
    hero = standing(world, 60, size)
    world.step(30)
    assert hero.velocity == (speed, 0) and (hero.position[0] - 60) / speed > 0.4
    hero.walk(-speed)
    world.step(10)
    assert not np.ptp(track(world, 10, lambda: hero.position[0]))


@each_size
@pytest.mark.parametrize("speed", [15, 60])
def test_it_pushes_a_light_crate_and_is_stopped_by_a_heavy_one(size, speed):
    world = level(300)
    side = size[0] + 2
    light = world.spawn(block(side, side), (170, FLOOR - side / 2))
    heavy = world.spawn(block(30, 30), (85, FLOOR - 15), material="metal")
    settle(world)
    pusher, stopped = standing(world, 165 - side, size), standing(world, 110, size)
    pusher.walk(speed)
    stopped.walk(-speed)
    assert not kinds(world.step(100), "impact")
    assert light.position[0] - 170 > 0.6 * speed and abs(light.angle) < 0.1
    assert feet(pusher) == FLOOR and abs(light.position[0] - side / 2 - front(pusher)) < 2
    assert stopped.rect.x == 100 and heavy.position[0] == pytest.approx(85, abs=0.1)
    assert not heavy.awake


@each_size
@pytest.mark.parametrize(("side", "physics"), [(-1, "box2d3"), (1, "box2d2")])
def test_its_weight_tips_a_see_saw_and_it_walks_over(size, side, physics):
    world = level(physics=physics)
    plank = world.spawn(block(90, 3), (120, FLOOR - 12))
    world.join(plank, None, pc.Hinge(plank.position))
    settle(world)
    hero = standing(world, 120 + side * 30, size, floor=FLOOR - 14)
    assert track(world, 150, lambda: hero.on_ground)[8:].all()
    assert plank.angle * side > 0.2
    settle(world)
    assert abs(hero.position[0] - 120 - side * 30) < 4
    hero.walk(-side * 30)
    assert track(world, 120, lambda: hero.on_ground).all()
    hero.walk(0)
    world.step(90)
    assert plank.angle * side < -0.2


def bridge():
    world = level()
    for x in (0, 180):
        world.fill(pc.Rect(x, 60, 60, 50), "bedrock")
    planks = [world.spawn(block(10, 3), (65 + 10 * n, 61.5)) for n in range(12)]
    for n in range(11):
        world.join(planks[n], planks[n + 1], pc.Hinge((70 + 10 * n, 61.5)))
    for plank, x, to in (planks[0], 61, 57), (planks[-1], 179, 183):
        world.join(plank, None, pc.Spring((x, 61.5), (to, 61.5), hertz=12, damping=1))
    settle(world)
    return world, planks


@pytest.mark.parametrize("size", [(8, 14), (5, 9), (12, 18)], ids=str)
def test_a_bridge_sags_under_it_comes_to_rest_and_springs_back(size):
    world, planks = bridge()
    unloaded = planks[6].position[1]
    hero = world.add_character((122, 50), size)
    world.step(60)
    settle(world)
    assert hero.on_ground and planks[6].position[1] > unloaded + 1
    hero.remove()
    world.step(2)
    settle(world)
    assert planks[6].position[1] == pytest.approx(unloaded, abs=0.7)


@each_size
@pytest.mark.parametrize("speed", [30, 100])
def test_it_walks_across_a_bridge(size, speed):
    world, _ = bridge()
    hero = standing(world, 40, size, floor=60)
    hero.walk(speed)
    assert track(world, 170 * 60 // speed, lambda: hero.on_ground).mean() > 0.97
    assert hero.position[0] > 195 and feet(hero) == 60


@pytest.mark.parametrize("mass", [None, 400])
def test_it_stands_still_over_a_gap_between_light_planks_on_ropes(mass):
    world = level()
    planks = [world.spawn(block(10, 3), (78 + 12 * n, 61.5)) for n in range(8)]
    for n, (a, b) in enumerate(zip(planks, [*planks[1:], None], strict=True)):
        world.join(a, b, pc.Rope((82.5 + 12 * n, 61.5), (85.5 + 12 * n, 61.5)))
    world.join(planks[0], None, pc.Rope((73.5, 61.5), (70.5, 61.5)))
    hero = world.add_character((120, 52), mass=mass)
    world.step(200)
    assert np.ptp(track(world, 150, lambda: hero.position), axis=0).max() <= 1 and hero.on_ground


def test_a_weight_on_the_far_end_of_a_see_saw_throws_it():
    world = level()
    plank = world.spawn(block(90, 4), (120, FLOOR - 12))
    world.join(plank, None, pc.Hinge(plank.position))
    hero = standing(world, 82, floor=FLOOR - 14)
    world.step(60)
    world.spawn(block(12, 12), (155, 20), material="metal")
    assert track(world, 70, lambda: feet(hero)).min() < FLOOR - 40


def test_a_raft_rides_lower_under_it():
    world = level()
    world.fill(pc.Rect(0, 70, 240, 40), "water")
    raft = world.spawn(block(60, 10), (120, 66))
    settle(world)
    unloaded, hero = raft.position[1], world.add_character((120, 55))
    world.step(30)
    settle(world)
    assert hero.on_ground and raft.position[1] - unloaded == pytest.approx(100 / 60, abs=0.8)


@each_size
@pytest.mark.parametrize("angle", [0.3, -0.7])
def test_it_walks_up_and_down_a_turned_body(size, angle):
    world = level()
    world.spawn(block(150, 4), (120, 70), angle=angle, kinematic=True)
    hero = world.add_character((120, 40), size)
    world.step(40)
    for speed in (60, -60):
        hero.walk(speed)
        assert track(world, 30, lambda: hero.on_ground and hero.velocity[0] != 0).mean() > 0.95
    assert not overlapped(world, hero, "wood")


@each_size
@pytest.mark.parametrize("shape", [(20, 20), (70, 6), (6, 6)], ids=str)
def test_it_gets_out_from_under_a_body_that_lands_on_it(size, shape):
    world = level()
    hero = standing(world, 120, size)
    body = world.spawn(block(*shape), (121, 40), material="stone")
    hits = [event for event in world.step(150) if event.character]
    assert hits[0].kind == "impact" and hits[0].bodies == (body,) and len(hits) <= 2
    assert hero.on_ground and feet(hero) <= FLOOR and not overlapped(world, hero, "stone")


@pytest.mark.parametrize("speed", [20, 250])
def test_a_moving_wall_pushes_it_along_and_never_through_terrain(speed):
    world = level()
    world.fill(pc.Rect(150, 0, 1, FLOOR), "bedrock")
    world.fill(pc.Rect(130, FLOOR - 1, 3, 1), "bedrock")
    wall = world.spawn(block(4, 40), (100, FLOOR - 20), kinematic=True, velocity=(speed, 0))
    hero = standing(world, 112)
    while wall.position[0] < 135:
        world.step()
        assert hero.rect.x >= wall.position[0] + 1
    world.step(60)
    assert front(hero) <= 150 and hero.on_ground


@pytest.mark.parametrize("speed", [8, 30])
def test_it_pushes_a_crate_through_a_pebble(speed):
    world = level()
    world.spawn(block(5, 5), (90, FLOOR - 2.5))
    crate = world.spawn(block(14, 14), (100, FLOOR - 7))
    settle(world)
    standing(world, 83).walk(speed)
    world.step(180)
    assert speed < crate.position[0] - 100 < 3.2 * speed


@each_size
def test_it_stays_in_a_cabin_that_is_shaken_while_it_runs_and_jumps(size):
    world, walls = pc.World(300, 300, threads=1), block(40, 40)
    walls[2:-2, 2:-2] = False
    cabin = world.spawn(walls, (150, 100), kinematic=True)
    hero = standing(world, 150, size, floor=118)
    for tick in range(300):
        cabin.velocity = 80 * np.cos(tick / 25), 120 * np.sin(tick / 15)
        hero.walk(90 * np.sin(tick / 20))
        if tick % 37 == 0:
            hero.jump(200)
        world.step()
        assert abs(np.subtract(hero.position, cabin.position)).max() < 20


def test_a_heap_of_rubble_does_not_close_round_it():
    world, rng = level(), np.random.default_rng(1)
    heroes = [standing(world, x) for x in (100, 120, 140)]
    for _ in range(30):
        at = rng.uniform((90, 10), (150, 40))
        world.spawn(block(*rng.integers(4, 12, 2)), at, angle=rng.normal())
        world.step(4)
    world.step(180)
    assert all(hero.on_ground and overlapped(world, hero, "wood") < 15 for hero in heroes)
