"""Bodies on their way out of a streamed window and back, and across a move of the window.

A move wakes no body that it need not. So what is built of bodies stands while a border cuts it in
two: the half in the window sleeps on, and the other returns asleep.
"""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.grid import Grid
from pixelcore.core.grid.moves import Parcel
from pixelcore.core.materials.rules import GAS
from pixelcore.core.regions import Rect
from pixelcore.core.resources import restored
from pixelcore.core.state import State
from pixelcore.systems.bodies.bodies import Bodies
from pixelcore.systems.physics.port import BodyKind

STABILISING_TICKS = 10
_FLAGS = ("inert", "pickable", "persist", "unsplit")
# A body that is nearer than this to something may be resting on it.
_TOUCHING = 3


class Travel:
    """The `Movable` side of the bodies. They are off the cells while those move."""

    def __init__(self, bodies: Bodies, grid: Grid) -> None:
        self._bodies, self._grid = bodies, grid
        self._by_old_walls: list[int] = []

    def before_move(self, old: Rect, new: Rect) -> list[Parcel]:
        bodies, grid, table = self._bodies, self._grid, self._bodies.table
        bodies.checkpoint()
        rows = table.rows
        at_rest = (rows["awake"] == 0) & (rows["buried"] == 0) & (rows["kind"] == BodyKind.DYNAMIC)
        asleep = rows["id"][at_rest]
        boxes = _boxes(rows, old).tolist()
        places = [Parcel._make((*box, id_, {})) for id_, box in zip(table.ids, boxes, strict=True)]
        leaving = [place for place in places if not place.fits(new)]
        dropped = [place.id for place in leaving if not table.record(place.id)["persist"]]
        parcels = [
            place._replace(contents=self._take_out(place.id) | {"asleep": place.id in asleep})
            for place in leaving
            if place.id not in dropped
        ]
        table.rows["awake"][np.isin(table.rows["id"], asleep)] = False
        for body in dropped:
            bodies.remove(body)
        self._by_old_walls = [p.id for p in places if p.id in table and _loses_a_wall(p, old, new)]
        for row in range(len(table.ids)):
            grid.kernels.bodies.unblit(grid.cells, table.arrays, row)
        return parcels

    def after_move(self, tick: int, old: Rect, new: Rect, returning: list[Parcel]) -> None:
        bodies, table = self._bodies, self._bodies.table
        table.rows["motion"][:, :2] -= new.x - old.x, new.y - old.y
        table.rows["shown"][:, :2] -= new.x - old.x, new.y - old.y
        table.rows["unplaced"] = True
        for parcel in returning:
            self._put_back(tick, parcel.id, parcel.contents)
        if table.ids:
            bodies.dynamics.port.claim()
            bodies.blit(tick)
        bodies.dynamics.forget()
        sleepers = {p.id for p in returning if p.contents["asleep"] and self._is_borne(p.id)}
        for body in sleepers:
            table.record(body)["awake"] = False
        for body in self._by_old_walls:
            near = table.rows_near(table.record(body)["box"].tolist(), _TOUCHING)
            if sleepers.isdisjoint(table.rows["id"][near].tolist()):
                bodies.dynamics.wake_around(body)

    def _is_borne(self, body: int) -> bool:
        """Whether anything but gas is under a body. What it lay on may have gone meanwhile."""
        grid, table = self._grid, self._bodies.table
        left, top, right, bottom = table.record(body)["box"].clip(0).tolist()
        area = np.s_[top : bottom + _TOUCHING, left:right]
        owners = table.owner[area]
        own = owners != 0
        own[own] = table.rows_showing(owners[own]) == table.row_of(body)
        firm = ~own & (grid.rules.materials["state"][grid.planes.window("material")[area]] != GAS)
        return any((own[:-gap] & firm[gap:]).any() for gap in range(1, _TOUCHING))

    def _take_out(self, body: int) -> State:
        """Removes a body without an event, and gives it as plain data in world coordinates."""
        bodies, table = self._bodies, self._bodies.table
        bodies.reshape(body)
        record, payload = table.record(body), table.payloads.get(body)
        x, y, *rest = record["motion"].tolist()
        state = {
            "motion": [*self._grid.in_world((x, y)), *rest],
            "pixels": table.pixels(body).copy(),
            "payload": None if payload is None else [list(stack) for stack in payload.stacks],
            **{name: bool(record[name]) for name in _FLAGS},
        }
        bodies.discard(body)
        return state

    def _put_back(self, tick: int, body: int, state: State) -> None:
        """The ground under a body always has its colliders before the body's next step."""
        x, y, *rest = state["motion"]
        motion = self._bodies.dynamics.port.capped((*self._grid.in_window((x, y)), *rest))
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
