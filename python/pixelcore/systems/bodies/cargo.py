"""The loose matter that a body holds, which leaves the window and returns with it.

Left in the window, a bucket's water would spill, and a lake would fill the place of a boat's hold.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.forms import CELL, Array, Record, require
from pixelcore.core.grid.grains import GRAIN, SUBCELLS, GrainArray, Grains, shifted
from pixelcore.core.grid.grid import Grid
from pixelcore.core.grid.planes import AIR, FLUID, TERRAIN, ground_mask
from pixelcore.core.materials.rules import LIQUID
from pixelcore.systems.bodies.footprint import Footprint, Mask, cropped, grown

_CELL = np.dtype([("material", "u1"), ("look", "u1"), ("heat", "i2"), ("motion", "u1")])
_FIELDS = ("material", "look", "heat", "motion")
_NOT_FLUID = np.uint8(0xFF ^ FLUID)


class Cargo(NamedTuple):
    """`space` is the cells that a body and its load took up, and `cells` what was in each.

    The corner of `space` is in world coordinates, and the grains count from it.
    """

    left: int
    top: int
    space: Mask
    cells: NDArray[np.void]
    flying: GrainArray
    reserve: GrainArray

    def footprint(self, grid: Grid) -> Footprint:
        return Footprint(self.left - grid.left, self.top - grid.top, self.space)


CARGO_FORM = Record(
    Cargo,
    left=CELL,
    top=CELL,
    space=Array(np.bool_, 2),
    cells=Array(_CELL),
    flying=Array(GRAIN),
    reserve=Array(GRAIN),
)


def check_cargo(where: str, cargo: Cargo, box: tuple[int, ...]) -> None:
    height, width = cargo.space.shape
    require(where, 0 < np.count_nonzero(cargo.space) == len(cargo.cells))
    require(
        where, box[0] <= cargo.left <= box[2] - width and box[1] <= cargo.top <= box[3] - height
    )
    for grains in (cargo.flying, cargo.reserve):
        for axis, cells in (("x", width), ("y", height)):
            require(where, ((grains[axis] >= 0) & (grains[axis] < cells * SUBCELLS)).all())


def hollow_of(body: Footprint) -> Footprint:
    """The cells that have some of the body to their left, to their right and below them."""
    own, seen = body.mask, np.logical_or.accumulate
    walled = seen(own, axis=1) & seen(own[:, ::-1], axis=1)[:, ::-1]
    return body._replace(mask=walled & seen(own[::-1], axis=0)[::-1] & ~own)


def take_cargo(grid: Grid, grains: Grains, body: Footprint) -> Cargo | None:
    """Takes what is in a body's hollows and heaped on it. No body may be on the cells."""
    left, top, right, bottom = body.box
    # A heap is lower than half its width.
    top -= (right - left + 1) // 2
    box = max(left, 0), max(top, 0), min(right, grid.width), min(bottom, grid.height)
    if box[0] >= box[2] or box[1] >= box[3]:
        return None
    rank, motion = (_over(grid, name, box) for name in ("rank", "motion"))
    space, ground = body.within(box) | hollow_of(body).within(box), ground_mask(rank, motion)
    if (powder := ~ground & (motion & FLUID == 0) & ~space).any():
        space |= _heaped(space, powder)
    if not (space := space & ~ground).any():
        return None
    taken = cropped(box[0], box[1], space)
    cells, (left, top, space) = _emptied(grid, taken), taken
    flying, reserve = (shifted(each, -left, -top) for each in grains.take(left, top, space))
    return Cargo(left + grid.left, top + grid.top, space.copy(), cells, flying, reserve)


def clear_space(grid: Grid, grains: Grains, cargo: Cargo) -> None:
    """Has the loose matter that has taken its place meanwhile make way."""
    space = cargo.footprint(grid)
    loose = (_over(grid, "rank", space.box) < TERRAIN) & (_over(grid, "material", space.box) != AIR)
    if (intruders := space.mask & loose).any():
        exits = _exits(grid, space, intruders)
        grains.hold(_as_grains(_emptied(grid, space._replace(mask=intruders)), *exits))


def put_cargo(grid: Grid, grains: Grains, cargo: Cargo) -> None:
    """What finds its cell taken waits for another. Blit the body after."""
    space = cargo.footprint(grid)
    free = _over(grid, "material", space.box) == AIR
    cells, fits = cargo.cells, free[space.mask]
    _write(grid, space._replace(mask=space.mask & free), cells[fits])
    if (homeless := ~fits & (cells["material"] != AIR)).any():
        rows, columns = np.nonzero(space.mask)
        spots = columns[homeless] + space.left, rows[homeless] + space.top
        grains.hold(_as_grains(cells[homeless], *spots))
    grains.throw(shifted(cargo.flying, space.left, space.top))
    grains.hold(shifted(cargo.reserve, space.left, space.top))


def _heaped(body: Mask, powder: Mask) -> Mask:
    """The powder that stands on the body in unbroken columns."""
    rows = np.arange(len(body))[:, None]
    # The nearest cell at or below each that is not powder. Past the box there is no body.
    floors = np.minimum.accumulate(np.where(powder, len(body), rows)[::-1])[::-1]
    heaped: Mask = powder & np.take_along_axis(np.pad(body, ((0, 1), (0, 0))), floors, 0)
    return heaped


def _exits(grid: Grid, space: Footprint, intruders: Mask) -> tuple[NDArray[Any], NDArray[Any]]:
    """For each intruder, the x and y of a cell outside the space from which to look for room."""
    around = grown(space, 1)
    left, top, right, bottom = around.box
    box = max(left, 0), max(top, 0), min(right, grid.width), min(bottom, grid.height)
    inside = space.within(box)
    ring = around.within(box) & ~inside & (_over(grid, "rank", box) < TERRAIN)
    # From over the space, it would fall back in.
    seen = np.logical_or.accumulate
    beside = ring & (seen(inside) | ~seen(inside[::-1])[::-1])
    rows, columns = np.nonzero(intruders)
    ys, xs = np.nonzero(beside if beside.any() else ring)
    if not len(xs):
        return columns + space.left, rows + space.top
    xs, ys = xs + (box[0] - space.left), ys + (box[1] - space.top)
    height, width = intruders.shape
    # Each half of a row goes to the exit nearest to its end.
    ends = np.array([0, width - 1])[:, None, None]
    nearest = ((xs - ends) ** 2 + (ys - np.arange(height)[:, None]) ** 2).argmin(axis=2)
    chosen = nearest[2 * columns // width, rows]
    return xs[chosen] + space.left, ys[chosen] + space.top


def _over(grid: Grid, plane: str, box: tuple[int, ...]) -> NDArray[Any]:
    return grid.planes.window(plane)[box[1] : box[3], box[0] : box[2]]


def _emptied(grid: Grid, place: Footprint) -> NDArray[np.void]:
    cells = np.zeros(np.count_nonzero(place.mask), _CELL)
    for name in _FIELDS:
        cells[name] = _over(grid, name, place.box)[place.mask]
    cells["motion"] &= _NOT_FLUID
    _write(grid, place, np.zeros(len(cells), _CELL))
    return cells


def _write(grid: Grid, place: Footprint, cells: NDArray[np.void]) -> None:
    """The rank and the fluid flag follow from the material, which may have been redefined."""
    rules, ids = grid.rules.materials, cells["material"]
    planes = {name: cells[name] for name in _FIELDS} | {"rank": rules["rank"][ids]}
    planes["motion"] = planes["motion"] & _NOT_FLUID | (rules["state"][ids] >= LIQUID) * FLUID
    for name, values in planes.items():
        _over(grid, name, place.box)[place.mask] = values
    grid.planes.mark(place.left, place.top, *place.mask.shape[::-1])


def _as_grains(cells: NDArray[np.void], xs: NDArray[Any], ys: NDArray[Any]) -> GrainArray:
    grains = np.zeros(len(cells), GRAIN)
    for name in ("material", "look", "heat"):
        grains[name] = cells[name]
    grains["x"], grains["y"] = xs * SUBCELLS + SUBCELLS // 2, ys * SUBCELLS + SUBCELLS // 2
    return grains
