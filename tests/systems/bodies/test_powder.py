"""Resting powder gives way to bodies, and none is lost."""

import numpy as np
import pytest

import pixelcore as pc
from body_rig import block, check_ownership, grounded, settle
from machine_rig import cart, disc
from validator import validated


@pytest.mark.parametrize(
    ("powder", "pinch", "size", "speed"),
    [("snow", 3, 20, 200), ("sand", 5, 20, 150), ("coal", 4, 12, -300), ("sand", 3, 30, 450)],
)
@pytest.mark.parametrize("physics", ["box2d3", "box2d2"])
def test_a_pinch_is_swept_aside(physics, powder, pinch, size, speed):
    slides = []
    for side in (0, pinch):
        world = grounded(1280, 70, physics=physics)
        world.fill(pc.Rect(640 + 30 * np.sign(speed), 60 - side, side, side), powder)
        world.step(30)
        at = 640, 60 - size / 2
        anvil = world.spawn(block(size, size), at, material="metal", velocity=(speed, 0))
        assert max(abs((world.step(), anvil.angle)[1]) for _ in range(170)) < 0.05
        assert world.count(powder) == side * side
        slides.append(anvil.position[0] - 640)
    assert slides[1] == pytest.approx(slides[0], rel=0.05)


@pytest.mark.parametrize(("side", "bears"), [(4, False), (24, True)])
def test_a_heap_bears_an_anvil_and_a_pinch_does_not(side, bears):
    world = grounded()
    world.fill(pc.Rect(100 - side // 2, 110 - side, side, side), "sand")
    world.step(200)
    anvil = world.spawn(block(20, 20), (100, 65), material="metal")
    world.step(40)
    assert anvil.position[1] < 84 if bears else anvil.position[1] > 99.8
    settle(world)
    world.step(60)
    assert (world.count("sand"), world.stats.awake_bodies) == (side * side, 0)


def test_a_dune_stops_what_slides_into_it():
    world = grounded(400)
    world.fill(pc.Rect(100, 60, 50, 50), "sand")
    world.step(300)
    crate = world.spawn(block(10, 10), (40, 105), velocity=(200, 0))
    settle(world)
    assert crate.position[0] < 110


def roll(ground, radius, material, speed):
    world = grounded(500, 100, floor=40)
    world.fill(pc.Rect(0, 60, 500, 30), ground)
    at, motion = (30, 60 - radius), {"velocity": (speed, 0), "spin": speed / radius}
    ball = world.spawn(disc(radius), at, material=material, **motion)
    before = world.census()
    world.step(300)
    assert world.census() == before
    return ball


@pytest.mark.parametrize("ball", [(4, "rubber", 60), (6, "wood", 100), (10, "gold", 200)])
def test_a_ball_stops_sooner_on_sand_and_sleeps_at_its_surface(ball):
    on_stone, on_sand = roll("stone", *ball), roll("sand", *ball)
    assert on_sand.position[0] - 30 < (on_stone.position[0] - 30) / 2
    assert on_sand.position[1] < 60 and not on_sand.awake


def test_a_film_of_sand_does_not_stop_a_cart():
    world = grounded(400, 100)
    world.fill(pc.Rect(100, 89, 300, 1), "sand")
    frame, *_ = cart(world, 60, 90, speed=6)
    world.step(300)
    assert frame.position[0] - 60 > 0.7 * 6 * 7 * 5


def churn(**options):
    """Wheels in dry and in flooded sand, and an anvil among pinches."""
    world = grounded(150, 60, floor=4, seed=2, **options)
    world.fill(pc.Rect(0, 46, 80, 10), "sand")
    world.fill(pc.Rect(80, 30, 2, 26), "stone")
    world.fill(pc.Rect(36, 30, 2, 26), "ice")
    world.fill(pc.Rect(38, 34, 42, 12), "water")
    for x in (112, 130):
        world.fill(pc.Rect(x, 53, 3, 3), "snow")
    world.step(2)
    for x, speed in ((18, 7), (58, -9)):
        wheel = world.spawn(disc(6), (x, 40), material="metal")
        world.join(wheel, None, pc.Wheel((x, 40), motor=pc.Motor(speed)))
    world.spawn(block(10, 10), (95, 51), material="metal", velocity=(110, 0))
    world.spawn(block(8, 8), (132, 40), material="gold")
    return world


@pytest.mark.parity
def test_the_twins_give_way_alike():
    native, twin = churn(), churn(backend="reference")
    before, sand = native.census(), native.read() == native.materials["sand"].id
    for _ in range(4):
        native.step(5)
        twin.step(5)
        assert native.checksum() == twin.checksum()
    dug = sand & (native.read() != native.materials["sand"].id)
    assert dug[:, :36].sum() > 5 and dug[:, 38:].sum() > 5
    assert native.census() == before
    check_ownership(native)


def test_the_ledger_balances_and_no_tile_sleeps_too_soon():
    world = churn()
    validated(world)
    sand = world.read() == world.materials["sand"].id
    world.step(90)
    assert (sand & (world.read() != world.materials["sand"].id)).sum() > 20


def test_a_copy_and_a_rewind_dig_as_the_original():
    world = churn(history=60)
    world.step(13)
    twin = world.copy()
    world.step(40)
    twin.step(40)
    assert twin.checksum() == world.checksum()
    world.rewind(25)
    world.step(25)
    assert twin.checksum() == world.checksum()
