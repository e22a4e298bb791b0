"""What rays through a world hit."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.api.handles.body import Body
from pixelcore.api.handles.character import Character
from pixelcore.api.handles.handle import require_of
from pixelcore.core import checks
from pixelcore.core.checks import MAX_COORDINATE, Point
from pixelcore.core.materials.rules import LIQUID, POWDER, SOLID
from pixelcore.errors import BadTypeError, BadValueError
from pixelcore.runtime.session import Session
from pixelcore.runtime.simulation import Simulation

MOST_RAYS = 2**22
Floats = NDArray[np.float64]
Numbers = NDArray[np.int64]
_NO_PIXELS = np.zeros(0, np.int64)


@dataclass(frozen=True)
class Hit:
    """Where a ray first met something. `normal` faces out of the side that it entered."""

    point: Point
    normal: Point
    material: str | None
    body: Body | None
    character: Character | None = None


@dataclass(frozen=True, eq=False)
class Hits:
    """A row for each ray, with ids or -1. Where `hit` is false, `point` is the ray's end."""

    hit: NDArray[np.bool_]
    point: Floats
    normal: Floats
    material: Numbers
    body: Numbers
    character: Numbers


def raycast(
    session: Session, start: Any, end: Any, liquids: Any, powders: Any, ignore: Any
) -> Hit | None:
    (x0, y0), (x1, y1) = checks.point("start", start), checks.point("end", end)
    states = _states(liquids, powders)
    with session as sim:
        grid, left, top = sim.grid, sim.grid.left, sim.grid.top
        pixels, characters, boxes = _obstacles(session, sim, ignore)
        ends = x0 - left, y0 - top, x1 - left, y1 - top
        met = grid.kernels.queries.cast(grid.cells, sim.bodies.arrays, states, pixels, boxes, *ends)
        if met is None:
            return None
        x, y, normal_x, normal_y, material, pixel, box = met
        point, normal = (x + left, y + top), (normal_x, normal_y)
        if box >= 0:
            return Hit(point, normal, None, None, Character(session, int(characters[box])))
        body = None
        if pixel:
            body = Body(session, int(sim.bodies.owning(np.array([pixel], np.uint32))[0]))
        return Hit(point, normal, grid.materials[material].name, body)


def raycasts(
    session: Session, starts: Any, ends: Any, liquids: Any, powders: Any, ignore: Any
) -> Hits:
    starts, ends = _points("starts", starts), _points("ends", ends)
    if starts.ndim == ends.ndim == 2 and len(starts) != len(ends):
        raise BadValueError(f"there are {len(starts):,} starts and {len(ends):,} ends")
    states = _states(liquids, powders)
    with session as sim:
        grid, corner = sim.grid, (sim.grid.left, sim.grid.top)
        pixels, characters, boxes = _obstacles(session, sim, ignore)
        rays = (each.reshape(-1, 2) - corner for each in np.broadcast_arrays(starts, ends))
        points, normals, materials, shown, struck = grid.kernels.queries.cast_all(
            grid.cells, sim.bodies.arrays, states, pixels, boxes, *rays
        )
        bodies = sim.bodies.owning_or(shown, -1)
    characters = np.append(characters, -1)[struck]
    hit = (materials >= 0) | (struck >= 0)
    return Hits(hit, points + corner, normals, materials, bodies, characters)


def _states(liquids: Any, powders: Any) -> int:
    """A bit for each state of matter that stops a ray."""
    liquids, powders = checks.flag("liquids", liquids), checks.flag("powders", powders)
    return int(1 << SOLID | powders << POWDER | liquids << LIQUID)


def _obstacles(session: Session, sim: Simulation, ignore: Any) -> tuple[Numbers, Numbers, Floats]:
    """The pixels that a ray passes, and the ids and boxes of the characters that it does not."""
    characters, boxes = sim.characters.boxes()
    if len(characters):
        boxes = boxes - (sim.grid.left, sim.grid.top) * 2
    if type(ignore) is tuple and not ignore:
        return _NO_PIXELS, characters, boxes
    spans, kept = [], np.ones(len(characters), np.bool_)
    for handle in ignore if checks.is_many(ignore) else [ignore]:
        if not isinstance(handle, Body | Character):
            raise BadTypeError(f"ignore holds bodies and characters, not {checks.shown(handle)}")
        require_of(session, "one of ignore", handle)
        if isinstance(handle, Character) and handle.alive:
            kept &= characters != handle.id
        elif handle.alive and handle.id in sim.bodies:
            spans.append(sim.bodies.pixel_span(handle.id))
    return np.array(spans, np.int64), characters[kept], boxes[kept]


def _points(name: str, value: Any) -> Floats:
    points = checks.array(name, value, "iuf", "an array of points")
    if points.shape == (0,):
        return np.zeros((0, 2))
    if points.ndim not in (1, 2) or points.shape[-1] != 2:
        raise BadValueError(f"{name} must have the shape (n, 2), not {points.shape}")
    if len(points) > MOST_RAYS:
        raise BadValueError(f"{name} has {len(points):,} points; the limit is {MOST_RAYS:,}")
    points = points.astype(np.float64, copy=False)
    if not (valid := abs(points) <= MAX_COORDINATE).all():
        row = valid.argmin() // 2
        checks.point(f"{name}[{row}]", points.reshape(-1, 2)[row].tolist())
    return points
