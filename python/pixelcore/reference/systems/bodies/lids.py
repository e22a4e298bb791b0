"""Bodies that close a shaft over liquid: the twin of cpp/bodies/lids.cpp.

No liquid lies beside a lid to tell of a level, and none can get past it, so it rests on the liquid
as on a floor, whatever it weighs or carries.
"""

from collections import deque
from itertools import count
from typing import Any, NamedTuple

from pixelcore.core.grid.planes import BODY, FLUID, RESTING, TERRAIN
from pixelcore.reference.core.cells import Cell, Cells, Spot
from pixelcore.reference.systems.bodies.body_arrays import is_ground
from pixelcore.reference.systems.bodies.placement import placement
from pixelcore.reference.systems.bodies.poses import TICKS_PER_SECOND, bounded, velocity_of

LEAST_LOOKAHEAD = 4
LONGEST_FALL = 128  # Cells in a tick.
SIDES = ((0, -1), (-1, 0), (1, 0), (0, 1))
UNEVENNESS = 2  # Rows by which a level can be misread: one under the lid, and one at the vent.


class Seal(NamedTuple):
    """A row of a body's cells, from `left` up to `right`. Its lowest cells end at `bottom`."""

    left: int
    right: int
    y: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left


class Lid(NamedTuple):
    seal: Seal
    seat: int  # The row of the world that stops it.
    thrust: int  # The upward push of liquid that stands higher elsewhere, as density.
    density: int  # Of the liquid under it.


class Vent(NamedTuple):
    """A place where the liquid under a lid has room to rise."""

    spot: Spot
    pressure: int  # At the lid's bottom, as the sum of the densities of a column.


def is_liquid(cells: Cells, cell: Cell) -> bool:
    return bool(cell.motion & FLUID) and cell.rank > cells.top_gas_rank


def closes_shaft(cells: Cells, body: Any, seal: Seal) -> bool:
    """Whether the row is unbroken and meets a wall at each end."""
    if not all(_is_blocked(cells, x, seal.y) for x in (seal.left - 1, seal.right)):
        return False
    if (cells.rank[seal.y, seal.left : seal.right] < TERRAIN).any():
        return False
    # Bodies in a heap touch all over. They are walls only to one that lies square between them.
    place = placement(body)
    square = seal.y + 1 == seal.bottom and not (place.cos and place.sin)
    return _is_between_ground(cells, seal) or square


def sound_lid(cells: Cells, body: Any, seal: Seal) -> Lid | None:
    """The lid can sink by as many rows as the gas under it would fill."""
    fall = bounded(velocity_of(body).vy / TICKS_PER_SECOND, LONGEST_FALL)
    end = seal.bottom + LEAST_LOOKAHEAD + 2 * max(int(fall), 0)
    gas, liquid = _look_under(cells, seal, end)
    if not liquid:
        # Liquid can drain faster than a lid falls, and the lid must not jam meanwhile.
        stays = body["lid"] and _is_between_ground(cells, seal)
        return Lid(seal, cells.top + end, thrust=0, density=0) if stays else None
    start = max(liquid, key=lambda spot: spot[1])
    density, gap, thrust = _density(cells, *start), gas // seal.width, 0
    if vent := _find_vent(cells, seal, end, start):
        if not _is_between_ground(cells, seal):
            return None
        bodies, loose = _weigh_pile(cells, seal)
        push = vent.pressure * seal.width
        if gap <= 1:
            thrust = max(push - loose, 0)
        # The lid gives way by a row only if the liquid that this drives up would not lift it again.
        rows = UNEVENNESS + seal.width // _width_of(cells, vent.spot)
        if bodies + loose > push + rows * density * seal.width:
            gap = max(gap, 1)
    seat = cells.top + seal.bottom + gap
    # A hard landing drives a lid past its seat. It must come back up, or each would leave it lower.
    if body["lid"] and not gap and body["seat"] > cells.top + body["motion"][1] + 0.5:
        seat = min(seat, int(body["seat"]))
    return Lid(seal, seat, thrust, density)


def _density(cells: Cells, x: int, y: int) -> int:
    density: int = cells.rule[cells.get(x, y).material].density
    return density


def _is_blocked(cells: Cells, x: int, y: int) -> bool:
    return cells.rank_at(x, y) == BODY or is_ground(cells, x, y)


def _is_between_ground(cells: Cells, seal: Seal) -> bool:
    return all(is_ground(cells, x, seal.y) for x in (seal.left - 1, seal.right))


def _look_under(cells: Cells, seal: Seal, end: int) -> tuple[int, list[Spot]]:
    """The cells of gas under a seal, and the first liquid in each column that has any."""
    gas, liquid = 0, []
    for x in range(seal.left, seal.right):
        for y in range(seal.y + 1, end):
            if is_ground(cells, x, y):
                break
            if is_liquid(cells, cells.get(x, y)):
                liquid.append((x, y))
                break
            gas += cells.rank_at(x, y) <= cells.top_gas_rank
    return gas, liquid


def _find_vent(cells: Cells, seal: Seal, end: int, start: Spot) -> Vent | None:
    """The nearest vent, other than the gas under the lid itself, which ends at row `end`."""
    queue = deque([Vent(start, (seal.bottom - start[1]) * _density(cells, *start))])
    seen = {start}
    while queue:
        (x, y), pressure = here = queue.popleft()
        under_lid = seal.left <= x < seal.right and seal.y < y <= end
        if not under_lid and cells.rank_at(x, y - 1) <= cells.top_gas_rank:
            return here
        for dx, dy in SIDES:
            spot = x + dx, y + dy
            cell = cells.get(*spot)
            if spot not in seen and is_liquid(cells, cell) and cell.motion & RESTING:
                seen.add(spot)
                queue.append(Vent(spot, pressure - dy * _density(cells, x, min(y, y + dy))))
    return None


def _width_of(cells: Cells, vent: Spot) -> int:
    x, y = vent
    left, right = (next(n for n in count(x, step) if _is_blocked(cells, n, y)) for step in (-1, 1))
    return right - left - 1


def _weigh_pile(cells: Cells, seal: Seal) -> tuple[int, int]:
    """Sums of the density of the bodies, and of the loose matter, that are piled on the liquid."""
    bodies = loose = 0
    for x in range(seal.left, seal.right):
        y = seal.y
        while cells.rank_at(x, y + 1) == BODY and y + 1 < seal.bottom:
            y += 1
        while (rank := cells.rank_at(x, y)) > cells.top_gas_rank and rank != TERRAIN:
            if rank == BODY:
                bodies += _density(cells, x, y)
            else:
                loose += _density(cells, x, y)
            y -= 1
    return bodies, loose
