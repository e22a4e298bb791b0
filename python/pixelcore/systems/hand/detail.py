"""Level of detail: which payload bodies physics has to move.

A payload that nobody holds is parked, as a kinematic body with no velocity, when it is at rest and
far from every hand or beyond the cap. So it keeps its place, its pixels and whatever lies on it.
`review` depends on the state alone, so the ticks that skip it are those where it would do nothing.
"""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.checks import Point
from pixelcore.core.state import State
from pixelcore.systems.hand.items import Items
from pixelcore.systems.hand.state import HandState, kept_by
from pixelcore.systems.hand.stores import Depot
from pixelcore.systems.hand.vectors import length, minus
from pixelcore.systems.physics.port import BodyKind

ACTIVE, NEARBY, FAR, AGGREGATE = range(4)
DEFAULT_CAP = 50


class Detail:
    def __init__(self, hands: dict[int, HandState], items: Items) -> None:
        self._hands, self._items, self._table = hands, items, items.table
        self.cap = DEFAULT_CAP
        self._reviewed: object = None

    def review(self) -> None:
        table, dynamics = self._table, self._items.bodies.dynamics
        if not table.payloads or not dynamics.simulated:
            return
        hands = [(hand.position, hand.id, hand.kept()) for hand in self._hands.values()]
        inputs = hands, self.cap, len(table.payloads)
        if inputs == self._reviewed and not dynamics.active:
            return
        ids, rows, busy = self._survey()
        nearness = self._nearness(table.rows["motion"][rows, :2])
        resting = np.flatnonzero(~busy & (nearness <= 1))
        room = max(self.cap - np.count_nonzero(busy), 0)
        simulated = np.zeros(len(ids), np.bool_)
        simulated[resting[nearness[resting].argsort(kind="stable")[:room]]] = True
        changing = ~busy & (simulated != (table.rows["kind"][rows] == BodyKind.DYNAMIC))
        for body, wanted in zip(ids[changing].tolist(), simulated[changing].tolist(), strict=True):
            if wanted:
                # The ground may have gone while it was parked.
                dynamics.set_kind(body, BodyKind.DYNAMIC, wake=not self._items.is_on_ground(body))
            else:
                dynamics.set_kind(body, BodyKind.KINEMATIC, wake=False)
        self._reviewed = None if changing.any() else inputs

    def has_room(self) -> bool:
        """Whether one more payload can be active. Resting ones make way for it."""
        return int(np.count_nonzero(self._survey()[2])) < self.cap

    def admit(self, body: int) -> bool:
        """Readies a free body to be moved, unless it is a resting payload and the cap is met."""
        if body in self._table.payloads and self.of_body(body) != ACTIVE and not self.has_room():
            return False
        self.rouse(body)
        return True

    def rouse(self, body: int) -> None:
        """Gives a parked payload back to physics, whatever the cap."""
        if body in self._table.payloads and body not in kept_by(self._hands.values()):
            self._items.bodies.dynamics.set_kind(body, BodyKind.DYNAMIC)

    def of_body(self, body: int) -> int:
        record = self._table.record(body)
        moving = record["kind"] == BodyKind.DYNAMIC and record["awake"]
        if body not in self._table.payloads or moving or body in kept_by(self._hands.values()):
            return ACTIVE
        return self._at(self._items.position(body))

    def of_depot(self, depot: Depot) -> int:
        return self._at(depot.center) if depot.is_pile else AGGREGATE

    def capture(self) -> State:
        return {"cap": self.cap}

    def restore(self, state: State) -> None:
        self.cap, self._reviewed = state["cap"], None

    def _at(self, point: Point) -> int:
        near = any(
            length(minus(point, hand.position)) <= hand.traits.interaction_radius
            for hand in self._hands.values()
        )
        return NEARBY if near or not self._hands else FAR

    def _survey(self) -> tuple[NDArray[np.int64], NDArray[np.intp], NDArray[np.bool_]]:
        """Each payload's id and row, and whether it is held, primed or flying."""
        table = self._table
        ids = np.array(sorted(table.payloads), np.int64)
        rows = table.rows["id"].searchsorted(ids)
        busy = (table.rows["awake"][rows] != 0) & (table.rows["kind"][rows] == BodyKind.DYNAMIC)
        busy[
            ids.searchsorted(
                [body for body in kept_by(self._hands.values()) if body in table.payloads]
            )
        ] = True
        return ids, rows, busy

    def _nearness(self, places: NDArray[np.float64]) -> NDArray[np.float64]:
        """At most 1 within some hand's interaction radius. With no hands, nothing is far."""
        nearness = np.full(len(places), np.inf if self._hands else 0.0)
        for hand in self._hands.values():
            dx, dy = (places - self._items.grid.in_window(hand.position)).T
            np.minimum(
                nearness, (dx * dx + dy * dy) / hand.traits.interaction_radius**2, out=nearness
            )
        return nearness
