"""The worlds that several benchmarks run. Each has one thread, unless it is asked for more."""

import itertools
import math
from functools import cache

import numpy as np

import pixelcore as pc
from pixelcore import scenes
from pixelcore.systems.physics import create_physics

CRATE = np.ones((16, 16), bool)
# Any stretch of this many ticks holds one rebuild of physics.
BODY_TICKS = 300
# The forest burns for this many ticks, and leaves only smoke.
BLAZE_TICKS = 60


def from_names(names, choices, *, threads=1, **options):
    world = pc.World(*choices.shape[::-1], seed=1, threads=threads, **options)
    world.write(np.array([world.materials[name].id for name in names], np.uint8)[choices])
    return world


def layout(scene, width, height):
    """0 is air, 1 water, 2 sand and 3 a wall of stone around them."""
    draw = np.random.default_rng(1).random((height - 8, width - 8))
    upper = np.arange(height - 8)[:, None] < height // 2 - 4
    inside = {"rain": 2 * (upper & (draw < 0.5)), "mix": 2 * (draw < 0.3) + (draw > 0.7)}[scene]
    return np.pad(inside, 4, constant_values=3).astype(np.uint8)


def sand_box(scene, width=1024, height=None, **options):
    names = "air", "water", "sand", "stone"
    return from_names(names, layout(scene, width, height or width), **options)


def forest_fire(**options):
    """Thin trunks of the built-in wood on a tenth of 1024² cells, all lit at once."""
    y, x = np.indices((1024, 1024))
    trunks = ((x + y // 64 * 3) % 8 == 0) & (y % 64 >= 11)
    world = from_names(("air", "wood"), trunks.astype(np.uint8), **options)
    world.ignite(world.window)
    return world


def sleepless_world(width, height, threads=1):
    """Its bodies never fall asleep, so that every tick pays for all of them."""
    world = pc.World(width, height, threads=threads)
    with world._session as sim:
        dynamics = sim.bodies._dynamics
        port = create_physics("box2d3", sleeping=False, threads=threads)
        port.wants_snapshots = dynamics.port.wants_snapshots
        dynamics.port = port
    return world


def stack_crates(world, count):
    """Twenty courses of upright crates."""
    for row, column in itertools.product(range(20), range(count // 20)):
        world.spawn(CRATE, (20 + column * 19.5 + row % 2 * 5, world.window.height - 9 - row * 17))
    return world


def heap(count, threads=1):
    """Crates that have fallen at all angles, and lie about twenty deep."""
    world, rng = sleepless_world(count + 24, 640, threads), np.random.default_rng(0)
    for row, column in (divmod(n, count // 25) for n in range(count)):
        at = 20 + column * 25 + row % 2 * 8, 625 - row * 24
        world.spawn(CRATE, at, angle=rng.uniform(0, math.pi))
    world.step(120)
    assert world.stats.awake_bodies == count
    return world


def bare_step(world):
    """Box2D's own step on the bodies of a world, with nothing of the grid."""
    with world._session as sim:
        step = sim.bodies._dynamics.port._world.bare_step
    # The world must outlive the call, or its Box2D world would be freed.
    return lambda kept=world: step()


def burning_crates(size):
    """200 braced crates that fall into a heap, with every pixel lit at once."""
    world, rng = pc.World(1024, 576, threads=1), np.random.default_rng(0)
    world.fill(pc.Rect(0, 556, 1024, 20), "stone")
    crate = np.ones((size, size), bool)
    crate[4:-4, 4:-4] = np.abs(np.subtract(*np.indices((size - 8, size - 8)))) < 3
    for row, column in itertools.product(range(8), range(25)):
        world.spawn(crate, (30 + 40 * column, 530 - 36 * row), angle=rng.uniform(0, math.pi))
    world.ignite(world.window)
    return world


def travel(heading, **options):
    """Gives a call that moves an endless world on and steps it. Now and then it drops a crate."""
    world = pc.World.infinite(threads=1, **options)
    world.focus(0, 0)
    world.step(2)

    def focus_and_step():
        x, y = heading[0] * world.tick, heading[1] * world.tick
        world.focus(x, y)
        world.step()
        if world.tick % 30 == 0:
            world.spawn(CRATE, (x + 300, y - 300))

    return focus_and_step


@cache
def _volcano_cells():
    scene = scenes.load("volcano")
    scene.step(600)
    return scene.read()


def volcanoes():
    """1280×720, tiled with the built-in scene in mid-eruption."""
    world = pc.World(1280, 720, threads=1)
    world.write(np.tile(_volcano_cells(), (4, 4))[:720, :1280])
    return world
