"""Grains in flight: the twin of cpp/automaton/flight.cpp."""

import numpy as np

from pixelcore.core.grid.grains import GRAIN, SUBCELLS, GrainArray
from pixelcore.core.grid.launching import TOP_SPEED
from pixelcore.core.grid.planes import FLUID, SPEED, TERRAIN
from pixelcore.core.materials.rules import GAS, LIQUID
from pixelcore.core.units import TICKS_PER_SECOND
from pixelcore.reference.core.cells import SPEED_PER_CELL, Cells, Spot, toward_zero
from pixelcore.reference.core.grains import Grain
from pixelcore.reference.systems.automaton.running import heading

# Speeds are in subcells a tick.
_TOP_SPEED = TOP_SPEED * SUBCELLS // TICKS_PER_SECOND
_LEAST_BOUNCE = 280
_GRAVITY = (26, 25, 26, 25, 26)  # Tick by tick. The mean is a tenth of a cell.
# What a bounce leaves of the speed into a wall, and of that along it.
_REBOUND_EIGHTHS, _GLANCE_EIGHTHS, _EIGHTHS = 3, 6, 8


def fly(cells: Cells, tick: int, grains: GrainArray) -> tuple[GrainArray, GrainArray]:
    """One tick of flight. Gives the grains still flying, and those that stopped in no free cell."""
    gravity = _GRAVITY[tick % len(_GRAVITY)]
    flying, stranded = [], []
    for grain in map(Grain._make, grains.tolist()):
        position = [grain.x, grain.y]
        velocity = [min(max(v, -_TOP_SPEED), _TOP_SPEED) for v in (grain.vx, grain.vy + gravity)]
        bounces = cells.rule[grain.material].state < LIQUID
        airborne = _advance(cells, position, velocity, bounces=bounces)
        moved = grain._replace(x=position[0], y=position[1], vx=velocity[0], vy=velocity[1])
        if airborne:
            flying.append(moved)
        elif cells.rank_at(*_cell_at(position)) != cells.air_rank:
            stranded.append(moved)
        else:
            _land(cells, moved)
    return np.array(flying, GRAIN), np.array(stranded, GRAIN)


def _land(cells: Cells, grain: Grain) -> None:
    """Makes a grain a cell. A drop runs on the way it flew, and a powder keeps falling."""
    state = cells.rule[grain.material].state
    look = heading(grain.look, grain.vx) if state == LIQUID and grain.vx else grain.look
    cell = cells.movable(grain.material, look, grain.heat)
    speed = 0 if state == GAS else abs(grain.vx) if state == LIQUID else max(grain.vy, 0)
    motion = cell.motion | min(speed * SPEED_PER_CELL // SUBCELLS, SPEED)
    cells.put(grain.x // SUBCELLS, grain.y // SUBCELLS, cell._replace(motion=motion))


def _cell_at(position: list[int]) -> Spot:
    return position[0] // SUBCELLS, position[1] // SUBCELLS


def _advance(cells: Cells, position: list[int], velocity: list[int], *, bounces: bool) -> bool:
    """Updates a grain's position and velocity, and says whether it is still in the air.

    It moves by at most a cell at a time, across and then down, until it meets a cell that is not a
    gas. So however fast it is, it passes no wall, straight or diagonal.
    """
    if cells.rank_at(*_cell_at(position)) >= TERRAIN:
        return False
    steps = max(map(abs, velocity)) // SUBCELLS + 1
    for axis in (0, 1) * steps:
        ahead = position.copy()
        ahead[axis] += toward_zero(velocity[axis], steps)
        if (
            _cell_at(ahead) == _cell_at(position)
            or cells.rank_at(*_cell_at(ahead)) <= cells.top_gas_rank
        ):
            position[:] = ahead
            continue
        into_liquid = cells.get(*_cell_at(ahead)).motion >= FLUID
        if not bounces or into_liquid or abs(velocity[axis]) < _LEAST_BOUNCE:
            return False
        velocity[axis] = toward_zero(-velocity[axis] * _REBOUND_EIGHTHS, _EIGHTHS)
        velocity[1 - axis] = toward_zero(velocity[1 - axis] * _GLANCE_EIGHTHS, _EIGHTHS)
        break
    return True
