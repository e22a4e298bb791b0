"""What history adds to a tick, and what a call of a held rewind takes."""

from functools import partial

import numpy as np
import pytest
from timing import Timed
from workloads import CRATE

import pixelcore as pc

TICKS, REWINDS = 500, 120


def yard(**options):
    """A stream of sand, and a crate dropped on every 20th tick."""
    world = pc.World(960, 540, threads=1, **options)
    world.fill(pc.Rect(0, 500, 960, 40), "stone")
    world.emit(pc.Rect(700, 0, 8, 2), "sand", rate=300)

    def play():
        if world.tick % 20 == 0:
            world.spawn(CRATE, (40 + world.tick, 60), spin=world.tick // 20 % 5)
        world.step()

    return world, play


def heap(**options):
    """Some crates are kicked on every 20th tick, so that all stay awake."""
    world, rng = pc.World(1024, 576, threads=1, **options), np.random.default_rng(0)
    for row, column in (divmod(n, 44) for n in range(300)):
        world.spawn(
            CRATE, (20 + column * 22 + row % 2 * 7, 556 - row * 22), angle=rng.uniform(0, 3)
        )

    def play():
        for body in world.bodies[::20] if world.tick % 20 == 0 else ():
            body.apply_impulse((0, -150 * body.mass))
        world.step()

    return world, play


def walk(**options):
    """Two cells a tick through an endless world, among crates, water and blasts."""
    world = pc.World.infinite(window=(640, 448), seed=3, threads=1, fluids="dynamic", **options)

    def play():
        tick, x, y = world.tick, 2 * world.tick, world.tick / 4
        world.focus(x, y)
        if tick % 8 == 0:
            world.spawn(CRATE, (x + 200 - tick % 7 * 20, y - 120 - tick % 3 * 20), spin=2)
        if tick % 20 == 0:
            world.fill(pc.Circle(x + 60, y - 30, 8), "water")
        if tick % 90 == 30:
            world.explode(x + 40, y + 60, 14)
        world.step()

    return world, play


SCENES = {
    "960×540 with falling sand and 25 crates": yard,
    "a heap of 300 awake crates": heap,
    "a walk in a window of 640×448, with dynamic fluids": walk,
}


@pytest.mark.parametrize("name", SCENES, ids=[make.__name__ for make in SCENES.values()])
def test_recording(table, name):
    sides = {f"`history={n}`": lambda n=n: SCENES[name](history=n)[1] for n in (0, 600)}
    table.time(f"A tick of {name}", sides, calls=TICKS)


@pytest.mark.parametrize("name", SCENES, ids=[make.__name__ for make in SCENES.values()])
def test_holding_rewind(table, name):
    def played(then):
        world, play = SCENES[name](history=600)
        for _ in range(TICKS):
            play()
        return then(world, play)

    def rewind(world, _):
        return partial(world.rewind, 1)

    def play_on(world, play):
        return Timed(play, before=partial(world.rewind, 3))

    for work, then in (("A held `rewind(1)`", rewind), ("The tick after a rewind", play_on)):
        table.time(f"{work} in {name}", partial(played, then), calls=REWINDS)
