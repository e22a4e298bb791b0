"""What a straight line meets first. A *share* is how far along it a place is, from 0 to 1."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.checks import Point
from pixelcore.reference.core.cells import Cells
from pixelcore.reference.systems.bodies.body_arrays import BodyArrays

Floats = NDArray[np.float64]
Numbers = NDArray[np.int64]
NONE = -1


class Meeting(NamedTuple):
    x: float
    y: float
    normal_x: float
    normal_y: float
    material: int = NONE
    pixel: int = 0
    box: int = NONE


class Entry(NamedTuple):
    """`side` is the axis across which a ray came in, or `None` if it started inside."""

    share: float
    side: int | None


def cast(
    cells: Cells,
    arrays: BodyArrays,
    states: int,
    ignored: Numbers,
    boxes: Floats,
    x0: float,
    y0: float,
    x1: float,
    y1: float,
) -> Meeting | None:
    """`states` has a bit for each state that stops it, and `ignored` the pixels that do not."""
    start, span = (x0, y0), (x1 - x0, y1 - y0)
    met, reached = None, math.inf
    for entry, (x, y) in _cells_along(cells, start, span):
        material, pixel = int(cells.material[y, x]), int(arrays.owner[y, x])
        passed = any(first <= pixel < end for first, end in ignored.reshape(-1, 2).tolist())
        if states >> cells.rule[material].state & 1 and not passed:
            met, reached = Meeting(*_surface(start, span, entry), material, pixel), entry.share
            break
    for number, box in enumerate(boxes.reshape(-1, 4).tolist()):
        if through := _passage(start, span, box):
            entry, _ = through
            if entry.side is not None and entry.share < reached:
                met, reached = Meeting(*_surface(start, span, entry), box=number), entry.share
    return met


def cast_all(
    cells: Cells,
    arrays: BodyArrays,
    states: int,
    ignored: Numbers,
    boxes: Floats,
    starts: Floats,
    ends: Floats,
) -> tuple[Floats, Floats, Numbers, NDArray[np.uint32], Numbers]:
    """Points, normals, materials, pixels and boxes. A ray that meets nothing gives its end."""
    meetings = [
        cast(cells, arrays, states, ignored, boxes, x0, y0, x1, y1) or Meeting(x1, y1, 0, 0)
        for x0, y0, x1, y1 in np.hstack((starts, ends)).tolist()
    ]
    table = np.array(meetings, np.float64).reshape(-1, len(Meeting._fields))
    material, pixel, box = table[:, 4:].T.astype(np.int64)
    return table[:, :2].copy(), table[:, 2:4].copy(), material, pixel.astype(np.uint32), box


def _passage(start: Point, span: Point, box: Sequence[float]) -> tuple[Entry, float] | None:
    """Where a ray enters a box, and the share at which it leaves or ends."""
    entry, far = Entry(0.0, None), 1.0
    for axis in (0, 1):
        edges = box[axis], box[axis + 2]
        if span[axis]:
            enter, leave = sorted((edge - start[axis]) / span[axis] for edge in edges)
            entry, far = Entry(enter, axis) if enter > entry.share else entry, min(far, leave)
        elif not edges[0] <= start[axis] < edges[1]:
            return None
    return (entry, far) if entry.share < far else None


def _cells_along(cells: Cells, start: Point, span: Point) -> Iterator[tuple[Entry, list[int]]]:
    """One side-step at a time, so that cells which touch at a corner stop a ray."""
    inside = _passage(start, span, (0, 0, cells.width, cells.height))
    if not inside:
        return
    (entry, far), cell = inside, []
    crossings: list[tuple[float, int]] = []
    for axis, size in enumerate((cells.width, cells.height)):
        origin, length = start[axis], span[axis]
        # On a line between two cells, a ray starts in the one that it heads into.
        here, there = origin + length * entry.share, origin + length * far
        first = math.ceil(here) - 1 if length < 0 else math.floor(here)
        first, last = (min(max(n, 0), size - 1) for n in (first, math.floor(there)))
        lines = range(first, last, -1) if length < 0 else range(first + 1, last + 1)
        crossings += (((line - origin) / length, axis) for line in lines)
        cell.append(first)
    yield entry, cell
    for share, axis in sorted(crossings):
        cell[axis] += -1 if span[axis] < 0 else 1
        yield Entry(share, axis), cell


def _surface(start: Point, span: Point, entry: Entry) -> tuple[float, float, float, float]:
    """The point and the normal. A ray that starts inside faces back the way it came."""
    normal = [0.0, 0.0]
    if entry.side is not None:
        normal[entry.side] = 1.0 if span[entry.side] < 0 else -1.0
    elif length := math.sqrt(span[0] * span[0] + span[1] * span[1]):
        normal = [0.0 - span[0] / length, 0.0 - span[1] / length]
    else:
        normal[1] = -1.0
    return start[0] + span[0] * entry.share, start[1] + span[1] * entry.share, normal[0], normal[1]
