"""Level of detail: which payload bodies physics has to move.

A payload that nobody holds is parked, as a kinematic body with no velocity, when it is at rest and
far from every hand or beyond the cap. So it keeps its place, its pixels and whatever lies on it.
`review` depends on the state alone, so the ticks that skip it are those where it would do nothing.
"""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.checks import Point
from pixelcore.systems.hand.items import Items
from pixelcore.systems.hand.state import HandState, kept_by
from pixelcore.systems.hand.stores import Depot
from pixelcore.systems.hand.vectors import length, minus
from pixelcore.systems.physics.port import BodyKind

ACTIVE, NEARBY, FAR, AGGREGATE = range(4)
DEFAULT_CAP = 50


class Detail:
    def __init__(self, hands: dict[int, HandState], items: Items) -> None:
        self._hands, self._items = hands, items
        self._bodies, self._payloads = items.bodies, items.payloads
        self.cap = DEFAULT_CAP
        self._reviewed: object = None

    def review(self) -> None:
        bodies = self._bodies
        if not self._payloads or not bodies.simulated:
            return
        hands = [(hand.position, hand.id, hand.kept()) for hand in self._hands.values()]
        inputs = hands, self.cap, len(self._payloads)
        if inputs == self._reviewed and not bodies.maybe_awake:
            return
        ids, busy = self._survey()
        nearness = self._nearness(bodies.gather("motion", ids)[:, :2])
        resting = np.flatnonzero(~busy & (nearness <= 1))
        room = max(self.cap - np.count_nonzero(busy), 0)
        simulated = np.zeros(len(ids), np.bool_)
        simulated[resting[nearness[resting].argsort(kind="stable")[:room]]] = True
        changing = ~busy & (simulated != (bodies.gather("kind", ids) == BodyKind.DYNAMIC))
        for body, wanted in zip(ids[changing].tolist(), simulated[changing].tolist(), strict=True):
            if wanted:
                # The ground may have gone while it was parked.
                bodies[body].impose_kind(None, wake=not self._items.is_on_ground(body))
            else:
                bodies[body].impose_kind(BodyKind.KINEMATIC, wake=False)
        self._reviewed = None if changing.any() else inputs

    def has_room(self) -> bool:
        """Whether one more payload can be active. Resting ones make way for it."""
        return int(np.count_nonzero(self._survey()[1])) < self.cap

    def admit(self, body: int) -> bool:
        """Readies a free body to be moved, unless it is a resting payload and the cap is met."""
        if body in self._payloads and self.of_body(body) != ACTIVE and not self.has_room():
            return False
        self.rouse(body)
        return True

    def rouse(self, body: int) -> None:
        """Gives a parked payload back to physics, whatever the cap."""
        if body in self._payloads and body not in kept_by(self._hands.values()):
            self._bodies[body].impose_kind(None)

    def of_body(self, body: int) -> int:
        loaded = self._bodies[body]
        moving = loaded["kind"] == BodyKind.DYNAMIC and loaded["awake"]
        if body not in self._payloads or moving or body in kept_by(self._hands.values()):
            return ACTIVE
        return self._at(self._items.position(body))

    def of_depot(self, depot: Depot) -> int:
        return self._at(depot.center) if depot.is_pile else AGGREGATE

    def restart(self, cap: int) -> None:
        self.cap, self._reviewed = cap, None

    def _at(self, point: Point) -> int:
        near = any(
            length(minus(point, hand.position)) <= hand.traits.interaction_radius
            for hand in self._hands.values()
        )
        return NEARBY if near or not self._hands else FAR

    def _survey(self) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
        """Each payload's id, and whether it is held, primed or flying."""
        ids, gather = np.array(sorted(self._payloads), np.int64), self._bodies.gather
        busy = (gather("awake", ids) != 0) & (gather("kind", ids) == BodyKind.DYNAMIC)
        kept = [body for body in kept_by(self._hands.values()) if body in self._payloads]
        busy[ids.searchsorted(kept)] = True
        return ids, busy

    def _nearness(self, places: NDArray[np.float64]) -> NDArray[np.float64]:
        """At most 1 within some hand's interaction radius. With no hands, nothing is far."""
        nearness = np.full(len(places), np.inf if self._hands else 0.0)
        for hand in self._hands.values():
            dx, dy = (places - self._items.grid.in_window(hand.position)).T
            np.minimum(
                nearness, (dx * dx + dy * dy) / hand.traits.interaction_radius**2, out=nearness
            )
        return nearness
