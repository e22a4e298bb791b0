"""The arrays that hold all bodies: a row for each, one arena of pixels, and the owner of each cell.

Rows are in id order, so a row number is good only until a body is added or removed. Closing the gap
that a body leaves costs the whole table, so it waits until something other than a removal looks.
"""

import math
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from struct import Struct, calcsize
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.forms import unless_zero
from pixelcore.core.grid.grid import Grid
from pixelcore.core.grid.planes import BODY
from pixelcore.core.state import State
from pixelcore.systems.bodies.columns import (
    COLUMNS,
    PIXEL,
    ROW,
    STORED_KERNEL_COLUMNS,
    Column,
    KernelColumn,
)
from pixelcore.systems.physics.port import BodyKind

if TYPE_CHECKING:
    from pixelcore._native.bodies import BodyArrays

_LEAST_ROOM = 1 << 14
_EVERY_ROW = 2**32 - 1
_STRUCT_CODES = {"int64": "q", "int32": "i", "uint8": "B", "float64": "d"}

Pixels = NDArray[np.void]


def _packer(*columns: str) -> Struct:
    """Writes these columns of a row and zeroes the rest, many times faster than NumPy does."""
    codes = "="
    for name in columns:
        field, offset = (ROW.fields or {})[name][:2]
        code = _STRUCT_CODES[field.base.name]
        codes += f"{offset - calcsize(codes)}x{math.prod(field.shape)}{code}"
    return Struct(f"{codes}{ROW.itemsize - calcsize(codes)}x")


_NEW_ROW = _packer("id", "motion", "shown", "offset", "width", "height", "unplaced")


def words(pixels: Pixels) -> NDArray[np.uint64]:
    """NumPy copies plain numbers many times faster than records."""
    return pixels.view(np.uint64)


class Table:
    _padded_owner: NDArray[np.uint32] | None
    _owner: NDArray[np.uint32] | None
    _arrays: "BodyArrays | None"

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self._clear_owners()
        self._ids: list[int] = []
        # Bodies that are gone, and still have their rows.
        self._departed: set[int] = set()
        self._in_removal = False
        self._by_offset: tuple[NDArray[np.intp], NDArray[np.int32]] | None = None
        self._columns: dict[str, Column] = {}
        self._defaults: dict[str, Any] = {}  # To compare with. Callers get their own.
        # For each sparse column, the values that are not its default, by body.
        self.sparse: dict[str, dict[int, Any]] = {}
        for column in COLUMNS:
            self.add_column(column)
        self._used = 1
        self._new_arena(1)
        self._spare_rows = np.zeros(0, ROW)
        self._resize(0)

    @property
    def ids(self) -> list[int]:
        if self._departed:
            self._drop_departed()
        return self._ids

    @property
    def rows(self) -> NDArray[np.void]:
        if self._departed:
            self._drop_departed()
        return self._rows

    @property
    def arrays(self) -> "BodyArrays":
        """The arrays as the kernels take them."""
        if self._departed:
            self._drop_departed()
        if self._arrays is None:
            arrays = self._spare_rows, self._arena, self.padded_owner
            make = self._grid.kernels.bodies.BodyArrays
            self._arrays = make(*arrays, self._grid.width, self.surveyed)
            self._arrays.use_rows(len(self._rows))
        return self._arrays

    @property
    def padded_owner(self) -> NDArray[np.uint32]:
        """It is made at its first use, which in a world with no bodies never comes."""
        if self._padded_owner is None:
            # Rows a power of two apart would compete for a few lines of the processor's cache.
            height, width = self._grid.height, self._grid.width
            self._padded_owner = np.zeros((height, width + 16 * (width % 64 == 0)), np.uint32)
        return self._padded_owner

    @property
    def owner(self) -> NDArray[np.uint32]:
        if self._owner is None:
            self._owner = self.padded_owner[:, : self._grid.width]
        return self._owner

    def add_column(self, column: Column) -> Mapping[int, Any]:
        self._columns[column.name], self.sparse[column.name] = column, {}
        self._defaults[column.name] = self._default(column.name)
        return self.sparse[column.name]

    def __contains__(self, body: int) -> bool:
        row = bisect_left(self._ids, body)
        return row < len(self._ids) and self._ids[row] == body and body not in self._departed

    def __len__(self) -> int:
        return len(self._ids) - len(self._departed)

    def row_of(self, body: int) -> int:
        return bisect_left(self.ids, body)

    def record(self, body: int) -> Any:
        """A view of the body's row."""
        return self.rows[self.row_of(body)]

    def get(self, body: int, column: str) -> Any:
        if column in self.sparse:
            values = self.sparse[column]
            return values[body] if body in values else self._default(column)
        return self.rows[column][self.row_of(body)].tolist()

    def set(self, body: int, column: str, value: Any) -> None:
        if column not in self.sparse:
            self.rows[column][self.row_of(body)] = value
        elif not isinstance(value, np.ndarray) and value == self._defaults[column]:
            self.sparse[column].pop(body, None)
        else:
            self.sparse[column][body] = value

    def kind_in_force(self, body: int) -> int:
        if body in self.sparse["paused"]:
            return BodyKind.KINEMATIC
        own = self.sparse["own_kind"].get(body, self._defaults["own_kind"])
        kind: int = self.sparse["imposed_kind"].get(body, own)
        return kind

    def sparse_columns(self, body: int) -> dict[str, Any]:
        return {name: values[body] for name, values in self.sparse.items() if body in values}

    def inheritance(self, body: int) -> dict[str, Any]:
        """The columns that its fragments take from it."""
        columns: tuple[KernelColumn | Column, ...] = (
            *STORED_KERNEL_COLUMNS,
            *self._columns.values(),
        )
        return {column.name: self.get(body, column.name) for column in columns if column.inherited}

    def pixels(self, body: int) -> Pixels:
        """A view of the body's pixels, `[y, x]`."""
        record = self.record(body)
        start, width, height = int(record["offset"]), int(record["width"]), int(record["height"])
        return self._arena[start : start + width * height].reshape(height, width)

    def rows_showing(self, owners: NDArray[np.uint32]) -> NDArray[np.intp]:
        """The row that each of some nonzero owners belongs to."""
        offsets = self.rows["offset"]
        if self._by_offset is None:
            order = offsets.argsort()
            self._by_offset = order, offsets[order]
        order, starts = self._by_offset
        return order[starts.searchsorted(owners.view(np.int32), "right") - 1]

    def rows_shown_near(self, box: Any, margin: int) -> NDArray[np.intp]:
        """Those with a cell near a box. Unlike `rows_near`, it costs the box and not the table."""
        left, top, right, bottom = box
        rows = slice(max(top - margin, 0), max(bottom + margin, 0))
        columns = slice(max(left - margin, 0), max(right + margin, 0))
        owners = self.owner[rows, columns]
        owners = owners[owners != 0]
        return np.unique(self.rows_showing(owners)) if len(owners) else owners.astype(np.intp)

    def rows_near(self, box: Any, margin: int) -> NDArray[np.intp]:
        left, top, right, bottom = self.rows["box"].T
        across = (left < box[2] + margin) & (right > box[0] - margin)
        return np.flatnonzero(across & (top < box[3] + margin) & (bottom > box[1] - margin))

    def add(self, body: int, pixels: Pixels, motion: Any) -> int:
        """Gives the new row. The body shows with the next blit."""
        if self._used + pixels.size > len(self._arena):
            self._make_room(pixels.size)
        self._words[self._used : self._used + pixels.size] = words(pixels).ravel()
        row, count = self.row_of(body), len(self._ids)
        self._ids.insert(row, body)
        self._resize(count + 1)
        if row < count:
            lines = self._lines()
            lines[row + 1 :] = lines[row:count]
        height, width = pixels.shape
        fields = body, *motion, *motion[:4], self._used, width, height, True
        _NEW_ROW.pack_into(self._row_bytes, row * ROW.itemsize, *fields)
        self._used += pixels.size
        return row

    @contextmanager
    def removing(self, body: int) -> Iterator[None]:
        """The body is gone after the block, and must own no cell by then.

        In the block, `rows` and `ids` may still have bodies that were removed just before.
        """
        self._in_removal = True
        try:
            yield
        finally:
            self._in_removal = False
        self._departed.add(body)
        for values in self.sparse.values():
            values.pop(body, None)

    def census(self) -> NDArray[np.int64]:
        materials = self._grid.materials
        matter = self._packed(self.rows["inert"] == 0)["material"]
        amounts = np.bincount(matter, minlength=len(materials))
        amounts[0] = 0
        return amounts

    def capture(self) -> State:
        """The pixels are packed in id order, so where they lie in the arena is no part of it."""
        owners = self.owner[self._shown_cells()] if self.ids else np.zeros(0, np.uint32)
        dense = {c.name: unless_zero(self.rows[c.name]) for c in STORED_KERNEL_COLUMNS}
        return (
            dense | self.sparse | {"pixels": self._packed(), "owners": self._packed_owners(owners)}
        )

    def capture_one(self, body: int) -> State:
        """A table of that body alone, with the columns that travel."""
        row = self.rows[self.row_of(body) :][:1]
        state: State = {
            c.name: unless_zero(row[c.name]) for c in STORED_KERNEL_COLUMNS if c.travels
        }
        for name, values in self.sparse.items():
            if self._columns[name].travels:
                state[name] = {body: values[body]} if body in values else {}
        return state | {"pixels": self.pixels(body).reshape(-1).copy()}

    def columns_of_one(self, state: State, body: int) -> dict[str, Any]:
        """The inverse of `capture_one`: the columns that are not at their defaults."""
        dense = (c.name for c in STORED_KERNEL_COLUMNS if state.get(c.name) is not None)
        sparse = (name for name in self.sparse if body in state.get(name, ()))
        return {n: state[n][0].tolist() for n in dense} | {n: state[n][body] for n in sparse}

    def restore(self, state: State) -> None:
        """The grid must have been restored already."""
        self._departed.clear()
        self._ids = [] if state["id"] is None else state["id"].tolist()
        self._resize(len(self.ids))
        self._lines()[:] = 0
        for column in STORED_KERNEL_COLUMNS:
            if state[column.name] is not None:
                self.rows[column.name] = state[column.name]
        for name, values in self.sparse.items():
            values.clear()
            for body, value in state[name].items():
                self.set(body, name, value)
        for body in (
            *self.sparse["own_kind"],
            *self.sparse["imposed_kind"],
            *self.sparse["paused"],
        ):
            self.set(body, "kind", self.kind_in_force(body))
        self.rows["hidden"], self.rows["grounded"] = _EVERY_ROW, True
        self._adopt(state["pixels"])
        self._clear_owners()
        if self.ids:
            self.owner[self._shown_cells()] = state["owners"]

    def _default(self, column: str) -> Any:
        form = self._columns[column].form
        return form.rebuilt(form.default)

    def _clear_owners(self) -> None:
        self._padded_owner = self._owner = None
        # What the kernels remember of each tile, to skip work. It is no part of the state.
        self.surveyed: NDArray[np.uint8] = np.zeros(self._grid.planes.tiles.shape, np.uint8)
        self._arrays = None

    def _lines(self) -> NDArray[np.uint8]:
        return self.rows.view(np.uint8).reshape(-1, ROW.itemsize)

    def _resize(self, count: int) -> None:
        if count > len(self._spare_rows):
            grown = np.zeros(2 * count, ROW)
            grown.view(np.uint8)[: self._spare_rows.nbytes] = self._spare_rows.view(np.uint8)
            self._spare_rows, self._arrays = grown, None
            self._row_bytes = grown.view(np.uint8).data
        self._rows: NDArray[np.void] = self._spare_rows[:count]
        # It counts departed bodies too, but a world with no bodies tests it quicker than `ids`.
        self.has_rows = count > 0
        self._by_offset = None
        if self._arrays:
            self._arrays.use_rows(count)

    def _drop_departed(self) -> None:
        if self._in_removal:
            return
        gone = sorted(bisect_left(self._ids, body) for body in self._departed)
        self._departed.clear()
        lines, ends = self._lines(), [*gone[1:], len(self._ids)]
        for shift, (row, end) in enumerate(zip(gone, ends, strict=True), 1):
            lines[row + 1 - shift : end - shift] = lines[row + 1 : end]
            self._ids[row + 1 - shift : end - shift] = self._ids[row + 1 : end]
        del self._ids[-len(gone) :]
        self._resize(len(self._ids))

    def _make_room(self, needed: int) -> None:
        """Moves to an arena with as much again to spare."""
        # Closing the gaps that removed bodies left is slow, since owners must be renumbered.
        if 2 * self._areas().sum() < self._used:
            self._close_gaps()
        kept = self._words[: self._used]
        self._new_arena(max(2 * (self._used + needed), _LEAST_ROOM))
        self._words[: self._used] = kept

    def _new_arena(self, size: int) -> None:
        self._arena, self._arrays = np.zeros(size, PIXEL), None
        self._words = words(self._arena)

    def _close_gaps(self) -> None:
        if self.ids:
            boxes = self.rows["box"].clip(0)
            (left, top), (right, bottom) = boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)
            part = self.owner[top:bottom, left:right]
            shown = part != 0
            part[shown] = self._packed_owners(part[shown])
        self._adopt(self._packed())

    def _adopt(self, packed: Pixels) -> None:
        self._used = 1 + len(packed)
        self._new_arena(self._used)
        self._words[1:] = words(packed)
        self.rows["offset"] = self._packed_offsets()
        self._by_offset = None

    def _areas(self) -> NDArray[np.int32]:
        areas: NDArray[np.int32] = self.rows["width"] * self.rows["height"]
        return areas

    def _packed_offsets(self) -> NDArray[np.int64]:
        offsets: NDArray[np.int64] = 1 + self._areas().cumsum(dtype=np.int64) - self._areas()
        return offsets

    def _packed(self, chosen: Any = slice(None)) -> Pixels:
        arena = self._words
        runs = zip(
            self.rows["offset"][chosen].tolist(), self._areas()[chosen].tolist(), strict=True
        )
        parts = [arena[start : start + area] for start, area in runs]
        return np.concatenate([arena[:0], *parts]).view(PIXEL)

    def _packed_owners(self, owners: NDArray[np.uint32]) -> NDArray[np.uint32]:
        moves = self._packed_offsets() - self.rows["offset"]
        if not moves.any():
            return owners
        packed: NDArray[np.uint32] = (owners + moves[self.rows_showing(owners)]).astype(np.uint32)
        return packed

    def _shown_cells(self) -> NDArray[np.bool_]:
        shown: NDArray[np.bool_] = self._grid.planes.window("rank") == BODY
        return shown
