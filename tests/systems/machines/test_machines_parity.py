"""The twins look at everything in every tick, so parity also finds whatever sleeps too soon."""

import numpy as np
import pytest

import pixelcore as pc
from pixelcore import _native
from systems.machines.boards import MATERIALS

pytestmark = pytest.mark.parity

PARTS = {
    "wire": 8,
    "gate": 3,
    "closer": 3,
    "opener": 3,
    "cell": 0.3,
    "coil": 0.2,
    "bulb": 1,
    "solder": 1,
    "glass": 3,
}
LEGEND = {f"#{MATERIALS[name].id:02x}0000": name for name in PARTS}


def tangle(rng, width, height):
    weights = np.array(list(PARTS.values()))
    ids = [MATERIALS[name].id for name in PARTS]
    return rng.choice(ids, (height, width), p=weights / weights.sum()).astype(np.uint8)


def play(seed, ticks, **options):
    """Random circuits lie across the borders of tiles, with bodies, edits and loose matter."""
    rng = np.random.default_rng(seed)
    world = pc.World(70, 67, seed=seed, materials=MATERIALS, **options)
    world.write(tangle(rng, 50, 12), (20, 27))
    world.write(tangle(rng, 12, 28), (58, 39))
    for x, belt in ((0, "belt"), (45, "back_belt")):
        world.fill(pc.Line(x, 65, x + 44, 62), belt)
    world.fill(pc.Rect(20, 52, 20, 8), "filings")
    checksums, charged = [], set()
    for tick in range(ticks):
        x, y = rng.integers(20, 68), rng.integers(22, 42)
        if tick % 12 == 1:
            ids = tangle(rng, *rng.integers(3, 10, 2))
            image = np.dstack((ids, 0 * ids, 0 * ids, 0 * ids + 255))
            motion = {"angle": rng.uniform(0, 6), "spin": rng.normal(0, 2)}
            world.spawn(image, (x, y - 8), legend=LEGEND, kinematic=bool(tick % 24 > 1), **motion)
        elif tick % 3 == 0:
            material = rng.choice([*PARTS, "air", "air", "brine", "filings", "belt"])
            world.fill(pc.Rect(x, y, *rng.integers(1, 4, 2)), str(material))
        world.step()
        checksums.append(world.checksum())
        charged.add(int(world.charged().sum()))
    assert len(charged) > ticks // 4
    return checksums


@pytest.mark.parametrize("seed", range(2))
def test_twins_and_every_build_agree(seed, monkeypatch):
    expected = play(seed, 50, backend="reference")
    for vectors in _native.grid.vector_builds():
        monkeypatch.setenv("PIXELCORE_VECTORS", vectors)
        assert play(seed, 50, threads=2) == expected
