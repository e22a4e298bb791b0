"""Where an object lies in the world. Tiled turns each one about its own x and y."""

import math
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray
from pytiled_parser import tiled_object

from pixelcore.core import checks
from pixelcore.core.checks import Point
from pixelcore.core.regions import Circle, Rect, Region

_ELLIPSE_CORNERS = 128


class Pivot(NamedTuple):
    """An object's x and y in the world, and its turn about them."""

    x: float
    y: float
    degrees: float

    def in_world(self, points: ArrayLike) -> NDArray[np.float64]:
        angle = math.radians(self.degrees % 360)
        # Rounding makes quarter turns exact, so that an edge does not slip past a cell's centre.
        cos, sin = round(math.cos(angle), 15), round(math.sin(angle), 15)
        x, y = np.asarray(points, float).T
        return np.stack([self.x + x * cos - y * sin, self.y + x * sin + y * cos], axis=-1)

    def point(self, x: float, y: float) -> Point:
        return checks.point("its position", self.in_world((x, y)).tolist())


def box(pivot: Pivot, left: float, top: float, width: float, height: float) -> tuple[Point, Region]:
    """The centre and the region of a box, which is given from the pivot and before the turn."""
    centre = pivot.point(left + width / 2, top + height / 2)
    right, bottom = left + width, top + height
    if not (width and height):
        return centre, _path(pivot, [(left, top), (right, bottom)], closed=False)
    if pivot.degrees % 360 == 0:
        return centre, Rect(pivot.x + left, pivot.y + top, width, height)
    corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
    return centre, _path(pivot, corners, closed=True)


def shape(pivot: Pivot, parsed: tiled_object.TiledObject) -> tuple[Point, Region]:
    """The centre and the region of an object that is not a tile."""
    width, height = parsed.size
    if isinstance(parsed, tiled_object.Polygon | tiled_object.Polyline):
        points = np.array([checks.point("a corner", point) for point in parsed.points])
        centre = pivot.point(*(points.min(axis=0) + points.max(axis=0)) / 2)
        return centre, _path(pivot, points, closed=isinstance(parsed, tiled_object.Polygon))
    if isinstance(parsed, tiled_object.Point):
        return box(pivot, 0, 0, 0, 0)
    if not (isinstance(parsed, tiled_object.Ellipse) and width and height):
        return box(pivot, 0, 0, width, height)
    centre = pivot.point(width / 2, height / 2)
    if width == height:
        return centre, Circle(*centre, width / 2)
    angles = np.linspace(0, 2 * np.pi, _ELLIPSE_CORNERS, endpoint=False)
    rim = (1 + np.column_stack([np.cos(angles), np.sin(angles)])) * (width / 2, height / 2)
    return centre, _path(pivot, rim, closed=True)


def _path(pivot: Pivot, points: ArrayLike, *, closed: bool) -> Region:
    corners = pivot.in_world(points)
    if (corners == corners[0]).all():
        return shapely.Point(corners[0])
    return shapely.Polygon(corners) if closed and len(corners) > 2 else shapely.LineString(corners)
