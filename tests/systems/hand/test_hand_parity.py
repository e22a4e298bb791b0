import math

import numpy as np
import pytest

import pixelcore as pc

pytestmark = pytest.mark.parity


def _grids(seed):
    random = np.random.default_rng(seed)
    names = ["air"] * 9 + ["sand", "water", "steam", "bedrock"]
    world = pc.World(48, 40, seed=seed, physics=None)
    ids = np.array([world.materials[name].id for name in names])
    world.write(random.choice(ids, (8, 8)).repeat(5, 0).repeat(6, 1))
    world.spawn(np.ones((6, 6), bool), (24, 20))
    world.step(6)
    twin = pc.World(48, 40, seed=seed, physics=None, backend="reference")
    twin.restore(world.snapshot())
    return random, world, twin


@pytest.mark.parametrize("seed", range(6))
def test_sucking_and_pouring(seed):
    random, *worlds = _grids(seed)
    for tick in range(25):
        x, y, radius, count = random.integers([-2, -2, 0, 0], [50, 42, 30, 60]).tolist()
        wanted, results = random.random(256) < 0.7, []
        material = worlds[0].materials[["sand", "stone", "water"][tick % 3]].id
        for world in worlds:
            grid = world._session._sim.grid
            taken = grid.kernels.hand.suck(grid.cells, x, y, radius, wanted, count)
            poured = grid.kernels.hand.pour(grid.cells, tick, y, x, radius, material, count)
            results.append((taken.tolist(), poured, world.checksum()))
        assert results[0] == results[1]


@pytest.mark.parametrize("seed", range(6))
def test_sliding(seed):
    random, *worlds = _grids(seed)
    ends = []
    for _ in range(40):
        mask, angle = random.random(random.integers(1, 7, 2)) < 0.8, random.uniform(0, 7)
        turn = int(math.cos(angle) * 65536), int(math.sin(angle) * 65536)
        start, goal = map(tuple, random.integers(-500, 11000, (2, 2)).tolist())
        grids = [world._session._sim.grid for world in worlds]
        obstacles = [
            (random.random((9, 5)) < 0.9, turn[::-1], tuple(random.integers(0, 11000, 2).tolist()))
            for _ in range(random.integers(4))
        ]
        native, twin = (
            g.kernels.hand.slide(g.cells, mask, turn, start, goal, obstacles) for g in grids
        )
        assert native == twin
        end, met = native
        ends.append("stuck" if end is None else "met" if met else end == goal)
    assert set(ends) == {"stuck", "met", True, False}
