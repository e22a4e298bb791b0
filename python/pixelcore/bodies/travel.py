"""Bodies on their way out of a streamed window and back, and across a move of the window."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.bodies.bodies import Bodies
from pixelcore.grid.grid import Grid
from pixelcore.grid.moves import Parcel
from pixelcore.history.state import State
from pixelcore.regions import Rect
from pixelcore.resources import restored

STABILISING_TICKS = 10
_FLAGS = ("inert", "pickable", "persist", "unsplit")
# A body this near a wall of the window may be resting on it.
_TOUCHING = 3


class Travel:
    """The `Movable` side of the bodies. They are off the cells while those move."""

    def __init__(self, bodies: Bodies, grid: Grid) -> None:
        self._bodies, self._grid = bodies, grid

    def before_move(self, old: Rect, new: Rect) -> list[Parcel]:
        bodies, grid, table = self._bodies, self._grid, self._bodies.table
        bodies.checkpoint()
        parcels = []
        for body, box in zip(list(table.ids), _boxes(table.rows, old).tolist(), strict=True):
            place = Parcel._make((*box, body, {}))
            if place.fits(new):
                if _loses_a_wall(place, old, new):
                    bodies.dynamics.wake_around(body)
            elif table.record(body)["persist"]:
                parcels.append(place._replace(contents=self._take_out(body)))
            else:
                bodies.remove(body)
        for row in range(len(table.ids)):
            grid.kernels.bodies.lift(grid.cells, table.store, row)
        return parcels

    def after_move(self, tick: int, old: Rect, new: Rect, returning: list[Parcel]) -> None:
        bodies, rows = self._bodies, self._bodies.table.rows
        rows["motion"][:, :2] -= new.x - old.x, new.y - old.y
        rows["shown"], rows["unplaced"] = rows["motion"][:, :4], True
        for parcel in returning:
            self._put_back(tick, parcel.id, parcel.contents)
        if bodies.table.ids:
            bodies.dynamics.port.claim()
            bodies.blit(tick)
        bodies.dynamics.forget()

    def _take_out(self, body: int) -> State:
        """Removes a body without an event, and gives it as plain data in world coordinates."""
        bodies, table = self._bodies, self._bodies.table
        bodies.reshape(body)
        record, payload = table.record(body), table.payloads.get(body)
        x, y, *rest = record["motion"].tolist()
        state = {
            "motion": [x + self._grid.left, y + self._grid.top, *rest],
            "pixels": table.pixels(body).copy(),
            "payload": None if payload is None else [list(stack) for stack in payload.stacks],
            **{name: bool(record[name]) for name in _FLAGS},
        }
        bodies.discard(body)
        return state

    def _put_back(self, tick: int, body: int, state: State) -> None:
        """The ground under a body always has its colliders before the body's next step."""
        x, y, *rest = state["motion"]
        motion = self._bodies.dynamics.port.capped((x - self._grid.left, y - self._grid.top, *rest))
        fields = {name: state[name] for name in _FLAGS}
        fields["sheltered_until"] = tick + STABILISING_TICKS
        stacks = state["payload"]
        payload = None if stacks is None else restored(stacks, self._grid.materials)
        self._bodies.add(body, state["pixels"], motion, fields, payload)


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


def _loses_a_wall(place: Parcel, old: Rect, new: Rect) -> bool:
    gaps_across = place.left - old.x, old.x + old.width - place.right
    gaps_down = place.top - old.y, old.y + old.height - place.bottom
    return (new.x != old.x and min(gaps_across) < _TOUCHING) or (
        new.y != old.y and min(gaps_down) < _TOUCHING
    )
