"""A chunk as bytes: the planes that every world has, then a tree of whatever else it holds.

That tree gives its own version, so a chunk of an old file is upgraded when it is first loaded.
"""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.forms import Array, Form, Record, require, whole
from pixelcore.core.grid.grid import Grid
from pixelcore.core.grid.moves import CHUNK, Corner
from pixelcore.core.grid.planes import BODY, FLUID, PLANE_NAMES, PLANES, TERRAIN
from pixelcore.core.material_map import MaterialMap, check_heat
from pixelcore.core.materials.rules import LIQUID, SOLID
from pixelcore.core.parts import Parts
from pixelcore.core.state import VERSION, State
from pixelcore.errors import DamageError
from pixelcore.runtime.storage import blobs, trees
from pixelcore.runtime.storage.blobs import Blob

_BYTES_PER_CELL = sum(np.dtype(plane.dtype).itemsize for plane in PLANES)
_NOT_FLUID = np.uint8(0xFF ^ FLUID)
# A file has how a cell is held in place of its rank, which follows from that and its material.
_MOVABLE, _FIXED, _IN_BODY = _HOLDS = range(3)
# No chunk in the window is larger, whatever planes it has.
_MOST_BYTES_INSIDE = 1 << 20

Block = Mapping[str, NDArray[Any]]


class Chunk(NamedTuple):
    planes: Block
    parcels: list[State]


def name_of(corner: Corner) -> str:
    return f"chunk {corner[0]},{corner[1]}"


def area(grid: Grid, corner: Corner) -> tuple[slice, slice]:
    """The index of a chunk's cells in the window. At the edge of a bounded world it has fewer."""
    x, y = corner[0] - grid.left, corner[1] - grid.top
    return slice(y, y + CHUNK), slice(x, x + CHUNK)


def pack(corner: Corner, chunk: Chunk) -> Blob:
    planes = {name: chunk.planes[name].copy() for name in PLANE_NAMES}
    rank = planes["rank"]
    planes["rank"] = (rank >= TERRAIN).view(np.uint8) + (rank == BODY).view(np.uint8)
    planes["motion"] &= _NOT_FLUID
    # The checksum covers these bytes, so they must not depend on which plane a world used first.
    added = {name: chunk.planes[name] for name in sorted(chunk.planes) if name not in planes}
    rest = {key: value for key, value in (("planes", added), ("parcels", chunk.parcels)) if value}
    tree = trees.encode({"version": VERSION} | rest) if rest else b""
    return blobs.pack(name_of(corner), b"".join((*(c.data for c in planes.values()), tree)))


class ChunkReader:
    """Checks chunks, and gives them in today's version and with the world's material ids."""

    def __init__(self, grid: Grid, parts: Parts, materials: MaterialMap) -> None:
        self._grid, self.parts, self.materials = grid, parts, materials

    @cached_property
    def _ranks(self) -> NDArray[np.int8]:
        """By how a cell is held, and its material. So is `_fluid`."""
        rules, ranks = self._grid.rules.materials, np.zeros((len(_HOLDS), 256), np.int8)
        ranks[_MOVABLE, : len(rules)] = rules["rank"]
        ranks[_FIXED, : len(rules)] = np.where(rules["state"] == SOLID, TERRAIN, rules["rank"])
        ranks[_IN_BODY] = BODY
        return ranks

    @cached_property
    def _fluid(self) -> NDArray[np.uint8]:
        rules, fluid = self._grid.rules.materials, np.zeros((len(_HOLDS), 256), np.uint8)
        fluid[[_MOVABLE, _FIXED], : len(rules)] = (rules["state"] >= LIQUID) * FLUID
        return fluid

    def inside(self, corner: Corner, blob: Blob, shape: tuple[int, int]) -> Block:
        """A chunk of the saved window: it may show bodies, and has no parcels."""
        name = name_of(corner)
        chunk = self._read(name, blobs.unpack(name, blob, _MOST_BYTES_INSIDE), shape, _IN_BODY)
        require(name, not chunk.parcels)
        return chunk.planes

    def outside(self, corner: Corner, blob: Blob) -> Chunk:
        name = name_of(corner)
        return self._read(name, blobs.unpack(name, blob), (CHUNK, CHUNK), _FIXED)

    def _read(self, name: str, raw: bytes, shape: tuple[int, int], firmest: int) -> Chunk:
        size = shape[0] * shape[1] * _BYTES_PER_CELL
        if len(raw) < size:
            raise DamageError(f"{name} has too few cells")
        planes = self._common_planes(name, raw, shape, firmest)
        if len(raw) == size:
            return Chunk(planes, [])
        rest = trees.decode(name, raw[size:])
        if isinstance(rest, list):  # Version 1 had only parcels here.
            rest = {"version": 1, "parcels": rest}
        self._form().check(name, rest)
        for plane, cells in rest.get("planes", {}).items():
            limits = self._grid.added_planes[plane].limits
            require(f"{name}.{plane}", cells.shape == shape)
            require(
                f"{name}.{plane}",
                not limits or limits[0] <= cells.min() <= cells.max() <= limits[1],
            )
            planes[plane] = cells
        parcels = rest.get("parcels", [])
        return Chunk(
            planes, self.parts.admitted_parcels(name, parcels, rest["version"], self.materials)
        )

    def _form(self) -> Form:
        added = self._grid.added_planes.values()
        planes = Record(**{plane.name: Array(plane.dtype, 2).by_default(None) for plane in added})
        parcels = Form(lambda parcels: isinstance(parcels, list)).by_default([])
        return Record(version=whole(1, VERSION), planes=planes.by_default({}), parcels=parcels)

    def _common_planes(
        self, name: str, raw: bytes, shape: tuple[int, int], firmest: int
    ) -> dict[str, NDArray[Any]]:
        planes: dict[str, NDArray[Any]] = {}
        start = 0
        for plane in PLANES:
            planes[plane.name] = cells = np.ndarray(shape, plane.dtype, raw, start)
            start += cells.nbytes
        hold = planes["rank"].view(np.uint8)
        if hold.max() > firmest:
            raise DamageError(f"{name} has a cell that is held in an impossible way")
        check_heat(name, planes["heat"])
        planes["material"] = self.materials.ids(name, planes["material"])
        index = hold.astype(np.intp) << 8 | planes["material"]
        planes["rank"] = self._ranks.take(index)
        planes["motion"] = planes["motion"] & _NOT_FLUID | self._fluid.take(index)
        return planes
