"""How bodies, piles and carried loads get into a hand, and out of it into a store."""

from collections.abc import Iterable

import numpy as np

from pixelcore.core.events import EventQueue, Happening
from pixelcore.core.hooks import Split
from pixelcore.core.resources import Load, plain
from pixelcore.systems.hand.boxes import distance_to
from pixelcore.systems.hand.items import Items
from pixelcore.systems.hand.payloads import Payloads
from pixelcore.systems.hand.state import Grip, HandState, Order, Primed, RejectedError, kept_by
from pixelcore.systems.hand.stores import Depot, Stores
from pixelcore.systems.hand.vectors import minus, plus


class Pickup:
    def __init__(
        self,
        hands: dict[int, HandState],
        items: Items,
        stores: Stores,
        payloads: Payloads,
        events: EventQueue,
    ) -> None:
        self._hands, self._items, self._stores = hands, items, stores
        self._payloads, self._events = payloads, events

    def grab(self, tick: int, hand: HandState, order: Order) -> None:
        _require_empty(hand)
        if order.body is not None:
            self._require_free(hand, order.body)
            self.attach(hand, order.body)
        elif order.store is not None:
            self._grab_pile(tick, hand, self._store_in_reach(hand, order.store))
        elif order.word:
            self._grab_carried(tick, hand)
        else:
            self._grab_nearest(tick, hand)

    def pick_back(self, tick: int, hand: HandState, order: Order) -> None:
        _require_empty(hand)
        entry = primed(hand, self._items, order.body, reversed(hand.queue))
        hand.queue.remove(entry)
        self.attach(hand, entry.body, drawing_in=True)

    def stow(self, tick: int, hand: HandState, order: Order) -> None:
        """A payload gives what the store will take. Any other body goes in whole, as its matter."""
        assert order.store is not None
        depot = self._store_in_reach(hand, order.store)
        if hand.grip and order.body in (None, hand.grip.body):
            body = held(hand, self._items)
        else:
            body = primed(hand, self._items, order.body, reversed(hand.queue)).body
        load = self._items.payloads.get(body)
        if load is None:
            load = self._matter_of(body)
            if Load(load.stacks).take(depot.room, depot.accepts) != load.stacks:
                raise RejectedError("the store will not take it")
        if not self._payloads.deposit(body, load, depot):
            raise RejectedError("the store will not take it")

    def within(self, hand: HandState, radius: float) -> list[tuple[float, int]]:
        """The distance and id of each body that the hand could take, nearest first."""
        items, taken = self._items, kept_by(self._hands.values())
        found = [
            (items.distance(body, hand.position), body)
            for body in items.around(hand.position, radius)
            if body not in taken and body != hand.traits.holder and items.is_pickable(body)
        ]
        return sorted(pair for pair in found if pair[0] <= radius)

    def attach(self, hand: HandState, body: int, *, drawing_in: bool = False) -> None:
        hand.grip = Grip(body, minus(self._items.position(body), hand.position), drawing_in)
        for other in self._hands.values():
            other.thrown.pop(body, None)
        self._events.add(Happening("grabbed", (body,), hand.position))

    def follow_split(self, hand: HandState, split: Split) -> None:
        """The hand goes on holding the piece at its grip."""
        if not hand.grip or hand.grip.body != split.body:
            return
        items = self._items
        grip = minus(items.position(split.body), hand.grip.offset)
        piece = min((split.body, *split.fragments), key=lambda body: items.distance(body, grip))
        if piece != split.body:
            hand.grip = Grip(piece, minus(items.position(piece), grip), hand.grip.drawing_in)
            items.free(split.body, hand.velocity)

    def _require_free(self, hand: HandState, body: int) -> None:
        items = self._items
        if body not in items:
            raise RejectedError("the target is dead or not loaded")
        if not items.is_pickable(body) or body == hand.traits.holder:
            raise RejectedError("the target is not pickable")
        if body in kept_by(self._hands.values()):
            raise RejectedError("the target is already held or primed")
        if items.distance(body, hand.position) > hand.traits.reach:
            raise RejectedError("the target is out of reach")
        if items.reachable(body) is None:
            raise RejectedError("the target is stuck in the ground")

    def _store_in_reach(self, hand: HandState, store: int) -> Depot:
        depot = self._stores.depots.get(store)
        if depot is None:
            raise RejectedError("the store is gone")
        if distance_to(depot.box, hand.position) > hand.traits.reach:
            raise RejectedError("the store is out of reach")
        return depot

    def _grab_nearest(self, tick: int, hand: HandState) -> None:
        for _, body in self.within(hand, hand.traits.reach):
            if self._items.reachable(body) is not None:
                return self.attach(hand, body)
        if hand.load:
            return self._grab_carried(tick, hand)
        for depot in self._stores.near(hand.position, hand.traits.reach):
            if depot.is_pile and depot.load:
                return self._grab_pile(tick, hand, depot)
        raise RejectedError("nothing is in reach")

    def _grab_carried(self, tick: int, hand: HandState) -> None:
        if not hand.load:
            raise RejectedError("the hand carries nothing")
        body = self._payloads.pack(tick, hand.load, [hand.position])
        hand.load = Load()
        self.attach(hand, body, drawing_in=True)

    def _grab_pile(self, tick: int, hand: HandState, pile: Depot) -> None:
        if not pile.is_pile:
            raise RejectedError("a storehouse is not pickable")
        if not pile.load:
            raise RejectedError("the pile is empty")
        body = self._payloads.pack(tick, pile.load, [hand.position, plus(pile.center, (0, -1))])
        self._stores.remove(pile)
        self.attach(hand, body, drawing_in=True)

    def _matter_of(self, body: int) -> Load:
        loaded, materials = self._items.bodies[body], self._items.grid.materials
        if loaded["inert"]:
            return Load()
        counts = np.bincount(loaded.pixels["material"].reshape(-1)).tolist()
        return Load(plain(materials[id_].name, count) for id_, count in enumerate(counts) if id_)


def _require_empty(hand: HandState) -> None:
    if hand.grip:
        raise RejectedError("the hand is full")


def held(hand: HandState, items: Items) -> int:
    if not hand.grip:
        raise RejectedError("the hand is empty")
    if hand.grip.body not in items:
        raise RejectedError("the held body is not loaded")
    return hand.grip.body


def primed(hand: HandState, items: Items, body: int | None, entries: Iterable[Primed]) -> Primed:
    """The entry of a body, or with none the first of `entries` that is loaded."""
    for entry in entries:
        if body in (None, entry.body) and entry.body in items:
            return entry
    raise RejectedError("nothing is primed" if body is None else "the target is not primed")
