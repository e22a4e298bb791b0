"""The arrays that hold all bodies: a row for each, one arena of pixels, and the owner of each cell.

Rows are in id order, so a row number is good only until a body is added or removed.
"""

from bisect import bisect_left
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.grid import Grid
from pixelcore.core.grid.planes import BODY
from pixelcore.core.resources import Load, restored
from pixelcore.core.state import State

if TYPE_CHECKING:
    from pixelcore._native.bodies import BodyArrays

LARGEST_BODY = 768
_LEAST_ROOM = 1 << 14
_EVERY_ROW = 2**32 - 1

# A pixel's colour is clear if it takes its material's. Where there is no pixel, all is zero.
PIXEL = np.dtype(
    [("material", np.uint8), ("look", np.uint8), ("heat", np.int16), ("color", np.uint8, 4)]
)
ROW = np.dtype(
    [
        ("id", np.int64),
        ("motion", np.float64, 7),  # x, y, cos and sin of the pixel grid's centre; vx, vy, spin
        ("shown", np.float64, 4),  # the pose at the last blit
        ("center", np.float64, 2),  # of mass, from the pixel grid's centre
        ("mass", np.float64),
        ("inertia", np.float64),
        ("lift", np.int64),  # as last measured while awake
        ("sheltered_until", np.int64),  # before this tick, no pixel changes material
        ("box", np.int32, 4),  # left, top, right and bottom of the last blit
        ("offset", np.int32),  # in the arena
        ("width", np.int32),
        ("height", np.int32),
        ("wear", np.int32),  # pixels changed since mass and centre were worked out
        ("kind", np.uint8),  # a `physics.port.BodyKind`
        ("awake", np.uint8),
        ("buried", np.uint8),  # held still in the ground
        ("inert", np.uint8),  # its pixels are a picture of a payload, not matter
        ("pickable", np.uint8),
        ("persist", np.uint8),
        ("unsplit", np.uint8),  # its source may have been in several pieces
        # Hints, which only ever cause a look.
        ("unplaced", np.uint8),
        ("grounded", np.uint8),
        ("hidden", np.uint32),  # a bit for each row of cells, modulo 32, that hides a pixel
    ],
    align=True,
)
_DERIVED = ("offset", "unplaced", "hidden", "grounded")
_STORED = tuple(name for name in ROW.names or () if name not in _DERIVED)

Pixels = NDArray[np.void]


def words(pixels: Pixels) -> NDArray[np.uint64]:
    """NumPy copies plain numbers many times faster than records."""
    return pixels.view(np.uint64)


class Table:
    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self._clear_owners()
        self.ids: list[int] = []
        self.payloads: dict[int, Load] = {}
        self._arena, self._used = np.zeros(1, PIXEL), 1
        self._spare_rows = np.zeros(0, ROW)
        self._arrays: BodyArrays | None = None
        self._resize(0)

    @property
    def arrays(self) -> "BodyArrays":
        """The arrays as the kernels take them."""
        if self._arrays is None:
            arrays = self.rows, self._arena, self._padded_owner
            self._arrays = self._grid.kernels.bodies.BodyArrays(*arrays, self._grid.width)
        return self._arrays

    def __contains__(self, body: int) -> bool:
        row = self.row_of(body)
        return row < len(self.ids) and self.ids[row] == body

    def row_of(self, body: int) -> int:
        return bisect_left(self.ids, body)

    def record(self, body: int) -> Any:
        """A view of the body's row."""
        return self.rows[self.row_of(body)]

    def pixels(self, body: int) -> Pixels:
        """A view of the body's pixels, `[y, x]`."""
        record = self.record(body)
        start, width, height = int(record["offset"]), int(record["width"]), int(record["height"])
        return self._arena[start : start + width * height].reshape(height, width)

    def mask(self, body: int) -> NDArray[np.uint8]:
        """Nonzero where the body has a pixel."""
        return np.ascontiguousarray(self.pixels(body)["material"])

    def rows_showing(self, owners: NDArray[np.uint32]) -> NDArray[np.intp]:
        """The row that each of some nonzero owners belongs to."""
        order = self.rows["offset"].argsort()
        return order[self.rows["offset"][order].searchsorted(owners, "right") - 1]

    def rows_near(self, box: Any, margin: int) -> NDArray[np.intp]:
        left, top, right, bottom = self.rows["box"].T
        across = (left < box[2] + margin) & (right > box[0] - margin)
        return np.flatnonzero(across & (top < box[3] + margin) & (bottom > box[1] - margin))

    def add(self, body: int, pixels: Pixels, motion: Any) -> Any:
        """Gives the new row. The body shows with the next blit."""
        if self._used + pixels.size > len(self._arena):
            self._make_room(pixels.size)
        words(self._arena)[self._used : self._used + pixels.size] = words(pixels).reshape(-1)
        row, count = self.row_of(body), len(self.ids)
        self.ids.insert(row, body)
        self._resize(count + 1)
        lines = self._lines()
        lines[row + 1 :], lines[row] = lines[row:count], 0
        record = self.rows[row]
        record["id"], record["motion"], record["shown"] = body, motion, motion[:4]
        record["offset"], record["unplaced"] = self._used, True
        record["height"], record["width"] = pixels.shape
        self._used += pixels.size
        return record

    def remove(self, body: int) -> None:
        """The body must own no cell."""
        row, lines = self.row_of(body), self._lines()
        lines[row:-1] = lines[row + 1 :]
        del self.ids[row]
        self.payloads.pop(body, None)
        self._resize(len(self.ids))

    def census(self) -> NDArray[np.int64]:
        materials = self._grid.materials
        matter = self._packed(self.rows["inert"] == 0)["material"]
        amounts = np.bincount(matter, minlength=len(materials))
        amounts[0] = 0
        return amounts

    def capture(self) -> State:
        """The pixels are packed in id order, so where they lie in the arena is no part of it."""
        owners = self.owner[self._shown_cells()] if self.ids else np.zeros(0, np.uint32)
        return {
            **{name: self.rows[name].copy() for name in _STORED},
            "pixels": self._packed(),
            "owners": self._packed_owners(owners),
            "payloads": [[body, self.payloads[body].stacks] for body in sorted(self.payloads)],
        }

    def restore(self, state: State) -> None:
        """The grid must have been restored already."""
        self.ids = state["id"].tolist()
        self.payloads = {
            body: restored(stacks, self._grid.materials) for body, stacks in state["payloads"]
        }
        self._resize(len(self.ids))
        self._lines()[:] = 0
        for name in _STORED:
            self.rows[name] = state[name]
        self.rows["hidden"], self.rows["grounded"] = _EVERY_ROW, True
        self._adopt(state["pixels"])
        self._clear_owners()
        if self.ids:
            self.owner[self._shown_cells()] = state["owners"]

    def _clear_owners(self) -> None:
        # Rows a power of two apart would compete for a few lines of the processor's cache.
        height, width = self._grid.height, self._grid.width
        self._padded_owner = np.zeros((height, width + 16 * (width % 64 == 0)), np.uint32)
        self.owner: NDArray[np.uint32] = self._padded_owner[:, :width]

    def _lines(self) -> NDArray[np.uint8]:
        return self.rows.view(np.uint8).reshape(-1, ROW.itemsize)

    def _resize(self, count: int) -> None:
        if count > len(self._spare_rows):
            grown = np.zeros(2 * count, ROW)
            grown.view(np.uint8)[: self._spare_rows.nbytes] = self._spare_rows.view(np.uint8)
            self._spare_rows = grown
        self.rows: NDArray[np.void] = self._spare_rows[:count]
        self._arrays = None

    def _make_room(self, needed: int) -> None:
        """Moves to an arena with as much again to spare."""
        # Closing the gaps that removed bodies left is slow, since owners must be renumbered.
        if 2 * self._areas().sum() < self._used:
            self._close_gaps()
        grown = np.zeros(max(2 * (self._used + needed), _LEAST_ROOM), PIXEL)
        words(grown)[: self._used] = words(self._arena)[: self._used]
        self._arena, self._arrays = grown, None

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
        self._arena = np.zeros(self._used, PIXEL)
        words(self._arena)[1:] = words(packed)
        self.rows["offset"], self._arrays = self._packed_offsets(), None

    def _areas(self) -> NDArray[np.int32]:
        areas: NDArray[np.int32] = self.rows["width"] * self.rows["height"]
        return areas

    def _packed_offsets(self) -> NDArray[np.int64]:
        offsets: NDArray[np.int64] = 1 + self._areas().cumsum(dtype=np.int64) - self._areas()
        return offsets

    def _packed(self, chosen: Any = slice(None)) -> Pixels:
        arena = words(self._arena)
        runs = zip(
            self.rows["offset"][chosen].tolist(), self._areas()[chosen].tolist(), strict=True
        )
        parts = [arena[start : start + area] for start, area in runs]
        return np.concatenate([arena[:0], *parts]).view(PIXEL)

    def _packed_owners(self, owners: NDArray[np.uint32]) -> NDArray[np.uint32]:
        moves = self._packed_offsets() - self.rows["offset"]
        packed: NDArray[np.uint32] = (owners + moves[self.rows_showing(owners)]).astype(np.uint32)
        return packed

    def _shown_cells(self) -> NDArray[np.bool_]:
        shown: NDArray[np.bool_] = self._grid.planes.window("rank") == BODY
        return shown
