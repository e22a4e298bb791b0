"""Floating bodies let liquid level, come to rest at the right depth, and still follow the level."""

import numpy as np
import pytest
import shapely

import pixelcore as pc
from body_rig import block, cup, settle
from scenery import cells_of

MATERIALS = (
    pc.Materials.default()
    .add("foam", like="wood", density=30)
    .add("teak", like="wood", density=920)
)


def disc(radius):
    y, x = np.mgrid[-radius:radius, -radius:radius] + 0.5
    return x * x + y * y <= radius * radius


def pond(liquid="water", width=120, **options):
    """Its surface is at y = 100."""
    world = pc.World(width, 160, materials=MATERIALS, threads=1, **options)
    world.fill(pc.Rect(0, 100, width, 60), liquid)
    return world


def heap_up(world, material, shapes, count):
    for n in range(count):
        place = 20 + n % 4 * 24, 85 - n // 4 * 17
        world.spawn(shapes[n % len(shapes)], place, angle=n, material=material)


def come_to_rest(world):
    """Bodies and liquid can wake each other, so both must stay asleep."""
    quiet = 0
    for _ in range(240):
        world.step(10)
        quiet = 0 if world.stats.awake_bodies or world.stats.awake_tiles else quiet + 1
        if quiet == 10:
            return
    raise AssertionError(f"{world.stats.awake_bodies} bodies are still awake")


def height_of(world):
    return np.mean([body.position[1] for body in world.bodies])


@pytest.mark.parametrize(
    ("liquid", "material", "rafts"),
    [("water", "wood", [(56, 10), (36, 6)]), ("mercury", "metal", [(30, 8)] * 3)],
)
def test_rafts_do_not_slow_a_flood(liquid, material, rafts):
    def left_behind(sizes):
        world, x = pc.World(300, 120, threads=1), 0
        world.fill(pc.Rect(0, 30, 100, 90), liquid)
        world.fill(pc.Rect(100, 0, 4, 120), "bedrock")
        for width, height in sizes:
            world.spawn(block(width, height), (x + 2 + width / 2, 28), material=material)
            x += 2 + width
        world.step(120)
        world.erase(pc.Rect(100, 0, 4, 120))
        world.step(90)
        return cells_of(world, liquid)[:, :100].sum() / 100

    assert left_behind(rafts) < left_behind([]) + 3


@pytest.mark.parametrize(
    ("liquid", "material", "shapes"),
    [
        ("water", "wood", [block(10, 8), block(12, 12)]),
        ("oil", "wood", [disc(5), block(14, 6)]),
        ("water", "teak", [block(10, 10)]),
        ("mercury", "metal", [disc(4), block(9, 9)]),
        ("mercury", "wood", [block(20, 2), block(20, 3)]),
    ],
)
def test_a_heap_falls_asleep_and_follows_the_level(liquid, material, shapes):
    world = pond(liquid)
    heap_up(world, material, shapes, 16)
    come_to_rest(world)
    before = height_of(world)
    world.erase(pc.Rect(0, 145, 120, 15))
    come_to_rest(world)
    assert height_of(world) == pytest.approx(before + 15, abs=4)


@pytest.mark.parametrize("liquid", ["water", "mercury"])
@pytest.mark.parametrize("material", ["wood", "foam"])
@pytest.mark.parametrize("shape", [block(50, 1), block(30, 2), disc(6)], ids=["1", "2", "disc"])
def test_what_is_thin_or_light_rests_at_its_depth(liquid, material, shape):
    world = pond(liquid)
    body = world.spawn(shape, (60, 85), angle=0.2, material=material)
    come_to_rest(world)
    share = MATERIALS[material].density / MATERIALS[liquid].density
    level = 100 - share * shape.sum() / 120
    under = body.collider.intersection(shapely.box(0, level, 120, 160)).area
    assert under == pytest.approx(share * body.collider.area, abs=0.4 * shape.shape[1])


def test_a_light_raft_bears_many_times_its_weight():
    world = pond()
    raft = world.spawn(block(60, 3), (60, 98), material="foam")
    crate = world.spawn(block(12, 12), (60, 90))
    come_to_rest(world)
    assert crate.mass > 15 * raft.mass
    assert crate.collider.bounds[3] < 99


def test_a_body_that_barely_floats_keeps_up_with_a_slow_tide():
    world = pond(width=60)
    log = world.spawn(block(20, 8), (20, 102), material="teak")
    come_to_rest(world)
    for _ in range(10):
        world.fill(pc.Rect(45, 70, 12, 5), "water")
        world.step(70)
    come_to_rest(world)
    level = cells_of(world, "water")[:, -1].argmax()
    assert level < 90
    assert log.collider.bounds[1] == pytest.approx(level - 0.5, abs=1.5)


def test_a_crate_floats_in_a_bucket_that_stands_over_a_drop():
    world = pc.World(80, 100, threads=1)
    for x in (20, 57):
        world.fill(pc.Rect(x, 60, 3, 40), "bedrock")
    world.spawn(cup(40, 30), (40, 45), material="metal")
    world.fill(pc.Rect(22, 49, 36, 9), "water")
    crate = world.spawn(block(12, 8), (40, 44))
    settle(world)
    assert crate.collider.bounds[3] < 55


@pytest.mark.parity
def test_a_heap_in_a_flood_is_alike_on_the_twins():
    def play(backend):
        world = pc.World(70, 48, backend=backend)
        world.fill(pc.Rect(0, 20, 36, 28), "water")
        world.fill(pc.Rect(36, 0, 2, 48), "bedrock")
        for n in range(8):
            world.spawn(block(8, 4 + n % 2), (5 + n % 4 * 8.5, 16 - n // 4 * 8), angle=n / 8)
        checksums = [(world.step(10), world.checksum())[1] for _ in range(6)]
        world.erase(pc.Rect(36, 0, 2, 48))
        return checksums + [(world.step(10), world.checksum())[1] for _ in range(4)]

    assert play("reference") == play("native")
