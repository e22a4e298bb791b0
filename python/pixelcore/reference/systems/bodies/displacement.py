"""The twin of cpp/bodies/displace.cpp."""

from dataclasses import dataclass, field
from typing import Any

from pixelcore.core.grid.grains import SUBCELLS
from pixelcore.core.grid.planes import FLUID, RESTING, TERRAIN
from pixelcore.reference.core.cells import SIDES, Cell, Cells, Spot
from pixelcore.reference.core.dice import Purpose
from pixelcore.reference.core.grains import grain_of
from pixelcore.reference.systems.bodies.body_arrays import (
    BodyArrays,
    Box,
    Grains,
    cell_box,
    is_air,
    is_blocked,
    is_fixed,
)
from pixelcore.reference.systems.bodies.placement import Placement, bounded

SEARCH_MARGIN = 4
TALLEST_LOAD = 64
SPLASH_SPEED, FASTEST_SPLASH = 70, 600


@dataclass
class Pool:
    """A stretch of connected matter, and the free cells along its edge."""

    vacated: list[Spot] = field(default_factory=list)
    open: list[Spot] = field(default_factory=list)
    displaced: int = 0
    used: int = 0
    outlet: Spot | None = None


class Wake:
    """The loose matter that one step of one body disturbs."""

    def __init__(
        self, cells: Cells, arrays: BodyArrays, tick: int, held: Grains, thrown: Grains
    ) -> None:
        self.cells, self.arrays, self.held, self.thrown = cells, arrays, held, thrown
        self.dice = cells.dice(tick, Purpose.DISPLACE)
        self.riders: list[tuple[Cell, Spot, Spot]] = []
        self.displaced: list[tuple[Cell, Spot]] = []
        self.vacated: set[Spot] = set()
        self.area = arrays.window

    def lift_riders(self, body: Any, before: Placement, after: Placement) -> None:
        for x, y, pixel in self.arrays.owned(body):
            moves = zip(before.cover_of(pixel), after.cover_of(pixel), strict=True)
            dx, dy = (max(-1, min(end - start, 1)) for start, end in moves)
            for up in range(y - 1, y - 1 - TALLEST_LOAD, -1):
                cell = self.cells.get(x, up)
                if not (dx or dy) or cell.rank >= TERRAIN or cell.motion & (FLUID | RESTING):
                    break
                self.riders.append((cell, (x, up), (x + dx, up + dy)))
                self.cells.put(x, up, self.cells.air)
                self.vacated.add((x, up))

    def displace(self, spot: Spot) -> None:
        self.displaced.append((self.cells.get(*spot), spot))

    def hold_all(self) -> None:
        self.held += [grain_of(cell, *spot) for cell, spot in self.displaced]

    def settle(self, body: Any, box: Box) -> None:
        self._set_down_riders()
        for _, spot in self.displaced:
            box = box.joined(cell_box(*spot))
        self.area = box.grown(SEARCH_MARGIN, SEARCH_MARGIN).within(self.arrays.window)
        for gas in (False, True):
            kind = [d for d in self.displaced if (d[0].rank <= self.cells.top_gas_rank) == gas]
            covered = {spot for _, spot in kind}
            pools: dict[Spot, Pool] = {}
            for _, spot in kind:
                if spot not in pools:
                    self._explore(spot, covered, pools, gas)
                pools[spot].displaced += 1
            for cell, spot in kind:
                self._place(body, cell, spot, pools[spot], gas)

    def _set_down_riders(self) -> None:
        cells, left = self.cells, []

        def can_go(start: Spot, end: Spot) -> bool:
            corners = cells.rank_at(end[0], start[1]), cells.rank_at(start[0], end[1])
            return not is_blocked(cells, *end) and corners != (TERRAIN, TERRAIN)

        for cell, start, end in self.riders:
            if can_go(start, end) and is_air(cells, *end):
                cells.put(*end, cell)
            else:
                left.append((cell, start, end))
        for cell, start, end in left:
            if is_air(cells, *start):
                cells.put(*start, cell)
            elif can_go(start, end) and not is_air(cells, *end):
                self.displace(end)
                cells.put(*end, cell)
            else:
                self.displaced.append((cell, start))

    def _holds(self, spot: Spot, gas: bool) -> bool:
        cells = self.cells
        loose = not is_air(cells, *spot) and not is_blocked(cells, *spot)
        return loose and (cells.rank_at(*spot) <= cells.top_gas_rank) == gas

    def _beside(self, spot: Spot) -> list[Spot]:
        around = [(spot[0] + dx, spot[1] + dy) for dx, dy in SIDES]
        return [other for other in around if self.area.contains(*other)]

    def _explore(self, start: Spot, covered: set[Spot], pools: dict[Spot, Pool], gas: bool) -> None:
        pool = pools[start] = Pool()
        queue, edge, met = [start], set[Spot](), 1
        for spot in queue:
            if gas and len(edge) >= met:
                break
            under_body = is_fixed(self.cells, *spot)
            if not under_body and pool.outlet is None:
                pool.outlet = spot
            for other in self._beside(spot):
                behind_wall = under_body and other in self.vacated and other not in covered
                if other in pools or other in edge or behind_wall:
                    continue
                if other in covered or self._holds(other, gas):
                    pools[other] = pool
                    queue.append(other)
                    met += other in covered
                elif is_air(self.cells, *other):
                    (pool.vacated if other in self.vacated else pool.open).append(other)
                    edge.add(other)
        if not gas:
            pool.open.sort(key=lambda spot: -spot[1])

    def _place(self, body: Any, cell: Cell, origin: Spot, pool: Pool, gas: bool) -> None:
        overflows = not gas and pool.displaced > len(pool.vacated) + len(pool.open)
        if (
            overflows
            and pool.used >= len(pool.vacated)
            and self._splashes(body, cell, origin, pool)
        ):
            return
        for spot in (pool.vacated + pool.open)[pool.used :]:
            pool.used += 1
            if is_air(self.cells, *spot):
                self.cells.put(
                    *spot, cell._replace(motion=FLUID) if cell.motion & RESTING else cell
                )
                return
        near = [s for s in self._beside(origin) if self._holds(s, gas) and s not in self.vacated]
        self.held.append(grain_of(cell, *(near[-1] if near else pool.outlet or origin)))

    def _splashes(self, body: Any, cell: Cell, origin: Spot, pool: Pool) -> bool:
        vx, vy = (bounded(float(value), FASTEST_SPLASH) for value in body["motion"][4:6])
        speed, bits = max(vy, abs(vx) / 2 + min(vy, 0)), self.dice.bits(*origin)
        if speed < SPLASH_SPEED or not pool.open or bits & 1:
            return False
        x, y = pool.open[(bits >> 32) % len(pool.open)]
        y -= is_air(self.cells, x, y - 1)
        pace = int(speed * SUBCELLS / 60)
        outward = pace * (8 + (bits >> 8 & 63)) // 192
        upward = pace * (32 + (bits >> 16 & 63)) // 128
        self.thrown.append(
            grain_of(cell, x, y, -outward if x < body["motion"][0] else outward, -upward)
        )
        return True
