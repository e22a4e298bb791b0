"""Commands on cells. Each takes a mask, and its corner in cells from the window's own."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.checks import Point
from pixelcore.core.grid.grains import joined
from pixelcore.core.grid.planes import AIR, BODY
from pixelcore.core.grid.spraying import sprayed
from pixelcore.core.materials.rules import heat_of
from pixelcore.runtime.simulation import Simulation
from pixelcore.systems.bodies.cycle import Edit
from pixelcore.systems.emitters.emitters import Source

Mask = NDArray[np.bool_]
_NO_CUTS = np.zeros((0, 2), np.int32)


def fill(sim: Simulation, x: int, y: int, mask: Mask, material: int) -> None:
    if material == AIR:
        sim.grains.take(x, y, mask)
    paint(sim, x, y, mask, np.full((1, 1), material, np.uint8))


def replace(
    sim: Simulation, x: int, y: int, mask: Mask, chosen: Mask, material: int
) -> NDArray[np.int64]:
    """As `fill`, for the materials that are `chosen`. Gives how much it took of each."""
    planes, part = sim.grid.planes, np.s_[y : y + mask.shape[0], x : x + mask.shape[1]]
    ids, ranks = planes.window("material")[part], planes.window("rank")[part]
    cells = mask & chosen[ids]
    cut_bodies, gone = sim.bodies.take(x, y, mask, chosen)
    cells &= ranks != BODY
    if material == AIR:
        gone = joined(gone, sim.grains.take_chosen(x, y, mask, chosen))
    taken = np.bincount(np.concatenate((ids[cells], gone["material"])), minlength=len(chosen))
    _lay(sim, x, y, cells, np.full((1, 1), material, np.uint8), None, cut_bodies)
    return taken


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
    _lay(sim, x, y, mask, ids, rgba, sim.bodies.edit(x, y, mask, Edit.ERASE))


def _lay(
    sim: Simulation,
    x: int,
    y: int,
    mask: Mask,
    ids: NDArray[np.uint8],
    rgba: NDArray[np.uint8] | None,
    cut_bodies: list[int],
) -> None:
    """For cells that show no body any more."""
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
    with sim.watcher.watching_fire():
        sim.bodies.edit(x, y, mask, Edit.HEAT, heat_of(celsius))
        sim.grid.kernels.grid.set_heat(sim.grid.cells, x, y, mask, heat_of(celsius))
    sim.hooks.cells_changed(sim.tick, _NO_CUTS)


def ignite(sim: Simulation, x: int, y: int, mask: Mask) -> None:
    with sim.watcher.watching_fire():
        sim.bodies.edit(x, y, mask, Edit.IGNITE)
        sim.grid.kernels.grid.ignite(sim.grid.cells, sim.hooks.body_cells(sim.tick), x, y, mask)
    sim.hooks.cells_changed(sim.tick, _NO_CUTS)


def explode(sim: Simulation, x: float, y: float, radius: float) -> None:
    with sim.watcher.watching_fire():
        sim.automaton.explode(sim.tick, x, y, radius)


def spray(
    sim: Simulation, at: Point, material: int, count: int, velocity: Point, spread: float
) -> None:
    # With the particles in flight among the dice, two sprays in one tick differ.
    dice = [sim.grid.seed, sim.tick, len(sim.grains.flying)]
    sim.grains.throw(sprayed(sim.grid, dice, at, material, count, velocity, spread))


def push(sim: Simulation, x: int, y: int, mask: Mask, velocity: Point) -> None:
    sim.fluids.push(x, y, mask, velocity)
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
