"""What a game's frame pays for: the table that opens docs/performance.md."""

from functools import cache, partial

import numpy as np
import pytest
from pictures import picture, torchlight
from timing import Timed
from workloads import BODY_TICKS, CRATE, burning_crates, heap, sand_box, travel, volcanoes

import pixelcore as pc


def valley(**options):
    """640×360: stone hills, a pond, a dune, and 30 crates that have come to rest."""
    world = pc.World(640, 360, seed=1, threads=1, **options)
    y, x = np.indices((360, 640))
    ground = y > 290 + 35 * np.cos((x - 160) / 55)
    ids = [world.materials[name].id for name in ("stone", "water")]
    world.write(np.select([ground, (y > 275) & (x < 330)], ids))
    world.fill(pc.Circle(500, 270, 30), "sand")
    for n in range(30):
        world.spawn(CRATE, (360 + n % 10 * 27, 215 - n // 10 * 20))
    return world


@cache
def _settled_valley():
    world = valley()
    while world.step(60) or world.stats.awake_tiles or world.stats.awake_bodies:
        assert world.tick < 6000, "the valley must come to rest"
    return world


def valley_at_rest():
    world = _settled_valley().copy()
    world.step(60)
    assert not (world.stats.awake_tiles or world.stats.awake_bodies)
    return world


def valley_in_play(**options):
    world = valley(**options)
    world.emit(pc.Rect(150, 20, 12, 4), "water", rate=900)
    world.emit(pc.Rect(420, 20, 12, 4), "sand", rate=900)
    world.emit(pc.Rect(560, 235, 30, 4), "fire", rate=900)
    world.step(60)
    return world


TICKS = {
    "A tick of a 640×360 level at rest": (valley_at_rest, "Hills, a pond, a dune and 30 crates"),
    "The same level in play": (valley_in_play, "Water and sand pour, and crates tumble and burn"),
    'The same with `fluids="dynamic"`': (partial(valley_in_play, fluids="dynamic"), ""),
    "A tick of 1280×720, all in motion": (partial(sand_box, "mix", 1280, 720), "Sand and water"),
}


@pytest.mark.parametrize("work", TICKS)
def test_tick(table, work):
    make, note = TICKS[work]
    calls = 200 if "1280" in work else BODY_TICKS
    table.time(work, lambda: make().step, calls=calls, notes=note)


def test_endless_world(table):
    note = "`focus` and `step`, at 10 cells a tick along the surface"
    table.time("A tick of an endless world", lambda: travel((10, 0)), calls=600, notes=note)


@pytest.mark.parametrize("count", [250, 5000])
def test_heaped_bodies(table, count):
    work, note = f"A tick of {count:,} heaped bodies", "16×16 each, all kept awake"
    table.time(work, lambda: heap(count).step, calls=BODY_TICKS, notes=note)


@pytest.mark.parametrize("size", [16, 24])
def test_burning_bodies(table, size):
    work, note = f"A tick of 200 burning bodies of {size}×{size}", "They fall, heap up and split"
    table.time(work, lambda: burning_crates(size).step, calls=BODY_TICKS, notes=note)


PICTURES = {
    "`render` of the level in play": (
        lambda: picture(valley_in_play(), pc.World.step),
        "After each tick. Only tiles that changed are drawn",
    ),
    "`render` of 1280×720, all drawn again": (
        lambda: picture(volcanoes()),
        "Volcanoes. A moving camera costs this",
    ),
    "The same in the dark": (
        lambda: picture(volcanoes(), **torchlight(32)),
        "Lit by its lava, and by 32 lights of radius 160",
    ),
}


@pytest.mark.parametrize("work", PICTURES)
def test_picture(table, work):
    make, note = PICTURES[work]
    table.time(work, make, calls=40, notes=note)


def test_spawns(table):
    def make():
        world = pc.World(640, 360, threads=1)

        def spawn_and_step():
            for n in range(100):
                world.spawn(CRATE, (20 + n % 25 * 24, 20 + n // 25 * 24), angle=n)
            world.step()

        return Timed(spawn_and_step, before=lambda: [body.remove() for body in world.bodies])

    table.time("100 calls of `spawn`", make, calls=12, notes="16×16 each, with the tick after")


def rays():
    """200 rays of 300 cells, all round a point over the pond."""
    angles = np.linspace(0, 2 * np.pi, 200, endpoint=False)
    starts = np.tile((320.0, 150.0), (200, 1))
    return starts, starts + 300 * np.column_stack((np.cos(angles), np.sin(angles)))


def test_single_rays(table):
    def make():
        world, lines = valley_in_play(), np.stack(rays(), axis=1).tolist()
        return Timed(lambda: [world.raycast(*line) for line in lines], before=world.step)

    table.time("200 calls of `raycast`", make, calls=20, notes="300 cells long, in the level")


def test_rays_in_one_call(table):
    def make():
        world = valley_in_play()
        return Timed(partial(world.raycasts, *rays()), before=world.step)

    table.time("The same rays in one call of `raycasts`", make, calls=20)
