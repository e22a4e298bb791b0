"""The field in files, and in the chunks that leave the window."""

import numpy as np

from pixelcore.core.forms import FARTHEST, Array, Record, require, require_within
from pixelcore.core.grid.field import (
    AWAKE_TICKS,
    EXCUSED_TICKS,
    FIELD_TILE,
    FRACTION,
    FULL,
    FULL_VIGOUR,
    MOST_PRESSURE,
    TOP_SPEED,
    UNMEASURED,
    Records,
    keys_of,
    places_of,
)
from pixelcore.core.grid.moves import CHUNK, Move, Parcel, holds
from pixelcore.core.grid.planes import TILE
from pixelcore.core.state import State
from pixelcore.systems.fluids.movers import DRIFT

NO_TILES: Records = np.zeros(0, FIELD_TILE)
NO_FRACTIONS: Records = np.zeros(0, FRACTION)
PARCEL_FORM = Record(tiles=Array(FIELD_TILE), fractions=Array(FRACTION))
FORM = PARCEL_FORM.extended(drifts=Array(DRIFT))


def check(where: str, state: State, width: int, height: int) -> None:
    tiles, fractions = state["tiles"], state["fractions"]
    for values, low, high in (
        (tiles["column"], 0, (width - 1) // TILE),
        (tiles["row"], 0, (height - 1) // TILE),
        (tiles["timer"], -EXCUSED_TICKS, AWAKE_TICKS),
        (tiles["vigour"], 0, FULL_VIGOUR),
        (tiles["volume"], UNMEASURED, TILE * TILE),
        (tiles["u"], -TOP_SPEED, TOP_SPEED),
        (tiles["v"], -TOP_SPEED, TOP_SPEED),
        (tiles["pressure"], -MOST_PRESSURE, MOST_PRESSURE),
        (fractions["x"], 0, width - 1),
        (fractions["y"], 0, height - 1),
        (fractions["excess"], -FULL, FULL),
    ):
        require_within(where, values, low, high)
    require(where, (np.diff(keys_of(places_of(tiles))) > 0).all())
    if "drifts" in state:
        require(where, (abs(state["drifts"]["motion"]) <= FARTHEST).all())
        require(where, (np.diff(state["drifts"]["id"]) > 0).all())


def check_parcel(where: str, parcel: Parcel) -> None:
    left, top, right, bottom = parcel.box
    require(where, right - left == bottom - top == CHUNK)
    check(where, parcel.contents, CHUNK, CHUNK)


def parted(tiles: Records, fractions: Records, move: Move) -> tuple[Records, Records, list[Parcel]]:
    """What stays in the window, counted from its new corner, and a parcel for each other chunk."""
    old, new = move.old, move.new
    tile_chunks = keys_of(places_of(tiles) // (CHUNK // TILE))
    cell_chunks = keys_of(np.column_stack((fractions["x"], fractions["y"])) // CHUNK)
    parcels, gone = [], []
    for column, row in np.unique(places_of(tiles) // (CHUNK // TILE), axis=0).tolist():
        x, y = int(old.x) + column * CHUNK, int(old.y) + row * CHUNK
        if not holds(new, (x, y)):
            gone.append(chunk := keys_of(np.array([(column, row)]))[0])
            held = tiles[tile_chunks == chunk], fractions[cell_chunks == chunk]
            contents = dict(
                zip(PARCEL_FORM.fields, _shifted(*held, old.x - x, old.y - y), strict=True)
            )
            parcels.append(Parcel((x, y, x + CHUNK, y + CHUNK), 0, contents))
    stays = ~np.isin(tile_chunks, gone)
    staying = tiles[stays], fractions[np.isin(cell_chunks, tile_chunks[stays])]
    return *_shifted(*staying, old.x - new.x, old.y - new.y), parcels


def joined(
    tiles: Records, fractions: Records, move: Move, returning: list[Parcel]
) -> tuple[Records, Records]:
    pieces = [(tiles, fractions)]
    for (x, y, *_), _, held in returning:
        pieces.append(_shifted(held["tiles"], held["fractions"], x - move.new.x, y - move.new.y))
    tiles, fractions = (np.concatenate(arrays) for arrays in zip(*pieces, strict=True))
    _, order = np.unique(keys_of(places_of(tiles)), return_index=True)
    return tiles[order], fractions


def _shifted(tiles: Records, fractions: Records, dx: float, dy: float) -> tuple[Records, Records]:
    tiles, fractions = tiles.copy(), fractions.copy()
    for records, axes, unit in ((tiles, ("column", "row"), TILE), (fractions, ("x", "y"), 1)):
        for axis, cells in zip(axes, (dx, dy), strict=True):
            if len(
                records
            ):  # After a far jump none is left, and the shift would overflow the type.
                records[axis] += int(cells) // unit
    return tiles, fractions
