"""Moves the surface along the flow: the twin of cpp/fluids/surface.cpp.

Each cell near it takes the level that lay one tick upstream. Then, within each pool, the wet cells
with the lowest levels trade places with the dry ones with the highest.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from pixelcore.core.grid.field import BLOCK, FULL, PACE
from pixelcore.core.grid.grains import SUBCELLS
from pixelcore.core.grid.planes import TERRAIN
from pixelcore.reference.core.cells import DOWN, SIDES, Cell, Spot, toward_zero
from pixelcore.reference.systems.fluids.carrying import Carrier
from pixelcore.reference.systems.fluids.movers import Velocity
from pixelcore.reference.systems.fluids.patch import AT_REST, DRY, WALL, WET, Patch, square_groups
from pixelcore.reference.systems.fluids.stirring import PACE_PER_SUBCELL

_LEAST_GAIN = FULL // 6  # Two levels must differ by this much for a trade.
_COHESION = FULL // 8  # For a trade, each wet neighbour adds this to a level.
_SMOOTHING_SPEED = PACE // 4  # Below this the surface is smoothed less, and at rest not at all.
# Flow peels off a cliff above this speed, and loses this level for each further cell a tick.
_PEELING_SPEED, _PEELED_LEVEL = PACE // 8, 3 * FULL
_SPEED_PER_WEIGHT, _HEAVIEST_SITE, _FIRST_SHIFT = PACE // 8, 32, 1024
_DEEPEST_LAYER = 96  # How far a trade looks for the right liquid, under a layer of another.
_SPAN = 3  # Levels are averaged over this many cells each way.


@dataclass
class _Site:
    """A cell whose level may change. That runs past empty and full, further from the surface."""

    at: Spot
    pool: int
    level: int
    weight: int  # Its share of a pool's error of volume.
    way: Spot  # The side to which it flows.
    wet: bool


def move_surface(
    patch: Patch, carriers: dict[int, Carrier]
) -> tuple[list[tuple[int, int, int]], list[Spot]]:
    """Gives the new fractions, and the cells that are now the skin."""
    sites = _find_sites(patch)
    for pool, members in groupby(sites, lambda site: site.pool):
        _keep_volume(own := list(members))
        _trade_cells(patch, own, carriers.get(pool))
    excesses = [
        (*site.at, min(max(site.level, 0), FULL) - FULL * (patch.kind(*site.at) == WET))
        for site in sites
    ]
    skin = set(patch.skin())
    return [fraction for fraction in excesses if fraction[2]], [s.at for s in sites if s.at in skin]


def _find_sites(patch: Patch) -> list[_Site]:
    """Spreads from the skin, inward while cells empty and outward while they fill."""
    sites, seen = list[_Site](), set[Spot]()

    def add(at: Spot, pool: int) -> None:
        vx, vy = flow = patch.velocity_at(*at)
        weight = min(1 + (abs(vx) + abs(vy)) // _SPEED_PER_WEIGHT, _HEAVIEST_SITE)
        way = (1 if vx > 0 else -1, 0) if abs(vx) > abs(vy) else (0, -1 if vy < 0 else 1)
        sites.append(
            _Site(at, pool, _next_level(patch, at, flow), weight, way, patch.kind(*at) == WET)
        )
        seen.add(at)

    for at in patch.skin():
        if patch.holds(*at):
            add(at, patch.pool_of(*at))
    seeds = len(sites)
    for number, site in enumerate(sites):  # The list grows meanwhile.
        inward, outward = (
            site.wet and site.level < FULL,
            number < seeds if site.wet else site.level > 0,
        )
        for dx, dy in SIDES:
            at = site.at[0] + dx, site.at[1] + dy
            kind = patch.kind(*at)
            if at not in seen and (
                outward if kind == DRY else inward and kind == WET and patch.is_near(*at)
            ):
                add(at, site.pool)
    return sorted(sites, key=lambda site: site.pool)


def _next_level(patch: Patch, cell: Spot, flow: Velocity) -> int:
    """The level one tick upstream of a cell. The way there slides along any wall that it meets."""
    start, rest = list(cell), [toward_zero(-speed, PACE_PER_SUBCELL) for speed in flow]
    while max(map(abs, rest)) > SUBCELLS // 2:
        axis = int(abs(rest[0]) <= abs(rest[1]))
        step = 1 if rest[axis] > 0 else -1
        start[axis] += step
        rest[axis] -= step * SUBCELLS
        if patch.kind(*start) == WALL:
            start[axis] -= step
            rest[axis] = 0
    level = _sampled_level(patch, start, rest) - _peeled_level(patch, *cell)
    slowness = _SMOOTHING_SPEED - abs(flow[0]) - abs(flow[1])
    if slowness <= 0:
        return level
    smoothed = min(max(_sampled_level(patch, list(cell), [0, 0]), 0), FULL)
    own: int = patch.levels.item(cell[1] + BLOCK, cell[0] + BLOCK)
    return level - toward_zero((smoothed - own) * slowness, _SMOOTHING_SPEED)


def _sampled_level(patch: Patch, cell: list[int], offset: list[int]) -> int:
    """Three times the mean level round a point gives back a sharp surface. Walls hide cells."""
    column, row = (1 + (part < 0) for part in offset)
    left, top = cell[0] - column + BLOCK, cell[1] - row + BLOCK
    part = np.s_[top : top + _SPAN + 1, left : left + _SPAN + 1]
    groups = square_groups((patch.kinds[part] != WALL).tobytes())
    across, along = ((SUBCELLS - at % SUBCELLS, SUBCELLS, SUBCELLS, at % SUBCELLS) for at in offset)
    shares = np.outer(along, across) * (groups == groups[row, column])
    total, weight = int((shares * patch.levels[part]).sum()), int(shares.sum())
    return (_SPAN * total + weight // 2) // weight - FULL


def _peeled_level(patch: Patch, x: int, y: int) -> int:
    """Flow that leaves a cliff lets air in behind it."""
    for side in (-1, 1):
        if patch.cells.rank_at(x - side, y) == patch.cells.rank_at(
            x - side, y + 1
        ) == TERRAIN and all(
            WALL not in (patch.kind(x, y + n), patch.kind(x + side * n, y)) for n in range(1, BLOCK)
        ):
            away = side * patch.velocity_at(x + side * (BLOCK - 1), y)[0]
            return min(max(away - _PEELING_SPEED, 0), PACE) * _PEELED_LEVEL // PACE
    return 0


def _keep_volume(sites: list[_Site]) -> None:
    """Shifts a pool's levels, the fastest most, as far as its volume asks and no further."""
    levels, weights, wet = np.array([(site.level, site.weight, site.wet) for site in sites]).T

    def surplus(shift: int) -> int:
        shifted = levels + toward_zero(shift * weights, _HEAVIEST_SITE)
        return int(shifted.clip(0, FULL).sum() - FULL * wet.sum())

    shift, step = 0, _FIRST_SHIFT
    way = -int(np.sign(surplus(0)))
    while step:
        shift += way * step * (way * surplus(shift + way * step) < 0)
        step //= 2
    for site in sites:
        site.level += toward_zero(shift * site.weight, _HEAVIEST_SITE)


def _trade_cells(patch: Patch, sites: list[_Site], carrier: Carrier | None) -> None:
    def held(site: _Site) -> int:
        x, y = site.at
        return site.level + _COHESION * sum(patch.kind(x + dx, y + dy) == WET for dx, dy in SIDES)

    givers = sorted((held(s), n) for n, s in enumerate(sites) if s.wet and s.level < FULL)
    takers = sorted((-held(s), n) for n, s in enumerate(sites) if not s.wet and s.level > 0)[::-1]
    for level, giver in givers:
        if not takers or -takers[-1][0] - level < _LEAST_GAIN:
            return
        if _trade(patch, sites[giver], sites[takers[-1][1]], carrier):
            takers.pop()


def _trade(patch: Patch, giver: _Site, taker: _Site, carrier: Carrier | None) -> bool:
    """A layer of oil or warm water only sinks or rises. What travels is the carrier below it."""
    cells = patch.cells
    way = _path_to(patch, giver.at, giver.way, 0, carrier.is_like) if carrier else []
    way = way or _path_to(
        patch, giver.at, giver.way, 0, lambda cell: bool(patch.runny[cell.material])
    )
    if not way:
        return False
    cells.swap(giver.at, way[-1])
    drop = cells.get(*giver.at)._replace(motion=AT_REST)
    cells.put(*giver.at, cells.get(*taker.at))
    cells.put(*taker.at, drop)
    patch.set_kind(*giver.at, DRY)
    patch.set_kind(*taker.at, WET)
    upstream = -taker.way[0], -taker.way[1]
    if way := _path_to(patch, taker.at, upstream, 1, Carrier(drop.material, drop.heat).is_like):
        cells.swap(taker.at, way[-2])
    return True


def _path_to(
    patch: Patch, start: Spot, way: Spot, first: int, test: Callable[[Cell], bool]
) -> list[Spot]:
    """The wet cells from `start` to the first that passes a test: one way, or else downward."""
    for dx, dy in (way, DOWN):
        passed = [start] * first
        for steps in range(first, _DEEPEST_LAYER):
            passed.append(at := (start[0] + steps * dx, start[1] + steps * dy))
            if patch.kind(*at) != WET:
                break
            if test(patch.cells.get(*at)):
                return passed
    return []
