"""The twins have no sleeping, threads or vectors, so agreeing with them tests all three."""

import numpy as np
import pytest

import pixelcore as pc
from lengths import by_length
from pixelcore import _native
from scenery import scatter
from thread_rig import threads_for_any_size

pytestmark = pytest.mark.parity

EVERYTHING = [material.name for material in pc.Materials.default()]
FLUIDS = ["stone", "water", "water", "oil", "mercury", "honey", "sand", "ash", "snow", "methane"]
FIRES = ["wood", "oil", "gunpowder", "tnt", "ice", "metal", "lava", "water", "acid", "wax"]


def crowded():
    """More materials than one byte shuffle after another can look up."""
    extra = {f"goo{n}": {"like": "water", "density": 500 + 7 * n} for n in range(200)}
    return pc.Materials.default()._extended({"materials": extra}, "the test")


SCENES = {
    "one cell": ((1, 1), FIRES, 60),
    "a sliver": ((33, 7), EVERYTHING, 300),
    "fluids": ((97, 70), FLUIDS, by_length(short=100, long=300)),
    "fires": ((100, 66), FIRES, by_length(short=120, long=300)),
    "everything": by_length(short=((257, 34), EVERYTHING, 80), long=((257, 130), EVERYTHING, 120)),
    "a quiet corner": ((200, 100), None, 240),
    "crowded": ((70, 40), ["goo3", "goo90", "goo199", "lava", "sand", "wood"], 60),
}


def history(scene, **options):
    size, names, ticks = SCENES[scene]
    rng = np.random.default_rng(len(scene))
    world = pc.World(*size, seed=7, materials=crowded() if scene == "crowded" else None, **options)
    if names:
        scatter(world, rng, names, 40)
        world.emit(pc.Rect(0, 0, 9, 3), names[2], rate=45)
    else:
        # Most tiles fall asleep here, and have to be woken from afar.
        world.fill(pc.Rect(0, 70, 200, 30), "water")
        world.fill(pc.Rect(60, 40, 3, 58), "metal")
        world.fill(pc.Rect(130, 66, 40, 2), "wood")
        world.fill(pc.Rect(145, 0, 10, 66), "sand")
    checksums = []
    for tick in range(0, ticks, 10):
        x, y = rng.uniform(0, size[0]), rng.uniform(0, size[1])
        spot = pc.Circle(x, y, 9)
        edits = [
            (world.ignite, spot),
            (world.heat, spot, 1700),
            (world.heat, spot, -120),
            (world.explode, x, y, 14),
            (world.erase, spot),
        ]
        if names or tick % 70 == 60:
            edit, *arguments = edits[tick // 10 % len(edits)]
            edit(*arguments)
        world.step(10)
        checksums.append(world.checksum())
    return checksums, world.census()


@pytest.mark.parametrize("scene", SCENES)
def test_every_build_and_thread_count_matches_the_twin(scene, monkeypatch):
    expected = history(scene, backend="reference")
    with threads_for_any_size():
        assert history(scene, threads=2 + len(scene) % 4) == expected
    for vectors in _native.grid.vector_builds():
        monkeypatch.setenv("PIXELCORE_VECTORS", vectors)
        assert history(scene, threads=1) == expected, vectors


def test_a_buried_fuse_burns_across_corners_as_the_twin_does():
    def burn(backend):
        world = pc.World(36, 36, physics=None, backend=backend)
        world.fill(world.window, "bedrock")
        world.fill(pc.Line(26, 26, 36, 36), "fuse")
        length = world.count("fuse")
        world.ignite(pc.Rect(26, 26, 1, 1))
        world.step(90)
        assert world.count("fuse") < length - 2
        return world.checksum()

    assert burn("native") == burn("reference")


@pytest.mark.parametrize("seed", range(6))
def test_sleeping_changes_nothing(seed):
    """Restoring wakes every tile, so the second world never sleeps."""
    names = (FLUIDS, FIRES, EVERYTHING)[seed % 3]
    sleepy, restless = (pc.World(300, 200, seed=seed, threads=n, physics=None) for n in (3, 1))
    for world in (sleepy, restless):
        scatter(world, np.random.default_rng(seed), names, 14)
    for _ in range(40):
        sleepy.step(15)
        for _ in range(15):
            restless.restore(restless.snapshot())
            restless.step()
        assert sleepy.checksum() == restless.checksum()


@pytest.mark.parametrize("names", [FLUIDS, FIRES, EVERYTHING], ids=["liquids", "heat", "all"])
def test_threads_share_a_wide_world(names):
    """Threads hand each strip of columns on to one another, with matter in mid-fall."""
    checksums = set()
    for threads in (1, 2, 3, 4):
        world = pc.World(700, 170, seed=3, threads=threads, physics=None)
        scatter(world, np.random.default_rng(1), names, 60)
        world.ignite(world.window)
        world.step(120)
        checksums.add(world.checksum())
    assert len(checksums) == 1
