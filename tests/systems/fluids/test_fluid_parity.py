"""One checksum for every backend, vector width and thread count."""

from functools import cache

import numpy as np
import pytest

import pixelcore as pc
from fluid_rig import dynamic
from pixelcore import _native

pytestmark = pytest.mark.parity


def surf(world):
    world.fill(pc.Rect(0, 14, 30, 56), "water")
    world.fill(pc.Rect(0, 8, 30, 6), "oil")
    world.fill(pc.Line(50, 69, 70, 55, width=1), "bedrock")
    world.fill(pc.Rect(6, 50, 6, 5), "methane")
    world.fill(pc.Rect(20, 30, 4, 4), "sand")
    world.heat(pc.Rect(4, 24, 10, 10), 70)


def harbour(world):
    world.fill(pc.Rect(0, 44, 100, 26), "water")
    world.fill(pc.Rect(61, 30, 1, 40), "bedrock")
    world.fill(pc.Rect(70, 62, 12, 8), "mercury")
    world.fill(pc.Rect(86, 30, 6, 6), "honey")
    world.spawn(np.ones((9, 9), bool), (20, 30), material="stone", velocity=(20, 150), spin=3)
    world.spawn(np.ones((3, 14), bool), (46, 42))
    world.emit(pc.Rect(66, 30, 3, 3), "water", rate=400, velocity=(60, 150))


def ledge(world):
    world.fill(pc.Rect(0, 30, 41, 40), "bedrock")
    world.fill(pc.Rect(0, 12, 36, 18), "brine")
    world.fill(pc.Rect(41, 60, 59, 10), "water")
    world.push(pc.Rect(0, 0, 50, 30), (70, -20))


def ripple(world):
    """It falls asleep, and the simple rules take over."""
    world.fill(pc.Rect(0, 67, 100, 3), "water")
    world.fill(pc.Rect(0, 63, 5, 4), "water")


SCENES = {surf: 60, harbour: 40, ledge: 40, ripple: 200}


def history(scene, **options):
    world, seen = dynamic(100, 70, seed=5, **options), []
    scene(world)
    for _ in range(4):
        world.step(SCENES[scene] // 4)
        seen.append((world.checksum(), world.flow().tobytes()))
    return seen


@cache
def reference_history(scene):
    return history(scene, backend="reference")


@pytest.mark.parametrize("scene", SCENES)
def test_every_build_matches_the_twin(scene, monkeypatch):
    for vectors in _native.grid.vector_builds():
        monkeypatch.setenv("PIXELCORE_VECTORS", vectors)
        assert history(scene) == reference_history(scene), vectors


def test_threads_share_a_large_field(monkeypatch):
    """It has over 16,000 liquid blocks, which is enough for four threads."""
    checksums = set()
    for threads, vectors in zip((1, 2, 5), _native.grid.vector_builds() * 3, strict=False):
        monkeypatch.setenv("PIXELCORE_VECTORS", vectors)
        world = dynamic(900, 500, threads=threads)
        world.fill(pc.Rect(0, 80, 640, 420), "water")
        world.fill(pc.Circle(660, 440, 30), "bedrock")
        world.step(30)
        checksums.add(world.checksum())
    assert len(checksums) == 1
