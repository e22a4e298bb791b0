"""The shapes that edits and queries take, and the cells that each one covers."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

from pixelcore.core import checks
from pixelcore.core.raster import Mask, Stencil
from pixelcore.errors import BadTypeError, BadValueError

if TYPE_CHECKING:
    from shapely import Geometry

__all__ = ["Circle", "Line", "Rect"]

_MAX_LENGTH = 2 * checks.MAX_COORDINATE


@dataclass(frozen=True, slots=True)
class Rect:
    """The cells whose centres lie in [x, x + width) × [y, y + height)."""

    x: float
    y: float
    width: float
    height: float

    def __post_init__(self) -> None:
        _check_fields(self, coordinates=("x", "y"), lengths=("width", "height"))


@dataclass(frozen=True, slots=True)
class Circle:
    """The cells whose centres lie within `radius` of (x, y)."""

    x: float
    y: float
    radius: float

    def __post_init__(self) -> None:
        _check_fields(self, coordinates=("x", "y"), lengths=("radius",))


@dataclass(frozen=True, slots=True)
class Line:
    """An unbroken stroke with round ends, at least one cell wide.

    It covers the cells that hold its ends, and those whose centres lie within half its width.
    A centre exactly that far away counts below and to the right, so `Line(0, 5, 9, 5)` is row 5.
    """

    x0: float
    y0: float
    x1: float
    y1: float
    width: float = 1

    def __post_init__(self) -> None:
        _check_fields(self, coordinates=("x0", "y0", "x1", "y1"), lengths=("width",))
        if self.width == 0:
            raise BadValueError("Line width must be more than 0, not 0")


Region: TypeAlias = "Rect | Circle | Line | Geometry"


def rasterize(region: Region, window: Rect) -> tuple[int, int, Mask]:
    """The cells of `region` inside `window`, as a mask and its corner in window-local cells.

    The mask spans the region's clipped bounding box, and is 0×0 at (0, 0) where that is empty.
    """
    limits = int(window.x), int(window.y), int(window.width), int(window.height)
    if isinstance(region, Rect):
        stencil = Stencil.of_rect(region.x, region.y, region.width, region.height, limits)
    elif isinstance(region, Circle):
        stencil = Stencil.of_disc(region.x, region.y, region.radius, limits)
    elif isinstance(region, Line):
        ends = (region.x0, region.y0), (region.x1, region.y1)
        width = max(region.width, 1)
        stencil = Stencil.around(ends, width / 2, limits)
        stencil.stroke(*ends, width)
    else:
        stencil = _draw_geometry(region, limits)
    if stencil.mask.size == 0:
        return 0, 0, stencil.mask.reshape(0, 0)
    return stencil.left - limits[0], stencil.top - limits[1], stencil.mask


def _check_fields(region: object, coordinates: tuple[str, ...], lengths: tuple[str, ...]) -> None:
    for field in coordinates + lengths:
        limit = checks.MAX_COORDINATE
        low, high = (0, _MAX_LENGTH) if field in lengths else (-limit, limit)
        value = getattr(region, field)
        if type(value) is not int or not low <= value <= high:
            value = checks.number(f"{type(region).__name__} {field}", value, low, high)
            object.__setattr__(region, field, int(value) if value.is_integer() else value)


def _draw_geometry(geometry: Any, limits: tuple[int, int, int, int]) -> Stencil:
    import shapely

    if not isinstance(geometry, shapely.Geometry):
        raise BadTypeError(
            "region must be a Rect, a Circle, a Line or a shapely geometry,"
            f" not {checks.shown(geometry)}"
        )
    points = shapely.get_coordinates(geometry)
    if len(points) == 0:
        return Stencil(0, 0, 0, 0, limits)
    corners = points.min(axis=0).tolist(), points.max(axis=0).tolist()
    for value in corners[0] + corners[1]:
        checks.coordinate("each coordinate of a region", value)
    only_areas = isinstance(geometry, shapely.Polygon | shapely.MultiPolygon)
    stencil = Stencil.around(corners, 0 if only_areas else 0.5, limits)
    parts: list[Any] = [geometry]
    while parts:
        part = parts.pop()
        if part.is_empty:
            continue
        if hasattr(part, "geoms"):
            parts.extend(part.geoms)
        elif isinstance(part, shapely.Polygon):
            rings = shapely.get_rings(part)
            stencil.polygon([shapely.get_coordinates(ring).tolist() for ring in rings])
        elif isinstance(part, shapely.Point):
            stencil.dot(part.x, part.y)
        else:
            path = shapely.get_coordinates(part).tolist()
            for index in range(1, len(path)):
                stencil.stroke(path[index - 1], path[index], 1)
    return stencil
