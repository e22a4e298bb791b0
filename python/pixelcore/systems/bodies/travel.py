"""Bodies on their way out of a streamed window and back, and across a move of the window.

A move wakes no body that it need not. So what is built of bodies stands while a border cuts it in
two: the half in the window sleeps on, and the other returns asleep.
"""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.grid import Grid
from pixelcore.core.grid.moves import Move, Parcel, fits
from pixelcore.core.materials.rules import GAS
from pixelcore.core.regions import Rect
from pixelcore.core.state import State
from pixelcore.systems.bodies.cycle import Cycle
from pixelcore.systems.physics.port import BodyKind

STABILISING_TICKS = 10
# A body that is nearer than this to something may be resting on it.
_TOUCHING = 3


class Travel:
    """The bodies are off the cells while those move."""

    def __init__(self, cycle: Cycle, grid: Grid) -> None:
        self._cycle, self._grid = cycle, grid
        self._by_old_walls: list[int] = []

    def leave(self, move: Move) -> list[Parcel]:
        cycle, grid, table = self._cycle, self._grid, self._cycle.table
        cycle.checkpoint()
        rows = table.rows
        at_rest = (rows["awake"] == 0) & (rows["buried"] == 0) & (rows["kind"] == BodyKind.DYNAMIC)
        asleep = rows["id"][at_rest]
        boxes = dict(zip(table.ids, map(tuple, _boxes(rows, move.old).tolist()), strict=True))
        leaving = [body for body, box in boxes.items() if not fits(box, move.new)]
        dropped = [body for body in leaving if not table.get(body, "persist")]
        parcels = [
            Parcel(boxes[body], body, self._take_out(body, awake=body not in asleep))
            for body in leaving
            if body not in dropped
        ]
        table.rows["awake"][np.isin(table.rows["id"], asleep)] = False
        for body in dropped:
            cycle.remove(body)
        self._by_old_walls = [body for body in table.ids if _loses_a_wall(boxes[body], move)]
        for row in range(len(table.ids)):
            grid.kernels.bodies.unblit(grid.cells, table.arrays, row)
        return parcels

    def enter(self, move: Move, returning: list[Parcel]) -> None:
        cycle, table, (tick, old, new) = self._cycle, self._cycle.table, move
        table.rows["motion"][:, :2] -= new.x - old.x, new.y - old.y
        table.rows["shown"][:, :2] -= new.x - old.x, new.y - old.y
        table.rows["unplaced"] = True
        slept = [parcel.id for parcel in returning if not self._put_back(tick, parcel)]
        if table.ids:
            cycle.dynamics.port.claim()
            cycle.blit(tick)
        cycle.dynamics.forget()
        sleepers = set(filter(self._is_borne, slept))
        for body in sleepers:
            table.set(body, "awake", False)
        for body in self._by_old_walls:
            near = table.rows_near(table.get(body, "box"), _TOUCHING)
            if sleepers.isdisjoint(table.rows["id"][near].tolist()):
                cycle.dynamics.wake_around(body)

    def _is_borne(self, body: int) -> bool:
        """Whether anything but gas is under a body. What it lay on may have gone meanwhile."""
        grid, table = self._grid, self._cycle.table
        left, top, right, bottom = table.record(body)["box"].clip(0).tolist()
        area = np.s_[top : bottom + _TOUCHING, left:right]
        owners = table.owner[area]
        own = owners != 0
        own[own] = table.rows_showing(owners[own]) == table.row_of(body)
        firm = ~own & (grid.rules.materials["state"][grid.planes.window("material")[area]] != GAS)
        return any((own[:-gap] & firm[gap:]).any() for gap in range(1, _TOUCHING))

    def _take_out(self, body: int, *, awake: bool) -> State:
        """Removes a body without an event, and gives its state in world coordinates."""
        cycle, table = self._cycle, self._cycle.table
        cycle.reshape(body)
        table.set(body, "awake", awake)
        state = table.capture_one(body)
        state["motion"][0, :2] += self._grid.left, self._grid.top
        cycle.discard(body)
        return state

    def _put_back(self, tick: int, parcel: Parcel) -> bool:
        """Adds a body awake, and gives whether it was so when it left."""
        cycle = self._cycle
        columns = cycle.table.columns_of_one(parcel.contents, parcel.id)
        x, y, *rest = columns.pop("motion")
        motion = cycle.dynamics.port.limits.capped((*self._grid.in_window((x, y)), *rest))
        pixels = parcel.contents["pixels"].reshape(columns["height"], columns["width"])
        cycle.add(
            parcel.id, pixels, motion, columns | {"sheltered_until": tick + STABILISING_TICKS}
        )
        return "awake" in columns


def _boxes(rows: NDArray[np.void], window: Rect) -> NDArray[np.int64]:
    """The world's cells round each body. One in the window ends at its walls, as its pixels do."""
    centers, (cos, sin) = rows["motion"][:, :2], abs(rows["motion"][:, 2:4].T)
    width, height = rows["width"], rows["height"]
    reach = np.column_stack((width * cos + height * sin, width * sin + height * cos)) / 2
    boxes = np.hstack((np.floor(centers - reach), np.ceil(centers + reach))).astype(np.int64)
    size = int(window.width), int(window.height)
    inside = ((centers >= 0) & (centers < size)).all(axis=1)
    boxes[inside] = boxes[inside].clip(0, size * 2)
    return boxes + np.array([window.x, window.y] * 2, np.int64)


def _loses_a_wall(box: tuple[int, ...], move: Move) -> bool:
    (left, top, right, bottom), (_, old, new) = box, move
    gaps_across = left - old.x, old.x + old.width - right
    gaps_down = top - old.y, old.y + old.height - bottom
    return (new.x != old.x and min(gaps_across) < _TOUCHING) or (
        new.y != old.y and min(gaps_down) < _TOUCHING
    )
