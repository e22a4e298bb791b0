"""Shows bodies in the grid: the twin of cpp/bodies/blit.cpp."""

import math
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from pixelcore.core.grid.grains import GRAIN, GrainArray
from pixelcore.core.grid.planes import AIR, FLUID, RESTING, TERRAIN, TILE
from pixelcore.reference.core.cells import Cells
from pixelcore.reference.core.grains import Grain
from pixelcore.reference.systems.bodies.body_arrays import (
    DYNAMIC,
    LIFT_PER_KG,
    NO_OWNER,
    BodyArrays,
    Box,
    cell_of,
    is_air,
    is_blocked,
    tiles_under,
)
from pixelcore.reference.systems.bodies.cargo import Cargo, Vessel
from pixelcore.reference.systems.bodies.chambers import Chambers
from pixelcore.reference.systems.bodies.displacement import Displacer
from pixelcore.reference.systems.bodies.exits import let_out_covered_grains
from pixelcore.reference.systems.bodies.pixels import unblit
from pixelcore.reference.systems.bodies.placement import Placement, placement
from pixelcore.reference.systems.bodies.poses import (
    POSE,
    Pose,
    bounded_pose,
    pose_of,
)
from pixelcore.reference.systems.bodies.strays import Strays

# A longer move, or a turn of over 60°, is a jump and sweeps nothing along.
LONGEST_SWEEP, WIDEST_TURN = 32, 1
# The cells of an awake body follow it only after it has moved this far, since most bodies of a heap
# only tremble. They catch up when it falls asleep.
SLACK = 0.25
# A floating body has more, asleep too. Otherwise the waves of one that bobs across a cell boundary
# would keep it bobbing for ever.
FLOATING_SLACK = 0.49


class Move(NamedTuple):
    """A body's way from the pose that is shown to the one that it has."""

    row: int
    start: Pose
    end: Pose
    before: Placement
    after: Placement
    distance: float
    jumps: bool

    @property
    def swept(self) -> Box:
        return self.before.box().joined(self.after.box()).grown(1, 1)


def blit(
    cells: Cells,
    arrays: BodyArrays,
    tick: int,
    reserve: GrainArray,
    flying: GrainArray,
    exact: int = -1,
) -> tuple[GrainArray | None, GrainArray | None]:
    """Moves each body's cells to its pose, then shows every hidden pixel whose cell is free.

    Bodies push grains along, and make more of what finds no room. Gives the reserve and the grains
    in flight, each only if it has changed. The body of the row `exact` has no slack.
    """
    strays = Strays(*(list(map(Grain._make, grains.tolist())) for grains in (reserve, flying)))
    moves = [move for row in range(len(arrays.rows)) if (move := _plan(arrays, row, row == exact))]
    stirring = {move.row for move in moves if _has_matter_near(cells, arrays, strays, move)}
    vessels = [
        Vessel(arrays.rows[move.row], chambers, move.before, move.after)
        for move in moves
        if move.row in stirring and (chambers := Chambers(arrays, arrays.rows[move.row])).middles
    ]
    cargo = Cargo(cells, arrays, strays, vessels)
    # Bodies with nothing loose near them go first, since C++ shares their cells out among threads.
    for move in sorted(moves, key=lambda move: move.jumps or move.row in stirring):
        if move.jumps:
            unblit(cells, arrays, move.row)
            arrays.rows[move.row]["unplaced"] = True
        else:
            _sweep(cells, arrays, tick, strays, move)
    for body in arrays.rows:
        displacer, was_there = (
            Displacer(cells, arrays, tick, strays.held, strays.thrown),
            not body["unplaced"],
        )
        _paint(cells, arrays, body, placement(body), displacer)
        displacer.hold_all(seeped=was_there)
    cargo.set_down()
    let_out_covered_grains(cells, arrays, strays)
    return _if_changed(strays.held, reserve), _if_changed(strays.thrown, flying)


def show_new(
    cells: Cells, arrays: BodyArrays, rows: list[int], reserve: GrainArray
) -> GrainArray | None:
    """Shows new bodies, and leaves all others alone. Gives the reserve, if it has changed."""
    strays = Strays(list(map(Grain._make, reserve.tolist())), [])
    for row in rows:
        body, displacer = arrays.rows[row], Displacer(cells, arrays, 0, strays.held, strays.thrown)
        _paint(cells, arrays, body, placement(body), displacer)
        displacer.hold_all(seeped=False)
    let_out_covered_grains(cells, arrays, strays)
    return _if_changed(strays.held, reserve)


def _if_changed(grains: list[Grain], before: GrainArray) -> GrainArray | None:
    return None if grains == before.tolist() else np.array(grains, GRAIN)


def _plan(arrays: BodyArrays, row: int, exact: bool) -> Move | None:
    """The body's move, if its cells have to change."""
    body = arrays.rows[row]
    start, end = bounded_pose(body["shown"]), pose_of(body)
    turn = _length(end.cos - start.cos, end.sin - start.sin)
    distance = _length(end.x - start.x, end.y - start.y)
    distance += turn * _length(int(body["width"]), int(body["height"])) / 2
    floats = body["kind"] == DYNAMIC and body["lift"] > body["mass"] * LIFT_PER_KG / 2
    if floats and distance < FLOATING_SLACK and not exact:
        return None
    if distance < SLACK and body["awake"] and body["kind"] == DYNAMIC and not exact:
        return None
    body["shown"] = body["motion"][POSE]
    before, after = placement(body, start), placement(body, end)
    if body["unplaced"] or before == after:
        return None
    jumps = distance > LONGEST_SWEEP or turn > WIDEST_TURN
    return Move(row, start, end, before, after, distance, jumps)


def _sweep(cells: Cells, arrays: BodyArrays, tick: int, strays: Strays, move: Move) -> None:
    """Through loose matter a body goes a cell at a time, and pushes that aside."""
    body, before = arrays.rows[move.row], move.before
    ploughs = _has_loose_matter(cells, arrays, move.swept)
    steps = max(math.ceil(move.distance), 1) if ploughs else 1
    for step in range(1, steps + 1):
        pose = move.end if step == steps else _between(move.start, move.end, step / steps)
        after = placement(body, pose)
        displacer = Displacer(cells, arrays, tick, strays.held, strays.thrown)
        if ploughs:
            displacer.pick_up_riders(body, before, after)
        _paint(cells, arrays, body, after, displacer)
        displacer.settle(body, after.box())
        strays.push_along(cells, arrays, body, before, after)
        before = after


def _length(x: float, y: float) -> float:
    """Not `math.hypot`, which may round differently from C++."""
    return math.sqrt(x * x + y * y)


def _between(start: Pose, end: Pose, share: float) -> Pose:
    """The pose at a share of the way."""
    x, y, cos, sin = (a + (b - a) * share for a, b in zip(start, end, strict=True))
    return Pose(x, y, cos / _length(cos, sin), sin / _length(cos, sin))


def _whole_tiles(arrays: BodyArrays, box: Box) -> Box:
    return Box._make(side * TILE for side in tiles_under(arrays, box))


def _has_matter_near(cells: Cells, arrays: BodyArrays, strays: Strays, move: Move) -> bool:
    """Whether the tiles that a move touches hold grains, or anything but air that can move."""
    for box in (move.before.box(), move.after.box()) if move.jumps else (move.swept,):
        tiles = _whole_tiles(arrays, box)
        rank = cells.rank[tiles.slices]
        if ((rank != cells.air_rank) & (rank < TERRAIN)).any() or strays.within(tiles):
            return True
    return False


def _has_loose_matter(cells: Cells, arrays: BodyArrays, box: Box) -> bool:
    """Whether the tiles under a box hold liquid, or powder that is not ground."""
    part = _whole_tiles(arrays, box).slices
    rank, resting_powder = cells.rank[part], cells.motion[part] & (FLUID | RESTING) == RESTING
    return bool(((rank > cells.top_gas_rank) & (rank < TERRAIN) & ~resting_powder).any())


def _paint(
    cells: Cells, arrays: BodyArrays, body: Any, place: Placement, displacer: Displacer
) -> None:
    """Gives up the cells that a body has left, and takes those it covers that are not blocked."""
    pixels, offset = arrays.pixels_of(body), int(body["offset"])
    solid = [*pixels["material"].tolist(), AIR]  # NOT_A_PIXEL indexes the last.
    box = place.box().within(arrays.window)
    wanted = {
        (x, y): pixel
        for y, x in product(range(box.top, box.bottom), range(box.left, box.right))
        if solid[pixel := place.sample(x, y)]
    }
    owned = {(x, y): pixel for x, y, pixel in arrays.owned(body)}
    for x, y in owned.keys() - wanted.keys():
        cells.put(x, y, cells.air)
        arrays.owner[y, x] = NO_OWNER
        displacer.vacated.add((x, y))
    for (x, y), pixel in wanted.items():
        if owned.get((x, y)) == pixel:
            continue
        if (x, y) not in owned:
            if is_blocked(cells, x, y):
                continue
            if not is_air(cells, x, y):
                displacer.displace((x, y))
        cells.put(x, y, cell_of(pixels[pixel]))
        arrays.owner[y, x] = offset + pixel
    body["box"], body["unplaced"] = place.box(), False
