"""One tick of the wind: the twin of cpp/air/wind.cpp.

It works on whole planes, in which sleeping tiles are walls. The order of operations is that of the
kernel, since floats would otherwise round differently.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.air import LIVELY, MARGIN, MOST_PRESSURE, TOP_SPEED, Layer
from pixelcore.core.grid.field import BLOCK, BLOCKS, Records
from pixelcore.core.grid.planes import TILE
from pixelcore.core.materials.airborne import WIND_PACE
from pixelcore.reference.core.cells import Cells, Spot, beside, spots, toward_zero
from pixelcore.reference.systems.air import survey
from pixelcore.reference.systems.air.carrying import carry
from pixelcore.reference.systems.air.field import Wind, staircase, velocity_of
from pixelcore.reference.systems.fluids.movers import Mover, Velocity

_LIVELY_SPEED, _STIRRING_SPEED = WIND_PACE // 5, WIND_PACE // 2
_FULL_GRIP = 16  # That of a cell of a fan. A beam, or a cell beside a body, has 1.
_BEAM_TICKS = 80  # A fan's beam is as long as its wind goes in this time.
_SUBSTEPS, _STIFFNESS, _DAMPING = 4, 0.3125, 0.25
_CROSSING, _FASTEST_CARRIED = 1 / (WIND_PACE * BLOCK), 1.75 * WIND_PACE
_BLENDING, _SPEED_BLENDING = 1 / 256, 0.125
_LIFT_GAIN = 1 / 16
# What is left after a tick. Quiet tiles let pressure out, as the open air beyond them would.
_SPEED_KEPT, _SWELL_KEPT = 1 - 1 / 128, 0.875
_PRESSURE_KEPT, _QUIET_PRESSURE_KEPT = 1 - 1 / 256, 0.75
_FIRST_COLUMN, _FIRST_ROW = 0x1111, 0x000F  # Of the bits of a piece.
_INSIDE = np.s_[1:-1, 1:-1]

Floats = NDArray[np.float32]


def blow(
    cells: Cells,
    tick: int,
    traits: Records,
    layers: Floats,
    pieces: NDArray[np.uint16],
    timers: NDArray[np.uint8],
    changed: NDArray[np.int32],
    movers: Records,
    owners: NDArray[np.uint32],
    grains: Records,
) -> tuple[bool, Records]:
    """Says whether any tile is awake, and gives the powder that the wind lifts."""
    wind, lifts = Wind(layers, pieces, timers), survey.by_block(survey.lifts(cells, traits))
    fans = survey.by_block(survey.fans(cells, traits)).sum(axis=(2, 3))
    driven = _any_in_tile(lifts.sum(axis=2).any(axis=2) | (fans > 0))
    stirred = _stirred(cells, movers, owners)
    woken = driven.copy()
    for (x, y), _ in stirred:
        woken[y // TILE, x // TILE] = True
    wake(timers, woken & (timers != LIVELY))
    awake = timers > 0
    if not awake.any():
        return False, grains[:0]

    in_field = _for_blocks(awake)
    opens = survey.open_cells(cells, traits) * in_field
    pieces[_INSIDE] = own = survey.pieces_of(cells, traits) * in_field
    # Gas behind a wall in a block must not stir this side of it.
    lift = (lifts.sum(axis=(2, 3)) * (own == opens) * in_field).astype(np.float32)
    lanes = [
        _share(own & beside(own, -1, 0) >> BLOCK - 1 & _FIRST_COLUMN),
        _share(own & beside(own, 0, -1) >> BLOCK * (BLOCK - 1) & _FIRST_ROW),
    ]
    # For each block, the sums of its drives in x and y, and of their grips.
    blows = (survey.by_block(traits[name][cells.material]) for name in ("blows_x", "blows_y"))
    drives = np.stack([*(each.sum(axis=(2, 3)) for each in blows), fans], axis=-1) * _FULL_GRIP
    _throw_beams(drives, lanes)
    for (x, y), velocity in stirred:
        if wind.reaches(x, y):
            drives[y // BLOCK, x // BLOCK] += (*velocity, 1)

    u, v, pressure, swell = (layers[layer][_INSIDE] for layer in Layer)
    u, v = u * (lanes[0] > 0), v * (lanes[1] > 0)
    drive_u, drive_v, grips = drives.astype(np.float32).transpose(2, 0, 1)
    u, v = (
        _advance(u, v, lanes[0], lanes[1], np.zeros_like(lift), drive_u, drive_v, grips),
        _advance(*(each.T for each in (v, u, *lanes[::-1], lift, drive_v, drive_u, grips))).T,
    )
    u, v, pressure = _press(u, v, pressure, swell, *lanes)
    kept = np.where(_for_blocks(timers == LIVELY), 1, _QUIET_PRESSURE_KEPT)
    for layer, values, most in (
        (Layer.U, u, TOP_SPEED),
        (Layer.V, v, TOP_SPEED),
        (Layer.PRESSURE, pressure * kept.astype(np.float32) * _PRESSURE_KEPT, MOST_PRESSURE),
        (Layer.SWELL, swell * _SWELL_KEPT, MOST_PRESSURE),
    ):
        layers[layer][_INSIDE] = values.astype(np.int32).clip(-most, most) * (own != 0)

    fast = abs(layers[: Layer.PRESSURE]).max(axis=0)[_INSIDE] >= _LIVELY_SPEED
    timers[awake] -= 1
    wake(timers, driven | _any_in_tile(fast))
    asleep = np.pad(_for_blocks(timers == 0), 1)
    layers[: len(Layer), asleep], pieces[asleep] = 0, 0
    return bool(timers.any()), carry(cells, tick, traits, wind, grains)


def _for_blocks(tiles: NDArray[np.bool_]) -> NDArray[np.bool_]:
    return tiles.repeat(BLOCKS, 0).repeat(BLOCKS, 1)


def _any_in_tile(blocks: Any) -> Any:
    return blocks.reshape(len(blocks) // BLOCKS, BLOCKS, -1, BLOCKS).any(axis=(1, 3))


def _share(lanes: NDArray[Any]) -> Floats:
    count = sum(lanes >> bit & 1 for bit in range(BLOCK * BLOCK))
    return np.asarray(count / BLOCK, np.float32)


def wake(timers: NDArray[np.uint8], lively: NDArray[np.bool_]) -> None:
    near = np.any([beside(lively, dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)], axis=0)
    timers[near] = np.maximum(timers[near], MARGIN)
    timers[lively] = LIVELY


def _stirred(
    cells: Cells, movers: Records, owners: NDArray[np.uint32]
) -> list[tuple[Spot, Velocity]]:
    """The gas beside each fast part of a body, once for each side that touches."""
    return [
        (at, velocity)
        for mover in map(Mover._make, movers.tolist())
        for at, _ in mover.edges(cells, owners)
        if sum(map(abs, velocity := velocity_of(mover, at))) >= _STIRRING_SPEED
        and cells.rank_at(*at) <= cells.top_gas_rank
    ]


def _throw_beams(drives: NDArray[Any], lanes: list[Floats]) -> None:
    """Each block of a fan draws the air along before it, up to a wall or another fan."""
    fans = {(x, y): drives[y, x].tolist() for x, y in spots(drives[..., 2] > 0)}
    across, down = (np.pad(each, (0, 1)) for each in lanes)
    for (x, y), (*sums, grip) in fans.items():
        vx, vy = (toward_zero(each, grip) for each in sums)
        length = (abs(vx) + abs(vy)) * _BEAM_TICKS // (WIND_PACE * BLOCK)
        column, row = x, y
        for gone, (dx, dy) in enumerate(staircase(vx, vy, length), 1):
            face = (across if dx else down)[row + max(dy, 0), column + max(dx, 0)]
            column, row = column + dx, row + dy
            if not face or (column, row) in fans:
                break
            slowed = (toward_zero(each * (2 * length - gone), 2 * length) for each in (vx, vy))
            drives[row, column] += (*slowed, 1)


def _pull(velocity: Floats, before: Floats, after: Floats) -> Floats:
    """The Lax-Wendroff change, from the differences to the faces on either side."""
    capped = (abs(velocity + _FASTEST_CARRIED) - abs(velocity - _FASTEST_CARRIED)) * 0.5
    share = capped * _CROSSING
    blend = (share * share * 0.5 + abs(share) * _SPEED_BLENDING) + _BLENDING
    change: Floats = blend * (before + after) + share * 0.5 * (before - after)
    return change


def _advance(
    own: Floats,
    other: Floats,
    lanes: Floats,
    crossing: Floats,
    lift: Floats,
    drive: Floats,
    slant: Floats,
    grips: Floats,
) -> Floats:
    """For the faces on the left of blocks. With every plane transposed, it does those on top."""

    def on_both_sides(plane: Floats) -> Floats:
        total: Floats = plane + beside(plane, -1, 0)
        return total

    sideways = (on_both_sides(other) + beside(on_both_sides(other), 0, 1)) * 0.25
    joined = on_both_sides(crossing) > 0
    before = (beside(own, 0, -1) - own) * joined
    after = (beside(own, 0, 1) - own) * beside(joined, 0, 1)
    along = _pull(own, beside(own, -1, 0) - own, beside(own, 1, 0) - own)
    change = along + _pull(sideways, before, after)
    carried = (own + change) * _SPEED_KEPT - on_both_sides(lift) * _LIFT_GAIN
    # Fans and bodies act only along their own way.
    grip, ahead, aside = map(on_both_sides, (grips, drive, slant))
    reached = (ahead * carried + aside * sideways) * grip / ((ahead * ahead + aside * aside) + 1)
    driven: Floats = carried + ahead * (1 - reached) / np.maximum(grip, _FULL_GRIP)
    driven *= lanes > 0
    return driven


def _press(
    u: Floats, v: Floats, pressure: Floats, swell: Floats, lanes_u: Floats, lanes_v: Floats
) -> tuple[Floats, Floats, Floats]:
    """Air that crowds into a block raises its pressure, which drives it out again."""
    for _ in range(_SUBSTEPS):
        across, down = u * lanes_u, v * lanes_v
        crowding = (across - beside(across, 1, 0)) + (down - beside(down, 0, 1))
        rise = _STIFFNESS * crowding + swell
        pressure = pressure + rise
        felt = pressure + _DAMPING * rise
        u = u + (beside(felt, -1, 0) - felt) * (lanes_u > 0)
        v = v + (beside(felt, 0, -1) - felt) * (lanes_v > 0)
    return u, v, pressure
