"""The worst that each public edit costs, at the usual size and at ten times the area.

An edit is timed with the ticks that follow it, since it can leave its work to them. A row's time is
its worst tick. Each figure is processor time on one thread, and the median of the rounds.
"""

from functools import cache
from time import process_time

import numpy as np
import pytest

import pixelcore as pc
from pixelcore.runtime.schedule import CHECKPOINT_TICKS

USUAL = "640×384"
SIZES = {USUAL: (640, 384), "ten times the area": (2048, 1200)}
ROUNDS, TICKS = 5, 30
SURFACE = 64
CRATE = np.ones((16, 16), bool)
PATCH = pc.Rect(300, 20, 32, 32)

# An edit is given a world, prepares it, and gives the call to time.
EDITS = {}


def edit(title, *, ground, grows=False):
    """`grows` says that the edit's own work is ten times as much in the larger world."""

    def add(prepare):
        EDITS[prepare.__name__] = prepare, title, ground, grows
        return prepare

    return add


def scale(world):
    return round(world.window.width * world.window.height / np.prod(SIZES[USUAL]))


def deep(world):
    """Fifty cells under the surface, so the way there is the same at both sizes."""
    return world.window.width / 2, SURFACE + 50


def bottom(world):
    """The way to the surface is three times as long in the larger world."""
    return world.window.width / 2, world.window.height - 8


def crates(world, count):
    """On shelves cut into the ground, where they lie still and touch no other."""
    across = int(world.window.width) // 12
    for row in range(-(-count // across)):
        world.erase(pc.Rect(0, SURFACE + 4 + 12 * row, world.window.width, 10))
    return [
        world.spawn(CRATE[:8, :8], (6 + n % across * 12, SURFACE + 10 + n // across * 12))
        for n in range(count)
    ]


@edit("fill 32² with sand", ground="stone")
def fill(world):
    return lambda: world.fill(PATCH, "sand")


@edit("fill 32² with stone under water", ground="water")
def fill_under_water(world):
    return lambda: world.fill(pc.Rect(*deep(world), 32, 32), "stone")


@edit("fill all with sand", ground="stone", grows=True)
def fill_all(world):
    return lambda: world.fill(world.window, "sand")


@edit("write 32² of water", ground="stone")
def write(world):
    return lambda: world.write(np.full((32, 32), world.materials["water"].id), (300, 20))


@edit("stamp a 32² image", ground="stone")
def stamp(world):
    return lambda: world.stamp(np.full((32, 32, 4), 255, np.uint8), (300, 20))


@edit("erase a circle of stone", ground="stone")
def erase_stone(world):
    return lambda: world.erase(pc.Circle(*deep(world), 16))


@edit("erase a circle of sand", ground="sand")
def erase_sand(world):
    return lambda: world.erase(pc.Circle(*deep(world), 16))


@edit("erase a circle of water", ground="water")
def erase_water(world):
    return lambda: world.erase(pc.Circle(*deep(world), 16))


@edit("ignite the inside of wood", ground="wood")
def ignite(world):
    return lambda: world.ignite(pc.Circle(*deep(world), 8))


@edit("heat stone until it melts", ground="stone")
def heat(world):
    return lambda: world.heat(pc.Circle(*deep(world), 16), 2000)


@edit("explode in dirt", ground="dirt")
def explode(world):
    return lambda: world.explode(*deep(world), 24)


@edit("explode under water", ground="water")
def explode_under_water(world):
    return lambda: world.explode(*deep(world), 24)


@edit("spawn a crate in air", ground="stone")
def spawn(world):
    return lambda: world.spawn(CRATE, (300, 30))


@edit("spawn a crate under water", ground="water")
def spawn_under_water(world):
    return lambda: world.spawn(CRATE, deep(world))


@edit("spawn a crate on the bed of the pool", ground="water")
def spawn_on_the_bed(world):
    return lambda: world.spawn(CRATE, bottom(world), material="metal")


@edit("teleport a crate under water", ground="water")
def teleport_under_water(world):
    crate = world.spawn(CRATE, (40, SURFACE))
    return lambda: setattr(crate, "position", deep(world))


@edit("turn a crate under water", ground="water")
def turn_under_water(world):
    crate = world.spawn(CRATE, bottom(world), material="metal")
    return lambda: setattr(crate, "angle", 0.7)


@edit("push one of 100 or 1,000 sleeping crates", ground="bedrock")
def push(world):
    crate = crates(world, 100 * scale(world))[0]
    return lambda: crate.apply_impulse((0, -100 * crate.mass))


@edit("remove one of 100 or 1,000 crates", ground="bedrock")
def remove_one(world):
    return crates(world, 100 * scale(world))[0].remove


@edit("remove all of 100 or 1,000 crates", ground="bedrock", grows=True)
def remove_all(world):
    bodies = crates(world, 100 * scale(world))
    return lambda: [body.remove() for body in bodies]


@edit("erase all of 100 or 1,000 crates", ground="bedrock", grows=True)
def erase_all(world):
    crates(world, 100 * scale(world))
    return lambda: world.erase(world.window)


@edit("emit a flake a tick from the whole window", ground="air")
def emit(world):
    """The call and the first tick take in the region. Later ticks should cost only the flakes."""
    return lambda: world.emit(world.window, "snow", rate=60)


@edit("emit 50 cells a tick from 32²", ground="stone")
def emit_a_stream(world):
    return lambda: world.emit(PATCH, "water", rate=3000)


@edit("siphon nothing, with a reach of half the height", ground="air")
def siphon_nothing(world):
    half = world.window.height / 2
    hand = world.add_hand((world.window.width / 2, half), reach=min(half, 512))
    return lambda: hand.siphon("cells")


@edit("siphon from a pool", ground="water")
def siphon(world):
    hand = world.add_hand((300, SURFACE))
    return lambda: hand.siphon("cells")


@edit("pour into a pool", ground="water")
def pour(world):
    hand = world.add_hand((300, SURFACE - 8))
    hand.siphon("cells")
    world.step(TICKS)
    hand.siphon(None)
    return lambda: hand.pour("water")


@edit("grab and throw one of 100 or 1,000 crates", ground="bedrock")
def throw(world):
    hand = world.add_hand(crates(world, 100 * scale(world))[0].position)
    return lambda: (hand.grab(), hand.throw((1, 0)))


@edit("add a pile and a storehouse", ground="stone")
def add_stores(world):
    return lambda: (world.add_pile((300, SURFACE), {"grain": 9}), world.add_storehouse(PATCH))


def seconds(action):
    started = process_time()
    action()
    return process_time() - started


def one_round(prepare, ground, size):
    """The seconds of the call, the worst tick and the median one, in a world that was at rest."""
    with pc.World(*size, seed=1, threads=1) as world:
        world.fill(pc.Rect(0, SURFACE, *size), ground)
        call = prepare(world)
        # Physics is rebuilt at a checkpoint, which is no part of the edit. So all comes before one.
        while world.tick < CHECKPOINT_TICKS - 2 * TICKS:
            world.step(10)
            if not (world.stats.awake_tiles or world.stats.awake_bodies):
                break
        calling, ticks = seconds(call), [seconds(world.step) for _ in range(TICKS)]
    return calling, max(ticks), np.median(ticks)


@cache
def measured(name):
    """The sizes take turns, so that a machine's drift cancels."""
    prepare, _, ground, _ = EDITS[name]
    rounds = [[one_round(prepare, ground, size) for size in SIZES.values()] for _ in range(ROUNDS)]
    return dict(zip(SIZES, np.median(rounds, axis=0), strict=True))


@pytest.mark.parametrize("side", SIZES)
@pytest.mark.parametrize("name", EDITS)
def test_an_edit_and_the_ticks_after_it(benchmark, name, side):
    _, title, _, grows = EDITS[name]
    benchmark.group = title + " (ten times the work)" * grows
    results = benchmark.pedantic(measured, (name,), rounds=1)
    call, worst, usual = results[side]
    notes = {"side": side, "seconds": worst, "median tick, ms": usual * 1e3, "call, ms": call * 1e3}
    if side != USUAL:
        call_ratio, _, usual_ratio = results[side] / results[USUAL]
        notes |= {"ratio of median ticks": usual_ratio, "ratio of calls": call_ratio}
    benchmark.extra_info.update(notes)
