"""What a reaction does besides changing materials, to free cells and to bodies."""

import math

import numpy as np
import pytest

import pixelcore as pc
from body_rig import block, kinds
from recipe_rig import blocks, falls_asleep, name_at, put
from validator import validated

BASE = blocks("a", "b", "x", "y")


def test_weights_share_out_each_side_by_itself():
    into = [{"x": 3, "*": 1, "gold": 0}, {"y": 9, "wax": 1}]
    materials = BASE.add_reaction(["a", "b"], into)
    world = pc.World(4000, 2, materials=materials)
    world.fill(pc.Rect(0, 0, 4000, 1), "a")
    world.fill(pc.Rect(0, 1, 4000, 1), "b")
    world.step()
    top, bottom = world.read() == [[materials["x"].id], [materials["y"].id]]
    shares = top.mean(), bottom.mean(), (top & bottom).mean()
    assert shares == pytest.approx((0.75, 0.9, 0.675), abs=0.025)
    assert world.count("gold") == 0


@pytest.mark.parametrize(("added", "celsius"), [(150, 170), (-100, -80), (4000, 3800)])
def test_heat_is_added_to_both_products(added, celsius):
    world = pc.World(2, 1, materials=BASE.add_reaction(["a", "b"], ["x", "*"], add_heat=added))
    world.step()
    world.write([[BASE["a"].id, BASE["b"].id]])
    world.step()
    assert world.cells.temperature.tolist() == [[celsius, celsius]]


def test_a_blast_is_an_explosion_and_a_front_gives_only_a_few():
    materials = BASE.add_reaction(["a", "b"], ["air", "air"], blast_radius=8)
    world = validated(pc.World(64, 64, materials=materials))
    world.fill(pc.Rect(0, 40, 64, 24), "dirt")
    world.fill(pc.Rect(16, 40, 32, 1), "a")
    world.fill(pc.Rect(16, 41, 32, 1), "b")
    dirt, blasts = world.count("dirt"), kinds(world.step(), "explosion")
    assert len(blasts) == 4 and {blast.point[1] for blast in blasts} == {40.5}
    assert name_at(world, 32, 43) != "dirt" and world.count("dirt") == dirt


@pytest.mark.parametrize("fixed", [True, False])
def test_a_fixed_product_stays_in_the_air(fixed):
    materials = BASE.add_reaction(["a", "air"], ["b", "x"], side="below", fixed=fixed)
    world = validated(pc.World(8, 16, materials=materials))
    put(world, 4, 0, "a")
    assert falls_asleep(world, 40)
    assert name_at(world, 4, 1 if fixed else 15) == "x"


def test_a_swap_moves_one_cell_a_tick_with_its_heat_and_memory():
    materials = BASE.add_reaction(
        ["a", "air"], side="right", swap=True, max_memory=39, set_memory=["first+1", "*"]
    )
    world = validated(pc.World(64, 8, materials=materials))
    put(world, 0, 7, "a")
    world.heat(pc.Rect(0, 7, 1, 1), 500)
    world.step(7)
    assert name_at(world, 7, 7) == "a" and world.cells.temperature[7, 7] > 450
    world.step(50)
    assert name_at(world, 40, 7) == "a" and world.census() == {"a": 1}


def test_no_swap_crosses_a_slanted_wall():
    materials = BASE.add_reaction(["sand", "air"], side="above_right", swap=True)
    for walls, stays in (([(0, 0), (1, 1)], True), ([(1, 1)], False)):
        world = pc.World(2, 2, materials=materials)
        for x, y in walls:
            put(world, x, y, "bedrock")
        put(world, 0, 1, "sand")
        world.step()
        assert (name_at(world, 0, 1) == "sand") == stays


@pytest.mark.parametrize("angle", [0, 0.3, math.pi / 4])
@pytest.mark.parametrize("swap", [False, True])
def test_a_body_balances(angle, swap):
    materials = BASE.add_reaction(
        ["a", "oil"],
        [{"x": 1, "sand": 1}, {"honey": 1, "y": 1}],
        chance=0.4,
        side=["above", "left", "below_right"],
        swap=swap,
    )
    world = validated(pc.World(48, 48, materials=materials), every=4)
    world.fill(pc.Rect(0, 8, 48, 40), "oil")
    world.spawn(block(16, 12), (24, 26), material="a", angle=angle)
    oil = world.count("oil")
    world.step(30)
    spent = 192 - world.count("a")
    assert spent > 40 and oil - world.count("oil") == spent
    assert (
        world.count("x") + world.count("sand") == world.count("honey") + world.count("y") == spent
    )


@pytest.mark.parametrize("angle", [0, 0.6])
def test_swaps_within_and_between_bodies_keep_every_pixel(angle):
    materials = BASE.add_reaction(["a", "b"], swap=True, chance=0.5)
    world = validated(pc.World(48, 48, materials=materials, physics=None), every=4)
    world.spawn(block(14, 12), (18, 24), material="a", angle=angle)
    world.spawn(block(14, 12), (30, 24), material="b", angle=0.2)
    world.step(30)
    assert world.census() == {"a": 168, "b": 168}
    shown = world.read()[world.cells.body == world.bodies[0].id]
    assert np.count_nonzero(shown == materials["b"].id) > 10


def test_a_payload_takes_no_part():
    materials = BASE.add_reaction(["a", "air"], ["x", "*"], side="above")
    world = pc.World(32, 32, materials=materials)
    body = world.spawn(block(4, 4), (16, 16), material="a", payload={"ore": 1})
    world.step(10)
    assert set(world.read()[world.cells.body == body.id].tolist()) == {materials["a"].id}
