"""Momentum that enters the field, and leaves it as spray: the twin of cpp/fluids/stirring.cpp."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.field import BLOCK, PACE, Records
from pixelcore.core.grid.grains import SUBCELLS
from pixelcore.core.grid.planes import RESTING, SPEED
from pixelcore.reference.core.cells import SINKING_SPEED, SPEED_PER_CELL, Spot, spots, toward_zero
from pixelcore.reference.core.dice import BYTE_VALUES, Purpose, pick
from pixelcore.reference.core.grains import Grain, grain_of
from pixelcore.reference.systems.automaton.running import HEADS_RIGHT
from pixelcore.reference.systems.fluids.field import INFLOW_UNIT
from pixelcore.reference.systems.fluids.movers import Mover, Velocity, capped
from pixelcore.reference.systems.fluids.patch import AT_REST, DRY, WET, Patch

PACE_PER_SUBCELL = PACE // SUBCELLS
_FLYING_SPEED = PACE // 2  # A drop that the field lets go of flies on if it is this fast.
# A crest sheds drops above this speed, and the more the faster it is.
_SPRAYING_SPEED, _SPEED_PER_CHANCE = PACE // 2, 48
# In the 5 by 5 cells round one, the wet outnumber the dry by at most this on a crest or a thread.
_CREST, _THREAD = 2, -11
_AROUND = [(dx, dy) for dy in range(-2, 3) for dx in range(-2, 3)]
_SCATTERS, _SCATTER_UNIT = range(-128, 128), 512  # A drop strays by this share of its speed.
_FEELING_REACH = 8  # A body feels the flow this many cells out.
_GRIP = 32  # Each edge of a body's cell drags the faces beside it by one part in this many.
_MOST_INFLOW = 2**15 - 1


def shed_spray(patch: Patch, tick: int) -> list[Grain]:
    """Throws the drops of rising crests, and fast liquid that is too thin for the field."""
    cells, thrown = patch.cells, []
    dice = cells.dice(tick, Purpose.DISPLACE)
    for x, y in patch.skin():
        cell, flow = cells.get(x, y), patch.velocity_at(x, y)
        speed = abs(flow[0]) + abs(flow[1])
        if (
            not patch.runny[cell.material]
            or cell.motion & SPEED > SINKING_SPEED
            or speed < _FLYING_SPEED
        ):
            continue
        kinds = {(dx, dy): patch.kind(x + dx, y + dy) for dx, dy in _AROUND}
        lead = sum((kind == WET) - (kind == DRY) for kind in kinds.values())
        outward = sum(
            dx * flow[0] + dy * flow[1] for (dx, dy), kind in kinds.items() if kind == DRY
        )
        draw = dice.bits(x, y)
        lucky = (
            pick(draw, range(BYTE_VALUES), byte=0) * _SPEED_PER_CHANCE < -flow[1] - _SPRAYING_SPEED
        )
        if (lead <= _CREST and outward > 0 and lucky) or lead <= _THREAD or not patch.holds(x, y):
            vx, vy = (
                toward_zero(
                    part + toward_zero(speed * pick(draw, _SCATTERS, byte=byte), _SCATTER_UNIT),
                    PACE_PER_SUBCELL,
                )
                for byte, part in enumerate(flow, 1)
            )
            thrown.append(grain_of(cell, x, y, vx, vy))
    for grain in thrown:
        cells.put(grain.x // SUBCELLS, grain.y // SUBCELLS, cells.air)
        patch.set_kind(grain.x // SUBCELLS, grain.y // SUBCELLS, DRY)
    return thrown


def stir(
    patch: Patch,
    movers: Records,
    owners: NDArray[np.uint32],
    grains: Records,
    currents: NDArray[np.int64],
) -> None:
    """Takes in what lands in the liquid, and lets bodies feel the flow and drive it."""
    kicks = [
        (at, velocity, patch.velocity_at(*at))
        for at, velocity in (*_arrivals(patch), *_hits(patch, grains))
    ]
    for at, velocity, flow in kicks:
        if not (home := patch.home_of(*at)):
            continue
        block = patch.block_at(*home)
        for faces, own, present in zip(patch.field.faces, velocity, flow, strict=True):
            # The cell is a sixteenth of the block, whose two faces each stand for half of it.
            change = toward_zero(capped(own) - present, 2 * BLOCK * BLOCK)
            for face in (block, block + faces.along):
                if faces.lanes[face]:
                    faces.velocity[face] = capped(int(faces.velocity[face]) + change)

    for mover, current in zip(map(Mover._make, movers.tolist()), currents, strict=True):
        edges = [
            (at, side) for at, side in mover.edges(patch.cells, owners) if patch.kind(*at) == WET
        ]
        for at, side in edges:
            current += _felt(patch, mover, at, side)
        for at, side in edges:
            _drive(patch, mover, at, side)


def _arrivals(patch: Patch) -> Iterator[tuple[Spot, Velocity]]:
    """Liquid that the simple rules were moving hands its speed over to the field."""
    cells = patch.cells
    moving = patch.runny[cells.material] & (cells.motion & SPEED > SINKING_SPEED)
    for x, y in spots(moving & patch.deep_cells()):
        if patch.holds(x, y):
            cell = cells.get(x, y)
            speed = (cell.motion & SPEED) * PACE // SPEED_PER_CELL
            across = speed if cell.look & HEADS_RIGHT else -speed
            yield (x, y), (across, 0) if cell.motion & RESTING else (0, speed)
            cells.put(x, y, cell._replace(motion=AT_REST))


def _hits(patch: Patch, grains: Records) -> Iterator[tuple[Spot, Velocity]]:
    """A particle gives its speed to the liquid that it is about to hit."""
    for grain in map(Grain._make, grains.tolist()):
        at = [grain.x // SUBCELLS, grain.y // SUBCELLS]
        end = [(grain.x + grain.vx) // SUBCELLS, (grain.y + grain.vy) // SUBCELLS]
        while patch.kind(*at) == DRY and at != end:
            axis = int(abs(end[0] - at[0]) <= abs(end[1] - at[1]))
            at[axis] += 1 if end[axis] > at[axis] else -1
        if patch.kind(*at) == WET:
            yield (at[0], at[1]), (grain.vx * PACE_PER_SUBCELL, grain.vy * PACE_PER_SUBCELL)


def _felt(patch: Patch, mover: Mover, at: Spot, side: Spot) -> tuple[int, ...]:
    """One sample of the flow, as the terms of a `CURRENT`."""
    x, y = at
    for _ in range(_FEELING_REACH - 1):
        if patch.kind(x + side[0], y + side[1]) == WET:
            x, y = x + side[0], y + side[1]
    vx, vy = patch.velocity_at(x, y)
    x, y = x - mover.x, y - mover.y
    return 1, x, y, vx, vy, x * vy - y * vx, x * x + y * y


def _drive(patch: Patch, mover: Mover, at: Spot, side: Spot) -> None:
    """A body's edge drives liquid into the block before it, or draws it out, and drags it along."""
    if not (home := patch.home_of(*at)):
        return
    field, block, wall = patch.field, patch.block_at(*home), mover.velocity_at(*at)
    driven = toward_zero(wall[0] * side[0] + wall[1] * side[1], INFLOW_UNIT)
    field.inflow[block] = min(max(field.inflow[block] + driven, -_MOST_INFLOW), _MOST_INFLOW)
    for faces, speed, outward in zip(field.faces, wall, side, strict=True):
        for face, inward in ((block, 1), (block + faces.along, -1)):
            flow = int(faces.velocity[face])
            if faces.lanes[face]:
                faces.velocity[face] = flow + toward_zero(speed - flow, _GRIP)
            elif outward == inward:
                faces.velocity[face] = speed
