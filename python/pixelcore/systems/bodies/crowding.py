"""Makes room for a body that returns to the window, where others have taken its place.

Physics alone would lift the newcomer on to them, or wedge a small one between its pieces.
"""

import numpy as np

from pixelcore.core.grid.grid import Grid
from pixelcore.core.grid.planes import ground_mask
from pixelcore.systems.bodies.dynamics import Dynamics
from pixelcore.systems.bodies.footprint import Footprint, footprint_of, overlap
from pixelcore.systems.bodies.rest import Rests
from pixelcore.systems.bodies.table import Table
from pixelcore.systems.physics.port import BodyKind, Motion

_WAYS = ((-1, 0), (1, 0), (0, -1))
# Colliders follow cells only roughly, so a body at rest may overlap the ground by this share.
_GRAZE = 0.1
# Two bodies that only touch share less than this of the smaller one's cells.
_CROWDED = 0.2


def make_room(
    dynamics: Dynamics, grid: Grid, table: Table, rests: Rests, returned: dict[int, list[int]]
) -> bool:
    """Pushes aside the free bodies that overlap those that returned. Gives whether any moved.

    `returned` has the bodies that were beside each when it left.
    """
    if not dynamics.simulated:
        return False
    prints: dict[int, Footprint] = {}
    moved = False

    def footprint(body: int) -> Footprint:
        return prints.get(body) or prints.setdefault(body, footprint_of(table, body))

    def neighbours(body: int, margin: int) -> list[int]:
        near = table.rows["id"][table.rows_near(table.get(body, "box"), margin)].tolist()
        return [other for other in near if other != body]

    for body in returned:
        rest = rests.of(body)
        for other in neighbours(body, 0):
            # Such as a wheel and its cart, which overlap by design.
            left_so = other in returned and (other in returned[body] or body in returned[other])
            group = table.get(body, "own_group")
            passes = group is not None and group == table.get(other, "own_group")
            if left_so or passes or (rest and other in rest.bodies):
                continue
            own, theirs = footprint(body), footprint(other)
            if not (shared := overlap(theirs, own)):
                continue
            dynamics.wake_around(body)
            smaller = min(np.count_nonzero(own.mask), np.count_nonzero(theirs.mask))
            if shared < _CROWDED * smaller or table.get(other, "kind") != BodyKind.DYNAMIC:
                continue
            around = [footprint(n) for n in neighbours(body, max(theirs.mask.shape)) if n != other]
            if way := _way_out(grid, theirs, [own, *around]) or _way_out(grid, theirs, [own]):
                dynamics.wake_around(other)
                motion = Motion._make(table.get(other, "motion"))
                dynamics.set_motion(
                    other, motion._replace(x=motion.x + way[0], y=motion.y + way[1])
                )
                del prints[other]
                moved = True
    return moved


def _way_out(grid: Grid, body: Footprint, obstacles: list[Footprint]) -> tuple[int, int] | None:
    """The shortest move sideways or up that clears the obstacles, and crosses no ground."""
    best, limit = None, max(grid.width, grid.height)
    allowed = _in_ground(grid, body) + _GRAZE * np.count_nonzero(body.mask)
    for dx, dy in _WAYS:
        for distance in range(1, limit):
            moved = body._replace(left=body.left + dx * distance, top=body.top + dy * distance)
            if _in_ground(grid, moved) > allowed:
                break
            if not any(overlap(moved, obstacle) for obstacle in obstacles):
                best, limit = (dx * distance, dy * distance), distance
                break
    return best


def _in_ground(grid: Grid, body: Footprint) -> int:
    """How many of its cells are ground, or outside the window."""
    left, top, right, bottom = (max(edge, 0) for edge in body.box)
    rank, motion = (grid.planes.window(name)[top:bottom, left:right] for name in ("rank", "motion"))
    open_cells = Footprint(left, top, ~ground_mask(rank, motion))
    return int(np.count_nonzero(body.mask)) - overlap(body, open_cells)
