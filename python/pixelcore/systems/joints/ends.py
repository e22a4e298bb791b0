"""Where each end of a joint is, and the pixel or the cell of terrain that it holds on to."""

import math

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.checks import Point
from pixelcore.core.grid.grid import Grid
from pixelcore.core.grid.planes import AIR, TERRAIN
from pixelcore.systems.bodies.bodies import Bodies
from pixelcore.systems.bodies.body import LoadedBody
from pixelcore.systems.joints.links import Link, Links
from pixelcore.systems.physics.joints import WORLD


def hold_body(link: Link, end: str, body: LoadedBody, point: Point) -> None:
    """Puts an end at a point of the window, and has it hold the body's nearest pixel."""
    motion, solid = body.motion, body.mask
    u, v = turned_back((point[0] - motion.x, point[1] - motion.y), body)
    rows, columns = np.nonzero(solid)
    across, down = columns + (0.5 - solid.shape[1] / 2 - u), rows + (0.5 - solid.shape[0] / 2 - v)
    nearest = (across * across + down * down).argmin()
    link[end], link[f"anchor_{end}"] = body.id, (u, v)
    link[f"pixel_{end}"] = columns[nearest], rows[nearest]


def hold_world(link: Link, grid: Grid, point: Point) -> None:
    """Puts the end `b` at a point of the world, and has it hold the terrain there if any."""
    link["b"], link["anchor_b"] = WORLD, point
    x, y = map(math.floor, grid.in_window(point))
    if 0 <= x < grid.width and 0 <= y < grid.height and grid.planes.window("rank")[y, x] == TERRAIN:
        link["on_terrain"], link["pixel_b"] = True, (x + grid.left, y + grid.top)


def has_pixel(body: LoadedBody, column: int, row: int) -> bool:
    ids = body.pixels["material"]
    return bool(0 <= column < ids.shape[1] and 0 <= row < ids.shape[0] and ids[row, column] != AIR)


def lost_terrain(links: Links, grid: Grid) -> NDArray[np.int64]:
    """The joints that held a cell of the window which is terrain no more."""
    rows = np.flatnonzero(links["on_terrain"])
    if not len(rows):
        return rows
    x, y = (links["pixel_b"][rows] - (grid.left, grid.top)).T
    inside = (x >= 0) & (x < grid.width) & (y >= 0) & (y < grid.height)
    gone = grid.planes.window("rank")[y[inside], x[inside]] != TERRAIN
    lost: NDArray[np.int64] = links["id"][rows[inside][gone]]
    return lost


def place_of(link: Link, end: str, grid: Grid, bodies: Bodies) -> Point:
    """In world coordinates. The end's body must be loaded."""
    u, v = link[f"anchor_{end}"].tolist()
    if link[end] == WORLD:
        return u, v
    x, y, cos, sin = bodies[int(link[end])].motion[:4]
    return grid.in_world((x + u * cos - v * sin, y + u * sin + v * cos))


def places_of_loaded(links: Links, grid: Grid, bodies: Bodies) -> tuple[Links, NDArray[np.float64]]:
    """The joints whose bodies are loaded, and `place_of` both ends of each, all at once."""
    if not len(links):
        return links, np.zeros((0, 2, 2))
    known = np.append(bodies.gather("id"), WORLD)
    links = links[np.isin(links["a"], known) & np.isin(links["b"], known)]
    owners = np.column_stack((links["a"], links["b"]))
    places = np.stack((links["anchor_a"], links["anchor_b"]), axis=1).astype(np.float64)
    held = owners != WORLD
    (x, y, cos, sin), (u, v) = bodies.gather("motion", owners[held])[:, :4].T, places[held].T
    places[held] = np.column_stack(grid.in_world((x + u * cos - v * sin, y + u * sin + v * cos)))
    return links, places


def turned_back(vector: Point, body: LoadedBody | None) -> Point:
    """A vector of the world, as a body sees it."""
    (x, y), (cos, sin) = vector, body.motion[2:4] if body else (1.0, 0.0)
    return x * cos + y * sin, y * cos - x * sin
