"""Commands on cells. Each takes a mask, and its corner in cells from the window's own."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.checks import Point
from pixelcore.core.grid.planes import AIR
from pixelcore.core.materials.rules import heat_of
from pixelcore.runtime.simulation import Simulation
from pixelcore.systems.bodies.cycle import Edit
from pixelcore.systems.emitters.emitters import Source
from pixelcore.systems.fluids import flow

Mask = NDArray[np.bool_]
_NO_CUTS = np.zeros((0, 2), np.int32)


def fill(sim: Simulation, x: int, y: int, mask: Mask, material: int) -> None:
    if material == AIR:
        sim.grains.take(x, y, mask)
    paint(sim, x, y, mask, np.full((1, 1), material, np.uint8))


def write(sim: Simulation, x: int, y: int, ids: NDArray[np.uint8]) -> None:
    height, width = ids.shape
    present = sim.grid.planes.window("material")[y : y + height, x : x + width]
    paint(sim, x, y, present != ids, ids)


def paint(
    sim: Simulation,
    x: int,
    y: int,
    mask: Mask,
    ids: NDArray[np.uint8],
    rgba: NDArray[np.uint8] | None = None,
) -> None:
    """The new terrain takes the colours of `rgba`, or else its material's."""
    cut_bodies = sim.bodies.edit(x, y, mask, Edit.ERASE)
    cuts = sim.grid.kernels.grid.paint(sim.grid.cells, sim.tick, x, y, mask, ids)
    sim.artwork.strip(x, y, mask)
    sim.memory.terrain.strip(x, y, mask)
    if rgba is not None:
        sim.artwork.lay(x, y, mask, rgba)
    sim.bodies.break_up(sim.tick, cut_bodies)
    sim.hooks.cells_changed(sim.tick, cuts)


def loosen(sim: Simulation, x: int, y: int, mask: Mask) -> None:
    """The mask holds only terrain, and fits in a body."""
    sim.bodies.loosen(sim.tick, (np.argwhere(mask)[:, ::-1] + np.array((x, y))).astype(np.int32))
    sim.hooks.cells_changed(sim.tick, _NO_CUTS)


def heat(sim: Simulation, x: int, y: int, mask: Mask, celsius: float) -> None:
    sim.bodies.edit(x, y, mask, Edit.HEAT, heat_of(celsius))
    sim.grid.kernels.grid.set_heat(sim.grid.cells, x, y, mask, heat_of(celsius))
    sim.hooks.cells_changed(sim.tick, _NO_CUTS)


def ignite(sim: Simulation, x: int, y: int, mask: Mask) -> None:
    sim.bodies.edit(x, y, mask, Edit.IGNITE)
    sim.grid.kernels.grid.ignite(sim.grid.cells, sim.hooks.body_cells(sim.tick), x, y, mask)
    sim.hooks.cells_changed(sim.tick, _NO_CUTS)


def explode(sim: Simulation, x: float, y: float, radius: float) -> None:
    sim.automaton.explode(sim.tick, x, y, radius)


def push(sim: Simulation, x: int, y: int, mask: Mask, velocity: Point) -> None:
    flow.push(sim.grid, sim.grains, sim.fluids, x, y, mask, velocity)
    if sim.air.dynamic:
        sim.air.wind.push(x, y, mask, velocity)
    sim.hooks.cells_changed(sim.tick, _NO_CUTS)


def reseed(sim: Simulation, seed: int) -> None:
    sim.grid.reseed(seed)


def add_emitter(
    sim: Simulation, x: int, y: int, mask: Mask, material: str, rate: float, velocity: Point | None
) -> int:
    x, y = x + sim.grid.left, y + sim.grid.top
    return sim.emitters.add(Source(x, y, mask, material, rate, velocity=velocity))


def remove_emitter(sim: Simulation, emitter_id: int) -> None:
    sim.emitters.remove(emitter_id)
