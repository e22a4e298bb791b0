"""No bounce gains energy, no speed leaves the world, and weight does not sink through bodies."""

import math

import numpy as np
import pytest

import pixelcore as pc
from body_rig import blob, block, grounded, settle
from machine_rig import disc


@pytest.mark.parametrize("bounce", [0.95, 1])
@pytest.mark.parametrize("mask", [disc(4), disc(9), block(6, 6), block(20, 4)], ids=np.size)
@pytest.mark.parametrize(("body", "floor"), [("rubber", "stone"), ("wood", "rubber")])
def test_no_bounce_gains_height(bounce, mask, body, floor):
    world = pc.World(200, 200, materials=pc.Materials.default().add("rubber", bounce=bounce))
    world.fill(pc.Rect(0, 190, 200, 10), floor)
    ball = world.spawn(mask, (100, 90), material=body, angle=mask.size % 5)
    heights = [(world.step(), 90 - ball.position[1])[1] for _ in range(500)]
    assert -95 < max(heights[60:]) < 0.5


def test_a_kinematic_bat_still_gives_a_ball_speed():
    world = pc.World(400, 200)
    world.spawn(block(6, 60), (50, 60), kinematic=True, velocity=(100, 0))
    ball = world.spawn(disc(4), (65, 50), material="rubber")
    world.step(15)
    assert ball.velocity[0] > 150


@pytest.mark.parametrize("seed", range(3))
def test_no_speed_leaves_the_world_or_a_thin_box(seed):
    rng = np.random.default_rng(seed)
    for round_ in range(20):
        world, inset = pc.World(200, 150), 20 * (round_ % 2)
        if inset:
            world.fill(pc.Rect(19, 19, 162, 112), "bedrock")
            world.erase(pc.Rect(20, 20, 160, 110))
        for x in (60, 100, 140):
            speed, angle = rng.choice([900, 3000, 6400]), rng.uniform(0, math.tau)
            motion = {
                "velocity": (speed * math.cos(angle), speed * math.sin(angle)),
                "spin": rng.uniform(-47, 47),
            }
            mask = blob(rng, 12) if x == 60 else block(*rng.integers(3, 14, 2))
            world.spawn(mask, (x, 75), material=rng.choice(["wood", "gold", "rubber"]), **motion)
        world.step(40)
        for x, y in (body.center_of_mass for body in world.bodies):
            assert inset < x < 200 - inset and inset < y < 150 - inset, round_


@pytest.mark.parametrize(
    ("planks", "thickness", "size", "drop"),
    [(5, 2, 20, 0), (5, 2, 20, 60), (10, 2, 30, 0), (8, 1, 30, 20), (3, 3, 40, 100)],
)
def test_gold_does_not_sink_into_a_stack_of_thin_wood(planks, thickness, size, drop):
    world = grounded(120, 220)
    stack = [
        world.spawn(block(30, thickness), (60, 210 - thickness * (n + 0.5))) for n in range(planks)
    ]
    settle(world)
    rest = 210 - planks * thickness - size / 2
    gold = world.spawn(block(size, size), (60, rest - drop), material="gold")
    assert gold.mass > 200 * stack[0].mass
    world.step(5)
    twin = world.copy()
    assert max((world.step(), gold.position[1])[1] for _ in range(320)) < rest + 2
    assert gold.position[1] == pytest.approx(rest, abs=0.6) and not gold.awake
    twin.step(320)
    assert twin.checksum() == world.checksum()
    gold.remove()
    assert min((world.step(), stack[-1].position[1])[1] for _ in range(60)) > rest + size / 2 - 1


def test_a_light_body_that_is_free_to_go_does_not_brake_a_heavy_one():
    slides = []
    for twigs in (0, 1):
        world = grounded(300)
        gold = world.spawn(block(20, 20), (30, 100), material="gold", velocity=(200, 0))
        for _ in range(twigs):
            world.spawn(block(6, 6), (60, 107))
        settle(world)
        slides.append(gold.position[0] - 30)
    assert slides[1] == pytest.approx(slides[0], rel=0.03)
