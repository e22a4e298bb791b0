"""Finds room for what a moving body pushes aside: the twin of cpp/bodies/displace.cpp.

A step is at most one cell long. So the cells that held loose matter before it are connected only on
one side of the body's walls, and a search that stays among them never crosses a wall.
"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pixelcore.core.grid.grains import SUBCELLS
from pixelcore.core.grid.planes import FLUID, RESTING, TERRAIN
from pixelcore.reference.core.cells import Cell, Cells, Spot
from pixelcore.reference.core.dice import HALF_WORD_BITS, Purpose, pick
from pixelcore.reference.core.grains import Grain, grain_of
from pixelcore.reference.systems.bodies.body_arrays import (
    BodyArrays,
    Box,
    beside,
    cell_box,
    is_air,
    is_blocked,
    is_fixed,
)
from pixelcore.reference.systems.bodies.placement import Placement
from pixelcore.reference.systems.bodies.poses import (
    TICKS_PER_SECOND,
    bounded,
    pose_of,
    velocity_of,
)

SEARCH_MARGIN = 4  # How far around a body displaced matter looks for room.
TALLEST_LOAD = 64  # The most cells of powder that ride on one cell of a body.
SPLASH_SPEED, FASTEST_SPLASH = 70, 600  # In cells a second.
# A splash leaves with a random share of the body's speed.
OUTWARD_SHARES, OUTWARD_WHOLE = range(8, 72), 192
UPWARD_SHARES, UPWARD_WHOLE = range(32, 96), 128


class Rider(NamedTuple):
    """A cell of powder that a body carries."""

    cell: Cell
    start: Spot
    end: Spot


class Displaced(NamedTuple):
    """A cell that has been pushed out of the grid, and where it was."""

    cell: Cell
    spot: Spot


@dataclass
class Pool:
    """A stretch of connected matter, and the free cells along its edge."""

    vacated: list[Spot] = field(default_factory=list)  # Those that the body has just left.
    open: list[Spot] = field(default_factory=list)  # All the others.
    displaced: int = 0  # How many cells need room.
    used: int = 0  # How many free cells have been tried.
    outlet: Spot | None = None  # Its first cell that is not under the body.


class Displacer:
    """The loose matter that one step of one body disturbs."""

    def __init__(
        self, cells: Cells, arrays: BodyArrays, tick: int, held: list[Grain], thrown: list[Grain]
    ) -> None:
        self.cells, self.arrays, self.held, self.thrown = cells, arrays, held, thrown
        self.dice = cells.dice(tick, Purpose.DISPLACE)
        self.riders: list[Rider] = []
        self.displaced: list[Displaced] = []
        self.vacated: set[Spot] = set()
        self.area = arrays.window

    def pick_up_riders(self, body: Any, before: Placement, after: Placement) -> None:
        """Takes the loose powder on top of a body off the grid, to move it with the pixel below."""
        for x, y, pixel in self.arrays.owned(body):
            moves = zip(before.cover_of(pixel), after.cover_of(pixel), strict=True)
            dx, dy = (max(-1, min(end - start, 1)) for start, end in moves)
            for up in range(y - 1, y - 1 - TALLEST_LOAD, -1):
                cell = self.cells.get(x, up)
                if not (dx or dy) or cell.rank >= TERRAIN or cell.motion & (FLUID | RESTING):
                    break
                self.riders.append(Rider(cell, (x, up), (x + dx, up + dy)))
                self.cells.put(x, up, self.cells.air)
                self.vacated.add((x, up))

    def displace(self, spot: Spot) -> None:
        self.displaced.append(Displaced(self.cells.get(*spot), spot))

    def hold_all(self, *, seeped: bool) -> None:
        """Sends all that was displaced to the reserve.

        If the body was there before, the matter had seeped into its wall, and rejoins its like.
        """
        cells = self.cells
        for cell, spot in self.displaced:
            like = [
                other
                for other in beside(spot)
                if not is_fixed(cells, *other) and cells.get(*other).material == cell.material
            ]
            self.held.append(grain_of(cell, *(like[-1] if seeped and like else spot)))

    def settle(self, body: Any, box: Box) -> None:
        """Sets the riders down, then puts each displaced cell at the edge of its own pool.

        Gas goes apart from the rest, or water would climb through smoke.
        """
        self._set_down_riders()
        for _, spot in self.displaced:
            box = box.joined(cell_box(*spot))
        self.area = box.grown(SEARCH_MARGIN, SEARCH_MARGIN).within(self.arrays.window)
        for gas in (False, True):
            matter = [d for d in self.displaced if (d.cell.rank <= self.cells.top_gas_rank) == gas]
            covered = {spot for _, spot in matter}
            pools: dict[Spot, Pool] = {}
            for _, spot in matter:
                if spot not in pools:
                    self._explore(spot, covered, pools, gas)
                pools[spot].displaced += 1
            for cell, spot in matter:
                self._place(body, cell, spot, pools[spot], gas)

    def _set_down_riders(self) -> None:
        """A rider moves on into air, or else stays, or else displaces what is in its way."""
        cells, left = self.cells, []

        def can_go(start: Spot, end: Spot) -> bool:
            corners = cells.rank_at(end[0], start[1]), cells.rank_at(start[0], end[1])
            return not is_blocked(cells, *end) and corners != (TERRAIN, TERRAIN)

        for cell, start, end in self.riders:
            if can_go(start, end) and is_air(cells, *end):
                cells.put(*end, cell)
            else:
                left.append(Rider(cell, start, end))
        for cell, start, end in left:
            if is_air(cells, *start):
                cells.put(*start, cell)
            elif can_go(start, end) and not is_air(cells, *end):
                self.displace(end)
                cells.put(*end, cell)
            else:
                self.displaced.append(Displaced(cell, start))

    def _holds(self, spot: Spot, gas: bool) -> bool:
        """Whether a cell holds loose matter of this sort: gas, or anything but gas."""
        cells = self.cells
        loose = not is_air(cells, *spot) and not is_blocked(cells, *spot)
        return loose and (cells.rank_at(*spot) <= cells.top_gas_rank) == gas

    def _beside(self, spot: Spot) -> list[Spot]:
        return [other for other in beside(spot) if self.area.contains(*other)]

    def _explore(self, start: Spot, covered: set[Spot], pools: dict[Spot, Pool], gas: bool) -> None:
        """Floods one pool from a displaced cell, and lists the air along its edge."""
        pool = pools[start] = Pool()
        queue, edge, met = [start], set[Spot](), 1
        for spot in queue:
            # Gas has no level to keep, so the nearest room will do.
            if gas and len(edge) >= met:
                break
            under_body = is_fixed(self.cells, *spot)
            if not under_body and pool.outlet is None:
                pool.outlet = spot
            for other in self._beside(spot):
                # Behind a wall one cell thick, a vacated cell lies right beside a covered one.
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
            # Lowest first, or a load would pile up against the wall that pushes it.
            pool.open.sort(key=lambda spot: -spot[1])

    def _place(self, body: Any, cell: Cell, origin: Spot, pool: Pool, gas: bool) -> None:
        """Puts a cell in its pool's next free cell. Without room it splashes, or is held."""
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
        """Throws half of what a fast body drives to the surface, up and away. Says if it did."""
        velocity = velocity_of(body)
        vx, vy = bounded(velocity.vx, FASTEST_SPLASH), bounded(velocity.vy, FASTEST_SPLASH)
        speed, draw = max(vy, abs(vx) / 2 + min(vy, 0)), self.dice.bits(*origin)
        if speed < SPLASH_SPEED or not pool.open or draw % 2:
            return False
        x, y = pool.open[(draw >> HALF_WORD_BITS) % len(pool.open)]
        y -= is_air(self.cells, x, y - 1)
        pace = int(speed * SUBCELLS / TICKS_PER_SECOND)
        outward = pace * pick(draw, OUTWARD_SHARES, byte=1) // OUTWARD_WHOLE
        upward = pace * pick(draw, UPWARD_SHARES, byte=2) // UPWARD_WHOLE
        self.thrown.append(
            grain_of(cell, x, y, -outward if x < pose_of(body).x else outward, -upward)
        )
        return True
