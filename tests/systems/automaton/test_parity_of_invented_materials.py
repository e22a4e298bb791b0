"""The sweeps take short cuts by what materials are like. Random sets must find none wrong."""

import numpy as np
import pytest

import pixelcore as pc
from pixelcore import _native
from thread_rig import threads_for_any_size

pytestmark = pytest.mark.parity

# A tall world has bands for threads to share, and a wide one outlasts the buffers of a band.
SIZES = [(100, 70), (64, 96), (2130, 5), (130, 33), (33, 530)]


def invent(rng):
    """Fuels, flames, fumes and products of every state, which turn into one another."""
    count = int(rng.choice([5, 12, 40]))
    names = [f"m{n}" for n in range(count)]
    gases_are_alike = rng.random() < 0.5

    def pick(*choices):
        return choices[rng.integers(len(choices))]

    def product():
        return pick(*names, "air", "fire")

    materials = pc.Materials.default()
    tables = {}
    for n, name in enumerate(names):
        state = ("gas", "solid", "gas", "liquid", "gas", "powder")[n % 6]
        keys = tables[name] = {"state": state, "color": "#808080"}
        if state == "gas":
            keys["density"] = pick(0.5, 2) if gases_are_alike else rng.uniform(0.2, 3)
        else:
            keys["density"] = pick(700, 1000, 2500)
        if state in ("gas", "liquid"):
            keys["viscosity"] = pick(0, 0.3, 0.9)
        keys["temperature"] = pick(20, 20, -60, 700)
        keys["thermal"] = pick("passive", "passive", "stable", "source")
        keys["conductivity"], keys["quenches"] = rng.uniform(0, 1), bool(rng.random() < 0.1)
        if rng.random() < 0.5:
            keys |= {"lifetime": pick(0.1, 0.5, 30), "decay_yield": pick(0.5, 1)}
            keys["decays_into"] = product()
        if rng.random() < 0.5:
            keys |= {
                "ignites_at": pick(300, 300, -273.15),
                "burn_time": pick(0.1, 1),
                "flame": product(),
            }
            keys |= {"burns_into": product(), "needs_air": bool(rng.random() < 0.5)}
        if rng.random() < 0.5:
            keys |= {"melts_at": pick(100, 600), "melts_into": product()}
        if rng.random() < 0.3:
            keys |= {"freezes_at": pick(-20, 60), "freezes_into": product()}
    return materials._extended({"materials": tables}, "the test"), names


def history(seed, **options):
    rng = np.random.default_rng(seed)
    materials, names = invent(rng)
    width, height = SIZES[seed % len(SIZES)]
    world = pc.World(width, height, seed=seed, materials=materials, physics=None, **options)
    ids = np.array([materials[name].id for name in names], np.uint8)
    # Gas fills it, and the rest is dotted over some stretches, so that tiles differ in kind.
    y, x = np.indices((height, width))
    dotted = ((x // 45 + y // 40) % 2 == 0) & (rng.random((height, width)) < 0.3)
    gases = rng.choice([0, 0, *ids[::2]], (height, width))
    world.write(np.where(dotted, rng.choice(ids, (height, width)), gases).astype(np.uint8))
    world.ignite(world.window)
    checksums = []
    for _ in range(6):
        world.step(4)
        checksums.append(world.checksum())
    return checksums


@pytest.mark.parametrize("seed", range(10))
def test_every_build_and_thread_count_matches_the_twin(seed, monkeypatch):
    expected = history(seed, backend="reference")
    with threads_for_any_size():
        assert history(seed, threads=3) == expected
    for vectors in _native.grid.vector_builds():
        monkeypatch.setenv("PIXELCORE_VECTORS", vectors)
        assert history(seed, threads=1) == expected, vectors
