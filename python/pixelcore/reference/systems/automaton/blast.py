"""Explosions: the twin of cpp/automaton/blast.cpp.

They come in steps, so that bodies can give up their broken pixels before those are thrown. No
matter is destroyed: what breaks is thrown.
"""

from math import isqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.body_cells import BodyCells
from pixelcore.core.grid.grains import GRAIN, GrainArray
from pixelcore.core.grid.planes import AIR, TERRAIN
from pixelcore.core.materials.rules import Trait
from pixelcore.reference.core.body_cells import inert_cells
from pixelcore.reference.core.cells import SIDES, Cells, Spot, spot_array, toward_zero
from pixelcore.reference.core.dice import Purpose, pick
from pixelcore.reference.core.grains import grain_of
from pixelcore.reference.core.grid import cuts_beside_terrain
from pixelcore.reference.systems.automaton.transmute import Transmuter

_CRITICAL_REACH = 2  # Explosive this near a fuse counts towards its critical mass.
_CHARGE_REACH = 5  # Explosive this near a fuse goes off with it.
_BLAST_PER_CELL = 16  # A rule's `blast` counts sixteenths of a cell.
_CENTRE = 1024  # The nearness at a blast's centre. It is 0 at the radius.

# A ray's strength is on the scale of hardness, where 1000 never breaks.
_BASE_STRENGTH, _STRENGTH_PER_RADIUS, _MOST_STRENGTH = 720, 2, 900
_LEAST_RESISTANCE = 30
_LIGHTING_DRAWS = 2**64 // 8  # A draw below this lights fuel: one in eight.

# The speed of debris, in subcells a tick.
_BASE_SPEED, _SPEED_PER_RADIUS, _MOST_SPEED = 640, 24, 2560
_RIM_PUSH = _CENTRE // 2  # Added to the nearness, so that the rim gets a third of the speed.
_SPEED_SHARES = range(64, 128)  # Each grain gets from half to nearly all of its speed.
_JITTERS = range(256)
# Debris gets 5/8 of its speed upward, or a crater would fill itself again.
_UPWARD_EIGHTHS, _EIGHTHS = 5, 8

# Air turns to flame where its nearness is above one of these, picked at random.
_FIREBALL_EDGES = range(640, 640 + 512)

Spots = NDArray[np.int32]


class Blast(NamedTuple):
    x: int
    y: int
    radius: int


def aim(cells: Cells, x: float, y: float, radius: float) -> tuple[int, int, int] | None:
    """A blast in whole cells, if it can reach the window."""
    near = -radius <= x <= cells.width + radius and -radius <= y <= cells.height + radius
    return (int(x // 1), int(y // 1), max(round(radius), 1)) if near and radius else None


def detonate(cells: Cells, bodies: BodyCells, tick: int, fuses: Spots) -> tuple[list[Blast], Spots]:
    """Sets off each fuse that has enough of its explosive around it. Gives blasts and cuts.

    The explosive that is joined to the fuse turns to flame, and the radius grows with the square
    root of its amount.
    """
    transmute, live = Transmuter(cells, tick), ~inert_cells(cells, bodies)
    blasts = []
    for x, y in fuses.tolist():
        explosive = cells.get(x, y).material
        rule = cells.rule[explosive]
        around = np.s_[
            max(y - _CRITICAL_REACH, 0) : y + _CRITICAL_REACH + 1,
            max(x - _CRITICAL_REACH, 0) : x + _CRITICAL_REACH + 1,
        ]
        mass = np.count_nonzero((cells.material[around] == explosive) & live[around])
        if not rule.blast or mass < rule.critical_mass:
            continue
        flame = AIR if rule.flame == explosive else rule.flame
        charge = [(x, y)]
        transmute((x, y), flame)
        for column, row in charge:
            for to in ((column + dx, row + dy) for dx, dy in SIDES):
                near = max(abs(to[0] - x), abs(to[1] - y)) <= _CHARGE_REACH
                if near and cells.get(*to).material == explosive and live[to[1], to[0]]:
                    transmute(to, flame)
                    charge.append(to)
        blasts.append(Blast(x, y, isqrt(len(charge) * rule.blast**2) // _BLAST_PER_CELL + 1))
    return blasts, transmute.cuts()


def shatter(cells: Cells, tick: int, x: int, y: int, radius: int) -> tuple[Spots, Spots]:
    """Loosens the solids that a blast breaks and lights fuel that it touches, but moves nothing.

    Gives the cells that it went through, and the cuts.
    """
    dice = cells.dice(tick, Purpose.BLAST)
    exposed = _cast_rays(cells, Blast(x, y, radius))
    reached, cuts = [], []
    for spot in sorted(exposed, key=lambda spot: spot[::-1]):
        cell = cells.get(*spot)
        rule = cells.rule[cell.material]
        if rule.traits & Trait.FUEL and (rule.blast or dice.bits(*spot) < _LIGHTING_DRAWS):
            cell = cell._replace(heat=max(cell.heat, rule.burn_heat))
        # An explosive stays where it is, to go off in its turn.
        if exposed[spot] and not rule.blast:
            if cell.rank == TERRAIN:
                cuts.append(spot)
            if cell.rank >= TERRAIN:
                cell = cells.movable(cell.material, cell.look, cell.heat)
            reached.append(spot)
        cells.put(*spot, cell)
    return spot_array(reached), cuts_beside_terrain(cells, cuts)


def scatter(cells: Cells, tick: int, x: int, y: int, radius: int, reached: Spots) -> GrainArray:
    """Throws the loose matter that a blast reached outward and up, and leaves a fireball."""
    dice, transmute = cells.dice(tick, Purpose.BLAST), Transmuter(cells, tick)
    top_speed = min(_BASE_SPEED + _SPEED_PER_RADIUS * radius, _MOST_SPEED)
    debris = []
    for column, row in reached.tolist():
        cell, draw = cells.get(column, row), dice.bits(column, row)
        near = _nearness(Blast(x, y, radius), column, row)
        if cells.top_gas_rank < cell.rank < TERRAIN:
            dx, dy = column - x, row - y
            distance = isqrt(dx * dx + dy * dy) + 1
            speed = top_speed * (near + _RIM_PUSH) // (_CENTRE + _RIM_PUSH)
            speed = speed * pick(draw, _SPEED_SHARES, byte=0) // _SPEED_SHARES.stop
            jitter = pick(draw, _JITTERS, byte=1) - pick(draw, _JITTERS, byte=2)
            vx = toward_zero(speed * dx, distance) + jitter
            vy = toward_zero(speed * dy, 2 * distance) - speed * _UPWARD_EIGHTHS // _EIGHTHS
            debris.append(grain_of(cell, column, row, vx, vy))
            cells.put(column, row, cells.air)
        in_fireball = near > pick(draw, _FIREBALL_EDGES, byte=3)
        if in_fireball and cells.rank_at(column, row) == cells.air_rank:
            transmute.release((column, row), cells.rules.blast_flame)
    return np.array(debris, GRAIN)


def _nearness(blast: Blast, x: int, y: int) -> int:
    """From `_CENTRE` down to 0 at the radius, and nearly full for the first half of the way."""
    squared = (x - blast.x) ** 2 + (y - blast.y) ** 2
    if max(abs(x - blast.x), abs(y - blast.y)) > blast.radius:
        return 0
    return _CENTRE - min(squared * _CENTRE // (blast.radius**2 + 1), _CENTRE) ** 2 // _CENTRE


def _cast_rays(cells: Cells, blast: Blast) -> dict[Spot, bool]:
    """The cells that a ray touched, and whether one went through.

    Rays run from the centre to each cell on the rim of the blast's box. A ray weakens with distance
    and with what it has passed, and ends at the first solid that is too hard for it.
    """

    def nearest(x: int, y: int) -> Spot:
        return min(max(x, 0), cells.width - 1), min(max(y, 0), cells.height - 1)

    x, y, radius = blast
    strength = min(_BASE_STRENGTH + _STRENGTH_PER_RADIUS * radius, _MOST_STRENGTH)
    (left, top), (right, bottom) = nearest(x - radius, y - radius), nearest(x + radius, y + radius)
    rim = [(column, row) for column in range(left, right + 1) for row in (top, bottom)]
    rim += [(column, row) for row in range(top, bottom + 1) for column in (left, right)]
    exposed: dict[Spot, bool] = {}
    for end in rim:
        resistance = 0
        for spot in _ray(nearest(x, y), end):
            power = strength * _nearness(blast, *spot) // _CENTRE - resistance // radius
            if power <= 0:
                break
            cell = cells.get(*spot)
            hardness = cells.rule[cell.material].hardness
            if cell.rank >= TERRAIN and power <= hardness:
                exposed.setdefault(spot, False)
                break
            exposed[spot] = True
            if cell.rank > cells.top_gas_rank:
                resistance += max(hardness, _LEAST_RESISTANCE)
    return exposed


def _ray(start: Spot, end: Spot) -> list[Spot]:
    """The cells along a line, with no diagonal step, so that a diagonal wall stops it."""
    across, down = abs(end[0] - start[0]), abs(end[1] - start[1])
    path = [start]
    while path[-1] != end:
        x, y = path[-1]
        if not down or (2 * abs(x - start[0]) + 1) * down < (2 * abs(y - start[1]) + 1) * across:
            path.append((x + (1 if end[0] > start[0] else -1), y))
        else:
            path.append((x, y + (1 if end[1] > start[1] else -1)))
    return path
