"""One tick of the field: the twin of cpp/fluids/step.cpp."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.field import ACTIVITY, BLOCK, BLOCKS, CURRENT, FRACTION, FULL, Records
from pixelcore.core.grid.grains import GRAIN
from pixelcore.core.grid.planes import FLUID, TILE
from pixelcore.reference.core.cells import SIDES, Cells, Spot, spot_array, spots
from pixelcore.reference.systems.fluids.blocks import (
    LEAST_PRESSURE,
    SUBSTEP_GRAVITY,
    lay_out_blocks,
)
from pixelcore.reference.systems.fluids.carrying import carry_unlike, find_carriers, sink_through
from pixelcore.reference.systems.fluids.patch import HELD_DISTANCE, WALL, WET, Patch
from pixelcore.reference.systems.fluids.runs import groups_of
from pixelcore.reference.systems.fluids.stirring import shed_spray, stir
from pixelcore.reference.systems.fluids.surface import move_surface


def step(
    cells: Cells,
    tick: int,
    tiles: Records,
    fractions: Records,
    movers: Records,
    owners: NDArray[np.uint32],
    grains: Records,
) -> tuple[Records, Records, Records, NDArray[np.int32], Records]:
    """Updates the tiles. Gives their activity, fractions, spray, skin, and bodies' currents."""
    activity = np.zeros(len(tiles), ACTIVITY)
    currents = np.zeros((len(movers), len(CURRENT.names or ())), np.int64)
    kept, thrown, held = [], [], []
    for patch, members in _patches(cells, tiles):
        for x, y, excess in fractions.tolist():
            if patch.kind(x, y) != WALL:
                at = y + BLOCK, x + BLOCK
                patch.levels[at] = min(max(patch.levels[at] + excess, 0), FULL)
        lay_out_blocks(patch, has_new_tiles=bool((tiles["volume"][members] < 0).any()))
        thrown += shed_spray(patch, tick)
        stir(patch, movers, owners, grains, currents)
        patch.field.extend()
        patch.field.advect()
        patch.field.press(SUBSTEP_GRAVITY)
        patch.field.extend()
        carriers = find_carriers(patch)
        carry_unlike(patch, carriers, tick)
        left_over, skin = move_surface(patch, carriers)
        kept += left_over
        held += skin + sink_through(patch, tick, skin) + _seals(patch)
        for member, tile in zip(members, patch.tiles, strict=True):
            activity[member] = _store(patch, tile, tiles[member])
    return (
        activity,
        np.array(kept, FRACTION),
        np.array(thrown, GRAIN),
        spot_array(held),
        currents.reshape(-1).view(CURRENT),
    )


def read_flow(
    cells: Cells, tiles: Records, x: int, y: int, width: int, height: int
) -> NDArray[np.int32]:
    """The velocity of each wet cell of the awake tiles in a rect."""
    flow = np.zeros((height, width, 2), np.int32)
    for patch, _ in _patches(cells, tiles):
        for column, row in spots(patch.kinds[patch.inside][y : y + height, x : x + width] == WET):
            flow[row, column] = patch.velocity_at(x + column, y + row)
    return flow


def _patches(cells: Cells, tiles: Records) -> Iterator[tuple[Patch, list[int]]]:
    """A patch for each group of awake tiles that touch, with their indices."""
    awake, at = np.zeros(cells.planes.tiles.shape, np.bool_), (tiles["row"], tiles["column"])
    awake[at] = tiles["timer"] > 0
    groups = groups_of(awake)
    for group in range(groups.max() + 1):
        patch, members = (
            Patch(cells, spots(groups == group)),
            np.flatnonzero(groups[at] == group).tolist(),
        )
        for member, tile in zip(members, patch.tiles, strict=True):
            blocks, (u, v) = _blocks_of(patch, tile), patch.field.faces
            u.velocity[blocks], v.velocity[blocks] = tiles["u"][member], tiles["v"][member]
            patch.field.pressure[blocks] = tiles["pressure"][member]
        yield patch, members


def _blocks_of(patch: Patch, tile: Spot) -> NDArray[np.int64]:
    rows, columns = np.divmod(np.arange(BLOCKS * BLOCKS), BLOCKS)
    blocks: NDArray[np.int64] = (
        patch.block_at(tile[0] * TILE, tile[1] * TILE) + rows * patch.field.pitch + columns
    )
    return blocks


def _store(patch: Patch, tile: Spot, record: np.void) -> tuple[int, int, int]:
    """Writes the field back to a tile's record, and gives its activity."""
    field, blocks = patch.field, _blocks_of(patch, tile)
    u, v = (faces.velocity[blocks].astype(np.int64) for faces in field.faces)
    liquid, pressure = field.distance[blocks] == 0, field.pressure[blocks]
    pressure[abs(pressure) < LEAST_PRESSURE] = LEAST_PRESSURE
    record["u"], record["v"], record["pressure"] = u, v, np.where(liquid, pressure, 0)
    left, top = (at * TILE + BLOCK for at in tile)
    wet = patch.kinds[top : top + TILE, left : left + TILE] == WET
    return int(liquid.sum()), int((abs(u) + abs(v))[liquid].sum()), int(wet.sum())


def _seals(patch: Patch) -> list[Spot]:
    """The wet cells at which the field's liquid meets a sleeping tile's, or a film."""
    cells, wet = patch.cells, patch.kinds[patch.inside] == WET
    seals = []
    for dx, dy in SIDES:
        liquid = (cells.shifted("motion", dx, dy) >= FLUID) & (
            cells.shifted("rank", dx, dy) > cells.top_gas_rank
        )
        walled = np.roll(patch.kinds, (-dy, -dx), (0, 1))[patch.inside] == WALL
        seals += [
            (x, y)
            for x, y in spots(wet & liquid & walled)
            if ((x + dx) // TILE, (y + dy) // TILE) not in patch.tiles and patch.is_near(x, y)
        ]
    distances = (
        patch.field.distance.reshape(-1, patch.field.pitch).repeat(BLOCK, 0).repeat(BLOCK, 1)
    )
    return seals + spots(wet & patch.deep_cells() & (distances[patch.inside] == HELD_DISTANCE))
