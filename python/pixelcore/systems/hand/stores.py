"""Piles and storehouses. They take no part in a tick until a hand or a payload asks for them."""

import sys
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

import numpy as np

from pixelcore.core.checks import MAX_COORDINATE, Box, Point
from pixelcore.core.forms import (
    NEXT_ID,
    Array,
    ById,
    ListOf,
    Record,
    require,
    require_rising,
    require_within,
)
from pixelcore.core.ids import Ids
from pixelcore.core.part import Census, Part, upgraded_ids
from pixelcore.core.resources import (
    MAX_STORED_UNITS,
    MAX_TIER,
    MAX_WORTH,
    RESOURCE,
    Load,
    Stack,
    tally,
    units,
)
from pixelcore.core.state import State
from pixelcore.systems.hand.boxes import BoxIndex

# What lands this close to a pile joins it.
JOINING_DISTANCE = 12.0
MAX_STOREHOUSE_SIDE = 2048
UNLIMITED = -1
_SEARCHES_KEPT = 64

PLACE = np.dtype(
    [("id", np.int64), ("box", np.float64, 4), ("is_pile", np.int64), ("capacity", np.int64)]
)
STACK = np.dtype([(name, np.int64) for name in ("store", "resource", "tier", "amount", "worth")])


@dataclass(slots=True, eq=False)
class Depot:
    """A storehouse, or a pile, whose box is the point at its foot."""

    id: int
    box: Box
    is_pile: bool
    capacity: int = UNLIMITED
    accepts: tuple[str, ...] | None = None
    load: Load = field(default_factory=Load)

    @property
    def center(self) -> Point:
        return (self.box[0] + self.box[2]) / 2, (self.box[1] + self.box[3]) / 2

    @property
    def room(self) -> int:
        return sys.maxsize if self.capacity == UNLIMITED else self.capacity - self.load.total


class Stores(Part):
    """A depot's load changes only through `deposit` and `withdraw`."""

    name = "stores"
    # There can be many thousands, so they are stored as tables. A stack gives its resource's index.
    form = Record(
        next_id=NEXT_ID,
        places=Array(PLACE),
        accepts=ById(ListOf(RESOURCE, tuple)),
        resources=ListOf(RESOURCE),
        stacks=Array(STACK),
    )
    ids: Ids

    def __init__(self) -> None:
        self.ids = Ids()
        self._clear()

    def _clear(self) -> None:
        self.depots: dict[int, Depot] = {}
        self.total = 0
        self._piles, self._houses = BoxIndex(), BoxIndex()
        # A siphoning hand asks the same thing tick after tick.
        self._searches: dict[tuple[Point, float], list[int]] = {}
        self._captured: State | None = None

    def add_pile(self, at: Point, load: Load) -> Depot:
        return self._file(Depot(self.ids.take(), (*at, *at), True, load=load))

    def add_storehouse(self, box: Box, capacity: int, accepts: tuple[str, ...] | None) -> Depot:
        return self._file(Depot(self.ids.take(), box, False, capacity, accepts))

    def remove(self, depot: Depot) -> None:
        del self.depots[depot.id]
        (self._piles if depot.is_pile else self._houses).remove(depot.id, depot.box)
        self.total -= depot.load.total
        self._captured = None

    def deposit(self, depot: Depot, load: Load) -> int:
        """Moves out of `load` all that the depot accepts and has room for."""
        stacks = load.take(depot.room, depot.accepts)
        depot.load.add(stacks)
        return self._note(units(stacks))

    def withdraw(
        self, depot: Depot, limit: int, resources: Collection[str] | None, tier: int | None = None
    ) -> list[Stack]:
        stacks = depot.load.take(limit, resources, tier)
        self._note(-units(stacks))
        return stacks

    def heap(self, at: Point, load: Load) -> Depot:
        """Empties `load` on to the pile at a point, or makes one there."""
        pile = next((depot for depot in self.near(at, JOINING_DISTANCE) if depot.is_pile), None)
        pile = pile or self.add_pile(at, Load())
        self.deposit(pile, load)
        return pile

    def piles_in(self, box: Box) -> Iterator[Depot]:
        return (self.depots[id_] for id_ in self._piles.touching(box))

    def storehouses_in(self, box: Box) -> Iterator[Depot]:
        return (self.depots[id_] for id_ in self._houses.touching(box))

    def near(self, point: Point, radius: float) -> Iterator[Depot]:
        """Nearest first. Depots may be removed on the way."""
        if (point, radius) not in self._searches:
            if len(self._searches) == _SEARCHES_KEPT:
                self._searches.clear()
            found = self._piles.near(point, radius) + self._houses.near(point, radius)
            self._searches[point, radius] = [id_ for _, id_ in sorted(found)]
        return (self.depots[id_] for id_ in self._searches[point, radius] if id_ in self.depots)

    def count(self, census: Census) -> None:
        census.resources += tally(stack for depot in self.depots.values() for stack in depot.load)

    def capture(self) -> State:
        if self._captured is None:
            depots = self.depots.values()
            names = sorted({stack.resource for depot in depots for stack in depot.load.stacks})
            numbers = {name: number for number, name in enumerate(names)}
            stacks = [(d.id, numbers[s[0]], *s[1:]) for d in depots for s in d.load.stacks]
            self._captured = {
                "places": np.array([(d.id, d.box, d.is_pile, d.capacity) for d in depots], PLACE),
                "accepts": {d.id: d.accepts for d in depots if d.accepts is not None},
                "resources": names,
                "stacks": np.array(stacks, STACK),
            }
        return self._captured | {"next_id": self.ids.next}

    def restore(self, state: State) -> None:
        self.ids.next = state["next_id"]
        if self._captured and all(_same(kept, state[key]) for key, kept in self._captured.items()):
            return
        self._clear()
        names, accepts = state["resources"], state["accepts"]
        stacks: dict[int, list[Stack]] = {}
        for id_, resource, *numbers in state["stacks"].tolist():
            stacks.setdefault(id_, []).append(Stack(names[resource], *numbers))
        columns = (state["places"][name].tolist() for name in ("id", "box", "is_pile", "capacity"))
        for id_, box, is_pile, capacity in zip(*columns, strict=True):
            load = Load(stacks.get(id_, ()))
            self._file(Depot(id_, tuple(box), bool(is_pile), capacity, accepts.get(id_), load))

    def upgrade(self, tree: State, version: int) -> None:
        tree[self.name] = tree[self.name] | upgraded_ids(tree, "store_ids")

    def check(self, state: State, tree: State) -> None:
        where, places, stacks = self.name, state["places"], state["stacks"]
        require_rising(where, places["id"].tolist(), state["next_id"])
        require(where, (abs(places["box"]) <= 2 * MAX_COORDINATE).all())
        sides = places["box"][:, 2:] - places["box"][:, :2]
        require_within(where, sides, 0, MAX_STOREHOUSE_SIDE + 1)
        require(where, np.isin(stacks["store"], places["id"]).all())
        for values, low, high in (
            (stacks["resource"], 0, len(state["resources"]) - 1),
            (stacks["tier"], 0, MAX_TIER),
            (stacks["amount"], 1, MAX_STORED_UNITS),
            (stacks["worth"], 0, stacks["amount"] * MAX_WORTH),
        ):
            require_within(where, values, low, high)
        totals = np.zeros(len(places))
        np.add.at(totals, places["id"].searchsorted(stacks["store"]), stacks["amount"])
        limited = places["capacity"] != UNLIMITED
        require(where, totals.sum() <= MAX_STORED_UNITS)
        require(where, (totals <= places["capacity"])[limited].all())
        choosy = np.isin(places["id"], list(state["accepts"]))
        require(where, not ((places["is_pile"] != 0) & (limited | choosy)).any())

    def _file(self, depot: Depot) -> Depot:
        self.depots[depot.id] = depot
        self._searches.clear()
        (self._piles if depot.is_pile else self._houses).add(depot.id, depot.box)
        self.total += depot.load.total
        self._captured = None
        return depot

    def _note(self, change: int) -> int:
        if change:
            self.total += change
            self._captured = None
        return change


def _same(first: object, second: object) -> bool:
    if isinstance(first, np.ndarray) and isinstance(second, np.ndarray):
        return first.tobytes() == second.tobytes()
    return first == second
