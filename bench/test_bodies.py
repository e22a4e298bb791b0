"""The body cycle, beside bare Box2D, OpenCV and a world with no bodies."""

import itertools
import math

import cv2
import numpy as np
import pytest

import pixelcore as pc
from pixelcore.systems.physics import create_physics

FRAME = 0.016


def crates(width, height, *, spacing, columns, count, sleeping=True):
    world = pc.World(width, height, threads=1)
    with world._session as sim:
        sim.bodies._dynamics.port = create_physics("box2d3", sleeping=sleeping)
    for row, column in (divmod(n, columns) for n in range(count)):
        at = 20 + column * spacing + row % 2 * 5, height - 9 - row * 17
        world.spawn(np.ones((16, 16), bool), at)
    return world


@pytest.mark.parametrize("shape", ["stacked", "heaped"])
@pytest.mark.parametrize("side", ["pixelcore", "bare Box2D"])
def test_piled_bodies(benchmark, side, shape):
    """Stacked crates stand upright in courses. Heaped ones lie at all angles."""
    world = crates(1024, 1024, spacing=19.5, columns=50, count=1000, sleeping=False)
    if shape == "heaped":
        rng = np.random.default_rng(0)
        for body in world.bodies:
            x, y = body.position
            body.position, body.angle = (x, 2 * y - 1030), rng.uniform(0, math.pi)
    world.step(301)
    benchmark.group = f"tick with 1,000 bodies {shape}, sleep off"
    benchmark.extra_info["side"] = side
    with world._session as sim:
        bare_step = sim.bodies._dynamics.port._world.bare_step

    # 300 ticks hold one rebuild of physics, as any stretch of a real run does.
    benchmark.pedantic(world.step if side == "pixelcore" else bare_step, iterations=300)
    assert world.stats.awake_bodies == 1000


@pytest.mark.parametrize("side", ["bare Box2D", "pixelcore"])
def test_joined_bodies(benchmark, side):
    """Forty chains swing. Box2D's side is its step alone, and ours is the whole tick."""
    world = crates(1600, 512, spacing=0, columns=1, count=0, sleeping=False)
    for x in range(120, 1400, 32):
        above = None
        for y in range(20, 420, 16):
            link = world.spawn(np.ones((16, 8), bool), (x, y + 8), velocity=(y / 3, 0))
            world.join(link, above, pc.Hinge((x, y)))
            above = link
    world.step(301)
    benchmark.group = "tick with 1,000 bodies on unbreakable hinges, sleep off"
    benchmark.extra_info["side"] = side
    with world._session as sim:
        bare_step = sim.bodies._dynamics.port._world.bare_step
    benchmark.pedantic(world.step if side == "pixelcore" else bare_step, iterations=300)
    assert world.stats.awake_bodies == len(world.joints) == 1000


@pytest.mark.parametrize("count", [1000, 0])
@pytest.mark.parametrize("elsewhere", ["still", "pouring"])
def test_sleeping_bodies(benchmark, count, elsewhere):
    world = crates(1280, 512, spacing=19.5, columns=50, count=count)
    world.fill(pc.Rect(1100, 0, 8, 512), "stone")
    world.step(590)
    if elsewhere == "pouring":
        world.emit(pc.Rect(1200, 0, 8, 2), "sand", rate=120)
    benchmark.group = f"tick with sleeping bodies, {elsewhere} elsewhere"
    benchmark.extra_info["side"] = f"{count:,} bodies"
    benchmark.pedantic(world.step, iterations=100, rounds=9)
    assert world.stats.awake_bodies == 0


@pytest.mark.parametrize("side", ["pixelcore", "OpenCV"])
def test_blit(benchmark, side):
    """Each call shows the sprite at a new angle. OpenCV neither clears nor tracks."""
    sprite = np.random.default_rng(0).integers(1, 256, (64, 64, 4), np.uint8) | 128
    angles = [0.5 + 0.01 * abs(n - 20) for n in range(40)]
    benchmark.group, benchmark.extra_info["side"] = "blit of a rotated 64² sprite", side
    if side == "OpenCV":
        cv2.setNumThreads(1)
        turns = [cv2.getRotationMatrix2D((32, 32), math.degrees(angle), 1) for angle in angles]
        shifted = itertools.cycle([turn + np.array([[0, 0, 14], [0, 0, 14]]) for turn in turns])
        out = np.empty((92, 92, 4), np.uint8)
        benchmark(lambda: cv2.warpAffine(sprite, next(shifted), (92, 92), out, cv2.INTER_NEAREST))
        return
    world = pc.World(256, 256, physics=None)
    world.spawn(sprite, (128, 128), angle=angles[0])
    rotations = itertools.cycle([np.array([math.cos(a), math.sin(a)]) for a in angles])
    with world._session as sim:
        rotation = sim.bodies._table.rows["motion"][0, 2:4]

        def blit():
            rotation[:] = next(rotations)
            sim.bodies._cycle.blit(0)

        benchmark(blit)
    assert abs(world.cells.body.sum() - 64 * 64) < 20


@pytest.mark.parametrize("size", [16, 24])
def test_burning_bodies(benchmark, size):
    """Braced crates in a heap, with every pixel lit at once."""
    world, rng = pc.World(1024, 576, threads=1), np.random.default_rng(0)
    world.fill(pc.Rect(0, 556, 1024, 20), "stone")
    crate = np.ones((size, size), bool)
    crate[4:-4, 4:-4] = np.abs(np.subtract(*np.indices((size - 8, size - 8)))) < 3
    for row, column in itertools.product(range(8), range(25)):
        world.spawn(crate, (30 + 40 * column, 530 - 36 * row), angle=rng.uniform(0, math.pi))
    world.ignite(world.window)
    events = []
    benchmark.group = f"tick with 200 burning bodies of {size}×{size}"
    benchmark.extra_info["side"] = "pixelcore"
    benchmark.pedantic(lambda: events.extend(world.step()), rounds=600)
    ticks = np.array(benchmark.stats.stats.data)
    benchmark.extra_info["99th percentile, ms"] = float(np.percentile(ticks, 99)) * 1000
    benchmark.extra_info["share within a frame"] = float((ticks < FRAME).mean())
    assert sum(event.kind == "split" for event in events) > 50
