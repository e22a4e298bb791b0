"""Drawing in bodies, stores and loose cells, and pouring cells out. Each keeps to its budget."""

import math
from collections.abc import Hashable
from itertools import islice

import numpy as np

from pixelcore.core.checks import MAX_SIDE
from pixelcore.core.grid.grains import SUBCELLS
from pixelcore.core.grid.planes import TILE, tiles_under
from pixelcore.core.materials.material import MAX_MATERIALS
from pixelcore.core.materials.rules import GAS
from pixelcore.core.resources import MAX_UNITS, plain, units
from pixelcore.systems.hand.detail import Detail
from pixelcore.systems.hand.items import Items
from pixelcore.systems.hand.pickup import Pickup
from pixelcore.systems.hand.state import HandState, Morsel, Order, RejectedError
from pixelcore.systems.hand.stores import Stores
from pixelcore.systems.hand.vectors import ZERO, minus, scaled, towards, unit

MORSEL_TICKS = 14
_MORSELS_PER_TICK = 2
_FUTILE_SEARCHES_KEPT = 1024
# Bodies feel the pull from this many times the reach.
_PULL_RANGE = 2
# A body is steered towards this speed, and gains at most four ticks of gravity in one.
_PULL_SPEED, _PULL = 180.0, 24.0


class Siphon:
    def __init__(self, items: Items, stores: Stores, pickup: Pickup, detail: Detail) -> None:
        self._items, self._stores, self._pickup, self._detail = items, stores, pickup, detail
        self._grid = items.grid
        # For each search that found nothing, the hand's surroundings then. It only saves work.
        self._futile: dict[Hashable, object] = {}
        self._not_gas = np.zeros(MAX_MATERIALS, np.bool_)
        states = items.grid.rules.materials["state"]
        self._not_gas[: len(states)] = states != GAS

    def siphon(self, tick: int, hand: HandState, order: Order) -> None:
        hand.source, hand.only = order.word, order.resource

    def pour(self, tick: int, hand: HandState, order: Order) -> None:
        if order.resource and order.resource not in hand.load.amounts():
            raise RejectedError(f"the hand carries no {order.resource}")
        hand.pouring = order.resource

    def draw_bodies(self, tick: int, hand: HandState) -> None:
        """For an empty hand. It leaves alone what the hand has just thrown."""
        items, traits = self._items, hand.traits
        nearby = self._pickup.within(hand, _PULL_RANGE * traits.reach)
        free = (pair for pair in nearby if pair[1] not in hand.thrown)
        loose = (pair for pair in free if items.reachable(pair[1]) is not None)
        for distance, body in islice(loose, traits.body_budget):
            if distance <= traits.reach:
                self._pickup.attach(hand, body, drawing_in=True)
                return
            if self._detail.admit(body):
                wanted = scaled(unit(minus(hand.position, items.center(body))), _PULL_SPEED)
                change = towards(ZERO, minus(wanted, items.velocity(body)), _PULL)
                impulse = scaled(change, min(items.mass(body), traits.strength))
                items.bodies[body].apply_impulse(impulse)

    def drain_stores(self, tick: int, hand: HandState) -> None:
        budget = _room(hand, hand.traits.store_budget)
        resources, morsels = None if hand.only is None else (hand.only,), []
        for depot in self._stores.near(hand.position, hand.traits.reach) if budget else ():
            stacks = self._stores.withdraw(depot, budget, resources)
            hand.load.add(stacks)
            budget -= units(stacks)
            morsels += [Morsel(tick, depot.center, stack.resource) for stack in stacks]
            if stacks and depot.is_pile and not depot.load:
                self._stores.remove(depot)
            if not budget:
                break
        hand.morsels += morsels[:_MORSELS_PER_TICK]

    def suck_cells(self, tick: int, hand: HandState) -> None:
        grid, materials = self._grid, self._grid.materials
        wanted = self._not_gas.copy()
        if hand.only is not None:
            wanted[:] = False
            if hand.only in materials:
                wanted[materials[hand.only].id] = True
        if hand.pouring and hand.pouring in materials:
            wanted[materials[hand.pouring].id] = False
        budget = _room(hand, hand.traits.cell_budget)
        search = hand.id, wanted.tobytes()
        if not budget or self._is_futile(search, hand):
            return
        taken = grid.kernels.hand.suck(grid.cells, *self._circle(hand), wanted, budget)
        if not len(taken):
            self._note_futile(search, hand)
            return
        counts = enumerate(np.bincount(taken["material"]).tolist())
        hand.load.add(plain(materials[id_].name, count) for id_, count in counts if count)
        for x, y, id_ in taken[["x", "y", "material"]][-_MORSELS_PER_TICK:].tolist():
            start = self._grid.in_world((x / SUBCELLS, y / SUBCELLS))
            hand.morsels.append(Morsel(tick, start, materials[id_].name))

    def pour_cells(self, tick: int, hand: HandState) -> None:
        """What finds no free cell stays in the hand. It stops when none is left."""
        grid, name = self._grid, hand.pouring
        left = hand.load.amounts().get(name, 0) if name and name in grid.materials else 0
        if name and left and not self._is_futile((hand.id, None), hand):
            count, material = min(left, hand.traits.cell_budget), grid.materials[name].id
            poured = grid.kernels.hand.pour(grid.cells, tick, *self._circle(hand), material, count)
            left -= units(hand.load.take(poured, (name,)))
            if count and not poured:
                self._note_futile((hand.id, None), hand)
        if not left:
            hand.pouring = None

    def _is_futile(self, search: Hashable, hand: HandState) -> bool:
        """Whether the search last found nothing, and nothing in reach has changed since."""
        last = self._futile.pop(search, None)
        if last is None or last != self._surroundings(hand):
            return False
        self._futile[search] = last
        return True

    def _note_futile(self, search: Hashable, hand: HandState) -> None:
        if hand.traits.reach > TILE:  # A smaller circle is searched as quickly as it is checked.
            if len(self._futile) >= _FUTILE_SEARCHES_KEPT:
                self._futile.clear()
            self._futile[search] = self._surroundings(hand)

    def _surroundings(self, hand: HandState) -> object:
        x, y, reach = circle = self._circle(hand)
        tiles = tiles_under(x - reach, y - reach, 2 * reach + 1, 2 * reach + 1)
        return circle, self._grid.changes.counts(tiles).tobytes()

    def _circle(self, hand: HandState) -> tuple[int, int, int]:
        x, y = (min(max(math.floor(v), -1), MAX_SIDE) for v in self._grid.in_window(hand.position))
        return x, y, int(hand.traits.reach)


def _room(hand: HandState, budget: int) -> int:
    capacity = MAX_UNITS if hand.traits.capacity is None else hand.traits.capacity
    return max(min(budget, capacity - hand.load.total), 0)
