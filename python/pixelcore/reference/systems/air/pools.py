"""Moves liquid into and out of pockets: the twin of cpp/air/pools.cpp."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.air import pressure_of
from pixelcore.core.grid.field import Records
from pixelcore.core.grid.planes import FLUID, RESTING, SPEED, TERRAIN
from pixelcore.core.materials.airborne import CELL_OF_GAS
from pixelcore.reference.core.cells import SIDES, Cells, Spot, spot_array, spots
from pixelcore.reference.systems.air.pockets import OUTSIDE, pocket_map
from pixelcore.reference.systems.geometry import components

_FASTEST_IN_POOL = 8  # Liquid that falls faster is no part of a pool.
# With more liquid than this over it, or beside it, gas is not trapped but on its way out.
_WIDEST_HOLE, _TALLEST_FACE = 8, 24
_LEAST_BUBBLE_SIDES = 6  # A plug of gas in a pipe has fewer cells of liquid beside it.
_LEAST_HEADROOM = 3  # Less gas than this over a pool, and in no pocket, is a bubble.
_LONGEST_LOOK = 64  # For air, over a cell of other gas that liquid needs.
_TOP, _SIDE, _HOLE = -1, 0, 1


class Contact(NamedTuple):
    liquid: Spot
    gas: Spot

    @property
    def kind(self) -> int:
        return self.gas[1] - self.liquid[1]


Shore = list[Contact]  # Where a pool meets one pocket, or the outside.


def balance(
    cells: Cells, pockets: Records, runs: Records, moving: bool
) -> tuple[NDArray[np.int32], bool]:
    """Gives the gas to hold, and whether liquid moved."""
    pools = _Pools(cells, pockets)
    for shores in _shores_of_pools(cells, runs) if len(runs) else []:
        pools.settle(shores, moving)
    return spot_array(pools.film), pools.moved


def _of_kind(shore: Shore, *kinds: int) -> Shore:
    return [contact for contact in shore if contact.kind in kinds]


def _shores_of_pools(cells: Cells, runs: Records) -> list[dict[int, Shore]]:
    gas, pockets = cells.rank <= cells.top_gas_rank, pocket_map(cells, runs)
    steady = (cells.motion & RESTING > 0) | (cells.motion & SPEED <= _FASTEST_IN_POOL)
    liquid = ~gas & (cells.motion >= FLUID) & steady
    labels = components(liquid.view(np.uint8))[0]
    pools: dict[int, dict[int, Shore]] = {n: {} for n in dict.fromkeys(labels[liquid].tolist())}
    beside_gas = [cells.shifted("rank", *side) <= cells.top_gas_rank for side in SIDES]
    for x, y in spots(liquid & np.any(beside_gas, axis=0)):
        for (dx, dy), meets in zip(SIDES, beside_gas, strict=True):
            if not meets[y, x]:
                continue
            pocket = int(pockets[y + dy, x + dx])
            if pocket != OUTSIDE or (dy == _TOP and gas[max(y - _LEAST_HEADROOM, 0) : y, x].all()):
                contact = Contact((x, y), (x + dx, y + dy))
                pools[labels[y, x]].setdefault(pocket, []).append(contact)
    return [dict(sorted(shores.items())) for shores in pools.values()]


class _Pools:
    def __init__(self, cells: Cells, pockets: Records) -> None:
        self._cells, self._pockets = cells, pockets
        self._volumes = dict(enumerate(pockets["volume"].tolist())) | {OUTSIDE: 0}
        self.film: list[Spot] = []
        self.moved = False

    def settle(self, shores: dict[int, Shore], moving: bool) -> None:
        """The outside, or else the largest pocket over the pool, is left to the liquid's rules."""
        above = [pocket for pocket, shore in shores.items() if _of_kind(shore, _TOP)]
        if not above:
            return
        main = OUTSIDE if OUTSIDE in above else max(above, key=self._pockets["volume"].item)
        for pocket, shore in shores.items():
            if pocket == main:
                continue
            holes, sides = _of_kind(shore, _HOLE), _of_kind(shore, _SIDE)
            # A free bubble has as much liquid over it as under it.
            covered = len(holes) > len(_of_kind(shore, _TOP)) // 2
            bubble = covered and len(sides) >= _LEAST_BUBBLE_SIDES
            if not bubble and len(holes) <= _WIDEST_HOLE and len(sides) <= _TALLEST_FACE:
                self.film += [contact.gas for contact in shore if not self._lets_in(contact)]
                if moving:
                    self._exchange(pocket, shore, main, _of_kind(shores[main], _TOP))
                    self._leak(pocket, holes)
            elif moving:
                record = self._pockets[pocket]
                record["air"] = record["lasting"] * CELL_OF_GAS
                record["vapour"] = (record["volume"] - record["lasting"]) * CELL_OF_GAS

    def _lets_in(self, contact: Contact) -> bool:
        """Whether a drop or a grain is on its way into the pool there."""
        (x, y), cells = contact.gas, self._cells
        return contact.kind != _HOLE and cells.top_gas_rank < cells.rank_at(x, y - 1) < TERRAIN

    def _pressure(self, pocket: int, growth: int) -> int:
        if pocket == OUTSIDE:
            return 0
        return int(pressure_of(self._pockets[pocket], self._volumes[pocket] + growth))

    def _is_gas(self, x: int, y: int) -> bool:
        return self._cells.rank_at(x, y) <= self._cells.top_gas_rank

    def _is_liquid(self, x: int, y: int) -> bool:
        return self._cells.get(x, y).motion >= FLUID and not self._is_gas(x, y)

    def _swap(self, first: Spot, second: Spot) -> None:
        self._cells.swap(first, second)
        self.moved = True

    def _make_room(self, x: int, y: int) -> bool:
        """Other gas must stay on its own side, so it first trades places with air above it."""
        for row in range(y, y - _LONGEST_LOOK, -1):
            if not self._is_gas(x, row):
                break
            if self._cells.rank_at(x, row) == self._cells.air_rank:
                if row != y:
                    self._swap((x, row), (x, y))
                return True
        return False

    def _pour(
        self, source: int, giving: Shore, to: int, taking: Shore, worth: Callable[[int, int], bool]
    ) -> None:
        """Pairs the highest givers with the lowest takers, while their rows are `worth` it."""
        givers = [contact.liquid for contact in reversed(giving)]
        for taker in sorted((contact.gas for contact in taking), key=lambda spot: -spot[1]):
            while givers and not self._is_liquid(*givers[-1]):
                givers.pop()
            if not (givers and worth(givers[-1][1], taker[1])):
                return
            if self._make_room(*taker):
                self._swap(givers.pop(), taker)
                self._volumes[source] += 1
                self._volumes[to] -= 1

    def _exchange(self, pocket: int, shore: Shore, main: int, tops: Shore) -> None:
        """Waves come and go, so the pocket is weighed against the mean level of the main shore."""
        own, cells = _of_kind(shore, _TOP, _SIDE), self._cells
        density: int = cells.rule[cells.get(*shore[-1].liquid).material].density
        level = sum(contact.liquid[1] for contact in tops) * density // len(tops)

        def surplus(growth: int, row: int) -> int:
            """What is left of the pocket's pressure at a row, once it has grown by so much."""
            difference = self._pressure(pocket, growth) - self._pressure(main, -growth)
            return difference - (row * density - level)

        self._pour(pocket, own, main, tops, lambda giver, _: surplus(1, giver + 2) > 0)
        self._pour(main, tops, pocket, own, lambda _, taker: surplus(-1, taker - 1) < 0)
        self._pour(pocket, own, pocket, own, lambda giver, taker: giver < taker)

    def _leak(self, pocket: int, holes: Shore) -> None:
        """Through each hole a bubble leaves, and liquid takes the place of the lowest gas below."""
        record = self._pockets[pocket]
        for (x, y), under in holes:
            if not (self._is_liquid(x, y) and self._is_gas(*under)):
                continue
            bubble, lowest = (x, y - self._is_liquid(x, y - 1)), y + 1
            while self._is_gas(x, lowest + 1):
                lowest += 1
            self._swap(bubble, (x, lowest))
            volume = max(self._volumes[pocket], 1)
            self._volumes[pocket] -= 1
            record["air"] -= record["air"] // volume
            # Other gas takes its share of the vapour along, when the pocket is next counted.
            if self._cells.rank_at(*bubble) == self._cells.air_rank:
                record["vapour"] -= record["vapour"] // volume
