"""Whole worlds with bodies run alike on the twins and on every native build."""

from collections import Counter

import numpy as np
import pytest

import pixelcore as pc
from body_rig import blob, block, check_ownership, cup
from lengths import by_length
from pixelcore import _native
from thread_rig import threads_for_any_size

pytestmark = pytest.mark.parity

TICKS = by_length(short=120, long=300)
SCENES = [(1, 1, 0), (33, 7, 1), (257, 130, 3)]


def play(width, height, seed, ticks=TICKS, **options):
    """Gives the checksums along the way, and a tally of what happened."""
    rng = np.random.default_rng(seed)
    world = pc.World(width, height, seed=seed, **options)
    # The action keeps to one corner, which has the window's odd edges, so that the twins are quick.
    left, top = max(width - 70, 0), max(height - 56, 0)

    def somewhere():
        return rng.uniform(left, width), rng.uniform(top, height)

    def spawn(mask, material, at=None, **more):
        motion = {
            "angle": rng.uniform(-3, 3),
            "velocity": rng.normal(0, 80, 2),
            "spin": rng.normal(),
        }
        return world.spawn(mask, at or somewhere(), material=material, **(motion | more))

    world.fill(pc.Rect(left, height - 2, width, 2), "stone")
    world.fill(pc.Rect(left, height - 20, 1, 20), "stone")
    world.fill(pc.Rect(left + 1, height - 14, width, 12), "water")
    world.fill(pc.Circle(*somewhere(), 5), "sand")
    world.fill(pc.Rect(width - 20, top + 8, 20, 3), "wood")
    ice, crate = spawn(blob(rng, 10), "ice"), spawn(block(12, 9), "wood", (left + 12, top + 8))
    spawn(cup(12, 9), "metal", (left + 32, top + 6), angle=0, spin=0)
    world.fill(pc.Rect(left + 29, top + 3, 6, 5), "sand")
    spawn(blob(rng, 8), "clay", payload={"gold": 3})
    # A bar is cut in two, so that a split does not hang on how the others happen to tumble.
    world.spawn(block(11, 2), (left + 44, top + 2))
    world.erase(pc.Rect(left + 44, top, 1, 4))
    world.heat(pc.Circle(*ice.position, 3), 90)
    if crate.alive:
        world.ignite(pc.Circle(*crate.position, 7))

    tally, checksums = Counter(), []
    for tick in range(ticks):
        if tick % 12 == 5:
            targets = world.bodies
            x, y = targets[rng.integers(len(targets))].position if targets else somewhere()
            match tick // 12 % 8:
                case 0:
                    world.erase(pc.Line(x - 20, y - rng.normal(0, 9), x + 20, y + rng.normal(0, 9)))
                case 1:
                    world.heat(pc.Circle(x, y, 4), rng.choice([60, 1000, 1600]))
                case 2:
                    spawn(blob(rng, 10), rng.choice(["wood", "ice", "tnt", "clay"]))
                case 3:
                    world.explode(x + 3, y + 3, 4)
                case 4:
                    world.fill(pc.Circle(x, y - 8, 3), rng.choice(["acid", "sand", "salt"]))
                case 5:
                    world.erase(pc.Rect(width - 3, top, 2, 20))
                case 6:
                    world.ignite(pc.Circle(x, y, 5))
                case _ if targets:
                    targets[0].position = somewhere()
        before = world.census(), world.cells.material.copy()
        events = world.step()
        after = world.census()
        tally.update(event.kind for event in events)
        tally["burnt"] += after.get("wood", 0) < before[0].get("wood", 0)
        tally["melted"] += after.get("ice", 0) < before[0].get("ice", 0)
        was_water = before[1] == world.materials["water"].id
        tally["displaced"] += bool((was_water & world.cells.body).any())
        if tick % 10 == 9:
            check_ownership(world)
            checksums.append(world.checksum())
    return checksums, +tally


@pytest.mark.parametrize(("width", "height", "seed"), SCENES)
def test_every_build_and_thread_count_matches_the_reference(width, height, seed, monkeypatch):
    expected, tally = play(width, height, seed, backend="reference")
    for vectors in _native.grid.vector_builds():
        monkeypatch.setenv("PIXELCORE_VECTORS", vectors)
        for threads in (1, 2, 5) if height > 100 else (1,):
            assert play(width, height, seed, threads=threads)[0] == expected, (vectors, threads)
    if height > 100:
        assert {"burnt", "melted", "displaced", "split", "destroyed", "impact"} <= set(tally)


def tumble_in_empty_air(**options):
    """Ragged bodies of two materials fall on each other across several rows of tiles."""
    rng = np.random.default_rng(2)
    world = pc.World(131, 100, **options)
    world.fill(pc.Rect(0, 96, 131, 4), "stone")
    for n in range(14):
        sprite = np.dstack([blob(rng, 14) * np.uint8(255)] * 4)
        sprite[::3, :, 0] = 0
        legend = {"#00ffff": "metal"} if n % 2 else None
        at, velocity = (70 + n % 4 * 17, 85 - n // 4 * 20), rng.normal(0, 60, 2)
        world.spawn(sprite, at, legend=legend, velocity=velocity, spin=rng.normal(0, 3))
    world.spawn(block(60, 2), (80, 8), angle=0.1)
    checksums = []
    for tick in range(52):
        if tick == 34:
            world.fill(pc.Rect(96, 40, 30, 3), "sand")
            world.ignite(pc.Rect(60, 70, 50, 26))
        world.step()
        checksums.append(world.checksum())
    check_ownership(world)
    return checksums


def test_bands_and_batches_on_threads_match_the_reference(monkeypatch):
    expected = tumble_in_empty_air(backend="reference", threads=1)
    for vectors in _native.grid.vector_builds():
        monkeypatch.setenv("PIXELCORE_VECTORS", vectors)
        assert tumble_in_empty_air(threads=1) == expected, vectors
        with threads_for_any_size():
            assert tumble_in_empty_air(threads=3) == expected, vectors
