"""Each kernel of the grid, the automaton and the renderer beside its Python twin, on 96² cells."""

import numpy as np
import pytest

import pixelcore as pc
from pixelcore.core.grid.body_cells import BodyCells
from pixelcore.systems.emitters.outlet import Outlet

NO_BODIES = BodyCells()
MASK = np.ones((32, 32), bool)
SAND = np.full((1, 1), 2, np.uint8)
SPOTS = np.array([[82, 82]], np.int32)
REACHED = np.argwhere(MASK).astype(np.int32) + 32

KERNELS = {
    "paint": lambda sim, cells: sim.grid.kernels.grid.paint(cells, 0, 8, 8, MASK, SAND),
    "set_heat": lambda sim, cells: sim.grid.kernels.grid.set_heat(cells, 8, 8, MASK, 900),
    "sprinkle": lambda sim, cells: Outlet(sim.grid, 8, 8, MASK).sprinkle(0, 2, 50),
    "ignite": lambda sim, cells: sim.grid.kernels.grid.ignite(cells, NO_BODIES, 8, 8, MASK),
    "census": lambda sim, cells: sim.grid.kernels.grid.census(cells),
    "move": lambda sim, cells: sim.grid.kernels.automaton.move(
        cells, 1, np.zeros((3, 3), np.uint8)
    ),
    "fly": lambda sim, cells: sim.grid.kernels.automaton.fly(cells, 0, sim.grains.flying),
    "settle": lambda sim, cells: sim.grid.kernels.automaton.settle(
        cells,
        0,
        sim.grains.flying,
        sim.grid.kernels.automaton.FullPools(),
        sim.grid.changes.counts(...),
        True,
    ),
    "react": lambda sim, cells: sim.grid.kernels.automaton.react(cells, NO_BODIES, 0),
    "burn": lambda sim, cells: sim.grid.kernels.automaton.burn(cells, NO_BODIES, 0),
    "detonate": lambda sim, cells: sim.grid.kernels.automaton.detonate(cells, NO_BODIES, 0, SPOTS),
    "shatter": lambda sim, cells: sim.grid.kernels.automaton.shatter(cells, 0, 48, 48, 16),
    "scatter": lambda sim, cells: sim.grid.kernels.automaton.scatter(cells, 0, 48, 48, 16, REACHED),
}


@pytest.fixture(scope="module")
def jumble():
    world = pc.World(96, 96)
    ids = [
        world.materials[name].id for name in ("air", "air", "air", "sand", "water", "wood", "lava")
    ]
    world.write(np.random.default_rng(0).choice(ids, (96, 96)))
    world.fill(pc.Rect(78, 78, 9, 9), "tnt")
    world.explode(20, 70, 10)
    return world.snapshot()


@pytest.mark.parametrize(("side", "backend"), [("native", "native"), ("twin", "reference")])
@pytest.mark.parametrize("kernel", [*KERNELS, "render"])
def test_kernel(benchmark, jumble, kernel, side, backend):
    benchmark.group = f"{kernel} 96²"
    benchmark.extra_info["side"] = side
    world = pc.World(96, 96, threads=1, backend=backend)
    with world._session as sim:

        def run():
            return world.render() if kernel == "render" else KERNELS[kernel](sim, sim.grid.cells)

        benchmark.pedantic(
            run, setup=lambda: world.restore(jumble), rounds=30 if side == "native" else 3
        )
