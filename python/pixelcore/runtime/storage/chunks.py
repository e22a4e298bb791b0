"""A chunk as bytes: its planes one after another, then the parcels that are kept with it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.grid import Grid
from pixelcore.core.grid.moves import CHUNK, Corner
from pixelcore.core.grid.planes import (
    BODY,
    BORDER_COLUMNS,
    BORDER_ROWS,
    FLUID,
    PLANE_NAMES,
    TERRAIN,
)
from pixelcore.core.state import State
from pixelcore.errors import DamageError
from pixelcore.runtime.storage import blobs, shapes, trees
from pixelcore.runtime.storage.blobs import Blob
from pixelcore.runtime.storage.material_map import FIXED, IN_BODY, MaterialMap, check_heat

_BYTES_PER_CELL = 6
_NOT_FLUID = np.uint8(0xFF ^ FLUID)

Block = Mapping[str, NDArray[Any]]


class Chunk(NamedTuple):
    planes: Block
    parcels: list[State]


def name_of(corner: Corner) -> str:
    return f"chunk {corner[0]},{corner[1]}"


def view(grid: Grid, corner: Corner) -> Block:
    """The window's own cells of a chunk. At the edge of a bounded world there are fewer."""
    x, y = corner[0] - grid.left, corner[1] - grid.top
    rows = slice(BORDER_ROWS + y, BORDER_ROWS + min(y + CHUNK, grid.height))
    columns = slice(BORDER_COLUMNS + x, BORDER_COLUMNS + min(x + CHUNK, grid.width))
    return {name: getattr(grid.planes, name)[rows, columns] for name in PLANE_NAMES}


def pack(corner: Corner, chunk: Chunk) -> Blob:
    material, look, rank, motion, heat = (chunk.planes[name].copy() for name in PLANE_NAMES)
    hold = (rank >= TERRAIN).view(np.uint8) + (rank == BODY).view(np.uint8)
    parts = material, look, hold, motion & _NOT_FLUID, heat
    parcels = trees.encode(chunk.parcels) if chunk.parcels else b""
    return blobs.pack(name_of(corner), b"".join((*(part.data for part in parts), parcels)))


def unpack_inside(
    corner: Corner, blob: Blob, shape: tuple[int, ...], material_map: MaterialMap
) -> Block:
    """A chunk of the saved window: it may show bodies, and has no parcels."""
    name = name_of(corner)
    raw = blobs.unpack(name, blob, limit=shape[0] * shape[1] * _BYTES_PER_CELL)
    return _planes(name, raw, shape, material_map, IN_BODY)


def unpack_outside(corner: Corner, blob: Blob, material_map: MaterialMap) -> Chunk:
    name = name_of(corner)
    raw = blobs.unpack(name, blob)
    planes = _planes(name, raw, (CHUNK, CHUNK), material_map, FIXED)
    rest = raw[CHUNK * CHUNK * _BYTES_PER_CELL :]
    if not rest:
        return Chunk(planes, [])
    parcels = material_map.tree(name, trees.decode(name, rest))
    shapes.check_parcels(name, parcels)
    return Chunk(planes, parcels)


def _planes(
    name: str, raw: bytes, shape: tuple[int, ...], material_map: MaterialMap, firmest: int
) -> Block:
    cells = shape[0] * shape[1]
    if len(raw) < cells * _BYTES_PER_CELL:
        raise DamageError(f"{name} has too few cells")
    saved, look, hold, motion = np.frombuffer(raw, np.uint8, 4 * cells).reshape(4, *shape)
    heat = np.frombuffer(raw, "<i2", cells, 4 * cells).reshape(shape)
    if hold.max() > firmest:
        raise DamageError(f"{name} has a cell that is held in an impossible way")
    check_heat(name, heat)
    material = material_map.ids(name, saved)
    rank, fluid = material_map.rank_and_fluid(material, hold)
    motion = motion & _NOT_FLUID | fluid
    return {"material": material, "look": look, "rank": rank, "motion": motion, "heat": heat}
