"""Bodies on their way out of a streamed window and back, and across a move of the window.

A move wakes no body that it need not. So what is built of bodies stands while a border cuts it in
two: the half in the window sleeps on, and the other returns asleep.
"""

from functools import partial, reduce

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.context import Context
from pixelcore.core.grid.moves import Move, Parcel, fits
from pixelcore.core.materials.rules import GAS
from pixelcore.systems.bodies.cargo import clear_space, hollow_of, put_cargo, take_cargo
from pixelcore.systems.bodies.crowding import make_room
from pixelcore.systems.bodies.cycle import Cycle
from pixelcore.systems.bodies.footprint import Footprint, footprint_of, grown, overlap
from pixelcore.systems.bodies.rest import TOUCHING, Rests, walls_touched
from pixelcore.systems.physics.port import BodyKind

STABILISING_TICKS = 10

CellBox = tuple[int, ...]


class Travel:
    """The bodies are off the cells while those move."""

    def __init__(self, cycle: Cycle, context: Context) -> None:
        self._cycle, self._table = cycle, cycle.table
        self._grid, self._grains = context.grid, context.grains
        self._rests = Rests(context.grid, cycle.table)

    def leave(self, move: Move) -> list[Parcel]:
        cycle, grid, table = self._cycle, self._grid, self._table
        cycle.checkpoint()
        rows = table.rows
        at_rest = (rows["awake"] == 0) & (rows["buried"] == 0) & (rows["kind"] == BodyKind.DYNAMIC)
        asleep = set(rows["id"][at_rest].tolist())
        prints = {body: footprint_of(table, body) for body in self._near_borders(move)}
        leaving = [body for body in prints if not fits(self._box_of(prints[body]), move.new)]
        # It returns at its true pose, so its load must be where that puts it.
        for body in leaving:
            lags = table.get(body, "shown") != table.get(body, "motion")[:4]
            if lags and hollow_of(prints[body]).mask.any():
                cycle.blit(move.tick, exact=body)
        dropped = [body for body in leaving if not table.get(body, "persist")]
        parties = [[b, *self._passengers(b, prints)] for b in leaving if b not in dropped]
        boxes = {body: self._box_of(footprint) for body, footprint in prints.items()}
        for body in sorted(asleep & prints.keys()):
            self._rests.note(body, prints[body], walls_touched(boxes[body], move.old))
        for row in range(len(table.ids)):
            grid.kernels.bodies.unblit(grid.cells, table.arrays, row)

        parcels: dict[int, Parcel] = {}
        for party in parties:
            for body in party:
                if body not in parcels:
                    awake = body not in asleep
                    parcels[body] = self._take_out(body, boxes[body], prints[body], awake=awake)
            # One box for a carrier and its passengers brings them back together.
            box = reduce(_joined, (parcels[body].box for body in party))
            parcels |= {body: parcels[body]._replace(box=box) for body in party}
        table.rows["awake"][np.isin(table.rows["id"], list(asleep))] = False
        for body in dropped:
            cycle.remove(body)
        return list(parcels.values())

    def enter(self, move: Move, returning: list[Parcel]) -> None:
        cycle, table, old, new = self._cycle, self._table, move.old, move.new
        table.rows["motion"][:, :2] -= new.x - old.x, new.y - old.y
        table.rows["shown"][:, :2] -= new.x - old.x, new.y - old.y
        table.rows["unplaced"] = True
        cargoes = [parcel.contents["cargo"] for parcel in returning if parcel.contents["cargo"]]
        # Spaces can overlap, so all are cleared before any is filled.
        for step in (clear_space, put_cargo):
            for cargo in cargoes:
                step(self._grid, self._grains, cargo)
        slept = [parcel.id for parcel in returning if not self._put_back(move.tick, parcel)]
        if table.ids:
            cycle.dynamics.port.claim()
            cycle.blit(move.tick)
        cycle.dynamics.forget()
        for body in slept:
            table.set(body, "awake", False)
        unheld = [
            body for body in slept if body not in self._rests.noted and not self._is_borne(body)
        ]
        is_away = partial(move.is_away, "bodies")
        for body in sorted(self._rests.noted):
            rest = self._rests.of(body)
            if not rest or not self._rests.holds(rest, is_away):
                self._rests.drop(body)
                unheld += [body] if rest else []
        for body in unheld:
            cycle.dynamics.wake_around(body)
        returned = {parcel.id: parcel.contents["beside"] for parcel in returning}
        if make_room(cycle.dynamics, self._grid, table, self._rests, returned):
            cycle.blit(move.tick)
        # A note has served once all that it names is in view, and no wall is near.
        near_walls = set(self._near_borders(move._replace(old=new)))
        for body, rest in list(self._rests.noted.items()):
            if body not in near_walls and all(other in table for other in rest.bodies):
                self._rests.drop(body)

    def _near_borders(self, move: Move) -> list[int]:
        """The bodies that may leave, or touch a wall of either window. Most are passed over."""
        rows, old, new = self._table.rows, move.old, move.new
        reach = np.hypot(rows["width"], rows["height"])[:, None] / 2 + TOUCHING + 1
        centers = rows["motion"][:, :2] + (old.x, old.y)
        low = max(old.x, new.x), max(old.y, new.y)
        high = min(old.x, new.x) + old.width, min(old.y, new.y) + old.height
        safe: NDArray[np.bool_] = ((centers - reach > low) & (centers + reach < high)).all(axis=1)
        near: list[int] = rows["id"][~safe].tolist()
        return near

    def _box_of(self, footprint: Footprint) -> CellBox:
        """In world coordinates. One that is mostly in the window ends at its walls."""
        grid, (left, top, right, bottom) = self._grid, footprint.box
        if 0 <= left + right < 2 * grid.width and 0 <= top + bottom < 2 * grid.height:
            left, top = max(left, 0), max(top, 0)
            right, bottom = min(right, grid.width), min(bottom, grid.height)
        return left + grid.left, top + grid.top, right + grid.left, bottom + grid.top

    def _passengers(self, carrier: int, prints: dict[int, Footprint]) -> list[int]:
        """The free bodies that lie mostly in another's hollows. It adds their footprints."""
        table, hollow, found = self._table, hollow_of(prints[carrier]), []
        if not hollow.mask.any():
            return []
        for body in table.rows["id"][table.rows_near(hollow.box, 0)].tolist():
            is_free = table.get(body, "kind") == BodyKind.DYNAMIC and table.get(body, "persist")
            if body != carrier and is_free:
                own = prints.get(body) or footprint_of(table, body)
                if 2 * overlap(own, hollow) > np.count_nonzero(own.mask):
                    prints[body] = own
                    found.append(body)
        return found

    def _take_out(self, body: int, box: CellBox, footprint: Footprint, *, awake: bool) -> Parcel:
        """Removes a body and its load without an event, and gives them in world coordinates."""
        cycle, table, grid = self._cycle, self._table, self._grid
        cycle.reshape(body)
        table.set(body, "awake", awake)
        state = table.capture_one(body)
        state["motion"][0, :2] += grid.left, grid.top
        beside = table.rows["id"][table.rows_near(footprint.box, 0)].tolist()
        cycle.discard(body)
        if cargo := take_cargo(grid, self._grains, footprint):
            box = _joined(box, Footprint(cargo.left, cargo.top, cargo.space).box)
        return Parcel(
            box,
            body,
            state | {"cargo": cargo, "beside": [other for other in beside if other != body]},
        )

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

    def _is_borne(self, body: int) -> bool:
        """Whether anything but gas is under a sleeper of version 1, which noted no supports."""
        grid, own = self._grid, footprint_of(self._table, body)
        left, top, right, bottom = (max(edge, 0) for edge in grown(own, TOUCHING).box)
        states = grid.rules.materials["state"][
            grid.planes.window("material")[top:bottom, left:right]
        ]
        firm = Footprint(left, top, states != GAS)
        firm.mask[own.within(firm.box)] = False
        return any(overlap(own._replace(top=own.top + gap + 1), firm) for gap in range(TOUCHING))


def _joined(first: CellBox, second: CellBox) -> CellBox:
    return (*map(min, first[:2], second[:2]), *map(max, first[2:], second[2:]))
