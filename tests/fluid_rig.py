"""Laboratory experiments on dynamic fluids, for tests and benchmarks. Times are in ticks."""

import math

import numpy as np

import pixelcore as pc

GRAVITY = 0.1
# Martin and Moyce (1952), Phil. Trans. R. Soc. A 244, figure 3, as digitised in PySPH's examples: a
# column twice as high as its width a. The times are t√(2g/a), and the fronts are in units of a.
COLUMN_TIMES = (1.219, 1.997, 2.547, 3.345, 4.034, 5.091, 6.306)
COLUMN_FRONTS = (1.474, 2.292, 2.995, 4.134, 4.944, 6.980, 8.966)


def dynamic(width, height, **options):
    return pc.World(width, height, **{"fluids": "dynamic", "threads": 1, **options})


def shown(world, material="water"):
    return world.read() == world.materials[material].id


def depths(world, material="water"):
    return shown(world, material).sum(axis=0)


def pour(world, heights, material="water"):
    """Fills each column from the floor to its height."""
    rows = np.arange(world.window.height, 0, -1)[:, None]
    world.write(np.where(rows <= np.rint(heights), world.materials[material].id, world.read()))


def column(width, material="water", **options):
    world = dynamic(11 * width, 5 * width // 2, **options)
    world.fill(pc.Rect(0, width // 2, width, 2 * width), material)
    return world


def front(world, material="water"):
    return int(np.flatnonzero(depths(world, material))[-1]) + 1


def column_fronts(width, times=COLUMN_TIMES, **options):
    world, fronts = column(width, **options), []
    for time in times:
        world.step(round(time / math.sqrt(2 * GRAVITY / width)) - world.tick)
        fronts.append(front(world) / width)
    return np.array(fronts)


def sloshing_tank(width, depth, height, **options):
    """A world whose surface is half a cosine, and the period that theory gives it."""
    world, k = dynamic(width, depth + 3 * height + 8, **options), math.pi / width
    pour(world, depth + height * np.cos(k * (np.arange(width) + 0.5)))
    return world, 2 * math.pi / math.sqrt(GRAVITY * k * math.tanh(k * depth))


def u_tube(bore, span, level, offset, **options):
    """As `sloshing_tank`. `span` is the width of the stone between the arms."""
    height = level + 2 * offset + 8
    world = dynamic(2 * bore + span, height, **options)
    pour(world, np.where(np.arange(2 * bore + span) < bore, level + offset, level - offset))
    world.fill(pc.Rect(bore, 0, span, height - bore), "stone")
    length = 2 * level + span
    return world, 2 * math.pi * math.sqrt(length / (2 * GRAVITY))


def swings(world, ticks):
    """The lengths of the whole swings of the liquid between the world's halves."""
    half, leans = int(world.window.width) // 2, []
    for _ in range(round(ticks)):
        world.step()
        columns = depths(world)
        leans.append(columns[:half].sum() > columns[-half:].sum())
    return np.diff(np.flatnonzero(np.diff(leans))[::2])


def crest_track(depth, length, **options):
    """Where the crest of a long wave is at each tick, there and half the way back."""
    world, x = dynamic(length, 2 * depth + 8, **options), np.arange(length)
    pour(world, depth + max(6, depth / 4) * np.exp(-((x / (4 * depth)) ** 2)))
    track = []
    for _ in range(round(1.6 * length / math.sqrt(GRAVITY * depth))):
        world.step()
        rise = np.convolve(depths(world) - depth, np.hanning(3 * depth), "same")
        track.append(np.average(x, weights=np.maximum(rise - 0.8 * rise.max(), 0)))
    return np.array(track)


def slot(opening, head, **options):
    """A wide tank with a slot in its side, well above the floor outside."""
    world = dynamic(640, head + opening + 140, **options)
    world.fill(pc.Rect(0, head + opening + 40, 400, 100), "stone")
    world.fill(pc.Rect(0, 8 + opening // 2, 398, head + opening // 2 + 32), "water")
    world.fill(pc.Rect(398, 0, 2, head + opening + 40), "bedrock")
    world.erase(pc.Rect(398, 8 + head, 2, opening))
    return world


def discharge(world, opening, head, ticks=60):
    """The flow through a `slot` over the ideal, once it has got going."""
    world.step(40)
    before, ideal = depths(world)[:398].sum(), 0
    for _ in range(ticks):
        world.step()
        now = depths(world)[:398].mean() - 32 - opening / 2
        ideal += opening * math.sqrt(2 * GRAVITY * now)
    return (before - depths(world)[:398].sum()) / ideal


def siphon(bore, shift=0, **options):
    """A tank on a ledge, and a full pipe from near its floor over its wall to far below it."""
    world = dynamic(320, 256, **options)
    world.fill(pc.Rect(0, 120, 104, 136), "stone")
    world.fill(pc.Rect(100, 50, 4, 70), "stone")
    world.fill(pc.Rect(0, 60, 100, 60), "water")
    left, right, top = 70 + shift, 120 + shift, 30 + shift
    legs = (left, top, bore, 108 - top), (right, top, bore, 190 - top)
    for x, y, width, height in (*legs, (left, top, right - left + bore, bore)):
        world.fill(
            pc.Rect(x - 2, y - 2, width + 4, height + (4 if height == bore else 2)), "bedrock"
        )
    for rect in (*legs, (left, top, right - left + bore, bore)):
        world.fill(pc.Rect(*rect), "water")
    return world


def ticks_to_rest(world, most):
    """How long until every tile and body sleeps, or None."""
    for ticks in range(20, most + 1, 20):
        world.step(20)
        if not world.stats.awake_tiles and not world.stats.awake_bodies:
            return ticks
    return None
